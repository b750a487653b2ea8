"""The scenarios of every bundled ruleset hold on each executor."""

import pytest

import croupier
from croupier.interpreter.scenarios import run_scenarios
from croupier.interpreter.scenarios.typos import load_with_scenarios

from ..sweeps import sweep


@pytest.fixture(autouse=True, params=sweep(["python", "native"], quick=["python"]))
def _with_each_effort(request, monkeypatch):
    """Compiling each of a game's setups takes longer than its scenarios do in Python."""
    if request.param == "native":
        pytest.importorskip("llvmlite")
    monkeypatch.setenv("CROUPIER_EXECUTOR", request.param)


@pytest.mark.parametrize("name", croupier.bundled())
def test_scenarios_pass(name):
    outcomes = list(run_scenarios(load_with_scenarios(name)))
    assert outcomes, f"{name} has no scenarios"
    failures = [f"{each.title}\n{each.failure}" for each in outcomes if each.failure]
    assert not failures, "\n\n".join(failures)
