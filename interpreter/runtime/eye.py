"""The one place that decides what a seat is given of a state and of events.

It writes both as plain numbers. `views.py` and `history.py` only put them into words, and a sample
is held to them, so two games that give a seat the same numbers look the same to it in every way.
"""

from __future__ import annotations

from ..machine.kernel import Kernel, Words, entry, words
from ..program.layout import (
    NONE,
    PENDING_FORM,
    PENDING_PARENT,
    PENDING_PLAYER,
    VOID,
)
from .shapes import (
    CARD,
    CHOSEN,
    ITEM,
    LIST,
    MOVED,
    NO_EVENT,
    PLACED,
    SAID,
    SHOWN,
    Shapes,
)

# A card is its kind plus one, or this, or NONE.
UNSEEN = 0
# An event starts with its look, its seat and its length in words.
EVENT_HEAD = 3


class Eye(Kernel):
    """Adds to `seen`, up to `end`.

    Beside each word, `cards` has the card that it is about or NONE, and beside an event's first,
    `times` has where it stands among the raw ones. Those two are for the sampler's own replays, and
    no seat gets them.
    """

    shapes: Shapes
    seen: Words
    cards: Words
    times: Words
    # The bytes at which a view's variables start, the table's and each seat's, and at which they
    # end.
    edges: Words
    end: int
    _order: Words
    _chosen: Words
    _named: Words

    def __init__(self, shapes: Shapes, room: int) -> None:
        self.shapes = shapes
        self.seen, self.cards, self.times = words(room), words(room), words(room)
        self.edges, self.end = words(shapes.players + 2), 0
        self._order, self._chosen, self._named = words(shapes.cards), words(128), words(128)

    def put(self, word: int, card: int) -> None:
        end = self.end
        self.seen[end], self.cards[end], self.end = word, card, end + 1

    # The state

    @entry
    def view(self, state: Words, bit: int) -> int:
        self.end = 0
        self.look(state, bit)
        return self.end

    def look(self, state: Words, bit: int) -> None:
        """The turn, the scores, the zones that hold cards, each variable, and what is pending."""
        s = self.shapes
        self.put(state[s.phase], NONE)
        self.put(state[s.turn], NONE)
        self.put(state[s.clockwise], NONE)
        self.put(state[s.turns_played], NONE)
        for seat in range(s.players):
            self.put(int(state[s.out + seat] != 0), NONE)
            self.put(state[s.score + seat], NONE)
            for part in range(s.parts):
                self.put(state[s.score_parts + seat * s.parts + part], NONE)
        for zone in range(VOID + 1, s.zones):
            if state[s.count + zone]:
                self.put(zone, NONE)
                self.put(state[s.count + zone], NONE)
                self._zone(state, zone, bit)
        self.put(NONE, NONE)
        for area in range(s.players + 1):
            self.edges[area] = 8 * self.end
            for at in range(s.area_starts[area], s.area_starts[area + 1], 4):
                self._variable(state, at, bit)
        self.edges[s.players + 1] = 8 * self.end
        record = state[s.pending]
        while record != NONE:
            self._pending(state, s.held + record, bit)
            record = state[s.held + record + PENDING_PARENT]
        self.put(NONE, NONE)

    def shows(self, state: Words, card: int, bit: int) -> int:
        """A card, as a zone shows it to the seat."""
        s = self.shapes
        seats = state[s.viewers + state[s.where + card]] | state[s.known + card]
        return state[s.kind + card] + 1 if seats & bit else UNSEEN

    def _zone(self, state: Words, zone: int, bit: int) -> None:
        """From the top if it has an order. The arrival of cards is kept from those who don't see
        it."""
        s, order = self.shapes, self._order
        first, count = s.zone_starts[zone], state[s.count + zone]
        sorting = not s.zone_ordered[zone] and not state[s.viewers + zone] & bit
        for place in range(count):
            card = (
                state[first + count - 1 - place] if s.zone_ordered[zone] else state[first + place]
            )
            while sorting and place > 0 and self._precedes(state, card, order[place - 1], bit):
                order[place] = order[place - 1]
                place -= 1
            order[place] = card
        for place in range(count):
            card = order[place]
            self.put(self.shows(state, card, bit), card)
            for mark in range(s.marks):
                self.put(state[s.mark_starts[mark] + card], NONE)

    def _precedes(self, state: Words, card: int, other: int, bit: int) -> bool:
        mine, theirs = self.shows(state, card, bit), self.shows(state, other, bit)
        if mine != theirs:
            return theirs == UNSEEN or UNSEEN < mine < theirs
        for mark in range(self.shapes.marks):
            cells = self.shapes.mark_starts[mark]
            if state[cells + card] != state[cells + other]:
                return state[cells + card] < state[cells + other]
        return False

    def _variable(self, state: Words, at: int, bit: int) -> None:
        """How many values it has, or NONE if it is hidden, and then those."""
        rows = self.shapes.variable_rows
        first, count, flags, viewers = rows[at], rows[at + 1], rows[at + 2], rows[at + 3]
        if viewers != NONE and not state[viewers] & bit:
            self.put(NONE, NONE)
            return
        if flags & LIST:
            first, count = first + 1, state[first]
        self.put(count, NONE)
        for address in range(first, first + count):
            self._value(state, state[address], flags, bit)

    def _value(self, state: Words, value: int, flags: int, bit: int) -> None:
        if not flags & CARD or value == NONE:
            self.put(value, NONE)
        else:
            self.put(self.names(state, value, bit), value)

    def names(self, state: Words, card: int, bit: int) -> int:
        """To name a card, it is not enough to know that its zone has one of its kind."""
        s = self.shapes
        zone = state[s.where + card]
        placed = s.zone_ordered[zone] != 0 or state[s.viewers + zone] & bit != 0
        return self.shows(state, card, bit) if placed else UNSEEN

    def _pending(self, state: Words, record: int, bit: int) -> None:
        s, form = self.shapes, state[record + PENDING_FORM]
        self.put(s.form_families[form], NONE)
        self.put(state[record + PENDING_PLAYER], NONE)
        for slot in range(s.slot_starts[form], s.slot_starts[form + 1]):
            flags = s.slot_rows[4 * slot]
            if not flags & LIST:
                self._value(state, state[record + s.slot_rows[4 * slot + 3]], flags, bit)

    # Events

    @entry
    def events(self, raw: Words, bit: int) -> int:
        self.end = 0
        self.hear(raw, 0, len(raw), bit)
        return self.end

    def hear(self, raw: Words, start: int, stop: int, bit: int) -> None:
        """Each event that reaches the seat. A value takes two words: see `_told`."""
        at = items = start
        while at < stop:
            sort, following = self.shapes.sorts[raw[at]], at + 2 + raw[at + 1]
            if sort > ITEM:
                if raw[at + 2] & bit:
                    self._event(raw, at, items, stop, bit)
                items = following
            at = following

    def _event(self, raw: Words, at: int, items: int, stop: int, bit: int) -> None:
        s, site, head = self.shapes, raw[at], self.end
        self.times[head] = at
        self.put(s.looks[site], NONE)
        self.put(raw[at + 3], NONE)
        self.put(0, NONE)
        fields = s.field_starts[site + 1] - s.field_starts[site]
        if s.sorts[site] == CHOSEN:
            self._follow_chosen(raw, at, fields, stop)
        for field in range(fields):
            flags = s.field_flags[s.field_starts[site] + field]
            value, audience = raw[at + 4 + 2 * field], raw[at + 5 + 2 * field]
            if flags & LIST:
                if s.sorts[site] == SHOWN:
                    self.put(self._zone_in(raw[self._next_item(raw, items) + 2]), NONE)
                items = self._list(raw, items, value, flags, bit)
            else:
                named = self._named[field] if s.sorts[site] == CHOSEN else 0
                self._told(value, (audience | named) & bit, flags)
        self.seen[head + 2] = self.end - head

    def _told(self, value: int, heard: int, flags: int) -> None:
        """A card and, where that is told, its zone plus one; or whether it is heard, and the
        value."""
        if not flags & CARD:
            self.put(int(heard != 0), NONE)
            self.put(value if heard else 0, NONE)
        elif value == NONE:
            self.put(NONE if heard else UNSEEN, NONE)
            self.put(0, NONE)
        else:
            self.put(value % self.shapes.kinds + 1 if heard else UNSEEN, self._card_in(value))
            self.put(self._zone_in(value) + 1 if heard and flags & PLACED else 0, NONE)

    def _card_in(self, packed: int) -> int:
        return NONE if packed == NONE else packed // (self.shapes.kinds * self.shapes.zones)

    def _zone_in(self, packed: int) -> int:
        return packed // self.shapes.kinds % self.shapes.zones

    def _next_item(self, raw: Words, at: int) -> int:
        while self.shapes.sorts[raw[at]] != ITEM:
            at += 2 + raw[at + 1]
        return at

    def _list(self, raw: Words, items: int, count: int, flags: int, bit: int) -> int:
        """Cards from zones with no order are told by kind, so that their arrival stays unknown."""
        self.put(count, NONE)
        first, sorting = self.end, flags & CARD != 0
        for _ in range(count):
            items = self._next_item(raw, items)
            value = raw[items + 2]
            self._told(value, raw[items + 3] & bit, flags)
            sorting = (
                sorting and value != NONE and not self.shapes.zone_ordered[self._zone_in(value)]
            )
            items += 4
        for at in range(first + 2, self.end if sorting else 0, 2):
            word, card = self.seen[at], self.cards[at]
            while at > first and word != UNSEEN and not UNSEEN < self.seen[at - 2] <= word:
                self.seen[at], self.cards[at] = self.seen[at - 2], self.cards[at - 2]
                at -= 2
            self.seen[at], self.cards[at] = word, card
        return items

    def _follow_chosen(self, raw: Words, at: int, fields: int, stop: int) -> None:
        """A card that is chosen, and at once moved or shown, is `_named` to all who see that."""
        s = self.shapes
        for field in range(fields):
            is_card = s.field_flags[s.field_starts[raw[at]] + field] & CARD
            self._chosen[field] = self._card_in(raw[at + 4 + 2 * field]) if is_card else NONE
            self._named[field] = 0
        at = items = at + 2 + raw[at + 1]
        while at < stop:
            sort, following = s.sorts[raw[at]], at + 2 + raw[at + 1]
            if sort == MOVED:
                if not self._name(raw[at + 4], raw[at + 5], fields, True):
                    return
            elif sort == SHOWN:
                if not self._name_all(raw, items, raw[at + 4], fields, False):
                    return
                self._name_all(raw, items, raw[at + 4], fields, True)
            elif sort != NO_EVENT and sort != ITEM and sort != SAID:
                return
            if sort > ITEM:
                items = following
            at = following

    def _name_all(self, raw: Words, items: int, count: int, fields: int, really: bool) -> bool:
        for _ in range(count):
            items = self._next_item(raw, items)
            if not self._name(raw[items + 2], raw[items + 3], fields, really) and not really:
                return False
            items += 4
        return True

    def _name(self, packed: int, audience: int, fields: int, really: bool) -> bool:
        """Whether the card is one of those chosen, and has not been named before."""
        found = False
        for field in range(fields):
            if self._chosen[field] == self._card_in(packed):
                found = True
                if really:
                    self._chosen[field], self._named[field] = NONE, audience
        return found
