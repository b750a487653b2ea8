"""Fingers and keys at the table, in real Chromium: no move by accident, and none out of reach."""

import time

import pytest

api = pytest.importorskip("playwright.sync_api")
expect = api.expect
expect.set_options(timeout=20_000)

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
COUNT_MOVES = """() => {
  const { send } = WebSocket.prototype;
  window.moves = 0;
  WebSocket.prototype.send = function (text) {
    window.moves += JSON.parse(text).type === "move";
    send.call(this, text);
  };
}"""
# Until the previews are in, even a deliberate move waits.
PREVIEWED = """async () => {
  const { page } = await import("/static/table/page.js");
  const isIn = () => Object.keys(page.decision.choice.previews).length;
  while (!isIn()) await new Promise(requestAnimationFrame);
}"""
FIVE = "Skip Favor Attack Shuffle Tacocat"


class Phone:
    """Each touch carries its own time, so a slow machine changes nothing of what the page sees."""

    def __init__(self, page):
        self.page = page
        self._screen = page.context.new_cdp_session(page)
        page.evaluate(COUNT_MOVES)

    @property
    def moves(self):
        """How many it has sent."""
        return self.page.evaluate("window.moves")

    def spot(self, name):
        """Where that button is, once the page takes input."""
        button = self.page.get_by_role("button", name=name).first
        button.wait_for()
        self.page.wait_for_selector("body:not(.held)")
        box = button.bounding_box()
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    def touch(self, spot, at):
        time.sleep(max(at - time.time(), 0))
        for kind, points in ("touchStart", [spot]), ("touchEnd", []):
            event = {"type": kind, "touchPoints": points, "timestamp": at}
            self._screen.send("Input.dispatchTouchEvent", event)
        self.page.evaluate("new Promise(requestAnimationFrame)")
        return at

    def tap(self, name):
        """A deliberate one."""
        return self.touch(self.spot(name), time.time() + 0.4)

    def reads(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)


@pytest.fixture
def sit(serve, visit, kittens):
    """The seats of a game of Exploding Kittens with these hands. The last but `others` is on a
    phone, and those before it are sockets."""

    def seats(*hands, others=1):
        server, own = serve("exploding_kittens"), len(hands) - others - 1
        (table,) = server.arrange(kittens(*hands))
        page = visit(server.page(table, own), reduced_motion="reduce", **PHONE)
        return [*(server.sit(table, seat) for seat in range(own)), Phone(page)]

    return seats


@pytest.mark.soak
def test_a_double_tap_only_picks_a_card_up_and_a_deliberate_one_plays_it(sit):
    (ana,) = sit("Skip Defuse", "Tacocat")
    card = ana.spot("Skip, hand")
    first = ana.touch(card, time.time())
    ana.reads("#detail", "Ends one turn without a draw")
    ana.page.evaluate(PREVIEWED)
    ana.touch(card, first + 0.15)
    expect(ana.page.locator("#hand .picked")).to_have_count(1)
    assert not ana.moves
    ana.tap("Skip, hand")
    ana.reads("#log", "plays Skip")


@pytest.mark.soak
def test_a_double_tap_draws_once_where_two_draws_are_owed(sit):
    ana, ben = sit("Attack", "Tacocat", others=0)
    ana.play("play Attack")
    ben.reads("#log", "has 2 turns to take")
    button = ben.spot("Draw a card")
    ben.page.evaluate(PREVIEWED)
    first = ben.touch(button, time.time())
    ben.reads("#log", "draws Shuffle")
    assert ben.page.evaluate(
        "({x, y}) => document.elementFromPoint(x, y).closest('.offer').textContent", button
    ).startswith("Draw a card")
    ben.page.evaluate(PREVIEWED)
    ben.touch(button, first + 0.15)
    assert ben.moves == 1
    ben.tap("Draw a card")
    ben.reads("#log", "draws Favor")


@pytest.mark.soak
def test_two_nopes_at_nearly_one_moment_do_not_cancel_each_other(sit):
    ana, ben, cy = sit("Attack", "Nope", "Nope", others=0)
    ana.play("play Attack")
    ben.reach(1)
    aim = cy.spot("Say Nope!")
    first = time.time()
    ben.play("react Nope")
    cy.reads("#question", "Nope the Nope?")
    cy.touch(aim, first + 0.4)
    assert not cy.moves
    cy.tap("Let it happen")
    cy.reads("#log", "Attack is cancelled")
    expect(cy.page.get_by_role("button", name="Nope, hand")).to_be_visible()


@pytest.mark.soak
def test_a_choice_of_several_steps_can_be_backed_out_of(sit):
    (ana,) = sit(FIVE, "Defuse")
    ana.tap("Play five different cards")
    ana.reads("#steps", "five")
    ana.tap("Skip, hand")
    ana.reads("#steps", "Choose Skip")
    ana.tap("Cancel")
    expect(ana.page.locator("#hand .token")).to_have_count(5)
    assert not ana.moves
    ana.tap("draw pile")
    ana.tap("draw pile")
    ana.reads("#log", "draws Shuffle")


@pytest.mark.soak
def test_a_turn_is_played_and_the_rules_are_read_by_keyboard_alone(sit):
    (ana,) = sit("Skip Favor", "Tacocat")
    page = ana.page

    def press(key):
        page.wait_for_selector("body:not(.held)")
        page.wait_for_timeout(400 * (key == "Enter"))
        page.keyboard.press(key)

    def reach(name):
        for _ in range(20):
            press("Tab")
            focused = "document.activeElement.ariaLabel ?? document.activeElement.textContent"
            if page.evaluate(focused).startswith(name):
                return
        pytest.fail(f"Tab never reaches {name}")

    ana.spot("Draw a card")
    reach("How to play")
    press("Enter")
    ana.reads("#sheet", "Be the last player left")
    press("Escape")
    reach("Skip")
    press("Enter")
    press("Escape")
    expect(page.locator(".picked")).to_have_count(0)
    press("ArrowRight")
    press("Enter")
    reach("Ask")
    assert not ana.moves
    press("Enter")
    ana.reads("#log", "for a Favor")
