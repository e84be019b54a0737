"""The rows that leave no doubt, found quickly. rows.py has the whole rule, and takes the rest."""

from cpython.unicode cimport PyUnicode_1BYTE_KIND, PyUnicode_DATA, PyUnicode_KIND

from dlx.extension cimport u8

from sudoku.rules import MAX_SIDE, MIN_SIDE

cdef enum:
    MAX_WORDS = 64
    DIGITS = 9

__all__ = ["plain_row"]

cdef int LEAST = MIN_SIDE, MOST = min(MAX_SIDE, MAX_WORDS)


cdef struct Words:
    int count
    int longest
    int in_first_box
    int start[MAX_WORDS]
    int end[MAX_WORDS]


def plain_row(str text not None, spec):
    """The word for each cell and the width of a box, or None if the line needs a closer look."""
    cdef Words words
    cdef int k
    if PyUnicode_KIND(text) != PyUnicode_1BYTE_KIND or len(text) > MAX_WORDS * MAX_WORDS:
        return None
    cdef const u8* line = <const u8*>PyUnicode_DATA(text)
    if not split(&words, line, len(text)) or not words.longest:
        return None
    if words.count < LEAST:
        return packed_row(text, line, &words)
    if words.longest == 1 or are_numbers(line, &words) or are_marks(line, &words) and (
        spec.symbols is None and (spec.side or words.count) == words.count
    ):
        return [text[words.start[k]:words.end[k]] for k in range(words.count)], words.in_first_box
    return None


cdef inline bint is_digit(u8 c) noexcept:
    return b"0" <= c <= b"9"


cdef bint split(Words* words, const u8* line, int length) noexcept:
    """At spaces and bars, or else at one kind of delimiter, which keeps empty words."""
    cdef int at, start = 0, before_bar = 0
    cdef u8 c, delimiter = 0
    words.count = words.longest = 0
    for at in range(length):
        if line[at] in b",;\t":
            delimiter = line[at]
    for at in range(length + 1):
        c = line[at] if at < length else delimiter or ord(" ")
        if is_digit(c) or c in b"._" or b"a" <= c | 32 <= b"z":
            continue
        if (c != delimiter if delimiter else c not in b" |") or words.count == MOST:
            return False
        if at > start or delimiter:
            words.start[words.count], words.end[words.count] = start, at
            words.count += 1
            words.longest = max(words.longest, at - start)
        if c == b"|" and not before_bar:
            before_bar = words.count
        start = at + 1
    words.in_first_box = before_bar if before_bar < words.count else 0
    return not delimiter or words.count >= LEAST


cdef packed_row(str text, const u8* line, const Words* words):
    cdef int k, at, dots = 0
    cdef list cells = []
    for k in range(words.count):
        if words.end[k] - words.start[k] != words.longest:
            return None
        for at in range(words.start[k], words.end[k]):
            if not is_digit(line[at]) and line[at] not in b"._":
                return None
            dots += line[at] == b"."
            cells.append(text[at])
    if not LEAST <= len(cells) <= DIGITS or dots == 2:  # or it may be a date
        return None
    return cells, words.in_first_box * words.longest


cdef bint are_numbers(const u8* line, const Words* words) noexcept:
    cdef int k
    for k in range(words.count):
        if words.end[k] - words.start[k] == 2:
            if not (is_digit(line[words.start[k]]) and is_digit(line[words.start[k] + 1])):
                return False
        elif words.end[k] > words.start[k]:
            if not (is_digit(line[words.start[k]]) or line[words.start[k]] in b"._"):
                return False
    return words.longest == 2 and words.count > DIGITS


cdef bint are_marks(const u8* line, const Words* words) noexcept:
    cdef int k, at
    cdef u8 last
    for k in range(words.count):
        last = b"0"
        for at in range(words.start[k], words.end[k]):
            if not last < line[at] <= ord("0") + words.count:
                return False
            last = line[at]
    return words.count <= DIGITS
