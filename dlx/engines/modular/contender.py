"""The invariants in a race. They can only show that there is no solution."""

from dlx.engines.modular.invariants import Invariants
from dlx.engines.turns import TURN_WORK, Contender, Turn
from dlx.model.matrix import Matrix

MAX_COLUMNS = 4096  # which take 64 MiB, and up to a minute
HANDICAP = 8  # most problems have a solution, and a proof seldom takes more than milliseconds


def modular_turns(matrix: Matrix) -> Contender:
    """First by the number of items alone. Without a proof, it leaves the race with no successor."""
    for most_columns in 1, MAX_COLUMNS:
        invariants, is_refuted = Invariants(matrix, most_columns), None
        while is_refuted is None:
            work = invariants.work
            is_refuted = invariants.step(TURN_WORK // 4)
            if is_refuted:
                yield Turn("modular", 1)
                return None
            yield Turn("modular", invariants.work - work + 1, handicap=HANDICAP)
    return []
