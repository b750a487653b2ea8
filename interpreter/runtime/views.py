"""Puts into words what the eye gives a seat of the state."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice

from attrs import evolve

from ...dsl.types import Basic, Many, Type
from ..base.values import Card, Event, Hidden, Message, Player, PlayerView, Value, View, ZoneView
from ..program.layout import NONE
from . import history, readings
from .engine import Engine
from .eye import UNSEEN
from .moment import Moment

_ZONES_KEPT = 4096


def view(moment: Moment, players: Sequence[Player], seat: int | None) -> View:
    engine = moment.engine
    eye, reader, layout = engine.eye(), _reader(engine), engine.layout
    words = iter(eye.seen[: eye.view(moment.state, layout.bit(seat))].tolist())
    phase, turn, clockwise, turns_played = islice(words, 4)
    standings = [[*islice(words, 2 + len(layout.score_parts))] for _ in players]
    zones, variables = reader.zones(words), reader.variables(words)
    pending, notes, decision = reader.pending(words), _notes(moment, seat), moment.decision
    seats = [
        PlayerView(
            zones[owner],
            variables[owner],
            notes.get(owner, ()),
            players[owner].name,
            score,
            readings.breakdown(layout, score, parts) if score or any(parts) else {},
            bool(out),
        )
        for owner, (out, score, *parts) in enumerate(standings)
    ]
    return View(
        zones[-1],
        variables[-1],
        notes.get(None, ()),
        seat,
        engine.program.checked.phases[phase].name.text,
        turn,
        moment.seat,
        None if decision is None else decision.window,
        pending,
        moment.over,
        bool(clockwise),
        turns_played,
        tuple(seats),
    )


def _notes(moment: Moment, seat: int | None) -> dict[int | None, tuple[Message, ...]]:
    engine, found = moment.engine, dict[int | None, tuple[Message, ...]]()
    if engine.program.notes is not None:
        raw = engine.run(moment.state, engine.program.notes).events
        for _, note in history.witnessed(engine, raw, seat):
            assert note.message is not None
            found[note.seat] = (*found.get(note.seat, ()), note.message)
    return found


class _Reader:
    """Each method takes its part off the words. Lists are by seat, with the table's last."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._layout = layout = engine.layout
        self._width = 1 + len(layout.card_variables)
        self._zone = lru_cache(_ZONES_KEPT)(self._zone_of)
        self._empty: list[dict[str, ZoneView]] = [{} for _ in range(layout.players + 1)]
        for number, zone in enumerate(layout.zones):
            if zone.declaration is not None:
                area, key, empty = self._zone_of(number, ())
                self._empty[area][key] = empty

    def zones(self, words: Iterator[int]) -> list[dict[str, ZoneView]]:
        areas = [*map(dict.copy, self._empty)]
        while (number := next(words)) != NONE:
            area, key, zone = self._zone(number, (*islice(words, next(words) * self._width),))
            areas[area][key] = zone
        return areas

    def _zone_of(self, number: int, words: tuple[int, ...]) -> tuple[int, str, ZoneView]:
        zone = self._layout.zones[number]
        cards = [
            self._card(*words[at : at + self._width]) for at in range(0, len(words), self._width)
        ]
        area = -1 if zone.ref.owner is None else zone.ref.owner
        return area, str(evolve(zone.ref, owner=None)), ZoneView(zone.ref, zone.ordered, (*cards,))

    def _card(self, face: int, *marks: int) -> Card | Hidden:
        card = Hidden() if face == UNSEEN else self._engine.card(face - 1)
        changed = tuple(
            (variable.name, self._engine.value(variable.type, raw))
            for variable, raw in zip(self._layout.card_variables, marks, strict=True)
            if raw != variable.default
        )
        return evolve(card, state=changed) if changed else card

    def variables(self, words: Iterator[int]) -> list[dict[str, Value]]:
        areas: list[dict[str, Value]] = [{} for _ in self._empty]
        for variable, owner in self._layout.owned_variables:
            value: Value = Hidden()
            if (count := next(words)) != NONE:
                of = variable.type.item if isinstance(variable.type, Many) else variable.type
                values = [self._value(of, raw) for raw in islice(words, count)]
                value = tuple(values) if variable.dimensions or variable.capacity else values[0]
            areas[-1 if owner is None else owner][variable.name] = value
        return areas

    def _value(self, of: Type, word: int) -> Value:
        if of is not Basic.CARD:
            return self._engine.value(of, word)
        return None if word == NONE else Hidden() if word == UNSEEN else self._engine.card(word - 1)

    def pending(self, words: Iterator[int]) -> tuple[Event, ...]:
        found = []
        while (number := next(words)) != NONE:
            form, seat = self._engine.program.forms[number], next(words)
            slots = (slot for slot in form.slots if not isinstance(slot.type, Many))
            values = {slot.name: self._value(slot.type, next(words)) for slot in slots}
            found.append(Event(form.kind, None if seat == NONE else seat, form.name, values))
        return tuple(reversed(found))


_reader = lru_cache(64)(_Reader)
