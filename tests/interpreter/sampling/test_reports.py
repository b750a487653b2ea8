"""`check --play` and `simulate` say how often samples fell back, and after which line."""

import json

from .test_samples import RIDDLE


def test_check_counts_fallbacks(croupier, tmp_path):
    (tmp_path / "riddle.rules").write_text(RIDDLE)
    ran = croupier("check riddle.rules --play --games 1")
    assert "1 of 1 samples" in ran.out
    assert "riddle.rules:" in ran.out


def test_simulate_counts_samples(croupier):
    ran = croupier("simulate kuhn_poker --seats mcts=8,random --games 3 --seed 1 --json")
    samples = json.loads(ran.out)["samples"]
    assert samples["drawn"] > 0
    assert samples["fallbacks"] == 0
