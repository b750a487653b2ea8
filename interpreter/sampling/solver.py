"""Finds a first trail that fits the log.

It plays forward until a step disagrees, and repairs that step. An exchange is made in the
checkpoints where the cards lie now, without playing all the way from their mix, so a pass costs
little more than one replay. Then the pass is played again from the earliest change, to see if it
really holds, until one needs no repair.
"""

from __future__ import annotations

from ..machine.instructions import LARGEST
from ..machine.kernel import Dice, Kernel, Words, clear, words
from ..program.layout import NONE
from .checkpoints import KEPT, TRIED, Checkpoints
from .clues import ANY_OTHER, Clues
from .edits import Editor
from .log import Log
from .proposals import FIRST_SWEEP, FORCES, Proposer
from .trail import EXTRA, NUMBER, SIZE, TAG, UNSET, Trail
from .verifier import Verifier

_PATIENCE, _PATIENCE_A_STEP = 2000, 12
_SPACING = 12
_WATCHED = 8
# Failed attempts at one step, after which the solver tries other ways.
_DRIFTS, _DOUBTS, _SWEEPS = 6, 16, 64
_CHOICES_SWEPT, _VALUES_SWEPT = 4, 128


class Solver(Kernel):
    """The last checkpoint is that of the `frontier`, the first step that is not known to fit."""

    verifier: Verifier
    checkpoints: Checkpoints
    trail: Trail
    log: Log
    editor: Editor
    proposer: Proposer
    dice: Dice
    clues: Clues
    tried: Clues
    frontier: int
    # Checkpoints after this step are guesses.
    doubted: int
    # It may change what is hidden at any step, and never looks back: the result is not exact.
    cheats: bool
    # By step: whether it is easily broken, so that it keeps a checkpoint and exchanges are tried on
    # it.
    tight: Words
    # By step: the attempts that have failed since it last fitted.
    _stalls: Words
    # The decision before the first step that has never fitted.
    farthest_site: int
    _farthest: int
    _passed: int
    # Of the attempt that a budget has cut short: its patience, its first step and its work so far.
    _patience: int
    _gathered: int
    _attempted: int

    def __init__(self, verifier: Verifier, editor: Editor) -> None:
        self.verifier, self.editor, self.dice = verifier, editor, editor.dice
        self.checkpoints, self.trail, self.log = verifier.checkpoints, verifier.trail, verifier.log
        self.clues, self.tried = Clues(verifier), Clues(verifier)
        self.tight, self.cheats = words(len(self.log.starts)), False
        self.proposer = Proposer(editor, self.clues)
        self._stalls = words(len(self.log.starts))
        self.frontier = self.doubted = self._farthest = self.farthest_site = self._passed = 0
        self._patience = self._gathered = self._attempted = 0

    def reset(self, cheats: bool) -> None:
        self.cheats, self.doubted = cheats, LARGEST
        self._patience, self._gathered, self._attempted = _PATIENCE, 0, 0
        self.frontier = self._farthest = self.trail.steps = self.checkpoints.count = 0
        clear(self.tight, 0, self.log.steps)
        clear(self._stalls, 0, self.log.steps)
        clear(self.editor.shy, 0, len(self.editor.shy))
        self.proposer.cursor = self._passed = 0
        self.verifier.runner.spent = 0
        self.verifier.start.load()
        self.checkpoints.push(0)

    def solve(self, budget: int) -> bool:
        """Luck decides how long it takes, so an attempt that gets no farther is given up."""
        verifier, patience, gathered = self.verifier, self._patience, self._gathered
        limit, since = verifier.work() + budget, verifier.work() - self._attempted
        farthest = self._farthest
        while self.frontier < self.log.steps or self.doubted != LARGEST:
            if self._farthest > farthest:
                farthest, since = self._farthest, verifier.work()
            if verifier.work() > limit:
                self._patience, self._gathered = patience, gathered
                self._attempted = verifier.work() - since
                return False
            if (
                self.doubted == LARGEST
                and self.frontier > 0
                and self.log.gathered[self.frontier - 1] > gathered
            ):
                gathered, since, patience = (
                    self.log.gathered[self.frontier - 1],
                    verifier.work(),
                    _PATIENCE,
                )
            deadline = since + patience + _PATIENCE_A_STEP * (self._farthest - gathered)
            if verifier.work() > deadline and not self.cheats:
                self._start_over(gathered)
                since, patience = verifier.work(), patience + patience // 4
            elif not self._forward():
                self._repair(limit if self.cheats else min(limit, deadline))
            elif self.doubted != LARGEST:
                self.go_back(self.doubted)
        self._patience, self._gathered, self._attempted = _PATIENCE, 0, 0
        return True

    def _start_over(self, step: int) -> None:
        self.go_back(min(step, self.doubted))
        self.trail.steps = min(self.trail.steps, step)
        clear(self.tight, step, self.log.steps - step)
        clear(self._stalls, step, self.log.steps - step)
        self._passed = step

    def go_back(self, step: int) -> None:
        self.checkpoints.count = self.checkpoints.before(step) + 1
        self.frontier = self.checkpoints.steps[self.checkpoints.count - 1]
        if self.frontier <= self.doubted:
            self.doubted = LARGEST

    def _forward(self) -> bool:
        """False if a step fails. Earlier guesses are settled before the cards are gathered
        again."""
        checkpoints, verifier = self.checkpoints, self.verifier
        if self.frontier == self.log.steps:
            return True
        if verifier.replay(checkpoints.count - 1, self.frontier) == NONE:
            return True
        fits = True
        while fits and self.frontier < self.log.steps:
            step = self.frontier
            fits = verifier.step(step)
            if fits:
                self._pass(step)
                if self.log.gathered[step] == step and self.doubted != LARGEST:
                    break
        self._accept()
        if not fits:
            self.learn(self.frontier)
        return fits

    def learn(self, step: int) -> None:
        """From the step that has just failed."""
        self.clues.read(step)
        if self.clues.wanted == ANY_OTHER:
            self.editor.shy[self.verifier.labels.kinds[self.clues.spare[0]]] = 1

    def _pass(self, step: int) -> None:
        checkpoints = self.checkpoints
        is_far = step == 0 or step - checkpoints.steps[checkpoints.count - 2] >= _SPACING
        is_origin = self.verifier.scribe.open_numbers > 0 or self.log.gathered[step] == step
        self._stalls[step] = 0
        if not (is_far or is_origin or self.tight[step]):
            checkpoints.count -= 1
        self.frontier = step + 1
        self._passed = max(self._passed, self.frontier)
        if self.frontier > self._farthest:
            self._farthest, self.farthest_site = self.frontier, self.verifier.witness.site
        checkpoints.push(self.frontier)
        if step == 0:
            checkpoints.carry(KEPT, TRIED)
        if self.frontier == self.log.steps:
            checkpoints.carry(KEPT + 1, TRIED + 1)

    def _accept(self) -> None:
        self.proposer.now = self.trail.start_of(self.trail.first_fresh) + self.verifier.scribe.now
        self.trail.commit()
        self.editor.count = self.proposer.reach = 0

    def _repair(self, limit: int) -> None:
        """Returns once the frontier fits, or has moved back."""
        step, editor = self.frontier, self.editor
        self.tight[step] |= step < self._passed
        while self.verifier.work() <= limit:
            stall = self._stalls[step]
            self._stalls[step] += 1
            if stall % _DOUBTS == _DOUBTS - 1 and self.doubted != LARGEST:
                self.go_back(self.doubted)
                return
            self.tight[step] |= stall > 1 or (
                self.clues.wanted == NONE and not self.clues.has_values
            )
            if stall % _SWEEPS == FIRST_SWEEP and (self._climb(step) or self._sweep(step)):
                return
            editor.begin()
            forced = self.proposer.propose(step, stall, self.cheats)
            guess = editor.followed and (stall < _DRIFTS or self.dice.chance(75))
            checkpoint = self.checkpoints.before(step if guess else min(editor.origin, step))
            verdict = self._judge(checkpoint, step, stall, forced)
            self._stalls[step] = stall // 2 if verdict > 0 else stall + 1
            if verdict < 0:
                editor.undo(0, True)
            elif not self._adopt(checkpoint, step):
                return

    def _climb(self, step: int) -> bool:
        """Gives each hidden choice of the step itself the value that is nearest to the log, and
        gives whether the step then fits."""
        trail, editor, checkpoint = self.trail, self.editor, self.checkpoints.before(step)
        at = trail.start_of(step)
        while at < min(trail.start_of(step + 1), self.proposer.now):
            if trail.entries[at + TAG] == NUMBER and trail.is_open(at):
                count, best, score = trail.entries[at + EXTRA], NONE, self.clues.score
                first = self.dice.below(count)
                for index in range(first, first + min(count, _VALUES_SWEPT)):
                    editor.begin()
                    editor.set_value(at, UNSET + 1 + index % count)
                    reached = self.verifier.replay(checkpoint, step + 1)
                    if reached > step:
                        return not self._adopt(checkpoint, step)
                    if reached == step:
                        self.tried.read(step)
                        if self.tried.score > score:
                            best, score = index % count, self.tried.score
                    editor.undo(0, True)
                if best != NONE:
                    editor.begin()
                    editor.set_value(at, UNSET + 1 + best)
                    self.verifier.replay(checkpoint, step + 1)
                    if not self._adopt(checkpoint, step):
                        return True
            at += trail.entries[at + SIZE]
        return False

    def _sweep(self, step: int) -> bool:
        """Tries every value of the latest hidden choices before the step, and gives whether one
        makes it fit."""
        trail, editor, swept = self.trail, self.editor, 0
        for earlier in range(step - 1, self.log.gathered[max(step - 1, 0)] - 1, -1):
            at = trail.start_of(earlier)
            while at < min(trail.start_of(earlier + 1), self.proposer.now):
                if trail.entries[at + TAG] == NUMBER and trail.is_open(at):
                    checkpoint = self.checkpoints.before(earlier)
                    count = trail.entries[at + EXTRA]
                    first = self.dice.below(count)
                    for index in range(first, first + min(count, _VALUES_SWEPT)):
                        editor.begin()
                        editor.set_value(at, UNSET + 1 + index % count)
                        if self.verifier.replay(checkpoint, step + 1) > step:
                            self._adopt(checkpoint, step)
                            return True
                        editor.undo(0, True)
                    swept += 1
                    if swept == _CHOICES_SWEPT:
                        return False
                at += trail.entries[at + SIZE]
        return False

    def _judge(self, checkpoint: int, step: int, stall: int, forced: bool) -> int:
        """1 if the edits help, 0 if they are to be kept all the same, and -1 if not."""
        reached = self.verifier.replay(checkpoint, step + 1)
        if reached == NONE:
            return -1
        if reached < step:
            return 0 if not self.cheats and stall > FORCES and self.dice.chance(10) else -1
        verdict = 1
        if reached == step:
            self.tried.read(step)
            gain = self.tried.score - self.clues.score
            if gain < 0 or (gain == 0 and stall < _DRIFTS and not forced):
                return -1
            verdict = int(gain > 0)
        if (
            self.cheats
            or self.checkpoints.steps[checkpoint] < step
            or self.spares(self.editor.origin, step)
        ):
            return verdict
        return verdict if verdict and stall > 2 and self.dice.chance(25) else -1

    def spares(self, origin: int, stop: int) -> bool:
        """Whether the tight steps between these two still fit, by their checkpoints."""
        number, watched = self.checkpoints.count - 1, 0
        while watched < _WATCHED and self.checkpoints.steps[number] > origin:
            step = self.checkpoints.steps[number]
            if step < stop and self.tight[step]:
                watched += 1
                if self.verifier.replay(number, step + 1) <= step:
                    return False
            number -= 1
        return True

    def _adopt(self, checkpoint: int, step: int) -> bool:
        """Keeps the edits, and gives whether the same step is still to be repaired."""
        first, origin = self.checkpoints.steps[checkpoint], self.editor.origin
        if self.trail.first_fresh != first:
            self.verifier.replay(checkpoint, step + 1)
        self._accept()
        if first < step:
            reached = first + self.trail.fresh_steps
            if reached <= step and not self.editor.followed:
                self.trail.steps = reached  # all that came after was found for another history
            self.go_back(first)
            return False
        if origin < step and not self.cheats:
            self.doubted = min(self.doubted, origin)
        if self.verifier.replay(checkpoint, step + 1) != step:
            return False
        self._accept()
        self.learn(step)
        return True
