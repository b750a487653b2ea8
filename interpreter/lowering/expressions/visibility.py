"""Who sees a zone, a card or a secret variable, as a mask of seats."""

from attrs import evolve

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Builtin
from ....dsl.types import Basic
from ..emit.operands import Val
from ..emit.scope import Scope
from . import lists, places, scalars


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


def zone_sight(s: Scope, args: list[Val]) -> None:
    """The function that gives who sees a zone whose sight can change."""
    for declared, group in s.unit.groups.items():
        if any(s.unit.layout.zones[number].viewers is None for number in group.numbers):
            with s.b.if_(args[0].between(group.first, group.numbers[-1])):
                zone = args[0].within(group.first, group.numbers[-1])
                owner = scalars.owner_of(s, zone)
                places.name_indices(s, declared, group.dimensions, zone - group.first)
                s.b.return_(granted(s.acting(owner), declared.sight))


def card_sight(s: Scope, args: list[Val]) -> None:
    """The function that gives the seats to which a card's own `seen by` lines show it."""
    unit = s.unit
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
