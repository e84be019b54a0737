"""The sums that follow from the houses: a block of them, less the cages and other sums in it."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from dlx.extension import DistinctSum, Sum
from sudoku.rules._sums import Blocks
from sudoku.rules.layout import Group, Layout
from sudoku.rules.places import name_of, neighbor_pairs

# A longer sum seldom prunes before its cells are nearly filled, and costs time at every node.
MOST_CELLS = 8
SEARCHED_A_ROW = 4  # of the shortest sums; a killer has four times as many, and gains nothing
MOST_BOXES = 3  # in one block
_LARGEST_TOTAL = 1 << 32  # no grid reaches this, and a sum with such a total fails by itself


class Block(NamedTuple):
    name: str
    houses: Sequence[int]  # their numbers in the layout


def searched_sums(layout: Layout) -> list[tuple[Sum, Block]]:
    """Those that are worth their set-up."""
    return implied_sums(layout, SEARCHED_A_ROW * layout.side)


def implied_sums(layout: Layout, most: int = sys.maxsize) -> list[tuple[Sum, Block]]:
    """Each with the block that it follows from. A sum of no cells shows a contradiction."""
    known = [
        (c.total, c.variables, getattr(c, "weights", ()))
        for c in layout.conditions
        if isinstance(c, Sum | DistinctSum) and abs(c.total) < _LARGEST_TOTAL
    ]
    if not known:
        return []
    return _blocks(layout.side, layout.houses).remainders(known, MOST_CELLS, most)


def equation_of(implied: Sum | DistinctSum, side: int) -> str:
    """
    >>> equation_of(Sum(7, (0, 1, 9), (1, -1, 2)), 9)
    'r1c1 - r1c2 + 2 × r2c1 = 7'
    """
    weights = getattr(implied, "weights", ()) or [1] * len(implied.variables)
    terms = (
        ("+ " if w > 0 else "- ") + f"{abs(w)} × " * (abs(w) > 1) + name_of(cell, side)
        for cell, w in zip(implied.variables, weights, strict=True)
    )
    return f"{' '.join(terms).removeprefix('+ ')} = {implied.total}"


@lru_cache(maxsize=16)
def _blocks(side: int, houses: tuple[Group, ...]) -> Blocks:
    """The smallest first."""
    kinds: dict[str, list[int]] = {}
    for number, (kind, _) in enumerate(houses):
        kinds.setdefault(kind, []).append(number)
    blocks = [Block("the grid", kinds["row"])]
    for kind, alike in kinds.items():
        cells = [houses[number].cells for number in alike]
        for chosen in _runs(side) if kind in ("row", "column") else _clusters(side, kind, cells):
            blocks.append(Block(_name(kind, chosen), [alike[k] for k in chosen]))
    blocks.sort(key=lambda block: len(block.houses))
    return Blocks(side, [cells for _, cells in houses], blocks)


def _runs(side: int) -> Iterator[list[int]]:
    return ([*range(a, b)] for a, b in combinations(range(side + 1), 2) if b - a < side)


def _clusters(side: int, kind: str, houses: list[tuple[int, ...]]) -> list[list[int]]:
    """Each house, and boxes or regions that hang together."""
    clusters = {frozenset([k]) for k in range(len(houses))}
    if kind in ("box", "region"):
        owner = {cell: k for k, house in enumerate(houses) for cell in house}
        touching = {frozenset((owner[a], owner[b])) for a, b in neighbor_pairs(side)}
        for _ in range(MOST_BOXES - 1):
            clusters |= {c | pair for c in clusters for pair in touching if c & pair}
    return sorted(map(sorted, clusters))


def _name(kind: str, numbers: list[int]) -> str:
    *others, last = (str(number + 1) for number in numbers)
    if not others:
        return f"{kind} {last}"
    if kind in ("row", "column") and len(others) > 1:
        return f"{kind}s {others[0]} to {last}"
    return f"{kind}{'es' if kind == 'box' else 's'} {', '.join(others)} and {last}"
