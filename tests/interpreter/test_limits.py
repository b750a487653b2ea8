"""Rules that would never end, or are too big, stop at their own line. Big games still run."""

import pytest

import croupier
from croupier import RuleFault, RulesError

REST = """
game "Limits"
players 2
card Coin: 3 copies
var n = 0
action wait: nothing
phase last_one:
    turns: choose wait
winner: highest me.score
"""

BIG = """game "Big"
players 2..24
cards Number "{value}" for value in 1..1000
zone deck: ordered, seen by nobody
each player:
    zone hand: seen by me
action play(card in me.hand): move card to deck
winner: highest me.score
phase main:
    GATHER
    shuffle deck
    for p in players: move 1000 / count(seats) cards from deck to p.hand
    turns: choose play
"""


def doubling(first, times):
    lines = [f"define d{n + 1} = d{n} + d{n}\n" for n in range(times)]
    return "".join([*lines, f"define d0 = {first}\n"])


@pytest.mark.parametrize(
    ("text", "lines", "message"),
    [
        ("phase p:\n    n = 1\n    while n > 0: n = 1", [3], "endless loop"),
        ("phase p: n = 1\nphase q: go to p", [1, 2], "endless loop"),
        ("phase p:\n    turns: n = 1", [2], "endless loop"),
        ("phase p:\n  for a in 1..9999:\n    for b in 1..9999: n = a", [2, 3], "endless loop"),
        (doubling("n", 26) + "phase p: n = d26", range(1, 29), "endless loop"),
        ("phase p: do f\neffect f: do f", [2], "nested too deeply"),
        ("phase p: do f\neffect f: nothing\nafter f: do f", [3], "nested too deeply"),
        (
            "action two(a in 1..101, b in 1..100): nothing\nphase p:\n    turns: choose two",
            [1],
            "more than 10,000 moves",
        ),
    ],
    ids=["while", "phases", "turns", "nested", "definitions", "effect", "trigger", "moves"],
)
def test_play_that_runs_away(text, lines, message):
    rules = croupier.loads(text + REST)
    with pytest.raises(RuleFault, match=message) as caught:
        rules.new_game()
    assert caught.value.line in lines


@pytest.mark.parametrize(
    ("text", "lines", "message"),
    [
        ("card Many: 1000000000 copies", [1], "1,000 cards"),
        ("cards Many for a in 1..1000, b in 1..1000", [1], "1,000 kinds"),
        ("cards Few for a in 1..1000, b in 1..1000 where a + b < 0", [1], "operations"),
        ("zone grid[1..100000, 1..100000]: seen by all", [1], "2,000 zones"),
        ("var grid[1..100000, 1..100000] = 0", [1], "500,000 numbers"),
        (doubling(0, 26) + "card Many: d26 copies", range(1, 29), "operations"),
        (doubling("n", 40) + "phase p: n = d40", range(1, 43), "nested more than 30"),
    ],
    ids=["cards", "kinds", "combinations", "zones", "state", "constant", "definitions"],
)
def test_rules_that_are_too_big(text, lines, message):
    with pytest.raises(RulesError, match=message) as caught:
        croupier.loads(text + REST)
    first = caught.value.diagnostics[0]
    assert (first.code, first.line in lines) == ("too-big", True)


@pytest.mark.parametrize(
    ("players", "gather"),
    [(24, "move all cards to deck"), (2, "move box to deck")],
)
def test_a_big_game_runs(players, gather):
    game = croupier.loads(BIG.replace("GATHER", gather)).new_game(players, seed=1)
    assert len(game.moves()) == 1000 // players
    game.play(game.moves()[0])
    assert game.rules.from_position(game.position()).moves() == game.moves()
