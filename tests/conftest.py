"""Property tests draw the same examples on every run, and no test keeps anything between runs."""

import gc
import os

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from .reuse import reuse_bundled_rulesets

# Hypothesis also draws the numbers that stand in imported source, so a test's examples would depend
# on the tests that ran before it. It has no setting against that.
providers.is_local_module_file = lambda path: False
settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def _shared_work(tmp_path_factory):
    """The run has its own cache of compiled code, which its workers share."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    # As in the command line: trees and programs live long, and searching them only takes time.
    gc.freeze()
    gc.set_threshold(200_000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROUPIER_CACHE", str(folder / "compiled"))
        reuse_bundled_rulesets(patch)
        yield


@pytest.fixture
def few_steps(monkeypatch):
    """A tenth of the steps between two decisions: using them all up takes Python seconds."""
    monkeypatch.setattr("croupier.interpreter.machine.reference.BUDGET", 500_000)
    monkeypatch.setattr("croupier.interpreter.machine.reference._UNACCOUNTED", 495_000)


@pytest.fixture(params=["native", "python"])
def executor(request, monkeypatch):
    """Runs a test on each executor. A ruleset keeps the one that it was loaded with."""
    if request.param == "native":
        pytest.importorskip("llvmlite")
    monkeypatch.setenv("CROUPIER_EXECUTOR", request.param)
    return request.param
