"""Chooses between the two executors, which differ in nothing but speed.

Native code only ever reports success. On a fault, or when a buffer or the C stack runs short,
the Python executor does that run again, so there is one source of every fault and its line.
"""

from __future__ import annotations

import math
import threading
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import TYPE_CHECKING

from . import rng
from .instructions import GENERATOR, Build, Code, Cue, Halt, MachineFault, Mode, Op, State
from .reference import Lengthy, PythonExecutor

if TYPE_CHECKING:
    from .native.host import PlayoutRunner, Stepper
    from .native.jit import Compiled

# Single moves stay in Python until they have taken about as long as compiling would.
_COMPILE_SECONDS = 0.1
_COMPILE_SECONDS_AN_INSTRUCTION = 1e-4
_NATIVE_LIMIT = 100_000


class Endless(Exception):
    """A playout passed its limit of decisions. Its argument is the site of the last."""


class _Uncompiled(threading.local):
    depth = 0


_UNCOMPILED = _Uncompiled()


class Executor:
    def __init__(self, code: Code, choice: str) -> None:
        """`choice` is `python`, `native`, or `auto` for native code as soon as it pays."""
        self.code = code
        self.python = PythonExecutor(code)
        self._modules: dict[Build, Compiled] = {}
        self._locks = {build: threading.Lock() for build in Build}
        self._first: Callable[[], None] | None = None
        self._stepper: Stepper | None = None
        # Whether single moves run natively by now.
        self.is_native = False
        self._player: PlayoutRunner | None = None
        size = sum(len(function.code) for function in code.functions)
        self._may_compile = choice != "python" and size <= _NATIVE_LIMIT
        seconds = _COMPILE_SECONDS + size * _COMPILE_SECONDS_AN_INSTRUCTION
        self._patience = seconds if choice == "auto" else 0.0

    def run(self, state: State, cue: Cue, mode: int) -> Halt:
        """Runs on a copy of `state`."""
        if self._stepper is not None:
            return self._stepper.run(state, cue, mode) or self.python.run(state, cue, mode)
        if self._patience <= 0 and not _UNCOMPILED.depth:
            self._patience = math.inf  # other threads go on in Python meanwhile
            if self._first is None:
                self.module(Build.STEPPING)
            else:
                threading.Thread(target=self._compile_steps, daemon=True).start()
            return self.run(state, cue, mode)
        started = perf_counter()
        may_compile = self._may_compile and self._patience < math.inf and not _UNCOMPILED.depth
        try:
            halt = self.python.run(state, cue, mode, may_compile)
        except Lengthy:  # one such move can take seconds in Python
            self._patience = 0
            return self.run(state, cue, mode)
        self._patience -= perf_counter() - started
        return halt

    def in_background(self, first: Callable[[], None]) -> None:
        """From now on, single moves do not wait for the compiler. It calls `first` before that."""
        self._first = first

    @property
    def is_at_table(self) -> bool:
        return self._first is not None

    def _compile_steps(self) -> None:
        if self._first is not None and self._compiles():
            self._first()
            self.module(Build.STEPPING)

    @contextmanager
    def uncompiled(self) -> Iterator[None]:
        """Within, this thread's kernels get no module."""
        _UNCOMPILED.depth += 1
        try:
            yield
        finally:
            _UNCOMPILED.depth -= 1

    def _compiles(self) -> bool:
        """It loads LLVM, so it is asked only when there is something to compile."""
        if self._may_compile:
            from .native.support import is_usable

            self._may_compile = is_usable()
        return self._may_compile

    def module(self, build: Build, *, hasty: bool = True) -> Compiled | None:
        """For those who are about to make many moves. None if they are for Python to make."""
        if _UNCOMPILED.depth or not self._compiles():
            return None
        from .native import drivers, host, jit

        if build not in self._modules:
            with self._locks[build]:
                if build not in self._modules:
                    self._modules[build] = jit.Compiled(
                        drivers.module(self.code, build), hasty=hasty
                    )
                    if build is Build.STEPPING:
                        self._stepper = host.Stepper(self.code, self._modules[build])
                        self.is_native = True
        if not hasty:
            self._modules[build].optimise()
        return self._modules[build]

    def prepare_playouts(self, *, hasty: bool) -> None:
        if module := self.module(Build.PLAYING, hasty=hasty):
            from .native.host import PlayoutRunner

            self._player = self._player or PlayoutRunner(self.code, module)

    def playouts(
        self,
        state: State,
        function: int,
        seed: int,
        games: range,
        kept: range,
        failed: Callable[[int, MachineFault | Endless], None] | None = None,
    ) -> State:
        """Plays games with uniform moves, from a state whose stack is empty.

        Game `n` seeds its generator with output `2n` of `seed`, and its moves with output `2n + 1`.
        Its row in the result is its number of decisions, then the `kept` words of its last state.
        With `failed`, a game that fails is told to it and has no row; an endless one is the last.
        """
        self.prepare_playouts(hasty=True)
        rows, width, skipped = array("q"), 1 + len(kept), 0
        while left := games[len(rows) // width + skipped :]:
            stuck = True
            if self._player is not None:
                played, stuck = self._player.play(state, function, seed, left, kept)
                rows += played
            if stuck:
                game = games[len(rows) // width + skipped]
                try:
                    rows += self._playout(state, function, seed, game, kept)
                except (MachineFault, Endless) as failure:
                    if failed is None:
                        raise
                    failed(game, failure)
                    skipped += len(games) if isinstance(failure, Endless) else 1
        return rows

    def _playout(self, state: State, function: int, seed: int, game: int, kept: range) -> State:
        state, stride, decisions = state[:], self.code.stride, 0
        state[GENERATOR] = rng.signed(rng.output(seed, 2 * game))
        policy = rng.output(seed, 2 * game + 1)
        halt = self.run(state, function, Mode.PLAYOUT)
        while halt.op == Op.DECIDE:
            if decisions == self.code.move_limit:
                raise Endless(halt.site)
            index, count = 0, len(halt.offers) // stride
            if count > 1:
                policy, index = rng.pick(policy, count)
            answer = halt.offers[index * stride + 1 : (index + 1) * stride]
            halt, decisions = self.run(halt.state, answer, Mode.PLAYOUT), decisions + 1
        return array("q", [decisions]) + halt.state[kept.start : kept.stop]
