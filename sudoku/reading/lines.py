"""One puzzle a line: a plain list, or a table whose column is named or chosen."""

from collections.abc import Iterator
from typing import NamedTuple

from sudoku.errors import Malformed
from sudoku.notation import words
from sudoku.notation.blocks import Found, parse_text
from sudoku.notation.cells import BECAME_NUMBERS, Parts, attempt, parse_plain_candidates
from sudoku.notation.foreign import holds_foreign
from sudoku.notation.lines import LOST_PUZZLE, is_short_number, parse_whole_line
from sudoku.notation.rows import row_of
from sudoku.notation.spec import Spec
from sudoku.notation.symbols import DEFAULT, certain_decoding, values_of
from sudoku.notation.variant import has_variant, split_variant
from sudoku.reading._scanner import Scanner
from sudoku.reading.results import Run
from sudoku.reading.source import MAX_LINE, Source

PUZZLE_NAMES = (
    *("puzzle", "puzzles", "quiz", "quizzes", "question", "questions", "problem", "mission"),
    *("sudoku", "board", "grid"),
)
_DELIMITERS = ",;\t|: "


class Column(NamedTuple):
    """Where the puzzle is on a line. `fields` is the number in the header, if any."""

    delimiter: str
    number: int  # from 0
    fields: int = 0


def header_of(text: str, wanted: str | None) -> Column | None:
    """The puzzles' column, if the line names it. Unless it is `wanted`, one name is a title."""
    delimiter = max(_DELIMITERS[:4], key=text.count)
    names = [name.casefold() for name in words.fields_of(text, delimiter)]
    name = next((name for name in ([wanted] if wanted else PUZZLE_NAMES) if name in names), None)
    if name and (wanted or sum(map(bool, names)) > 1) and not words.puzzle_words(text):
        return Column(delimiter, names.index(name), len(names))
    return None


class Lines:
    """Judges a line in Python, and lets the compiled scanner take the lines that are like it."""

    def __init__(self, source: Source, spec: Spec) -> None:
        self.source = source
        self.spec = spec
        self.column: Column | None = None  # that of the header, or else of the latest puzzle
        self.is_chosen = False
        self.scanner: Scanner | None = None
        self.last: Parts | None = None

    def puzzles(self) -> Iterator[Run | Found]:
        source = self.source
        while source.wait_for_line():
            if self.scanner and self.last:
                cells, source.offset = self.scanner.scan(source.buffer, source.offset)
                if run := Run(source.line, cells, self.last[1], self.last[2]):
                    source.line += len(run)
                    yield run
                    continue
            line, text = source.line, self.take_record()
            if (parts := self.last) and parts[3] and (parts := self._marked(text, parts[1].side)):
                yield line, parts
                continue
            found = self.judged(text)
            if isinstance(found, tuple):
                found = self._doubt(text, found) or self._learned(text, found)
            if found:
                yield line, found

    def take_record(self) -> str:
        return self.source.take_line()

    def judged(self, text: str) -> Parts | Malformed | str | None:
        """A line's puzzle or fault, its text if that is prose, or None if it says nothing."""
        if words.is_comment(text):
            return text if words.puzzle_words(text) else None
        if not (words.could_be_puzzle(text) or has_variant(text)):
            row = row_of(text, self.spec)
            if row and row.is_faint:
                return text if len(row.words) >= 16 and any(row.words) else None
            # Below the first puzzle, even a bare number may be what is left of one.
            if not row and not (self.last and text.strip(' \t,;"').isdigit()):
                return text
        return attempt(parse_whole_line, text, self.spec)

    def _marked(self, text: str, side: int) -> Parts | None:
        """A line that is nothing but the candidates of a grid."""
        return None if self.is_chosen else parse_plain_candidates(text, side, self.spec)

    def _doubt(self, text: str, parts: Parts) -> Malformed | None:
        """Why a sound grid is not to be trusted, given the one before it."""
        if not self.last or not self.column or (0 in parts[0] and parts[1].side >= 9):
            return None
        if holds_foreign(text):
            return None
        fields = words.fields_of(text, self.column.delimiter)
        if self.last[1].side == 9 > parts[1].side and any(map(is_short_number, fields)):
            return Malformed(f"found {len(parts[0])} cells, not 81; {BECAME_NUMBERS}")
        has_slipped = 0 < self.column.number < len(fields) and not fields[self.column.number]
        return Malformed(LOST_PUZZLE) if has_slipped and 0 not in parts[0] else None

    def _learned(self, text: str, parts: Parts) -> Parts:
        cells, layout, symbols, marks = self.last = parts
        self.scanner = None
        if holds_foreign(text):  # its rules are its own, and no pattern for the next line
            return parts
        given = split_variant(text, self.spec)[1].symbols
        if marks or symbols != (given or DEFAULT[: layout.side]):
            return parts
        if not self.is_chosen:
            self.column = _column_of(text, cells, symbols)
        if self.column:
            self.scanner = Scanner(
                ord(self.column.delimiter),
                self.column.number,
                layout.side,
                certain_decoding(layout.side, given),
                variant=text[text.find("{") :].encode() if has_variant(text) else b"",
                needs_blank=0 in cells or not (self.is_chosen or self.column.number == 0),
                is_chosen=self.is_chosen,
            )
        return parts


class Table(Lines):
    """A record with the header's number of fields has its puzzle in the column, or is damaged."""

    def __init__(self, source: Source, spec: Spec, wanted: str | None) -> None:
        super().__init__(source, spec)
        self.wanted = wanted

    def take_record(self) -> str:
        """A quoted field carries a record over line breaks, but a stray quote hides no puzzle."""
        lines = [self.source.take_line()]
        quotes, size = lines[0].count('"'), 0
        delimiter = self.column.delimiter if self.column else "\n"
        is_open = quotes % 2 and any(f.startswith('"') for f in lines[0].split(delimiter))
        while is_open and quotes % 2 and size < MAX_LINE and self.source.wait_for_line():
            inside, _, after = self.source.peek_line().partition('"')
            if words.puzzle_words(inside) or after[:1] not in ("", '"', delimiter):
                break
            lines.append(self.source.take_line())
            quotes, size = quotes + lines[-1].count('"'), size + len(lines[-1]) + 1
        return "\n".join(lines)

    def judged(self, text: str) -> Parts | Malformed | str | None:
        if self.wanted and self.wanted.isdecimal():
            if not self.is_chosen and holds_foreign(text):
                self.column = Column(max(",;\t| ", key=text.__contains__), int(self.wanted) - 1)
                self.is_chosen = True
            elif not self.is_chosen and (found := words.puzzle_words(text)):
                delimiters = (d for d in _DELIMITERS if found[0] in words.fields_of(text, d))
                self.column = Column(next(delimiters, ","), int(self.wanted) - 1)
                self.is_chosen = True
        elif header := header_of(text, self.wanted):
            self.column, self.is_chosen, self.scanner = header, True, None
            return None
        elif self.wanted and not self.is_chosen and words.puzzle_words(text):
            raise Malformed(f"no header above the puzzles names a column {self.wanted!r}")
        if self.column and self.is_chosen and not words.is_comment(text):
            fields = words.fields_of(text, self.column.delimiter)
            is_record = len(fields) == self.column.fields or (
                self.wanted and (len(fields) > 1 or words.could_be_puzzle(text))
            )
            if is_record and any(fields):
                return attempt(self._parse_record, text, self.spec)
        return super().judged(text)

    def _parse_record(self, text: str, spec: Spec) -> Parts:
        assert self.column
        text, spec = split_variant(text, spec)
        fields = words.fields_of(text, self.column.delimiter)[self.column.number :]
        return parse_text(fields[0] if fields else "", spec)


def _column_of(text: str, cells: bytes, symbols: str) -> Column | None:
    for delimiter in _DELIMITERS:
        for number, field in enumerate(words.fields_of(text, delimiter)):
            if len(field) == len(cells) and values_of(field, symbols) == cells:
                return Column(delimiter, number)
    return None
