"""An environment of many games, which takes and gives NumPy arrays."""

from __future__ import annotations

from random import Random

import numpy as np
from numpy.typing import ArrayLike

from ..base.arguments import plain
from ..base.errors import UsageError
from ..game.game import Game, checked_seed
from ..game.spaces import Batch, Spaces

_THREAD_LIMIT = 256
_BYTE_LIMIT = 4 * 2**30


class BatchEnv:
    """What `batch_env` gives. `action_names` says what each action means."""

    def __init__(self, game: Game, size: int, seed: int | None, threads: int) -> None:
        spaces = Spaces(game, "compact")
        self.size = _count("size", size, _BYTE_LIMIT // spaces.bytes_a_game)
        self.players = len(game.players)
        self.observation_size = spaces.observation
        self.action_names = tuple(map(spaces.name, range(spaces.actions)))
        self._seeds = Random(checked_seed(seed))
        self._games = spaces.games(self.size, _count("threads", threads, _THREAD_LIMIT))
        self._made_of = game, threads
        self._has_begun = False

    def reset(self, *, seed: int | None = None) -> Batch:
        """Starts every game anew. Without a `seed`, each call deals other games."""
        if seed is not None:
            self._seeds.seed(checked_seed(seed))
        batch = self._games.advance(self._seeds.getrandbits(63))
        self._has_begun = True
        return batch

    def step(self, actions: ArrayLike) -> Batch:
        """Takes an action in each game. After an `IllegalMove` or a `RuleFault`, which names its
        row, no game has changed."""
        given = np.asarray(actions)
        if not self._has_begun:
            raise UsageError("call `reset` before `step`")
        if given.shape != (self.size,) or given.dtype.kind not in "iu":
            raise UsageError(f"`actions` is {self.size} whole numbers, one for each game")
        return self._games.advance(given.astype(np.int64))

    def __reduce__(self) -> tuple[object, ...]:
        game, threads = self._made_of
        state = self._seeds, self._has_begun, self._games.stored()
        return BatchEnv, (game, self.size, 0, threads), state

    def __setstate__(self, state: tuple[Random, bool, list[bytes]]) -> None:
        self._seeds, self._has_begun, games = state
        self._games.restore(games)


def _count(name: str, given: int, most: int) -> int:
    number = plain(given)
    if isinstance(number, bool) or not isinstance(number, int) or not 1 <= number <= most:
        raise UsageError(f"`{name}` is a whole number from 1 to {most:,} for this game")
    return number
