import subprocess
import sys

import pytest

import croupier


def kittens(deck, hand, other="Attack Nope"):
    """The last card of `deck` is on top."""
    players = [{"hand": hand}, {"hand": other}]
    position = {"deck": deck, "current_player_index": 0, "players": players}
    return croupier.load("exploding_kittens").from_position(position, seed=1)


@pytest.mark.parametrize("seed", range(3))
def test_mcts_does_not_draw_a_kitten_that_it_has_seen(seed):
    game = kittens("Tacocat Cattermelon Favor ExplodingKitten", "SeeTheFuture Skip", "Tacocat")
    for move in "play See the Future", "pass", "pass":
        game.play(move)
    assert str(croupier.bot("mcts=40", seed=seed).choose(game.handle(0))) == "play Skip"


def test_mcts_chooses_alike_whatever_it_cannot_see():
    hand = "Skip Attack Shuffle Favor"
    safe = kittens("ExplodingKitten Tacocat Defuse Cattermelon", hand, "Nope Favor")
    deadly = kittens("Nope Favor Tacocat ExplodingKitten", hand, "Defuse Cattermelon")
    chosen = [
        [croupier.bot("mcts=12", seed=seed).choose(game.handle(0)) for seed in range(6)]
        for game in (safe, deadly)
    ]
    assert chosen[0] == chosen[1]
    assert len(set(chosen[0])) > 1


@pytest.mark.parametrize(
    ("marks", "best"),
    [(["1 1", "2 1", "1 2", "2 2"], "mark 1 3"), (["1 1", "2 2", "1 2"], "mark 1 3")],
)
def test_mcts_takes_a_win_and_blocks_a_loss(marks, best):
    game = croupier.load("tic_tac_toe").new_game()
    for mark in marks:
        game.play(f"mark {mark}")
    assert str(croupier.bot("mcts", seed=0).choose(game.handle(game.seat))) == best


@pytest.mark.parametrize("chance", ["seed", "ask"])
def test_a_search_by_time_leaves_the_game_as_it_was(chance):
    game = croupier.load("pig").new_game(seed=1, chance=chance, options={"target": 10})
    before = game.view(0)
    assert croupier.bot("mcts=0.02s").choose(game.handle(0)) in game.moves()
    assert (game.view(0), game.history) == (before, [])


@pytest.mark.parametrize("kind", ["mtcs", "mcts=0", "mcts=9999999", "mcts=601s", "human"])
def test_an_unknown_kind(kind):
    with pytest.raises(croupier.UsageError, match="no kind of seat"):
        croupier.bot(kind)


OWN = """
class First:
    def choose(self, handle):
        return handle.moves()[0]

class Cheat:
    def choose(self, handle):
        return "mark 9 9"

class Broken:
    def choose(self, handle):
        return 1 / 0
"""


def play(folder, *words):
    (folder / "own.py").write_text(OWN)
    command = [sys.executable, "-c", "from croupier.cli import main; main()", "play", "tic_tac_toe"]
    return subprocess.run(
        [*command, *words], cwd=folder, input="", capture_output=True, text=True, check=False
    )


def test_a_users_bot_is_seated_and_a_save_does_not_load_it(tmp_path):
    done = play(
        tmp_path, "--bot", "first=own.py:First", "--seats", "first,first", "--save", "s.json"
    )
    # Squares taken in reading order give seat 0 the rising diagonal.
    assert (done.returncode, done.stdout.split("\n")[-2]) == (0, "Bot 0 wins!")
    refused = play(tmp_path, "--load", "s.json")
    assert refused.returncode == 1
    assert "--bot" in refused.stderr


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ("own.py:Cheat", "made an illegal move"),
        ("own.py:Broken", "own.py:12: ZeroDivisionError"),
        ("own.py:Missing", "no class or object"),
        ("gone.py:First", "gone.py"),
    ],
)
def test_a_users_bot_is_blamed_plainly(tmp_path, place, cause):
    done = play(tmp_path, "--bot", f"own={place}", "--seats", "own,random")
    assert done.returncode == 1
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_a_hint(croupier, monkeypatch):
    """The clock stands still, so a busy machine cannot cut the search short."""
    for module in "game.thinking", "search.searcher":
        monkeypatch.setattr(f"croupier.interpreter.{module}.perf_counter", lambda: 0.0)
    typed = "mark 1 1", "mark 2 1", "mark 1 2", "mark 2 2", "hint"
    assert "Try: mark 1 3" in croupier("play tic_tac_toe --seats human,human --seed 1", *typed).out


BESIDE = """
from taste import PLACE

class Picky:
    def choose(self, handle):
        return handle.moves()[PLACE]
"""


def test_each_bot_imports_the_files_beside_it(tmp_path):
    for folder, place in ("one", 0), ("two", -1):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "bot.py").write_text(BESIDE)
        (tmp_path / folder / "taste.py").write_text(f"PLACE = {place}")
    bots = "--bot a=one/bot.py:Picky --bot b=two/bot.py:Picky --seats a,b --save s.json"
    assert play(tmp_path, *bots.split()).returncode == 0
    moves = [str(move) for _, move in croupier.resume(tmp_path / "s.json").history]
    assert moves == ["mark 1 1", "mark 3 3", "mark 1 2", "mark 3 2", "mark 1 3"]
