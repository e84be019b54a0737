"""Puzzles in the forms that leave no doubt: a clean line, lists of values, an array of integers.

These decoders take only what they are sure of. The general parsers judge the rest, and complain.
"""

cimport cython
from cpython.buffer cimport PyBUF_FORMAT, PyBUF_STRIDES, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytearray cimport PyByteArray_FromStringAndSize
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.long cimport PyLong_AsLongAndOverflow
from cpython.object cimport Py_TYPE, PyObject
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS
from libc.math cimport sqrt
from libc.string cimport strchr, strcmp

from dlx.extension cimport VEC_BYTES, byte_signs, equal_bytes, load, splat_byte, u64, u8, vec
from sudoku._text cimport decode_digits, decode_symbols

from sudoku.notation.symbols import DEFAULT, certain_decoding
from sudoku.rules import MAX_SIDE, MIN_SIDE

cdef extern from "Python.h" nogil:  # these only read what never changes in a string
    bint PyUnicode_CheckExact(PyObject*)
    Py_ssize_t PyUnicode_GET_LENGTH(PyObject*)
    int PyUnicode_KIND(PyObject*)
    void* PyUnicode_DATA(PyObject*)
    int PyUnicode_1BYTE_KIND

cdef extern from *:
    const bint HAS_NO_GIL "CYTHON_COMPILING_IN_CPYTHON_FREETHREADING"

cdef enum:
    MAX_MARKED_SIDE = VEC_BYTES  # a cell's candidates are compared as one vector

__all__ = ["PlainForms", "clues_of", "side_of", "uninitialized"]

cdef int LEAST = MIN_SIDE, MOST = MAX_SIDE


cpdef int side_of(puzzle) except -1:
    """The side that a puzzle has if it is plain, or 0 if it cannot be."""
    cdef Py_ssize_t size = 0
    if type(puzzle) is str:
        size = len(<str>puzzle)
        if size == 9 * 9 * 9 or size == 16 * 16 * 16:  # more likely candidates than cells
            return 9 if size == 9 * 9 * 9 else 16
    elif is_sequence(puzzle):
        with cython.critical_section(puzzle):
            size = PySequence_Fast_GET_SIZE(puzzle)
            if size and is_sequence(<object>PySequence_Fast_ITEMS(puzzle)[0]):
                return size if LEAST <= size <= MOST else 0
    elif is_array(puzzle):
        size = puzzle.size
    cdef Py_ssize_t side = 9 if size == 81 else <Py_ssize_t>sqrt(size)
    return side if side * side == size and LEAST <= side <= MOST else 0


cdef inline bint is_sequence(puzzle) noexcept:
    return type(puzzle) is list or type(puzzle) is tuple


cdef inline bint is_array(puzzle) noexcept:
    """Not a subclass, which may mask its values. NumPy need not be imported for this."""
    return not strcmp(Py_TYPE(puzzle).tp_name, "numpy.ndarray")


cdef inline const u8* characters_of(PyObject* text, Py_ssize_t length) noexcept nogil:
    """NULL unless it is a string of that length, with a byte for each character."""
    if PyUnicode_CheckExact(text) and PyUnicode_GET_LENGTH(text) == length:
        if PyUnicode_KIND(text) == PyUnicode_1BYTE_KIND:
            return <const u8*>PyUnicode_DATA(text)
    return NULL


@cython.final
cdef class PlainForms:
    """The decoders for one side, and for the symbols if any are given."""

    def __cinit__(self, int side, str symbols=None):
        self.side, self.table = side, certain_decoding(side, symbols)
        self.values = self.table
        self.is_digits = side < 10 and not symbols
        if side <= MAX_MARKED_SIDE:
            self.candidates = (symbols or DEFAULT[:side]).encode() * side * side

    def cells_of(self, puzzle):
        """None if the puzzle is not plain."""
        cells = PyBytes_FromStringAndSize(NULL, self.side * self.side)
        return cells if self.decode(puzzle, <u8*><char*>cells) else None

    def marks_of(self, text):
        """None unless it is a plain line of candidates."""
        cdef u64 marks[MAX_MARKED_SIDE * MAX_MARKED_SIDE]
        cdef int cell
        if not self.decode_marks(text, marks):
            return None
        return [marks[cell] for cell in range(self.side * self.side)]

    def decode_many(
        self, list puzzles not None, bytearray cells not None, Py_ssize_t start, Py_ssize_t stop
    ):
        """Fill in the cells of a range of puzzles, and list those that are not plain.

        Lines are decoded without the GIL, so the list must be the caller's own.
        """
        cdef Py_ssize_t index, size = self.side * self.side
        if not 0 <= start <= stop <= len(puzzles) or len(cells) != size * len(puzzles):
            raise ValueError("the range or the cells do not fit the puzzles")
        cdef PyObject** items = PySequence_Fast_ITEMS(puzzles)
        cdef u8* values = <u8*><char*>cells
        cdef const u8* text
        with nogil:
            while start < stop and (text := characters_of(items[start], size)) and decode_line(
                self, text, values + start * size
            ):
                start += 1
        return [
            index for index in range(start, stop)
            if not self.decode(puzzles[index], values + index * size)
        ]

    cdef int decode(self, puzzle, u8* cells) except -1:
        """Whether the puzzle is plain. If not, `cells` is undefined."""
        cdef int side = self.side, size = side * side
        cdef const u8* text = characters_of(<PyObject*>puzzle, size)
        if text:
            return decode_line(self, text, cells)
        if not is_sequence(puzzle):
            return is_array(puzzle) and decode_array(puzzle, cells, side)
        if HAS_NO_GIL:
            return decode_rows(self, frozen(puzzle), cells)
        return decode_rows(self, puzzle, cells)

    cdef bint decode_marks(self, puzzle, u64* marks) noexcept:
        """Whether the puzzle is a clean line of candidates, with some for each cell."""
        cdef int cell, at, side = self.side, length = side * side * side
        cdef const u8* text = characters_of(<PyObject*>puzzle, length)
        if not text or self.candidates is None:
            return False
        cdef const u8* candidates = self.candidates
        cdef u64 shown, blank, every = ((<u64>1) << side) - 1, strays = 0
        cdef vec characters
        for cell in range(side * side):
            at = min(cell * side, length - VEC_BYTES)
            characters = load(text + at)
            shown = byte_signs(equal_bytes(characters, load(candidates + at))) >> cell * side - at
            blank = byte_signs(equal_bytes(characters, splat_byte(b"."))) >> cell * side - at
            marks[cell] = shown & every
            strays |= every & ~(shown | blank) | (marks[cell] == 0)
        return not strays


def clues_of(list marks not None, int side):
    """The value of each cell that has one candidate, and whether all others have every one."""
    cdef bytes clues = PyBytes_FromStringAndSize(NULL, len(marks))
    cdef Py_ssize_t cell
    cdef u64 mark
    cdef bint is_plain = True
    for cell in range(len(marks)):
        mark = marks[cell]
        (<u8*><char*>clues)[cell] = clue_of(mark)
        is_plain &= clue_of(mark) != 0 or mark == ~<u64>0 >> (64 - side)
    return clues, is_plain


def uninitialized(Py_ssize_t size):
    """A bytearray whose pages are first touched by the threads that fill it."""
    return PyByteArray_FromStringAndSize(NULL, size)


cdef inline bint decode_line(PlainForms forms, const u8* text, u8* cells) noexcept nogil:
    if forms.side == 8 and not has_high_value(text, forms.values):
        return False
    if forms.is_digits:
        return decode_digits(text, cells, forms.side * forms.side, forms.side)
    return decode_symbols(text, cells, forms.side * forms.side, forms.values)


cdef inline bint has_high_value(const u8* text, const u8* table) noexcept nogil:
    """Without a value above 4, the 64 characters may be the candidates of a 4x4 grid."""
    cdef int k
    for k in range(64):
        if table[text[k]] > 4:
            return True
    return False


cdef tuple frozen(puzzle):
    """A copy to borrow items from. Without a GIL, another thread may free those of a list."""
    return tuple([tuple(row) if type(row) is list else row for row in tuple(puzzle)])


cdef inline int decode_rows(PlainForms forms, puzzle, u8* cells) except -1:
    cdef int row, side = forms.side
    if PySequence_Fast_GET_SIZE(puzzle) != side:
        return decode_row(forms, puzzle, cells, side * side)
    for row in range(side):
        if not decode_row(forms, <object>PySequence_Fast_ITEMS(puzzle)[row], cells, side):
            return False
        cells += side
    return True


cdef inline int decode_row(PlainForms forms, row, u8* cells, int size) except -1:
    if not is_sequence(row) or PySequence_Fast_GET_SIZE(row) != size:
        return False
    cdef PyObject** items = PySequence_Fast_ITEMS(row)
    cdef const u8* text
    cdef int k, overflow
    cdef unsigned long value
    for k in range(size):
        if type(<object>items[k]) is int:
            value = PyLong_AsLongAndOverflow(<object>items[k], &overflow)
        else:
            text = characters_of(items[k], 1)
            if not (text and forms.is_digits):
                return False
            value = forms.values[text[0]]
        if value > <unsigned long>forms.side:
            return False
        cells[k] = value
    return True


cdef int decode_array(array, u8* cells, int side) except -1:
    cdef Py_buffer view
    try:
        PyObject_GetBuffer(array, &view, PyBUF_STRIDES | PyBUF_FORMAT)
    except ValueError:  # dates
        return False
    cdef bint is_plain = strchr("bBhHiIlLqQ", view.format[0]) and (
        view.ndim == 1 and view.shape[0] == side * side
        or view.ndim == 2 and view.shape[0] == view.shape[1] == side
    ) and copy_integers(&view, cells, side)
    PyBuffer_Release(&view)
    return is_plain


cdef inline bint copy_integers(const Py_buffer* view, u8* cells, unsigned side) noexcept:
    """A negative one reads as too large."""
    cdef Py_ssize_t step = view.strides[view.ndim - 1]
    cdef Py_ssize_t row_step = view.strides[0] if view.ndim == 2 else side * step
    cdef unsigned row, column
    cdef const char* at
    cdef u64 value, largest = 0
    for row in range(side):
        for column in range(side):
            at = <const char*>view.buf + row * row_step + column * step
            value = (
                (<u64*>at)[0] if view.itemsize == 8
                else (<unsigned*>at)[0] if view.itemsize == 4
                else (<unsigned short*>at)[0] if view.itemsize == 2
                else (<u8*>at)[0]
            )
            largest = max(largest, value)
            cells[row * side + column] = value
    return largest <= side
