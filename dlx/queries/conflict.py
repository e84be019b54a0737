"""Why there is no solution: a minimal set of items that cannot all be covered.

An item outside the set may stay uncovered, but keeps its upper bound. So a larger set is never
easier to cover, and a minimal one can be found by leaving items out.
"""

from array import array

from dlx.driver.monitor import Monitor
from dlx.errors import SearchTimeout
from dlx.model.literals import Literals
from dlx.model.matrix import Matrix
from dlx.queries.listing import first_solutions
from dlx.queries.rotation import Rotation


def conflict(matrix: Matrix, literals: Literals, monitor: Monitor) -> list[int] | None:
    """On a timeout, `partial` is the smallest conflict so far, or None if none is proved."""
    core: list[int] | None = None

    def cover_of(items: list[int]) -> list[int] | None:
        monitor.check_setup()
        options, relaxed, own_literals = _relaxed(matrix, literals, items, monitor)
        found = first_solutions(relaxed, own_literals, 1, monitor)
        return [options[index] for index in found[0]] if found else None

    try:
        if first_solutions(matrix, literals, 1, monitor):
            return None
        needy = (item for item in range(matrix.n_primary) if matrix.lows[item])
        # A short reason is the most useful, and most likely among the items with the least choice.
        core = sorted(
            monitor.checking(needy),
            key=lambda item: matrix.length_of(item) - matrix.lows[item],
        )
        size = 0
        while size < len(core) and cover_of(core[:size]) is not None:
            size = 2 * size or 1
        del core[size:]
        needed: set[int] = set()
        undecided, step = core, max(1, len(core) // 4)  # the step grows while items prove needless
        while undecided:
            step = min(step, len(undecided))
            if (cover := cover_of(rest := [*undecided[:-step], *needed])) is None:
                core, undecided, step = rest, undecided[:-step], 2 * step
            elif step > 1:
                step //= 2
            else:
                rotation = Rotation(matrix, literals, set(core), cover)
                for item in rotation.needed_from(undecided[-1], needed):
                    monitor.check_setup()
                    needed.add(item)
                undecided = [item for item in undecided if item not in needed]
    except SearchTimeout as timeout:
        timeout.partial = None if core is None else sorted(core)
        raise
    return sorted(core)


def _relaxed(
    matrix: Matrix, literals: Literals, items: list[int], monitor: Monitor
) -> tuple[list[int], Matrix, Literals]:
    """The options that can help to cover only these items, and that problem on them."""
    included = {literal for literal in literals if literal >= 0}
    options, lows = set(included), array("i", [0]) * matrix.n_primary
    for item in monitor.checking(items):
        options.update(matrix.options_of(item))
        lows[item] = matrix.lows[item]
    excluded = {~literal for literal in literals if literal < 0}
    kept = sorted(included) + sorted(options - included - excluded)
    clashes = [~index for index, option in enumerate(kept[: len(included)]) if option in excluded]
    return kept, matrix.with_options(kept, lows), (*range(len(included)), *clashes)
