"""The reference games beside OpenSpiel itself: one random line of play, made in both at once."""

import random
from functools import cache

import pytest

import croupier

from ..sweeps import sizes

pyspiel = pytest.importorskip("pyspiel", reason="open_spiel is not installed: it is the `rl` extra")

load = cache(croupier.load)

RANKS = [*map(str, range(2, 11)), "jack", "queen", "king", "ace"]
SUITS = ["clubs", "diamonds", "hearts", "spades"]
PACK = [f"{rank} of {suit}" for rank in RANKS for suit in SUITS]


# Each of these gives OpenSpiel's number for a move or an outcome of chance.


def tic_tac_toe(game, move):
    row, column = move.args
    return 3 * (row - 1) + column - 1


def kuhn_poker(game, move):
    if game.seat is None:
        return ["Jack", "Queen", "King"].index(move.args[0])
    return ["pass", "bet"].index(move.action)


def pig(game, move):
    return move.args[0] - 1 if game.seat is None else ["roll", "stop"].index(move.action)


def crazy_eights(game, move):
    match move.action, *move.args:
        case "pick", int(dealer):
            return 52 + dealer
        case "pick" | "play", card:
            return PACK.index(card)
        case "suit", suit:
            return 54 + SUITS.index(suit)
    return {"draw": 52, "pass": 53}[move.action]


def maedn(game, move):
    if game.seat is None:
        return move.args[0] - 1
    if move.action != "advance":
        return ["pass", "enter"].index(move.action)
    zone, _, index = str(move).removesuffix("]").rpartition("[")
    start = game.seat * (20 if len(game.players) == 2 else 10)
    return 2 + (int(index) if zone.endswith("goal") else (int(index) - start) % 40)


def play_in_lockstep(game, state, number, rng):
    while not state.is_terminal():
        assert not game.over
        if state.is_chance_node():
            odds = dict(state.chance_outcomes())
            if len(odds) == 1:  # Croupier does not ask what is certain
                state.apply_action(*odds)
                continue
            assert game.seat is None
            chances = game.chances()
            offered = [(number(game, outcome), outcome) for outcome, _ in chances]
            ours = {action: p for (action, _), (_, p) in zip(offered, chances, strict=True)}
            assert ours.keys() == odds.keys()
            assert all(abs(ours[action] - odds[action]) < 1e-12 for action in odds)
        else:
            assert game.seat == state.current_player()
            offered = [(number(game, move), move) for move in game.moves()]
            assert sorted(action for action, _ in offered) == state.legal_actions()
        action, move = rng.choice(offered)
        game.play(move)
        state.apply_action(action)
    assert game.over
    assert list(game.result.payoffs) == state.returns()


@pytest.mark.parametrize(
    ("number", "players", "options", "parameters", "games"),
    [
        (tic_tac_toe, 2, {}, {}, 300),
        (kuhn_poker, 2, {}, {}, 300),
        (pig, 2, {}, {}, 40),
        # Random play never reaches the usual horizon.
        (pig, 2, {"target": 10, "horizon": 12}, {"winscore": 10, "horizon": 12}, 300),
        (crazy_eights, 5, {}, {}, 60),
        (maedn, 2, {}, {"players": 2}, 25),
        (maedn, 3, {}, {"players": 3}, 12),
        (maedn, 4, {}, {"players": 4}, 10),
    ],
)
@pytest.mark.parametrize("share", sizes(0.1, 1))
def test_seats_moves_odds_and_returns_agree(number, players, options, parameters, games, share):
    rules, reference = load(number.__name__), pyspiel.load_game(number.__name__, parameters)
    assert reference.num_players() == players
    for seed in range(round(games * share)):
        game = rules.new_game(players=players, options=options, seed=seed, chance="ask")
        play_in_lockstep(game, reference.new_initial_state(), number, random.Random(seed))
