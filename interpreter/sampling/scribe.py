"""Writes a replayed step to the fresh trail: its choices and its sightings, in their order."""

from __future__ import annotations

from ..machine.instructions import LARGEST
from ..machine.kernel import Kernel, Words, copy, words
from ..program.layout import NONE
from ..runtime.eye import EVENT_HEAD, UNSEEN, Eye
from ..runtime.shapes import CHOSEN, GATHERED, MOVED, ROLLED, SHOWN, Shapes
from .checkpoints import Labels
from .genes import Genes
from .log import Witness
from .trail import (
    EXTRA,
    GATHER,
    HEAD,
    MOVE,
    NUMBER,
    SEEN,
    SHOWING,
    SIZE,
    STEP,
    TAG,
    TOUCHED,
    VALUE,
    Trail,
)


class Scribe(Kernel):
    witness: Witness
    eye: Eye
    shapes: Shapes
    trail: Trail
    genes: Genes
    labels: Labels
    # Where in the fresh trail the step first differs from the log.
    now: int
    # How many of its numbers might have been others.
    open_numbers: int
    _written: int
    _rolled: int
    _where: Words

    def __init__(self, witness: Witness, genes: Genes) -> None:
        self.witness, self.eye, self.shapes = witness, witness.eye, witness.shapes
        self.genes, self.trail, self.labels = genes, genes.trail, genes.labels
        self.now = self.open_numbers = self._written = self._rolled = 0
        self._where = words(self.shapes.cards)

    def write(self, agreed: int, where: Words, made: Words, count: int) -> None:
        """The eye is right up to `agreed`. `where` the cards lay is from before the step, and the
        answer and picks were `made`."""
        eye, trail, told, at = self.eye, self.trail, self.witness.told, 0
        self.now, self._written, self.open_numbers = NONE, 0, 0
        copy(self._where, 0, where, 0, self.shapes.cards)
        while at < told:
            end = at + eye.seen[at + 2]
            self._write_genes(eye.times[at])
            self._write_event(at, end, agreed)
            self._write_sightings(at, end, agreed)
            at = end
        self._write_genes(LARGEST)
        self._write_sightings(told, eye.end, agreed)
        self.now = trail.fresh_end if self.now == NONE else self.now
        copy(
            trail.fresh, trail.add(MOVE, int(1024 * self.genes.surprise), 0, count), made, 0, count
        )
        trail.end_step()

    def _write_genes(self, time: int) -> None:
        made, trail, at = self.genes.made, self.trail, self._written
        self._rolled = NONE
        while at < self.genes.end and made[at + STEP] <= time:
            count = made[at + SIZE] - HEAD
            if made[at + TAG] == NUMBER:
                self.open_numbers += 1
                self._rolled = trail.fresh_end if made[at + STEP] == time else NONE
            cards = trail.add(made[at + TAG], made[at + VALUE], made[at + EXTRA], count)
            copy(trail.fresh, cards, made, at + HEAD, count)
            for place in range(cards, cards + count):
                self.labels.mix(self.labels.card(trail.fresh[place]))
            at += made[at + SIZE]
        self._written = at

    def _write_event(self, at: int, end: int, agreed: int) -> None:
        seen, cards, fields = self.eye.seen, self.eye.cards, at + EVENT_HEAD
        sort = self.shapes.sorts[seen[at]]
        if sort == GATHERED:
            self.trail.add(GATHER, 0, 0, 0)
            for card in range(self.shapes.cards):
                self._where[card] = seen[fields + 1]
                self.labels.sight(card)
        elif sort == ROLLED and end <= agreed and seen[fields] != UNSEEN and self._rolled != NONE:
            self.trail.fresh[self._rolled + EXTRA] = 0
            self.open_numbers -= 1
        elif sort == MOVED:
            if seen[fields] == UNSEEN:
                self.trail.add(TOUCHED, self.labels.of(cards[fields]), 0, 0)
            elif end <= agreed:
                self._write_showing(cards[fields])
            self._where[cards[fields]] = seen[fields + 5]
        elif sort == SHOWN and end <= agreed:
            for item in range(fields + 2, end - 2, 2):
                if seen[item] > UNSEEN and self._where[cards[item]] != NONE:
                    self._write_showing(cards[item])
                    self._where[cards[item]] = NONE
            for item in range(fields + 2, end - 2, 2):
                if seen[item] > UNSEEN:
                    self._where[cards[item]] = seen[fields]

    def _write_showing(self, card: int) -> None:
        s, trail, zone = self.shapes, self.trail, self._where[card]
        if s.zone_ordered[zone] or self.witness.runner.state[s.viewers + zone] & self.witness.bit:
            return
        count = 0
        for other in range(s.cards):
            count += self._where[other] == zone
        place = trail.add(SHOWING, self.labels.of(card), 0, count)
        for other in range(s.cards):
            if self._where[other] == zone:
                trail.fresh[place] = self.labels.of(other)
                self.labels.mix(other)
                place += 1

    def _write_sightings(self, start: int, end: int, agreed: int) -> None:
        """A move names its card before that moves: the sighting waits for the showing."""
        cards, seen = self.eye.cards, self.eye.seen
        waits = start < self.witness.told and self.shapes.sorts[seen[start]] == CHOSEN
        waits = waits and end < self.witness.told and self.shapes.sorts[seen[end]] == MOVED
        for at in range(start, min(end, agreed)):
            card = cards[at]
            is_seen = card != NONE and seen[at] > UNSEEN
            if (
                is_seen
                and not (waits and cards[end + EVENT_HEAD] == card)
                and self.labels.sight(card)
            ):
                self.trail.add(SEEN, self.labels.of(card), seen[at] - 1, 0)
        if self.now == NONE and agreed < end:
            self.now = self.trail.fresh_end
