"""Definitions, which are written out where they are used or else called, and their arguments."""

from collections.abc import Sequence

from attrs import evolve

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.types import Basic, Many, item_type
from ...program.layout import LIST_LIMIT
from ..emit.operands import Val
from ..emit.scope import Binding, Held, Scope, routine, width
from ..emit.unit import NotConstant
from . import constants, lists, places, rows, scalars

# A definition with more parts than this is called, not written out at each use.
_INLINE_LIMIT = 40


def arguments(s: Scope, parameters: Sequence[d.Parameter], args: Sequence[t.Expr]) -> list[Binding]:
    """The arguments of a definition or an effect, each checked against its range."""
    bound = []
    for parameter, e in zip(parameters, args, strict=True):
        value = scalars.bind(s, e, s.type(parameter.name))
        if constants.numbers_of(s.unit, parameter.type) and isinstance(value, Val):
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
        if constants.numbers_of(s.unit, parameter.type) and isinstance(value, Val)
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


def body_of(s: Scope, e: t.Expr) -> t.Expr | None:
    """What stands for a `let`, or for a definition that can be written out."""
    if isinstance(e, t.With):
        return e.rest
    define = s.meaning(e)
    can = isinstance(define, d.Define) and define not in s.unit.checked.recursive
    return define.value if can and isinstance(define, d.Define) else None


def inside(s: Scope, e: t.Expr) -> Scope:
    """The scope of its `body_of`."""
    if isinstance(e, t.With):
        s.names[e.name] = scalars.bind(s, e.value, s.type(e.name))
        return s
    define = s.meaning(e)
    assert isinstance(define, d.Define)
    return _with_arguments(s, define, _arguments_of(s, e, define))


def _written_size(s: Scope, define: d.Define) -> int:
    sizes = s.unit.definitions
    if define in s.unit.checked.recursive:
        return 1
    if define not in sizes:
        parts = (s.meaning(node) for node in t.walk(define.value))
        sizes[define] = sum(_written_size(s, p) if isinstance(p, d.Define) else 1 for p in parts)
    return sizes[define]


def value(s: Scope, use: t.Expr, define: d.Define) -> Val:
    is_small = (
        s.unit.planned is None or s.unit.is_tabulating or _written_size(s, define) <= _INLINE_LIMIT
    )
    if is_small and define not in s.unit.checked.recursive:
        return scalars.evaluate(inside(s, use), define.value, s.type(define))
    result = _call(s, use, define)
    return result.within(*s.unit.results.get(define) or s.unit.bounds(s.type(define)))


def items(s: Scope, use: t.Expr, define: d.Define) -> Held:
    """Of a definition that uses itself."""
    of = item_type(s.type(define))
    assert of is not None
    return returned(s, _call(s, use, define), *s.unit.bounds(of))


def returned(s: Scope, length: Val, low: int, high: int) -> Held:
    """A function leaves a list where the held values were free, and gives its length."""
    length = length.within(0, LIST_LIMIT)
    return Held(rows.reserve(s, length), length, low, high)


def _call(s: Scope, use: t.Expr, define: d.Define) -> Val:
    if s.unit.planned is None:
        raise NotConstant
    of = s.type(define)

    def write(inner: Scope, words: list[Val]) -> None:
        inner = _with_arguments(inner, define, received(inner, define.parameters, words))
        if isinstance(of, Many):
            inner.b.return_(lists.hold(inner, define.value, of.item).length)
            return
        result = scalars.evaluate(inner, define.value, of)
        s.unit.results[define] = result.low, result.high
        inner.b.return_(result)

    words = width([s.type(parameter.name) for parameter in define.parameters])
    function = routine(s.unit, define, define.span, words, write, at_once=True)
    return s.call(function, _arguments_of(s, use, define), shown=True)
