"""The batch solver of each layout, which keeps its kernels between calls."""

from functools import lru_cache

from dlx.extension import BatchSolver, matrix_of
from sudoku.cover.options import problem_of
from sudoku.rules import Layout
from sudoku.rules.network import KEPT_LAYOUTS


@lru_cache(maxsize=KEPT_LAYOUTS)
def solver_of(layout: Layout) -> BatchSolver:
    return BatchSolver(matrix_of(problem_of(layout)))
