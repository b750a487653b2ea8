"""How often samples are exact, and what they cost: `sampling.py [--games N] [RULES...]`.

In random games, a random seat is sampled at 15%, 50% and 90% of the way through.
"""

import argparse
from contextlib import suppress
from random import Random
from statistics import median
from time import process_time

import croupier
from croupier.interpreter.game.inspection import moment_of
from croupier.interpreter.machine.instructions import Build
from croupier.interpreter.machine.native.binding import module_of
from croupier.interpreter.sampling.sampler import Search

FURTHER = 9


def trail(rules, players, seed, options=None):
    game, random = rules.new_game(players, seed=seed, options=options), Random(seed)
    found = [game.copy()]
    with suppress(croupier.RuleFault):
        while not game.over and len(found) < 5000:
            game.play(random.choice(game.moves()))
            found.append(game.copy())
    return found


def timed(game, seat, seed):
    started = process_time()
    world = game.sample(seat, seed=seed)
    return world, (process_time() - started) * 1000


def measure(name, games, options=None):
    rules = croupier.load(name)
    counts = rules.player_counts
    players = min(max(4, counts[0]), counts[-1])
    first = rules.new_game(players, options=options)
    moment_of(first).engine.executor.module(Build.STEPPING, hasty=False)
    exact, firsts, further, lengths = [], [], [], []
    for seed in range(games):
        stops = trail(rules, players, seed, options)
        for share in 0.15, 0.5, 0.9:
            game, seat = stops[int(share * (len(stops) - 1))], seed % players
            world, took = timed(game, seat, 0)
            exact.append(world.exact)
            assert world.view(seat) == game.view(seat)
            assert not world.exact or world.events(seat) == game.events(seat)
        firsts.append(took)
        further.append(median(timed(game, seat, n + 1)[1] for n in range(FURTHER)))
        lengths.append(len(game.history))
    print(
        f"{rules.title[:24]:24}{median(lengths):7.0f}{sum(exact) / len(exact):8.1%}"
        f"{median(firsts):9.1f}{max(firsts):9.1f}{median(further):9.2f}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("rules", nargs="*", default=croupier.bundled())
    parser.add_argument("--games", type=int, default=40)
    given = parser.parse_args()
    module_of(Search).optimise()
    print(f"{'late in the game':24}{'moves':>7}{'exact':>8} first ms  at most  further")
    for name in given.rules:
        measure(name, given.games)
    if "llama" in given.rules:
        print("ten times as long:")
        measure("llama", given.games // 4, {"losing_score": 400})


if __name__ == "__main__":
    main()
