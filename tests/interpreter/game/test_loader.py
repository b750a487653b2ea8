"""Finding and reading files, and the arguments that start a game."""

import pytest

import croupier
from croupier import DataError, Player, RulesError, UsageError

BASE = """game "Base"
players 2..3
option pace: slow, Slow, rápido
card Coin "é"
action wait: nothing
phase main:
    turns: choose wait
winner: highest me.score
"""
RULES = croupier.loads(BASE)
LLAMA = croupier.load("llama")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_ruleset_as_editors_save_it(newline, encoding, tmp_path):
    path = tmp_path / "base.rules"
    path.write_text(BASE.replace("    ", "\t"), encoding=encoding, newline=newline)
    assert [str(move) for move in croupier.load(path).new_game().moves()] == ["wait"]


def test_bundled_names():
    assert croupier.load("Exploding-Kittens").title == "Exploding Kittens"
    with pytest.raises(DataError, match="did you mean `llama`"):
        croupier.load("lama")


@pytest.mark.parametrize("read", [croupier.load, croupier.resume])
def test_files_that_cannot_be_read(read, tmp_path):
    (tmp_path / "latin.x").write_bytes(b"\n\n\xe9")
    (tmp_path / "huge.x").write_bytes(b" " * 16_000_001)
    for path, message in [
        (tmp_path / "missing.x", r"missing\.x: cannot be read: no such file"),
        (tmp_path, "cannot be read: is a directory"),
        (tmp_path / "a\0.x", "cannot be read"),
        (tmp_path / "latin.x", r"latin\.x:3: this is not UTF-8"),
        (tmp_path / "huge.x", r"huge\.x: the file is larger than the limit"),
    ]:
        with pytest.raises(DataError, match=message):
            read(path)


@pytest.mark.parametrize("read", [croupier.load, croupier.resume])
@pytest.mark.parametrize("path", [None, 3, b"llama", ["llama"], ""])
def test_what_is_no_path(read, path):
    with pytest.raises(UsageError, match="file"):
        read(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "the file is empty"),
        ('{\n "a": 1 "b"}', ":2:9: not valid JSON"),
        ("\0\1\2", ":1:1: not valid JSON"),
        ('{"a": 1, "a": 2}', 'the key "a" stands twice'),
        ("[" * 30 + "]" * 30, "nested more than 20 deep"),
        ("[" * 1_000_000, "nested more than 20 deep"),
        ("9" * 100_000, "too many digits"),
        ("[" + "0," * 1_000_000 + "0]", "more than 1,000,000 values"),
        ("[]", "this is not a save"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_broken_json(text, message, tmp_path):
    (tmp_path / "game.json").write_text(text)
    with pytest.raises(DataError, match=f"game.json.*{message}"):
        croupier.resume(tmp_path / "game.json")


@pytest.mark.parametrize("text", ["", "\0\1\2", '{"format": 1}'])
def test_what_is_no_ruleset(text, tmp_path):
    (tmp_path / "odd.rules").write_text(text)
    with pytest.raises(RulesError, match=r"odd\.rules:1:"):
        croupier.load(tmp_path / "odd.rules")


@pytest.mark.parametrize("name", ["../base", "{folder}/base", "base", "link"])
def test_extends_stays_in_its_folder(name, tmp_path):
    (tmp_path / "base.rules").write_text(BASE, encoding="utf-8")
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner/link.rules").symlink_to(tmp_path / "base.rules")
    path = tmp_path / "inner/more.rules"
    path.write_text(f'game "More"\nextends "{name.format(folder=tmp_path)}"\n')
    with pytest.raises(RulesError) as caught:
        croupier.load(path)
    assert [(each.code, each.line) for each in caught.value.diagnostics] == [("bad-extends", 2)]


def test_a_text_extends_nothing_in_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "base.rules").write_text(BASE, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RulesError, match="no ruleset called `base`"):
        croupier.loads('game "More"\nextends "base"\n')


def test_options_as_text():
    given = {"losing_score": " 25 ", "play_drawn": "TRUE"}
    assert LLAMA.new_game(options=given).options.items() >= {
        ("losing_score", 25),
        ("play_drawn", True),
    }
    for typed, meant in ("RA\u0301PIDO", "rápido"), ("Slow", "Slow"), ("slow", "slow"):
        assert RULES.new_game(options={"pace": typed}).options == {"pace": meant}
    with pytest.raises(UsageError, match="it is slow, Slow or rápido"):
        RULES.new_game(options={"pace": "SLOW"})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"options": {"loosing_score": 1}}, "did you mean `losing_score`"),
        ({"options": {10**5000: 1}}, "there is no option"),
        ({"options": {"losing_score": 501}}, "cannot be `501`; it is a number from 1 to 500"),
        ({"options": {"losing_score": 10**5000}}, "a huge number"),
        ({"options": {"losing_score": "9" * 5000}}, "it is a number from"),
        ({"options": {"losing_score": True}}, "cannot be `true`"),
        ({"options": {"losing_score": [10**5000]}}, "a list"),
        ({"options": {"play_drawn": 1}}, "cannot be `1`"),
        ({"options": ["play_drawn"]}, "a mapping"),
        ({"players": 7}, "Llama is for 2 to 6 players, not 7"),
        ({"players": 10**5000}, "not a huge number"),
        ({"players": "2"}, "a number, or a list"),
        ({"players": 2.0}, "a number, or a list"),
        ({"players": ["Ada", "Bo"]}, "a number, or a list"),
        ({"players": [Player("Ada"), Player(None)]}, "1 to 100 characters"),
        ({"seed": "1"}, "a seed is a whole number"),
        ({"seed": 2**64}, "64 bits"),
        ({"chance": "luck"}, "`chance` is"),
    ],
)
def test_wrong_arguments(arguments, message):
    with pytest.raises(UsageError, match=message):
        LLAMA.new_game(**arguments)


@pytest.mark.parametrize(
    "call",
    [
        lambda game: croupier.loads(b"x"),
        lambda game: croupier.loads("x", name=5),
        lambda game: croupier.load("llama", expansions=None),
        lambda game: game.save(None),
        lambda game: game.view(10**5000),
        lambda game: game.handle(None),
    ],
)
def test_an_argument_of_the_wrong_kind_is_a_wrong_call(call):
    with pytest.raises(croupier.UsageError):
        call(croupier.load("llama").new_game())
