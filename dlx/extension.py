"""The one door for a package that builds on `dlx`, as `sudoku` does.

Such a package imports `dlx` and this module, and nothing else; extension.pxd is the compiled half.
These names serve packages that are released together with `dlx`, and may change in any version.
"""

from typing import TYPE_CHECKING

from dlx.driver.monitor import REPORT_SECONDS, Monitor, Reporter
from dlx.driver.workers import Check, in_chunks, side_by_side
from dlx.engines.jobs import Jobs
from dlx.model.definition import define_numbered
from dlx.model.matrix import Matrix
from dlx.model.network.network import Network, TooLarge
from dlx.problem import Problem
from dlx.queries.batch import DEFERRED, PENDING, BatchSolver
from dlx.queries.planner import ENGINES, MIN_LANE_JOBS, SEARCH_ENGINES, require
from dlx.support.arguments import at_least, checked_timeout, integer
from dlx.support.lazy import exports

__all__ = [
    "DEFERRED",
    "ENGINES",
    "MIN_LANE_JOBS",
    "NOT_UTF8",
    "PENDING",
    "REPORT_SECONDS",
    "SEARCH_ENGINES",
    "Action",
    "Automaton",
    "BatchSolver",
    "Check",
    "Claim",
    "Condition",
    "Console",
    "Deducer",
    "Deduction",
    "DistinctSum",
    "Exit",
    "Family",
    "Inference",
    "Jobs",
    "Ladder",
    "Manner",
    "Matrix",
    "Monitor",
    "Network",
    "OneOfSets",
    "Relation",
    "Reporter",
    "Rule",
    "Rung",
    "SetCovers",
    "Sum",
    "TooLarge",
    "Walk",
    "WeightedSet",
    "add_count_flags",
    "add_search_flags",
    "at_least",
    "checked_timeout",
    "exit_status_of",
    "exports",
    "first_on_network",
    "in_chunks",
    "integer",
    "keywords",
    "matrix_of",
    "natural",
    "output_file",
    "positive",
    "possible_values",
    "problem_of_matrix",
    "propagator_of",
    "reason_for",
    "replacing",
    "require",
    "side_by_side",
    "why_not_text",
]

if TYPE_CHECKING:
    from dlx.cli.console import Action, Console, Exit, exit_status_of, reason_for
    from dlx.cli.flags import add_count_flags, add_search_flags, keywords, natural, positive
    from dlx.engines.deduction.deducer import Deducer, Ladder, Walk
    from dlx.engines.deduction.family import Family
    from dlx.engines.deduction.rungs import Claim, Deduction, Inference, Manner, Rule, Rung
    from dlx.engines.domains.contender import propagator_of
    from dlx.engines.set_covers import SetCovers, WeightedSet
    from dlx.model.network.conditions import (
        Automaton,
        Condition,
        DistinctSum,
        OneOfSets,
        Relation,
        Sum,
    )
    from dlx.queries.backbone import possible_values
    from dlx.queries.listing import first_on_network
    from dlx.support.files import output_file, replacing
    from dlx.support.sources import NOT_UTF8, why_not_text
else:
    __getattr__, __dir__ = exports(
        __name__,
        Automaton="dlx.model.network.conditions",
        Condition="dlx.model.network.conditions",
        DistinctSum="dlx.model.network.conditions",
        OneOfSets="dlx.model.network.conditions",
        Relation="dlx.model.network.conditions",
        Sum="dlx.model.network.conditions",
        first_on_network="dlx.queries.listing",
        possible_values="dlx.queries.backbone",
        propagator_of="dlx.engines.domains.contender",
        SetCovers="dlx.engines.set_covers",
        WeightedSet="dlx.engines.set_covers",
        Action="dlx.cli.console",
        Console="dlx.cli.console",
        Exit="dlx.cli.console",
        exit_status_of="dlx.cli.console",
        reason_for="dlx.cli.console",
        add_count_flags="dlx.cli.flags",
        add_search_flags="dlx.cli.flags",
        keywords="dlx.cli.flags",
        natural="dlx.cli.flags",
        positive="dlx.cli.flags",
        output_file="dlx.support.files",
        Deducer="dlx.engines.deduction.deducer",
        Family="dlx.engines.deduction.family",
        Claim="dlx.engines.deduction.rungs",
        Deduction="dlx.engines.deduction.rungs",
        Inference="dlx.engines.deduction.rungs",
        Ladder="dlx.engines.deduction.deducer",
        Manner="dlx.engines.deduction.rungs",
        Rule="dlx.engines.deduction.rungs",
        Rung="dlx.engines.deduction.rungs",
        Walk="dlx.engines.deduction.deducer",
        replacing="dlx.support.files",
        NOT_UTF8="dlx.support.sources",
        why_not_text="dlx.support.sources",
    )


def problem_of_matrix(matrix: Matrix) -> Problem:
    """The problem of a matrix without bounds. Items and colors are named by their numbers."""
    return Problem._of_definition(define_numbered(matrix))


def matrix_of(problem: Problem) -> Matrix:
    return problem._matrix
