"""Effects, and the triggers and windows around actions and effects."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from attrs import evolve

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Hook
from ....dsl.types import Basic, Type
from ...machine.linker import Draft
from ...program.layout import (
    NONE,
    PENDING_CANCELLED,
)
from ...program.sites import Slot
from ..emit.operands import Val
from ..emit.scope import Binding, Scope, routine, width
from ..emit.unit import Unit
from ..expressions import definitions, lists, pending, rows, scalars
from ..library import events
from . import actions, blocks


def happen(
    s: Scope, event: str, cases: pending.Cases, args: Sequence[Binding], body: Callable[[], None]
) -> None:
    """An action or effect, with all that comes before and after it."""
    b, hooks = s.b, s.unit.hooks
    with b.block() as end:
        if before := hooks.get(("before", event)):
            with pending.made_pending(s, event, cases, args) as cancelled, b.block() as settled:
                for hook in before:
                    _fire(s, hook, args)
                    settled.leave_if(b.load(s.memory.held, cancelled))
            with b.if_(b.load(s.memory.held, cancelled)):
                events.emit(s.unit, b, "cancelled", event, seat=s.me)
                end.leave()
        body()
        for hook in hooks.get(("after", event), ()):
            with ExitStack() as stack:
                if isinstance(hook.rule, d.Window):
                    stack.enter_context(pending.made_pending(s, event, cases, args))
                _fire(s, hook, args)


def _fire(s: Scope, hook: Hook, args: Sequence[Binding]) -> Val:
    """Gives whether a trigger's conditions were met."""
    rule = hook.rule
    if isinstance(rule, d.Window):
        return s.call(routine(s.unit, hook, rule.span, 0, lambda s, _: _window(s, rule)))
    types = pending.types_of(s.unit, rule.events[0].text)[: len(rule.parameters)]

    def write(inner: Scope, words: list[Val]) -> None:
        inner = evolve(inner, replacing=hook if rule.timing == "instead" else None)
        _trigger(inner, rule, hook.card, types, inner.received(types, words))

    return s.call(routine(s.unit, hook, rule.span, width(types), write), args[: len(types)])


def _trigger(
    s: Scope, rule: d.Trigger, card: d.Card | None, types: Sequence[Type], args: Sequence[Binding]
) -> None:
    b = s.b

    def is_this(value: Val, of: Type) -> Val:
        assert card is not None
        kinds = s.unit.kinds[card]
        kind = scalars.coerced(s, value, of, Basic.KIND)
        return kind.between(kinds.start, kinds.stop - 1)

    with ExitStack() as nest:
        for name, of, value in zip(rule.parameters, types, args, strict=True):
            s.names[name] = value
            if name.text == "this" and isinstance(value, Val):
                nest.enter_context(b.if_(is_this(value, of)))
                s = evolve(s, this=value)
        if rule.lying_in is not None:
            collector = rows.Collector(s)
            with lists.each(s, rule.lying_in) as lying:
                meant = is_this(lying, Basic.CARD) if s.this is None else s.this.eq(lying)
                with b.if_(meant):
                    collector.add(lying)
            s = evolve(s, this=nest.enter_context(rows.of_held(s, collector.finish()).each()))
        if rule.condition is not None:
            nest.enter_context(b.if_(scalars.evaluate(s, rule.condition)))
        blocks.body(s, rule.body)
        if rule.timing == "instead":
            b.return_(True)


def _window(s: Scope, window: d.Window) -> None:
    b, name = s.b, window.name.text
    cancelled = pending.record_of(s) + PENDING_CANCELLED
    with b.block() as closed:
        if window.condition is not None:
            closed.leave_unless(scalars.evaluate(s, window.condition))
        asked = rows.of_held(s, lists.hold(s, window.asked))
        events.emit(s.unit, b, "window", name, seat=s.me)
        with asked.each() as seat:
            seat = s.present(seat, Basic.PLAYER)
            with b.if_(scalars.is_out(s, seat).negated()):
                inner = s.acting(seat)
                reacted = actions.ask(
                    inner, actions.entries(inner, window.actions), closed.leave, name
                )
                with b.if_(reacted.negated()):
                    events.emit(s.unit, b, "pass", name, seat=seat)
                closed.leave_if(reacted & window.until_one)
                closed.leave_if(b.load(s.memory.held, cancelled))


def do_effect(s: Scope, what: t.Invocation) -> Val:
    effect = s.unit.checked.effects[what.name.text]
    replacements = s.unit.hooks.get(("instead", what.name.text), [])
    first = replacements.index(s.replacing) + 1 if s.replacing in replacements else 0
    args = definitions.arguments(s, effect.parameters, what.args)
    return s.call(_effect(s.unit, effect, replacements[first:]), args, shown=True)


def _effect(unit: Unit, effect: d.Effect, replacements: Sequence[Hook]) -> Draft:
    name = effect.name.text
    types = pending.types_of(unit, name)

    def write(s: Scope, words: list[Val]) -> None:
        args = definitions.received(s, effect.parameters, words)
        of = unit.checked.types.get(effect, Basic.NUMBER)
        default = 0 if of in (Basic.NUMBER, Basic.BOOLEAN) else NONE
        if replacements:
            for hook in replacements:
                with s.b.if_(_fire(s, hook, args)):
                    s.b.return_(default)
            s.b.return_(s.call(_effect(unit, effect, ()), args))
            return
        names = pending.parameters_of(unit, name)
        s.names.update(zip(names, args, strict=True))
        slots = [Slot(word.text, of, 0, 1) for word, of in zip(names, types, strict=True)]
        cases = [(s.b.val(True), unit.form(effect, effect.name, slots, "effect"))]
        result = s.b.variable(default) if effect in unit.checked.types else None
        happen(s, name, cases, args, lambda: blocks.body(evolve(s, result=result), effect.body))
        s.b.return_(default if result is None else result)

    return routine(unit, (effect, len(replacements)), effect.span, width(types), write)
