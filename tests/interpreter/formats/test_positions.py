"""Positions, as Croupier, other programs and people write them."""

import copy
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import croupier
from croupier import DataError, Player
from croupier.interpreter.game.loader import open_game

SAMPLES = Path(__file__).parent / "samples"
LLAMA = croupier.load("llama")
KITTENS = croupier.load("exploding_kittens")

RICH = croupier.loads("""game "Rich"
players 2
enum Mood: calm, Calm, sévère
card A: 3 copies
card AA
card Red
card Fox
card RedFox "Red Fox"
card BlueJay
zone row: ordered, seen by all
zone grid[1..2, Mood]: seen by all, holds 1
var mood = calm
var favourite: kind = none
var place = row
var année = 0
var heights[1..2]: 0..5 = 0
var dice: list of 1..6 max 2
each card:
    var tapped = false
action wait: clockwise = not clockwise
phase main:
    turns: choose wait
winner: highest me.score
""")
RICH_KEYS = {
    "row": ["A", {"card": "Fox", "tapped": True}],
    "grid": {"2,calm": "Red"},
    "mood": "calm",
    "favourite": "RedFox",
    "place": "grid[1, Calm]",
    "heights": [5, 0],
    "dice": [6],
    "clockwise": False,
}

ODD = [None, True, 0, -1, 7, 2**63 - 1, 10**5000, 1.5, float("inf"), "", "x", "\x1b[2J", b"x"]
ODD += [[], [[]], [0], ["x"], {}, {"x": 0}, {1: 1}, (10**5000,)]


def sample(name):
    return json.loads((SAMPLES / f"{name}.position.json").read_bytes())


def llama(first=None, **keys):
    players = [{"name": "Ada", "hand": "3 4", **(first or {})}, {"name": "Bo", "hand": "1 1 6"}]
    return {"top": "3", "deck": "2 5", "current_player_index": 0, "players": players, **keys}


def rich(**keys):
    return {"current_player_index": 0, "players": [{}, {}], **keys}


def hand(game, seat):
    return game.view(seat).to_dict()["players"][seat]["zones"]["hand"]["cards"]


def test_the_llama_sample():
    game = open_game(SAMPLES / "llama.position.json", LLAMA)
    assert (game.players, game.warnings) == ((Player("Ada"), Player("Боря", "bot")), ())
    assert [str(move) for move in game.moves()] == ["play 5", "draw", "quit"]
    assert game.position() == sample("llama")
    game.play("draw")
    assert (game.seat, sorted(hand(game, 1))) == (1, ["2", "5", "6"])


def test_the_kittens_sample():
    game = open_game(SAMPLES / "kittens.position.json", KITTENS)
    assert [player.kind for player in game.players] == ["human", "bot", "random"]
    stored = sample("kittens")
    for player in stored["players"]:
        player["aside"] = ""  # a zone that the sample leaves out
    assert game.position() == stored
    game.play("draw")
    assert (game.seat, sorted(hand(game, 2))) == (2, ["Defuse", "Tacocat"])
    for move in "draw", "depth 0", "draw":
        game.play(move)
    assert (game.result.winners, game.result.eliminated) == ((2,), (1, 0))


def test_a_position_forgets_what_was_seen():
    game = KITTENS.from_position({**sample("kittens"), "current_player_index": 0, "turns_owed": 0})
    for move in "play See the Future", "pass", "pass", "draw":
        game.play(move)
    again = KITTENS.from_position(game.position())
    decks = [each.view(0).to_dict()["zones"]["deck"]["cards"] for each in (game, again)]
    assert decks == [["Exploding Kitten", "Skip"], [None, None]]


@pytest.mark.parametrize(
    "cards", ["Л L 0 7", "  л\tl  0 7 ", "L,L, L ,L", ["Л", "L", 0, 7], ["L L", "0 7"]]
)
def test_spellings_of_cards(cards):
    assert hand(LLAMA.from_position(llama({"hand": cards})), 0) == ["L"] * 4


@pytest.mark.parametrize(
    ("keys", "kind"),
    [
        ({}, "human"),
        ({"is_human": True}, "human"),
        ({"kind": "Human"}, "human"),
        ({"is_human": False}, "bot"),
        ({"kind": "Bot"}, "bot"),
    ],
)
def test_who_is_human(keys, kind):
    assert LLAMA.from_position(llama(keys)).players[0].kind == kind


def test_a_written_kind_of_player_is_read_back():
    game = LLAMA.new_game([Player("Ada", "Human"), Player("Bo", "random")])
    assert [p.kind for p in LLAMA.from_position(game.position()).players] == ["human", "random"]


def test_the_seat_to_act_is_the_starter_of_the_round():
    game = LLAMA.from_position(llama(current_player_index=1, deck=""))
    assert "draw" not in [move.action for move in game.moves()]
    game.play("quit")
    game.play("quit")
    assert (game.seat, [player.score for player in game.view(None).players]) == (1, [7, 7])


def test_an_empty_hand_is_scored_at_once():
    game = LLAMA.from_position(llama({"hand": "", "score": 2}))
    assert [player.score for player in game.view(None).players] == [2, 7]


def test_surplus_and_missing_cards_last_until_the_next_deal(tmp_path):
    game = LLAMA.from_position(llama(deck="1 " * 8 + "L " * 9), seed=1)
    (warning,) = game.warnings
    assert "2 of `1`, 1 of `L`" in warning
    assert len(game.position()["deck"].split()) == 17
    game.play("quit")
    game.play("quit")
    dealt = game.position()
    cards = " ".join([dealt["deck"], dealt["top"], *(p["hand"] for p in dealt["players"])])
    assert sorted(cards.split()) == sorted("123456L" * 8)
    game.save(tmp_path / "game.json")
    assert croupier.resume(tmp_path / "game.json").position() == dealt


def test_an_unknown_card_that_nobody_can_see_is_left_out(tmp_path):
    path = tmp_path / "game.json"
    path.write_bytes(b"\xef\xbb\xbf" + json.dumps(llama(deck="2 9 5")).encode() + b"\r\n")
    game = open_game(path, LLAMA)
    assert game.warnings == (f"{path}: `deck`: there is no card `9`, so it is left out",)
    assert game.position()["deck"] == "2 5"


@pytest.mark.parametrize(
    ("position", "message"),
    [
        (llama({"hand": "3 8"}), r"`players\[0\].hand`: there is no card `8`"),
        (llama(top="8"), "`top`: there is no card `8`"),
        (llama(top="1 2"), "`top`: this is one card, not 2"),
        (llama(top=""), "cannot go on from this position"),
        (llama(Deck="1"), 'no key "Deck" here; did you mean `deck`'),
        (llama(current_player_index=2), "`current_player_index`: .* from 0 to 1, not 2"),
        (llama(players=[{}]), "`players`: Llama is for 2 to 6 players, not 1"),
        (llama({"name": " "}), r"`players\[0\].name`: this must be a text of 1 to 100"),
        (llama({"is_human": True, "kind": "Bot"}), "contradicts `is_human`"),
        (llama(options={"lone": True}), "`options`: there is no option called `lone`"),
        (llama(phase="dealing"), "`phase`: this must be one of round"),
        (llama(format=2), "`format`: .* reads format 1 only"),
        (llama(deck="1 " * 100_000), "`deck`: a position has at most 1,000 cards"),
    ],
)
def test_a_broken_position_names_place_and_cause(position, message):
    with pytest.raises(DataError, match=message):
        LLAMA.from_position(position)


def test_every_type_of_value_is_read_and_written():
    position = RICH.from_position(rich(**RICH_KEYS)).position()
    assert {key: position[key] for key in RICH_KEYS} == RICH_KEYS


@pytest.mark.parametrize(
    ("row", "cards"),
    [
        ("A A AA", ["A", "A", "AA"]),
        ("red fox", ["Red Fox"]),
        ("Red, Fox", ["Red", "Fox"]),
        ("Blue Jay A", ["BlueJay", "A"]),
    ],
)
def test_neighbouring_cards_do_not_run_together(row, cards):
    game = RICH.from_position(rich(row=row))
    for each in game, RICH.from_position(game.position()):
        assert each.view(None).to_dict()["zones"]["row"]["cards"] == cards[::-1]


def test_decomposed_accents_and_letter_case():
    typed = {"mood": "SE\u0301VE\u0300RE", "anne\u0301e": 4}
    position = RICH.from_position(rich(**typed)).position()
    assert (position["mood"], position["année"]) == ("sévère", 4)
    with pytest.raises(DataError, match="one of calm, Calm"):
        RICH.from_position(rich(mood="CALM"))


def places(value, route=()):
    yield route
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*route, key))


WHOLE = [(LLAMA, sample("llama")), (KITTENS, sample("kittens")), (RICH, rich(**RICH_KEYS))]


@given(st.sampled_from([(*whole, route) for whole in WHOLE for route in places(whole[1])]))
def test_any_value_anywhere_opens_or_is_refused(case):
    rules, position, route = case
    for value in ODD:
        inner = holder = {"position": copy.deepcopy(position)}
        *steps, last = "position", *route
        for step in steps:
            inner = inner[step]
        inner[last] = value
        try:
            game = rules.from_position(holder["position"], seed=1)
        except DataError as error:
            assert str(error).replace("\n", "").isprintable()
        else:
            assert game.over or rules.from_position(game.position()).moves() == game.moves()


def test_a_player_needs_no_key_for_a_second_hidden_zone():
    players = [{"hand": "Skip"}, {"hand": "Attack"}]
    position = {"deck": "Favor", "current_player_index": 0, "players": players}
    assert croupier.load("exploding_kittens").from_position(position).warnings == ()
