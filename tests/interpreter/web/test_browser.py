"""Games of several kinds at the table, in real Chromium."""

import pytest

import croupier

api = pytest.importorskip("playwright.sync_api")
axe = pytest.importorskip("axe_playwright_python.sync_playwright")

TRICK = """game "Trick"
players 2
card Acorn: 2 copies
card Bell: 2 copies
zone heap: seen by nobody
each player:
    zone hand: seen by me
    zone played: seen by all, holds 1
action play(card in me.hand):
    move card to me.played
    for p in players where me == player 1: move p.played to heap
phase playing:
    move all Acorn from box to seats[0].hand
    move all Bell from box to seats[1].hand
    turns until turns_played == 4: choose play
winner: true
"""
ARCHERS = """game "Archers"
players 2
board cell: grid 4 by 4
each cell:
    var archer: player
    var burnt = false
action shoot(start in cell where start.archer == me, goal in cell, arrow in cell):
    require goal != start and arrow != goal
    start.archer = none
    goal.archer = me
    arrow.burnt = true
phase playing:
    a1.archer = player 0
    d4.archer = player 1
    turns until turns_played == 4: choose shoot
winner: true
"""
SCREENS = (320, 568), (740, 360), (1280, 800)

# To the page, a millisecond between two clicks is a second: none of them is an accident.
UNHURRIED = """
  const now = performance.now.bind(performance);
  performance.now = () => 1000 * now();
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => performance.now() });
"""
# Clicks whatever is marked, or else a button, until so many moves are made or the game is over.
PLAY_BY_CLICKS = """async (wanted) => {
  const { page } = await import("/static/table/page.js");
  const send = page.send, giveUp = Date.now() + 120000;
  let made = 0, luck = 1;
  page.send = (message) => { made += message.type === "move"; send(message); };
  const any = (nodes) => nodes[(luck = (luck * 48271) % 2147483647) % nodes.length];
  const all = (selector) => [...document.querySelectorAll(selector)];
  while (Date.now() < giveUp) {
    await new Promise((done) => setTimeout(done, 10));
    if (page.state?.result || (made >= wanted && page.decision.isOpen)) return made;
    if (!page.decision?.isOpen || page.decision.awaited) continue;
    const [direct, marked] = [all("#offers .direct"), all(".lit:not(.picked), .opener, .value")];
    any(page.decision.choice.begun && direct.length ? direct : [...direct, ...marked])?.click();
  }
  throw new Error(`stuck after ${made} moves at: ${document.querySelector("#bar").innerText}`);
}"""
# What sticks out at a side of the screen or of the table, or is too small for a finger.
MISFITS = """() => [...document.querySelectorAll("button, .viewport, .seat")].filter((it) => {
  const { left, right, height } = it.getBoundingClientRect();
  const isLow = it.matches(".offer, #hand .token") && height < 40;
  const edge = (it.closest("#table") ?? document.documentElement).getBoundingClientRect().right;
  return it.offsetParent && (left < 0 || right > edge + 1 || isLow);
}).map((it) => it.ariaLabel ?? it.textContent)"""


@pytest.fixture
def play(serve, visit):
    """The page of a person who has made some moves against random bots."""

    def page_after(rules, moves, players=None):
        server = serve(rules)
        players = players or min(max(croupier.load(rules).player_counts), 4)
        table = server.open("human", *["random"] * (players - 1), quick=True)
        page = visit(server.page(table, 0), reduced_motion="reduce")
        page.wait_for_selector("body[data-ticket]")
        page.evaluate(f"() => {{ {UNHURRIED} }}")
        page.evaluate(PLAY_BY_CLICKS, moves)
        return page

    return page_after


def violations(page):
    page.wait_for_selector("body:not(.held)")
    found = axe.Axe().run(page).response["violations"]
    return [(it["id"], node["html"]) for it in found for node in it["nodes"]]


@pytest.mark.soak
@pytest.mark.parametrize("rules", ["hearts", "liars_dice", "backgammon", "here_kitty_kitty"])
def test_a_game_can_be_played_by_clicks_and_fits_every_screen(play, rules):
    page = play(rules, 4)
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        assert not page.evaluate(MISFITS), (width, height)


@pytest.mark.soak
def test_the_table_the_guide_and_the_result_pass_an_accessibility_check(play):
    page = play("exploding_kittens", 1, players=3)
    assert not violations(page)
    page.get_by_role("button", name="How to play").dispatch_event("click")
    assert not violations(page)
    page.keyboard.press("Escape")
    page.evaluate(PLAY_BY_CLICKS, 1000)
    api.expect(page.get_by_role("dialog")).to_contain_text("How it is won")
    assert page.get_by_role("columnheader").all_inner_texts() == ["Place", "Player"]
    assert not violations(page)


@pytest.mark.soak
def test_a_trick_stays_in_view_until_the_next_is_begun(serve, visit, tmp_path):
    (tmp_path / "trick.rules").write_text(TRICK)
    server = serve("trick.rules")
    table = server.open("human", "human")
    (ana, ben), page = server.everyone(table), visit(server.page(table, None))
    page.wait_for_selector("body[data-ticket]")
    middle = page.locator("#middle [data-kind] .title")
    ana.play("play Acorn")
    ben.reach(1)
    ben.play("play Bell")
    api.expect(middle).to_have_text(["Acorn", "Bell"], timeout=20_000)
    ana.reach(2)
    ana.play("play Acorn")
    api.expect(middle).to_have_text(["Acorn"], timeout=20_000)


@pytest.mark.soak
def test_a_board_passes_an_accessibility_check(play):
    assert not violations(play("checkers", 1))


@pytest.mark.soak
def test_a_name_stays_text_and_the_keyboard_plays(serve, visit):
    server = serve("tic_tac_toe")
    seats = [{"kind": "human", "name": "<img src=x>Ana"}, {"kind": "human"}]
    link = server.page(server.ask("open", seats=seats), 0)
    page = visit(link, viewport={"width": 360, "height": 700})
    api.expect(page.locator(".own .who")).to_contain_text("<img src=x>Ana")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.wait_for_selector("body:not(.held) .target.lit").press("Enter")
    page.wait_for_timeout(400)
    page.keyboard.press("Enter")
    api.expect(page.locator("#log")).to_contain_text("marks row 1, column 1")


@pytest.mark.soak
@pytest.mark.parametrize("goal, arrow", [("b2", "c1"), ("c1", "b2"), ("b2", "a1")])
def test_the_squares_of_a_move_are_picked_in_its_order(play, tmp_path, goal, arrow):
    (tmp_path / "archers.rules").write_text(ARCHERS)
    page = play("archers.rules", 0)
    for cell in "a1", goal, arrow:
        page.locator(f'[data-zone$="{cell}"] .lit, [data-zone$="{cell}]"] .lit').click()
    page.get_by_role("button", name=f"Shoot from a1 to {goal}, arrow {arrow}").click()
    api.expect(page.locator(".legend")).to_contain_text("burnt")
