"""A seat's view as a row of numbers. docs/programming/environments.md gives the layout."""

from __future__ import annotations

from collections.abc import Iterator

from ...dsl.types import Basic, Many, Type
from ..machine.kernel import Floats, Kernel, Words, clear, entry
from ..program.layout import NONE, PENDING_FORM, PENDING_PARENT, PENDING_PLAYER
from ..program.program import Program
from ..program.sites import Decision
from ..runtime.engine import Engine
from ..runtime.eye import UNSEEN, Eye
from ..runtime.shapes import row

LARGEST_NUMBER = 10**9

# How a value becomes a number. The first two are also what is added to it.
_AS_IT_IS, _FROM_ONE, _BY_KIND, _ABSENT = range(4)
# A row of the plan is one of these, where its numbers go, and four words of its own.
_SEAT, _ZONE, _CELLS, _LIST = range(4)
_PLAN_ROW = 6


class Observer(Kernel):
    """It asks the eye about every card, and reads no variable that the seat does not see."""

    eye: Eye
    size: int
    _phases: int
    _windows: int
    _window_of: Words
    # Of each of the two pending actions that are shown
    _names: int
    _fields: int
    _pending_size: int
    _name_of: Words
    _field_places: Words
    _field_sorts: Words
    _plan: Words
    _plan_end: int

    def __init__(self, engine: Engine) -> None:
        program, players = engine.program, engine.layout.players
        self.eye, self._phases = Eye(engine.shapes, 1), len(program.checked.phases)
        sites = [site.window if isinstance(site, Decision) else None for site in program.sites]
        windows = list(dict.fromkeys(filter(None, sites)))
        self._windows = len(windows)
        self._window_of = row(windows.index(window) if window else NONE for window in sites)
        self._describe_pending(program)
        self._pending_size = (self._names + players + self._fields) * bool(self._fields or windows)
        self.size = 3 * players + self._phases + self._windows + 3 + 2 * self._pending_size
        plan: list[int] = []
        for size, sort, *own in _parts(engine):
            plan += [sort, self.size, *own, 0, 0, 0][:_PLAN_ROW]
            self.size += size
        self._plan, self._plan_end = row(plan), len(plan)

    def _describe_pending(self, program: Program) -> None:
        names, fields = [*program.checked.actions, *program.checked.effects], program.pending_fields
        self._names, self._fields = len(names), len(fields)
        numbers = {name: number for number, name in enumerate(names)}
        self._name_of = row(numbers.get(form.name, NONE) for form in program.forms)
        self._field_places = row(place for place, _ in fields.values())
        self._field_sorts = row(
            next(
                (_sort(s.type) for s in form.slots if s.name == name and not _is_list(s.type)),
                _ABSENT,
            )
            for form in program.forms
            for name in fields
        )

    @entry
    def observe(self, state: Words, seat: int, deciding: int, site: int, out: Floats) -> None:
        """A `seat` of NONE is a spectator. The others are NONE where nobody decides."""
        clear(out, 0, self.size)
        self.write(state, seat, deciding, site, out, 0)

    def write(
        self, state: Words, seat: int, deciding: int, site: int, out: Floats, start: int
    ) -> None:
        """Into zeros."""
        s, plan = self.eye.shapes, self._plan
        bit, at = 1 << (s.players if seat == NONE else seat), start + 3 * s.players
        _mark(out, start, seat)
        _mark(out, start + s.players, state[s.turn])
        _mark(out, start + 2 * s.players, deciding)
        _mark(out, at, state[s.phase])
        _mark(out, at + self._phases, NONE if site == NONE else self._window_of[site])
        at += self._phases + self._windows
        out[at], out[at + 1] = state[s.clockwise], _bounded(state[s.turns_played])
        if state[s.pending] != NONE:
            self._write_pending(state, bit, out, at + 2)
        for step in range(0, self._plan_end, _PLAN_ROW):
            sort, at, first = plan[step], start + plan[step + 1], plan[step + 2]
            if sort == _SEAT:
                out[at] = _bounded(state[s.score + first])
                out[at + 1] = state[s.out + first] != 0
            elif sort == _ZONE:
                self._write_zone(state, first, bit, out, at)
            else:
                self._write_variable(state, step, bit, out, at)

    def _write_pending(self, state: Words, bit: int, out: Floats, at: int) -> None:
        s, count = self.eye.shapes, 1
        first = latest = s.held + state[s.pending]
        while state[first + PENDING_PARENT] != NONE:
            first, count = s.held + state[first + PENDING_PARENT], count + 1
        out[at] = count
        if self._pending_size:
            self._write_action(state, first, bit, out, at + 1)
            self._write_action(state, latest, bit, out, at + 1 + self._pending_size)

    def _write_action(self, state: Words, record: int, bit: int, out: Floats, at: int) -> None:
        form = state[record + PENDING_FORM]
        _mark(out, at, self._name_of[form])
        _mark(out, at + self._names, state[record + PENDING_PLAYER])
        at += self._names + self.eye.shapes.players
        for field in range(self._fields):
            sort = self._field_sorts[form * self._fields + field]
            if sort != _ABSENT:
                value = state[record + self._field_places[field]]
                out[at + field] = self._number(state, value, sort, bit)

    def _write_zone(self, state: Words, zone: int, bit: int, out: Floats, at: int) -> None:
        s = self.eye.shapes
        first, count = s.zone_starts[zone], state[s.count + zone]
        marks = at + 1 + s.kinds
        out[at] = count
        for place in range(count):
            card = state[first + place]
            face = self.eye.shows(state, card, bit)
            if face != UNSEEN:
                out[at + face] += 1
                for mark in range(s.marks):
                    out[marks + mark] += state[s.mark_starts[mark] + card] != s.mark_defaults[mark]
                if s.zone_ordered[zone]:
                    out[marks + s.marks + count - 1 - place] = face

    def _write_variable(self, state: Words, step: int, bit: int, out: Floats, at: int) -> None:
        plan = self._plan
        first, count, sort, viewers = plan[step + 2], plan[step + 3], plan[step + 4], plan[step + 5]
        is_hidden = viewers != NONE and not state[viewers] & bit
        if viewers != NONE:
            out[at] = is_hidden
            at += 1
        if plan[step] == _LIST:
            first, count = first + 1, 1 if is_hidden else state[first]
            out[at] = count
            at += 1
        if is_hidden:
            return
        if sort == _FROM_ONE:
            for cell in range(count):
                out[at + cell] = state[first + cell] + 1
        else:
            for cell in range(count):
                out[at + cell] = self._number(state, state[first + cell], sort, bit)

    def _number(self, state: Words, value: int, sort: int, bit: int) -> int:
        if sort != _BY_KIND:
            return _bounded(value + sort)
        return 0 if value == NONE else self.eye.names(state, value, bit)


def _mark(out: Floats, at: int, which: int) -> None:
    if which != NONE:
        out[at + which] = 1


def _bounded(number: int) -> int:
    return max(-LARGEST_NUMBER, min(number, LARGEST_NUMBER))


def _is_list(of: Type) -> bool:
    return isinstance(of, Many)


def _sort(of: Type) -> int:
    item = of.item if isinstance(of, Many) else of
    if item in (Basic.NUMBER, Basic.BOOLEAN):
        return _AS_IT_IS
    return _BY_KIND if item is Basic.CARD else _FROM_ONE


def _parts(engine: Engine) -> Iterator[tuple[int, ...]]:
    """The table's zones and variables and then each seat's: the size of each, and its row."""
    layout, rows = engine.layout, engine.shapes.variable_rows
    for area in None, *range(layout.players):
        if area is not None:
            yield 2, _SEAT, area
        for number, zone in enumerate(layout.zones):
            if zone.declaration is not None and zone.ref.owner == area:
                counts = 1 + len(layout.kinds) + len(layout.card_variables)
                yield counts + zone.capacity * zone.ordered, _ZONE, number
        for number, (variable, owner) in enumerate(layout.owned_variables):
            if owner == area:
                first, count, _, viewers = rows[4 * number : 4 * number + 4].tolist()
                sort = _CELLS if variable.capacity is None else _LIST
                yield count + (viewers != NONE), sort, first, count, _sort(variable.type), viewers
