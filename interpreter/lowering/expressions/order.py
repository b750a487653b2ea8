"""The order of lists: comparing, sorting and finding the best, and parts and turns of a list."""

from collections.abc import Callable

from attrs import evolve

from ....dsl.tree import nodes as t
from ....dsl.types import Basic, Many, Type, item_type
from ...program.layout import NONE
from ..emit.operands import Val
from ..emit.scope import Binding, Held, Scope
from . import lists, rows, scalars
from .rows import Collector, Row, of_held


def compared(s: Scope, one: Row, other: Row) -> Val:
    """-1, 0 or 1. The first items that differ decide, and else the longer list is the higher."""
    b = s.b
    result = b.variable(_sign(one.length, other.length), -1, 1)
    with b.block() as done, b.count(one.length.least(other.length)) as index:
        mine, theirs = one.at(index), other.at(index)
        with b.if_(mine.ne(theirs)):
            result.set(_sign(mine, theirs))
            done.leave()
    return result


def _sign(one: Val, other: Val) -> Val:
    return (one > other) - (one < other)


def _above(s: Scope, one: Binding, other: Binding) -> Val:
    if isinstance(one, Held) and isinstance(other, Held):
        return compared(s, of_held(s, one), of_held(s, other)) > 0
    assert isinstance(one, Val) and isinstance(other, Val)
    return one > other


class Keeper:
    """A place for a value or a list that outlives the loop which sets it."""

    def __init__(self, s: Scope, of: Type) -> None:
        self._s = s
        self._list = Collector(s) if isinstance(of, Many) else None
        self._value = s.b.variable(0)
        self._bounds: list[int] = []

    def keep(self, value: Binding) -> None:
        self._bounds += [value.low, value.high]
        if isinstance(value, Val):
            self._value.set(value)
        elif self._list is not None:
            self._list.replace(of_held(self._s, value))

    def like(self, value: Binding) -> Binding:
        """What is kept so far, for code that comes before `keep`."""
        low, high = min([value.low, *self._bounds]), max([value.high, *self._bounds])
        return self._list.open_ended(low, high) if self._list else self._value.within(low, high)

    def finish(self) -> Binding:
        if self._list is not None:
            return self._list.finish()
        return self._value.within(min(self._bounds), max(self._bounds))


class Best:
    """Keeps the first of the items that have the highest key, or the lowest."""

    def __init__(self, s: Scope, item: Type, key: Type | None, *, highest: bool) -> None:
        self._s, self._highest = s, highest
        self._item = Keeper(s, item)
        self._key = self._item if key is None else Keeper(s, key)
        self._found = s.b.variable(False, 0, 1)

    def offer(self, item: Binding, key: Binding) -> None:
        s, kept = self._s, self._key.like(key)
        pair = (key, kept) if self._highest else (kept, key)
        with s.b.if_(s.b.select(self._found, lambda: _above(s, *pair), lambda: True)):
            self._item.keep(item)
            if self._key is not self._item:
                self._key.keep(key)
        self._found.set(True)

    def finish(self, name: str) -> Binding:
        self._s.b.fault_if(self._found.negated(), f"`{name}` of an empty list")
        if self._key is not self._item:
            self._key.finish()
        return self._item.finish()


def ranked(s: Scope, e: t.Ranked) -> Binding:
    def key(item: Binding) -> Binding:
        s.names[e.binder.name] = item
        return scalars.bind(s, e.key, s.type(e.key))

    if e.verb == "sorted":
        return sort(s, lists.hold_bound(s, e.binder), key)
    best = Best(s, s.type(e), s.type(e.key), highest=e.verb == "best")
    with lists.bound(s, e.binder), s.temporaries():
        item = s.names[e.binder.name]
        best.offer(item, key(item))
    return best.finish(e.verb)


def natural(s: Scope, of: Type | None) -> Callable[[Val], Val]:
    """The key by which `sorted` goes: cards by their kinds, and anything else as it is."""
    return lambda item: scalars.coerced(s, item, of, Basic.KIND)


def sort(s: Scope, held: Held, key: Callable[[Val], Binding]) -> Held:
    """In place, by insertion, which keeps equal items in their order."""
    b, items = s.b, of_held(s, held)
    with b.count(held.length) as index, s.temporaries():
        item = items.item(index)
        own, place = key(item), b.variable(index, 0, index.high)
        with b.block() as settled, b.count(index), s.temporaries():
            before = items.at(place - 1)
            settled.leave_unless(_above(s, key(before), own))
            b.store(s.memory.held, held.start + place, before)
            place.set(place - 1)
        b.store(s.memory.held, held.start + place, item)
    return held


def position(s: Scope, collection: t.Expr, e: t.Expr) -> Val:
    of = item_type(s.type(collection))
    return _place(s, lists.row(s, collection, s.type(e)), scalars.evaluate(s, e, of))


def _place(s: Scope, items: Row, value: Val) -> Val:
    place = items.find(value)
    s.b.fault_if(place.eq(NONE), "this is not in that list, so it has no place there")
    return place.within(0, place.high)


def _known(place: Val, then: Callable[[], Val]) -> Val:
    return place.b.select(place.eq(NONE), lambda: NONE, then)


def part(s: Scope, items: Row, amount: Val, *, last: bool) -> Row:
    length = items.length.least(amount).greatest(0)
    if last:
        skipped = items.length - length
        return Row(length, lambda index: items.at(index + skipped), items.stable)

    def find(value: Val) -> Val:
        place = items.find(value)
        return s.b.select(place < length, lambda: place, lambda: NONE)

    return evolve(items, length=length, finder=find)


def backwards(items: Row) -> Row:
    return Row(items.length, lambda index: items.at(items.length - 1 - index), items.stable)


def turned(s: Scope, e: t.Binary) -> Row:
    """`xs starting with x`, `xs after x` and `xs before x`, which go once round the list."""
    items = lists.row(s, e.left)
    items = backwards(items) if e.operator == "before" else items
    first = _place(s, items, scalars.evaluate(s, e.right, item_type(s.type(e))))
    first += e.operator != "starting with"

    def wrapped(index: Val) -> Val:
        return s.b.select(index >= items.length, lambda: index - items.length, lambda: index)

    def find(value: Val) -> Val:
        place = items.find(value)
        return _known(place, lambda: wrapped(place + items.length - first))

    distinct = s.meaning(e.left) is not None and lists.has_no_repeats(s, e.left)
    return Row(
        items.length,
        lambda i: items.at(wrapped(i + first)),
        items.stable,
        find if distinct else None,
    )


def joined(s: Scope, one: Row, other: Row) -> Row:
    def item(index: Val) -> Val:
        return s.b.select(
            index < one.length, lambda: one.at(index), lambda: other.at(index - one.length)
        )

    def find(value: Val) -> Val:
        def in_other() -> Val:
            later = other.find(value)
            return _known(later, lambda: later + one.length)

        place = one.find(value)
        return s.b.select(place.eq(NONE), in_other, lambda: place)

    return Row(one.length + other.length, item, one.stable and other.stable, find)


def of_function(s: Scope, name: str, e: t.Call) -> Row | None:
    """The list that a built-in function of order gives."""
    match name, e.args:
        case (("first" | "last"), [collection, amount]):
            items = lists.row(s, collection)
            return part(s, items, scalars.evaluate(s, amount), last=name == "last")
        case "reversed", [collection]:
            return backwards(lists.row(s, collection))
        case "sorted", [collection]:
            key = natural(s, item_type(s.type(collection)))
            return rows.of_held(s, sort(s, lists.hold(s, collection), key))
    return None
