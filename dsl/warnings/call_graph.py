"""The rules of a checked ruleset, each walked once, and which of them can set off which."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from attrs import evolve, frozen

from ..diagnostics import Diagnostic
from ..source import Source
from ..tree import declarations as d
from ..tree import nodes as t
from ..tree.checked import Checked

_Node = TypeVar("_Node", bound=t.Node)


@frozen
class Blocks:
    """All the cards' own blocks of one name."""

    name: str


Part = t.Node | Blocks
Links = Mapping[Part, Iterable[Part]]


def warning(node: t.Node, code: str, message: str, hint: str = "") -> Diagnostic:
    return Diagnostic(node.span, code, message, hint, "warning")


def reached(starts: Iterable[Part], links: Links) -> set[Part]:
    found = set(starts)
    waiting = list(found)
    while waiting:
        for part in links.get(waiting.pop(), ()):
            if part not in found:
                found.add(part)
                waiting.append(part)
    return found


class CallGraph:
    """`nodes` has all that is under each rule, in the order written. `runs` links the rules."""

    def __init__(self, checked: Checked) -> None:
        self.checked = checked
        self.events: dict[str, d.Action | d.Effect] = {**checked.actions, **checked.effects}
        self.blocks: dict[str, list[d.Action]] = {}
        for card in checked.cards:
            for block in card.blocks:
                self.blocks.setdefault(block.name.text, []).append(block)
        self.nodes = {rule: list(t.walk(rule)) for rule in self._rules()}
        self._by_type: dict[type, list[t.Node]] = defaultdict(list)
        for nodes in self.nodes.values():
            for node in nodes:
                self._by_type[type(node)].append(node)
        self.runs: dict[Part, list[Part]] = {}
        for cause, effect in self._links():
            self.runs.setdefault(cause, []).append(effect)

    def every(self, kind: type[_Node]) -> list[_Node]:
        return [node for node in self._by_type[kind] if isinstance(node, kind)]

    def related(self, one: Source, other: Source) -> bool:
        """Whether they are one file, or one extends the other."""
        ancestors = self.checked.ancestors
        return one is other or one in ancestors[other] or other in ancestors[one]

    def _rules(self) -> Iterator[t.Node]:
        c = self.checked
        yield from (
            *c.requirements,
            *c.card_sights,
            *c.boards,
            *c.zones,
            *c.variables,
            *c.notes,
            *c.always,
            *c.final_measures,
        )
        yield from (*c.defines, *c.replaced.values(), *self.events.values(), *c.phases, c.winner)
        yield from (evolve(card, blocks=(), triggers=(), variables=()) for card in c.cards)
        yield from (block for card in c.cards for block in card.blocks)
        yield from (hook.rule for hook in c.hooks)
        yield from filter(None, [c.payoff])

    def _links(self) -> Iterator[tuple[Part, Part]]:
        for name, blocks in self.blocks.items():
            yield from ((Blocks(name), block) for block in blocks)
        for name, action in self.checked.actions.items():
            yield action, Blocks(name)
            if action.beside is not None:
                yield self.events[action.beside.text], action
        for hook in self.checked.hooks:
            yield from ((self.events[word.text], hook.rule) for word in hook.rule.events)
        for rule, nodes in self.nodes.items():
            for node in nodes:
                if isinstance(node, t.Do | t.Choose | d.Window):
                    for what in (node.what,) if isinstance(node, t.Do) else node.actions:
                        name = what.name.text
                        yield rule, self.events[name] if what.card is None else Blocks(name)
