"""Grids written a row to a line, among titles and comments.

A block is the rows between two breaks. It is judged as a whole, so that a missing or an extra
row is reported instead of shifting the grids after it.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate, chain, islice
from math import gcd
from typing import TypeAlias

from sudoku.errors import Malformed
from sudoku.notation._rows import plain_row
from sudoku.notation.arrays import parse_nested
from sudoku.notation.cells import Parts, are_numbers, attempt, parse_words
from sudoku.notation.foreign import holds_link, is_foreign, is_wholly_foreign, parse_foreign
from sudoku.notation.lines import parse_row, parse_whole_line, parse_word
from sudoku.notation.rows import Row, irregular_row
from sudoku.notation.spec import Spec
from sudoku.notation.symbols import USABLE
from sudoku.notation.variant import has_variant, split_variant
from sudoku.notation.words import (
    SMALL_PUZZLES,
    as_typed,
    could_be_puzzle,
    is_comment,
    is_one_word,
    is_placeholder,
)
from sudoku.rules import MAX_SIDE, MIN_SIDE

MAX_BLOCK = 2 * MAX_SIDE * (MAX_SIDE + 1)  # rows held at most, so that memory stays flat
_KEPT_FRAMES = 1024  # the rules of a file's frames, which differ if they fit pencil marks
_USUAL_SIDES = (4, 6, 9, 12, 16, 25)  # a sheet of another width may have empty margins

Found: TypeAlias = tuple[int, Parts | Malformed | str]  # a line: its puzzle, fault or other text
_new_row = partial(tuple.__new__, Row)  # in a third of the time of Row(...)


def parse_text(text: str, spec: Spec) -> Parts:
    """The one puzzle in a string: on a line, over several, as a JSON list, or as a link."""
    if is_one_word(text) and not holds_link(text):
        return parse_word(text, spec)
    if is_wholly_foreign(text):
        return parse_foreign(text, spec)
    if text.lstrip().startswith("["):
        import json

        nested = None
        with suppress(ValueError, RecursionError):  # a huge number is no JSONDecodeError
            nested = json.loads(text)
        if nested is not None:
            return parse_nested(nested, spec)
    lines = enumerate(as_typed(text).splitlines(), 1)
    puzzles = (found for _, found in Blocks(spec).puzzles(lines) if not isinstance(found, str))
    first, *more = list(islice(puzzles, 2)) or [Malformed(f"found no puzzle in {text[:40]!r}")]
    if isinstance(first, Malformed):
        raise first
    if more:
        raise Malformed("the text holds more than one puzzle")
    return first


class Blocks:
    """Gathers rows into grids. A blank line ends a block, unless it only parts rows or bands."""

    def __init__(self, spec: Spec) -> None:
        self._given = self._spec = spec
        self._fault: Malformed | None = None  # in the variant above the next grid
        self._rows: list[Row] = []
        self._held = 0  # how many of those stand before a blank line
        self._frames: dict[str, Row] = {}

    def puzzles(self, lines: Iterable[tuple[int, str] | None]) -> Iterator[Found]:
        """None in `lines` is a pause, in which their writer may be waiting for an answer."""
        try:
            for numbered in lines:
                if numbered is None:
                    yield from self._end() if _grid_rows(self._rows, self._spec) else ()
                elif plain := plain_row(numbered[1], self._spec):
                    self._rows.append(_new_row((numbered[0], *plain, False)))
                elif frame := self._frames.get(numbered[1]):
                    self._rows.append(_new_row((numbered[0], *frame[1:])))
                else:
                    yield from self._on_line(*numbered)
                if len(self._rows) == MAX_BLOCK:
                    yield from self._make_room()
        except Malformed:
            yield from self._end()
            raise
        yield from self._end()

    def _on_line(self, line: int, text: str) -> Iterator[Found]:
        if not text.strip(" "):
            yield from self._on_blank()
        elif not is_comment(text):
            yield from self._on_text(line, text)
        elif has_variant(text):
            yield from self._end()
            try:
                _, self._spec = split_variant(text, self._given)
            except Malformed as error:
                self._fault = error
        else:
            yield from self._on_blank()
            yield from [(line, text)] if could_be_puzzle(text) else []

    def _on_text(self, line: int, text: str) -> Iterator[Found]:
        row = None if is_foreign(text) else irregular_row(text, self._spec, line)
        if row and (row.is_faint or len(row.words) <= MAX_SIDE) and not is_placeholder(text):
            self._rows.append(row)
            if row.is_faint and len(self._frames) < _KEPT_FRAMES:
                self._frames[text] = row
            return
        yield from self._end()
        is_puzzle = row or could_be_puzzle(text) or has_variant(text)
        yield line, attempt(parse_whole_line, text, self._spec) if is_puzzle else text

    def _on_blank(self) -> Iterator[Found]:
        if not self._rows:
            return
        if not (grids := _grid_rows(self._rows, self._spec)):
            firm, side = _firm(self._rows), _width(self._rows)
            since = self._rows[self._held :]
            if self._held and (len(firm) > side or _grid_rows(since, self._spec)):
                yield from self._judge(self._held)
                yield from self._on_blank()
                return
            if 0 < len(firm) < side:
                self._held = len(self._rows)
                return
        yield from self._judge(len(self._rows), grids)

    def _end(self) -> Iterator[Found]:
        yield from self._on_blank()
        if self._rows:
            yield from self._judge(len(self._rows))

    def _make_room(self) -> Iterator[Found]:
        """Judge whole grids of a long block, whether or not an empty row follows each."""
        side = _width(self._rows)
        self._rows = _without_frame(self._rows, side) if _firm(self._rows) else []
        yield from self._judge(len(self._rows) - len(self._rows) % (side * (side + 1) or 1))

    def _judge(self, count: int, rows: list[Row] | None = None) -> Iterator[Found]:
        block, self._rows, self._held = self._rows[:count], self._rows[count:], 0
        if rows := rows or _grid_rows(block, self._spec):
            side = _width(rows)
            for start in range(0, len(rows), side):
                yield self._grid(rows[start].line, rows[start : start + side])
            return
        firm, side = _firm(block), _width(block)
        if side in SMALL_PUZZLES and len(firm) < side and all(map(self._is_puzzle, firm)):
            yield from ((row.line, parse_row(row, self._spec)) for row in firm)
        elif firm:
            cause = f"found {len(firm)} rows of {side} cells, down to line {firm[-1].line}"
            advice = "; write each blank as . or 0" if any("" in row.words for row in firm) else ""
            self._fault = Malformed(f"{cause}; a grid has as many rows as columns{advice}")
            yield self._grid(firm[0].line, firm)

    def _is_puzzle(self, row: Row) -> bool:
        return not isinstance(attempt(parse_row, row, self._spec), Malformed)

    def _grid(self, line: int, rows: list[Row]) -> Found:
        spec, fault, side, width = self._spec, self._fault, len(rows), rows[0].box_width
        self._spec, self._fault = self._given, None  # a variant is for one grid
        if fault:
            return line, fault
        for number, row in enumerate(rows, 1):
            if len(row.words) != side:
                return row.line, Malformed(f"row {number} has {len(row.words)} cells, not {side}")
        if not spec.box and 1 < width < side and side % width == 0:
            spec = spec._replace(box=(side // width, width))
        return line, attempt(parse_words, [*chain(*[row.words for row in rows])], spec)


def _firm(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not row.is_faint]


def _width(rows: list[Row]) -> int:
    """The most common number of cells in a row."""
    widths = [len(row.words) for row in rows if not row.is_faint] or [len(r.words) for r in rows]
    return max(dict.fromkeys(widths), key=widths.count, default=0)


def _grid_rows(block: list[Row], spec: Spec) -> list[Row] | None:
    """The block's rows, less frames, margins and labels, if they come to whole grids."""
    if not (firm := _firm(block)):
        is_square = (
            len(block) == _width(block) >= MIN_SIDE and len({(*row.words,) for row in block}) == 1
        )
        return block if is_square and block[0].words[0] else None
    top, side = firm[0].words, _width(firm)
    is_number = len(top) < side - 1 and "".join(top).isdigit()
    if firm[1:] and (is_number or _are_labels(list(filter(None, top)))):
        below = block[block.index(firm[0]) + 1 :]
        # Where empty cells are the blanks, a 0 or an empty corner begins no row of the grid.
        is_certain = top[0] == "" or (top[0] == "0" and any("" in row.words for row in firm))
        if (rows := _stacked(_cropped(below, spec))) or is_certain:
            return rows
    if _is_expected(side, spec) and (len(firm) == side or len(block) < side - 1):
        return firm if len(firm) == side else None  # as below, but sooner
    return _stacked(_cropped(block, spec))


def _is_expected(side: int, spec: Spec) -> bool:
    return side == spec.side if spec.side else side in _USUAL_SIDES


def _are_labels(words: list[str]) -> bool:
    """Whether words number the rows or the columns: from 0, from 1 or from A."""
    if len(words) < MIN_SIDE or words[0] not in ("0", "1", "A", "a"):
        return False
    first = USABLE.index(words[0])
    numbers = list(map(str, range(first, first + len(words))))
    return words in (numbers, list(USABLE[first : first + len(words)]))


def _cropped(rows: list[Row], spec: Spec) -> list[Row]:
    """The rows without a column of labels, or a spreadsheet's empty columns around the grid."""
    firm, width = _firm(rows), _width(rows)
    if len(firm) == width - 1 and _are_labels([row.words[0] for row in firm]):
        return [row._replace(words=row.words[1:], box_width=row.box_width - 1) for row in rows]
    if not firm or _is_expected(width, spec):
        return rows
    used = {column for row in firm for column, word in enumerate(row.words) if word} or {0}
    span = max(used) - min(used) + 1
    numbers = {word for row in firm for word in row.words if word.isdigit()}
    sides = (side for side in _USUAL_SIDES if span <= side and are_numbers(numbers, side))
    side = min(spec.side or next(sides, span), width)
    left = min(min(used), width - side)
    if left != max(0, max(used) + 1 - side):  # an empty column may be the grid's or the margin's
        return rows if side == width or span > side else []
    right = width - side - left
    rows = rows[min(left, rows.index(firm[0])) :]  # a margin at the left goes on above
    return [row._replace(words=row.words[left : len(row.words) - right]) for row in rows]


def _without_frame(rows: list[Row], side: int) -> list[Row]:
    """A faint line stays if it may be a row of the blanks that the firm rows use."""
    used = {word for row in _firm(rows) for word in row.words}
    rows = [r._replace(words=[""] * side) if r.is_faint and not any(r.words) else r for r in rows]
    return [r for r in rows if not r.is_faint or (len(r.words) == side and used >= set(r.words))]


def _stacked(rows: list[Row]) -> list[Row] | None:
    """The rows of grids that stand one on another, if there is just one way to take them."""
    firm, side = _firm(rows), _width(rows)
    if side < MIN_SIDE or not firm:
        return None
    if len(firm) == side:
        return firm
    rows = _without_frame(rows, side)
    counts = accumulate(not row.is_faint for row in rows)
    gaps = (above for above, row in zip(counts, rows, strict=True) if row.is_faint)
    if len(firm) % side == 0 and gcd(side, *gaps) > 1:  # faint rows only part grids or bands
        return firm
    first, last = rows.index(firm[0]), rows.index(firm[-1])
    for pitch in side + 1, side:  # with an empty row between grids, or none
        stacks = (
            [row for top in range(start, last + 1, pitch) for row in rows[top : top + side]]
            for start in range(max(0, first - side + 1), first + 1)
        )
        whole = [each for each in stacks if len(each) % side == 0 and _firm(each) == firm]
        if whole:
            return whole[0] if len(whole) == 1 else None
    return None
