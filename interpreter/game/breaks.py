"""Breaks in costly rules, for a server whose other games must go on meanwhile."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..machine.breaks import BREAKS


@contextmanager
def taking_breaks(take: Callable[[], None]) -> Iterator[None]:
    """This thread calls `take` again and again in a costly move, which fails if that raises."""
    earlier, BREAKS.take = BREAKS.take, take
    try:
        yield
    finally:
        BREAKS.take = earlier
