"""A seat is told the truth, and nothing that it cannot know."""

from copy import deepcopy
from itertools import pairwise
from random import Random

import croupier
from croupier.dsl.tree import nodes as t
from croupier.dsl.types import Basic
from croupier.interpreter.base.values import Card, Hidden
from croupier.interpreter.game.inspection import fired, moment_of
from croupier.interpreter.game.ruleset import book_of, traced

from .matches import Match, for_every_match, play_on, play_out, seats_of
from .truth import (
    areas_of,
    assert_cards_are_kept,
    assert_true_of,
    illegal_texts,
    layout_of,
    refusal,
    true_zones,
    zones_of,
)


def given_to(seat, game, trail):
    """All that a seat gets without sampling."""
    acting = seat is not None and seat == game.seat
    return {
        "view": game.view(seat),
        "events": game.events(seat),
        "moves": [] if seat is None else game.handle(seat).moves(),
        "refusals": [refusal(game, text) for text in illegal_texts(game, trail)] if acting else [],
    }


def drawn_for(seat, game):
    """A sample laid bare, with what everyone in it knows, and a few moves later."""
    world = game.sample(seat, seed=3)
    now = true_zones(world), [world.view(each) for each in seats_of(world)], world.moves()
    return now, true_zones(play_on(world, seed=0, moves=10))


def assert_alike_to(seat, game, other, trail):
    assert given_to(seat, other, trail) == given_to(seat, game, trail)
    assert drawn_for(seat, other) == drawn_for(seat, game)


@for_every_match
def test_a_view_never_lies(match):
    trail = match.trail()
    for number, game in enumerate(trail[:: len(trail) // 100 + 1]):
        seats = seats_of(game)
        assert_true_of(game.view(seats[number % len(seats)]), game)
    for game in match.stops():
        for seat in seats_of(game):
            assert_true_of(game.view(seat), game)


@for_every_match
def test_a_card_that_moves_out_of_sight_is_not_named(match):
    seat = seats_of(match.trail()[0])[match.habit % (match.players + 1)]
    layout = layout_of(match.trail()[0])
    unseen = {
        zone.ref
        for zone in layout.zones
        if zone.declaration and zone.viewers is not None and not zone.viewers & layout.bit(seat)
    }
    told = len(match.trail()[0].events(seat))
    for before, after in pairwise(match.trail()[:100]):
        events = after.events(seat, since=told)
        told += len(events)
        known = {zone.zone: _names(zone.cards) for zone in zones_of(before.view(seat))}
        for event in events:
            values = event.values
            if event.kind in ("shown", "gathered"):
                everything = {kind.name for kind in layout.kinds}
                shown = _names(values["cards"]) if "cards" in values else everything
                known = {zone: names | shown for zone, names in known.items()}
            elif event.kind == "shuffled" and len(true_zones(after)[values["zone"]]) > 1:
                known[values["zone"]] = set()
            elif event.kind == "moved" and isinstance(card := values["card"], Card):
                if {values["from"], values["to"]} <= unseen:
                    assert card.name in known[values["from"]], str(event)
                known.setdefault(values["to"], set()).add(card.name)


@for_every_match
def test_what_the_rules_keep_private_reaches_its_audience_alone(match):
    """What was private is read from the text of the statements that ran, not from the events."""
    last = match.trail()[-1]
    rules, seats = traced(last.rules), seats_of(last)
    nodes = {node.span: node for rule in _rules_of(book_of(rules).checked) for node in t.walk(rule)}
    game = rules.new_game(last.players, seed=last.seed, options=last.options)
    for _, move in last.history:
        asked, actor = nodes.get(moment_of(game).decision.span), game.seat
        told = [len(game.events(seat)) for seat in seats]
        game.play(move)
        heard = {seat: game.events(seat, since=n) for seat, n in zip(seats, told, strict=True)}
        if getattr(asked, "secretly", False) and move.action != "done":
            assert {seat for seat in seats if _tells(heard[seat][0])} <= {actor}, move
        ran = [nodes.get(span) for span in fired(game)]
        for kind, of in ("shown", t.Show), ("said", t.Say), ("rolled", t.Chance):
            statements = [node for node in ran if isinstance(node, of)]
            audiences = [_audience(book_of(rules).checked, node, len(seats)) for node in statements]
            hearers = [s for s in seats for e in heard[s] if e.kind == kind and _tells(e)]
            assert len(hearers) <= sum(audiences), move
            assert None not in hearers or len(seats) in audiences, move


def _rules_of(checked):
    hooks = (hook.rule for hook in checked.hooks)
    return [
        *checked.actions.values(),
        *checked.effects.values(),
        *checked.phases,
        *checked.cards,
        *hooks,
    ]


def _tells(event):
    values = [
        v for each in event.values.values() for v in (each if isinstance(each, tuple) else [each])
    ]
    return event.kind == "said" or not any(isinstance(value, Hidden) for value in values)


def _audience(checked, statement, everybody):
    """How many may hear of a statement at most, counting a spectator."""
    if isinstance(statement, t.Chance):
        return 1 if statement.secretly else everybody
    if statement.audience is None:
        return everybody
    return 1 if checked.types[statement.audience] is Basic.PLAYER else everybody - 1


def _names(cards):
    return {card.name for card in cards if isinstance(card, Card)}


@for_every_match
def test_a_sample_keeps_what_its_seat_has_seen(match):
    for game in match.stops():
        for seat in match.watchers(game):
            world = game.sample(seat, seed=match.habit)
            assert_cards_are_kept(world)
            assert_true_of(game.view(seat), world)
            for each in seats_of(world):
                assert_true_of(world.view(each), world)


@for_every_match
def test_a_sample_plays_to_the_end(match):
    game = Random(match.habit).choice(match.stops())
    world = game.sample(match.watchers(game)[match.habit % 2], seed=match.habit)
    assert_cards_are_kept(play_out(world, seed=match.habit))


@for_every_match
def test_a_sample_gives_its_seat_all_that_the_real_game_does(match):
    for game in match.stops():
        for seat in match.watchers(game):
            world = game.sample(seat, seed=match.habit)
            if not world.exact:  # it has no past, so its own samples differ
                assert seat is None or "streaking" in match.subject  # whose search is the hardest
                assert world.view(seat) == game.view(seat)
                assert seat is None or world.handle(seat).moves() == game.handle(seat).moves()
            else:
                assert_alike_to(seat, game, world, match.trail())


@for_every_match
def test_changing_unseen_things_in_a_position_changes_nothing_for_a_seat(match):
    for seat, game, other in _twins(match):
        assert_alike_to(seat, game, other, match.trail())


def test_the_changed_positions_and_samples_really_differ():
    match = Match("hidden_things", 3, (), seed=1)
    twins = list(_twins(match))
    assert len(twins) >= 4
    for seat, game, other in twins:
        assert true_zones(game) != true_zones(other)
        assert true_zones(game) != true_zones(game.sample(seat, seed=0))
    assert any(
        game.view(0).players[0].variables != other.view(0).players[0].variables
        for _, game, other in twins
    )


def _twins(match):
    """Pairs of games whose positions differ only in what one seat does not see."""
    random = Random(match.habit)
    starts = [game for game in match.trail()[:150] if game.at_turn_start]
    for start in random.sample(starts, min(4, len(starts))):
        position = start.position()
        game = start.rules.from_position(position, seed=1)
        # The seed is a secret too, unless chance has already spoken before the first move.
        seed = 1 if start.rules.from_position(position, chance="ask").chances() else 2
        for seat in match.watchers(game):
            changed = _changed(position, game, seat, random)
            if changed == position:
                continue
            try:
                other = start.rules.from_position(changed, seed=seed)
            except croupier.DataError as error:
                assert "the rules cannot go on" in str(error)  # an `always` forbids this one
                continue
            if _starts_quietly(game) and _notes(game, seat) == _notes(other, seat):
                yield seat, game, other


def _starts_quietly(game):
    """Whether the rules do nothing that could tell of a changed card, such as drawing it."""
    return {event.kind for event in game.events(None)} <= {"phase", "turn", "window"}


def _notes(game, seat):
    return [area.notes for _, area in areas_of(game.view(seat))]


def _changed(position, game, seat, random):
    """Deals the cards of wholly unseen zones anew, and changes the numbers that are secret."""
    position, view, layout = deepcopy(position), game.view(seat), layout_of(game)
    declared = {zone.ref: zone for zone in layout.zones}
    piles, restricted = [], set()
    for zone in zones_of(view):
        ref, rule = zone.zone, declared[zone.zone]
        area = position if ref.owner is None else position["players"][ref.owner]
        holder, key = (
            (area[ref.name], ",".join(map(str, ref.index))) if ref.index else (area, ref.name)
        )
        if zone.cards and not _names(zone.cards) and holder.get(key):
            holder[key] = holder[key].split() if isinstance(holder[key], str) else holder[key]
            piles.append(holder[key])
            for kind in rule.banned | rule.shunned:
                restricted |= {layout.kinds[kind].name, *layout.kinds[kind].labels}
    places = [
        (pile, index)
        for pile in piles
        for index, card in enumerate(pile)
        if isinstance(card, str) and card not in restricted
    ]
    cards = random.sample([pile[index] for pile, index in places], len(places))
    for (pile, index), card in zip(places, cards, strict=True):
        pile[index] = card
    for variable in layout.variables.values():
        seats = zip(view.players, position["players"], strict=True)
        areas = {"game": [(view, position)], "player": seats}
        for area, written in areas.get(variable.declaration.scope, []):
            if area.variables[variable.name] == Hidden() and type(written[variable.name]) is int:
                written[variable.name] = random.randint(max(variable.low, 0), variable.high)
    return position
