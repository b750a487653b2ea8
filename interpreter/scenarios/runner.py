"""Runs scenarios, and shows where and how one fails."""

from collections.abc import Iterator, Sequence
from itertools import product

from attrs import frozen

from ...dsl.diagnostics import RulesError, excerpt, printable
from ...dsl.source import Span
from ...dsl.tree import declarations as d
from ...dsl.types import Basic, Many, Type
from ..base.errors import RuleFault, UsageError
from ..base.values import Move, to_text
from ..game.game import Game
from ..game.inspection import moment_of
from ..game.ruleset import Ruleset, book_of, traced
from ..program.layout import Variable
from ..program.program import Probe
from ..runtime import readings
from ..runtime.engine import Engine
from . import givens
from .coverage import Coverage
from .givens import Unmet
from .steps import StepRunner

_MOST_SHOWN, _PLAINLY_SHOWN = 30, 6


@frozen
class Outcome:
    title: str
    failure: str | None = None
    span: Span | None = None  # of the line that does not hold, or of the rule that failed


def run_scenarios(
    rules: Ruleset,
    scenarios: Sequence[d.Scenario] | None = None,
    coverage: Coverage | None = None,
) -> Iterator[Outcome]:
    """Scenarios with one player count and set of options share one lowering."""
    scenarios = book_of(rules).checked.scenarios if scenarios is None else scenarios
    rules = rules if coverage is None else traced(rules)
    keys = {scenario: repr(givens.configuration(rules, scenario)) for scenario in scenarios}
    probes: dict[str, list[Probe]] = {}
    for scenario, key in keys.items():
        probes.setdefault(key, []).extend(givens.probes(rules, scenario))
    for scenario, key in keys.items():
        yield _run(rules, scenario, probes[key], coverage or Coverage(rules))


def _engine(rules: Ruleset, scenario: d.Scenario, probes: Sequence[Probe]) -> Engine:
    configuration = givens.configuration(rules, scenario)
    try:
        return book_of(rules).engine(*configuration, probes=probes)
    except RulesError:  # which may be that of another scenario
        return book_of(rules).engine(*configuration, probes=list(givens.probes(rules, scenario)))


def _run(
    rules: Ruleset, scenario: d.Scenario, probes: Sequence[Probe], coverage: Coverage
) -> Outcome:
    title, span, game = scenario.title, scenario.span, None
    if not scenario.steps:
        message = "this scenario has no move and expects nothing"
        return Outcome(title, _report(span, message, None), span)
    try:
        engine = _engine(rules, scenario, probes)
        runner = StepRunner(game := givens.stage(rules, scenario, engine), coverage)
        for step in scenario.steps:
            span = step.span
            runner.take(step)
    except Unmet as unmet:
        span = unmet.span or span
        return Outcome(title, _report(span, str(unmet), game, unmet.notes), span)
    except UsageError as error:
        return Outcome(title, _report(span, str(error), game), span)
    except (RuleFault, RulesError) as fault:
        failure = f"{fault}\n{_report(span, 'a rule failed here', game)}"
        return Outcome(title, failure, fault.span if isinstance(fault, RuleFault) else span)
    return Outcome(title)


def _report(span: Span, message: str, game: Game | None, notes: Sequence[str] = ()) -> str:
    lines = [printable(f"{span}: {message}"), excerpt(span)]
    if game is not None:
        lines += [printable(f"  {line}") for line in (*notes, *_state(game))]
    return "\n".join(lines)


def _state(game: Game) -> Iterator[str]:
    """Everything, as the referee sees it."""
    moment, view = moment_of(game), game.view(None)
    engine, state = moment.engine, moment.state
    yield f"phase {view.phase}, turn of player {view.turn}"
    for number, zone in enumerate(engine.layout.zones):
        cards = [readings.card_of(engine, state, c) for c in engine.layout.contents(state, number)]
        if cards and zone.declaration is not None:
            yield f"{zone.ref}: {to_text(tuple(cards[::-1] if zone.ordered else cards))}"
    for variable in engine.layout.variables.values():
        of = variable.type.item if isinstance(variable.type, Many) else variable.type
        if variable.declaration.scope != "card" and of is not Basic.CARD:
            owners = range(variable.cells.size // variable.each)
            cells = (readings.cells_of(variable, state, owner) for owner in owners)
            values = (_values(engine, variable, of, each) for each in cells)
            yield f"{variable.name}: {' | '.join(values)}"
    if any(player.score for player in view.players):
        yield f"score: {' | '.join(str(player.score) for player in view.players)}"
    if out := [f"player {seat}" for seat, player in enumerate(view.players) if player.out]:
        yield f"out: {', '.join(out)}"
    if view.window is not None:
        about = "; ".join(map(str, view.pending))
        yield f"window {view.window} is open" + f", about {about}" * bool(about)
    yield _next(game)


def _values(engine: Engine, variable: Variable, of: Type, raws: Sequence[int]) -> str:
    """Of a variable with many indices, only where it differs from its commonest value."""
    values = [to_text(engine.value(of, raw)) for raw in raws]
    if not variable.dimensions or len(values) <= _PLAINLY_SHOWN:
        return ", ".join(values)
    axes = (
        [to_text(engine.value(it.type, it.low + n)) for n in range(it.size)]
        for it in variable.dimensions
    )
    places: dict[str, list[str]] = {}
    for value, index in zip(values, product(*axes), strict=True):
        places.setdefault(value, []).append(f"[{', '.join(index)}]" if index[1:] else index[0])
    usual = max(places, key=lambda value: len(places[value]))
    rare = [f"{value} at {_listed(where)}" for value, where in places.items() if value != usual]
    return f"{_listed(rare, '; ')}; elsewhere {usual}" if rare else f"everywhere {usual}"


def _next(game: Game) -> str:
    if game.over:
        return "the game is over"
    if game.seat is None:
        return f"chance is to decide: {_listed([move for move, _ in game.chances()])}"
    return f"legal moves of player {game.seat}: {_listed(game.moves())}"


def _listed(items: Sequence[Move | str], gap: str = ", ") -> str:
    more = f"{gap}and {len(items) - _MOST_SHOWN} more" if len(items) > _MOST_SHOWN else ""
    return gap.join(map(str, items[:_MOST_SHOWN])) + more
