"""Each file in constructs/ is a tiny game whose scenarios say what the language reference says."""

from pathlib import Path

import pytest

from croupier.interpreter.scenarios import run_scenarios
from croupier.interpreter.scenarios.typos import load_with_scenarios

FILES = sorted(Path(__file__).with_name("constructs").glob("*.rules"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_scenarios_hold(path):
    outcomes = list(run_scenarios(load_with_scenarios(path)))
    assert outcomes
    failures = [f"{outcome.title}\n{outcome.failure}" for outcome in outcomes if outcome.failure]
    assert not failures, "\n\n".join(failures)
