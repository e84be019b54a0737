"""The invariants in a race. They can only show that there is no solution."""

from dlx.engines.modular.invariants import Invariants
from dlx.engines.turns import TURN_WORK, Contender, Turn
from dlx.model.matrix import Matrix

MAX_COLUMNS = 4096  # which take 64 MiB, and up to a minute
# Most problems have a solution, and most proofs take under a millisecond.
SHORT_WORK, HANDICAP, LONG_HANDICAP = 1_000_000, 8, 32
WEIGHT_WORK = 3  # to touch its memory for the first time


def modular_turns(matrix: Matrix) -> Contender:
    """First by the number of items alone. Without a proof, it leaves the race with no successor."""
    spent = 0

    def turn_of(work: int) -> Turn:
        nonlocal spent
        spent += work
        return Turn("modular", work + 1, handicap=HANDICAP if spent < SHORT_WORK else LONG_HANDICAP)

    for most_columns in 1, MAX_COLUMNS:
        yield turn_of(WEIGHT_WORK * min(most_columns, matrix.n_primary) ** 2)
        invariants, is_refuted = Invariants(matrix, most_columns), None
        while is_refuted is None:
            work = invariants.work
            if is_refuted := invariants.step(TURN_WORK // 4):
                return None
            yield turn_of(invariants.work - work)
    return []
