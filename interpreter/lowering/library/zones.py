"""What is fixed about a zone, and how the library's functions are written."""

from collections.abc import Callable
from functools import wraps
from inspect import signature

from ..emit.builder import Builder
from ..emit.operands import Val
from ..emit.unit import Unit


def size(unit: Unit, b: Builder, zone: Val) -> Val:
    capacity = b.lookup([zone.capacity for zone in unit.layout.zones], zone)
    return b.load(unit.layout.memory.count, zone).within(0, capacity.high)


def start(unit: Unit, b: Builder, zone: Val) -> Val:
    return b.lookup([zone.start for zone in unit.layout.zones], zone)


def ordered(unit: Unit, b: Builder, zone: Val) -> Val:
    return b.lookup([zone.ordered for zone in unit.layout.zones], zone)


def primitive(write: Callable[..., None]) -> Callable[..., Val]:
    """Turns the writing of a function into a call of it. Its parameters' names give their types."""
    names = list(signature(write).parameters)[2:]

    @wraps(write)
    def call(unit: Unit, b: Builder, *args: Val | int) -> Val:
        cards, zones = unit.layout.cards, len(unit.layout.zones)
        highest = {
            "card": cards - 1,
            "kind": len(unit.layout.kinds) - 1,
            "zone": zones - 1,
            "to": zones - 1,
            "slot": cards - 1,
            "free": unit.layout.memory.held.size,
        }

        def body(inner: Builder) -> None:
            typed = [
                value.within(0, highest.get(name, unit.everyone))
                for name, value in zip(names, inner.parameters, strict=True)
            ]
            write(unit, inner, *typed)

        return b.call(unit.primitive(write.__name__, len(names), body), *args)

    return call
