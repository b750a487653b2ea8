"""Which cards a move names, and in what role."""

from __future__ import annotations

from collections import Counter
from typing import Literal, NamedTuple

from ...dsl.types import Basic
from ..machine.kernel import Kernel, Words, words
from ..program.layout import NONE
from ..program.program import Program
from ..program.sites import Form, Slot
from ..runtime.shapes import Shapes, row

# A reading of a move is these words, and then for each card its role, its kind and its source.
KEY, ACTION, IS_PLAIN, NAMED, CARDS = range(5)
ROLE, KIND, SOURCE, CARD_SIZE = range(4)
# A source is the place of the card among the move's values, or one of these.
NO_SOURCE, SUPPLY = -1, -2

_SLOT_ROLE, _SLOT_SOURCE, _SLOT_LOW, _SLOT_SIZE, _SLOT_SEEN, _SLOT_WIDTH = range(6)
_READINGS_KEPT = 1 << 14


class Role(NamedTuple):
    """One way of coming by a card. To buy a card and to discard it are not the same question."""

    name: str
    kind: Literal["deal", "move", "choice"]


DEAL = Role("dealt", "deal")


class Mentions(Kernel):
    """`roles` starts with `DEAL`. To read a move takes divisions, so its reading is kept."""

    shapes: Shapes
    readings: Words
    _width: int
    _form_actions: Words
    _slots: Words

    def __init__(self, program: Program) -> None:
        self.shapes, forms = Shapes(program), program.forms
        self.actions = list(dict.fromkeys(form.name for form in forms))
        self._form_actions = row(self.actions.index(form.name) for form in forms)
        namesakes = Counter(form.name for form in forms if _cards(form))
        numbers, described = {DEAL: 0}, list[int]()
        for form in forms:
            cards = _cards(form)
            for place, slot in enumerate(form.slots):
                role, source = NONE, NO_SOURCE
                if slot in cards:
                    own = _role(form, slot, is_ambiguous=namesakes[form.name] > 1)
                    role = numbers.setdefault(own, len(numbers))
                    if slot is cards[0] and slot.type is Basic.CARD:
                        source = place
                    elif place == 0 and form.kind == "move":
                        source = SUPPLY
                described += role, source, slot.low, slot.size, slot.size - slot.hidden
        self.roles, self._slots = list(numbers), row(described)
        self._width = CARDS + CARD_SIZE * max(len(_cards(form)) for form in forms)
        self.readings = words(_READINGS_KEPT * self._width)

    def read(self, move_id: int) -> int:
        """Where its reading is, until the next is asked for."""
        at = ((move_id ^ move_id >> 14) & (_READINGS_KEPT - 1)) * self._width
        if self.readings[at + KEY] != move_id + 1:
            self._decode(move_id, at)
        return at

    def _decode(self, move_id: int, at: int) -> None:
        shapes, readings, slots = self.shapes, self.readings, self._slots
        form = shapes.form_of(move_id)
        rest, named, is_plain = move_id - shapes.first_ids[form], 0, True
        for number in range(shapes.slot_starts[form + 1] - 1, shapes.slot_starts[form] - 1, -1):
            slot = number * _SLOT_WIDTH
            label, rest = rest % slots[slot + _SLOT_SIZE], rest // slots[slot + _SLOT_SIZE]
            if slots[slot + _SLOT_ROLE] != NONE and label + slots[slot + _SLOT_LOW] != NONE:
                is_plain = False
                if label < slots[slot + _SLOT_SEEN]:
                    card = at + CARDS + named * CARD_SIZE
                    readings[card + ROLE] = slots[slot + _SLOT_ROLE]
                    readings[card + KIND] = (label + slots[slot + _SLOT_LOW]) % shapes.kinds
                    readings[card + SOURCE] = slots[slot + _SLOT_SOURCE]
                    named += 1
        readings[at + KEY], readings[at + ACTION] = move_id + 1, self._form_actions[form]
        readings[at + IS_PLAIN], readings[at + NAMED] = is_plain, named


def _cards(form: Form) -> list[Slot]:
    return [slot for slot in form.slots if form.size and slot.type in (Basic.CARD, Basic.KIND)]


def _role(form: Form, slot: Slot, *, is_ambiguous: bool) -> Role:
    if form.kind == "choice":
        return Role(f"{form.name} (line {form.line})" if is_ambiguous else form.name, "choice")
    if slot is _cards(form)[0]:
        return Role(form.name, "move")
    return Role(f"{form.name} ({slot.name})", "choice")
