"""Tables from their opening to their close: invitations, seats, the next game, and ids."""

import json
import shutil
from pathlib import Path

import pytest
from websockets.exceptions import ConnectionClosed

ME, FRIEND = {"kind": "human", "name": "Ana", "host": True}, {"kind": "human"}
RACE = """# Race: be the first to move. The others may hope.
game "Race"
players 2..4
option long_way = false    # round the lake
# How often one may trip
option trips: 0..5 = 1
option ground: grass, wet_sand
require trips < 5 or not long_way else "nobody gets round the lake like that"
action run: score me: 1
phase racing:
    turns until turns_played == 1: choose run
winner: highest me.score
"""


@pytest.fixture
def race(tmp_path):
    (tmp_path / "race.rules").write_text(RACE)
    return "race.rules"


def post(server, url, command, **body):
    status, text = server.fetch(f"{url}/{command}", json.dumps(body).encode())
    return status, json.loads(text)


def sit(server, table, **wish):
    url = f"{server.origin}/join/{table['invitation']}"
    return post(server, url, "sit", table=table["name"], **wish)[1]


def names(table):
    return [seat["name"] for seat in table["seats"]]


def test_an_id_is_never_used_again(serve, race, tmp_path):
    server = serve(race)
    first = server.open("human", "human")
    server.ask("close", table=first["name"])
    server.kill()
    server.start()
    second = server.open("human", "human")
    assert "has been closed" in server.refusal("close", table=first["name"])["error"]
    assert [each["name"] for each in server.ask("tables")] == [second["name"]]


def test_a_folder_that_kept_no_count_skips_the_ids_that_it_may_have_used(serve, cheer, tmp_path):
    shutil.copytree(Path(__file__).with_name("samples") / "format_1", tmp_path / "tables")
    assert int(serve(cheer).open("human", "human", "human")["name"]) > 100


def test_friends_take_seats_and_the_host_starts(serve, race):
    server = serve(race)
    table = server.ask("open", seats=[ME, FRIEND, FRIEND | {"name": "Cy"}, FRIEND], wait=True)
    invited = server.follow(f"{server.origin}/join/{table['invitation']}")
    ben = sit(server, table, name="  Ben ")["link"]
    assert sit(server, table, name="ben") == {
        "error": "Somebody at this table is called ben already.",
        "field": "name",
    }
    assert sit(server, table, name=" ")["field"] == "name"
    for taken in 0, 1, 9:
        assert "has been taken" in sit(server, table, seat=taken)["error"]
    assert sit(server, table, name="CY")["link"] == table["seats"][2]["link"]
    waiting = server.follow(f"{server.origin}/table/{ben}")
    assert (waiting.listing["state"], waiting.listing["seat"]) == ("waiting", 1)
    (shown,) = invited.until(lambda it: it["tables"][0]["seats"][1]["present"])["tables"]
    assert names(shown) == ["Ana", "Ben", "Cy", ""]
    secrets = [server.lobby.host_token, *(seat["link"] for seat in table["seats"])]
    assert not any(it in json.dumps([invited.listing, waiting.listing]) for it in secrets)

    assert post(server, f"{server.origin}/table/{ben}", "start", table="1")[0] == 404
    assert post(server, server.page(table, 0), "start", table="1") == (200, None)
    assert names(waiting.until(lambda it: it["state"] == "playing")) == ["Ana", "Ben", "Cy"]
    assert list(server.sit(table, 0).moves) == ["run"]
    assert "has been taken" in sit(server, table, name="Di")["error"]


def test_a_seat_whose_link_was_opened_is_not_given_out(serve, race):
    server = serve(race)
    table = server.ask("open", seats=[ME, FRIEND | {"name": "Ben"}])
    server.sit(table, 1)
    server.kill()
    server.start()
    assert "has been taken" in sit(server, table, seat=1)["error"]


def test_a_freed_seat_gets_another_link(serve, race):
    server = serve(race)
    table = server.ask("open", seats=[ME, FRIEND | {"name": "Ben"}])
    lost = server.sit(table, 1)
    server.ask("free", table="1", link=table["seats"][1]["link"])
    with pytest.raises(ConnectionClosed):
        lost.until(lambda _: False)
    assert server.fetch(server.page(table, 1))[0] == 404
    link = sit(server, table, seat=1)["link"]
    assert server.follow(f"{server.origin}/table/{link}").listing["seat"] == 1


def test_the_servers_own_invitation_shows_the_tables_that_have_room(serve, race):
    server = serve(race)
    invited = server.follow(f"{server.origin}/join/{server.lobby.invitation}")
    assert invited.listing["tables"] == []
    server.ask("open", seats=[ME, {"kind": "random"}])
    table = server.ask("open", seats=[ME, FRIEND], wait=True)
    (shown,) = invited.until(lambda it: it["tables"])["tables"]
    assert (shown["name"], shown["spectators"]) == (table["name"], None)
    other = server.ask("open", seats=[ME, FRIEND], wait=True)
    assert "has been closed" in sit(server, table | {"name": other["name"]}, name="Ben")["error"]


def test_too_few_cannot_start(serve, race):
    server = serve(race)
    server.ask("open", seats=[ME, FRIEND], wait=True)
    assert "2 to 4 players" in server.refusal("start", table="1")["error"]
    assert server.ask("tables")[0]["state"] == "waiting"


def test_people_keep_their_seats_for_the_next_game(serve, race, cheer, tmp_path):
    server = serve(race, cheer)
    table = server.ask("open", seats=[ME, FRIEND | {"name": "Ben"}], options={"trips": 3})
    ben, host = server.follow(server.page(table, 1)), server.follow(server.host_link)
    assert "not over" in server.refusal("again", table="1")["error"]
    server.sit(table, 0).play("run")
    host.until(lambda it: it["tables"][0]["state"] == "over")
    assert post(server, server.page(table, 0), "again", table="1")[0] == 200
    assert post(server, server.page(table, 0), "again", table="1")[0] == 400
    assert ben.until(lambda it: it["name"] == "2" and it["state"] == "playing")["seat"] == 1
    assert server.lobby.rooms["2"].table.game.options["trips"] == 3
    assert "closed" in server.refusal("close", table="1")["error"]

    kept = [{"kind": "human", "keep": seat["link"]} for seat in reversed(table["seats"])]
    shutil.copytree(tmp_path / "tables" / "2", tmp_path / "before")
    following = server.ask("open", game="cheer", follows="2", seats=[*kept, FRIEND], wait=True)
    assert (names(following), following["invitation"]) == (["Ben", "Ana", ""], table["invitation"])
    assert ben.until(lambda it: it["title"] == "Cheer")["seat"] == 0
    # As if the server had crashed before it deleted the earlier table.
    server.kill()
    shutil.copytree(tmp_path / "before", tmp_path / "tables" / "2")
    server.start()
    assert [each["state"] for each in server.ask("tables")] == ["waiting", "broken"]


def test_closed_is_said_only_of_a_table_that_was_closed(serve, race):
    server = serve(race)
    table = server.open("human", "human")
    server.kill()
    server.start("elsewhere")
    assert server.follow(server.page(table, 0)).listing["state"] == "missing"
    with pytest.raises(ConnectionClosed) as away:
        server.sit(table, 0)
    server.kill()
    server.start()
    seat, room = server.sit(table, 0), server.follow(server.page(table, 0))
    server.ask("close", table="1")
    room.until(lambda it: it["state"] == "closed")
    with pytest.raises(ConnectionClosed) as gone:
        seat.until(lambda _: False)
    assert (away.value.rcvd.code, gone.value.rcvd.code) == (4409, 4404)


def test_the_host_hears_of_a_fault_and_the_others_only_of_a_stall(serve, cheer, tmp_path):
    server = serve(cheer)
    table = server.open("human", "human", "human")
    host, ana = server.follow(server.host_link), server.sit(table, 0)
    ana.send(type="move", ticket=0, id=ana.moves["stumble"])
    host.until(lambda it: it["tables"][0]["state"] == "faulted")
    assert server.follow(server.page(table, 1)).listing["state"] == "playing"
    ana.play("sing")
    host.until(lambda it: it["tables"][0]["state"] == "playing")


def test_an_error_names_its_field_in_the_hosts_language(serve, race):
    server = serve(race)
    two = [ME, FRIEND]
    for body, field, cause in (
        ({"seats": [ME, FRIEND | {"name": "ANA"}]}, "seat 1", "nombre ANA"),
        ({"seats": [ME]}, "seats", "jugadores"),
        ({"seats": two, "options": {"trips": "9"}}, "option trips", "de 0 a 5"),
        ({"seats": two, "options": {"trips": 5, "long_way": True}}, "options", "like that"),
        ({"seats": two, "window_seconds": 0}, "seconds", "600"),
        ({"seats": two, "game": "chess"}, "game", "race"),
    ):
        refusal = server.refusal("open?lang=es-MX,en", **body)
        assert (refusal["field"], cause in refusal["error"]) == (field, True), refusal
    assert server.ask("tables") == []


def test_a_game_with_no_translation_is_explained_from_its_rules(serve, race):
    choices = serve(race).ask("choices")
    assert choices["about"] == "be the first to move."
    assert [(it["label"], it["help"]) for it in choices["options"]] == [
        ("long way", "round the lake"),
        ("trips", "How often one may trip"),
        ("ground", ""),
    ]
    assert [it["label"] for it in choices["options"][2]["values"]] == ["grass", "wet sand"]


@pytest.mark.soak
def test_with_no_game_named_all_are_offered_with_their_expansions(serve):
    server = serve()
    choices = server.ask("choices?lang=es", game="exploding_kittens")
    offered = {it["name"] for it in choices["games"]}
    assert {"llama", "parchis", "coup"} <= offered
    assert "imploding_kittens" not in offered
    (imploding,) = [it for it in choices["expansions"] if it["title"] == "Imploding Kittens"]
    assert "sexto jugador" in imploding["about"]
    assert imploding["adds"][-1] == "Para entre 2 y 6 jugadores."
    assert choices["options"][1]["values"][1] == {"value": "blind", "label": "se elige a ciegas"}
    assert server.ask("open", game="pig", seats=[ME, FRIEND])["title"] == "Pig"
