"""Which lines of a ruleset its traced games have run."""

from collections.abc import Iterator

from attrs import frozen

from ...dsl.diagnostics import printable
from ...dsl.source import Span
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Checked
from ..formats.sources import stem
from ..game.game import Game
from ..game.inspection import moment_of
from ..game.ruleset import Ruleset, book_of
from ..program.sites import Mark
from ..runtime.engine import Engine


@frozen
class Gap:
    """The first statement of a line that never ran, or a requirement that never refused."""

    span: Span
    message: str

    def __str__(self) -> str:
        place = f"{self.span.source.name}:{self.span.line}"
        return printable(f"{place}: {self.message}: {self.span.text.strip()[:80]}")


def rule_nodes(checked: Checked) -> Iterator[t.Node]:
    """All that lies in the actions, effects, cards, triggers, windows and phases."""
    roots: list[t.Node] = [*checked.actions.values(), *checked.effects.values(), *checked.phases]
    roots += [block for card in checked.cards for block in card.blocks]
    roots += [hook.rule for hook in checked.hooks]
    return (node for root in roots for node in t.walk(root))


class Coverage:
    """Of the file that was named: those that it extends have tests of their own."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules = rules
        self._sites: dict[Engine, set[int]] = {}

    def add(self, game: Game) -> None:
        """Notes what the last move of a game ran. It is called for each, so it decodes little."""
        moment = moment_of(game)
        sites, events, at = self._sites.setdefault(moment.engine, set()), moment.halt.events, 0
        while at < len(events):
            sites.add(events[at])
            at += 2 + events[at + 1]

    def marks(self) -> set[Span]:
        sites = (each.program.sites[n] for each, numbers in self._sites.items() for n in numbers)
        return {site.span for site in sites if isinstance(site, Mark)}

    def lines(self) -> int:
        return len({node.span.line for node in self._marked()})

    def gaps(self) -> list[Gap]:
        ran, gaps = self.marks(), dict[int, Gap]()
        for node in sorted(self._marked(), key=lambda node: (node.span.line, node.span.column)):
            if node.span not in ran:
                message = "never refused a move" if isinstance(node, d.Require) else "never ran"
                gaps.setdefault(node.span.line, Gap(node.span, message))
        return list(gaps.values())

    def _marked(self) -> list[t.Node]:
        return [
            node
            for node in rule_nodes(book_of(self._rules).checked)
            if isinstance(node, t.Statement | d.Require)
            and stem(node.span.source) == book_of(self._rules).name
        ]
