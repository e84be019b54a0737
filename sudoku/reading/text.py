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
from sudoku.symbols import DEFAULT, certain_decoding

MAX_QUOTED = 1 << 14  # bytes of a quoted field after its first line break
MAX_BLOCK = 1024  # rows held before they are judged
_DELIMITERS = ",;\t|: "
_LETTER = re.compile("[A-Za-z]")


class Column(NamedTuple):
    """Where the puzzle is on a line. `fields` is the number in the header, if any."""

    delimiter: str
    number: int  # from 0
    fields: int = 0

    def field(self, text: str) -> str:
        fields = lines.fields_of(text, self.delimiter)
        return fields[self.number] if self.number < len(fields) else ""


_WHOLE_LINE = Column(",", 0)


class TextReader:
    """Reads line by line, and hands over to the compiled scanner while lines repeat a pattern."""

    def __init__(self, hints: Hints, column: str | int | None) -> None:
        self.hints = hints
        self.wanted = None if column is None else str(column).strip().casefold()
        if self.wanted is not None and re.fullmatch(r"0*|-\d+", self.wanted):
            raise ValueError(f"column must be a name or a number from 1, not {column!r}")
        self.column: Column | None = None
        self.last: Grid | None = None  # the latest puzzle, if it took one line
        self.title: str | None = None  # the latest one, less its digits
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
                    yield from self._on_line(source.line, self._take_record(source))
        except Malformed:
            yield from self._flush()
            raise
        yield from self._flush()

    def _take_record(self, source: Source) -> str:
        """The next line. Under a header, a quoted field carries it over line breaks."""
        text = source.take_line()
        if self.column and self.column.fields and text.count('"') % 2:
            delimiter = re.escape(self.column.delimiter)
            opens = re.search(f'(^|{delimiter})"([^"]|"")*+$', text)
            rest = re.compile(f'(?:[^"]|""){{0,{MAX_QUOTED}}}+"(?={delimiter}|\r|\n|$)'.encode())
            closes = opens and rest.match(source.buffer, source.offset)
            # A stray quote must not swallow the puzzles below it.
            if closes and not lines.puzzle_words(closes[0][:-1].decode(errors="replace")):
                while source.offset < closes.end():
                    text += " " + source.take_line()
        return text

    def _pattern(self) -> tuple[Grid, Column] | None:
        """The last one-line puzzle and its column, if the next line may well be another like it."""
        if self.last and self.column and not (self.last.marks or self.block or self.unfinished):
            return self.last, self.column
        return None

    def _repeat(self, text: str) -> Grid | None:
        """The puzzle of a line that follows the pattern."""
        if not (pattern := self._pattern()):
            return None
        last, column = pattern
        word = column.field(text)
        if len(word) != len(last.cells) or not word.strip("-+*"):
            return None
        grid = attempt(parse_line, word, self.hints._replace(side=last.side))
        # A full grid after a puzzle may be a solution that has slipped into the column.
        return grid if isinstance(grid, Grid) and (0 in grid.cells or 0 not in last.cells) else None

    def _run(self, source: Source) -> Run | None:
        """What `_repeat` would make of the next lines, for as long as their alphabet is certain."""
        if not (pattern := self._pattern()):
            return None
        last, column = pattern
        symbols = self.hints.symbols or DEFAULT[: last.side]
        delimiter = ord(column.delimiter)
        cells, source.offset = scan_lines(
            source.buffer,
            source.offset,
            delimiter,
            column.number,
            last.side,
            certain_decoding(last.side, self.hints.symbols),
            needs_blank=0 in last.cells,
        )
        run = Run(source.line, cells, last.layout, symbols)
        source.line += len(run)
        return run

    def _on_line(self, line: int, text: str) -> Iterator[Entry]:
        if lines.is_comment(text) or not text.strip(" \xa0"):
            yield from self._on_break()
        elif grid := self._repeat(text):
            yield Entry(line, grid)
        elif header := self._header(text):
            yield from self._flush()
            self.column, self.last = header, None
        elif self.column and self._is_record(self.column, text):
            yield from self._flush()
            yield self._one_line(line, self.column.field(text))
        elif (row := self._row(line, text)) and (row.is_faint or len(row.words) <= MAX_SIDE):
            yield from self._on_row(row)
        else:
            yield from self._flush()
            yield from self._on_other(line, text, row)

    def _header(self, text: str) -> Column | None:
        if not (self.wanted or _LETTER.search(text)):
            return None
        delimiter = max(",;\t|", key=text.count)
        names = [name.casefold() for name in lines.fields_of(text, delimiter)]
        if self.wanted:
            known = [] if self.wanted.isdecimal() else [self.wanted]
        else:  # one name alone is a title
            is_header = sum(map(bool, names)) > 1 and not lines.puzzle_words(text)
            known = list(lines.PUZZLE_NAMES) if is_header else []
        name = next((name for name in known if name in names), None)
        return Column(delimiter, names.index(name), len(names)) if name else None

    def _is_record(self, column: Column, text: str) -> bool:
        """Whether a line belongs to a table whose puzzle column is named or chosen."""
        fields = lines.fields_of(text, column.delimiter)
        return any(fields) and (bool(self.wanted) or len(fields) == column.fields)

    def _row(self, line: int, text: str) -> Row | None:
        if self.wanted or lines.is_label(text) or lines.became_number(text):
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
        elif lines.became_number(text):
            yield Entry(line, Malformed(BECAME_NUMBERS))
        elif words := lines.puzzle_words(text):
            yield self._by_shape(line, text, words)
        elif not self._is_title(text):
            yield Entry(line, Malformed(f"expected a puzzle, found {text.strip()[:40]!r}"))

    def _is_title(self, text: str) -> bool:
        """Whether prose can be passed over. Among one-line puzzles, it stands in for one."""
        if lines.cell_trace(text):
            return False
        shape = re.sub(r"\d+", "", text[:200]).strip()
        if not self.last:
            self.title = shape
        is_statistic = bool(re.match(r"[^\W\d][^:]*: ", text))
        return shape == self.title or is_statistic or not text.strip(',;"\t ')

    def _by_shape(self, line: int, text: str, words: list[str]) -> Entry:
        """The puzzle of a line that may have other fields, and no header to tell them apart."""
        word = next(filter(lines.has_blanks, words), words[0])
        if len(word) <= MAX_SIDE and len(set(map(len, words))) > 1:
            return Entry(line, Malformed("the puzzle is broken into pieces"))
        found, known = _column_of(word, text), self.column
        if self.wanted:
            if not self.wanted.isdecimal():
                raise Malformed(f"no header above the puzzles names a column {self.wanted!r}")
            self.column = Column((found or _WHOLE_LINE).delimiter, int(self.wanted) - 1)
            word = self.column.field(text)
        elif lines.are_several(words):
            return Entry(line, Malformed("the line has several puzzles; pick one with --column"))
        elif lines.has_blanks(word) or found is _WHOLE_LINE:
            entry = self._one_line(line, word)
            if isinstance(entry.puzzle, Grid) and not (known and known.fields):
                self.column = found
            return entry
        elif known and found and found.delimiter == known.delimiter:
            word = known.field(text)  # a solution must not stand in for its lost puzzle
        elif remains := lines.cell_trace(text, besides=set(words)):
            word = remains
        elif found and found.number:
            doubt = "may be the solution of a lost puzzle; if not, pick it with --column"
            return Entry(line, Malformed(f"the full grid in column {found.number + 1} {doubt}"))
        return self._one_line(line, word)

    def _one_line(self, line: int, word: str) -> Entry:
        puzzle = attempt(parse_line, word, self.hints)
        # What is left of a number without its leading zeros may even fill a smaller grid.
        is_suspect = isinstance(puzzle, Malformed) or (self.last and self.last.side == 9)
        if is_suspect and re.fullmatch(r"(?=.*0)[1-9]\d{16,79}", word):
            puzzle = Malformed(
                f"found {len(word)} cells, not 81; some are lost, or {BECAME_NUMBERS}"
            )
        elif isinstance(puzzle, Grid):
            self.last = puzzle
        elif lines.became_number(word):
            puzzle = Malformed(BECAME_NUMBERS)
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
        is_apart = len(firm) > side or blocks.width_of(self.unfinished) != side
        if is_apart and not all(row.is_faint for row in block):
            yield from self._release()
            firm = [row for row in block if not row.is_faint]
        self.unfinished += block
        is_short = 0 < len(firm) < side and len(self.unfinished) < MAX_BLOCK
        if not is_short or blocks.grid_rows(self.unfinished):
            yield from self._release()

    def _flush(self) -> Iterator[Entry]:
        yield from self._on_break()
        yield from self._release()

    def _release(self) -> Iterator[Entry]:
        rows, self.unfinished = self.unfinished, []
        if not rows:
            return
        if blocks.are_puzzles(rows, self.hints):
            self.column = self.column or _WHOLE_LINE
        elif blocks.grid_rows(rows) or not (self.last or blocks.are_remains(rows)):
            self.last = None
            yield from blocks.entries_of(rows, self.hints)
            return
        for row in rows:
            if not row.is_faint:
                yield self._one_line(row.line, "".join(word or "." for word in row.words))


def _column_of(word: str, text: str) -> Column | None:
    if word == text.strip():
        return _WHOLE_LINE
    for delimiter in _DELIMITERS:
        if delimiter in text and word in (fields := lines.fields_of(text, delimiter)):
            return Column(delimiter, fields.index(word))
    return None
