"""Least cost with HiGHS: taxes from the relaxation, a dive for a good solution, then its MIP."""

from array import array
from copy import copy
from typing import Any

import numpy as np
from highspy import HighsModelStatus as Status

from dlx.engines.background import Channel
from dlx.engines.costs.relaxation import MAX_TAX
from dlx.engines.costs.standings import Standings
from dlx.engines.linear.digits import MAX_WEIGHT, Digit, digits_of
from dlx.engines.linear.session import TOLERANCE, Session
from dlx.engines.turns import Relaxation
from dlx.model.literals import Cover
from dlx.model.matrix import Matrix

# A dive may take so many times the iterations of the first relaxation, and so many more.
DIVE_RELAXATIONS, DIVE_ITERATIONS = 6, 200

# Handicaps. The tree's passes run under 16, so they get an equal share during the dive, which is
# when they win if they do. An open pass runs under 1 while it looks like ending.
RELAXATION_HANDICAP, DIVE_HANDICAP, MIP_HANDICAP = 4, 16, 2

# Solutions within the rounding of a digit are listed, up to this many. Mostly there are none, and
# that is several times as quick to show as the later digits are to solve.
MOST_RIVALS = 8


def search(matrix: Matrix, shared: Standings, channel: Channel) -> bool:
    """False if HiGHS has done what it can, and leaves the proof to the tree."""
    optimizer = _Optimizer(matrix, shared, channel)
    try:
        is_finished = optimizer.relax() or optimizer.branch_and_cut()
    except _Doubt:
        is_finished = False
    optimizer.session.end_turn()
    return is_finished


class _Doubt(Exception):
    """An answer from HiGHS does not hold in integers."""


class _Optimizer:
    def __init__(self, matrix: Matrix, shared: Standings, channel: Channel) -> None:
        self.shared, self.own, self.costs = shared, copy(shared), shared.costs
        self.scaled = np.array(self.costs.scaled, np.int64)
        self.largest = max(1, int(np.abs(self.scaled).max()))
        # One unit of HiGHS's objective, in scaled costs.
        is_coarse = self.costs.largest <= MAX_WEIGHT
        self.unit = self.costs.scale(1) if is_coarse else self.largest / MAX_WEIGHT
        self.session = Session(matrix, channel, self.scaled / self.unit)
        self.base, self.net = int(self.scaled.clip(max=0).sum()), self.scaled
        self.taxes = np.zeros(len(self.session.program.lows), np.int64)
        self.proved: list[Cover] = []  # the cheapest of all, in order
        self.start: Cover | None = None  # the best other solution that HiGHS has been told of

    def offer(self, point: Any) -> Cover | None:
        if (cover := self.session.program.cover_near(np.asarray(point))) is not None:
            self.session.covers.append(cover)
            self.own.admit([cover])
        return cover

    def relax(self) -> bool:
        """Whether the relaxation shows that there is no solution."""
        session = self.session
        session.handicap = RELAXATION_HANDICAP
        status = session.solve_relaxation()
        if status != Status.kOptimal:
            return bool(status == Status.kInfeasible and session.is_refuted())
        duals = np.nan_to_num(session.highs.getSolution().row_dual) * self.unit
        taxes = np.rint(duals.clip(-MAX_TAX * self.largest, MAX_TAX * self.largest))
        self.taxes = taxes.astype(np.int64)
        self.base, self.net = session.program.taxed(self.scaled, self.taxes)
        is_whole = self.offer(session.point) is not None
        relaxation = Relaxation(self.base, array("q", self.net.tobytes()))
        session.end_turn(floor=self.costs.least(self.base), relaxation=relaxation)
        session.handicap = DIVE_HANDICAP
        session.end_turn()
        if not is_whole:
            self.dive()
        return False

    def dive(self) -> None:
        """Take the option that the relaxation wants most and solve it again, until it is whole."""
        session, highs, n = self.session, self.session.highs, len(self.scaled)
        last_iteration = (1 + DIVE_RELAXATIONS) * session.iterations + DIVE_ITERATIONS
        status, taken = Status.kOptimal, []
        while session.iterations < last_iteration:
            if status == Status.kOptimal:
                point = session.point[:n]
                fractional = np.where(point < 1 - TOLERANCE, point, 0)
                if fractional.max() < TOLERANCE:
                    self.offer(point)
                    break
                taken.append(int(fractional.argmax()))
                highs.changeColBounds(taken[-1], 1, 1)
            elif taken:
                highs.changeColBounds(taken.pop(), 0, 0)
            else:
                break
            status = session.solve_relaxation()
            session.end_turn()
        highs.changeColsBounds(n, np.arange(n), np.zeros(n), np.ones(n))
        session.end_turn()

    def branch_and_cut(self) -> bool:
        """Prove the solutions cheapest one by one. False where HiGHS cannot be trusted to."""
        session, highs, own = self.session, self.session.highs, self.own
        if (digits := digits_of(session.program.matrix, self.costs.exact)) is None:
            return False
        highs.cbMipImprovingSolution.subscribe(
            lambda event: self.offer(event.data_out.mip_solution)
        )
        highs.cbMipUserSolution.subscribe(self.tell)
        session.handicap = MIP_HANDICAP
        while len(self.proved) < own.k:
            if (cover := self.least(digits, self.best_unproved())) is None:
                break
            if own.within(cost := self.costs.of(cover)) < cost:
                break
            self.proved.append(cover)
            session.rule_out(cover)
        return True

    def least(self, digits: list[Digit], start: Cover | None) -> Cover | None:
        """The solution of least value by these digits, unless that is above the ceiling."""
        digit, *later = digits
        lightest = self.lightest(digit, start)
        if lightest is None or not later:
            return lightest
        best, floor = lightest, digit.weight_of(lightest)
        if digit.heaviest_rival(best) > floor:
            best, is_least = self.against_rivals(digit, best)
            if is_least:
                return best
        # Of all that are no heavier than the best, it has the least remainder. So a limit on the
        # weight finds it: the epsilon-constraint method of multi-objective optimization.
        limit = digit.heaviest_rival(best)
        while limit >= floor:
            with self.session.tentatively():
                self.session.limit(range(len(digit.weights)), digit.weights, limit)
                rival = self.least(later, lightest)
            if rival is None:
                break
            if digit.weight_of(rival) > limit:
                raise _Doubt
            best = min(best, rival, key=digit.value_of)
            limit = min(digit.weight_of(rival) - 1, digit.heaviest_rival(best))
        return best

    def against_rivals(self, digit: Digit, best: Cover) -> tuple[Cover, bool]:
        """The best of the lightest solutions, and whether all others are too heavy to beat it."""
        latest = best
        with self.session.tentatively():
            for _ in range(MOST_RIVALS):
                self.session.rule_out_dominated(latest, digit.values)
                rival = self.lightest(digit, None)
                if rival is None or digit.weight_of(rival) > digit.heaviest_rival(best):
                    return best, True
                best, latest = min(best, rival, key=digit.value_of), rival
        return best, False

    def lightest(self, digit: Digit, start: Cover | None) -> Cover | None:
        """One MIP. It may pass over solutions that cost more than the standings' last."""
        session, ceiling = self.session, self.own.ceiling
        if ceiling is not None:
            gap = self.costs.scale(ceiling + 1) - self.base
            session.fix_by_reduced_cost(self.net, self.taxes, gap)
            start = None if start is None or self.costs.of(start) > ceiling + 1 else start
        session.weigh(digit.weights)
        self.start = start
        status = session.solve_in_integers(start)
        if status == Status.kInfeasible and start is None:
            return None
        cover = self.offer(session.point) if status == Status.kOptimal else None
        if cover is None or session.highs.getInfo().mip_dual_bound < digit.weight_of(cover) - 0.5:
            raise _Doubt
        return cover

    def best_unproved(self) -> Cover | None:
        self.own.hear(self.shared)
        return next((cover for _, cover in self.own.best if cover not in self.proved), None)

    def tell(self, event: Any) -> None:
        if self.session.is_tentative:
            return
        if (cover := self.best_unproved()) is not None and cover != self.start:
            self.start = cover
            event.data_in.setSolution(self.session.program.point_of(cover))
