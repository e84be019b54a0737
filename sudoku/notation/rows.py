"""The cells of a line that holds nothing else: packed, spaced or delimited, in a frame or not."""

import re
from typing import NamedTuple

from sudoku.errors import Malformed
from sudoku.notation._rows import plain_row
from sudoku.notation.cells import are_marks, are_numbers
from sudoku.notation.spec import Spec
from sudoku.notation.symbols import BLANK_NUMBER, INVALID, values_of
from sudoku.notation.variant import has_variant
from sudoku.notation.words import became_number, fields_of, is_mostly_digits, puzzle_words
from sudoku.rules import MAX_SIDE, MIN_SIDE

# `re` compiles these on first use, so that a list of clean lines starts without them.
_BAR = r"[|│┃║]|(?<=\S)!(?=\S)"
_FRAME = r"[-+*=|,;\"\s─-╿]*+|(?=.*(--|==|[─━═]))[\W_]*+"
_SEPARATOR = r"[][,;\"']"
_FLOAT = r"(?<![\w.])(\d(\.\d*)?[eE]\+0[01]|NaN|nan)(?![\w.])"  # from NumPy or pandas
_DATE = r"\W*((19|20)\d\d([-/.])\d\d?\3\d\d?|\d\d?([-/.])\d\d?\4(19|20)\d\d)[ ,;\t]*"
_PROSE = r"(?<!\S)[^\W\d_]{2,}[.:]?(?!\S)"
_LETTERED = r"[A-Z\d.]*\.[A-Z\d]*\.[A-Z\d.]*|[1-9xX]*[1-9][1-9xX]*|X+|x+"


class Row(NamedTuple):
    """A word for each cell."""

    line: int
    words: list[str]
    box_width: int  # the cells before the first inner bar, or 0
    is_faint: bool  # may be a rule of the frame, or a spreadsheet's empty row, instead


def row_of(text: str, spec: Spec) -> Row | None:
    """The cells of a line, however many they are, or None if it is other text."""
    if plain := plain_row(text, spec):
        return Row(0, *plain, False)
    return irregular_row(text, spec)


def irregular_row(text: str, spec: Spec, line: int = 0) -> Row | None:
    """`row_of`, for a line that `plain_row` has declined."""
    if has_variant(text):  # whose regions would pass for cells
        return None
    if "+0" in text or "NaN" in text or "nan" in text:
        text = re.sub(_FLOAT, lambda number: f"{float(number[0]):g}".replace("nan", "."), text)
    is_faint = bool(re.fullmatch(_FRAME, text))
    groups = list(filter(None, map(str.split, re.split(_BAR, re.sub(_SEPARATOR, " ", text)))))
    words = [word for group in groups for word in group]
    first_box = groups[0] if len(groups) > 1 else []
    delimiter = next((mark for mark in ",;\t" if text.count(mark) >= 3), None)
    if delimiter and not first_box and not text.lstrip().startswith("["):
        fields = [re.sub(r"(?<=\d)[.,]0+$", "", field) for field in fields_of(text, delimiter)]
        if _are_cells(fields, spec):
            return Row(line, fields, 0, is_faint)
    if _are_cells(words, spec):
        return Row(line, words, len(first_box), is_faint)
    if is_faint or _are_characters(words, spec):
        return Row(line, list("".join(words)), len("".join(first_box)), is_faint)
    return None


def _are_cells(words: list[str], spec: Spec) -> bool:
    """Whether each word is a cell, and not a group of cells or a word of prose."""
    lengths = [len(word) for word in words if word and word != str(BLANK_NUMBER)]
    longest = max(lengths, default=0)
    if len(words) < MIN_SIDE or longest > min(max(len(words), 15), MAX_SIDE):
        return False
    if longest <= 1 or (len(words) > 9 and are_numbers(words, 99)):
        return True
    if len(words) <= MAX_SIDE and spec.side in (None, len(words)) and are_marks(words, spec):
        return True
    # A damaged row: most of its words are still single cells.
    return 1 in lengths and sum(length <= 2 for length in lengths) * 4 >= len(lengths) * 3


def _are_characters(words: list[str], spec: Spec) -> bool:
    """Whether each character of the words is a cell."""
    text, spaced = "".join(words), " ".join(words)
    if len(text) < MIN_SIDE or _is_date(text) or became_number(spaced):
        return False
    is_even = len(set(map(len, words))) == 1
    if not is_even and re.search(_PROSE, spaced):
        return False
    if len(words) > 1 and not (is_even and len(text) in (81, 256, 625)) and puzzle_words(spaced):
        return False  # a whole puzzle, and something beside it
    if is_mostly_digits(text) or (len(text) <= MAX_SIDE and re.fullmatch(_LETTERED, text)):
        return True
    sides = [side for side in (len(text), 4, 6, 8) if len(text) in (side, side * side)]
    return len(text) <= MAX_SIDE and any(_fits_alphabet(text, side, spec) for side in sides)


def _is_date(text: str) -> bool:
    """Not 1934.5.67, which is a sound row."""
    is_row = re.fullmatch(r"[1-9.]{8,9}", text) and len(set(text)) == len(text) - 1
    return bool(re.fullmatch(_DATE, text)) and not is_row


def _fits_alphabet(text: str, side: int, spec: Spec) -> bool:
    try:
        return INVALID not in values_of(text, spec.alphabet(text, side))
    except Malformed:  # only the meaning of 0 is in doubt
        return True
