"""The record of the action that a window or a `before` trigger is about."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.types import Basic, Many, Type
from ...program.layout import (
    NONE,
    PENDING_ARGUMENTS,
    PENDING_CANCELLED,
    PENDING_EVENT,
    PENDING_FORM,
    PENDING_PARENT,
    PENDING_PLAYER,
    Region,
)
from ...program.sites import Form
from ..emit.assembly import Refused
from ..emit.operands import Val
from ..emit.scope import Binding, Scope
from ..emit.unit import Unit
from . import legal_moves, rows

Cases = Sequence[tuple[Val, Form]]


def parameters_of(unit: Unit, event: str) -> list[t.Word]:
    declared = unit.checked.actions.get(event) or unit.checked.effects[event]
    return d.parameter_names(declared)


def types_of(unit: Unit, event: str) -> list[Type]:
    return [unit.checked.types[name] for name in parameters_of(unit, event)]


def plan(unit: Unit) -> None:
    """Gives each parameter name that can be pending its place in the record."""
    for (timing, event), hooks in unit.hooks.items():
        if timing == "before" or any(isinstance(hook.rule, d.Window) for hook in hooks):
            names = parameters_of(unit, event)
            if event in unit.checked.actions:
                blocks = legal_moves.verb_of(unit, event).blocks
                names += [binder.name for _, block in blocks for binder in block.parameters]
            for name in names:
                place = PENDING_ARGUMENTS + len(unit.pending_fields)
                unit.pending_fields.setdefault(name.text, (place, unit.checked.types[name]))


def record_of(s: Scope) -> Val:
    record = s.b.load(s.memory.pending)
    s.b.fault_if(record.eq(NONE), "no action is pending here")
    return record


def member(s: Scope, name: str) -> Val:
    members = {"action": (PENDING_EVENT, Basic.EVENT), "player": (PENDING_PLAYER, Basic.PLAYER)}
    place, of = members[name]
    return s.b.load(s.memory.held, record_of(s) + place).within(*s.unit.bounds(of))


def argument(s: Scope, e: t.Expr, name: str) -> Val:
    place, of = s.unit.pending_fields[name]
    if isinstance(of, Many):
        raise Refused(e.span, "bad-value", "a list cannot be read from the pending action")
    return s.b.load(s.memory.held, record_of(s) + place).within(*s.unit.bounds(of))


def cancel(s: Scope) -> None:
    # In a region of its own, this is no passing value: a move on trial must take it back.
    flags = Region(s.memory.held.start + PENDING_CANCELLED, s.memory.held.size - PENDING_CANCELLED)
    s.b.store(flags, record_of(s), True)


@contextmanager
def made_pending(s: Scope, event: str, cases: Cases, args: Sequence[Binding]) -> Iterator[Val]:
    """Makes the event pending, and gives where its record says whether it is cancelled."""
    b, held, fields = s.b, s.memory.held, s.unit.pending_fields
    with s.temporaries():
        record, parent = rows.reserve(s, PENDING_ARGUMENTS + len(fields)), b.load(s.memory.pending)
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
