"""From the cells of one puzzle, as characters, words or nested lists, to values and candidates."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from math import isqrt, prod
from typing import Any, NamedTuple, TypeAlias

from sudoku.errors import Malformed
from sudoku.rules import (
    MAX_SIDE,
    Box,
    Layout,
    Rules,
    checked_box,
    checked_rules,
    layout_of,
    name_of,
)
from sudoku.symbols import BLANKS, DEFAULT, INVALID, alphabet_of, checked_symbols, values_of

NO_CANDIDATES = "!"
BECAME_NUMBERS = "pandas or a spreadsheet turned the puzzles into numbers; load them as text"
_CANDIDATE_SIDES = {side**3: side for side in range(4, MAX_SIDE + 1)}

Marks: TypeAlias = tuple[int, ...]
Parts: TypeAlias = tuple[bytes, Layout, str, Marks | None]  # the arguments of Grid.of


class Hints(NamedTuple):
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


def hints_of(box: Box | None, symbols: str | None, rules: Rules | None) -> Hints:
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
    return Hints(box, symbols, rules, next(iter(sides.values()), None))


def parse_line(text: str, hints: Hints) -> Parts:
    """A puzzle written with one character for each cell, or one for each candidate."""
    side = _CANDIDATE_SIDES.get(len(text))
    if side and hints.side in (None, side) and (hints.side or _shows_candidates(text, side)):
        return _parse_candidates(text, side, hints)
    return _parse_characters(text, hints)


def parse_words(words: Sequence[str], hints: Hints) -> Parts:
    """A puzzle written with one word for each cell: a symbol, a number, or its candidates."""
    side = _side_of(len(words), hints)
    words = [word or "." for word in words]
    text = "".join(words)
    if side > 9 and are_numbers(words, side) and not (len(text) == len(words) and hints.symbols):
        return _parse_values([int(word) if word.isdigit() else 0 for word in words], hints)
    if len(text) == len(words) and NO_CANDIDATES not in text:
        return _parse_characters(text, hints)
    symbols = hints.symbols or _alphabet_of_marks(text, side)
    # Pencil marks leave no cell blank. Beside blanks, "12" is a slip of the hand.
    has_blanks = any(values_of(word, symbols) == b"\0" for word in words)
    marks = [None if has_blanks and len(word) > 1 else _mark_of(word, symbols) for word in words]
    if None in marks:
        raise _bad_cell(words, marks.index(None), symbols)
    return _with_marks([mark or 0 for mark in marks], hints.layout(side), symbols)


def parse_nested(puzzle: Iterable[Any], hints: Hints) -> Parts:
    """A puzzle given as rows or as a flat sequence. A cell that is a list holds candidates."""
    cells = _bounded(puzzle)
    if len(cells) <= MAX_SIDE and all(map(_is_row, cells)) and not _are_candidates(cells):
        cells = _flattened(cells)
    side = _side_of(len(cells), hints)
    if all(type(cell) is int for cell in cells):
        return _parse_values(cells, hints)
    if any(isinstance(cell, str) and cell.strip(BLANKS + " ") for cell in cells):
        return parse_words([_word_of(cell) for cell in cells], hints)
    marks = [_nested_mark(cell, name_of(index, side), side) for index, cell in enumerate(cells)]
    return _with_marks(marks, hints.layout(side), hints.symbols or DEFAULT[:side])


def parse_number(number: object, hints: Hints) -> Parts:
    """A full grid that pandas read as an integer. Any other number may have lost digits."""
    digits = str(number)
    if not digits.isdigit() or "0" in digits:
        raise Malformed(f"found the number {digits}; {BECAME_NUMBERS}")
    return _parse_characters(digits, hints)


def are_numbers(words: Iterable[str], side: int) -> bool:
    """Whether each word is a blank, or a value in decimal."""
    return all(
        int(word) <= side if len(word) <= 2 and word.isascii() and word.isdigit() else _is_gap(word)
        for word in words
    )


def are_marks(words: Sequence[str], hints: Hints) -> bool:
    """Whether each of a row's words lists candidates, in order."""
    symbols = hints.symbols or _alphabet_of_marks("".join(words), len(words))
    listed = (values_of(word, symbols) for word in words if len(word) > 1)
    return all(list(values) == sorted(set(values) - {0, INVALID}) for values in listed)


def _is_gap(word: str) -> bool:
    return len(word) <= 2 and not word.strip(BLANKS)


def _side_of(cells: int, hints: Hints) -> int:
    side = isqrt(cells)
    if not cells:
        raise Malformed("the puzzle is missing")
    if cells > MAX_SIDE**2:
        raise Malformed(f"found {cells} cells, but the largest grid is {MAX_SIDE}x{MAX_SIDE}")
    if side * side != cells or side < 4 or hints.side not in (None, side):
        expected = hints.side or min((4, 6, 9, 12, 16, 25, 36), key=lambda n: abs(n * n - cells))
        raise Malformed(f"found {cells} cells; a {expected}x{expected} grid has {expected**2}")
    return side


def _bad_cell(cells: Sequence[object], index: int, symbols: str) -> Malformed:
    name = name_of(index, len(symbols))
    return Malformed(f"{name} is {cells[index]!r:.40}, not a blank or one of {symbols}")


def _parse_characters(text: str, hints: Hints) -> Parts:
    side = _side_of(len(text), hints)
    layout, symbols = hints.layout(side), hints.alphabet(text, side)
    cells = values_of(text, symbols)
    if INVALID in cells:
        raise _bad_cell(text, cells.index(INVALID), symbols)
    return cells, layout, symbols, None


def _parse_values(values: list[int], hints: Hints) -> Parts:
    side = isqrt(len(values))
    if min(values) < 0 or max(values) > side:
        index = next(i for i, value in enumerate(values) if not 0 <= value <= side)
        raise Malformed(f"{name_of(index, side)} is {values[index]}, not a value from 0 to {side}")
    return bytes(values), hints.layout(side), hints.symbols or DEFAULT[:side], None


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


def _parse_candidates(text: str, side: int, hints: Hints) -> Parts:
    layout, symbols = hints.layout(side), hints.symbols or _alphabet_of_marks(text, side)
    marks = [0] * side**2
    for position, value in enumerate(values_of(text, symbols)):
        cell, bit = divmod(position, side)
        if value == bit + 1:
            marks[cell] |= 1 << bit
        elif value:
            raise Malformed(
                f"candidate {symbols[bit]} of {name_of(cell, side)} is written {text[position]!r}"
            )
    return _with_marks(marks, layout, symbols)


@lru_cache(maxsize=1024)
def _mark_of(word: str, symbols: str) -> int | None:
    if word == NO_CANDIDATES:
        return 0
    values = values_of(word, symbols)
    if values == b"\0":
        return (1 << len(symbols)) - 1
    if list(values) != sorted(set(values) - {0, INVALID}):
        return None
    return sum(1 << value - 1 for value in values)


def _with_marks(marks: list[int], layout: Layout, symbols: str) -> Parts:
    """A lone candidate is a clue, and marks that say no more than the clues are dropped."""
    cells = bytes(mark.bit_length() if mark.bit_count() == 1 else 0 for mark in marks)
    plain = all(mark.bit_count() in (1, layout.side) for mark in marks)
    return cells, layout, symbols, None if plain else tuple(marks)


def _bounded(items: Iterable[Any]) -> list[Any]:
    """`items` as a list of Python objects, refused early if no grid is that large."""
    limit = MAX_SIDE**2
    if hasattr(items, "shape") and hasattr(items, "__array__"):
        array = items if hasattr(items, "tolist") else items.__array__()  # which drops a mask
        listed = array.tolist() if array.shape and prod(array.shape) <= limit * MAX_SIDE else None
    else:
        listed = list(islice(items, limit + 1))
    if listed is None or len(listed) > limit:
        raise Malformed(f"expected the cells of a grid no larger than {MAX_SIDE}x{MAX_SIDE}")
    return list(listed)


def _is_row(item: Any) -> bool:
    return len(item) >= 4 if isinstance(item, str) else isinstance(item, Iterable)


def _are_candidates(items: list[Any]) -> bool:
    """Whether 16, 36 or 64 lists are short enough to be the cells of a small grid."""
    side = isqrt(len(items))
    are_short = (isinstance(item, list | tuple | set) and len(item) <= side for item in items)
    return side >= 4 and side * side == len(items) and all(are_short)


def _flattened(rows: list[Any]) -> list[Any]:
    cells = []
    for number, row in enumerate(rows, 1):
        if isinstance(row, str):
            words = row.split()
            row = words if len(words) == len(rows) else "".join(words)
        row = _bounded(row)
        if len(row) != len(rows):
            raise Malformed(f"row {number} has {len(row)} cells, but there are {len(rows)} rows")
        cells += row
    return cells


def _number_of(cell: Any) -> int | None:
    """A cell's value, where what is missing is blank, or None if it is not a whole number."""
    if cell is None or isinstance(cell, str) or type(cell).__name__ == "NAType":
        return 0
    if isinstance(cell, bool) or not hasattr(cell, "__float__") or isinstance(cell, Iterable):
        return None
    return 0 if cell != cell else int(cell) if abs(cell) < 1e9 and cell == int(cell) else None


def _word_of(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.strip()
    number = _number_of(cell)
    return f"<{type(cell).__name__}>" if number is None else str(number or ".")


def _nested_mark(cell: Any, name: str, side: int) -> int:
    listed = isinstance(cell, list | tuple | set | frozenset)
    values = {_number_of(value) for value in (cell if listed else [cell])}
    if values == {0} and not listed:
        return (1 << side) - 1
    if not all(value and 1 <= value <= side for value in values):
        from reprlib import repr as short

        raise Malformed(f"{name} is {short(cell)}, not a blank or a value from 1 to {side}")
    return sum(1 << value - 1 for value in values if value)
