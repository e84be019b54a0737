"""Grades with their ratings, for many puzzles at once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from dlx import SearchTimeout
from dlx.extension import Check, Monitor, in_chunks
from sudoku.errors import PuzzleError, Status
from sudoku.grading.grader import grade, grade_cells
from sudoku.grading.grades import Grade
from sudoku.grading.rating import hardest_steps
from sudoku.grid import Grid, PuzzleLike
from sudoku.rules import Box, Layout, Rules
from sudoku.solving.batch import answer
from sudoku.solving.gathering import gathered

# A thread takes this many cells' worth at a time: at 9×9 a few milliseconds, which repay its start.
_CHUNK_CELLS = 32 * 81


def grade_many(
    puzzles: Iterable[PuzzleLike],
    threads: int | None = None,
    *,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
    timeout: float | None = None,
) -> list[Grade | Status]:
    """The grades of puzzles of one size, rated already. A puzzle that has none gets its Status.

    The timeout is for each puzzle.

    >>> first, second = grade_many(["123434122.4.4.21", ".2.4.4.221434321"])
    >>> first.rating, str(second)
    (1.0, 'multiple')
    """
    monitor = Monitor("auto", timeout, threads)
    layout, cells, status, special = gathered(puzzles, box, symbols, rules, monitor.threads)
    answer(cells.copy(), status, layout, monitor)
    grades = rated_grades(cells, status, layout, timeout, threads)
    for grids in special.values():
        for index, grid in grids.items():
            grades[index] = _rated_grade(grid, timeout)
    return grades


def rated_grades(
    cells: bytes | bytearray,
    status: Sequence[int],
    layout: Layout,
    timeout: float | None,
    threads: int | None,
) -> list[Grade | Status]:
    """For puzzles end to end, whose statuses are known."""
    size = layout.side**2
    results: list[Grade | Status] = [*map([*Status].__getitem__, status)]
    unique = [index for index, each in enumerate(results) if each is Status.UNIQUE]

    def rate(chunk: slice, check: Check) -> None:
        def check_both() -> None:
            check()
            clock.check_setup()

        clock, indices = Monitor(timeout=timeout), unique[chunk]
        grids = b"".join([cells[index * size : (index + 1) * size] for index in indices])
        try:
            steps = hardest_steps(grids, layout, check_both)
        except SearchTimeout:
            results[indices[0]] = Status.TIMEOUT
            return
        for index, names, hardest in zip(indices, grade_cells(grids, layout), steps, strict=True):
            results[index] = found = Grade(*names)
            found._hardest_step = hardest

    step = max(1, _CHUNK_CELLS // size) if timeout is None else 1
    threads = min(Monitor(threads=threads).threads, 1 + len(unique) * size // _CHUNK_CELLS)
    in_chunks(rate, len(unique), step, threads)
    return results


def _rated_grade(grid: Grid, timeout: float | None) -> Grade | Status:
    try:
        found = grade(grid, timeout=timeout)
        _ = found.rating
    except PuzzleError as error:
        return error.status
    except SearchTimeout:
        return Status.TIMEOUT
    return found
