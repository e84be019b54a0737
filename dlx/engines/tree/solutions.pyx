"""What a search has found: a count of any size, and solutions on their way to tuples."""

cimport cython
from cpython.object cimport Py_TYPE, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.string cimport memcpy, memset

from dlx.model.matrix cimport Matrix
from dlx.simd.primitives cimport fill_bits, i64, list_bits, u64
from dlx.support.memory cimport Pool


cdef extern from "Python.h":
    bint PyType_IS_GC(PyTypeObject*)
    bint PyObject_GC_IsTracked(object)
    void PyObject_GC_UnTrack(void*)


@cython.final
cdef class Solutions:
    def __cinit__(self, Matrix matrix not None, bint listing):
        self.pool, self.words, self.listing = Pool(), matrix.words, listing
        self.n_options = matrix.n_options
        self.bitset = <u64*>self.pool.zeros(self.words + 2, sizeof(u64))
        self.total.limbs = <u64*>self.pool.zeros(self.words + 2, sizeof(u64))
        self.skip.limbs = <u64*>self.pool.zeros(self.words + 2, sizeof(u64))
        self.buffer = <int*>self.pool.uninitialized(BUFFER_INTS + matrix.n_options + 1, sizeof(int))

    cdef void clear(self) noexcept nogil:
        memset(self.total.limbs, 0, 8 * self.total.width)
        self.total.width = self.buffered = 0

    @property
    def count(self):
        """The solutions since the search was loaded."""
        return int.from_bytes((<char*>self.total.limbs)[:8 * self.total.width], "little")

    def count_uses(self):
        """From now on, count the solutions that hold each option, and keep none."""
        self.uses, self.listing = <u64*>self.pool.zeros(self.n_options, sizeof(u64)), True

    @property
    def marginals(self):
        """Those counts, over all subtrees."""
        return [self.uses[option] for option in range(self.n_options if self.uses else 0)]

    def skip_to(self, rank):
        """Pass over the solutions before the one of this rank."""
        ahead = rank - self.count
        self.skip.width = (ahead.bit_length() + 63) // 64
        limbs = ahead.to_bytes(8 * (self.words + 2), "little")
        memcpy(self.skip.limbs, <char*>limbs, len(limbs))

    def drain(self, tuple labels=None):
        """Empty the buffer into a list of tuples of labels, each in option order."""
        cdef list solutions = []
        cdef int k, size, at = 0
        cdef int* options
        cdef bint may_cycle
        while at < self.buffered:
            size, options = self.buffer[at], self.buffer + at + 1
            if <i64>size * size > 4 * self.words:
                list_bits(fill_bits(self.bitset, self.words, options, size), self.words, options)
            else:
                insertion_sort(options, size)
            solution, may_cycle = PyTuple_New(size), False
            for k in range(size):
                label = labels[options[k]] if labels is not None else options[k]
                may_cycle |= PyType_IS_GC(Py_TYPE(label)) and PyObject_GC_IsTracked(label)
                Py_INCREF(label)
                PyTuple_SET_ITEM(solution, k, label)
            if size and not may_cycle:  # the collector would take a third of the time to see that
                PyObject_GC_UnTrack(<void*>solution)
            solutions.append(solution)
            at += size + 1
        self.buffered = 0
        return solutions


cdef inline void insertion_sort(int* options, int size) noexcept nogil:
    cdef int j, k, option
    for k in range(1, size):
        option, j = options[k], k
        while j and options[j - 1] > option:
            options[j] = options[j - 1]
            j -= 1
        options[j] = option
