"""What a seat cannot know of one state, with no past to go by, and other deals of it.

Everything is walked in an order that the seat could work out for itself, so what comes out depends
on nothing that is hidden from it.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from attrs import frozen

from ...dsl.types import Basic, Many
from ..base.errors import RuleFault
from ..machine.instructions import GENERATOR, SMALLEST, STACK_TOP, Cue, Mode, State
from ..program.layout import BOX, NONE, Layout, Variable
from ..runtime.engine import Engine

_SWAPS_A_CARD = 2
# A secret number with no range is guessed to be below this.
_USUAL_NUMBERS = 21


class Cell(NamedTuple):
    """A secret number. It may lie from `lowest` to `highest`, and is drawn from a `span` at
    `low`."""

    address: int
    viewers: int
    low: int
    span: int
    lowest: int
    highest: int


@frozen
class Beginning:
    """A state that holds nothing hidden, the cue that it runs on, and what is to be dealt in it."""

    state: State
    cue: Cue
    cards: Sequence[int] = ()
    cells: frozenset[int] = frozenset()


def secret_cells(layout: Layout) -> list[Cell]:
    found = []
    for variable, owner in layout.owned_variables:
        if variable.viewers is not None and not _holds_cards(variable):
            first, viewers = (owner or 0) * variable.each, variable.viewers.start + (owner or 0)
            for place in range(variable.each):
                is_length = variable.capacity is not None and not place
                lowest, highest = (
                    (0, variable.each - 1) if is_length else (variable.low, variable.high)
                )
                low = 0 if lowest == SMALLEST or variable.type not in _NUMERIC else lowest
                count = _USUAL_NUMBERS if lowest == SMALLEST else min(highest - low + 1, 2**62)
                address = variable.cells.start + first + place
                found.append(Cell(address, viewers, low, max(count, 1), lowest, highest))
    return found


_NUMERIC = (Basic.NUMBER, Many(Basic.NUMBER))


def _holds_cards(variable: Variable) -> bool:
    return variable.type in (Basic.CARD, Many(Basic.CARD))


def beginning(engine: Engine, state: State, cue: Cue, seat: int | None) -> Beginning:
    """What the seat knows of a state from which a game starts."""
    layout, known, bit = engine.layout, state[:], engine.layout.bit(seat)
    known[GENERATOR] = 0
    if cue == engine.program.begin and known == engine.blank():
        return Beginning(known, cue)
    with suppress(RuleFault):
        seen, memory = engine.refreshed(known), layout.memory
        for region in memory.known, memory.viewers:
            for address in range(region.start, region.end):
                known[address] |= seen[address] & bit
    cells = _unseen_cells(engine, known, bit)
    for cell in cells:
        known[cell.address] = cell.low
    cards, kinds = _forget(layout, known, bit), layout.memory.kind.start
    for card, kind in zip(cards, sorted(known[kinds + card] for card in cards), strict=True):
        known[kinds + card] = kind
    for number, zone in enumerate(layout.zones):
        known[layout.memory.viewers.start + number] = zone.viewers or 0
    if not known[STACK_TOP]:
        numbers = _renumber(engine, known)
        cards = [numbers[card] for card in cards]
    return Beginning(known, cue, cards, frozenset(cell.address for cell in cells))


def _unseen_cells(engine: Engine, state: State, bit: int) -> list[Cell]:
    with suppress(RuleFault):
        state = engine.refreshed(state)
    return [cell for cell in secret_cells(engine.layout) if not state[cell.viewers] & bit]


def _renumber(engine: Engine, state: State) -> dict[int, int]:
    """Which copy of a kind lies where would tell of the others, so copies are laid out in order."""
    layout, memory, old = engine.layout, engine.layout.memory, state[:]
    copies: dict[int, list[int]] = {}
    for card, kind in enumerate(memory.kind.read(engine.blank())):
        copies.setdefault(kind, []).append(card)
    numbers = {NONE: NONE}
    for zone in (*range(BOX + 1, len(layout.zones)), BOX):
        cards = layout.contents(old, zone)
        for card in cards:
            numbers[card] = copies[old[memory.kind.start + card]].pop(0 if zone == BOX else -1)
            layout.set_identity(state, numbers[card], layout.identity(old, card))
            state[memory.known.start + numbers[card]] = old[memory.known.start + card]
        layout.fill(state, zone, [numbers[card] for card in cards])
    state[memory.shown.start + 1] = 0
    for variable in filter(_holds_cards, layout.variables.values()):
        for address in range(
            variable.cells.start + (variable.capacity is not None), variable.cells.end
        ):
            state[address] = numbers.get(old[address], NONE)
    return numbers


def redealt(engine: Engine, state: State, seat: int, random: Random) -> "State | None":
    """Another deal of what a seat cannot know, whatever moves that gives it. None if none fits."""
    layout, state = engine.layout, engine.refreshed(state)[:]
    unknown = _forget(layout, state[:], layout.bit(seat))
    for cell in _unseen_cells(engine, state, layout.bit(seat)):
        state[cell.address] = cell.low + random.randrange(cell.span)
    pool = sorted(state[layout.memory.kind.start + card] for card in unknown)
    return state if _deal(engine, state, unknown, pool, random) else None


def _forget(layout: Layout, state: State, bit: int) -> list[int]:
    """Drops what only others know, and gives the cards that the seat does not."""
    memory, spectator, unknown = layout.memory, layout.bit(None), []
    for number, zone in enumerate(layout.zones):
        viewers = state[memory.viewers.start + number]
        cards = layout.contents(state, number)
        masks = {card: state[memory.known.start + card] | viewers for card in cards}
        mine = [card for card in cards if masks[card] & bit]
        others = [card for card in cards if not masks[card] & bit]
        if not zone.ordered and not viewers & bit:
            mine.sort(key=lambda card: layout.identity(state, card))
            others.sort(key=lambda card: layout.identity(state, card)[1:])
            layout.fill(state, number, mine + others)
        public = Counter(state[memory.kind.start + c] for c in cards if masks[c] & spectator)
        for card in mine:
            kind = state[memory.kind.start + card]
            common = masks[card] & spectator if zone.ordered else public[kind] > 0
            public[kind] -= 1
            state[memory.known.start + card] = layout.everyone if common else viewers | bit
        for card in others:
            state[memory.known.start + card] = viewers
        unknown += others
    return unknown


def _deal(
    engine: Engine, state: State, cards: Sequence[int], pool: Sequence[int], random: Random
) -> bool:
    """Deals the most restricted kinds first: late in a game, few plain deals would fit."""
    layout = engine.layout
    zones = {card: layout.zones[state[layout.memory.where.start + card]] for card in cards}
    avoided = Counter(kind for zone in zones.values() for kind in zone.banned | zone.shunned)
    free = list(cards)
    random.shuffle(free)
    for kind in sorted(pool, key=lambda kind: -avoided[kind]):
        place = len(free) - 1
        if avoided[kind]:
            allowed = [n for n, card in enumerate(free) if kind not in zones[card].banned]
            if not allowed:
                return False
            welcome = [n for n in allowed if kind not in zones[free[n]].shunned]
            place = random.choice(welcome or allowed)
        state[layout.memory.kind.start + free.pop(place)] = kind
    if not any(zone.shunned for zone in layout.zones):
        return True
    return _settle(engine, state, cards, random)


def _settle(engine: Engine, state: State, cards: Sequence[int], random: Random) -> bool:
    """Swaps cards at random, never for the worse, to meet each `never ... unless`."""
    layout = engine.layout

    def misfits() -> int:
        return engine.run(state, engine.program.misfits, Mode.PLAYOUT).a

    def swap(a: int, b: int) -> None:
        first, second = layout.memory.kind.start + a, layout.memory.kind.start + b
        state[first], state[second] = state[second], state[first]

    def banned(card: int) -> bool:
        zone = layout.zones[state[layout.memory.where.start + card]]
        return state[layout.memory.kind.start + card] in zone.banned

    wrong = misfits()
    for attempt in range(10 * _SWAPS_A_CARD * len(cards)):
        if not wrong and attempt >= _SWAPS_A_CARD * len(cards):
            break
        a, b = random.choice(cards), random.choice(cards)
        swap(a, b)
        if not banned(a) and not banned(b) and (now := misfits()) <= wrong:
            wrong = now
        else:
            swap(a, b)
    return not wrong
