"""Choices and chance in the midst of an effect."""

from collections.abc import Callable

from ....dsl.tree import nodes as t
from ....dsl.types import Basic
from ...machine.instructions import AGAIN, Mode
from ...program.sites import Decision, Exhausted, Pick
from ..emit.builder import Exit
from ..emit.operands import Val
from ..emit.scope import Scope
from ..expressions import candidates, lists, scalars, visibility
from ..library import events, knowledge, zones
from . import blocks, cards


def decide(
    s: Scope,
    site: Decision,
    seat: Val,
    width: int,
    list_moves: Callable[[], Val],
    no_moves: Callable[[], None],
) -> list[Val]:
    """Asks a seat for a move. `list_moves` offers none if it gives false; `no_moves` must not
    come back."""
    with s.b.if_(s.b.mode(Mode.WATCHED)):
        s.b.store(s.memory.shown, 1, 0)
    with s.b.loop() as answered:
        with s.b.if_(list_moves().negated()):
            no_moves()
        s.keep_held()
        answer = s.b.decide(site, seat, width)
        answered.leave_if(answer[0].ne(AGAIN))
    s.b.store(s.memory.fresh, 0, False)
    return answer


def _nothing_there(s: Scope, statement: t.Chooses | t.Chance, first: Val, end: Exit) -> None:
    if statement.body is None and statement.otherwise is None:
        s.b.fault("there is nothing to choose from here")
    with s.b.if_(first):
        blocks.block(s, statement.otherwise or ())
    if statement.body is None:
        s.b.fault("there was nothing to choose from here, and its `else` must not go on")
    end.leave()


def chooses(s: Scope, choice: t.Chooses) -> None:
    b = s.b
    seat = scalars.needed(s, choice.player)
    times = 1 if choice.times is None else scalars.evaluate(s, choice.times)
    with b.block() as end, b.count(times) as round_:
        _choose_one(s, choice, seat, round_.eq(0), end)
        blocks.block(s, choice.body or ())


def _choose_one(s: Scope, choice: t.Chooses, seat: Val, first: Val, end: Exit) -> None:
    unit, b, binder = s.unit, s.b, choice.binder
    name = binder.name.text

    def list_moves() -> Val:
        found = b.variable(False, 0, 1)
        with candidates.each(s, binder, choice.player) as candidate:
            form = unit.form(choice, binder.name, [candidate.slot], "choice")
            move_id = candidates.move_id(form, [candidate])
            b.offer(move_id, [1, candidate.answer], repeats=candidate.repeats)
            found.set(True)
        if choice.up_to:
            with b.if_(found) as branches:
                b.offer(unit.forms["done"].first_id, [0, 0], repeats=False)
                branches.otherwise()
                with b.if_(b.mode(Mode.WATCHED)):
                    b.emit(Exhausted(b.span))
        return found

    site = Decision(choice.span, (name, "done") if choice.up_to else (name,))
    chosen, answer = decide(
        s, site, seat, 2, list_moves, lambda: _nothing_there(s, choice, first, end)
    )
    if choice.up_to:
        with b.if_(chosen.eq(0)):
            events.emit(unit, b, "choice", "done", seat=seat)
            end.leave()
    (slot,) = unit.forms[choice].slots
    value = candidates.taken(s, binder, choice.player, slot, answer)
    audience = _bind(s, choice, value, seat)
    if slot.type is Basic.CARD and audience is not None:
        # A card that was chosen unseen stays so, even for its chooser.
        audience &= knowledge.recognising(unit, b, value)
    field = events.Field(name, slot.type, value, audience)
    events.emit(
        unit,
        b,
        "choice",
        name,
        fields=[field],
        seat=seat,
        placed=[name] * slot.spread,
        secret=choice.secretly,
    )


def _bind(s: Scope, statement: t.Chooses | t.Chance, value: Val, seat: Val) -> Val | None:
    """Names the value, and gives its audience if that is not everybody."""
    name = statement.binder.name
    audience = visibility.bit(s, seat) if statement.secretly else None
    s.names[name] = value
    s.witnesses[name] = s.b.val(s.unit.everyone) if audience is None else audience
    s.unit.keeps_secrets |= statement.secretly
    return audience


def chance(s: Scope, statement: t.Chance) -> None:
    b, binder = s.b, statement.binder
    with b.block() as end:
        with s.temporaries():
            value = _picked(s, statement, lambda: _nothing_there(s, statement, b.val(True), end))
        if statement.verb == "roll":
            audience = _bind(s, statement, value, s.me)
            field = events.Field("value", s.type(binder.name), value, audience)
            events.emit(s.unit, b, "rolled", binder.name.text, fields=[field], seat=s.me)
        s.names[binder.name] = value
        blocks.block(s, statement.body or ())


def _picked(s: Scope, statement: t.Chance, nothing: Callable[[], None]) -> Val:
    unit, b, binder = s.unit, s.b, statement.binder
    of = s.type(binder.name)
    if binder.where is None and s.type(binder.domain) is Basic.ZONE:
        zone = scalars.needed(s, binder.domain)
        with b.if_(zones.size(unit, b, zone).eq(0)):
            nothing()
        return b.load(s.memory.slots, zones.start(unit, b, zone) + cards.random_slot(s, zone))
    if binder.where is None and isinstance(binder.domain, t.Range):
        items = lists.row(s, binder.domain)
        site, origin = Pick(statement.verb, of, False), items.item(b.val(0))
    else:
        held = lists.hold_bound(s, binder)
        items = lists.of_held(s, held)
        site, origin = Pick(statement.verb, of, True), held.start + s.memory.held.start
    with b.if_(items.length.eq(0)):
        nothing()
    s.keep_held()
    return items.item(b.pick(site, items.length, origin))
