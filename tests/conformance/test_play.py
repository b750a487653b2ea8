"""What holds for the moves of every game."""

import json

import pytest

import croupier

from .matches import choices, for_every_match, play_on, play_out, rules_of, seats_of, setups
from .truth import assert_cards_are_kept, future, illegal_texts, portrait, refusal


@for_every_match
def test_no_card_is_lost_or_duplicated(match):
    for game in match.trail():
        assert_cards_are_kept(game)


@for_every_match
def test_the_seat_to_act_has_moves_that_differ(match):
    for game in match.trail():
        moves = game.moves()
        assert (game.seat is None) == (not moves) == game.over
        assert [move.id for move in moves] == sorted({move.id for move in moves})
        assert len({str(move) for move in moves}) == len(moves)


@for_every_match
def test_a_seed_and_moves_repeat_a_game(match):
    last, again = match.trail()[-1], match.start()
    for seat, move in last.history:
        assert again.seat == seat
        again.play(str(move))
    assert portrait(again) == portrait(last)
    middle = len(last.history) // 2
    assert future(last.rewind(middle)) == future(match.trail()[middle])


@for_every_match
def test_a_copy_is_independent(match):
    for stop in match.stops()[:3]:
        game = stop.copy()
        before, twin = portrait(game), game.copy()
        ahead = portrait(play_on(twin, seed=0, moves=20))
        game.sample(game.seat, seed=0)
        assert portrait(game) == before
        behind = game.copy()
        assert portrait(play_on(game, seed=0, moves=20)) == ahead
        assert portrait(behind) == before


@for_every_match
def test_an_illegal_move_changes_nothing(match):
    for stop in match.stops()[:3]:
        game = stop.copy()
        before, ahead = portrait(game), future(game)
        for move in [*illegal_texts(game, match.trail()), croupier.Move("xyzzy", (), 0, {})]:
            _, reason = refusal(game, move)
            assert reason.strip()
        assert (portrait(game), future(game)) == (before, ahead)
        assert game.history == stop.history


@for_every_match
def test_the_text_of_a_move_means_that_move_in_any_letter_case(match):
    unread = {move for game in match.trail() for move in game.moves()}
    for game in match.trail():
        for move in [move for move in game.moves() if move in unread][:4]:
            unread.remove(move)
            text = str(move)
            for typed in text, text.upper(), text.lower(), f" {text.replace(' ', '  ')}\t":
                assert game.parse(typed) == move, typed


@for_every_match
def test_views_and_events_are_ready_for_json(match):
    game = match.stops()[0]
    for seat in seats_of(game):
        given = [game.view(seat).to_dict(), *(event.to_dict() for event in game.events(seat))]
        assert json.loads(json.dumps(given)) == given


@for_every_match
def test_the_chances_add_up_to_one(match):
    for number, game in enumerate(match.trail("ask")):
        chances = game.chances()
        assert bool(chances) == (game.seat is None and not game.over)
        if chances:
            assert sum(share for _, share in chances) == pytest.approx(1)
            assert min(share for _, share in chances) > 0
            assert len({str(outcome) for outcome, _ in chances}) == len(chances)
            assert not game.moves()
            outcome = choices(game)[number % len(chances)]
            assert game.parse(str(outcome).upper()) == outcome
    assert_cards_are_kept(game)


def test_random_play_ends_at_every_player_count_and_option(subject):
    assert setups(subject)
    for seed, (players, options) in enumerate(setups(subject)):
        game = rules_of(subject).new_game(players, seed=seed, options=dict(options))
        assert_cards_are_kept(play_out(game, seed=seed))
        if not game.over:
            continue
        result = game.result
        assert len(result.scores) == len(result.ranks) == len(result.payoffs) == players
        assert all(result.ranks[seat] == 1 for seat in result.winners)
