"""Blocks and their statements."""

from contextlib import AbstractContextManager
from typing import assert_never

from attrs import evolve

from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Builtin
from ....dsl.types import Basic, Many
from ..emit.operands import Val
from ..emit.scope import Binding, Held, Scope
from ..expressions import lists, nested, pending, rows, scalars, titles
from ..expressions.visibility import audience
from ..library import events
from . import actions, assignment, cards, choices, flow, measures, together, triggers


def body(s: Scope, statements: t.Block) -> None:
    """A block that `stop` leaves."""
    with s.b.block() as stop:
        block(evolve(s, stop=stop), statements)


def block(s: Scope, statements: t.Block) -> None:
    with s.temporaries():
        for statement in statements:
            line(s, statement)


def line(s: Scope, statement: t.Statement) -> None:
    """A list that it names stays held to the end of its block."""
    with s.b.at(statement.span):
        s.mark(statement)
        if isinstance(statement, t.Let):
            _let(s, statement.name, scalars.bind(s, statement.value, s.type(statement.name)))
        elif isinstance(statement, t.Chooses | t.Chance) and statement.body is None:
            _statement(s, statement)
        else:
            with s.temporaries():
                _statement(s, statement)


def _let(s: Scope, name: t.Word, value: Binding) -> None:
    if name in s.unit.checked.reassigned:
        assert isinstance(value, Val)
        value = s.b.variable(value, *s.unit.bounds(s.type(name)))
    s.names[name] = value


def _statement(s: Scope, statement: t.Statement) -> None:
    b = s.b
    match statement:
        case t.Assign():
            assignment.assign(s, statement)
        case t.ListEdit():
            assignment.edit_list(s, statement)
        case t.If():
            with b.if_(scalars.evaluate(s, statement.condition)) as branches:
                block(s, statement.body)
                if statement.otherwise:
                    branches.otherwise()
                    block(s, statement.otherwise)
        case t.For(binder=binder) if statement.span.start == binder.span.start:
            _loop(s, statement)  # after a comma, it ends with the `for` that it is part of
        case t.For() | t.While() | t.Repeat():
            with b.block() as end:
                _loop(evolve(s, loop=end), statement)
        case t.As():
            block(s.acting(scalars.needed(s, statement.player)), statement.body)
        case t.Together():
            together.together(s, statement)
        case t.Do(what=what) if what.card is not None:
            actions.do_block(s, what)
        case t.Do(result=name):
            value = triggers.do_effect(s, statement.what)
            if name is not None:
                _let(s, name, value.within(*s.unit.bounds(s.type(name))))
        case t.Give():
            assert s.result is not None and s.stop is not None
            s.result.set(scalars.evaluate(s, statement.value, s.type(statement)))
            s.stop.leave()
        case t.Move() | t.Deal() | t.Gather() | t.Shuffle() | t.Show() | t.Swap() | t.Pass():
            cards.handle(s, statement)
        case t.Say(text=text):
            fields, seats = scalars.holes(s, text), audience(s, statement.audience)
            events.emit(s.unit, b, "said", fields=fields, audience=seats, template=text.template)
        case t.Choose():
            actions.choose(s, statement)
        case t.Chooses():
            choices.chooses(s, statement)
        case t.Chance():
            choices.chance(s, statement)
        case t.Score():
            _score(s, statement)
        case t.Measure():
            measures.record(s, statement)
        case t.Eliminate():
            seat = scalars.needed(s, statement.player)
            with b.if_(scalars.is_out(s, seat).negated()):
                assignment.eliminate(s, seat)
                events.emit(s.unit, b, "eliminated", seat=seat)
        case t.End() | t.GoTo():
            flow.leave(s, statement)
        case t.Simple():
            _simple(s, statement)
        case t.Let() | t.Broken():
            raise AssertionError(statement)
        case _:
            assert_never(statement)


def _simple(s: Scope, statement: t.Simple) -> None:
    match statement.verb:
        case "cancel":
            pending.cancel(s)
        case "stop":
            assert s.stop is not None
            s.stop.leave()
        case "loop":
            assert s.loop is not None
            s.loop.leave()
        case "nothing":
            pass
        case _:
            assert_never(statement.verb)


def _loop(s: Scope, loop: t.For | t.While | t.Repeat) -> None:
    match loop:
        case t.For(binder=binder) if isinstance(of := s.type(binder.name), Many):
            with _inner_lists(s, binder, of) as inner:
                s.names[binder.name] = inner
                block(s, loop.body)
        case t.For(binder=binder):
            items = None if binder.where else lists.direct(s, binder.domain)
            if items is None or not items.stable:
                items = rows.of_held(s, lists.hold_bound(s, binder))
            with items.each() as item:
                s.names[binder.name] = item
                block(s, loop.body)
        case t.Repeat() if loop.times is not None:
            with s.b.count(scalars.evaluate(s, loop.times)):
                block(s, loop.body)
        case t.While() | t.Repeat():
            with s.b.loop(endless=True) as end:
                if isinstance(loop, t.While):
                    end.leave_unless(scalars.evaluate(s, loop.condition))
                block(s, loop.body)
        case _:
            assert_never(loop)


def _inner_lists(s: Scope, binder: t.Binder, of: Many) -> AbstractContextManager[Held]:
    """Subsets may be too many to hold. With no `where`, nothing can change them."""
    if binder.where is None and s.meaning(binder.domain) == Builtin("subsets"):
        return nested.each(s, binder.domain)
    return nested.of_flat(s, lists.hold_bound(s, binder), of.item)


def _score(s: Scope, score: t.Score) -> None:
    seat, points = scalars.needed(s, score.player), scalars.evaluate(s, score.points)
    parts, fields = s.unit.score_parts, [events.Field("points", Basic.NUMBER, points)]
    for name in titles.each(s, score, score.part or ""):
        cells = [(s.memory.score, seat)]
        if name in parts:
            cells.append((s.memory.score_parts, seat * len(parts) + parts.index(name)))
        for region, index in cells:
            s.b.store(region, index, s.b.load(region, index) + points)
        events.emit(s.unit, s.b, "scored", name, fields=fields, seat=seat)
