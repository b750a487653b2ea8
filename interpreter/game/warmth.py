"""At a table, code is compiled while people look at the game, and nobody waits for that."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread
from weakref import WeakKeyDictionary

from ..machine.instructions import Build
from ..runtime.engine import Engine
from ..runtime.eye import Eye
from .game import Game

_LONGEST_WAIT = 0.3

_FOR_SEARCH = WeakKeyDictionary[Engine, Thread]()


def seat_at_table(game: Game, *, searching: bool) -> None:
    """From now on this game's rules are compiled by another thread: at once if a bot is going to
    be `searching`, and else when it pays."""
    engine = game._moment.engine
    engine.executor.in_background(lambda: _kernels(Eye))
    if searching and engine not in _FOR_SEARCH:
        _FOR_SEARCH[engine] = thread = Thread(
            target=_compile_for_search, args=[engine], daemon=True
        )
        thread.start()


def _kernels(*kernels: type) -> None:
    from ..machine.native.binding import module_of

    for kernel in kernels:
        module_of(kernel)


def _compile_for_search(engine: Engine) -> None:
    from ..sampling.sampler import Search
    from ..search.descent import Descent

    if engine.executor.module(Build.PLAYING) is not None:
        _kernels(Descent)
        if engine.program.has_secrets:
            _kernels(Eye, Search)
            engine.executor.module(Build.STEPPING)


@contextmanager
def compiled_or_not(game: Game, seconds: float) -> Iterator[bool]:
    """Gives False, and has all within run in Python, if a search that has only so many `seconds`
    would have to wait for the compiler."""
    engine = game._moment.engine
    if engine.executor.is_at_table and seconds < float("inf"):
        seat_at_table(game, searching=True)
        _FOR_SEARCH[engine].join(min(seconds / 2, _LONGEST_WAIT))
        if _FOR_SEARCH[engine].is_alive():
            with engine.executor.uncompiled():
                yield False
            return
    yield True
