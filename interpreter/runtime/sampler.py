"""Deals anew all that one seat cannot know.

Cards stay where they are and exchange their kinds, so whatever the stack refers to stays valid.
Everything is walked in an order that the seat could work out for itself: that is what makes a
sample depend on nothing but its knowledge and the seed.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random

from ...dsl.types import Basic
from ..base.errors import RuleFault, UsageError
from ..base.values import Player
from ..machine import rng
from ..machine.instructions import GENERATOR, STACK_TOP, Mode, State
from ..program.layout import Identity, Layout
from . import views
from .engine import Engine
from .moment import Moment

_ATTEMPTS = 300
_SWAPS_A_CARD = 2


def sample(moment: Moment, players: Sequence[Player], seat: int | None, seed: int) -> Moment:
    engine, random = moment.engine, Random(seed)
    known = moment.state[:]
    known[GENERATOR] = rng.signed(seed)
    unknown = _forget(engine.layout, known, engine.layout.bit(seat))
    pool = sorted(engine.layout.identity(known, card) for card in unknown)
    # Only sight that changes, and notes, can let the new cards show through.
    revealing = engine.program.refresh is not None or engine.program.notes is not None
    looks = views.view(moment, players, seat) if revealing else None
    for _ in range(_ATTEMPTS):
        state = known[:]
        try:
            _redraw_secrets(engine.layout, state, engine.layout.bit(seat), random)
            if not _deal(engine, state, unknown, pool, random):
                continue
            world = moment.with_state(state)
            if _same_halt(moment, world, seat) and (
                looks is None or views.view(world, players, seat) == looks
            ):
                return world
        except RuleFault:
            continue
    raise UsageError(f"none of {_ATTEMPTS} deals fits both the rules and what that seat knows")


def redealt(engine: Engine, state: State, seat: int, random: Random) -> "State | None":
    """Another deal of what a seat cannot know, whatever moves that gives it. None if none fits."""
    layout, state = engine.layout, engine.refreshed(state)[:]
    unknown = _forget(layout, state[:], layout.bit(seat))
    _redraw_secrets(layout, state, layout.bit(seat), random)
    pool = sorted(layout.identity(state, card) for card in unknown)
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


def _redraw_secrets(layout: Layout, state: State, bit: int, random: Random) -> None:
    for variable in layout.variables.values():
        low = variable.low if variable.type is Basic.NUMBER else 0
        for owner, viewers in enumerate(variable.viewers.read(state) if variable.viewers else ()):
            if not viewers & bit:
                first = variable.cells.start + owner * variable.each
                for address in range(first, first + variable.each):
                    state[address] = random.randint(low, variable.high)


def _deal(
    engine: Engine, state: State, cards: Sequence[int], pool: Sequence[Identity], random: Random
) -> bool:
    """Deals the most restricted kinds first: late in a game, few plain deals would fit."""
    layout = engine.layout
    zones = {card: layout.zones[state[layout.memory.where.start + card]] for card in cards}
    avoided = Counter(kind for zone in zones.values() for kind in zone.banned | zone.shunned)
    free = list(cards)
    random.shuffle(free)
    for identity in sorted(pool, key=lambda identity: -avoided[identity[0]]):
        kind, place = identity[0], len(free) - 1
        if avoided[kind]:
            allowed = [n for n, card in enumerate(free) if kind not in zones[card].banned]
            if not allowed:
                return False
            welcome = [n for n in allowed if kind not in zones[free[n]].shunned]
            place = random.choice(welcome or allowed)
        layout.set_identity(state, free.pop(place), identity)
    if not any(zone.shunned for zone in layout.zones):
        return True
    return _settle(engine, state, cards, random)


def _settle(engine: Engine, state: State, cards: Sequence[int], random: Random) -> bool:
    """Swaps cards at random, never for the worse, to meet each `never ... unless`."""
    layout = engine.layout

    def misfits() -> int:
        return engine.run(state, engine.program.misfits, Mode.PLAYOUT).a

    def swap(a: int, b: int) -> None:
        first, second = layout.identity(state, a), layout.identity(state, b)
        layout.set_identity(state, a, second)
        layout.set_identity(state, b, first)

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


def _same_halt(moment: Moment, world: Moment, seat: int | None) -> bool:
    """A seat that has no move in the new deal would have been passed over."""
    if moment.seat is None:
        return True
    return (
        world.halt[:3] == moment.halt[:3]
        and not world.halt.events
        and world.state[STACK_TOP] == moment.state[STACK_TOP]
        and (seat != moment.seat or set(world.ids) == set(moment.ids))
    )
