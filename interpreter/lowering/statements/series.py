"""Choosing several things, as a series of decisions."""

from attrs import evolve

from ....dsl.tree import nodes as t
from ...machine.instructions import Mode
from ...program.sites import Decision, SeriesEnd, Slot
from ..emit.operands import Val
from ..emit.scope import Held, Scope
from ..expressions import candidates, lists, order, rows, selections
from ..expressions.rows import Collector, of_held
from ..expressions.selections import Selection
from ..library import events
from . import choices


def is_possible(s: Scope, binder: t.Binder) -> Val:
    """Whether there are enough things."""
    available = lists.hold_bound(s, binder).length
    fewest, most = selections.limits(s, binder, available)
    return fewest <= most.least(available)


def ask(
    s: Scope,
    binder: t.Binder,
    choice: t.Chooses | None,
    seat: Val,
    selection: Selection | None = None,
) -> Held:
    """Gives the answers, of which `taken` makes the things. With no `choice`, `me` chooses."""
    unit, b, name = s.unit, s.b, binder.written.text
    with s.temporaries():
        available = lists.hold_bound(s, binder).length
    available = b.keep(available)
    fewest, most = selections.limits(s, binder, available)
    # That nothing else meets a `where` may be a secret, so then the chooser says `done`.
    rounds = available + (binder.where is not None)
    rounds = rounds if binder.several and binder.several.most is None else rounds.least(most)
    answers, chooser = Collector(s, outlasts=True), None if choice is None else choice.player
    site = Decision(
        binder.span,
        (name, "done"),
        together=s.sealed,
        in_series=True,
        secret=bool(choice and choice.secretly),
    )
    with b.block() as end, b.count(rounds), s.temporaries():
        slot = candidates.slot_of(s, binder, chooser)
        so_far = standing_in(s, binder, answers.open_ended(*_bounds(s, slot), rounds.high))
        inner = s.leaving_out(binder, so_far)
        demanding = selection if selection and selection.demands else None

        def list_moves() -> Val:
            with s.temporaries():
                _offer(inner, binder, chooser, so_far, (fewest, most), demanding)
            return b.val(True)

        chosen, answer = choices.decide(s, site, seat, 2, list_moves, lambda: None)
        with b.if_(chosen.eq(0)):
            events.emit(unit, b, "choice", "done", seat=seat)
            end.leave()
        answers.add(answer.within(*_bounds(s, slot)))
        choices.announce(s, slot, answer, seat, secretly=bool(choice and choice.secretly))
    with b.if_(b.mode(Mode.WATCHED)):
        b.emit(SeriesEnd())
    return answers.finish()


def _offer(
    s: Scope,
    binder: t.Binder,
    chooser: t.Expr | None,
    so_far: Held,
    limits: tuple[Val, Val],
    selection: Selection | None,
) -> None:
    b, form, before = s.b, s.unit.forms[binder], of_held(s, so_far)
    leads = None if selection is None else of_held(s, selection.leads(s, so_far, *limits))
    with candidates.each(s, binder, chooser, form.slots[0]) as candidate:
        thing = s.names[binder.name]
        assert isinstance(thing, Val)
        with b.if_(b.val(True) if leads is None else leads.find(thing) >= 0) as branches:
            b.offer(candidates.move_id(form, [candidate]), [1, candidate.answer], repeats=True)
            if selection:
                branches.otherwise()
                with b.if_(b.mode(Mode.EXPLAINING)), s.temporaries():
                    things = order.joined(s, before, rows.Row(b.val(1), lambda _: thing))
                    selection.explain(things, form.name, [candidate.label])
    enough = so_far.length >= limits[0]
    with b.if_(enough):
        with b.if_(selection.unmet(before).eq(0) if selection else b.val(True)):
            b.offer(s.unit.forms["done"].first_id, [0, 0], repeats=False)
        if selection:
            with b.if_(b.mode(Mode.EXPLAINING)), s.temporaries():
                selection.explain(before, "done", [])


def _bounds(s: Scope, slot: Slot) -> tuple[int, int]:
    low, high = candidates.bounds(s, slot)
    return (-2 - high if slot.hidden else low), high


def standing_in(s: Scope, binder: t.Binder, answers: Held) -> Held:
    (slot,) = s.unit.forms[binder].slots
    if not slot.hidden:
        return answers
    raw = of_held(s, answers)
    return rows.copied(s, evolve(raw, item=lambda n: candidates.stand_in(s, slot, raw.item(n))))


def taken(s: Scope, binder: t.Binder, chooser: t.Expr | None, answers: Held) -> Held:
    """The things that the answers stand for. Cards that were chosen unseen are picked now."""
    (slot,) = s.unit.forms[binder].slots
    low, high = candidates.bounds(s, slot)
    if not slot.hidden:
        return evolve(answers, low=low, high=high)
    things = Collector(s, outlasts=True)
    with of_held(s, answers).each() as answer:
        inner = s.leaving_out(binder, things.open_ended(low, high, answers.length.high))
        things.add(candidates.taken(inner, binder, chooser, slot, answer))
    return things.finish()
