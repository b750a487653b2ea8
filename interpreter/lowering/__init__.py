"""Each construct of the language, defined once, as machine code.

Its folders stand on each other: emit/, library/, expressions/, statements/. It imports program/,
machine/ and base/.
"""

from collections.abc import Mapping, Sequence
from functools import partial

from attrs import evolve

from ...dsl.diagnostics import RulesError
from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Checked
from ..base.errors import RefusedSetup, UsageError
from ..base.limits import MOVE_LIMIT
from ..machine import linker
from ..program.program import Probe, Program
from . import plan, queries
from .emit.assembly import Refused
from .emit.scope import entry, query, routine
from .emit.unit import Unit
from .expressions import boards, constants, pending, visibility
from .library import trials
from .statements import actions, flow


def lower(
    checked: Checked,
    players: int,
    options: Mapping[str, int],
    surplus: Sequence[int] = (),
    probes: Sequence[Probe] = (),
    traced: bool = False,
    measured: bool = False,
) -> Program:
    """An option's value is a number, or the position of a word among those that it allows."""
    try:
        return _lower(Unit(checked, players, options, traced, measured), surplus, probes)
    except Refused as refused:
        raise RulesError([refused.diagnostic]) from None
    except RecursionError:
        message = "definitions and blocks are nested too deeply in each other"
        raise RulesError([Refused(checked.players.span, "too-big", message).diagnostic]) from None


def _lower(unit: Unit, surplus: Sequence[int], probes: Sequence[Probe]) -> Program:
    checked, span = unit.checked, unit.checked.players.span
    sights = {"zone": visibility.zone_sight, "card": visibility.card_sight}
    unit.sight = lambda of: routine(unit, ("sight", of), span, 1, sights[of])
    unit.attempt = partial(actions.attempt, unit)
    _check_requirements(unit)
    unit.checked = checked = _for_options(unit)
    unit.planned = plan.plan(unit, surplus)
    pending.plan(unit)
    for name in "pass", "done":
        unit.form(name, t.Word(span, name), kind="choice")
    begin = flow.begin(unit)
    initialise = entry(unit, "initialise", span, flow.initialise)
    turns = {p.name.text: flow.turns(unit, n) for n, p in enumerate(checked.phases) if p.turns}
    refresh = query(unit, "refresh", span, queries.refresh) if queries.sight_changes(unit) else None
    notes = query(unit, "notes", span, queries.notes) if checked.notes else None
    misfits = query(unit, "misfits", span, queries.misfits)
    unit.write_waiting()
    openings = {p.name.text: flow.opening(unit, n).number for n, p in enumerate(checked.phases)}
    probed = {probe: queries.probe(unit, probe) for probe in probes}
    unit.write_waiting()
    trials.write_copies(unit)
    held, journal = unit.layout.memory.held, unit.layout.memory.journal
    code = linker.link(
        unit.assembly.drafts, unit.assembly.constants, held.start, journal.end, MOVE_LIMIT
    )
    return Program(
        checked,
        unit.layout,
        code,
        tuple(unit.assembly.sites),
        tuple(unit.forms.values()),
        tuple(unit.texts),
        unit.pending_fields,
        unit.assembly.widest_pick,
        unit.keeps_secrets,
        begin.number,
        initialise.number,
        {name: draft.number for name, draft in turns.items()},
        openings,
        None if refresh is None else refresh.number,
        None if notes is None else notes.number,
        misfits.number,
        {probe: draft.number for probe, draft in probed.items()},
    )


def _for_options(unit: Unit) -> Checked:
    checked, payoff = boards.laid_out(unit), unit.checked.payoff
    if payoff and payoff.condition and not constants.constant(unit, payoff.condition):
        return evolve(checked, payoff=None)
    return checked


def _check_requirements(unit: Unit) -> None:
    for require in unit.checked.requirements:
        if not constants.constant(unit, require.condition):
            if require.refusal is not None:
                raise RefusedSetup(constants.told(unit, require.refusal))
            raise UsageError(f"these rules require `{require.condition.span.text}`")
