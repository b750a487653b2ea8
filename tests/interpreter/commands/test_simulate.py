"""`croupier simulate`."""

import json
import os
import signal
import subprocess
import sys
import time
import tracemalloc
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from typer.testing import CliRunner

from croupier import UsageError
from croupier.cli import app
from croupier.interpreter.commands.simulate import Request, simulate

from ...sweeps import sizes

CROUPIER = [sys.executable, "-c", "from croupier.cli import main; main()", "simulate"]

# Seats 0 and 1 share every win, and each game has one decision.
SHARED = """game "[bold]Shared"
players 3
option prize: 1..9 = 4
action stop: end game
phase playing:
    for p in players:
        if p != last(players): score p: prize
    turns: choose stop
winner: highest me.score
"""
RISKY = """game "T"
players 2
var digit: 0..999
action go(n in 0..1020): digit = n
phase playing:
    turns:
        choose go
        end game
winner: highest me.score
"""
ENDLESS = """game "T"
players 2
action wait: nothing
phase playing:
    turns: choose wait
winner: highest me.score
"""

with_workers = pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="it needs two processors")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it looks for processes in /proc")


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # where games that fault are saved

    def write(text):
        (tmp_path / "t.rules").write_text(text, encoding="utf-8")
        return str(tmp_path / "t.rules")

    return write


@pytest.fixture
def report(capsys):
    def run(rules, games=100, players=None, seed=1, options=None, jobs=1):
        simulate(Request(rules, (), games, players, seed, options or {}, jobs), as_json=True)
        found = json.loads(capsys.readouterr().out)
        assert found.pop("seconds") > 0
        return found

    return run


@pytest.fixture
def in_python(monkeypatch):
    """For a few short games, which take less time than compiling would."""
    monkeypatch.setenv("CROUPIER_EXECUTOR", "python")


def command(*arguments):
    return subprocess.run([*CROUPIER, *arguments], capture_output=True, text=True)


def test_a_shared_win_is_split(report, written):
    found = report(written(SHARED), options={"prize": "7"})
    expected = {
        "game": "[bold]Shared",
        "players": 3,
        "options": {"prize": 7},
        "seed": 1,
        "games": 100,
        "decisions": 100,
        "win_rate": [0.5, 0.5, 0],
        "mean_score": [7, 7, 0],
        "bot_win_rate": {"random": 1 / 3},
        "shared_win_rate": 1,
        "no_winner_rate": 0,
    }
    assert {key: found[key] for key in expected} == expected


def test_the_table(written):
    done = CliRunner().invoke(app, ["simulate", written(SHARED), "--seed", "5", "--set", "prize=2"])
    assert (done.exit_code, done.stderr) == (0, "")
    assert [" ".join(line.split()) for line in done.stdout.splitlines()[:10]] == [
        "[bold]Shared: 1,000 games, seed 5",
        "prize=2",
        "",
        "Wins by seat",
        "seat bot wins mean score",
        "0 random 50.0% [46.9, 53.1] 2.00 [2.00, 2.00]",
        "1 random 50.0% [46.9, 53.1] 2.00 [2.00, 2.00]",
        "2 random 0.0% [0.0, 0.4] 0.00 [0.00, 0.00]",
        "Random seats can hide an edge that good play would use: check with --seats "
        "mcts=50,mcts=50,mcts=50.",
        "For the edge of skill, run with --seats mcts=50,random,random.",
    ]


def test_an_expansion_adds_a_seat(written, in_python):
    Path("more.rules").write_text('game "More"\nextends "t"\nplayers 3..4\n', encoding="utf-8")
    arguments = [
        "simulate",
        written(SHARED),
        "--with=more.rules",
        "--players=4",
        "--games=1",
    ]
    found = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)
    assert found["win_rate"] == [1 / 3, 1 / 3, 1 / 3, 0]


@pytest.mark.soak
def test_random_tic_tac_toe_has_its_known_odds_in_bounded_memory(report):
    pytest.importorskip("llvmlite")
    report("tic_tac_toe", games=10_000)
    tracemalloc.start()
    found = report("tic_tac_toe", games=600_000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found["win_rate"] == pytest.approx([737 / 1260, 121 / 420], abs=0.003)
    assert found["no_winner_rate"] == pytest.approx(8 / 63, abs=0.003)
    assert peak < 20_000_000  # the games' rows come to over 60 MB


@pytest.mark.parametrize(
    ("executor", "jobs"),
    [("native", 1), ("python", 2), pytest.param("native", 2, marks=pytest.mark.soak)],
)
def test_one_seed_gives_one_result(executor, jobs, report, monkeypatch):
    pytest.importorskip("llvmlite")
    monkeypatch.setenv("CROUPIER_EXECUTOR", "python")
    expected = report("kuhn_poker")
    assert report("kuhn_poker", seed=2)["mean_score"] != expected["mean_score"]
    monkeypatch.setenv("CROUPIER_EXECUTOR", executor)
    assert report("kuhn_poker", jobs=jobs) == expected


def test_a_drawn_seed_is_reported(report):
    first = report("kuhn_poker", seed=None)
    assert report("kuhn_poker", seed=first["seed"]) == first


@pytest.mark.soak
@with_workers
def test_workers_compile_nothing(report, tmp_path, monkeypatch):
    pytest.importorskip("llvmlite")
    monkeypatch.setenv("CROUPIER_EXECUTOR", "native")
    monkeypatch.setenv("CROUPIER_CACHE", str(tmp_path))
    command("pig", "--games", "100")  # in a process that has compiled no kernel yet
    for file in tmp_path.iterdir():
        os.utime(file, (0, 0))
    report("pig", jobs=2)
    assert {each.stat().st_mtime for each in tmp_path.iterdir()} == {0}


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (RISKY, 4, "not in 0..999"),
        pytest.param(ENDLESS, 5, "still going on after 100,000 moves", marks=pytest.mark.soak),
    ],
    ids=["fault", "endless"],
)
def test_a_game_that_fails_gives_its_line(text, line, words, written):
    done = command(written(text), "--seed", "1", "--json")
    assert done.returncode == 1
    assert json.loads(done.stdout)["faults"]["games"] > 0
    assert f"t.rules:{line}:" in done.stderr
    assert words in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"games": 0}, "--games"),
        ({"games": 10**30}, "--games"),
        ({"jobs": 0}, "--jobs"),
        ({"players": 3}, "for 2 players"),
        ({"seed": 2**64}, "64 bits"),
        ({"options": {"targt": "5"}}, "target"),
    ],
)
def test_a_wrong_call(wrong, words, report):
    with pytest.raises(UsageError, match=words):
        report("pig", **wrong)


def living(group):
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, its_group, *_ = path.read_text().rpartition(")")[2].split()
            if state != "Z" and int(its_group) == group:
                found.append(int(path.parent.name))
    return found


@contextmanager
def long_run(jobs):
    """A run that has drawn its progress bar. It must leave no process and no traceback."""
    ours, theirs = os.openpty()
    process = subprocess.Popen(
        [*CROUPIER, "pig", "--games", str(10**12), "--jobs", str(jobs)],
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
        start_new_session=True,
    )
    os.close(theirs)
    try:
        shown = b""
        while b"Playing" not in shown:
            shown += os.read(ours, 4096)
        yield process
        for _ in range(600):
            if not living(process.pid):
                break
            time.sleep(0.05)
        assert living(process.pid) == []
        with suppress(OSError):
            while more := os.read(ours, 4096):
                shown += more
        assert b"Traceback" not in shown
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        os.close(ours)


@on_linux
@pytest.mark.parametrize("jobs", sizes(1, 2))
def test_ctrl_c_stops_everything(jobs):
    with long_run(jobs) as process:
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(30) == 130


@pytest.mark.soak
@on_linux
@with_workers
def test_workers_do_not_outlive_a_killed_parent():
    with long_run(2) as process:
        assert len(living(process.pid)) >= 3
        process.kill()


@pytest.mark.soak
@on_linux
@with_workers
def test_a_lost_worker_is_an_error():
    with long_run(2) as process:
        for child in set(living(process.pid)) - {process.pid}:
            os.kill(child, signal.SIGKILL)
        assert process.wait(30) == 1


SPINNING = """game "T"
players 2
var spins = 0
action go(n in 1..{odds}):
    while n == 1: spins += 1
    end game
phase playing:
    turns: choose go
winner: highest me.score
"""


@pytest.fixture
def spinning(written, monkeypatch, capsys):
    """Simulates a game in which one move among `odds` never ends, with few steps to use up."""
    monkeypatch.setenv("CROUPIER_EXECUTOR", "python")
    monkeypatch.setattr("croupier.interpreter.machine.reference.BUDGET", 20_000)

    def run(odds, **way):
        request = Request(written(SPINNING.format(odds=odds)), (), 90, None, 1, {}, 1, **way)
        assert not simulate(request, as_json=False)
        return capsys.readouterr()

    return run


@pytest.mark.parametrize("way", [{}, {"sample": 0}, {"seats": "mcts=1,random"}], ids=str)
def test_it_gives_up_where_every_game_runs_out_of_steps(way, spinning):
    said = spinning(1, **way)
    assert "T: 3 games" in said.out
    assert "Stopped because games run out of steps, short of 90 games." in said.out
    assert "t.rules:5:" in said.err


def test_it_goes_on_where_few_games_do(spinning):
    assert "T: 90 games" in spinning(30).out
