"""What a spectator can prove of a window."""

from random import Random

import pytest

import croupier
from croupier.interpreter.game.windows import might_react

from ...sweeps import sizes, sweep

DUEL = """game "Duel"
players 2
card Shield: 2 copies
card Sword: 2 copies
card Straw: 6 copies
zone deck: ordered, seen by nobody
zone pile: ordered, seen by all
each player:
    zone hand: seen by me
    var coins = 0
    var luck = 0, seen by me
action strike: nothing
{parry}
window defence:
    before strike
    ask others
    offer {offer}
phase fight:
    turns until turns_played == 2: choose strike
winner: highest me.score
"""
A_SHIELD = "action parry(card in me.hand):\n    require card == Shield\n    cancel"


def requiring(condition):
    return f"action parry:\n    require {condition}\n    cancel"


def verdict(parry, *, hand="Straw Straw", pile="", offer="parry", **variables):
    cards = ["Shield"] * 2 + ["Sword"] * 2 + ["Straw"] * 6
    for card in f"{hand} {pile}".split():
        cards.remove(card)
    players = [{"hand": ""}, {"hand": hand, **variables}]
    position = {"deck": " ".join(cards), "pile": pile, "current_player_index": 0}
    rules = croupier.loads(DUEL.format(parry=parry, offer=offer))
    game = rules.from_position({**position, "players": players})
    game.play("strike")
    assert [str(move) for move in game.moves()] == ["pass"]
    return might_react(game)


@pytest.mark.parametrize(
    ("parry", "table", "might"),
    [
        (A_SHIELD, {}, True),
        (A_SHIELD, {"pile": "Shield"}, True),
        (A_SHIELD, {"pile": "Shield Shield"}, False),
        (A_SHIELD, {"hand": ""}, False),
        (requiring("Shield in me.hand and Sword in me.hand"), {}, True),
        (requiring("Shield in me.hand and Sword in me.hand"), {"pile": "Sword Sword"}, False),
        (requiring("count(me.hand, Shield) == 2"), {}, True),
        (requiring("count(me.hand) > 2"), {}, False),
        (requiring("me.coins > 0 and Shield in me.hand"), {}, False),
        (requiring("me.luck > 0"), {}, True),
        (requiring("pending.player == me"), {}, False),
        (requiring("deck.bottom == Sword and deck.top == Sword"), {}, True),
        (requiring("any(c.zone == me.hand and c == Sword for c in cards)"), {}, True),
    ],
)
def test_only_public_facts_rule_a_reaction_out(parry, table, might):
    assert verdict(parry, **table) is might


def test_a_secret_that_an_offer_gives_rules_nothing_out():
    parry = "action parry(power in 0..9):\n    require power > 0\n    cancel"
    assert verdict(parry, offer="parry(me.luck)")


KITTENS = "exploding_kittens"
GAMES = [KITTENS, "here_kitty_kitty", "coup", f"{KITTENS} streaking_kittens barking_kittens"]


@pytest.mark.parametrize("names", sweep(GAMES, quick=[KITTENS]))
@pytest.mark.parametrize("samples", sizes(0, 1))
def test_the_verdict_is_sound_and_the_same_in_every_game_that_looks_alike(names, samples):
    name, *expansions = names.split()
    rules, luck, verdicts = croupier.load(name, expansions=expansions), Random(1), set()
    for seed in range(2):
        game = rules.new_game(3, seed=seed)
        while not game.over:
            if game.view(None).window is not None:
                verdicts.add(might := might_react(game))
                for world in game, *(game.sample(None, seed=seed) for _ in range(samples)):
                    assert might_react(world) == might
                    assert might or len(world.moves()) == 1
            game.play(luck.choice(game.moves()))
    assert verdicts == ({True} if name == "coup" else {True, False})
