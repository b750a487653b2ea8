"""The machine functions that move cards."""

from ....dsl.types import Basic
from ...machine.instructions import Mode
from ...program.layout import NONE, VOID
from ...program.sites import Pick
from ..emit.builder import Builder
from ..emit.operands import Val
from ..emit.unit import Unit
from . import events, knowledge
from .zones import ordered, primitive, size, start


@primitive
def count_kind(unit: Unit, b: Builder, zone: Val, kind: Val) -> None:
    memory, first = unit.layout.memory, start(unit, b, zone)
    total = b.variable(0, 0, unit.layout.cards)
    with b.count(size(unit, b, zone)) as slot:
        total.set(total + b.load(memory.kind, b.load(memory.slots, first + slot)).eq(kind))
    b.return_(total)


@primitive
def move(unit: Unit, b: Builder, card: Val, to: Val) -> None:
    memory = unit.layout.memory
    zone = b.load(memory.where, card)
    first, count = start(unit, b, zone), size(unit, b, zone)
    slot = b.variable(count - 1, 0, unit.layout.cards)
    with b.loop() as search:
        search.leave_if(b.load(memory.slots, first + slot).eq(card))
        slot.set(slot - 1)
    move_slot(unit, b, zone, slot, to)


@primitive
def move_slot(unit: Unit, b: Builder, zone: Val, slot: Val, to: Val) -> None:
    memory = unit.layout.memory
    address, left = start(unit, b, zone) + slot, size(unit, b, zone) - 1
    card = b.load(memory.slots, address)
    with b.if_(b.mode(Mode.WATCHED)):
        _witness(unit, b, card, zone, to)
    with b.count(left - slot) as step:
        b.store(memory.slots, address + step, b.load(memory.slots, address + step + 1))
    b.store(memory.count, zone, left)
    _arrive(unit, b, card, to)


@primitive
def lift(unit: Unit, b: Builder, zone: Val, to: Val) -> None:
    """Takes the top card off, on its way `to` a zone where `lay` must put it, and gives it."""
    left = size(unit, b, zone) - 1
    card = b.load(unit.layout.memory.slots, start(unit, b, zone) + left)
    with b.if_(b.mode(Mode.WATCHED)):
        _witness(unit, b, card, zone, to)
    b.store(unit.layout.memory.count, zone, left)
    b.return_(card)


@primitive
def lay(unit: Unit, b: Builder, card: Val, to: Val) -> None:
    _arrive(unit, b, card, to)


def _arrive(unit: Unit, b: Builder, card: Val, to: Val) -> None:
    _place(unit, b, card, to)
    for variable in unit.layout.variables.values():
        if variable.declaration.until_moved:
            b.store(variable.cells, card, variable.default)


def _place(unit: Unit, b: Builder, card: Val, to: Val) -> None:
    layout, count = unit.layout, size(unit, b, to)
    capacity = b.lookup([zone.capacity for zone in layout.zones], to)
    if capacity.low < layout.cards:
        b.fault_if(count >= capacity, "{} is full", (to, Basic.ZONE))
    bans = list(dict.fromkeys(zone.banned for zone in layout.zones))
    if len(bans) > 1:
        kind = b.load(layout.memory.kind, card)
        row = b.lookup([bans.index(zone.banned) * len(layout.kinds) for zone in layout.zones], to)
        values = [kind in ban for ban in bans for kind in range(len(layout.kinds))]
        message = "{} may never lie in {}"
        b.fault_if(b.lookup(values, row + kind), message, (kind, Basic.KIND), (to, Basic.ZONE))
    b.store(layout.memory.slots, start(unit, b, to) + count, card)
    b.store(layout.memory.count, to, count + 1)
    b.store(layout.memory.where, card, to)


@primitive
def _witness(unit: Unit, b: Builder, card: Val, zone: Val, to: Val) -> None:
    seen = knowledge.follow(unit, b, card, zone, to).within(0, unit.everyone)
    fields = [
        events.Field("card", Basic.CARD, card, seen),
        events.Field("from", Basic.ZONE, zone),
        events.Field("to", Basic.ZONE, to),
    ]
    events.emit(unit, b, "moved", fields=fields)


@primitive
def sink(unit: Unit, b: Builder, zone: Val, slot: Val) -> None:
    """Takes the top card down to a slot."""
    slots, last = unit.layout.memory.slots, size(unit, b, zone) - 1
    top = start(unit, b, zone) + last
    card = b.load(slots, top)
    with b.count(last - slot) as step:
        b.store(slots, top - step, b.load(slots, top - step - 1))
    b.store(slots, top - last + slot, card)


@primitive
def shuffle(unit: Unit, b: Builder, zone: Val) -> None:
    slots, first, count = unit.layout.memory.slots, start(unit, b, zone), size(unit, b, zone)
    with b.if_(b.mode(Mode.WATCHED)):
        b.store(unit.layout.memory.shown, 1, 0)
        knowledge.forget(unit, b, zone, 0)
        events.emit(unit, b, "shuffled", fields=[events.Field("zone", Basic.ZONE, zone)])
    with b.if_(ordered(unit, b, zone)), b.count(count - 1) as done:
        left = count - done
        picked = first + b.pick(Pick("shuffle", Basic.CARD, True), left, first + slots.start)
        card, last = b.load(slots, picked), first + left - 1
        b.store(slots, picked, b.load(slots, last))
        b.store(slots, last, card)


@primitive
def sort(unit: Unit, b: Builder, zone: Val, free: Val) -> None:
    """A counting sort that leaves the first kind on top."""
    memory, first, count = unit.layout.memory, start(unit, b, zone), size(unit, b, zone)
    kinds = len(unit.layout.kinds)
    with b.block() as unsorted:
        with b.count(count - 1) as slot:
            lower, upper = (b.load(memory.slots, first + slot + n) for n in (0, 1))
            unsorted.leave_if(b.load(memory.kind, lower) < b.load(memory.kind, upper))
        b.return_(0)
    with b.count(kinds) as kind:
        b.store(memory.tally, kind, 0)
    with b.count(count) as slot:
        card = b.load(memory.slots, first + slot)
        b.store(memory.held, free + slot, card)
        kind = b.load(memory.kind, card)
        b.store(memory.tally, kind, b.load(memory.tally, kind) + 1)
    above = b.variable(count, 0, unit.layout.cards)
    with b.count(kinds) as kind:
        above.set(above - b.load(memory.tally, kind))
        b.store(memory.tally, kind, above)
    with b.count(count) as slot:
        card = b.load(memory.held, free + slot)
        kind = b.load(memory.kind, card)
        place = b.load(memory.tally, kind)
        b.store(memory.slots, first + place, card)
        b.store(memory.tally, kind, place + 1)


@primitive
def gather(unit: Unit, b: Builder, to: Val, free: Val) -> None:
    layout, memory = unit.layout, unit.layout.memory
    with b.count(len(layout.zones)) as zone:
        b.store(memory.count, zone, 0)
    copies = [kind.copies for kind in layout.kinds]
    with b.count(len(copies)) as kind:
        b.store(memory.tally, kind, b.lookup(copies, kind))
    with b.count(layout.cards) as card:
        target = to
        if layout.surplus:
            kind = b.load(memory.kind, card)
            wanted = b.load(memory.tally, kind)
            b.store(memory.tally, kind, (wanted - 1).greatest(0))
            target = b.select(wanted > 0, lambda: to, lambda: VOID)
        _place(unit, b, card, target)
        b.store(memory.known, card, unit.everyone)
        for variable in layout.card_variables:
            b.store(variable.cells, card, variable.default)
    sort(unit, b, to, free)
    events.emit(unit, b, "gathered", fields=[events.Field("zone", Basic.ZONE, to)])


def kind_of(unit: Unit, b: Builder, card: Val) -> Val:
    return b.select(card.eq(NONE), lambda: NONE, lambda: b.load(unit.layout.memory.kind, card))
