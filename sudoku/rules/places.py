"""Cells as users write them, checked."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeAlias

MIN_SIDE = 4
MAX_SIDE = 64  # a cell's candidates fill one machine word

Place: TypeAlias = tuple[int, int]  # row, column, from 0
Places: TypeAlias = Iterable[str | Place]


def name_of(cell: int, side: int) -> str:
    """The name that players give a cell.

    >>> name_of(10, 9)
    'r2c2'
    """
    return f"r{cell // side + 1}c{cell % side + 1}"


@lru_cache(maxsize=4)
def numbers_of(side: int) -> dict[Place, int]:
    """The cell at each place."""
    return {divmod(cell, side): cell for cell in range(side * side)}


def neighbors_of(cell: int, side: int) -> list[int]:
    """The cells that share a side with it."""
    row, column = divmod(cell, side)
    steps = (-side, row > 0), (side, row < side - 1), (-1, column > 0), (1, column < side - 1)
    return [cell + step for step, is_inside in steps if is_inside]


@lru_cache(maxsize=4)
def neighbor_pairs(side: int) -> tuple[tuple[int, int], ...]:
    """Those in a row, and then those in a column."""
    pairs = ((a, b) for a in range(side * side) for b in neighbors_of(a, side) if a < b)
    return tuple(sorted(pairs, key=lambda pair: pair[1] - pair[0]))


def listed(value: Any, name: str) -> list[Any]:
    if type(value) is not list and (
        isinstance(value, str | dict) or not isinstance(value, Iterable)
    ):
        raise TypeError(f"{name} must be a list, not {value!r}")
    return list(value)


def places_of(cells: Places) -> tuple[Place, ...]:
    """In the order given.

    >>> places_of("r1c2, R3C1") == places_of([(0, 1), "r3c1"]) == ((0, 1), (2, 0))
    True
    """
    if isinstance(cells, str):
        return tuple(map(_named, cells.replace(",", " ").split()))
    cells = listed(cells, "cells")
    return tuple(
        [_named(cell) if isinstance(cell, str) else _checked(cell, cell) for cell in cells]
    )


@lru_cache(maxsize=MAX_SIDE**2)
def _named(cell: str) -> Place:
    named = re.fullmatch(r"[rR](\d{1,9})[cC](\d{1,9})", cell.strip())
    return _checked(cell, [int(number) - 1 for number in named.groups()] if named else ())


def _checked(cell: Any, numbers: Any) -> Place:
    try:
        row, column = map(operator.index, numbers)
    except (TypeError, ValueError):
        raise ValueError(f"{cell!r} is not a cell; write 'r1c1' or (0, 0)") from None
    if not (0 <= row < MAX_SIDE and 0 <= column < MAX_SIDE):
        raise ValueError(f"cell {cell!r} is outside every grid")
    return row, column
