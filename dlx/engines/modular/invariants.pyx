"""Weights on the items under which every option adds up to 0, modulo MODULUS.

Every solution then does so too. If the items that it must cover do not, there is none. Arguments by
area, by parity and by a coloring of the board are all of this kind.

Such *invariants* are kept as generators, from which each option in turn eliminates one.
"""

cimport cython
from libc.stdint cimport uint32_t

from dlx.model.matrix cimport Matrix
from dlx.simd.primitives cimport i64, u64
from dlx.support.memory cimport Pool

cdef enum:
    # An argument modulo any divisor shows up modulo this. Larger divisors take pieces of that size.
    MODULUS = 64 * 27 * 25 * 7 * 11 * 13
    NONE = -1
    READ_WORK = 2  # for one weight
    WRITE_WORK = 2


cdef struct Invariant:
    uint32_t* weights  # by column
    u64 demand  # what a solution must add up to
    u64 residue  # what the present option does


@cython.final
cdef class Invariants:
    """With more than `most_columns` items that have one exact bound, all get the same weight."""

    cdef Matrix matrix
    cdef Pool pool
    cdef Invariant* generators
    cdef int* column  # by item; NONE if its bounds leave a choice
    cdef int n_columns, n_generators, option
    cdef readonly i64 work

    def __cinit__(self, Matrix matrix not None, int most_columns):
        cdef int item, k, n = 0
        self.matrix, self.pool = matrix, Pool()
        self.column = <int*>self.pool.uninitialized(matrix.n_items, sizeof(int))
        for item in range(matrix.n_items):
            self.column[item] = n if matrix.low[item] == matrix.high[item] else NONE
            n += self.column[item] != NONE
        self.n_columns = self.n_generators = n if n <= most_columns else 1
        self.generators = <Invariant*>self.pool.zeros(self.n_columns, sizeof(Invariant))
        cdef size_t width = self.n_columns
        cdef uint32_t* weights = <uint32_t*>self.pool.zeros(width * width, sizeof(uint32_t))
        for k in range(self.n_columns):
            self.generators[k].weights = weights + k * width
            self.generators[k].weights[k] = 1
        for item in range(matrix.n_items):
            if self.column[item] != NONE:
                k = self.column[item] = self.column[item] % self.n_columns
                self.generators[k].demand = (self.generators[k].demand + matrix.low[item]) % MODULUS

    def step(self, i64 work):
        """Whether there is a proof; or None, if it takes more than about this work to tell."""
        cdef i64 end = self.work + work
        cdef bint is_open = self.has_demand()
        with nogil:
            while is_open and self.option < self.matrix.n_options and self.work < end:
                is_open = not self.eliminate(self.option) or self.has_demand()
                self.option += 1
        return None if is_open and self.option < self.matrix.n_options else is_open

    cdef bint has_demand(self) noexcept nogil:
        """Once no generator has one, no combination of them will."""
        cdef int k
        for k in range(self.n_generators):
            if self.generators[k].demand:
                return True
        return False

    cdef bint eliminate(self, int option) noexcept nogil:
        """Keep the combinations under which the option adds up to 0. False if all do."""
        cdef Invariant* pivot = NULL
        cdef Invariant* other
        cdef int k
        for k in range(self.n_generators):
            other = self.generators + k
            other.residue = self.residue_of(other, option)
            while pivot and other.residue:  # Euclid's algorithm
                self.add_multiple(other, pivot, MODULUS - other.residue // pivot.residue)
                if other.residue:
                    pivot[0], other[0] = other[0], pivot[0]
            if other.residue:
                pivot = other
        if not pivot:
            return False
        cdef u64 order = MODULUS // gcd(MODULUS, pivot.residue)
        self.add_multiple(pivot, pivot, order - 1)
        if self.is_zero(pivot):
            self.n_generators -= 1
            pivot[0] = self.generators[self.n_generators]
        return True

    cdef inline u64 residue_of(self, const Invariant* invariant, int option) noexcept nogil:
        cdef int entry, column
        cdef u64 total = 0
        for entry in range(self.matrix.start[option], self.matrix.start[option + 1]):
            column = self.column[self.matrix.item[entry]]
            if column != NONE:
                total += invariant.weights[column]
            self.work += READ_WORK
        return total % MODULUS

    cdef void add_multiple(self, Invariant* to, const Invariant* of, u64 factor) noexcept nogil:
        cdef int k
        if factor == MODULUS:
            return
        for k in range(self.n_columns):
            if of.weights[k]:
                to.weights[k] = (to.weights[k] + factor * of.weights[k]) % MODULUS
        to.demand = (to.demand + factor * of.demand) % MODULUS
        to.residue = (to.residue + factor * of.residue) % MODULUS
        self.work += WRITE_WORK * self.n_columns

    cdef bint is_zero(self, const Invariant* invariant) noexcept nogil:
        cdef int k
        for k in range(self.n_columns):
            if invariant.weights[k]:
                return False
        return True


cdef u64 gcd(u64 a, u64 b) noexcept nogil:
    while b:
        a, b = b, a % b
    return a
