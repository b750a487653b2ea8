"""Phases, turns and the end of the game. Each starts with an empty stack."""

from collections.abc import Sequence
from typing import assert_never

from attrs import evolve

from ....dsl.tree import declarations as d
from ....dsl.tree import nodes as t
from ....dsl.types import Many
from ...machine.instructions import Mode
from ...machine.linker import Draft
from ...program.layout import NONE
from ...program.sites import Ending
from ..emit.builder import Exit
from ..emit.operands import Val
from ..emit.scope import Scope, entry
from ..emit.unit import Unit
from ..expressions import lists, order, rows, scalars, visibility
from ..library import events
from . import assignment, blocks, measures


def initialise(s: Scope) -> None:
    """Gives all variables their first values. Those of cards have them from the start."""
    s = s.acting(s.b.load(s.memory.turn))
    for variable in s.unit.layout.variables.values():
        if variable.declaration.scope != "card":
            assignment.reset(s, variable)


def begin(unit: Unit) -> Draft:
    def write(s: Scope) -> None:
        initialise(s)
        s.b.go_to(opening(unit, 0))

    return entry(unit, "begin", unit.checked.players.span, write)


def _close_turn(s: Scope) -> None:
    b, memory = s.b, s.memory
    b.store(memory.turns_played, 0, b.load(memory.turns_played) + b.load(memory.in_turn))
    b.store(memory.in_turn, 0, False)
    b.store(memory.fresh, 0, False)
    b.store(memory.pending, 0, NONE)
    b.store(memory.held_top, 0, 0)


def opening(unit: Unit, number: int) -> Draft:
    """A phase from its first line, or after the last phase, the end of the game."""
    if number == len(unit.checked.phases):
        return entry(unit, "finish", unit.checked.winner.span, _finish)
    phase = unit.checked.phases[number]

    def write(s: Scope) -> None:
        _close_turn(s)
        s.b.store(s.memory.phase, 0, number)
        events.emit(unit, s.b, "phase", phase.name.text)
        with s.b.block() as stop:
            blocks.block(evolve(s, stop=stop), phase.body)
            if phase.turns is not None:
                first = s.b.load(s.memory.turn)
                if phase.turns.first is not None:
                    first = scalars.needed(s, phase.turns.first)
                s.b.store(s.memory.next_turn, 0, first)
                s.b.go_to(turns(unit, number))
        s.b.go_to(opening(unit, number + 1))

    return entry(unit, phase, phase.span, write)


def turns(unit: Unit, number: int, givens: t.Block = ()) -> Draft:
    """The next turn of a phase, from `Memory.next_turn` on. A scenario's `givens` open it."""
    declared = unit.checked.phases[number].turns
    assert declared is not None

    def write(s: Scope) -> None:
        b = s.b
        with b.block() as over:
            _close_turn(s)
            last, seat = b.load(s.memory.turn), _next_player(s, declared, over)
            b.store(s.memory.turn, 0, seat)
            for condition in () if declared.until is None else t.alternatives(declared.until):
                with b.if_(scalars.evaluate(s, condition)):
                    b.store(s.memory.turn, 0, last)
                    _note_ending(s, condition)
                    over.leave()
            _open_turn(s.acting(seat))
            blocks.block(s.acting(seat), givens)
            blocks.body(s.acting(seat), declared.body)
            b.store(s.memory.next_turn, 0, lists.seat_from(s, seat, b.val(1)))
            b.go_to(turns(unit, number))
        b.go_to(opening(unit, number + 1))

    return entry(unit, (declared, givens), declared.span, write)


def _note_ending(s: Scope, cause: t.Node) -> None:
    with s.b.if_(s.b.mode(Mode.WATCHED)):
        s.b.emit(Ending(cause.span))


def _next_player(s: Scope, declared: d.Turns, nobody: Exit) -> Val:
    b, first = s.b, s.b.load(s.memory.next_turn)
    if declared.where is None and not s.unit.eliminates:
        return first
    seat = b.variable(first, 0, s.unit.players - 1)
    with b.block() as found:
        with b.count(s.unit.players):
            with b.if_(scalars.is_out(s, seat).negated()):
                if declared.where is None:
                    found.leave()
                else:
                    found.leave_if(scalars.evaluate(s.acting(seat), declared.where))
            seat.set(lists.seat_from(s, seat, b.val(1)))
        nobody.leave()
    return b.keep(seat)


def _open_turn(s: Scope) -> None:
    b, memory = s.b, s.memory
    for always in s.unit.checked.always:
        with b.at(always.span):
            broken = scalars.evaluate(s, always.condition).negated()
            b.fault_if(broken, f"this should always hold, but does not: {always.text}")
    b.store(memory.in_turn, 0, True)
    b.store(memory.fresh, 0, True)
    for variable in s.unit.layout.variables.values():
        if variable.declaration.scope == "turn":
            assignment.reset(s, variable)
    events.emit(s.unit, b, "turn", seat=s.me)


def leave(s: Scope, statement: t.End | t.GoTo) -> None:
    unit, b, phases = s.unit, s.b, s.unit.checked.phases
    if isinstance(statement, t.GoTo):
        b.go_to(opening(unit, unit.phases[statement.phase.text]))
    elif statement.what == "game":
        _note_ending(s, statement)
        b.go_to(opening(unit, len(phases)))
    elif statement.what == "phase":
        _note_ending(s, statement)
        _by_phase(s, {number: opening(unit, number + 1) for number in range(len(phases))})
    elif statement.what == "turn":
        b.fault_if(b.load(s.memory.in_turn).negated(), "there is no turn to end here")
        if statement.next_player is None:
            following = lists.seat_from(s, b.load(s.memory.turn), b.val(1))
        else:
            following = scalars.needed(s, statement.next_player)
        b.store(s.memory.next_turn, 0, following)
        _by_phase(s, {n: turns(unit, n) for n, phase in enumerate(phases) if phase.turns})
    else:
        assert_never(statement.what)


def _by_phase(s: Scope, functions: dict[int, Draft]) -> None:
    phase = s.b.load(s.memory.phase)
    for place, (number, function) in enumerate(functions.items(), 1):
        with s.b.if_(phase.eq(number) | (place == len(functions))):
            s.b.go_to(function)


def _finish(s: Scope) -> None:
    b, memory, checked, players = s.b, s.memory, s.unit.checked, s.unit.players
    _close_turn(s)
    criteria = checked.winner.criteria
    keys = [rows.reserve(s, players) for _ in range(len(criteria) + 1)]
    with b.count(players) as seat:
        for start, key in zip(keys, _keys(s.acting(seat), criteria), strict=True):
            b.store(memory.held, start + seat, key)
        if checked.payoff is not None:
            b.store(memory.payoff, seat, scalars.evaluate(s.acting(seat), checked.payoff.value))
    with b.count(players) as seat:
        rank = b.variable(1, 1, players)
        with b.count(players) as other, b.block() as compared:
            for start in keys:
                mine, theirs = (b.load(memory.held, start + who) for who in (seat, other))
                rank.set(rank + (theirs > mine))
                compared.leave_if(theirs.ne(mine))
        b.store(memory.rank, seat, rank)
        won = b.load(memory.held, keys[0] + seat) if criteria[0].order is None else rank.eq(1)
        b.store(memory.winners, 0, b.load(memory.winners) + won * visibility.bit(s, seat))
    measures.at_the_end(s)
    b.finish()


def _standing(s: Scope, e: t.Expr) -> Val:
    """A list stands as high as there are seats whose list is lower."""
    if not isinstance(s.type(e), Many):
        return scalars.evaluate(s, e)
    lower = s.b.variable(0, 0, s.unit.players)
    with s.temporaries():
        own = rows.of_held(s, lists.hold(s, e))
        with s.b.count(s.unit.players) as seat, s.temporaries():
            lower.set(lower + (order.compared(s, own, lists.row(s.acting(seat), e)) > 0))
    return lower


def _keys(s: Scope, criteria: Sequence[d.Criterion]) -> list[Val]:
    """What ranks a seat, the weightiest first and higher being better."""
    out = s.b.load(s.memory.out, s.me)
    lasted = s.b.select(out.eq(0), lambda: s.unit.players + 1, lambda: out)
    values = [_standing(s, criterion.value) for criterion in criteria]
    if criteria[0].order is None:
        return [*values, s.b.select(values[0], lambda: 0, lambda: lasted)]
    signed = zip(values, criteria, strict=True)
    return [lasted, *(value if by.order == "highest" else -1 - value for value, by in signed)]
