"""How fast games run. docs/engine/performance.md gives the method."""

import os
import platform
import random
import sys
from contextlib import contextmanager
from functools import cache, partial
from importlib.metadata import version
from itertools import count
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from time import thread_time
from timeit import timeit
from unittest.mock import patch

import commands
import pyspiel
import rlcard

import croupier
from croupier.interpreter.game.ruleset import book_of

# With the least ratio to OpenSpiel that each should reach.
REFERENCE_GAMES = {"tic_tac_toe": 1, "kuhn_poker": 1, "pig": 1, "crazy_eights": 3, "maedn": 3}
OTHER_GAMES = ["llama", "exploding_kittens", "here_kitty_kitty", "parchis"]
ALL_KITTENS = Path(__file__).parent.parent / "rulesets" / "all_kittens.rules"
ROUNDS = 7
SPELL = 0.15  # seconds that one side runs in one round
BATCH = 0.01  # seconds a call, so that the cost of calling does not count

rng = random.Random(1)


def load(name, executor="native"):
    with patch.dict(os.environ, CROUPIER_EXECUTOR=executor):
        return croupier.load(name)


loaded = cache(load)


@contextmanager
def one_core():
    if not hasattr(os, "sched_setaffinity"):
        print("this system cannot pin a process to a core", file=sys.stderr)
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def timed(job):
    start = thread_time()
    return job(), thread_time() - start


def rate(job):
    """A job does some work, and gives how much and in how many seconds."""
    work = seconds = 0
    while seconds < SPELL:
        done, spent = job()
        work, seconds = work + done, seconds + spent
    return work / seconds


def race(ours, theirs):
    """Both rates and their ratio, each a median over rounds in which the two take turns."""
    rounds = [(rate(ours), rate(theirs)) for _ in range(ROUNDS)]
    return *map(median, zip(*rounds, strict=True)), median(a / b for a, b in rounds)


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
    game, length = pyspiel.load_game(name), mean_length(loaded(name), 20_000)
    seeds = count(1)

    def job(games):
        evaluator = pyspiel.RandomRolloutEvaluator(games, next(seeds))
        bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 1, False)
        root, seconds = timed(partial(bot.mcts_search, dealt(game.new_initial_state())))
        assert root.explore_count == 1
        return games * length, seconds

    return batched(job)


def stepping(rules, *, viewing=False):
    seeds = count()

    def job():
        game, steps, start = rules.new_game(seed=next(seeds)), 0, thread_time()
        while not game.over:
            if viewing:
                game.view(game.seat)
            game.play(rng.choice(game.moves()))
            steps += 1
        return steps, thread_time() - start

    return job


def uno_stepping():
    env = rlcard.make("uno", config={"seed": 1})

    def job():
        (state, _), steps, start = env.reset(), 0, thread_time()
        while not env.is_over():
            state, _ = env.step(rng.choice(list(state["legal_actions"])))
            steps += 1
        return steps, thread_time() - start

    return job


def copies(name):
    """Jobs that copy our game and theirs, halfway through a game of the usual length."""
    game, state = loaded(name).new_game(seed=1), dealt(pyspiel.load_game(name).new_initial_state())
    for _ in range(int(mean_length(loaded(name), 1000) / 2)):
        if not game.over and not state.is_terminal():
            game.play(rng.choice(game.moves()))
            state.apply_action(rng.choice(state.legal_actions()))
            dealt(state)

    def job(copy):
        return 1000, timeit(copy, timer=thread_time, number=1000)

    return partial(job, game.copy), partial(job, state.clone)


def compile_times(name):
    """Seconds to load, to compile single moves and playouts, and to find playouts in the cache."""
    with TemporaryDirectory() as empty, patch.dict(os.environ, CROUPIER_CACHE=empty):
        rules, loading = timed(partial(load, name))
        jobs = (
            rules.new_game,
            book_of(rules).usual.prepare_playouts,
            book_of(load(name)).usual.prepare_playouts,
        )
        return loading, *(timed(job)[1] for job in jobs)


def size(rules):
    return sum(len(function.code) for function in book_of(rules).usual.program.code.functions)


def print_table(heading, columns, rows):
    print(f"### {heading}\n")
    for row in [columns, ["---", *["---:"] * (len(columns) - 1)], *rows]:
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def at_least(measure, ratio, target):
    return [
        measure,
        f"{ratio:.2f}x",
        f"{target}x or more",
        "hit" if ratio >= target else "**miss**",
    ]


def under(measure, value, target, unit):
    verdict = "hit" if value < target else "**miss**"
    return [measure, f"{value:.3g}{unit}", f"under {target}{unit}", verdict]


# Each of these prints a table, and gives its rows of the table of targets.


def beside_openspiel():
    rows, ratios = [], {}
    for name in REFERENCE_GAMES:
        ours, theirs, ratios[name] = race(playouts(loaded(name)), rollouts(name))
        rows.append(
            [f"`{name}`", f"{ours / 1e6:.1f}", f"{theirs / 1e6:.1f}", f"{ratios[name]:.2f}x"]
        )
    heading = "Playouts, in millions of decisions a second"
    print_table(heading, ["game", "Croupier", "OpenSpiel", "ratio"], rows)
    return [
        *(at_least(f"`{n}` against OpenSpiel", ratios[n], x) for n, x in REFERENCE_GAMES.items()),
        at_least("geometric mean of the five", geometric_mean(ratios.values()), 2),
    ]


def beside_rlcard():
    rules = loaded("crazy_eights")
    bare = race(stepping(rules), uno_stepping())
    viewed = race(stepping(rules, viewing=True), uno_stepping())
    rows = [
        [calls, f"{1e6 / ours:.1f}", f"{1e6 / theirs:.1f}", f"{ratio:.2f}x"]
        for calls, (ours, theirs, ratio) in [("`moves`, `play`", bare), ("with `view` too", viewed)]
    ]
    columns = ["calls", "`crazy_eights`", "RLCard's Uno", "ratio of speeds"]
    print_table("Stepping from Python, in µs a move", columns, rows)
    return [at_least("`moves()` and `play()` against RLCard", bare[2], 3)]


def copying():
    races = {name: race(*copies(name)) for name in REFERENCE_GAMES}
    rows = [
        [f"`{name}`", f"{1e6 / ours:.2f}", f"{1e6 / theirs:.2f}", f"{1 / ratio:.2f}x"]
        for name, (ours, theirs, ratio) in races.items()
    ]
    print_table("Copying, in µs", ["game", "`copy()`", "`clone()`", "ratio of times"], rows)
    worst = max(1 / ratio for *_, ratio in races.values())
    return [under("time of `copy()` against `clone()`, at worst", worst, 5, "x")]


def executors():
    rows = []
    for name in [*REFERENCE_GAMES, *OTHER_GAMES]:
        native, python = loaded(name), load(name, "python")
        jobs = playouts(native), playouts(python), stepping(native), stepping(python)
        rates = [median(rate(job) for _ in range(3)) for job in jobs]
        figures = [mean_length(native, 2000), *(each / 1e3 for each in rates)]
        players = book_of(native).usual.layout.players
        rows.append([f"`{name}`", str(players), *(f"{figure:,.1f}" for figure in figures)])
    columns = ["game", "players", "decisions a game"]
    columns += [f"{way}, {by}" for way in ("playouts", "stepping") for by in ("native", "Python")]
    print_table("The two executors, in thousands of decisions a second", columns, rows)
    return []


def compiling():
    rows = [
        [f"`{name}`", f"{size(loaded(name)):,}", *(f"{s:.2f}" for s in compile_times(name))]
        for name in [*REFERENCE_GAMES, *OTHER_GAMES]
    ]
    columns = ["game", "instructions", "`load`", "stepping", "playouts", "playouts, cached"]
    print_table("Loading and compiling, in seconds", columns, rows)
    return []


def whole_commands():
    one, two = (commands.simulate("crazy_eights", 1_000_000, jobs) for jobs in (1, 2))
    assert one.decisions == two.decisions
    rows = [
        [jobs, f"{run.playing:.2f} s", f"{run.whole:.2f} s", f"{run.megabytes:.0f} MB"]
        for jobs, run in [("1", one), ("2", two)]
    ]
    columns = ["jobs", "playing", "whole command", "largest process"]
    print_table("`croupier simulate crazy_eights --games 1000000`", columns, rows)
    largest = max([*croupier.bundled(), ALL_KITTENS], key=lambda name: size(loaded(name)))
    wait = median(commands.first_prompt(largest) for _ in range(5))
    return [
        at_least("two jobs against one, playing", one.playing / two.playing, 1.6),
        under("peak memory of a million games", one.megabytes, 300, " MB"),
        under(f"first prompt of `play`, `{Path(largest).stem}`", wait, 1.5, " s"),
    ]


def processor():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())


def main():
    load_before = os.getloadavg()[0]
    with one_core():
        parts = beside_openspiel, beside_rlcard, copying, executors, compiling
        targets = [row for part in parts for row in part()]
    targets += whole_commands()
    print_table("Targets", ["measure", "result", "target", "verdict"], targets)
    packages = ", ".join(f"{name} {version(name)}" for name in ("llvmlite", "open_spiel", "rlcard"))
    print(f"Measured on {os.cpu_count()} cores of {processor()}, with {platform.system()},")
    print(f"{platform.python_implementation()} {platform.python_version()}, {packages}.")
    print(f"The load average was {load_before:.1f} at the start.")


if __name__ == "__main__":
    main()
