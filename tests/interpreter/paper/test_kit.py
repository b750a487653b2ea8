"""`croupier print`: what is in the kit, and how Chromium puts it on paper."""

import re
import shutil
from collections import Counter
from html import unescape

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
PIXELS_A_MM = 96 / 25.4

SHOP = """game "Shop </title>"
players 2..4
option extra: 0..9 = 0
require count(seats) < 4 else "too many"
cards Building from "cards.csv"
card Coin: count(seats) + extra copies
zone deck: seen by nobody
action wait: nothing
phase play:
    move all cards to deck
    turns until turns_played == 2: choose wait
winner: highest me.score
"""
LONG = "Draw a card, and then put one back. " * 40
SHEET = f"""name,copies,price,power,rare,text
Ox,7,3,3,x,Costs {{price}}.
<script>alert(1)</script>,1,0,,,<img src=x>
Donaudampfschifffahrtsgesellschaftskapitän,1,1,,,"{LONG}"
Cut,0,1,,,
"""
ROADS = """game "Roads"
players 2
board town: Ash - Birch - Cedar - Ash, Cedar - Dale
each player:
    var at: town = Ash
action go(to in neighbours(me.at)): me.at = to
phase play:
    turns until turns_played == 2: choose go
winner: highest me.score
"""


@pytest.fixture
def kit(croupier, tmp_path):
    for name, text in {"shop.rules": SHOP, "cards.csv": SHEET, "roads.rules": ROADS}.items():
        (tmp_path / name).write_text(text, "utf-8")

    def printed(arguments):
        run = croupier(f"print {arguments} --out kit.html")
        assert (run.code, run.err) == (0, "")
        return (tmp_path / "kit.html").read_text("utf-8")

    return printed


def kinds(page):
    return Counter(re.findall(r'data-kind="([^"]*)"', page))


def words(page):
    return unescape(re.sub(r"(<[^>]*>|\s)+", " ", page.partition("<body>")[2]))


def test_every_card_is_there_as_often_as_the_players_and_options_say(kit):
    page = kit("shop.rules")
    assert sorted(kinds(page).values()) == [1, 1, 3, 7]
    assert (kinds(page)["Coin"], page.count('class="sheet cards"')) == (3, 2)
    assert "Ox price 3 power 3 Costs 3. Building · rare" in words(page)
    assert kinds(kit("shop.rules --players 2 --set extra=4"))["Coin"] == 6


def test_what_users_wrote_stays_text_and_nothing_is_fetched(kit):
    page = kit("shop.rules")
    assert "<script>alert(1)</script> price 0 <img src=x>" in words(page)
    assert (page.count("<script"), page.count("</title>"), page.count("<img")) == (1, 1, 0)
    assert not re.search(r"url\(|@import|<link|href=\"[^#]", page)


def test_it_follows_the_language_and_the_expansions(kit):
    page = kit("exploding_kittens --with imploding_kittens --lang es")
    assert (kinds(page).total(), kinds(page)["ImplodingKitten"]) == (56 + 20, 1)
    assert all(it in words(page) for it in ("Para 6 jugadores", "Preparación", "Gatito Implosivo"))


@pytest.mark.parametrize(
    ("game", "squares", "sheets", "pieces", "at_start"),
    [
        pytest.param("parchis", 68 + 4 * (7 + 2), 4, 16, 8, marks=pytest.mark.soak),
        ("connect_four", 42, 1, 42, 0),
        ("hex --set size=3", 9, 1, 10, 0),
        ("roads.rules", 4, 1, 2, 2),
    ],
)
def test_boards_come_with_their_pieces(kit, game, squares, sheets, pieces, at_start):
    page = kit(game)
    found = (page.count(f'class="{it}') for it in ("square", "part", "disc"))
    assert (*found, kinds(page).total()) == (squares, sheets, at_start, pieces)


def test_a_wrong_call_overwrites_nothing(croupier, kit, tmp_path):
    assert croupier("print shop.rules --out shop.rules").code == 2
    assert "too many" in croupier("print shop.rules --players 4").err
    assert (tmp_path / "shop.rules").read_text("utf-8") == SHOP
    assert not (tmp_path / "shop.html").exists()


@pytest.mark.soak
@pytest.mark.skipif(CHROMIUM is None, reason="no chromium on PATH: browser tests skipped")
def test_in_chromium_cards_have_poker_size_words_fit_and_no_sheet_runs_over(kit, tmp_path):
    api = pytest.importorskip("playwright.sync_api")
    sizes = "all => all.map(it => it.getBoundingClientRect()).map(it => [it.width, it.height])"
    spilt = """all => all.filter(it =>
        it.scrollHeight > it.clientHeight + 1 || it.scrollWidth > it.clientWidth + 1).length"""
    with api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
        for game, sheets in ("hex", 3), ("shop.rules", 3):
            kit(game)
            page.goto((tmp_path / "kit.html").as_uri())
            for paper in "A4", "Letter":
                assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == sheets
        found = page.eval_on_selector_all(".card", sizes)
        assert {tuple(round(side / PIXELS_A_MM, 1) for side in it) for it in found} == {(63, 88)}
        assert page.eval_on_selector_all(".card, .title", spilt) == 0
