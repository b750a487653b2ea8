"""Expressions that give several values.

A list lowers to a loop that feeds its consumer, whose code is written once. It is stored only
when it must be indexed, named, or kept from the statements that walk it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager

from attrs import frozen

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Builtin, Everything, Local, Trait
from ....dsl.types import Basic, Type, item_type
from ...program.layout import LIST_LIMIT, NONE, SPARE
from ..emit.operands import Val
from ..emit.scope import Held, Scope
from ..library import piles, zones
from . import builtins, places, scalars

_TOO_LONG = f"this list would have more than {LIST_LIMIT:,} items"
_TOO_MANY = "too many long lists are in use here at once"


@frozen
class Row:
    """A list whose items can be had by index. No statement can change a `stable` one."""

    length: Val
    item: Callable[[Val], Val]
    stable: bool = True

    @contextmanager
    def each(self) -> Iterator[Val]:
        with self.length.b.count(self.length) as index:
            yield self.item(index)


def _run(s: Scope, first: Val | int, length: Val | int) -> Row:
    return Row(s.b.val(length), lambda index: index + first)


def _constants(s: Scope, values: Sequence[int]) -> Row:
    return Row(s.b.val(len(values)), lambda index: s.b.lookup(values, index))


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


def direct(s: Scope, e: t.Expr) -> Row | None:
    """The list by index, if that needs no loop."""
    if s.type(e) is Basic.ZONE:
        return cards_of(s, scalars.needed(s, e))
    match e:
        case t.Range():
            low, high = scalars.evaluate(s, e.low), scalars.evaluate(s, e.high)
            items = _run(s, low, (high - low + 1).greatest(0))
            return Row(items.length, lambda i: items.item(i).within(low.low, high.high))
        case t.ListOf():
            return _written(s, e)
        case t.Name() | t.Member() | t.Call():
            return _named(s, e)
    return None


def _written(s: Scope, e: t.ListOf) -> Row:
    values = [scalars.evaluate(s, item, item_type(s.type(e))) for item in e.items]
    if all(value.constant is not None for value in values):
        return _constants(s, [value.low for value in values])
    start = reserve(s, len(values))
    for index, value in enumerate(values):
        s.b.store(s.memory.held, start + index, value)
    low, high = min(value.low for value in values), max(value.high for value in values)
    return of_held(s, Held(start, s.b.val(len(values)), low, high))


def _named(s: Scope, e: t.Name | t.Member | t.Call) -> Row | None:
    unit = s.unit
    match meaning := s.meaning(e):
        case Local(word):
            held = s.names[word]
            assert isinstance(held, Held)
            return of_held(s, held)
        case Everything(count):
            return _run(s, 0, count)
        case Trait(name):
            return _constants(s, [kind for kind, tagged in enumerate(unit.traits[name]) if tagged])
        case d.Zone():
            group = unit.groups[meaning]
            return _run(s, places.owner(s, e) * group.each + group.first, group.each)
        case d.Variable():
            return _of_variable(s, e)
        case d.Define() if not isinstance(meaning.value, t.Comprehension):
            return direct(scalars.inside(s, e, meaning), meaning.value)
        case Builtin("top") if isinstance(e, t.Call):
            return cards_of(s, scalars.needed(s, e.args[0]), scalars.evaluate(s, e.args[1]))
        case Builtin("seats"):
            return _run(s, 0, unit.players)
        case Builtin("players") if not unit.eliminates:
            return _run(s, 0, unit.players)
        case Builtin("kinds"):
            return _run(s, 0, unit.totals[Basic.KIND])
        case Builtin("cards"):
            return _run(s, 0, unit.totals[Basic.CARD])
    return None


def _of_variable(s: Scope, e: t.Expr) -> Row:
    place = places.cell(s, e)
    assert place is not None
    variable, first = place.variable, place.index
    length = s.b.val(variable.each)
    if variable.capacity is not None:
        first, length = first + 1, places.length(s, place)

    def item(index: Val) -> Val:
        return s.b.load(variable.cells, first + index).within(variable.low, variable.high)

    return Row(length, item, stable=False)


def row(s: Scope, e: t.Expr) -> Row:
    return direct(s, e) or of_held(s, hold(s, e))


@contextmanager
def each(s: Scope, e: t.Expr, wanted: Type | None = None) -> Iterator[Val]:
    """Runs for each item. The code within must leave the list as it is."""
    with s.temporaries(), ExitStack() as loops:
        with s.b.at(e.span):
            item = loops.enter_context(_each(s, e))
        yield scalars.coerced(s, item, item_type(s.type(e)), wanted)


def _each(s: Scope, e: t.Expr) -> AbstractContextManager[Val]:
    meaning = s.meaning(e)
    if isinstance(meaning, d.Define) and s.type(e) is not Basic.ZONE:
        return each(scalars.inside(s, e, meaning), meaning.value, item_type(s.type(e)))
    if (items := direct(s, e)) is not None:
        return items.each()
    if isinstance(e, t.Comprehension):
        return _comprehended(s, e)
    if isinstance(e, t.Binary) and e.operator != "+":
        return _round_the_table(s, e)
    if meaning in (Builtin("players"), Builtin("others")):
        return _seats_in(s, e)
    return of_held(s, hold(s, e)).each()


@contextmanager
def bound(s: Scope, binder: t.Binder) -> Iterator[Val]:
    """Runs for each item that passes the binder's `where`, with its name bound."""
    with each(s, binder.domain) as item:
        s.names[binder.name] = item
        passes = s.b.val(True) if binder.where is None else scalars.evaluate(s, binder.where)
        with s.b.if_(passes):
            yield item


@contextmanager
def _comprehended(s: Scope, e: t.Comprehension) -> Iterator[Val]:
    with ExitStack() as loops:
        for binder in e.binders:
            loops.enter_context(bound(s, binder))
        yield scalars.evaluate(s, e.item)


@contextmanager
def _seats_in(s: Scope, e: t.Expr) -> Iterator[Val]:
    with s.b.count(s.unit.players) as seat, s.b.if_(contains(s, e, seat, Basic.PLAYER)):
        yield seat


def seat_from(s: Scope, seat: Val, steps: Val) -> Val:
    """The seat that is so many on in the direction of play; at most once round, either way."""
    players = s.unit.players
    if s.unit.reverses:
        steps = s.b.select(s.b.load(s.memory.clockwise), lambda: steps, lambda: 0 - steps)
    return s.b.lookup([n % players for n in range(3 * players)], seat + steps + players)


@contextmanager
def _round_the_table(s: Scope, e: t.Binary) -> Iterator[Val]:
    origin = scalars.needed(s, e.right)
    with s.b.count(s.unit.players) as step:
        steps = step if e.operator == "starting with" else step + 1
        seat = seat_from(s, origin, 0 - steps if e.operator == "before" else steps)
        with s.b.if_(contains(s, e.left, seat, Basic.PLAYER)):
            yield seat


def reserve(s: Scope, words: Val | int) -> Val:
    """Takes that many held values, and gives where they start."""
    start, size = s.frame.free, s.memory.held.size
    end = start + words
    s.b.fault_if(end > _ceiling(s), _TOO_MANY)
    s.frame.free = end.within(0, size)
    return start


def _ceiling(s: Scope) -> Val:
    """The game's own lists must stay clear of the spare ones."""
    return s.b.select(s.frame.free < SPARE, lambda: SPARE - 1, lambda: s.memory.held.size)


class Collector:
    """Builds a held list. The loops that feed it hold their own values beyond its room."""

    def __init__(self, s: Scope) -> None:
        self._s = s
        self._start = s.frame.free
        self._length = s.b.variable(0, 0, LIST_LIMIT)
        self._ceiling = _ceiling(s)
        self._outer = max(s.b.repetitions, 1)
        self._most = 0
        self._bounds: list[int] = []
        room, self._give_room = s.b.later()
        s.frame.free = (self._start + room.within(0, LIST_LIMIT)).least(self._ceiling - 1)

    def so_far(self) -> Held:
        length = self._length.within(0, self._most or LIST_LIMIT)
        return Held(self._start, length, min(self._bounds or [0]), max(self._bounds or [0]))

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

    def finish(self) -> Held:
        self._give_room(min(self._most, LIST_LIMIT))
        held = self.so_far()
        self._s.frame.free = (self._start + held.length).within(0, self._s.memory.held.size)
        return held


def hold(s: Scope, e: t.Expr, wanted: Type | None = None) -> Held:
    """A copy of the list, or a list of the one value. It lasts until the temporaries end."""
    collector = Collector(s)
    _collect(s, e, wanted or item_type(s.type(e)), collector)
    return collector.finish()


def _collect(s: Scope, e: t.Expr, wanted: Type | None, collector: Collector) -> None:
    match e:
        case _ if item_type(s.type(e)) is None:
            collector.add(scalars.needed(s, e, wanted))
        case t.Binary(operator="+"):
            _collect(s, e.left, wanted, collector)
            _collect(s, e.right, wanted, collector)
        case t.Conditional():
            with s.b.if_(scalars.evaluate(s, e.condition)) as branches:
                _collect(s, e.then, wanted, collector)
                branches.otherwise()
                _collect(s, e.otherwise, wanted, collector)
        case t.Call() if s.meaning(e) == Builtin("distinct"):
            with each(s, e.args[0], item_type(s.type(e))) as item:
                collector.add(item, once=True)
        case _:
            with each(s, e, wanted) as item:
                collector.add(item)


def hold_bound(s: Scope, binder: t.Binder) -> Held:
    collector = Collector(s)
    with bound(s, binder) as item:
        collector.add(item)
    return collector.finish()


def contains(s: Scope, e: t.Expr, value: Val, of: Type) -> Val:
    b, items, meaning = s.b, item_type(s.type(e)), s.meaning(e)
    if s.type(e) is Basic.ZONE:
        zone = scalars.needed(s, e)
        if of is not Basic.CARD:
            return builtins.count_in_zone(s, zone, value) > 0
        return _unless_none(value, lambda card: b.load(s.memory.where, card).eq(zone))
    if of is Basic.CARD and items is Basic.KIND:
        value, of = piles.kind_of(s.unit, b, value), Basic.KIND
    match e, meaning:
        case t.Range(low=low, high=high), _:
            return value.between(scalars.evaluate(s, low), scalars.evaluate(s, high))
        case t.ListOf(items=written), _:
            found = b.val(False)
            for item in written:
                found |= value.eq(scalars.evaluate(s, item, of))
            return found
        case _, d.Define() as define:
            with s.temporaries():
                return contains(scalars.inside(s, e, define), define.value, value, of)
        case _, d.Zone() as declared:
            group = s.unit.groups[declared]
            first = places.owner(s, e) * group.each + group.first
            return value.between(first, first + (group.each - 1))
        case _, Trait(name):
            return _unless_none(value, lambda kind: b.lookup(s.unit.traits[name], kind))
        case _, Builtin("seats"):
            return value.ne(NONE)
        case _, Builtin("players" | "others" as name):
            still_in = _unless_none(value, lambda seat: scalars.is_out(s, seat).negated())
            return still_in if name == "players" else still_in & value.ne(s.actor())
    result = b.variable(False, 0, 1)
    with b.block() as done, each(s, e, of) as candidate, b.if_(candidate.eq(value)):
        result.set(True)
        done.leave()
    return result


def _unless_none(value: Val, test: Callable[[Val], Val]) -> Val:
    return value.b.select(value.eq(NONE), lambda: False, lambda: test(value.within(0, value.high)))
