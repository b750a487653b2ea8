"""Whether the seat that a window asks might react, for all that a spectator can tell.

The answer is a proof, never a guess from samples: were a rare hand overlooked, a table that waits
only for those who might react would show who holds it.
"""

from collections.abc import Iterator

from ...dsl.tree import declarations as d
from ...dsl.types import Basic, Many, Type
from ..machine.explorer import Knowledge, Unseen, Word, lists_only
from ..machine.instructions import State
from ..program.layout import NONE, PENDING_CANCELLED, PENDING_EVENT, PENDING_PARENT, PENDING_PLAYER
from ..program.program import Program
from .moment import Moment


def might_react(moment: Moment) -> bool:
    """It depends on nothing but a spectator's view, and is true if in doubt."""
    program, decision = moment.engine.program, moment.decision
    assert decision is not None and decision.window is not None
    if not program.has_secrets:
        return len(moment.moves()) > 1
    rules = (hook.rule for hook in program.checked.hooks)
    windows = [it for it in rules if isinstance(it, d.Window) and it.name.text == decision.window]
    # What an offer gives its action is worked out before the decision, and may be a secret.
    if any(offer.args or offer.card for window in windows for offer in window.actions):
        return True
    knowledge = _Spectator(program, moment.state).knowledge()
    return not lists_only(program.code, moment.state, knowledge, moment.moves()[0].id)


class _Spectator:
    """Picks out the words of the state that the eye shows a spectator."""

    def __init__(self, program: Program, state: State) -> None:
        self._program = program
        self._layout = layout = program.layout
        self._memory = memory = layout.memory
        self._state = state
        self._bit = layout.bit(None)
        known = memory.known.read(state)
        self._seen = {
            card
            for card, zone in enumerate(memory.where.read(state))
            if state[memory.viewers.start + zone] & self._bit
            or (layout.zones[zone].ordered and known[card] & self._bit)
        }

    def knowledge(self) -> Knowledge:
        kinds = enumerate(self._memory.kind.read(self._state))
        unseen = sorted({kind for card, kind in kinds if card not in self._seen})
        parts = (*self._table(), *self._cards(), *self._variables(), *self._pending())
        words = {address: self._word(address, of) for address, of in parts}
        return Knowledge(words, self._memory.kind.start, unseen)

    def _word(self, address: int, of: Type) -> Word:
        word = self._state[address]
        return (
            Unseen(address)
            if of is Basic.CARD and word != NONE and word not in self._seen
            else word
        )

    def _table(self) -> Iterator[tuple[int, Type]]:
        m = self._memory
        for region in (
            m.phase,
            m.turn,
            m.clockwise,
            m.turns_played,
            m.out,
            m.score,
            m.count,
            m.pending,
        ):
            yield from ((address, Basic.NUMBER) for address in range(region.start, region.end))

    def _cards(self) -> Iterator[tuple[int, Type]]:
        layout, memory = self._layout, self._memory
        for number, zone in enumerate(layout.zones):
            if zone.viewers is not None:
                yield memory.viewers.start + number, Basic.NUMBER
            for place in range(self._state[memory.count.start + number]):
                yield memory.slots.start + zone.start + place, Basic.CARD
        for card in self._seen:
            yield memory.kind.start + card, Basic.NUMBER
            yield memory.where.start + card, Basic.NUMBER
            yield from ((it.cells.start + card, it.type) for it in layout.card_variables)

    def _variables(self) -> Iterator[tuple[int, Type]]:
        for variable, owner in self._layout.owned_variables:
            if (
                variable.viewers
                and not self._state[variable.viewers.start + (owner or 0)] & self._bit
            ):
                continue
            first, count = variable.cells.start + (owner or 0) * variable.each, variable.each
            if variable.capacity is not None:
                yield first, Basic.NUMBER
                first, count = first + 1, self._state[first]
            of = variable.type.item if isinstance(variable.type, Many) else variable.type
            yield from ((address, of) for address in range(first, first + count))

    def _pending(self) -> Iterator[tuple[int, Type]]:
        record = self._state[self._memory.pending.start]
        while record != NONE:
            start = self._memory.held.start + record
            for place in PENDING_PARENT, PENDING_EVENT, PENDING_PLAYER, PENDING_CANCELLED:
                yield start + place, Basic.NUMBER
            for place, of in self._program.pending_fields.values():
                if not isinstance(of, Many):
                    yield start + place, of
            record = self._state[start + PENDING_PARENT]
