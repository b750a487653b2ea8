"""A host and friends, on phones in real Chromium."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from croupier.interpreter.web.addresses import names_for

api = pytest.importorskip("playwright.sync_api")
expect = api.expect
expect.set_options(timeout=20_000)
pytestmark = pytest.mark.soak

PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
MANUAL = Path(__file__).parents[3] / "docs" / "playing" / "hosting.md"
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
SPRINT = """game "Sprint"
players 2..3
option laps: 1..9 = 1    # how far it is
action run: score me: laps
phase racing:
    turns until turns_played == 1: choose run
winner: highest me.score
"""


@pytest.fixture
def sprint(tmp_path):
    (tmp_path / "sprint.rules").write_text(SPRINT)
    return "sprint.rules"


def tap(page, name):
    """As a person would: once the page takes input."""
    button = page.get_by_role("button", name=name).filter(visible=True).last
    button.wait_for()
    page.wait_for_selector("body:not(.busy, .held)")
    button.tap()


def people(*names):
    return [{"kind": "human", "name": name} for name in names]


def invite(host):
    host.get_by_label("Name in seat 1").fill("Ana")
    tap(host, "Open the table")
    host.wait_for_selector(".code path[d]")
    return host.get_by_role("textbox", name="Invitation").input_value()


def join_and_start(host, friend):
    friend.get_by_label("Your name").fill("<img src=x>Ben")
    tap(friend, "Take a seat")
    expect(friend.get_by_role("status")).to_have_text("The game starts when the host says")
    expect(host.locator(".company li").nth(1)).to_have_text("<img src=x>Benhere")
    assert host.locator("img").count() == friend.locator("img").count() == 0
    tap(host, "Start the game")
    expect(friend.locator("#question")).to_have_text("Waiting for Ana")


def test_a_stale_host_tab_closes_no_other_game(serve, sprint, visit):
    server = serve(sprint)
    server.ask("open", seats=people("Ana", "Ben"))
    stale, held, questions = visit(server.origin, **PHONE), [], []
    # As on a phone that has slept: after its first listing, the tab hears nothing.
    stale.route_web_socket(
        "**/feed",
        lambda page: page.connect_to_server().on_message(
            lambda text: held.append(text) or len(held) > 1 or page.send(text)
        ),
    )
    stale.on("dialog", lambda dialog: questions.append(dialog.message) or dialog.accept())
    stale.goto(server.host_link)
    expect(stale.locator(".advice")).to_contain_text("--share")
    server.ask("close", table="1")
    server.ask("open", seats=people("Cy", "Di"))
    tap(stale, "Close the table")
    expect(stale.locator("#table-1")).to_contain_text("That table has been closed")
    assert questions == ["Close table 1, and delete the game of Sprint between Ana and Ben?"]
    assert [(it["name"], it["state"]) for it in server.ask("tables")] == [("2", "playing")]


def test_the_form_keeps_what_was_typed_and_takes_a_double_tap_as_one(serve, sprint, visit):
    server = serve(sprint)
    host = visit(server.host_link, **PHONE, locale="es-ES")
    host.get_by_label("Nombre en el asiento 1").fill("Ana")
    host.get_by_label("Asiento 2", exact=True).select_option("random")
    host.get_by_label("Laps").fill("12")
    server.ask("open", seats=people("Cy", "Di"))
    expect(host.locator("#table-1")).to_contain_text("en juego")
    host.reload()
    tap(host, "Empezar la partida")
    beside = host.locator(".field", has=host.get_by_label("Laps"))
    expect(beside).to_contain_text(re.compile("How far it is.*no puede ser .12."))
    expect(host.get_by_label("Laps")).to_be_focused()
    host.get_by_label("Laps").fill("2")
    host.wait_for_selector("body:not(.busy)")
    host.get_by_role("button", name="Empezar la partida").dblclick(delay=75)
    expect(host.locator("#table-2")).to_contain_text("Ana")
    assert len(server.ask("tables")) == 2
    assert host.evaluate("document.documentElement.scrollWidth") <= 320


def test_a_friend_joins_through_share_and_stays_for_the_next_game(sprint, visit, tmp_path):
    if not re.fullmatch(r"[\d.]+", address := names_for("0.0.0.0")[0]):
        pytest.skip("this machine is on no network")
    command = [sys.executable, "-c", "from croupier.cli import main; main()", "serve", sprint]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--share", "--port", "0"], cwd=tmp_path, **output) as server:
        try:
            _, host_link, _, friends_link = (server.stdout.readline().strip() for _ in range(4))
            assert urlsplit(friends_link).hostname == address
            friend = visit(friends_link, **PHONE)
            host = visit(host_link.replace(address, "127.0.0.1"), **PHONE)
            assert urlsplit(invite(host)).hostname == address
            join_and_start(host, friend)
            host.goto(host.get_by_role("link", name="Go to my seat").evaluate("it => it.href"))
            tap(host, "run")
            expect(friend.locator("#sheet")).to_contain_text("you keep your seat")
            host.wait_for_selector("#sheet[open]")
            tap(host, "Play again")
            expect(friend.locator("#question")).to_have_text("Waiting for Ana")
        finally:
            server.send_signal(signal.SIGINT)
        said = server.communicate(timeout=20)[1]
    assert (
        said
        == f"Tables are kept in {tmp_path / 'sprint.tables'}: no tables found.\nCtrl-C stops.\n"
    )


@pytest.mark.skipif(NGINX is None, reason="no nginx: the manual's proxy is not tried")
def test_a_friend_joins_through_the_manuals_proxy(serve, sprint, chromium, visit, tmp_path):
    server = serve(sprint)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    for theirs, ours in (
        ("listen 443", f"listen 127.0.0.1:{port}"),
        ("http://127.0.0.1:8000", server.origin),
        ("/etc/ssl", str(tmp_path)),
    ):
        site = site.replace(theirs, ours)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log off; {scratch}\n{site} }}"
    )
    certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    certify += " -subj /CN=cards.example -keyout cards.key -out cards.pem"
    subprocess.run(certify.split(), check=True, capture_output=True)
    with subprocess.Popen([NGINX, "-p", tmp_path, "-e", "stderr", "-c", "nginx.conf"]) as proxy:
        try:
            server.until((tmp_path / "nginx.pid").exists)
            browser = chromium(f"--host-resolver-rules=MAP cards.example 127.0.0.1:{port}")
            phone = {**PHONE, "browser": browser, "ignore_https_errors": True}
            host = visit(server.host_link.replace(server.origin, "https://cards.example"), **phone)
            invitation = invite(host)
            assert invitation.startswith("https://cards.example/join/")
            expect(host.locator(".advice")).to_be_hidden()
            join_and_start(host, visit(invitation, **phone))
        finally:
            proxy.terminate()


def test_a_page_says_what_has_become_of_its_table(serve, cheer, visit):
    server = serve(cheer)
    table = server.open("human", "human", "human")
    page = visit(server.page(table, 1), **PHONE)
    expect(page.locator("#room")).to_have_text("Not connected: Player 1 and Player 3")
    server.kill()
    server.start("elsewhere")
    expect(page.locator("#room")).to_contain_text("finds no table at this link just now")
    assert "closed" not in page.locator("body").inner_text()
    page.reload()
    server.kill()
    server.start()
    expect(page.locator("#question")).to_have_text("Waiting for Player 1")
    server.ask("hand-over", table="1", seat=1, bot=True)
    expect(page.locator("#room")).to_contain_text("given your seat to a bot")
    server.ask("close", table="1")
    expect(page.locator("#room")).to_contain_text("The host has closed this table")


def test_a_beat_asks_for_no_click_and_picking_a_card_up_holds_it(serve, kittens, visit):
    server = serve("exploding_kittens")
    (table,) = server.arrange(kittens("Attack", "Nope", "Skip"), seconds=20, quick=False)
    ben, cy = (visit(server.page(table, seat), **PHONE) for seat in (1, 2))
    server.sit(table, 0).play("play Attack")
    expect(cy.locator("#bar button")).to_have_text(["Wait, I'm thinking"])
    ben.wait_for_selector("body:not(.held) #hand .lit").tap()
    expect(cy.locator("#tempo")).to_contain_text("More time has been asked for")
    tap(cy, "Wait, I'm thinking")
    server.advance(10)
    tap(cy, "Go on")
    assert server.alarms == [10]


def test_the_pages_before_a_game_are_accessible(serve, visit):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    server = serve("exploding_kittens")
    seats = [{"kind": "human", "name": "Ana", "host": True}, {"kind": "human"}, *people("Cy")]
    table = server.ask("open", seats=seats, wait=True, quick=True)
    for url, ready in (
        (server.host_link, "fieldset"),
        (f"{server.origin}/join/{table['invitation']}", ".naming"),
        (server.page(table, 0), ".company"),
        (f"{server.origin}/table/none", ".panel"),
    ):
        page = visit(url, **PHONE, bypass_csp=True)
        page.wait_for_selector(ready)
        page.evaluate("for (const it of document.querySelectorAll('details')) it.open = true")
        found = axe.run(page)
        assert found.violations_count == 0, found.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
