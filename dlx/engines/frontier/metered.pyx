"""Work that cannot be done in turns, and so has to look at the clock itself."""

from dlx.simd.primitives cimport i64

cdef enum:
    CHECK_WORK = 1 << 21  # about a millisecond


cdef class Metered:
    """A subclass sets `check`, which is called now and then, and may raise."""

    cdef int spend(self, i64 work) except -1:
        self.work += work
        if self.work > self.checked_at + CHECK_WORK:
            self.checked_at = self.work
            self.check()
        return 0
