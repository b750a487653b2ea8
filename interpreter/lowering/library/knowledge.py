"""Who sees a card, and who remembers it.

Each card has a mask of the seats that know it. In an ordered zone that is knowledge of its place.
In a zone with no order only the number of marked cards of each kind means anything: it is the
least count that the seat knows, and which of the equal cards bears the mark is never shown.
No rule reads these masks, so a playout skips all that touches them.
"""

from ...program.layout import NONE, SPARE
from ..emit.builder import Builder
from ..emit.operands import Val
from ..emit.unit import Unit
from .zones import ordered, primitive, size, start


def viewers(unit: Unit, b: Builder, zone: Val) -> Val:
    """The seats that see a zone."""
    fixed = b.lookup([NONE if z.viewers is None else z.viewers for z in unit.layout.zones], zone)

    def changing() -> Val:
        return b.call(unit.sight("zone"), SPARE, NONE, zone)

    return b.select(fixed.eq(NONE), changing, lambda: fixed).within(0, unit.everyone)


def exposes_cards(unit: Unit) -> bool:
    return bool(unit.checked.card_sights) or any(card.sights for card in unit.checked.cards)


def exposed_to(unit: Unit, b: Builder, card: Val) -> Val:
    """The seats to which the card's own `seen by` lines show it."""
    if not exposes_cards(unit):
        return b.val(0)
    return b.call(unit.sight("card"), SPARE, NONE, card).within(0, unit.everyone)


def seeing(unit: Unit, b: Builder, card: Val) -> Val:
    """The seats that see the card where it lies. Rules may depend on this."""
    return viewers(unit, b, b.load(unit.layout.memory.where, card)) | exposed_to(unit, b, card)


def recognising(unit: Unit, b: Builder, card: Val) -> Val:
    """Those, and the seats that remember it by its place."""
    memory = unit.layout.memory
    in_order = ordered(unit, b, b.load(memory.where, card))
    return seeing(unit, b, card) | b.select(in_order, lambda: b.load(memory.known, card), lambda: 0)


@primitive
def follow(unit: Unit, b: Builder, card: Val, zone: Val, to: Val) -> None:
    """Gives the seats that see a card move, which are those that know it afterwards."""
    shown = unit.layout.memory.shown
    following = b.select(b.load(shown, 0).eq(card), lambda: b.load(shown, 1), lambda: 0)
    b.store(shown, 1, 0)
    seen = recognising(unit, b, card) | viewers(unit, b, to) | following
    outsiders = viewers(unit, b, zone) ^ unit.everyone
    with b.if_(ordered(unit, b, zone).negated() & outsiders.ne(0)):
        _lower_counts(unit, b, card, outsiders, seen ^ unit.everyone)
    b.store(unit.layout.memory.known, card, seen)
    b.return_(seen)


@primitive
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


@primitive
def prepare_showing(unit: Unit, b: Builder, card: Val, seats: Val) -> None:
    """A card shown in a zone with no order may be one that was known: don't count it twice."""
    with b.if_(ordered(unit, b, b.load(unit.layout.memory.where, card)).negated()):
        _lower_counts(unit, b, card, seats, 0)


def learn(unit: Unit, b: Builder, card: Val, seats: Val) -> None:
    known = unit.layout.memory.known
    b.store(known, card, b.load(known, card) | seats)


@primitive
def forget(unit: Unit, b: Builder, zone: Val, but: Val) -> None:
    memory, first = unit.layout.memory, start(unit, b, zone)
    keep = viewers(unit, b, zone) | but
    with b.count(size(unit, b, zone)) as slot:
        card = b.load(memory.slots, first + slot)
        b.store(memory.known, card, b.load(memory.known, card) & keep)
