"""Saves: what they hold, what they open to, and how broken ones are refused."""

import copy
import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import croupier
from croupier import DataError, Player, UsageError
from croupier.interpreter.game.loader import open_game
from croupier.interpreter.game.ruleset import book_of

SAMPLES = Path(__file__).parent / "samples"
LLAMA = croupier.load("llama")

TINY = """game "Tiny"
players 2
option goal: 1..9 = 3
card Coin: 4 copies
zone bank: seen by all
action wait: nothing
phase main:
    turns: choose wait
winner: highest me.score
"""

ODD = [None, True, 0, -1, 7, 2**64, 10**400, 1.5, float("nan"), "", "x", "\x1b[2J", "\ud800"]
ODD += [[], [[]], [0], ["x"], {}, {"x": 0}]


def hand(game, seat):
    return game.view(seat).to_dict()["players"][seat]["zones"]["hand"]["cards"]


def texts(moves):
    return [str(move) for move in moves]


def written(folder, data):
    path = folder / "game.json"
    path.write_text(json.dumps(data))
    return path


@pytest.fixture(scope="module")
def tiny_save(tmp_path_factory):
    path = tmp_path_factory.mktemp("tiny") / "game.json"
    players = [{"name": "Ada"}, {"name": "Bo"}]
    position = {"bank": "Coin", "current_player_index": 1, "players": players}
    game = croupier.loads(TINY).from_position(position, seed=3)
    game.play("wait")
    game.save(path)
    return json.loads(path.read_text())


# The samples are files that must open like this for ever. Never write them anew.


def test_the_llama_sample():
    game = croupier.resume(SAMPLES / "llama.save.json")
    assert game.players == (Player("Ника"), Player("Zoë", "random"), Player("Sam"))
    assert (game.seed, game.options["losing_score"], len(game.history)) == (11, 30, 18)
    assert (game.seat, texts(game.moves())) == (2, ["play 3", "draw", "quit"])
    assert [player.score for player in game.view(None).players] == [9, 0, 9]
    assert ["".join(sorted(hand(game, seat))) for seat in range(3)] == ["12245L", "12445", "12366L"]


def test_the_sample_inside_a_chain_of_nopes():
    game = croupier.resume(SAMPLES / "kittens_nope_chain.save.json")
    pending = [(action.seat, action.name) for action in game.view(None).pending]
    assert pending == [(0, "five"), (1, "react"), (0, "react")]
    assert (game.seat, texts(game.moves())) == (1, ["pass", "react Nope"])
    assert sorted(hand(game, 0)) == ["Favor", "Nope"]
    while game.view(None).window:
        game.play("pass")
    assert (game.seat, {move.action for move in game.moves()}) == (0, {"prize"})


def test_the_sample_that_starts_from_a_position():
    game = croupier.resume(SAMPLES / "llama_from_position.save.json")
    assert texts(move for _, move in game.history) == ["play 5", "play 6"]
    assert [player.score for player in game.view(None).players] == [12 + 1 + 10, 7]
    assert (game.seat, "".join(sorted(hand(game, 1)))) == (1, "12445L")
    assert game.rewind(0).position() == json.loads((SAMPLES / "llama.position.json").read_bytes())


def test_the_sample_with_a_library_and_an_answer_held_back():
    game = croupier.resume(SAMPLES / "sealed_answers.save.json")
    assert (game.seats, texts(game.moves(seat=1))) == ((0, 1), ["bid 0", "bid 1"])
    game.play("bid 1", seat=1)
    game.play("bid 2")
    assert game.result.scores == (0, 1, 1)


class Dice:
    """The generator as docs/programming/formats.md gives it."""

    def __init__(self, seed):
        self.state = seed % 2**64

    def word(self):
        z = self.state = (self.state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    def pick(self, count):
        return 0 if count == 1 else self.word() * count >> 64

    def shuffle(self, row):
        for count in range(len(row), 1, -1):
            picked = self.pick(count)
            row[picked], row[count - 1] = row[count - 1], row[picked]


def test_the_specified_generator_is_splitmix64():
    dice = Dice(0)
    assert [dice.word(), dice.word()] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@pytest.mark.parametrize("seed", [0, 1, -5, 2**63, 2**64 - 1])
def test_a_deal_follows_from_the_specification(seed):
    deck = [label for label in reversed("123456L") for _ in range(8)]
    Dice(seed).shuffle(deck)
    hands = [" ".join(deck.pop() for _ in range(6)) for _ in range(3)]
    position = LLAMA.new_game(3, seed=seed).position()
    assert [player["hand"] for player in position["players"]] == hands
    assert (position["top"], position["deck"]) == (deck.pop(), " ".join(deck))


CHANCES = """game "Chances"
players 1
cards N "{n}" for n in 1..9
zone bag: seen by all
zone row: ordered, seen by all
var rolled = 0
action wait: nothing
phase main:
    move 6 cards from box to bag
    shuffle bag
    roll sure in 4..4
    roll die in 11..16
    rolled = die
    pick one in bag: move one to row
    move bag to row
    pick two in row: move two under row
    pick three in row where three.n > 0: move three to row at 1
    turns: choose wait
winner: highest me.score
"""


@pytest.mark.parametrize("seed", range(8))
def test_picks_rolls_and_moves_follow_from_the_specification(seed):
    dice, box = Dice(seed), list("123456789")
    bag = [box.pop(dice.pick(len(box))) for _ in range(6)]
    assert dice.pick(1) == 0
    rolled = 11 + dice.pick(6)
    row = [bag.pop(dice.pick(6))]
    row += sorted(bag)
    row.insert(0, row.pop(dice.pick(6)))
    third = row.pop(5 - dice.pick(6))
    row.insert(len(row) - 1, third)
    position = croupier.loads(CHANCES).new_game(seed=seed).position()
    assert (position["rolled"], position["row"]) == (rolled, " ".join(row))


def test_answers_to_chance_are_saved(tmp_path):
    game = croupier.loads(CHANCES).new_game(chance="ask")
    for _ in range(8):
        game.play(game.chances()[-1][0])
    game.save(tmp_path / "game.json")
    resumed = croupier.resume(tmp_path / "game.json")
    assert (resumed.history, resumed.chances()) == (game.history, game.chances())


@pytest.mark.parametrize(
    "name", ["llama", "llama.rules", "", ".", "..", "a.b.c", "/secret/x", "e\u0301", "\0", "\udc80"]
)
def test_a_text_of_any_name_is_saved_and_resumed(name, tmp_path):
    rules = croupier.loads('game "More"\nextends "llama"\nplayers 2..7\n', name=name)
    game = rules.new_game(7, seed=1)
    for _ in range(2):
        game.play("draw")
        game.save(tmp_path / "game.json")
        before, game = game, croupier.resume(tmp_path / "game.json")
        assert game.position() == before.position()
        assert "ru" in book_of(game.rules).languages
    assert "secret" not in (tmp_path / "game.json").read_text(encoding="utf-8")


def test_moves_that_read_alike_are_saved_apart(tmp_path):
    cards = 'card A\ncard C\ncard X "A B"\ncard Y "B C"\n'
    start = croupier.loads(
        cards + TINY.replace("wait:", "wait(a in kinds, b in kinds):")
    ).new_game()
    with pytest.raises(croupier.AmbiguousMove):
        start.parse("wait A B C")
    game = start.copy()
    for move in start.moves():
        game.play(move)
    game.save(tmp_path / "game.json")
    assert croupier.resume(tmp_path / "game.json").history == game.history


def test_a_kind_of_player_as_people_type_it(tiny_save, tmp_path):
    players = [{"name": "Ada", "kind": " HUMAN "}, {"name": "Bo", "kind": "MyBot"}]
    game = croupier.resume(written(tmp_path, {**tiny_save, "players": players}))
    assert [player.kind for player in game.players] == ["human", "MyBot"]


def test_a_save_holds_no_path_and_needs_no_other_file(tmp_path):
    (tmp_path / "tiny.rules").write_text(TINY)
    (tmp_path / "tiny.es.toml").write_text("format = 1\n")
    (tmp_path / "tiny.de.toml").write_bytes(b"# gr\xfcn\n")
    (tmp_path / "more.rules").write_text('game "More"\nextends "tiny"\n')
    croupier.load(tmp_path / "more.rules").new_game().save(tmp_path / "game.json")
    text = (tmp_path / "game.json").read_text()
    assert tmp_path.name not in text
    assert set(json.loads(text)["files"]) == {"tiny.rules", "more.rules", "tiny.es.toml"}
    (tmp_path / "tiny.rules").unlink()
    assert croupier.resume(tmp_path / "game.json").rules.title == "More"


@pytest.mark.parametrize("extended", ["tiny", "llama"])
def test_a_save_reaches_no_other_ruleset(extended, tiny_save, tmp_path):
    (tmp_path / "tiny.rules").write_text(TINY)
    files = {"rules.rules": f'game "More"\nextends "{extended}"\n'}
    with pytest.raises(DataError, match=f"no ruleset called `{extended}`"):
        croupier.resume(written(tmp_path, {**tiny_save, "files": files}))


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("error", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_whole(step, error, tmp_path, monkeypatch):
    def fail(*_):
        raise error

    path = tmp_path / "game.json"
    path.write_text("old")
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(DataError if isinstance(error, OSError) else KeyboardInterrupt):
        LLAMA.new_game().save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.parametrize("name", [".", "missing/game.json", "a\0b", "x" * 5000, "loop/game.json"])
def test_a_place_that_cannot_be_written(name, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(DataError, match="cannot be written"):
        LLAMA.new_game().save(tmp_path / name)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3, "new": 0}, "has format 3"),
        ({"format": True}, "`format`: this must be a whole number, not true"),
        ({"sead": 1}, 'no key "sead" here; did you mean `seed`'),
        ({"seed": "3"}, '`seed`: this must be a whole number .*, not "3"'),
        ({"chance": "luck"}, "`chance`: this must be one of seed, ask"),
        ({"moves": ["wait", 5]}, r"`moves\[1\]`: this must be text"),
        ({"moves": ["wait", "wiat"]}, r"`moves\[1\]`: `wiat` cannot be played: .*`wait`"),
        ({"moves": ["wait"] * 200_001}, "`moves`: a save has at most 200,000"),
        ({"players": []}, "`players`: Tiny is for 2 players, not 0"),
        ({"players": [{"name": "A"}] * 2}, r'`players\[0\]`: the key "kind" is missing'),
        ({"options": []}, "`options`: this must be an object"),
        ({"options": {"goal": 10}}, "`options`: `goal` cannot be `10`"),
        ({"rules": ["other"]}, r"`rules\[0\]`: this must be a ruleset that `files` holds"),
        ({"files": {"../rules.rules": TINY}}, "`files`: .* is not the plain name"),
        ({"files": {"rules.rules": "game"}}, "`files`: the rules have errors\nrules.rules:1"),
        ({"position": {"players": []}}, '`position`: the key "current_player_index" is missing'),
    ],
)
def test_a_broken_save_names_file_place_and_cause(change, message, tiny_save, tmp_path):
    with pytest.raises(DataError, match=f"game.json: .*{message}"):
        croupier.resume(written(tmp_path, {**tiny_save, **change}))


def places(value, route=()):
    yield route
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*route, key))


@settings(max_examples=15)
@given(data=st.data())
def test_any_value_anywhere_opens_or_is_refused(data, tiny_save, tmp_path_factory):
    route, folder = data.draw(st.sampled_from([*places(tiny_save)])), tmp_path_factory.mktemp("m")
    for value in ODD:
        holder = {"save": copy.deepcopy(tiny_save)}
        *steps, last = "save", *route
        inner = holder
        for step in steps:
            inner = inner[step]
        inner[last] = value
        try:
            assert texts(croupier.resume(written(folder, holder["save"])).moves()) == ["wait"]
        except DataError as error:
            assert str(error).startswith(str(folder / "game.json"))
            assert str(error).replace("\n", "").isprintable()


def test_a_save_and_a_position_are_told_apart(tiny_save):
    with pytest.raises(DataError, match="not a save, but a position"):
        croupier.resume(SAMPLES / "llama.position.json")
    with pytest.raises(DataError, match="not a position but a save"):
        LLAMA.from_position(tiny_save)


def test_a_save_opened_beside_rules_keeps_its_own(tiny_save, tmp_path):
    path = written(tmp_path, tiny_save)
    with pytest.raises(DataError, match="a game of Tiny, not Llama"):
        open_game(path, LLAMA)
    changed = croupier.loads(TINY.replace("= 3", "= 4"))
    game = open_game(path, changed, players=[Player("X"), Player("Y", "random")])
    assert (game.options, game.players[1].name) == ({"goal": 3}, "Y")
    assert "the rules differ" in game.warnings[0]
    for wrong in {"seed": 4}, {"options": {"goal": 4}}, {"players": [Player("X")]}, {"players": 3}:
        with pytest.raises(UsageError):
            open_game(path, changed, **wrong)


def test_the_sample_with_picks():
    game = croupier.resume(SAMPLES / "kuhn_picks.save.json")
    assert (texts(move for _, move in game.history), game.seat) == (["bet"], 1)
    assert (hand(game, 0), hand(game, 1)) == (["Queen"], ["Jack"])
