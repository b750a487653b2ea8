"""Replays a trail, and holds each step to the log. No sample is exact unless it has passed here."""

from __future__ import annotations

from ..machine import context as c
from ..machine.kernel import Kernel, Words, copy, words
from ..machine.runner import RESUME, Runner
from ..program.layout import NONE
from ..runtime.eye import EVENT_HEAD, UNSEEN, Eye
from ..runtime.shapes import (
    CARD,
    PICKING_CARD,
    PICKING_STORED,
    SHUFFLING,
    Shapes,
)
from .checkpoints import TRIED, Checkpoints, Labels
from .genes import Genes
from .log import CHANCE, Log, Witness
from .scribe import Scribe
from .start import Start
from .trail import DRAW, Trail

# So many steps of the machine count for as much work as a step of the log.
_MACHINE_STEPS = 100_000


class Verifier(Kernel):
    """After a step that fails, the eye and the fields here tell how far it got."""

    witness: Witness
    runner: Runner
    eye: Eye
    shapes: Shapes
    log: Log
    trail: Trail
    genes: Genes
    labels: Labels
    checkpoints: Checkpoints
    start: Start
    scribe: Scribe
    replayed: int
    # Whether the step's move was on offer, and where each card lay before it.
    moved: bool
    where: Words
    # The first word of the eye that differs from the log.
    agreed: int
    _fits: Words
    _values: Words
    _made: Words
    _made_count: int

    def __init__(self, checkpoints: Checkpoints, log: Log, genes: Genes, start: Start) -> None:
        self.checkpoints, self.log, self.genes, self.start = checkpoints, log, genes, start
        self.witness = witness = checkpoints.witness
        self.runner, self.eye, self.shapes = witness.runner, witness.eye, witness.shapes
        self.trail, self.labels = genes.trail, genes.labels
        self.replayed = self.agreed = self._made_count = 0
        self.scribe = Scribe(witness, genes)
        self.moved, self.where = False, words(self.shapes.cards)
        offers = len(self.runner.offers) // self.runner.stride
        self._fits, self._values, self._made = words(offers), words(offers), words(len(genes.made))

    def work(self) -> int:
        """The measure of every budget. It does not depend on the clock, so samples repeat."""
        return self.replayed + self.runner.spent // _MACHINE_STEPS

    def replay(self, checkpoint: int, stop: int) -> int:
        """Gives the first step that fails, `stop` if none before it does, or NONE if none
        starts."""
        step = self.checkpoints.steps[checkpoint]
        self.trail.begin(step)
        self.replayed += 1
        if not self.checkpoints.restore(checkpoint):
            return NONE
        while step < stop and self.step(step):
            step += 1
        return step

    def step(self, step: int) -> bool:
        """Whether the step gives the seat what the log has. Its entries go to the fresh trail."""
        witness, is_last = self.witness, step == self.log.steps - 1
        self.replayed += 1
        self.genes.begin(step)
        self.scribe.now, self.agreed, self.eye.end, witness.told = self.trail.fresh_end, 0, 0, 0
        self.moved = going = True
        if step == 0:
            going = self.start.deal(self.genes)
            self.checkpoints.write(TRIED)
        if is_last:
            self.checkpoints.write(TRIED + 1)
        copy(self.where, 0, self.runner.state, self.shapes.where, self.shapes.cards)
        if step > 0:
            self.moved = self._move(step)
            if not self.moved:
                return False
        self._made_count = self.runner.stride - 1
        copy(self._made, 0, self.runner.context, c.ANSWER, self._made_count)
        going = going and witness.begin(RESUME if step else self.start.function)
        ends_asking = is_last and self.log.asked_after(step) == CHANCE
        while going and witness.asked == CHANCE:
            if ends_asking and witness.told >= self.log.told[step]:
                break
            going = self._chance()
        fits = self._compare(step, going and witness.look())
        self.scribe.write(self.agreed, self.where, self._made, self._made_count)
        return fits

    def _compare(self, step: int, whole: bool) -> bool:
        log, seen, first = self.log, self.eye.seen, self.log.starts[step]
        count, told = log.starts[step + 1] - first, self.witness.told
        stop = min(self.eye.end, count) if told == log.told[step] else min(told, log.told[step])
        agreed = 0
        while agreed < stop and seen[agreed] == log.seen[first + agreed]:
            agreed += 1
        self.agreed = agreed
        return whole and told == log.told[step] and agreed == count and agreed == self.eye.end

    # Moves

    def _move(self, step: int) -> bool:
        """Answers with a move that the seat could have taken for the one that it saw."""
        runner, genes, offers = self.runner, self.genes, self.runner.offers
        count = self._find_fits(step)
        if count == 0:
            return False
        slot = NONE
        if self.log.own[step] == NONE:
            genes.among(runner.context[c.OFFERED] // runner.stride)
            slot = self._unseen_card(step)
        if slot != NONE:
            count = self._choose_card(slot, count)
        for place in range(count):
            self._values[place] = offers[self._fits[place]]
        runner.answer(self._fits[genes.one_of(self._values, 0, count) if count > 1 else 0])
        return True

    def _find_fits(self, step: int) -> int:
        runner, own, event, count = self.runner, self.log.own[step], self.log.starts[step], 0
        for offer in range(0, runner.context[c.OFFERED], runner.stride):
            if own != NONE and runner.offers[offer] == own:
                self._fits[0] = offer
                return 1
            if own == NONE and self.log.told[step] > 0 and self._looks_like(offer, event):
                self._fits[count] = offer
                count += 1
        return count

    def _looks_like(self, offer: int, event: int) -> bool:
        s, seen, offers, state = self.shapes, self.log.seen, self.runner.offers, self.runner.state
        form = s.form_of(offers[offer])
        if s.form_families[form] != s.families[seen[event]]:
            return False
        rest, first = offers[offer] - s.first_ids[form], s.slot_starts[form]
        for slot in range(s.slot_starts[form + 1] - first - 1, -1, -1):
            row, told = 4 * (first + slot), event + EVENT_HEAD + 2 * slot
            label, rest = rest % s.slot_rows[row + 2], rest // s.slot_rows[row + 2]
            if seen[told] == UNSEEN:
                continue
            if not s.slot_rows[row] & CARD:
                if seen[told + 1] != s.slot_rows[row + 1] + label:
                    return False
                continue
            answer = offers[offer + 2 + slot]
            card = chosen_card(answer)
            zone = state[s.where + card]
            at_random = answer < 0 and not s.zone_ordered[zone]
            if seen[told + 1] > 0 and seen[told + 1] != zone + 1:
                return False
            if not at_random and seen[told] != state[s.kind + card] + 1:
                return False
        return True

    def _unseen_card(self, step: int) -> int:
        """The first parameter of the move that is a card which the seat did not see."""
        s, event = self.shapes, self.log.starts[step]
        first = s.field_starts[self.log.seen[event]]
        for field in range(s.field_starts[self.log.seen[event] + 1] - first):
            unseen = self.log.seen[event + EVENT_HEAD + 2 * field] == UNSEEN
            if unseen and s.field_flags[first + field] & CARD:
                return field
        return NONE

    def _choose_card(self, slot: int, count: int) -> int:
        """Keeps the fits that have one card there, and gives how many they are."""
        s, state, cards = self.shapes, self.runner.state, self._values
        for place in range(count):
            cards[place] = chosen_card(self.runner.offers[self._fits[place] + 2 + slot])
        index = self.genes.card_among(cards, 0, count)
        card, kept = cards[index], 0
        first, size = s.zone_starts[state[s.where + card]], state[s.count + state[s.where + card]]
        self.genes.note(DRAW, self.labels.of(card), 1)
        self.genes.note_cards(state, first, size)
        if self.runner.offers[self._fits[index] + 2 + slot] >= 0:
            # Equal cards make one move, while an exchange takes each for a choice of its own.
            equals = 0
            for place in range(first, first + size):
                equals += state[s.kind + state[place]] == state[s.kind + card]
            self.genes.among(equals)
        for place in range(count):
            if cards[place] == card:
                self._fits[kept] = self._fits[place]
                kept += 1
        return kept

    # Chance

    def _chance(self) -> bool:
        genes, state, context = self.genes, self.runner.state, self.runner.context
        count, origin, sort = (
            context[c.FIRST],
            context[c.SECOND],
            self.shapes.sorts[self.witness.site],
        )
        genes.time = context[c.EMITTED]
        if sort == SHUFFLING:
            return self._shuffle(origin, count)
        genes.among(count)
        if sort == PICKING_CARD:
            index = self._as_asked(origin, genes.card_among(state, origin, count))
            genes.note(DRAW, self.labels.of(state[origin + index]), 0)
            genes.note_cards(state, origin, count)
        elif sort == PICKING_STORED:
            index = genes.one_of(state, origin, count)
        else:
            index = genes.number(origin, count)
        return self._pick(index)

    def _shuffle(self, origin: int, count: int) -> bool:
        """Each pick takes one of the cards that are left to the top."""
        state, made = self.runner.state, self.genes.made
        order = self.genes.shuffled(state, origin, count)
        for place in range(order, order + count - 1):
            card, index = self.labels.card(made[place]), 0
            while state[origin + index] != card:
                index += 1
            index = self._as_asked(origin, index)
            taken, other = self.labels.of(state[origin + index]), place
            while made[other] != taken:
                other += 1
            made[other], made[place] = made[place], taken
            if not self._pick(index):
                return False
        return True

    def _as_asked(self, origin: int, index: int) -> int:
        """Where chance is asked, the first of equal cards is the one that is taken."""
        s, state = self.shapes, self.runner.state
        card = state[origin + index]
        for place in range(index if self.witness.asks else 0):
            other = state[origin + place]
            same = state[s.kind + other] == state[s.kind + card]
            if same and state[s.where + other] == state[s.where + card]:
                return place
        return index

    def _pick(self, index: int) -> bool:
        self._made[self._made_count] = index
        self._made_count += 1
        return self.witness.pick(index)


def chosen_card(answer: int) -> int:
    return answer if answer >= 0 else -2 - answer
