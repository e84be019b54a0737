"""Kinds that relate two cells: dots, X and V, and what holds where there is none."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from dlx.extension import Condition, Relation, Sum
from sudoku.rules.figures import BLACK, WHITE, Badge, Figure
from sudoku.rules.kinds.base import Flag, Pair
from sudoku.rules.places import neighbor_pairs


def _are_consecutive(a: int, b: int) -> bool:
    return abs(a - b) == 1


def _is_double(a: int, b: int) -> bool:
    return a == 2 * b or b == 2 * a


class WhiteDot(Pair, keyword="white_dots"):
    rule = "the values differ by 1"

    def conditions(self) -> Iterable[Condition]:
        return [Relation(_are_consecutive, self.cells)]

    def figures(self) -> Iterable[Figure]:
        return Badge(self.cells, 0.11), *self.notes()


class BlackDot(Pair, keyword="black_dots"):
    rule = "one value is twice the other"

    def conditions(self) -> Iterable[Condition]:
        return [Relation(_is_double, self.cells)]

    def figures(self) -> Iterable[Figure]:
        return Badge(self.cells, 0.11, BLACK), *self.notes()


class _RomanSum(Pair):
    total: ClassVar[int]

    def conditions(self) -> Iterable[Condition]:
        return [Sum(self.total, self.cells)]

    def figures(self) -> Iterable[Figure]:
        return Badge(self.cells, 0.16, rim=WHITE, text=self.noun), *self.notes()


class XPair(_RomanSum, keyword="x_pairs"):
    noun, rule, total = "X", "the two values add up to 10", 10


class VPair(_RomanSum, keyword="v_pairs"):
    noun, rule, total = "V", "the two values add up to 5", 5


class _Negative(Flag):
    """A relation between all neighbors but those that have one of the `marks`."""

    marks: ClassVar[tuple[type[Pair], ...]] = ()

    @staticmethod
    def allows(a: int, b: int) -> bool:
        raise NotImplementedError

    def conditions(self) -> Iterable[Condition]:
        marked = {each.cells for each in self.layout.constraints if isinstance(each, self.marks)}
        unmarked = (pair for pair in neighbor_pairs(self.side) if pair not in marked)
        return [Relation(self.allows, pair) for pair in unmarked]


class NonConsecutive(_Negative, keyword="non_consecutive"):
    noun, rule = "non-consecutive", "cells that share a side do not differ by 1"

    @staticmethod
    def allows(a: int, b: int) -> bool:
        return not _are_consecutive(a, b)


class AllDots(_Negative, keyword="all_dots"):
    noun, rule = "all dots", "neighbors without a dot fit neither kind"
    marks = WhiteDot, BlackDot

    @staticmethod
    def allows(a: int, b: int) -> bool:
        return not _are_consecutive(a, b) and not _is_double(a, b)


class AllXV(_Negative, keyword="all_xv"):
    noun, rule = "all X and V", "unmarked neighbors add up to neither 10 nor 5"
    marks = XPair, VPair

    @staticmethod
    def allows(a: int, b: int) -> bool:
        return a + b not in (XPair.total, VPair.total)
