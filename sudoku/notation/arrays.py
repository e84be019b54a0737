"""From nested lists and arrays to values and candidates."""

from collections.abc import Iterable
from itertools import islice
from math import isqrt, prod
from typing import Any

from sudoku.errors import Malformed
from sudoku.notation.cells import (
    BECAME_NUMBERS,
    Parts,
    parse_line,
    parse_values,
    parse_words,
    side_of,
    with_marks,
)
from sudoku.notation.spec import Spec
from sudoku.notation.symbols import BLANK_NUMBER, BLANKS, DEFAULT
from sudoku.rules import MAX_SIDE, name_of


def parse_nested(puzzle: Iterable[Any], spec: Spec) -> Parts:
    """A puzzle given as rows or as a flat sequence. A cell that is a list holds candidates."""
    cells = _bounded(puzzle)
    if len(cells) <= MAX_SIDE and all(map(_is_row, cells)) and not _are_candidates(cells):
        cells = _flattened(cells)
    side = side_of(len(cells), spec)
    if all(type(cell) is int for cell in cells):
        if BLANK_NUMBER in cells:
            cells = [0 if cell == BLANK_NUMBER else cell for cell in cells]
        return parse_values(cells, spec)
    if any(isinstance(cell, str) and cell.strip(BLANKS + " ") for cell in cells):
        return parse_words([_word_of(cell) for cell in cells], spec)
    marks = [_nested_mark(cell, name_of(index, side), side) for index, cell in enumerate(cells)]
    return with_marks(marks, spec.layout(side), spec.symbols or DEFAULT[:side])


def parse_number(number: object, spec: Spec) -> Parts:
    """A full grid that pandas read as an integer. Any other number may have lost digits."""
    digits = str(number)
    if not digits.isdigit() or "0" in digits:
        raise Malformed(f"found the number {digits}; {BECAME_NUMBERS}")
    return parse_line(digits, spec)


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
    if cell != cell or cell == BLANK_NUMBER:
        return 0
    return int(cell) if abs(cell) < 1e9 and cell == int(cell) else None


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
