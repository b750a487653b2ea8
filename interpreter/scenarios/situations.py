"""The start of a turn, as far as the givens of a scenario can describe it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, product

from attrs import frozen

from ...dsl.types import Basic, Many, Type
from ..base.errors import RuleFault
from ..base.values import to_text
from ..formats.positions import placement
from ..game.game import Game
from ..game.inspection import moment_of
from ..machine.instructions import GENERATOR, State
from ..program.layout import NONE, Identity, Variable
from ..runtime import readings
from ..runtime.engine import Engine
from .quoting import quoted_word, wrapped

# A cell of a variable, or a whole list: the variable, its owner, and the cell's number.
Place = tuple[Variable, int, int]


@frozen
class Situation:
    """The top card of a zone comes last. A variable that is not in `values` has its first value."""

    phase: str
    turn: int
    clockwise: bool
    turns_played: int
    out: tuple[int, ...]
    scores: Mapping[int, int]
    zones: Mapping[int, tuple[Identity, ...]]
    values: Mapping[Place, tuple[int, ...]]


def opens_turn(game: Game) -> bool:
    """As `at_turn_start`, without the cost of working out that start."""
    moment = moment_of(game)
    return bool(moment.state[moment.engine.layout.memory.fresh.start])


def seed_of(state: State) -> int:
    """The seed that gives the chance which is to come in this state."""
    return state[GENERATOR] % 2**64


def situation_of(engine: Engine, state: State) -> Situation:
    layout, memory = engine.layout, engine.layout.memory
    return Situation(
        engine.program.checked.phases[state[memory.phase.start]].name.text,
        state[memory.turn.start],
        bool(state[memory.clockwise.start]),
        state[memory.turns_played.start],
        tuple(readings.eliminated(layout, state)),
        {seat: score for seat, score in enumerate(memory.score.read(state)) if score},
        {
            number: tuple(layout.identity(state, card) for card in cards)
            for number, zone in enumerate(layout.zones)
            if zone.declaration is not None and (cards := layout.contents(state, number))
        },
        _values(engine, state),
    )


def _values(engine: Engine, state: State) -> dict[Place, tuple[int, ...]]:
    values: dict[Place, tuple[int, ...]] = {}
    for variable in engine.layout.variables.values():
        if variable.declaration.scope in ("game", "player"):
            for owner in range(variable.cells.size // variable.each):
                cells = readings.cells_of(variable, state, owner)
                if variable.capacity is None:
                    values |= {(variable, owner, n): (raw,) for n, raw in enumerate(cells)}
                else:
                    values[variable, owner, 0] = tuple(cells)
    return values


def _laid_out(engine: Engine, situation: Situation) -> State:
    """With the first value in each variable, as `stage` has it before the givens of those."""
    state, memory = engine.blank(), engine.layout.memory
    phases = [phase.name.text for phase in engine.program.checked.phases]
    state[memory.phase.start] = phases.index(situation.phase)
    state[memory.turn.start] = state[memory.next_turn.start] = situation.turn
    state[memory.clockwise.start] = situation.clockwise
    state[memory.turns_played.start] = situation.turns_played
    for place, seat in enumerate(situation.out, 1):
        state[memory.out.start + seat] = place
    for seat, score in situation.scores.items():
        state[memory.score.start + seat] = score
    placement.place(engine.layout, state, situation.zones)
    engine.apply(state, engine.program.initialise)
    return state


def state_of(engine: Engine, situation: Situation) -> State:
    state = _laid_out(engine, situation)
    for (variable, owner, cell), raws in situation.values.items():
        words = raws if variable.capacity is None else (len(raws), *raws)
        for address, raw in enumerate(words, variable.cells.start + owner * variable.each + cell):
            state[address] = raw
    return state


def is_allowed(engine: Engine, situation: Situation) -> bool:
    """Whether no card lies against a `never`."""
    layout, zones = engine.layout, situation.zones
    if any(placement.misplaced(layout, zone, cards) for zone, cards in zones.items()):
        return False
    try:
        return not engine.run(state_of(engine, situation), engine.program.misfits).a
    except RuleFault:
        return False


def givens(engine: Engine, situation: Situation) -> Iterator[str]:
    if situation.phase != next(iter(engine.program.turns), None):
        yield f"given phase {situation.phase}"
    yield f"given turn = player {situation.turn}"
    if not situation.clockwise:
        yield "given clockwise = false"
    if situation.turns_played:
        yield f"given turns_played = {situation.turns_played}"
    yield from (f"given player {seat}'s out = true" for seat in situation.out)
    yield from (f"given player {seat}'s score = {n}" for seat, n in situation.scores.items())
    for zone, cards in situation.zones.items():
        yield from _zone(engine, zone, cards)
    first = _values(engine, _laid_out(engine, situation))
    for place, raws in situation.values.items():
        if raws != first[place]:
            yield _variable(engine, place, raws)


def _zone(engine: Engine, number: int, cards: Sequence[Identity]) -> Iterator[str]:
    layout, zone = engine.layout, engine.layout.zones[number]
    cards = cards[::-1] if zone.ordered else cards
    piles = []
    for kind, run in groupby(card[0] for card in cards):
        count = len(list(run))
        piles.append(quoted_word(layout.kinds[kind].labels[0]) + f"*{count}" * (count > 1))
    if piles:
        yield wrapped(f"given {zone.ref}:", piles, " ")
    for place, (_, *raws) in enumerate(cards):
        for variable, raw in zip(layout.card_variables, raws, strict=True):
            if raw != variable.default:
                value = _expression(engine, variable.type, raw)
                yield f"given {zone.ref}[{place}].{variable.name} = {value}"


def _variable(engine: Engine, place: Place, raws: Sequence[int]) -> str:
    variable, owner, cell = place
    name = f"player {owner}'s " * (variable.declaration.scope == "player") + variable.name
    if isinstance(variable.type, Many):
        items = (_expression(engine, variable.type.item, raw) for raw in raws)
        return f"given {name} = [{', '.join(items)}]"
    if variable.dimensions:
        indices = product(*(range(d.low, d.low + d.size) for d in variable.dimensions))
        index = zip(variable.dimensions, list(indices)[cell], strict=True)
        name += f"[{', '.join(_expression(engine, d.type, raw) for d, raw in index)}]"
    return f"given {name} = {_expression(engine, variable.type, raws[0])}"


def _expression(engine: Engine, of: Type, raw: int) -> str:
    if of is not Basic.KIND or raw == NONE:
        return to_text(engine.value(of, raw))
    name = engine.layout.kinds[raw].name
    named = any(c.name.text == name and not c.generators for c in engine.program.checked.cards)
    return name if named else f"kinds[{raw}]"
