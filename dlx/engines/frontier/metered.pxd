from dlx.simd.primitives cimport i64


cdef class Metered:
    cdef object check
    cdef readonly i64 work
    cdef i64 checked_at

    cdef int spend(self, i64 work) except -1
