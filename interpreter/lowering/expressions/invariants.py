"""What is the same for every candidate of a move is worked out once, when it is first needed."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from attrs import evolve

from ....dsl.builtins import OF_BOARDS
from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Builtin, Local
from ....dsl.types import Basic, Cells, Many
from ..emit.operands import Val
from ..emit.scope import Scope
from . import definitions, lists, rows

_LOOPING = {Builtin(name) for name in (*OF_BOARDS, "distinct", "sum", "position")} - {
    Builtin("step")
}


def remembering(s: Scope, parts: Iterable[t.Node], fixed: Collection[t.Word] = ()) -> Scope:
    """The scope in which to list moves, where nothing changes the state or the `fixed` names."""
    seen: set[d.Define] = set()
    memo = dict(s.memo or {})
    for key in (_key(s, e) for part in parts for e in _invariants(s, part, fixed, seen)):
        if key not in memo:
            memo[key] = s.b.variable(False, 0, 1), s.b.variable(0)
    return evolve(s, memo=memo)


def marking(s: Scope, parts: Sequence[t.Node], name: t.Word, fixed: Collection[t.Word]) -> Scope:
    """Holds a flag a cell for each costly list that `name` is looked up in, as in
    `to in reach(from)`, so that the list is walked once and not for every candidate."""
    memo, board = dict(s.memo or {}), s.type(name)
    for e in (e for part in parts for e in t.walk(part) if isinstance(board, Cells)):
        if (
            isinstance(e, t.Binary)
            and e.operator in ("in", "not in")
            and s.meaning(e.left) == Local(name)
            and s.type(e.right) == Many(board)
            and _is_closed(s, e.right, fixed)
            and _is_walked(s, e.right)
        ):
            flags = rows.reserve(s, s.unit.bounds(board)[1] + 2)
            memo[e.right] = s.b.variable(False, 0, 1), s.b.variable(flags)
    return evolve(s, memo=memo)


def marked(s: Scope, e: t.Binary, value: Val) -> Val | None:
    """Whether the value is in the list, if `marking` has flags for it. The first is for `none`."""
    if not s.memo or not isinstance(s.type(e.right), Many) or e.right not in s.memo:
        return None
    b, held, (known, start) = s.b, s.memory.held, s.memo[e.right]
    flags = start.within(0, held.size)
    with b.if_(known.negated()):
        with b.count(s.unit.bounds(s.type(e.left))[1] + 2) as index:
            b.store(held, flags + index, 0)
        with lists.each(s, e.right) as item:
            b.store(held, flags + item + 1, 1)
        known.set(True)
    return b.load(held, flags + value + 1).within(0, 1)


def _is_walked(s: Scope, e: t.Expr) -> bool:
    """Whether `in` has to go through it."""
    match e:
        case _ if (body := definitions.body_of(s, e)) is not None:
            return _is_walked(s, body)
        case t.Comprehension(item=item, binders=[binder]) if s.meaning(item) == Local(binder.name):
            return _is_walked(s, binder.domain)
        case t.Conditional(then=one, otherwise=other) | t.Binary(left=one, right=other):
            return _is_walked(s, one) or _is_walked(s, other)
    return isinstance(e, t.Comprehension | t.Call)


def remembered(s: Scope, e: t.Expr, compute: Callable[[], Val]) -> Val:
    if s.given and s.meaning(e) in s.given:
        return s.given[s.meaning(e)]
    if not s.memo or (cells := s.memo.get(_key(s, e))) is None:
        return compute()
    known, value = cells
    with s.b.if_(known.negated()):
        value.set(result := compute())
        known.set(True)
    return value.within(result.low, result.high)


def _key(s: Scope, e: t.Node) -> t.Node:
    define = s.meaning(e)
    return define if isinstance(define, d.Define) and not define.parameters else e


def _invariants(
    s: Scope, node: t.Node, fixed: Collection[t.Word], seen: set[d.Define]
) -> Iterator[t.Node]:
    of, meaning = s.unit.checked.types.get(node), s.meaning(node)
    is_value = isinstance(node, t.Expr) and of is not Basic.PENDING and not isinstance(of, Many)
    if is_value and _is_closed(s, node, fixed) and _loops(s, node, set()):
        yield node
        return
    if isinstance(meaning, d.Define) and meaning not in seen:
        seen.add(meaning)
        yield from _invariants(s, meaning.value, fixed, seen)
    for child in t.children(node):
        yield from _invariants(s, child, fixed, seen)


def _is_closed(s: Scope, e: t.Node, fixed: Collection[t.Word]) -> bool:
    nodes = set(t.walk(e))
    for node in nodes:
        match s.meaning(node):
            case Local(word) if word not in nodes and word not in fixed:
                return False
            case Builtin("this"):
                return False
            case d.Define(parameters=[_, *_]) if isinstance(node, t.Name):  # `previous`
                return False
    return True


def _loops(s: Scope, e: t.Node, seen: set[d.Define]) -> bool:
    for node in t.walk(e):
        meaning = s.meaning(node)
        if isinstance(node, t.Can | t.Comprehension | t.Ranked) or meaning in _LOOPING:
            return True
        if isinstance(meaning, d.Define) and meaning not in seen:
            seen.add(meaning)
            if _loops(s, meaning.value, seen):
                return True
    return False
