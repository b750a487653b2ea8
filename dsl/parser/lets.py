"""The `let` lines above an action's requirements.

Requirements are tested apart from each other and from the move, so each part of the action gets
its own copy of the lines that it needs.
"""

from collections.abc import Callable, Iterable, Sequence

from attrs import evolve

from ..diagnostics import Diagnostic
from ..tree import declarations as d
from ..tree import nodes as t
from .parse_tree import Unbuildable


class Lets:
    """`count` is told of each line before it is copied."""

    def __init__(self, count: Callable[[t.Let], None]) -> None:
        self._count = count
        self._lines: list[t.Let] = []
        self._used: set[t.Let] = set()

    def add(self, line: t.Let) -> None:
        self._lines.append(line)

    def in_require(self, require: d.Require) -> d.Require:
        if text := require.refusal:
            holes = tuple((key, self._in_value(value)) for key, value in text.holes)
            text = evolve(text, holes=holes)
        return evolve(require, condition=self._in_value(require.condition), refusal=text)

    def in_blocks(self, cost: t.Block, body: t.Block) -> tuple[t.Block, t.Block]:
        """Comes last. A line that nothing needs goes to the body, to be checked there."""
        if cost and (stale := self._needed(body)):
            name = stale[-1].name
            message = f"`{name.text}` is named above the `cost`, and does not last beyond it"
            hint = "below the cost, use a `let` with another name"
            raise Unbuildable(Diagnostic(name.span, "misplaced", message, hint))
        cost = (*self._copies(self._needed(cost)), *cost)
        idle = [line for line in self._lines if line not in self._used]
        return cost, (*self._copies(self._needed(body, idle)), *body)

    def _in_value(self, value: t.Expr) -> t.Expr:
        for line in reversed(self._copies(self._needed([value]))):
            value = t.With(value.span, line.name, line.value, value)
        return value

    def _needed(self, parts: Iterable[t.Node], besides: Sequence[t.Let] = ()) -> list[t.Let]:
        found: list[t.Let] = []
        names = _names(parts) if self._lines else set()
        for line in reversed(self._lines):
            if line.name.text in names or line in besides:
                names = names - {line.name.text} | _names([line.value])
                found.insert(0, line)
        return found

    def _copies(self, lines: Sequence[t.Let]) -> list[t.Let]:
        self._used.update(lines)
        for line in lines:
            self._count(line)
        return [*map(t.copy, lines)]


def _names(parts: Iterable[t.Node]) -> set[str]:
    return {node.text for part in parts for node in t.walk(part) if isinstance(node, t.Name)}
