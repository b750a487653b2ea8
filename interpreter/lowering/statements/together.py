"""`together`: its block is gone through twice for each player.

The first pass only asks, and writes the answers on a tape. It changes nothing, so no player's
questions depend on another's answers, and the host may put them in any order. The second pass
carries everything out, with the answers from the tape.
"""

from collections.abc import Callable, Hashable
from functools import partial

from attrs import evolve

from ....dsl.tree import nodes as t
from ....dsl.types import Basic, Many, is_nested
from ...machine.instructions import Mode
from ...program.layout import LIST_LIMIT, NONE
from ..emit.builder import Exit
from ..emit.operands import Val
from ..emit.scope import Held, Scope
from ..expressions import candidates, legal_moves, lists, nested, scalars
from ..expressions.rows import Collector, of_held
from . import actions, blocks, choices, series


def together(s: Scope, statement: t.Together) -> None:
    b, distinct = s.b, Collector(s)
    with lists.bound(s, statement.binder) as seat:
        distinct.add(s.present(seat, Basic.PLAYER), once=True)
    seats, tape = of_held(s, distinct.finish()), _Tape(s)
    with seats.each() as seat, s.temporaries():
        s.names[statement.binder.name] = seat
        chosen = Collector(s, outlasts=True)
        _Pass(tape, chosen).block(evolve(s, me=seat, sealed=True), statement.body)
        chosen.finish()
    with b.if_(b.mode(Mode.SEALED)):
        b.finish()
    tape.rewind()
    with seats.each() as seat:
        s.names[statement.binder.name] = seat
        _Pass(tape, None).block(s.acting(seat), statement.body)


class _Tape:
    """Before `rewind` it works values out and keeps them, and afterwards gives them back."""

    def __init__(self, s: Scope) -> None:
        self._s = s
        self._start = s.frame.free
        self._collector: Collector | None = Collector(s, outlasts=True)
        self._at = s.b.variable(0, 0, LIST_LIMIT)
        self._bounds: dict[Hashable, tuple[int, int]] = {}

    def rewind(self) -> None:
        assert self._collector is not None
        self._collector.finish()
        self._collector = None

    def value(self, key: Hashable, compute: Callable[[], Val]) -> Val:
        if self._collector is not None:
            self._collector.add(value := compute())
            self._bounds[key] = value.low, value.high
            return value
        value = self._s.b.load(self._s.memory.held, self._start + self._at)
        self._at.set(self._at + 1)
        return value.within(*self._bounds[key])

    def items(self, key: Hashable, compute: Callable[[], Held]) -> Held:
        if self._collector is not None:
            held = compute()
            self.value((key, "length"), lambda: held.length)
            self._collector.extend(of_held(self._s, held))
            self._bounds[key] = held.low, held.high
            return held
        length = self.value((key, "length"), lambda: self._at)
        start = self._s.b.keep(self._start + self._at)
        self._at.set(self._at + length)
        return Held(start, length, *self._bounds[key])


class _Pass:
    """Only the pass that asks has the cards that the player has `chosen`."""

    def __init__(self, tape: _Tape, chosen: Collector | None) -> None:
        self._tape = tape
        self._chosen = chosen

    def block(self, s: Scope, statements: t.Block | None) -> None:
        lines = statements or ()
        with s.temporaries():
            for place, line in enumerate(lines):
                if t.asks(line):
                    with s.b.at(line.span):
                        s.mark(line)
                        self._question(s, line)
                elif self._chosen is None or _is_asked_about(s, line, lines[place + 1 :]):
                    blocks.line(s, line)

    def _question(self, s: Scope, line: t.Statement) -> None:
        b, tape = s.b, self._tape
        match line:
            case t.If():
                with b.if_(
                    tape.value(line, lambda: scalars.evaluate(s, line.condition))
                ) as branches:
                    self.block(s, line.body)
                    branches.otherwise()
                    self.block(s, line.otherwise)
            case t.For(binder=binder):
                held = tape.items(line, lambda: lists.hold_bound(s, binder))
                of = s.type(binder.name)
                is_list = isinstance(of, Many) and is_nested(s.type(binder.domain))
                with (
                    nested.of_flat(s, held, of.item)
                    if isinstance(of, Many) and is_list
                    else of_held(s, held).each() as item
                ):
                    s.names[binder.name] = item
                    self.block(s, line.body)
            case t.Repeat(times=times) if times is not None:
                with b.count(tape.value(line, lambda: scalars.evaluate(s, times))):
                    self.block(s, line.body)
            case t.Chooses():
                s = self._without_chosen(s, line.binder)
                (self._one if line.binder.several is None else self._several)(s, line)
            case _:
                assert isinstance(line, t.Choose)
                self._action(s, line)

    def _without_chosen(self, s: Scope, binder: t.Binder) -> Scope:
        if self._chosen is None or s.type(binder.name) is not Basic.CARD:
            return s
        return s.leaving_out(binder, self._chosen.open_ended(*s.unit.bounds(Basic.CARD)))

    def _nothing(self, s: Scope, choice: t.Chooses, first: Val, end: Exit) -> None:
        choices.nothing_there(s, choice, first, end, self.block)

    def _one(self, s: Scope, choice: t.Chooses) -> None:
        b, tape, binder = s.b, self._tape, choice.binder
        times = (
            1
            if choice.times is None
            else tape.value(choice, lambda: scalars.evaluate(s, choice.times or choice.player))
        )
        with b.block() as end, b.count(times) as round_:
            outcome, answer = b.variable(NONE, NONE, 1), b.variable(0)
            if self._chosen is not None:
                with b.block() as asked:
                    chosen, given = choices.question(s, choice, s.me, asked.leave)
                    outcome.set(chosen)
                    answer.set(given)
            came, said = (
                tape.value((choice, n), it.read) for n, it in enumerate([outcome, answer])
            )
            with b.if_(came.eq(NONE)):
                self._nothing(s, choice, round_.eq(0), end)
            end.leave_if(came.eq(0))
            (slot,) = s.unit.forms[choice].slots
            if self._chosen is None:
                value = candidates.taken(s, binder, choice.player, slot, said)
            else:
                choices.announce(s, slot, said, s.me, secretly=choice.secretly)
                value = candidates.stand_in(s, slot, said)
                if slot.type is Basic.CARD:
                    self._chosen.add(value)
            choices.bind(s, choice, value, s.me)
            self.block(s, choice.body)

    def _several(self, s: Scope, choice: t.Chooses) -> None:
        b, binder = s.b, choice.binder

        def enough() -> Val:
            with s.temporaries():
                return series.is_possible(s, binder)

        with b.block() as end:
            with b.if_(self._tape.value(choice, enough).negated()):
                self._nothing(s, choice, b.val(True), end)
            answers = self._tape.items(binder, lambda: series.ask(s, binder, choice, s.me))
            if self._chosen is None:
                things = series.taken(s, binder, choice.player, answers)
            else:
                things = series.standing_in(s, binder, answers)
                if s.type(binder.name) is Basic.CARD:
                    self._chosen.extend(of_held(s, things))
            s.names[binder.written] = things
            self.block(s, choice.body)

    def _action(self, s: Scope, choose: t.Choose) -> None:
        b, tape = s.b, self._tape
        verbs = actions.verbs(s, choose.actions, choose.ranks)
        words = [b.variable(0) for _ in range(1 + max(verb.width for verb, _ in verbs))]
        if self._chosen is not None:
            with b.block() as asked:
                offered = actions.entries(s, choose.actions, choose.ranks)
                for word, answer in zip(
                    words, actions.question(s, offered, asked.leave), strict=True
                ):
                    word.set(answer)
        taken, *args = (tape.value((choose, n), word.read) for n, word in enumerate(words))
        with b.if_(taken.eq(0)):
            if choose.otherwise is None:
                b.fault("{} has no legal move here", (s.me, Basic.PLAYER))
            self.block(s, choose.otherwise)
        for tag, (verb, _) in enumerate(verbs, 1):
            with b.if_(taken.eq(tag)), s.temporaries():
                if self._chosen is not None:
                    actions.announce(s, verb, args)
                several = None
                if verb.several is not None:
                    several = tape.items(
                        (choose, verb), partial(actions.ask_several, s, verb, args)
                    )
                if self._chosen is None:
                    actions.perform(s, verb, args, several, announced=False)


def _is_asked_about(s: Scope, line: t.Statement, later: t.Block) -> bool:
    """Whether it is a `let` that a later question may need."""
    if not isinstance(line, t.Let):
        return False
    return any(
        legal_moves.mentions(s, other, {line.name})
        and (t.asks(other) or _is_asked_about(s, other, later[place + 1 :]))
        for place, other in enumerate(later)
    )
