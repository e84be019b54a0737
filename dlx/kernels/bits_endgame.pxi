# Counting the solutions of a sub-problem that fits in one word.
#
# Here a mispredicted jump costs more than a node does. So the items are put in a fixed order, and
# the nodes are expanded a batch at a time by a loop without jumps. That visits solutions in an
# order of its own, which a count does not show.

cdef enum:
    BATCH = 128
    ENDGAME_NODE_WORK = 6


cdef struct State:
    u64 live
    u64 needy  # bit k is the k-th item in the fixed order


cdef struct Endgame:
    u64 column[65]  # in the fixed order; column[64] is empty
    State spared[64]  # what remains after taking each option
    State children[2 * BATCH + 1]
    # A batch adds at most BATCH states, each with fewer live options than its parent.
    State stack[66 * BATCH]


cdef State set_up_endgame(
    Endgame* game, const Table* table, const Wiring* wiring, u64 live
) noexcept nogil:
    """Order the items so that each has the fewest options that the ones before it leave alone."""
    cdef int k, j, e, best, key, option, count = 0
    cdef u64 rest, killed, fresh = live
    for k in range(table.first_bounded):
        game.column[count] = table.rows[k] & live
        count += game.column[count] != 0
    game.column[64] = 0
    rest = live
    while rest:
        k = lowest_bit(rest)
        rest &= rest - 1
        option, killed = table.option[k], 0
        for e in range(wiring.fire_start[option], wiring.fire_start[option + 1]):
            killed |= table.rows[place_of(table, wiring.fire[e])]
        game.spared[k] = State(~killed, ~<u64>0)
    for k in range(count):
        best = INT_MAX
        for j in range(k, count):
            key = popcount(game.column[j] & fresh) << 8 | j
            best = min(best, key)
        rest = game.column[best & 255]
        game.column[best & 255] = game.column[k]
        game.column[k] = rest
        fresh &= ~rest
        while rest:
            game.spared[lowest_bit(rest)].needy &= ~bit(k)
            rest &= rest - 1
    return State(live, ~<u64>0 >> (64 - count))


cdef i64 play_endgame(Endgame* game, State root, Path* path, i64 budget) noexcept nogil:
    """Each state on the stack has a live option in its first needy item."""
    cdef int k, size, top = 1
    cdef i64 solutions = 0, nodes = 0
    cdef u64 choices, others
    cdef State state, spared
    cdef State* child
    game.stack[0] = root
    while top and nodes * ENDGAME_NODE_WORK <= budget:
        size = min(top, BATCH)
        top -= size
        nodes += size
        child = game.children
        for k in range(top, top + size):
            state = game.stack[k]
            choices = game.column[lowest_bit(state.needy)] & state.live
            others = choices & (choices - 1)
            child[0] = State(state.live ^ choices ^ others, state.needy)
            child += others != 0
            spared = game.spared[lowest_bit(choices)]
            state = State(state.live & spared.live, state.needy & spared.needy)
            child[0] = state
            child += game.column[lowest_bit_or_64(state.needy)] & state.live != 0
            solutions += state.needy == 0
        memcpy(game.stack + top, game.children, (child - game.children) * sizeof(State))
        top += child - game.children
        path.work += 40
    path.nodes += nodes
    path.work += nodes * ENDGAME_NODE_WORK
    return -1 if top else solutions
