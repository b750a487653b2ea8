"""How fast games run: `speed.py [PART...]`."""

import os
import random
from functools import partial
from itertools import count
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from timeit import timeit
from unittest.mock import patch

import commands
import pyspiel
from timing import load, loaded, one_core, print_table, race, rate, run, timed, warm

import croupier
from croupier.interpreter.game.ruleset import book_of
from croupier.interpreter.runtime.eye import Eye
from croupier.interpreter.tensors.observer import Observer

REFERENCE_GAMES = ["tic_tac_toe", "kuhn_poker", "pig", "crazy_eights", "maedn"]
# OpenSpiel's rollouts take no game that has simultaneous moves, or rewards before its end.
TWINS = [*REFERENCE_GAMES, "connect_four", "hex", "checkers", "backgammon", "liars_dice"]
TWINS += ["hearts", "gin_rummy", "leduc_poker"]
OTHER_GAMES = ["llama", "exploding_kittens", "parchis", "here_kitty_kitty"]
ALL_KITTENS = Path(__file__).parent.parent / "rulesets" / "all_kittens.rules"
BATCH = 0.01  # seconds a call, so that the cost of calling does not count

rng = random.Random(1)


def batched(job):
    """`job(games)`, with enough games to last BATCH."""
    job(1)
    games = 1
    while job(games)[1] < BATCH:
        games *= 2
    return partial(job, games)


def playouts(rules):
    book_of(rules).usual.prepare_playouts()
    seeds = count()

    def job(games):
        played, seconds = timed(partial(book_of(rules).usual.playouts, next(seeds), range(games)))
        return sum(played.decisions), seconds

    return batched(job)


def mean_length(rules, games):
    return sum(book_of(rules).usual.playouts(0, range(games)).decisions) / games


def dealt(state):
    while state.is_chance_node():
        state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
    return state


def rollouts(name):
    """A search of one simulation does nothing but the evaluator's rollouts from its root."""
    game, length = pyspiel.load_game(name), mean_length(loaded(name), 2000)
    seeds = count(1)

    def job(games):
        evaluator = pyspiel.RandomRolloutEvaluator(games, next(seeds))
        bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 1, False)
        root, seconds = timed(partial(bot.mcts_search, dealt(game.new_initial_state())))
        assert root.explore_count == 1
        return games * length, seconds

    return batched(job)


@one_core()
def random_games():
    races = {name: race(playouts(loaded(name)), rollouts(name)) for name in TWINS}
    rows = [
        [f"`{name}`", f"{ours / 1e6:.2f}", f"{theirs / 1e6:.2f}", f"{ratio:.1f}x"]
        for name, (ours, theirs, ratio) in races.items()
    ]
    mean = geometric_mean(ratio for *_, ratio in races.values())
    columns = ["game", "Croupier", "OpenSpiel", "ratio"]
    rows.append(["geometric mean", "", "", f"{mean:.1f}x"])
    print_table("Playouts, in millions of decisions a second", columns, rows)


def spiel_steps(game):
    """Only the players' steps are timed: chance is a part of ours, and a loop in Python here."""

    def job():
        state, steps, seconds = dealt(game.new_initial_state()), 0, 0
        while not state.is_terminal():
            start = perf_counter()
            state.observation_tensor()
            state.apply_action(rng.choice(state.legal_actions()))
            steps, seconds = steps + 1, seconds + perf_counter() - start
            dealt(state)
        return steps, seconds

    return job


def zoo_steps(env):
    def job():
        env.reset()
        steps, start = 0, process_time()
        while not env.game.over:
            env.step(rng.choice(env.last()[0]["action_mask"].nonzero()[0]))
            steps += 1
        return steps, process_time() - start

    return job


def game_steps(rules, *, viewing):
    seeds = count()

    def job():
        game, steps, start = rules.new_game(seed=next(seeds)), 0, process_time()
        while not game.over:
            if viewing:
                game.view(game.seat)
            game.play(rng.choice(game.moves()))
            steps += 1
        return steps, process_time() - start

    return job


@one_core()
def single_steps():
    rules = warm(loaded("crazy_eights"), Eye, Observer)
    theirs = spiel_steps(pyspiel.load_game("crazy_eights"))
    ways = {
        "PettingZoo: `last` and `step`": zoo_steps(croupier.pettingzoo_env(rules)),
        "OpenSpiel: `observation_tensor`, `legal_actions`, `apply_action`": spiel_steps(
            croupier.openspiel_game(rules)
        ),
        "`view`, `moves` and `play`": game_steps(rules, viewing=True),
    }
    races = {way: race(ours, theirs) for way, ours in ways.items()}
    rows = [
        [way, f"{1e6 / ours:.1f}", f"{1e6 / peer:.1f}", f"{1 / ratio:.1f}x"]
        for way, (ours, peer, ratio) in races.items()
    ]
    bare = median(rate(game_steps(rules, viewing=False)) for _ in range(7))
    rows.append(["`moves` and `play` alone", f"{1e6 / bare:.1f}", "", ""])
    columns = ["calls", "Croupier", "pyspiel", "ratio of times"]
    print_table("One step of Crazy Eights from Python, in µs", columns, rows)


def copies(name):
    """Jobs that copy our game and theirs, halfway through a game of the usual length."""
    game, state = loaded(name).new_game(seed=1), dealt(pyspiel.load_game(name).new_initial_state())
    for _ in range(int(mean_length(loaded(name), 1000) / 2)):
        if not game.over and not state.is_terminal():
            game.play(rng.choice(game.moves()))
            state.apply_action(rng.choice(state.legal_actions()))
            dealt(state)

    def job(copy):
        return 1000, timeit(copy, timer=process_time, number=1000)

    return partial(job, game.copy), partial(job, state.clone)


@one_core()
def copying():
    races = {name: race(*copies(name)) for name in REFERENCE_GAMES}
    rows = [
        [f"`{name}`", f"{1e6 / ours:.2f}", f"{1e6 / theirs:.2f}", f"{1 / ratio:.2f}x"]
        for name, (ours, theirs, ratio) in races.items()
    ]
    print_table("Copying, in µs", ["game", "`copy()`", "`clone()`", "ratio of times"], rows)


@one_core()
def larger_games():
    def row(name):
        with TemporaryDirectory() as empty, patch.dict(os.environ, CROUPIER_CACHE=empty):
            _, compiling = timed(book_of(rules := load(name)).usual.prepare_playouts)
        jobs = playouts(rules), playouts(load(name, "python"))
        rates = [float(f"{median(rate(job) for _ in range(3)):.2g}") for job in jobs]
        figures = (f"{figure:,.0f}" for figure in (mean_length(rules, 2000), *rates))
        return [f"`{name}`", *figures, f"{compiling:.1f} s"]

    columns = ["game", "decisions a game", "decisions a second", "in Python", "compiling"]
    print_table("Larger games", columns, map(row, OTHER_GAMES))


def whole_commands():
    ways = "--jobs 1", "--jobs 2", "--sample 0"
    runs = {flags: commands.simulate("crazy_eights", 1_000_000, flags) for flags in ways}
    assert len({each.decisions for each in runs.values()}) == 1
    rows = [
        [f"`{flags}`", f"{each.playing:.2f} s", f"{each.whole:.2f} s", f"{each.megabytes:.0f} MB"]
        for flags, each in runs.items()
    ]
    columns = ["with", "playing", "whole command", "largest process"]
    print_table("`croupier simulate crazy_eights --games 1000000`", columns, rows)
    waits = (
        [f"`{Path(name).stem}`", f"{median(commands.first_prompt(name) for _ in range(5)):.2f} s"]
        for name in ("here_kitty_kitty", ALL_KITTENS)
    )
    print_table("`croupier play`, to its first prompt", ["game", "time"], waits)


if __name__ == "__main__":
    run([random_games, single_steps, copying, larger_games, whole_commands], ["open_spiel"])
