"""Events: what happened, and who may know each part of it."""

from collections.abc import Sequence

from attrs import frozen

from ....dsl.types import Basic, Many, Type
from ...base.events import EVENT_KINDS, REFUSAL_KINDS
from ...machine.instructions import Mode
from ...program.layout import NONE
from ...program.sites import EventSite, Item
from ..emit.builder import Builder
from ..emit.operands import Val
from ..emit.scope import Binding, Held
from ..emit.unit import Unit
from . import knowledge
from .zones import primitive


@frozen
class Field:
    """With no audience, a card shows to those who recognise it, and anything else to all."""

    name: str
    type: Type
    value: Binding
    audience: Val | None = None


def emit(
    unit: Unit,
    b: Builder,
    kind: str,
    name: str = "",
    *,
    fields: Sequence[Field] = (),
    seat: Val | int = NONE,
    audience: Val | None = None,
    template: str | None = None,
    depth: int = 0,
    placed: Sequence[str] = (),
    secret: bool = False,
) -> None:
    assert kind in REFUSAL_KINDS or EVENT_KINDS[kind].has([field.name for field in fields]), kind
    typed = tuple((field.name, field.type) for field in fields)
    site = EventSite(b.span, kind, name, typed, template, depth, tuple(placed), secret)
    with b.if_(b.mode(Mode.WATCHED)):
        args: list[Val | int] = [unit.everyone if audience is None else audience, seat]
        for field in fields:
            if isinstance(field.value, Held):
                assert isinstance(field.type, Many)
                with b.count(field.value.length) as index:
                    item = b.load(unit.layout.memory.held, field.value.start + index)
                    b.emit(Item(b.span), *_told(unit, b, field.type.item, item, field.audience))
                args += [field.value.length, unit.everyone]
            else:
                args += _told(unit, b, field.type, field.value, field.audience)
        b.emit(site, *args)


def _told(unit: Unit, b: Builder, of: Type, value: Val, audience: Val | None) -> list[Val | int]:
    if of is not Basic.CARD:
        return [value, unit.everyone if audience is None else audience]
    absent = value.eq(NONE)
    if audience is None:
        audience = b.select(
            absent, lambda: unit.everyone, lambda: knowledge.recognising(unit, b, value)
        )
    return [b.select(absent, lambda: NONE, lambda: _pack(unit, b, value)), audience]


@primitive
def _pack(unit: Unit, b: Builder, card: Val) -> None:
    """The inverse of `Layout.unpack`."""
    layout = unit.layout
    placed = card * len(layout.zones) + b.load(layout.memory.where, card)
    b.return_(placed * len(layout.kinds) + b.load(layout.memory.kind, card))
