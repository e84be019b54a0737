"""Walks back along the tape of a sweep, one leg after another from the last."""

cimport cython
from libc.string cimport memcpy, memset

from dlx.engines.frontier.limbs cimport add_product, add_to, as_int, limbs_for_sums
from dlx.engines.frontier.metered cimport Metered
from dlx.engines.frontier.plan cimport NO_OPTION, Step
from dlx.engines.frontier.sweep cimport Edge, Layer, Sweep, Track
from dlx.simd.primitives cimport i64, u64
from dlx.support.counter cimport Counter, is_at_least, subtract
from dlx.support.memory cimport Block, Pool

cdef enum:
    EDGE_WORK = 6


cdef class Walk(Metered):
    cdef Sweep sweep
    cdef Pool pool

    def __init__(self, Sweep sweep not None, check):
        self.sweep, self.pool, self.check = sweep, Pool(), check

    def walk_leg(self):
        """Through the leg that the sweep has just taped. Returns the work."""
        cdef int step
        cdef i64 work = self.work
        for step in range(self.sweep.last_step - 1, self.sweep.first_step - 1, -1):
            self.walk_step(&self.sweep.plan.steps[step], &self.sweep.tracks[step])
        return self.work - work

    cdef int walk_step(self, const Step* step, const Track* track) except -1:
        raise NotImplementedError

    cdef void* zeros(self, Block* block, size_t size) except NULL:
        if not self.pool.reserve(block, size):
            raise MemoryError
        return memset(block.data, 0, size)


@cython.final
cdef class Marginals(Walk):
    """An edge lies on as many solutions as the ways to its source times those from its target."""

    cdef readonly list counts  # for each option
    cdef Layer earlier, later  # without keys: in how many ways each state can be completed
    cdef Block* sums

    def __init__(self, Sweep sweep not None, check):
        super().__init__(sweep, check)
        self.counts = [0] * sweep.plan.matrix.n_options
        self.sums = <Block*>self.pool.zeros(3, sizeof(Block))
        self.earlier.block, self.later.block = self.sums + 1, self.sums + 2
        (<u64*>self.zeros(self.later.block, 8))[0] = self.later.limbs = self.later.top = 1

    cdef int walk_step(self, const Step* step, const Track* track) except -1:
        cdef size_t k, n_moves = step[1].first_move - step.first_move
        cdef int old_limbs = self.later.limbs, width = track.limbs + old_limbs + 1
        cdef int limbs = limbs_for_sums(old_limbs, self.later.top, n_moves)
        cdef u64* sums = <u64*>self.zeros(self.sums, 8 * n_moves * width)
        cdef u64* earlier = <u64*>self.zeros(self.earlier.block, 8 * track.n_states * limbs)
        cdef const u64* counts = <u64*>self.sweep.counts.data + track.first_limb
        cdef const u64* onward
        cdef Edge edge
        cdef u64 top = 0
        for k in range(track.first_edge, track[1].first_edge):
            edge = (<Edge*>self.sweep.edges.data)[k]
            onward = <u64*>self.later.block.data + <size_t>edge.target * old_limbs
            add_to(earlier + <size_t>edge.source * limbs, limbs, onward, old_limbs)
            top |= earlier[<size_t>edge.source * limbs + limbs - 1]
            if edge.move != step.first_move:
                add_product(
                    sums + <size_t>(edge.move - step.first_move) * width,
                    counts + <size_t>edge.source * track.limbs, track.limbs, onward, old_limbs,
                )
            self.spend(EDGE_WORK + <i64>track.limbs * old_limbs)
        for k in range(1, n_moves):
            self.counts[self.sweep.plan.option[step.first_move + k]] = as_int(
                sums + k * width, width
            )
        self.earlier.limbs, self.earlier.top = limbs, top
        self.earlier, self.later = self.later, self.earlier
        return 0


cdef struct Walker:
    Counter rank  # among the ways to its state
    unsigned state
    size_t next  # 1 + the next walker at the same state


@cython.final
cdef class Unranking(Walk):
    """The solutions of given ranks. Each edge into a state stands for a run of its ranks."""

    cdef readonly list covers  # the options of each
    cdef Walker* walkers
    cdef Block* waiting  # for each state, 1 + its first walker
    cdef size_t n_states

    def __init__(self, Sweep sweep not None, check, list ranks not None):
        super().__init__(sweep, check)
        cdef size_t k, limbs = sweep.before.limbs
        cdef u64* store = <u64*>self.pool.zeros(len(ranks) * limbs, sizeof(u64))
        self.walkers = <Walker*>self.pool.zeros(len(ranks), sizeof(Walker))
        self.waiting, self.n_states = <Block*>self.pool.zeros(1, sizeof(Block)), 1
        self.covers = []
        for k in range(<size_t>len(ranks)):
            rank = ranks[k].to_bytes(8 * limbs, "little")
            memcpy(store + k * limbs, <char*>rank, 8 * limbs)
            self.walkers[k].rank = Counter(store + k * limbs, limbs)
            self.covers.append([])
            self.spend(20 * EDGE_WORK)

    cdef int walk_step(self, const Step* step, const Track* track) except -1:
        cdef size_t* waiting = <size_t*>self.zeros(self.waiting, self.n_states * sizeof(size_t))
        cdef const u64* counts = <u64*>self.sweep.counts.data + track.first_limb
        cdef const u64* ways
        cdef size_t* link
        cdef Walker* walker
        cdef Edge edge
        cdef size_t k
        for k in range(<size_t>len(self.covers)):
            walker = &self.walkers[k]
            walker.next, waiting[walker.state] = waiting[walker.state], k + 1
        for k in range(track.first_edge, track[1].first_edge):
            edge = (<Edge*>self.sweep.edges.data)[k]
            link, ways = &waiting[edge.target], counts + <size_t>edge.source * track.limbs
            while link[0]:
                walker = &self.walkers[link[0] - 1]
                if is_at_least(&walker.rank, ways, track.limbs):
                    walker.rank.width = subtract(walker.rank.limbs, &walker.rank, ways, track.limbs)
                    link = &walker.next
                else:
                    if self.sweep.plan.option[edge.move] != NO_OPTION:
                        self.covers[link[0] - 1].append(self.sweep.plan.option[edge.move])
                    walker.state, link[0] = edge.source, walker.next
                self.spend(5 * EDGE_WORK + track.limbs)
            self.spend(EDGE_WORK)
        self.n_states = track.n_states
        return 0
