# Chains of peers. All their options have one value, and an end of a link may be a *group*: all the
# options that the link's item has in some overlap.
#
# The links are listed once for all rungs. A value that has no chain of any sort is then left alone
# until it loses an option.

cdef struct Link:
    # An item in two parts: if its *entry* is false, the rest is true. Link k ^ 1 is the reverse.
    int item, value
    int sibling  # the next link whose entry has the same first node
    int first_edge, end_edge  # to the links whose entries it makes false
    bint is_allowed


cdef enum:  # scratch rows
    PART, PEER_VICTIMS


@cython.final
@cython.internal
cdef class PeerChains:
    cdef Graph graph
    cdef Pool pool
    cdef bint is_current
    cdef int words
    cdef int* barren_at  # by value: a number of options with which it has no chain
    cdef int* n_nodes  # by value
    cdef int* first_link  # by node
    cdef Link* links
    cdef int n
    cdef u64* rows  # for each link: its entry, and the peers of all of that outside the item
    cdef int* edges
    cdef u64* layers  # by length and link: what the chains up to that length make false

    def __cinit__(self, Graph graph not None):
        self.graph, self.pool = graph, Pool()
        self.barren_at = <int*>self.pool.zeros(graph.n_values, sizeof(int))
        self.n_nodes = <int*>self.pool.zeros(graph.n_values, sizeof(int))
        self.first_link = <int*>self.pool.zeros(min(graph.state.n_options, MAX_NODES), sizeof(int))

    cdef void forget(self) noexcept nogil:
        memset(self.barren_at, 0, self.graph.n_values * sizeof(int))

    cdef inline u64* entry(self, int link) noexcept nogil:
        return self.rows + 2 * <size_t>link * self.words

    cdef inline u64* seen(self, int link) noexcept nogil:
        return self.entry(link) + self.words

    cdef inline u64* layer(self, int length, int link) noexcept nogil:
        return self.layers + (<size_t>(length - 1) * self.n + link) * self.words

    cdef inline bint is_barren(self, int value) noexcept nogil:
        return self.barren_at[value] == self.n_nodes[value]

    cdef bint reserve_layers(self, size_t count) noexcept nogil:
        self.layers = <u64*>self.graph.reserve(LAYERS, count * self.n * self.words * sizeof(u64))
        return self.layers != NULL

    # ---- The links ----

    cdef void update(self) noexcept nogil:
        cdef int node
        self.is_current, self.words, self.n = True, self.graph.words, 0
        memset(self.n_nodes, 0, self.graph.n_values * sizeof(int))
        for node in range(self.graph.n_decisive):
            self.first_link[node] = NONE
            self.n_nodes[self.graph.value_of(node)] += 1
        if self.list_links() and self.list_edges() and self.reserve_layers(1):
            self.find_barren_values()
        else:
            self.n = 0

    cdef bint list_links(self) noexcept nogil:
        cdef const int* counts = self.graph.state.now.counts
        cdef const Overlaps* overlaps = self.graph.state.tables.overlaps
        cdef int* items = self.graph.state.scratch
        cdef int item, other, n_items = 0
        cdef size_t room = 0
        cdef u64* part = self.graph.scratch(PART)
        for item in range(self.graph.state.n_variables, self.graph.state.tables.matrix.n_primary):
            if counts[item] == 2 or 2 < counts[item] <= 2 * overlaps[item].most_shared:
                if self.has_one_fertile_value(item):
                    items[n_items], n_items = item, n_items + 1
                    room += 2 + 2 * overlaps[item].count
        self.links = <Link*>self.graph.reserve(LINKS, room * sizeof(Link))
        self.rows = <u64*>self.graph.reserve(ROWS, 2 * room * self.words * sizeof(u64))
        if not (self.links and self.rows):
            return False
        for item in items[:n_items]:
            if counts[item] == 2:
                fill_row(part, 0, self.words)
                set_bit(part, first_node(self.graph.members(item)))
                self.add_link(item)
                continue
            for other in overlaps[item].others[:overlaps[item].count]:
                if intersect(part, self.graph.members(item), self.graph.members(other), self.words):
                    self.add_link(item)
        return True

    cdef inline bint has_one_fertile_value(self, int item) noexcept nogil:
        cdef const u64* members = self.graph.members(item)
        cdef int node = first_node(members)
        return (
            node < self.graph.n_decisive
            and not self.is_barren(self.graph.value_of(node))
            and is_within(members, self.graph.of_value(self.graph.option_of[node]), self.words)
        )

    cdef void add_link(self, int item) noexcept nogil:
        """Between PART and the rest of the item, unless one of them has no peers outside it."""
        cdef const u64* members = self.graph.members(item)
        cdef int link, node
        intersect(self.entry(self.n + 1), members, self.graph.scratch(PART), self.words)
        if not subtract(self.entry(self.n), members, self.graph.scratch(PART), self.words):
            return
        for link in range(self.n, self.n + 2):
            self.graph.common_peers(self.seen(link), self.entry(link))
            if not subtract(self.seen(link), self.seen(link), members, self.words):
                return
        for link in range(self.n, self.n + 2):
            node = first_node(self.entry(link))
            self.links[link].item, self.links[link].value = item, self.graph.value_of(node)
            self.links[link].sibling, self.first_link[node] = self.first_link[node], link
        self.n += 2

    cdef bint list_edges(self) noexcept nogil:
        cdef int link, word, following, n_edges = 0, words = self.words
        cdef const u64* off
        cdef u64 bits
        for link in range(self.n):
            if <size_t>(n_edges + self.n) * sizeof(int) > self.graph.blocks[EDGES].size:
                self.edges = <int*>self.graph.reserve(
                    EDGES, <size_t>(n_edges + self.n) * sizeof(int)
                )
                if not self.edges:
                    return False
            self.links[link].first_edge, off = n_edges, self.seen(link ^ 1)
            for word in range(words):
                bits = off[word]
                while bits:
                    following = self.first_link[word * WORD + lowest_bit(bits)]
                    bits &= bits - 1
                    while following != NONE:
                        self.edges[n_edges] = following
                        n_edges += is_within(self.entry(following), off, words)
                        following = self.links[following].sibling
            self.links[link].end_edge = n_edges
        return True

    cdef void find_barren_values(self) noexcept nogil:
        cdef int link, edge, value, words = self.words
        cdef u64* off
        cdef const u64* more
        cdef bint has_grown = True
        for link in range(self.n):
            memcpy(self.layer(1, link), self.seen(link ^ 1), words * sizeof(u64))
        while has_grown:
            has_grown = False
            for link in range(self.n):
                off = self.layer(1, link)
                for edge in range(self.links[link].first_edge, self.links[link].end_edge):
                    more = self.layer(1, self.edges[edge])
                    has_grown |= not is_within(more, off, words)
                    unite(off, off, more, words)
        for value in range(self.graph.n_values):
            self.barren_at[value] = self.n_nodes[value]
        for link in range(self.n):
            if meet(self.layer(1, link), self.seen(link), words):
                self.barren_at[self.links[link].value] = 0

    # ---- The chains of one rung ----

    cdef void report(self, Findings findings) noexcept nogil:
        cdef int link, length = 1, n_allowed = 0
        cdef bint is_grouped = findings.rung.manner & GROUPED
        cdef Link* links
        if not self.is_current:
            self.update()
        links = self.links
        for link in range(self.n):
            links[link].is_allowed = (
                not self.is_barren(links[link].value)
                and findings.allows(links[link].item)
                and (is_grouped or self.graph.state.now.counts[links[link].item] == 2)
            )
            n_allowed += links[link].is_allowed
        while length < min(findings.largest_wanted(), n_allowed // 2):
            length += 1
            if not self.reserve_layers(length):
                return
            for link in range(self.n):
                if links[link].is_allowed:
                    self.lengthen(findings, link, length)

    cdef inline const u64* made_false(self, int length, int link) noexcept nogil:
        return self.seen(link ^ 1) if length == 1 else self.layer(length, link)

    cdef inline bint may_follow(self, Findings findings, int link, int following) noexcept nogil:
        return self.links[following].is_allowed and not (
            findings.rung.manner & ALIKE
            and findings.kind_of[self.links[following].item]
            != findings.kind_of[self.links[link].item]
        )

    cdef inline void lengthen(self, Findings findings, int link, int length) noexcept nogil:
        cdef int following, words = self.words
        cdef u64* off = self.layer(length, link)
        cdef u64* victims = self.graph.scratch(PEER_VICTIMS)
        memcpy(off, self.made_false(length - 1, link), words * sizeof(u64))
        for following in self.edges[self.links[link].first_edge:self.links[link].end_edge]:
            if self.may_follow(findings, link, following):
                unite(off, off, self.made_false(length - 1, following), words)
        intersect(victims, off, self.seen(link), words)
        while subtract(victims, victims, self.made_false(length - 1, link), words):
            if not findings.add(length):
                return
            self.report_chain(findings, link, length, first_node(victims))

    cdef void report_chain(
        self, Findings findings, int start, int length, int victim
    ) noexcept nogil:
        """One of those that begin with this link and kill the victim. Its victims leave the row."""
        cdef int following, link = start
        cdef u64* killed = self.graph.scratch(PART)
        cdef u64* victims = self.graph.scratch(PEER_VICTIMS)
        for length in reversed(range(length)):
            findings.note(BASE, self.links[link].item, 0)
            self.graph.note_group(findings, self.entry(link))
            self.graph.note_group(findings, self.entry(link ^ 1))
            for following in self.edges[self.links[link].first_edge:self.links[link].end_edge]:
                if length and self.may_follow(findings, link, following):
                    if has_bit(self.made_false(length, following), victim):
                        link = following
                        break
        intersect(killed, self.seen(start), self.seen(link ^ 1), self.words)
        self.graph.kill_row(findings, killed)
        subtract(victims, victims, killed, self.words)
