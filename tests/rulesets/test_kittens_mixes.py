"""The expansions of Exploding Kittens, alone and together."""

from functools import cache
from itertools import combinations, permutations
from pathlib import Path
from random import Random

import pytest

import croupier
from croupier.interpreter.scenarios import run_scenarios
from croupier.interpreter.scenarios.typos import load_with_scenarios

from ..sweeps import sweep

ALL = ("imploding_kittens", "streaking_kittens", "barking_kittens")
MIXES = [mix for size in (1, 2, 3) for mix in combinations(ALL, size)]


@cache
def rules_of(mix):
    return croupier.load("exploding_kittens", expansions=mix)


def finish(game, seed):
    """Picks an action first, or three of a kind with all their titles would crowd out the rest."""
    random = Random(seed)
    while not game.over:
        moves = game.moves()
        action = random.choice(sorted({move.action for move in moves}))
        game.play(random.choice([move for move in moves if move.action == action]))
    return game


def table(hands, deck, seed=0, **settings):
    """The last card of `deck` is its top."""
    position = {"deck": deck, "current_player_index": 0, "players": [{"hand": h} for h in hands]}
    return rules_of(ALL).from_position(position, seed=seed, **settings)


def play(game, *moves):
    """Makes the moves, with passes until each is on offer."""
    for move in moves:
        while move.split()[0] not in {offered.action for offered in game.moves()}:
            game.play("pass")
        game.play(move)
    return game


def close_windows(game):
    while game.view(None).window:
        game.play("pass")


def given_to(game, seat):
    return game.view(seat).to_dict(), [event.to_dict() for event in game.events(seat)]


def names(game, seat):
    return [card.name for card in game.view(seat).players[seat].zones["hand"].cards]


def test_the_rulings_that_take_a_mix():
    rules = load_with_scenarios(Path(__file__).with_name("all_kittens.rules"))
    outcomes = list(run_scenarios(rules))
    assert outcomes
    assert [f"{each.title}\n{each.failure}" for each in outcomes if each.failure] == []


@pytest.mark.parametrize("mix", sweep(MIXES, quick=[("imploding_kittens",)]), ids="+".join)
def test_every_mix_has_one_survivor_at_every_player_count(mix):
    rules = rules_of(mix)
    assert rules.player_counts == range(2, 7 if "imploding_kittens" in mix else 6)
    for players in rules.player_counts:
        options = {"barking": "trade"} if "barking_kittens" in mix and players % 2 else {}
        result = finish(rules.new_game(players, seed=players, options=options), players).result
        assert len(result.winners) == 1
        assert len(result.eliminated) == players - 1
        assert sorted(result.payoffs) == [-1] * (players - 1) + [players - 1]


@pytest.mark.soak
def test_the_order_of_the_expansions_changes_nothing():
    first, *others = (finish(rules_of(mix).new_game(2, seed=1), 1) for mix in permutations(ALL))
    assert all(given_to(other, 0) == given_to(first, 0) for other in others)


def test_a_sheltered_kitten_is_drawn_like_any_card():
    kitten, plain = (
        play(table(["StreakingKitten Defuse", "Skip"], deck), "draw", "pass")
        for deck in (
            "ExplodingKitten Favor ExplodingKitten",
            "ExplodingKitten ExplodingKitten Favor",
        )
    )
    assert "ExplodingKitten" in names(kitten, 0)
    assert given_to(kitten, 1) == given_to(plain, 1)


def test_never_unless_shapes_the_samples_of_a_position():
    text = """game "Sheltered"
extends "streaking_kittens"
change zone hand: never ExplodingKitten unless streaking
"""
    hands = ["Skip", "StreakingKitten ExplodingKitten", "Defuse Favor"]
    position = {"deck": "ExplodingKitten Tacocat ExplodingKitten", "current_player_index": 0}
    game = croupier.loads(text).from_position(position | {"players": [{"hand": h} for h in hands]})
    holders = set()
    for seed in range(25):
        world = game.sample(0, seed=seed)
        assert world.view(0) == game.view(0)
        for seat in 1, 2:
            if "ExplodingKitten" in names(world, seat):
                assert sorted(names(world, seat)) == ["ExplodingKitten", "StreakingKitten"]
                holders.add(seat)
        assert len(finish(world, seed).result.winners) == 1
    assert holders == {1, 2}


def test_samples_of_a_hand_that_has_traded_its_shelter_away_play_on():
    hands = ["BarkingKitten Skip", "BarkingKitten StreakingKitten ExplodingKitten"]
    game = table(hands, "ImplodingKitten Tacocat", options={"barking": "trade"})
    play(game, "play BarkingKitten", "gift StreakingKitten")
    for seat in 0, 1, None:
        world = game.sample(seat, seed=1)
        assert world.view(seat) == game.view(seat)
        assert len(finish(world, 1).result.winners) == 1


@pytest.mark.parametrize("seed", range(4))
def test_of_equal_cards_the_marked_one_is_played_first(seed):
    game = table(["Mark", "Skip Skip Skip"], "ExplodingKitten Favor", seed)
    play(game, "play Mark player 1", "draw")
    close_windows(game)
    game.play("play Skip")
    assert "Skip" not in str(game.view(0).players[1].zones["hand"].cards)


def test_a_blind_player_learns_nothing_from_refusals():
    def refusal(hand, move):
        hands = ["CurseOfTheCatButt", hand]
        game = table(hands, "ExplodingKitten Favor")
        play(game, "play CurseOfTheCatButt player 1", "draw")
        close_windows(game)
        with pytest.raises(croupier.IllegalMove) as refused:
            game.play(move)
        return str(refused.value)

    for move in "play #1", "play Skip", "pair Tacocat player 0":
        assert refusal("Tacocat Tacocat", move) == refusal("Skip Defuse", move)


def test_a_save_in_the_middle_of_altering_the_future_resumes(tmp_path):
    game = table(["Skip", "AlterTheFutureNow"], "ExplodingKitten Favor Attack")
    play(game, "play AlterTheFutureNow", "put Attack").save(tmp_path / "game.json")
    resumed = croupier.resume(tmp_path / "game.json")
    assert [str(move) for move in resumed.moves()] == [str(move) for move in game.moves()]
    assert given_to(finish(resumed, 1), 1) == given_to(finish(game, 1), 1)


@pytest.mark.parametrize(
    ("deck", "payoffs", "winners"),
    [
        ("ImplodingKitten ExplodingKitten Skip", (1, 1), (0, 1)),
        ("Skip ExplodingKitten", (-1, -1), ()),
    ],
)
def test_partners_are_paid_alike(deck, payoffs, winners):
    game = play(table(["Skip", "Skip"], deck, options={"cooperative": True}), "draw")
    close_windows(game)
    assert (game.result.payoffs, game.result.winners, game.result.turns) == (payoffs, winners, 1)


def test_the_cooperative_game_is_for_two():
    with pytest.raises(croupier.UsageError, match="for 2 players"):
        rules_of(ALL).new_game(3, options={"cooperative": True})


def test_an_expansion_that_names_only_the_game_has_all_its_shared_parts():
    rules = croupier.loads("""
game "Tidy Kittens"
extends "exploding_kittens"
change trading(p: player) = previous or p == turn
after settle if trading(me) and empty(me.aside): score me: 1
action tidy beside draw:
    do part_with(discard)
    do rearrange(1)
    do settle
""")
    game = rules.new_game(2, seed=1)
    for text in ("tidy", "gift Defuse"):
        game.play(text)
    assert [move.action for move in game.moves()] == ["put"]
    game.play(game.moves()[0])
    assert game.view(0).players[0].score == 1


def test_an_expansion_may_use_the_names_that_the_first_release_had():
    rules = croupier.loads(
        'game "More"\nextends "streaking_kittens"\nchange trading(p: player) = held_kittens > 0\n'
        "after finish_turn if trading(me): do settle\n"
    )
    assert rules.new_game(2, seed=1).moves()
