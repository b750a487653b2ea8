"""Compact actions. Where moves are many, each is spelled in words that all moves share: what is
done, and then its card, zone, player, cell or number. An action is one word."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...dsl.types import Basic, Type
from ..base.values import to_text
from ..machine.instructions import OFFER_LIMIT
from ..machine.kernel import Bytes, Floats, Kernel, Words, entry, words
from ..program.layout import NONE
from ..program.sites import Form, Slot
from ..runtime.engine import Engine
from ..runtime.shapes import Shapes, row

# With fewer moves than this, an action is simply a move's id.
FEW_MOVES = 300
# What `take` gives for a word that leaves a choice, and for one that is not on offer.
UNFINISHED, ILLEGAL = -1, -2

_END, _NONE, _MINUS = range(3)
# Numbers from 0 up to this have a word each. A parameter with any other is spelled in digits.
_PLAIN_NUMBERS = 100
# A parameter's row is how it is spelled, its lowest value and its size, and three words more.
_WHOLE, _CARD, _DIGITS = range(3)
_SLOT_ROW = 6


class Speller(Kernel):
    """A move that is half chosen is the first `depth` words of the move with the id `like`.

    `offered` has, for each move that `narrow` was given, the word that leads to it, or NONE.
    """

    shapes: Shapes
    count: int
    width: int
    like: int
    depth: int
    offered: Words
    spelled: Words
    _kinds: int
    _heads: Words
    _slot_starts: Words
    _slots: Words

    def __init__(self, engine: Engine) -> None:
        self.shapes, self._engine = engine.shapes, engine
        self.names = ["(nothing more)", "none", "minus"]
        self._blocks: dict[object, int] = {}
        forms = engine.program.forms
        self._moves = [form for form in forms if form.size]
        heads = list(dict.fromkeys(form.name for form in self._moves))
        first = self._block("heads", heads)
        self._heads = row(first + heads.index(it.name) if it.size else _END for it in forms)
        slots = [[*self._described(form)] for form in forms]
        self._slots = row(word for form in slots for _, *words in form for word in words)
        self._slot_starts = row(sum(map(len, slots[:n])) for n in range(len(forms) + 1))
        self.width = 1 + max(sum(width for width, *_ in form) for form in slots)
        self._kinds = self._blocks.get(Basic.KIND, 0)
        self.count, self.like, self.depth = len(self.names), 0, 0
        # The first spelling is that of `like`.
        self.offered, self.spelled = words(OFFER_LIMIT), words(self.width * (OFFER_LIMIT + 1))

    def _block(self, key: object, names: Sequence[str]) -> int:
        if key not in self._blocks:
            self._blocks[key] = len(self.names)
            self.names += names
        return self._blocks[key]

    def _described(self, form: Form) -> Iterator[tuple[int, ...]]:
        """For each parameter, the most words that it takes, and then its row."""
        for slot in form.slots if form.size else ():
            width, sort, *own = self._spelling(slot)
            yield width, sort, slot.low, slot.size, *[*own, 0, 0][:3]

    def _spelling(self, slot: Slot) -> tuple[int, ...]:
        high = slot.low + slot.size - 1
        others = [each for form in self._moves for each in form.slots if each.type == slot.type]
        if slot.type is Basic.CARD:
            hidden = max(each.hidden for each in others)
            places = self._block("places", [f"#{place + 1}" for place in range(hidden)])
            zones = self._values(Basic.ZONE) if slot.spread else NONE
            self._values(Basic.KIND)
            return 1 + slot.spread, _CARD, zones, slot.size - slot.hidden, places
        if slot.type is Basic.NUMBER and not 0 <= slot.low <= high <= _PLAIN_NUMBERS:
            digits = len(str(max(-slot.low, high)))
            first = self._block("digits", [f"digit {digit}" for digit in range(10)])
            return digits + 1, _DIGITS, first, 10 ** (digits - 1)
        count = max(
            each.low + each.size
            for each in others
            if slot.type is not Basic.NUMBER or 0 <= each.low <= _PLAIN_NUMBERS + 1 - each.size
        )
        return 1, _WHOLE, self._values(slot.type, count)

    def _values(self, of: Type, count: int = 0) -> int:
        if of in (Basic.KIND, Basic.ZONE):
            count = len(
                self._engine.layout.kinds if of is Basic.KIND else self._engine.layout.zones
            )
        return self._block(of, [to_text(self._engine.value(of, raw)) for raw in range(count)])

    def _spell(self, move_id: int, at: int) -> None:
        form, spelled = self.shapes.form_of(move_id), self.spelled
        rest, size, end = move_id - self.shapes.first_ids[form], 1, at + self.width
        first, last = _SLOT_ROW * self._slot_starts[form], _SLOT_ROW * self._slot_starts[form + 1]
        for slot in range(first, last, _SLOT_ROW):
            size *= self._slots[slot + 2]
        spelled[at] = self._heads[form]
        at += 1
        for slot in range(first, last, _SLOT_ROW):
            size //= self._slots[slot + 2]
            at = self._spell_value(slot, rest // size, at)
            rest %= size
        for place in range(at, end):
            spelled[place] = _END

    def _spell_value(self, slot: int, label: int, at: int) -> int:
        slots, spelled = self._slots, self.spelled
        value, first = slots[slot + 1] + label, slots[slot + 3]
        if slots[slot] == _WHOLE:
            spelled[at] = _NONE if value == NONE else first + value
        elif slots[slot] == _DIGITS:
            if value < 0:
                spelled[at], at = _MINUS, at + 1
            unit = slots[slot + 4]
            while unit > 1:
                spelled[at], at, unit = first + abs(value) // unit % 10, at + 1, unit // 10
            spelled[at] = first + abs(value) % 10
        elif label >= slots[slot + 4]:
            spelled[at] = slots[slot + 5] + label - slots[slot + 4]
        else:
            if first != NONE:
                spelled[at], at = first + label // self.shapes.kinds, at + 1
            spelled[at] = self._kinds + label % self.shapes.kinds
        return at + 1

    @entry
    def narrow(self, ids: Words, start: int, count: int, stride: int) -> None:
        """Goes on from `depth` to the first word on which the moves that are left differ. A move
        that is the only one is offered by its first word."""
        spelled, width, depth = self.spelled, self.width, self.width
        self._spell(self.like if self.depth else ids[start], 0)
        first = NONE
        for move in range(count):
            at = width * (move + 1)
            self._spell(ids[start + move * stride], at)
            self.offered[move] = NONE
            if self._shared(0, at) >= self.depth:
                first = move if first == NONE else first
                depth = min(depth, self._shared(width * (first + 1), at))
                self.offered[move] = _END
        self.like, self.depth = ids[start + first * stride], depth % width
        self._spell(self.like, 0)
        for move in range(count):
            if self.offered[move] != NONE:
                self.offered[move] = spelled[width * (move + 1) + self.depth]

    @entry
    def show(self, count: int, chosen: Floats, at: int, mask: Bytes, start: int) -> None:
        """After `narrow`, into zeros: each word so far by its place from 1, and those on offer."""
        for place in range(self.depth):
            chosen[at + self.spelled[place]] = place + 1
        for move in range(count):
            if self.offered[move] != NONE:
                mask[start + self.offered[move]] = 1

    def _shared(self, one: int, other: int) -> int:
        place = 0
        while place < self.width and self.spelled[one + place] == self.spelled[other + place]:
            place += 1
        return place

    @entry
    def take(self, ids: Words, start: int, count: int, stride: int, word: int) -> int:
        """Which of the moves that word completes. If it is `UNFINISHED`, `like` and `depth` have
        taken it in."""
        self.narrow(ids, start, count, stride)
        first, width = ILLEGAL, self.width
        for move in range(count if word != NONE else 0):
            if self.offered[move] == word:
                if first == ILLEGAL:
                    first = move
                elif self._shared(width * (first + 1), width * (move + 1)) < width:
                    self.like, self.depth = ids[start + first * stride], self.depth + 1
                    return UNFINISHED
        return first
