"""Expressions that give one value."""

from collections.abc import Sequence
from functools import reduce
from typing import assert_never

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import (
    Builtin,
    Constant,
    Everything,
    Local,
    OnBoard,
    PendingArgument,
    Square,
    Trait,
)
from ....dsl.types import Basic, Cells, Many, Type, item_type
from ...base.values import Message
from ...program.layout import BOX, NONE
from ..emit.assembly import Refused
from ..emit.operands import Val, Var
from ..emit.scope import Binding, Scope
from ..library import events, piles, zones
from . import (
    boards,
    builtins,
    constants,
    definitions,
    invariants,
    legal_moves,
    lists,
    order,
    pending,
    places,
    rows,
)


def evaluate(s: Scope, e: t.Expr, wanted: Type | None = None) -> Val:
    with s.b.at(e.span), s.temporaries():
        return coerced(s, invariants.remembered(s, e, lambda: _evaluate(s, e)), s.type(e), wanted)


def coerced(s: Scope, value: Val, of: Type | None, wanted: Type | None) -> Val:
    if of is Basic.CARD and wanted is Basic.KIND:
        return piles.kind_of(s.unit, s.b, value)
    return value


def needed(s: Scope, e: t.Expr, wanted: Type | None = None) -> Val:
    """A player, card, kind, zone or enum value that must not be `none`."""
    with s.b.at(e.span):
        return s.present(evaluate(s, e, wanted), s.type(e))


def bind(s: Scope, e: t.Expr, wanted: Type) -> Binding:
    """A value to be named. A list stays held until the caller's temporaries end."""
    return lists.hold(s, e, wanted.item) if isinstance(wanted, Many) else evaluate(s, e, wanted)


def holes(s: Scope, text: t.Text | None) -> list[events.Field]:
    """The values of a message. Its lists stay held."""
    found = () if text is None else text.holes
    return [events.Field(key, s.type(e), bind(s, e, s.type(e))) for key, e in found]


def _evaluate(s: Scope, e: t.Expr) -> Val:
    b = s.b
    match e:
        case t.Number() | t.Boolean():
            return b.val(e.value)
        case t.NoneValue():
            return b.val(NONE)
        case t.Seat():
            message = f"there is no player {e.number} among {s.unit.players} players"
            b.fault_if(b.val(e.number >= s.unit.players), message)
            return b.val(min(e.number, s.unit.players - 1))
        case t.Name() | t.Member() | t.Call():
            return _named(s, e)
        case t.Index():
            return _indexed(s, e)
        case t.Unary():
            operand = evaluate(s, e.operand)
            return operand.negated() if e.operator == "not" else 0 - operand
        case t.Binary():
            return _binary(s, e)
        case t.Conditional():
            return b.select(
                evaluate(s, e.condition),
                lambda: evaluate(s, e.then, s.type(e)),
                lambda: evaluate(s, e.otherwise, s.type(e)),
            )
        case t.Can():
            return legal_moves.possible(s, e.what)
        case t.Quote():
            return _quoted(s, e.text)
        case t.With():
            return evaluate(definitions.inside(s, e), e.rest)
        case t.Ranked():
            best = order.ranked(s, e)
            assert isinstance(best, Val)
            return best
        case t.Range() | t.ListOf() | t.Comprehension():
            raise AssertionError(f"{e.span} is a list")
        case _:
            assert_never(e)


def _named(s: Scope, e: t.Name | t.Member | t.Call) -> Val:
    b, unit = s.b, s.unit
    match meaning := s.meaning(e):
        case Local(word):
            local = s.names[word]
            assert isinstance(local, Val)
            return b.keep(local) if isinstance(local, Var) else local
        case Constant(index):
            return b.val(index)
        case d.Option():
            return b.val(unit.options[meaning.name.text])
        case Square():
            return boards.named(s, e, meaning)
        case OnBoard() if isinstance(e, t.Member):
            owner = needed(s, e.owner)
            zone = b.load(s.memory.where, owner) if s.type(e.owner) is Basic.CARD else owner
            return boards.of_zone(s, boards.of(s, e), zone)
        case d.Card() if isinstance(e, t.Call):
            return _kind_made(s, meaning, e.args)
        case d.Card():
            return b.val(unit.kinds[meaning].start)
        case d.Action() | d.Effect():
            return b.val(unit.events[meaning.name.text])
        case d.Zone():
            return places.owner(s, e) + unit.groups[meaning].first
        case d.Variable():
            place = places.cell(s, e)
            assert place is not None
            return b.load(place.variable.cells, place.index)
        case d.Define():
            return definitions.value(s, e, meaning)
        case PendingArgument(name):
            return pending.argument(s, e, name)
        case Trait(name) if isinstance(e, t.Member):
            return b.lookup(unit.traits[name], needed(s, e.owner, Basic.KIND))
        case Builtin(name) if isinstance(e, t.Call):
            return builtins.apply(s, name, e.args)
        case Builtin(name):
            return _member(s, e.owner, name) if isinstance(e, t.Member) else _builtin(s, name)
    raise AssertionError(e)


def _builtin(s: Scope, name: str) -> Val:
    match name:
        case "me":
            return s.actor()
        case "this":
            assert s.this is not None
            return s.this
        case "box":
            return s.b.val(BOX)
        case "clockwise" if not s.unit.reverses:
            return s.b.val(True)
        case "clockwise" | "turn" | "turns_played":
            return s.b.load(getattr(s.memory, name))
    raise AssertionError(name)


def _member(s: Scope, owner: t.Expr, name: str) -> Val:
    b = s.b
    if s.type(owner) is Basic.PENDING:
        return pending.member(s, name)
    value = needed(s, owner)
    if isinstance(board := s.type(owner), Cells):
        return boards.coordinate(board, value, name)
    match name:
        case "seat":
            return value
        case "out":
            return is_out(s, value)
        case "score":
            return b.load(s.memory.score, value)
        case "kind":
            return coerced(s, value, s.type(owner), Basic.KIND)
        case "zone":
            return b.load(s.memory.where, value)
        case "owner":
            return owner_of(s, value)
        case "index":
            return _first_index(s, value)
        case "top" | "bottom":
            count = zones.size(s.unit, b, value)
            b.fault_if(count.eq(0), f"{{}} is empty, so it has no {name} card", (value, Basic.ZONE))
            slot = count - 1 if name == "top" else 0
            return b.load(s.memory.slots, zones.start(s.unit, b, value) + slot)
    raise AssertionError(name)


def is_out(s: Scope, seat: Val) -> Val:
    return s.b.load(s.memory.out, seat).ne(0) if s.unit.eliminates else s.b.val(False)


def owner_of(s: Scope, zone: Val) -> Val:
    owners = [zone.ref.owner for zone in s.unit.layout.zones]
    return s.b.lookup([NONE if owner is None else owner for owner in owners], zone)


def _first_index(s: Scope, zone: Val) -> Val:
    indices = [0] * s.unit.totals[Basic.ZONE]
    for group in s.unit.groups.values():
        for dimension in group.dimensions[:1]:
            for number in group.numbers:
                place = (number - group.first) % group.each
                indices[number] = dimension.low + place * dimension.size // group.each
    return s.b.lookup(indices, zone)


def _indexed(s: Scope, e: t.Index) -> Val:
    declared = s.meaning(e.owner)
    if isinstance(declared, d.Zone) and declared.indices:
        group = s.unit.groups[declared]
        first = places.owner(s, e.owner) * group.each + group.first
        return first + places.offset(s, group.dimensions, e.indices)
    if declared == Everything() and e.indices[1:]:
        return boards.at(boards.of(s, e), *(evaluate(s, index) for index in e.indices))
    if (place := places.cell(s, e)) is not None:
        return s.b.load(place.variable.cells, place.index)
    items, index = lists.row(s, e.owner), evaluate(s, e.indices[0])
    s.b.fault_if(
        (index < 0) | (index >= items.length),
        "there is no item {} among {}; items count from 0",
        (index, Basic.NUMBER),
        (items.length, Basic.NUMBER),
    )
    return items.item(index.within(0, items.length.high - 1))


def _binary(s: Scope, e: t.Binary) -> Val:
    match e.operator:
        case "and":
            return s.b.select(evaluate(s, e.left), lambda: evaluate(s, e.right), lambda: False)
        case "or":
            return s.b.select(evaluate(s, e.left), lambda: True, lambda: evaluate(s, e.right))
        case "in" | "not in":
            value = evaluate(s, e.left)
            if (found := invariants.marked(s, e, value)) is None:
                found = lists.contains(s, e.right, value, s.type(e.left))
            return found if e.operator == "in" else found.negated()
    if isinstance(s.type(e.left), Many):
        sides = (e.left, e.right), (e.right, e.left)
        one, other = (lists.row(s, it, item_type(s.type(beside))) for it, beside in sides)
        return OPERATORS[e.operator](order.compared(s, one, other), 0)
    left, right = evaluate(s, e.left, s.type(e.right)), evaluate(s, e.right, s.type(e.left))
    return OPERATORS[e.operator](left, right)


OPERATORS = {
    "+": Val.__add__,
    "-": Val.__sub__,
    "*": Val.__mul__,
    "/": Val.__floordiv__,
    "%": Val.__mod__,
    "==": Val.eq,
    "!=": Val.ne,
    "<": Val.__lt__,
    "<=": Val.__le__,
    ">": Val.__gt__,
    ">=": Val.__ge__,
}


def _quoted(s: Scope, text: t.Text) -> Val:
    values = {}
    for key, e in text.holes:
        raw = None if isinstance(s.type(e), Many) else evaluate(s, e).constant
        if raw is None or s.type(e) is Basic.CARD:
            hint = "what changes in play can be told by `say` or a `note`"
            raise Refused(e.span, "not-constant", "this must be known before play starts", hint)
        values[key] = constants.shown(s.unit, e, raw)
    texts = s.unit.texts
    return s.b.val(texts.setdefault(str(Message(text.template, values)), len(texts)))


def _kind_made(s: Scope, card: d.Card, args: Sequence[t.Expr]) -> Val:
    """`Family(values)`"""
    b, kinds = s.b, s.unit.kinds[card]
    names = [binder.name for binder in card.generators]
    given = [evaluate(s, e, s.type(name)) for e, name in zip(args, names, strict=True)]
    columns = [s.unit.traits[name.text] for name in names]

    def fits(kind: Val) -> Val:
        same = (b.lookup(column, kind).eq(it) for column, it in zip(columns, given, strict=True))
        return reduce(Val.__and__, same)

    if all(value.constant is not None for value in given):
        found = b.val(next((kind for kind in kinds if fits(b.val(kind)).constant), NONE))
    else:
        place = rows.Row(b.val(len(kinds)), lambda n: fits(n + kinds.start)).find(b.val(True))
        found = b.select(place.eq(NONE), lambda: NONE, lambda: place + kinds.start)
    holes = ", ".join(["{}"] * len(given))
    message = f"there is no card {card.name.text}({holes})"
    b.fault_if(found.eq(NONE), message, *zip(given, map(s.type, names), strict=True))
    return found.within(kinds.start, kinds.stop - 1)
