"""Every game can be put away and taken up again."""

import json
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest

import croupier
from croupier.dsl.tree.declarations import Window
from croupier.interpreter.game.ruleset import book_of

from .matches import Match, for_every_match, nesting, rules_of, usual_players
from .truth import future, portrait, true_zones

_GAMES_SEARCHED = 40


def assert_resumes(game):
    with TemporaryDirectory() as folder:
        game.save(Path(folder, "game.json"))
        resumed = croupier.resume(Path(folder, "game.json"))
    assert (resumed.history, resumed.options) == (game.history, game.options)
    assert portrait(resumed) == portrait(game)
    assert future(resumed) == future(game)


@for_every_match
def test_a_save_resumes_to_the_same_future(match):
    assert_resumes(Random(match.habit).choice(match.trail()))


def _usual_matches(subject):
    players = usual_players(subject)
    return [Match(subject, players, (), seed, habit=seed) for seed in range(_GAMES_SEARCHED)]


def test_a_save_resumes_at_each_depth_of_windows(subject):
    hooks = book_of(rules_of(subject)).checked.hooks
    windows = [hook.rule for hook in hooks if isinstance(hook.rule, Window)]
    if not windows:
        pytest.skip("it has no windows")
    # Where a reaction can be answered in kind, a reaction to a reaction must have been reached.
    chains = any(
        {offer.name.text for offer in window.actions} & {event.text for event in window.events}
        for window in windows
    )
    wanted, by_depth = 3 if chains else 1, {}
    for match in _usual_matches(subject):
        by_depth |= {nesting(game): game for game in match.trail()}
        if max(by_depth) >= wanted:
            break
    assert max(by_depth) >= wanted
    for depth in sorted({1, 2, max(by_depth)} & by_depth.keys()):
        assert_resumes(by_depth[depth])


def test_a_save_resumes_where_chance_is_asked(subject):
    asked = [game for game in _usual_matches(subject)[0].trail("ask") if game.chances()]
    if not asked:
        pytest.skip("it has no chance")
    assert_resumes(asked[len(asked) // 3])
    assert_resumes(asked[-1])


@for_every_match
def test_a_position_round_trips(match):
    starts = [game for game in match.trail()[:: match.habit % 3 + 1] if game.at_turn_start]
    for game in starts[:: len(starts) // 6 + 1]:
        position = game.position()
        # Asked chance keeps a turn that starts with a roll from running on.
        placed = game.rules.from_position(json.loads(json.dumps(position)), chance="ask")
        assert placed.warnings == ()
        assert placed.position() == position
        if not placed.chances():
            assert (placed.seat, placed.moves()) == (game.seat, game.moves())
            assert true_zones(placed) == true_zones(game)
            assert _beside_the_cards(placed) == _beside_the_cards(game)


def _beside_the_cards(game):
    """A position does not keep what was revealed, so each seat tells its own variables."""
    view = game.view(game.seat)
    selves = [game.view(seat).players[seat] for seat in range(len(game.players))]
    seats = [(player.variables, player.score_parts, player.out) for player in selves]
    return view.variables, view.phase, view.turn, view.clockwise, view.turns_played, seats


def test_a_game_from_a_position_can_be_saved(subject):
    match = _usual_matches(subject)[0]
    starts = [game for game in match.trail() if game.at_turn_start]
    if not starts:
        pytest.skip("it has no turns")
    game = rules_of(subject).from_position(starts[len(starts) // 2].position(), seed=5)
    if not game.over:
        game.play(game.moves()[-1])
    assert_resumes(game)
