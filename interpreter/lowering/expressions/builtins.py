"""The built-in functions that give one value."""

from collections.abc import Sequence
from functools import reduce

from ....dsl.builtins import OF_BOARDS
from ....dsl.tree import nodes as t
from ....dsl.types import Basic, Many, Type, item_type
from ...program.layout import NONE
from ..emit.operands import Val
from ..emit.scope import Scope
from ..library import piles
from . import boards, lists, order, scalars

_OF_CARDS = Basic.CARD, Basic.KIND


def apply(s: Scope, name: str, args: Sequence[t.Expr]) -> Val:
    match name:
        case "count":
            return _count(s, args[0]) if len(args) == 1 else _count_kinds(s, *args)
        case "empty":
            return _empty(s, args[0])
        case "any" | "all":
            return _search(s, args[0], wanted=name == "any")
        case "sum":
            return _sum(s, args[0])
        case "min" | "max" if len(args) > 1:
            values = [scalars.evaluate(s, arg) for arg in args]
            return reduce(Val.least if name == "min" else Val.greatest, values)
        case "min" | "max" | "first" | "last":
            return _single_out(s, name, args[0])
        case "position":
            return order.position(s, *args)
        case _ if name in OF_BOARDS:
            return boards.value(s, name, args)
        case "opposite":
            return boards.opposite(scalars.needed(s, args[0]))
        case "next":
            return _next(s, scalars.needed(s, args[0]))
        case "abs":
            value = scalars.evaluate(s, args[0])
            return value.greatest(0 - value).within(0, max(-value.low, value.high))
    raise AssertionError(name)


def _count(s: Scope, e: t.Expr, kinds: t.Expr | None = None) -> Val:
    b = s.b
    if kinds is None and (items := lists.direct(s, e)) is not None:
        return items.length
    total, outer = b.variable(0), max(b.repetitions, 1)
    with lists.each(s, e) as item:
        most = b.repetitions // outer
        counts = 1 if kinds is None else is_of(s, item, item_type(s.type(e)), kinds)
        total.set(total.within(0, most) + counts)
    return total.within(0, most)


def _count_kinds(s: Scope, e: t.Expr, kinds: t.Expr) -> Val:
    if s.type(e) is not Basic.ZONE or s.type(kinds) not in (Basic.CARD, Basic.KIND):
        return _count(s, e, kinds)
    return count_in_zone(s, scalars.needed(s, e), scalars.evaluate(s, kinds, Basic.KIND))


def count_in_zone(s: Scope, zone: Val, kind: Val) -> Val:
    def counted() -> Val:
        return piles.count_kind(s.unit, s.b, zone, kind).within(0, s.unit.layout.cards)

    return s.b.select(kind.eq(NONE), lambda: 0, counted)


def is_of(s: Scope, item: Val, of: Type | None, kinds: t.Expr) -> Val:
    """Whether a card or kind is of that kind or of one in that list, or a value is that value."""
    kind = scalars.coerced(s, item, of, Basic.KIND)
    if isinstance(s.type(kinds), Many) or (s.type(kinds) is Basic.ZONE and of in _OF_CARDS):
        return lists.contains(s, kinds, kind, Basic.KIND)
    return kind.eq(scalars.evaluate(s, kinds, Basic.KIND))


def _empty(s: Scope, e: t.Expr) -> Val:
    if (items := lists.direct(s, e)) is not None:
        return items.length.eq(0)
    result = s.b.variable(True, 0, 1)
    with s.b.block() as done, lists.each(s, e):
        result.set(False)
        done.leave()
    return result


def _search(s: Scope, e: t.Expr, *, wanted: bool) -> Val:
    result = s.b.variable(not wanted, 0, 1)
    with s.b.block() as done, lists.each(s, e) as item, s.b.if_(item if wanted else item.negated()):
        result.set(wanted)
        done.leave()
    return result


def _sum(s: Scope, e: t.Expr) -> Val:
    total, outer = s.b.variable(0), max(s.b.repetitions, 1)
    with lists.each(s, e) as item:
        most = s.b.repetitions // outer
        bounds = min(item.low, 0) * most, max(item.high, 0) * most
        total.set(total.within(*bounds) + item)
    return total.within(*bounds)


def _single_out(s: Scope, name: str, e: t.Expr) -> Val:
    b = s.b
    best, found = b.variable(0), b.variable(False, 0, 1)
    bounds: list[int] = []

    def consider(item: Val) -> None:
        better = {"min": lambda: item < best, "max": lambda: item > best}.get(name)
        with b.if_(b.val(True) if better is None else b.select(found, better, lambda: True)):
            best.set(item)
        found.set(True)
        bounds.extend((item.low, item.high))

    with b.block() as done:
        for part in lists.parts(e):
            with lists.each(s, part, item_type(s.type(e))) as item:
                consider(item)
                done.leave_if(b.val(name == "first"))
        b.fault_if(found.negated(), f"`{name}` of an empty list")
    return best.within(min(bounds), max(bounds))


def _next(s: Scope, seat: Val) -> Val:
    if not s.unit.eliminates:
        return lists.seat_from(s, seat, s.b.val(1))
    result = s.b.variable(seat, 0, s.unit.players - 1)
    with s.b.block() as done, s.b.count(s.unit.players) as step:
        result.set(lists.seat_from(s, seat, step + 1))
        done.leave_unless(scalars.is_out(s, result))
    return result
