"""The table in real Chromium."""

import pytest

api = pytest.importorskip("playwright.sync_api")

# Clicks whatever is lit, or else a button, each time that the page asks, until there is a result.
PLAY_BY_CLICKS = """async () => {
  let onTable = 0, luck = 1;
  const any = (nodes) => nodes[(luck = (luck * 48271) % 2147483647) % nodes.length];
  const giveUp = performance.now() + 120000;
  while (!document.querySelector(".result") && performance.now() < giveUp) {
    const lit = document.querySelectorAll("main .lit:not(.picked)");
    const offers = document.querySelectorAll(".offer:not(.plain)");
    if (lit.length && (!onTable || any([0, 1, 2]))) { any(lit).click(); onTable += 1; }
    else if (offers.length) any(offers).click();
    else await new Promise((done) => setTimeout(done, 2));
  }
  return onTable;
}"""


@pytest.mark.soak
@pytest.mark.parametrize(
    ("rules", "players", "options"),
    [
        ("llama", 2, {"losing_score": 200}),
        ("exploding_kittens", 3, {}),
        ("parchis", 2, {"dice": 2}),
        ("here_kitty_kitty", 3, {}),
    ],
)
def test_a_game_is_played_to_its_end_by_clicks(serve, visit, rules, players, options):
    server = serve(rules)
    table = server.open("human", *["random"] * (players - 1), options=options)
    page = visit(server.page(table, 0))
    assert page.evaluate(PLAY_BY_CLICKS) > 0
    api.expect(page.locator(".result tr")).to_have_count(players)
    api.expect(page.locator(".result h2")).to_contain_text("win")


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
