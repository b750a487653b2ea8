"""A table asks all the seats of a `together` at once."""

import pytest

BIDS = """game "Bids"
players 3
phase bidding:
    together for p in players:
        p chooses bid in 1..9, 2 times: score p: bid
winner: highest me.score
"""


@pytest.fixture
def server(serve, tmp_path):
    (tmp_path / "bids.rules").write_text(BIDS)
    return serve("bids.rules")


def bid(seat, points):
    ticket = seat.state["ticket"]
    move = next(id for text, id in seat.moves.items() if text.endswith(str(points)))
    assert seat.send(type="move", ticket=ticket, id=move)["type"] == "confirmed"
    seat.reach(ticket + 1)
    return move


def scores(seat):
    return {row["name"]: row["score"] for row in seat.reach(6)["result"]["rows"]}


def test_answers_come_in_any_order_and_outlive_the_server(server):
    table = server.open("human", "human", "human")
    ana, ben, cy = server.everyone(table)
    move = bid(cy, 9)
    assert "moved on" in cy.send(type="move", ticket=0, id=move)["reason"]
    bid(ben, 1)
    bid(cy, 8)
    assert (cy.moves, cy.state["awaited"]) == ({}, [0, 1])
    server.kill()
    server.start()
    ana, ben, cy = server.everyone(table)
    assert [bool(seat.moves) for seat in (ana, ben, cy)] == [True, True, False]
    first, second = list(ana.moves.values())[2:4]
    ana.send(type="move", ticket=0, id=first, then=[second])
    bid(ben, 2)
    expected = {"Player 1": 7, "Player 2": 3, "Player 3": 17}
    assert scores(cy) == expected
    server.kill()
    server.start()
    assert scores(server.sit(table, 0)) == expected


def test_nobody_is_sent_anothers_answer(server):
    heard = []
    for points in 1, 9:
        table = server.open("human", "human", "human")
        cy = server.sit(table, 2)
        for _ in range(2):
            bid(cy, points)
        ana = server.sit(table, 0)
        heard.append([*ana.received[1:], *server.sit(table, None).received[1:]])
    assert heard[0] == heard[1]


@pytest.mark.soak
def test_bots_answer_while_a_person_thinks(server):
    ana = server.sit(server.open("human", "random", "mcts"), 0)
    if ana.state["awaited"] != [0]:
        ana.until(lambda message: message["awaited"] == [0])
    bid(ana, 1)
    bid(ana, 1)
    assert scores(ana)["Player 1"] == 2
