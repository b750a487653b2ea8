"""Sets up the game that a scenario's givens describe."""

from collections.abc import Iterator, Sequence

from ...dsl.source import Span
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.tree.checked import Builtin, Checked, Meaning
from ...dsl.types import Many
from ..base.options import Setting, seated, settings
from ..base.text import folded
from ..formats.move_words import spellings_of
from ..formats.positions import placement
from ..game.game import Game, Opening
from ..game.ruleset import Ruleset, begin, book_of
from ..machine.instructions import State
from ..program.layout import NONE, Identity
from ..program.program import GivenTurn, Probe
from ..runtime.engine import Engine

_Value = t.Assign | t.For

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
    if turn := _given_turn(book_of(rules).checked, scenario):
        yield turn
    for part in (*scenario.givens, *scenario.steps):
        match part:
            case t.Assign() | t.For():
                yield part
            case d.Contents() | d.ExpectHidden():
                yield part.zone
            case d.ExpectCards():
                yield part.contents.zone
            case d.ExpectThat():
                for condition in conjuncts(part.condition):
                    yield from (condition, *compared(rules, condition))


def _changed(checked: Checked, given: _Value) -> Meaning | None:
    target = next(node.target for node in t.walk(given) if isinstance(node, t.Assign))
    return checked.meanings.get(target.owner if isinstance(target, t.Index) else target)


def _phase(checked: Checked, scenario: d.Scenario) -> int | None:
    """The number of the phase that is given, or else of the first that has turns."""
    wanted, phases = scenario.phase, enumerate(checked.phases)
    fitting = (n for n, it in phases if (it.name.text == wanted.text if wanted else it.turns))
    return next(fitting, None)


def _given_turn(checked: Checked, scenario: d.Scenario) -> GivenTurn | None:
    """The givens that the start of the turn would undo, and so must follow it."""
    late = tuple(
        given
        for given in scenario.givens
        if isinstance(given, _Value)
        and isinstance(variable := _changed(checked, given), d.Variable)
        and variable.scope == "turn"
    )
    phase = _phase(checked, scenario)
    has_turns = phase is not None and checked.phases[phase].turns
    return GivenTurn(phase, late) if late and phase is not None and has_turns else None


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
    program, memory, checked = engine.program, engine.layout.memory, engine.program.checked
    phase, turn = _phase(checked, scenario), _given_turn(checked, scenario)
    if phase is None:
        raise Unmet("no phase has turns, so say where to start with `given phase`", scenario.span)
    state[memory.phase.start] = phase
    assigns = [given for given in scenario.givens if isinstance(given, _Value)]
    # First values may depend on whose turn it is.
    builtin = [assign for assign in assigns if isinstance(_changed(checked, assign), Builtin)]
    for assign in builtin:
        engine.apply(state, program.probes[assign])
    state[memory.next_turn.start] = state[memory.turn.start]
    _lay_out(engine, state, [given for given in scenario.givens if isinstance(given, d.Contents)])
    engine.apply(state, program.initialise)
    for assign in assigns:
        if assign not in builtin and not (turn and assign in turn.givens):
            engine.apply(state, program.probes[assign])
    name = checked.phases[phase].name.text
    return program.probes[turn] if turn else program.turns.get(name, program.openings[name])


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
