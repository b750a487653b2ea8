"""Expressions that give several values.

A list lowers to a loop that feeds its consumer, whose code is written once. It is stored only
when it must be indexed, named, or kept from the statements that walk it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from itertools import accumulate

from attrs import evolve

from ....dsl.builtins import OF_BOARDS
from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Builtin, Constant, Everything, Local, Trait
from ....dsl.types import PLAYERS, Basic, Type, is_nested, item_type
from ...program.layout import NONE
from ..emit.operands import Val
from ..emit.scope import Binding, Held, Scope
from ..library import piles
from . import boards, definitions, nested, order, places, rows, scalars, tables
from .rows import Collector, Remaining, Row, cards_of, of_held


def direct(s: Scope, e: t.Expr) -> Row | None:
    """The list by index, if that needs no loop."""
    if s.type(e) is Basic.ZONE:
        return cards_of(s, scalars.needed(s, e))
    match e:
        case _ if is_nested(s.type(e)):
            return None
        case t.Range():
            low, high = scalars.evaluate(s, e.low), scalars.evaluate(s, e.high)
            items = rows.run(s, low, (high - low + 1).greatest(0))
            return evolve(items, item=lambda i: items.item(i).within(low.low, high.high))
        case t.Binary(operator="after" | "before" | "starting with") if s.type(e) != PLAYERS:
            return order.turned(s, e)
        case t.Ranked():
            held = order.ranked(s, e)
            assert isinstance(held, Held)
            return of_held(s, held)
        case t.Index():
            return of_held(s, nested.one_of(s, e.owner, scalars.evaluate(s, e.indices[0])))
        case t.ListOf():
            return _written(s, e)
        case t.Name() | t.Member() | t.Call():
            return _named(s, e)
    return tables.row(s, e)


def _written(s: Scope, e: t.ListOf) -> Row:
    values = [scalars.evaluate(s, item, item_type(s.type(e))) for item in e.items]
    if all(value.constant is not None for value in values):
        return rows.fixed(s, [value.low for value in values])
    start = rows.reserve(s, len(values))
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
        case Everything():
            return rows.run(s, 0, unit.bounds(item_type(s.type(e)) or Basic.NUMBER)[1] + 1)
        case Trait(name) if isinstance(e, t.Member):
            return _of_attribute(s, unit.lists[name], scalars.needed(s, e.owner, Basic.KIND))
        case Trait(name):
            return rows.fixed(s, [kind for kind, tagged in enumerate(unit.traits[name]) if tagged])
        case d.Zone():
            group = unit.groups[meaning]
            return rows.run(s, places.owner(s, e) * group.each + group.first, group.each)
        case d.Variable():
            return _of_variable(s, e)
        case d.Define() if meaning in unit.checked.recursive:
            return of_held(s, definitions.items(s, e, meaning))
        case d.Define() if not isinstance(meaning.value, t.Comprehension | t.With):
            return direct(definitions.inside(s, e), meaning.value)
        case Builtin("top") if isinstance(e, t.Call):
            return cards_of(s, scalars.needed(s, e.args[0]), scalars.evaluate(s, e.args[1]))
        case Builtin("seats"):
            return rows.run(s, 0, unit.players)
        case Builtin("players") if not unit.eliminates:
            return rows.run(s, 0, unit.players)
        case Builtin("kinds"):
            return rows.run(s, 0, unit.totals[Basic.KIND])
        case Builtin("cards"):
            return rows.run(s, 0, unit.totals[Basic.CARD])
        case Builtin(name) if isinstance(e, t.Call):
            single = nested.of_function(s, name, e)
            return order.of_function(s, name, e) if single is None else of_held(s, single)
        case Builtin(name) if name in boards.DIRECTIONS:
            return rows.fixed(s, boards.DIRECTIONS[name])
    return None


def _of_attribute(s: Scope, by_kind: Sequence[Sequence[int]], kind: Val) -> Row:
    flat, lengths = [item for items in by_kind for item in items], [*map(len, by_kind)]
    first = s.b.lookup([0, *accumulate(lengths)], kind)
    return Row(s.b.lookup(lengths, kind), lambda index: s.b.lookup(flat, first + index))


def has_no_repeats(s: Scope, e: t.Expr) -> bool:
    """Whether it plainly has no item twice."""
    meaning = s.meaning(e)
    match e, meaning:
        case _, d.Define() if (body := definitions.body_of(s, e)) is not None:
            return has_no_repeats(s, body)
        case t.Comprehension(item=item, binders=[binder]), _:
            return s.meaning(item) == Local(binder.name) and has_no_repeats(s, binder.domain)
        case t.Conditional(then=then, otherwise=otherwise), _:
            return has_no_repeats(s, then) and has_no_repeats(s, otherwise)
        case t.ListOf(items=items), _:
            members = {it for it in map(s.meaning, items) if isinstance(it, Constant)}
            return len(members) == len(items)
        case t.Call(args=[_, ways, *times]), Builtin("steps"):
            goes = all(isinstance(it, t.Number) and it.value != 0 for it in times)
            return goes and has_no_repeats(s, ways)
        case t.Call(), Builtin("neighbours" | "ray" | "reachable" | "between" | "distinct"):
            return True
    is_whole = isinstance(e, t.Name) and isinstance(meaning, Builtin | Everything | Trait)
    return is_whole or isinstance(meaning, d.Zone) or isinstance(e, t.Range)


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


def row(s: Scope, e: t.Expr, wanted: Type | None = None) -> Row:
    """The list by index. Lists that are joined are not copied for that."""
    of = item_type(s.type(e))
    if (body := definitions.body_of(s, e)) is not None:
        items = row(definitions.inside(s, e), body, of)
    elif isinstance(e, t.Binary) and e.operator == "+":
        items = tables.row(s, e) or order.joined(s, row(s, e.left, of), row(s, e.right, of))
    else:
        items = direct(s, e) or of_held(s, hold(s, e))
    if of is not Basic.CARD or wanted is not Basic.KIND:
        return items
    return Row(items.length, lambda n: scalars.coerced(s, items.item(n), of, wanted), items.stable)


@contextmanager
def each(s: Scope, e: t.Expr, wanted: Type | None = None) -> Iterator[Val]:
    """Runs for each item, or with the length of each inner list. The code within must leave the
    list as it is."""
    if is_nested(s.type(e)):
        with nested.each(s, e) as inner:
            yield inner.length
        return
    with s.temporaries(), ExitStack() as loops:
        with s.b.at(e.span):
            item = loops.enter_context(_each(s, e))
        yield scalars.coerced(s, item, item_type(s.type(e)), wanted)


def _each(s: Scope, e: t.Expr) -> AbstractContextManager[Val]:
    meaning = s.meaning(e)
    if s.type(e) is not Basic.ZONE and (body := definitions.body_of(s, e)) is not None:
        return each(definitions.inside(s, e), body, item_type(s.type(e)))
    if isinstance(e, t.Call) and isinstance(meaning, Builtin) and meaning.name in OF_BOARDS:
        return boards.each(s, meaning.name, e.args)
    if (items := direct(s, e)) is not None:
        return items.each()
    if isinstance(e, t.Comprehension):
        return _comprehended(s, e)
    if isinstance(e, t.Binary) and e.operator not in ("+", "-"):
        return _round_the_table(s, e)
    if meaning in (Builtin("players"), Builtin("others")):
        return _seats_in(s, e)
    return of_held(s, hold(s, e)).each()


@contextmanager
def bound(s: Scope, binder: t.Binder) -> Iterator[Val]:
    """Runs for each item that passes the binder's `where`, with its name bound. A player cannot
    choose a cell that is `none`."""
    domain = binder.domain
    with s.temporaries(), ExitStack() as nest:
        taken = [Remaining(s, of_held(s, held)) for it, held in s.left_out if it is binder]
        item: Binding
        if is_nested(s.type(domain)):
            item = nest.enter_context(nested.each(s, domain))
        else:
            item = nest.enter_context(each(s, domain))
            if binder in s.unit.cell_choices:
                nest.enter_context(s.b.if_(item.ne(NONE)))
                item = item.within(0, item.high)
        s.names[binder.name] = item
        for remaining in taken:
            assert isinstance(item, Val)
            nest.enter_context(s.b.if_(remaining.strike(item).negated()))
        passes = s.b.val(True) if binder.where is None else scalars.evaluate(s, binder.where)
        with s.b.if_(passes):
            yield item if isinstance(item, Val) else item.length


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
        case t.Binary(operator="-"):
            _collect_all_but(s, e, wanted, collector)
        case t.With():
            with s.temporaries():
                _collect(definitions.inside(s, e), e.rest, wanted, collector)
        case t.Conditional():
            with s.b.if_(scalars.evaluate(s, e.condition)) as branches:
                _collect(s, e.then, wanted, collector)
                branches.otherwise()
                _collect(s, e.otherwise, wanted, collector)
        case _ if is_nested(s.type(e)):
            nested.collect(s, e, collector)
        case t.Call() if s.meaning(e) == Builtin("distinct"):
            with each(s, e.args[0], item_type(s.type(e))) as item:
                collector.add(item, once=True)
        case _:
            with each(s, e, wanted) as item:
                collector.add(item)


def _collect_all_but(s: Scope, e: t.Binary, wanted: Type | None, collector: Collector) -> None:
    of, struck = item_type(s.type(e.left)), item_type(s.type(e.right))
    with s.temporaries():
        remaining = Remaining(s, row(s, e.right, of))
        with each(s, e.left) as item:
            was_there = remaining.strike(scalars.coerced(s, item, of, struck))
            with s.b.if_(was_there.negated()):
                collector.add(scalars.coerced(s, item, of, wanted))


def parts(e: t.Expr) -> list[t.Expr]:
    """The lists that `+` joins."""
    is_join = isinstance(e, t.Binary) and e.operator == "+"
    return [*parts(e.left), *parts(e.right)] if isinstance(e, t.Binary) and is_join else [e]


def hold_bound(s: Scope, binder: t.Binder) -> Held:
    collector = Collector(s)
    with bound(s, binder) as item:
        if isinstance(inner := s.names[binder.name], Held):
            nested.add(s, collector, inner)
        else:
            collector.add(item)
    return collector.finish()


def contains(s: Scope, e: t.Expr, value: Val, of: Type) -> Val:
    b, items, meaning = s.b, item_type(s.type(e)), s.meaning(e)
    if s.type(e) is Basic.ZONE:
        zone = scalars.needed(s, e)
        if of is not Basic.CARD:
            cards = cards_of(s, zone)
            kinds = Row(cards.length, lambda index: b.load(s.memory.kind, cards.item(index)))
            return kinds.find(value).ne(NONE)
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
        case _ if (body := definitions.body_of(s, e)) is not None:
            with s.temporaries():
                return contains(definitions.inside(s, e), body, value, of)
        case t.Comprehension(binders=[binder]) as made, _ if items == of and _gives_its_last(
            s, made
        ):
            return _among(s, binder, value, of)
        case t.Conditional(condition=condition, then=then, otherwise=otherwise), _:
            return b.select(
                scalars.evaluate(s, condition),
                lambda: contains(s, then, value, of),
                lambda: contains(s, otherwise, value, of),
            )
        case t.Call(args=args), Builtin("ray"):
            return boards.on_ray(s, args, value)
        case _, Everything():
            return value.ne(NONE)
        case _, d.Zone() as declared:
            group = s.unit.groups[declared]
            first = places.owner(s, e) * group.each + group.first
            return value.between(first, first + (group.each - 1))
        case t.Name(), Trait(name):
            return _unless_none(value, lambda kind: b.lookup(s.unit.traits[name], kind))
        case _, Builtin("seats"):
            return value.ne(NONE)
        case _, Builtin("players" | "others" as name):
            still_in = _unless_none(value, lambda seat: scalars.is_out(s, seat).negated())
            return still_in if name == "players" else still_in & value.ne(s.actor())
    if items == of and (table := tables.row(s, e)) is not None:
        return table.find(value).ne(NONE)
    if isinstance(e, t.Binary) and e.operator == "+":
        left, right = (partial(contains, s, it, value, of) for it in (e.left, e.right))
        return b.select(left(), lambda: True, right)
    result = b.variable(False, 0, 1)
    with b.block() as done, ExitStack() as loops:
        if isinstance(e, t.Comprehension) and items == of and _gives_its_last(s, e):
            for binder in e.binders[:-1]:
                loops.enter_context(bound(s, binder))
            result.set(_among(s, e.binders[-1], value, of))
            done.leave_if(result)
        else:
            with each(s, e, of) as candidate, b.if_(candidate.eq(value)):
                result.set(True)
                done.leave()
    return result


def _gives_its_last(s: Scope, e: t.Comprehension) -> bool:
    """Whether its items are those of its last list, as they are."""
    return s.meaning(e.item) == Local(e.binders[-1].name)


def _among(s: Scope, binder: t.Binder, value: Val, of: Type) -> Val:
    is_there = contains(s, binder.domain, value, of)
    return s.b.select(is_there, lambda: _meets(s, binder, value), lambda: False)


def _meets(s: Scope, binder: t.Binder, item: Val) -> Val:
    s.names[binder.name] = item
    return s.b.val(True) if binder.where is None else scalars.evaluate(s, binder.where)


def _unless_none(value: Val, test: Callable[[Val], Val]) -> Val:
    return value.b.select(value.eq(NONE), lambda: False, lambda: test(value.within(0, value.high)))
