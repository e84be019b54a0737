# From characters to cell values.

from libc.stdint cimport uint8_t

cdef enum:
    INVALID = 255


cdef inline bint decode_digits(
    const uint8_t* text, uint8_t* cells, Py_ssize_t size, uint8_t side
) noexcept nogil:
    """Digits and dots only. There is no branch and no lookup, so that the loop is vectorized."""
    cdef uint8_t value, largest = 0
    cdef Py_ssize_t i
    for i in range(size):
        value = text[i] - <uint8_t>b"0"
        value = 0 if text[i] == b"." else value
        cells[i] = value
        largest = max(largest, value)
    return largest <= side


cdef inline bint decode_symbols(
    const uint8_t* text, uint8_t* cells, Py_ssize_t size, const uint8_t* table
) noexcept nogil:
    cdef uint8_t largest = 0
    cdef Py_ssize_t i
    for i in range(size):
        cells[i] = table[text[i]]
        largest = max(largest, cells[i])
    return 0 < largest < INVALID  # a line of blanks may be the rule of a frame
