"""Counts what seats do with cards, and how they fare.

A *trial* compares the seats that took a card with those that were offered it and did not. If a
share `p` of the moves on offer name the card, a taking weighs `1 - p` and a refusal `p`. Under
random play the two groups then stand in the same situations, so that they differ in nothing but the
card. All sums are whole numbers, so the way that games are split into batches cannot show.
"""

from __future__ import annotations

from operator import add
from typing import NamedTuple

from attrs import frozen

from ..machine.kernel import Kernel, Words, clear, words
from ..program.layout import NONE
from ..program.program import Program
from . import mentions as m
from .mentions import Mentions, Role

WHOLE_WEIGHT = 1 << 12
# It can be split evenly among up to 16 winners.
WHOLE_WIN = 720_720
# The totals must be taken after about so many decisions, or their squares could overflow.
MOST_DECISIONS = 1 << 18

# For one seat in one game. The refusals come first, and then the takings.
_WEIGHTS, _TIMES, _FROM_TABLE, _SEAT_SIZE = 0, 2, 4, 5
# The totals of a trial, which end with the takings of each seat.
_OFFERS, _TABLE_TAKINGS, _SUMS, _PRODUCTS, _TAKINGS = 0, 1, 2, 6, 16
_USE_SIZE = 5


class Question(NamedTuple):
    """`card` is a label. One `against_plain` leaves out the seats that took another card."""

    role: Role
    card: str
    against_plain: bool = False


@frozen
class Trial:
    """A game has four numbers: the weight of its takings, their wins, and the same for refusals."""

    numbers: tuple[int, ...]

    def __add__(self, other: Trial) -> Trial:
        return Trial(tuple(map(add, self.numbers, other.numbers)))

    @property
    def offers(self) -> int:
        return self.numbers[_OFFERS]

    @property
    def takings(self) -> tuple[int, ...]:
        """By seat."""
        return self.numbers[_TAKINGS:]

    @property
    def from_table(self) -> int:
        """The takings of a card that was no seat's."""
        return self.numbers[_TABLE_TAKINGS]

    @property
    def sums(self) -> list[float]:
        return [each / WHOLE_WEIGHT for each in self.numbers[_SUMS:_PRODUCTS]]

    def squares(self, factors: tuple[float, float, float, float]) -> float:
        """The sum over games of the square of this blend of the four numbers."""
        pairs = (factors[i] * factors[j] * (1 + (i < j)) for i in range(4) for j in range(i, 4))
        both = zip(pairs, self.numbers[_PRODUCTS:_TAKINGS], strict=True)
        return sum(factor * product for factor, product in both) / WHOLE_WEIGHT**2


@frozen
class Use:
    """Of a move: its `times` and their `squares` by game, the `games` and `seats` that had it, and
    the `wins` of those seats, in parts of `WHOLE_WIN`."""

    times: int
    squares: int
    games: int
    seats: int
    wins: int

    def __add__(self, other: Use) -> Use:
        return Use(
            self.times + other.times,
            self.squares + other.squares,
            self.games + other.games,
            self.seats + other.seats,
            self.wins + other.wins,
        )


class Usable(NamedTuple):
    """An action with the name and label of a card, or with "" for all its moves."""

    action: str
    card: str = ""
    label: str = ""


class Roll(Kernel):
    """Numbers below a limit, each listed once."""

    listed: Words
    count: int
    _has: Words

    def __init__(self, limit: int) -> None:
        self.listed, self._has, self.count = words(limit), words(limit), 0

    def add(self, number: int) -> None:
        if self._has[number] == 0:
            self._has[number], self.listed[self.count] = 1, number
            self.count += 1

    def empty(self) -> None:
        for place in range(self.count):
            self._has[self.listed[place]] = 0
        self.count = 0


class Ledger(Kernel):
    """A game is counted apart until it is closed. Trials are of the seats in `subjects`, a mask.

    A card in a role has one number, `role * kinds + kind`. Twice that is its trial, and the next is
    its trial against plain moves.
    """

    mentions: Mentions
    subjects: int
    uses: Roll
    use_totals: Words
    trials: Roll
    trial_totals: Words
    _players: int
    _kinds: int
    _game_uses: Roll
    _use_times: Words
    _use_marks: Words
    _game_trials: Roll
    _weights: Words
    _offered: Words
    _naming: Words
    _taken_marks: Words
    _mark: int
    _four: Words

    def __init__(self, program: Program) -> None:
        self.mentions, self._layout = Mentions(program), program.layout
        self._players, self._kinds = program.layout.players, len(program.layout.kinds)
        uses = len(self.mentions.actions) * (self._kinds + 1)
        cards = len(self.mentions.roles) * self._kinds
        self.uses, self._game_uses = Roll(uses), Roll(uses)
        self.use_totals, self._use_marks = words(uses * _USE_SIZE), words(uses)
        self._use_times = words(uses * self._players)
        self.trials, self._game_trials = Roll(2 * cards), Roll(2 * cards)
        self.trial_totals = words(2 * cards * (_TAKINGS + self._players))
        self._weights = words(2 * cards * self._players * _SEAT_SIZE)
        self._offered, self._naming, self._taken_marks = words(cards), words(cards), words(cards)
        self._four, self._mark, self.subjects = words(4), 0, 0

    def deal(self, state: Words) -> None:
        """Which seat starts with a card is a trial too. Where every card gets played, it is the
        only one that tells anything."""
        shapes, holders, count = self.mentions.shapes, self._naming, 0
        for card in range(shapes.cards):
            owner, kind = shapes.zone_owners[state[shapes.where + card]], state[shapes.kind + card]
            if owner != NONE:
                if holders[kind] == 0:
                    self._offered[count] = kind
                    count += 1
                holders[kind] |= 1 << owner
        for place in range(count):
            kind = self._offered[place]
            for seat in range(self._players):
                self._weigh(
                    2 * kind, seat, holders[kind] >> seat & 1, _bits(holders[kind]), self._players
                )
            holders[kind] = 0

    def note(self, state: Words, offers: Words, end: int, stride: int, seat: int, at: int) -> None:
        """The seat takes the offer that starts `at` that word."""
        readings, reading = self.mentions.readings, self.mentions.read(offers[at])
        first = readings[reading + m.ACTION] * (self._kinds + 1)
        is_plain = readings[reading + m.IS_PLAIN] != 0
        is_trial = end > stride and self.subjects >> seat & 1 != 0
        self._mark += 1
        self._use(first, seat)
        for place in range(readings[reading + m.NAMED]):
            card = reading + m.CARDS + place * m.CARD_SIZE
            self._use(first + 1 + readings[card + m.KIND], seat)
            number = readings[card + m.ROLE] * self._kinds + readings[card + m.KIND]
            source = readings[card + m.SOURCE]
            # After a move's id and tag come its values.
            is_loose = source == m.SUPPLY or (
                source >= 0 and self._is_loose(state, offers[at + 2 + source])
            )
            self._taken_marks[number] = 2 * self._mark + is_loose
        if is_trial:
            self._compare(offers, end, stride, seat, is_plain)

    def _is_loose(self, state: Words, card: int) -> bool:
        shapes = self.mentions.shapes
        return shapes.zone_owners[state[shapes.where + card]] == NONE

    def _use(self, use: int, seat: int) -> None:
        if self._use_marks[use] != self._mark:
            self._use_marks[use] = self._mark
            self._use_times[use * self._players + seat] += 1
            self._game_uses.add(use)

    def _compare(self, offers: Words, end: int, stride: int, seat: int, is_plain: bool) -> None:
        readings, naming, moves, plain, count = self.mentions.readings, self._naming, 0, 0, 0
        for at in range(0, end, stride):
            reading = self.mentions.read(offers[at])
            moves += 1
            plain += readings[reading + m.IS_PLAIN]
            for place in range(readings[reading + m.NAMED]):
                card = reading + m.CARDS + place * m.CARD_SIZE
                number = readings[card + m.ROLE] * self._kinds + readings[card + m.KIND]
                if naming[number] == 0:
                    self._offered[count] = number
                    count += 1
                naming[number] += 1
        for place in range(count):
            number = self._offered[place]
            took = self._taken_marks[number] >> 1 == self._mark
            self._weigh(2 * number, seat, took, naming[number], moves)
            if took and naming[number] < moves:
                own = (2 * number * self._players + seat) * _SEAT_SIZE
                self._weights[own + _FROM_TABLE] += self._taken_marks[number] & 1
            if took or is_plain:
                self._weigh(2 * number + 1, seat, took, naming[number], naming[number] + plain)
            naming[number] = 0

    def _weigh(self, trial: int, seat: int, took: int, ways: int, among: int) -> None:
        if ways < among:
            own = (trial * self._players + seat) * _SEAT_SIZE
            against = among - ways if took else ways
            self._weights[own + _WEIGHTS + took] += max(WHOLE_WEIGHT * against // among, 1)
            self._weights[own + _TIMES + took] += 1
            self._game_trials.add(trial)

    def close(self, winners: int) -> None:
        """Adds the game to the totals."""
        sharers = max(_bits(winners), 1)
        for place in range(self._game_uses.count):
            self._close_use(self._game_uses.listed[place], winners, WHOLE_WIN // sharers)
        for place in range(self._game_trials.count):
            self._close_trial(self._game_trials.listed[place], winners, sharers)
        self.drop()

    def _close_use(self, use: int, winners: int, share: int) -> None:
        totals, at, times = self.use_totals, use * _USE_SIZE, 0
        for seat in range(self._players):
            own = self._use_times[use * self._players + seat]
            times += own
            totals[at + 3] += min(own, 1)
            totals[at + 4] += min(own, 1) * (winners >> seat & 1) * share
        totals[at] += times
        totals[at + 1] += times * times
        totals[at + 2] += 1
        self.uses.add(use)

    def _close_trial(self, trial: int, winners: int, sharers: int) -> None:
        totals, weights, at = self.trial_totals, self._weights, trial * (_TAKINGS + self._players)
        took = took_wins = refused = refused_wins = 0
        for seat in range(self._players):
            own, won = (trial * self._players + seat) * _SEAT_SIZE, winners >> seat & 1
            took += weights[own + _WEIGHTS + 1]
            took_wins += weights[own + _WEIGHTS + 1] * won
            refused += weights[own + _WEIGHTS]
            refused_wins += weights[own + _WEIGHTS] * won
            totals[at + _OFFERS] += weights[own + _TIMES] + weights[own + _TIMES + 1]
            totals[at + _TABLE_TAKINGS] += weights[own + _FROM_TABLE]
            totals[at + _TAKINGS + seat] += weights[own + _TIMES + 1]
        if sharers > 1:
            took_wins, refused_wins = took_wins // sharers, refused_wins // sharers
        four, product = self._four, at + _PRODUCTS
        four[0], four[1], four[2], four[3] = took, took_wins, refused, refused_wins
        for i in range(4):
            totals[at + _SUMS + i] += four[i]
            for j in range(i, 4):
                totals[product] += four[i] * four[j]
                product += 1
        self.trials.add(trial)

    def drop(self) -> None:
        """Forgets the game."""
        players = self._players
        for place in range(self._game_uses.count):
            clear(self._use_times, self._game_uses.listed[place] * players, players)
        for place in range(self._game_trials.count):
            size = players * _SEAT_SIZE
            clear(self._weights, self._game_trials.listed[place] * size, size)
        self._game_uses.empty()
        self._game_trials.empty()

    def reset(self) -> None:
        """Sets the totals to 0."""
        size = _TAKINGS + self._players
        for place in range(self.uses.count):
            clear(self.use_totals, self.uses.listed[place] * _USE_SIZE, _USE_SIZE)
        for place in range(self.trials.count):
            clear(self.trial_totals, self.trials.listed[place] * size, size)
        self.uses.empty()
        self.trials.empty()

    def use_of(self, use: int) -> tuple[Usable, Use]:
        """For the host."""
        action, kind = divmod(use, self._kinds + 1)
        card = self._layout.kinds[kind - 1] if kind else None
        usable = Usable(self.mentions.actions[action], *(card.name, card.labels[0]) if card else ())
        return usable, Use(*self.use_totals[use * _USE_SIZE : (use + 1) * _USE_SIZE].tolist())

    def trial_of(self, trial: int) -> tuple[Question, Trial]:
        """For the host."""
        (role, kind), size = divmod(trial >> 1, self._kinds), _TAKINGS + self._players
        label = self._layout.kinds[kind].labels[0]
        numbers = self.trial_totals[trial * size : (trial + 1) * size].tolist()
        return Question(self.mentions.roles[role], label, bool(trial & 1)), Trial(tuple(numbers))


def _bits(mask: int) -> int:
    count = 0
    while mask != 0:
        mask &= mask - 1
        count += 1
    return count
