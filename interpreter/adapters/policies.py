"""A bot that plays by a function of an observation and a mask."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..base.values import Move
from ..game.game import Handle
from ..game.spaces import FRESH, Draft, Spaces

Policy = Callable[[NDArray[np.float32], NDArray[np.bool_]], int]


class PolicyBot:
    """It sees a game as one row of a batch does."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._spaces: dict[object, Spaces] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return PolicyBot, (self._policy,)

    def choose(self, handle: Handle) -> Move:
        """Asks the policy until its actions make a whole move."""
        spaces, seat = Spaces.of(handle, self._spaces), handle.seat
        chosen: Move | Draft = FRESH
        while not isinstance(chosen, Move):
            mask = np.zeros(spaces.actions, bool)
            mask[spaces.legal(handle, seat, chosen)] = True
            action = self._policy(spaces.observe(handle, seat, chosen), mask)
            chosen = spaces.taken(handle, seat, chosen, action)
        return chosen
