"""Cards that nothing takes out of the box, or that nothing can play.

A set of cards is a mask of their declarations, so that each condition is read once for them all.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..diagnostics import Diagnostic
from ..tree import declarations as d
from ..tree import nodes as t
from ..tree.checked import Builtin, Local, Trait
from ..types import Basic
from .call_graph import CallGraph, Part, reached, warning

_ALL = -1
_DEEPEST = 6
_STOCK = (Builtin("box"), Builtin("cards"))
_FILE_NAME = re.compile(r".+\.(csv|tsv|xlsx?|ods|json|txt)\s*", re.IGNORECASE)


def warnings(graph: CallGraph) -> Iterator[Diagnostic]:
    """Of a sheet's cards, the first stands for all that have the same fault."""
    first: dict[object, Diagnostic] = {}
    for card, found in _warnings(graph):
        first.setdefault((card.row_of or card, found.code), found)
    yield from first.values()


def _warnings(graph: CallGraph) -> Iterator[tuple[d.Card, Diagnostic]]:
    checked = graph.checked
    dealt = _ALL if checked.is_library else _Stock(graph).dealt()
    completed = [
        name
        for name, action in checked.actions.items()
        if name in graph.blocks
        and action.parameters
        and checked.types[action.parameters[0].name] is Basic.CARD
    ]
    uses = _Uses(graph, [checked.actions[name] for name in completed])
    ruled = {it.name.text for it in checked.cards if it.sheet and _has_rules(it)}
    for place, card in enumerate(checked.cards):
        if card.sheet:
            continue
        name = card.name.text
        label = card.labels[0].template if card.labels and not card.row_of else ""
        if label and (name == "from" or _FILE_NAME.fullmatch(label)):
            message = f"this reads no file: it declares a card called `{name}`, with this label"
            family = "Building" if name == "from" else name
            hint = f'for a card of each row, write `cards {family} from "{label}"`'
            yield card, warning(card.labels[0], "card-file", message, hint)
        elif not dealt >> place & 1:
            message = f"no rule takes `{name}` out of the box"
            yield card, warning(card.name, "undealt-card", message, "move it from `box` to a zone")
        elif completed and card.row_of not in ruled and uses.is_stranded(card):
            action = completed[0]
            message = (
                f"`{name}` can never be played: other cards have a `{action}` block,"
                f" and so `{action}` takes only cards that have one"
            )
            whom = f"`cards {card.row_of}`" if card.row_of else "it"
            hint = f"give {whom} `{action}: nothing`"
            yield card, warning(card.name, "unplayable-card", message, hint)


def _has_rules(card: d.Card) -> bool:
    return bool(card.blocks or card.triggers or card.sights)


def _traits(card: d.Card) -> set[str]:
    named: list[d.Card | t.Binder | d.Attribute] = [card, *card.generators, *card.attributes]
    return {each.name.text for each in named}


class _Uses:
    """What the rules ask of cards, where some `actions` are completed by the cards' own blocks."""

    def __init__(self, graph: CallGraph, actions: list[d.Action]) -> None:
        self._graph = graph
        self._meanings = meanings = graph.checked.meanings
        played = {Local(action.parameters[0].name) for action in actions}
        passed_on = self._passed_on(played)
        dealing = {deal.kind for deal in graph.every(t.Deal) if _is_stock(graph, deal.origin)}
        # The names, tags and attributes that are asked of a card being played, and all other uses.
        self._in_play: set[str] = set()
        self._elsewhere: set[str] = set()
        for member in graph.every(t.Member):
            if meanings.get(member.owner) in passed_on:
                self._in_play.add(member.name.text)
            if meanings.get(member.owner) not in played:
                self._elsewhere.add(member.name.text)
        self._elsewhere |= {call.function.text for call in graph.every(t.Call)}
        for name in graph.every(t.Name):
            if name not in dealing and isinstance(meanings[name], d.Card | Trait):
                self._elsewhere.add(name.text)
        playable = [card for card in graph.checked.cards if card.blocks]
        self._of_playable = {trait for card in playable for trait in _traits(card)}
        choices = [each.binder for each in graph.every(t.Chooses)]
        choices += (binder for each in graph.every(d.Action) for binder in each.parameters)
        self._has_other_choices = any(
            graph.checked.types[binder.name] in (Basic.CARD, Basic.KIND)
            for binder in choices
            if Local(binder.name) not in played
        )

    def _passed_on(self, played: set[Local]) -> set[Local]:
        """Those, and the parameters of the definitions that they are given to."""
        links: dict[Part, list[Part]] = defaultdict(list)
        for call in self._graph.every(t.Call):
            if isinstance(define := self._meanings.get(call), d.Define):
                for arg, parameter in zip(call.args, define.parameters, strict=False):
                    if isinstance(given := self._meanings.get(arg), Local):
                        links[given.word].append(parameter.name)
        found = reached((local.word for local in played), links)
        return {Local(word) for word in found if isinstance(word, t.Word)}

    def is_stranded(self, card: d.Card) -> bool:
        """Whether a card with no block is good for nothing, or is plainly meant to be played."""
        if _has_rules(card):
            return False
        traits = _traits(card)
        # A tag is as often asked for in order to refuse a card.
        tags = {card.name.text, *(it.name.text for it in card.attributes if it.value is None)}
        asked = (traits - tags) & self._in_play
        return (
            not traits & self._elsewhere
            or bool(asked - self._of_playable)
            or (bool(asked) and not self._has_other_choices)
        )


def _is_stock(graph: CallGraph, e: t.Node) -> bool:
    return graph.checked.meanings.get(e) in _STOCK


class _Stock:
    def __init__(self, graph: CallGraph) -> None:
        self._graph = graph
        self._meanings = graph.checked.meanings
        self._bits = {card: 1 << place for place, card in enumerate(graph.checked.cards)}
        # By trait, the cards for which it may be true, and those for which it surely is.
        self._having: dict[str, int] = defaultdict(int)
        self._tagged: dict[str, int] = defaultdict(int)
        for card, bit in self._bits.items():
            for word in card.name, *(binder.name for binder in card.generators):
                self._having[word.text] |= bit
            for attribute in card.attributes:
                self._having[attribute.name.text] |= bit
                self._tagged[attribute.name.text] |= bit if attribute.value is None else 0

    def dealt(self) -> int:
        """A mention of `box` or `cards` may deal any card, unless it plainly deals fewer."""
        every = self._graph.every
        if every(t.Gather):
            return _ALL
        takes = {name: _ALL for name in every(t.Name) if _is_stock(self._graph, name)}
        narrowed: list[tuple[t.Expr, int]] = [(to.zone, 0) for to in every(t.Destination)]
        narrowed += ((e.right, 0) for e in every(t.Binary) if e.operator in ("in", "not in"))
        for call in every(t.Call):
            if self._meanings[call] in (Builtin("count"), Builtin("empty")):
                narrowed.append((call.args[0], 0))
        for deal in every(t.Deal):
            if deal.origin in takes and deal.kind is not None:
                narrowed.append((deal.origin, self._among(deal.kind, _DEEPEST)))
        for binder in every(t.Binder):
            if binder.domain in takes and binder.where is not None:
                narrowed.append((binder.domain, self._split(binder.where, binder, _DEEPEST)[0]))
        takes.update((e, mask) for e, mask in narrowed if isinstance(e, t.Name) and e in takes)
        dealt = 0
        for move in every(t.Move):
            if isinstance(self._meanings.get(move.cards), d.Card):
                dealt |= self._among(move.cards, 0)
        for mask in takes.values():
            dealt |= mask
        return dealt

    def _among(self, kinds: t.Expr, depth: int) -> int:
        """The cards that a kind, or a list of kinds, may stand for."""
        match kinds, self._meanings.get(kinds):
            case t.Name(), d.Card() as card:
                return self._bits[card]
            case t.Name(), Trait(name):
                return self._having[name]
            case t.Name(), d.Define(value=value) if depth:
                return self._among(value, depth - 1)
            case t.ListOf(items=items), _ if depth:
                mask = 0
                for item in items:
                    mask |= self._among(item, 0)
                return mask
        return _ALL

    def _split(self, condition: t.Expr, binder: t.Binder, depth: int) -> tuple[int, int]:
        """The cards for which a condition on the binder's card may be true, and may be false."""
        match condition:
            case t.Member(owner=owner, name=word) if self._meanings.get(owner) == Local(
                binder.name
            ) and isinstance(self._meanings[condition], Trait):
                return self._having[word.text], ~self._tagged[word.text]
            case t.Unary(operand=operand) if depth:
                true, false = self._split(operand, binder, depth - 1)
                return false, true
            case t.Binary(operator="and" | "or") if depth:
                left = self._split(condition.left, binder, depth - 1)
                right = self._split(condition.right, binder, depth - 1)
                if condition.operator == "and":
                    return left[0] & right[0], left[1] | right[1]
                return left[0] | right[0], left[1] & right[1]
        return _ALL, _ALL
