"""Who is asked in a window, and when it closes. The clock moves only when a test moves it."""

from functools import partial

import pytest

ATTACK = "play Attack"
CLOSED = 4  # the ticket once three seats have been asked about the first move


@pytest.fixture
def kittens(kittens):
    """A card that a position leaves out is in the box, where everybody sees it."""
    return partial(kittens, deck="Nope ExplodingKitten Favor")


def attacked(server, table):
    seats = server.everyone(table)
    seats[0].play(ATTACK)
    return seats


def ticket_at(server, table):
    return server.sit(table, None).state["ticket"]


def test_a_windows_timing_does_not_depend_on_hands(serve, kittens):
    server = serve("exploding_kittens")
    hands = [("Skip", "Skip"), ("Nope", "Skip"), ("Skip", "Nope"), ("Nope", "Nope")] * 2
    tables = server.arrange(*(kittens("Attack", *pair) for pair in hands), quick=False)
    watchers = [server.sit(table, None) for table in tables]
    for number, (table, pair) in enumerate(zip(tables, hands, strict=True)):
        for seat, hand in zip(attacked(server, table)[1:], pair, strict=True):
            seat.reach(1)
            assert list(seat.moves) == ["pass", "react Nope"] * (hand == "Nope")
            if seat.moves and number >= 4:
                seat.play("pass")
    assert server.alarms == [3] * 8
    server.advance(2.99)
    assert {ticket_at(server, table) for table in tables} == {1}
    server.advance(0.01)
    for watcher in watchers:
        watcher.reach(CLOSED)
    assert len({tuple(watcher.received[1:]) for watcher in watchers}) == 1


@pytest.mark.parametrize("hand", ["Nope", "Skip"])
def test_anybody_may_ask_for_the_full_time_and_give_it_up(hand, serve, kittens):
    server = serve("exploding_kittens")
    (table,) = server.arrange(kittens("Attack", hand, "Skip"), seconds=20, quick=False)
    _, ben, cy = attacked(server, table)
    server.advance(1)
    ben.send(type="time", ticket=1, wanted=True)
    cy.until(lambda message: message["tempo"]["held"])
    assert (cy.state["window"], server.alarms) == ({"seconds": 20, "left": 19}, [19])
    assert not cy.state["tempo"]["holding"]
    ben.send(type="time", ticket=1, wanted=False)
    assert server.alarms == [2]
    for seat in ben, cy:
        seat.send(type="time", ticket=1, wanted=True)
    server.advance(10)
    cy.send(type="time", ticket=1, wanted=False)
    assert server.alarms == [9]
    ben.play("pass") if hand == "Nope" else ben.send(type="time", ticket=1, wanted=False)
    assert cy.reach(CLOSED)["window"] is None
    assert "moved on" in cy.send(type="time", ticket=1, wanted=True)["reason"]


def test_a_spectator_cannot_hold_a_window_up(serve, cheer):
    server = serve(cheer)
    table = server.open("human", "human", "human")
    server.sit(table, 0).play("sing")
    assert server.sit(table, None).send(type="time", ticket=1, wanted=True)["type"] == "refused"
    assert server.alarms == [3]


def test_there_is_no_beat_where_public_facts_show_that_nobody_can_react(serve, kittens):
    server = serve("exploding_kittens")
    spent = kittens("Attack", "Skip", "Skip", deck="Favor") | {"discard": "Nope " * 5}
    for table in server.arrange(spent, kittens("Attack Nope", "", ""), quick=False):
        _, ben, _ = attacked(server, table)
        ben.reach(CLOSED)
        assert not any('"window":{' in text for text in ben.received)


def test_a_quick_table_waits_only_for_who_can_react(serve, kittens):
    server = serve("exploding_kittens")
    idle, armed = server.arrange(
        *(kittens("Attack", it, "Skip") for it in ("Skip", "Nope")), seconds=20
    )
    attacked(server, idle)[2].reach(CLOSED)
    cy = attacked(server, armed)[2]
    assert (cy.reach(1)["moves"], server.alarms) == ([], [20])
    server.advance(20)
    assert cy.reach(CLOSED)["turn"] == 1


def test_one_person_has_neither_a_beat_nor_a_limit(serve, cheer):
    server = serve(cheer)
    table = server.open("random", "human", "random")
    seat = server.sit(table, 1)
    assert seat.reach(1)["window"] == {"seconds": None, "left": None}
    assert server.alarms == []
    seat.play("pass")
    assert seat.reach(3)["result"] is not None


def test_nobody_is_asked_about_their_own_card_unless_they_choose(serve, kittens):
    server = serve("exploding_kittens")
    position = kittens("Attack Nope", "Skip", "Skip")
    unasked, for_good, for_once = server.arrange(*[position] * 3, quick=False)
    assert attacked(server, unasked)[0].reach(1)["moves"] == []
    ana = attacked(server, for_once)[0]
    ana.send(type="time", ticket=1, wanted=True)
    assert list(server.sit(for_once, 0).moves) == ["pass", "react Nope"]
    server.sit(for_good, 0).send(type="own", wanted=True)
    server.kill()
    server.start()
    ana = attacked(server, for_good)[0]
    ana.reach(1)
    assert list(ana.moves) == ["pass", "react Nope"]


def game(server, tmp_path, rules):
    (tmp_path / "it.rules").write_text(
        f'game "It"\nplayers 2\n{rules}\nwinner: highest me.score\n'
        "phase all:\n    turns until turns_played == 1: choose go\n"
    )
    server = server("it.rules")
    return server, server.sit(server.open("human", "human"), 0)


@pytest.mark.parametrize(
    "window",
    ["after go\n    ask [me]", "after befall\n    ask players"],
    ids=["for them alone", "about an effect"],
)
def test_a_window_that_is_not_about_ones_own_card_asks(window, serve, tmp_path):
    rules = "effect befall: nothing\naction go: do befall\naction boost: score me: 1\n"
    _, ana = game(serve, tmp_path, f"{rules}window more:\n    {window}\n    offer boost")
    ana.play("go")
    ana.reach(1)
    assert list(ana.moves) == ["pass", "boost"]


def test_a_lone_pass_on_ones_turn_is_not_asked_for(serve, tmp_path):
    server, ana = game(serve, tmp_path, "action pass: nothing\naction go: choose pass")
    ana.play("go")
    assert ana.reach(1)["moves"] == []
    server.advance(3)
    assert ana.reach(2)["result"] is not None


@pytest.mark.soak
def test_after_a_restart_a_window_has_its_full_time(serve, kittens):
    server = serve("exploding_kittens")
    (table,) = server.arrange(kittens("Attack", "Skip", "Skip"), seconds=20, quick=False)
    attacked(server, table)
    server.kill()
    server.start()
    assert server.sit(table, 1).state["window"] == {"seconds": 20, "left": 20}
