"""Makes each hidden choice of a replay as the trail has it, or as near to that as is possible."""

from __future__ import annotations

from math import log

from ..machine.kernel import Dice, Kernel, Words, copy, words
from ..program.layout import NONE
from .checkpoints import Labels
from .trail import DRAW, EXTRA, HEAD, NUMBER, SHUFFLE, SIZE, TAG, UNSET, VALUE, Trail


class Genes(Kernel):
    """Reads one step's old entries in order, and notes the new ones in `made`.

    There, STEP is when the choice was made among the raw events, for merging it with the sightings.
    """

    trail: Trail
    labels: Labels
    dice: Dice
    made: Words
    end: int
    latest: int
    time: int
    # The sum of the logarithms of the numbers of alternatives.
    surprise: float
    _at: int
    _stop: int
    _present: Words
    _left: Words

    def __init__(self, trail: Trail, labels: Labels, dice: Dice, room: int) -> None:
        self.trail, self.labels, self.dice, self.made = trail, labels, dice, words(room)
        self.end = self.latest = self.time = self._at = self._stop = 0
        self.surprise = 0.0
        self._present, self._left = words(labels.cards), words(labels.cards)

    def begin(self, step: int) -> None:
        self._at, self._stop = self.trail.start_of(step), self.trail.start_of(step + 1)
        self.end = self.time = 0
        self.surprise = 0.0

    def among(self, count: int) -> None:
        if count > 1:
            self.surprise += log(count)

    def _old(self, tag: int) -> int:
        """Where the next old choice stands, if it is of this kind."""
        entries = self.trail.entries
        while self._at < self._stop:
            at, old = self._at, entries[self._at + TAG]
            if old != tag and (old <= DRAW or old == NUMBER):
                break
            self._at += entries[at + SIZE]
            if old == tag:
                return at
        return NONE

    def old_value(self, tag: int) -> int:
        at = self._old(tag)
        return UNSET if at == NONE else self.trail.entries[at + VALUE]

    def note(self, tag: int, value: int, extra: int) -> None:
        made, at = self.made, self.end
        made[at], made[at + 1], made[at + 2] = tag, HEAD, self.time
        made[at + VALUE], made[at + EXTRA] = value, extra
        self.latest, self.end = at, at + HEAD

    def note_cards(self, cards: Words, start: int, count: int) -> None:
        """Lists them in the latest entry."""
        for place in range(count):
            self.made[self.end + place] = self.labels.of(cards[start + place])
        self.made[self.latest + SIZE] += count
        self.end += count

    def number(self, low: int, count: int) -> int:
        """Picks one from `low` on, and gives how far on it is."""
        old = self.old_value(NUMBER)
        index = old - low if old != UNSET and low <= old < low + count else self._any(old, count)
        self.note(NUMBER, low + index, count)
        return index

    def one_of(self, values: Words, start: int, count: int) -> int:
        """Picks one of these, and gives its place."""
        old, index = self.old_value(NUMBER), NONE
        for place in range(count - 1, -1, -1):
            index = place if values[start + place] == old else index
        index = self._any(old, count) if index == NONE else index
        self.note(NUMBER, values[start + index], count)
        return index

    def _any(self, old: int, count: int) -> int:
        return old - UNSET - 1 if UNSET < old <= UNSET + count else self.dice.below(count)

    def card_among(self, cards: Words, start: int, count: int) -> int:
        """The place of the old card, or else of one of its kind, or else of any."""
        old, labels, index = self.old_value(DRAW), self.labels, NONE
        for place in range(0 if old == UNSET else count):
            label = labels.of(cards[start + place])
            if label == old:
                return place
            if index == NONE and labels.kinds[label] == labels.kinds[old]:
                index = place
        return self.dice.below(count) if index == NONE else index

    def shuffled(self, cards: Words, start: int, count: int) -> int:
        """Gives where in `made` the labels of these cards stand, in their new order."""
        labels, present, entries = self.labels, self._present, self.trail.entries
        old = self._old(SHUFFLE)
        known = 0 if old == NONE else min(entries[old + SIZE] - HEAD, count)
        self.note(SHUFFLE, NONE, 0)
        self.note_cards(cards, start, count)
        order, left = self.latest + HEAD, 0
        copy(self._left, 0, self.made, order, count)
        for place in range(count):
            present[self._left[place]] = 1
        for place in range(count):
            label = entries[old + HEAD + place] if place < known else NONE
            self.made[order + place] = label if label != NONE and present[label] else NONE
            if label != NONE:
                present[label] = 0
        for place in range(count):
            if present[self._left[place]]:
                present[self._left[place]], self._left[left] = 0, self._left[place]
                left += 1
        for place in range(known):
            if self.made[order + place] == NONE:
                kind = labels.kinds[entries[old + HEAD + place]]
                for index in range(left):
                    if labels.kinds[self._left[index]] == kind:
                        left -= 1
                        self.made[order + place], self._left[index] = (
                            self._left[index],
                            self._left[left],
                        )
                        break
        for place in range(count):
            if self.made[order + place] == NONE:
                index = self.dice.below(left)
                left -= 1
                self.made[order + place], self._left[index] = self._left[index], self._left[left]
        return order
