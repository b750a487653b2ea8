import asyncio
import json
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from croupier.interpreter.base.document import Field
from croupier.interpreter.bots import Roster
from croupier.interpreter.web.lobby import Lobby
from croupier.interpreter.web.store import Store
from croupier.interpreter.web.table import BotPool, Refused

# Stored by format 1 and never to be written anew. Ann has sung, and Cy has answered with a cheer.
STORED = Path(__file__).with_name("samples") / "format_1"
CHEER = """game "Cheer"
players 3
action sing: nothing
action cheer: score me: 1
action stumble: score me: 1 / me.score
window applause:
    after sing
    ask others
    offer cheer, stumble
phase show:
    turns until turns_played == 1: choose sing, stumble
winner: highest me.score
"""


@pytest.fixture
def cheer(tmp_path):
    (tmp_path / "cheer.rules").write_text(CHEER)
    return "cheer.rules"


def everyone(server, table):
    return [server.sit(table, seat) for seat in range(len(table["seats"]))]


def catch_up(seats, ticket):
    for seat in seats:
        seat.reach(ticket)


def test_a_seat_is_sent_the_same_whatever_it_cannot_know(serve, kittens):
    server = serve("exploding_kittens")
    tables = server.arrange(
        kittens(
            "Attack Skip", "Nope Nope SeeTheFuture", "Nope Defuse", deck="Favor Tacocat Shuffle"
        ),
        kittens(
            "Attack Skip", "Favor Tacocat SeeTheFuture", "Shuffle Skip", deck="Nope Nope Defuse"
        ),
    )
    heard = []
    for table in tables:
        seats = everyone(server, table)
        watcher = server.sit(table, None)
        for zone in "player 1's hand", "player 2's hand", "deck":
            for card in "Nope", "Favor", "Defuse":
                seats[0].send(type="why", thing=f"{card} from {zone}")
        for ticket, mover, move in (0, 0, "play Attack"), (4, 1, "play See the Future"):
            seats[mover].play(move)
            catch_up([*seats, watcher], ticket + 1)
            for seat in seats:
                seat.play("pass")
            catch_up([*seats, watcher], ticket + 4)
        seats[1].play("draw")
        catch_up([*seats, watcher], 9)
        # A confirmation and the state that follows it may overtake each other.
        heard.append([sorted(seat.received) for seat in (seats[0], watcher, seats[1])])
        links = [table["spectators"], *(seat["link"] for seat in table["seats"])]
        secrets = [*links, server.host_link.rpartition("/")[2], "seed"]
        assert not any(secret in text for secret in secrets for text in seats[0].received)
    assert heard[0][:2] == heard[1][:2]
    assert heard[0][2] != heard[1][2]


def test_a_window_outlives_the_server(serve, kittens):
    server = serve("exploding_kittens")
    (table,) = server.arrange(kittens("Attack", "Skip", "Nope"))
    seats = everyone(server, table)
    seats[0].play("play Attack")
    catch_up(seats, 1)
    seats[1].play("pass")
    server.kill()
    with (server.folder / "tables" / "1" / "journal.jsonl").open("a") as journal:
        journal.write('{"moves": ["pa')
    server.start()
    seats = everyone(server, table)
    assert [list(seat.moves) for seat in seats] == [["pass"], [], ["pass", "react Nope"]]
    seats[2].play("react Nope")
    catch_up(seats, 3)
    for seat in seats:
        seat.play("pass")
    catch_up(seats, 6)
    assert (seats[0].state["turn"], list(seats[0].moves)) == (0, ["draw"])
    server.kill()
    server.start()
    assert server.sit(table, 0).state["ticket"] == 6


def test_silence_is_a_pass(serve, kittens):
    server = serve("exploding_kittens")
    (table,) = server.arrange(kittens("Attack", "Nope"), seconds=1)
    seat = server.sit(table, 0)
    seat.play("play Attack")
    assert seat.reach(1)["window"] in [{"seconds": 1, "left": left} for left in (0, 1)]
    assert (seat.reach(3)["turn"], seat.state["window"]) == (1, None)


def test_stale_repeated_and_out_of_turn_moves_change_nothing(serve, kittens):
    server = serve("exploding_kittens")
    (table,) = server.arrange(kittens("Attack Defuse", "Skip"))
    first, second = everyone(server, table)
    attack, draw = first.moves["play Attack"], first.moves["draw"]
    for seat, ticket, move, reason in (
        (second, 0, draw, "not your move"),
        (server.sit(table, None), 0, draw, "not your move"),
        (first, 5, draw, "moved on"),
        (first, 0, 0, "no move"),
        (first, "0", draw, "did not understand"),
    ):
        assert reason in seat.send(type="move", ticket=ticket, id=move)["reason"]
    why = first.send(type="why", thing="Defuse from player 0's hand")
    assert why["reason"] == "a Defuse is used only against a Kitten"
    first.play("play Attack")
    assert "moved on" in first.send(type="move", ticket=0, id=attack)["reason"]
    first.reach(1)
    first.play("pass")
    assert "not your move" in first.send(type="move", ticket=1, id=0)["reason"]
    assert server.sit(table, 1).state["ticket"] == 1


def test_where_all_may_react_every_reaction_that_works_counts(serve, cheer):
    server = serve(cheer)
    seats = everyone(server, server.open("human", "human", "human", window_seconds=600))
    seats[0].play("sing")
    catch_up(seats, 1)
    assert 0 < seats[1].state["window"]["left"] <= 600
    reply = seats[2].send(type="move", ticket=1, id=seats[2].moves["stumble"])
    assert "cannot go on this way" in reply["reason"]
    seats[2].play("cheer")
    seats[1].play("cheer")
    assert [row["score"] for row in seats[0].reach(3)["result"]["rows"]] == [1, 1, 0]


def test_the_host_hands_a_seat_to_a_bot_and_closes_the_table(serve):
    server = serve("tic_tac_toe")
    table = server.open("human", "random")
    seat = server.sit(table, 0)
    server.ask("hand-over", table=table["name"], seat=0, bot=True)
    seat.until(lambda message: message.get("result"))
    assert [each["state"] for each in server.ask("tables")] == ["over"]
    server.ask("close", table=table["name"])
    with pytest.raises(ConnectionClosed):
        seat.until(lambda _: False)
    assert server.fetch(server.page(table, 0))[0] == 404


def test_guards(serve):
    server = serve("exploding_kittens")
    assert server.ask("choices", expansions=["Imploding Kittens"])["players"][-1] == 6
    table = server.open("human", "human")
    page = server.page(table, 0)
    assert server.fetch(f"{server.origin}/host/guess")[0] == 404
    assert server.fetch(f"{page.replace('/table/', '/host/')}/tables", b"{}")[0] == 404
    assert (
        server.fetch(f"{server.host_link}/tables", b"{}", {"Origin": "http://localhost"})[0] == 404
    )
    assert server.fetch(f"{server.host_link}/open", b" " * 20_000)[0] == 413
    for body, cause in (
        ({"seats": [{"kind": "human"}]}, "2 to 5 players"),
        ({"seats": [{"kind": "own.py:Bot"}] * 2}, "no kind of seat"),
        ({"seats": [{"kind": "human"}] * 2, "options": {"combo": "any"}}, "combos"),
        ({"seats": [{"kind": "human"}] * 2, "expansions": ["../llama"]}, "expansions[0]"),
    ):
        status, text = server.fetch(f"{server.host_link}/open", json.dumps(body).encode())
        assert (status, cause in text) == (400, True)
    odd = "null", "NaN", "1e999", "9" * 5000, '"\\ud800"', "[" * 900 + "]" * 900, '{"a": []}'
    seat = server.sit(table, 0)
    for value in odd:
        for command, body in (
            ("open", f'{{"seats": {value}}}'),
            ("open", f'{{"seats": [], "language": {value}}}'),
            ("open", f'{{"seats": [], "options": {{"combos": {value}}}}}'),
            ("hand-over", f'{{"table": "1", "seat": {value}, "bot": true}}'),
            ("close", value),
        ):
            assert server.fetch(f"{server.host_link}/{command}", body.encode())[0] == 400
        for message in value, f'{{"type": "why", "thing": {value}}}':
            seat.connection.send(message[:2000])
            assert seat.until(lambda _: True)["type"] == "refused"
    with pytest.raises(InvalidStatus):
        server.connect(page, origin="http://localhost")
    for messages, code in (["x" * 3000], 1009), (["{}"] * 1000, 1008):
        seat = server.sit(table, 0)
        with pytest.raises(ConnectionClosed) as closed:
            for message in messages:
                seat.connection.send(message)
            seat.until(lambda _: False)
        assert closed.value.rcvd.code == code
    assert server.sit(table, 0).state["ticket"] == 0


def test_a_stored_folder_opens_whatever_is_wrong_beside_it(serve, cheer, tmp_path, capfd):
    folder = shutil.copytree(STORED, tmp_path / "tables")
    stored = (folder / "1" / "table.json").read_text()
    damages = (
        ("journal.jsonl", '{"moves": ["sing"]}\n\n{"mo\n', "journal.jsonl:3: not valid JSON"),
        ("journal.jsonl", '{"seat": 0, "answer": "sing"}\n', "no window asks this seat"),
        ("start.json", "", "the file is empty"),
        ("start.json", None, "start.json: cannot be read"),
        ("table.json", stored, "in use already"),
        (
            "table.json",
            json.dumps(
                json.loads(stored) | {"names": [*"abcd"], "links": [*"abcd"], "spectators": "e"}
            ),
            "differ in their seats",
        ),
    )
    for number, (name, text, _) in enumerate(damages, 2):
        copy = shutil.copytree(folder / "1", folder / str(number))
        (copy / "table.json").write_text(stored.replace("-link", f"-{number}"))
        (copy / name).unlink() if text is None else (copy / name).write_text(text)
    server = serve(cheer)
    assert server.host_link.endswith("/host/host-link")
    *broken, table = server.ask("tables")
    assert [each["state"] for each in broken] == ["broken"] * 5
    said = capfd.readouterr().err
    assert [cause for _, _, cause in damages if cause not in said] == []
    assert "Traceback" not in said
    assert [seat["link"] for seat in table["seats"]] == ["ann-link", "bo-link", "cy-link"]
    assert [seat["bot"] for seat in table["seats"]] == [True, False, False]
    seats = everyone(server, table)
    assert [bool(seat.moves) for seat in seats] == [False, True, False]
    seats[1].play("pass")
    best = seats[1].reach(3)["result"]["rows"][0]
    assert (best["name"], best["score"]) == ("Cy", 1)

    second = subprocess.run(
        [*server.process.args, "--port", "0"], cwd=tmp_path, capture_output=True, timeout=30
    )
    assert (second.returncode, b"another server is using it" in second.stderr) == (1, True)


def test_why_names_the_seat_that_was_clicked(serve, tmp_path):
    (tmp_path / "poke.rules").write_text("""game "Poke"
players 3
action poke(target in players):
    require target != me else "not yourself"
    require target.score > 0 else "they have nothing"
action wait: nothing
phase round:
    turns until turns_played == 2: choose poke, wait
winner: highest me.score
""")
    server = serve("poke.rules")
    seats = everyone(server, server.open("human", "human", "human"))
    seats[0].play("wait")
    seats[1].reach(1)
    reasons = [seats[1].send(type="why", thing=f"player {n}")["reason"] for n in range(3)]
    assert reasons == ["they have nothing", "not yourself", "they have nothing"]


def test_failing_bots_stall_nothing_and_ctrl_c_waits_for_none(serve, cheer, tmp_path, capfd):
    (tmp_path / "own.py").write_text("""import pathlib, time
class Broken:
    def choose(self, handle): raise ValueError("out of ideas")
class Clumsy:
    def choose(self, handle): return "stumble"
class Endless:
    def choose(self, handle):
        pathlib.Path("thinking").touch()
        time.sleep(600)
""")
    server = serve(cheer)
    server.kill()
    bots = [f"--bot={name.lower()}=own.py:{name}" for name in ("Broken", "Clumsy", "Endless")]
    server.process = subprocess.Popen(
        [*server.process.args, *bots], cwd=tmp_path, stdout=subprocess.PIPE
    )
    server.process.stdout.readline()
    watcher = server.sit(server.open("clumsy", "broken", "clumsy", window_seconds=600), None)
    assert watcher.reach(3)["result"] is not None
    server.open("endless", "human", "human")
    for _ in range(1000):
        if (tmp_path / "thinking").exists():
            break
        time.sleep(0.01)
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(20) == -signal.SIGINT
    said = capfd.readouterr().err
    assert ("out of ideas" in said, "divides by zero" in said) == (True, True)
    assert "Traceback" not in said


def test_a_countdown_outlasts_a_disk_that_fails(serve, cheer, tmp_path, capfd):
    server = serve(cheer)
    seat = server.sit(server.open("human", "human", "human", window_seconds=1), 0)
    journal = tmp_path / "tables" / "1" / "journal.jsonl"
    seat.play("sing")
    away = journal.rename(tmp_path / "away")
    for _ in range(1000):
        if "cannot be written" in capfd.readouterr().err:
            break
        time.sleep(0.01)
    away.rename(journal)
    assert seat.reach(3)["result"] is not None


def test_a_closed_table_writes_nothing_into_the_next(cheer, tmp_path):
    async def play():
        pool = BotPool(Roster(), ThreadPoolExecutor(1), 0)
        lobby = Lobby(str(tmp_path / cheer), (), Store(tmp_path / "tables"), pool)
        request = Field({"seats": [{"kind": "human"}] * 3})
        link = (await lobby.open_table(request))["seats"][0]["link"]
        table, seat = await lobby.seat_of(link)
        await lobby.close_table(Field({"table": "1"}))
        await lobby.open_table(request)
        with pytest.raises(Refused, match="web_gone"):
            await table.submit(seat, 0, table.game.parse("sing").id)

    asyncio.run(play())
    assert (tmp_path / "tables" / "1" / "journal.jsonl").read_text() == ""


@pytest.mark.parametrize("left", [b"", b"\n", b'{"mov', bytes(40)])
def test_an_emptied_journal_is_a_damaged_table(left, cheer, tmp_path, caplog):
    async def states():
        store, pool = Store(tmp_path / "tables"), BotPool(Roster(), ThreadPoolExecutor(1), 0)
        lobby = Lobby(str(tmp_path / cheer), (), store, pool)
        request = Field({"seats": [{"kind": "human"}] * 3})
        link = (await lobby.open_table(request))["seats"][0]["link"]
        await lobby.open_table(request)
        table, seat = await lobby.seat_of(link)
        await table.submit(seat, 0, table.game.parse("sing").id)
        await table.close()
        journal.write_bytes(left)
        again = Lobby(str(tmp_path / cheer), (), store, pool)
        return {each["name"]: each["state"] for each in await again.summaries()}

    journal = tmp_path / "tables" / "1" / "journal.jsonl"
    assert asyncio.run(states()) == {"1": "broken", "2": "playing"}
    assert "journal.jsonl: its moves are gone" in caplog.text
    assert journal.read_bytes() == left
