"""What is the same for every candidate of a move is worked out once, when it is first needed."""

from collections.abc import Callable, Iterable, Iterator

from attrs import evolve

from ....dsl.builtins import OF_BOARDS
from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Builtin, Local
from ....dsl.types import Basic, Many
from ..emit.operands import Val
from ..emit.scope import Scope

_LOOPING = {Builtin(name) for name in (*OF_BOARDS, "distinct", "sum", "position")} - {
    Builtin("step")
}


def remembering(s: Scope, parts: Iterable[t.Node]) -> Scope:
    """The scope in which to list moves, where nothing changes the state."""
    seen: set[d.Define] = set()
    keys = dict.fromkeys(_key(s, e) for part in parts for e in _invariants(s, part, seen))
    return evolve(s, memo={key: (s.b.variable(False, 0, 1), s.b.variable(0)) for key in keys})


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


def _invariants(s: Scope, node: t.Node, seen: set[d.Define]) -> Iterator[t.Node]:
    of, meaning = s.unit.checked.types.get(node), s.meaning(node)
    is_value = isinstance(node, t.Expr) and of is not Basic.PENDING and not isinstance(of, Many)
    if is_value and _is_closed(s, node) and _loops(s, node, set()):
        yield node
        return
    if isinstance(meaning, d.Define) and meaning not in seen:
        seen.add(meaning)
        yield from _invariants(s, meaning.value, seen)
    for child in t.children(node):
        yield from _invariants(s, child, seen)


def _is_closed(s: Scope, e: t.Node) -> bool:
    nodes = set(t.walk(e))
    for node in nodes:
        match s.meaning(node):
            case Local(word) if word not in nodes:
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
