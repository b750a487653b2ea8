"""Cards that nothing takes out of the box, or that nothing can play.

A set of cards is a mask of their declarations, so that each condition is read once for them all.
"""

from collections import defaultdict
from collections.abc import Iterator

from .. import declarations as d
from .. import syntax as s
from ..checked import Builtin, Local, Trait
from ..diagnostics import Diagnostic
from ..types import Basic
from .outline import Outline, warning

_ALL = -1
_DEEPEST = 6
_STOCK = (Builtin("box"), Builtin("cards"))


def warnings(outline: Outline) -> Iterator[Diagnostic]:
    checked = outline.checked
    dealt = _Stock(outline).dealt()
    completed = [
        name
        for name, action in checked.actions.items()
        if name in outline.blocks
        and action.parameters
        and checked.types[action.parameters[0].name] is Basic.CARD
    ]
    dealing = {deal.kind for deal in outline.every(s.Deal) if _is_stock(outline, deal.origin)}
    named = {checked.meanings[name] for name in outline.every(s.Name) if name not in dealing}
    for place, card in enumerate(checked.cards):
        name = card.name.text
        if not dealt >> place & 1:
            message = f"no rule takes `{name}` out of the box"
            yield warning(card.name, "undealt-card", message, "move it from `box` to a zone")
        elif completed and card not in named and _is_blank(card):
            message = f"`{name}` has no `{completed[0]}` block, and no rule names it"
            yield warning(card.name, "unplayable-card", message, "so it can do nothing")


def _is_blank(card: d.Card) -> bool:
    return not (card.blocks or card.triggers or card.attributes or card.generators or card.sights)


def _is_stock(outline: Outline, e: s.Node) -> bool:
    return outline.checked.meanings.get(e) in _STOCK


class _Stock:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._meanings = outline.checked.meanings
        self._bits = {card: 1 << place for place, card in enumerate(outline.checked.cards)}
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
        every = self._outline.every
        if every(s.Gather):
            return _ALL
        takes = {name: _ALL for name in every(s.Name) if _is_stock(self._outline, name)}
        narrowed: list[tuple[s.Expr, int]] = [(to.zone, 0) for to in every(s.Destination)]
        narrowed += ((e.right, 0) for e in every(s.Binary) if e.operator in ("in", "not in"))
        for call in every(s.Call):
            if self._meanings[call] in (Builtin("count"), Builtin("empty")):
                narrowed.append((call.args[0], 0))
        for deal in every(s.Deal):
            if deal.origin in takes and deal.kind is not None:
                narrowed.append((deal.origin, self._among(deal.kind, _DEEPEST)))
        for binder in every(s.Binder):
            if binder.domain in takes and binder.where is not None:
                narrowed.append((binder.domain, self._split(binder.where, binder, _DEEPEST)[0]))
        takes.update((e, mask) for e, mask in narrowed if isinstance(e, s.Name) and e in takes)
        dealt = 0
        for mask in takes.values():
            dealt |= mask
        return dealt

    def _among(self, kinds: s.Expr, depth: int) -> int:
        """The cards that a kind, or a list of kinds, may stand for."""
        match kinds, self._meanings.get(kinds):
            case s.Name(), d.Card() as card:
                return self._bits[card]
            case s.Name(), Trait(name):
                return self._having[name]
            case s.Name(), d.Define(value=value) if depth:
                return self._among(value, depth - 1)
            case s.ListOf(items=items), _ if depth:
                mask = 0
                for item in items:
                    mask |= self._among(item, 0)
                return mask
        return _ALL

    def _split(self, condition: s.Expr, binder: s.Binder, depth: int) -> tuple[int, int]:
        """The cards for which a condition on the binder's card may be true, and may be false."""
        match condition:
            case s.Member(owner=owner, name=word) if self._meanings.get(owner) == Local(
                binder.name
            ) and isinstance(self._meanings[condition], Trait):
                return self._having[word.text], ~self._tagged[word.text]
            case s.Unary(operand=operand) if depth:
                true, false = self._split(operand, binder, depth - 1)
                return false, true
            case s.Binary(operator="and" | "or") if depth:
                left = self._split(condition.left, binder, depth - 1)
                right = self._split(condition.right, binder, depth - 1)
                if condition.operator == "and":
                    return left[0] & right[0], left[1] | right[1]
                return left[0] | right[0], left[1] & right[1]
        return _ALL, _ALL
