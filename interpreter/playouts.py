"""Whole games between random seats, played at the machine's own speed."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from .lowering.program import Program
from .machine.executor import Pace
from .options import Setting, seated, settings
from .ruleset import Ruleset
from .variant import Variant


@frozen
class Outcomes:
    """Columns with one item a game. Bit `n` of an item of `winners` is set if seat `n` won."""

    decisions: Sequence[int]
    winners: Sequence[int]
    scores_by_seat: Sequence[Sequence[int]]


class Series:
    """Numbered games, each of which depends on nothing but the seed and its number.

    A series can be pickled. In its new process it is ready to play at the pace that it had.
    """

    def __init__(self, variant: Variant, seed: int, pace: Pace) -> None:
        self.players = variant.layout.players
        self._variant = variant
        self._seed = seed
        self._pace = pace
        variant.prepare_playouts(pace)

    def __reduce__(self) -> tuple[object, ...]:
        return _restored, (self._variant.program, self._seed, self._pace)

    def play(self, numbers: range) -> Outcomes:
        """Raises the `RuleFault` of the first of these games that has one."""
        played, memory = self._variant.playouts(self._seed, numbers), self._variant.layout.memory
        scores = [played.column(memory.score, seat) for seat in range(self.players)]
        return Outcomes(played.decisions, played.column(memory.winners), scores)


def _restored(program: Program, seed: int, pace: Pace) -> Series:
    return Series(Variant(program), seed, pace)


def series(
    rules: Ruleset, *, games: int, players: int | None, seed: int, options: Mapping[str, Setting]
) -> Series:
    """A series with whatever is worth compiling for that many games already compiled."""
    count = rules.usual.layout.players if players is None else players
    seats = seated(rules.title, rules.player_counts, count)
    variant = rules.variant(len(seats), settings(rules.options, options))
    return Series(variant, seed, variant.pace_for(seed, games))
