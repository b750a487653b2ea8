"""What can be done with a sample, and what it may depend on."""

import logging
import pickle
from random import Random

import pytest

import croupier
from croupier.interpreter.base.values import Hidden

from ...conformance.truth import portrait, true_zones
from .test_exactness import GAMES

GUESS = """game "Guess"
players 2
cards Number "{value}" for value in 1..9: 1 copy
zone deck: ordered, seen by nobody
phase guessing:
    move all cards to deck
    shuffle deck
    SECRET
    player 0 chooses guess in 1..9
    if guess == answer: score player 0: 1
    else: score player 1: 1
winner: highest me.score
"""
# Twelve hidden digits are told as one number, which no search within the budget will find.
RIDDLE = """game "Riddle"
players 2
var code = 0, seen by nobody
each player:
    var own: 0..9 = 0, seen by me
phase hiding:
    repeat 12 times:
        as player 1:
            secretly roll digit in 0..9: code = (code * 7919 + digit * 104729 + 1) % 1000000007
    say "the code is {code}"
    for p in players:
        as p:
            secretly roll digit in 0..9: me.own = digit
phase playing:
    turns until turns_played == 4:
        me chooses step in 1..2
winner: highest me.own
"""


def played(rules, moves, seed=1, players=None):
    game, random = rules.new_game(players, seed=seed), Random(seed)
    for _ in range(moves):
        game.play(random.choice([m for m in game.moves() if m.action != "quit"] or game.moves()))
    return game


def assert_looks_alike(seat, world, game):
    assert world.exact
    assert (world.events(seat), world.view(seat)) == (game.events(seat), game.view(seat))
    assert seat != game.seat or world.moves() == game.moves()


@pytest.fixture(scope="module")
def llama():
    return played(croupier.load("llama"), 20, players=3)


@pytest.mark.parametrize("seat", [0, None])
def test_a_sample_has_a_past(llama, seat, tmp_path):
    world = llama.sample(seat, seed=5)
    assert_looks_alike(seat, world, llama)
    assert true_zones(world) != true_zones(llama)
    assert_looks_alike(seat, world.rewind(11), llama.rewind(11))
    again = world.rewind(0)
    for _, move in world.history:
        again.play(move)
    assert portrait(again) == portrait(world)
    world.save(path := tmp_path / "world.json")
    assert portrait(croupier.resume(path)) == portrait(world)
    assert true_zones(world.rules.from_position(world.position())) == true_zones(world)


def test_a_resumed_game_and_a_sample_give_the_samples_of_the_game(llama, tmp_path):
    llama.save(path := tmp_path / "game.json")
    wanted = portrait(llama.sample(1, seed=2))
    for same in croupier.resume(path), llama.sample(1, seed=9):
        assert portrait(same.sample(1, seed=2)) == wanted


def test_a_sample_of_a_position_can_be_saved(llama, tmp_path):
    game = llama.rules.from_position(llama.position(), seed=1)
    game.play(game.moves()[0])
    world = game.sample(2, seed=1)
    assert_looks_alike(2, world, game)
    world.save(path := tmp_path / "world.json")
    assert portrait(croupier.resume(path)) == portrait(world)


def test_both_executors_draw_the_same_samples(monkeypatch):
    pytest.importorskip("llvmlite")
    drawn = []
    for executor in "python", "native":
        monkeypatch.setenv("CROUPIER_EXECUTOR", executor)
        games = [played(croupier.loads(GAMES[name].read_text()), 2) for name in ("void", "theft")]
        drawn.append([portrait(game.sample(1, seed=n)) for game in games for n in range(5)])
    assert drawn[0] == drawn[1]


@pytest.mark.parametrize(
    "secret", ["let answer = deck.top.value", "player 1 secretly chooses answer in 1..9"]
)
def test_a_bot_cannot_peek_at_a_local_name(secret):
    rules, wins = croupier.loads(GUESS.replace("SECRET", secret)), 0
    for seed in range(45):
        game = rules.new_game(seed=seed)
        if game.seat == 1:
            game.play(game.moves()[seed % 9])
        game.play(croupier.bot("mcts=20", seed=seed).choose(game.handle(0)))
        wins += game.result.winners == (0,)
    assert wins <= 13  # 5 are expected, and more than 13 once in 4,000 runs


def test_an_open_variable_shows_on_a_hidden_card():
    rules = croupier.load(GAMES["flag"])
    players = [{"hand": ""}, {"hand": "1 2"}]
    game = rules.from_position({"deck": "3 4", "current_player_index": 0, "players": players})
    game.play("flag_odd")
    cards = game.view(1).players[1].zones["hand"].cards
    assert sorted(card.state for card in cards) == [(), (("flagged", True),)]
    assert all(isinstance(card, Hidden) for card in cards)
    for seed in range(10):
        for card in game.sample(1, seed=seed).view(0).players[1].zones["hand"].cards:
            assert bool(card.state) == (card.label in "13")


def test_past_its_budget_a_sample_fits_the_view_and_leaks_nothing(tmp_path):
    rules = croupier.loads(RIDDLE)
    game = played(rules, 3)
    worlds = [game.sample(0, seed=seed) for seed in range(4)]
    worlds[0] = pickle.loads(pickle.dumps(worlds[0]))
    assert len([*worlds[0]._step.back()]) == 2  # none of the true game's steps went along
    for world in worlds:
        assert not world.exact
        assert world.view(0) == game.view(0)
    assert len({world.view(1).players[1].variables["own"] for world in worlds}) > 1
    with pytest.raises(croupier.UsageError, match="not exact"):
        worlds[0].save(tmp_path / "world.json")


def test_a_fault_that_a_bot_meets_is_reported_once(caplog):
    text = GUESS.replace("SECRET", "let answer = deck.top.value").replace(
        ": 1\n    else", ": 1 / 0\n    else"
    )
    game = croupier.loads(text.replace("1 / 0", "1 / (guess - answer)")).new_game(seed=1)
    with caplog.at_level(logging.WARNING, "croupier"):
        croupier.bot("mcts=200", seed=1).choose(game.handle(0))
    (record,) = caplog.records
    assert ":10:" in record.getMessage()


SOWING = """game "Sowing"
players 1
board cell: grid 4 by 4
each cell:
    var seeds = 0
phase playing:
    turns until turns_played == 80:
        pick spot in cell
        pick amount in 1..12
        spot.seeds += amount
        me chooses step in 1..2
winner: true
payoff: sum(seeds)
"""


def test_hidden_picks_that_show_only_together_are_found_in_a_long_game():
    game = played(croupier.loads(SOWING), 75)
    world = game.sample(0, seed=1)
    assert world.exact
    assert world.rewind(40).view(0) == game.rewind(40).view(0)
