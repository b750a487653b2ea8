"""The machine as a kernel drives it: one state, changed in place."""

from __future__ import annotations

from array import array

from . import context as c
from .executor import Executor
from .instructions import EVENT_LIMIT, HELD_TOP, STACK_TOP, Halt, MachineFault, Op
from .kernel import NATIVE, Kernel, Words, below, call, copied, copy, following, words

# In place of a function: go on from the halt, with the answer in the context.
RESUME = -1


class Runner(Kernel):
    """`offers` and `events` grow with each run, until `forget`. `spent` counts the machine's
    steps."""

    state: Words
    context: Words
    offers: Words
    events: Words
    address: int
    scratch: int
    stack: int
    stride: int
    spent: int

    def __init__(self, executor: Executor) -> None:
        code = executor.code
        self._python = executor.python
        self.state, self.context = words(code.size), words(c.size(code))
        self.offers = self.context[c.offers(code) : c.events(code)]
        self.events = self.context[c.events(code) : c.spared(code)]
        self.scratch, self.stack, self.stride = code.scratch, code.stack, code.stride
        self.address = self.spent = 0

    def run(self, function: int, mode: int) -> bool:
        """False if a rule has failed, which leaves the state of no use."""
        emitted = self.context[c.EMITTED]
        halted = self._advance(function, mode)
        self.spent += self.context[c.SPENT]
        if not halted:
            self.context[c.EMITTED] = emitted
        return halted

    def _advance(self, function: int, mode: int) -> bool:
        if NATIVE:
            return call(self.address, self.state, self.context, function, mode) != 0
        context, packed = self.context, array("q", bytes(8 * self.size()))
        self.save(packed, 0)
        cue = copied(context, c.ANSWER, c.ANSWER + self.stride) if function == RESUME else function
        try:
            halt = self._piloted(self._python.run(packed, cue, mode), mode)
        except MachineFault as fault:
            context[c.SPENT] = fault.spent
            return False
        context[c.SPENT] = halt.spent
        if context[c.EMITTED] + len(halt.events) > EVENT_LIMIT:
            return False
        self.load(halt.state, 0)
        copy(context, c.OP, array("q", halt[:4]), 0, 4)
        for used, to, added in (
            (c.OFFERED, self.offers, halt.offers),
            (c.EMITTED, self.events, halt.events),
        ):
            copy(to, context[used], added, 0, len(added))
            context[used] += len(added)
        return True

    def _piloted(self, halt: Halt, mode: int) -> Halt:
        """What the playing build does by itself."""
        context = self.context
        while (
            halt.op == Op.DECIDE
            and context[c.DECISIONS] < context[c.PILOT]
            and context[c.FUEL] > halt.spent
        ):
            context[c.FUEL] -= halt.spent
            offer = self._at_random(len(halt.offers))
            halt = self._python.run(halt.state, halt.offers[offer + 1 : offer + self.stride], mode)
        return halt

    def _at_random(self, offered: int) -> int:
        context, index = self.context, 0
        context[c.DECISIONS] += 1
        if offered > self.stride:
            index = below(context[c.POLICY], offered // self.stride)
            context[c.POLICY] = following(context[c.POLICY])
        return index * self.stride

    def answer_at_random(self) -> None:
        """As the pilot would have."""
        self.answer(self._at_random(self.context[c.OFFERED]))
        self.context[c.OFFERED] = 0

    def forget(self) -> None:
        self.context[c.OFFERED] = self.context[c.EMITTED] = 0

    def answer(self, offer: int) -> None:
        """Takes the move that starts at this word of the offers."""
        for place in range(self.stride - 1):
            self.context[c.ANSWER + place] = self.offers[offer + 1 + place]

    def size(self) -> int:
        """Of the state when it is packed."""
        return self.scratch + self.state[HELD_TOP] + self.state[STACK_TOP]

    def save(self, to: Words, at: int) -> None:
        fixed = self.scratch + self.state[HELD_TOP]
        copy(to, at, self.state, 0, fixed)
        copy(to, at + fixed, self.state, self.stack, self.state[STACK_TOP])

    def load(self, origin: Words, at: int) -> None:
        fixed = self.scratch + origin[at + HELD_TOP]
        copy(self.state, 0, origin, at, fixed)
        copy(self.state, self.stack, origin, at + fixed, origin[at + STACK_TOP])
