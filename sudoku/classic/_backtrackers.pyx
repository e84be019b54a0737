"""Four textbook backtrackers. They check dlx, so they share no search code with it.

A *cell* is `row * side + column`. A *value* is 1..side, and 0 in a blank cell. A *mask* is a set of
values, with bit `value - 1` for each. A *unit* is a row, a column or a box. A *call* is one node of
the search tree: the root, or one value tried in a cell where the rules so far allow it.

Each search is the usual recursion with its stack in an array, so it can pause, and needs no more of
the C stack at 64×64 than at 4×4: `path[depth]` is the cell being tried, and the value that it holds
is the last one tried there.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.time cimport monotonic
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t


cdef extern from *:
    int size_of "__builtin_popcountll"(uint64_t) nogil
    int lowest_bit "__builtin_ctzll"(uint64_t) nogil

ctypedef uint64_t mask_t

cdef enum:
    MAX_SIDE = 64
    MAX_CELLS = MAX_SIDE * MAX_SIDE

cdef enum Outcome:
    FOUND
    PAUSED
    DONE

# The longest time between two looks for Ctrl-C.
cdef double SLICE_SECONDS = 0.02


cdef inline mask_t mask_of(int value) noexcept nogil:
    return <mask_t>1 << (value - 1)


cdef inline int next_value(mask_t mask, int after) noexcept nogil:
    """The least value of the mask that is above `after`, or 0."""
    if after:
        mask &= ~(2 * mask_of(after) - 1)
    return lowest_bit(mask) + 1 if mask else 0


cdef class Backtracker:
    """One search of one grid. A subclass supplies `advance`."""

    cdef int side, height, width, n_cells, n_blanks, depth
    cdef mask_t all_values
    cdef uint8_t cells[MAX_CELLS]
    cdef uint16_t path[MAX_CELLS]
    cdef uint8_t row_of[MAX_CELLS]
    cdef uint8_t column_of[MAX_CELLS]
    cdef uint8_t box_of[MAX_CELLS]
    # The values in each unit: at first those of the clues.
    cdef mask_t in_row[MAX_SIDE]
    cdef mask_t in_column[MAX_SIDE]
    cdef mask_t in_box[MAX_SIDE]
    cdef readonly bint conflicting
    cdef readonly int64_t calls, count
    cdef readonly list solutions

    def __cinit__(self, bytes cells not None, int height, int width):
        cdef int cell, side = height * width
        if not (0 < height <= MAX_SIDE and 0 < width <= MAX_SIDE // height):
            raise ValueError(f"a box has 1 to {MAX_SIDE} cells, not {height}×{width}")
        if len(cells) != side * side:
            raise ValueError(f"expected {side * side} cells, not {len(cells)}")
        self.side, self.height, self.width, self.n_cells = side, height, width, side * side
        self.all_values = 2 * mask_of(side) - 1
        self.calls = 1
        self.solutions = []
        for cell in range(self.n_cells):
            self.load(cell, cells[cell])

    cdef int load(self, int cell, int value) except -1:
        cdef int row = cell // self.side, column = cell % self.side
        if value > self.side:
            raise ValueError(f"cell {cell} holds {value}, which is more than {self.side}")
        self.row_of[cell], self.column_of[cell] = row, column
        self.box_of[cell] = row // self.height * self.height + column // self.width
        self.cells[cell] = value
        if value:
            self.conflicting |= not self.unused(cell) & mask_of(value)
            self.toggle(cell, value)
        else:
            self.path[self.n_blanks] = cell
            self.n_blanks += 1
        return 0

    @cython.final
    cdef inline mask_t unused(self, int cell) noexcept nogil:
        """The values that are in none of the cell's units."""
        return self.all_values & ~(
            self.in_row[self.row_of[cell]]
            | self.in_column[self.column_of[cell]]
            | self.in_box[self.box_of[cell]]
        )

    @cython.final
    cdef inline void toggle(self, int cell, int value) noexcept nogil:
        """Add the value to the cell's units, or take it out again."""
        self.in_row[self.row_of[cell]] ^= mask_of(value)
        self.in_column[self.column_of[cell]] ^= mask_of(value)
        self.in_box[self.box_of[cell]] ^= mask_of(value)

    cdef Outcome advance(self, int steps) noexcept nogil:
        """Go on for so many steps at most. After FOUND, `cells` holds the solution."""
        return DONE

    def run(self, int64_t limit, int64_t keep, double timeout):
        """Count solutions up to the limit and keep the first few. False if the time ran out."""
        cdef double deadline = monotonic() + timeout
        cdef bint finished = self.conflicting or limit == 0
        while not finished:
            with nogil:
                finished = self.run_until(min(deadline, monotonic() + SLICE_SECONDS), limit, keep)
            PyErr_CheckSignals()
            if not finished and monotonic() >= deadline:
                return False
        return True

    cdef int run_until(self, double pause, int64_t limit, int64_t keep) except -1 nogil:
        # A step may look at every cell, many times over.
        cdef int steps = (1 << 18) // self.n_cells
        cdef Outcome outcome
        while True:
            outcome = self.advance(steps) if self.n_blanks else FOUND
            if outcome == FOUND:
                self.count += 1
                if self.count <= keep:
                    with gil:
                        self.solutions.append(self.cells[:self.n_cells])
            if outcome == DONE or self.count == limit or not self.n_blanks:
                return True
            if monotonic() >= pause:
                return False

    @cython.final
    cdef inline Outcome move(self, int value) noexcept nogil:
        """Go down after a value was placed, or up after none was. PAUSED if there is more to do."""
        if not value:
            self.depth -= 1
            return DONE if self.depth < 0 else PAUSED
        self.calls += 1
        if self.depth + 1 == self.n_blanks:
            return FOUND
        self.depth += 1
        return PAUSED


cdef inline int next_fit(
    const uint8_t* cells, int cell, int after, int height, int width
) noexcept nogil:
    """The least value above `after` that a scan of the cell's units does not meet, or 0."""
    cdef int value, side = height * width
    for value in range(after + 1, side + 1):
        if fits(cells, cell // side, cell % side, value, height, width):
            return value
    return 0


cdef inline bint fits(
    const uint8_t* cells, int row, int column, int value, int height, int width
) noexcept nogil:
    cdef int i, j, side = height * width
    cdef int corner = (row - row % height) * side + column - column % width
    for i in range(side):
        if cells[row * side + i] == value or cells[i * side + column] == value:
            return False
    for i in range(height):
        for j in range(width):
            if cells[corner + i * side + j] == value:
                return False
    return True


@cython.final
cdef class Naive(Backtracker):
    """The first blank cell in row order, values ascending, scanning the units for each try."""

    cdef Outcome advance(self, int steps) noexcept nogil:
        cdef int cell, value
        cdef Outcome outcome = PAUSED
        while outcome == PAUSED and steps:
            steps -= 1
            cell = self.path[self.depth]
            value = self.cells[cell]
            # Constant sizes let the compiler unroll the scans, as in a program for 9×9 alone.
            if self.height == 3 and self.width == 3:
                value = next_fit(self.cells, cell, value, 3, 3)
            else:
                value = next_fit(self.cells, cell, value, self.height, self.width)
            self.cells[cell] = value
            outcome = self.move(value)
        return outcome


cdef class Bitmask(Backtracker):
    """The same order, with a mask of the values in each unit in place of the scans."""

    cdef Outcome advance(self, int steps) noexcept nogil:
        cdef Outcome outcome = PAUSED
        while outcome == PAUSED and steps:
            steps -= 1
            outcome = self.move(self.place_next(self.path[self.depth]))
        return outcome

    @cython.final
    cdef inline int place_next(self, int cell) noexcept nogil:
        """Replace the cell's value by its next candidate, or by 0, and return that."""
        cdef int value = self.cells[cell]
        if value:
            self.toggle(cell, value)
        value = next_value(self.unused(cell), value)
        if value:
            self.toggle(cell, value)
        self.cells[cell] = value
        return value


@cython.final
cdef class Mrv(Bitmask):
    """Masks, branching on the cell with the fewest candidates (minimum remaining values)."""

    cdef Outcome advance(self, int steps) noexcept nogil:
        cdef Outcome outcome = PAUSED
        while outcome == PAUSED and steps:
            steps -= 1
            if not self.cells[self.path[self.depth]]:
                self.bring_fewest_forward()
            outcome = self.move(self.place_next(self.path[self.depth]))
        return outcome

    cdef void bring_fewest_forward(self) noexcept nogil:
        cdef int i, size, best = self.depth, fewest = MAX_SIDE + 1
        for i in range(self.depth, self.n_blanks):
            size = size_of(self.unused(self.path[i]))
            if size < fewest:
                best, fewest = i, size
                if size <= 1:
                    break
        self.path[self.depth], self.path[best] = self.path[best], self.path[self.depth]


cdef struct Change:
    int cell
    mask_t before


@cython.final
cdef class Propagate(Backtracker):
    """Candidate sets, forward checking, singles to a fixed point, and the fewest candidates.

    Here `cells` holds only the clues until a solution is found, and `tried` the guesses.
    """

    cdef mask_t candidates[MAX_CELLS]
    # Unit u is members[u * side : (u + 1) * side]: the rows, the columns, then the boxes.
    cdef uint16_t members[3 * MAX_CELLS]
    # Cells that are down to one candidate, which their peers have yet to lose.
    cdef uint16_t singles[MAX_CELLS]
    cdef int n_singles
    # Every change takes a candidate from a cell, so side ** 3 of them fit.
    cdef Change* trail
    cdef int n_changes
    # For each depth: the last value guessed, and the length of the trail before any.
    cdef uint8_t tried[MAX_CELLS]
    cdef int changes_before[MAX_CELLS]
    cdef bint started

    def __cinit__(self):
        cdef int cell, row, column, side = self.side
        self.trail = <Change*>PyMem_Malloc(side * side * side * sizeof(Change))
        if not self.trail:
            raise MemoryError
        for cell in range(self.n_cells):
            row, column = self.row_of[cell], self.column_of[cell]
            self.members[cell] = cell
            self.members[(side + column) * side + row] = cell
            self.members[
                (2 * side + self.box_of[cell]) * side
                + row % self.height * self.width + column % self.width
            ] = cell

    def __dealloc__(self):
        PyMem_Free(self.trail)

    cdef Outcome advance(self, int steps) noexcept nogil:
        cdef int cell, value
        if not self.started:
            self.started = True
            self.depth = -1
            if self.start() and not self.descend():
                return FOUND
        while self.depth >= 0 and steps:
            steps -= 1
            self.undo(self.changes_before[self.depth])
            cell = self.path[self.depth]
            value = next_value(self.candidates[cell], self.tried[self.depth])
            if not value:
                self.depth -= 1
                continue
            self.tried[self.depth] = value
            self.calls += 1
            self.narrow(cell, mask_of(value))
            if self.propagate() and not self.descend():
                return FOUND
        return DONE if self.depth < 0 else PAUSED

    cdef bint start(self) noexcept nogil:
        """Set the candidates from the clues. False on a contradiction."""
        cdef int cell
        for cell in range(self.n_cells):
            if self.cells[cell]:
                self.candidates[cell] = mask_of(self.cells[cell])
            else:
                self.candidates[cell] = self.all_values
                if not self.narrow(cell, self.unused(cell)):
                    return False
        return self.propagate()

    cdef bint descend(self) noexcept nogil:
        """Branch on the open cell with the fewest candidates. If there is none, fill in `cells`."""
        cdef int cell, size, best = -1, fewest = MAX_SIDE + 1
        for cell in range(self.n_cells):
            size = size_of(self.candidates[cell])
            if 1 < size < fewest:
                best, fewest = cell, size
                if size == 2:
                    break
        if best < 0:
            for cell in range(self.n_cells):
                self.cells[cell] = next_value(self.candidates[cell], 0)
            return False
        self.depth += 1
        self.path[self.depth] = best
        self.tried[self.depth] = 0
        self.changes_before[self.depth] = self.n_changes
        return True

    cdef bint propagate(self) noexcept nogil:
        """Apply singles until there are no more. False on a contradiction."""
        cdef int unit
        while True:
            while self.n_singles:
                self.n_singles -= 1
                if not self.strike_from_peers(self.singles[self.n_singles]):
                    return False
            for unit in range(3 * self.side):
                if not self.place_hidden_singles(&self.members[unit * self.side]):
                    return False
            if not self.n_singles:
                return True

    cdef bint strike_from_peers(self, int cell) noexcept nogil:
        return (
            self.strike_from_unit(cell, self.row_of[cell])
            and self.strike_from_unit(cell, self.side + self.column_of[cell])
            and self.strike_from_unit(cell, 2 * self.side + self.box_of[cell])
        )

    cdef inline bint strike_from_unit(self, int cell, int unit) noexcept nogil:
        cdef int i, peer
        cdef mask_t others = ~self.candidates[cell]
        for i in range(self.side):
            peer = self.members[unit * self.side + i]
            if peer != cell and not self.narrow(peer, others):
                return False
        return True

    cdef bint place_hidden_singles(self, const uint16_t* unit) noexcept nogil:
        cdef int i
        cdef mask_t only_here, once = 0, twice = 0
        for i in range(self.side):
            twice |= once & self.candidates[unit[i]]
            once |= self.candidates[unit[i]]
        if once != self.all_values:
            return False
        for i in range(self.side):
            only_here = self.candidates[unit[i]] & ~twice
            if only_here & (only_here - 1):
                return False
            if only_here:
                self.narrow(unit[i], only_here)
        return True

    cdef inline bint narrow(self, int cell, mask_t allowed) noexcept nogil:
        """Leave the cell only the allowed candidates. False if that would be none."""
        cdef mask_t before = self.candidates[cell], after = before & allowed
        if after and after != before:
            self.trail[self.n_changes] = Change(cell, before)
            self.n_changes += 1
            self.candidates[cell] = after
            if not after & (after - 1):
                self.singles[self.n_singles] = cell
                self.n_singles += 1
        return after != 0

    cdef void undo(self, int n_changes) noexcept nogil:
        self.n_singles = 0
        while self.n_changes > n_changes:
            self.n_changes -= 1
            self.candidates[self.trail[self.n_changes].cell] = self.trail[self.n_changes].before
