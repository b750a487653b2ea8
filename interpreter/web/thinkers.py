"""Has bots think in other processes, which slow no table down and can be stopped.

The built-in bots share one process, and each kind of a user's own has another.
"""

import asyncio
import json
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from attrs import asdict

from ..bots import Roster
from . import thinking
from .rounds import Round
from .thinking import Search, Thought

# A search of a closed table may take this long to end by itself.
GRACE = 2.0

_LONGEST_ANSWER = 2**24


class Thinkers:
    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._numbers = count()
        self._built_in = _Thinker(())
        self._own = {
            entry.partition("=")[0].strip().casefold(): _Thinker([entry])
            for entry in roster.entries
        }

    def _all(self) -> list["_Thinker"]:
        return [self._built_in, *self._own.values()]

    def prepare(self, kind: str) -> None:
        """Starts its process now, since the first search may be for a short window."""
        self._own.get(kind, self._built_in).start()

    async def think(
        self, kind: str, start: Path, moves: Sequence[str], current: Round, seat: int
    ) -> Thought:
        search = Search(
            next(self._numbers), str(start), kind, [*moves], seat, current.supposed(seat)
        )
        return await asyncio.shield(self._own.get(kind, self._built_in).ask(search))

    def forget(self, start: Path) -> None:
        """Ends all thinking about a table."""
        for thinker in self._all():
            thinker.forget(Search(next(self._numbers), str(start)))

    async def close(self) -> None:
        for thinker in self._all():
            await thinker.close()


class _Thinker:
    """One process. If it is stopped for one table's sake, the next takes up the other searches."""

    def __init__(self, entries: Sequence[str]) -> None:
        self._entries = entries
        self._process: Process | None = None
        self._running: asyncio.Task[None] | None = None
        self._searches: dict[int, tuple[Search, asyncio.Future[Thought]]] = {}
        self._stopping = False

    def start(self) -> None:
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._run())

    def ask(self, search: Search) -> asyncio.Future[Thought]:
        thought: asyncio.Future[Thought] = asyncio.get_running_loop().create_future()
        self._searches[search.number] = search, thought
        self.start()
        self._send(search)
        return thought

    def forget(self, farewell: Search) -> None:
        self._send(farewell)
        asyncio.get_running_loop().call_later(GRACE, self._abandon, farewell.start)

    async def close(self) -> None:
        if self._running is not None:
            self._running.cancel()
            await asyncio.wait([self._running])

    def _abandon(self, start: str) -> None:
        stuck = [number for number, (it, _) in self._searches.items() if it.start == start]
        for number in stuck:
            self._answer(Thought(number, None, []))
        if stuck and self._process is not None:
            self._stopping = True
            with suppress(ProcessLookupError):
                self._process.kill()

    def _send(self, search: Search) -> None:
        if self._process is not None and self._process.stdin is not None:
            self._process.stdin.write(json.dumps(asdict(search, recurse=False)).encode() + b"\n")

    def _answer(self, thought: Thought) -> None:
        if thought.number in self._searches:
            self._searches.pop(thought.number)[1].set_result(thought)

    async def _run(self) -> None:
        cause = "the bot's process has ended"
        try:
            await self._run_process()
            while self._stopping and self._searches:
                await self._run_process()
        except OSError as error:
            cause = f"the bot's process cannot be started: {error}"
        for number in [*self._searches]:
            self._answer(Thought(number, None, [cause]))

    async def _run_process(self) -> None:
        self._stopping = False
        self._process = process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", f"from {thinking.__name__} import main; main()"),
            *self._entries,
            stdin=PIPE,
            stdout=PIPE,
            limit=_LONGEST_ANSWER,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        try:
            for search, _ in self._searches.values():
                self._send(search)
            assert process.stdout is not None
            while (line := await process.stdout.readline()).endswith(b"\n"):
                self._answer(Thought(*json.loads(line)))
        finally:
            self._process = None
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
