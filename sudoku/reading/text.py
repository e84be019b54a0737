"""Text files: one-line puzzles, tables of them, and blocks, among titles and comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sudoku.errors import Malformed
from sudoku.grid import Grid
from sudoku.parsing import BECAME_NUMBERS, Hints, parse_line, parse_words
from sudoku.reading import blocks, lines
from sudoku.reading._scanner import scan_lines
from sudoku.reading.lines import Row
from sudoku.reading.results import Entry, Run, attempt
from sudoku.reading.source import Source
from sudoku.rules import MAX_SIDE
from sudoku.symbols import BLANKS, DEFAULT, INVALID, decoding

MAX_BLOCK = 1024  # rows held before they are judged
_DELIMITERS = ",;\t|: "
_EXPONENT = re.compile(r"(?<![^\s,;\"])\d([.,]\d+)?[eE]\+?\d\d+(?![^\s,;\"])")


class Column(NamedTuple):
    """Where the puzzle is on a line. `fields` is the number in the header, if any."""

    delimiter: str
    number: int  # from 0
    fields: int = 0

    def field(self, text: str) -> str:
        fields = lines.fields_of(text, self.delimiter)
        return fields[self.number] if self.number < len(fields) else ""


_WHOLE_LINE = Column("\n", 0)


class TextReader:
    """Reads line by line, and hands over to the compiled scanner while lines repeat a pattern."""

    def __init__(self, hints: Hints, column: str | int | None) -> None:
        self.hints = hints
        self.wanted = None if column is None else str(column).strip().casefold()
        if self.wanted is not None and re.fullmatch(r"0*|-\d+", self.wanted):
            raise ValueError(f"column must be a name or a number from 1, not {column!r}")
        self.column: Column | None = None
        self.last: Grid | None = None  # the latest puzzle, if it took one line
        self.title = ""  # the latest one, less its digits
        self.block: list[Row] = []
        self.unfinished: list[Row] = []  # rows before a blank line, too few for a grid

    def items(self, source: Source) -> Iterator[Run | Entry]:
        try:
            while (ready := source.has_line()) or not source.ended:
                if not ready:
                    yield from self._on_pause()
                elif run := self._run(source):
                    yield run
                else:
                    yield from self._on_line(source.line, source.take_line())
        except Malformed:
            yield from self._flush()
            raise
        yield from self._flush()

    def _run(self, source: Source) -> Run | None:
        """The next lines, as far as `_repeat` would take each in the last puzzle's alphabet."""
        last, column = self.last, self.column
        if not last or not column or self.block or self.unfinished or last.marks:
            return None
        table = decoding(last.symbols)
        if not self.hints.symbols and not DEFAULT.startswith(last.symbols):
            return None  # each line shows its own alphabet
        if not self.hints.symbols and last.side > 9:
            table = table[: ord("0")] + bytes([INVALID]) + table[ord("0") + 1 :]
        cells, source.offset = scan_lines(
            source.buffer, source.offset, ord(column.delimiter), column.number, last.side, table
        )
        run = Run(source.line, cells, last.layout, last.symbols)
        source.line += len(run)
        return run

    def _on_line(self, line: int, text: str) -> Iterator[Entry]:
        if lines.is_comment(text):
            yield from self._on_break()
        elif grid := self._repeat(text):
            yield Entry(line, grid)
        elif not text.strip(" \xa0"):
            yield from self._on_break()
        elif header := self._header(text):
            yield from self._flush()
            self.column, self.last = header, None
        elif self._is_record(text) and self.column:
            yield from self._flush()
            yield self._one_line(line, self.column.field(text))
        elif (row := self._row(line, text)) and (row.is_faint or len(row.words) <= MAX_SIDE):
            yield from self._on_row(row)
        else:
            yield from self._flush()
            yield from self._on_other(line, text, row)

    def _repeat(self, text: str) -> Grid | None:
        """The puzzle of a line that has one of the last one's size, in the same place."""
        if not self.last or not self.column or self.block or self.unfinished or self.last.marks:
            return None
        word = self.column.field(text)
        if len(word) != len(self.last.cells) or not word.strip("-+*"):
            return None
        grid = attempt(parse_line, word, self.hints._replace(side=self.last.side))
        return grid if isinstance(grid, Grid) else None

    def _header(self, text: str) -> Column | None:
        if self.wanted is None and lines.has_cell_trace(text):
            return None
        delimiter = max(",;\t|", key=text.count)
        names = [name.casefold() for name in lines.fields_of(text, delimiter)]
        if self.wanted is None and sum(map(bool, names)) < 2:
            return None  # a title
        if self.wanted and self.wanted.isdecimal():
            return None
        for name in [self.wanted] if self.wanted else lines.PUZZLE_NAMES:
            if name in names:
                return Column(delimiter, names.index(name), len(names))
        return None

    def _is_record(self, text: str) -> bool:
        """Whether a line belongs to the table whose puzzle column is known."""
        if not self.column or not (self.column.fields or self.wanted):
            return False
        fields = lines.fields_of(text, self.column.delimiter)
        return any(fields) and (bool(self.wanted) or len(fields) == self.column.fields)

    def _row(self, line: int, text: str) -> Row | None:
        if self.wanted or lines.is_label(text):
            return None
        return lines.row_of(line, text, self.hints)

    def _on_row(self, row: Row) -> Iterator[Entry]:
        if len(row.words) <= MAX_SIDE:
            self.block.append(row)
        if len(self.block) == MAX_SIDE and blocks.are_puzzles(self.block, self.hints):
            yield from self._flush()
        elif len(self.block) >= MAX_BLOCK:
            firm = [row for row in self.block if not row.is_faint]
            held = len(firm) % max(blocks.width_of(firm), 1)
            self.block, later = firm[: len(firm) - held], firm[len(firm) - held :]
            yield from self._flush()
            self.block = later

    def _on_other(self, line: int, text: str, row: Row | None) -> Iterator[Entry]:
        """A line that is no row: a puzzle, the remains of one, or a title."""
        if row and not row.is_solid:
            yield Entry(line, attempt(parse_words, row.words, self.hints))
        elif _EXPONENT.search(text) and not _has_blanks(text):
            yield Entry(line, Malformed(BECAME_NUMBERS))
        elif words := lines.puzzle_words(text):
            yield self._by_shape(line, text, words)
        elif not self._is_title(text):
            yield Entry(line, Malformed(f"expected a puzzle, found {text.strip()[:40]!r}"))

    def _is_title(self, text: str) -> bool:
        """Whether prose can be passed over. Among one-line puzzles, it stands in for one."""
        shape = re.sub(r"\d+", "", text[:200]).strip()
        is_statistic = re.fullmatch(r"[^\W\d][^:]*: .*", text)
        if lines.has_cell_trace(text) or (self.last and shape != self.title and not is_statistic):
            return not text.strip(',;"\t ')
        if not self.last:
            self.title = shape
        return True

    def _by_shape(self, line: int, text: str, words: list[str]) -> Entry:
        """The puzzle of a line that has other fields too, and no header to say which is which."""
        word = next((word for word in words if _has_blanks(word)), words[0])
        if len(word) <= MAX_SIDE and len(set(map(len, words))) > 1:
            return Entry(line, Malformed("the puzzle is broken into pieces"))
        column = _column_of(word, text)
        if self.wanted:
            if not self.wanted.isdecimal():
                raise Malformed(f"no header above the puzzles names a column {self.wanted!r}")
            self.column = Column((column or _WHOLE_LINE).delimiter, int(self.wanted) - 1)
            return self._one_line(line, self.column.field(text))
        if self.column and column and not _has_blanks(word):
            if column.delimiter == self.column.delimiter and column.number != self.column.number:
                return self._one_line(line, self.column.field(text))  # not its solution
        if not (self.column and self.column.fields):
            self.column = column if _has_blanks(word) or column is _WHOLE_LINE else None
        return self._one_line(line, word)

    def _one_line(self, line: int, word: str) -> Entry:
        puzzle = attempt(parse_line, word, self.hints)
        # A number has lost its leading zeros, and what is left may even fill a smaller grid.
        if re.fullmatch(r"[1-9]\d*(\.0)?", word) and "0" in word and 16 < len(word) != 81:
            if isinstance(puzzle, Malformed) or (self.last and self.last.side == 9):
                cause = f"found {len(word)} digits, not 81; a digit is lost, or {BECAME_NUMBERS}"
                puzzle = Malformed(cause) if len(word) < 81 or "." in word else puzzle
        elif _EXPONENT.fullmatch(word) and isinstance(puzzle, Malformed):
            puzzle = Malformed(BECAME_NUMBERS)
        if isinstance(puzzle, Grid):
            self.last = puzzle
        return Entry(line, puzzle)

    def _on_pause(self) -> Iterator[Entry]:
        """The writer may be waiting for an answer, so give one if the rows so far allow it."""
        rows = self.unfinished + self.block
        if blocks.are_puzzles(rows, self.hints) or blocks.grid_rows(rows):
            yield from self._flush()

    def _on_break(self) -> Iterator[Entry]:
        """A blank line ends a block, unless its rows and the next ones add up to a grid."""
        block, self.block = self.block, []
        if not block:
            return
        side = blocks.width_of(block)
        firm = [row for row in self.unfinished + block if not row.is_faint]
        if self.unfinished and (len(firm) > side or blocks.width_of(self.unfinished) != side):
            if any(not row.is_faint for row in block):
                yield from self._release()
        self.unfinished += block
        is_short = 0 < len(firm) < side and len(self.unfinished) < MAX_BLOCK
        if not is_short or blocks.grid_rows(self.unfinished):
            yield from self._release()

    def _flush(self) -> Iterator[Entry]:
        yield from self._on_break()
        yield from self._release()

    def _release(self) -> Iterator[Entry]:
        rows, self.unfinished = self.unfinished, []
        if blocks.are_puzzles(rows, self.hints):
            self.column = self.column or _WHOLE_LINE
            for row in rows:
                if not row.is_faint:
                    yield self._one_line(row.line, "".join(word or "." for word in row.words))
        elif rows:
            if blocks.grid_rows(rows):
                self.last = None
            yield from blocks.entries_of(rows, self.hints)


def _has_blanks(text: str) -> bool:
    return any(not set(BLANKS).isdisjoint(word) for word in lines.puzzle_words(text))


def _column_of(word: str, text: str) -> Column | None:
    if word == text.strip():
        return _WHOLE_LINE
    for delimiter in _DELIMITERS:
        if delimiter in text and word in (fields := lines.fields_of(text, delimiter)):
            return Column(delimiter, fields.index(word))
    return None
