"""The bundled libraries, each alone, and what may serve as a library."""

import pytest

import croupier
from croupier.interpreter.formats.sources import BUNDLED
from croupier.interpreter.scenarios import run_scenarios
from croupier.interpreter.scenarios.typos import load_with_scenarios

# One with no title is a part of some game, and cannot be tried alone.
LIBRARIES = sorted(
    path.stem
    for path in (BUNDLED / "libraries").glob("*.rules")
    if '\nlibrary "' in path.read_text(encoding="utf-8")
)


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_library_has_no_warnings_and_its_scenarios_pass(name, monkeypatch):
    monkeypatch.setenv("CROUPIER_EXECUTOR", "python")
    rules = load_with_scenarios(name)
    assert rules.warnings == ()
    outcomes = list(run_scenarios(rules))
    assert outcomes
    assert [each.failure for each in outcomes if each.failure] == []


@pytest.mark.parametrize(
    ("name", "cause"), [("pig", "`pig` is no library"), ("trick", "no library called `trick`")]
)
def test_only_a_library_can_be_used(name, cause):
    text = f'game "G"\nuse {name}\nplayers 2\nphase only: nothing\nwinner: true\n'
    with pytest.raises(croupier.RulesError, match=cause) as raised:
        croupier.loads(text)
    assert "bad-library" in [each.code for each in raised.value.diagnostics]
