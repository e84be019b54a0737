# The live options as the nodes of a graph, numbered afresh so that a set of them is a short *row*
# of bits. The options of the variables come first, and only those are ever killed from here.

cdef enum:
    # A rule's work in one round grows as the square of the nodes or faster: here, up to a second.
    MAX_NODES = 4096
    N_SCRATCH_ROWS = 4 + WORD


# ---- Rows. `words` is a multiple of VEC_WORDS, and at least that. ----

cdef inline int vectors_in(unsigned words) noexcept nogil:
    return words // <unsigned>VEC_WORDS


cdef inline void fill_row(u64* row, u64 word, int words) noexcept nogil:
    cdef int k
    for k in range(vectors_in(words)):
        store(row + VEC_WORDS * k, splat(word))


cdef inline void unite(u64* row, const u64* a, const u64* b, int words) noexcept nogil:
    cdef int k
    for k in range(vectors_in(words)):
        store(row + VEC_WORDS * k, load(a + VEC_WORDS * k) | load(b + VEC_WORDS * k))


cdef inline bint intersect(u64* row, const u64* a, const u64* b, int words) noexcept nogil:
    """True if the result is not empty."""
    cdef vec some = splat(0), both
    cdef int k
    for k in range(vectors_in(words)):
        both = load(a + VEC_WORDS * k) & load(b + VEC_WORDS * k)
        store(row + VEC_WORDS * k, both)
        some = some | both
    return any_bit(some)


cdef inline bint subtract(u64* row, const u64* a, const u64* b, int words) noexcept nogil:
    """True if the result is not empty."""
    cdef vec some = splat(0), rest
    cdef int k
    for k in range(vectors_in(words)):
        rest = load(a + VEC_WORDS * k) & ~load(b + VEC_WORDS * k)
        store(row + VEC_WORDS * k, rest)
        some = some | rest
    return any_bit(some)


cdef inline bint meet(const u64* a, const u64* b, int words) noexcept nogil:
    cdef vec some = splat(0)
    cdef int k
    for k in range(vectors_in(words)):
        some = some | load(a + VEC_WORDS * k) & load(b + VEC_WORDS * k)
    return any_bit(some)


cdef inline bint is_within(const u64* a, const u64* b, int words) noexcept nogil:
    cdef vec some = splat(0)
    cdef int k
    for k in range(vectors_in(words)):
        some = some | load(a + VEC_WORDS * k) & ~load(b + VEC_WORDS * k)
    return not any_bit(some)


cdef inline int first_node(const u64* row) noexcept nogil:
    """Of a row that is not empty."""
    cdef int word = 0
    while not row[word]:
        word += 1
    return word * WORD + lowest_bit(row[word])


cdef struct Strong:
    int item, first, second


cdef enum:
    GRAPH_BLOCK
    RULE_TABLE, RULE_QUEUE  # any rule's, until it returns
    LINKS, ROWS, EDGES, LAYERS  # of PeerChains
    N_BLOCKS


@cython.final
@cython.internal
cdef class Graph:
    cdef State state
    cdef Pool pool
    cdef bint is_current, is_out_of_memory
    cdef int n, n_decisive, words  # the nodes; those of the variables; the words of a row
    cdef int* option_of  # by node
    cdef int* node_of  # by option; stale for a dead one
    cdef int* color_start  # by item: the first of its rows in `alike`, less one
    cdef int n_colors, n_values
    cdef Strong* links
    cdef int n_links

    cdef Block* blocks
    cdef u64* members_rows  # by item
    cdef u64* alike_rows  # by color of an item, and then by value of a variable
    cdef u64* rivals_rows  # by node
    cdef u64* peers_rows  # by node
    cdef u64* decisive  # the nodes of the variables
    cdef u64* scratch_rows

    def __cinit__(self, State state not None):
        cdef Matrix matrix = state.tables.matrix
        cdef int item
        self.state, self.pool = state, Pool()
        self.option_of = <int*>self.pool.zeros(matrix.n_options + 1, sizeof(int))
        self.node_of = <int*>self.pool.zeros(matrix.n_options, sizeof(int))
        self.color_start = <int*>self.pool.zeros(matrix.n_items, sizeof(int))
        self.links = <Strong*>self.pool.zeros(matrix.n_primary, sizeof(Strong))
        self.blocks = <Block*>self.pool.zeros(N_BLOCKS, sizeof(Block))
        for item in range(matrix.n_items):
            self.color_start[item] = self.n_colors - 1
            self.n_colors += matrix.n_colors[item]
        for item in range(state.n_variables):
            self.n_values = max(self.n_values, matrix.length(item))

    cdef inline u64* members(self, int item) noexcept nogil:
        return self.members_rows + <size_t>item * self.words

    cdef inline u64* rivals(self, int node) noexcept nogil:
        return self.rivals_rows + node * self.words

    cdef inline u64* peers(self, int node) noexcept nogil:
        return self.peers_rows + node * self.words

    cdef inline u64* scratch(self, int number) noexcept nogil:
        return self.scratch_rows + number * self.words

    cdef inline u64* of_color(self, int item, int color) noexcept nogil:
        return self.alike_rows + <size_t>(self.color_start[item] + color) * self.words

    cdef inline u64* of_value(self, int option) noexcept nogil:
        return self.alike_rows + <size_t>(
            self.n_colors + self.state.tables.value_of[option]
        ) * self.words

    cdef inline int value_of(self, int node) noexcept nogil:
        return self.state.tables.value_of[self.option_of[node]]

    cdef inline int node_at(self, int item, int position) noexcept nogil:
        return self.node_of[self.state.option_of(item, position)]

    cdef void* reserve(self, int block, size_t size) noexcept nogil:
        cdef void* memory = self.pool.reserve(self.blocks + block, size)
        self.is_out_of_memory |= not memory
        return memory

    cdef bint update(self) noexcept nogil:
        """Catch up with the state. False if there can be no graph."""
        if self.is_current:
            return self.n > 0
        self.is_current, self.n = True, 0
        self.number_options(0, self.state.n_variables)
        self.n_decisive = self.n
        if self.state.tables.has_auxiliary:
            self.number_options(self.state.n_variables, self.state.tables.matrix.n_primary)
        if not 0 < self.n <= MAX_NODES or not self.allocate():
            self.n = 0
            return False
        self.fill_members()
        self.fill_rivals()
        self.list_links()
        return True

    cdef void number_options(self, int first, int end) noexcept nogil:
        cdef int item, word, option, node
        cdef u64 bits
        for item in range(first, end):
            for word in range(self.state.word_start[item], self.state.word_start[item + 1]):
                bits = self.state.now.live[word]
                while bits:
                    option = self.state.option_at(item, word, bits)
                    bits &= bits - 1
                    node = self.node_of[option]
                    if not first or node >= self.n or self.option_of[node] != option:
                        self.option_of[self.n], self.node_of[option] = option, self.n
                        self.n += 1

    cdef bint allocate(self) noexcept nogil:
        cdef size_t words = (words_for(self.n) + VEC_WORDS - 1) // VEC_WORDS * VEC_WORDS
        cdef size_t n_blank = self.state.n_items + self.n_colors + self.n_values + 1
        cdef size_t n_rows = n_blank + 2 * self.n + N_SCRATCH_ROWS
        self.words = words
        self.members_rows = <u64*>self.reserve(GRAPH_BLOCK, n_rows * words * sizeof(u64))
        if not self.members_rows:
            return False
        memset(self.members_rows, 0, n_blank * words * sizeof(u64))
        self.alike_rows = self.members_rows + self.state.n_items * words
        self.decisive = self.alike_rows + (self.n_colors + self.n_values) * words
        self.rivals_rows = self.decisive + words
        self.peers_rows = self.rivals_rows + self.n * words
        self.scratch_rows = self.peers_rows + self.n * words
        return True

    cdef void fill_members(self) noexcept nogil:
        cdef const int* color = self.state.color
        cdef int node, option, entry
        for node in range(self.n):
            option = self.option_of[node]
            for entry in range(self.state.start_of[option], self.state.start_of[option + 1]):
                set_bit(self.members(self.state.item[entry]), node)
                if color and color[entry]:
                    set_bit(self.of_color(self.state.item[entry], color[entry]), node)
            if node < self.n_decisive:
                set_bit(self.of_value(option), node)
                set_bit(self.decisive, node)

    cdef void fill_rivals(self) noexcept nogil:
        cdef const int* color = self.state.color
        cdef int node, option, entry, k, at, item, words = self.words
        cdef vec rivals, clashing
        for node in range(self.n):
            option = self.option_of[node]
            for k in range(vectors_in(words)):
                at, rivals = VEC_WORDS * k, splat(0)
                for entry in range(self.state.start_of[option], self.state.start_of[option + 1]):
                    item = self.state.item[entry]
                    clashing = load(self.members(item) + at)
                    if color and color[entry]:
                        clashing = clashing & ~load(self.of_color(item, color[entry]) + at)
                    rivals = rivals | clashing
                store(self.rivals(node) + at, rivals)
                if node < self.n_decisive:
                    store(self.peers(node) + at, rivals & load(self.of_value(option) + at))
                else:
                    store(self.peers(node) + at, splat(0))
            clear_bit(self.rivals(node), node)
            clear_bit(self.peers(node), node)

    cdef void list_links(self) noexcept nogil:
        cdef int item
        cdef int ends[2]
        self.n_links = 0
        for item in range(self.state.tables.matrix.n_primary):
            if self.state.now.counts[item] == 2:
                list_bits(self.members(item), self.words, ends)
                self.links[self.n_links] = Strong(item, ends[0], ends[1])
                self.n_links += 1

    cdef bint common_peers(self, u64* common, const u64* nodes) noexcept nogil:
        """Of a row that is not empty. True if there are any."""
        cdef int word
        cdef u64 bits
        fill_row(common, ~<u64>0, self.words)
        for word in range(self.words):
            bits = nodes[word]
            while bits:
                if not intersect(
                    common, common, self.peers(word * WORD + lowest_bit(bits)), self.words
                ):
                    return False
                bits &= bits - 1
        return True

    cdef void kill_row(self, Findings findings, const u64* row) noexcept nogil:
        cdef int word
        cdef u64 bits
        for word in range(self.words):
            bits = row[word]
            while bits:
                findings.kill(self.option_of[word * WORD + lowest_bit(bits)])
                bits &= bits - 1

    cdef void note_group(self, Findings findings, const u64* row) noexcept nogil:
        cdef int node
        findings.note(GROUP, 0, 0)
        for node in range(self.n if findings.keeps_notes else 0):
            if has_bit(row, node):
                findings.note(MEMBER, self.option_of[node], 0)
