"""Property tests draw the same examples on every run, and no test keeps anything between runs."""

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROUPIER_CACHE", str(tmp_path_factory.mktemp("compiled")))
        yield


@pytest.fixture(params=["native", "python"])
def executor(request, monkeypatch):
    """Runs a test on each executor. A ruleset keeps the one that it was loaded with."""
    if request.param == "native":
        pytest.importorskip("llvmlite")
    monkeypatch.setenv("CROUPIER_EXECUTOR", request.param)
    return request.param
