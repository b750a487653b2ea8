"""The rules of Exploding Kittens that a scenario cannot state."""

import random

import pytest

import croupier

RULES = croupier.load("exploding_kittens")


def table(hands, deck="Tacocat ExplodingKitten", **settings):
    """The last card of `deck` is its top."""
    players = [{"hand": hand} for hand in hands]
    position = {"deck": deck, "current_player_index": 0, "players": players}
    return RULES.from_position(position, seed=0, **settings)


def play(game, *moves):
    """Makes the moves, and lets everybody pass after each."""
    for move in moves:
        game.play(move)
        while game.view(None).window:
            game.play("pass")
    return game


def given_to(game, seat):
    return game.view(seat).to_dict(), [event.to_dict() for event in game.events(seat)]


@pytest.mark.parametrize("players", [1, 6])
def test_e1_is_for_two_to_five(players):
    with pytest.raises(croupier.UsageError):
        RULES.new_game(players=players)


def test_e12_the_target_and_title_are_announced_before_anybody_answers():
    game = table(["Tacocat Tacocat Tacocat", "Nope", "Skip"])
    game.play("triple Tacocat player 2 Defuse")
    (pending,) = game.view(1).pending
    assert game.seat == 1
    assert "target=player 2" in str(pending)
    assert "title=Defuse" in str(pending)


@pytest.mark.parametrize("place", ["#1", "#2"])
def test_e16_a_place_in_a_face_down_hand_tells_nothing(place):
    hands = ["Tacocat Tacocat Tacocat", "Defuse Skip"]
    game = table(hands, options={"triple": "blind"}, chance="ask")
    play(game, "blind_triple Tacocat player 1", f"card {place}")
    assert [probability for _, probability in game.chances()] == [0.5, 0.5]


def test_e19_the_result_has_the_order_of_elimination_and_the_number_of_turns():
    deck = "ExplodingKitten Tacocat ExplodingKitten"
    game = table(["Skip SeeTheFuture", "Attack", "Defuse"], deck)
    play(game, "play SeeTheFuture", "play Skip")  # seat 0
    play(game, "play Attack")  # seat 1
    play(game, "draw", "depth 0", "draw")  # two turns of seat 2, who explodes
    play(game, "draw", "draw")  # seat 0, and seat 1, who explodes
    assert game.result.eliminated == (2, 1)
    assert game.result.turns == 6
    assert game.result.winners == (0,)
    assert game.result.ranks == (1, 2, 3)


@pytest.mark.parametrize("players", range(2, 6))
def test_e19_the_draw_pile_always_has_a_kitten_for_all_but_one(players):
    game, chooser = RULES.new_game(players=players, seed=players), random.Random(players)
    while not game.over:
        if any(move.action == "draw" for move in game.moves()):
            view = game.view(None)
            assert len(view.zones["deck"].cards) >= sum(not p.out for p in view.players) - 1
        game.play(chooser.choice(game.moves()))
    assert sorted(game.result.eliminated + game.result.winners) == list(range(players))


def test_e20_nothing_that_others_are_given_depends_on_where_the_kitten_went():
    deck = "Skip Tacocat ExplodingKitten"
    top, bottom = (
        play(table(["Defuse", "SeeTheFuture"], deck), "draw", f"depth {depth}") for depth in (0, 2)
    )
    assert given_to(top, 1) == given_to(bottom, 1)
    assert given_to(top, None) == given_to(bottom, None)
    assert given_to(top, 0) != given_to(bottom, 0)


def test_e20_nothing_that_a_bystander_is_given_depends_on_a_future_or_a_gift():
    one, other = (
        play(
            table(["SeeTheFuture Favor", f"{gift} Tacocat", "Nope"], deck),
            "play SeeTheFuture",
            "play Favor player 1",
            f"gift {gift}",
        )
        for gift, deck in [("Skip", "Attack ExplodingKitten"), ("Nope", "ExplodingKitten Attack")]
    )
    assert given_to(one, 2) == given_to(other, 2)
    assert given_to(one, 0) != given_to(other, 0)
