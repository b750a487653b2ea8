"""Plays a match in batches on the workers of a dask.distributed scheduler."""

import logging
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock
from time import perf_counter
from uuid import uuid4

from distributed import Client, Future, wait

from ...dsl.diagnostics import CroupierError
from .batches import Batches, Crew
from .matches import Match
from .tally import Tally

_BATCH_SECONDS = 0.5
_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2
# A match's native code has one set of buffers, and a worker may have several threads.
_ONE_AT_A_TIME = Lock()


@contextmanager
def crew(match: Match, address: str) -> Iterator[Crew]:
    """The scheduler gives the batches of a lost worker to another, and they come out the same."""
    # Dask would log a traceback beside the error that is raised here.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CroupierError(f"--scheduler: cannot reach `{address}`: {error}") from None
    with client:
        if not client.nthreads():
            print("Waiting for the scheduler to have a worker.", file=sys.stderr)
        yield lambda games: _explained(_play_on(client, pickle.dumps(match), games))


def _explained(tallies: Iterator[Tally]) -> Iterator[Tally]:
    try:
        yield from tallies
    except Exception as error:  # whatever a worker raised, or dask on its behalf
        cause = " ".join(str(error).split("\nFutures:")[0].split())
        raise CroupierError(f"the cluster failed: {type(error).__name__}: {cause}") from None


def _play_on(client: Client, packed: bytes, games: int) -> Iterator[Tally]:
    threads, counted = sum(client.nthreads().values()) or 1, perf_counter()
    batches, run = Batches(games, 2 * threads, _BATCH_SECONDS), uuid4().hex
    busy: dict[Future[tuple[Tally, float]], range] = {}
    while True:
        if perf_counter() > counted + _RECOUNT_SECONDS:
            threads, counted = sum(client.nthreads().values()) or 1, perf_counter()
        while len(busy) < 2 * threads and (batch := batches.take()):
            busy[client.submit(_play, packed, run, batch.start, batch.stop, pure=False)] = batch
        if not busy:
            break
        with client.as_current():
            done = wait(list(busy), return_when="FIRST_COMPLETED").done
        for future in done:
            batch, (tally, seconds) = busy.pop(future), future.result()
            batches.learn(batch, seconds)
            yield from batches.in_order(batch, tally)


def _play(packed: bytes, run: str, start: int, stop: int) -> tuple[Tally, float]:
    with _ONE_AT_A_TIME:
        match, started = _unpacked(packed, run), perf_counter()
        return match.play(range(start, stop)), perf_counter() - started


@lru_cache(4)
def _unpacked(packed: bytes, run: str) -> Match:
    """Once for each `run`: a worker outlives it, and the file of a bot may change meanwhile."""
    match: Match = pickle.loads(packed)
    return match
