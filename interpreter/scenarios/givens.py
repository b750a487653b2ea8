"""Sets up the game that a scenario's givens describe."""

from collections.abc import Iterator, Sequence

from ...dsl.source import Span
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Builtin
from ...dsl.types import Many
from ..base.options import Setting, seated, settings
from ..base.text import folded
from ..formats.move_words import spellings_of
from ..formats.positions import placement
from ..game.game import Game, Opening
from ..game.ruleset import Ruleset, begin, book_of
from ..machine.instructions import State
from ..program.layout import NONE, Identity
from ..runtime.engine import Engine

Probe = t.Expr | t.Assign

UNKNOWN_CARD = "?"

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


class Unmet(Exception):
    """A line of a scenario does not hold."""

    def __init__(self, message: str, span: Span | None = None, notes: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.span = span
        self.notes = notes


def configuration(rules: Ruleset, scenario: d.Scenario) -> tuple[int, dict[str, Setting]]:
    given = {setting.name.text: setting.value for setting in scenario.settings}
    return scenario.players or rules.player_counts.start, settings(rules.options, given)


def conjuncts(condition: t.Expr) -> list[t.Expr]:
    if isinstance(condition, t.Binary) and condition.operator == "and":
        return [*conjuncts(condition.left), *conjuncts(condition.right)]
    return [condition]


def compared(rules: Ruleset, condition: t.Expr) -> list[t.Expr]:
    """The sides of a comparison whose values would help to see why it fails."""
    if not isinstance(condition, t.Binary) or condition.operator not in _COMPARISONS:
        return []
    return [
        side
        for side in (condition.left, condition.right)
        if not isinstance(side, t.Number | t.Boolean | t.Seat | t.NoneValue)
        and not isinstance(book_of(rules).checked.types[side], Many)
        and not isinstance(book_of(rules).checked.meanings.get(side), d.Card)
    ]


def probes(rules: Ruleset, scenario: d.Scenario) -> Iterator[Probe]:
    """All that the machine has to work out for a scenario."""
    for part in (*scenario.givens, *scenario.steps):
        match part:
            case t.Assign():
                yield part
            case d.Contents() | d.ExpectHidden():
                yield part.zone
            case d.ExpectCards():
                yield part.contents.zone
            case d.ExpectThat():
                for condition in conjuncts(part.condition):
                    yield from (condition, *compared(rules, condition))


def probed(engine: Engine, state: State, probe: Probe) -> int:
    return engine.run(state, engine.program.probes[probe]).a


def zone_of(engine: Engine, state: State, e: t.Expr) -> int:
    zone = probed(engine, state, e)
    if zone == NONE:
        raise Unmet("this is no zone, but `none`", e.span)
    return zone


def kinds_of(engine: Engine, contents: d.Contents) -> list[int | None]:
    for card in contents.cards:
        if card.text != UNKNOWN_CARD and folded(card.text) not in spellings_of(engine).kinds:
            raise Unmet(f"with these options and players there is no `{card.text}`", card.span)
    return [spellings_of(engine).kinds.get(folded(card.text)) for card in contents.cards]


def stage(rules: Ruleset, scenario: d.Scenario, engine: Engine) -> Game:
    count, options = configuration(rules, scenario)
    players, seed = seated(rules.title, rules.player_counts, count), scenario.seed or 0
    state, function = engine.blank(), engine.program.begin
    if scenario.givens or scenario.phase:
        function = _arrange(engine, state, scenario)
    first = begin(engine, state, function, seed, "ask")
    return Game(Opening(rules, players, options, seed, first), first)


def _arrange(engine: Engine, state: State, scenario: d.Scenario) -> int:
    program, memory = engine.program, engine.layout.memory
    phase = scenario.phase.text if scenario.phase else next(iter(program.turns), None)
    if phase is None:
        raise Unmet("no phase has turns, so say where to start with `given phase`", scenario.span)
    state[memory.phase.start] = [each.name.text for each in program.checked.phases].index(phase)
    assigns = [given for given in scenario.givens if isinstance(given, t.Assign)]
    # First values may depend on whose turn it is.
    builtin = [a for a in assigns if isinstance(program.checked.meanings.get(a.target), Builtin)]
    for assign in builtin:
        engine.apply(state, program.probes[assign])
    state[memory.next_turn.start] = state[memory.turn.start]
    _lay_out(engine, state, [given for given in scenario.givens if isinstance(given, d.Contents)])
    engine.apply(state, program.initialise)
    for assign in assigns:
        target = assign.target.owner if isinstance(assign.target, t.Index) else assign.target
        variable = program.checked.meanings.get(target)
        if isinstance(variable, d.Variable) and variable.scope == "turn":
            raise Unmet("a variable of `each turn` cannot be given: the turn sets it", assign.span)
        if assign not in builtin:
            engine.apply(state, program.probes[assign])
    return program.turns.get(phase, program.openings[phase])


def _lay_out(engine: Engine, state: State, givens: list[d.Contents]) -> None:
    layout, zones = engine.layout, dict[int, list[Identity]]()
    for given in givens:
        zone = zone_of(engine, state, given.zone)
        if zone in zones or layout.zones[zone].declaration is None:
            raise Unmet("a zone is given once, and the box holds whatever is left", given.span)
        cards = [
            placement.new_card(layout, kind) for kind in kinds_of(engine, given) if kind is not None
        ]
        zones[zone] = cards[::-1] if layout.zones[zone].ordered else cards
        if cause := placement.misplaced(layout, zone, cards):
            raise Unmet(cause, given.span)
        for kind in placement.surplus(layout, zones):
            declared = layout.kinds[kind]
            raise Unmet(f"the game has only {declared.copies} of {declared.labels[0]}", given.span)
    placement.place(layout, state, zones)
