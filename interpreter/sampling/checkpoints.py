"""States from which a replay can go on, so that it need not start from the beginning."""

from __future__ import annotations

from ..machine import context as c
from ..machine.instructions import AGAIN, HELD_TOP, STACK_TOP, Mode, Op
from ..machine.kernel import Kernel, Words, copy, words
from ..machine.runner import RESUME, Runner
from .log import Witness

_MOST = 96
# Slots outside the stack. Each holds the state before the first step, and the next one that before
# the last: of the latest replay, of the one that was kept, and of the trail that was put aside.
TRIED, KEPT, ASIDE = 0, 2, 4
_RESERVED = 6
# A slot starts with the halt's site and seat.
_LABELS = 2


class Labels(Kernel):
    """Which label each card of the replay bears.

    An exchange may be tried on a checkpoint by swapping two cards' kinds and labels where they lie,
    which is quick, but only a guess: the past of that state is no longer what the trail says.
    """

    # By card its label, by label its card, and by card whether it was mixed since it was seen.
    rows: Words
    kinds: Words
    cards: int

    def __init__(self, cards: int) -> None:
        self.rows, self.kinds, self.cards = words(3 * cards), words(cards), cards

    def of(self, card: int) -> int:
        return self.rows[card]

    def card(self, label: int) -> int:
        return self.rows[self.cards + label]

    def give(self, card: int, label: int) -> None:
        self.rows[card], self.rows[self.cards + label] = label, card

    def mix(self, card: int) -> None:
        self.rows[2 * self.cards + card] = 1

    def sight(self, card: int) -> bool:
        """Whether this is news."""
        news = self.rows[2 * self.cards + card] != 0
        self.rows[2 * self.cards + card] = 0
        return news


class Checkpoints(Kernel):
    """A stack, whose item `n` is the state before the step `steps[n]`."""

    witness: Witness
    runner: Runner
    labels: Labels
    store: Words
    size: int
    state_start: int
    steps: Words
    slots: Words
    count: int

    def __init__(self, witness: Witness, labels: Labels, state_room: int) -> None:
        self.witness, self.runner, self.labels = witness, witness.runner, labels
        self.state_start = _LABELS + 3 * labels.cards
        self.size = self.state_start + state_room
        self.store = words((_MOST + _RESERVED) * self.size)
        self.steps, self.slots, self.count = words(_MOST), words(_MOST), 0
        for number in range(_MOST):
            self.slots[number] = _RESERVED + number

    def state_at(self, slot: int) -> int:
        return slot * self.size + self.state_start

    def write(self, slot: int) -> None:
        at = slot * self.size
        if self.state_at(slot) + self.runner.size() > at + self.size:
            raise IndexError
        self.store[at], self.store[at + 1] = self.witness.site, self.witness.asked
        copy(self.store, at + _LABELS, self.labels.rows, 0, 3 * self.labels.cards)
        self.runner.save(self.store, self.state_at(slot))

    def carry(self, to: int, origin: int) -> None:
        state = self.state_at(origin)
        end = (
            state
            + self.runner.scratch
            + self.store[state + HELD_TOP]
            + self.store[state + STACK_TOP]
        )
        copy(self.store, to * self.size, self.store, origin * self.size, end - origin * self.size)

    def push(self, step: int) -> None:
        if self.count == _MOST:
            self._thin_out()
        self.steps[self.count] = step
        self.write(self.slots[self.count])
        self.count += 1

    def _thin_out(self) -> None:
        """Drops every other one of the older half, but for the first."""
        for dropped in range(1, _MOST // 4):
            slot = self.slots[dropped]
            self.count -= 1
            copy(self.slots, dropped, self.slots, dropped + 1, self.count - dropped)
            copy(self.steps, dropped, self.steps, dropped + 1, self.count - dropped)
            self.slots[self.count] = slot

    def before(self, step: int) -> int:
        """The latest that comes at or before a step."""
        number = self.count - 1
        while self.steps[number] > step:
            number -= 1
        return number

    def load(self, number: int) -> None:
        slot = self.slots[number]
        at = slot * self.size
        self.witness.site, self.witness.asked = self.store[at], self.store[at + 1]
        copy(self.labels.rows, 0, self.store, at + _LABELS, 3 * self.labels.cards)
        self.runner.load(self.store, self.state_at(slot))

    def restore(self, number: int) -> bool:
        """Lists the moves again too. False if, after an exchange, the same seat is not asked."""
        self.load(number)
        if self.steps[number] == 0:
            return True
        runner, context, depth = self.runner, self.runner.context, self.runner.state[STACK_TOP]
        runner.forget()
        context[c.ANSWER] = AGAIN
        return (
            runner.run(RESUME, Mode.WATCHED)
            and context[c.OP] == Op.DECIDE
            and context[c.SITE] == self.witness.site
            and context[c.FIRST] == self.witness.asked
            and runner.state[STACK_TOP] == depth
        )

    def exchange(self, after: int, a: int, b: int) -> None:
        """In each checkpoint that comes after that step."""
        store, cards, number = self.store, self.labels.cards, self.count - 1
        while self.steps[number] > after:
            rows = self.slots[number] * self.size + _LABELS
            kinds = self.state_at(self.slots[number]) + self.witness.shapes.kind
            first, second = store[rows + cards + a], store[rows + cards + b]
            store[rows + first], store[rows + cards + b] = b, first
            store[rows + second], store[rows + cards + a] = a, second
            store[kinds + first], store[kinds + second] = self.labels.kinds[b], self.labels.kinds[a]
            number -= 1
