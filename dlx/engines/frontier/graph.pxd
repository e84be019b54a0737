cimport cython

from dlx.engines.frontier.metered cimport Metered
from dlx.model.matrix cimport Matrix
from dlx.support.memory cimport Pool

cdef enum:
    BIT = 16  # weights and widths are in sixteenths of a bit


@cython.final
cdef class Graph(Metered):
    # Two items are neighbors if an option holds both, one is primary, and neither is idle.
    cdef Matrix matrix
    cdef Pool pool
    cdef int* weight  # what an open item adds to the logarithm of the number of states
    cdef int* start  # item i has the neighbors neighbor[start[i]:start[i + 1]]
    cdef int* neighbor
    cdef int* queue

    # Number the items by their distance from one end of their part, and the parts one after
    # another. Items with more than `hub_degree` neighbors are not crossed, and come last.
    cdef int levels(
        self, int* level, int origin, int hub_degree, int turns, bint from_edge
    ) except -1

    cdef inline int degree(self, int item) noexcept:
        return self.start[item + 1] - self.start[item]
