"""Runs a table's rules away from the event loop, so that no table holds up another.

A costly move shares the interpreter with all other tables, so it takes breaks: all such moves
together get about a third of the time.
"""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import TypeVar

from ..game.breaks import taking_breaks

_STRETCH = 0.002
_LONGEST_TURN = 0.05
# A thread is made only when none is idle, so nothing ever queues behind a costly move.
_THREADS = ThreadPoolExecutor(1000, "table")
_costly: set[int] = set()

_Result = TypeVar("_Result")


class Stopped(Exception):
    """The work was given up, as its table has been closed."""


class Queue:
    """For work that can wait. It goes one job at a time, so that a move, which does not queue,
    shares the interpreter with few others. A costly job loses its turn, and goes on beside them."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def run(self, job: Callable[[], Awaitable[_Result]]) -> _Result:
        async with self._turn:
            running = asyncio.ensure_future(job())
            try:
                await asyncio.wait([running], timeout=_LONGEST_TURN)
            except asyncio.CancelledError:
                running.cancel()
                raise
        return await running


class Work:
    """All that one table has running."""

    def __init__(self) -> None:
        self._stopped = threading.Event()

    async def run(self, job: Callable[[], _Result]) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(_THREADS, self._do, job)

    def stop(self) -> None:
        self._stopped.set()

    def check(self) -> None:
        """For a job of many moves, to call between them."""
        if self._stopped.is_set():
            raise Stopped

    def _do(self, job: Callable[[], _Result]) -> _Result:
        thread, rested = threading.get_ident(), perf_counter()

        def take_break() -> None:
            nonlocal rested
            if perf_counter() - rested > _STRETCH:
                _costly.add(thread)
                self._stopped.wait(_STRETCH * (3 * len(_costly) - 1))
                self.check()
                rested = perf_counter()

        self.check()
        try:
            with taking_breaks(take_break):
                return job()
        finally:
            _costly.discard(thread)
