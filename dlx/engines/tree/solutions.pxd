cimport cython

from dlx.engines.kernel cimport Path
from dlx.simd.primitives cimport i64, u64
from dlx.support.counter cimport Counter, add, is_at_least, subtract
from dlx.support.memory cimport Pool

cdef enum:
    BUFFER_INTS = 1 << 15  # about a millisecond of building tuples


@cython.final
cdef class Solutions:
    # Solutions are counted in `total`. While `listing`, they are also buffered, once `skip` of
    # them have gone by. Each is stored as its length and then its options.
    cdef Pool pool
    cdef int n_options, words
    cdef Counter total, skip
    cdef public bint listing
    cdef i64 wanted  # how many more end the step; negative if no number does
    cdef int* buffer
    cdef int buffered
    cdef u64* bitset
    cdef u64* uses  # unless NULL, a solution that is listed only adds 1 here for each option

    cdef void clear(self) noexcept nogil

    cdef inline bint pass_over(self, const u64* count, int width) noexcept nogil:
        """Count some solutions without looking at them, unless one of them has to be listed."""
        if self.listing:
            if not is_at_least(&self.skip, count, width):
                return False
            self.skip.width = subtract(self.skip.limbs, &self.skip, count, width)
        elif width and self.wanted > 0:
            self.wanted -= self.wanted if width > 1 else <i64>min(count[0], <u64>self.wanted)
        add(&self.total, count, width)
        return True

    cdef inline void accept(self, Path* path) noexcept nogil:
        """Count or list the solution at the end of a path."""
        cdef int k, size = 0
        cdef u64 one = 1
        cdef int* options = self.buffer + self.buffered + 1
        if self.pass_over(&one, 1):
            return
        for k in range(path.size):
            options[size] = path.literals[k]
            size += path.literals[k] >= 0
        if self.uses:
            for k in range(size):
                self.uses[options[k]] += 1
        else:
            self.buffer[self.buffered] = size
            self.buffered += size + 1
        self.wanted -= 1
        path.work += 4 * size
        add(&self.total, &one, 1)
