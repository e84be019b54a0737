"""The classic backtrackers: what dlx is compared with, and checked against.

naive      the first blank cell in row order, scanning its row, column and box for each try
bitmask    the same order, with a mask for each row, column and box
mrv        masks, branching on the cell with the fewest candidates
propagate  candidate sets, naked and hidden singles, and the fewest candidates
"""

from __future__ import annotations

from math import inf
from operator import index
from typing import NamedTuple

from dlx.errors import SearchTimeout
from sudoku.classic._backtrackers import Backtracker, Bitmask, Mrv, Naive, Propagate
from sudoku.grid import Grid, PuzzleLike, as_grid

__all__ = ["ENGINES", "Result", "search"]

_BACKTRACKERS: dict[str, type[Backtracker]] = {
    "naive": Naive,
    "bitmask": Bitmask,
    "mrv": Mrv,
    "propagate": Propagate,
}
ENGINES = tuple(_BACKTRACKERS)
_NO_LIMIT = 2**63 - 1


class Result(NamedTuple):
    """`calls` counts the nodes of the search tree: the root, and each value tried in a cell."""

    count: int  # type: ignore[assignment]  # hides tuple.count
    solutions: list[Grid]
    calls: int


def search(
    puzzle: PuzzleLike,
    engine: str,
    limit: int | None = None,
    *,
    keep: int | None = None,
    timeout: float | None = None,
) -> Result:
    """Count solutions up to `limit`, and return the first `keep` of them (by default, all).

    Raises Conflict if clues do, and ValueError for a variant or pencil marks. After `timeout`
    seconds it raises dlx.SearchTimeout, whose `partial` is the Result so far.

    >>> result = search(".2.4.4.221434321", "mrv", keep=1)
    >>> result.count, str(result.solutions[0]), result.calls
    (2, '1234341221434321', 9)
    """
    if engine not in _BACKTRACKERS:
        raise ValueError(f"engine must be one of {', '.join(ENGINES)}, not {engine!r}")
    if timeout is not None and not timeout >= 0:
        raise ValueError(f"timeout must be 0 or more seconds, not {timeout}")
    grid = as_grid(puzzle)
    backtracker = _BACKTRACKERS[engine](grid.cells, *_box_of(grid, engine))
    if backtracker.conflicting and (conflict := grid.conflict()):
        raise conflict
    finished = backtracker.run(
        _bound("limit", limit), _bound("keep", keep), inf if timeout is None else timeout
    )
    solutions = [Grid.of(cells, grid.layout, grid.symbols) for cells in backtracker.solutions]
    result = Result(backtracker.count, solutions, backtracker.calls)
    if not finished:
        raise SearchTimeout(f"the {engine} engine timed out after {timeout:g} s", result)
    return result


def _box_of(grid: Grid, engine: str) -> tuple[int, int]:
    if grid.box is None or not grid.layout.is_classic or grid.marks is not None:
        unknown = "pencil marks" if grid.layout.is_classic else "variant rules"
        raise ValueError(
            f"the {engine} engine knows only rows, columns and boxes, not {unknown};"
            " use the engine auto"
        )
    return grid.box


def _bound(name: str, value: int | None) -> int:
    if value is None:
        return _NO_LIMIT
    if index(value) < 0:
        raise ValueError(f"{name} must be 0 or more, not {value}")
    return min(value, _NO_LIMIT)
