"""Numbered games: whole ones between random seats at the machine's own speed, or move by move."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from attrs import frozen

from ..base.errors import EndlessGame, RuleFault
from ..base.limits import MOVE_LIMIT
from ..base.options import Setting
from ..base.values import Move
from ..machine import rng
from ..machine.instructions import GENERATOR, Mode, State
from ..runtime.engine import Playouts
from .census import Census, Count
from .game import Game
from .inspection import answers_of, moment_of
from .ruleset import Ruleset, book_of

# To count costs more than to play, and without cards so many games tell all that it can.
_COUNTED_WITHOUT_CARDS = 20_000


@frozen
class Measured:
    """A measure's column for each seat, or its one for the game. None is where it was not taken."""

    columns: Sequence[Sequence[int | None]]


@frozen
class Outcomes:
    """Columns with one item for each game that came to its end; the others are in `faults`.

    Bit `n` of an item of `winners` is set if seat `n` won. `parts` has a column for each seat.
    `count` has the moves of these games, if they were counted.
    """

    numbers: range
    decisions: Sequence[int]
    turns: Sequence[int]
    winners: Sequence[int]
    scores_by_seat: Sequence[Sequence[int]]
    parts: Mapping[str, Sequence[Sequence[int]]]
    measures: Mapping[str, Measured]
    faults: Mapping[int, RuleFault]
    count: Count | None


class Series:
    """Numbered games, each of which depends on nothing but the seed and its number."""

    def __init__(
        self,
        rules: Ruleset,
        players: int,
        options: Mapping[str, Setting],
        seed: int,
        *,
        hasty: bool,
    ) -> None:
        self._engine = engine = book_of(rules).engine(players, options, measured=True)
        self._seed = seed
        self._census = Census(engine, seed, native=True, hasty=hasty)
        # A single part is the score over again.
        parts = engine.layout.score_parts
        self._parts = parts if len(parts) > 1 else ()
        self.cards = {kind.name: kind.labels[0] for kind in engine.layout.kinds if kind.copies}

    @cached_property
    def _reference(self) -> Census:
        return Census(self._engine, self._seed, native=False)

    def play(self, numbers: range, counted: int | None) -> Iterator[Outcomes]:
        """Moves are counted below the number `counted`. An endless game is the last to be
        played."""
        if counted is None:
            counted = numbers.stop if self._census.names_cards else _COUNTED_WITHOUT_CARDS
        everybody = self._engine.layout.everyone
        while left := range(numbers.start, min(numbers.stop, counted)):
            count = self._census.play(left, everybody, None)
            yield self._counted(left.start, count)
            numbers = numbers[len(count.choices) :]
            if count.has_failed:
                # Only a playout can tell what the fault is, or that there is none in Python.
                alone, numbers = numbers[:1], numbers[1:]
                if not (outcomes := self._played(alone)).faults:
                    outcomes = self._counted(alone[0], self._reference.play(alone, everybody, None))
                yield outcomes
                if any(isinstance(fault, EndlessGame) for fault in outcomes.faults.values()):
                    return
        if numbers:
            yield self._played(numbers)

    def recount(self, number: int, game: Game, subjects: Sequence[int]) -> Outcomes:
        """Of the game of that number, which bots have played. Its trials are of those seats."""
        script: list[State] = [answer for _, _, answer in answers_of(game)]
        alone, mask = range(number, number + 1), sum(1 << seat for seat in subjects)
        if (count := self._census.play(alone, mask, script)).has_failed:
            self._repeat(number, script)
            count = self._reference.play(alone, mask, script)
        return self._counted(number, count)

    def _repeat(self, number: int, script: Sequence[State]) -> None:
        """Raises the fault of a measure, which the game itself did not take."""
        engine, state = self._engine, self._engine.blank()
        state[GENERATOR] = rng.signed(game_seed(self._seed, number))
        state = engine.run(state, engine.program.begin, Mode.PLAYOUT).state
        for answer in script:
            state = engine.run(state, answer, Mode.PLAYOUT).state

    def _played(self, numbers: range) -> Outcomes:
        faults: dict[int, RuleFault] = {}
        played = self._engine.playouts(self._seed, numbers, faults=faults)
        return self._outcomes(numbers, played, faults, None)

    def _counted(self, first: int, count: Count) -> Outcomes:
        numbers = range(first, first + len(count.choices))
        return self._outcomes(numbers, Playouts(count.rows, self._engine.kept), {}, count)

    def _outcomes(
        self, numbers: range, played: Playouts, faults: Mapping[int, RuleFault], count: Count | None
    ) -> Outcomes:
        memory, seats = self._engine.layout.memory, range(self._engine.layout.players)
        parts = {
            part: [played.column(memory.score_parts, seat * len(self._parts) + n) for seat in seats]
            for n, part in enumerate(self._parts)
        }
        scores = [played.column(memory.score, seat) for seat in seats]
        turns, winners = played.column(memory.turns_played), played.column(memory.winners)
        measures = dict(self._measures(played))
        return Outcomes(
            numbers, played.decisions, turns, winners, scores, parts, measures, faults, count
        )

    def _measures(self, played: Playouts) -> Iterator[tuple[str, Measured]]:
        layout, checked = self._engine.layout, self._engine.program.checked

        def column(cell: int, missing: int | None) -> list[int | None]:
            values, taken = (played.column(layout.memory.measures, 2 * cell + n) for n in (0, 1))
            return [value if has else missing for value, has in zip(values, taken, strict=True)]

        for number, (name, it) in enumerate(checked.measures.items()):
            cells = range(number * layout.players, (number + 1) * layout.players)
            own = cells[:1] if it.player is None else cells
            yield name, Measured([column(cell, 0 if it.adds else None) for cell in own])


def game_seed(seed: int, number: int) -> int:
    """The seed of a `Game` that has the shuffles and rolls of that game of a series."""
    return rng.output(seed, 2 * number)


def uniform_moves(seed: int, number: int) -> Callable[[Game], Move]:
    """Gives, one after another, the very moves that `Series.play` makes in that game."""
    policy = rng.output(seed, 2 * number + 1)

    def choose(game: Game) -> Move:
        nonlocal policy
        moment, index = moment_of(game), 0
        if len(moment.ids) > 1:
            policy, index = rng.pick(policy, len(moment.ids))
        return moment.engine.moves[moment.ids[index]]

    return choose


def check_length(game: Game, moves_made: int) -> None:
    """Gives up on a game where a playout would."""
    if moves_made >= MOVE_LIMIT:
        moment = moment_of(game)
        raise moment.engine.endless(moment.halt.site)
