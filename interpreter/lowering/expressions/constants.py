"""Expressions whose value is known before play."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from typing import TypeVar

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.types import Basic, Many, Type
from ...base.limits import CARD_LIMIT
from ...base.values import Message, Value
from ...machine.linker import Draft
from ...program.layout import (
    NONE,
)
from ...program.program import plain_value
from ..emit.assembly import Refused
from ..emit.builder import Builder
from ..emit.operands import Val
from ..emit.scope import Frame, Scope
from ..emit.unit import NotConstant, Planned, Unit
from . import definitions, lists, scalars

T = TypeVar("T")
Names = dict[t.Word, int]


def worked_out(
    unit: Unit, work: Callable[[Scope], T], names: Names | None = None, me: int = NONE
) -> T | None:
    """What `work` gives before play, or None. The code that it writes is thrown away."""
    draft = Draft(-1, "constant", 0, primitive=True)
    b = Builder(unit.assembly, draft)
    scope = Scope(unit, b, Frame(b.val(0)), b.val(me), names=Planned())
    scope.names.update({word: b.val(value) for word, value in (names or {}).items()})
    planned, unit.planned = unit.planned, None
    try:
        return work(scope)
    except NotConstant:
        return None
    finally:
        unit.planned = planned


def _not_constant(node: t.Node) -> Refused:
    hint = "it may use numbers, options and `count(seats)`"
    return Refused(node.span, "not-constant", "this must be known before play starts", hint)


def constant(unit: Unit, e: t.Expr, names: Names | None = None) -> int:
    value = worked_out(unit, lambda s: scalars.evaluate(s, e).constant, names)
    if value is None:
        raise _not_constant(e)
    return value


def _items(s: Scope, e: t.Expr) -> Iterator[Val]:
    if isinstance(e, t.Binary) and e.operator == "+":
        yield from _items(s, e.left)
        yield from _items(s, e.right)
    elif (body := definitions.body_of(s, e)) is not None:
        yield from _items(definitions.inside(s, e), body)
    elif isinstance(e, t.Comprehension):
        yield from (scalars.evaluate(s, e.item) for _ in _bindings(s, e.binders))
    elif isinstance(e, t.Conditional):
        yield from _items(s, e.then if _known(scalars.evaluate(s, e.condition)) else e.otherwise)
    else:
        row = lists.direct(s, e)
        if row is None or row.length.constant is None:
            raise NotConstant
        yield from (row.item(s.b.val(index)) for index in range(row.length.constant))


def _known(value: Val) -> int:
    if value.constant is None:
        raise NotConstant
    return value.constant


def _bindings(s: Scope, binders: Sequence[t.Binder]) -> Iterator[None]:
    for item in _items(s, binders[0].domain):
        s.names[binders[0].name] = item
        s.unit.assembly.charge(binders[0].span)
        if binders[0].where is None or _known(scalars.evaluate(s, binders[0].where)):
            yield from _bindings(s, binders[1:]) if binders[1:] else [None]


def listed(unit: Unit, e: t.Expr, names: Names | None = None) -> list[int]:
    def items(s: Scope) -> list[Val]:
        if not isinstance(s.type(e), Many):
            return [scalars.evaluate(s, e)]
        found = list(islice(_items(s, e), CARD_LIMIT + 1))
        limit(e, len(found), CARD_LIMIT, "values")
        return found

    values = worked_out(unit, items, names)
    if values is None or any(value.constant is None for value in values):
        raise _not_constant(e)
    return [value.low for value in values]


def limit(node: t.Node, amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise Refused(node.span, "too-big", f"this makes more than {limit:,} {what}")


def at_least(unit: Unit, e: t.Expr, least: int, names: Names | None = None) -> int:
    value = constant(unit, e, names)
    if value < least:
        raise Refused(e.span, "bad-value", f"this is {value}, but must be at least {least}")
    return value


def range_of(unit: Unit, of: Type, written: t.TypeExpr | None) -> tuple[int, int]:
    """The values of a type, as it was written."""
    if isinstance(written, t.ListType):
        written = written.item
    numbers = None if written is None else numbers_of(unit, written)
    if isinstance(numbers, t.Range):
        low = constant(unit, numbers.low)
        return low, at_least(unit, numbers.high, low)
    if written is None or numbers is None:
        return unit.bounds(of.item if isinstance(of, Many) else of)
    values = listed(unit, numbers)
    if not values or any(other != one + 1 for one, other in pairwise(values)):
        message = f"`{written.span.text}` must count up one by one to serve here"
        hint = f"write `{min(values, default=1)}..{max(values, default=6)}`, or use an `enum`"
        raise Refused(written.span, "bad-value", message, hint)
    return values[0], values[-1]


def numbers_of(unit: Unit, written: t.TypeExpr) -> t.Expr | None:
    """The list that a type is, if it is a range or the name of one."""
    if isinstance(define := unit.checked.meanings.get(written), d.Define):
        return define.value
    return written if isinstance(written, t.Range) else None


def told(unit: Unit, text: t.Text, names: Names | None = None) -> Message:
    """A text whose holes are constants."""
    holes = {key: shown(unit, e, _hole(unit, e, names or {})) for key, e in text.holes}
    return Message(text.template, holes)


def _hole(unit: Unit, e: t.Expr, names: Names) -> int:
    """The labels of a pack ask for each rank once in every suit, and so it is kept."""
    used = {node.text for node in t.walk(e) if isinstance(node, t.Name)}
    key = e, *(value for word, value in names.items() if word.text in used)
    if key not in unit.holes:
        unit.holes[key] = constant(unit, e, names)
    return unit.holes[key]


def shown(unit: Unit, node: t.Node, raw: int) -> Value:
    of = unit.checked.types[node]
    if of is Basic.KIND:
        return next((card.name.text for card, kinds in unit.kinds.items() if raw in kinds), None)
    if of is Basic.TEXT:
        return None if raw == NONE else list(unit.texts)[raw]
    return raw if of is Basic.ZONE else plain_value(of, raw)
