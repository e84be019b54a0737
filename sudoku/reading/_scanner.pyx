"""The inner loop of reading: consecutive lines that hold a clean puzzle in the same column.

It takes only what it is sure of, and stops at any other line for the general rules to judge.
"""

from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize, \
    PyByteArray_Resize
from libc.stdint cimport uint8_t
from libc.string cimport memchr

from sudoku._text cimport decode_digits, decode_symbols

cdef enum:
    MAX_TAIL = 1 << 14

ctypedef const uint8_t* Text  # NULL where a line is refused


cdef inline bint is_break(uint8_t c) noexcept nogil:
    return c == b"\n" or c == b"\r"


cdef inline Text after_spaces(Text at) noexcept nogil:
    while at[0] == b" ":
        at += 1
    return at


cdef inline Text after_field(Text at, uint8_t delimiter) noexcept nogil:
    cdef bint quoted = at[0] == b'"'
    cdef uint8_t closer = b'"' if quoted else delimiter
    at += quoted
    while at[0] != closer:
        if at[0] == b'"' or at[0] == 0 or is_break(at[0]):
            return NULL
        at += 1
    at += quoted
    return after_spaces(at + 1) if at[0] == delimiter else NULL


cdef inline Text puzzle_start(Text at, uint8_t delimiter, Py_ssize_t column) noexcept nogil:
    at = after_spaces(at)
    cdef uint8_t first = at[at[0] == b'"']
    if first == b"#" or first == b"/" or first < b" " or first > b"~":  # maybe a comment
        return NULL
    while column and at:
        at = after_field(at, delimiter)
        column -= 1
    return at


cdef inline Text next_line(Text at, Text end, uint8_t delimiter) noexcept nogil:
    if at[0] == b"\n":
        return at + 1
    if at[0] == b"\r" and at[1] == b"\n":
        return at + 2
    if at[0] != delimiter:
        return NULL
    cdef Text newline = <Text>memchr(at, b"\n", min(end - at, <Py_ssize_t>MAX_TAIL))
    if not newline or memchr(at, b"\r", newline - at - 1):
        return NULL
    cdef bint is_quoted = False
    at = <Text>memchr(at, b'"', newline - at)
    while at and at < newline:
        is_quoted ^= at[0] == b'"'
        at += 1
    if is_quoted:  # the record goes on
        return NULL
    return newline + 1


def scan_lines(
    bytes buffer not None,
    Py_ssize_t offset,
    uint8_t delimiter,
    Py_ssize_t column,
    uint8_t side,
    bytes table not None,
    bint needs_blank,
):
    """The values of the puzzles on the lines from `offset`, and the offset after those lines."""
    if not 0 <= offset <= len(buffer) or len(table) != 256 or not side or not delimiter:
        raise ValueError("the offset, delimiter, side or table is out of range")
    # A bytes object ends in a NUL, which stops every loop above that is not given `end`.
    cdef Text start = buffer, values = table
    cdef Text end = start + len(buffer), line = start + offset, at
    cdef Py_ssize_t size = side * side, filled = 0
    cdef bint quoted, digits = side <= 9 and table[ord("0"):].startswith(bytes(range(side + 1)))
    result = PyByteArray_FromStringAndSize(NULL, end - line)
    cdef uint8_t* cells = <uint8_t*>PyByteArray_AS_STRING(result)
    with nogil:
        while True:
            at = puzzle_start(line, delimiter, column)
            if not at or end - at < size + 1:
                break
            quoted = at[0] == b'"'
            at += quoted
            if not (
                digits and decode_digits(at, cells + filled, size, side)
                or decode_symbols(at, cells + filled, size, values)
            ) or quoted and at[size] != b'"':
                break
            if needs_blank and not memchr(cells + filled, 0, size):
                break
            at = next_line(at + size + quoted, end, delimiter)
            if not at:
                break
            line = at
            filled += size
    PyByteArray_Resize(result, filled)
    return result, line - start
