"""The words for a constraint that clues break, and for rules that no values could meet."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby
from typing import Any, TypeAlias, TypeVar

from dlx.extension import DistinctSum, Sum, propagator_of
from sudoku.errors import Conflict, Unsolvable
from sudoku.rules.layout import Group, Layout
from sudoku.rules.network import network_of
from sudoku.rules.places import name_of
from sudoku.rules.sums import Block, equation_of, searched_sums

MOST_NAMED = 4  # constraints that contradict each other; a longer list helps nobody

Span: TypeAlias = list[int]  # the numbers of one constraint's conditions
Fault: TypeAlias = tuple[str, Sequence[int]]  # the words, and the cells
_Error = TypeVar("_Error", Conflict, Unsolvable)


class Judge:
    """It does not search, so rules that it passes may still have no solution."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.network = layout, network_of(layout)
        self.refutes, self.blank = propagator_of(self.network).refutes, bytes(layout.side**2)
        self.stated = range(len(layout.conditions))
        self.spans = [[*span] for _, span in groupby(self.stated, layout.owners.__getitem__)]

    def groups(self) -> list[Group]:
        """Of the conditions that ask for different values."""
        stated = zip(self.layout.conditions, self.layout.owners, strict=True)
        return [Group(owner.noun, (*c.variables,)) for c, owner in stated if type(c) is DistinctSum]

    def conflict(self, clues: bytes) -> Conflict | None:
        for span, cells in self._broken(clues):
            if fault := self._owner(span).fault([clues[cell] for cell in cells]):
                blamed = f"{self._names(cells)} {fault}", cells
                return self._error(Conflict, self._impossible(span) or blamed)
        return None

    def cause(self, clues: bytes) -> Unsolvable | None:
        """Why clues that do not conflict have no solution."""
        if self._mistake:
            return self._error(Unsolvable, self._mistake)
        for span, cells in self._broken(clues):
            words = f"no values fit {self._owner(span)}, given {self._names(cells)}"
            return self._error(Unsolvable, (words, cells))
        return None

    def _broken(self, clues: bytes) -> Iterator[tuple[Span, list[int]]]:
        for span in self.spans if self.refutes(clues, self.stated, alone=True) else ():
            if self.refutes(clues, span, alone=True) and (cells := self._culprits(clues, span)):
                yield span, cells

    def _culprits(self, clues: bytes, span: Span) -> list[int]:
        """The clues of the first condition that fails alone, or else of the whole constraint."""
        for number in span:
            filled = [cell for cell in self.layout.conditions[number].variables if clues[cell]]
            if filled and self.refutes(clues, [number], alone=True):
                return sorted(set(filled))
        return sorted({cell for cell in self._owner(span).cells if clues[cell]})

    @cached_property
    def _mistake(self) -> Fault | None:
        """What is wrong with the rules, whatever the clues."""
        everything = range(len(self.stated) + len(self.network.implied))
        if not self.refutes(self.blank, everything, alone=False):
            return self._hopeless()
        impossible = next(filter(None, map(self._impossible, self.spans)), None)
        return impossible or self._wrong_totals() or self._contradiction()

    def _impossible(self, span: Span) -> Fault | None:
        if not self.refutes(self.blank, span, alone=True):
            return None
        return f"no values fit {self._owner(span).described()}", self._owner(span).cells

    def _hopeless(self) -> Fault | None:
        """A constraint that the houses defeat, whichever value its first cell has."""
        for span in self.spans:
            cell, owner = self.layout.conditions[span[0]].variables[0], self._owner(span)
            before, after = self.blank[:cell], self.blank[cell + 1 :]
            tries = (before + bytes([value + 1]) + after for value in range(self.layout.side))
            if all(self.refutes(clues, span, alone=False) for clues in tries):
                return f"no values fit {owner.described()}", owner.cells
        return None

    def _wrong_totals(self) -> Fault | None:
        numbered = enumerate(searched_sums(self.layout), len(self.stated))
        unmet = [
            each for number, each in numbered if self.refutes(self.blank, [number], alone=True)
        ]
        if not unmet:
            return None
        derived, block = min(unmet, key=lambda each: len(each[0].variables))
        area = (cell for house in block.houses for cell in self.layout.houses[house].cells)
        return self._unmet(derived, block), derived.variables or sorted(area)

    def _unmet(self, derived: Sum, block: Block) -> str:
        side = self.layout.side
        if not derived.variables:
            due = len(block.houses) * side * (side + 1) // 2
            return f"the totals that cover {block.name} add up to {due - derived.total}, not {due}"
        return f"the totals in {block.name} leave {equation_of(derived, side)}, which no values fit"

    def _contradiction(self) -> Fault | None:
        """A few constraints that fail together. Each ends the shortest run that is still needed."""
        needed: list[Span] = []

        def fails_with(count: int) -> bool:
            return self.refutes(self.blank, chain(*needed, *self.spans[:count]), alone=False)

        count = len(self.spans)
        while not fails_with(0):
            if len(needed) == MOST_NAMED or not fails_with(count):
                return None
            count = bisect_left(range(count), True, key=fails_with) - 1
            needed.insert(0, self.spans[count])
        owners = [*map(self._owner, needed)]
        if len(owners) < 2:
            return (f"no values fit {owners[0].described()}", owners[0].cells) if owners else None
        cells = sorted({cell for owner in owners for cell in owner.cells})
        return f"no values fit {' and '.join(map(str, owners))} together", cells

    def _owner(self, span: Span) -> Any:
        return self.layout.owners[span[0]]

    def _names(self, cells: Sequence[int]) -> str:
        return " and ".join(name_of(cell, self.layout.side) for cell in cells)

    def _error(self, kind: type[_Error], fault: Fault) -> _Error:
        return kind(fault[0], tuple(divmod(cell, self.layout.side) for cell in fault[1]))
