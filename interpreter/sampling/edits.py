"""Changes to a trail, which can be taken back, and the search for those that disturb no
sighting."""

from __future__ import annotations

from ..machine.instructions import LARGEST
from ..machine.kernel import Dice, Kernel, Words, words
from ..program.layout import NONE
from .checkpoints import Checkpoints, Labels
from .clues import ANY_OTHER
from .trail import (
    EXTRA,
    GATHER,
    HEAD,
    NUMBER,
    SEEN,
    SHOWING,
    SHUFFLE,
    SIZE,
    STEP,
    TAG,
    TOUCHED,
    UNSET,
    VALUE,
    Trail,
)

_EXCHANGE, _SETTING, _CELL = range(3)
_DETOURS = 6
_SETTLING = 80
_PREFERENCE = 200
# Which sightings an exchange may disturb: none, the first card's later ones, its partner's too, or
# all.
SAFE, OWN, BOLD, FORCED = range(4)


class Editor(Kernel):
    """`origin` is the earliest step that the edits since `begin` have touched."""

    trail: Trail
    checkpoints: Checkpoints
    labels: Labels
    dice: Dice
    origin: int
    # Whether all of them were exchanges, which the checkpoints have followed.
    followed: bool
    count: int
    # After `survey`: by label where it was last seen, at all and so far, and where the mixes stand.
    pins: Words
    past_pins: Words
    touches: Words
    # By kind: whether it has come to light where the log has a card move unseen.
    shy: Words
    mixes: Words
    mix_count: int
    # A card that is to be of some kind at the end of the survey, or NONE.
    claimed: int
    claimed_kind: int
    settled: int
    _now: int
    _journal: Words

    def __init__(self, trail: Trail, checkpoints: Checkpoints, dice: Dice, room: int) -> None:
        self.trail, self.checkpoints, self.dice = trail, checkpoints, dice
        self.labels = checkpoints.labels
        self.pins, self.mixes, self._journal = words(self.labels.cards), words(room), words(room)
        self.claimed = self.claimed_kind = self.settled = self._now = 0
        self.past_pins, self.touches = words(self.labels.cards), words(self.labels.cards)
        self.shy = words(checkpoints.witness.shapes.kinds)
        self.origin, self.followed, self.count, self.mix_count = LARGEST, True, 0, 0

    def begin(self) -> None:
        self.origin, self.followed, self.claimed = LARGEST, True, NONE

    def _note(self, what: int, at: int, step: int, a: int, b: int) -> None:
        journal, end = self._journal, 5 * self.count
        journal[end], journal[end + 1], journal[end + 2] = what, at, step
        journal[end + 3], journal[end + 4] = a, b
        self.count += 1
        self.origin = min(self.origin, step)

    def exchange(self, at: int, a: int, b: int) -> None:
        step = self.trail.entries[at + STEP]
        self._note(_EXCHANGE, at, step, a, b)
        self.trail.exchange(at, a, b)
        self.checkpoints.exchange(step, a, b)
        if at < self._now:
            self.claimed = b if self.claimed == a else a if self.claimed == b else self.claimed

    def set_value(self, at: int, value: int) -> None:
        entries = self.trail.entries
        self._note(_SETTING, at, entries[at + STEP], entries[at + VALUE], 0)
        entries[at + VALUE], self.followed = value, False

    def swap_in_place(self, step: int, a: int, b: int) -> None:
        """A cheat: the checkpoint before that step changes, though no history leads to it."""
        at = self.trail.start_of(step)
        self._note(_EXCHANGE, at, step - 1, a, b)
        self.trail.exchange(at, a, b)
        self.checkpoints.exchange(step - 1, a, b)

    def set_in_place(self, address: int, value: int) -> None:
        """A cheat, on the last checkpoint."""
        checkpoints = self.checkpoints
        at = checkpoints.state_at(checkpoints.slots[checkpoints.count - 1]) + address
        self._note(_CELL, at, checkpoints.steps[checkpoints.count - 1], checkpoints.store[at], 0)
        checkpoints.store[at] = value

    def undo(self, count: int, in_trail: bool) -> None:
        """Back to that many edits. A trail that was committed since must be restored another
        way."""
        journal = self._journal
        while self.count > count:
            self.count -= 1
            end = 5 * self.count
            what, at, a, b = journal[end], journal[end + 1], journal[end + 3], journal[end + 4]
            if what == _CELL:
                self.checkpoints.store[at] = a
            elif what == _EXCHANGE:
                self.checkpoints.exchange(journal[end + 2], a, b)
                if in_trail:
                    self.trail.exchange(at, a, b)
            elif in_trail:
                self.trail.entries[at + VALUE] = a

    def survey(self, step: int, now: int) -> None:
        """Finds the mixes from a step up to `now`, and the sightings, between two gatherings."""
        entries, at, end = self.trail.entries, self.trail.start_of(step), self.trail.end()
        self._forget()
        while at < end:
            tag = entries[at + TAG]
            if tag == SEEN:
                self.pins[entries[at + VALUE]] = at
                if at < now:
                    self.past_pins[entries[at + VALUE]] = at
            elif tag == TOUCHED:
                self.touches[entries[at + VALUE]] = at
            elif tag <= SHOWING and at < now:
                self.mixes[self.mix_count] = at
                self.mix_count += 1
            elif tag == GATHER:
                if at >= now:
                    return
                self._forget()
            at += entries[at + SIZE]

    def settle(self, step: int, now: int) -> bool:
        """Mends the sightings that exchanges have disturbed, by more exchanges, with no replay.

        Where none is harmless, it passes the trouble on to another sighting, at random.
        """
        self._now = now
        for _ in range(_SETTLING):
            at = self._disturbed(step, now)
            if at == NONE:
                self.survey(step, now)
                return True
            card, kind = self.claimed, self.claimed_kind
            if at != now or card == NONE or self.labels.kinds[card] == kind:
                card, kind = self.trail.entries[at + VALUE], self.trail.entries[at + EXTRA]
            self.settled += 1
            self.survey(step, at)
            if not self.route(card, kind, at, 1, OWN):
                wanted = kind if self.dice.chance(70) else NONE
                daring = BOLD if self.dice.chance(90) else FORCED
                if not self.route(card, wanted, at, 0, daring) and not self.route(
                    card, NONE, at, 0, BOLD
                ):
                    self.route(card, kind, at, 0, FORCED)
        return False

    def _disturbed(self, step: int, now: int) -> int:
        """A sighting at random whose card is of another kind, up to the next gathering."""
        entries, kinds, at = self.trail.entries, self.labels.kinds, self.trail.start_of(step)
        found, seen = NONE, 0
        if self.claimed != NONE and kinds[self.claimed] != self.claimed_kind:
            found, seen = now, 1
        while at < self.trail.end() and not (at >= now and entries[at + TAG] == GATHER):
            if entries[at + TAG] == SEEN and kinds[entries[at + VALUE]] != entries[at + EXTRA]:
                seen += 1
                found = at if self.dice.below(seen) == 0 else found
            at += entries[at + SIZE]
        return found

    def _forget(self) -> None:
        self.mix_count = 0
        for label in range(self.labels.cards):
            self.pins[label] = self.past_pins[label] = self.touches[label] = NONE

    def route(self, a: int, wanted: int, before: int, depth: int, daring: int) -> bool:
        """Gives the part of card `a` to one of the wanted kind, through up to `depth` earlier
        mixes."""
        found = self._partner(a, wanted, before, daring)
        if found == NONE:
            for _ in range(_DETOURS if depth else 0):
                found = self._partner(a, NONE, before, daring)
                if found == NONE:
                    return False
                at, via = found // self.labels.cards, found % self.labels.cards
                if self.route(via, wanted, at, depth - 1, daring):
                    bearer = self._journal[5 * self.count - 1]
                    if bearer != a:
                        self.exchange(at, a, bearer)
                    return True
            return False
        self.exchange(found // self.labels.cards, a, found % self.labels.cards)
        return True

    def _partner(self, a: int, wanted: int, before: int, daring: int) -> int:
        """A mix and a card in it, as one number, at random. NONE wants any card at all."""
        entries, kinds, found, seen = self.trail.entries, self.labels.kinds, NONE, 0
        for number in range(self.mix_count - 1, -1, -1):
            at = self.mixes[number]
            if daring != FORCED and at < (self.pins[a] if daring == SAFE else self.past_pins[a]):
                break
            # A showing matters only in mending a sighting.
            if entries[at + TAG] == SHOWING and (wanted == ANY_OTHER or daring in (SAFE, FORCED)):
                continue
            if at >= before or not self._holds(at, a):
                continue
            is_free = entries[at + TAG] == SHUFFLE or entries[at + VALUE] == a
            for place in range(at + HEAD, at + entries[at + SIZE]):
                b = entries[place]
                fits = (
                    kinds[b] != kinds[a]
                    if wanted == ANY_OTHER
                    else wanted == NONE or kinds[b] == wanted
                )
                if (
                    fits
                    and b != a
                    and (is_free or b == entries[at + VALUE])
                    and (daring >= BOLD or self.pins[b] < at)
                ):
                    weight = 1 if self.exposes(at, a, b) else _PREFERENCE
                    seen += weight
                    found = at * self.labels.cards + b if self.dice.below(seen) < weight else found
        return found

    def exposes(self, at: int, a: int, b: int) -> bool:
        """Whether after this exchange a shy card would move unseen."""
        kinds = self.labels.kinds
        return (self.shy[kinds[a]] != 0 and self.touches[b] > at) or (
            self.shy[kinds[b]] != 0 and self.touches[a] > at
        )

    def _holds(self, at: int, label: int) -> bool:
        entries = self.trail.entries
        for place in range(at + HEAD, at + entries[at + SIZE]):
            if entries[place] == label:
                return True
        return False

    def open_choice(self, step: int, now: int) -> int:
        """One at random, from that step up to `now`."""
        at, found, seen = self.trail.start_of(step), NONE, 0
        while at < now:
            if self.trail.is_open(at):
                seen += 1
                found = at if self.dice.below(seen) == 0 else found
            at += self.trail.entries[at + SIZE]
        return found

    def choice_of(self, value: int, at: int, stop: int) -> int:
        """The first open choice of that value in a stretch of the trail."""
        entries = self.trail.entries
        while at < stop:
            if (
                entries[at + TAG] == NUMBER
                and entries[at + VALUE] == value
                and self.trail.is_open(at)
            ):
                return at
            at += entries[at + SIZE]
        return NONE

    def stir(self, at: int, forced: bool) -> None:
        """Exchanges two cards of a mix at random."""
        entries, count = self.trail.entries, self.trail.entries[at + SIZE] - HEAD
        a, b = entries[at + VALUE], entries[at + HEAD + self.dice.below(count)]
        if entries[at + TAG] == SHUFFLE:
            a = entries[at + HEAD + self.dice.below(count)]
        if a != b and a != UNSET and (forced or max(self.pins[a], self.pins[b]) < at):
            self.exchange(at, a, b)
