"""A layout's deducer, and the families of items in which it looks for subsets and fish."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from dlx.extension import Deducer, DistinctSum, Family, Network, matrix_of
from sudoku.cover.options import problem_of
from sudoku.rules import Layout
from sudoku.rules.network import KEPT_LAYOUTS, network_of

NAKED, HIDDEN, FISH = range(3)  # the tiers of the families


@lru_cache(maxsize=KEPT_LAYOUTS)
def deducer_of(layout: Layout) -> Deducer:
    """Its variables are the cells."""
    families = families_of(layout, network_of(layout))
    return Deducer(matrix_of(problem_of(layout)), layout.side**2, families)


def families_of(layout: Layout, network: Network) -> Iterator[Family]:
    """The network has the layout's houses, cliques and conditions first. A cell is its own item."""
    lines: dict[str, list[range]] = {}
    for index, house in enumerate(layout.houses):
        yield Family(house.cells, values := network.value_items(index), NAKED, dual_tier=HIDDEN)
        lines.setdefault(house.kind, []).append(values)
    for index, condition in enumerate(layout.conditions, len(layout.houses + layout.cliques)):
        if type(condition) is DistinctSum:
            yield Family(condition.variables, network.value_items(index), NAKED)
    for index, clique in enumerate(layout.cliques, len(layout.houses)):
        if len(clique.cells) > 2:  # a pair would have no third cell to take a value from
            yield Family(clique.cells, network.value_items(index), NAKED)
    for value in range(layout.side):
        rows, columns = ([line[value] for line in lines[kind]] for kind in ("row", "column"))
        yield Family(rows, columns, FISH, dual_tier=FISH)
