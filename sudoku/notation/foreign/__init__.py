"""Puzzles as setters write them: `links` that hold `fpuzzles` data, and `jsudoku` killer strings.

A parser is loaded only once the `signs` of its format are seen.
"""

from sudoku.notation.cells import Parts
from sudoku.notation.foreign.signs import (
    holds_foreign,
    holds_killer,
    holds_link,
    is_foreign,
    is_fpuzzles,
    is_wholly_foreign,
)
from sudoku.notation.spec import Spec

__all__ = [
    "holds_foreign",
    "holds_link",
    "is_foreign",
    "is_fpuzzles",
    "is_wholly_foreign",
    "parse_foreign",
]


def parse_foreign(text: str, spec: Spec) -> Parts:
    if holds_killer(text):
        from sudoku.notation.foreign.jsudoku import parse_killer

        return parse_killer(text, spec)
    from sudoku.notation.foreign.fpuzzles import parse_fpuzzles
    from sudoku.notation.foreign.links import data_of

    return parse_fpuzzles(data_of(text), spec)
