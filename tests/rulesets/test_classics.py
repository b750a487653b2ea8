"""The reference games against the known sizes of their trees, and OpenSpiel's random play."""

import json
import random
from collections import Counter, defaultdict
from fractions import Fraction
from math import hypot, sqrt
from statistics import fmean, stdev

import pytest

import croupier


def branches(game):
    """Each game that can follow, with its probability under uniform play."""
    moves = game.moves() or [outcome for outcome, _ in game.chances()]
    for move in moves:
        following = game.copy()
        following.play(move)
        yield following, Fraction(1, len(moves))


def tally(game, key, known):
    """The nodes of a tree by sort, and the exact means of uniform play."""
    name = key(game)
    if name not in known:
        if game.over:
            counts = Counter({"endings": 1, game.result.winners: 1})
            length, payoff = 0, Fraction(game.result.payoffs[0])
        else:
            counts = Counter(["chance" if game.seat is None else "decisions"])
            length, payoff = counts["decisions"], 0
            for following, share in branches(game):
                below, their_length, their_payoff = tally(following, key, known)[1:]
                counts += below
                length, payoff = length + share * their_length, payoff + share * their_payoff
        known[name] = game, counts, length, payoff
    return known[name]


def test_the_tree_of_tic_tac_toe():
    def grid(game):
        return frozenset((seat, move.args) for seat, move in game.history)

    grids = {}
    _, counts, length, payoff = tally(croupier.load("tic_tac_toe").new_game(seed=0), grid, grids)
    assert counts == {
        "decisions": 294_778,
        "endings": 255_168,
        (0,): 131_184,
        (1,): 77_904,
        (): 46_080,
    }
    assert len(grids) == 5_478
    assert sum(game.over for game, *_ in grids.values()) == 958
    assert (length, payoff) == (Fraction(3203, 420), Fraction(187, 630))


def test_the_tree_of_kuhn_poker():
    nodes = {}
    root = croupier.load("kuhn_poker").new_game(seed=0, chance="ask")
    _, counts, length, payoff = tally(root, lambda game: tuple(game.history), nodes)
    assert (counts["chance"], counts["decisions"], counts["endings"]) == (4, 24, 30)
    assert (length, payoff) == (Fraction(9, 4), Fraction(1, 8))

    information_sets = defaultdict(list)
    for game, *_ in nodes.values():
        if game.seat is not None:
            events = [event.to_dict() for event in game.events(game.seat)]
            information_sets[json.dumps([game.view(game.seat).to_dict(), events])].append(game)
    # In each, the rival holds either of the other two cards.
    assert [len(games) for games in information_sets.values()] == [2] * 12


def assert_mean(values, expected, its_error):
    assert abs(fmean(values) - expected) < 4 * hypot(stdev(values) / sqrt(len(values)), its_error)


@pytest.mark.soak
# Means and standard errors of 40,000 to 100,000 uniformly random games in OpenSpiel 2.0.2.
@pytest.mark.parametrize(
    ("name", "players", "games", "length", "payoffs", "payoff_error"),
    [
        ("pig", 2, 500, (120.89, 0.07), [0.0255, -0.0255], 0.0032),
        ("crazy_eights", 5, 800, (80.21, 0.05), [-51.24, -51.05, -51.25, -51.39, -51.14], 0.13),
        ("maedn", 2, 300, (152.38, 0.13), [0.0177, -0.0177], 0.0045),
        ("maedn", 4, 100, (435.59, 0.53), [0.027, 0, -0.007, -0.020], 0.009),
    ],
)
def test_seeded_random_play_has_the_known_means(
    name, players, games, length, payoffs, payoff_error
):
    rules, rng = croupier.load(name), random.Random(0)
    lengths, results = [], []
    for seed in range(games):
        game = rules.new_game(players=players, seed=seed)
        while not game.over:
            game.play(rng.choice(game.moves()))
        lengths.append(len(game.history))
        results.append(game.result.payoffs)
    assert_mean(lengths, *length)
    for ours, expected in zip(zip(*results, strict=True), payoffs, strict=True):
        assert_mean(ours, expected, payoff_error)
