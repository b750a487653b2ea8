"""Keeps a playtest near the time that it was given, however much each move costs."""

from math import inf
from time import monotonic, process_time

# A game always gets so long before it is given up. Processor time, so that a busy machine does
# not make a sound game look endless.
_SECONDS_A_GAME = 2.5
# What is found at the last moment is still worth cutting down.
_OVERTIME = 2.0


class Costly(Exception):
    """Comparing or shrinking is not worth going on with."""


class Clock:
    """With no `seconds`, its time is never up."""

    def __init__(self, seconds: float | None) -> None:
        self._end = inf if seconds is None else monotonic() + seconds
        self._game_began = process_time()

    @property
    def is_up(self) -> bool:
        return monotonic() > self._end

    def begin_game(self) -> None:
        self._game_began = process_time()

    def game_overruns(self, by: float = 0) -> bool:
        return monotonic() > self._end + by and (
            process_time() > self._game_began + _SECONDS_A_GAME + by
        )

    def check(self) -> None:
        """Raises `Costly` once the overtime is spent too."""
        if monotonic() > self._end + _OVERTIME:
            raise Costly
