"""Several seats decide at once: in any order, and with nothing told until all have answered."""

from itertools import permutations

import pytest

import croupier

from ...conformance.truth import portrait

AUCTION = """game "Auction"
players 3
cards Coin "{value}" for value in 1..6
zone bank: ordered, seen by nobody
zone table: seen by all
each player:
    zone hand: seen by me
    var bid = 0
action fold: nothing
action offer(card in me.hand):
    me.bid = card.value
    move card to table
phase dealing:
    move all cards to bank
    shuffle bank
    for p in players: move 2 cards from bank to p.hand
phase playing:
    turns until turns_played == 2:
        together for p in players:
            p chooses bold in [false, true]
            if bold: choose offer
            else: choose fold
        score (best p in players by p.bid): 1
winner: highest me.score
"""
RULES = croupier.loads(AUCTION)


def answer(game, seat, bold=True):
    game.play(f"bold {bold}", seat=seat)
    game.play(game.moves(seat=seat)[0], seat=seat)


def given_to(game, seat):
    world = game.sample(seat, seed=1)
    return game.view(seat), game.events(seat), game.handle(seat).moves(), portrait(world)


def test_the_order_of_answers_changes_nothing():
    endings = []
    for order in permutations(range(3)):
        game = RULES.new_game(seed=1)
        for done, seat in enumerate(order):
            assert game.seats == tuple(sorted(order[done:]))
            assert game.seat == game.seats[0]
            answer(game, seat)
        endings.append((portrait(game), game.history))
    assert all(ending == endings[0] for ending in endings)
    assert len(game.view(None).zones["table"].cards) == 3


def test_nobody_learns_an_answer_before_all_are_in():
    one, other = RULES.new_game(seed=1), RULES.new_game(seed=1)
    answer(one, 0, bold=True)
    answer(other, 0, bold=False)
    for seat in 1, 2:
        assert given_to(one, seat) == given_to(other, seat)
    assert one.view(None) == other.view(None)
    assert [event.name for event in one.view(0).pending] == ["bold", "offer"]


def test_a_seat_that_has_answered_has_no_move():
    game = RULES.new_game(seed=1)
    answer(game, 1)
    assert game.moves(seat=1) == game.handle(1).moves() == []
    with pytest.raises(croupier.IllegalMove, match="player 1 has nothing to decide"):
        game.play("fold", seat=1)
    assert not game.at_turn_start


def test_a_save_and_a_rewind_keep_the_answers_that_are_in(tmp_path):
    game = RULES.new_game(seed=1)
    answer(game, 2)
    game.play("bold true", seat=1)
    game.save(path := tmp_path / "auction.json")
    for same in croupier.resume(path), game.rewind(3), game.copy():
        assert (same.seats, same.history) == ((0, 1), game.history)
        assert same.moves(seat=1) == game.moves(seat=1)


def test_a_sample_has_the_same_seats_to_decide():
    game = RULES.new_game(seed=1)
    for seat in 0, 1, 2, 0:
        answer(game, seat)
    game.play("bold true", seat=2)
    world = game.sample(2, seed=3)
    assert world.exact
    assert (world.seats, world.moves(seat=2)) == ((1, 2), game.moves(seat=2))
    assert (world.view(2), world.events(2)) == (game.view(2), game.events(2))


def test_a_program_that_knows_only_one_seat_plays_it_through():
    game, bot = RULES.new_game(seed=2), croupier.bot("mcts=10", seed=1)
    while not game.over:
        game.play(bot.choose(game.handle(game.seat)))
    assert sum(game.result.scores) == 2
