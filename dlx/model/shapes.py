"""Sets of cells in two or three dimensions: how users give them, and how they turn."""

import operator
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import combinations, groupby, permutations, product
from math import prod
from textwrap import dedent
from typing import Any, NamedTuple

Cell = tuple[int, ...]  # (row, column), or (layer, row, column)
Shape = tuple[Cell, ...]  # ascending
Drawn = str | Iterable[Any]  # a picture, cells, a mask, or the sides of a box

MAX_CELLS = 1 << 20
GAPS = ".·"


class Motion(NamedTuple):
    """A rotation or reflection about the origin."""

    axes: tuple[int, ...]
    signs: tuple[int, ...]

    def moved(self, cells: Iterable[Cell]) -> list[Cell]:
        old = list(zip(*cells, strict=True))
        pairs = zip(self.axes, self.signs, strict=True)
        return list(zip(*([sign * x for x in old[axis]] for axis, sign in pairs), strict=True))

    @property
    def is_mirror(self) -> bool:
        swaps = sum(a > b for a, b in combinations(self.axes, 2))
        return (swaps + self.signs.count(-1)) % 2 == 1


def motions(dimensions: int) -> list[Motion]:
    """The identity comes first."""
    signs = list(product((1, -1), repeat=dimensions))
    return [Motion(axes, each) for axes in permutations(range(dimensions)) for each in signs]


def normalized(cells: Iterable[Cell]) -> Shape:
    """Pushed against the axes."""
    ordered = sorted(cells)
    return tuple(shifted(ordered, [-min(axis) for axis in zip(*ordered, strict=True)]))


def shifted(cells: Iterable[Cell], offset: Iterable[int]) -> list[Cell]:
    """Axis by axis, which is several times as fast as cell by cell."""
    pairs = zip(zip(*cells, strict=True), offset, strict=True)
    return list(zip(*([x + step for x in axis] for axis, step in pairs), strict=True))


def cells_of(drawn: Drawn, what: str) -> Shape:
    cells = [cell for cell, _ in _marks(drawn, what)] if isinstance(drawn, str) else None
    if cells is None:
        cells = _listed(drawn, what)
    if not cells:
        hint = ": in a picture, '.' is a gap and '#' a cell" if isinstance(drawn, str) else ""
        raise ValueError(f"{what} has no cells{hint}")
    if {len(cell) for cell in cells} not in ({2}, {3}):
        raise ValueError(f"{what} must have two coordinates in every cell, or three in every cell")
    [(cell, times)] = Counter(cells).most_common(1)
    if times > 1:
        raise ValueError(f"{what} has the cell {cell} twice")
    return tuple(sorted(cells))


def pieces_of(
    pieces: str | Mapping[Any, Drawn] | Iterable[Drawn], dimensions: int
) -> dict[Hashable, Shape]:
    """Each by its name, with as many coordinates as the board has."""
    named: dict[Hashable, Any] = {}
    if isinstance(pieces, str):
        for cell, mark in _marks(pieces, "the picture of the pieces"):
            named.setdefault(mark, []).append(cell)
    elif isinstance(pieces, set | frozenset):
        raise TypeError("pieces is a set, which has no order; pass a list or a dict")
    else:
        named.update(pieces.items() if isinstance(pieces, Mapping) else enumerate(pieces))
    shapes = {}
    for name, drawn in named.items():
        shape = normalized(cells_of(drawn, f"piece {name!r}"))
        if len(shape[0]) > dimensions and shape[-1][0]:
            raise ValueError(f"piece {name!r} has several layers, but the board is flat")
        shapes[name] = tuple((0, *cell)[-dimensions:] for cell in shape)
    return shapes


def _marks(picture: str, what: str) -> Iterator[tuple[Cell, str]]:
    """Blank lines separate the layers."""
    lines = [line.rstrip() for line in dedent("\n".join(picture.splitlines())).splitlines()]
    layers = [list(rows) for is_drawn, rows in groupby(lines, bool) if is_drawn]
    for layer, rows in enumerate(layers):
        for row, line in enumerate(rows):
            for column, mark in enumerate(line):
                if not (mark.isprintable() or mark == "\N{NO-BREAK SPACE}"):
                    raise ValueError(f"{what} has {mark!r} in the row {line!r}; use '.' for a gap")
                if not (mark.isspace() or mark in GAPS):
                    yield (layer, row, column) if len(layers) > 1 else (row, column), mark


def _listed(drawn: Iterable[Any], what: str) -> list[Cell]:
    try:
        entries = list(drawn)
        if not entries or isinstance(entries[0], Iterable):
            if (cells := _of_mask(entries, what)) is not None:
                return cells
            return [tuple(map(operator.index, cell)) for cell in entries]
        sides = list(map(operator.index, entries))
    except TypeError:
        raise TypeError(
            f"{what} must be one string, a mask, cells such as [(0, 0), (0, 1)], "
            "or sides such as (6, 10)"
        ) from None
    if prod(sides) > MAX_CELLS:
        raise ValueError(f"{what} is a box of more than {MAX_CELLS:,} cells")
    return list(product(*map(range, sides))) if min(sides) > 0 else []


def _of_mask(rows: list[Any], what: str) -> list[Cell] | None:
    """The true places of rows, or of layers of rows. None if the rows are cells instead."""
    if all(map(_is_cell, rows)):
        return None
    import numpy as np

    try:
        mask = np.array(rows)
    except ValueError:  # of uneven length
        return None
    if mask.dtype.kind not in "biuf" or not np.isin(mask, (0, 1)).all():
        return None
    if mask.dtype != bool and mask.shape[1:] in ((2,), (3,)):
        raise ValueError(
            f"{what} has rows of 0 and 1, which may be cells or a mask; "
            "write cells as tuples, or a mask with True and False"
        )
    return list(map(tuple, np.argwhere(mask).tolist()))


def _is_cell(row: Any) -> bool:
    return isinstance(row, tuple) and not isinstance(next(iter(row), 0), bool | Iterable)
