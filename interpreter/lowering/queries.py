"""Lowers a checked ruleset for one player count, set of options and set of cards."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from ...dsl.diagnostics import RulesError
from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Checked
from ...dsl.types import Type
from ..base.errors import RefusedSetup, UsageError
from ..machine import linker
from ..machine.instructions import Code, Op, Register
from ..machine.linker import Draft
from ..program.layout import NONE, Layout
from ..program.sites import Form, Site
from . import plan
from .emit.assembly import Refused
from .emit.unit import Scope, Unit
from .expressions import builtins, lists, scalars, visibility
from .library import events
from .statements import blocks, flow, triggers


@frozen
class Question:
    """A probe that tells an expression's value, a list's too, in an event. `seat` is its `me`."""

    expression: t.Expr
    seat: int


Probe = t.Expr | t.Assign | Question


@frozen(eq=False)
class Program:
    """The numbers here are of functions.

    `refresh` must run before a view is read, `notes` emits the notes, and `misfits` counts the
    cards that lie against a `never ... unless`. `probes` evaluate the parts of scenarios.
    """

    checked: Checked
    layout: Layout
    code: Code
    sites: tuple[Site, ...]
    forms: tuple[Form, ...]
    pending_fields: Mapping[str, tuple[int, Type]]
    widest_pick: int
    keeps_secrets: bool
    begin: int
    initialise: int
    turns: Mapping[str, int]
    refresh: int | None
    notes: int | None
    misfits: int
    probes: Mapping[Probe, int]


def lower(
    checked: Checked,
    players: int,
    options: Mapping[str, int],
    surplus: Sequence[int] = (),
    probes: Sequence[Probe] = (),
    traced: bool = False,
) -> Program:
    """An option's value is a number, or the position of a word among those that it allows."""
    try:
        return _lower(Unit(checked, players, options, traced), surplus, probes)
    except Refused as refused:
        raise RulesError([refused.diagnostic]) from None
    except RecursionError:
        message = "definitions and blocks are nested too deeply in each other"
        raise RulesError([Refused(checked.players.span, "too-big", message).diagnostic]) from None


def _lower(unit: Unit, surplus: Sequence[int], probes: Sequence[Probe]) -> Program:
    checked, span = unit.checked, unit.checked.players.span
    _check_requirements(unit)
    unit.planned = plan.plan(unit, surplus)
    triggers.plan_pending(unit)
    for name in "pass", "done":
        unit.form(name, t.Word(span, name), kind="choice")
    begin = flow.begin(unit)
    initialise = unit.entry("initialise", span, flow.initialise)
    turns = {p.name.text: flow.turns(unit, n) for n, p in enumerate(checked.phases) if p.turns}
    refresh = unit.query("refresh", span, visibility.refresh) if visibility.changes(unit) else None
    notes = unit.query("notes", span, _notes) if checked.notes else None
    misfits = unit.query("misfits", span, _misfits)
    unit.write_waiting()
    probed = {probe: _probe(unit, probe) for probe in probes}
    unit.write_waiting()
    held = unit.layout.memory.held
    code = linker.link(unit.assembly.drafts, unit.assembly.constants, held.start, held.end)
    _check_secrets(unit, code)
    return Program(
        checked,
        unit.layout,
        code,
        tuple(unit.assembly.sites),
        tuple(unit.forms.values()),
        unit.pending_fields,
        unit.assembly.widest_pick,
        bool(unit.secrets),
        begin.number,
        initialise.number,
        {name: draft.number for name, draft in turns.items()},
        None if refresh is None else refresh.number,
        None if notes is None else notes.number,
        misfits.number,
        {probe: draft.number for probe, draft in probed.items()},
    )


def _check_requirements(unit: Unit) -> None:
    for require in unit.checked.requirements:
        if not plan.constant(unit, require.condition):
            if require.refusal is not None:
                raise RefusedSetup(plan.told(unit, require.refusal))
            raise UsageError(f"these rules require `{require.condition.span.text}`")


def _notes(s: Scope) -> None:
    for note in s.unit.checked.notes:
        of_player = note.scope == "player"
        with s.b.at(note.span), s.b.count(s.unit.players if of_player else 1) as seat:
            inner = s.acting(seat) if of_player else s
            shown = s.b.val(True)
            if note.condition is not None:
                shown = scalars.evaluate(inner, note.condition)
            with s.b.if_(shown), s.temporaries():
                events.emit(
                    s.unit,
                    s.b,
                    "said",
                    fields=events.holes(inner, note.text),
                    seat=seat if of_player else NONE,
                    template=note.text.template,
                )


def _misfits(s: Scope) -> None:
    b, total = s.b, s.b.variable(0)
    for declared, group in s.unit.groups.items():
        for never in declared.never:
            if never.unless is None:
                continue
            with b.at(never.span), b.count(len(group.numbers)) as index:
                zone = index + group.first
                inner = s.acting(scalars.owner_of(s, zone))
                with (
                    b.if_(scalars.evaluate(inner, never.unless).negated()),
                    lists.cards_of(s, zone).each() as card,
                ):
                    total.set(total + builtins.is_of(inner, card, True, never.kinds))
    b.return_(total)


def _question(unit: Unit, question: Question) -> Draft:
    e = question.expression

    def write(s: Scope) -> None:
        value = scalars.bind(s.acting(s.b.val(question.seat)), e, s.type(e))
        field = events.Field("value", s.type(e), value, s.b.val(unit.everyone))
        events.emit(unit, s.b, "said", fields=[field])

    return unit.query(question, e.span, write)


def _probe(unit: Unit, probe: Probe) -> Draft:
    if isinstance(probe, Question):
        return _question(unit, probe)

    def write(s: Scope) -> None:
        if isinstance(probe, t.Assign):
            blocks.block(s, (probe,))
        else:
            s.b.return_(scalars.evaluate(s, probe))

    return unit.query(probe, probe.span, write)


def _check_secrets(unit: Unit, code: Code) -> None:
    """Sampling cannot draw anew a secret that waits on the stack while somebody decides."""
    deciding = linker.reaching(code.functions, lambda instruction: instruction.op is Op.DECIDE)
    for draft, secret, span in unit.secrets:
        function = code.functions[draft.number]
        for position, point in function.points.items():
            instruction = function.code[position]
            decides = instruction.op is Op.DECIDE or (
                instruction.op is Op.CALL and instruction.x in deciding
            )
            kept = [*map(Register, code.points[point].live), *instruction.args]
            if decides and isinstance(secret.operand, Register) and secret.operand in kept:
                message = "this secret is still in use when somebody decides again"
                raise Refused(span, "kept-secret", message, "store it in a variable with `seen by`")
