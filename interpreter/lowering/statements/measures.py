"""`measure`. Only a program that is lowered for `simulate` has any code or room for it."""

from ....dsl.tree import nodes as t
from ..emit.scope import Scope
from ..expressions import scalars, titles


def record(s: Scope, measure: t.Measure) -> None:
    if not s.unit.measures:
        return
    b, cells = s.b, s.memory.measures
    seat = b.val(0) if measure.player is None else scalars.needed(s, measure.player)
    value = scalars.evaluate(s, measure.value)
    for name in filter(None, titles.each(s, measure, measure.name)):
        at = (seat + list(s.unit.measures).index(name) * s.unit.players) * 2
        b.store(cells, at, b.load(cells, at) + value if measure.adds else value)
        b.store(cells, at + 1, True)


def at_the_end(s: Scope) -> None:
    for final in s.unit.checked.final_measures if s.unit.measures else ():
        seats = s.unit.players if final.scope == "player" else 1
        with s.b.at(final.span), s.b.count(seats) as seat, s.temporaries():
            record(s.acting(seat), final.measure)
