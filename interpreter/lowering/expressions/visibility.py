"""Who sees a zone, a card or a secret variable, as a mask of seats."""

from attrs import evolve

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Builtin
from ....dsl.types import Basic
from ...program.layout import NONE, SPARE
from ..emit.builder import Builder
from ..emit.operands import Val
from ..emit.unit import Scope, Unit
from ..library import piles
from . import lists, scalars


def bit(s: Scope, seat: Val) -> Val:
    """The mask of one seat, or of nobody for `none`."""
    return s.b.lookup([0, *(1 << seat for seat in range(s.unit.players))], seat + 1)


def audience(s: Scope, e: t.Expr | None) -> Val:
    if e is None:
        return s.b.val(s.unit.everyone)
    if s.type(e) in (Basic.PLAYER, Basic.NONE):
        return bit(s, scalars.evaluate(s, e))
    if s.meaning(e) == Builtin("others") and not s.unit.eliminates:
        return bit(s, s.actor()) ^ (s.unit.everyone >> 1)
    mask = s.b.variable(0, 0, s.unit.everyone)
    with lists.each(s, e) as seat:
        mask.set(mask | bit(s, seat))
    return mask


def granted(s: Scope, sight: d.Sight | None) -> Val:
    """The seats that a `seen by` names now."""
    assert sight is not None

    def named() -> Val | int:
        if isinstance(sight.audience, str):
            return s.unit.everyone if sight.audience == "all" else 0
        return audience(s, sight.audience)

    if sight.condition is None:
        return s.b.val(named())
    return s.b.select(scalars.evaluate(s, sight.condition), named, lambda: 0)


def viewers(unit: Unit, b: Builder, zone: Val) -> Val:
    fixed = b.lookup([NONE if z.viewers is None else z.viewers for z in unit.layout.zones], zone)

    def write(s: Scope, args: list[Val]) -> None:
        for declared, group in unit.groups.items():
            if any(unit.layout.zones[number].viewers is None for number in group.numbers):
                with s.b.if_(args[0].between(group.first, group.numbers[-1])):
                    owner = scalars.owner_of(s, args[0].within(group.first, group.numbers[-1]))
                    s.b.return_(granted(s.acting(owner), declared.sight))

    def changing() -> Val:
        function = unit.routine("viewers", unit.checked.players.span, 1, write)
        return b.call(function, SPARE, NONE, zone)

    return b.select(fixed.eq(NONE), changing, lambda: fixed).within(0, unit.everyone)


def exposes_cards(unit: Unit) -> bool:
    return bool(unit.checked.card_sights) or any(card.sights for card in unit.checked.cards)


def exposed_to(unit: Unit, b: Builder, card: Val) -> Val:
    """The seats to which the card's own `seen by` lines show it."""

    def write(s: Scope, args: list[Val]) -> None:
        s = evolve(s, this=args[0].within(0, unit.layout.cards - 1))
        s = s.acting(scalars.owner_of(s, s.b.load(s.memory.where, args[0])))
        mask, kind = s.b.variable(0, 0, unit.everyone), s.b.load(s.memory.kind, args[0])
        for sight in unit.checked.card_sights:
            mask.set(mask | granted(s, sight))
        for declared, kinds in unit.kinds.items():
            for sight in declared.sights:
                with s.b.if_(kind.between(kinds.start, kinds.stop - 1)):
                    mask.set(mask | granted(s, sight))
        s.b.return_(mask)

    if not exposes_cards(unit):
        return b.val(0)
    function = unit.routine("exposed", unit.checked.players.span, 1, write)
    return b.call(function, SPARE, NONE, card).within(0, unit.everyone)


def seeing(unit: Unit, b: Builder, card: Val) -> Val:
    """The seats that see the card where it lies. Rules may depend on this."""
    return viewers(unit, b, b.load(unit.layout.memory.where, card)) | exposed_to(unit, b, card)


def recognising(unit: Unit, b: Builder, card: Val) -> Val:
    """Those, and the seats that remember it by its place."""
    memory = unit.layout.memory
    in_order = piles.ordered(unit, b, b.load(memory.where, card))
    return seeing(unit, b, card) | b.select(in_order, lambda: b.load(memory.known, card), lambda: 0)


def refresh(s: Scope) -> None:
    """Writes down all sight that can change, for views to read."""
    unit, b, memory = s.unit, s.b, s.memory
    changing = [number for number, zone in enumerate(unit.layout.zones) if zone.viewers is None]
    with b.count(len(changing)) as index:
        zone = b.lookup(changing, index)
        seats = viewers(unit, b, zone)
        b.store(memory.viewers, zone, seats)
        with lists.cards_of(s, zone).each() as card:
            piles.learn(unit, b, card, seats)
    if exposes_cards(unit):
        _mark_exposed(s)
    for variable in unit.layout.variables.values():
        if variable.viewers is not None:
            with b.count(variable.viewers.size) as owner:
                me = owner if variable.declaration.scope == "player" else b.load(memory.turn)
                b.store(variable.viewers, owner, granted(s.acting(me), variable.declaration.sight))


def _mark_exposed(s: Scope) -> None:
    unit, b = s.unit, s.b
    for showing in piles.prepare_showing, piles.learn:
        with b.count(unit.layout.cards) as card:
            seats = exposed_to(unit, b, card)
            with b.if_(seats.ne(0)):
                showing(unit, b, card, seats)


def changes(unit: Unit) -> bool:
    return (
        exposes_cards(unit)
        or any(zone.viewers is None for zone in unit.layout.zones)
        or any(variable.viewers is not None for variable in unit.layout.variables.values())
    )
