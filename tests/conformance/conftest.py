import pytest

from ..sweeps import sweep
from . import matches


@pytest.fixture(scope="session", params=matches.SUBJECTS)
def subject(request):
    """Of session scope, so that one ruleset's tests run together and share their games."""
    return request.param


@pytest.fixture(autouse=True, params=sweep(matches.EFFORTS, quick=["brief"]))
def _with_each_effort(request, monkeypatch):
    chosen = matches.EFFORTS[request.param]
    if chosen.executor == "native":
        pytest.importorskip("llvmlite")
    monkeypatch.setenv("CROUPIER_EXECUTOR", chosen.executor)
    monkeypatch.setattr(matches, "_effort", chosen)
