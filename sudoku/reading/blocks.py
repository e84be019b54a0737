"""Grids written over several lines.

A block is the rows between two breaks. It is judged as a whole, so that a missing or an extra
row is reported instead of shifting the grids after it.
"""

from collections import Counter
from collections.abc import Iterator

from sudoku.errors import Malformed
from sudoku.grid import Grid, pieces
from sudoku.parsing import Hints, parse_line, parse_words
from sudoku.reading.lines import SMALL_PUZZLES, Row
from sudoku.reading.results import Entry, attempt
from sudoku.rules import MIN_SIDE
from sudoku.symbols import BLANKS, USABLE


def width_of(block: list[Row]) -> int:
    """The most common number of cells in a row."""
    rows = [row for row in block if not row.is_faint] or block
    return Counter(len(row.words) for row in rows).most_common(1)[0][0] if rows else 0


def are_puzzles(block: list[Row], hints: Hints) -> bool:
    """Whether the lines are small one-line puzzles: sixteen 4x4s look like one 16x16."""
    width = width_of(block)
    if width != hints.side**2 if hints.side else width not in SMALL_PUZZLES:
        return False
    rows = [row for row in block if not row.is_faint]
    telling = [row for row in rows if "".join(row.words).strip(BLANKS)] or rows
    votes = sum(
        (row.is_solid or len(rows) == 1 or bool(hints.side))
        and isinstance(attempt(parse_line, "".join(row.words), hints), Grid)
        for row in telling
    )
    return bool(rows) and (bool(hints.side) or votes * 2 >= len(telling))


def are_remains(block: list[Row]) -> bool:
    """Whether lines that make no grid are more likely damaged one-line puzzles than rows."""
    side = width_of(block)
    widths = [len(row.words) for row in block if not row.is_faint]
    return widths.count(side) < 2 or side < MIN_SIDE or (side > 12 and len(widths) * 2 <= side)


def grid_rows(block: list[Row]) -> list[Row] | None:
    """The block's rows, less frames, margins and a heading, if they come to whole grids."""
    rows = _whole_grids(block)
    if rows or width_of(block) in (9, 16) or any(row.words[-1:] != [""] for row in block):
        return rows
    return _whole_grids([row._replace(words=row.words[:-1]) for row in block])


def _whole_grids(block: list[Row]) -> list[Row] | None:
    side = width_of(block)
    firm = [row for row in block if not row.is_faint]
    if side < MIN_SIDE:
        return None
    if not firm:
        is_empty_grid = len(block) == side and all(row.words == block[0].words for row in block)
        return block if is_empty_grid and block[0].words[0] else None
    return next((rows for rows in _readings(block, side) if rows and len(rows) % side == 0), None)


def _readings(block: list[Row], side: int) -> Iterator[list[Row]]:
    """The ways to tell a block's rows from its other lines, the likeliest first."""
    firm = [row for row in block if not row.is_faint]
    used = {word for row in firm for word in row.words}
    rows = [row for row in block if not row.is_faint or _is_empty_row(row, side, used)]
    inner = [row for row in rows if firm[0].line <= row.line <= firm[-1].line]
    first, below = firm[0], rows[rows.index(firm[0]) + 1 :]
    is_title = abs(len(first.words) - side) > 1 and len(first.words) < 12
    if is_title or (not first.is_solid and _are_column_labels(first.words)):
        yield from (inner[1:], firm[1:])
        if is_title or first.words[0] != "1":  # 1 2 3 ... may as well begin a solution
            yield below
    yield firm
    for stack in rows, inner:
        if all(row.is_faint for row in stack[side :: side + 1]):  # empty rows between grids
            yield [row for number, row in enumerate(stack) if number % (side + 1) != side]
        yield stack


def entries_of(block: list[Row], hints: Hints) -> Iterator[Entry]:
    """The grids of a block, or what is wrong with it."""
    if rows := grid_rows(block):
        yield from (_entry(list(grid), hints) for grid in pieces(rows, width_of(rows)))
    else:
        firm = [row for row in block if not row.is_faint]
        cause = f"found {len(firm)} rows of {width_of(firm)} cells, down to line {firm[-1].line}"
        yield Entry(firm[0].line, Malformed(f"{cause}; a grid has as many rows as columns"))


def _are_column_labels(words: list[str]) -> bool:
    labels = "".join(words).upper()
    return len(labels) == len(words) and labels[0] in "01A" and labels in USABLE


def _is_empty_row(row: Row, side: int, used: set[str]) -> bool:
    return len(row.words) == side and set(row.words) <= used


def _entry(rows: list[Row], hints: Hints) -> Entry:
    side = len(rows)
    for number, row in enumerate(rows, 1):
        if len(row.words) != side:
            return Entry(
                row.line, Malformed(f"row {number} has {len(row.words)} cells, not {side}")
            )
    width = rows[0].box_width
    if not hints.box and 1 < width < side and side % width == 0:
        hints = hints._replace(box=(side // width, width))
    words = [word for row in rows for word in row.words]
    return Entry(rows[0].line, attempt(parse_words, words, hints))
