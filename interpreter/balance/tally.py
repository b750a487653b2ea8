"""Sums over games. They are exact, so the way that games are split into batches cannot show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from operator import add

from attrs import evolve, field, frozen

from ..game.ledger import Question, Trial, Usable, Use
from ..game.playouts import Outcomes
from ..game.samples import Exactness
from .estimates import Additive, Sums
from .measures import Readings
from .rows import Row

FAILURES_KEPT = 10
# A game that runs out of steps takes about a second, so a run ends if so many of its first do.
FIRST_GAMES = 5
_EXHAUSTED_AMONG_THEM = 3


@frozen
class Failure:
    """A game that did not come to its end.

    `moves` were made, and are None until a playout has been gone through move by move. `move` is
    the one that failed, if a move did.
    """

    number: int
    message: str
    moves: tuple[str, ...] | None = None
    move: str | None = None


@frozen
class Habits(Additive):
    """Of the games whose moves were counted. `endings` are those games by how many seats won."""

    decisions: Sums = field(factory=Sums)
    choices: Sums = field(factory=Sums)
    both: Sums = field(factory=Sums)
    endings: Mapping[int, int] = field(factory=dict)
    uses: Mapping[Usable, Use] = field(factory=dict)
    trials: Mapping[Question, Trial] = field(factory=dict)

    @staticmethod
    def of(outcomes: Outcomes) -> Habits:
        if (count := outcomes.count) is None:
            return Habits()
        both = list(map(add, outcomes.decisions, count.choices))
        sums = Sums.of(outcomes.decisions), Sums.of(count.choices), Sums.of(both)
        endings = Counter(map(int.bit_count, outcomes.winners))
        return Habits(*sums, endings, count.uses, count.trials)

    @property
    def wins(self) -> int:
        """Of all seats."""
        return sum(games for winners, games in self.endings.items() if winners)


@frozen
class Tally(Additive):
    """`wins` are by seat and kind of bot, and a shared win is split evenly.

    `faults` counts by place the games that did not end. They are in no other sum. `exhausted`
    are those among the first games that ran out of steps. `foreseen` counts the games in which a
    bot met a fault while it thought ahead.
    """

    decisions: Sums = field(factory=Sums)
    turns: Sums = field(factory=Sums)
    shared: int = 0
    unwon: int = 0
    wins: Mapping[tuple[int, str], Fraction] = field(factory=dict)
    scores: Mapping[int, Sums] = field(factory=dict)
    parts: Mapping[tuple[str, int], Sums] = field(factory=dict)
    habits: Habits = field(factory=Habits)
    measures: Mapping[str, Readings] = field(factory=dict)
    rows: tuple[Row, ...] = ()
    faults: Mapping[str, int] = field(factory=dict)
    failures: tuple[Failure, ...] = ()
    endless: bool = False
    exhausted: int = 0
    samples: Exactness = field(factory=Exactness)
    foreseen: Mapping[str, int] = field(factory=dict)

    @property
    def is_hopeless(self) -> bool:
        """Whether the run is to end here."""
        return self.endless or self.exhausted >= _EXHAUSTED_AMONG_THEM

    @property
    def finished(self) -> int:
        return self.decisions.count

    @property
    def played(self) -> int:
        return self.finished + sum(self.faults.values())

    @staticmethod
    def of(outcomes: Outcomes, kinds: Sequence[str], probed: int | None = None) -> Tally:
        """Takes whole columns at a time: a loop over games would cost more than playing them."""
        endings = Counter(outcomes.winners)
        return Tally(
            decisions=Sums.of(outcomes.decisions, probed),
            turns=Sums.of(outcomes.turns, probed),
            shared=sum(count for winners, count in endings.items() if winners.bit_count() > 1),
            unwon=endings[0],
            wins={(seat, kind): _wins(endings, seat) for seat, kind in enumerate(kinds)},
            scores={n: Sums.of(column, probed) for n, column in enumerate(outcomes.scores_by_seat)},
            parts={
                (part, seat): Sums.of(column, probed)
                for part, columns in outcomes.parts.items()
                for seat, column in enumerate(columns)
            },
            habits=Habits.of(outcomes),
            measures={
                name: Readings.of(each, outcomes.winners)
                for name, each in outcomes.measures.items()
            },
        )

    def __add__(self, later: Tally) -> Tally:
        total = super().__add__(later)
        return evolve(total, failures=total.failures[:FAILURES_KEPT], endless=bool(total.endless))


def _wins(endings: Counter[int], seat: int) -> Fraction:
    by_sharers: Counter[int] = Counter()
    for winners, count in endings.items():
        if winners >> seat & 1:
            by_sharers[winners.bit_count()] += count
    return sum((Fraction(count, sharers) for sharers, count in by_sharers.items()), Fraction())
