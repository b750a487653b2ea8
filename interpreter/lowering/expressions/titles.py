"""The name of a score's part or of a measure, with its braces filled in."""

from collections.abc import Iterator

from ....dsl.tree import nodes as t
from ....dsl.tree.checked import Hole
from ....dsl.types import Basic
from ...program.layout import NONE
from ..emit.operands import Val
from ..emit.scope import Scope
from . import scalars


def each(s: Scope, node: t.Score | t.Measure, written: str) -> Iterator[str]:
    """Gives each name, within code that runs if it is the one. With a `none`, the name is empty."""
    titles = s.unit.checked.titles.get(node)
    if titles is None:
        yield written
        return
    index, is_named = s.b.val(0), s.b.val(True)
    for hole in titles.holes:
        place = _place(s, hole)
        index, is_named = index * len(hole.words) + place, is_named & (place >= 0)
    index = (index + 1) * is_named
    for number, name in enumerate(("", *titles.names)):
        with s.b.if_(index.eq(number)):
            yield name


def _place(s: Scope, hole: Hole) -> Val:
    if not hole.cards:
        return scalars.evaluate(s, hole.value) - hole.low
    places = {kind: n for n, card in enumerate(hole.cards) for kind in s.unit.kinds.get(card, ())}
    table = [places.get(kind, NONE) for kind in range(NONE, s.unit.totals[Basic.KIND])]
    return s.b.lookup(table, scalars.evaluate(s, hole.value, Basic.KIND) + 1)
