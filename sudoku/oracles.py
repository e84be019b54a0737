"""The classic backtrackers in the role of an engine."""

from array import array
from contextlib import suppress

from dlx.batch import PENDING
from dlx.errors import SearchTimeout
from dlx.watch import Watch
from sudoku import classic
from sudoku.errors import Conflict, Status
from sudoku.grid import Grid
from sudoku.rules import Layout


def backtrack(grid: Grid, limit: int | None, keep: int | None, watch: Watch) -> classic.Result:
    try:
        result = classic.search(grid, watch.engine, limit, keep=keep, timeout=watch.timeout)
    except SearchTimeout as timeout:
        if isinstance(timeout.partial, classic.Result):
            watch.nodes += timeout.partial.calls
            timeout.partial = timeout.partial.count
        raise
    watch.nodes += result.calls
    return result


def answer_with_backtracker(
    cells: bytearray,
    status: bytearray,
    layout: Layout,
    watch: Watch,
    marks: bytes | None,
    unique: bool,
) -> None:
    size, candidates = layout.side**2, array("Q", marks or b"")
    for index in range(len(status)):
        if status[index] != PENDING:
            continue
        place = slice(index * size, (index + 1) * size)
        grid = Grid.of(bytes(cells[place]), layout, None, tuple(candidates[place]) or None)
        status[index] = Status.TIMEOUT
        with suppress(SearchTimeout):
            try:
                result = backtrack(grid, 2 if unique else 1, 1, watch)
            except Conflict:
                status[index] = Status.CONFLICT
                continue
            status[index] = result.count
            if result.count == 1:
                cells[place] = result.solutions[0].cells
