"""The items as a graph, and distances in it."""

cimport cython

from dlx.engines.frontier.metered cimport Metered
from dlx.model.matrix cimport Matrix
from dlx.simd.primitives cimport highest_bit, i64
from dlx.support.memory cimport Block, Pool

cdef enum:
    UNSEEN = -1
    MAX_NEIGHBORS = 1 << 25  # in all; the items after that get none, and only the order suffers


@cython.final
cdef class Graph(Metered):
    def __cinit__(self, Matrix matrix not None, check):
        cdef int item, other, option, size = 0, n_items = matrix.n_items
        self.matrix, self.pool, self.check = matrix, Pool(), check
        self.weight = <int*>self.pool.zeros(n_items, sizeof(int))
        self.start = <int*>self.pool.zeros(n_items + 1, sizeof(int))
        self.queue = <int*>self.pool.zeros(n_items, sizeof(int))
        cdef int* seen_by = <int*>self.pool.zeros(n_items, sizeof(int))
        cdef Block* block = <Block*>self.pool.zeros(1, sizeof(Block))
        for item in range(n_items):
            self.weight[item] = weight_of(matrix, item)
        for item in range(n_items):
            self.neighbor = <int*>self.pool.reserve(block, (size + n_items) * sizeof(int))
            if not self.neighbor:
                raise MemoryError
            seen_by[item] = item + 1
            for option in matrix.column[matrix.column_start[item]:matrix.column_start[item + 1]]:
                if size > MAX_NEIGHBORS or is_idle(self, item):
                    break
                for other in matrix.item[matrix.start[option]:matrix.start[option + 1]]:
                    if seen_by[other] != item + 1 and min(item, other) < matrix.n_primary:
                        seen_by[other], self.neighbor[size] = item + 1, other
                        size += not is_idle(self, other)
                self.spend(10 + 3 * (matrix.start[option + 1] - matrix.start[option]))
            self.start[item + 1] = size

    cdef int levels(
        self, int* level, int origin, int hub_degree, int turns, bint from_edge
    ) except -1:
        cdef int k, item, size, turn, sources, first = 0, n_items = self.matrix.n_items
        cdef int* queue = self.queue
        for item in range(n_items):
            level[item] = UNSEEN
        for k in range(n_items):
            item = (origin + k) % n_items
            if level[item] != UNSEEN or self.degree(item) > hub_degree:
                continue
            queue[0] = item
            size = spread(self, level, 1, first, hub_degree)
            # The farthest item from the farthest item lies at an end (Gibbs, Poole and Stockmeyer).
            for turn in range(turns):
                sources = 1
                while from_edge and turn == turns - 1 and sources < size:
                    if level[queue[size - 1 - sources]] != level[queue[size - 1]]:
                        break
                    sources += 1
                for item in queue[:size]:
                    level[item] = UNSEEN
                for item in range(sources):
                    queue[item] = queue[size - sources + item]
                size = spread(self, level, sources, first, hub_degree)
            first = level[queue[size - 1]] + 1
        for item in range(n_items):
            if level[item] == UNSEEN:
                level[item] = first
        return 0


cdef inline bint is_idle(Graph graph, int item) noexcept:
    return item >= graph.matrix.n_primary and not graph.weight[item]


cdef int spread(Graph graph, int* level, int size, int first, int hub_degree) except -1:
    """Search breadth first from the items in the queue, and return how many it holds then."""
    cdef int item, other, done = 0
    for item in graph.queue[:size]:
        level[item] = first
    while done < size:
        item = graph.queue[done]
        done += 1
        for other in graph.neighbor[graph.start[item]:graph.start[item + 1]]:
            if level[other] == UNSEEN and graph.degree(other) <= hub_degree:
                level[other], graph.queue[size] = level[item] + 1, other
                size += 1
        graph.spend(20 + 3 * graph.degree(item))
    return size


cdef int weight_of(Matrix matrix, int item) noexcept:
    cdef int most = matrix.high[item]
    if most >= matrix.length(item):  # the upper bound can never bind
        most = matrix.low[item]
    cdef i64 values = max(most + 1, matrix.n_colors[item] if most else 0)
    cdef int whole = highest_bit(values)
    return BIT * whole + (BIT * values >> whole) - BIT  # linear between powers of two
