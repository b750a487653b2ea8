"""The one way from the state to what a seat may know of it."""

from collections.abc import Sequence
from functools import lru_cache

from attrs import evolve

from ...dsl.types import Basic, Many, Type
from ..base.values import (
    Area,
    Card,
    Event,
    Hidden,
    Message,
    Player,
    PlayerView,
    Result,
    Value,
    View,
    ZoneView,
)
from ..machine.instructions import State
from ..program.layout import NONE, PENDING_FORM, PENDING_PARENT, PENDING_PLAYER, Layout, Variable
from . import history
from .engine import Engine
from .moment import Moment

_UNSEEN = Hidden()


def view(moment: Moment, players: Sequence[Player], seat: int | None) -> View:
    engine, state = moment.engine, moment.state
    memory, eye = engine.layout.memory, _Eye(engine, state, seat)
    areas = eye.areas()
    table, decision = areas[None], moment.decision
    return View(
        table.zones,
        table.variables,
        table.notes,
        seat=seat,
        phase=engine.program.checked.phases[state[memory.phase.start]].name.text,
        turn=state[memory.turn.start],
        deciding=moment.seat,
        window=None if decision is None else decision.window,
        pending=eye.pending(),
        over=moment.over,
        clockwise=bool(state[memory.clockwise.start]),
        turns_played=state[memory.turns_played.start],
        players=tuple(
            PlayerView(
                areas[owner].zones,
                areas[owner].variables,
                areas[owner].notes,
                name=player.name,
                score=state[memory.score.start + owner],
                score_parts=score_parts(engine.layout, state, owner),
                out=bool(state[memory.out.start + owner]),
            )
            for owner, player in enumerate(players)
        ),
    )


def score_parts(layout: Layout, state: State, seat: int) -> dict[str, int]:
    """The parts that are not 0. Points with no part, as a position may bring, are `other`."""
    first = layout.memory.score_parts.start + seat * len(layout.score_parts)
    parts = {name: state[first + n] for n, name in enumerate(layout.score_parts) if name}
    rest = state[layout.memory.score.start + seat] - sum(parts.values())
    parts["other"] = parts.get("other", 0) + rest
    return {name: points for name, points in parts.items() if points}


def eliminated(layout: Layout, state: State) -> list[int]:
    order = layout.memory.out.read(state)
    return sorted((seat for seat, place in enumerate(order) if place), key=order.__getitem__)


@lru_cache(1024)
def pot_shares(players: int, winners: int) -> tuple[float, ...]:
    """The payoffs when each seat has staked 1, for a mask of winners."""
    if not winners:
        return (0.0,) * players
    return tuple(players * (winners >> s & 1) / winners.bit_count() - 1 for s in range(players))


def result(engine: Engine, state: State) -> Result:
    layout, memory = engine.layout, engine.layout.memory
    winners = state[memory.winners.start]
    payoffs = tuple(float(payoff) for payoff in memory.payoff.read(state))
    if engine.program.checked.payoff is None:
        payoffs = pot_shares(layout.players, winners)
    return Result(
        winners=tuple(seat for seat in range(layout.players) if winners >> seat & 1),
        scores=tuple(memory.score.read(state)),
        score_parts=tuple(score_parts(layout, state, seat) for seat in range(layout.players)),
        ranks=tuple(memory.rank.read(state)),
        payoffs=payoffs,
        eliminated=tuple(eliminated(layout, state)),
        turns=state[memory.turns_played.start],
    )


def card_of(engine: Engine, state: State, card: int) -> Card:
    plain = engine.card(state[engine.layout.memory.kind.start + card])
    if not engine.layout.card_variables:
        return plain
    changed = tuple(
        (variable.name, engine.value(variable.type, raw))
        for variable in engine.layout.card_variables
        if (raw := state[variable.cells.start + card]) != variable.default
    )
    return evolve(plain, state=changed) if changed else plain


def cells_of(variable: Variable, state: State, owner: int) -> list[int]:
    """The items of a list, the cells of an indexed variable, or the one value of another."""
    first = variable.cells.start + owner * variable.each
    if variable.capacity is None:
        return state[first : first + variable.each].tolist()
    return state[first + 1 : first + 1 + state[first]].tolist()


def zone_view(engine: Engine, state: State, zone: int, seat: int | None) -> ZoneView:
    layout, memory, bit = engine.layout, engine.layout.memory, engine.layout.bit(seat)
    if not state[memory.count.start + zone]:
        return engine.empty_zones[zone]
    cards, ordered = layout.contents(state, zone), layout.zones[zone].ordered
    masks = memory.known.start
    shown: list[Card | Hidden]
    if state[memory.viewers.start + zone] & bit:
        shown = [card_of(engine, state, card) for card in cards]
    elif ordered:
        shown = [card_of(engine, state, c) if state[masks + c] & bit else _UNSEEN for c in cards]
    else:
        known = [card for card in cards if state[masks + card] & bit]
        known.sort(key=lambda card: layout.identity(state, card))
        shown = [card_of(engine, state, card) for card in known]
        shown += [_UNSEEN] * (len(cards) - len(known))
    return ZoneView(layout.zones[zone].ref, ordered, tuple(shown[::-1] if ordered else shown))


class _Eye:
    def __init__(self, engine: Engine, state: State, seat: int | None) -> None:
        self._engine = engine
        self._layout = engine.layout
        self._state = state
        self._seat = seat
        self._bit = engine.layout.bit(seat)

    def areas(self) -> dict[int | None, Area]:
        owners = [None, *range(self._layout.players)]
        zones: dict[int | None, dict[str, ZoneView]] = {owner: {} for owner in owners}
        for number, owner, key in self._engine.zone_keys:
            zones[owner][key] = zone_view(self._engine, self._state, number, self._seat)
        notes = self._notes()
        return {
            owner: Area(
                zones[owner],
                self._variables(owner),
                tuple(note for about, note in notes if about == owner),
            )
            for owner in owners
        }

    def _variables(self, owner: int | None) -> dict[str, Value]:
        scopes = ("game", "turn") if owner is None else ("player",)
        return {
            variable.name: self._variable(variable, owner or 0)
            for variable in self._layout.variables.values()
            if variable.declaration.scope in scopes
        }

    def _variable(self, variable: Variable, owner: int) -> Value:
        if variable.viewers and not self._state[variable.viewers.start + owner] & self._bit:
            return Hidden()
        of = variable.type.item if isinstance(variable.type, Many) else variable.type
        values = tuple(self._value(of, raw) for raw in cells_of(variable, self._state, owner))
        return values if variable.dimensions or variable.capacity else values[0]

    def _value(self, of: Type, raw: int) -> Value:
        if of is not Basic.CARD:
            return self._engine.value(of, raw)
        if raw == NONE:
            return None
        memory, state = self._layout.memory, self._state
        zone = state[memory.where.start + raw]
        by_place = state[memory.known.start + raw] if self._layout.zones[zone].ordered else 0
        if not (state[memory.viewers.start + zone] | by_place) & self._bit:
            return Hidden()
        return self._engine.card(state[memory.kind.start + raw])

    def _notes(self) -> list[tuple[int | None, Message]]:
        engine = self._engine
        if engine.program.notes is None:
            return []
        records = history.records(engine, engine.run(self._state, engine.program.notes).events)
        notes = (history.event_of(engine, record, self._seat) for record in records)
        return [(note.seat, note.message) for note in notes if note.message is not None]

    def pending(self) -> tuple[Event, ...]:
        program, state, held = self._engine.program, self._state, self._layout.memory.held.start
        found = []
        record = state[self._layout.memory.pending.start]
        while record != NONE:
            form = program.forms[state[held + record + PENDING_FORM]]
            values = {
                slot.name: self._value(
                    slot.type, state[held + record + program.pending_fields[slot.name][0]]
                )
                for slot in form.slots
                if not isinstance(slot.type, Many)
            }
            seat = state[held + record + PENDING_PLAYER]
            found.append(Event(form.kind, None if seat == NONE else seat, form.name, values))
            record = state[held + record + PENDING_PARENT]
        return tuple(reversed(found))
