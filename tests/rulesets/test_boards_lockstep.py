"""The games of boards and dice beside OpenSpiel: one random line of play, made in both at once."""

import random

import pytest

from ..sweeps import sizes
from .test_classics_lockstep import load, play_in_lockstep, pyspiel

# Each of these gives OpenSpiel's number for a move or an outcome of chance.


def connect_four(game, move):
    return move.args[0] - 1


@pytest.mark.parametrize(
    ("number", "options", "parameters", "games"),
    [(connect_four, {}, {}, 1000)],
)
@pytest.mark.parametrize("share", sizes(0.02, 1))
def test_seats_moves_odds_and_returns_agree(number, options, parameters, games, share):
    rules, reference = load(number.__name__), pyspiel.load_game(number.__name__, parameters)
    for seed in range(round(games * share)):
        game = rules.new_game(options=options, seed=seed, chance="ask")
        play_in_lockstep(game, reference.new_initial_state(), number, random.Random(seed))
