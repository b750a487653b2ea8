"""What is compiled, where it is kept, and doing without it."""

import os
import subprocess
import sys

import pytest

import croupier
from croupier.interpreter.game.ruleset import book_of


@pytest.fixture
def cache(tmp_path, monkeypatch):
    pytest.importorskip("llvmlite")
    monkeypatch.setenv("CROUPIER_EXECUTOR", "native")
    monkeypatch.setenv("CROUPIER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def play():
    rules = croupier.load("tic_tac_toe")
    return len(rules.new_game(seed=0).moves()), book_of(rules).usual.playouts(1, range(50)).rows


def test_code_is_compiled_once(cache, monkeypatch):
    first = play()
    monkeypatch.delattr("croupier.interpreter.machine.native.jit._compile")
    assert play() == first


@pytest.mark.parametrize(
    "damage",
    [
        lambda own, other: b"",
        lambda own, other: own[: len(own) // 2],
        lambda own, other: own[:200] + bytes(100) + own[300:],
        lambda own, other: other,
    ],
    ids=["empty", "cut", "zeroed", "swapped"],
)
def test_a_damaged_file_is_replaced(cache, damage, python_runs):
    first = play()
    files = sorted(cache.iterdir())
    one, other = kept = [file.read_bytes() for file in files]
    files[0].write_bytes(damage(one, other))
    files[1].write_bytes(damage(other, one))
    assert play() == first
    assert [file.read_bytes() for file in files] == kept
    assert not python_runs


def test_a_cache_that_cannot_be_written_is_done_without(cache, python_runs):
    cache.write_text("a file, where a folder should be")
    assert play()[0] == 9
    assert not python_runs
    assert cache.read_text() == "a file, where a folder should be"


def test_an_unknown_executor_is_refused(monkeypatch):
    monkeypatch.setenv("CROUPIER_EXECUTOR", "quick")
    with pytest.raises(croupier.UsageError, match="`auto`, `native` or `python`"):
        croupier.load("pig")


@pytest.mark.parametrize(
    ("choice", "code", "words"),
    [("auto", 0, "3,000 games"), ("native", 2, "needs llvmlite")],
)
def test_without_llvmlite(choice, code, words):
    script = "import sys; sys.modules['llvmlite'] = None; from croupier.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "simulate", "kuhn_poker", "--games", "3000"],
        env=os.environ | {"CROUPIER_EXECUTOR": choice},
        capture_output=True,
        text=True,
    )
    assert done.returncode == code
    assert words in done.stdout + done.stderr


DENIED = """
import llvmlite.binding as llvm
def denied(): raise OSError(13, "cannot allocate executable memory")
llvm.check_jit_execution = denied
llvm.create_mcjit_compiler = lambda *_: os.abort()
"""
HOMELESS = """
import pwd
for name in "HOME", "XDG_CACHE_HOME", "CROUPIER_CACHE": os.environ.pop(name, None)
pwd.getpwuid = {}.__getitem__
"""
OLD = "import llvmlite; llvmlite.__version__ = '0.44.0'"


@pytest.mark.soak
@pytest.mark.parametrize(
    ("machine", "choice", "code", "words"),
    [
        (DENIED, "auto", 0, "does not allow executable memory"),
        (DENIED, "native", 2, "does not allow executable memory"),
        (OLD, "auto", 0, "llvmlite 0.44.0 is too old"),
        ("sys.modules['llvmlite.binding'] = None", "auto", 0, "llvmlite cannot be loaded"),
        (HOMELESS, "native", 0, "no home folder"),
    ],
    ids=["denied", "denied, but asked for", "old", "broken", "homeless"],
)
def test_a_machine_that_falls_short_is_told_of_in_one_line(machine, choice, code, words, tmp_path):
    pytest.importorskip("llvmlite")
    pytest.importorskip("pwd")
    script = f"import os, sys\n{machine}\nfrom croupier.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "simulate", "kuhn_poker", "--games", "3000"],
        env=os.environ | {"CROUPIER_EXECUTOR": choice},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    (line,) = done.stderr.splitlines()
    assert (done.returncode, words in line, "3,000 games" in done.stdout) == (code, True, not code)
    assert list(tmp_path.iterdir()) == []


def test_a_long_move_is_not_left_to_python(cache, monkeypatch, tmp_path):
    monkeypatch.setenv("CROUPIER_EXECUTOR", "auto")
    monkeypatch.setattr("croupier.interpreter.machine.executor._COMPILE_SECONDS", 1000)
    (tmp_path / "long.rules").write_text(
        """\
game "Long"
players 1
action add(limit in [3, 300]):
    for a in 1..limit:
        for b in 1..limit where a < b and me.score == 0: total += 1
    score me: total
var total = 0
phase playing:
    turns until turns_played == 1: choose add
winner: highest me.score
"""
    )
    rules = croupier.load(tmp_path / "long.rules")
    for limit, is_compiled in (3, False), (300, True):
        game = rules.new_game(seed=0)
        game.play(f"add {limit}")
        assert game.result.scores[0] == limit * (limit - 1) // 2
        assert cache.exists() == is_compiled
