"""All that a seat has witnessed, as a fixed count of numbers."""

import hashlib
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ...dsl.types import Many, Named
from ..base.events import EVENT_KINDS
from ..base.values import Card, Event, Hidden, SeatRef, Value, ZoneRef
from ..program.sites import EventSite
from ..runtime.engine import Engine
from .observer import LARGEST_NUMBER

_EVENTS, _VALUES, _DIGEST_BITS = 32, 4, 64


class Recall:
    """The latest events each have a row. What fits in none goes into a digest, so that two
    different pasts never give the same numbers."""

    def __init__(self, engine: Engine) -> None:
        layout = engine.layout
        sites = [site for site in engine.program.sites if isinstance(site, EventSite)]
        sites = [site for site in sites if site.kind in EVENT_KINDS]
        sorts = {(site.kind, site.name, site.template): None for site in sites}
        if engine.together:
            sorts |= {("sealed", form.name, None): None for form in engine.program.forms}
        self._sorts = {sort: number for number, sort in enumerate(sorts)}
        types = (of.item if isinstance(of, Many) else of for it in sites for _, of in it.fields)
        words = dict.fromkeys(word for of in types if isinstance(of, Named) for word in of.members)
        named: list[Sequence[object]] = [
            [kind.name for kind in layout.kinds],
            [zone.ref for zone in layout.zones],
            [*words, *engine.program.checked.actions, *engine.program.checked.effects],
        ]
        self._kinds, self._zones, self._words = (
            {name: number for number, name in enumerate(names, 1)} for names in named
        )
        self._width = len(sorts) + layout.players + _VALUES
        self.size = _EVENTS * self._width + _DIGEST_BITS

    def write(self, events: Sequence[Event], out: NDArray[np.float32]) -> None:
        out[:] = 0
        rows, rest = out[:-_DIGEST_BITS].reshape(_EVENTS, -1), [*events[:-_EVENTS]]
        for row, event in zip(rows, reversed(events), strict=False):
            told = event.message
            row[self._sorts[event.kind, event.name, told.template if told else None]] = 1
            if event.seat is not None:
                row[len(self._sorts) + event.seat] = 1
            numbers = [*self._numbers(tuple((told or event).values.values()))]
            row[-_VALUES:] = [*numbers, *[0] * _VALUES][:_VALUES]
            rest += [event] * (len(numbers) > _VALUES)
        if rest:
            text = "\n".join(map(str, rest)).encode(errors="replace")
            digest = hashlib.blake2b(text, digest_size=_DIGEST_BITS // 8).digest()
            out[-_DIGEST_BITS:] = np.unpackbits(np.frombuffer(digest, np.uint8))

    def _numbers(self, values: tuple[Value, ...]) -> Iterator[int]:
        for value in values:
            match value:
                case tuple():
                    yield len(value)
                    yield from self._numbers(value)
                case int():
                    yield max(-LARGEST_NUMBER, min(value, LARGEST_NUMBER))
                case SeatRef(seat):
                    yield seat + 1
                case Card(name, _, zone):
                    yield self._kinds[name]
                    yield from self._numbers(() if zone is None else (zone,))
                case ZoneRef():
                    yield self._zones[value]
                case str():
                    yield self._words.get(value, 0)
                case Hidden() | None:
                    yield -isinstance(value, Hidden)
