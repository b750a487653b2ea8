"""What really lies on the table, read from the state without the code that makes views."""

from collections import Counter

import pytest

import croupier
from croupier.interpreter.base.values import Card, Hidden, SeatRef
from croupier.interpreter.game.inspection import moment_of

from .matches import choices, play_on, seats_of

NONSENSE = ["", "xyzzy plugh", "#0", "player 99", "-7777777"]


def layout_of(game):
    return moment_of(game).engine.layout


def true_zones(game):
    """Each zone's cards as a kind's name and variables: from the top, or else sorted."""
    layout, state = layout_of(game), moment_of(game).state
    zones = {}
    for number, zone in enumerate(layout.zones):
        identities = (layout.identity(state, card) for card in layout.contents(state, number))
        cards = [(layout.kinds[kind].name, *own) for kind, *own in identities]
        zones[zone.ref] = cards[::-1] if zone.ordered else sorted(cards)
    return zones


def areas_of(view):
    return [(None, view), *enumerate(view.players)]


def zones_of(view):
    return [zone for _, area in areas_of(view) for zone in area.zones.values()]


def assert_cards_are_kept(game):
    layout, state = layout_of(game), moment_of(game).state
    places = [(c, zone) for zone in range(len(layout.zones)) for c in layout.contents(state, zone)]
    assert sorted(places) == list(enumerate(layout.memory.where.read(state)))
    kinds = layout.memory.kind.read(state)
    assert Counter(kinds) == Counter({n: kind.copies for n, kind in enumerate(layout.kinds)})
    assert not [card for card, zone in places if kinds[card] in layout.zones[zone].banned]


def assert_true_of(view, game):
    """All that the view shows is so in the game, and it hides no zone that its seat sees."""
    layout, state = layout_of(game), moment_of(game).state
    truth, declared = true_zones(game), {zone.ref: zone for zone in layout.zones}
    for zone in zones_of(view):
        real = truth[zone.zone]
        shown = [_identity(game, card) for card in zone.cards]
        assert len(shown) == len(real), zone
        if zone.ordered:
            assert all(a in (None, b) for a, b in zip(shown, real, strict=True)), (zone, real)
        else:
            assert Counter(filter(None, shown)) <= Counter(real), (zone, real)
        if (declared[zone.zone].viewers or 0) & layout.bit(view.seat):
            assert None not in shown, zone
    assert [player.score for player in view.players] == layout.memory.score.read(state)
    assert [p.out for p in view.players] == [bool(n) for n in layout.memory.out.read(state)]
    assert all(sum(player.score_parts.values()) == player.score for player in view.players)
    assert (view.deciding, view.over) == (game.seat, game.over)
    _assert_true_variables(view, game)


def _identity(game, card):
    if isinstance(card, Hidden):
        return None
    engine, changed = moment_of(game).engine, dict(card.state)
    return card.name, *(
        _raw(engine, each, changed[each.name]) if each.name in changed else each.default
        for each in engine.layout.card_variables
    )


def _raw(engine, variable, value):
    if isinstance(value, int):
        return value
    raws = range(-1, variable.high + 1)
    return next(raw for raw in raws if engine.value(variable.type, raw) == value)


def _assert_true_variables(view, game):
    layout, state = layout_of(game), moment_of(game).state
    for variable in layout.variables.values():
        scope = variable.declaration.scope
        areas = {"player": view.players, "card": []}.get(scope, [view])
        for owner, area in enumerate(areas):
            cells = variable.cells.read(state)[owner * variable.each :][: variable.each]
            if variable.capacity is not None:
                cells = cells[1 : 1 + cells[0]]
            value = area.variables[variable.name]
            if not isinstance(value, Hidden):
                items = value if isinstance(value, tuple) else [value]
                for item, raw in zip(items, cells, strict=True):
                    assert _stands_for(game, variable, item, raw), (variable.name, item, raw)


def _stands_for(game, variable, item, raw):
    engine, state = moment_of(game).engine, moment_of(game).state
    of = getattr(variable.type, "item", variable.type)
    match item:
        case Hidden():
            return True
        case None:
            return raw == -1
        case int(number) | SeatRef(number):
            return raw == number
        case Card(name) if of.name == "CARD":
            return engine.layout.kinds[engine.layout.identity(state, raw)[0]].name == name
    return engine.value(of, raw) == item


def portrait(game):
    """All that can be said of a game now."""
    return {
        "zones": true_zones(game),
        "views": [game.view(seat) for seat in seats_of(game)],
        "events": [game.events(seat) for seat in seats_of(game)],
        "seat": game.seat,
        "choices": choices(game),
        "result": game.result if game.over else None,
    }


def future(game):
    """Where the same moves lead a copy, chance included."""
    return portrait(play_on(game.copy(), seed=0, moves=40))


def illegal_texts(game, trail):
    """Nonsense, and some moves that were legal at another time."""
    legal = [str(move).casefold() for move in choices(game)]
    texts = sorted({str(move) for other in trail[::4] for move in other.moves()[:20]})
    # A part of a legal move's text may be a short way to type it.
    texts = [text for text in texts if not any(text.casefold() in move for move in legal)]
    return [*NONSENSE, *texts[:: len(texts) // 10 + 1]]


def refusal(game, move):
    with pytest.raises(croupier.IllegalMove) as refused:
        game.play(move)
    return type(refused.value), str(refused.value)
