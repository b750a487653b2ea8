"""Lays cards out in a state, for positions and for the givens of scenarios."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ...base.notices import Notice
from ...machine.instructions import State
from ...program.layout import BOX, Identity, Layout


def new_card(layout: Layout, kind: int) -> Identity:
    return kind, *(variable.default for variable in layout.card_variables)


def surplus(layout: Layout, zones: Mapping[int, Sequence[Identity]]) -> list[int]:
    """The kinds of the cards beyond the copies that the rules have."""
    counts = Counter(card[0] for cards in zones.values() for card in cards)
    return [kind for kind in sorted(counts) for _ in range(layout.kinds[kind].copies, counts[kind])]


def misplaced(layout: Layout, zone: int, cards: Sequence[Identity]) -> str | None:
    """Why a zone cannot hold these cards, if it cannot."""
    declared = layout.zones[zone]
    if declared.capacity < layout.cards and len(cards) > declared.capacity:
        return Notice.NO_ROOM(count=len(cards), room=declared.capacity)
    banned = [layout.kinds[card[0]].labels[0] for card in cards if card[0] in declared.banned]
    return Notice.BANNED(card=banned[0]) if banned else None


def place(layout: Layout, state: State, zones: Mapping[int, Sequence[Identity]]) -> None:
    """Takes the cards from the box. Each is known only to those who see where it lies."""
    boxed: dict[int, list[int]] = {}
    for card in layout.contents(state, BOX):
        boxed.setdefault(state[layout.memory.kind.start + card], []).append(card)
    for zone, identities in sorted(zones.items()):
        cards = [boxed[identity[0]].pop() for identity in identities]
        layout.fill(state, zone, cards)
        for card, identity in zip(cards, identities, strict=True):
            layout.set_identity(state, card, identity)
            state[layout.memory.known.start + card] = layout.zones[zone].viewers or 0
    layout.fill(state, BOX, [card for cards in boxed.values() for card in cards])
