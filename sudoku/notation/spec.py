"""The `box=`, `symbols=` and `rules=` that say how to take a puzzle's cells."""

from math import isqrt
from typing import NamedTuple

from sudoku.errors import Malformed
from sudoku.notation.symbols import alphabet_of, checked_symbols
from sudoku.rules import Box, Layout, Rules, checked_box, checked_rules, layout_of


class Spec(NamedTuple):
    """What the caller says about a puzzle, and the side that follows from it, if any does."""

    box: Box | None
    symbols: str | None
    rules: Rules
    side: int | None

    def layout(self, side: int) -> Layout:
        if self.side not in (None, side):
            raise Malformed(f"expected a {self.side}x{self.side} grid, found {side}x{side}")
        return layout_of(side, self.box, self.rules)

    def alphabet(self, text: str, side: int) -> str:
        return self.symbols or alphabet_of(text, side)


def spec_of(box: Box | None, symbols: str | None, rules: Rules | None) -> Spec:
    """The caller's keywords, checked one by one and against each other."""
    box = checked_box(box)
    rules = checked_rules(rules, box)
    sides = {}
    if box:
        sides["box"] = box[0] * box[1]
    if symbols is not None:
        symbols = checked_symbols(symbols)
        sides["symbols"] = len(symbols)
    if rules.regions:
        sides["regions"] = isqrt(len(rules.regions))
    if len(set(sides.values())) > 1:
        claims = ", ".join(f"{side} by {name}" for name, side in sides.items())
        raise ValueError(f"the grid's side is {claims}")
    return Spec(box, symbols, rules, next(iter(sides.values()), None))
