"""The designer's own measures: their spread, and how they go with winning."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import atanh, sqrt, tanh
from operator import add
from typing import NamedTuple

from attrs import field, frozen

from ..base.values import Json
from ..game.playouts import Measured
from .estimates import Additive, Estimate, Sums, Z, rate, ratio, to_json

# Values are listed to so many digits, so that memory does not grow with the games.
_DIGITS = 4
_QUARTILES = {"min": 0, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75, "max": 1}


class Reading(NamedTuple):
    """A value, the seat that had it (0 for the game's), and the mask of that game's winners."""

    value: int
    seat: int
    winners: int


@frozen
class Readings(Additive):
    """Of one measure. `totals` and `counts` are those of each game's values.

    `led` are the games in which one seat had the highest value, and `leader_wins` its wins.
    """

    totals: Sums = field(factory=Sums)
    counts: Sums = field(factory=Sums)
    both: Sums = field(factory=Sums)
    values: Mapping[int, Sums] = field(factory=dict)
    seen: Mapping[Reading, int] = field(factory=dict)
    led: int = 0
    leader_wins: Fraction = Fraction()

    @staticmethod
    def of(measured: Measured, winners: Sequence[int]) -> Readings:
        games, seen, leaders = list(zip(*measured.columns, strict=True)), Counter[Reading](), []
        for (own, won), count in Counter(zip(games, winners, strict=True)).items():
            given = {seat: value for seat, value in enumerate(own) if value is not None}
            for seat, value in given.items():
                seen[Reading(_rounded(value), seat, won)] += count
            best = [seat for seat, value in given.items() if value == max(given.values())]
            if len(given) > 1 and len(best) == 1:
                leaders.append((count, share(won, best[0])))
        totals = [sum(filter(None, own)) for own in games]
        counts = [len(own) - own.count(None) for own in games]
        values = ([it for it in column if it is not None] for column in measured.columns)
        return Readings(
            Sums.of(totals),
            Sums.of(counts),
            Sums.of(list(map(add, totals, counts))),
            dict(enumerate(map(Sums.of, values))),
            seen,
            sum(count for count, _ in leaders),
            sum((count * wins for count, wins in leaders), Fraction()),
        )


def _rounded(value: int) -> int:
    return round(value, _DIGITS - len(str(abs(value))))


def share(winners: int, seat: int) -> Fraction:
    """A seat's part of the win."""
    return Fraction(winners >> seat & 1, winners.bit_count() or 1)


@frozen
class Link:
    """How a measure goes with the wins of a `seat`, or with None of whichever seat has the value.

    Values up to `split` are low.
    """

    seat: int | None
    split: int
    wins_if_low: Estimate | None
    wins_if_high: Estimate | None
    correlation: Estimate | None

    def to_dict(self) -> dict[str, Json]:
        return {
            "seat": self.seat,
            "split": self.split,
            "win_rate_low": to_json(self.wins_if_low),
            "win_rate_high": to_json(self.wins_if_high),
            "correlation": to_json(self.correlation),
        }


@frozen(slots=False)
class Measure:
    """What a report says of one measure."""

    name: str
    per_seat: bool
    players: int
    readings: Readings

    @property
    def count(self) -> int:
        return self.readings.counts.total

    @property
    def mean(self) -> Estimate | None:
        return ratio(self.readings.totals, self.readings.counts, self.readings.both)

    @property
    def deviation(self) -> float | None:
        every = sum(self.readings.values.values(), Sums())
        return sqrt(every.variance) if every.count > 1 else None

    @cached_property
    def histogram(self) -> dict[int, int]:
        found: Counter[int] = Counter()
        for reading, count in self.readings.seen.items():
            found[reading.value] += count
        return dict(sorted(found.items()))

    @cached_property
    def _ranks(self) -> dict[int, int]:
        """How many values are at most each one."""
        return dict(zip(self.histogram, accumulate(self.histogram.values()), strict=True))

    @property
    def quartiles(self) -> dict[str, int | None]:
        return {
            name: next((it for it, rank in self._ranks.items() if rank >= part * self.count), None)
            for name, part in _QUARTILES.items()
        }

    @property
    def leader_wins(self) -> Estimate | None:
        return rate(self.readings.leader_wins, self.readings.led)

    @cached_property
    def links(self) -> list[Link]:
        """There are none if it never varies."""
        if len(self.histogram) < 2:
            return []
        split = min(self._ranks, key=lambda value: abs(2 * self._ranks[value] - self.count))
        return [
            self._link(seat, split) for seat in ([None] if self.per_seat else range(self.players))
        ]

    def _link(self, seat: int | None, split: int) -> Link:
        points = [
            _Point(it.value, share(it.winners, it.seat if seat is None else seat), count)
            for it, count in self.readings.seen.items()
        ]
        # The seats of one game are not independent, so a game counts as one trial at most.
        each = sum(it.count > 0 for it in self.readings.values.values())
        low = _wins([it for it in points if it.value <= split], each)
        high = _wins([it for it in points if it.value > split], each)
        return Link(seat, split, low, high, _correlation(points, -(-self.count // each)))

    def to_dict(self) -> dict[str, Json]:
        means: list[Json] = [to_json(it.mean()) for it in self.readings.values.values()]
        return {
            "name": self.name,
            "per": "seat" if self.per_seat else "game",
            "count": self.count,
            "mean": to_json(self.mean),
            "deviation": self.deviation,
            **self.quartiles,
            "mean_by_seat": means if self.per_seat else None,
            "leader_win_rate": to_json(self.leader_wins),
            "with_winning": [each.to_dict() for each in self.links],
        }


class _Point(NamedTuple):
    value: int
    wins: Fraction
    times: int


def _wins(points: Sequence[_Point], each: int) -> Estimate | None:
    count = sum(it.times for it in points)
    games = -(-count // each)
    return rate(sum((it.wins * it.times for it in points), Fraction()) / count * games, games)


def _correlation(points: Sequence[_Point], games: int) -> Estimate | None:
    """Pearson's, with Fisher's interval."""

    def mean(terms: Iterable[Fraction | int]) -> Fraction:
        total = sum((term * it.times for term, it in zip(terms, points, strict=True)), Fraction())
        return Fraction(total, sum(it.times for it in points))

    value, wins = mean(it.value for it in points), mean(it.wins for it in points)
    spreads = (mean(it.value**2 for it in points) - value**2) * (
        mean(it.wins**2 for it in points) - wins**2
    )
    if not spreads:
        return None
    together = mean(it.value * it.wins for it in points) - value * wins
    found = sqrt(together**2 / spreads) * (1 if together >= 0 else -1)
    if games <= 3 or abs(found) == 1:
        return Estimate(found, (found, found) if games > 3 else None)
    reach = Z / sqrt(games - 3)
    return Estimate(found, (tanh(atanh(found) - reach), tanh(atanh(found) + reach)))
