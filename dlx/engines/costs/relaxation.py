"""Lower bounds on cost, by Lagrangian relaxation.

Each item is taxed, and an option's net cost is its cost less the taxes of its items. A solution
then costs the taxes that it must pay anyway plus its options' net costs. Any taxes give a valid
bound, and integer arithmetic keeps it exact, wherever the taxes come from.
"""

from array import array
from collections.abc import Generator, Iterable

from dlx.engines.costs.ascent import Ascent
from dlx.engines.turns import TURN_WORK, Relaxation, Turn
from dlx.model.matrix import Matrix

# With taxes of up to MAX_TAX times the largest cost, no sum of scaled costs passes 2**60.
MAX_TAX = 128
SUM_BITS = 52

ROUND_WORK = 3  # of the ascent, for each entry
# The bound gains little from more rounds than this, or than a quarter of a small problem's entries.
MAX_ROUNDS = 1000
FULL_ASCENT = 90_000_000  # work


class Costs:
    """Integer costs of any size, and their copy in machine words.

    The copy is scaled by a power of two and rounded down, so its bounds never cut off a solution.
    """

    def __init__(self, matrix: Matrix, exact: list[int]) -> None:
        self.exact, self.largest = exact, max(max(exact, default=0), -min(exact, default=0))
        self.most = sum(filter((0).__lt__, exact))  # that any solution may cost
        size = matrix.n_entries + matrix.n_items + matrix.n_options + 1
        self.shift = SUM_BITS - size.bit_length() - self.largest.bit_length()
        up, down = max(0, self.shift), max(0, -self.shift)
        self.scaled = array("q", [cost << up >> down for cost in exact])

    def of(self, options: Iterable[int]) -> int:
        return sum(map(self.exact.__getitem__, options))

    def scale(self, cost: int) -> int:
        return cost << self.shift if self.shift >= 0 else cost >> -self.shift

    def least(self, scaled: int) -> int:
        """The least cost of a solution whose scaled cost is at least this."""
        return -(-scaled >> self.shift) if self.shift >= 0 else scaled << -self.shift


def ascended(matrix: Matrix, costs: Costs, work: int) -> Generator[Turn, None, Relaxation]:
    """The best relaxation that about this much work finds."""
    round_work = ROUND_WORK * (matrix.n_entries + matrix.n_items + 1)
    rounds = min(MAX_ROUNDS, work // round_work, 20 + matrix.n_entries // 4)
    ascent = Ascent(matrix, costs.scaled, rounds)
    step = max(1, TURN_WORK // round_work)
    for done in range(0, rounds, step):
        ascent.climb(min(step, rounds - done))
        yield Turn("bits", round_work * min(step, rounds - done))
    return Relaxation(*ascent.finish())
