"""Lists as the machine has them: rows that can be indexed, and the held values that store them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from attrs import frozen

from ...program.layout import LIST_LIMIT, NONE, SPARE
from ..emit.operands import Val
from ..emit.scope import Held, Scope
from ..library import zones

_TOO_LONG = f"this list would have more than {LIST_LIMIT:,} items"
_TOO_MANY = "too many long lists are in use here at once"


@frozen
class Row:
    """A list whose items can be had by index. No statement can change a `stable` one.

    `finder` is a short cut for `find`.
    """

    length: Val
    item: Callable[[Val], Val]
    stable: bool = True
    finder: Callable[[Val], Val] | None = None

    @contextmanager
    def each(self) -> Iterator[Val]:
        with self.length.b.count(self.length) as index:
            yield self.item(index)

    def at(self, index: Val) -> Val:
        """For an index that is known to be in range."""
        return self.item(index.within(0, max(self.length.high - 1, 0)))

    def find(self, value: Val) -> Val:
        """Where it first stands, or NONE."""
        b, last = self.length.b, max(self.length.high - 1, 0)
        if self.finder is not None:
            return self.finder(value).within(NONE, last)
        found = b.variable(NONE, NONE, last)
        with b.block() as done, b.count(self.length) as index, b.if_(self.item(index).eq(value)):
            found.set(index)
            done.leave()
        return found


def run(s: Scope, first: Val | int, length: Val | int) -> Row:
    start, size = s.b.val(first), s.b.val(length)

    def find(value: Val) -> Val:
        is_in = (value >= start) & (value < start + size)
        return s.b.select(is_in, lambda: value - start, lambda: NONE)

    return Row(size, lambda index: index + first, finder=find)


def fixed(s: Scope, values: Sequence[int]) -> Row:
    def find(value: Val) -> Val:
        if value.constant is None:
            return Row(s.b.val(len(values)), lambda index: s.b.lookup(values, index)).find(value)
        return s.b.val(values.index(value.constant) if value.constant in values else NONE)

    return Row(s.b.val(len(values)), lambda index: s.b.lookup(values, index), finder=find)


def of_held(s: Scope, held: Held) -> Row:
    def item(index: Val) -> Val:
        return s.b.load(s.memory.held, held.start + index).within(held.low, held.high)

    return Row(held.length, item)


def cards_of(s: Scope, zone: Val, most: Val | None = None) -> Row:
    """A zone's cards in its own order or, if `most` is given, that many from the top."""
    b = s.b
    first, count = zones.start(s.unit, b, zone), zones.size(s.unit, b, zone)
    from_top = zones.ordered(s.unit, b, zone) if most is None else b.val(True)
    origin = b.select(from_top, lambda: first + count - 1, lambda: first)

    def item(index: Val) -> Val:
        address = b.select(from_top, lambda: origin - index, lambda: origin + index)
        return b.load(s.memory.slots, address)

    return Row(count if most is None else count.least(most).greatest(0), item, stable=False)


def reserve(s: Scope, words: Val | int) -> Val:
    """Takes that many held values, and gives where they start."""
    start, size = s.frame.free, s.memory.held.size
    end = start + words
    s.b.fault_if(end > _ceiling(s), _TOO_MANY)
    s.frame.free = end.within(0, size)
    return start


def copied(s: Scope, items: Row) -> Held:
    collector = Collector(s)
    collector.extend(items)
    return collector.finish()


def _ceiling(s: Scope) -> Val:
    """The game's own lists must stay clear of the spare ones."""
    return s.b.select(s.frame.free < SPARE, lambda: SPARE - 1, lambda: s.memory.held.size)


class Collector:
    """Builds a held list. The loops that feed it hold their own values beyond its room.

    One that `outlasts` a halt is cleared first, as all its room is then a part of the state.
    """

    def __init__(self, s: Scope, *, outlasts: bool = False) -> None:
        self._s = s
        self._start = s.frame.free
        self._length = s.b.variable(0, 0, LIST_LIMIT)
        self._ceiling = _ceiling(s)
        self._outer = max(s.b.repetitions, 1)
        self._most = 0
        self._bounds: list[int] = []
        room, self._give_room = s.b.later()
        s.frame.free = (self._start + room.within(0, LIST_LIMIT)).least(self._ceiling - 1)
        if outlasts:
            with s.b.count((s.frame.free - self._start).within(0, LIST_LIMIT)) as index:
                s.b.store(s.memory.held, self._start + index, 0)

    def so_far(self) -> Held:
        length = self._length.within(0, self._most or LIST_LIMIT)
        return Held(self._start, length, min(self._bounds or [0]), max(self._bounds or [0]))

    def open_ended(self, low: int, high: int, most: int = LIST_LIMIT) -> Held:
        """The list, for code that comes before what adds to it."""
        return Held(self._start, self._length.within(0, min(most, LIST_LIMIT)), low, high)

    def add(self, item: Val, *, once: bool = False) -> None:
        b = self._s.b
        self._most += b.repetitions // self._outer
        self._bounds += [item.low, item.high]
        with b.block() as skip:
            if once:
                with of_held(self._s, self.so_far()).each() as earlier:
                    skip.leave_if(earlier.eq(item))
            address = self._start + self._length
            b.fault_if(self._length.eq(LIST_LIMIT), _TOO_LONG)
            b.fault_if(address >= self._ceiling, _TOO_MANY)
            b.store(self._s.memory.held, address, item)
            self._length.set(self._length + 1)

    def extend(self, items: Row) -> None:
        with items.each() as item:
            self.add(item)

    def replace(self, items: Row) -> None:
        most = max(self._most, items.length.high)
        self._length.set(0)
        self.extend(items)
        self._most = most

    def finish(self) -> Held:
        self._give_room(min(self._most, LIST_LIMIT))
        held = self.so_far()
        self._s.frame.free = (self._start + held.length).within(0, self._s.memory.held.size)
        return held


class Remaining:
    """A copy of a list, from which each item can be struck once."""

    def __init__(self, s: Scope, items: Row) -> None:
        self._s = s
        self._held = copied(s, items)
        self._length = s.b.variable(self._held.length, 0, self._held.length.high)

    def strike(self, value: Val) -> Val:
        """Gives whether it was there."""
        s, b, start = self._s, self._s.b, self._held.start
        left = of_held(s, Held(start, self._length, self._held.low, self._held.high))
        place = left.find(value)
        with b.if_(place.ne(NONE)):
            self._length.set(self._length - 1)
            b.store(s.memory.held, start + place, b.load(s.memory.held, start + self._length))
        return place.ne(NONE)
