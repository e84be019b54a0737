"""From the cells of one puzzle, as characters or words, to values and candidates."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from math import isqrt
from typing import Any, TypeAlias, TypeVar

from sudoku.errors import Malformed
from sudoku.notation._plain import PlainForms, clues_of
from sudoku.notation.spec import Spec
from sudoku.notation.symbols import (
    BLANK_NUMBER,
    BLANKS,
    DEFAULT,
    INVALID,
    alphabet_of,
    values_of,
)
from sudoku.rules import MAX_SIDE, Layout, name_of

NO_CANDIDATES = "!"
BECAME_NUMBERS = "pandas or a spreadsheet turned the puzzles into numbers; load them as text"
UNDECODED = "\N{REPLACEMENT CHARACTER}"
_NO_VALUE = ("", str(BLANK_NUMBER))
_CANDIDATE_SIDES = {side**3: side for side in range(4, MAX_SIDE + 1)}

Marks: TypeAlias = tuple[int, ...]
Parts: TypeAlias = tuple[bytes, Layout, str, Marks | None]  # the arguments of Grid.of
_Cells = TypeVar("_Cells")

plain_forms = lru_cache(maxsize=64)(PlainForms)


def attempt(parse: Callable[[_Cells, Spec], Parts], cells: _Cells, spec: Spec) -> Parts | Malformed:
    """What `parse` makes of `cells`, or its complaint."""
    try:
        return parse(cells, spec)
    except Malformed as error:
        return Malformed(*error.args)  # without the traceback, which would keep the input alive


def parse_line(text: str, spec: Spec) -> Parts:
    """A puzzle written with one character for each cell, or one for each candidate."""
    side = _CANDIDATE_SIDES.get(len(text))
    if side and spec.side in (None, side):
        if parts := parse_plain_candidates(text, side, spec):
            return parts
        if spec.side or _shows_candidates(text, side):
            return _parse_candidates(text, side, spec)
    return _parse_characters(text, spec)


def parse_plain_candidates(text: str, side: int, spec: Spec) -> Parts | None:
    """None unless each candidate is its symbol or a dot, and each cell has one."""
    marks = spec.side in (None, side) and plain_forms(side, spec.symbols).marks_of(text)
    return with_marks(marks, spec.layout(side), spec.symbols or DEFAULT[:side]) if marks else None


def parse_words(words: Sequence[str], spec: Spec) -> Parts:
    """A puzzle written with one word for each cell: a symbol, a number, or its candidates."""
    side = side_of(len(words), spec)
    text = "".join(words)
    if "" in words or "-" in text:
        words = ["." if word in _NO_VALUE else word for word in words]
        text = "".join(words)
    is_short = len(text) == len(words)
    if side > 9 and are_numbers(set(words), side) and not (is_short and spec.symbols):
        return parse_values([int(word) if word.isdigit() else 0 for word in words], spec)
    if is_short and NO_CANDIDATES not in text:
        return _parse_characters(text, spec)
    symbols = spec.symbols or _alphabet_of_marks(text, side)
    # Pencil marks leave no cell blank. Beside blanks, "12" is a slip of the hand.
    has_blanks = 0 in values_of(text, symbols) and any(
        values_of(word, symbols) == b"\0" for word in words
    )
    marks: list[Any] = list(map(_mark_reader(symbols), words))
    if has_blanks:
        marks = [None if len(word) > 1 else mark for word, mark in zip(words, marks, strict=True)]
    if None in marks:
        raise _bad_cell(words, marks.index(None), symbols)
    return with_marks(marks, spec.layout(side), symbols)


def are_numbers(words: Iterable[str], side: int) -> bool:
    """Whether each word is a blank, or a value in decimal."""
    return all(
        int(word) <= side if len(word) <= 2 and word.isascii() and word.isdigit() else _is_gap(word)
        for word in words
    )


def are_marks(words: Sequence[str], spec: Spec) -> bool:
    """Whether each of a row's words lists candidates, in order."""
    symbols = spec.symbols or _alphabet_of_marks("".join(words), len(words))
    listed = (values_of(word, symbols) for word in words if len(word) > 1)
    return all(list(values) == sorted(set(values) - {0, INVALID}) for values in listed)


def _is_gap(word: str) -> bool:
    return word in _NO_VALUE or (len(word) <= 2 and not word.strip(BLANKS))


def side_of(cells: int, spec: Spec) -> int:
    side = isqrt(cells)
    if not cells:
        raise Malformed("the puzzle is missing")
    if cells > MAX_SIDE**2:
        raise Malformed(f"found {cells} cells, but the largest grid is {MAX_SIDE}x{MAX_SIDE}")
    if side * side != cells or side < 4 or spec.side not in (None, side):
        expected = spec.side or min((4, 6, 9, 12, 16, 25, 36), key=lambda n: abs(n * n - cells))
        raise Malformed(f"found {cells} cells; a {expected}x{expected} grid has {expected**2}")
    return side


def _bad_cell(cells: Sequence[str], index: int, symbols: str) -> Malformed:
    if UNDECODED in cells[index]:
        from dlx.extension import NOT_UTF8

        return Malformed(NOT_UTF8)
    name = name_of(index, len(symbols))
    cause = f"{name} is {cells[index]!r:.40}, not a blank or one of {symbols}"
    if cells[index].isalpha() and sum(map(str.isalpha, cells)) >= len(symbols):
        cause += "; give other symbols in their order with --symbols (symbols= in Python)"
    return Malformed(cause)


def _parse_characters(text: str, spec: Spec) -> Parts:
    side = side_of(len(text), spec)
    layout, symbols = spec.layout(side), spec.alphabet(text, side)
    cells = values_of(text, symbols)
    # An x is the blank of a grid of digits that has no other; beside another it is a slip.
    if INVALID in cells and 0 not in cells and symbols.isdigit():
        cells = values_of(text.replace("x", ".").replace("X", "."), symbols)
    if INVALID in cells:
        raise _bad_cell(text, cells.index(INVALID), symbols)
    return cells, layout, symbols, None


def parse_values(values: list[int], spec: Spec) -> Parts:
    side = isqrt(len(values))
    if min(values) < 0 or max(values) > side:
        index = next(i for i, value in enumerate(values) if not 0 <= value <= side)
        raise Malformed(f"{name_of(index, side)} is {values[index]}, not a value from 0 to {side}")
    return bytes(values), spec.layout(side), spec.symbols or DEFAULT[:side], None


def _shows_candidates(text: str, side: int) -> bool:
    """Whether side³ characters are candidates, although they may also fill a larger grid."""
    larger = isqrt(len(text))
    if larger * larger != len(text) or larger > MAX_SIDE:
        return True
    values = values_of(text, _alphabet_of_marks(text, side))
    given = len(values) - values.count(0)
    in_place = all(value in (0, i % side + 1) for i, value in enumerate(values))
    # More than this many would conflict as clues of the larger grid.
    return INVALID not in values and given > (larger if in_place else larger * side)


def _alphabet_of_marks(text: str, side: int) -> str:
    # Candidates repeat freely, so only which characters occur says anything.
    used = "".join(set(text) - {NO_CANDIDATES})
    try:
        return alphabet_of(used + "." * ("0" not in used or DEFAULT[side - 1] not in used), side)
    except Malformed:
        return DEFAULT[:side]


def _parse_candidates(text: str, side: int, spec: Spec) -> Parts:
    layout, symbols = spec.layout(side), spec.symbols or _alphabet_of_marks(text, side)
    marks = [0] * side**2
    for position, value in enumerate(values_of(text, symbols)):
        cell, bit = divmod(position, side)
        if value == bit + 1:
            marks[cell] |= 1 << bit
        elif value:
            raise Malformed(
                f"candidate {symbols[bit]} of {name_of(cell, side)} is written {text[position]!r}"
            )
    return with_marks(marks, layout, symbols)


@lru_cache(maxsize=16)
def _mark_reader(symbols: str) -> Callable[[str], int | None]:
    return lru_cache(maxsize=1024)(partial(_mark_of, symbols))


def _mark_of(symbols: str, word: str) -> int | None:
    if word == NO_CANDIDATES:
        return 0
    values = values_of(word, symbols)
    if values == b"\0":
        return (1 << len(symbols)) - 1
    if list(values) != sorted(set(values) - {0, INVALID}):
        return None
    return sum(1 << value - 1 for value in values)


def with_marks(marks: list[int], layout: Layout, symbols: str) -> Parts:
    """A lone candidate is a clue, and marks that say no more than the clues are dropped."""
    cells, is_plain = clues_of(marks, layout.side)
    return cells, layout, symbols, None if is_plain else tuple(marks)
