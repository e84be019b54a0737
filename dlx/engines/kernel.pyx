"""The base of the kernels; kernel.pxd states their contract."""

from dlx.model.matrix cimport Matrix
from dlx.support.memory cimport Pool
from dlx.simd.primitives cimport compress_bits, fill_bits, i64, u64


def starts_on_bits(Matrix matrix not None):
    """Whether `bits` is the faster kernel for the whole problem."""
    return suits_bits(matrix, matrix.n_options, matrix.n_primary)


cdef class Kernel:
    def __cinit__(self, Matrix matrix not None, *others):
        self.matrix = matrix
        self.pool = Pool()
        self.chosen = <u64*>self.pool.zeros(matrix.words, sizeof(u64))

    cdef bint reset(self, const u64* allowed) noexcept nogil:
        return False

    cdef bint force(self, int option) noexcept nogil:
        return False

    cdef bint force_all(self, const int* options, int count) noexcept nogil:
        cdef int k
        for k in range(count):
            if not self.force(options[k]):
                return False
        return True

    cdef bint ban(self, int first) noexcept nogil:
        return False

    cdef Outcome settle(self) noexcept nogil:
        return DEAD

    cdef bint fork(self, Branch* branches, i64 visits) noexcept nogil:
        return False

    cdef void enter(self, Branch branch) noexcept nogil:
        pass

    cdef void leave(self) noexcept nogil:
        pass

    cdef int list_solution(self, int* options) noexcept nogil:
        return self.sort(self.path.literals, self.path.size, options)

    cdef int sort(self, const int* literals, int count, int* options) noexcept nogil:
        """List the options that some literals take, in ascending order."""
        fill_bits(self.chosen, self.matrix.words, literals, count)
        return compress_bits(self.chosen, self.matrix.words, options)

    cdef Outcome propagate(self) noexcept nogil:
        return DEAD

    cdef int culprit(self) noexcept nogil:
        return 0

    cdef int list_needy(self, Needy* needy) noexcept nogil:
        return 0

    cdef const u64* live_options(self) noexcept nogil:
        return NULL

    cdef void drop(self, int option) noexcept nogil:
        pass

    cdef void branch_on(self, int option) noexcept nogil:
        pass

    cdef const Remainder* remainder(self, i64 visits) noexcept nogil:
        return NULL

    cdef bint adopt(self, const Remainder* remainder) noexcept nogil:
        return False

    cdef bint is_endgame(self) noexcept nogil:
        return False

    cdef i64 count_endgame(self, i64 budget) noexcept nogil:
        return -1
