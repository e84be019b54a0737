"""Killers: cages for a solved grid, which leave it the only solution with no clue at all.

Cages begin as single cells. To join two gives less away, as to drop a clue does. A *plan* lists
joins that make cages of a publisher's sizes, and a *rival* is another solution that a plan allowed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from random import Random

from dlx.extension import PENDING, Check
from sudoku.cover._cells import CellJobs
from sudoku.errors import Status
from sudoku.generator.filling import monitor_for
from sudoku.generator.request import Request, images_of
from sudoku.grading import grade_cells
from sudoku.grid import Grid
from sudoku.rules import Layout, layout_of
from sudoku.rules.places import neighbors_of
from sudoku.solving.single import solutions
from sudoku.solving.solvers import solver_of

LARGEST_CAGE = 5
MEAN_SIZES = 2.5, 3.1  # cells to a cage, drawn for each puzzle: 26 to 32 cages at 9×9
# A cell joins its smallest neighbor, give or take so many cells. Else most cages would be pairs.
SIZE_NOISE = 3.5
GUESSES = 500  # a puzzle whose proof takes more is slow to make, and no fun by hand

Join = tuple[tuple[int, int], ...]  # two neighbors, and their images under the symmetry
Cages = list[frozenset[int]]  # that of each cell


class Killer:
    """One attempt. `checks` counts the puzzles that it has tried."""

    def __init__(self, request: Request, solved: bytes, random: Random, check: Check) -> None:
        self.request, self.solved, self.check = request, solved, check
        self.side, size = request.layout.side, len(solved)
        self.checks, self.empty = 0, bytes(size)
        self.cages = [frozenset([cell]) for cell in range(size)]
        self.rivals: list[dict[int, int]] = []  # by how much each differs, where it does
        # Every choice is drawn once, so that a new plan differs only around the last rival.
        self.wanted = size / random.uniform(*MEAN_SIZES)
        self.order = random.sample(range(size), size)
        self.noise = [
            {other: SIZE_NOISE * random.random() for other in neighbors_of(cell, self.side)}
            for cell in range(size)
        ]

    def layout(self) -> Layout | None:
        """A lone cell is a clue in disguise, so one stays only where a low grade calls for it."""
        while True:
            plan, cages = self._plan()
            if 1 in map(len, cages):
                return None
            layout = self._layout_of(cages)
            status = self._status(layout)
            if status != Status.MULTIPLE:
                break
            self._add_rival(layout)
        if status == Status.UNIQUE and not self._is_too_hard(layout):
            return layout
        if not self.request.has_ceiling:
            return None
        self._join_what_fits(plan)
        for cell in self.order:
            if len(self.cages[cell]) == 1:
                any(self._joins([join]) for join in self._joins_at(cell, self.cages))
        return self._layout_of(self.cages)

    def _plan(self) -> tuple[list[Join], Cages]:
        """The lone cells are joined first, and then any while there are too many cages."""
        cages, plan = self.cages, []
        for is_first_pass in True, False:
            for cell in self.order:
                if not is_first_pass and len(set(cages)) <= self.wanted:
                    break
                if is_first_pass and len(cages[cell]) > 1:
                    continue
                for join in self._joins_at(cell, cages):
                    if joined := self._joined(cages, [join]):
                        cages = joined
                        plan.append(join)
                        break
        return plan, cages

    def _joins_at(self, cell: int, cages: Cages) -> Iterator[Join]:
        side, symmetry, noise = self.side, self.request.symmetry, self.noise[cell]
        for other in sorted(noise, key=lambda other: len(cages[other]) + noise[other]):
            if other not in cages[cell]:
                images = images_of(cell, side, symmetry), images_of(other, side, symmetry)
                yield tuple(zip(*images, strict=True))

    def _joined(self, cages: Cages, joins: Iterable[Join]) -> Cages | None:
        """None if a cage would be too large or hold a value twice, or a rival would fit."""
        cages = cages.copy()
        for a, b in (pair for join in joins for pair in join):
            cage = cages[a] | cages[b]
            if len(cage) > LARGEST_CAGE or len({self.solved[cell] for cell in cage}) < len(cage):
                return None
            for cell in cage:
                cages[cell] = cage
        for rival in self.rivals:
            if not any(sum([rival.get(other, 0) for other in cages[cell]]) for cell in rival):
                return None
        return cages

    def _join_what_fits(self, joins: list[Join]) -> None:
        """Of joins that fail together."""
        for half in joins[: len(joins) // 2], joins[len(joins) // 2 :]:
            if not self._joins(half) and len(half) > 1:
                self._join_what_fits(half)

    def _joins(self, joins: list[Join]) -> bool:
        """Make them, if the puzzle stays unique and within its grade."""
        if cages := self._joined(self.cages, joins):
            layout = self._layout_of(cages)
            if self._status(layout) == Status.UNIQUE and not self._is_too_hard(layout):
                self.cages = cages
                return True
        return False

    def _status(self, layout: Layout) -> int:
        self.check()
        self.checks += 1
        solver, status = solver_of(layout), bytearray([PENDING])
        jobs = CellJobs(solver.matrix, self.side, bytearray(self.empty), status)
        solver.serve(jobs, "auto", GUESSES, monitor_for(self.check))
        return status[0]

    def _add_rival(self, layout: Layout) -> None:
        both = solutions(Grid.of(self.empty, layout), 2, threads=1, progress=lambda _: self.check())
        for grid in both:
            pairs = enumerate(zip(grid.cells, self.solved, strict=True))
            if rival := {cell: theirs - ours for cell, (theirs, ours) in pairs if theirs != ours}:
                self.rivals.append(rival)

    def _is_too_hard(self, layout: Layout) -> bool:
        difficulty, target = self.request.difficulty, self.request.target
        if difficulty not in (None, "expert"):
            [grade] = grade_cells(self.empty, layout, difficulty)
            if grade.difficulty == "expert":
                return True
        if target and target.has_ceiling:
            return target.exceeded_by([self.empty], layout, self.check)[0]
        return False

    def _layout_of(self, cages: Cages) -> Layout:
        base, side = self.request.layout, self.side
        listed = [
            (sum(self.solved[cell] for cell in cage), [divmod(cell, side) for cell in cage])
            for cage in dict.fromkeys(cages)
        ]
        return layout_of(side, base.box, base.rules.replace(cages=listed))
