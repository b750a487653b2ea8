"""Played games as scenarios."""

from random import Random

import pytest

import croupier
from croupier.interpreter.scenarios.export import exported
from croupier.interpreter.scenarios.scripts import outcomes

ODD = r"""game "Odd \"{{one}}\""
players 2
card Comma "a, b: c": 2 copies
card Void "nothing": 2 copies
cards Pip "no. {n}" for n in 1..2: 1 copy
zone deck: ordered, seen by all
var wish: kind = none
var seen: list of kind max 9
each card:
    var worn: 0..9 = 0
action name(card in deck):
    wish = card.kind
    add card.kind to seen
    card.worn += 1
phase dealing: move all cards to deck
phase naming:
    turns until turns_played == 9: choose name
winner: count(seen) == 9 and sum(card.worn for card in deck) == 9 and wish == last(seen)
"""


def played(game, moves, seed=1):
    random = Random(seed)
    while not game.over and moves:
        moves -= game.seat is not None
        game.play(random.choice(game.moves() or [move for move, _ in game.chances()]))
    return game


def passes(game, *expectations):
    text = exported(game) + "".join(f"\n    expect {each}" for each in expectations)
    return [outcome.failure for outcome in outcomes(game.rules, text)] == [None]


@pytest.mark.parametrize(
    ("name", "seed"), [("llama", 7), ("exploding_kittens", -1), ("pig", 0), ("crazy_eights", 2**63)]
)
def test_a_whole_game_ends_with_the_same_winners(name, seed):
    game = played(croupier.load(name).new_game(seed=seed), 10_000)
    assert f"expect winners: player {game.result.winners[0]}" in exported(game)
    assert passes(game, f"turns_played == {game.result.turns}")


def test_a_game_can_stop_inside_a_window():
    game, random = croupier.load("exploding_kittens").new_game(3, seed=3), Random(1)
    while game.view(None).window is None:
        game.play(random.choice(game.moves()))
    game.play("pass")
    assert exported(game).endswith(f": pass\n    expect player {game.seat} is asked")


def test_a_position_keeps_its_lists_card_variables_and_odd_labels():
    rules = croupier.loads(ODD)
    game = played(rules.from_position(played(rules.new_game(), 5).position()), 4)
    assert exported(game).endswith("expect winners: player 0, player 1")
    assert passes(game)


def test_a_game_that_asked_for_chance_starts_after_its_last_shuffle():
    game = played(croupier.load("llama").new_game(3, chance="ask"), 2)
    hand = " ".join(game.view(0).to_dict()["players"][0]["zones"]["hand"]["cards"])
    assert passes(game, f"player 0's hand: {hand}")


def test_a_scenario_s_seed_deals_as_a_game_s_does():
    rules = croupier.load("llama")
    hand = " ".join(
        rules.new_game(seed=9).view(0).to_dict()["players"][0]["zones"]["hand"]["cards"]
    )
    text = f'scenario "s":\n    given seed 9\n    expect player 0\'s hand: {hand}'
    assert outcomes(rules, text)[0].failure is None
