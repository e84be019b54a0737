"""A race that begins at once and changes turns at every node, so that small problems reach it."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

HASTY = {
    "dlx.queries.planner.HEAD_START": 0,
    "dlx.queries.planner.HEAD_START_AN_ENTRY": 0,
    "dlx.queries.planner.LIBRARY_DELAY": 1,
    "dlx.queries.planner.MODULAR_DELAY": 1,
    "dlx.queries.planner.SUBMATRIX_WORK": 1,
    "dlx.queries.planner.MAX_PARTS": 2,
    "dlx.queries.planner.OPTION_WORK": 0,
    "dlx.queries.planner.COST_HEAD_START": 0,
    "dlx.queries.planner.OPEN_PASS_TRIAL": 0,
    "dlx.queries.planner.ANY_SOLUTION_DELAY": 1,
    "dlx.engines.costs.passes.TURN_WORK": 0,
    "dlx.driver.race.PRODUCTIVE_DISCOUNT": 1,
    "dlx.engines.tree.contender.TURN_WORK": 0,
    "dlx.engines.weighted.reduction.PASS_WORK": 0,
    "dlx.engines.weighted.contender.PASS_WORK": 0,
    "dlx.engines.weighted.contender.FIRST_RUN": 1,
}


@contextmanager
def hasty(**more):
    """Keywords set constants of dlx.driver.merging."""
    settings = HASTY | {f"dlx.driver.merging.{name}": value for name, value in more.items()}
    with ExitStack() as stack:
        for name, value in settings.items():
            stack.enter_context(patch(name, value))
        yield
