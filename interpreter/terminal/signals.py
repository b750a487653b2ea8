"""The signals by which a closed terminal, or the system, asks the table to stop."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

_SIGNALS = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if hasattr(signal, name)]


class Stopped(SystemExit):
    """Its code is the one by which shells report that signal."""


def stop(number: int, frame: FrameType | None) -> None:
    raise Stopped(128 + number)


def carry_on(number: int, frame: FrameType | None) -> None:
    """A closing terminal ends the input and signals too, which must not cut a save short."""


@contextmanager
def on_signal(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    """A signal that is being ignored, as under `nohup`, stays so."""
    heeded = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
