import json

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus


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
    assert seat.reach(1)["window"] == {"seconds": 1, "left": 1}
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


def test_where_all_may_react_every_reaction_counts(serve, tmp_path):
    (tmp_path / "cheer.rules").write_text("""game "Cheer"
players 3
action sing: nothing
action cheer: score me: 1
window applause:
    after sing
    ask others
    offer cheer
phase show:
    turns until turns_played == 1: choose sing
winner: highest me.score
""")
    server = serve("cheer.rules")
    seats = everyone(server, server.open("human", "human", "human", window_seconds=600))
    seats[0].play("sing")
    catch_up(seats, 1)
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
