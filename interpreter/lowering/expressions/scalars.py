"""Expressions that give one value."""

from collections.abc import Sequence
from typing import assert_never

from attrs import evolve

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Builtin, Constant, Local, PendingArgument, Trait
from ....dsl.types import Basic, Many, Type
from ...program.layout import BOX, NONE
from ..emit.operands import Val, Var
from ..emit.scope import Binding, Scope, routine, width
from ..library import events, piles, zones
from . import builtins, constants, legal_moves, lists, pending, places

# A definition with more parts than this is called, not written out at each use.
_INLINE_LIMIT = 40


def evaluate(s: Scope, e: t.Expr, wanted: Type | None = None) -> Val:
    with s.b.at(e.span), s.temporaries():
        return coerced(s, _evaluate(s, e), s.type(e), wanted)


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
            return _defined(s, e, meaning)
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
            found = lists.contains(s, e.right, evaluate(s, e.left), s.type(e.left))
            return found if e.operator == "in" else found.negated()
    left, right = evaluate(s, e.left, s.type(e.right)), evaluate(s, e.right, s.type(e.left))
    return _OPERATORS[e.operator](left, right)


_OPERATORS = {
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


def arguments(s: Scope, parameters: Sequence[d.Parameter], args: Sequence[t.Expr]) -> list[Binding]:
    """The arguments of a definition or an effect, each checked against its range."""
    bound = []
    for parameter, e in zip(parameters, args, strict=True):
        value = bind(s, e, s.type(parameter.name))
        if isinstance(parameter.type, t.Range) and isinstance(value, Val):
            low, high = constants.range_of(s.unit, Basic.NUMBER, parameter.type)
            with s.b.at(e.span):
                value = places.in_range(s, value, low, high, f"`{parameter.name.text}`")
        bound.append(value)
    return bound


def received(s: Scope, parameters: Sequence[d.Parameter], words: Sequence[Val]) -> list[Binding]:
    """The other side of `arguments`."""
    bound = s.received([s.type(parameter.name) for parameter in parameters], words)
    return [
        value.within(*constants.range_of(s.unit, Basic.NUMBER, parameter.type))
        if isinstance(parameter.type, t.Range) and isinstance(value, Val)
        else value
        for parameter, value in zip(parameters, bound, strict=True)
    ]


def _arguments_of(s: Scope, use: t.Expr, define: d.Define) -> Sequence[Binding]:
    if isinstance(use, t.Call):
        return arguments(s, define.parameters, use.args)
    return s.arguments if define.parameters else ()


def _with_arguments(s: Scope, define: d.Define, args: Sequence[Binding]) -> Scope:
    names = {parameter.name: arg for parameter, arg in zip(define.parameters, args, strict=True)}
    return evolve(s, names=names, arguments=args)


def inside(s: Scope, use: t.Expr, define: d.Define) -> Scope:
    """The scope in which to write out a definition at one use."""
    return _with_arguments(s, define, _arguments_of(s, use, define))


def _written_size(s: Scope, define: d.Define) -> int:
    sizes = s.unit.definitions
    if define not in sizes:
        parts = (s.meaning(node) for node in t.walk(define.value))
        sizes[define] = sum(_written_size(s, p) if isinstance(p, d.Define) else 1 for p in parts)
    return sizes[define]


def _defined(s: Scope, use: t.Expr, define: d.Define) -> Val:
    if s.unit.planned is None or _written_size(s, define) <= _INLINE_LIMIT:
        return evaluate(inside(s, use, define), define.value, s.type(define))

    def write(inner: Scope, words: list[Val]) -> None:
        inner = _with_arguments(inner, define, received(inner, define.parameters, words))
        result = evaluate(inner, define.value, s.type(define))
        s.unit.results[define] = result.low, result.high
        inner.b.return_(result)

    words = width([s.type(parameter.name) for parameter in define.parameters])
    function = routine(s.unit, define, define.span, words, write, at_once=True)
    result = s.call(function, _arguments_of(s, use, define), shown=True)
    return result.within(*s.unit.results[define])
