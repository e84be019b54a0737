from collections.abc import Callable
from typing import Any, TypeVar

from sudoku.errors import Conflict, Unsolvable
from sudoku.grid import Grid
from sudoku.solving.results import Batch

__all__ = ["SEVERAL", "batch_of", "no_solution", "with_shortcut"]

_Call = TypeVar("_Call", bound=Callable[..., Any])

SEVERAL: str

def no_solution(grid: Grid) -> Conflict | Unsolvable: ...
def batch_of(cells: bytearray, status: bytearray, side: int) -> Batch: ...
def with_shortcut(function: _Call) -> _Call: ...
