"""A real `croupier serve` on loopback, and clients for it."""

import json
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import ExitStack

import pytest

import croupier

client = pytest.importorskip("websockets.sync.client")

PATIENCE = 30
# No proxy that the environment names is any use for loopback.
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Server:
    def __init__(self, folder, rules, stack):
        self.folder = folder
        self.rules = rules
        self._stack = stack
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.origin = f"http://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        command = [sys.executable, "-c", "from croupier.cli import main; main()", "serve"]
        command += [str(self.rules), "--port", str(self.port), "--pace", "0", "--tables", "tables"]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        self.process.stdout.readline()
        self.host_link = self.process.stdout.readline().strip()
        assert self.host_link.startswith(f"{self.origin}/host/")

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def fetch(self, url, body=None, headers=()):
        try:
            with DIRECT.open(
                urllib.request.Request(url, body, dict(headers)), timeout=PATIENCE
            ) as it:
                return it.status, it.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def ask(self, command, **body):
        status, text = self.fetch(f"{self.host_link}/{command}", json.dumps(body).encode())
        assert status == 200, text
        return json.loads(text)

    def open(self, *kinds, **settings):
        return self.ask("open", seats=[{"kind": kind} for kind in kinds], **settings)

    def arrange(self, *positions, seconds=600):
        """Tables of people that start from positions, put in place while the server is down."""
        tables = [
            self.open(*["human"] * len(each["players"]), window_seconds=seconds)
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

    def connect(self, url, **headers):
        address = f"{url.replace('http', 'ws', 1)}/socket"
        return self._stack.enter_context(client.connect(address, proxy=None, **headers))

    def sit(self, table, seat):
        return Seat(self.connect(self.page(table, seat)))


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
def serve(tmp_path):
    with ExitStack() as stack:

        def start(rules):
            server = Server(tmp_path, rules, stack)
            stack.callback(server.kill)
            return server

        yield start


@pytest.fixture
def kittens():
    """A position of Exploding Kittens. The last card of `deck` is on top."""

    def position(*hands, deck="ExplodingKitten Tacocat Favor Shuffle"):
        players = [{"hand": hand} for hand in hands]
        return {"deck": deck, "current_player_index": 0, "players": players}

    return position
