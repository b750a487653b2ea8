"""Games with no look and no translation, as the page is told to draw them."""

import json
from itertools import combinations
from math import dist

import pytest

MARKET = """game "Market"
players 2
enum Good: silk, salt
card GoldCoin: 8 copies
board town: {towns}
each town:
    var price = 0
each player:
    zone deck: ordered, seen by nobody
    zone hand: seen by me
    zone spent: seen by all
    var coins = 0
    var cargo[Good] = [0, 2]
    var height[2..5] = 0
action rest: nothing
action climb(column in 2..5): me.height[column] += 3
phase playing:
    for p in players: move 4 GoldCoin from box to p.deck
    for it in town:
        roll n in 1..6: it.price = n
    turns until turns_played == 4:
        me.coins += 1
        move me.deck.top to me.hand
        choose rest, climb
        move me.hand to me.spent
winner: true
"""
ARMIES = """game "Armies"
players 2
enum Unit: scout, spear, tower
board field: grid 2 by 2
each field:
    var unit: Unit
    var owner: player
    var used = false
action march(start in field where start.owner == me, goal in field where goal.owner == none):
    goal.unit = start.unit
    goal.owner = me
    start.unit = none
    start.owner = none
    start.used = true
phase playing:
    a1.unit = scout
    a1.owner = player 0
    b2.unit = tower
    b2.owner = player 1
    turns until turns_played == 2: choose march
winner: true
"""
RINGS = "{0} - {1} - {2} - {3} - {0}, {4} - {5} - {6} - {7} - {4}, {0} - {4}, {2} - {6}"


@pytest.fixture
def sit(serve, tmp_path):
    def seat(towns="Ash - Birch"):
        (tmp_path / "market.rules").write_text(MARKET.format(towns=towns))
        server = serve("market.rules")
        return server.sit(server.open("human", "human", quick=True), 0)

    return seat


def welcome(seat):
    return next(it for it in map(json.loads, seat.received) if it["type"] == "welcome")


def points(seat):
    board = next(it for it in welcome(seat)["boards"] if it["shape"] == "places")
    return {it["index"][0]: at for it, at in zip(board["squares"], board["points"], strict=True)}


def test_places_that_are_named_by_column_and_row_lie_there(sit):
    at = points(sit(RINGS.format("A1", "D1", "D4", "A4", "B2", "C2", "C3", "B3")))
    assert at["A1"][0] == at["A4"][0] < at["B2"][0] < at["C3"][0] < at["D1"][0]
    assert at["A4"][1] == at["D4"][1] < at["B3"][1] < at["C2"][1] < at["A1"][1]


def test_other_places_never_overlap(sit):
    at = points(sit(RINGS.format("A1", "A2", "A3", "A4", "B1", "B2", "B3", "B4")))
    assert min(dist(*pair) for pair in combinations(at.values(), 2)) > 1.2


def test_variables_and_zones_are_drawn_as_what_they_are(sit):
    ana = sit()
    table, own = ana.state["table"], ana.state["players"][0]
    assert not table["dice"]
    assert [it["legend"] for it in table["cells"]] == ["price", "price"]
    assert [it["owner"] for it in welcome(ana)["boards"] if it["tally"]] == [0, 1]
    assert {"label": "cargo", "value": "salt\u00a02"} in own["facts"]
    assert [it["label"] for it in own["zones"] if it["held"]] == ["hand"]
    assert welcome(ana)["faces"]["GoldCoin"]["title"] == "Gold Coin"


def test_a_preview_tells_the_move_and_not_the_next_turn(sit):
    ana = sit()
    previews = ana.send(type="preview", ticket=ana.state["ticket"], path=[])["previews"]
    rest, climb = (previews[str(ana.moves[it])] for it in ("rest", "climb 4"))
    assert not rest["handles"]
    assert not any("coins" in it for it in rest["lines"])
    assert "Height 4: 0 → 3" in climb["lines"]


def test_a_player_and_a_word_on_one_square_are_one_piece(serve, tmp_path):
    (tmp_path / "armies.rules").write_text(ARMIES)
    server = serve("armies.rules")
    ana = server.sit(server.open("human", "human", quick=True), 0)
    first, second = (it["colour"] for it in ana.state["players"])
    pieces = [(it["colour"], it["sign"], it["legend"]) for it in ana.state["table"]["cells"]]
    assert pieces == [(first, "Sc", "scout"), (second, "T", "tower")]
    previews = ana.send(type="preview", ticket=ana.state["ticket"], path=[])["previews"]
    lands = previews[str(ana.moves["march a1 a2"])]["lands"]
    assert {"a2" in it for it in lands} == {True}


@pytest.mark.soak
def test_what_wins_is_shown_in_play_and_in_the_result(serve, visit, tmp_path):
    rules = MARKET.format(towns="Ash - Birch").replace("== 4", "== 1")
    rules = rules.replace("choose rest, climb", "choose rest")
    (tmp_path / "market.rules").write_text(
        rules.replace("winner: true", "define wealth = me.coins + 40\nwinner: highest wealth")
    )
    server = serve("market.rules")
    page = visit(server.page(server.open("human", "human", quick=True), 0))
    page.get_by_text("wealth: 41").wait_for()
    page.wait_for_selector("body:not(.busy, .held)")
    page.get_by_role("button", name="rest").click()
    page.get_by_role("columnheader", name="wealth").wait_for()
    assert page.locator("tr.won td").last.inner_text() == "41"
