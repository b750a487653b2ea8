"""Plays numbered games, and shows each decision to a ledger."""

from __future__ import annotations

from collections.abc import Sequence
from time import perf_counter

from attrs import frozen

from ..base.limits import MOVE_LIMIT
from ..machine import context as c
from ..machine import rng
from ..machine.instructions import GENERATOR, Build, Mode, Op, State
from ..machine.kernel import (
    Kernel,
    Words,
    below,
    compiled,
    copied,
    copy,
    entry,
    following,
    mixed,
    words,
)
from ..machine.runner import RESUME, Runner
from ..runtime.engine import Engine
from ..runtime.shapes import row
from .ledger import MOST_DECISIONS, Ledger, Question, Trial, Usable, Use

# Why `run` has come back.
_PAUSED, _DONE, _FAILED = range(3)
_WORDS_OF_ROWS = 1 << 17


@frozen
class Count:
    """Of some games. `rows` are as those of `Playouts`, and `choices` are the moves that each game
    offered. If it `has_failed`, that was in the game after them."""

    rows: State
    choices: State
    uses: dict[Usable, Use]
    trials: dict[Question, Trial]
    has_failed: bool


class _Teller(Kernel):
    """It makes the moves of the `script`, which has their answers, or else uniform ones."""

    runner: Runner
    ledger: Ledger
    seed: int
    script: Words
    is_scripted: bool
    rows: Words
    choices: Words
    finished: int
    game: int
    _stop: int
    _blank: Words
    _begin: int
    _winners: int
    _kept: int
    _width: int
    _is_playing: bool
    _policy: int
    _made: int
    _offered: int
    _noted: int

    def __init__(self, engine: Engine, seed: int) -> None:
        self.runner, self.ledger = Runner(engine.executor), Ledger(engine.program)
        self.seed, self.script = rng.signed(seed), words(1)
        self._blank, self._begin = engine.blank(), engine.program.begin
        self._winners = engine.layout.memory.winners.start
        self._kept, self._width = engine.kept.start, 1 + len(engine.kept)
        room = _WORDS_OF_ROWS // self._width + 1
        self.rows, self.choices = words(room * self._width), words(room)
        self.is_scripted = self._is_playing = False
        self.finished = self.game = self._stop = 0
        self._policy = self._made = self._offered = self._noted = 0

    @entry
    def start(self, first: int, stop: int) -> None:
        self.game, self._stop = first, min(stop, first + len(self.choices))
        self.finished = self._noted = 0
        self._is_playing = False
        self.ledger.drop()
        self.ledger.reset()

    @entry
    def run(self, fuel: int) -> int:
        runner, context = self.runner, self.runner.context
        runner.spent = 0
        while runner.spent < fuel:
            if not self._is_playing and (self.game >= self._stop or self._noted > MOST_DECISIONS):
                return _DONE
            if not (self._move() if self._is_playing else self._open()):
                return _FAILED
            self._is_playing = context[c.OP] == Op.DECIDE
            if not self._is_playing:
                self._close()
            runner.spent += context[c.OFFERED] + 1
        return _PAUSED

    def _open(self) -> bool:
        runner = self.runner
        runner.load(self._blank, 0)
        runner.state[GENERATOR] = mixed(self.seed, 2 * self.game)
        self._policy, self._made, self._offered = mixed(self.seed, 2 * self.game + 1), 0, 0
        runner.forget()
        if not runner.run(self._begin, Mode.PLAYOUT):
            return False
        self.ledger.deal(runner.state)
        return True

    def _move(self) -> bool:
        runner, context = self.runner, self.runner.context
        end, stride, index = context[c.OFFERED], runner.stride, 0
        if self.is_scripted:
            while not self._is_next(index * stride):
                index += 1
        elif self._made == MOVE_LIMIT:
            return False
        elif end > stride:
            index, self._policy = below(self._policy, end // stride), following(self._policy)
        self.ledger.note(runner.state, runner.offers, end, stride, context[c.FIRST], index * stride)
        self._made += 1
        self._offered += end
        runner.answer(index * stride)
        runner.forget()
        return runner.run(RESUME, Mode.PLAYOUT)

    def _is_next(self, offer: int) -> bool:
        width = self.runner.stride - 1
        for place in range(width):
            if self.runner.offers[offer + 1 + place] != self.script[self._made * width + place]:
                return False
        return True

    def _close(self) -> None:
        state, at = self.runner.state, self.finished * self._width
        self.rows[at], self.choices[self.finished] = self._made, self._offered // self.runner.stride
        copy(self.rows, at + 1, state, self._kept, self._width - 1)
        self.ledger.close(state[self._winners])
        self._noted += self._made + 1
        self.finished += 1
        self.game += 1


class Census:
    """Its games are those of `Engine.playouts`. One that is not `native` runs in Python."""

    def __init__(self, engine: Engine, seed: int, *, native: bool, hasty: bool = True) -> None:
        self._module = engine.executor.module(Build.PLAYING, hasty=hasty) if native else None
        teller = _Teller(engine, seed)
        self.names_cards = len(teller.ledger.mentions.roles) > 1
        self._width = 1 + len(engine.kept)
        self._teller = teller if self._module is None else compiled(teller, hasty=hasty)
        self._teller.start(0, 0)  # which compiles it now, and not while games are timed

    def play(self, games: range, subjects: int, script: Sequence[State] | None) -> Count:
        """The first of these games. Natively, one fails too if only Python has room for it."""
        teller, ledger = self._teller, self._teller.ledger
        ledger.subjects, teller.is_scripted = subjects, script is not None
        teller.script = row(word for answer in script or () for word in answer)
        teller.start(games.start, games.stop)
        while (status := self._run()) == _PAUSED:
            pass
        return Count(
            copied(teller.rows, 0, teller.finished * self._width),
            copied(teller.choices, 0, teller.finished),
            dict(map(ledger.use_of, ledger.uses.listed[: ledger.uses.count].tolist())),
            dict(map(ledger.trial_of, ledger.trials.listed[: ledger.trials.count].tolist())),
            status == _FAILED,
        )

    def _run(self) -> int:
        """Comes back often enough for Ctrl-C to be seen."""
        if self._module is None:
            return self._teller.run(c.BATCH_FUEL)
        self._teller.runner.address, started = self._module.address("advance"), perf_counter()
        status = self._teller.run(c.BATCH_FUEL)
        self._module.worked(perf_counter() - started)
        return status
