"""Many games that are stepped at once, on several threads, into NumPy arrays."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from time import perf_counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.errors import IllegalMove, RuleFault, UsageError
from ..base.values import Message, Value
from ..machine import rng
from ..machine.instructions import GENERATOR, Build
from ..machine.kernel import Words, compiled, copied, optimised, words
from ..runtime.engine import Engine
from . import shard
from .shard import Shard

# Fewer games than this start on code that is compiled in haste.
_WORTH_WAITING = 128


class Batch(NamedTuple):
    """Each array has a row for each game, and is the caller's to keep.

    `observation` is that of the `seat` to act, whose legal actions are true in `action_mask`.
    Where a game has just ended, `terminated` or `truncated` is true and `rewards` has each seat's
    payoff, but the other arrays already tell of the next game. `seed` is the game's own.
    """

    observation: NDArray[np.float32]
    action_mask: NDArray[np.bool_]
    seat: NDArray[np.int64]
    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    seed: NDArray[np.int64]


class _Share:
    """A shard with its two arrays of games."""

    def __init__(self, engine: Engine, reference: Shard, rows: int, *, hasty: bool) -> None:
        self._engine, self._reference = engine, reference
        build = Build.KNOWING if engine.program.has_secrets else Build.PLAYING
        self._module = engine.executor.module(build, hasty=hasty)
        self.kernel = self._native = reference if self._module is None else compiled(reference)
        if self._module is not None and not hasty:
            optimised(Shard)
        self._address = 0
        room = rows * (engine.program.code.scratch + 64 * engine.stride)
        self.games, self.following = words(room), words(room)

    def run(self, job: Callable[[Shard, _Share], int]) -> int:
        module, self.kernel, started = self._module, self._native, perf_counter()
        if module is not None and (address := module.address("advance")) != self._address:
            self._address = self.kernel.runner.address = address
        while (status := job(self.kernel, self)) != shard.DONE:
            if status == shard.NEEDS_ROOM:
                self.following = words(2 * len(self.following))
            elif status in (shard.MOVE_FAILED, shard.START_FAILED):
                self._repeat(status)
                # No rule has failed, so native code was short of room.
                assert self.kernel is not self._reference
                self.kernel = self._reference
            else:
                break
        if module is not None:
            module.worked(perf_counter() - started)
        return status

    def _repeat(self, status: int) -> None:
        """Raises the fault that the kernel has met."""
        kernel, engine, games = self.kernel, self._engine, self.games
        try:
            if status == shard.START_FAILED:
                state = engine.blank()
                state[GENERATOR] = kernel.seed
                halt = engine.run(state, engine.program.begin)
            else:
                offers, end = kernel.at + shard.HEAD, kernel.at + games[kernel.at + shard.LENGTH]
                state, offer = copied(games, offers + games[offers - 1], end), offers + kernel.offer
                halt = engine.run(state, copied(games, offer + 1, offer + engine.stride))
            engine.refreshed(halt.state)
        except RuleFault as fault:
            where = f"in row {kernel.row}, whose seed is {kernel.seed}: {fault.message}"
            raise type(fault)(where, fault.span, fault.calls) from None


class Games:
    """`names` are those of the actions. If it `spells`, they are words, and else ids."""

    def __init__(
        self, engine: Engine, size: int, threads: int, names: tuple[str, ...], *, spells: bool
    ) -> None:
        edges = [size * part // threads for part in range(threads + 1)]
        ranges = [range(*each) for each in pairwise(edges) if each[0] < each[1]]
        hasty = size < _WORTH_WAITING
        self._shares = [
            _Share(engine, Shard(engine, rows, len(names), spells=spells), len(rows), hasty=hasty)
            for rows in ranges
        ]
        self._pool = ThreadPoolExecutor(len(ranges) - 1) if len(ranges) > 1 else None
        self._names, self._size, self._players = names, size, engine.layout.players
        self._width = self._shares[0].kernel.size

    def advance(self, cue: int | NDArray[np.int64]) -> Batch:
        """Starts all games anew from a seed, or steps them by actions."""
        size, count = self._size, len(self._names)
        observation, mask = np.empty(size * self._width, np.float32), np.empty(size * count, bool)
        rewards = np.zeros(size * self._players, np.float32)
        numbers, ends = np.empty(2 * size, np.int64), np.zeros(2 * size, bool)
        outputs = observation.data, mask.data, numbers.data

        def job(kernel: Shard, share: _Share) -> int:
            if isinstance(cue, int):
                return kernel.reset(rng.signed(cue), share.following, *outputs)  # type: ignore[arg-type]
            games: tuple[Words, Words] = share.games, share.following
            return kernel.step(cue.data, *games, *outputs, rewards.data, ends.data)  # type: ignore[arg-type]

        self._run(job, cue)
        return Batch(
            observation.reshape(size, -1),
            mask.reshape(size, -1),
            numbers[:size],
            rewards.reshape(size, -1),
            ends[:size],
            ends[size:],
            numbers[size:],
        )

    def stored(self) -> list[bytes]:
        return [share.games.tobytes() for share in self._shares]

    def restore(self, stored: list[bytes]) -> None:
        for share, games in zip(self._shares, stored, strict=True):
            share.games = array("q", games)

    def _run(self, job: Callable[[Shard, _Share], int], cue: int | NDArray[np.int64]) -> None:
        """Of several failures, that of the first row is raised, whatever the threads."""
        first, *others = self._shares
        running = [self._pool.submit(share.run, job) for share in others] if self._pool else []
        try:
            self._check(first, first.run(job), cue)
            for share, future in zip(others, running, strict=True):
                self._check(share, future.result(), cue)
        finally:
            for future in running:
                future.exception()
        for share in self._shares:
            share.games, share.following = share.following, share.games

    def _check(self, share: _Share, status: int, cue: int | NDArray[np.int64]) -> None:
        if status == shard.NO_DECISION:
            raise UsageError(f"{shard.EMPTY_GAMES:,} games in a row end before anybody decides")
        if status == shard.REFUSED and not isinstance(cue, int):
            row, action = share.kernel.row, int(cue[share.kernel.row])
            known = 0 <= action < len(self._names)
            told = (
                "action {action} ({name}) is not legal" if known else "there is no action {action}"
            )
            values: dict[str, Value] = {
                "row": row,
                "action": action,
                "name": self._names[action * known],
            }
            raise IllegalMove(Message("in row {row}, " + told, values))
