"""Effects, and the triggers and windows around actions and effects."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from attrs import evolve

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Hook
from ....dsl.types import Basic, Many, Type
from ...machine.linker import Draft
from ...program.layout import (
    NONE,
    PENDING_ARGUMENTS,
    PENDING_CANCELLED,
    PENDING_EVENT,
    PENDING_FORM,
    PENDING_PARENT,
    PENDING_PLAYER,
)
from ...program.sites import Form, Slot
from ..emit.assembly import Refused
from ..emit.operands import Val
from ..emit.unit import Binding, Scope, Unit, width
from ..expressions import legal_moves, lists, scalars
from ..library import events
from . import actions, blocks

Cases = Sequence[tuple[Val, Form]]


def _parameters(unit: Unit, event: str) -> list[t.Word]:
    declared = unit.checked.actions.get(event) or unit.checked.effects[event]
    return [parameter.name for parameter in declared.parameters]


def _types(unit: Unit, event: str) -> list[Type]:
    return [unit.checked.types[name] for name in _parameters(unit, event)]


def plan_pending(unit: Unit) -> None:
    """Gives each parameter name that can be pending its place in the record."""
    for (timing, event), hooks in unit.hooks.items():
        if timing == "before" or any(isinstance(hook.rule, d.Window) for hook in hooks):
            names = _parameters(unit, event)
            if event in unit.checked.actions:
                blocks = legal_moves.menu_of(unit, event).blocks
                names += [binder.name for _, block in blocks for binder in block.parameters]
            for name in names:
                place = PENDING_ARGUMENTS + len(unit.pending_fields)
                unit.pending_fields.setdefault(name.text, (place, unit.checked.types[name]))


def _record(s: Scope) -> Val:
    record = s.b.load(s.memory.pending)
    s.b.fault_if(record.eq(NONE), "no action is pending here")
    return record


def pending_member(s: Scope, name: str) -> Val:
    members = {"action": (PENDING_EVENT, Basic.EVENT), "player": (PENDING_PLAYER, Basic.PLAYER)}
    place, of = members[name]
    return s.b.load(s.memory.held, _record(s) + place).within(*s.unit.bounds(of))


def pending_argument(s: Scope, e: t.Expr, name: str) -> Val:
    place, of = s.unit.pending_fields[name]
    if isinstance(of, Many):
        raise Refused(e.span, "bad-value", "a list cannot be read from the pending action")
    return s.b.load(s.memory.held, _record(s) + place).within(*s.unit.bounds(of))


def cancel(s: Scope) -> None:
    s.b.store(s.memory.held, _record(s) + PENDING_CANCELLED, True)


@contextmanager
def _pending(s: Scope, event: str, cases: Cases, args: Sequence[Binding]) -> Iterator[Val]:
    """Makes the event pending, and gives where its record says whether it is cancelled."""
    b, held, fields = s.b, s.memory.held, s.unit.pending_fields
    with s.temporaries():
        record, parent = lists.reserve(s, PENDING_ARGUMENTS + len(fields)), b.load(s.memory.pending)
        b.store(held, record + PENDING_PARENT, parent)
        b.store(held, record + PENDING_EVENT, s.unit.events[event])
        b.store(held, record + PENDING_PLAYER, s.me)
        b.store(held, record + PENDING_CANCELLED, False)
        for place, of in fields.values():
            b.store(held, record + place, 0 if of in (Basic.NUMBER, Basic.BOOLEAN) else NONE)
        for applies, form in cases:
            with b.if_(applies):
                b.store(held, record + PENDING_FORM, form.number)
                for slot, value in zip(form.slots, args, strict=False):
                    if isinstance(value, Val):
                        b.store(held, record + fields[slot.name][0], value)
        b.store(s.memory.pending, 0, record)
        yield record + PENDING_CANCELLED
        b.store(s.memory.pending, 0, b.load(held, record + PENDING_PARENT))


def happen(
    s: Scope, event: str, cases: Cases, args: Sequence[Binding], body: Callable[[], None]
) -> None:
    """An action or effect, with all that comes before and after it."""
    b, hooks = s.b, s.unit.hooks
    with b.block() as end:
        if before := hooks.get(("before", event)):
            with _pending(s, event, cases, args) as cancelled, b.block() as settled:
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
                    stack.enter_context(_pending(s, event, cases, args))
                _fire(s, hook, args)


def _fire(s: Scope, hook: Hook, args: Sequence[Binding]) -> Val:
    """Gives whether a trigger's conditions were met."""
    rule = hook.rule
    if isinstance(rule, d.Window):
        return s.call(s.unit.routine(hook, rule.span, 0, lambda s, _: _window(s, rule)))
    types = _types(s.unit, rule.events[0].text)[: len(rule.parameters)]

    def write(inner: Scope, words: list[Val]) -> None:
        inner = evolve(inner, replacing=hook if rule.timing == "instead" else None)
        _trigger(inner, rule, hook.card, types, inner.received(types, words))

    return s.call(s.unit.routine(hook, rule.span, width(types), write), args[: len(types)])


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
            collector = lists.Collector(s)
            with lists.each(s, rule.lying_in) as lying:
                meant = is_this(lying, Basic.CARD) if s.this is None else s.this.eq(lying)
                with b.if_(meant):
                    collector.add(lying)
            s = evolve(s, this=nest.enter_context(lists.of_held(s, collector.finish()).each()))
        if rule.condition is not None:
            nest.enter_context(b.if_(scalars.evaluate(s, rule.condition)))
        blocks.body(s, rule.body)
        if rule.timing == "instead":
            b.return_(True)


def _window(s: Scope, window: d.Window) -> None:
    b, name = s.b, window.name.text
    cancelled = _record(s) + PENDING_CANCELLED
    with b.block() as closed:
        if window.condition is not None:
            closed.leave_unless(scalars.evaluate(s, window.condition))
        asked = lists.of_held(s, lists.hold(s, window.asked))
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


def do_effect(s: Scope, what: t.Invocation) -> None:
    effect = s.unit.checked.effects[what.name.text]
    replacements = s.unit.hooks.get(("instead", what.name.text), [])
    first = replacements.index(s.replacing) + 1 if s.replacing in replacements else 0
    args = scalars.arguments(s, effect.parameters, what.args)
    s.call(_effect(s.unit, effect, replacements[first:]), args, shown=True)


def _effect(unit: Unit, effect: d.Effect, replacements: Sequence[Hook]) -> Draft:
    name = effect.name.text
    types = _types(unit, name)

    def write(s: Scope, words: list[Val]) -> None:
        args = scalars.received(s, effect.parameters, words)
        if replacements:
            for hook in replacements:
                with s.b.if_(_fire(s, hook, args)):
                    s.b.return_(0)
            s.call(_effect(unit, effect, ()), args)
            return
        names = _parameters(unit, name)
        s.names.update(zip(names, args, strict=True))
        slots = [Slot(word.text, of, 0, 1) for word, of in zip(names, types, strict=True)]
        cases = [(s.b.val(True), unit.form(effect, effect.name, slots, "effect"))]
        happen(s, name, cases, args, lambda: blocks.body(s, effect.body))

    return unit.routine((effect, len(replacements)), effect.span, width(types), write)
