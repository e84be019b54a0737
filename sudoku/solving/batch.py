"""Many puzzles at once."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence

from dlx import Stats
from dlx.extension import PENDING, Monitor
from sudoku import classic
from sudoku.cover._cells import CellJobs, erase_unless_unique
from sudoku.errors import Status
from sudoku.grid import Grid, PuzzleLike
from sudoku.rules import Box, Layout, Rules
from sudoku.solving._shortcut import batch_of, with_shortcut
from sudoku.solving.gathering import gathered
from sudoku.solving.results import Batch
from sudoku.solving.solvers import solver_of


@with_shortcut
def solve_many(
    puzzles: Iterable[PuzzleLike],
    threads: int | None = None,
    *,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
    engine: str = "auto",
    timeout: float | None = None,
    stats: Stats | None = None,
) -> Batch:
    """Solve puzzles of one size, and prove each unique. The timeout is for each puzzle.

    >>> batch = solve_many(["123434122.4.4.21", ".2.4.4.221434321", "hello"])
    >>> [str(Status(status)) for status in batch.status], batch.solutions[0, 2].tolist()
    (['unique', 'multiple', 'malformed'], [2, 1, 4, 3])
    """
    with Monitor(engine, timeout, threads, None, stats) as monitor:
        layout, cells, status, special = gathered(puzzles, box, symbols, rules, monitor.threads)
        answer(cells, status, layout, monitor)
        size = layout.side**2
        for own_layout, grids in special.items():
            own_cells, own_status = answer_grids(list(grids.values()), own_layout, monitor)
            for k, index in enumerate(grids):
                status[index] = own_status[k]
                cells[index * size : (index + 1) * size] = own_cells[k * size : (k + 1) * size]
        erase_unless_unique(cells, status)
    return batch_of(cells, status, layout.side)


def solve_cells(
    cells: bytearray,
    layout: Layout,
    *,
    unique: bool = True,
    engine: str = "auto",
    timeout: float | None = None,
    threads: int | None = None,
    stats: Stats | None = None,
) -> bytearray:
    """The status of each of many valid grids. The unique ones are solved in place."""
    status = bytearray([PENDING]) * (len(cells) // layout.side**2)
    with Monitor(engine, timeout, threads, None, stats) as monitor:
        answer(cells, status, layout, monitor, None, unique)
    return status


def answer_grids(
    grids: Sequence[Grid], layout: Layout, monitor: Monitor, unique: bool = True
) -> tuple[bytearray, bytearray]:
    """The cells and statuses of grids that share a layout, and may have pencil marks."""
    if len(grids) == 1 and layout.conditions and monitor.engine == "auto":
        from sudoku.solving.variant import answer_variant

        return answer_variant(grids[0], monitor, unique)
    cells, status = (
        bytearray().join(grid.cells for grid in grids),
        bytearray([PENDING]) * len(grids),
    )
    marks = None
    if any(grid.marks for grid in grids):
        unmarked = [(1 << layout.side) - 1] * layout.side**2
        marks = b"".join(array("Q", grid.marks or unmarked) for grid in grids)
    answer(cells, status, layout, monitor, marks, unique)
    return cells, status


def answer(
    cells: bytearray,
    status: bytearray,
    layout: Layout,
    monitor: Monitor,
    marks: bytes | None = None,
    unique: bool = True,
) -> None:
    """Settle each PENDING status. Without `unique`, any puzzle with a solution gets UNIQUE."""
    if monitor.engine in classic.ENGINES:
        from sudoku.solving.oracles import answer_with_backtracker

        answer_with_backtracker(cells, status, layout, monitor, marks, unique)
        return
    solver = solver_of(layout)
    jobs = CellJobs(solver.matrix, layout.side, cells, status, marks, not unique)
    solver.solve(jobs, monitor)
    if Status.UNSOLVABLE in status:
        from sudoku._conflicts import conflict_finder

        conflict_finder(layout).mark(cells, status)
