"""`serve --watch`: the designer's own table follows the files."""

import json
import os

import pytest
from websockets.exceptions import ConnectionClosed

pytest.importorskip("watchfiles")

MARKET = """game "Market"
players 2..3
use prices
cards Fruit from "fruit.csv"
zone stall: seen by all
zone sold: seen by all
action buy(card in stall):
    move card to sold
    score me: card.worth + bonus
action rest: nothing
phase opening: move all Fruit from box to stall
phase trade:
    turns until empty(stall): choose buy, rest
winner: highest me.score
"""
FRUIT = "name,worth\nApple,1\nPear,2\nPlum,3\n"


class Desk:
    """The designer's page, and the table in it."""

    def __init__(self, server):
        self.server = server
        self.page = server.follow(server.design_link)
        self.page.until(lambda it: "table" in it)
        self.ask("sit", seat=0, others="me", language="en")
        self.seat = server.sit_at(f"{server.design_link}/table")

    def post(self, command, **body):
        url = f"{self.server.design_link}/{command}"
        status, text = self.server.fetch(url, json.dumps(body).encode())
        return status, json.loads(text)

    def ask(self, command, **body):
        assert self.post(command, **body) == (200, None)

    def moved(self):
        """Waits until the socket has been welcomed anew, and gives the seat that it has now."""
        welcome = self.seat.until(lambda it: it["type"] == "welcome")
        self.seat.until(lambda it: it["type"] == "state")
        return welcome["seat"]

    def play(self, text):
        move = {"type": "move", "ticket": self.seat.state["ticket"], "id": self.seat.moves[text]}
        self.seat.connection.send(json.dumps(move))
        return self.moved()

    def edit(self, name, old, new):
        """As editors do: a new file takes the old one's place."""
        path, scratch = self.server.folder / name, self.server.folder / "scratch"
        scratch.write_text((path.read_text() if path.exists() else "").replace(old, new))
        os.replace(scratch, path)

    @property
    def scores(self):
        return [player["score"] for player in self.seat.state["players"]]


@pytest.fixture
def market(tmp_path):
    (tmp_path / "market.rules").write_text(MARKET)
    (tmp_path / "prices.rules").write_text('library "Prices"\ndefine bonus = 0\n')
    (tmp_path / "fruit.csv").write_text(FRUIT)
    return "market.rules"


@pytest.fixture
def desk(serve, market):
    desk = Desk(serve(market, watch=True))
    assert [desk.play("buy Pear"), desk.play("buy Plum")] == [1, 0]
    assert desk.scores == [2, 3]
    return desk


def test_each_kind_of_file_is_followed_and_the_game_replayed(desk):
    for name, old, new, scores in (
        ("market.rules", "card.worth", "10 * card.worth", [20, 30]),
        ("prices.rules", "= 0", "= 1", [21, 31]),
        ("fruit.csv", "Pear,2", "Pear,5", [51, 31]),
    ):
        desk.edit(name, old, new)
        desk.moved()
        assert desk.scores == scores
    desk.edit("market.en.toml", "", 'format = 1\n[names]\nrest = "snooze"\n')
    desk.moved()
    assert "snooze" in desk.seat.moves
    desk.edit("market.look.toml", "", 'format = 1\n[cards]\nApple = { icon = "Ω" }\n')
    assert "Ω" in str(desk.seat.until(lambda it: it["type"] == "welcome")["faces"])
    new = desk.server.sit(desk.server.open("human", "human"), 0)
    new.play("buy Pear")
    assert new.reach(1)["players"][0]["score"] == 51


@pytest.mark.parametrize(
    ("name", "old", "new", "place"),
    [
        ("market.rules", "+ bonus", "+ bonsu", "market.rules:9:"),
        (
            "market.rules",
            "opening: ",
            "opening:\n    score turn: 1 / count(stall)\n    ",
            "market.rules:12:",
        ),
        ("fruit.csv", "Plum,3", "Plum,3,4,5", "fruit.csv:4:"),
        ("market.en.toml", "", "format = 1\n[names\n", "market.en.toml:2:"),
    ],
)
@pytest.mark.soak
def test_an_error_shows_its_line_and_the_last_good_game_stays(desk, name, old, new, place):
    desk.edit(name, old, new)
    listing = desk.page.until(lambda it: it["errors"])
    assert place in listing["errors"][0]
    assert "last good game" in listing["news"]
    desk.ask("back")
    assert (desk.moved(), desk.scores) == (1, [2, 0])
    desk.edit(name, new, old or "format = 1\n")
    desk.page.until(lambda it: not it["errors"])


@pytest.mark.soak
def test_a_replay_stops_at_a_move_that_no_longer_holds_until_that_is_mended(desk):
    ban = '    require card.worth < 3 else "too dear"\n    move card'
    desk.edit("market.rules", "    move card", ban)
    assert (desk.moved(), desk.scores) == (1, [2, 0])
    news = desk.page.until(lambda it: it["news"])["news"]
    assert all(part in news for part in ("1 of 2 moves", "Player 2: buy Plum", "too dear"))
    desk.edit("market.rules", "< 3", "< 4")
    assert (desk.moved(), desk.scores) == (0, [2, 3])


@pytest.mark.soak
def test_a_fault_in_play_shows_its_line(desk):
    desk.edit("market.rules", "rest: nothing", "rest: score me: 1 / (me.score - 2)")
    desk.moved()
    assert desk.seat.send(type="move", ticket=0, id=desk.seat.moves["rest"])["type"] == "refused"
    assert "market.rules:10:" in desk.page.until(lambda it: it["errors"])["errors"][0]


@pytest.mark.soak
def test_the_designer_sits_anywhere_steps_back_and_deals_again(desk):
    desk.ask("sit", seat=1, others="nobody", language="en")
    assert (desk.moved(), desk.seat.moves) == (1, {})
    for scores in [2, 0], [0, 0]:
        desk.ask("back")
        assert (desk.moved(), desk.scores) == (1, scores)
    assert desk.post("back") == (400, {"error": "you have no move to take back"})
    assert desk.post("deal", players=4)[0] == 400
    desk.ask("deal", players=3)
    desk.moved()
    assert desk.scores == [0, 0, 0]
    desk.edit("market.rules", "2..3", "1")
    assert (desk.moved(), desk.scores) == (0, [0])


@pytest.mark.soak
def test_bots_play_the_other_seats_and_a_step_back_passes_over_them(desk):
    desk.ask("sit", seat=0, others="bots", language="en")
    desk.moved()
    desk.seat.play("rest")
    assert [player["score"] for player in desk.seat.reach(2)["players"]] == [2, 4]
    desk.ask("back")
    assert (desk.moved(), desk.scores) == (0, [2, 3])


@pytest.mark.soak
def test_the_moment_is_added_to_the_scenarios(desk, croupier, tmp_path):
    path = tmp_path / "market.scenarios"
    path.write_text('scenario "mine":  # kept\n    expect player 0 is asked')
    desk.ask("scenario", title='the "dear" {plum}')
    assert "line 4 of market.scenarios" in desk.page.until(lambda it: it["news"])["news"]
    assert path.read_text().startswith('scenario "mine":  # kept\n')
    assert "2 scenarios passed" in croupier("test market.rules").out
    desk.edit("fruit.csv", "Plum,3", "Plum,4")
    assert 'FAILED the "dear" {plum}' in croupier("test market.rules").out


def test_the_page_is_the_hosts_alone(desk):
    server = desk.server
    table = server.open("human", "human")
    for link in table["seats"][0]["link"], table["spectators"], table["invitation"]:
        url = f"{server.origin}/design/{link}"
        assert [server.fetch(it)[0] for it in (url, f"{url}/table")] == [404, 404]
        assert server.fetch(f"{url}/back", b"{}")[0] == 404
        for to in "feed", "table/socket":
            with pytest.raises(ConnectionClosed):
                server.connect(url, to).recv(30)
    ana = server.sit(table, 0)
    desk.edit("fruit.csv", "Pear,2", "Pear,5")
    desk.moved()
    ana.play("buy Pear")
    assert ana.reach(1)["players"][0]["score"] == 2


def test_there_is_no_such_page_without_watch(serve, market, croupier):
    server = serve(market)
    assert server.fetch(server.design_link)[0] == 404
    run = croupier("serve --watch")
    assert (run.code, "one ruleset" in run.err) == (2, True)


@pytest.mark.soak
def test_the_page_shows_a_save_and_an_error(desk, visit):
    expect = pytest.importorskip("playwright.sync_api").expect
    page = visit(desk.server.design_link)
    status = page.frame_locator("#table").locator("#title")
    expect(status).to_have_text("Market", timeout=30_000)
    desk.edit("market.rules", '"Market"', '"Bazaar"')
    expect(status).to_have_text("Bazaar", timeout=30_000)
    desk.edit("market.rules", "+ bonus", "+ <img>")
    expect(page.locator("#errors")).to_contain_text("9 |     score me: card.worth + <img>")
    page.get_by_role("button", name="Step back").click()
    expect(page.locator("#seat")).to_have_value("1")
