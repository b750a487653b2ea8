"""Choices and chance in the midst of an effect."""

from collections.abc import Callable

from attrs import evolve

from ....dsl.tree import nodes as t
from ....dsl.types import Basic
from ...machine.instructions import AGAIN, Mode
from ...program.sites import Decision, Exhausted, Pick, Slot
from ..emit.builder import Exit
from ..emit.operands import Val
from ..emit.scope import Binding, Held, Scope
from ..expressions import candidates, lists, rows, scalars, visibility
from ..library import events, zones
from . import blocks, cards, series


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


def nothing_there(
    s: Scope,
    statement: t.Chooses | t.Chance,
    first: Val,
    end: Exit,
    lower: Callable[[Scope, t.Block], None] = lambda s, lines: blocks.block(s, lines),
) -> None:
    if statement.body is None and statement.otherwise is None:
        s.b.fault("there is nothing to choose from here")
    with s.b.if_(first):
        lower(s, statement.otherwise or ())
    if statement.body is None:
        s.b.fault("there was nothing to choose from here, and its `else` must not go on")
    end.leave()


def chooses(s: Scope, choice: t.Chooses) -> None:
    b, binder = s.b, choice.binder
    seat = scalars.needed(s, choice.player)
    times = 1 if choice.times is None else scalars.evaluate(s, choice.times)
    with b.block() as end, b.count(times) as round_:
        if binder.several is None:
            _choose_one(s, choice, seat, round_.eq(0), end)
        else:
            with s.temporaries(), b.if_(series.is_possible(s, binder).negated()):
                nothing_there(s, choice, b.val(True), end)
            answers = series.ask(s, binder, choice, seat)
            s.names[binder.written] = series.taken(s, binder, choice.player, answers)
        blocks.block(s, choice.body or ())


def question(s: Scope, choice: t.Chooses, seat: Val, nothing: Callable[[], None]) -> list[Val]:
    """Gives whether a value was chosen, not `done`, and its answer."""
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

    site = Decision(
        choice.span,
        (name, "done") if choice.up_to else (name,),
        together=s.sealed,
        secret=choice.secretly,
    )
    chosen, answer = decide(s, site, seat, 2, list_moves, nothing)
    if choice.up_to:
        with b.if_(chosen.eq(0)):
            events.emit(unit, b, "choice", "done", seat=seat)
    return [chosen, answer]


def _choose_one(s: Scope, choice: t.Chooses, seat: Val, first: Val, end: Exit) -> None:
    chosen, answer = question(s, choice, seat, lambda: nothing_there(s, choice, first, end))
    if choice.up_to:
        end.leave_if(chosen.eq(0))
    (slot,) = s.unit.forms[choice].slots
    value = candidates.taken(s, choice.binder, choice.player, slot, answer)
    bind(s, choice, value, seat)
    announce(s, evolve(slot, hidden=0), value, seat, secretly=choice.secretly)


def announce(s: Scope, slot: Slot, answer: Val, seat: Val, *, secretly: bool) -> None:
    """A card that was chosen unseen stays so, even for its chooser."""
    s.unit.keeps_secrets |= secretly
    with s.b.if_(s.b.mode(Mode.WATCHED)):
        field = candidates.told(s, slot, answer, visibility.bit(s, seat) if secretly else None)
        placed = [slot.name] * slot.spread
        events.emit(
            s.unit,
            s.b,
            "choice",
            slot.name,
            fields=[field],
            seat=seat,
            placed=placed,
            secret=secretly,
        )


def bind(s: Scope, statement: t.Chooses | t.Chance, value: Binding, seat: Val) -> Val | None:
    """Names the value, and gives its audience if that is not everybody."""
    name = statement.binder.written
    audience = visibility.bit(s, seat) if statement.secretly else None
    s.names[name] = value
    s.witnesses[name] = s.b.val(s.unit.everyone) if audience is None else audience
    s.unit.keeps_secrets |= statement.secretly
    return audience


def chance(s: Scope, statement: t.Chance) -> None:
    b, binder = s.b, statement.binder
    with b.block() as end:

        def picked(inner: Scope) -> Val:
            with s.temporaries():
                return _picked(
                    inner, statement, lambda: nothing_there(s, statement, b.val(True), end)
                )

        value = (
            picked(s) if binder.several is None else _several(s, statement, binder.several, picked)
        )
        if statement.verb == "roll":
            audience = bind(s, statement, value, s.me)
            field = events.Field("value", s.type(binder.written), value, audience)
            events.emit(s.unit, b, "rolled", binder.written.text, fields=[field], seat=s.me)
        s.names[binder.written] = value
        blocks.block(s, statement.body or ())


def _several(
    s: Scope, statement: t.Chance, several: t.Several, picked: Callable[[Scope], Val]
) -> Held:
    """Rolls may repeat, and picks do not."""
    binder, amount = statement.binder, scalars.evaluate(s, several.fewest)
    values = rows.Collector(s, outlasts=True)
    with s.b.count(amount):
        so_far = values.open_ended(*s.unit.bounds(s.type(binder.name)), max(amount.high, 0))
        values.add(picked(s.leaving_out(binder, so_far) if statement.verb == "pick" else s))
    return values.finish()


def _picked(s: Scope, statement: t.Chance, nothing: Callable[[], None]) -> Val:
    unit, b, binder = s.unit, s.b, statement.binder
    of = s.type(binder.name)
    is_whole = binder.where is None and not s.left_out
    if is_whole and s.type(binder.domain) is Basic.ZONE:
        zone = scalars.needed(s, binder.domain)
        with b.if_(zones.size(unit, b, zone).eq(0)):
            nothing()
        return b.load(s.memory.slots, zones.start(unit, b, zone) + cards.random_slot(s, zone))
    if is_whole and isinstance(binder.domain, t.Range):
        items = lists.row(s, binder.domain)
        site, origin = Pick(statement.verb, of, False), items.item(b.val(0))
    else:
        held = lists.hold_bound(s, binder)
        items = rows.of_held(s, held)
        site, origin = Pick(statement.verb, of, True), held.start + s.memory.held.start
    with b.if_(items.length.eq(0)):
        nothing()
    s.keep_held()
    return items.item(b.pick(site, items.length, origin))
