"""Games at a table: secrets, restarts, guards and damaged files."""

import json
import shutil
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from croupier.interpreter.base.errors import DataError
from croupier.interpreter.web.store import Store

# Stored by those formats and never to be written anew. In table 1 of each, Ann has sung, and Cy has
# answered with a cheer.
SAMPLES = Path(__file__).with_name("samples")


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
        quick=False,
    )
    heard = []
    for table in tables:
        seats = server.everyone(table)
        watcher = server.sit(table, None)
        for zone in "player 1's hand", "player 2's hand", "deck":
            for card in "Nope", "Favor", "Defuse":
                seats[0].send(type="why", thing=f"{card} from {zone}")
        for ticket, mover, move in (0, 0, "play Attack"), (4, 1, "play See the Future"):
            seats[mover].play(move)
            catch_up([*seats, watcher], ticket + 1)
            server.advance(3)
            catch_up([*seats, watcher], ticket + 4)
        seats[1].play("draw")
        catch_up([*seats, watcher], 9)
        # A confirmation and the state that follows it may overtake each other.
        own_id = f'"table":"{table["name"]}"'
        listeners = seats[0], watcher, seats[1]
        heard.append([sorted(it.replace(own_id, "") for it in seat.received) for seat in listeners])
        links = [table["spectators"], *(seat["link"] for seat in table["seats"])]
        secrets = [*links, server.host_link.rpartition("/")[2], "seed"]
        assert not any(secret in text for secret in secrets for text in seats[0].received)
    assert heard[0][:2] == heard[1][:2]
    assert heard[0][2] != heard[1][2]


def test_a_window_outlives_the_server(serve, kittens):
    server = serve("exploding_kittens")
    (table,) = server.arrange(kittens("Attack", "Nope", "Nope"))
    seats = server.everyone(table)
    seats[0].play("play Attack")
    catch_up(seats, 1)
    seats[1].play("pass")
    server.kill()
    with (server.folder / "tables" / "1" / "journal.jsonl").open("a") as journal:
        journal.write('{"moves": ["pa')
    server.start()
    seats = server.everyone(table)
    assert [list(seat.moves) for seat in seats] == [[], [], ["pass", "react Nope"]]
    seats[2].play("react Nope")
    catch_up(seats, 3)
    seats[1].play("pass")
    catch_up(seats, 6)
    assert (seats[0].state["turn"], list(seats[0].moves)) == (0, ["draw"])
    server.kill()
    server.start()
    assert server.sit(table, 0).state["ticket"] == 6


def test_stale_repeated_and_out_of_turn_moves_change_nothing(serve, kittens):
    server = serve("exploding_kittens")
    (table,) = server.arrange(kittens("Attack Defuse", "Nope"))
    first, second = server.everyone(table)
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
    assert "not your move" in first.send(type="move", ticket=1, id=0)["reason"]
    assert server.sit(table, 1).state["ticket"] == 1


def test_where_all_may_react_every_reaction_that_works_counts(serve, cheer):
    server = serve(cheer)
    seats = server.everyone(server.open("human", "human", "human", window_seconds=600, quick=True))
    seats[0].play("sing")
    catch_up(seats, 1)
    assert 0 < seats[1].state["window"]["left"] <= 600
    reply = seats[2].send(type="move", ticket=1, id=seats[2].moves["stumble"])
    assert "cannot go on this way" in reply["reason"]
    seats[2].play("cheer")
    seats[1].play("cheer")
    assert [row["score"] for row in seats[0].reach(3)["result"]["rows"]] == [1, 1, 0]


def test_guards(serve):
    server = serve("exploding_kittens")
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
            ("open", f'{{"seats": [{{"kind": "human", "name": [{value}]}}, {value}]}}'),
            ("code", f'{{"text": {value}}}'),
            ("close", value),
        ):
            assert server.fetch(f"{server.host_link}/{command}", body.encode())[0] == 400
        for message in (
            value,
            f'{{"type": "why", "thing": {value}}}',
            f'{{"type": "own", "wanted": {value}}}',
        ):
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


@pytest.mark.parametrize("sample", ["format_1", "format_2"])
def test_a_stored_table_plays_on_and_again(sample, serve, cheer, tmp_path):
    shutil.copytree(SAMPLES / sample, tmp_path / "tables")
    server = serve(cheer)
    assert server.host_link.endswith("/host/host-link")
    table = server.ask("tables")[-1]
    assert [seat["link"] for seat in table["seats"]] == ["ann-link", "bo-link", "cy-link"]
    assert [seat["bot"] for seat in table["seats"]] == [True, False, False]
    seats = server.everyone(table)
    assert [bool(seat.moves) for seat in seats] == [False, True, False]
    seats[1].play("pass")
    server.advance(3)
    best = seats[1].reach(3)["result"]["rows"][0]
    assert (best["name"], best["score"]) == ("Cy", 1)
    server.ask("hand-over", table="1", seat=0, bot=False)
    again = server.ask("again", table="1")
    assert [seat["link"] for seat in again["seats"]] == ["ann-link", "bo-link", "cy-link"]
    assert "sing" in server.sit(table, 0).moves


def test_a_stored_table_that_was_waiting_goes_on_waiting(serve, cheer, tmp_path):
    shutil.copytree(SAMPLES / "format_2", tmp_path / "tables")
    server = serve(cheer)
    (table,) = server.follow(f"{server.origin}/join/second-invitation").listing["tables"]
    assert [seat["name"] for seat in table["seats"]] == ["Di", "", ""]
    assert server.ask("start", table="2", bots=True)["state"] == "playing"


def test_a_stored_folder_opens_whatever_is_wrong_beside_it(serve, cheer, tmp_path, caplog):
    folder = shutil.copytree(SAMPLES / "format_1", tmp_path / "tables")
    stored = (folder / "1" / "table.json").read_text()
    damages = (
        ("journal.jsonl", '{"moves": ["sing"]}\n\n{"mo\n', "journal.jsonl:3: not valid JSON"),
        ("journal.jsonl", '{"seat": 0, "answer": "sing"}\n', "no window asks this seat"),
        ("start.json", "", "the file is empty"),
        ("start.json", None, "start.json: cannot be read"),
        ("table.json", stored, "in use already"),
        ("table.json", '{"format": 3}', "no format past 2"),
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
    *broken, table = server.ask("tables")
    assert [each["state"] for each in [*broken, table]] == ["broken"] * 7 + ["playing"]
    for (_, _, cause), each in zip(damages, reversed(broken), strict=True):
        assert cause in each["damage"]
        assert cause in caplog.text
    assert server.follow(f"{server.origin}/table/ann-2").listing["state"] == "broken"
    for each in broken:
        server.ask("close", table=each["name"])
    assert [path.parent.name for path in folder.glob("*/start.json")] == ["1"]
    with pytest.raises(DataError, match="another server is using it"):
        Store(folder)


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
    seats = server.everyone(server.open("human", "human", "human"))
    seats[0].play("wait")
    seats[1].reach(1)
    reasons = [seats[1].send(type="why", thing=f"player {n}")["reason"] for n in range(3)]
    assert reasons == ["they have nothing", "not yourself", "they have nothing"]


def test_a_countdown_outlasts_a_disk_that_fails(serve, cheer, tmp_path, caplog):
    server = serve(cheer)
    seat = server.sit(server.open("human", "human", "human"), 0)
    journal = tmp_path / "tables" / "1" / "journal.jsonl"
    seat.play("sing")
    away = journal.rename(tmp_path / "away")
    server.advance(3)
    server.until(lambda: server.alarms == [1])
    assert "cannot be written" in caplog.text
    away.rename(journal)
    server.advance(1)
    assert seat.reach(3)["result"] is not None


@pytest.mark.parametrize("left", [b"", b"\n", b'{"mov', bytes(40)])
def test_an_emptied_journal_is_a_damaged_table(left, serve, cheer, tmp_path, caplog):
    server = serve(cheer)
    played, _ = (server.open("human", "human", "human") for _ in range(2))
    server.sit(played, 0).play("sing")
    server.kill()
    (journal := tmp_path / "tables" / "1" / "journal.jsonl").write_bytes(left)
    server.start()
    assert [each["state"] for each in server.ask("tables")] == ["playing", "broken"]
    assert "journal.jsonl: its moves are gone" in caplog.text
    assert journal.read_bytes() == left


def test_scripts_have_their_own_type_whatever_the_system_says(serve, cheer, monkeypatch):
    monkeypatch.setattr("starlette.responses.guess_type", lambda _: ("text/plain", None))
    server = serve(cheer)
    for path, kind in ("host.js", "text/javascript"), ("base.css", "text/css"):
        assert server.headers(f"{server.origin}/static/{path}").get_content_type() == kind
    assert server.headers(server.host_link).get_content_type() == "text/html"


def test_a_proxy_may_write_the_host_in_any_usual_way(serve, cheer):
    server = serve(cheer)
    for origin, passed_on, status in (
        ("https://cards.test", {"Host": "cards.test"}, 200),
        ("https://cards.test", {"Host": "cards.test:443"}, 200),
        ("https://cards.test:8443", {"Host": "Cards.test"}, 200),
        ("http://cards.test", {"Host": "cards.test:80"}, 200),
        ("https://cards.test", {"X-Forwarded-Host": "cards.test"}, 200),
        ("https://cards.test", {"Host": "cards.test:8000"}, 404),
        ("https://other.test", {"Host": "cards.test"}, 404),
        ("null", {"Host": "cards.test"}, 404),
        ("null", {"Host": ":80"}, 404),
    ):
        headers = {"Origin": origin, **passed_on}
        assert server.fetch(f"{server.host_link}/tables", b"{}", headers)[0] == status, headers
