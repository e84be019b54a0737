"""Model rotation: from one item that a conflict needs to many, with no further search.

A conflict needs an item if some options cover all its other items. Give that item one more option,
and remove what clashes with it. If again a single item is left short, that one is needed too.
See Belov and Marques-Silva, "Accelerating MUS extraction with recursive model rotation" (2011).
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set

from dlx.model.literals import Literals
from dlx.model.matrix import Matrix


class Rotation:
    """Options that cover all of `core` but one item."""

    def __init__(
        self, matrix: Matrix, literals: Literals, core: Set[int], options: Iterable[int]
    ) -> None:
        self.matrix, self.core = matrix, core
        self.decided = {max(literal, ~literal) for literal in literals}
        self.holders: dict[int, dict[int, int]] = defaultdict(dict)  # by item: options' colors
        self._exchange((), options)

    def needed_from(self, item: int, known: Set[int]) -> Iterator[int]:
        """That one item, and those that it leads to. None of them is among the known."""
        yield item
        found, path = {item}, [self._moves(item)]
        while path:
            if (short := next(path[-1], None)) is None:
                path.pop()
            elif short not in found and short not in known:
                yield short
                found.add(short)
                path.append(self._moves(short))

    def _moves(self, item: int) -> Iterator[int]:
        """Each item that can be left short in its place. The move stands until the next."""
        for option in self.matrix.options_of(item):
            if option in self.decided or option in self.holders[item]:
                continue
            if (displaced := self._displaced_by(option)) is None:
                continue
            self._exchange(displaced, [option])
            touched = {other for each in displaced for other, _ in self.matrix.entries_of(each)}
            short = list(filter(self._is_short, touched | {item}))
            if len(short) == 1:
                yield short[0]
            self._exchange([option], displaced)

    def _is_short(self, item: int) -> bool:
        return item in self.core and len(self.holders[item]) < self.matrix.lows[item]

    def _displaced_by(self, option: int) -> set[int] | None:
        """None if there is no making room for it."""
        displaced: set[int] = set()
        for item, color in self.matrix.entries_of(option):
            holders = self.holders[item]
            if item >= self.matrix.n_primary:
                displaced.update(each for each in holders if not color or holders[each] != color)
            elif len(staying := holders.keys() - displaced) >= self.matrix.highs[item]:
                if not staying:
                    return None
                displaced.add(min(staying))
        return displaced if displaced.isdisjoint(self.decided) else None

    def _exchange(self, removed: Iterable[int], added: Iterable[int]) -> None:
        for option in removed:
            for item, _ in self.matrix.entries_of(option):
                del self.holders[item][option]
        for option in added:
            for item, color in self.matrix.entries_of(option):
                self.holders[item][option] = color
