"""`make test` runs a few cases of each long sweep, and `make soak` runs those marked `soak`."""

import pytest


def sweep(cases, *, quick):
    """Parameters of which only those in `quick` are run by `make test`."""
    return [case if case in quick else pytest.param(case, marks=pytest.mark.soak) for case in cases]


def sizes(quick, long):
    """Parameters that run one test briefly in `make test`, and at length in `make soak`."""
    return sweep([quick, long], quick=[quick])
