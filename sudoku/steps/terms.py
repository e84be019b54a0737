"""What the items and options of a layout's matrix are called."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from dlx.extension import DistinctSum, Matrix, OneOfSets, Relation, Sum, Walk
from sudoku.grading.ladders import model_of
from sudoku.rules import Layout, name_of
from sudoku.rules.network import KEPT_LAYOUTS
from sudoku.rules.sums import equation_of

_HOUSE_NOUNS = {"extra": "extra region"}


class Meaning(NamedTuple):
    """An item: a cell; a `value` among the cells of a group; or else a part of a condition."""

    name: str
    cells: Sequence[int]
    value: int = 0
    condition: int | None = None  # its place in the network


class Glossary(NamedTuple):
    meanings: dict[int, Meaning]
    matrix: Matrix
    relations: dict[frozenset[int], Any]  # the constraint between two cells


def listed(words: Iterable[str], last: str = "and") -> str:
    """
    >>> listed("abc", "or"), listed("a")
    ('a, b or c', 'a')
    """
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final


def sentence(text: str) -> str:
    """With a capital, unless it begins with the name of a cell."""
    return f"{text if text[1].isdigit() else text[0].upper() + text[1:]}."


class Terms:
    """Words for one puzzle, at the point that its walk has reached."""

    def __init__(self, layout: Layout, symbols: str, walk: Walk) -> None:
        self.layout, self.side, self.symbols = layout, layout.side, symbols
        self.model, self.live = model_of(layout), walk.live_options
        self.meanings, self.matrix, self.relations = _glossary_of(layout)

    def is_cell(self, item: int) -> bool:
        return item < self.side**2

    def is_candidate(self, option: int) -> bool:
        """Any other option is a way to meet a condition."""
        return option < self.side**3

    def candidates(self, items: Iterable[int]) -> list[int]:
        return [option for item in items for option in self.live(item) if self.is_candidate(option)]

    def cell(self, option: int) -> str:
        return self.meanings[option // self.side].name

    def value(self, option: int) -> str:
        return self.symbols[option % self.side]

    def cells(self, options: Iterable[int], last: str = "and") -> str:
        return listed(dict.fromkeys(map(self.cell, sorted(options))), last)

    def values(self, options: Iterable[int], last: str = "and") -> str:
        return listed((self.symbols[v] for v in sorted({o % self.side for o in options})), last)

    def groups(self, items: Iterable[int]) -> str:
        """Houses of one kind, as "rows 1 and 4"."""
        names = [self.meanings[item].name.split() for item in sorted(items)]
        return f"{names[0][0]}s {listed(number for _, number in names)}"

    def denial(self, options: Iterable[int]) -> str:
        """That these candidates are false, with cells that lose the same values named together."""
        by_cell, by_values = defaultdict[int, list[int]](list), defaultdict[str, list[int]](list)
        for option in sorted(options):
            by_cell[option // self.side].append(option)
        for alike in by_cell.values():
            by_values[self.values(alike, "or")] += alike
        return "; ".join(f"{self.cells(lost)} cannot be {v}" for v, lost in by_values.items())

    def statement(self, option: int, verb: str = "is") -> str:
        """That an option is true or, with "is not", false."""
        if self.is_candidate(option):
            return f"{self.cell(option)} {verb} {self.value(option)}"
        meaning = self.owner(option)
        if self.has_sets(meaning):
            return f"{meaning.name} {verb} {self.combination(option)}"
        return f"{meaning.name} {verb} filled one way with {self.entry(self.reading(option))}"

    def entry(self, option: int) -> str:
        return f"{self.value(option)} in {self.cell(option)}"

    def reading(self, option: int) -> int:
        """The candidate that a step of an automaton reads: the color of its second item."""
        (item, _), (_, value), *_ = self.matrix.entries_of(option)
        meaning = self.meanings[item]
        return meaning.cells[item - self._first_item(meaning)] * self.side + value - 1

    def is_needed(self, item: int) -> bool:
        """Whether only a candidate can meet it, as with a value that a cage cannot do without."""
        return all(map(self.is_candidate, self.live(item)))

    def owner(self, option: int) -> Meaning:
        """Of an option that is no candidate."""
        return self.meanings[self.matrix.entries_of(option)[0][0]]

    def has_sets(self, meaning: Meaning) -> bool:
        return meaning.condition is not None and isinstance(
            self.model.network.conditions[meaning.condition], DistinctSum | OneOfSets
        )

    def sets_left(self, meaning: Meaning) -> list[int]:
        return self.live(self._first_item(meaning))

    def combination(self, option: int) -> str:
        """The values of a set, as players note them. Its option has the items of all others."""
        lacking = {self.meanings[item].value for item, _ in self.matrix.entries_of(option)}
        return "{" + "".join(s for v, s in enumerate(self.symbols, 1) if v not in lacking) + "}"

    def _first_item(self, meaning: Meaning) -> int:
        assert meaning.condition is not None
        n_groups = len(self.layout.houses) + len(self.layout.cliques)
        return self.model.network.primary_items(n_groups + meaning.condition)[0]


@lru_cache(maxsize=KEPT_LAYOUTS)
def _glossary_of(layout: Layout) -> Glossary:
    side, network = layout.side, model_of(layout).network
    meanings = {cell: Meaning(name_of(cell, side), [cell]) for cell in range(side * side)}
    groups, seen, relations = layout.houses + layout.cliques, Counter[str](), {}
    for index, (kind, cells) in enumerate(groups):
        seen[kind] += 1
        name = f"{_HOUSE_NOUNS.get(kind, kind)} {seen[kind]}"
        if len(cells) < side:
            name = f"the group {' '.join(meanings[cell].name for cell in cells)}"
        for value, item in enumerate(network.value_items(index), 1):
            meanings[item] = Meaning(name, cells, value)
    for index, condition in enumerate(network.conditions):
        if index < len(layout.owners):
            name = str(layout.owners[index])
        else:
            assert isinstance(condition, Sum | DistinctSum)
            name = f"the sum {equation_of(condition, side)}"
        has_sets = isinstance(condition, DistinctSum | OneOfSets)
        for place, item in enumerate(network.primary_items(len(groups) + index)):
            meanings[item] = Meaning(name, condition.variables, place * has_sets, index)
        if isinstance(condition, Relation):
            relations[frozenset(condition.variables)] = layout.owners[index]
    return Glossary(meanings, network.matrix(), relations)
