"""When a window closes.

With a beat, that depends on the clock and on who has asked for time, which anybody may. It never
depends on who can react or who has passed, so silence tells nothing.
"""

import asyncio
import math
from time import monotonic

from attrs import define, field

BEAT = 3


class Clock:
    """The real time, in seconds. A test gives a table another."""

    def now(self) -> float:
        return monotonic()

    async def reach(self, moment: float) -> None:
        await asyncio.sleep(max(moment - self.now(), 0))


@define
class Countdown:
    """`full` is infinite where nobody is kept waiting, and `beat` is 0 where there is none.

    The `holders` have asked for the full time.
    """

    opened: float
    beat: float
    full: float
    holders: set[int] = field(factory=set)

    @property
    def seconds(self) -> float:
        """How long it lasts as things stand, at most."""
        return self.beat if self.beat and not self.holders else self.full

    def closes(self, *, awaited: bool) -> float:
        """`awaited` says that somebody who can react has yet to answer."""
        return self.opened + (self.seconds if self.beat or awaited else 0)

    def left(self, now: float) -> float | None:
        return None if math.isinf(self.seconds) else max(self.opened + self.seconds - now, 0)
