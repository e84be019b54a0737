"""What reading yields: single puzzles, sound or damaged, and runs of sound ones."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from sudoku.errors import Malformed
from sudoku.grid import Grid
from sudoku.parsing import Hints, Parts
from sudoku.rules import Layout

_Cells = TypeVar("_Cells")


class Entry(NamedTuple):
    """A puzzle, or why there is none, and its line, counted from 1."""

    line: int
    puzzle: Grid | Malformed


class Run:
    """Puzzles from consecutive lines, the first on `line`. `cells` holds their values in a row."""

    __slots__ = ("cells", "layout", "line", "symbols")

    def __init__(self, line: int, cells: bytearray, layout: Layout, symbols: str) -> None:
        self.line = line
        self.cells = cells
        self.layout = layout
        self.symbols = symbols

    def __len__(self) -> int:
        return len(self.cells) // self.layout.side**2

    def grids(self) -> Iterator[Grid]:
        """Each puzzle as a Grid."""
        cells, size = bytes(self.cells), self.layout.side**2
        for start in range(0, len(cells), size):
            yield Grid.of(cells[start : start + size], self.layout, self.symbols)


def attempt(
    parse: Callable[[_Cells, Hints], Parts], cells: _Cells, hints: Hints
) -> Grid | Malformed:
    """The grid that `parse` makes of `cells`, or its complaint."""
    try:
        return Grid.of(*parse(cells, hints))
    except Malformed as error:
        return Malformed(*error.args)  # without the traceback, which would keep the input alive
