"""A position as a state."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from attrs import frozen

from ....dsl.types import Basic, Many, Named, Type
from ...base.document import Field
from ...base.errors import DataError, RuleFault, UsageError
from ...base.limits import CARD_LIMIT
from ...base.notices import Notice, cause_of, hinted
from ...base.options import NAME_LIMIT, Option, Setting, seated, settings
from ...base.text import caseless, folded
from ...base.values import Json, Player
from ...machine.instructions import State
from ...program.layout import NONE, Identity, Variable
from ...runtime.engine import Engine
from ..move_words import spellings_of
from . import placement
from .labels import Labels
from .writer import FORMAT, index_key

_PLAYER_KEYS = ("name", "is_human", "kind", "score", "score_parts")

Members = Mapping[str, Field]


class Rules(Protocol):
    """What reading needs of a ruleset."""

    title: str
    player_counts: range

    @property
    def options(self) -> Mapping[str, Option]: ...

    def engine(
        self, players: int, options: Mapping[str, Setting], surplus: Sequence[int] = ()
    ) -> Engine: ...


@frozen
class Read:
    """The game goes on by running `function` on `state`."""

    engine: Engine
    state: State
    function: int
    players: tuple[Player, ...]
    options: Mapping[str, Setting]
    warnings: tuple[str, ...]


def is_position(data: Json) -> bool:
    return isinstance(data, dict) and "current_player_index" in data


def is_save(data: Json) -> bool:
    """Even one that lacks some of its keys."""
    if not isinstance(data, dict) or is_position(data):
        return False
    return len(data.keys() & {"rules", "seed", "chance", "moves", "files"}) > 1


def read(rules: Rules, position: Json, options: Mapping[str, Setting] | None) -> Read:
    """`options` override those of the position."""
    whole = Field(position)
    if not isinstance(position, dict):
        whole.refuse(Notice.NO_POSITION())
    if is_save(position):
        whole.refuse("this is not a position but a save, which `resume` opens")
    top = whole.members(None, "players", "current_player_index")
    if "format" in top and top["format"].number() != FORMAT:
        top["format"].refuse(Notice.POSITION_FORMAT(known=FORMAT))
    players, chosen = _heading(rules, top, options)
    reader = _Reader(rules.engine(len(players), chosen), whole)
    zones = reader.zones()
    surplus = placement.surplus(reader.engine.layout, zones)
    if surplus:
        reader.warn_of(surplus)
    engine = rules.engine(len(players), chosen, surplus)
    state = engine.blank()
    placement.place(engine.layout, state, zones)
    reader.engine = engine
    function = reader.fill(state)
    return Read(engine, state, function, players, chosen, tuple(reader.warnings))


def _heading(
    rules: Rules, top: Members, options: Mapping[str, Setting] | None
) -> tuple[tuple[Player, ...], dict[str, Setting]]:
    entries, field = top["players"].items(), top["players"]
    try:
        seated(rules.title, rules.player_counts, len(entries))
        players = tuple(_player(entry.members(None), seat) for seat, entry in enumerate(entries))
        field = top.get("options", Field({}, ("options",)))
        own = settings(rules.options, option_values(field))
        if not options:
            rules.engine(len(players), own)
    except UsageError as error:
        field.refuse(cause_of(error))
    settings(rules.options, options)
    return players, settings(rules.options, {**own, **(options or {})})


def option_values(field: Field) -> dict[str, Json]:
    return {name: member.value for name, member in field.members(None).items()}


def short_text(field: Field) -> str:
    """A player's name or kind."""
    if not field.text().strip() or len(field.text()) > NAME_LIMIT:
        field.expected(Notice.SHORT_TEXT(limit=NAME_LIMIT))
    return field.text()


def player_kind(field: Field) -> str:
    kind = short_text(field).strip()
    return caseless(kind) if caseless(kind) in ("human", "bot") else kind


def _player(entry: Members, seat: int) -> Player:
    name = short_text(entry["name"]).strip() if "name" in entry else f"Player {seat}"
    kind = player_kind(entry["kind"]).casefold() if "kind" in entry else None
    if "is_human" in entry:
        human = entry["is_human"].boolean()
        if kind is not None and (kind == "human") != human:
            entry["kind"].refuse(Notice.CONTRADICTS())
        kind = kind or ("human" if human else "bot")
    return Player(name, kind or "human")


class _Reader:
    def __init__(self, engine: Engine, whole: Field) -> None:
        self.engine = engine
        self.warnings: list[str] = []
        self._cards = 0
        self._labels = Labels(engine)
        self._names: dict[Type, dict[str, int]] = {}
        layout = engine.layout
        keys = ["format", "phase", "options", "turns_played", "players", "current_player_index"]
        keys += ["eliminated"] * layout.eliminates + ["clockwise"] * layout.reverses
        self._top = whole.members([*keys, *self._keys("game")])
        own = [*_PLAYER_KEYS, *self._keys("player")]
        self._entries = self._top["players"].items()
        self._seats = [entry.members(own) for entry in self._entries]

    def _keys(self, scope: str) -> Iterator[str]:
        checked = self.engine.program.checked
        yield from (each.name.text for each in checked.variables if each.scope == scope)
        for zone in checked.zones:
            if zone.scope == scope:
                yield from filter(None, (zone.name.text, not zone.indices and zone.top_key))

    def _area(self, owner: int | None) -> Members:
        return self._top if owner is None else self._seats[owner]

    def zones(self) -> dict[int, list[Identity]]:
        layout, found = self.engine.layout, {}
        indices: dict[str, set[str]] = {}
        for zone in layout.zones:
            indices.setdefault(zone.ref.name, set()).add(index_key(zone.ref))
        squares: dict[tuple[int | None, str], Members] = {}
        for number, zone in enumerate(layout.zones):
            if zone.declaration is None:
                continue
            area, name, owner = self._area(zone.ref.owner), zone.ref.name, zone.ref.owner
            field = area.get(name)
            if (
                field is None
                and zone.viewers != layout.everyone
                and indices.keys().isdisjoint(() if owner is None else area)
            ):
                within = Field(None) if owner is None else self._entries[owner]
                self._warn(within.said(Notice.ZONE_MISSING(name=name)))
            if field is not None and zone.ref.index:
                if (owner, name) not in squares:
                    squares[owner, name] = field.members(indices[name])
                field = squares[owner, name].get(index_key(zone.ref))
            cards = [] if field is None else self._cards_in(field, lenient=zone.viewers == 0)
            if (top := area.get(zone.declaration.top_key or "")) is not None:
                field, on_top = top, self._cards_in(top, lenient=False)
                if len(on_top) > 1:
                    top.refuse(Notice.ONE_CARD(count=len(on_top)))
                cards += on_top
            if field is not None and (cause := placement.misplaced(layout, number, cards)):
                field.refuse(cause)
            found[number] = cards
        return found

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def warn_of(self, surplus: list[int]) -> None:
        kinds = self.engine.layout.kinds
        extra = (
            Notice.COPIES(count=n, card=kinds[k].labels[0]) for k, n in Counter(surplus).items()
        )
        self._warn(Notice.SURPLUS(copies=tuple(extra)))

    def _cards_in(self, field: Field, *, lenient: bool) -> list[Identity]:
        """An unknown card where nobody can see it is left out, if `lenient`."""
        cards: list[Identity] = []
        unknown: dict[str, None] = {}
        for item in field.items() if isinstance(field.value, list) else [field]:
            named = item
            members: Members = {}
            if isinstance(item.value, dict) and item is not field:
                members = item.members([v.name for v in self.engine.layout.card_variables], "card")
                named = members["card"]
            for word, kind in self._kinds(named):
                if kind is not None:
                    cards.append((kind, *self._card_state(members)))
                elif not lenient:
                    labels = (kind.labels[0] for kind in self.engine.layout.kinds)
                    named.refuse(hinted(Notice.NO_CARD(name=word[:60]), word, labels))
                else:
                    unknown[f"`{word[:60]}`"] = None
        if unknown:
            self._warn(field.said(Notice.CARD_LEFT_OUT(names=tuple(unknown))))
        return cards

    def _kinds(self, field: Field) -> Iterator[tuple[str, int | None]]:
        is_number = isinstance(field.value, int) and not isinstance(field.value, bool)
        for card in self._labels.split(str(field.number()) if is_number else field.text()):
            self._cards += 1
            if self._cards > CARD_LIMIT:
                field.refuse(Notice.TOO_MANY_CARDS(limit=f"{CARD_LIMIT:,}"))
            yield card

    def _card_state(self, members: Members) -> list[int]:
        return [
            self._value(each, members[each.name]) if each.name in members else each.default
            for each in self.engine.layout.card_variables
        ]

    def _value(self, variable: Variable, field: Field) -> int:
        of = variable.type.item if isinstance(variable.type, Many) else variable.type
        if of is Basic.NUMBER:
            return field.number(variable.low, variable.high)
        if of is Basic.BOOLEAN:
            return field.boolean()
        if field.value is None:
            return NONE
        if of is Basic.PLAYER:
            return field.number(0, variable.high)
        if of is Basic.KIND:
            kind = spellings_of(self.engine).kinds.get(folded(field.text()))
            return field.expected(Notice.KIND_OF_CARD()) if kind is None else kind
        if of not in self._names:
            raws = range(len(of.members) if isinstance(of, Named) else variable.high + 1)
            self._names[of] = {str(self.engine.value(of, raw)): raw for raw in raws}
        return self._names[of][field.one_of(self._names[of])]

    def fill(self, state: State) -> int:
        """Writes all but the cards, and gives the function that starts the turn."""
        program, memory, top = self.engine.program, self.engine.layout.memory, self._top
        if not program.turns:
            Field(None).refuse(Notice.NO_TURNS())
        phase = top["phase"].one_of(program.turns) if "phase" in top else next(iter(program.turns))
        state[memory.phase.start] = [p.name.text for p in program.checked.phases].index(phase)
        current = top["current_player_index"].number(0, len(self._seats) - 1)
        state[memory.turn.start] = state[memory.next_turn.start] = current
        if "turns_played" in top:
            state[memory.turns_played.start] = top["turns_played"].number(0, 10**9)
        if "clockwise" in top:
            state[memory.clockwise.start] = top["clockwise"].boolean()
        for place, field in enumerate(top["eliminated"].items() if "eliminated" in top else (), 1):
            address = memory.out.start + field.number(0, len(self._seats) - 1)
            if state[address]:
                field.refuse(Notice.SEAT_TWICE())
            state[address] = place
        self._scores(state)
        try:
            self.engine.apply(state, program.initialise)
        except RuleFault as fault:
            raise DataError(f"the rules cannot go on from this position\n{fault}") from None
        self._variables(state)
        return program.turns[phase]

    def _scores(self, state: State) -> None:
        layout, memory = self.engine.layout, self.engine.layout.memory
        # An older position has a part's name with its braces unfilled.
        titles = self.engine.program.checked.titles.values()
        names = [*layout.score_parts, *(it.written for it in titles)]
        for seat, entry in enumerate(self._seats):
            parts = entry["score_parts"].members(names) if "score_parts" in entry else {}
            points = {name: field.number(-(10**15), 10**15) for name, field in parts.items()}
            first = memory.score_parts.start + seat * len(layout.score_parts)
            for address, name in enumerate(layout.score_parts, first):
                state[address] = points.get(name, 0)
            total = entry["score"].number() if "score" in entry else sum(points.values())
            state[memory.score.start + seat] = total

    def _variables(self, state: State) -> None:
        for variable in self.engine.layout.variables.values():
            areas = {"game": [self._top], "player": self._seats}.get(variable.declaration.scope, [])
            for owner, area in enumerate(areas):
                if variable.name in area:
                    cells = self._cells(variable, area[variable.name])
                    first = variable.cells.start + owner * variable.each
                    for address, raw in enumerate(cells, first):
                        state[address] = raw

    def _cells(self, variable: Variable, field: Field) -> list[int]:
        if not variable.dimensions and variable.capacity is None:
            return [self._value(variable, field)]
        items = field.items()
        if variable.capacity is None and len(items) != variable.each:
            field.refuse(Notice.WRONG_LENGTH(wanted=variable.each, count=len(items)))
        if variable.capacity is not None and len(items) > variable.capacity:
            field.refuse(Notice.TOO_LONG(most=variable.capacity, count=len(items)))
        length = [] if variable.capacity is None else [len(items)]
        return [*length, *(self._value(variable, item) for item in items)]
