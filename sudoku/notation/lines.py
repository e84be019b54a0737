"""The puzzle on one line, which may also hold a label, a rating, a solution and a variant."""

import re
from math import isqrt

from sudoku.errors import Malformed
from sudoku.notation.cells import (
    BECAME_NUMBERS,
    NO_CANDIDATES,
    Parts,
    parse_line,
    parse_words,
    with_marks,
)
from sudoku.notation.foreign import is_foreign, parse_foreign
from sudoku.notation.rows import Row, row_of
from sudoku.notation.spec import Spec
from sudoku.notation.variant import split_variant
from sudoku.notation.words import became_number, blanks_in, has_remains, is_one_word, puzzle_words
from sudoku.rules import MAX_SIDE

LOST_PUZZLE = "this full grid may be the solution of a lost puzzle; if not, pick it with --column"
# `re` compiles these on first use, so that a list of clean lines starts without them.
_LABEL = r"\s*(#?[^\W\d][^:,;]{0,40}:|#?\d{1,7}[.):](?=\s)|#\d+)\s+"
# HoDoKu's library format is :technique:digits:cells:removed candidates:...
_HODOKU = r"\s*:\d{4}[^:]*:[^:]*:(?P<cells>[^:]*):(?P<removed>[^:]*)"


def parse_whole_line(text: str, spec: Spec) -> Parts:
    """The one grid with blanks on a line, or else a full grid with which it begins."""
    if is_foreign(text):
        return parse_foreign(text, spec)
    if len(text) > MAX_SIDE and is_one_word(text):
        return parse_word(text, spec)
    text, spec = split_variant(text, spec)
    if (fields := re.match(_HODOKU, text)) and len(puzzle_words(text)) < 2:
        return _parse_hodoku(fields["cells"], fields["removed"].split(), spec)
    if label := re.match(_LABEL, text):
        text = text if puzzle_words(label[0]) else text[label.end() :]
    words = puzzle_words(text)
    may_be_spread = len(words) != 1 and all(len(word) <= MAX_SIDE for word in words)
    if may_be_spread and (row := row_of(text, spec)):
        return parse_row(row, spec)
    if not words:
        cause = f"expected a puzzle, found {text.strip()[:40]!r}"
        raise Malformed(BECAME_NUMBERS if became_number(text) else cause)
    word = max(words, key=blanks_in)
    if sum(len(other) == len(word) and is_open(other) for other in words) > 1:
        raise Malformed("the line has several puzzles; pick one with --column")
    if len(word) <= MAX_SIDE and len(set(map(len, words))) > 1:
        raise Malformed("the puzzle is broken into pieces")
    parts = parse_word(word, spec)
    if 0 not in parts[0]:
        before, _, after = text.partition(word)
        if before.strip(" \t\"'=") or has_remains(after.replace(word, "")):
            raise Malformed(BECAME_NUMBERS if became_number(text) else LOST_PUZZLE)
    return parts


def parse_row(row: Row, spec: Spec) -> Parts:
    """A whole puzzle in groups of characters, or with a word for each cell."""
    if all(len(word) == 1 for word in row.words) and NO_CANDIDATES not in row.words:
        return parse_line("".join(row.words), spec)
    return parse_words(row.words, spec)


def parse_word(word: str, spec: Spec) -> Parts:
    """`parse_line`, with the likely cause if the word is a number that is too short."""
    if became_number(word):
        raise Malformed(BECAME_NUMBERS)
    if isqrt(len(word)) ** 2 != len(word) and is_short_number(word):
        raise Malformed(f"found {len(word)} cells, not 81; some are lost, or {BECAME_NUMBERS}")
    return parse_line(word, spec)


def is_short_number(word: str) -> bool:
    """Whether a word may be a 9x9 puzzle without its leading zeros."""
    return bool(re.fullmatch(r"(?=.*0)[1-9]\d{16,79}", word))


def is_open(word: str) -> bool:
    """Whether a third of a grid is blank, which no solution is, even with 0 as a symbol."""
    return blanks_in(word) * 3 >= len(word)


def _parse_hodoku(text: str, removed: list[str], spec: Spec) -> Parts:
    """A + marks a digit that the player placed. A removed candidate is value, row, column."""
    cells, layout, symbols, _ = parse_line(text.replace("+", ""), spec)
    marks = [1 << value - 1 if value else (1 << layout.side) - 1 for value in cells]
    for candidate in removed:
        if not re.fullmatch("[1-9]{3}", candidate) or layout.side != 9:
            raise Malformed(f"{candidate[:40]!r} is not a removed candidate of a 9x9 grid")
        value, row, column = (int(digit) - 1 for digit in candidate)
        marks[row * 9 + column] &= ~(1 << value)
    return with_marks(marks, layout, symbols)
