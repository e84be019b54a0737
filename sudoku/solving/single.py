"""One puzzle a call."""

from __future__ import annotations

from collections.abc import Iterator

from dlx import SearchTimeout, Stats
from dlx.extension import Monitor, Reporter
from sudoku import classic
from sudoku.cover._cells import values_of
from sudoku.cover.options import problem_of, restricted
from sudoku.errors import Malformed, MultipleSolutions, Status
from sudoku.grid import Grid, PuzzleLike, as_grid
from sudoku.rules import Box, Rules
from sudoku.solving._shortcut import SEVERAL, no_solution, with_shortcut
from sudoku.solving.batch import answer_grids


@with_shortcut
def solve(
    puzzle: PuzzleLike,
    *,
    unique: bool = True,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
    engine: str = "auto",
    timeout: float | None = None,
    threads: int | None = None,
    stats: Stats | None = None,
) -> Grid:
    """The puzzle's only solution or, without `unique`, any one.

    Raises Malformed, Conflict, Unsolvable, MultipleSolutions or dlx.SearchTimeout.

    >>> solve("123434122.4.4.21")
    Grid('1234341221434321')
    """
    grid = as_grid(puzzle, box, symbols, rules)
    cells, status = _answer(grid, unique, engine, timeout, threads, stats)
    if status == Status.UNIQUE:
        return Grid.of(bytes(cells), grid.layout, grid.symbols)
    if status == Status.MULTIPLE:
        raise MultipleSolutions(SEVERAL)
    if status == Status.TIMEOUT:
        raise SearchTimeout(f"the search timed out after {timeout} s")
    raise no_solution(grid)


@with_shortcut
def check(
    puzzle: PuzzleLike,
    *,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
    engine: str = "auto",
    timeout: float | None = None,
    threads: int | None = None,
    stats: Stats | None = None,
) -> Status:
    """What the puzzle is. A fault in the puzzle, or a timeout, is a status and not an exception.

    >>> [str(check(p)) for p in ("123....4........", "11..............", "hello")]
    ['unsolvable', 'conflict', 'malformed']
    """
    try:
        grid = as_grid(puzzle, box, symbols, rules)
    except Malformed:
        return Status.MALFORMED
    return Status(_answer(grid, True, engine, timeout, threads, stats)[1])


@with_shortcut
def is_unique(
    puzzle: PuzzleLike,
    *,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
    engine: str = "auto",
    timeout: float | None = None,
    threads: int | None = None,
    stats: Stats | None = None,
) -> bool:
    """Whether the puzzle has exactly one solution. Raises Malformed or dlx.SearchTimeout.

    >>> is_unique(".2.4.4.221434321")
    False
    """
    _, status = _answer(as_grid(puzzle, box, symbols, rules), True, engine, timeout, threads, stats)
    if status == Status.TIMEOUT:
        raise SearchTimeout(f"the search timed out after {timeout} s")
    return status == Status.UNIQUE


def solutions(
    puzzle: PuzzleLike,
    limit: int | None = None,
    *,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
    engine: str = "auto",
    timeout: float | None = None,
    threads: int | None = None,
    progress: Reporter | None = None,
    stats: Stats | None = None,
) -> Iterator[Grid]:
    """Each solution once, lazily. Raises Malformed or Conflict at once.

    >>> [str(grid) for grid in solutions(".2.4.4.221434321")]
    ['1234341221434321', '3214143221434321']
    """
    grid = as_grid(puzzle, box, symbols, rules)
    if engine in classic.ENGINES:
        from sudoku.solving.oracles import backtracked_solutions

        return backtracked_solutions(
            grid, limit, Monitor(engine, timeout, threads, progress, stats)
        )
    covers = restricted(problem_of, grid).solutions(
        limit, engine=engine, timeout=timeout, threads=threads, progress=progress, stats=stats
    )
    layout, spelling = grid.layout, grid.symbols
    return (Grid.of(values_of(cover, layout.side), layout, spelling) for cover in covers)


@with_shortcut
def count(
    puzzle: PuzzleLike,
    limit: int | None = None,
    *,
    memo: bool | int = True,
    box: Box | None = None,
    symbols: str | None = None,
    rules: Rules | None = None,
    engine: str = "auto",
    timeout: float | None = None,
    threads: int | None = None,
    progress: Reporter | None = None,
    stats: Stats | None = None,
) -> int:
    """The number of solutions, or `limit` if there are more. Raises Malformed or Conflict.

    >>> count("." * 16)
    288
    """
    grid = as_grid(puzzle, box, symbols, rules)
    if engine in classic.ENGINES:
        from sudoku.solving.oracles import backtrack

        with Monitor(engine, timeout, threads, progress, stats) as monitor:
            return backtrack(grid, limit, 0, monitor).count
    return restricted(problem_of, grid).count(
        limit,
        memo=memo,
        engine=engine,
        timeout=timeout,
        threads=threads,
        progress=progress,
        stats=stats,
    )


def _answer(
    grid: Grid,
    unique: bool,
    engine: str,
    timeout: float | None,
    threads: int | None,
    stats: Stats | None,
) -> tuple[bytearray, int]:
    with Monitor(engine, timeout, threads, None, stats) as monitor:
        cells, status = answer_grids([grid], grid.layout, monitor, unique)
    return cells, status[0]
