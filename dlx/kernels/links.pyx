"""Dancing Links, for any problem of any size."""

cimport cython

from dlx.kernels.kernel cimport (
    DEAD, OPEN, SOLVED, WINDOW, Branch, Kernel, Outcome, Remainder, suits_bits, take_or_drop,
)
from dlx.kernels.matrix cimport Matrix
from dlx.kernels.primitives cimport (
    bit, has_bit, i64, list_bits, lowest_bit, set_bit, u64,
)

cdef enum:
    # Added to the degree of an item that is not needy, so that it never looks forced.
    CONTENT = 1 << 30


cdef struct Node:
    # Node e is entry e of the matrix; the head of item i follows them all, at n_entries + i.
    # An item's list holds its live options in ascending order, until the item is covered.
    int up
    int down
    int item
    int right  # the next node of the option, in a circle


cdef struct Neighbors:
    # The needy items form a circle, in ascending order, through the root at index n_items.
    int left
    int right


cdef enum Change:
    USED  # an item, once more
    COVERED  # an item, as far down as `node`
    DROPPED  # the option of `node`


cdef struct Undo:
    Change change
    int node
    int color


cdef struct Fork:
    int log_size
    int first_suspect
    int n_suspects
    int n_live


@cython.final
cdef class Links(Kernel):
    cdef Node* nodes
    cdef int* option_of
    cdef int first_head
    cdef Neighbors* neighbors
    cdef int* degree
    cdef int* room
    cdef u64* live
    cdef int n_live

    cdef Undo* log
    cdef int log_size
    cdef Fork* forks
    cdef int depth

    # A queue that holds every item whose degree is 1 or less, and some that no longer are.
    cdef int* suspects
    cdef int first_suspect
    cdef int n_suspects
    cdef bint doomed

    cdef int pivot  # the item to branch on; -1 for a take-or-drop branch on `pivot_option`
    cdef int pivot_option
    cdef Remainder rest

    def __cinit__(self, Matrix matrix not None):
        cdef int option, entry
        cdef size_t items = matrix.n_items, entries = matrix.n_entries, options = matrix.n_options
        self.first_head = matrix.n_entries
        self.nodes = <Node*>self.pool.zeros(entries + items, sizeof(Node))
        self.option_of = <int*>self.pool.zeros(entries, sizeof(int))
        self.neighbors = <Neighbors*>self.pool.zeros(items + 1, sizeof(Neighbors))
        self.degree = <int*>self.pool.zeros(items, sizeof(int))
        self.room = <int*>self.pool.zeros(items, sizeof(int))
        self.live = <u64*>self.pool.zeros(matrix.words, sizeof(u64))
        self.log = <Undo*>self.pool.zeros(entries + 2 * items + options, sizeof(Undo))
        self.forks = <Fork*>self.pool.zeros(options + 1, sizeof(Fork))
        self.suspects = <int*>self.pool.zeros(entries + items + 1, sizeof(int))
        self.rest.options = <int*>self.pool.zeros(options, sizeof(int))
        self.rest.needy = <int*>self.pool.zeros(WINDOW, sizeof(int))
        self.rest.room = self.room
        for option in range(matrix.n_options):
            for entry in range(matrix.start[option], matrix.start[option + 1]):
                self.option_of[entry] = option
                self.nodes[entry].item = matrix.item[entry]
                self.nodes[entry].right = (
                    entry + 1 if entry + 1 < matrix.start[option + 1] else matrix.start[option]
                )

    cdef bint reset(self, const u64* allowed) noexcept nogil:
        cdef int item, option, node, head, last = self.matrix.n_items
        self.log_size = self.depth = self.first_suspect = self.n_suspects = 0
        self.n_live = self.needy = 0
        self.doomed = False
        for item in range(self.matrix.n_items):
            head = self.first_head + item
            self.nodes[head] = Node(head, head, item, head)
            self.room[item] = self.matrix.high[item]
            self.degree[item] = 1 - self.matrix.low[item] if self.matrix.low[item] else CONTENT
        for option in range(self.matrix.words):
            self.live[option] = allowed[option]
        for option in range(self.matrix.n_options):
            if has_bit(allowed, option):
                self.n_live += 1
                for node in range(self.matrix.start[option], self.matrix.start[option + 1]):
                    head = self.first_head + self.nodes[node].item
                    self.nodes[node].up, self.nodes[node].down = self.nodes[head].up, head
                    self.relink(node)
        for item in range(self.matrix.n_primary):
            if self.matrix.low[item]:
                self.neighbors[last].right, self.neighbors[item].left = item, last
                last = item
                self.needy += 1
                self.suspects[self.n_suspects] = item
                self.n_suspects += self.degree[item] <= 1
        self.neighbors[last].right = self.matrix.n_items
        self.neighbors[self.matrix.n_items].left = last
        self.path.work += 4 * (<i64>self.matrix.n_entries + self.matrix.n_items)
        return True

    # ---- The dance. Each change is logged, and undone in reverse order. ----

    cdef inline void relink(self, int node) noexcept nogil:
        cdef Node links = self.nodes[node]
        self.nodes[links.up].down = node
        self.nodes[links.down].up = node
        self.degree[links.item] += 1

    cdef inline int hide(self, int node, int stop, int* n_suspects) noexcept nogil:
        """Unlink an option's nodes from `node` up to `stop`. Negative if an item can't be met."""
        cdef Node* nodes = self.nodes
        cdef int* degrees = self.degree
        cdef int* suspects = self.suspects
        cdef Node links
        cdef int degree, signs = 0
        while node != stop:
            links = nodes[node]
            nodes[links.up].down = links.down
            nodes[links.down].up = links.up
            degree = degrees[links.item] - 1
            degrees[links.item] = degree
            if degree <= 1:
                signs |= degree - 1
                suspects[n_suspects[0]] = links.item
                n_suspects[0] += 1
            node = links.right
        return signs

    cdef inline void unhide(self, int node) noexcept nogil:
        cdef int other = self.nodes[node].right
        while other != node:
            self.relink(other)
            other = self.nodes[other].right
        set_bit(self.live, self.option_of[node])

    cdef inline void note(self, Change change, int node, int color) noexcept nogil:
        self.log[self.log_size] = Undo(change, node, color)
        self.log_size += 1

    cdef inline bint cover(self, int item, int color, bint thorough) noexcept nogil:
        """Hide an item's options, but for those of its color. False if that dooms the node."""
        cdef int head = self.first_head + item, node = head, option
        cdef int signs = 0, hidden = 0, n_suspects = self.n_suspects
        while self.nodes[node].down != head and (thorough or signs >= 0):
            node = self.nodes[node].down
            if not color or self.matrix.color[node] != color:
                signs = self.hide(self.nodes[node].right, node, &n_suspects)
                option = self.option_of[node]
                self.live[option >> 6] ^= bit(option)
                hidden += 1
        self.note(COVERED, node, color)
        self.n_suspects = n_suspects
        self.n_live -= hidden
        self.path.work += 20 + 50 * <i64>hidden
        return signs >= 0

    cdef void drop(self, int option) noexcept nogil:
        cdef int node = self.matrix.start[option]
        cdef Node links = self.nodes[node]
        self.hide(links.right, node, &self.n_suspects)
        self.nodes[links.up].down = links.down
        self.nodes[links.down].up = links.up
        self.degree[links.item] -= 1
        self.suspects[self.n_suspects] = links.item
        self.n_suspects += self.degree[links.item] <= 1
        self.live[option >> 6] ^= bit(option)
        self.n_live -= 1
        self.path.work += 50
        self.note(DROPPED, node, 0)

    cdef inline int need(self, int item) noexcept nogil:
        return self.room[item] - self.matrix.high[item] + self.matrix.low[item]

    cdef inline void use(self, int item, int color) noexcept nogil:
        cdef int need = self.need(item)
        cdef Neighbors around = self.neighbors[item]
        self.room[item] -= 1
        if need == 1:
            self.neighbors[around.left].right = around.right
            self.neighbors[around.right].left = around.left
            self.degree[item] += CONTENT
            self.needy -= 1
        elif need > 1:
            self.degree[item] += 1
        self.note(USED, item, color)

    cdef inline void unuse(self, int item) noexcept nogil:
        cdef Neighbors around = self.neighbors[item]
        self.room[item] += 1
        cdef int need = self.need(item)
        if need == 1:
            self.neighbors[around.left].right = item
            self.neighbors[around.right].left = item
            self.degree[item] -= CONTENT
            self.needy += 1
        elif need > 1:
            self.degree[item] -= 1

    cdef void undo(self, int log_size) noexcept nogil:
        cdef Undo entry
        cdef int node
        while self.log_size > log_size:
            self.log_size -= 1
            entry = self.log[self.log_size]
            node = entry.node
            if entry.change == USED:
                self.unuse(node)
            elif entry.change == DROPPED:
                self.relink(node)
                self.unhide(node)
            else:
                while node < self.first_head:
                    if not entry.color or self.matrix.color[node] != entry.color:
                        self.unhide(node)
                    node = self.nodes[node].up

    cdef void take(self, int option) noexcept nogil:
        """Use all of an option's items before covering any, so that none of them looks doomed."""
        cdef int node, k, first = self.log_size
        cdef Undo used
        self.record(option)
        for node in range(self.matrix.start[option], self.matrix.start[option + 1]):
            if self.room[self.nodes[node].item]:
                self.use(self.nodes[node].item, self.matrix.color_of(node))
        for k in range(first, self.log_size):
            used = self.log[k]
            if not self.room[used.node] and not self.cover(used.node, used.color, False):
                self.doomed = True
                return
        if has_bit(self.live, option):
            self.drop(option)

    # ---- The contract ----

    cdef bint force(self, int option) noexcept nogil:
        if self.doomed or not has_bit(self.live, option):
            return False
        self.take(option)
        return True

    cdef bint ban(self, int first) noexcept nogil:
        cdef int w, n_live = self.n_live
        cdef u64 banned
        if self.doomed:
            return False
        for w in range(first >> 6, self.matrix.words):
            banned = self.live[w] & -bit(first) if w == first >> 6 else self.live[w]
            while banned:
                self.drop(64 * w + lowest_bit(banned))
                banned &= banned - 1
        return self.n_live < n_live

    cdef inline int first_option(self, int item) noexcept nogil:
        return self.option_of[self.nodes[self.first_head + item].down]

    cdef Outcome settle(self) noexcept nogil:
        cdef int item, w = 0
        while self.first_suspect < self.n_suspects and not self.doomed:
            item = self.suspects[self.first_suspect]
            self.first_suspect += 1
            if self.degree[item] == 1:
                self.take(self.first_option(item))
            elif self.degree[item] < 1:
                return DEAD
        if self.doomed:
            return DEAD
        if not self.n_live:
            return SOLVED
        self.pivot, self.n_branches = -1, 2
        if not self.needy:
            while not self.live[w]:
                w += 1
            self.pivot_option = 64 * w + lowest_bit(self.live[w])
            return OPEN
        item = self.tightest_item()
        if self.matrix.is_exact(item):
            self.pivot, self.n_branches = item, self.degree[item]
        else:
            self.pivot_option = self.first_option(item)
        return OPEN

    cdef inline int tightest_item(self) noexcept nogil:
        cdef int item = self.neighbors[self.matrix.n_items].right, best = item
        cdef int least = CONTENT, seen = 0, window = min(self.needy, WINDOW)
        while seen < window and least > 2:
            if self.degree[item] < least:
                best, least = item, self.degree[item]
            item = self.neighbors[item].right
            seen += 1
        self.path.work += 20 + 5 * seen
        return best

    cdef bint fork(self, Branch* branches, i64 visits) noexcept nogil:
        cdef int k, node
        if self.pivot < 0:
            take_or_drop(branches, self.pivot_option, self.pivot_option)
        else:
            node = self.first_head + self.pivot
            for k in range(self.n_branches):
                node = self.nodes[node].down
                branches[k] = Branch(self.option_of[node], self.option_of[node])
            self.use(self.pivot, 0)
            self.cover(self.pivot, 0, True)
        self.forks[self.depth] = Fork(
            self.log_size, self.first_suspect, self.n_suspects, self.n_live
        )
        self.depth += 1
        return True

    cdef void enter(self, Branch branch) noexcept nogil:
        cdef Fork* fork = &self.forks[self.depth - 1]
        self.undo(fork.log_size)
        self.first_suspect, self.n_suspects = fork.first_suspect, fork.n_suspects
        self.n_live = fork.n_live
        self.doomed = False
        if branch.literal >= 0:
            self.take(branch.handle)
        else:
            self.record(branch.literal)
            self.drop(branch.handle)

    cdef void leave(self) noexcept nogil:
        self.depth -= 1

    cdef const Remainder* remainder(self, i64 visits) noexcept nogil:
        cdef int k, item = self.matrix.n_items
        # Building a table costs about as much as hiding every option once.
        if visits * 16 < self.n_live or not suits_bits(self.matrix, self.n_live, self.needy):
            return NULL
        self.rest.n_options = list_bits(self.live, self.matrix.words, self.rest.options)
        self.rest.n_needy = self.needy
        for k in range(self.needy):
            item = self.neighbors[item].right
            self.rest.needy[k] = item
        return &self.rest
