"""One instance of HiGHS, which works in turns."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf
from typing import Any

import highspy
import numpy as np
from numpy.typing import ArrayLike, NDArray

from dlx.engines.background import Channel
from dlx.engines.linear.program import Integers, Program
from dlx.engines.turns import TURN_WORK, Turn
from dlx.model.literals import Cover
from dlx.model.matrix import Matrix
from dlx.support.headroom import Headroom

# Work, as fitted to rosters, packings, colorings and crew schedules.
SETUP_WORK = 300  # for each entry
ITERATION_WORK = 16_000
ITERATION_ENTRY_WORK = 3
ITERATION_ROW_WORK = 10
ROUND_SETUPS = 16  # a round at the root of a MIP costs about so many, and one relaxation
PRESOLVE_WORK = 100  # for each entry and each option of its item...
PRESOLVE_LENGTH = 200  # ...up to so many
NODE_ITERATIONS = 50
RUN_ITERATIONS = 10
BYTES_AN_ENTRY = 1000

TOLERANCE = 1e-6  # HiGHS's own, for taking a value as whole
# One thread and no time limit keep HiGHS deterministic.
OPTIONS = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "mip_abs_gap": 0.0}


class Abandoned(Exception):
    """Nobody waits for the answer any more."""


class Session:
    def __init__(
        self, matrix: Matrix, channel: Channel, objective: NDArray[np.float64] | None = None
    ) -> None:
        headroom = Headroom()
        headroom.require(BYTES_AN_ENTRY * matrix.n_entries)
        self.channel, self.program = channel, Program(matrix)
        self.highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        self.set(**OPTIONS)
        channel.check = headroom.require
        # Between its callbacks, HiGHS looks at the time limit alone.
        channel.interrupt = lambda: self.set(time_limit=0.0)
        self.program.load_into(self.highs, objective)
        entries, rows = len(self.program.rows), len(self.program.lows)
        self.iteration_work = (
            ITERATION_WORK + ITERATION_ENTRY_WORK * entries + ITERATION_ROW_WORK * rows
        )
        self.setup_work = SETUP_WORK * entries
        self.has_objective, self.handicap = objective is not None, 1
        self.iterations = self.first_iterations = 0
        self.work, self.nodes = self.setup_work, 0  # in this turn
        self.covers: list[Cover] = []
        self.is_tentative = False

    def set(self, **options: object) -> None:
        for name, value in options.items():
            self.highs.setOptionValue(name, value)

    def try_end_turn(self, **news: Any) -> bool:
        """False if the search is abandoned. A callback must not raise through HiGHS."""
        turn = Turn("linear", self.work + 1, self.covers, self.nodes, self.handicap, **news)
        self.work, self.nodes, self.covers = 0, 0, []
        return self.channel.end_turn(turn)

    def end_turn(self, **news: Any) -> None:
        if not self.try_end_turn(**news):
            raise Abandoned

    def is_vague(self) -> bool:
        """Whether most of what the relaxation takes, it takes only in part."""
        point = self.point
        return bool(2 * (point > 1 - TOLERANCE).sum() < (point > TOLERANCE).sum())

    def is_refuted(self) -> bool:
        """Whether integers confirm that the relaxation is infeasible."""
        _, has_ray, ray = self.highs.getDualRay()
        return bool(has_ray) and self.program.is_refuted_by(np.array(ray))

    def rule_out(self, cover: Cover) -> None:
        """Only under bounds can one solution hold another."""
        matrix = self.program.matrix
        values = np.full(matrix.n_options, -1.0 if matrix.is_bounded else 0.0)
        values[list(cover)] = 1
        columns = np.flatnonzero(values)
        self.limit(columns, values[columns], len(cover) - 1)

    def fix_by_reduced_cost(self, net: Integers, taxes: Integers, gap: int) -> None:
        """Hold each option and row at its cheap end, if one step from there costs over the gap."""
        columns, rows = (np.flatnonzero(np.abs(prices) > gap) for prices in (net, taxes))
        ends = (net[columns] < 0).astype(np.float64)
        self.highs.changeColsBounds(len(columns), columns, ends, ends)
        for row in rows.tolist():
            end = self.program.lows[row] if taxes[row] > 0 else self.program.highs[row]
            self.highs.changeRowBounds(row, end, end)

    def rule_out_dominated(self, cover: Cover, costs: list[int]) -> None:
        """Leave the solutions that hold some positive cost less often, or a negative one more."""
        alike, held = defaultdict(list), Counter(costs[option] for option in cover)
        for option, cost in enumerate(costs):
            if cost < 0 or (cost and held[cost]):
                alike[cost].append(option)
        ways: dict[int, int] = {}  # to differ: a column with -1 must be 0, or one with 1 be 1
        for cost, options in alike.items():
            sign, n = 1 if cost < 0 else -1, len(options)
            room = n - held[cost] if cost < 0 else held[cost]
            if room and n == 1:
                ways[options[0]] = sign
            elif room:
                ways[switch := self._new_switch()] = 1
                self.limit([*options, switch], [-sign] * n + [n - room + 1], n * (cost > 0))
        signs = list(ways.values())
        self.limit(list(ways), [-sign for sign in signs], signs.count(-1) - 1)

    def weigh(self, weights: Sequence[int]) -> None:
        """Set the objective."""
        n = len(weights)
        self.highs.changeColsCost(n, np.arange(n), np.array(weights, np.float64))

    def limit(self, columns: ArrayLike, weights: ArrayLike, most: int) -> None:
        """Add a row."""
        values = np.array(weights, np.float64)
        self.highs.addRow(-np.inf, most, len(values), np.array(columns, np.int32), values)

    def _new_switch(self) -> int:
        column: int = self.highs.getNumCol()
        self.highs.addVar(0, 1)
        self.highs.changeColIntegrality(column, highspy.HighsVarType.kInteger)
        return column

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """Rows and columns that are added meanwhile go again."""
        highs = self.highs
        n_rows, n_columns = highs.getNumRow(), highs.getNumCol()
        was_tentative, self.is_tentative = self.is_tentative, True
        yield
        self.is_tentative = was_tentative
        rows = np.arange(n_rows, highs.getNumRow())
        columns = np.arange(n_columns, highs.getNumCol())
        highs.deleteRows(len(rows), rows)
        highs.deleteCols(len(columns), columns)

    @property
    def point(self) -> NDArray[np.float64]:
        return np.array(self.highs.getSolution().col_value)

    def solve_relaxation(self, usual_iterations: float = inf, handicap: int = 1) -> Any:
        """By the simplex method, from the last basis. The handicap applies after so many steps."""
        done = 0

        def charge(iterations: int) -> None:
            nonlocal done
            more, done = max(0, iterations - done), max(done, iterations)
            self.iterations, self.nodes = self.iterations + more, self.nodes + more
            self.work += more * self.iteration_work
            self.handicap = handicap if done > usual_iterations else self.handicap

        def on_progress(event: Any) -> None:
            charge(event.data_out.simplex_iteration_count)
            if self.work > TURN_WORK and not self.try_end_turn():
                event.interrupt()

        self.set(presolve="off", solver="simplex")  # presolve would hide the ray
        status = self._run(self.highs.cbSimplexInterrupt, on_progress)
        charge(self.highs.getInfo().simplex_iteration_count + RUN_ITERATIONS)
        self.first_iterations = self.first_iterations or self.iterations
        return status

    def solve_in_integers(self, start: Cover | None = None) -> Any:
        """HiGHS reports no work here, so each step is charged by its kind, and in advance."""
        round_work = self.setup_work * ROUND_SETUPS + self.first_iterations * self.iteration_work
        step_work = NODE_ITERATIONS * self.iteration_work
        nodes, bound = 0, -inf

        def on_step(event: Any) -> None:
            nonlocal nodes, bound
            more = max(0, event.data_out.mip_node_count - nodes)
            # With an objective, a step that leaves the bound alone is no round of cuts.
            has_moved = event.data_out.mip_dual_bound != bound or not self.has_objective
            is_round = has_moved and not nodes
            nodes, bound = nodes + more, event.data_out.mip_dual_bound
            self.nodes += more
            self.work += round_work if is_round else step_work * max(1, more)
            if self.work > 2 * TURN_WORK and not self.try_end_turn():
                event.interrupt()

        n = self.program.n_columns
        self.highs.changeColsIntegrality(n, np.arange(n), np.ones(n, np.uint8))
        self.highs.clearSolver()  # or it would first try to repair the last point, out of turn
        if start is not None:
            self.highs.setSolution(n, np.arange(n), self.program.point_of(start))
        self.set(presolve="choose", solver="choose")
        length = min(self.program.matrix.mean_length, PRESOLVE_LENGTH)
        self.work += PRESOLVE_WORK * length * len(self.program.rows)
        self.end_turn()
        return self._run(self.highs.cbMipInterrupt, on_step)

    def _run(self, callbacks: Any, callback: Any) -> Any:
        callbacks.subscribe(callback)
        try:
            self.highs.run()
        finally:
            callbacks.unsubscribe(callback)
        if self.channel.is_abandoned:
            raise Abandoned
        return self.highs.getModelStatus()
