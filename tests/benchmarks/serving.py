"""How soon moves are confirmed when 50 tables play at once on loopback."""

import asyncio
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request

from websockets.asyncio.client import connect

TABLES = 50
SEATS = 3
SECONDS = 15
# Each player answers after up to this long: several times quicker than people.
THINKING = 1.0


async def player(address, waits, end):
    async with connect(address, proxy=None) as socket:
        answered, sent = -1, 0.0
        async for text in socket:
            message = json.loads(text)
            if message["type"] == "confirmed":
                waits.append(time.perf_counter() - sent)
            elif message["type"] == "state" and message["result"]:
                return
            elif message["type"] == "state" and message["moves"] and message["ticket"] > answered:
                answered = message["ticket"]
                await asyncio.sleep(random.uniform(0, THINKING))
                if time.perf_counter() > end:
                    return
                move = {
                    "type": "move",
                    "ticket": answered,
                    "id": random.choice(message["moves"])["id"],
                }
                sent = time.perf_counter()
                await socket.send(json.dumps(move))


async def play(addresses):
    waits, end = [], time.perf_counter() + SECONDS
    tasks = [asyncio.create_task(player(address, waits, end)) for address in addresses]
    await asyncio.wait(tasks, timeout=SECONDS + 2)
    return waits


def measure(rules, folder):
    command = [sys.executable, "-c", "from croupier.cli import main; main()", "serve", rules]
    command += ["--port", "0", "--tables", folder]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as it:
        try:
            it.stdout.readline()
            host = it.stdout.readline().strip()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            body = json.dumps({"seats": [{"kind": "human"}] * SEATS}).encode()
            tables = [json.load(direct.open(f"{host}/open", body)) for _ in range(TABLES)]
            base = host.partition("/host/")[0].replace("http", "ws")
            links = [seat["link"] for table in tables for seat in table["seats"]]
            return asyncio.run(play([f"{base}/table/{link}/socket" for link in links]))
        finally:
            it.kill()


def main():
    print("| game | moves | median | 95% within | target |\n| --- | ---: | ---: | ---: | --- |")
    for rules in "exploding_kittens", "parchis":
        with tempfile.TemporaryDirectory() as folder:
            waits = [1000 * wait for wait in measure(rules, folder)]
        most = statistics.quantiles(waits, n=20)[-1]
        verdict = "hit" if most <= 100 else "miss"
        figures = f"{len(waits)} | {statistics.median(waits):.0f} ms | {most:.0f} ms"
        print(f"| {rules} | {figures} | 100 ms: {verdict} |")


if __name__ == "__main__":
    main()
