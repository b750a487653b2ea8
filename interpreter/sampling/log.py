"""All that one seat has witnessed, step by step. A step runs from one decision to the next."""

from __future__ import annotations

from ..machine import context as c
from ..machine.instructions import GENERATOR, Mode, Op
from ..machine.kernel import Kernel, Words, below, copy, following, words
from ..machine.runner import RESUME, Runner
from ..program.layout import NONE
from ..runtime.eye import Eye
from ..runtime.shapes import GATHERED, Shapes

REPLAYING = int(Mode.WATCHED | Mode.ASKING)
# In place of the seat that is asked.
CHANCE, NOBODY = -1, -2


class Witness(Kernel):
    """A seat beside one run of the machine. Its eye holds a step's events, and then all the
    rest."""

    runner: Runner
    eye: Eye
    shapes: Shapes
    seat: int
    bit: int
    # The game asks for chance, so it halts at each pick, and tells what has happened up to there.
    asks: bool
    asked: int
    site: int
    told: int
    _heard: int

    def __init__(self, runner: Runner, eye: Eye, seat: int | None, *, asks: bool) -> None:
        self.runner, self.eye, self.shapes, self.asks = runner, eye, eye.shapes, asks
        self.seat = NOBODY - 1 if seat is None else seat
        self.bit = 1 << (self.shapes.players if seat is None else seat)
        self.asked = self.site = self.told = self._heard = 0

    def begin(self, function: int) -> bool:
        self.runner.forget()
        self.eye.end = self._heard = 0
        return self.go_on(function)

    def go_on(self, function: int) -> bool:
        """Runs to the next halt, and gives whether the rules got there."""
        context = self.runner.context
        if not self.runner.run(function, REPLAYING):
            return False
        op, self.site = context[c.OP], context[c.SITE]
        self.asked = context[c.FIRST] if op == Op.DECIDE else CHANCE if op == Op.PICK else NOBODY
        if self.asked == CHANCE and not self.asks:
            return True
        self.hear()
        count, origin = context[c.FIRST], context[c.SECOND]
        refreshed = self.shapes.refresh == NONE or self.runner.run(
            self.shapes.refresh, Mode.WATCHED
        )
        context[c.FIRST], context[c.SECOND] = count, origin
        return refreshed

    def pick(self, index: int) -> bool:
        self.runner.context[c.ANSWER] = index
        return self.go_on(RESUME)

    def hear(self) -> None:
        emitted = self.runner.context[c.EMITTED]
        self.eye.hear(self.runner.events, self._heard, emitted, self.bit)
        self._heard, self.told = emitted, self.eye.end

    def look(self) -> bool:
        """Who is asked and in what window, the view with its notes, and the seat's own moves."""
        eye, runner = self.eye, self.runner
        eye.put(self.asked, NONE)
        eye.put(self.shapes.looks[self.site] if self.asked >= 0 else 0, NONE)
        eye.look(runner.state, self.bit)
        if self.shapes.notes != NONE:
            start = runner.context[c.EMITTED]
            if not runner.run(self.shapes.notes, Mode.WATCHED):
                return False
            eye.hear(runner.events, start, runner.context[c.EMITTED], self.bit)
        if self.asked == self.seat:
            self._list_moves()
        return True

    def _list_moves(self) -> None:
        """Sorted, and each once: the order in which they were found may hang on a secret."""
        seen, first = self.eye.seen, self.eye.end
        for offer in range(0, self.runner.context[c.OFFERED], self.runner.stride):
            move_id, at = self.runner.offers[offer], self.eye.end
            while at > first and seen[at - 1] > move_id:
                at -= 1
            if at == first or seen[at - 1] != move_id:
                self.eye.put(0, NONE)
                copy(seen, at + 1, seen, at, self.eye.end - 1 - at)
                seen[at] = move_id


class Log(Kernel):
    """Step `t` has the `seen` words from `starts[t]`, the first `told[t]` of which are its
    events."""

    seen: Words
    starts: Words
    told: Words
    # The id of the seat's own move, or NONE.
    own: Words
    # The latest step so far in which all cards were gathered, or 0.
    gathered: Words
    steps: int

    def __init__(self, steps: int, room: int) -> None:
        self.seen, self.steps = words(room), 0
        self.starts, self.told, self.own, self.gathered = (words(steps + 1) for _ in range(4))

    def asked_after(self, step: int) -> int:
        return self.seen[self.starts[step] + self.told[step]]


class Recorder(Kernel):
    """Plays the true game again, and writes the log."""

    witness: Witness
    log: Log
    _picked: int

    def __init__(self, witness: Witness, log: Log) -> None:
        self.witness, self.log, self._picked = witness, log, 0

    def record(self, function: int, moves: Words, count: int, picks: Words, scripted: int) -> bool:
        """Each of the `moves` is an id and an answer. Once the `picks` are used up, chance is as
        the game has it: asked, or from the generator."""
        runner = self.witness.runner
        if self.log.steps == 0 and not self._step(function, NONE, picks, scripted):
            return False
        for at in range(0, count * runner.stride, runner.stride):
            copy(runner.context, c.ANSWER, moves, at + 1, runner.stride - 1)
            own = moves[at] if self.witness.asked == self.witness.seat else NONE
            if not self._step(RESUME, own, picks, scripted):
                return False
        return True

    def _step(self, function: int, own: int, picks: Words, scripted: int) -> bool:
        witness, state = self.witness, self.witness.runner.state
        going = witness.begin(function)
        while going and witness.asked == CHANCE and (self._picked < scripted or not witness.asks):
            count = witness.runner.context[c.FIRST]
            if self._picked < scripted:
                index = picks[self._picked] % count
                self._picked += 1
            else:
                index = below(state[GENERATOR], count)
                state[GENERATOR] = following(state[GENERATOR])
            going = witness.pick(index)
        if not (going and witness.look()):
            return False
        self._write(own)
        return True

    def _write(self, own: int) -> None:
        log, eye, step = self.log, self.witness.eye, self.log.steps
        copy(log.seen, log.starts[step], eye.seen, 0, eye.end)
        log.starts[step + 1] = log.starts[step] + eye.end
        log.told[step], log.own[step] = self.witness.told, own
        log.gathered[step] = log.gathered[step - 1] if step else 0
        at = 0
        while at < self.witness.told:
            if eye.shapes.sorts[eye.seen[at]] == GATHERED:
                log.gathered[step] = step
            at += eye.seen[at + 2]
        log.steps += 1
