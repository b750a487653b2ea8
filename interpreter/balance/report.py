"""What a simulation found: its figures with their intervals, and how two reports differ."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from attrs import asdict, evolve, frozen

from ..base.values import Json
from ..game.ledger import WHOLE_WIN, Usable, Use
from ..game.mentions import DEAL
from .effects import CardEffects, Effect, Subjects, ranked
from .estimates import Estimate, Sums, rate, ratio, to_json
from .faults import SavedFault
from .matches import RANDOM, Terms
from .measures import Measure, Readings
from .tally import Tally


@frozen
class Usage:
    """The share of wins of the seats that used it in a game, and of those that did not."""

    action: str
    card: str
    label: str
    per_game: Estimate
    wins_with: Estimate | None
    wins_without: Estimate | None

    @property
    def name(self) -> str:
        return f"{self.action} {self.label}".strip()

    def to_dict(self) -> dict[str, Json]:
        return {
            "action": self.action,
            "card": self.card or None,
            "label": self.label or None,
            "per_game": to_json(self.per_game),
            "win_rate_with": to_json(self.wins_with),
            "win_rate_without": to_json(self.wins_without),
        }


@frozen(slots=False)
class Report:
    """`varied` tells it from the reports that it is compared with: values by their names, and a
    ruleset's by "". `cards` are labels by name, and `per_seat` says of each measure whether it is a
    seat's."""

    title: str
    varied: Mapping[str, str]
    terms: Terms
    asked: int
    tally: Tally
    seconds: float
    faults: Sequence[SavedFault]
    cards: Mapping[str, str]
    per_seat: Mapping[str, bool]

    @property
    def label(self) -> str:
        return label_of(self.varied)

    @property
    def values(self) -> str:
        """Its label in short, for the head of a column."""
        return ", ".join(self.varied.values())

    @property
    def even(self) -> float:
        """An even share of the wins."""
        return (1 - self.tally.unwon / (self.tally.finished or 1)) / len(self.seats)

    @property
    def seats(self) -> range:
        return range(len(self.terms.kinds))

    def _rate(self, hits: Fraction | int) -> Estimate | None:
        return rate(hits, self.tally.finished)

    @property
    def seat_wins(self) -> list[Estimate | None]:
        wins, kinds = self.tally.wins, set(self.terms.kinds)
        return [self._rate(sum(wins.get((n, kind), 0) for kind in kinds)) for n in self.seats]

    @property
    def bot_wins(self) -> dict[str, Estimate | None]:
        """For each seat that the bot takes, so that equal bots have equal rates."""
        found: dict[str, Estimate | None] = {}
        for kind in self.terms.kinds:
            wins = sum((self.tally.wins.get((seat, kind), 0) for seat in self.seats), Fraction())
            whole, count = self._rate(wins), self.terms.kinds.count(kind)
            share = float(wins / (count * self.tally.finished or 1))
            found[kind] = whole and evolve(whole.scaled(1 / count), value=share)
        return found

    @property
    def skill_edges(self) -> dict[str, Estimate]:
        """By how much a seat of each search bot wins more often than a random one."""
        wins = self.bot_wins
        found = {}
        for kind, own in wins.items():
            if kind.partition("=")[0] == "mcts" and own and (base := wins.get(RANDOM)):
                assert own.bounds and base.bounds
                # One's win is the other's loss, so their errors add up instead of cancelling.
                bounds = own.bounds[0] - base.bounds[1], own.bounds[1] - base.bounds[0]
                found[kind] = Estimate(own.value - base.value, bounds)
        return found

    @property
    def scores(self) -> list[Estimate | None]:
        return [self.tally.scores.get(seat, Sums()).mean() for seat in self.seats]

    @property
    def parts(self) -> dict[str, list[Estimate | None]]:
        parts = self.tally.parts
        return {part or "other": [parts[part, n].mean() for n in self.seats] for part, _ in parts}

    @property
    def ties(self) -> dict[str, Estimate | None]:
        tally = self.tally
        return {"shared win": self._rate(tally.shared), "no winner": self._rate(tally.unwon)}

    @property
    def lengths(self) -> dict[str, Estimate | None]:
        habits = self.tally.habits
        return {
            "turns a game": self.tally.turns.mean(),
            "decisions a game": self.tally.decisions.mean(),
            "choices a decision": ratio(habits.choices, habits.decisions, habits.both),
        }

    @property
    def sampled(self) -> int:
        return self.tally.habits.decisions.count

    @property
    def usage(self) -> list[Usage]:
        return [self._usage(key, use) for key, use in sorted(self.tally.habits.uses.items())]

    def _usage(self, usable: Usable, use: Use) -> Usage:
        games, others = self.sampled, self.sampled * len(self.seats) - use.seats

        def share(wins: Fraction, seats: int, trials: int) -> Estimate | None:
            # The seats of one game are not independent, so a game counts as one trial at most.
            return rate(wins / seats * trials, trials) if seats else None

        times = Sums(games, use.times, games, use.times, use.squares).mean()
        assert times is not None
        wins = Fraction(use.wins, WHOLE_WIN)
        return Usage(
            *usable,
            times.never_negative(),
            share(wins, use.seats, use.games),
            share(self.tally.habits.wins - wins, others, -(-others // len(self.seats))),
        )

    @cached_property
    def card_effects(self) -> list[CardEffects]:
        habits, terms, seats = self.tally.habits, self.terms, self.sampled * len(self.seats)
        if not seats:
            return []
        squares = sum(
            Fraction(games, winners) for winners, games in habits.endings.items() if winners
        )
        variance = Fraction(squares, seats) - Fraction(habits.wins, seats) ** 2
        wins = sum(wins for (_, kind), wins in self.tally.wins.items() if kind in terms.subjects)
        own = self.tally.finished * sum(kind in terms.subjects for kind in terms.kinds)
        return ranked(habits.trials, Subjects(terms.all_random, float(wins / own), float(variance)))

    @cached_property
    def effects(self) -> dict[str, Effect]:
        """Of each card in each role, by name."""
        return {it.name: it for card in self.card_effects for it in (card.main, *card.others)}

    @property
    def unused_cards(self) -> list[str]:
        """Those that no move was seen to name, where moves name others."""
        habits = self.tally.habits
        named = {it.label for it in habits.uses if it.label}
        named |= {it.card for it in habits.trials if it.role != DEAL}
        return [card for card in self.cards.values() if card not in named] if named else []

    @cached_property
    def measures(self) -> list[Measure]:
        return [
            Measure(name, per_seat, len(self.seats), self.tally.measures.get(name, Readings()))
            for name, per_seat in self.per_seat.items()
        ]

    def figures(self) -> Iterator[tuple[str, bool, Estimate | None]]:
        """What reports are compared by: a name, whether it is a rate, and its estimate."""
        yield from ((f"wins of seat {n}", True, each) for n, each in enumerate(self.seat_wins))
        if len(bots := self.bot_wins) > 1:
            yield from ((f"wins of {kind}", True, each) for kind, each in bots.items())
        yield from ((f"edge of {kind}", True, each) for kind, each in self.skill_edges.items())
        yield from ((name, True, each) for name, each in self.ties.items())
        yield from ((name, False, each) for name, each in self.lengths.items())
        yield from ((f"score of seat {n}", False, each) for n, each in enumerate(self.scores))
        yield from ((f'"{each.name}"', False, each.mean) for each in self.measures)

    def to_dict(self) -> dict[str, Json]:
        tally, (shared, unwon) = self.tally, self.ties.values()
        turns, decisions, choices = self.lengths.values()
        return {
            "game": self.title,
            "players": len(self.seats),
            "seats": [*self.terms.kinds],
            "options": {**self.terms.options},
            "seed": self.terms.seed,
            "games": tally.played,
            "complete": tally.played == self.asked,
            "decisions": tally.decisions.total,
            "seconds": self.seconds,
            "win_rate": [_value(each) for each in self.seat_wins],
            "mean_score": [_value(each) for each in self.scores],
            "bot_win_rate": {kind: _value(each) for kind, each in self.bot_wins.items()},
            "shared_win_rate": _value(shared),
            "no_winner_rate": _value(unwon),
            "estimates": {
                "win_rate": [*map(to_json, self.seat_wins)],
                "mean_score": [*map(to_json, self.scores)],
                "bot_win_rate": _all_to_json(self.bot_wins),
                "skill_edge": _all_to_json(self.skill_edges),
                "shared_win_rate": to_json(shared),
                "no_winner_rate": to_json(unwon),
                "turns": to_json(turns),
                "decisions": to_json(decisions),
                "choices": to_json(choices),
                "score_parts": {part: [*map(to_json, row)] for part, row in self.parts.items()},
            },
            "sampled_games": self.sampled,
            "usage": [each.to_dict() for each in self.usage],
            "card_effects": [each.to_dict() for each in self.card_effects],
            "measures": {each.name: each.to_dict() for each in self.measures},
            "unused_cards": [*self.unused_cards],
            "faults": {
                "games": tally.played - tally.finished,
                "places": {**tally.faults},
                "first": [asdict(fault) for fault in self.faults],
                "in_search": {**tally.foreseen},
            },
            "samples": tally.samples.to_dict(),
        }


def label_of(varied: Mapping[str, str]) -> str:
    return " ".join(f"{name}={value}" if name else value for name, value in varied.items())


def _value(estimate: Estimate | None) -> float | None:
    return None if estimate is None else estimate.value


def _all_to_json(estimates: Mapping[str, Estimate | None]) -> Json:
    return {name: to_json(estimate) for name, estimate in estimates.items()}


@frozen
class Difference:
    """One figure of the report called `label`, against that of the first report. It may be the
    effect of a `card`."""

    label: str
    figure: str
    is_rate: bool
    first: Estimate
    other: Estimate
    change: Estimate
    card: str | None = None

    def to_dict(self) -> dict[str, Json]:
        return {
            "variant": self.label,
            "figure": self.figure,
            "card": self.card,
            "change": to_json(self.change),
            "within_noise": self.change.may_be(0),
        }


def differences(reports: Sequence[Report]) -> list[Difference]:
    """A figure that is 0 in both reports says nothing, and is left out."""
    first = {name: estimate for name, _, estimate in reports[0].figures()}
    pairs = [
        (report.label, name, is_rate, base, estimate)
        for report in reports[1:]
        for name, is_rate, estimate in report.figures()
        if estimate and (base := first.get(name)) and (base.value or estimate.value)
    ]
    return [Difference(*pair, pair[4].minus(pair[3], len(pairs))) for pair in pairs]


def card_differences(reports: Sequence[Report]) -> list[Difference]:
    """In each card's main role. Their intervals allow for the number of cards already."""
    found = []
    for report in reports[1:]:
        effects = report.effects
        for first in (card.main for card in reports[0].card_effects):
            if first.effect and (other := effects.get(first.name)) and other.effect:
                change = other.effect.minus(first.effect, len(reports) - 1)
                pair = first.effect, other.effect
                found.append(Difference(report.label, first.name, True, *pair, change, first.card))
    return found


def as_json(reports: Sequence[Report], compared: bool) -> Json:
    if not compared:
        return reports[0].to_dict()
    return {
        "variants": [{"variant": report.label, **report.to_dict()} for report in reports],
        "differences": [
            each.to_dict() for each in differences(reports) + card_differences(reports)
        ],
    }
