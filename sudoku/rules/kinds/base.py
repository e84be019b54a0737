"""The contract of a kind of constraint, and the four ways in which one is written."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, ClassVar, Self

from dlx.extension import Condition
from sudoku.errors import Malformed
from sudoku.rules.definition import KINDS, Rules
from sudoku.rules.figures import Figure, Letter, Note, Stroke
from sudoku.rules.layout import Group, Layout
from sudoku.rules.places import Place, listed, name_of, numbers_of, places_of


class Constraint:
    """One rule on some cells of one layout. A subclass with a `keyword` is a kind of them.

    `Rules` then takes that keyword, with a list of entries. Here an entry is its cells.
    """

    keyword: ClassVar[str]
    noun: ClassVar[str]  # for one of them; by default, from the keyword
    rule: ClassVar[str] = ""  # in words, for notes and for conflicts
    where: ClassVar[str] = ""  # two equal values in one of its groups are
    fewest_cells: ClassVar[int] = 1
    is_ordered: ClassVar[bool] = False

    def __init_subclass__(cls, keyword: str | None = None) -> None:
        if keyword is None:
            return
        is_own = not cls.__module__.startswith(__package__)
        if not keyword.isidentifier() or keyword[0] == "_" or (is_own and hasattr(Rules, keyword)):
            raise ValueError(f"{keyword!r} cannot be the keyword of a new kind")
        cls.keyword = keyword
        cls.noun = vars(cls).get("noun", keyword.replace("_", " ").removesuffix("s"))
        KINDS[keyword] = cls

    def __init__(self, layout: Layout, places: Sequence[Place] = (), clue: Any = None) -> None:
        side = layout.side
        self.layout, self.side, self.clue = layout, side, clue
        try:
            self.cells = tuple(map(numbers_of(side).__getitem__, places))
        except KeyError as outside:
            [(row, column)] = outside.args
            raise Malformed(
                f"{self.keyword} names r{row + 1}c{column + 1}, outside a {side}x{side} grid"
            ) from None

    # ---- Its JSON ----

    @classmethod
    def checked(cls, value: Any) -> Any:
        """The keyword's value in its normal form, which is hashable and fit for JSON."""
        return tuple(map(cls.checked_entry, listed(value, cls.keyword)))

    @classmethod
    def checked_entry(cls, entry: Any) -> Any:
        return cls.checked_cells(entry)

    @classmethod
    def checked_cells(cls, cells: Any) -> tuple[Place, ...]:
        try:
            places = places_of(cells)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{cls.keyword}: {error}") from None
        if len(places) < cls.fewest_cells:
            fewest = ("one", "two", "three")[cls.fewest_cells - 1]
            raise ValueError(f"each of {cls.keyword} needs {fewest} or more cells, not {cells!r}")
        if cls.repeats(places):
            raise ValueError(f"each of {cls.keyword} needs different cells, not {cells!r}")
        return places if cls.is_ordered else tuple(sorted(places))

    @classmethod
    def repeats(cls, places: Sequence[Place]) -> bool:
        return len(set(places)) < len(places)

    @classmethod
    def placed(cls, value: Any, layout: Layout) -> Iterable[Self]:
        return [cls(layout, entry) for entry in value]

    # ---- Its meaning ----

    def groups(self) -> Iterable[Group]:
        """Cells whose values differ."""
        return ()

    def conditions(self) -> Iterable[Condition]:
        """What else the values must meet. The variables are the cells."""
        return ()

    def figures(self) -> Iterable[Figure]:
        return [Letter(self.cells, self.caption())] if self.cells else self.notes()

    def notes(self) -> Iterator[Note]:
        if self.rule or not self.cells:
            yield Note(self._sentence(""))

    def caption(self) -> str:
        """This one in full, for where it has no mark."""
        clue = " ".join(map(str, self.clue)) if isinstance(self.clue, tuple) else self.clue
        names = " ".join(name_of(cell, self.side) for cell in self.cells)
        return self._sentence(f"{'' if clue is None else f' of {clue}'} at {names}")

    def _sentence(self, detail: str) -> str:
        return f"{self.noun[0].upper()}{self.noun[1:]}{detail}{self.rule and ': '}{self.rule}."

    # ---- Its words ----

    def __str__(self) -> str:
        return f"the {len(self.cells)}-cell {self.noun} at {name_of(self.cells[0], self.side)}"

    def fault(self, values: Sequence[int]) -> str | None:
        """What some clues, which leave it no values, do wrong. It follows their names.

        None if the fault is not plain, so that the puzzle is unsolvable and has no conflict.
        """
        return f"{'breaks' if len(values) == 1 else 'break'} {self.described()}"

    def described(self) -> str:
        return f"{self}: {self.rule}" if self.rule else str(self)


class Flag(Constraint):
    """A rule of the whole grid, whose keyword is true or false."""

    @classmethod
    def checked(cls, value: Any) -> bool:
        if value not in (True, False):
            raise TypeError(f"{cls.keyword} must be true or false, not {value!r}")
        return bool(value)

    @classmethod
    def placed(cls, value: Any, layout: Layout) -> Iterable[Self]:
        return [cls(layout)]

    def __str__(self) -> str:
        return f"the {self.noun} rule"


class Line(Constraint):
    """An entry is two or more cells, in order."""

    fewest_cells, is_ordered = 2, True
    may_cross: ClassVar[bool] = False  # and so come back to a cell, as a loop does
    stroke: ClassVar[Stroke] = Stroke((), 0xFFC890)  # how it looks

    @classmethod
    def repeats(cls, places: Sequence[Place]) -> bool:
        return (
            any(a == b for a, b in pairwise(places)) if cls.may_cross else super().repeats(places)
        )

    def figures(self) -> Iterable[Figure]:
        return self.stroke._replace(cells=self.cells), *self.notes()

    def notes(self) -> Iterator[Note]:
        yield Note(self._sentence(""), self.stroke)


class Pair(Constraint):
    """An entry is two cells."""

    @classmethod
    def checked_entry(cls, entry: Any) -> Any:
        if len(places := cls.checked_cells(entry)) != 2:
            raise ValueError(f"each of {cls.keyword} needs two cells, not {entry!r}")
        return places

    def __str__(self) -> str:
        first, second = (name_of(cell, self.side) for cell in self.cells)
        return f"the {self.noun} between {first} and {second}"


class Clued(Constraint):
    """An entry is a `clue` and its cells, as a pair or as an object with those two members."""

    clue_name: ClassVar[str] = "total"
    least_clue: ClassVar[int] = 1

    @classmethod
    def checked_entry(cls, entry: Any) -> Any:
        if isinstance(entry, dict) and entry.keys() >= {cls.clue_name, "cells"}:
            entry = entry[cls.clue_name], entry["cells"]
        match entry:
            case [clue, cells]:
                return cls.checked_clue(clue), cls.checked_cells(cells)
        raise ValueError(f"each of {cls.keyword} is its {cls.clue_name} and cells, not {entry!r}")

    @classmethod
    def checked_clue(cls, clue: Any) -> Any:
        if isinstance(clue, bool) or not hasattr(clue, "__index__") or clue < cls.least_clue:
            wanted = "a positive integer" if cls.least_clue else "an integer from 0 up"
            raise ValueError(f"a {cls.noun}'s {cls.clue_name} must be {wanted}, not {clue!r}")
        return operator.index(clue)

    @classmethod
    def placed(cls, value: Any, layout: Layout) -> Iterable[Self]:
        return [cls(layout, places, clue) for clue, places in value]

    def __str__(self) -> str:
        start = name_of(self.cells[0], self.side)
        return f"the {len(self.cells)}-cell {self.noun} of {self.clue} at {start}"
