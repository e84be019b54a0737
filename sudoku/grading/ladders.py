"""A layout's ladder: the scale's techniques, on a matrix that has the sums that players derive."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from dlx.extension import Condition, Deducer, DistinctSum, Ladder, Network
from sudoku.grading.families import deducer_of, families_of
from sudoku.grading.scale import Kind, Technique, techniques_of
from sudoku.rules import Layout
from sudoku.rules.network import KEPT_LAYOUTS, network_of

# The cells of a derived sum that players still work through: in one house, and anywhere.
MOST_DISTINCT, MOST_SCATTERED = 5, 3

_KINDS = {"box": Kind.BOX, "region": Kind.BOX, "row": Kind.ROW, "column": Kind.COLUMN}


class Model(NamedTuple):
    """Each technique is a rung of the ladder.

    The network's conditions are the layout's, and then a derived sum for each of the `blocks`.
    """

    techniques: list[Technique]
    ladder: Ladder
    network: Network
    blocks: list[tuple[str, int]]  # what its houses are called, and how many there are


@lru_cache(maxsize=KEPT_LAYOUTS)
def model_of(layout: Layout) -> Model:
    side, groups = layout.side, [cells for _, cells in layout.houses + layout.cliques]
    derived = list(_derived_sums(layout))
    if derived:
        conditions = *layout.conditions, *(condition for condition, _ in derived)
        network = Network(side**2, side, groups, conditions)
        deducer = Deducer(network.matrix(), side**2, families_of(layout, network))
    else:
        network, deducer = network_of(layout), deducer_of(layout)
    parts = [network.primary_items(len(groups) + k) for k in range(len(network.conditions))]
    kinds = bytearray(side**2).ljust(network.n_items, bytes([Kind.CONSTRAINT]))
    for index, house in enumerate(layout.houses):
        for item in network.value_items(index):
            kinds[item] = _KINDS.get(house.kind, Kind.OTHER_HOUSE)
    for items in parts[len(layout.conditions) :]:
        for item in items:
            kinds[item] = Kind.DERIVED_SUM
    techniques = techniques_of(layout)
    ladder = Ladder(deducer, bytes(kinds), (each.rung for each in techniques), parts)
    return Model(techniques, ladder, network, [block for _, block in derived])


def _derived_sums(layout: Layout) -> Iterator[tuple[Condition, tuple[str, int]]]:
    if not layout.conditions:
        return
    from sudoku.rules.sums import implied_sums

    for left, block in implied_sums(layout):
        cells, origin = left.variables, (block.name, len(block.houses))
        is_plain = set(left.weights) == {1} and len(cells) <= MOST_DISTINCT
        if is_plain and layout.is_in_one_house(cells):
            yield DistinctSum(left.total, cells), origin
        elif 0 < len(cells) <= MOST_SCATTERED:
            yield left, origin
