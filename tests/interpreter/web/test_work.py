"""Costly rules and bots: they hold up no other table, and end with their own."""

import os

import pytest

from croupier.interpreter.web import thinkers, work

SLOW = """game "Slow"
players 2
action think:
    while true: nothing
action wait: nothing
phase all:
    turns: choose think, wait
winner: highest me.score
"""
BOTS = """import os, pathlib, time
class Broken:
    def choose(self, handle): raise ValueError("out of ideas")
class Clumsy:
    def choose(self, handle):
        print("hm")
        return "stumble"
class Fatal:
    def choose(self, handle): os._exit(3)
class Stuck:
    def choose(self, handle):
        name = handle.view().players[handle.seat].name
        pathlib.Path(f"{name}.{os.getpid()}.thinking").touch()
        while not pathlib.Path(f"{name}.go").exists(): time.sleep(0.01)
        return "sing"
"""


def is_running(process):
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True


def test_a_costly_move_holds_up_no_other_table_and_ends_with_its_own(
    serve, tmp_path, monkeypatch, caplog
):
    # With no limit on its steps, the move is still under way whatever else gets done.
    monkeypatch.setenv("CROUPIER_EXECUTOR", "python")
    monkeypatch.setattr("croupier.interpreter.machine.reference.BUDGET", 10**15)
    monkeypatch.setattr("croupier.interpreter.machine.reference._UNACCOUNTED", 10**15 - 1000)
    (tmp_path / "slow.rules").write_text(SLOW)
    server = serve("slow.rules")
    slow, other = (server.sit(server.open("human", "human"), 0) for _ in range(2))
    slow.connection.send(f'{{"type": "move", "ticket": 0, "id": {slow.moves["think"]}}}')
    server.until(lambda: work._costly)
    other.play("wait")
    assert [each["state"] for each in server.ask("tables")] == ["playing"] * 2
    server.ask("close", table="1")
    assert not work._costly
    assert not (tmp_path / "tables" / "1").exists()


def test_an_endless_game_of_bots_ends_with_its_table(serve, tmp_path):
    (tmp_path / "slow.rules").write_text(SLOW.replace("while true: ", ""))
    server = serve("slow.rules")
    server.sit(server.open("random", "random"), None).reach(20)
    table = server.lobby.rooms["1"].table
    server.sit(server.open("human", "human"), 0).play("wait")
    server.ask("close", table="1")
    server.until(lambda: not table._tasks)


@pytest.mark.soak
def test_the_searching_bot_takes_a_seat_and_the_player_is_told(serve, tmp_path, caplog):
    (tmp_path / "pick.rules").write_text("""game "Pick"
players 2
action take(points in 0..9): score me: points
phase all:
    turns until turns_played == 2: choose take
winner: highest me.score
""")
    server = serve("pick.rules")
    table = server.open("human", "human")
    server.sit(table, 0).play("take 8")
    room, seat = server.follow(server.page(table, 1)), server.sit(table, 1)
    server.ask("hand-over", table="1", seat=1, bot=True)
    room.until(lambda it: it["seats"][1]["bot"])
    # Which move it finds depends on how far it gets in its second.
    assert seat.reach(2)["result"] is not None
    assert "moves at random" not in caplog.text


@pytest.mark.parametrize(
    ("kind", "said"),
    [
        ("Broken", "out of ideas"),
        ("Clumsy", "divides by zero"),
        ("Fatal", "process has ended"),
    ],
)
@pytest.mark.soak
def test_a_failing_bot_stalls_nothing(kind, said, serve, cheer, tmp_path, caplog):
    (tmp_path / "own.py").write_text(BOTS)
    server = serve(cheer, bots=[f"own=own.py:{kind}"])
    assert server.sit(server.open("own", "own", "own"), None).reach(3)["result"] is not None
    assert said in caplog.text
    assert "Traceback" not in caplog.text


@pytest.mark.soak
def test_closing_a_table_stops_its_bot_and_no_other(serve, cheer, tmp_path, monkeypatch):
    def thinking(name):
        return [int(path.name.split(".")[1]) for path in tmp_path.glob(f"{name}.*.thinking")]

    monkeypatch.setattr(thinkers, "GRACE", 0)
    (tmp_path / "own.py").write_text(BOTS)
    server = serve(cheer, bots=["stuck=own.py:Stuck"])
    people = [{"kind": "human"}] * 2
    _, kept = (server.ask("open", seats=[{"kind": "stuck", "name": it}, *people]) for it in "AB")
    server.until(lambda: thinking("A") and thinking("B"))
    server.ask("close", table="1")
    server.until(lambda: not is_running(thinking("A")[0]))
    (tmp_path / "B.go").touch()
    server.sit(kept, 1).reach(1)
    assert (len(thinking("A")), len(thinking("B"))) == (1, 2)
