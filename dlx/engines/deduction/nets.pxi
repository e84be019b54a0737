# Forcing nets: propagation from an assumed option, with the reasons kept. The option dies if an
# item is left empty. And whatever dies in every *case*, one for each option of an item, is dead.
#
# A statement costs 1 more than the statements that it follows from, together. The cheapest are
# drawn first (Knuth, "A generalization of Dijkstra's algorithm", 1977), and a true option counts
# even if it is also false. So each gets its least cost, whatever the order of items and options.

cdef enum:
    MAX_COST = 65535


cdef struct Event:
    # `node` is the last option of `item`; or else what is left of `item` lies in `cover`.
    int cost, node, item, cover


cdef struct Tally:
    int n_left, cost  # of an item: its options that are not false, and the cost of those that are


cdef struct Net:
    int manner
    const u64* weak  # by node: its rivals, or its peers
    const Tally* blank
    Tally* tallies
    Event* heap
    int n_events
    # The propagation from one assumption.
    int assumed
    u64* on  # the true nodes
    u64* off  # the false nodes
    uint16_t* cost  # by false node
    Event* causes  # by false node
    int limit  # on the cost of what is still of interest
    int conflict_cost, emptied  # the cheapest contradiction; NONE if the assumption refutes itself
    # `off` and `cost`, by assumed node.
    u64* all_off
    uint16_t* all_costs


cdef enum:  # scratch rows
    ON, OFF, FRESH, IN_ALL_CASES, NOTED_TRUE, NOTED_FALSE, OUTSIDE


cdef void report_nets(Graph graph, Findings findings) noexcept nogil:
    cdef Net net
    cdef int node, item
    if not allocate_net(graph, findings, &net):
        return
    for node in range(graph.n):
        propagate(graph, &net, node, findings.largest_wanted())
        memcpy(net.all_off + node * graph.words, net.off, graph.words * sizeof(u64))
        if node < graph.n_decisive and not net.manner & STATIC and findings.add(net.conflict_cost):
            findings.kill(graph.option_of[node])
            if findings.keeps_notes:
                note_refutation(graph, findings, &net)
    if not net.manner & PEERS:
        for item in findings.rung.items[:findings.rung.n_items]:
            if graph.state.now.counts[item] > 1:
                report_cases(graph, findings, &net, item)


cdef bint allocate_net(Graph graph, Findings findings, Net* net) noexcept nogil:
    cdef size_t n = graph.n, words = graph.words, n_primary = graph.state.tables.matrix.n_primary
    cdef size_t n_events = 1
    cdef int item, count
    cdef Tally* blank
    for item in findings.rung.items[:findings.rung.n_items]:
        count = graph.state.now.counts[item]
        n_events += count + 1 + graph.state.tables.overlaps[item].count if count > 0 else 0
    net.all_off = <u64*>graph.reserve(RULE_TABLE, n * (words * sizeof(u64) + n * sizeof(uint16_t)))
    net.heap = <Event*>graph.reserve(
        RULE_QUEUE, (n_events + n) * sizeof(Event) + 2 * n_primary * sizeof(Tally)
    )
    if graph.is_out_of_memory:
        return False
    net.all_costs, net.causes = <uint16_t*>(net.all_off + n * words), net.heap + n_events
    net.blank = blank = <Tally*>(net.causes + n)
    net.tallies = blank + n_primary
    net.on, net.off = graph.scratch(ON), graph.scratch(OFF)
    net.manner = findings.rung.manner
    net.weak = graph.peers_rows if net.manner & PEERS else graph.rivals_rows
    for item in range(<int>n_primary):
        count = graph.state.now.counts[item]
        if not findings.allows(item) or net.manner & STATIC and count != 2:
            count = 2 * MAX_NODES  # so that it never runs low
        blank[item] = Tally(count, 0)
    return True


# ---- Propagation ----

cdef void propagate(Graph graph, Net* net, int assumed, int limit) noexcept nogil:
    cdef int words = graph.words
    cdef u64* fresh = graph.scratch(FRESH)
    cdef Event event
    memcpy(net.tallies, net.blank, graph.state.tables.matrix.n_primary * sizeof(Tally))
    fill_row(net.on, 0, words)
    fill_row(net.off, 0, words)
    net.assumed, net.cost = assumed, net.all_costs + <size_t>assumed * graph.n
    net.limit, net.conflict_cost, net.n_events = min(limit, MAX_COST), INT_MAX, 0
    push(net, Event(1, assumed, NONE, NONE))
    while net.n_events and net.heap[0].cost < net.limit:
        event = pop(net)
        if event.node == NONE:
            subtract(fresh, graph.members(event.cover), graph.members(event.item), words)
            subtract(fresh, fresh, net.off, words)
        elif has_bit(net.on, event.node):
            continue
        else:
            set_bit(net.on, event.node)
            subtract(fresh, net.weak + event.node * words, net.off, words)
        falsify(graph, net, fresh, &event)


cdef inline void falsify(
    Graph graph, Net* net, const u64* nodes, const Event* cause
) noexcept nogil:
    cdef int word, node, option, item, cost = cause.cost + 1
    cdef int n_primary = graph.state.tables.matrix.n_primary
    cdef const int* start_of = graph.state.start_of
    cdef Tally* tally
    cdef u64 bits
    for word in range(graph.words):
        bits = nodes[word]
        while bits:
            node = word * WORD + lowest_bit(bits)
            bits &= bits - 1
            set_bit(net.off, node)
            net.cost[node], net.causes[node], option = cost, cause[0], graph.option_of[node]
            if node == net.assumed:
                contradict(net, cost, NONE)
            for item in graph.state.item[start_of[option]:start_of[option + 1]]:
                if item >= n_primary:
                    continue
                tally = net.tallies + item
                tally.n_left -= 1
                tally.cost += cost
                if tally.n_left <= 1:
                    force(graph, net, item)
                if net.manner & OVERLAPS:
                    confine(graph, net, item, node)


cdef inline void force(Graph graph, Net* net, int item) noexcept nogil:
    """The one option that is left or, if none is, each in view of the others."""
    cdef Tally tally = net.tallies[item]
    cdef const u64* members = graph.members(item)
    cdef int word, node, cost
    cdef u64 bits
    if not tally.n_left:
        contradict(net, tally.cost, item)
        if net.blank[item].n_left == 1:  # there are no others, and costs must not fall
            return
    for word in range(graph.words):
        bits = members[word] & ~net.on[word] & ~(net.off[word] if tally.n_left else 0)
        while bits:
            node = word * WORD + lowest_bit(bits)
            bits &= bits - 1
            cost = tally.cost + 1 - (0 if tally.n_left else net.cost[node])
            push(net, Event(cost, node, item, NONE))


cdef void confine(Graph graph, Net* net, int item, int lost) noexcept nogil:
    """Find the overlaps that the item has just been confined to."""
    cdef const Overlaps* overlaps = graph.state.tables.overlaps + item
    cdef const u64* inside
    cdef int word, cover, cost, left = NONE
    cdef u64 bits
    if net.tallies[item].n_left > overlaps.most_shared:
        return
    if subtract(graph.scratch(OUTSIDE), graph.members(item), net.off, graph.words):
        left = first_node(graph.scratch(OUTSIDE))  # few overlaps hold even this one
    for cover in overlaps.others[:overlaps.count]:
        inside = graph.members(cover)
        if left != NONE and not has_bit(inside, left) or has_bit(inside, lost):
            continue
        if left == NONE and not meet(inside, graph.members(item), graph.words):
            continue
        subtract(graph.scratch(OUTSIDE), graph.members(item), inside, graph.words)
        cost = 1
        for word in range(graph.words):
            bits = graph.scratch(OUTSIDE)[word]
            if bits & ~net.off[word]:
                break
            while bits:
                cost += net.cost[word * WORD + lowest_bit(bits)]
                bits &= bits - 1
        else:
            push(net, Event(cost, NONE, item, cover))


cdef inline void contradict(Net* net, int cost, int emptied) noexcept nogil:
    if cost < net.conflict_cost and cost <= net.limit and not net.manner & STATIC:
        net.conflict_cost, net.limit, net.emptied = cost, cost, emptied


cdef inline void push(Net* net, Event event) noexcept nogil:
    cdef int k = net.n_events
    if event.cost >= net.limit:
        return
    net.n_events += 1
    while k and net.heap[(k - 1) // 2].cost > event.cost:
        net.heap[k] = net.heap[(k - 1) // 2]
        k = (k - 1) // 2
    net.heap[k] = event


cdef inline Event pop(Net* net) noexcept nogil:
    cdef Event cheapest = net.heap[0], last = net.heap[net.n_events - 1]
    cdef int k = 0, child = 1
    net.n_events -= 1
    while child < net.n_events:
        child += child + 1 < net.n_events and net.heap[child + 1].cost < net.heap[child].cost
        if net.heap[child].cost >= last.cost:
            break
        net.heap[k] = net.heap[child]
        k, child = child, 2 * child + 1
    net.heap[k] = last
    return cheapest


# ---- Conclusions, and their proofs ----

cdef void report_cases(Graph graph, Findings findings, Net* net, int item) noexcept nogil:
    cdef int* cases = graph.state.victims
    cdef int node, word, victim, cost, words = graph.words
    cdef int n_cases = list_bits(graph.members(item), words, cases)
    cdef u64* common = graph.scratch(IN_ALL_CASES)
    cdef u64 bits
    memcpy(common, graph.decisive, words * sizeof(u64))
    for node in cases[:n_cases]:
        if not intersect(common, common, net.all_off + node * words, words):
            return
    for word in range(words):
        bits = common[word]
        while bits:
            victim, cost = word * WORD + lowest_bit(bits), 0
            bits &= bits - 1
            for node in cases[:n_cases]:
                cost += net.all_costs[<size_t>node * graph.n + victim]
            if not findings.add(cost):
                continue
            findings.kill(graph.option_of[victim])
            findings.note(BASE, item, 0)
            for node in cases[:n_cases if findings.keeps_notes else 0]:
                propagate(graph, net, node, net.all_costs[<size_t>node * graph.n + victim])
                begin_proof(graph, findings, net)
                note_false(graph, findings, net, victim)


cdef void note_refutation(Graph graph, Findings findings, const Net* net) noexcept nogil:
    begin_proof(graph, findings, net)
    if net.emptied == NONE:
        note_false(graph, findings, net, net.assumed)
    else:
        note_others(graph, findings, net, Event(0, NONE, net.emptied, NONE))
        findings.note(EMPTIED, NONE, net.emptied)


cdef void begin_proof(Graph graph, Findings findings, const Net* net) noexcept nogil:
    fill_row(graph.scratch(NOTED_TRUE), 0, graph.words)
    fill_row(graph.scratch(NOTED_FALSE), 0, graph.words)
    set_bit(graph.scratch(NOTED_TRUE), net.assumed)
    findings.note(ASSUMED_TRUE, graph.option_of[net.assumed], NONE)


cdef void note_false(Graph graph, Findings findings, const Net* net, int node) noexcept nogil:
    cdef Event cause = net.causes[node]
    if has_bit(graph.scratch(NOTED_FALSE), node):
        return
    set_bit(graph.scratch(NOTED_FALSE), node)
    if cause.node == NONE:
        note_others(graph, findings, net, cause)
        findings.note(CROWDED_OUT, graph.option_of[node], cause.item)
        return
    if not has_bit(graph.scratch(NOTED_TRUE), cause.node):
        set_bit(graph.scratch(NOTED_TRUE), cause.node)
        note_others(graph, findings, net, cause)
        findings.note(FORCED, graph.option_of[cause.node], cause.item)
    findings.note(EXCLUDED, graph.option_of[node], graph.option_of[cause.node])


cdef void note_others(Graph graph, Findings findings, const Net* net, Event event) noexcept nogil:
    """Why the options of the event's item are false, but for those that it leaves."""
    cdef int word, node
    cdef u64 bits
    for word in range(graph.words):
        bits = graph.members(event.item)[word]
        if event.cover != NONE:
            bits &= ~graph.members(event.cover)[word]
        while bits:
            node = word * WORD + lowest_bit(bits)
            bits &= bits - 1
            if node != event.node:
                note_false(graph, findings, net, node)
