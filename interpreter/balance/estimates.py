"""Exact sums, and the 95% confidence intervals that come of them."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import hypot, sqrt
from operator import add, mul
from statistics import NormalDist
from typing import Self

from attrs import fields, frozen

from ..base.values import Json

_RISK = 0.05
Z = NormalDist().inv_cdf(1 - _RISK / 2)
# Student's t at that risk, from one degree of freedom up to where its expansion is good enough.
_STUDENT = (12.7062, 4.3027, 3.1824, 2.7764, 2.5706, 2.4469, 2.3646, 2.3060, 2.2622, 2.2281)


@frozen
class Estimate:
    """`bounds` is None where one game is all there is to go by."""

    value: float
    bounds: tuple[float, float] | None

    def scaled(self, factor: float) -> Estimate:
        low, high = (end * factor for end in self.bounds or (0, 0))
        return Estimate(self.value * factor, self.bounds and (low, high))

    def never_negative(self) -> Estimate:
        return Estimate(self.value, self.bounds and (max(self.bounds[0], 0.0), self.bounds[1]))

    def minus(self, other: Estimate, among: int = 1) -> Estimate:
        """Newcombe's interval, widened after Bonferroni to hold for `among` differences at once."""
        change = self.value - other.value
        if self.bounds is None or other.bounds is None:
            return Estimate(change, None)
        widening = NormalDist().inv_cdf(1 - _RISK / 2 / among) / Z
        below = hypot(self.value - self.bounds[0], other.bounds[1] - other.value)
        above = hypot(self.bounds[1] - self.value, other.value - other.bounds[0])
        return Estimate(change, (change - below * widening, change + above * widening))

    def may_be(self, value: float) -> bool:
        return self.bounds is None or self.bounds[0] <= value <= self.bounds[1]


def to_json(estimate: Estimate | None) -> Json:
    if estimate is None:
        return None
    low, high = estimate.bounds or (None, None)
    return {"value": estimate.value, "low": low, "high": high}


def rate(hits: Fraction | int, trials: int) -> Estimate | None:
    """Wilson's interval. Parts of a hit, as from shared wins, only make it cautious."""
    if not trials:
        return None
    share, pull = float(hits / trials), Z**2 / trials
    middle = (share + pull / 2) / (1 + pull)
    reach = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = 0.0 if share == 0 else middle - reach, 1.0 if share == 1 else middle + reach
    return Estimate(share, (low, high))


def _student(freedom: int) -> float:
    """Further on, the first terms of its expansion about the normal one are within 0.0002."""
    if freedom <= len(_STUDENT):
        return _STUDENT[freedom - 1]
    first = (Z**3 + Z) / 4
    second = (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96
    third = (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384
    return Z + first / freedom + second / freedom**2 + third / freedom**3


def _around(value: float, variance: Fraction, count: int, probed: int) -> Estimate:
    reach = _student(probed - 1) * sqrt(variance / count)
    return Estimate(value, (value - reach, value + reach))


@frozen
class Additive:
    """Two are added field by field, and a mapping key by key."""

    def __add__(self, later: Self) -> Self:
        names = (field.name for field in fields(type(self)))
        return type(self)(*(_sum(getattr(self, it), getattr(later, it)) for it in names))


def _sum(ours: object, theirs: object) -> object:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        both = {key: add(ours[key], value) for key, value in theirs.items() if key in ours}
        return {**ours, **theirs, **both}
    return add(ours, theirs)


@frozen
class Sums(Additive):
    """Of a number that each game has. Its spread is taken from the `probed` games alone."""

    count: int = 0
    total: int = 0
    probed: int = 0
    probed_total: int = 0
    squares: int = 0

    @staticmethod
    def of(column: Sequence[int], probed: int | None = None) -> Sums:
        head = column[:probed]
        return Sums(len(column), sum(column), len(head), sum(head), sum(map(mul, head, head)))

    @property
    def variance(self) -> Fraction:
        return (self.squares - Fraction(self.probed_total**2, self.probed)) / (self.probed - 1)

    def mean(self) -> Estimate | None:
        if self.probed < 2:
            return Estimate(self.total / self.count, None) if self.count else None
        return _around(self.total / self.count, self.variance, self.count, self.probed)


def ratio(above: Sums, below: Sums, both: Sums) -> Estimate | None:
    """One total over another, with games as the independent trials. `both` is of their sum."""
    if not below.total:
        return None
    value = Fraction(above.total, below.total)
    if below.count < 2:
        return Estimate(float(value), None)
    twice_covariance = both.variance - above.variance - below.variance
    residual = above.variance - value * twice_covariance + value**2 * below.variance
    variance = residual / Fraction(below.total, below.count) ** 2
    return _around(float(value), variance, below.count, below.count)
