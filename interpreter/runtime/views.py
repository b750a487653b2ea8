"""Puts into words what the eye gives a seat of the state.

Little changes from one view to the next, so each part is kept by the bytes that it was read from.
"""

from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import ParamSpec, TypeVar, cast

import attrs
from attrs import evolve

from ...dsl.types import Basic, Many, Type
from ..base.values import Card, Event, Hidden, Message, Player, PlayerView, Value, View, ZoneView
from ..program.layout import NONE, Variable
from ..program.sites import Decision
from . import history, readings
from .engine import Engine
from .moment import Moment

_Key = TypeVar("_Key")
_Part = TypeVar("_Part")
_Fields = ParamSpec("_Fields")
_Notes = dict[int | None, tuple[Message, ...]]

_PARTS_KEPT = 4096
_NO_NOTES: _Notes = {}


class _Kept(dict[_Key, _Part]):
    def __init__(self, make: Callable[[_Key], _Part]) -> None:
        self._make = make

    def __missing__(self, key: _Key) -> _Part:
        if len(self) > _PARTS_KEPT:
            self.clear()
        self[key] = part = self._make(key)
        return part


def _quick(of: Callable[_Fields, _Part]) -> Callable[_Fields, _Part]:
    """Makes a frozen class in a third of its own time, by freezing it only once it is filled."""
    assert isinstance(of, type)
    names = [*attrs.fields_dict(of)]
    plain = {"__setattr__": object.__setattr__, "__delattr__": object.__delattr__, "__slots__": ()}
    scope = {"new": object.__new__, "thawed": type(of.__name__, (of,), plain), "frozen": of}
    filling = "".join(f"it.{name} = {name}; " for name in names)
    body = f"it = new(thawed); {filling}it.__class__ = frozen; return it"
    exec(f"def make({', '.join(names)}): {body}", scope)
    return cast(Callable[_Fields, _Part], scope["make"])


_view, _player_view, _zone_view = _quick(View), _quick(PlayerView), _quick(ZoneView)


def view(moment: Moment, players: Sequence[Player], seat: int | None) -> View:
    return _reader(moment.engine).view(moment, players, seat)


class _Reader:
    """Lists are by seat, with the table's last."""

    def __init__(self, engine: Engine) -> None:
        self._engine, program = engine, engine.program
        self._layout = layout = engine.layout
        self._width = 1 + len(layout.card_variables)
        self._standing = 2 + len(layout.score_parts)
        self._phases = [phase.name.text for phase in program.checked.phases]
        self._windows = {
            number: site.window
            for number, site in enumerate(program.sites)
            if isinstance(site, Decision)
        }
        self._places = [
            (-1 if it.ref.owner is None else it.ref.owner, str(evolve(it.ref, owner=None)))
            for it in layout.zones
        ]
        self._empty: list[dict[str, ZoneView]] = [{} for _ in range(layout.players + 1)]
        for zone, (area, key) in zip(layout.zones, self._places, strict=True):
            if zone.declaration is not None:
                self._empty[area][key] = ZoneView(zone.ref, zone.ordered, ())
        self._faces: list[Card | Hidden] = [Hidden(), *map(engine.card, range(len(layout.kinds)))]
        self._values = _Kept[Type, _Kept[int, Value]](lambda of: _Kept(partial(self._value, of)))
        self._zones, self._pending = _Kept(self._zone), _Kept(self._actions)
        self._standings, self._notes = _Kept(self._standing_of), _Kept(self._told)
        own = [[it for it, owner in layout.owned_variables if owner == who] for who in (None, 0)]
        self._table, self._seats = (_Kept(self._variables(each)) for each in own)

    def view(self, moment: Moment, players: Sequence[Player], seat: int | None) -> View:
        engine, width, standing = self._engine, self._width, self._standing
        eye, notes, places, known = engine.eye(), _NO_NOTES, self._places, self._zones
        if engine.program.notes is not None:
            raw = engine.run(moment.state, engine.program.notes).events
            notes = self._notes[raw.tobytes(), seat]
        words = eye.seen[: eye.view(moment.state, 1 << (len(players) if seat is None else seat))]
        data, edges = words.tobytes(), eye.edges.tolist()
        zones, at = [*map(dict.copy, self._empty)], 4 + standing * len(players)
        while (number := words[at]) != NONE:
            start, at = at, at + 2 + words[at + 1] * width
            area, key = places[number]
            zones[area][key] = known[data[8 * start : 8 * at]]
        seats, at = [], 32
        for owner, player in enumerate(players):
            out, score, parts = self._standings[data[at : (at := at + 8 * standing)]]
            own = self._seats[data[edges[owner + 1] : edges[owner + 2]]].copy()
            told = notes.get(owner, ())
            seats.append(
                _player_view(zones[owner], own, told, player.name, score, parts.copy(), out)
            )
        return _view(
            zones[-1],
            self._table[data[edges[0] : edges[1]]].copy(),
            notes.get(None, ()),
            seat,
            self._phases[words[0]],
            words[1],
            moment.seat,
            None if moment.seat is None else self._windows[moment.halt.site],
            self._pending[data[edges[-1] :]],
            moment.over,
            words[2] != 0,
            words[3],
            tuple(seats),
        )

    def _told(self, key: tuple[bytes, int | None]) -> _Notes:
        found: _Notes = {}
        for _, note in history.witnessed(self._engine, array("q", key[0]), key[1]):
            assert note.message is not None
            found[note.seat] = (*found.get(note.seat, ()), note.message)
        return found

    def _standing_of(self, data: bytes) -> tuple[bool, int, dict[str, int]]:
        out, score, *parts = array("q", data)
        return bool(out), score, readings.breakdown(self._layout, score, parts)

    def _zone(self, data: bytes) -> ZoneView:
        words, width = array("q", data), self._width
        zone = self._layout.zones[words[0]]
        if width == 1:
            cards = map(self._faces.__getitem__, words[2:])
        else:
            cards = map(self._card, *(words[2 + place :: width] for place in range(width)))
        return _zone_view(zone.ref, zone.ordered, (*cards,))

    def _card(self, face: int, *marks: int) -> Card | Hidden:
        changed = tuple(
            (variable.name, self._engine.value(variable.type, raw))
            for variable, raw in zip(self._layout.card_variables, marks, strict=True)
            if raw != variable.default
        )
        return evolve(self._faces[face], state=changed) if changed else self._faces[face]

    def _variables(self, variables: Sequence[Variable]) -> Callable[[bytes], dict[str, Value]]:
        readers = [
            (
                it.name,
                self._values[it.type.item if isinstance(it.type, Many) else it.type].__getitem__,
                bool(it.dimensions or it.capacity),
            )
            for it in variables
        ]

        def read(data: bytes) -> dict[str, Value]:
            words, at, found = array("q", data), 0, dict[str, Value]()
            for name, value, is_many in readers:
                start, at = at + 1, at + 1 + max(words[at], 0)
                if words[start - 1] == NONE:
                    found[name] = Hidden()
                else:
                    found[name] = (
                        (*map(value, words[start:at]),) if is_many else value(words[start])
                    )
            return found

        return read

    def _value(self, of: Type, word: int) -> Value:
        if of is not Basic.CARD:
            return self._engine.value(of, word)
        return None if word == NONE else self._faces[word]

    def _actions(self, data: bytes) -> tuple[Event, ...]:
        words, found = iter(array("q", data)), []
        while (number := next(words)) != NONE:
            form, seat = self._engine.program.forms[number], next(words)
            slots = (slot for slot in form.slots if not isinstance(slot.type, Many))
            values = {slot.name: self._value(slot.type, next(words)) for slot in slots}
            found.append(Event(form.kind, None if seat == NONE else seat, form.name, values))
        return tuple(reversed(found))


_reader = lru_cache(64)(_Reader)
