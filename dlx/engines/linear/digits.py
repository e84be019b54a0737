"""Costs too fine for HiGHS, written as digits that it can take one after another."""

from collections.abc import Iterator
from itertools import islice
from math import gcd
from typing import NamedTuple

import numpy as np

from dlx.model.literals import Cover
from dlx.model.matrix import Matrix

# HiGHS takes a value within a millionth of 0 or 1 for whole. With costs of up to this many units,
# that moves a total by less than one.
MAX_WEIGHT = 1_000_000
RADIX = MAX_WEIGHT // 10  # a digit that is followed by another is also a row, and needs a margin
LEAST_MARGIN = 1000  # so that each digit takes at least three decimal places
MAX_DIGITS = 250  # enough for any floats, which have four if they are of like size


class Digit(NamedTuple):
    """Each option's `value` is `unit` times its `weight`, plus a remainder for the later digits."""

    values: list[int]
    weights: list[int]
    unit: int = 1
    least_remainder: int = 0  # of any solution

    def value_of(self, cover: Cover) -> int:
        return sum(map(self.values.__getitem__, cover))

    def weight_of(self, cover: Cover) -> int:
        return sum(map(self.weights.__getitem__, cover))

    def heaviest_rival(self, cover: Cover) -> int:
        """The most that a solution of lower value can weigh."""
        return (self.value_of(cover) - 1 - self.least_remainder) // self.unit


def digits_of(matrix: Matrix, costs: list[int]) -> list[Digit] | None:
    """The most significant first. None if there are too many."""
    most_options = min(matrix.n_options, sum(matrix.highs))
    digits = list(islice(_digits(costs, most_options), MAX_DIGITS + 1))
    return digits if len(digits) <= MAX_DIGITS else None


def _digits(values: list[int], most_options: int) -> Iterator[Digit]:
    # Remainders within this part of the unit cannot add up to a difference of one unit.
    margin = max(LEAST_MARGIN, 2 * most_options + 1)
    while (largest := max(map(abs, values))) > MAX_WEIGHT:
        unit = largest // _top_weight(values, largest, 1 / margin)
        weights = [(value + unit // margin) // unit for value in values]
        remainders = [value - unit * weight for value, weight in zip(values, weights, strict=True)]
        yield Digit(values, weights, unit, most_options * min(0, *remainders))
        if not (common := gcd(*remainders)):
            return
        values = [remainder // common for remainder in remainders]
    yield Digit(values, values)


def _top_weight(values: list[int], largest: int, tolerance: float) -> int:
    """The least that brings all values near whole weights, or else the radix.

    Costs such as 0.1 * n or n / 3 are multiples but for their last digits. With any other unit,
    each of their many near ties would be a rival of its own.
    """
    tops = np.arange(1, RADIX + 1)
    for value in dict.fromkeys(values):
        weights = tops * (value / largest)
        if not len(tops := tops[np.abs(weights - np.rint(weights)) < tolerance]):
            return RADIX
    return int(tops[0])
