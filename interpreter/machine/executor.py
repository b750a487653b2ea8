"""Chooses between the two executors, which differ in nothing but speed.

Native code only ever reports success. On a fault, or when a buffer or the C stack runs short,
the Python executor does that run again, so there is one source of every fault and its line.
"""

from __future__ import annotations

import enum
from array import array
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import TYPE_CHECKING

from . import rng
from .instructions import GENERATOR, PLAYOUT_LIMIT, Code, Cue, Halt, MachineFault, Mode, Op, State
from .reference import PythonExecutor

if TYPE_CHECKING:
    from .native.host import Player, Stepper

# Single moves stay in Python until they have taken about as long as compiling would.
_COMPILE_SECONDS = 0.1
_COMPILE_SECONDS_AN_INSTRUCTION = 1e-4
_NATIVE_LIMIT = 100_000
# Rough costs, by which the pace of playouts is chosen. No result depends on them.
_PLAYOUTS_COMPILE_SLOWER = 4
_NATIVE_STEP_SECONDS = 4e-6
_UNNOTICED_SECONDS = 1.0
_TRIAL_SECONDS = 0.02


class Pace(enum.Enum):
    """What is compiled for playouts: nothing, single moves, or whole games, in haste or not."""

    PYTHON = enum.auto()
    STEPS = enum.auto()
    HASTY = enum.auto()
    PLAYOUTS = enum.auto()


class Endless(Exception):
    """A playout passed PLAYOUT_LIMIT decisions. Its argument is the site of the last."""


class Executor:
    def __init__(self, code: Code, choice: str) -> None:
        """`choice` is `python`, `native`, or `auto` for native code as soon as it pays."""
        self._code = code
        self._python = PythonExecutor(code)
        self._stepper: Stepper | None = None
        self._player: Player | None = None
        size = sum(len(function.code) for function in code.functions)
        self._may_compile = choice != "python" and size <= _NATIVE_LIMIT
        self._compile_seconds = 0.0
        if choice == "auto":
            self._compile_seconds = _COMPILE_SECONDS + size * _COMPILE_SECONDS_AN_INSTRUCTION
        self._patience = self._compile_seconds
        self._pace = Pace.HASTY  # somebody may be waiting for a bot

    def run(self, state: State, cue: Cue, mode: int) -> Halt:
        """Runs on a copy of `state`."""
        if self._stepper is not None:
            return self._stepper.run(state, cue, mode) or self._python.run(state, cue, mode)
        if self._patience <= 0 and self._compiles():
            self._compile_steps()
            return self.run(state, cue, mode)
        started = perf_counter()
        halt = self._python.run(state, cue, mode)
        self._patience -= perf_counter() - started
        return halt

    def _compiles(self) -> bool:
        """It loads LLVM, so it is asked only when there is something to compile."""
        if self._may_compile:
            from .native.support import is_usable

            self._may_compile = is_usable()
        return self._may_compile

    def _compile_steps(self) -> None:
        from .native.host import Stepper

        self._stepper = self._stepper or Stepper(self._code)

    def pace_for(self, state: State, function: int, seed: int, games: int) -> Pace:
        """The quickest way through that many playouts, compiling included, by a trial of a few."""
        if not self._may_compile:
            return Pace.PYTHON
        if (self._player is not None and not self._player.hasty) or not self._compile_seconds:
            return Pace.PLAYOUTS
        started, tried, decisions = perf_counter(), 0, 0
        try:
            while not tried or (tried < games and perf_counter() < started + _TRIAL_SECONDS):
                with suppress(MachineFault):
                    decisions += self._playout(state, function, seed, tried, range(0))[0]
                tried += 1
        except Endless:
            # The playouts themselves will stop at the same game.
            return Pace.PYTHON if self._stepper is None else Pace.STEPS
        stepping = decisions * games / tried * _NATIVE_STEP_SECONDS
        if self._stepper is None:
            if (perf_counter() - started) * games / tried < self._compile_seconds:
                return Pace.PYTHON
            stepping += self._compile_seconds
        if not self._compiles():
            return Pace.PYTHON
        from .native.host import Player

        compiling = self._compile_seconds * _PLAYOUTS_COMPILE_SLOWER
        pays = compiling < stepping + _UNNOTICED_SECONDS or Player.is_cached(self._code)
        return Pace.PLAYOUTS if pays else Pace.STEPS

    def prepare_playouts(self, pace: Pace) -> None:
        self._pace = pace
        if pace is Pace.PYTHON or not self._compiles():
            return
        if pace is Pace.STEPS:
            self._compile_steps()
        elif self._player is None or (self._player.hasty and pace is Pace.PLAYOUTS):
            from .native.host import Player

            self._player = Player(self._code, hasty=pace is Pace.HASTY)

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
        self.prepare_playouts(self._pace)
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
        state, stride, decisions = state[:], self._code.stride, 0
        state[GENERATOR] = rng.signed(rng.output(seed, 2 * game))
        policy = rng.output(seed, 2 * game + 1)
        halt = self.run(state, function, Mode.PLAYOUT)
        while halt.op == Op.DECIDE:
            if decisions == PLAYOUT_LIMIT:
                raise Endless(halt.site)
            index, count = 0, len(halt.offers) // stride
            if count > 1:
                policy, index = rng.pick(policy, count)
            answer = halt.offers[index * stride + 1 : (index + 1) * stride]
            halt, decisions = self.run(halt.state, answer, Mode.PLAYOUT), decisions + 1
        return array("q", [decisions]) + halt.state[kept.start : kept.stop]
