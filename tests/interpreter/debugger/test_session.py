"""`croupier play --debug`."""

import builtins
import re
from pathlib import Path

import pytest

from croupier import resume

RULES = """\
game "Probe"
players 2
option bonus: 0..9 = 0
cards Gem "G{value}" for value in 1..3: 2 copies, points value
zone deck: ordered, seen by nobody
each player:
    zone hand: seen by me
    var code: 0..9 = 7, seen by me
action throw:
    roll die in 1..100
    score me: die + bonus
action take:
    move deck.top to me.hand
action steal:
    require not empty(next(me).hand) else "nothing to steal"
    move 1 card from next(me).hand to me.hand
phase dealing:
    move all cards to deck
    shuffle deck
phase playing:
    turns until turns_played == 20:
        choose throw, take, steal
winner: highest me.score
"""
PLAY = "play probe.rules --seats Ana:human,Ben:human --seed 1"
DEBUG = f"{PLAY} --debug"
SAVE = "probe.save.json"


@pytest.fixture(autouse=True)
def rules(croupier, monkeypatch):
    """Typing `edit OLD => NEW` changes the file, as if in another window."""
    path, read = Path("probe.rules"), input
    path.write_text(RULES)

    def typing(prompt):
        while (text := read(prompt)).startswith("edit "):
            path.write_text(path.read_text().replace(*text[5:].split(" => ")))
        return text

    monkeypatch.setattr(builtins, "input", typing)


@pytest.fixture
def laid_out(position):
    position({"Ana": "G1", "Ben": "G2 G3"}, deck="G3")
    return "play probe.rules --load start.json --seed 1 --debug"


def answer(run, typed):
    return run.out.split(f"> {typed}\n")[-1].split("\n")[0]


def scores(save=SAVE):
    return [player.score for player in resume(save).view(None).players]


def test_debugging_plays_the_same_game(croupier):
    bots = "play llama --set losing_score=10 --seats random,random --seed 3"
    croupier(f"{bots} --save a.json")
    assert "·   llama.rules:" in croupier(f"{bots} --save b.json --debug").out
    assert Path("a.json").read_text() == Path("b.json").read_text()


def test_state_shows_secrets(croupier, laid_out):
    out = croupier(laid_out, "state").out
    for row in "deck +G3", "player 1's hand +G2, G3", "player 1's code +7":
        assert re.search(row, out)


def test_without_debug_the_commands_tell_nothing(croupier, laid_out):
    assert "G2" not in croupier(laid_out.removesuffix(" --debug"), "state", "eval cards").out


def test_expressions_have_values(croupier, laid_out):
    values = {
        "eval me": "player 1",
        "eval deck": "deck: empty",
        "eval [c.points * 2 for c in player 0's hand]": "[2, 6]",
        "eval [c for c in me.hand where c.points > 2]": "[G3]",
        "eval first(player 0's hand)": "G1",
        "eval player 0's code": "7",
        "eval can steal": "true",
        "eval dekc": "expression:1:1: error[unknown-name]: there is nothing called `dekc`",
        "eval 1 +": "expression:1:4: error[syntax]: expected a value before the end of the line",
        "eval 2 + 1 / 0": "expression:1:5: fault: this divides by zero",
    }
    run = croupier(laid_out, "take", *values)
    assert {typed: answer(run, typed) for typed in values} == values


def test_the_trace_can_be_turned_off_and_on(croupier):
    out = croupier(DEBUG, "trace off", "throw", "trace on", "take").out
    assert re.search(r"probe.rules:15: require not empty.*\(refuses\)", out)
    assert "after Ben: take\n·   probe.rules:13: move deck.top to me.hand\n" in out
    assert "probe.rules:10:" not in out


def test_forced_rolls_survive_a_reload_and_a_save(croupier):
    croupier(f"{PLAY} --save plain.json", "throw", "take")
    first, _ = scores("plain.json")
    run = croupier(DEBUG, "throw", "take", "force 100, 3", "throw", "throw", "reload")
    assert "replayed 4 of 4 moves" in run.out
    assert scores() == [first + 100, 3]
    assert resume(SAVE).view(1).players[1].zones == resume("plain.json").view(1).players[1].zones
    assert croupier(f"play probe.rules --load {SAVE}", "throw").code == 0
    assert scores()[0] > first + 100


@pytest.mark.parametrize("card", ["G2", "G3"])
def test_a_random_card_can_be_forced(croupier, laid_out, card):
    run = croupier(laid_out, f"force {card.lower()}", "steal", "eval player 0's hand")
    assert answer(run, "eval player 0's hand") == f"player 0's hand: G1, {card}"


def test_an_impossible_outcome_is_left_to_the_seed(croupier):
    assert "Not forced: " in croupier(DEBUG, "force 101", "throw").out
    assert 1 <= scores()[0] <= 100


def test_reloading_takes_new_rules_and_defaults(croupier):
    edits = "edit 0..9 = 0 => 0..9 = 5", "edit die + => 2 * die +"
    croupier(DEBUG, "force 10", "throw", *edits, "reload")
    assert scores() == [25, 0]


def test_reloading_stops_at_an_illegal_move_and_can_be_tried_again(croupier):
    broken, mended = "edit not empty => empty", "edit require empty => require not empty"
    run = croupier(DEBUG, "take", "steal", "throw", broken, "reload", mended, "reload")
    assert "replayed 1 of 3 moves.\nStopped before move 2, Ben: steal\nnothing to steal" in run.out
    assert len(resume(SAVE).history) == 3


def test_a_file_with_errors_leaves_the_game_as_it_was(croupier):
    run = croupier(DEBUG, "take", "edit shuffle deck => shuffle dekc", "reload", "take")
    assert "probe.rules:19:13: error[unknown-name]" in run.out
    assert len(resume(SAVE).history) == 2


def test_a_failing_rule_can_be_mended_on_the_spot(croupier, laid_out):
    mend = "edit move deck.top => move up to 1 cards from deck"
    run = croupier(laid_out, "take", "take", mend, "reload", "take")
    assert "probe.rules:13:10: fault" in run.out
    assert (run.code, len(resume(SAVE).history)) == (0, 2)
    Path("probe.rules").write_text(RULES)
    assert croupier(laid_out, "take", "take", "exit").code == 1
