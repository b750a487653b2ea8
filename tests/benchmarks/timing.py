"""What the benchmarks share. docs/engine/performance.md gives the method."""

import os
import platform
import sys
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from statistics import median
from time import process_time
from unittest.mock import patch

import croupier
from croupier.interpreter.game.ruleset import book_of
from croupier.interpreter.machine.instructions import Build
from croupier.interpreter.machine.kernel import optimised

ROUNDS = 7
SPELL = 0.15  # seconds that one side runs in one round


def load(name, executor="native"):
    with patch.dict(os.environ, CROUPIER_EXECUTOR=executor):
        return croupier.load(name)


loaded = cache(load)


def warm(rules, *kernels, players=None):
    """Waits for the optimised code, which a program otherwise gets after its first seconds."""
    book = book_of(rules)
    engine = book.engine(players, rules.new_game(players).options) if players else book.usual
    for build in Build.STEPPING, Build.PLAYING:
        engine.executor.module(build, hasty=False)
    for kernel in kernels:
        optimised(kernel)
    return rules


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
    start = process_time()
    return job(), process_time() - start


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


def print_table(heading, columns, rows):
    print(f"### {heading}\n\n| {' | '.join(columns)} |\n| --- |{' ---: |' * (len(columns) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print(flush=True)


def run(parts, packages):
    """Runs the parts that the command line names, or else all."""
    load_before = os.getloadavg()[0]
    for part in parts:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    versions = ", ".join(f"{name} {version(name)}" for name in ("llvmlite", *packages))
    print(f"Measured on {os.cpu_count()} cores of {next(names, platform.machine())}, with")
    print(f"{platform.python_implementation()} {platform.python_version()}, {versions}.")
    print(f"The load average was {load_before:.1f} at the start.")
