"""Samples for one seat: sets the kernels up, gives them their budgets, and reads what they find."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import TypeVar

from attrs import frozen

from ...dsl.source import Span
from ..machine import context as c
from ..machine import rng
from ..machine.instructions import GENERATOR, HELD_TOP, STACK_LIMIT, STACK_TOP, Build, Cue, State
from ..machine.kernel import Dice, Kernel, Words, compiled, copied, copy, entry
from ..machine.runner import Runner
from ..program.sites import Decision
from ..runtime.engine import Engine
from ..runtime.eye import Eye
from ..runtime.shapes import row
from .checkpoints import KEPT, Checkpoints, Labels
from .deals import beginning
from .edits import Editor
from .genes import Genes
from .log import Log, Recorder, Witness
from .solver import Solver
from .start import Start
from .trail import HEAD, MOVE, SIZE, TAG, Trail
from .variation import Variation
from .verifier import Verifier

# The work that a first sample may take: this much, and so much more for each step of the game.
_BUDGET, _BUDGET_A_STEP = 100_000, 100
# A game whose first sample takes no more work than this gets each sample from nothing.
_TRIFLE = 60
# The work between two looks at the clock.
_SLICE, _NATIVE_SLICE = 5, 400
_FIRST_ROOM, _MOST_ROOM = 1 << 17, 1 << 27

_T = TypeVar("_T")


@frozen
class Past:
    """A true game: its first state and cue, and its seats' moves, each as an id and an answer.

    Chance took the `picks`, and after those it is asked, if the game `asks`, or left to the
    generator.
    """

    state: State
    cue: Cue
    moves: Sequence[tuple[int, State]]
    picks: Sequence[int]
    asks: bool


@frozen
class World:
    """A sample: the state before its first step and before its last, and its trail."""

    exact: bool
    first: State
    cue: Cue
    last: State
    trail: State
    last_step: int
    width: int

    def steps(self, *, only_last: bool = False) -> list[tuple[Cue, State]]:
        """What each step runs on, and its picks."""
        found: list[tuple[Cue, State]] = []
        trail, at = self.trail, self.last_step * only_last
        is_first = not at
        while at < len(trail):
            end, picks = at + trail[at + SIZE], at + HEAD + self.width
            if trail[at + TAG] == MOVE:
                found.append((self.cue if is_first else trail[at + HEAD : picks], trail[picks:end]))
                is_first = False
            at = end
        return found


class Search(Kernel):
    """The kernels of one sampler, and what the host asks of them."""

    recorder: Recorder
    verifier: Verifier
    solver: Solver
    variation: Variation

    def __init__(
        self, engine: Engine, seat: int | None, past: Past, exact: bool, scale: int
    ) -> None:
        steps = scale * (2 * len(past.moves) + 64)
        room = scale * _FIRST_ROOM + steps * 2 * (engine.layout.cards + 64)
        if room > _MOST_ROOM:
            raise MemoryError
        true, supposed = (
            Witness(
                Runner(engine.executor), Eye(engine.shapes, engine.eye_room), seat, asks=past.asks
            )
            for _ in range(2)
        )
        log, trail, dice = Log(steps, room), Trail(steps, room), Dice()
        labels, known = Labels(engine.layout.cards), beginning(engine, past.state, past.cue, seat)
        checkpoints = Checkpoints(supposed, labels, len(past.state) + scale * STACK_LIMIT)
        start = Start(engine, supposed.runner, labels, known, in_place=not exact)
        self.recorder = Recorder(true, log)
        self.verifier = Verifier(checkpoints, log, Genes(trail, labels, dice, room), start)
        self.solver = Solver(self.verifier, Editor(trail, checkpoints, dice, room))
        self.variation = Variation(self.solver)
        true.runner.load(past.state, 0)
        copy(true.runner.context, c.ANSWER, start.answer, 0, engine.stride)

    @entry
    def record(self, moves: Words, count: int, picks: Words, scripted: int) -> bool:
        return self.recorder.record(self.verifier.start.function, moves, count, picks, scripted)

    @entry
    def restart(self, seed: int, cheats: bool) -> None:
        self.solver.dice.state = seed
        self.solver.reset(cheats)

    @entry
    def solve(self, budget: int) -> int:
        """The work that it took, or -1 if that was not enough."""
        start = self.verifier.work()
        return self.verifier.work() - start if self.solver.solve(budget) else -1

    @entry
    def prepare(self) -> None:
        self.variation.prepare()

    @entry
    def vary(self, seed: int, boldly: bool) -> None:
        self.solver.dice.state = seed
        self.verifier.runner.spent = 0
        self.variation.vary(boldly)

    @entry
    def restore(self) -> None:
        self.variation.restore()


class Sampler:
    """Until it is told to `follow`, what it draws depends on the log and the seed alone.

    After a fallback, `stuck` is the decision that it could not get past. If it is not to be
    `exact`, it starts from a state that no history is known to lead to.
    """

    def __init__(self, engine: Engine, seat: int | None, past: Past, *, exact: bool = True) -> None:
        self._engine = engine
        self._seat = seat
        self._past = past
        self._exact = exact
        self._scale = 1
        self._search: Search | None = None
        self._recorded = 0
        self._work = -1
        self._deadline = math.inf
        self.stuck: Span | None = None
        self._is_ready = False
        # A search that has spent its budget would spend it again, so it rests until this move.
        self._rests_until = 0
        self._cannot_cheat = False

    def follow(self, past: Past) -> None:
        """Goes on to a later moment of the same game, and keeps what it has found so far."""
        self._past, self._is_ready = past, False

    def draw(self, seed: int, deadline: float = math.inf) -> World | None:
        """None if not even cheating has brought it through the log.

        With a `deadline` on `perf_counter`, half of the time that is left is kept for cheating.
        """
        self._deadline = deadline
        while True:
            try:
                return self._timed(lambda search: self._draw(search, _stream(seed)))
            except IndexError:
                self._search, self._is_ready, self._scale = None, False, 4 * self._scale
            except MemoryError:
                return None

    def _timed(self, work: Callable[[Search], _T]) -> _T:
        module = self._engine.executor.module(Build.STEPPING)
        if self._search is None:
            search = Search(self._engine, self._seat, self._past, self._exact, self._scale)
            self._search, self._recorded = search if module is None else compiled(search), -1
        if module is None:
            return work(self._search)
        for witness in self._search.recorder.witness, self._search.verifier.witness:
            witness.runner.address = module.address("advance")
        started = perf_counter()
        try:
            return work(self._search)
        finally:
            module.worked(perf_counter() - started)

    def _draw(self, search: Search, seed: int) -> World | None:
        if not self._is_ready and not self._get_ready(search):
            return None
        if self._work < 0:
            return self._cheated(search, seed)
        if self._is_hurried(search):
            return self._world(search, exact=self._exact)
        if self._work <= _TRIFLE:
            search.restart(seed, False)
            if search.solve(100 * _TRIFLE) < 0:
                search.restart(0, False)
                search.solve(self._budget)
        search.vary(seed, self._work > _TRIFLE)
        world = self._world(search, exact=self._exact)
        search.restore()
        return world

    def _cheated(self, search: Search, seed: int) -> World | None:
        if not self._cannot_cheat:
            search.restart(seed, True)
            self._cannot_cheat = self._solved(search, 1) < 0
        return None if self._cannot_cheat else self._world(search, exact=False)

    def _is_hurried(self, search: Search) -> bool:
        """In Python, to vary a history takes longer than any deadline, so the first must do."""
        return self._deadline < math.inf and isinstance(search, Search)

    def _solved(self, search: Search, share_of_time: float) -> int:
        """As `Search.solve`."""
        if self._deadline == math.inf:
            return search.solve(self._budget)
        now, spent = perf_counter(), 0
        deadline = now + (self._deadline - now) * share_of_time
        size = _SLICE if isinstance(search, Search) else _NATIVE_SLICE
        while (work := search.solve(size)) < 0:
            spent += size
            if spent > self._budget or perf_counter() > deadline:
                return -1
        return spent + work

    @property
    def _budget(self) -> int:
        return _BUDGET + _BUDGET_A_STEP * len(self._past.moves)

    def _get_ready(self, search: Search) -> bool:
        past, stride, is_new = self._past, self._engine.stride, self._recorded < 0
        moves = array("q")
        for move_id, answer in past.moves[max(self._recorded, 0) :]:
            moves.append(move_id)
            moves += answer
            moves.extend([0] * (stride - 1 - len(answer)))
        if not search.record(
            moves or row(()), len(moves) // stride, row(past.picks), len(past.picks)
        ):
            self._search = None
            return False
        self._recorded = len(past.moves)
        if self._recorded < self._rests_until:
            self._is_ready = True
            return True
        afresh = is_new or self._work <= _TRIFLE
        if afresh:
            search.restart(0, False)
        work = self._solved(search, 0.5)
        self._work = work if afresh or work < 0 else self._work + work
        if self._work > _TRIFLE and not self._is_hurried(search):
            search.prepare()
        is_spent = work < 0 and afresh and self._deadline == math.inf
        self._rests_until, self._cannot_cheat = is_spent * (self._recorded * 5 // 4), False
        self.stuck, self._is_ready = self._stuck_at(search) if work < 0 else None, True
        return True

    def _stuck_at(self, search: Search) -> Span:
        site = self._engine.program.sites[search.solver.farthest_site]
        return (
            site.span if isinstance(site, Decision) else self._engine.program.checked.phases[0].span
        )

    def _world(self, search: Search, *, exact: bool) -> World:
        checkpoints, trail = search.solver.checkpoints, search.solver.trail
        size, steps, code = checkpoints.size, trail.steps, self._engine.program.code

        def state(slot: int) -> State:
            return _packed(checkpoints.store, slot * size + checkpoints.state_start, code.scratch)

        whole = copied(trail.entries, 0, trail.starts[steps])
        first, last, last_step = state(KEPT), state(KEPT + 1), trail.starts[steps - 1]
        return World(exact, first, self._past.cue, last, whole, last_step, code.stride - 1)


def _packed(store: Words, at: int, scratch: int) -> State:
    state = copied(store, at, at + scratch + store[at + HELD_TOP] + store[at + STACK_TOP])
    state[GENERATOR] = 0
    return state


def _stream(seed: int) -> int:
    """Not the stream of the sample's own generator, which starts at the seed itself."""
    return rng.signed(rng.output(seed, -2))
