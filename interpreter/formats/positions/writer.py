"""A state as a position."""

from collections.abc import Mapping, Sequence

from ....dsl.types import Many
from ...base.options import Setting
from ...base.text import caseless
from ...base.values import Card, Json, Player, Value, ZoneRef, to_json
from ...machine.instructions import State
from ...program.layout import Variable
from ...runtime import readings
from ...runtime.engine import Engine
from .labels import Labels

FORMAT = 1


def index_key(zone: ZoneRef) -> str:
    return ",".join(map(str, zone.index))


def write(
    engine: Engine, state: State, players: Sequence[Player], options: Mapping[str, Setting]
) -> dict[str, Json]:
    layout, memory = engine.layout, engine.layout.memory
    labels = Labels(engine)
    position: dict[str, Json] = {"format": FORMAT, **_area(labels, state, None)}
    position["current_player_index"] = state[memory.turn.start]
    position["players"] = [_player(labels, state, *seated) for seated in enumerate(players)]
    position["phase"] = engine.program.checked.phases[state[memory.phase.start]].name.text
    position["turns_played"] = state[memory.turns_played.start]
    if layout.eliminates:
        position["eliminated"] = list(readings.eliminated(layout, state))
    if layout.reverses:
        position["clockwise"] = bool(state[memory.clockwise.start])
    if options:
        position["options"] = dict(options)
    return position


def _player(labels: Labels, state: State, seat: int, player: Player) -> dict[str, Json]:
    engine = labels.engine
    entry: dict[str, Json] = {"name": player.name, **_area(labels, state, seat)}
    entry["is_human"] = caseless(player.kind.strip()) == "human"
    if player.kind not in ("human", "bot"):
        entry["kind"] = player.kind
    entry["score"] = state[engine.layout.memory.score.start + seat]
    parts = readings.score_parts(engine.layout, state, seat)
    if named := {name: parts[name] for name in engine.layout.score_parts if name in parts}:
        entry["score_parts"] = dict(named)
    return entry


def _area(labels: Labels, state: State, owner: int | None) -> dict[str, Json]:
    engine, layout, area = labels.engine, labels.engine.layout, dict[str, Json]()
    for number, zone in enumerate(layout.zones):
        if zone.declaration is None or zone.ref.owner != owner:
            continue
        cards = [readings.card_of(engine, state, card) for card in layout.contents(state, number)]
        if zone.ref.index:
            squares = area.setdefault(zone.ref.name, {})
            assert isinstance(squares, dict)
            if cards:
                squares[index_key(zone.ref)] = _cards(labels, cards)
            continue
        if zone.declaration.top_key is not None:
            area[zone.declaration.top_key] = _cards(labels, [cards.pop()] if cards else [])
        area[zone.ref.name] = _cards(labels, cards)
    for variable in layout.variables.values():
        if variable.declaration.scope == ("game" if owner is None else "player"):
            area[variable.name] = _variable(engine, state, variable, owner or 0)
    return area


def _word(card: Card) -> str:
    return card.label if card.label.split() == [card.label] and "," not in card.label else card.name


def _cards(labels: Labels, cards: Sequence[Card]) -> Json:
    if not any(card.state for card in cards):
        return labels.join([_word(card) for card in cards])
    return [
        {"card": _word(card), **{name: _value(value) for name, value in card.state}}
        if card.state
        else _word(card)
        for card in cards
    ]


def _value(value: Value) -> Json:
    return _word(value) if isinstance(value, Card) else to_json(value)


def _variable(engine: Engine, state: State, variable: Variable, owner: int) -> Json:
    of = variable.type.item if isinstance(variable.type, Many) else variable.type
    values = [_value(engine.value(of, raw)) for raw in readings.cells_of(variable, state, owner)]
    return values if variable.dimensions or variable.capacity else values[0]
