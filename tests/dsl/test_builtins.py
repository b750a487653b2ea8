"""The language can grow: a name that a ruleset declares wins over a built-in."""

import croupier
from croupier.dsl import builtins
from croupier.dsl.types import Basic

RULES = """game "Old"
players 2
enum Mood: calm, stormy
card Coin: 1 copy, weight 3
var total = 5
each player:
    var luck = 7
define twice(n: number) = 2 * n
define at_ease(mood: Mood) = mood == calm
phase only:
    let mood = stormy
    score player 0: total + player 0's luck + first(box).weight + twice(4)
    if at_ease(mood): score player 0: 100
winner: highest me.score
"""


def test_a_new_built_in_changes_no_old_ruleset(monkeypatch):
    new = builtins.Builtin(Basic.ZONE, "New.")
    for names, name in [
        (builtins.VALUES, "total"),
        (builtins.VALUES, "stormy"),
        (builtins.TYPES, "Mood"),
        (builtins.MEMBERS[Basic.PLAYER], "luck"),
        (builtins.MEMBERS[Basic.CARD], "weight"),
    ]:
        monkeypatch.setitem(names, name, new)
    monkeypatch.setitem(builtins.FUNCTIONS, "twice", builtins.Function("", "New.", Basic.ZONE))
    assert croupier.loads(RULES).new_game().result.scores == (5 + 7 + 3 + 8, 0)
