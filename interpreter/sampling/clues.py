"""What a step that disagrees with the log says about the repair that it needs."""

from __future__ import annotations

from ..machine import context as c
from ..machine.kernel import Kernel, Words, clear, words
from ..program.layout import NONE
from ..runtime.eye import EVENT_HEAD, UNSEEN
from ..runtime.shapes import CARD, CHOSEN, GATHERED, MOVED, SHOWN, Shapes
from .verifier import Verifier, chosen_card

# In place of a wanted kind.
ANY_OTHER = -2
_EVENTS_READ = 200


class Clues(Kernel):
    """One of the `spare` cards should be of the `wanted` kind, unless that is NONE.

    The `suspects` had a part in what went wrong. If `has_values`, the replay told `mine` where the
    log has `real`. A higher `score` is nearer to the log. Cards are given by their labels.
    """

    verifier: Verifier
    shapes: Shapes
    score: int
    wanted: int
    spare: Words
    spare_count: int
    suspects: Words
    suspect_count: int
    has_values: bool
    mine: int
    real: int
    # By label, the zone where it lay when things went wrong.
    where: Words
    _stock: Words
    _least: Words
    _done: Words

    def __init__(self, verifier: Verifier) -> None:
        self.verifier, self.shapes = verifier, verifier.shapes
        self.spare, self.suspects, self.where = (words(self.shapes.cards) for _ in range(3))
        self._stock, self._least = words(self.shapes.kinds), words(self.shapes.kinds)
        self._done = words(self.shapes.zones)
        self.score = self.wanted = self.spare_count = self.suspect_count = self.mine = self.real = 0
        self.has_values = False

    def read(self, step: int) -> None:
        v = self.verifier
        self.wanted, self.has_values = NONE, False
        self.spare_count = self.suspect_count = 0
        event = self._follow_agreed()
        lacking = self._find_lacking(step, event)
        nearness = self._read_difference(step, event) if v.moved else self._read_offers(step)
        self.score = (((event + v.moved) << 12) - lacking << 24) + nearness

    def _follow_agreed(self) -> int:
        """Moves the cards as the events that agree did, and gives where the first other starts."""
        v, s, seen, at = self.verifier, self.shapes, self.verifier.eye.seen, 0
        for card in range(s.cards):
            self.where[v.labels.of(card)] = v.where[card]
        while at < v.witness.told and at + seen[at + 2] <= v.agreed:
            if s.sorts[seen[at]] == MOVED:
                self.where[v.labels.of(v.eye.cards[at + EVENT_HEAD])] = seen[at + EVENT_HEAD + 5]
            elif s.sorts[seen[at]] == GATHERED:
                for label in range(s.cards):
                    self.where[label] = seen[at + EVENT_HEAD + 1]
            at += seen[at + 2]
        return at

    def _find_lacking(self, step: int, event: int) -> int:
        """Counts the cards that the log shows in a zone, or has leave it, and that aren't there."""
        s, log, lacking = self.shapes, self.verifier.log, 0
        first, stop = log.starts[step] + event, log.starts[step] + log.told[step]
        clear(self._done, 0, s.zones)
        at = first
        for _ in range(_EVENTS_READ):
            if at >= stop or s.sorts[log.seen[at]] == GATHERED:
                break
            zone = self._source(at)
            # In a zone with an order it is the place that counts, unless a seat chose the card.
            if (
                zone != NONE
                and not self._done[zone]
                and not (s.zone_ordered[zone] and self.verifier.moved)
            ):
                self._done[zone] = 1
                lacking += self._lacking_in(zone, first, stop)
            at += log.seen[at + 2]
        return lacking

    def _source(self, at: int) -> int:
        seen = self.verifier.log.seen
        sort = self.shapes.sorts[seen[at]]
        if sort == MOVED and seen[at + EVENT_HEAD] != UNSEEN:
            return seen[at + EVENT_HEAD + 3]
        return seen[at + EVENT_HEAD] if sort == SHOWN else NONE

    def _lacking_in(self, zone: int, at: int, stop: int) -> int:
        s, stock, least, labels = self.shapes, self._stock, self._least, self.verifier.labels
        clear(stock, 0, s.kinds)
        for label in range(s.cards):
            stock[labels.kinds[label]] += self.where[label] == zone
        for kind in range(s.kinds):
            least[kind] = stock[kind]
        self._take_stock(zone, at, stop)
        lacking, wanted = 0, NONE
        for kind in range(s.kinds):
            if least[kind] < 0:
                lacking -= least[kind]
                wanted = kind if self.verifier.genes.dice.below(lacking) < -least[kind] else wanted
        if lacking and self.wanted == NONE:
            self.wanted = wanted
            for label in range(s.cards):
                if self.where[label] == zone and least[labels.kinds[label]] > 0:
                    self.spare[self.spare_count] = label
                    self.spare_count += 1
        return lacking

    def _take_stock(self, zone: int, at: int, stop: int) -> None:
        """Follows the events until something unknown arrives, and notes each kind's low point."""
        seen = self.verifier.log.seen
        for _ in range(_EVENTS_READ):
            if at >= stop or self.shapes.sorts[seen[at]] == GATHERED:
                return
            sort, fields = self.shapes.sorts[seen[at]], at + EVENT_HEAD
            if sort == MOVED:
                if seen[fields + 5] == zone and seen[fields] == UNSEEN:
                    return
                self._count(seen[fields], -int(seen[fields + 3] == zone))
                self._count(seen[fields], int(seen[fields + 5] == zone))
            elif sort == SHOWN and seen[fields] == zone:
                for change in range(-1, 2, 2):
                    for item in range(seen[fields + 1]):
                        self._count(seen[fields + 2 + 2 * item], change)
            at += seen[at + 2]

    def _count(self, face: int, change: int) -> None:
        if face > UNSEEN:
            self._stock[face - 1] += change
            self._least[face - 1] = min(self._least[face - 1], self._stock[face - 1])

    def _read_offers(self, step: int) -> int:
        """The move that was seen is not legal. The fewer others are, the nearer it may be to
        that."""
        v, s, offers = self.verifier, self.shapes, self.verifier.runner.offers
        for offer in range(0, v.runner.context[c.OFFERED], v.runner.stride):
            form = s.form_of(offers[offer])
            for slot in range(s.slot_starts[form + 1] - s.slot_starts[form]):
                if s.slot_rows[4 * (s.slot_starts[form] + slot)] & CARD:
                    self._suspect(chosen_card(offers[offer + 2 + slot]))
        event = v.log.starts[step]
        if self.wanted == NONE and v.log.told[step] and s.sorts[v.log.seen[event]] == CHOSEN:
            self._want_named(event)
        return 0 - v.runner.context[c.OFFERED] // v.runner.stride

    def _want_named(self, event: int) -> None:
        """A card that the move names, but that did not move, is perhaps not among those on
        offer."""
        s, seen, labels = self.shapes, self.verifier.log.seen, self.verifier.labels
        first = s.field_starts[seen[event]]
        if s.field_starts[seen[event] + 1] == first or not s.field_flags[first] & CARD:
            return
        kind = seen[event + EVENT_HEAD] - 1
        for place in range(self.suspect_count):
            if labels.kinds[self.suspects[place]] == kind:
                return
        if kind >= 0 and self.verifier.genes.dice.chance(50):
            self.wanted, self.spare_count = kind, self.suspect_count
            for place in range(self.suspect_count):
                self.spare[place] = self.suspects[place]

    def _read_difference(self, step: int, event: int) -> int:
        """Gives how far the words agree, and then how many later ones do."""
        v, eye, log = self.verifier, self.verifier.eye, self.verifier.log
        first, at, equal = log.starts[step], v.agreed, 0
        stop = min(eye.end, log.starts[step + 1] - first)
        in_events = at < v.witness.told or at < log.told[step]
        if in_events:
            stop = min(v.witness.told, log.told[step])
        for later in range(at, stop):
            equal += eye.seen[later] == log.seen[first + later]
        if at < stop and at >= event + EVENT_HEAD * in_events and self.wanted == NONE:
            self._want_there(at, log.seen[first + at])
        # A card's variables follow it, so the one just before may be to blame.
        start = event if in_events else max(at - self.shapes.marks, 0)
        for later in range(start, v.witness.told if in_events else at + 1):
            if later < eye.end and eye.cards[later] != NONE:
                self._suspect(eye.cards[later])
        for earlier in range(min(at, v.witness.told) - 1, -1, -1):
            if eye.cards[earlier] != NONE and eye.seen[earlier] == UNSEEN:
                self._suspect(eye.cards[earlier])
        return (min(at, 4095) << 11) + min(equal, 2047)

    def _want_there(self, at: int, real: int) -> None:
        eye = self.verifier.eye
        if eye.cards[at] == NONE:
            self.has_values, self.mine, self.real = True, eye.seen[at], real
        elif UNSEEN <= real <= self.shapes.kinds:
            self.wanted, self.spare_count = ANY_OTHER if real == UNSEEN else real - 1, 1
            self.spare[0] = self.verifier.labels.of(eye.cards[at])

    def _suspect(self, card: int) -> None:
        label = self.verifier.labels.of(card)
        for place in range(self.suspect_count):
            if self.suspects[place] == label:
                return
        self.suspects[self.suspect_count] = label
        self.suspect_count += 1
