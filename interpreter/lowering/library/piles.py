"""The machine functions that move cards and keep track of who knows them.

Each card has a mask of the seats that know it. In an ordered zone that is knowledge of its place.
In a zone with no order only the number of marked cards of each kind means anything: it is the
least count that the seat knows, and which of the equal cards bears the mark is never shown.
No rule reads these masks, so a playout skips all that touches them.
"""

from collections.abc import Callable
from functools import wraps
from inspect import signature

from ....dsl.types import Basic
from ...machine.instructions import Mode
from ...program.layout import NONE, VOID
from ...program.sites import Pick
from ..emit.builder import Builder
from ..emit.operands import Val
from ..emit.unit import Unit
from ..expressions import visibility
from . import events


def size(unit: Unit, b: Builder, zone: Val) -> Val:
    capacity = b.lookup([zone.capacity for zone in unit.layout.zones], zone)
    return b.load(unit.layout.memory.count, zone).within(0, capacity.high)


def start(unit: Unit, b: Builder, zone: Val) -> Val:
    return b.lookup([zone.start for zone in unit.layout.zones], zone)


def ordered(unit: Unit, b: Builder, zone: Val) -> Val:
    return b.lookup([zone.ordered for zone in unit.layout.zones], zone)


def _primitive(write: Callable[..., None]) -> Callable[..., Val]:
    """Turns the writing of a function into a call of it. Its parameters' names give their types."""
    names = list(signature(write).parameters)[2:]

    @wraps(write)
    def call(unit: Unit, b: Builder, *args: Val | int) -> Val:
        cards, zones = unit.layout.cards, len(unit.layout.zones)
        highest = {
            "card": cards - 1,
            "kind": len(unit.layout.kinds) - 1,
            "zone": zones - 1,
            "to": zones - 1,
            "slot": cards - 1,
            "free": unit.layout.memory.held.size,
        }

        def body(inner: Builder) -> None:
            typed = [
                value.within(0, highest.get(name, unit.everyone))
                for name, value in zip(names, inner.parameters, strict=True)
            ]
            write(unit, inner, *typed)

        return b.call(unit.primitive(write.__name__, len(names), body), *args)

    return call


@_primitive
def count_kind(unit: Unit, b: Builder, zone: Val, kind: Val) -> None:
    memory, first = unit.layout.memory, start(unit, b, zone)
    total = b.variable(0, 0, unit.layout.cards)
    with b.count(size(unit, b, zone)) as slot:
        total.set(total + b.load(memory.kind, b.load(memory.slots, first + slot)).eq(kind))
    b.return_(total)


@_primitive
def move(unit: Unit, b: Builder, card: Val, to: Val) -> None:
    memory = unit.layout.memory
    zone = b.load(memory.where, card)
    first, count = start(unit, b, zone), size(unit, b, zone)
    slot = b.variable(count - 1, 0, unit.layout.cards)
    with b.loop() as search:
        search.leave_if(b.load(memory.slots, first + slot).eq(card))
        slot.set(slot - 1)
    move_slot(unit, b, zone, slot, to)


@_primitive
def move_slot(unit: Unit, b: Builder, zone: Val, slot: Val, to: Val) -> None:
    memory = unit.layout.memory
    address, left = start(unit, b, zone) + slot, size(unit, b, zone) - 1
    card = b.load(memory.slots, address)
    with b.if_(b.mode(Mode.WATCHED)):
        _witness(unit, b, card, zone, to)
    with b.count(left - slot) as step:
        b.store(memory.slots, address + step, b.load(memory.slots, address + step + 1))
    b.store(memory.count, zone, left)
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
        table = [kind in ban for ban in bans for kind in range(len(layout.kinds))]
        message = "{} may never lie in {}"
        b.fault_if(b.lookup(table, row + kind), message, (kind, Basic.KIND), (to, Basic.ZONE))
    b.store(layout.memory.slots, start(unit, b, to) + count, card)
    b.store(layout.memory.count, to, count + 1)
    b.store(layout.memory.where, card, to)


@_primitive
def _witness(unit: Unit, b: Builder, card: Val, zone: Val, to: Val) -> None:
    shown = unit.layout.memory.shown
    following = b.select(b.load(shown, 0).eq(card), lambda: b.load(shown, 1), lambda: 0)
    b.store(shown, 1, 0)
    seen = visibility.recognising(unit, b, card) | visibility.viewers(unit, b, to) | following
    outsiders = visibility.viewers(unit, b, zone) ^ unit.everyone
    with b.if_(ordered(unit, b, zone).negated() & outsiders.ne(0)):
        _lower_counts(unit, b, card, outsiders, seen ^ unit.everyone)
    b.store(unit.layout.memory.known, card, seen)
    fields = [
        events.Field("card", Basic.CARD, card, seen),
        events.Field("from", Basic.ZONE, zone),
        events.Field("to", Basic.ZONE, to),
    ]
    events.emit(unit, b, "moved", fields=fields)


@_primitive
def _lower_counts(unit: Unit, b: Builder, card: Val, its_kind: Val, other_kinds: Val) -> None:
    """Lowers by one, for two sets of seats, the least counts in the zone that `card` leaves."""
    memory = unit.layout.memory
    zone = b.load(memory.where, card)
    first, count = start(unit, b, zone), size(unit, b, zone)
    with b.count(count) as slot:
        b.store(memory.tally, b.load(memory.kind, b.load(memory.slots, first + slot)), other_kinds)
    marked = b.load(memory.known, card) & its_kind
    b.store(memory.known, card, b.load(memory.known, card) ^ marked)
    b.store(memory.tally, b.load(memory.kind, card), its_kind ^ marked)
    with b.count(count) as slot:
        other = b.load(memory.slots, first + slot)
        kind, known = b.load(memory.kind, other), b.load(memory.known, other)
        owed = b.load(memory.tally, kind)
        dropped = known & owed
        b.store(memory.known, other, known ^ dropped)
        b.store(memory.tally, kind, owed ^ dropped)


@_primitive
def prepare_showing(unit: Unit, b: Builder, card: Val, seats: Val) -> None:
    """A card shown in a zone with no order may be one that was known: don't count it twice."""
    with b.if_(ordered(unit, b, b.load(unit.layout.memory.where, card)).negated()):
        _lower_counts(unit, b, card, seats, 0)


def learn(unit: Unit, b: Builder, card: Val, seats: Val) -> None:
    known = unit.layout.memory.known
    b.store(known, card, b.load(known, card) | seats)


@_primitive
def forget(unit: Unit, b: Builder, zone: Val, but: Val) -> None:
    memory, first = unit.layout.memory, start(unit, b, zone)
    keep = visibility.viewers(unit, b, zone) | but
    with b.count(size(unit, b, zone)) as slot:
        card = b.load(memory.slots, first + slot)
        b.store(memory.known, card, b.load(memory.known, card) & keep)


@_primitive
def sink(unit: Unit, b: Builder, zone: Val, slot: Val) -> None:
    """Takes the top card down to a slot."""
    slots, last = unit.layout.memory.slots, size(unit, b, zone) - 1
    top = start(unit, b, zone) + last
    card = b.load(slots, top)
    with b.count(last - slot) as step:
        b.store(slots, top - step, b.load(slots, top - step - 1))
    b.store(slots, top - last + slot, card)


@_primitive
def shuffle(unit: Unit, b: Builder, zone: Val) -> None:
    slots, first, count = unit.layout.memory.slots, start(unit, b, zone), size(unit, b, zone)
    with b.if_(b.mode(Mode.WATCHED)):
        b.store(unit.layout.memory.shown, 1, 0)
        forget(unit, b, zone, 0)
        events.emit(unit, b, "shuffled", fields=[events.Field("zone", Basic.ZONE, zone)])
    with b.if_(ordered(unit, b, zone)), b.count(count - 1) as done:
        left = count - done
        picked = first + b.pick(Pick("shuffle", Basic.CARD, True), left, first + slots.start)
        card, last = b.load(slots, picked), first + left - 1
        b.store(slots, picked, b.load(slots, last))
        b.store(slots, last, card)


@_primitive
def sort(unit: Unit, b: Builder, zone: Val, free: Val) -> None:
    """A counting sort that leaves the first kind on top."""
    memory, first, count = unit.layout.memory, start(unit, b, zone), size(unit, b, zone)
    kinds = len(unit.layout.kinds)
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


@_primitive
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


@_primitive
def pack(unit: Unit, b: Builder, card: Val) -> None:
    """The inverse of `Layout.unpack`."""
    layout = unit.layout
    placed = card * len(layout.zones) + b.load(layout.memory.where, card)
    b.return_(placed * len(layout.kinds) + b.load(layout.memory.kind, card))


def kind_of(unit: Unit, b: Builder, card: Val) -> Val:
    return b.select(card.eq(NONE), lambda: NONE, lambda: b.load(unit.layout.memory.kind, card))
