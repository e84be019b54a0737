"""The cheapest solutions, by branch and bound.

Costs are compared exactly, as integers; a float stands for the decimal that it prints as. The
kernel works on costs rounded down to fit a word, so its bounds never cut off a solution.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import chain
from math import gcd, lcm

from dlx.building import reordered
from dlx.crew import Crew, Literals, Solution
from dlx.engines import kernels
from dlx.errors import SearchTimeout
from dlx.kernels.matrix import Matrix
from dlx.kernels.prices import MAX_TOTAL, Prices
from dlx.kernels.search import Search
from dlx.watch import Watch

SPARE_TIES = 16  # up to this many more ties than needed are cheaper to list than to search twice

Ranked = list[tuple[int, tuple[int, ...]]]


def cheapest(
    matrix: Matrix,
    literals: Literals,
    costs: Sequence[float],
    k: int,
    labeled: Callable[[Iterable[int]], Solution],
    watch: Watch,
) -> list[tuple[float, Solution]]:
    has_floats = any(isinstance(cost, float) for cost in costs)
    exact = [Fraction(repr(cost)) for cost in costs] if has_floats else list(map(int, costs))
    denominator = lcm(*(cost.denominator for cost in exact))
    units = [cost.numerator * (denominator // cost.denominator) for cost in exact]
    unit = gcd(*units) or 1
    auction = _Auction(matrix, literals, [cost // unit for cost in units], k, watch)

    def result() -> list[tuple[float, Solution]]:
        return [
            (cost * unit / denominator if has_floats else cost * unit, labeled(options))
            for cost, options in sorted(auction.best)[:k]
        ]

    try:
        if k:
            auction.run()
    except SearchTimeout as timeout:
        timeout.partial = result()
        raise
    return result()


class _Auction:
    def __init__(
        self, matrix: Matrix, literals: Literals, costs: list[int], k: int, watch: Watch
    ) -> None:
        self.costs, self.k, self.watch = costs, k, watch
        size = 16 * (matrix.n_entries + matrix.n_items + matrix.n_options + 1)
        self.shift = (MAX_TOTAL // size).bit_length() - max(map(abs, costs), default=0).bit_length()
        dropped = [~literal for literal in literals if literal < 0]
        self.prices = Prices(matrix, list(map(self.scaled, costs)), dropped)
        self.matrix = reordered(matrix, self.prices.order)
        place = {option: index for index, option in enumerate(self.prices.order)}
        self.literals = tuple(place[x] if x >= 0 else ~place[~x] for x in literals)
        self.best: Ranked = []
        self.ceiling: int | None = None

    def scaled(self, cost: int) -> int:
        return cost << self.shift if self.shift >= 0 else cost >> -self.shift

    def new_crew(self) -> Crew:
        def new_search() -> Search:
            search = Search(*kernels(self.matrix, self.watch.engine), prices=self.prices)
            if self.ceiling is not None:
                search.ceiling = self.scaled(self.ceiling)
            return search

        return Crew(new_search, [(self.literals, 1.0)], self.watch, tuple(self.prices.order))

    def ranked(self, solution: Solution) -> tuple[int, tuple[int, ...]]:
        options = tuple(sorted(solution))  # type: ignore[type-var]
        return sum(self.costs[option] for option in options), options  # type: ignore

    def run(self) -> None:
        """Find the k-th least cost in any order, and settle a flood of ties in tree order."""
        crew = self.new_crew()
        while crew.pieces:
            crew.wanted = max(1, self.k - len(self.best), self.k // 8)
            crew.work_shift()
            self.admit(map(self.ranked, crew.collect()))
            if self.ceiling is not None:
                for search in crew.searches:
                    search.ceiling = self.scaled(self.ceiling)
            if crew.pieces:
                self.watch.check(None, crew.count, crew.fraction)
        if len(self.best) > self.k + SPARE_TIES:
            self.settle_ties()

    def admit(self, found: Iterable[tuple[int, tuple[int, ...]]]) -> None:
        self.best += found
        if len(self.best) >= self.k:
            self.best.sort()
            last = self.best[self.k - 1][0]
            self.best = [
                entry for entry in self.best[: self.k + SPARE_TIES + 1] if entry[0] <= last
            ]
            self.ceiling = last - (len(self.best) > self.k + SPARE_TIES)

    def settle_ties(self) -> None:
        self.ceiling = self.best[self.k - 1][0]
        best = [entry for entry in self.best if entry[0] < self.ceiling]
        for entry in map(self.ranked, chain.from_iterable(self.new_crew().batches(None, int))):
            if entry[0] == self.ceiling:
                best.append(entry)
                if len(best) == self.k:
                    break
        self.best = best
