cimport cython

from dlx.extension cimport bit, lowest_bit, u64, u8


cpdef int side_of(puzzle) except -1


cdef inline u8 clue_of(u64 mark) noexcept nogil:
    """A lone candidate is a clue. Otherwise 0."""
    cdef int lowest = lowest_bit(mark | bit(63))
    return (lowest + 1) & -(mark == bit(lowest))


@cython.final
cdef class PlainForms:
    cdef int side
    cdef bytes table
    cdef const u8* values  # the table's
    cdef bint is_digits
    cdef bytes candidates  # a line that shows every candidate of every cell

    cdef int decode(self, puzzle, u8* cells) except -1
    cdef bint decode_marks(self, puzzle, u64* marks) noexcept
