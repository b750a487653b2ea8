"""`card_effects`: which card is too strong, and which is never worth playing."""

from pathlib import Path

import pytest

from ...sweeps import sweep
from . import games
from .commands import holds, report, run

# The first player takes one of three cards, and then wins on a roll of at most its `odds`.
# The winner goes on to pick trinkets, which goes with winning and cannot cause it.
ODDS = """game "Odds"
players 2
option best: 0..10 = 9
card Crown "the Crown": odds best
card Ring: odds 5
card Rag: odds 1
card Trinket: 3 copies
card Relic
zone table: seen by all
zone chest: seen by all
action take(card in table):
    roll die in 1..10
    if die <= card.odds:
        score me: 1
        me chooses prize in chest, up to 3 times: move prize to box
    else: score next(me): 1
    end game
phase dealing:
    for card in box:
        if card.odds > 0: move card to table
    move all Trinket from box to chest
phase playing:
    turns: choose take
winner: highest me.score
"""
PICKY = """
class Picky:
    def choose(self, handle):
        return handle.moves()[0]
"""


def effects(line):
    return {each["card"]: each for each in report(line)["card_effects"]}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("odds.rules").write_text(ODDS, encoding="utf-8")


def test_an_effect_is_what_taking_the_card_causes():
    found = report("odds.rules --games 3000")
    cards = {each["card"]: each for each in found["card_effects"]}
    # Each card's odds, less the mean of the other two.
    for card, truth in ("the Crown", 0.6), ("Ring", 0), ("Rag", -0.6), ("Trinket", 0):
        assert holds(cards[card]["effect"], truth)
        assert cards[card]["effect"]["high"] - cards[card]["effect"]["low"] < 0.15
    first, *_, last = found["card_effects"]
    assert (first["card"], first["verdict"], first["offered"]) == ("the Crown", "strong", 3000)
    assert (last["card"], last["verdict"]) == ("Rag", "weak")
    assert [card for card in cards if cards[card]["never_worth_it"]] == ["Rag"]
    assert (found["unused_cards"], found["sampled_games"]) == (["Relic"], 3000)
    usage = {each["card"]: each for each in found["usage"]}
    assert usage["Trinket"]["win_rate_with"]["value"] == 1


def test_the_terminal_names_the_cards():
    lines = run("odds.rules --games 500").splitlines()
    assert lines[lines.index("Cards, strongest first") + 2].split()[:3] == ["the", "Crown", "take"]
    assert "Far stronger than the rest: the Crown." in lines
    assert "Never worth playing: take Rag." in lines
    assert "Named by no move: Relic." in lines


def test_a_few_games_give_no_verdict():
    assert {each["verdict"] for each in effects("odds.rules --games 9").values()} == {"unknown"}


def test_a_comparison_confirms_a_fix():
    line = "odds.rules --games 1000 --set best=9,5"
    changes = {each["card"]: each for each in report(line)["differences"]}
    assert holds(changes["the Crown"]["change"], -0.4)
    assert not changes["the Crown"]["within_noise"]
    assert changes["Trinket"]["within_noise"]
    assert next(it for it in run(line).splitlines() if "take the Crown" in it).endswith("nd noise")


def test_with_bots_their_own_choices_count():
    Path("picky.py").write_text(PICKY, encoding="utf-8")
    line = "odds.rules --games 80 --bot picky=picky.py:Picky --seats picky,random"
    found = effects(line)
    assert (found["the Crown"]["offered"], found["the Crown"]["taken"]) == (40, 40)
    assert next(iter(found)) == "the Crown"
    assert (found["Rag"]["taken"], found["Rag"]["never_worth_it"]) == (0, True)
    assert "These are the choices of picky" in run(line)


KINDS = {
    "market": (games.MARKET, "buy"),
    "draft": (games.DRAFT, "card"),
    "whole hand": (games.WHOLE_HAND, "dealt"),
    "long hand": (games.LONG_HAND, "play"),
    "shop": (games.SHOP, "card (line 16)"),
}


@pytest.mark.parametrize("kind", sweep(KINDS, quick=["draft"]))
def test_a_planted_card_and_a_dud_are_found(kind):
    pytest.importorskip("llvmlite")
    text, action = KINDS[kind]
    Path("t.rules").write_text(text, encoding="utf-8")
    first, *rest, last = effects("t.rules --set plant=6 --set flaw=6").values()
    assert (first["card"], first["action"], first["verdict"]) == ("Gold Mine", action, "strong")
    assert (last["card"], last["verdict"]) == ("Folly", "weak")
    assert last["never_worth_it"] == (action != "dealt")
    assert [each["verdict"] for each in rest] == ["ordinary"] * 88


@pytest.mark.soak
def test_twenty_seeds_find_the_planted_card_and_raise_no_false_alarm():
    pytest.importorskip("llvmlite")
    Path("t.rules").write_text(games.MARKET, encoding="utf-8")
    found = alarms = 0
    for seed in range(20):
        planted, equal = report(f"t.rules --set plant=2,0 --seed {seed}")["variants"]
        found += planted["card_effects"][0]["card"] == "Gold Mine"
        alarms += any(
            each["verdict"] != "ordinary" or each["never_worth_it"]
            for each in equal["card_effects"]
        )
    assert found >= 19
    assert alarms <= 1
