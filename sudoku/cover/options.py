"""The options of a layout's cover problem, and those that a grid takes or rules out.

An option puts one value in one cell; its label is `cell * side + value - 1`. The options after
those belong to the layout's conditions, and follow from the cells.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

import dlx
from dlx.extension import problem_of_matrix
from sudoku.grid import Grid
from sudoku.rules import Layout
from sudoku.rules.network import KEPT_LAYOUTS, network_of


def restricted(problem_for: Callable[[Layout], dlx.Problem], grid: Grid) -> dlx.Problem:
    """The layout's problem with the grid's clues and marks. Raises Conflict if clues do."""
    if conflict := grid.conflict():
        raise conflict
    return problem_for(grid.layout).restrict(clues_of(grid), ruled_out_of(grid))


def literals_of(grid: Grid) -> tuple[int, ...]:
    """Each option that the grid takes, and the complement of each that it rules out."""
    return *clues_of(grid), *[~option for option in ruled_out_of(grid)]


def clues_of(grid: Grid) -> list[int]:
    """The options that the clues choose."""
    side = grid.side
    return [cell * side + value - 1 for cell, value in enumerate(grid.cells) if value]


def ruled_out_of(grid: Grid) -> list[int]:
    """The options that the pencil marks rule out."""
    side = grid.side
    return [
        cell * side + bit
        for cell, marks in enumerate(grid.marks or ())
        for bit in range(side)
        if not marks >> bit & 1
    ]


@lru_cache(maxsize=KEPT_LAYOUTS)
def problem_of(layout: Layout) -> dlx.Problem:
    """The problem of the empty grid, with its items named by number."""
    return problem_of_matrix(network_of(layout).matrix())
