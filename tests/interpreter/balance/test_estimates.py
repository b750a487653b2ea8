"""Confidence intervals, against the printed tables."""

from math import sqrt
from statistics import stdev

import pytest

from croupier.interpreter.balance.estimates import Sums


@pytest.mark.parametrize(
    ("games", "t"), [(2, 12.706), (3, 4.303), (6, 2.571), (11, 2.228), (12, 2.201), (121, 1.980)]
)
def test_a_mean_has_students_interval(games, t):
    mean = Sums.of(range(games)).mean()
    error = stdev(range(games)) / sqrt(games)
    assert (mean.bounds[1] - mean.value) / error == pytest.approx(t, abs=0.0006)
