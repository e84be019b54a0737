"""What one line of text is, judged by itself: a comment, a row of a grid, or a whole puzzle."""

import re
from collections.abc import Container
from typing import NamedTuple

from sudoku.errors import Malformed
from sudoku.parsing import Hints, are_marks, are_numbers
from sudoku.rules import MAX_SIDE
from sudoku.symbols import BLANKS, INVALID, USABLE, values_of

PUZZLE_NAMES = (
    *("puzzle", "puzzles", "quiz", "quizzes", "question", "questions", "problem", "mission"),
    *("sudoku", "board", "grid"),
)
SMALL_PUZZLES = (16, 36, 64)  # these lengths are also those of a large grid's rows

# "#" and 80 cells is a puzzle with a stray character; "#" and 81 is one that is commented out.
_COMMENT = re.compile(r'[ \t]*"?(#(?!([\d.]{15}|[\d.]{35}|[\d.]{80}|[\w.]{255})(?![\w.]))|//|```)')
_BAR = re.compile(r"[|│┃║]|(?<=\S)!(?=\S)")
_FRAME = re.compile(r"[-+*=|,;\"\s─-╿]*+|(?=.*(--|==|[─━═]))[\W_]*+")
_WORD = re.compile(r"[^\s,;:|\"'=]+")
_PROSE = re.compile(r"(?<![^\s,;\"(\[])[^\W\d_]{3,}(?![^\s,;:\")\]])")
_NUMBER_OR_DATE = re.compile(r" *(\d{1,3}|(19|20)\d\d-[01]\d-[0-3]\d) *")
_CELL_TRACE = re.compile(r"[\d.]{12}|\.\.\d")
_EXPONENT = re.compile(r"(?<![^\s,;\"])\d([.,]\d+)?[eE]\+\d\d(?![^\s,;\"])")
_NOT_DIGIT_OR_BLANK = re.compile(f"[^0-9{re.escape(BLANKS)}]")
_NOT_CELL = re.compile(f"[^{re.escape(USABLE + BLANKS)}]")


class Row(NamedTuple):
    """A line that may be a row of a grid, with a word for each cell."""

    line: int
    words: list[str]
    box_width: int  # the cells before the first inner bar, or 0
    is_solid: bool  # written as one word, so it may be a small puzzle instead
    is_faint: bool  # may be a rule of the frame, or a spreadsheet's empty row, instead


def is_comment(text: str) -> bool:
    return bool(_COMMENT.match(text))


def is_label(text: str) -> bool:
    """Whether a line is just a small number or a date, which is a title and not a row."""
    return bool(_NUMBER_OR_DATE.fullmatch(text))


def cell_trace(text: str, besides: Container[str] = ()) -> str | None:
    """A word of the line that may be what is left of a puzzle."""
    words = _WORD.findall(text)
    return next((word for word in words if _CELL_TRACE.search(word) and word not in besides), None)


def became_number(text: str) -> bool:
    """Whether a line has something like 5.3E+80 where its puzzle was."""
    return bool(_EXPONENT.search(text)) and not any(map(has_blanks, puzzle_words(text)))


def has_blanks(word: str) -> bool:
    return not set(BLANKS).isdisjoint(word)


def are_several(words: list[str]) -> bool:
    """Whether the words are puzzles side by side, and not a puzzle and its solution."""
    sizes = [len(word) for word in words if sum(map(word.count, BLANKS)) ** 2 > len(word)]
    return len(set(sizes)) < len(sizes)


def fields_of(text: str, delimiter: str) -> list[str]:
    """The fields of a line as CSV, less the marks that keep them text in a spreadsheet."""
    if '"' not in text:
        fields = text.split(delimiter)
        fields = list(filter(None, fields)) if delimiter == " " else fields
    else:
        import csv

        try:
            fields = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:  # a field past the library's size limit
            fields = text.split(delimiter)
    return [field.strip().removeprefix("=").strip("'\"") for field in fields]


def looks_like_cells(word: str) -> bool:
    """Whether a word of 16 or more characters is a one-line puzzle, however damaged."""
    if len(word) < 16 or not word.strip("-+*") or _EXPONENT.fullmatch(word):
        return False
    is_long_and_clean = len(word) > MAX_SIDE and len(_NOT_CELL.findall(word)) * 40 < len(word)
    return is_long_and_clean or _is_mostly_digits(word)


def puzzle_words(text: str) -> list[str]:
    """The words of a line that look like one-line puzzles. Hashes beside them are left out."""
    words = list(filter(looks_like_cells, _WORD.findall(text)))
    return [word for word in words if len(word) > MAX_SIDE] or words


def row_of(line: int, text: str, hints: Hints) -> Row | None:
    """The cells of a line that holds nothing else, however many they are."""
    is_faint = bool(_FRAME.fullmatch(text))
    groups = [group.split() for group in _BAR.split(re.sub('[,;"]', " ", text))]
    groups = list(filter(None, groups))
    words = [word for group in groups for word in group]
    first_box = groups[0] if len(groups) > 1 else []
    delimiter = next((mark for mark in ",;\t" if text.count(mark) >= 3), None)
    if delimiter and not first_box:
        fields = [re.sub(r"(?<=\d)\.0$", "", field) for field in fields_of(text, delimiter)]
        if _are_cells(fields, hints):
            return Row(line, fields, 0, False, is_faint)
    if _are_cells(words, hints):
        return Row(line, words, len(first_box), False, is_faint)
    characters = "".join(words)
    if is_faint or ((len(words) < 2 or not puzzle_words(text)) and _are_characters(words, hints)):
        return Row(line, list(characters), len("".join(first_box)), len(words) == 1, is_faint)
    return None


def _is_mostly_digits(text: str) -> bool:
    return len(_NOT_DIGIT_OR_BLANK.findall(text)) * 2 < len(text)


def _are_cells(words: list[str], hints: Hints) -> bool:
    """Whether each word is a cell, and not a group of cells or a word of prose."""
    longest = max(map(len, words), default=0)
    if len(words) < 4 or longest > min(max(len(words), 15), MAX_SIDE):
        return False
    if longest <= 1 or (len(words) >= 10 and are_numbers(words, 99)):
        return True
    if len(words) <= MAX_SIDE and hints.side in (None, len(words)) and are_marks(words, hints):
        return True
    # A damaged row: most of its words are still single cells.
    lengths = [len(word) for word in words if word]
    return 1 in lengths and sum(length <= 2 for length in lengths) * 4 >= len(lengths) * 3


def _are_characters(words: list[str], hints: Hints) -> bool:
    """Whether each character of the words is a cell."""
    text = "".join(words)
    if len(set(map(len, words))) > 1 and _PROSE.search(" ".join(words)):
        return False
    if _is_mostly_digits(text):
        return True
    if not 4 <= len(text) <= MAX_SIDE:
        return False
    sides = [len(text)] + [side for side in (4, 6, 8) if side * side == len(text)]
    return any(_fits_alphabet(text, side, hints) for side in sides)


def _fits_alphabet(text: str, side: int, hints: Hints) -> bool:
    try:
        return INVALID not in values_of(text, hints.alphabet(text, side))
    except Malformed:  # only the meaning of 0 is in doubt
        return True
