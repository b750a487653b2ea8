"""What has happened in a game, and each seat's share of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import define

from ...dsl.source import Span
from ...dsl.types import Basic, Many, Type
from ..base.values import Event, Hidden, Message, Move, SeatRef, Value
from ..machine.instructions import State
from ..program.layout import NONE
from ..program.sites import EventSite, Exhausted, Item, Mark, Site
from .engine import Engine

RawEvents = Sequence[int]


@define
class _Told:
    raw: int
    audience: int


@define
class Record:
    """An event before it is cut down for a seat. Each field is a list, most often of one."""

    site: EventSite
    audience: int
    seat: int
    fields: list[list[_Told]]


def _sited(engine: Engine, events: RawEvents) -> Iterator[tuple[Site, RawEvents]]:
    end = 0
    while end < len(events):
        site, start = engine.program.sites[events[end]], end + 2
        end = start + events[end + 1]
        yield site, events[start:end]


def marks(engine: Engine, events: RawEvents) -> list[Span]:
    """What traced rules have run, in order."""
    return [site.span for site, _ in _sited(engine, events) if isinstance(site, Mark)]


def has_exhausted_choice(engine: Engine, events: RawEvents) -> bool:
    return any(isinstance(site, Exhausted) for site, _ in _sited(engine, events))


def records(engine: Engine, events: RawEvents) -> list[Record]:
    found: list[Record] = []
    items: list[_Told] = []
    for site, args in _sited(engine, events):
        if isinstance(site, Item):
            items.append(_Told(*args))
        if not isinstance(site, EventSite):
            continue
        fields = []
        for (_, of), raw, audience in zip(site.fields, args[2::2], args[3::2], strict=True):
            if isinstance(of, Many):
                fields.append(items[:raw])
                items = items[raw:]
            else:
                fields.append([_Told(raw, audience)])
        found.append(Record(site, args[0], args[1], fields))
    _show_played_cards(engine, found)
    return found


def _show_played_cards(engine: Engine, found: Sequence[Record]) -> None:
    """A card that is chosen, and at once moved or shown, is named to all who see that."""
    chosen: dict[int, _Told] = {}
    for record in found:
        cards = {
            engine.layout.unpack(told.raw)[0]: told
            for (_, of), field in zip(record.site.fields, record.fields, strict=True)
            if of in (Basic.CARD, Many(Basic.CARD))
            for told in field
            if told.raw != NONE
        }
        if record.site.kind in ("move", "choice"):
            chosen = {} if record.site.secret else cards
        elif record.site.kind in ("moved", "shown") and cards.keys() <= chosen.keys():
            for card, told in cards.items():
                chosen.pop(card).audience |= told.audience
        elif record.site.kind != "said":
            chosen = {}


def values_of(engine: Engine, record: Record, seat: int | None) -> dict[str, Value]:
    bit = engine.layout.bit(seat)

    def seen(name: str, of: Type, told: _Told) -> Value:
        if not told.audience & bit:
            return Hidden()
        if of is not Basic.CARD or told.raw == NONE:
            return engine.value(Basic.KIND if of is Basic.CARD else of, told.raw)
        _, zone, kind = engine.layout.unpack(told.raw)
        return engine.card(kind, zone if name in record.site.placed else None)

    return {
        name: tuple(seen(name, of.item, told) for told in _in_order(engine, of, field, bit))
        if isinstance(of, Many)
        else seen(name, of, field[0])
        for (name, of), field in zip(record.site.fields, record.fields, strict=True)
    }


def _in_order(engine: Engine, of: Many, items: list[_Told], bit: int) -> list[_Told]:
    """Cards from zones with no order are told by kind, so that their arrival stays unknown."""
    layout = engine.layout
    if of.item is not Basic.CARD or any(
        told.raw == NONE or layout.zones[layout.unpack(told.raw)[1]].ordered for told in items
    ):
        return items
    unseen = len(layout.kinds)
    return sorted(items, key=lambda t: layout.unpack(t.raw)[2] if t.audience & bit else unseen)


def event_of(engine: Engine, record: Record, seat: int | None) -> Event:
    site, layout, values = record.site, engine.layout, values_of(engine, record, seat)
    actor = None if record.seat == NONE else record.seat
    if site.template is not None:
        return Event(site.kind, actor, site.name, message=Message(site.template, values))
    if site.kind == "shown":
        cards, (to,) = record.fields
        seats = tuple(SeatRef(seat) for seat in range(layout.players) if to.raw >> seat & 1)
        values["zone"] = layout.zones[layout.unpack(cards[0].raw)[1]].ref
        values["to"] = None if to.raw == layout.everyone else seats
    return Event(site.kind, actor, site.name, values)


class Step:
    """One move and the events that followed it. Copies of a game share their earlier steps."""

    __slots__ = ("_seen", "answer", "events", "move", "parent", "seat", "told")

    def __init__(
        self,
        parent: Step | None,
        seat: int | None,
        move: Move | None,
        events: RawEvents,
        answer: State | None = None,
    ) -> None:
        self.answer = answer
        self.told: int = len(events) + (0 if parent is None else parent.told)
        self.parent = parent
        self.seat = seat
        self.move = move
        self.events = events
        # By seat: its events of this step, and how many it had before.
        self._seen: dict[int | None, tuple[list[Event], int]] | None = None

    @classmethod
    def sampled(cls, parent: Step, seat: int | None) -> Step:
        """Of all that came before, only this seat recalls more than a spectator does."""
        return cls(parent, seat, None, ())

    @property
    def is_sample(self) -> bool:
        return self.move is None and self.parent is not None

    def moves(self) -> list[tuple[int | None, Move, State]]:
        """Each with its seat and answer, from the start or from where the game was sampled."""
        found = []
        step: Step | None = self
        while step is not None and step.move is not None and step.answer is not None:
            found.append((step.seat, step.move, step.answer))
            step = step.parent
        return found[::-1]

    def witnessed(self, engine: Engine, seat: int | None, since: int) -> list[Event]:
        unread, total = [], 0
        for step, viewer in self._back(seat):
            if step._seen is not None and viewer in step._seen:
                events, before = step._seen[viewer]
                total = before + len(events)
                break
            unread.append((step, viewer))
        for step, viewer in reversed(unread):
            total += step._read(engine, viewer, total)
        parts = []
        for step, viewer in self._back(seat):
            assert step._seen is not None
            events, before = step._seen[viewer]
            parts.append(events[max(since - before, 0) :])
            if before <= since:
                break
        return [event for part in reversed(parts) for event in part]

    def _read(self, engine: Engine, viewer: int | None, before: int) -> int:
        bit = engine.layout.bit(viewer)
        events = [
            event_of(engine, record, viewer)
            for record in records(engine, self.events)
            if record.audience & bit
        ]
        self._seen = {**(self._seen or {}), viewer: (events, before)}
        return len(events)

    def _back(self, viewer: int | None) -> Iterator[tuple[Step, int | None]]:
        step: Step | None = self
        while step is not None:
            yield step, viewer
            if step.is_sample and viewer != step.seat:
                viewer = None
            step = step.parent
