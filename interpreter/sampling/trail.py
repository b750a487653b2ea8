"""A supposed history: its shuffles, picks and hidden choices, and when each card was seen.

Cards go by *labels*, whose kinds never change. To *exchange* two labels from some mix on is to let
each card do all that the other did from there. That changes no sighting if neither was seen since.
"""

from __future__ import annotations

from ..machine.instructions import SMALLEST
from ..machine.kernel import Kernel, Words, copy, words

# An entry is these words, and then a list.
TAG, SIZE, STEP, VALUE, EXTRA, HEAD = range(6)

# The kinds of mix. A SHUFFLE lists its cards from the top. A DRAW has one card as its value, out of
# those that it lists; EXTRA is 1 if a seat chose it. So has a SHOWING, where a card comes to light
# in a zone with no order: it is no choice, but any other card there might have played that part.
SHUFFLE, DRAW, SHOWING = range(3)
# SEEN: the first sighting of a card since it was last mixed; EXTRA is the kind that was seen.
# TOUCHED: a card that moved unseen, which the rules may have looked at.
# A NUMBER is any other pick or hidden choice; EXTRA is among how many, or 0 if the seat was told.
# A MOVE ends a step. It lists the answer and the picks, and its value is how unlikely those were.
TOUCHED, SEEN, NUMBER, GATHER, MOVE = range(3, 8)

# As a value: to be drawn anew. With a number added: the first alternative, the second...
UNSET = SMALLEST + 1


class Trail(Kernel):
    """A replay writes its steps to `fresh`, and `commit` puts them in place of the old ones."""

    entries: Words
    starts: Words
    steps: int
    fresh: Words
    fresh_starts: Words
    fresh_end: int
    first_fresh: int
    fresh_steps: int
    _spare: Words
    _spare_starts: Words

    def __init__(self, steps: int, room: int) -> None:
        self.entries, self.fresh, self._spare = (words(room) for _ in range(3))
        self.starts, self.fresh_starts, self._spare_starts = (words(steps + 2) for _ in range(3))
        self.steps = self.fresh_end = self.first_fresh = self.fresh_steps = 0

    def start_of(self, step: int) -> int:
        return self.starts[min(step, self.steps)]

    def end(self) -> int:
        return self.starts[self.steps]

    def begin(self, step: int) -> None:
        self.first_fresh = step
        self.fresh_end = self.fresh_steps = 0

    def add(self, tag: int, value: int, extra: int, listed: int) -> int:
        """Starts a fresh entry, and gives where its list is to be written."""
        fresh, at = self.fresh, self.fresh_end
        fresh[at + TAG], fresh[at + SIZE] = tag, HEAD + listed
        fresh[at + STEP] = self.first_fresh + self.fresh_steps
        fresh[at + VALUE], fresh[at + EXTRA] = value, extra
        self.fresh_end += HEAD + listed
        return at + HEAD

    def end_step(self) -> None:
        self.fresh_steps += 1
        self.fresh_starts[self.fresh_steps] = self.fresh_end

    def commit(self) -> None:
        first, after = self.first_fresh, self.first_fresh + self.fresh_steps
        at, rest = self.start_of(first), self.start_of(after)
        shift = at + self.fresh_end - rest
        copy(self.entries, rest + shift, self.entries, rest, self.end() - rest)
        copy(self.entries, at, self.fresh, 0, self.fresh_end)
        for step in range(after + 1, self.steps + 1):
            self.starts[step] += shift
        for step in range(self.fresh_steps + 1):
            self.starts[first + step] = at + self.fresh_starts[step]
        self.steps = max(self.steps, after)

    def exchange(self, at: int, a: int, b: int) -> None:
        """From the entry at `at` on, until the cards are gathered."""
        entries, end = self.entries, self.end()
        while at < end and entries[at + TAG] != GATHER:
            tag, following = entries[at + TAG], at + entries[at + SIZE]
            if tag <= SEEN:
                entries[at + VALUE] = _exchanged(entries[at + VALUE], a, b)
                for place in range(at + HEAD, following):
                    entries[place] = _exchanged(entries[place], a, b)
            at = following

    def is_open(self, at: int) -> bool:
        """Whether the entry is a choice that might have gone another way."""
        tag = self.entries[at + TAG]
        return tag in (NUMBER, DRAW) and self.entries[at + EXTRA] > 0

    def gain(self) -> int:
        """How much likelier the fresh steps are than the old ones, as a logarithm in 1024ths."""
        total, at = 0, self.start_of(self.first_fresh)
        while at < self.end():
            total += self.entries[at + VALUE] if self.entries[at + TAG] == MOVE else 0
            at += self.entries[at + SIZE]
        at = 0
        while at < self.fresh_end:
            total -= self.fresh[at + VALUE] if self.fresh[at + TAG] == MOVE else 0
            at += self.fresh[at + SIZE]
        return total

    def put_aside(self) -> None:
        copy(self._spare, 0, self.entries, 0, self.end())
        copy(self._spare_starts, 0, self.starts, 0, self.steps + 1)

    def take_back(self, step: int) -> None:
        """What was put aside, from that step on."""
        copy(self.starts, step, self._spare_starts, step, self.steps + 1 - step)
        at = self.starts[step]
        copy(self.entries, at, self._spare, at, self.end() - at)


def _exchanged(label: int, a: int, b: int) -> int:
    return b if label == a else a if label == b else label
