"""How far the odds of samples are from the true ones, in games small enough to walk whole."""

from random import Random
from statistics import fmean

from timing import print_table

import croupier
from croupier.tests.interpreter.sampling.sets import distance, information_sets, world_of
from croupier.tests.interpreter.sampling.test_exactness import GAMES, some

SETS, DRAWS = 30, 1000


def sampled(each):
    game = next(iter(each.games.values()))
    return distance(each, [world_of(game.sample(each.seat, seed=n)) for n in range(DRAWS)])


def noise(each):
    return distance(each, Random(0).choices(list(each.odds), each.odds.values(), k=DRAWS))


def row(name):
    sets = [each for each in information_sets(croupier.load(GAMES[name])) if len(each.games) > 1]
    sets = some(sets, SETS)
    found = list(map(sampled, sets))
    return [name, *(f"{d:.2f}" for d in (fmean(found), max(found), fmean(map(noise, sets))))]


if __name__ == "__main__":
    columns = ["game", "mean", "at most", "mean of true draws"]
    print_table("Total variation from the true odds", columns, map(row, GAMES))
