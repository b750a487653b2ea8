"""`check --play`, `test -k`, `test --coverage` and `replay --scenario`."""

import json
from pathlib import Path

import pytest

from croupier import load

RULES = """\
game "Steps"
players 2
var total: 0..9 = 0
action step:
    require total < 50 else "far enough"
    total += 1
    if total == 20: score me: 5
action leap: total += 2
phase walking:
    turns until total >= 8:
        choose step, leap
winner: highest me.score
"""
SCENARIOS = """\
scenario "A Step adds one":
    player 0: step
    expect total == 1
scenario "a leap adds three":
    player 0: leap
    expect total == 3
"""


@pytest.fixture
def steps(croupier):
    Path("steps.rules").write_text(RULES)
    return Path("steps.rules")


def test_plain_check_points_to_play(croupier, steps):
    assert "--play" in croupier("check steps.rules").err
    assert croupier("check steps.rules --json").err == ""


def test_rules_that_never_fired_do_not_fail_a_strict_check(croupier, steps):
    run = croupier("check steps.rules --strict --play --games 9")
    first, second, played, verdict = run.out.splitlines()
    assert first.startswith("steps.rules:5: never refused a move: require total < 50")
    assert second == "steps.rules:7: never ran: score me: 5"
    assert played.startswith("played 9 games")
    assert (run.code, verdict, run.err) == (0, "steps.rules: ok", "")
    (file,) = json.loads(croupier("check steps.rules --games 9 --json").out)["files"]
    assert [gap["line"] for gap in file["play"]["never_fired"]] == [5, 7]


def test_a_finding_can_be_pasted_and_run(croupier, steps):
    steps.write_text(RULES.replace("0..9", "0..8"))
    run = croupier("check steps.rules --games 30")
    assert (run.code, run.out) == (1, croupier("check steps.rules --games 30").out)
    (found,) = json.loads(croupier("check steps.rules --games 30 --json").out)["files"][0][
        "diagnostics"
    ]
    assert (found["code"], found["line"]) == ("rule-fault", 8)
    assert "    given total = 7\n" in found["scenario"]
    assert found["scenario"] in run.out
    Path("steps.scenarios").write_text(found["scenario"])
    assert "steps.rules:8:14: fault" in croupier("test steps.rules").out


@pytest.mark.parametrize(
    "options", ["--games 0", "--seconds 0", "--seconds nan", "--seconds 1 --games 1"]
)
def test_a_wrong_effort_is_a_wrong_call(croupier, steps, options):
    run = croupier(f"check steps.rules {options}")
    assert (run.code, run.out) == (2, "")
    assert options.split()[0] in run.err


def test_k_chooses_by_title(croupier, steps):
    Path("steps.scenarios").write_text(SCENARIOS)
    run = croupier("test steps.rules -k sTEP")
    assert (run.code, run.out) == (0, "steps.rules: 1 scenario passed, 1 left out\n")
    assert croupier("test steps.rules -k leap").code == 1
    run = croupier("test steps.rules -k hop")
    assert (run.code, run.err) == (2, "error: no scenario has `hop` in its title\n")


def test_coverage_lists_the_lines_that_did_not_run(croupier, steps):
    Path("steps.scenarios").write_text(SCENARIOS)
    *gaps, summary = croupier("test steps.rules -k step --coverage").out.splitlines()
    assert [gap.split(":")[1] for gap in gaps] == ["5", "7", "8"]
    assert summary.endswith("2 of 5 rule lines covered")


def test_a_save_becomes_a_scenario_that_passes(croupier, steps):
    game = load(steps).new_game()
    game.play("leap")
    game.save("game.json")
    text = croupier("replay game.json --scenario").out
    assert text.endswith("    player 0: leap\n    expect player 1 is asked\n")
    Path("steps.scenarios").write_text(text)
    assert croupier("test steps.rules").out == "steps.rules: 1 scenario passed\n"


def test_the_debugging_table_prints_the_game_as_a_scenario(croupier, steps):
    run = croupier("play steps.rules --debug --seats human,human", "leap", "scenario")
    assert "    player 0: leap\n    expect player 1 is asked\n" in run.out


def test_a_timed_check_of_few_games_says_that_it_proves_little(croupier, steps, monkeypatch):
    monkeypatch.setattr("croupier.interpreter.commands.check._FEW_GAMES", 10**9)
    assert "ok, but so few games prove little" in croupier("check steps.rules --seconds 0.1").out
    assert "prove little" not in croupier("check steps.rules --games 2").out


def test_among_very_many_moves_the_last_and_a_lone_one_are_still_tried(croupier):
    Path("wide.rules").write_text(
        """\
game "Wide"
players 2
action name(number in 1..2000):
    if number == 2000: score me: 1
action rest: score me: 2
phase playing:
    turns until turns_played == 10: choose name, rest
winner: highest me.score
"""
    )
    run = croupier("check wide.rules --games 40")
    assert run.code == 0
    assert "never" not in run.out
