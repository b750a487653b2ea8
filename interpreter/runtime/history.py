"""What has happened in a game, and each seat's share of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from ...dsl.source import Span
from ...dsl.types import Basic, Many, Type
from ..base.values import Event, Hidden, Message, Move, SeatRef, Value
from ..machine.instructions import State, answer
from ..program.layout import NONE
from ..program.sites import EventSite, Exhausted, Mark, Site
from .engine import Engine
from .eye import UNSEEN

RawEvents = Sequence[int]


def sited(engine: Engine, events: RawEvents) -> Iterator[tuple[Site, RawEvents]]:
    end = 0
    while end < len(events):
        site, start = engine.program.sites[events[end]], end + 2
        end = start + events[end + 1]
        yield site, events[start:end]


def marks(engine: Engine, events: RawEvents) -> list[Span]:
    """What traced rules have run, in order."""
    return [site.span for site, _ in sited(engine, events) if isinstance(site, Mark)]


def has_exhausted_choice(engine: Engine, events: RawEvents) -> bool:
    return any(isinstance(site, Exhausted) for site, _ in sited(engine, events))


def witnessed(engine: Engine, raw: State, seat: int | None) -> list[tuple[EventSite, Event]]:
    """The events that reach a seat, each with a site that looks like its own."""
    if not raw:
        return []
    eye = engine.eye()
    words, found = iter(eye.seen[: eye.events(raw, engine.layout.bit(seat))].tolist()), []
    for look in words:
        site, actor, _ = engine.program.sites[look], next(words), next(words)
        assert isinstance(site, EventSite)
        found.append((site, _event(engine, site, None if actor == NONE else actor, words)))
    return found


def _event(engine: Engine, site: EventSite, actor: int | None, words: Iterator[int]) -> Event:
    layout = engine.layout

    def value(of: Type) -> Value:
        if isinstance(of, Many):
            return tuple([value(of.item) for _ in range(next(words))])
        first, second = next(words), next(words)
        if of is not Basic.CARD or first in (UNSEEN, NONE):
            return Hidden() if not first else None if first == NONE else engine.value(of, second)
        return engine.card(first - 1, second - 1 if second else None)

    if site.kind == "shown":
        zone, cards, (_, to) = next(words), value(site.fields[0][1]), (next(words), next(words))
        seats = tuple(SeatRef(seat) for seat in range(layout.players) if to >> seat & 1)
        told = {"cards": cards, "to": None if to == layout.everyone else seats}
        return Event(site.kind, actor, site.name, {**told, "zone": layout.zones[zone].ref})
    values = {name: value(of) for name, of in site.fields}
    if site.template is not None:
        return Event(site.kind, actor, site.name, message=Message(site.template, values))
    return Event(site.kind, actor, site.name, values)


class Step:
    """One move and the events that followed it. Copies of a game share their earlier steps.

    A sample stands on a step that is `unwritten` until its past is first asked for.
    """

    __slots__ = ("_seen", "answer", "events", "move", "parent", "seat", "told", "unwritten")

    def __init__(
        self,
        parent: Step | None,
        seat: int | None,
        move: Move | None,
        events: State,
        answer: State | None = None,
    ) -> None:
        self.parent = parent
        self.seat = seat
        self.move = move
        self.events = events
        self.answer = answer
        self.told: int = len(events) + (0 if parent is None else parent.told)
        self.unwritten: Callable[[], Step] | None = None
        # By seat: its events of this step, and how many it had before.
        self._seen: dict[int | None, tuple[list[Event], int]] | None = None

    @classmethod
    def later(cls, written: Callable[[], Step]) -> Step:
        step = cls(None, None, None, answer())
        step.unwritten = written
        return step

    @classmethod
    def break_after(cls, parent: Step, seat: int | None) -> Step:
        """Starts a sample with no past. Only this seat recalls more than a spectator does."""
        return cls(parent, seat, None, answer())

    @classmethod
    def recalled(cls, events: dict[int | None, list[Event]]) -> Step:
        """Stands for all the steps before a break, by what these seats witnessed of them."""
        step = cls(None, None, None, answer())
        step._seen = {seat: (own, 0) for seat, own in events.items()}
        return step

    def back(self) -> Iterator[Step]:
        step: Step | None = self
        while step is not None:
            if (written := step.unwritten) is not None:
                real = written()
                step.parent, step.seat, step.move = real.parent, real.seat, real.move
                step.events, step.answer, step.unwritten = real.events, real.answer, None
            yield step
            step = step.parent

    def moves(self) -> list[tuple[int | None, Move, State]]:
        """Each with its seat and answer, from the start or from a break."""
        found = []
        for step in self.back():
            if step.move is None or step.answer is None:
                break
            found.append((step.seat, step.move, step.answer))
        return found[::-1]

    def witnessed(self, engine: Engine, seat: int | None, since: int) -> list[Event]:
        unread, total = [], 0
        for step, viewer in self._viewed(seat):
            if step._seen is not None and viewer in step._seen:
                events, before = step._seen[viewer]
                total = before + len(events)
                break
            unread.append((step, viewer))
        for step, viewer in reversed(unread):
            events = [event for _, event in witnessed(engine, step.events, viewer)]
            step._seen = {**(step._seen or {}), viewer: (events, total)}
            total += len(events)
        parts = []
        for step, viewer in self._viewed(seat):
            assert step._seen is not None
            events, before = step._seen[viewer]
            parts.append(events[max(since - before, 0) :])
            if before <= since:
                break
        return [event for part in reversed(parts) for event in part]

    def _viewed(self, viewer: int | None) -> Iterator[tuple[Step, int | None]]:
        for step in self.back():
            yield step, viewer
            if step.move is None and viewer != step.seat:
                viewer = None
