# Chains: paths that alternate strong links and weak ones. If the first end of a chain is false
# then its last is true, so whatever clashes with both ends dies. Each search is breadth first.

cdef struct Chains:
    const u64* weak  # by node: its rivals, or its peers
    u64* implied  # by node: what is true, one strong link on, if it is
    u64* doomed  # by node: the victims, or the ends that close a cycle, of a chain that it begins
    int* queue
    int* parent
    int* length


cdef enum:  # scratch rows
    UNSEEN, CHAIN_VICTIMS, LINK_VICTIMS


cdef void report_chains(Graph graph, Findings findings) noexcept nogil:
    cdef size_t n = graph.n, words = graph.words
    cdef Chains chains
    cdef int k, start
    chains.implied = <u64*>graph.reserve(RULE_TABLE, 2 * n * words * sizeof(u64))
    chains.queue = <int*>graph.reserve(RULE_QUEUE, 3 * n * sizeof(int))
    if graph.is_out_of_memory:
        return
    memset(chains.implied, 0, 2 * n * words * sizeof(u64))
    chains.doomed, chains.parent = chains.implied + n * words, chains.queue + n
    chains.length = chains.parent + n
    chains.weak = graph.peers_rows if findings.rung.manner & PEERS else graph.rivals_rows
    for k in range(graph.n_links):
        if findings.allows(graph.links[k].item):
            add_implications(graph, &chains, graph.links[k].first, graph.links[k].second)
            add_implications(graph, &chains, graph.links[k].second, graph.links[k].first)
    for start in range(graph.n):
        if meet(chains.doomed + start * words, chains.doomed + start * words, words):
            search_chains(graph, findings, &chains, start)


cdef inline void add_implications(Graph graph, Chains* chains, int off, int on) noexcept nogil:
    cdef int word, words = graph.words
    cdef const u64* weak = chains.weak + off * words
    cdef u64 bits
    unite(chains.doomed + on * words, chains.doomed + on * words, weak, words)
    clear_bit(chains.doomed + on * words, on)
    for word in range(words):
        bits = weak[word]
        while bits:
            set_bit(chains.implied + (word * WORD + lowest_bit(bits)) * words, on)
            bits &= bits - 1


cdef void search_chains(Graph graph, Findings findings, Chains* chains, int start) noexcept nogil:
    """Those whose first strong link makes `start` true."""
    cdef int word, node, following, head = 0, tail = 1, words = graph.words
    cdef int longest = findings.largest_wanted()
    cdef bint is_closed = findings.rung.manner & CLOSED
    cdef const u64* doomed = chains.doomed + start * words
    cdef u64* unseen = graph.scratch(UNSEEN)
    cdef u64 bits
    fill_row(unseen, ~<u64>0, words)
    clear_bit(unseen, start)
    chains.queue[0], chains.parent[start], chains.length[start] = start, NONE, 1
    while head < tail and chains.length[chains.queue[head]] < longest:
        node = chains.queue[head]
        head += 1
        for word in range(words):
            bits = chains.implied[node * words + word] & unseen[word]
            unseen[word] ^= bits
            while bits:
                following = word * WORD + lowest_bit(bits)
                bits &= bits - 1
                chains.queue[tail], chains.parent[following] = following, node
                chains.length[following] = chains.length[node] + 1
                tail += 1
                if (
                    has_bit(doomed, following) or not is_closed
                ) and meet(doomed, chains.weak + following * words, words):
                    report_chain(graph, findings, chains, start, following)
                    longest = findings.largest_wanted()


cdef void report_chain(
    Graph graph, Findings findings, const Chains* chains, int start, int last
) noexcept nogil:
    cdef int k, first, words = graph.words
    cdef const u64* weak = chains.weak + last * words
    cdef u64* victims = graph.scratch(CHAIN_VICTIMS)
    for k in range(graph.n_links):
        first = other_end(graph, findings, k, start)
        if first == NONE or findings.rung.manner & CLOSED and not has_bit(weak, first):
            continue
        intersect(victims, chains.weak + first * words, weak, words)
        clear_bit(victims, start)
        if intersect(victims, victims, graph.decisive, words) and findings.add(chains.length[last]):
            if findings.keeps_notes:
                findings.note(ASSUMED_FALSE, graph.option_of[first], NONE)
                note_path(graph, findings, chains, last, k)
            graph.kill_row(findings, victims)


cdef inline int other_end(Graph graph, Findings findings, int link, int node) noexcept nogil:
    """NONE unless the rung allows the link, and the node is one of its ends."""
    cdef Strong strong = graph.links[link]
    if (strong.first == node or strong.second == node) and findings.allows(strong.item):
        return strong.first + strong.second - node
    return NONE


cdef void note_path(
    Graph graph, Findings findings, const Chains* chains, int node, int link
) noexcept nogil:
    """The inferences from the first link to `node`. In a cycle, each weak link adds victims."""
    cdef int off = NONE, parent = chains.parent[node], words = graph.words
    cdef const u64* weak = chains.weak + parent * words
    cdef u64* more = graph.scratch(LINK_VICTIMS)
    if parent != NONE:
        note_path(graph, findings, chains, parent, link)
        for link in range(graph.n_links):
            off = other_end(graph, findings, link, node)
            if off != NONE and has_bit(weak, off):
                break
        findings.note(EXCLUDED, graph.option_of[off], graph.option_of[parent])
        if findings.rung.manner & CLOSED:
            intersect(more, weak, chains.weak + off * words, words)
            intersect(more, more, graph.decisive, words)
            unite(graph.scratch(CHAIN_VICTIMS), graph.scratch(CHAIN_VICTIMS), more, words)
    findings.note(FORCED, graph.option_of[node], graph.links[link].item)
