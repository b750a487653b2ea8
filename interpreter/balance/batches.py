"""Plays a match in batches, in this process or in several others."""

import os
import pickle
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection, wait
from threading import Thread
from time import perf_counter

from ...dsl.diagnostics import CroupierError
from .matches import Match
from .tally import FIRST_GAMES, Tally

# Long enough to hide the cost of a message, and short enough for a lively progress bar.
_BATCH_SECONDS = 0.05
_LARGEST_BATCH = 50_000

# Gives the tallies of that many games, a batch at a time and in order.
Crew = Callable[[int], Iterator[Tally]]


class Batches:
    """Hands out the numbers of games in order, in batches that grow until they take a while."""

    def __init__(self, games: int, jobs: int, seconds: float = _BATCH_SECONDS) -> None:
        self._left = range(games)
        self._jobs = jobs
        self._seconds = seconds
        self._size = 1
        self._early: dict[int, Tally] = {}
        self._next = 0

    def take(self) -> range:
        size = min(self._size, len(self._left) // self._jobs + 1)
        if self._left.start < FIRST_GAMES:  # so that a hopeless run always ends at the same game
            size = 1
        batch, self._left = self._left[:size], self._left[size:]
        return batch

    def learn(self, batch: range, seconds: float) -> None:
        growth = self._seconds / max(seconds, self._seconds / 4)
        self._size = min(int(len(batch) * growth) + 1, _LARGEST_BATCH)

    def in_order(self, batch: range, tally: Tally) -> Iterator[Tally]:
        """Holds a tally back until all earlier ones are in, so a run that stops has no gaps."""
        self._early[batch.start] = tally
        while due := self._early.pop(self._next, None):
            self._next += due.played
            yield due


@contextmanager
def crew(match: Match, jobs: int) -> Iterator[Crew]:
    """On entry every process is ready to play, and on exit none is left."""
    if jobs == 1:
        yield lambda games: _play_here(match, games)
        return
    with ExitStack() as stack:
        with interrupts(signal.SIG_IGN):  # which the workers inherit: Ctrl-C is for the parent
            workers = [stack.enter_context(_worker()) for _ in range(jobs)]
        packed = pickle.dumps(match)
        try:
            for worker in workers:
                worker.send_bytes(packed)
            for worker in workers:
                worker.recv()
            yield lambda games: _play_on(workers, games)
        except (EOFError, ConnectionError):
            raise CroupierError("a worker process was lost; try fewer --jobs") from None


@contextmanager
def interrupts(handling: signal.Handlers) -> Iterator[None]:
    usual = signal.signal(signal.SIGINT, handling)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def _play_here(match: Match, games: int) -> Iterator[Tally]:
    batches = Batches(games, 1)
    while batch := batches.take():
        started = perf_counter()
        tally = match.play(batch)
        batches.learn(batch, perf_counter() - started)
        yield tally


def _play_on(workers: list[Connection], games: int) -> Iterator[Tally]:
    batches, idle = Batches(games, len(workers)), list(workers)
    busy: dict[Connection, tuple[range, float]] = {}
    while True:
        while idle and (batch := batches.take()):
            idle[-1].send(batch)
            busy[idle.pop()] = batch, perf_counter()
        if not busy:
            break
        ready = wait(list(busy))
        for worker in [each for each in busy if each in ready]:
            (batch, started), tally = busy.pop(worker), worker.recv()
            batches.learn(batch, perf_counter() - started)
            idle.append(worker)
            yield from batches.in_order(batch, tally)


@contextmanager
def _worker() -> Iterator[Connection]:
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=(theirs,), daemon=True)
    with ours:
        with theirs:
            process.start()
        try:
            yield ours
        finally:
            process.kill()
            process.join()


def _work(parent: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        match: Match = pickle.loads(parent.recv_bytes())
        parent.send(None)
        while True:
            parent.send(match.play(parent.recv()))


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers, and a batch may be a long one."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
