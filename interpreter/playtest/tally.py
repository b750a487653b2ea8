"""Sums over games. They are exact, so the way that games are split into batches cannot show."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from operator import add

from attrs import frozen

from ..playouts import Outcomes


@frozen
class Tally:
    """`wins` and `scores` are by seat, and a shared win is split evenly."""

    games: int
    decisions: int
    shared: int
    unwon: int
    wins: tuple[Fraction, ...]
    scores: tuple[int, ...]

    @staticmethod
    def empty(players: int) -> Tally:
        return Tally(0, 0, 0, 0, (Fraction(),) * players, (0,) * players)

    @staticmethod
    def of(outcomes: Outcomes) -> Tally:
        """Takes whole columns at a time: a loop over games would cost more than playing them."""
        endings = Counter(outcomes.winners)
        return Tally(
            games=len(outcomes.decisions),
            decisions=sum(outcomes.decisions),
            shared=sum(count for winners, count in endings.items() if winners.bit_count() > 1),
            unwon=endings[0],
            wins=tuple(_wins(endings, seat) for seat in range(len(outcomes.scores_by_seat))),
            scores=tuple(map(sum, outcomes.scores_by_seat)),
        )

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.games + other.games,
            self.decisions + other.decisions,
            self.shared + other.shared,
            self.unwon + other.unwon,
            tuple(map(add, self.wins, other.wins)),
            tuple(map(add, self.scores, other.scores)),
        )


def _wins(endings: Counter[int], seat: int) -> Fraction:
    by_sharers: Counter[int] = Counter()
    for winners, count in endings.items():
        if winners >> seat & 1:
            by_sharers[winners.bit_count()] += count
    return sum((Fraction(count, sharers) for sharers, count in by_sharers.items()), Fraction())
