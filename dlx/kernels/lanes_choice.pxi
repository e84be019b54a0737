# Where a stalled lane branches: on the item with two live options that kills the most on both
# sides. A victim counts twice if it lies in such an item itself, since its death forces an option.
#
# Scores are bytes, so a pass serves one of the eight lanes that share each byte of a vector.
# They saturate, which can spoil a choice but never an answer.

cdef struct Score:
    vec weight  # 0 if the option is dead
    vec victims


cdef struct Size:
    vec pair  # the item has exactly two live options
    vec open  # two or more


cdef struct Chooser:
    int n_options
    const Row* rows
    const Run* items
    const Run* slabs
    vec* paired  # for each option: it lies in an item with two live options
    Size* sizes
    Score* scores


cdef struct Best:
    vec key
    vec item[3]  # the item's number, a byte at a time


cdef inline Score* score_at(const void* scores, unsigned offset) noexcept nogil:
    return <Score*>(<char*>scores + offset)


cdef inline void measure_run(Chooser chooser, const Run* run, int length, Size* size) noexcept nogil:
    cdef const unsigned* options = run.options
    cdef vec live, once, twice, thrice
    cdef int item, k
    for item in range(run.count):
        once = twice = thrice = splat(0)
        for k in range(length):
            live = row_at(chooser.rows, options[k]).live
            thrice |= twice & live
            twice |= once & live
            once |= live
        size[item].pair, size[item].open = twice & ~thrice, twice
        for k in range(length):
            (<vec*>(<char*>chooser.paired + options[k] // 2))[0] |= twice & ~thrice
        options += length


cdef void measure_items(const Chooser* chooser) noexcept nogil:
    cdef const Run* run = chooser.items
    cdef Size* size = chooser.sizes
    memset(chooser.paired, 0, chooser.n_options * sizeof(vec))
    while run.count and run.is_primary:
        if run.length == 9:
            measure_run(chooser[0], run, 9, size)
        else:
            measure_run(chooser[0], run, run.length, size)
        size += run.count
        run += 1


cdef inline void tally_run(Score* scores, const Run* run, int length, bint shared) noexcept nogil:
    """Credit each option with the weight in its item; take back what two items share."""
    cdef const unsigned* options = run.options
    cdef vec total
    cdef Score* score
    cdef int _, k
    for _ in range(run.count * run.height * run.width):
        total = splat(0)
        for k in range(length):
            total = add_bytes(total, score_at(scores, options[k]).weight)
        for k in range(length):
            score = score_at(scores, options[k])
            score.victims = (
                subtract_bytes(score.victims, total) if shared else add_bytes(score.victims, total)
            )
        options += length


cdef inline vec flag(vec bits, vec chosen) noexcept nogil:
    return equal_bytes(bits & chosen, chosen)


cdef inline void rank_run(
    Score* scores, const Run* run, int length, const Size* size, int first, vec chosen, Best* best
) noexcept nogil:
    cdef const unsigned* options = run.options
    cdef vec total, most, victims, key, keep
    cdef Best so_far = best[0]
    cdef int item, k
    for item in range(run.count):
        total = most = splat(0)
        for k in range(length):
            victims = score_at(scores, options[k]).victims
            total = add_bytes(total, victims)
            most = max_bytes(most, victims)
        # With the weaker side counted twice, this ranks much like the product of the two.
        key = add_bytes(add_bytes(total, subtract_bytes(total, most)), splat_byte(64))
        keep = flag(size[item].pair, chosen)
        key = key & keep | max_bytes(splat_byte(1), ~total >> 2 & splat_byte(63)) & ~keep
        key &= flag(size[item].open, chosen)
        keep = equal_bytes(max_bytes(key, so_far.key), so_far.key)
        so_far.key = max_bytes(key, so_far.key)
        for k in range(3):
            so_far.item[k] = so_far.item[k] & keep | splat_byte((first + item) >> 8 * k) & ~keep
        options += length
    best[0] = so_far


cdef void choose(const Chooser* chooser, vec chosen, Best* best) noexcept nogil:
    """Find the best item for the lane whose bit is set in each byte of `chosen`."""
    cdef Score* scores = chooser.scores
    cdef const Row* rows = chooser.rows
    cdef const vec* paired = chooser.paired
    cdef const Run* run = chooser.items
    cdef vec one = splat_byte(1)
    cdef int option, first = 0, n_options = chooser.n_options
    for option in range(n_options):
        scores[option].weight = flag(rows[option].live, chosen) & add_bytes(
            one, min_bytes(paired[option] & chosen, one)
        )
        scores[option].victims = splat(0)
    while run.count:
        if run.length == 9:
            tally_run(scores, run, 9, False)
        else:
            tally_run(scores, run, run.length, False)
        run += 1
    run = chooser.slabs
    while run.count:
        if run.length == 3:
            tally_run(scores, run, 3, True)
        else:
            tally_run(scores, run, run.length, True)
        run += 1
    for option in range(n_options):
        scores[option].victims &= flag(rows[option].live, chosen)
    run = chooser.items
    memset(best, 0, sizeof(Best))
    while run.count and run.is_primary:
        if run.length == 9:
            rank_run(scores, run, 9, chooser.sizes + first, first, chosen, best)
        else:
            rank_run(scores, run, run.length, chooser.sizes + first, first, chosen, best)
        first += run.count
        run += 1
