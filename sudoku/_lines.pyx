"""The inner loop of writing: one line of text for each puzzle of a batch."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from sudoku.errors import Status
from sudoku.symbols import encoding

cdef uint8_t UNIQUE = Status.UNIQUE
cdef dict STATUS_LINES = {status.value: f"{status!s}\n".encode() for status in Status}


cdef inline void spell_digits(const uint8_t* cells, uint8_t* text, Py_ssize_t size) noexcept nogil:
    """There is no branch and no lookup, so that the loop is vectorized."""
    cdef Py_ssize_t i
    for i in range(size):
        text[i] = cells[i] + <uint8_t>b"0" if cells[i] else <uint8_t>b"."


cdef inline void spell(
    const uint8_t* cells, uint8_t* text, Py_ssize_t size, const uint8_t* table
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(size):
        text[i] = table[cells[i]]


def lines_of(
    const uint8_t[::1] cells not None,
    const uint8_t[::1] status not None,
    uint8_t side,
    str symbols not None,
):
    """For each puzzle, its cells on one line if its status is UNIQUE, and otherwise the status."""
    cdef Py_ssize_t i, size = side * side, count = len(status), length = 0
    if len(cells) != count * size or len(symbols) != side:
        raise ValueError("expected one status for each grid, and one symbol for each value")
    cdef bytes word, table = encoding(symbols)
    cdef bint digits = "123456789".startswith(symbols)
    # A private copy: the lengths added up here must be the lengths written below.
    cdef bytes outcomes = bytes(status)
    cdef const uint8_t* outcome = outcomes
    for i in range(count):
        length += size + 1 if outcome[i] == UNIQUE else len(STATUS_LINES[outcome[i]])
    result = PyBytes_FromStringAndSize(NULL, length)
    cdef uint8_t* text = <uint8_t*>PyBytes_AS_STRING(result)
    for i in range(count):
        if outcome[i] != UNIQUE:
            word = STATUS_LINES[outcome[i]]
            memcpy(text, <const char*>word, len(word))
            text += len(word)
            continue
        if digits:
            spell_digits(&cells[i * size], text, size)
        else:
            spell(&cells[i * size], text, size, table)
        text[size] = b"\n"
        text += size + 1
    return result
