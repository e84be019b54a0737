"""From a problem's costs to a search in integers, and from its standings back."""

from collections.abc import Callable, Generator, Iterable, Sequence
from math import inf
from typing import TypeVar

from dlx.driver.monitor import Monitor
from dlx.engines.costs.relaxation import FULL_ASCENT, Costs, ascended
from dlx.engines.costs.standings import Standings
from dlx.engines.turns import TURN_WORK, Turn
from dlx.engines.weighted.reduction import reduced
from dlx.errors import SearchTimeout
from dlx.model.literals import Literals, Solution
from dlx.model.matrix import Matrix
from dlx.queries.cheapest.branch_and_bound import BranchAndBound
from dlx.queries.cheapest.rounds import run_race
from dlx.queries.cheapest.units import Units

T = TypeVar("T")


def cheapest(
    matrix: Matrix,
    literals: Literals,
    costs: Sequence[float],
    k: int,
    labeled: Callable[[Iterable[int]], Solution],
    monitor: Monitor,
) -> list[tuple[float, Solution]]:
    try:
        units = Units(costs, monitor)
        reduction = _result_of(reduced(matrix, literals, monitor.engine), monitor) if k else None
    except SearchTimeout as timeout:
        timeout.partial, timeout.bound = [], -inf
        raise
    if reduction is None:
        return []
    forced, residual = reduction
    options = residual.options
    part = residual.submatrix(options)
    standings = Standings(Costs(part, [units.counts[option] for option in options]), k)
    fixed = sum(units.counts[option] for option in forced)

    def results() -> list[tuple[float, Solution]]:
        lifted = [
            (c, sorted([*forced, *(options[o] for o in cover)])) for c, cover in standings.best
        ]
        return [(units.cost_of(fixed + cost), labeled(cover)) for cost, cover in sorted(lifted)]

    def cost_range() -> tuple[float | None, float]:
        best = units.cost_of(fixed + standings.best[0][0]) if standings.best else None
        return best, units.cost_of(fixed + standings.bound)

    monitor.cost_range = cost_range
    try:
        if not options:
            standings.admit([()])
        elif monitor.engine in ("links", "bits"):
            _by_the_tree(part, standings, monitor)
        else:
            run_race(part, standings, monitor)
    except SearchTimeout as timeout:
        timeout.partial, timeout.bound = results(), cost_range()[1]
        raise
    return results()


def _by_the_tree(matrix: Matrix, standings: Standings, monitor: Monitor) -> None:
    costs = standings.costs
    relaxation = _result_of(ascended(matrix, costs, FULL_ASCENT), monitor)
    standings.floor = costs.least(relaxation.base)
    search = BranchAndBound(matrix, costs, relaxation, standings.k, monitor)
    while True:
        search.advance()
        standings.best = search.best[: standings.k]
        if search.is_done:
            break
        monitor.check(None, search.scheduler.count, search.scheduler.fraction)
    search.settle_ties()
    standings.best = search.best[: standings.k]


def _result_of(steps: Generator[Turn, None, T], monitor: Monitor) -> T:
    """Of a step before the search, which heeds the clock once it has proved long."""
    work = 0
    try:
        while True:
            work += next(steps).work
            if work > TURN_WORK:
                monitor.check_setup()
    except StopIteration as end:
        result: T = end.value
        return result
