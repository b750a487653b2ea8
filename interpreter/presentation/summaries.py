"""Where rounds end. The rules have no word for one: it is over when play goes back to an earlier
phase, the cards are gathered for a new deal, or dice that were revealed are rolled again."""

from collections import Counter
from collections.abc import Sequence

from attrs import frozen

from ...dsl.tree import nodes as t
from ..base.values import Card, Event, View, ZoneRef
from ..game.ruleset import book_of
from .lines import Line
from .outline import outline_of
from .phrasebook import Phrasebook

_OUTCOMES = ("scored", "shown", "revealed", "said", "eliminated")
_MOST_LINES = 14

Told = tuple[Event | None, Line]


@frozen
class Summary:
    """`lines` tell of the round's last move and all that followed it. The rest is by seat."""

    number: int
    lines: tuple[Line, ...]
    shown: tuple[tuple[Card, ...], ...]
    gains: tuple[int, ...]
    totals: tuple[int, ...]


class Rounds:
    def __init__(self, phrasebook: Phrasebook) -> None:
        self._phases = [it.name.text for it in book_of(phrasebook.rules).checked.phases]
        self._redeals = bool(outline_of(phrasebook.rules).every(t.Gather))
        self._phase = -1
        self._number = 0
        self._closing: list[Told] = []
        self._movers: set[int | None] = set()
        self._gains: Counter[int | None] = Counter()
        self.summary: Summary | None = None

    def follow(self, told: Sequence[Told], view: View) -> None:
        for place, (event, said) in enumerate(told):
            if event is not None and self._ends_round(event):
                later = Counter[int | None]()
                for each, _ in told[place:]:
                    later.update(_points(each))
                self._close(view, [it.score - later[n] for n, it in enumerate(view.players)])
            elif event is not None and event.kind == "move":
                self._closing = []
            if event is not None and event.kind in ("move", "choice"):
                self._movers.add(event.seat)
                self.summary = None if event.seat == view.seat else self.summary
            self._gains.update(_points(event))
            self._closing.append((event, said))
        if view.over:
            self.summary = self._summed_up(view, [it.score for it in view.players])

    def _ends_round(self, event: Event) -> bool:
        if event.kind == "rolled":
            return any(it and it.kind == "revealed" for it, _ in self._closing)
        if event.kind != "phase":
            return event.kind == "gathered"
        previous, self._phase = self._phase, self._phases.index(event.name)
        return self._phase <= previous

    def _close(self, view: View, totals: Sequence[int]) -> None:
        """Phases that one player goes through alone, with no new deal, are only a turn."""
        had_outcome = any(event and event.kind in _OUTCOMES for event, _ in self._closing)
        if had_outcome and (len(self._movers) > 1 or (self._movers and self._redeals)):
            self._number += 1
            self.summary = self._summed_up(view, totals)
            self._gains = Counter()
        self._closing, self._movers = [], set()

    def _summed_up(self, view: View, totals: Sequence[int]) -> Summary:
        seats = range(len(view.players))
        shown = dict[int | None, tuple[Card, ...]]()
        for event, _ in self._closing:
            match event and event.kind, event and event.values:
                case "shown", {"zone": ZoneRef(owner=owner), "cards": tuple(cards), "to": None}:
                    shown[owner] = tuple(card for card in cards if isinstance(card, Card))
        # A long count is better read from the table of scores.
        counted = sum(bool(_points(event)) for event, _ in self._closing) > len(seats) + 1
        told = (
            said for event, said in self._closing if not (view.over and counted and _points(event))
        )
        return Summary(
            self._number,
            tuple(filter(None, told))[-_MOST_LINES:],
            tuple(shown.get(seat, ()) for seat in seats),
            tuple(self._gains[seat] for seat in seats),
            tuple(totals),
        )


def _points(event: Event | None) -> dict[int | None, int]:
    points = event.values["points"] if event and event.kind == "scored" else None
    return {event.seat: points} if event and isinstance(points, int) else {}
