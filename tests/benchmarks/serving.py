"""How soon moves are confirmed at 50 tables on loopback, with bots thinking and one runaway.

`serving.py SECONDS` plays each game for that long.
"""

import asyncio
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from itertools import product
from pathlib import Path

from websockets.asyncio.client import connect

from croupier.interpreter.game.game import play_stored
from croupier.interpreter.game.loader import Resumer

TABLES = 50
SEATS = [{"kind": "human"}, {"kind": "human"}, {"kind": "mcts"}]
# A player answers after up to so many seconds: as quick people do, and several times quicker.
THINKING = 4, 1
RUNAWAY = """game "Runaway"
players 1
action think:
    while true: nothing
phase all:
    turns: choose think
winner: highest me.score
"""


async def messages(socket, first):
    yield first
    async for text in socket:
        yield json.loads(text)


async def seated(address):
    """A socket and its messages, once it has been shown the table."""
    socket = await connect(address, proxy=None, max_size=None)
    await socket.recv()
    return socket, messages(socket, json.loads(await socket.recv()))


async def player(socket, heard, thinking, waits, counts):
    answered, sent = -1, 0.0
    async for message in heard:
        if message["type"] == "confirmed":
            waits.append(1000 * (time.perf_counter() - sent))
        elif message["type"] == "refused":
            counts["refused"] += 1
        elif message["type"] == "state" and message["moves"] and message["ticket"] > answered:
            answered, move = message["ticket"], random.choice(message["moves"])
            await asyncio.sleep(random.uniform(0, thinking))
            sent = time.perf_counter()
            await socket.send(json.dumps({"type": "move", "ticket": answered, "id": move["id"]}))


async def runaway(socket, heard):
    """Its move runs until the limit on steps refuses it, and is then made again."""
    async for message in heard:
        if message["type"] == "state":
            move = json.dumps({"type": "move", "ticket": 0, "id": message["moves"][0]["id"]})
        if message["type"] in ("state", "refused"):
            await socket.send(move)


async def play(addresses, thinking, seconds):
    """The first address is the runaway's. Play starts when everybody is seated."""
    waits, counts = [], Counter()
    first, *others = [await seated(it) for it in addresses]
    jobs = [runaway(*first), *(player(*seat, thinking, waits, counts) for seat in others)]
    ended, _ = await asyncio.wait(map(asyncio.create_task, jobs), timeout=seconds)
    if ended:
        raise SystemExit(f"{len(ended)} players lost their table: {ended.pop().exception()!r}")
    return waits, counts["refused"]


def bots_moves(folder):
    """Those for which a bot had to search, from the tables' own records."""
    resumer, made = Resumer(), 0
    for start in folder.glob("*/start.json"):
        game = resumer.resume(start)
        for line in start.with_name("journal.jsonl").read_text().splitlines():
            for move in json.loads(line).get("moves", ()):
                made += game.players[game.seat].kind == "mcts" and len(game.moves()) > 1
                play_stored(game, move)
    return made


def measure(rules, folder, thinking, seconds):
    (folder / "runaway.rules").write_text(RUNAWAY)
    command = [sys.executable, "-c", "from croupier.cli import main; main()", "serve", rules]
    command += [folder / "runaway.rules", "--port", "0", "--tables", folder]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as it:
        try:
            it.stdout.readline()
            host = it.stdout.readline().strip()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            wishes = [{"game": "runaway", "seats": SEATS[:1]}]
            wishes += [{"game": rules, "seats": SEATS}] * TABLES
            tables = [
                json.load(direct.open(f"{host}/open", json.dumps(w).encode())) for w in wishes
            ]
            base = host.partition("/host/")[0].replace("http", "ws")
            links = [seat["link"] for table in tables for seat in table["seats"] if seat["link"]]
            addresses = [f"{base}/table/{link}/socket" for link in links]
            return asyncio.run(play(addresses, thinking, seconds))
        finally:
            it.kill()


def main(seconds=30):
    print("| game | answers within | moves | too late | bots' moves | median | 95% within |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    for thinking, rules in product(THINKING, ["exploding_kittens", "parchis"]):
        with tempfile.TemporaryDirectory() as folder:
            waits, refused = measure(rules, Path(folder), thinking, float(seconds))
            counts = f"{thinking} s | {len(waits)} | {refused} | {bots_moves(Path(folder))}"
        most = statistics.quantiles(waits, n=20)[-1]
        figures = f"{counts} | {statistics.median(waits):.0f} ms | {most:.0f} ms"
        print(f"| {rules} | {figures} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
