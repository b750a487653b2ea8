"""Braces in the name of a score's part."""

import pytest

import croupier

GAME = """game "Parts"
players 2
option days: 1..3 = 2
enum Colour: red, blue
card Gem "Small Gem"
card Crown
zone pile: ordered, seen by all
var trump: Colour
var round: 1..days = 2
define endless = turns_played
action mark(c in Colour, n in 4..5, card in pile): score me "NAME": 3
phase playing:
    move [card for card in box] to pile
    turns until turns_played == 1: choose mark
winner: highest me.score
"""


def played(name):
    rules = croupier.loads(GAME.replace("NAME", name))
    game = rules.new_game(2, seed=1)
    game.play("mark blue 5 gem")
    is_unfilled = any(warning.code == "unfilled-name" for warning in rules.warnings)
    return game.result.score_parts[0], is_unfilled


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("{c}", "blue"),
        ("{c} {n} in {{round}} {round}", "blue 5 in {round} 2"),
        ("{card}", "Small Gem"),
        ("{card.kind}s", "Small Gems"),
        ("{trump}", "other"),
        ("{ alone", "{ alone"),
    ],
)
def test_a_value_with_few_possibilities_is_filled_in(name, part):
    assert played(name) == ({part: 3}, False)


@pytest.mark.parametrize(
    "name",
    ["{nonsense}", "{}", "{c} {endless}", "{can foo}", "{me.x[y]}", "{f(1)}", "{1 +}", "{n}" * 7],
)
def test_other_braces_stay_with_a_warning(name):
    assert played(name) == ({name: 3}, True)


def test_a_position_with_the_unfilled_name_keeps_its_points():
    rules = croupier.loads(GAME.replace("NAME", "{c}"))
    position = rules.new_game(2, seed=1).position()
    position["players"][0] |= {"score": 4, "score_parts": {"{c}": 4}}
    assert rules.from_position(position).view(0).players[0].score == 4
