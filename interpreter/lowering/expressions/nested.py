"""Lists of lists. One that is held has the length of each inner list, and then its items."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Builtin, Local
from ....dsl.types import Basic, Many, Type
from ...program.layout import LIST_LIMIT
from ..emit.operands import Val
from ..emit.scope import Held, Scope
from . import definitions, lists, order, rows, scalars
from .rows import Collector, Row, of_held


def _inner(s: Scope, e: t.Expr) -> Type:
    outer = s.type(e)
    assert isinstance(outer, Many) and isinstance(outer.item, Many)
    return outer.item.item


@contextmanager
def each(s: Scope, e: t.Expr) -> Iterator[Held]:
    meaning = s.meaning(e)
    with s.temporaries(), ExitStack() as loops:
        if (body := definitions.body_of(s, e)) is not None:
            yield loops.enter_context(each(definitions.inside(s, e), body))
        elif isinstance(e, t.Comprehension):
            for binder in e.binders:
                loops.enter_context(lists.bound(s, binder))
            yield lists.hold(s, e.item)
        elif isinstance(e, t.Call) and meaning == Builtin("subsets"):
            pool, size = of_held(s, lists.hold(s, e.args[0])), e.args[1]
            ends = (size.low, size.high) if isinstance(size, t.Range) else (size, size)
            yield loops.enter_context(subsets(s, pool, *(scalars.evaluate(s, it) for it in ends)))
        else:
            held = s.names[meaning.word] if isinstance(meaning, Local) else lists.hold(s, e)
            assert isinstance(held, Held)
            yield loops.enter_context(of_flat(s, held, _inner(s, e)))


@contextmanager
def of_flat(s: Scope, held: Held, item: Type) -> Iterator[Held]:
    b, (low, high) = s.b, s.unit.bounds(item)
    at = b.variable(0, 0, LIST_LIMIT)
    with b.loop(most=held.length.high) as end:
        end.leave_unless(at < held.length)
        length = b.load(s.memory.held, held.start + at).within(0, min(held.high, held.length.high))
        start = held.start + at + 1
        at.set(at + length + 1)
        yield Held(start, length, max(low, held.low), min(high, held.high))


def add(s: Scope, collector: Collector, inner: Held) -> None:
    collector.add(inner.length)
    collector.extend(of_held(s, inner))


def collect(s: Scope, e: t.Expr, collector: Collector) -> None:
    if isinstance(e, t.ListOf):
        for item in e.items:
            with s.temporaries():
                add(s, collector, lists.hold(s, item, _inner(s, e)))
    else:
        with each(s, e) as inner:
            add(s, collector, inner)


def one_of(s: Scope, e: t.Expr, index: Val | None) -> Held:
    """The inner list at an index, or else the last."""
    b, kept = s.b, order.Keeper(s, Many(_inner(s, e)))
    seen = b.variable(0)
    with b.block() as done:
        with each(s, e) as inner:
            with b.if_(b.val(True) if index is None else seen.eq(index)):
                kept.keep(inner)
                done.leave_if(b.val(index is not None))
            seen.set(seen + 1)
        message = "there is no item {} among {}; items count from 0"
        missing = seen.eq(0) if index is None else b.val(True)
        b.fault_if(
            missing, message, (0 if index is None else index, Basic.NUMBER), (seen, Basic.NUMBER)
        )
    held = kept.finish()
    assert isinstance(held, Held)
    return held


def of_function(s: Scope, name: str, e: t.Call) -> Held | None:
    """The list that a built-in function singles out from several."""
    if name in ("first", "last") and len(e.args) == 1:
        return one_of(s, e.args[0], s.b.val(0) if name == "first" else None)
    if name not in ("min", "max"):
        return None
    best = order.Best(s, s.type(e), None, highest=name == "max")
    for argument in e.args:
        with s.temporaries(), ExitStack() as loop:
            inner = lists.hold(s, argument) if e.args[1:] else loop.enter_context(each(s, argument))
            best.offer(inner, inner)
    held = best.finish(name)
    assert isinstance(held, Held)
    return held


@contextmanager
def subsets(s: Scope, pool: Row, fewest: Val, most: Val) -> Iterator[Held]:
    """The smallest first, each in the order of the pool."""
    b, held, total = s.b, s.memory.held, pool.length
    fewest, most = fewest.greatest(0), most.least(total).greatest(-1)
    places, chosen = rows.reserve(s, most + 1), rows.reserve(s, most + 1)
    with b.count(most - fewest + 1) as more:
        size = (more + fewest).within(0, max(most.high, 0))
        with b.count(size) as index:
            b.store(held, places + index, index)
        # The first of the places that have moved on.
        moved = b.variable(0, -1, size.high)
        with b.loop(most=2 ** min(total.high, 32)) as end:
            with b.count(size - moved) as index:
                item = pool.at(b.load(held, places + moved + index))
                b.store(held, chosen + moved + index, item)
            with s.temporaries():
                yield Held(chosen, size, item.low, item.high)
            moved.set(size - 1)
            with b.block() as found:
                with b.count(size):
                    found.leave_if(b.load(held, places + moved) < total - size + moved)
                    moved.set(moved - 1)
                end.leave()
            first = b.load(held, places + moved).within(0, total.high) + 1
            with b.count(size - moved) as index:
                b.store(held, places + moved + index, first + index)
