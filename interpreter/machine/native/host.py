"""Calls compiled code."""

import threading
from ctypes import CFUNCTYPE, PYFUNCTYPE, c_int64, c_void_p

from .. import context as c
from .. import rng
from ..instructions import Code, Cue, Halt, State, blank_state
from ..workspace import workspace
from .jit import Compiled

_WORDS_A_CALL = 1 << 15


class _Room(threading.local):
    """A thread's arrays, and their addresses."""

    def __init__(self, code: Code) -> None:
        work, words = workspace("state", code.size), workspace("context", c.size(code))
        self.arrays = work, words, work.buffer_info()[0], words.buffer_info()[0]


class Stepper:
    def __init__(self, code: Code, compiled: Compiled) -> None:
        # A single move costs less than the Python around it, so the first code will do for ever.
        signature = PYFUNCTYPE(c_int64, c_void_p, c_void_p, c_void_p, c_int64, c_int64)
        self._run = signature(compiled.address("run"))
        self._room = _Room(code)
        self._offers, self._events = c.offers(code), c.events(code)

    def run(self, state: State, cue: Cue, mode: int) -> Halt | None:
        """As `Executor.run`, or None if it is for Python to do."""
        work, words, work_at, words_at = self._room.arrays
        if not isinstance(cue, int):
            words[c.ANSWER : c.ANSWER + len(cue)] = cue
            cue = -1
        if not self._run(work_at, words_at, state.buffer_info()[0], cue, mode):
            return None
        op, site, a, b, offered, emitted, length, spent = words[: c.MODE]
        offers, events = self._offers, self._events
        offered, emitted = offers + offered, events + emitted
        return tuple.__new__(
            Halt,
            (op, site, a, b, work[:length], words[offers:offered], words[events:emitted], spent),
        )


class PlayoutRunner:
    def __init__(self, code: Code, compiled: Compiled) -> None:
        self._compiled = compiled
        words = [c_int64] * 4
        self._signature = CFUNCTYPE(
            c_int64, c_void_p, c_void_p, c_void_p, *words, c_void_p, *words[:2]
        )
        self._code = code

    def play(
        self, start: State, function: int, seed: int, games: range, kept: range
    ) -> tuple[State, bool]:
        """The rows of the first of these games, and whether the next is for Python to play."""
        state, words = workspace("state", self._code.size), workspace("context", c.size(self._code))
        count = min(len(games), _WORDS_A_CALL // (1 + len(kept)) + 1)
        rows = blank_state(count * (1 + len(kept)))
        done = self._signature(self._compiled.address("run"))(
            state.buffer_info()[0],
            words.buffer_info()[0],
            start.buffer_info()[0],
            function,
            rng.signed(seed),
            games.start,
            count,
            rows.buffer_info()[0],
            kept.start,
            len(kept),
        )
        del rows[done * (1 + len(kept)) :]
        return rows, bool(words[c.STUCK])
