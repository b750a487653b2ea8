"""Makes further trails out of one that fits, by changes that are each verified."""

from __future__ import annotations

from math import log

from ..machine.instructions import LARGEST
from ..machine.kernel import Dice, Kernel, Words, words
from ..program.layout import NONE
from .checkpoints import ASIDE, KEPT, TRIED, Checkpoints
from .clues import ANY_OTHER
from .edits import Editor
from .solver import Solver
from .trail import DRAW, EXTRA, HEAD, NUMBER, SHUFFLE, SIZE, STEP, TAG, UNSET, VALUE, Trail
from .verifier import Verifier

# Work on each sample: at least this much, which brings a small game near to its true odds...
_LEAST_WORK = 60
# ...and at most this much more than a few whole replays.
_MOST_WORK = 1500
_MOST_LOOSE = 200


class Variation(Kernel):
    """`vary` leaves a new trail, and `restore` brings back the one that `prepare` put aside."""

    solver: Solver
    verifier: Verifier
    checkpoints: Checkpoints
    trail: Trail
    editor: Editor
    dice: Dice
    # The earliest step that differs from the trail that was put aside.
    floor: int
    # Choices that can go another way and then leave another state, each by its step and its place.
    _loose: Words
    _loose_count: int
    _free: Words
    _final: Words

    def __init__(self, solver: Solver) -> None:
        self.solver, self.verifier, self.editor = solver, solver.verifier, solver.editor
        self.checkpoints, self.trail, self.dice = solver.checkpoints, solver.trail, solver.dice
        self.floor, self._loose, self._loose_count = LARGEST, words(2 * _MOST_LOOSE), 0
        self._free, self._final = words(self.verifier.shapes.cards), words(self.checkpoints.size)

    def prepare(self) -> None:
        """Learns which steps are easily broken, and which choices are loose."""
        solver = self.solver
        self.floor, self._loose_count = LARGEST, 0
        for _ in range(4):
            self._propose_batch(100)
            reached = self._replay()
            if reached < self.trail.steps:
                solver.learn(reached)
            self.editor.undo(0, True)
            if reached == self.trail.steps or solver.tight[reached]:
                break
            if solver.clues.wanted != ANY_OTHER:
                solver.tight[reached] = 1
                solver.go_back(reached)
                solver.solve(LARGEST // 2)
        self._find_loose()
        self.trail.put_aside()
        for slot in range(2):
            self.checkpoints.carry(ASIDE + slot, KEPT + slot)

    def _find_loose(self) -> None:
        """The first few, which may be for the whole game, and then from the latest back."""
        limit, steps = self.verifier.work() + _MOST_WORK + 4 * self.trail.steps, self.trail.steps
        early = min(steps, 2 * self.verifier.shapes.players)
        for turn in range(steps):
            step = turn if turn < early else steps - 1 - (turn - early)
            at, place = self.trail.starts[step], 0
            while at < self.trail.starts[step + 1]:
                if self.verifier.work() > limit or self._loose_count == _MOST_LOOSE:
                    return
                if self.trail.entries[at + TAG] == NUMBER:
                    if self.trail.is_open(at) and self._is_loose(at):
                        self._loose[2 * self._loose_count] = step
                        self._loose[2 * self._loose_count + 1] = place
                        self._loose_count += 1
                    place += 1
                at += self.trail.entries[at + SIZE]

    def _is_loose(self, at: int) -> bool:
        for _ in range(6):
            self.editor.begin()
            self.editor.set_value(at, UNSET)
            fits = self._replay() == self.trail.steps
            self.editor.undo(0, True)
            if fits and self._has_changed():
                return True
            if fits and self._fresh_value(at) != self.trail.entries[at + VALUE]:
                return False
        return False

    def _fresh_value(self, at: int) -> int:
        """All that came before the choice was replayed as it was."""
        return self.trail.fresh[at - self.trail.starts[self.trail.first_fresh] + VALUE]

    def _has_changed(self) -> bool:
        runner, checkpoints = self.verifier.runner, self.checkpoints
        old = checkpoints.state_at(checkpoints.slots[checkpoints.count - 1])
        runner.save(self._final, 0)
        for at in range(1, runner.size()):
            if self._final[at] != checkpoints.store[old + at]:
                return True
        return False

    def vary(self, boldly: bool) -> None:
        """If `boldly`, it first changes all that it can at once, and less each time that fails."""
        start, share, moved, failed = self.verifier.work(), 100, 0, 0
        limit = start + _MOST_WORK + 4 * self.trail.steps
        while boldly and moved < 100 and failed < 12 and self.verifier.work() < limit:
            mark = self.editor.count
            self._propose_batch(share)
            if self._try(mark, False):
                moved += share
            else:
                share, failed = max(share // 2, 4), failed + 1
        for attempt in range(_LEAST_WORK):
            is_extra = attempt == 0 and self.dice.chance(10)
            if self.verifier.work() - start >= _LEAST_WORK and not is_extra:
                break
            mark = self.editor.count
            self._propose_one()
            self._try(mark, True)

    def restore(self) -> None:
        self.editor.undo(0, False)
        if self.floor != LARGEST:
            self.trail.take_back(self.checkpoints.steps[self.checkpoints.before(self.floor)])
            for slot in range(2):
                self.checkpoints.carry(KEPT + slot, ASIDE + slot)
        self.floor = LARGEST

    def _replay(self) -> int:
        origin = min(self.floor, self.editor.origin)
        if self.editor.origin == LARGEST:
            return self.trail.steps
        return self.verifier.replay(self.checkpoints.before(origin), self.trail.steps)

    def _try(self, mark: int, weighing: bool) -> bool:
        """If `weighing`, a less likely history is kept only as often as it is less likely."""
        if self.editor.count == mark:
            return True
        fits = self._replay() == self.trail.steps
        if fits and weighing:
            fits = 1024 * log((1 + self.dice.below(1 << 20)) / (1 << 20)) <= self.trail.gain()
        if not fits:
            self.editor.undo(mark, True)
            return False
        self.floor = min(self.floor, self.editor.origin)
        self.trail.commit()
        if self.trail.first_fresh == 0:
            self.checkpoints.carry(KEPT, TRIED)
        self.checkpoints.carry(KEPT + 1, TRIED + 1)
        return True

    def _survey(self) -> None:
        self.editor.begin()
        self.editor.survey(self.solver.log.gathered[self.trail.steps - 1], self.trail.end())

    def _propose_batch(self, share: int) -> None:
        editor, entries = self.editor, self.trail.entries
        self._survey()
        for number in range(editor.mix_count):
            at = editor.mixes[number]
            if entries[at + TAG] == SHUFFLE:
                self._reshuffle(at, share)
            elif (
                entries[at + TAG] == DRAW
                and self.dice.chance(share)
                and editor.pins[entries[at + VALUE]] < at
            ):
                free = self._find_free(at)
                self._exchange(at, entries[at + VALUE], entries[self._free[self.dice.below(free)]])
        for number in range(self._loose_count):
            if self.dice.chance(share):
                self._redraw(self._loose[2 * number], self._loose[2 * number + 1])

    def _find_free(self, at: int) -> int:
        """The places in a mix of the cards that have not been seen since."""
        entries, count = self.trail.entries, 0
        for place in range(at + HEAD, at + entries[at + SIZE]):
            if self.editor.pins[entries[place]] < at:
                self._free[count] = place
                count += 1
        return count

    def _reshuffle(self, at: int, share: int) -> None:
        entries, free = self.trail.entries, self._free
        for left in range(self._find_free(at), 1, -1):
            if self.dice.chance(share):
                self._exchange(at, entries[free[left - 1]], entries[free[self.dice.below(left)]])

    def _exchange(self, at: int, a: int, b: int) -> None:
        kinds, editor, mark = self.verifier.labels.kinds, self.editor, self.editor.count
        is_new = kinds[a] != kinds[b] or (a != b and self.trail.entries[at + TAG] == DRAW)
        if is_new and not editor.exposes(at, a, b):
            editor.exchange(at, a, b)
            if not self.solver.spares(self.trail.entries[at + STEP], self.trail.steps):
                editor.undo(mark, True)
            else:
                editor.touches[a], editor.touches[b] = editor.touches[b], editor.touches[a]

    def _redraw(self, step: int, place: int) -> None:
        entries, at = self.trail.entries, self.trail.starts[step]
        while at < self.trail.starts[step + 1]:
            if entries[at + TAG] == NUMBER:
                if place == 0 and entries[at + EXTRA]:
                    self.editor.set_value(at, UNSET)
                place -= 1
            at += entries[at + SIZE]

    def _propose_one(self) -> None:
        """A change or two, each as likely as the change back. Any may disturb a sighting."""
        editor, dice = self.editor, self.dice
        self._survey()
        for _ in range(1 + dice.below(2)):
            at = editor.open_choice(0, self.trail.end()) if dice.chance(50) else NONE
            if at != NONE:
                editor.set_value(at, UNSET)
            elif editor.mix_count:
                editor.stir(editor.mixes[dice.below(editor.mix_count)], dice.chance(30))
