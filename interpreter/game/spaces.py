"""The fixed sizes that learning programs need: of the moves, and of a view as numbers."""

from collections.abc import Iterator, Mapping

from ...dsl.types import Basic, Many, Named, Type
from ..base.values import Area, Card, Event, Hidden, Move, SeatRef, Value, View, ZoneRef, ZoneView
from ..machine.instructions import OFFER_LIMIT
from ..program.sites import Decision
from .game import Game
from .inspection import moment_of

LARGEST_NUMBER = 10**9


class Spaces:
    """The same for every game of one ruleset, player count and set of options."""

    def __init__(self, game: Game) -> None:
        self._engine = engine = moment_of(game).engine
        program, layout = engine.program, engine.layout
        self.moves = sum(form.size for form in program.forms)
        self.outcomes = min(program.widest_pick, OFFER_LIMIT)
        self.has_secrets = program.has_secrets
        self._kinds = {kind.name: number for number, kind in enumerate(layout.kinds)}
        self._zones = {zone.ref: number for number, zone in enumerate(layout.zones)}
        self._variables = {variable.name: variable for variable in layout.variables.values()}
        self._phases = [phase.name.text for phase in program.checked.phases]
        windows = (site.window for site in program.sites if isinstance(site, Decision))
        self._windows = list(dict.fromkeys(filter(None, windows)))
        self._events = [*program.checked.actions, *program.checked.effects]
        self.observation = len(self.encode(game.view(None)))

    def move(self, move_id: int) -> Move:
        return self._engine.moves[move_id]

    def encode(self, view: View) -> list[int]:
        """The layout is given in docs/programming/environments.md."""
        seats = range(len(view.players))
        numbers = [seat == who for who in (view.seat, view.turn, view.deciding) for seat in seats]
        numbers += [phase == view.phase for phase in self._phases]
        numbers += [window == view.window for window in self._windows]
        actions = [action for action in view.pending if action.kind != "sealed"]
        found = [*numbers, view.clockwise, view.turns_played, len(actions)]
        for place in 0, -1:
            found += self._pending(actions[place] if actions else None, seats)
        found += self._area(view)
        for player in view.players:
            found += [player.score, player.out, *self._area(player)]
        return [max(-LARGEST_NUMBER, min(int(number), LARGEST_NUMBER)) for number in found]

    def _pending(self, action: Event | None, seats: range) -> Iterator[int]:
        fields = self._engine.program.pending_fields
        if fields or self._windows:
            values: Mapping[str, Value] = {} if action is None else action.values
            yield from (action is not None and action.name == name for name in self._events)
            yield from (action is not None and action.seat == seat for seat in seats)
            yield from (self._number(values.get(name), of) for name, (_, of) in fields.items())

    def _area(self, area: Area) -> Iterator[int]:
        for zone in area.zones.values():
            yield from self._zone(zone)
        for name, value in area.variables.items():
            variable = self._variables[name]
            if variable.viewers is not None:
                yield isinstance(value, Hidden)
            items = value if isinstance(value, tuple) else (value,)
            cells = [len(items)] * (variable.capacity is not None)
            cells += [self._number(item, variable.type) for item in items]
            yield from cells + [0] * (variable.each - len(cells))

    def _zone(self, zone: ZoneView) -> Iterator[int]:
        layout = self._engine.layout
        known = [card for card in zone.cards if isinstance(card, Card)]
        counts = [0] * len(self._kinds)
        for card in known:
            counts[self._kinds[card.name]] += 1
        yield from (len(zone.cards), *counts)
        for variable in layout.card_variables:
            yield sum(variable.name in dict(card.state) for card in known)
        if zone.ordered:
            yield from (self._number(card, Basic.CARD) for card in zone.cards)
            yield from [0] * (layout.zones[self._zones[zone.zone]].capacity - len(zone.cards))

    def _number(self, value: Value, of: Type) -> int:
        """A number as it is; anything else counts from 1, and 0 is `none` or hidden."""
        match value:
            case int():
                return value
            case SeatRef(seat):
                return seat + 1
            case Card(name=name):
                return self._kinds[name] + 1
            case ZoneRef():
                return self._zones[value] + 1
            case str():
                item = of.item if isinstance(of, Many) else of
                names = item.members if isinstance(item, Named) else self._events
                return names.index(value) + 1 if value in names else 0
        return 0


def has_payoff(game: Game) -> bool:
    """Whether its rules, with its options, say what each seat gets."""
    return moment_of(game).engine.program.checked.payoff is not None
