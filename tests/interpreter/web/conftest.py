"""The real server on loopback, in a thread and with a clock of the test's, and clients for it."""

import asyncio
import json
import shutil
import socket
import threading
import time
import urllib.error
import urllib.request
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

import croupier

client = pytest.importorskip("websockets.sync.client")

from croupier.interpreter.bots import Roster  # noqa: E402
from croupier.interpreter.web.app import server_for  # noqa: E402
from croupier.interpreter.web.catalogue import catalogue  # noqa: E402
from croupier.interpreter.web.lobby import Lobby  # noqa: E402
from croupier.interpreter.web.store import Store  # noqa: E402
from croupier.interpreter.web.table import House  # noqa: E402
from croupier.interpreter.web.thinkers import Thinkers  # noqa: E402
from croupier.interpreter.web.workbench import Workbench  # noqa: E402

PATIENCE = 30
# No proxy that the environment names is any use for loopback.
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
# Each window would otherwise load the address bar's own pages, which cost more than ours.
QUIET += ["--disable-gpu", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,Translate"]
CHEER = """game "Cheer"
players 3
action sing: nothing
action cheer: score me: 1
action stumble: score me: 1 / me.score
window applause:
    after sing
    ask others
    offer cheer, stumble
phase show:
    turns until turns_played == 1: choose sing, stumble
winner: highest me.score
"""


class StillClock:
    """It moves only when it is told to. `alarms` are the moments that are being waited for."""

    def __init__(self):
        self.time = 0
        self.alarms = {}

    def now(self):
        return self.time

    async def reach(self, moment):
        if moment > self.time:
            self.alarms[rung := asyncio.Event()] = moment
            try:
                await rung.wait()
            finally:
                del self.alarms[rung]

    def advance(self, seconds):
        self.time += seconds
        for rung, moment in self.alarms.items():
            if moment <= self.time:
                rung.set()


class Server:
    def __init__(self, folder, rules, stack, bots, watch):
        self.folder = folder
        self.rules = rules[0] if rules else None
        self.clock = StillClock()
        self.port = 0
        self._offers = catalogue(rules, ())
        self._bots, self._watch = bots, watch
        self._stack = stack
        self.start()

    def start(self, tables="tables"):
        listener = socket.create_server(("127.0.0.1", self.port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        self.origin = f"http://127.0.0.1:{self.port}"
        self._store = Store(self.folder / tables)
        house = House(Thinkers(Roster.loading(self._bots)), 0, self.clock)
        self.lobby = Lobby(self._offers, self._store, house)
        self.host_link = f"{self.origin}/host/{self._store.host_token}"
        self.design_link = self.host_link.replace("/host/", "/design/")
        offer, folder = next(iter(self._offers.values())), self._store.folder / "design"
        bench = Workbench(offer, folder, house) if self._watch else None
        self._server, running = server_for(self.lobby, None, bench), threading.Event()

        async def run():
            self._loop = asyncio.get_running_loop()
            running.set()
            await self._server.serve([listener])

        self._thread = threading.Thread(target=asyncio.run, args=[run()], daemon=True)
        self._thread.start()
        running.wait()

    def kill(self):
        """A server writes nothing as it stops, so on disk this is as good as a crash."""
        self._server.should_exit = True
        self._thread.join()
        self._store.release()

    def within(self, job):
        """Runs it in the server's thread."""

        async def run():
            return job()

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result(PATIENCE)

    def advance(self, seconds):
        self.within(lambda: self.clock.advance(seconds))

    @property
    def alarms(self):
        """In seconds from now."""
        return self.within(
            lambda: sorted(it - self.clock.time for it in self.clock.alarms.values())
        )

    def fetch(self, url, body=None, headers=()):
        try:
            with DIRECT.open(
                urllib.request.Request(url, body, dict(headers)), timeout=PATIENCE
            ) as it:
                return it.status, it.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def headers(self, url):
        with DIRECT.open(url, timeout=PATIENCE) as response:
            return response.headers

    def until(self, condition):
        for _ in range(100 * PATIENCE):
            if condition():
                return
            time.sleep(0.01)
        raise TimeoutError

    def ask(self, command, **body):
        status, text = self.fetch(f"{self.host_link}/{command}", json.dumps(body).encode())
        assert status == 200, text
        return json.loads(text)

    def open(self, *kinds, **settings):
        return self.ask("open", seats=[{"kind": kind} for kind in kinds], **settings)

    def refusal(self, command, **body):
        status, text = self.fetch(f"{self.host_link}/{command}", json.dumps(body).encode())
        assert status == 400, text
        return json.loads(text)

    def arrange(self, *positions, seconds=600, quick=True):
        """Tables of people that start from positions, put in place while the server is down.

        A quick table waits for those who can react, and for nothing else.
        """
        tables = [
            self.open(*["human"] * len(each["players"]), window_seconds=seconds, quick=quick)
            for each in positions
        ]
        self.kill()
        for table, position in zip(tables, positions, strict=True):
            game = croupier.load(self.rules).from_position(position, seed=int(table["name"]))
            game.save(self.folder / "tables" / table["name"] / "start.json")
        self.start()
        return tables

    def page(self, table, seat):
        link = table["spectators"] if seat is None else table["seats"][seat]["link"]
        return f"{self.origin}/table/{link}"

    def connect(self, url, to="socket", **headers):
        address = f"{url.replace('http', 'ws', 1)}/{to}"
        return self._stack.enter_context(client.connect(address, proxy=None, **headers))

    def sit(self, table, seat):
        return self.sit_at(self.page(table, seat))

    def sit_at(self, url):
        return Seat(self.connect(url))

    def everyone(self, table):
        return [self.sit(table, seat) for seat in range(len(table["seats"]))]

    def follow(self, url):
        return Feed(self.connect(url, "feed"))


class Feed:
    def __init__(self, connection):
        self.connection = connection
        self.listing = json.loads(connection.recv(PATIENCE))

    def until(self, wanted):
        while not wanted(self.listing):
            self.listing = json.loads(self.connection.recv(PATIENCE))
        return self.listing


class Seat:
    """`received` is all that the socket has been sent, as text."""

    def __init__(self, connection):
        self.connection = connection
        self.received = []
        self.state = None
        self.until(lambda message: message["type"] == "state")

    def until(self, wanted):
        while True:
            self.received.append(self.connection.recv(PATIENCE))
            message = json.loads(self.received[-1])
            if message["type"] == "state":
                self.state = message
            if wanted(message):
                return message

    def reach(self, ticket):
        if self.state["ticket"] < ticket:
            self.until(lambda _: self.state["ticket"] >= ticket)
        return self.state

    @property
    def moves(self):
        return {" ".join(p["text"] for p in m["parts"]): m["id"] for m in self.state["moves"]}

    def send(self, **message):
        self.connection.send(json.dumps(message))
        return self.until(lambda reply: reply["type"] != "state")

    def play(self, text):
        reply = self.send(type="move", ticket=self.state["ticket"], id=self.moves[text])
        assert reply["type"] == "confirmed", reply


@pytest.fixture
def serve(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with ExitStack() as stack:

        def start(*rules, bots=(), watch=False):
            server = Server(tmp_path, rules, stack, bots, watch)
            stack.callback(server.kill)
            return server

        yield start


@pytest.fixture
def cheer(tmp_path):
    (tmp_path / "cheer.rules").write_text(CHEER)
    return "cheer.rules"


@pytest.fixture
def kittens():
    """A position of Exploding Kittens. The last card of `deck` is on top."""

    def position(*hands, deck="ExplodingKitten Tacocat Favor Shuffle"):
        players = [{"hand": hand} for hand in hands]
        return {"deck": deck, "current_player_index": 0, "players": players}

    return position


@pytest.fixture(scope="module")
def chromium():
    """Starts real Chromium, with any further flags."""
    api = pytest.importorskip("playwright.sync_api")
    if CHROMIUM is None:
        pytest.skip("no chromium on PATH: browser tests skipped")
    with api.sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(
            executable_path=CHROMIUM, args=[*QUIET, *flags]
        )


@pytest.fixture(scope="module")
def browser(chromium):
    return chromium()


@pytest.fixture
def visit(browser):
    """Opens a page, which must throw nothing and fetch from no other host."""
    contexts, errors = [], []

    def open_page(url, browser=browser, **settings):
        contexts.append(browser.new_context(**settings))
        page, host = contexts[-1].new_page(), urlsplit(url).hostname
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda it: urlsplit(it.url).hostname == host or errors.append(it.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
