"""A view as numbers, written out plainly from the layout in docs/programming/environments.md."""

from croupier.dsl.types import Basic, Many, Named
from croupier.interpreter.base.values import Card, Hidden, SeatRef, ZoneRef
from croupier.interpreter.game.inspection import moment_of


class Layout:
    def __init__(self, game):
        self.program = program = moment_of(game).engine.program
        self.kinds = [kind.name for kind in program.layout.kinds]
        self.zones = {zone.ref: number for number, zone in enumerate(program.layout.zones)}
        self.variables = {each.name: each for each in program.layout.variables.values()}
        windows = (getattr(site, "window", None) for site in program.sites)
        self.windows = list(dict.fromkeys(filter(None, windows)))
        self.events = [*program.checked.actions, *program.checked.effects]

    def encode(self, view):
        seats = range(len(view.players))
        found = [seat == who for who in (view.seat, view.turn, view.deciding) for seat in seats]
        found += [phase.name.text == view.phase for phase in self.program.checked.phases]
        found += [window == view.window for window in self.windows]
        actions = [action for action in view.pending if action.kind != "sealed"]
        found += [view.clockwise, view.turns_played, len(actions)]
        for place in 0, -1:
            found += self.pending(actions[place] if actions else None, seats)
        found += self.area(view)
        for player in view.players:
            found += [player.score, player.out, *self.area(player)]
        return [max(-(10**9), min(int(number), 10**9)) for number in found]

    def pending(self, action, seats):
        fields = self.program.pending_fields
        if fields or self.windows:
            values = {} if action is None else action.values
            yield from (action is not None and action.name == name for name in self.events)
            yield from (action is not None and action.seat == seat for seat in seats)
            yield from (self.number(values.get(name), of) for name, (_, of) in fields.items())

    def area(self, area):
        for zone in area.zones.values():
            yield from self.zone(zone)
        for name, value in area.variables.items():
            variable = self.variables[name]
            if variable.viewers is not None:
                yield isinstance(value, Hidden)
            items = value if isinstance(value, tuple) else (value,)
            cells = [len(items)] * (variable.capacity is not None)
            cells += [self.number(item, variable.type) for item in items]
            yield from cells + [0] * (variable.each - len(cells))

    def zone(self, zone):
        layout = self.program.layout
        known = [card for card in zone.cards if isinstance(card, Card)]
        names = [card.name for card in known]
        yield from (len(zone.cards), *map(names.count, self.kinds))
        for variable in layout.card_variables:
            yield sum(variable.name in dict(card.state) for card in known)
        if zone.ordered:
            yield from (self.number(card, Basic.CARD) for card in zone.cards)
            yield from [0] * (layout.zones[self.zones[zone.zone]].capacity - len(zone.cards))

    def number(self, value, of):
        item = of.item if isinstance(of, Many) else of
        match value:
            case int():
                return value
            case SeatRef(seat):
                return seat + 1
            case Card(name=name):
                return self.kinds.index(name) + 1
            case ZoneRef():
                return self.zones[value] + 1
            case str() if item is Basic.TEXT:
                return self.program.texts.index(value) + 1
            case str():
                return (item.members if isinstance(item, Named) else self.events).index(value) + 1
        return 0
