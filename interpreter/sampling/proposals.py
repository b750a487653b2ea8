"""Guesses at the edit that would make a step fit. The longer it resists, the wilder they get."""

from __future__ import annotations

from ..machine.kernel import Dice, Kernel
from ..program.layout import NONE
from ..runtime.eye import UNSEEN
from .clues import ANY_OTHER, Clues
from .edits import BOLD, FORCED, OWN, SAFE, Editor
from .log import Log
from .start import CELL
from .trail import DRAW, SIZE, TAG, UNSET, Trail
from .verifier import Verifier

# Failed attempts at one step, after which other ways are tried.
FIRST_SWEEP, _CHEATS, FORCES = 3, 24, 40


class Proposer(Kernel):
    verifier: Verifier
    log: Log
    trail: Trail
    editor: Editor
    clues: Clues
    dice: Dice
    # Where in the trail the step goes wrong, and how many steps back the editor has surveyed.
    now: int
    reach: int
    # The choice that was last set to a value that was told: secrets are often told in order.
    cursor: int

    def __init__(self, editor: Editor, clues: Clues) -> None:
        self.editor, self.clues, self.trail, self.dice = editor, clues, editor.trail, editor.dice
        self.verifier, self.log = clues.verifier, clues.verifier.log
        self.now = self.reach = self.cursor = 0

    def propose(self, step: int, stall: int, cheats: bool) -> bool:
        """Makes some edits, and gives whether they may disturb a sighting."""
        clues, dice = self.clues, self.dice
        if cheats and step > 0 and stall > _CHEATS and dice.chance(70):
            self._cheat(step)
            return False
        is_wanting = clues.wanted != NONE and clues.spare_count > 0
        if is_wanting and (stall < 2 or dice.chance(50)):
            if self._supply(step, SAFE):
                return False
            if (stall < 2 or dice.chance(30)) and self._insist(step):
                return False
            if stall > FIRST_SWEEP and dice.chance(15) and self._supply(step, FORCED):
                return True
        if clues.has_values and (stall < 8 or dice.chance(50)) and self._tell(step):
            return False
        if dice.chance(70 if is_wanting else 30) and self._redraw(step):
            return False
        forced = stall > FORCES and dice.chance(10)
        if forced and dice.chance(30):
            self._stir_any()
            return True
        self._survey(step, stall)
        daring = SAFE if stall < 4 or dice.chance(60) else BOLD if dice.chance(30) else OWN
        daring = FORCED if forced else daring
        for _ in range(30 if self.editor.mix_count else 0):
            if self.editor.route(self._suspect(step), ANY_OTHER, self.now, 0, daring):
                return forced if daring == SAFE or self._settle(step) else False
        self._redraw(step)
        return False

    def _survey(self, step: int, level: int) -> bool:
        """Looks back further with each level, so that a long game costs no more than its length.
        Gives whether there is nothing further back."""
        reach, gathered = 32 << 2 * min(level, 12), self.log.gathered[max(step - 1, 0)]
        if (reach > self.reach and step - self.reach > gathered) or not self.reach:
            self.reach = reach
            self.editor.survey(max(step - reach, gathered), self.now)
        return step - self.reach <= gathered

    def _supply(self, step: int, daring: int) -> bool:
        clues = self.clues
        for level in range(13):
            is_all = self._survey(step, level)
            for depth in range(0, 3 if is_all else 1, 2):
                first = self.dice.below(clues.spare_count)
                for place in range(first, first + clues.spare_count):
                    card = clues.spare[place % clues.spare_count]
                    if self.editor.route(card, clues.wanted, self.now, depth, daring):
                        return True
            if is_all:
                break
        return False

    def _insist(self, step: int) -> bool:
        """Supplies the wanted card at the cost of other sightings, and then mends those."""
        clues, editor = self.clues, self.editor
        card = clues.spare[self.dice.below(clues.spare_count)]
        if clues.wanted != ANY_OTHER:
            editor.claimed, editor.claimed_kind = card, clues.wanted
        elif not editor.route(card, ANY_OTHER, self.now, 0, BOLD):
            return False
        return self._settle(step)

    def _settle(self, step: int) -> bool:
        """Takes the edits back if it fails."""
        editor, first = self.editor, self.log.gathered[max(step - 1, 0)]
        before, self.reach = editor.settled, 0
        is_settled = editor.settle(first, self.now)
        self.verifier.replayed += editor.settled - before
        if not is_settled:
            editor.undo(0, True)
            editor.begin()
        return is_settled

    def _tell(self, step: int) -> bool:
        """Sets a choice that had the value which the replay told to the one that the log has."""
        trail, mine, at = self.trail, self.clues.mine, 0
        reach = 0 if self.dice.chance(75) else 1 << self.dice.below(10)
        while True:
            start = trail.start_of(max(step - reach, 0))
            at = self.editor.choice_of(mine, start, self.now)
            if at != NONE or reach >= step:
                break
            reach += 1 + reach // 4
        first = at
        while at != NONE and at <= self.cursor:
            at = self.editor.choice_of(mine, at + trail.entries[at + SIZE], self.now)
        self.cursor = first if at == NONE else at
        if first != NONE:
            self.editor.set_value(self.cursor, self.clues.real)
        return first != NONE

    def _redraw(self, step: int) -> bool:
        """Draws a choice anew. A recent one is likelier."""
        reach = 1 << self.dice.below(8)
        while True:
            at = self.editor.open_choice(max(step - reach, 0), self.now)
            if at != NONE:
                self.editor.set_value(at, UNSET)
            if at != NONE or reach >= step:
                return at != NONE
            reach *= 2

    def _suspect(self, step: int) -> int:
        """A card that had a part in the step, or that its seat or any seat has, or any card."""
        clues, dice, shapes = self.clues, self.dice, self.verifier.shapes
        circle = dice.below(9)
        if circle < 4 and clues.suspect_count:
            return clues.suspects[dice.below(1 + dice.below(clues.suspect_count))]
        actor, label = self.log.asked_after(step - 1) if step else NONE, 0
        for _ in range(1 if circle == 8 else 2 * shapes.zones):
            label = dice.below(shapes.cards)
            owner = shapes.zone_owners[clues.where[label]]
            if owner != NONE and (circle >= 6 or owner == actor):
                break
        return label

    def _stir_any(self) -> None:
        """A secret may hang on cards that were gathered long ago."""
        entries, at, found, seen = self.trail.entries, 0, NONE, 0
        while at < self.now:
            if entries[at + TAG] <= DRAW:
                seen += 1
                found = at if self.dice.below(seen) == 0 else found
            at += entries[at + SIZE]
        if found != NONE:
            self.editor.stir(found, True)
            self.editor.followed = False

    def _cheat(self, step: int) -> None:
        v, dice, start = self.verifier, self.dice, self.verifier.start
        self.editor.checkpoints.load(self.editor.checkpoints.count - 1)
        state, bit, clues = v.runner.state, v.witness.bit, self.clues
        if start.cell_count and (v.shapes.cards == 0 or dice.chance(50)):
            cell = CELL * dice.below(start.cell_count)
            if not state[start.cells[cell + 1]] & bit:
                value = start.cells[cell + 2] + dice.below(start.cells[cell + 3])
                self.editor.set_in_place(start.cells[cell], value)
            return
        is_wanting = clues.wanted >= 0 and clues.spare_count > 0 and dice.chance(70)
        for _ in range(4 * v.shapes.cards):
            a = clues.spare[dice.below(clues.spare_count)] if is_wanting else self._suspect(step)
            b = dice.below(v.shapes.cards)
            hidden = max(
                v.eye.shows(state, v.labels.card(a), bit), v.eye.shows(state, v.labels.card(b), bit)
            )
            if (
                hidden == UNSEEN
                and a != b
                and not (is_wanting and v.labels.kinds[b] != clues.wanted)
            ):
                self.editor.swap_in_place(step, a, b)
                return
