"""Functions that the host calls while a game is halted."""

from ...dsl.tree import nodes as t
from ...dsl.types import Basic
from ..machine.linker import Draft
from ..program.layout import NONE
from ..program.program import GivenTurn, Probe, Question
from .emit.scope import Scope, query
from .emit.unit import Unit
from .expressions import builtins, places, rows, scalars, visibility
from .library import events, knowledge
from .statements import blocks, flow


def notes(s: Scope) -> None:
    for note in s.unit.checked.notes:
        of_player = note.scope == "player"
        with s.b.at(note.span), s.b.count(s.unit.players if of_player else 1) as seat:
            inner = s.acting(seat) if of_player else s
            shown = s.b.val(True)
            if note.condition is not None:
                shown = scalars.evaluate(inner, note.condition)
            with s.b.if_(shown), s.temporaries():
                events.emit(
                    s.unit,
                    s.b,
                    "said",
                    fields=scalars.holes(inner, note.text),
                    seat=seat if of_player else NONE,
                    template=note.text.template,
                )


def misfits(s: Scope) -> None:
    b, total = s.b, s.b.variable(0)
    for declared, group in s.unit.groups.items():
        for never in declared.never:
            if never.unless is None:
                continue
            with b.at(never.span), b.count(len(group.numbers)) as index:
                zone = index + group.first
                inner = s.acting(scalars.owner_of(s, zone))
                places.name_indices(s, declared, group.dimensions, index)
                with (
                    b.if_(scalars.evaluate(inner, never.unless).negated()),
                    rows.cards_of(s, zone).each() as card,
                ):
                    total.set(total + builtins.is_of(inner, card, Basic.CARD, never.kinds))
    b.return_(total)


def _question(unit: Unit, question: Question) -> Draft:
    e = question.expression

    def write(s: Scope) -> None:
        value = scalars.bind(s.acting(s.b.val(question.seat)), e, s.type(e))
        field = events.Field("value", s.type(e), value, s.b.val(unit.everyone))
        events.emit(unit, s.b, "said", fields=[field])

    return query(unit, question, e.span, write)


def probe(unit: Unit, probe: Probe) -> Draft:
    if isinstance(probe, Question):
        return _question(unit, probe)
    if isinstance(probe, GivenTurn):
        return flow.turns(unit, probe.phase, probe.givens)

    def write(s: Scope) -> None:
        if isinstance(probe, t.Assign | t.For):
            blocks.block(s, (probe,))
        else:
            s.b.return_(scalars.evaluate(s, probe))

    return query(unit, probe, probe.span, write)


def refresh(s: Scope) -> None:
    """Writes down all sight that can change, for views to read."""
    unit, b, memory = s.unit, s.b, s.memory
    changing = [number for number, zone in enumerate(unit.layout.zones) if zone.viewers is None]
    with b.count(len(changing)) as index:
        zone = b.lookup(changing, index)
        seats = knowledge.viewers(unit, b, zone)
        b.store(memory.viewers, zone, seats)
        with rows.cards_of(s, zone).each() as card:
            knowledge.learn(unit, b, card, seats)
    if knowledge.exposes_cards(unit):
        _mark_exposed(s)
    for variable in unit.layout.variables.values():
        if variable.viewers is not None:
            with b.count(variable.viewers.size) as owner:
                me = owner if variable.declaration.scope == "player" else b.load(memory.turn)
                seats = visibility.granted(s.acting(me), variable.declaration.sight)
                if variable.shown is not None:
                    seats |= b.load(variable.shown, owner)
                b.store(variable.viewers, owner, seats)


def _mark_exposed(s: Scope) -> None:
    unit, b = s.unit, s.b
    for showing in knowledge.prepare_showing, knowledge.learn:
        with b.count(unit.layout.cards) as card:
            seats = knowledge.exposed_to(unit, b, card)
            with b.if_(seats.ne(0)):
                showing(unit, b, card, seats)


def sight_changes(unit: Unit) -> bool:
    return (
        knowledge.exposes_cards(unit)
        or any(zone.viewers is None for zone in unit.layout.zones)
        or any(variable.viewers is not None for variable in unit.layout.variables.values())
    )
