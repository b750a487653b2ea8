"""The values that one parameter or choice ranges over, and the labels that make a move's id."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attrs import frozen

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Builtin
from ....dsl.types import Basic, Type
from ...program.layout import NONE
from ...program.sites import Form, Pick, Slot
from ..emit.assembly import Refused
from ..emit.operands import Val
from ..emit.scope import Scope
from ..library import events, knowledge, zones
from . import lists, rows, scalars, visibility

_RANGE_LIMIT = 20_000_000


@frozen
class Candidate:
    """`answer` is the value, or for a card chosen unseen a number below -1 that stands for it.

    `repeats` says that another candidate may have the same label.
    """

    slot: Slot
    label: Val
    answer: Val
    repeats: bool


def move_id(form: Form, chosen: Sequence[Candidate]) -> Val | int:
    total: Val | int = 0
    for candidate in chosen:
        total = candidate.label + total * candidate.slot.size
    return total + form.first_id


@contextmanager
def each(
    s: Scope, binder: t.Binder, chooser: t.Expr | None, slot: Slot | None = None
) -> Iterator[Candidate]:
    """Runs for each candidate. The chooser is `me` unless given, and a known slot is kept."""
    b, of = s.b, s.type(binder.name)
    if of is not Basic.CARD:
        with lists.bound(s, binder) as value:
            slot = slot or _plain_slot(binder, of, value)
            yield Candidate(
                slot, value - slot.low, value, not lists.has_no_repeats(s, binder.domain)
            )
        return
    slot = slot or _card_slot(s, binder, chooser)
    unseen = b.variable(0, 0, slot.hidden)
    eye = _eye(s, chooser) if slot.hidden else None
    with lists.bound(s, binder) as card:
        card = s.present(card, of)
        label, answer = b.variable(_card_label(s, slot, card), 0, slot.size - 1), b.variable(card)
        if eye is not None:
            with b.if_((knowledge.seeing(s.unit, b, card) & eye).eq(0)):
                label.set(unseen.least(slot.hidden - 1) + (slot.size - slot.hidden))
                answer.set(-2 - card)
                unseen.set((unseen + 1).least(slot.hidden))
        repeats = s.type(binder.domain) is not Basic.ZONE or _has_copies(s)
        yield Candidate(slot, label, answer, repeats)


@contextmanager
def given(s: Scope, binder: t.Binder | None, slot: Slot, value: Val) -> Iterator[Candidate]:
    """Runs once for a value that the rules supply, if a move can have it."""
    low, high = bounds(s, slot)
    with s.b.if_(value.between(low, high)):
        value = value.within(low, high)
        passes = s.b.val(True)
        if binder is not None:
            s.names[binder.name] = value
            passes = passes if binder.where is None else scalars.evaluate(s, binder.where)
        label = _card_label(s, slot, value) if slot.type is Basic.CARD else value - low
        with s.b.if_(passes):
            yield Candidate(slot, label, value, True)


def slot_of(s: Scope, binder: t.Binder, chooser: t.Expr | None) -> Slot:
    """That of one of several things. It has a form of its own, whose key is the binder."""
    if binder not in s.unit.forms:
        with s.b.if_(s.b.val(False)), each(s, binder, chooser) as candidate:
            s.unit.form(binder, binder.written, [candidate.slot], "choice")
    return s.unit.forms[binder].slots[0]


def stand_in(s: Scope, slot: Slot, answer: Val) -> Val:
    """The value of an answer or, for a card that is yet to be picked at random, one like it."""
    if slot.hidden:
        card = answer.within(-1 - s.unit.layout.cards, s.unit.layout.cards)
        answer = s.b.select(card < NONE, lambda: -2 - card, lambda: card)
    return answer.within(*bounds(s, slot))


def told(s: Scope, slot: Slot, answer: Val, audience: Val | None = None) -> events.Field:
    """An answer as a part of an event. A card that only stands in shows to nobody."""
    unit, b, value = s.unit, s.b, stand_in(s, slot, answer)
    if slot.type is Basic.CARD:
        seats = knowledge.recognising(unit, b, value)
        if slot.hidden:
            seats *= (answer >= 0) | zones.ordered(unit, b, b.load(s.memory.where, value))
        audience = seats if audience is None else seats & audience
    return events.Field(slot.name, slot.type, value, audience)


def bounds(s: Scope, slot: Slot) -> tuple[int, int]:
    if slot.type is Basic.CARD:
        return 0, s.unit.layout.cards - 1
    return slot.low, slot.low + slot.size - 1


def _eye(s: Scope, chooser: t.Expr | None) -> Val:
    return visibility.bit(s, s.me if chooser is None else scalars.evaluate(s, chooser))


def _has_copies(s: Scope) -> bool:
    layout = s.unit.layout
    return bool(layout.surplus) or any(kind.copies > 1 for kind in layout.kinds)


def _plain_slot(binder: t.Binder, of: Type, value: Val) -> Slot:
    if value.high - value.low >= _RANGE_LIMIT:
        raise Refused(
            binder.domain.span,
            "unbounded-choice",
            f"a choice needs bounds that are known before play, at most {_RANGE_LIMIT:,} apart",
            "give the variable a range, or use `min` and `max`",
        )
    return Slot(binder.written.text, of, value.low, value.high - value.low + 1)


def _card_slot(s: Scope, binder: t.Binder, chooser: t.Expr | None) -> Slot:
    layout = s.unit.layout
    spread = s.type(binder.domain) is not Basic.ZONE
    hidden = 0 if _in_plain_sight(s, binder.domain, chooser) else layout.cards
    size = len(layout.kinds) * (len(layout.zones) if spread else 1) + hidden
    return Slot(binder.written.text, Basic.CARD, 0, max(size, 1), spread, hidden)


def _in_plain_sight(s: Scope, domain: t.Expr, chooser: t.Expr | None) -> bool:
    zones = s.unit.layout.zones
    declared = s.meaning(domain.owner if isinstance(domain, t.Index) else domain)
    if not isinstance(declared, d.Zone):
        return all(zone.viewers == s.unit.everyone for zone in zones)
    group = [zones[number] for number in s.unit.groups[declared].numbers]
    if all(zone.viewers == s.unit.everyone for zone in group):
        return True
    who = Builtin("me") if chooser is None else s.meaning(chooser)
    owner = domain.owner if isinstance(domain, t.Member) else None
    return (
        isinstance(owner, t.Name)
        and not isinstance(chooser, t.Member | t.Call)
        and s.meaning(owner) == who
        and all((zone.viewers or 0) >> (zone.ref.owner or 0) & 1 for zone in group)
    )


def _card_label(s: Scope, slot: Slot, card: Val) -> Val:
    kind = s.b.load(s.memory.kind, card)
    if not slot.spread:
        return kind
    return s.b.load(s.memory.where, card) * len(s.unit.layout.kinds) + kind


def taken(s: Scope, binder: t.Binder, chooser: t.Expr | None, slot: Slot, answer: Val) -> Val:
    """The value of an answer. An unseen card in a zone with no order is picked at random."""
    b = s.b

    def unseen() -> Val:
        card = -2 - answer.within(-1 - s.unit.layout.cards, -2)
        zone = b.load(s.memory.where, card)
        return b.select(zones.ordered(s.unit, b, zone), lambda: card, lambda: at_random(card, zone))

    def at_random(like: Val, zone: Val) -> Val:
        with s.temporaries():
            eye, collector = _eye(s, chooser), rows.Collector(s)
            with lists.bound(s, binder) as card:
                blind = (knowledge.seeing(s.unit, b, card) & eye).eq(0)
                with b.if_(blind & b.load(s.memory.where, card).eq(zone)):
                    collector.add(card)
            held = collector.finish()
            site = Pick("pick", Basic.CARD, True)
            s.keep_held()
            index = b.pick(site, held.length, held.start + s.memory.held.start)
            # Since a choice was made `together`, the zone may have been emptied.
            return b.select(
                held.length > 0, lambda: rows.of_held(s, held).item(index), lambda: like
            )

    value = b.select(answer < NONE, unseen, lambda: answer) if slot.hidden else answer
    return value.within(*bounds(s, slot))
