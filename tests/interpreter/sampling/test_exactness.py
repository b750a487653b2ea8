"""A sample is a world of the seat's information set, any of them may come, and none tells which
is the true one."""

from pathlib import Path
from random import Random

import pytest

import croupier

from ...generated.rules import Maker
from ...sweeps import sizes, sweep
from .sets import distance, information_sets, world_of

GAMES = {path.stem: path for path in sorted(Path(__file__).with_name("games").glob("*.rules"))}
_PATIENCE = 60


def assert_exact(information_set):
    seat, (game, *twins) = information_set.seat, information_set.games.values()
    unmet = set(information_set.games)
    for seed in range(_PATIENCE * len(unmet)):
        sample = game.sample(seat, seed=seed)
        assert sample.exact
        assert world_of(sample) in information_set.games, "an impossible world"
        unmet.discard(world_of(sample))
        if not unmet and seed > 3:
            break
    assert not unmet, "a world that never comes"
    drawn = game.sample(seat, seed=0)
    for twin in twins[:3]:
        other = twin.sample(seat, seed=0)
        assert (world_of(other), other.history) == (world_of(drawn), drawn.history), "a leak"


def some(sets, count):
    return Random(0).sample(sets, min(count, len(sets)))


@pytest.mark.parametrize("count", sizes(12, 400))
@pytest.mark.parametrize("name", GAMES)
def test_a_tiny_game(name, count):
    sets = information_sets(croupier.load(GAMES[name]))
    assert any(len(each.games) > 1 for each in sets)
    for each in some(sets, count):
        assert_exact(each)


@pytest.mark.parametrize("seed", sweep(range(40), quick=[0, 1]))
def test_a_generated_game(seed):
    random, sets = Random(seed), None
    while not sets:
        rules = croupier.loads(Maker(random).ruleset(turns=2).text)
        sets = information_sets(rules, most_games=1500)
    for each in some(sets, 10):
        assert_exact(each)


@pytest.mark.parametrize("name", ["clue", "flag"])
def test_where_no_choice_is_hidden_the_odds_are_the_true_ones(name):
    """Of 300 draws among 12 worlds, noise alone makes a distance of about 0.08."""
    sets = information_sets(croupier.load(GAMES[name]))
    for each in some([each for each in sets if 1 < len(each.games) <= 12], 2):
        game = next(iter(each.games.values()))
        assert distance(each, [world_of(game.sample(each.seat, seed=n)) for n in range(300)]) < 0.15
