"""Many puzzles, in whatever form they come, as one array of cells."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Set
from functools import partial
from itertools import chain, pairwise
from math import isqrt
from typing import Any, TypeVar

from dlx.extension import PENDING, side_by_side
from sudoku.errors import Malformed, Status
from sudoku.grid import Grid, as_grid
from sudoku.notation._plain import uninitialized
from sudoku.notation.cells import plain_forms
from sudoku.notation.spec import spec_of
from sudoku.rules import MIN_SIDE, Box, Layout, Rules

MIN_THREAD_CELLS = 1 << 20  # a few tenths of a millisecond, which repay the start of a thread

_T = TypeVar("_T")
Gathered = tuple[Layout, bytearray, bytearray, dict[Layout, dict[int, Grid]]]


def gathered(
    puzzles: Any, box: Box | None, symbols: str | None, rules: Rules | None, threads: int
) -> Gathered:
    """The usual layout, the cells, the statuses, and the grids with marks or other layouts."""
    if isinstance(puzzles, str | bytes | Grid):
        raise TypeError("this call takes many puzzles; pass a list, even of one")
    if isinstance(puzzles, Mapping | Set):
        raise TypeError(f"results come by position; pass a list, not a {type(puzzles).__name__}")
    if hasattr(puzzles, "columns"):  # iterating over a DataFrame would give its column names
        raise TypeError("pass one column of the DataFrame, or its to_numpy()")
    spec = spec_of(box, symbols, rules)
    if getattr(puzzles, "ndim", 0) in (2, 3) and puzzles.dtype.kind in "iuf":
        side = puzzles.shape[1] if puzzles.ndim == 3 else isqrt(puzzles.shape[1])
        if puzzles.shape[1:] not in ((side, side), (side * side,)) or side < MIN_SIDE:
            raise Malformed(
                f"an array of shape {puzzles.shape} is not (N, cells) or (N, side, side)"
            )
        return spec.layout(side), *_cells_of_array(puzzles, side, threads), {}
    listed = puzzles.tolist() if hasattr(puzzles, "tolist") else list(puzzles)

    def grid_at(index: int) -> Grid | None:
        try:
            return as_grid(listed[index], box, symbols, rules)
        except (Malformed, TypeError):  # such as the None or NaN of a missing value
            return None

    first = next(filter(None, map(grid_at, range(len(listed)))), None)
    layout = spec.layout(first.side if first else spec.side or 9)
    status, size = bytearray([PENDING]) * len(listed), layout.side**2
    cells = uninitialized(len(listed) * size)
    decode = partial(plain_forms(layout.side, spec.symbols).decode_many, listed, cells)
    special: dict[Layout, dict[int, Grid]] = defaultdict(dict)
    for index in chain(*_in_parts(decode, len(listed), size, threads)):
        grid = grid_at(index)
        if grid and grid.side != layout.side:
            sizes = f"{grid.side}×{grid.side}, but an earlier one is {layout.side}×{layout.side}"
            raise ValueError(f"puzzle {index} is {sizes}; a batch has one size, which box= can set")
        if grid and (grid.layout is layout or grid.layout == layout) and grid.marks is None:
            cells[index * size : (index + 1) * size] = grid.cells
            continue
        status[index] = Status.MALFORMED
        if grid:
            special[grid.layout][index] = grid
    return layout, cells, status, special


def _cells_of_array(puzzles: Any, side: int, threads: int) -> tuple[bytearray, bytearray]:
    import numpy as np

    given = np.asarray(puzzles.filled(0) if hasattr(puzzles, "filled") else puzzles)
    given = given.reshape(len(puzzles), side * side)
    cells, status = uninitialized(given.size), bytearray([PENDING]) * len(given)

    def convert(start: int, stop: int) -> None:
        values = given[start:stop]
        copy = np.frombuffer(cells, np.uint8).reshape(given.shape)[start:stop]
        if values.dtype.kind == "f":  # as in a single grid, what is masked or NaN is blank
            values = np.where(np.isnan(values), 0, values)
        with np.errstate(invalid="ignore"):
            copy[...] = values
        if values.size and (values.dtype.kind == "f" or values.min() < 0 or values.max() > side):
            is_blank = values == -1
            copy[is_blank] = 0
            is_bad = ((copy != values) & ~is_blank | (copy > side)).any(axis=1)
            np.frombuffer(status, np.uint8)[start:stop][is_bad] = Status.MALFORMED

    _in_parts(convert, len(given), side * side, threads)
    return cells, status


def _in_parts(work: Callable[[int, int], _T], count: int, size: int, threads: int) -> list[_T]:
    """Call `work` on consecutive ranges of puzzles, each on a thread of its own."""
    parts = min(threads, count * size // MIN_THREAD_CELLS)
    if parts <= 1:
        return [work(0, count)]
    ranges = pairwise(count * part // parts for part in range(parts + 1))
    return side_by_side([partial(lambda span, _: work(*span), s) for s in ranges], lambda: None)
