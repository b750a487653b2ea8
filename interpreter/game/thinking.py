"""Searching from a seat's side of a game, with the worlds and the tree of its earlier turns."""

from __future__ import annotations

from collections.abc import Callable
from itertools import takewhile
from time import perf_counter

from attrs import define, frozen

from ..base.errors import RuleFault, UsageError
from ..runtime.history import Step
from ..runtime.moment import Moment
from ..search.searcher import Searcher, Standing, Task, room_for
from . import warmth
from .game import Game, Handle
from .samples import Exactness, Sampling

__all__ = ["Findings", "Standing", "Thinker"]

# Of a search with a deadline, this much may go on its first world, and on all of them.
_FIRST_WORLD, _ALL_WORLDS = 0.8, 0.5


@frozen
class Findings:
    """`standings` are those of the seat's moves. `spread` is that of the payoffs that were met."""

    standings: list[Standing]
    spread: float
    iterations: int


@define
class _Memory:
    sampling: Sampling
    searcher: Searcher
    step: Step | None = None


class Thinker:
    """It can serve several seats, and keeps what each knows apart."""

    def __init__(self, met: Callable[[RuleFault], None]) -> None:
        self.exactness = Exactness()
        self._met = met
        self._by_seat: dict[int, _Memory] = {}

    def think(self, handle: Handle, seed: int, iterations: int, seconds: float) -> Findings:
        game, seat, started = handle._game, handle.seat, perf_counter()
        with warmth.compiled_or_not(game, seconds) as lasts:
            # It is taken out, so that two threads that think for one seat never share it.
            memory = self._by_seat.pop(seat, None) if lasts else None
            moves = [move.id for move in handle.moves()]
            memory = self._refreshed(memory, game, seat, room_for(iterations, len(moves)))

            def world(number: int) -> Moment | None:
                deadline = started + seconds * (_ALL_WORLDS if number else _FIRST_WORLD)
                if number and perf_counter() > deadline:
                    return None
                try:
                    return memory.sampling.moment(seed + number, deadline)
                except UsageError:
                    return None

            earlier = [move.id for who, move, _ in game._held_back() if who == seat]
            task = Task(seat, moves, earlier, seed, iterations, started + seconds, world, self._met)
            standings = memory.searcher.search(task)
        if lasts:
            self._by_seat[seat] = memory
        return Findings(standings, memory.searcher.spread, memory.searcher.iterations)

    def _refreshed(self, memory: _Memory | None, game: Game, seat: int, room: int) -> _Memory:
        engine = game._moment.engine
        if memory is None or memory.searcher.engine is not engine:
            memory = _Memory(Sampling(game, seat, self.exactness), Searcher(engine, room))
        if memory.searcher.room < room:
            memory.searcher = Searcher(engine, 2 * room)
        memory.sampling.follow(game)
        memory.searcher.follow(_moves_since(memory.step, game))
        memory.step = game._step
        return memory


def _moves_since(last: Step | None, game: Game) -> list[tuple[int, int]] | None:
    """None where a tree cannot be kept: the moves of a game with secrets are not the bot's to
    read."""
    engine = game._moment.engine
    if last is None or last is game._step or engine.program.has_secrets or engine.together:
        return None
    steps = list(takewhile(lambda step: step is not last, game._step.back()))
    made = [(it.seat, it.move.id) for it in steps[::-1] if it.seat is not None and it.move]
    return made if steps[-1].parent is last and len(made) == len(steps) else None
