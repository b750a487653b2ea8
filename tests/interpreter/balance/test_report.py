"""Balance reports: `croupier simulate` with bots, comparisons, faults, pages and clusters."""

import json
import os
import signal
import subprocess
import sys
import time
from html.parser import HTMLParser
from pathlib import Path

import pytest
from typer.testing import CliRunner

import croupier
from croupier.cli import app

from ...sweeps import sweep
from .commands import holds, report, run

# The player who starts takes the prize or gives it away, and the other can only nod.
PRIZE = """game "Prize"
players 2
option prize: 0..9 = 4
option unused: 0..1 = 0
card Gem: 1 copies
each player:
    zone hand: seen by all
action grab(card in me.hand): score me "loot": prize
action decline: score next(me) "gifts": prize
action nod: end game
phase dealing:
    move all cards to player 0's hand
phase playing:
    turns:
        if turns_played == 0: choose grab, decline
        else: choose nod
winner: highest me.score
"""
# One second move in ten fails.
RISKY = """game "Risky"
players 2
var digit: 0..8
action go(n in 0..9):
    if turns_played == 1: digit = n
phase playing:
    turns until turns_played == 2: choose go
winner: highest me.score
"""
BOTS = """
import os, signal
class Greedy:
    def choose(self, handle):
        return handle.moves()[0]
class Broken:
    def choose(self, handle):
        return "fly"
class Impatient(Greedy):
    calls = 0
    def choose(self, handle):
        self.calls += 1
        if self.calls == 500:
            os.kill(os.getpid(), signal.SIGINT)
        return super().choose(handle)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"prize.rules": PRIZE, "risky.rules": RISKY, "own.py": BOTS}.items():
        Path(name).write_text(text, encoding="utf-8")


def test_bots_take_each_seat_equally_often():
    found = report(
        "prize.rules --games 100 --bot a=own.py:Greedy --bot b=own.py:Greedy --seats a,B"
    )
    assert (found["win_rate"], found["bot_win_rate"]) == ([1, 0], {"a": 0.5, "b": 0.5})
    # Wilson's interval for 50 of 100, as in the textbooks.
    interval = pytest.approx({"value": 0.5, "low": 0.4038, "high": 0.5962}, abs=1e-4)
    assert found["estimates"]["bot_win_rate"]["a"] == interval


def test_the_edge_of_skill():
    found = report("prize.rules --games 200 --seats mcts=8,random")["estimates"]
    # It wins whenever it starts, and half of the other games.
    assert holds(found["bot_win_rate"]["mcts=8"], 0.75)
    assert holds(found["skill_edge"]["mcts=8"], 0.5)
    assert found["skill_edge"]["mcts=8"]["low"] > 0.25
    assert "--seats mcts=50,random" in run("prize.rules --games 5")


def test_length_parts_choices_and_usage():
    found = report("prize.rules --games 400")
    estimates, first_wins = found["estimates"], found["win_rate"][0]
    assert estimates["decisions"] == {"value": 2, "low": 2, "high": 2}
    assert estimates["choices"] == {"value": 1.5, "low": 1.5, "high": 1.5}
    loot, gifts = (estimates["score_parts"][part] for part in ("loot", "gifts"))
    assert [each["value"] for each in loot] == pytest.approx([4 * first_wins, 0])
    assert [each["value"] for each in gifts] == pytest.approx([0, 4 - 4 * first_wins])
    # Scores of 0 or 4 deviate by 2, so the mean of 400 has a standard error of 0.1.
    assert loot[0]["high"] - loot[0]["low"] == pytest.approx(2 * 1.966 * 0.1, rel=0.01)
    usage = {(each["action"], each["card"]): each for each in found["usage"]}
    assert usage["grab", "Gem"]["per_game"]["value"] == first_wins
    assert usage["grab", "Gem"]["win_rate_with"]["value"] == 1
    assert usage["decline", None]["win_rate_with"]["value"] == 0
    assert usage["nod", None]["win_rate_without"]["value"] == pytest.approx(first_wins)


@pytest.mark.parametrize("name", sweep(["llama", "exploding_kittens"], quick=["llama"]))
def test_moves_are_counted_in_the_very_games_that_are_played_out(name):
    found, sampled = report(f"{name} --games 8"), report(f"{name} --games 8 --sample 3")
    moves = sum(each["per_game"]["value"] for each in found["usage"] if each["card"] is None)
    assert moves * 8 == pytest.approx(found["decisions"])
    assert (found["sampled_games"], sampled["sampled_games"]) == (8, 3)
    assert [found[key] for key in ("decisions", "mean_score")] == [
        sampled[key] for key in ("decisions", "mean_score")
    ]


@pytest.mark.soak
def test_jobs_do_not_change_what_bots_do():
    line = "kuhn_poker --games 60 --seats mcts=5,random"
    assert report(f"{line} --jobs 2") == report(line)


def test_a_comparison_tells_a_change_from_noise():
    found = report("prize.rules --games 300 --set prize=4,0")
    assert [each["options"]["prize"] for each in found["variants"]] == [4, 0]
    changes = {each["figure"]: each for each in found["differences"]}
    assert changes["shared win"]["change"]["value"] == 1
    assert not changes["shared win"]["within_noise"]
    assert changes["wins of seat 0"]["within_noise"]
    assert "beyond noise" not in run("prize.rules --games 300 --set unused=0,1")


def test_two_rulesets_are_compared():
    Path("rich.rules").write_text(PRIZE.replace("0..9 = 4", "0..9 = 9"), encoding="utf-8")
    lines = run("prize.rules rich.rules --games 300").splitlines()
    assert "rich.rules against prize.rules" in map(str.strip, lines)
    assert next(each for each in lines if "score of seat 0" in each).endswith("beyond noise")


@pytest.mark.parametrize("executor", ["python", "native"])
def test_faults_are_counted_and_saved_up_to_the_move_that_fails(executor, monkeypatch):
    if executor == "native":
        pytest.importorskip("llvmlite")
    monkeypatch.setenv("CROUPIER_EXECUTOR", executor)
    found = report("risky.rules --games 1000", 1)
    faults = found["faults"]
    assert 70 < faults["games"] < 130
    assert faults["places"] == {"risky.rules:5": faults["games"]}
    assert (found["games"], found["decisions"]) == (1000, 2 * (1000 - faults["games"]))
    assert len(faults["first"]) == len(list(Path().glob("*.save.json"))) == 10
    for fault in faults["first"]:
        game = croupier.resume(fault["file"])
        assert (len(game.history), fault["moves"], fault["move"]) == (1, 1, "go 9")
        with pytest.raises(croupier.RuleFault, match="`digit` would be 9"):
            game.play(fault["move"])
    assert CliRunner().invoke(app, ["replay", faults["first"][0]["file"]]).exit_code == 0


@pytest.mark.soak
def test_jobs_do_not_change_the_faults():
    assert report("risky.rules --games 300 --jobs 2", 1) == report("risky.rules --games 300", 1)


def test_a_report_of_nothing_but_faults():
    line = "prize.rules --games 4 --bot own=own.py:Broken --seats own,random"
    found = report(line, 1)
    assert (found["win_rate"], found["faults"]["games"]) == ([None, None], 4)
    assert "illegal move" in found["faults"]["first"][0]["message"]
    assert "4 of 4 games faulted" in run(line, 1)


def test_a_fault_before_the_first_move_gives_its_seed():
    text = RISKY.replace("phase playing:", "phase dealing: digit = digit + 9\nphase playing:")
    Path("early.rules").write_text(text, encoding="utf-8")
    assert "`croupier play --seed " in run("early.rules --games 2", 1)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_gives_the_report_so_far():
    line = "simulate prize.rules --games 9999 --bot own=own.py:Impatient --seats own,random --json"
    call = [sys.executable, "-c", "from croupier.cli import main; main()", *line.split()]
    done = subprocess.run(call, capture_output=True, text=True, timeout=60)
    found = json.loads(done.stdout)
    assert (done.returncode, found["complete"]) == (128 + signal.SIGINT, False)
    assert 0 < found["games"] < 500


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--seats human,random", "only bots"),
        ("--seats mtcs,random", "mcts"),
        ("--seats random", "for 2 players"),
        ("--seats random,random --players 3", "--seats has 2"),
        ("--set prize=1,10", "cannot be `10`"),
        ("--set prize=1,01", "with itself"),
        ("--set prize=" + "1," * 30, "at most 24"),
        ("--sample -1", "--sample"),
        ("--faults nowhere", "no folder"),
        ("--html nowhere/page.html", "--html"),
        ("--scheduler= --jobs 2", "--scheduler"),
    ],
)
def test_a_wrong_call(line, words):
    with pytest.raises(croupier.UsageError, match=words):
        run(f"prize.rules {line}")


def test_a_missing_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(croupier.UsageError, match=r'pip install "\.\[report\]"'):
        run("prize.rules --html page.html")


def test_the_page_stands_alone_and_keeps_text_as_text():
    pytest.importorskip("matplotlib")
    name = "<b>$^$猫.rules" if os.name == "posix" else "$^$猫.rules"
    text = PRIZE.replace('"Prize"', '"<script>"').replace('"loot"', '"<img src=x>"')
    Path(name).write_text(text, encoding="utf-8")
    run(f"{name} prize.rules --games 20 --html page.html")
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, attributes))
    parser.handle_data = texts.append
    parser.feed(Path("page.html").read_text(encoding="utf-8"))
    names = [tag for tag, _ in tags]
    assert names.count("svg") == 5
    assert not {"script", "img", "b", "link"} & set(names)
    links = [to for _, pairs in tags for key, to in pairs if key.endswith(("href", "src"))]
    assert all(to.startswith("#") for to in links)
    assert {"<img src=x>", "Balance of <script> and Prize", name} <= set(texts)


# The worker that makes the 150th move of this bot dies in the middle of its batch.
MORTAL = """
import os
class Mortal:
    calls = 0
    def choose(self, handle):
        self.calls += 1
        if self.calls == 150 and os.path.exists({doom!r}):
            os.remove({doom!r})
            os._exit(1)
        return handle.moves()[0]
"""


@pytest.mark.soak
def test_a_cluster_that_loses_a_worker_gives_the_same_report(tmp_path):
    distributed = pytest.importorskip("distributed")
    doom, elsewhere = tmp_path / "doom", tmp_path / "elsewhere"
    (tmp_path / "mortal.py").write_text(MORTAL.format(doom=str(doom)), encoding="utf-8")
    Path("more.rules").write_text('game "More"\nextends "prize"\n', encoding="utf-8")
    lines = {
        f"more.rules --games 600 --bot own={tmp_path}/mortal.py:Mortal --seats own,random": 0,
        "risky.rules --games 500": 1,
    }
    expected = [report(*each) for each in lines.items()]
    doom.touch()
    elsewhere.mkdir()  # from which the paths of the rules lead nowhere
    local = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
    unseen = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, scheduler_kwargs=unseen, **local) as cluster:
        address = cluster.scheduler_address
        flags = "--host 127.0.0.1 --nthreads 2 --no-nanny --no-dashboard"
        call = [sys.executable, "-m", "distributed.cli.dask_worker", address, *flags.split()]
        call += ["--dashboard-address", "127.0.0.1:0"]
        workers = [subprocess.Popen(call, cwd=elsewhere) for _ in range(2)]
        try:
            while len(cluster.scheduler.workers) < 2:
                assert [worker.poll() for worker in workers] == [None, None]
                time.sleep(0.05)
            found = [report(f"{line} --scheduler {address}", code) for line, code in lines.items()]
            assert {worker.poll() for worker in workers} == {1, None}
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert found == expected


EDITED = """
from {name}_taste import PLACE
class Picky:
    def choose(self, handle):
        return handle.moves()[{place}]
"""


@pytest.mark.soak
@pytest.mark.parametrize(("name", "source"), [("filed", "filed.py"), ("named", "named")])
def test_a_worker_plays_a_bot_as_it_is_now(name, source, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(sys, "path", [*sys.path, *[str(tmp_path)] * (name == source)])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    line = f"prize.rules --games 4 --bot own={source}:Picky --seats own,own"
    local = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
    unseen = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    local |= {"scheduler_kwargs": unseen, "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, **local) as cluster:
        # The first move takes the prize, and the last gives it away.
        for place, taste, wins in ("PLACE", 0, [1, 0]), ("PLACE", -1, [0, 1]), ("0", -1, [1, 0]):
            Path(f"{name}.py").write_text(EDITED.format(name=name, place=place))
            Path(f"{name}_taste.py").write_text(f"PLACE = {taste}")
            assert report(f"{line} --scheduler {cluster.scheduler_address}")["win_rate"] == wins
