"""How long checking takes: the command on each bundled game, and rulesets of growing size."""

import gc
import os
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import croupier
from croupier.interpreter.formats.sources import bundled_paths

RUNS = 7
ROUNDS = 3
SCALES = (1, 3, 10, 100)
YARDSTICK = "exploding_kittens"

HEADING = """\
game "Generated"
players 2..5
zone deck: ordered, seen by nobody
zone discard: ordered, seen by all
each player:
    zone hand: seen by me
action play(card in me.hand):
    cost: move card to discard
action rest: nothing
action block: cancel
window objection:
    before play
    ask players after me, until one reacts
    offer block
phase dealing:
    move all cards to deck
    shuffle deck
    for p in players: move up to 3 cards from deck to p.hand
phase playing:
    turns until turns_played >= 50:
        choose play, rest
winner: highest me.score
"""

# A card with its own rules, a variable, a definition, an effect and a trigger.
PART = """\
var uses{n} = 0
define worth{n}(p: player) = count(p.hand, Card{n}) + uses{n}
card Card{n} "Card {n}": 1 copy, points {n}
    play(target in others):
        require not empty(target.hand) else "{{target}} has no cards"
        do rob{n}(target)
effect rob{n}(victim: player):
    if worth{n}(victim) > 2:
        score me "robbing": 1
    else:
        victim chooses gift in victim.hand:
            move gift to me.hand
after rob{n}(victim) if victim.score > 0:
    uses{n} += 1
    say "{{victim}} was robbed"
"""


def lines_of_code(text):
    return sum(1 for line in text.splitlines() if line.strip() and not line.strip().startswith("#"))


def generated(lines):
    parts = round((lines - lines_of_code(HEADING)) / lines_of_code(PART))
    return HEADING + "".join(PART.format(n=n) for n in range(parts))


def timed(job):
    """Wall and processor seconds, those of child processes included."""
    gc.collect()
    wall, processor = time.perf_counter(), sum(os.times()[:4])
    job()
    return time.perf_counter() - wall, sum(os.times()[:4]) - processor


def medians(times):
    return [statistics.median(column) for column in zip(*times, strict=True)]


def time_the_command(bytecode):
    print(f"`croupier check`: median of {RUNS} runs, after one that compiles the bytecode")
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
    for name, path in bundled_paths().items():
        command = [Path(sys.executable).with_name("croupier"), "check", path]
        check = partial(subprocess.run, command, env=environment, check=True, capture_output=True)
        check()
        wall, processor = medians([timed(check) for _ in range(RUNS)])
        print(f"  {name:24} {wall:6.2f} s wall {processor:6.2f} s processor")


def time_growing_rulesets():
    unit = lines_of_code(bundled_paths()[YARDSTICK].read_text(encoding="utf-8"))
    print(f"parse, check and lower in one process: median of {ROUNDS}; 1x is {YARDSTICK}'s length")
    texts = {}
    for scale in SCALES:
        text, start = generated(unit * scale), time.process_time()
        try:
            croupier.loads(text)
        except croupier.DataError as error:
            print(f"  {scale:3}x refused in {time.process_time() - start:.1f} s: {error}")
        else:
            texts[scale] = text
    # The sizes take turns, so that a busy spell of the machine slows them all.
    rounds = [
        [timed(partial(croupier.loads, text)) for text in texts.values()] for _ in range(ROUNDS)
    ]
    times = [medians(column) for column in zip(*rounds, strict=True)]
    for (scale, text), (wall, processor) in zip(texts.items(), times, strict=True):
        print(
            f"  {scale:3}x {lines_of_code(text):6} lines {wall:6.2f} s wall"
            f" {processor:6.2f} s processor, {processor / times[0][1]:5.1f} times the first"
        )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        time_the_command(folder)
    time_growing_rulesets()
    if hasattr(os, "getloadavg"):
        print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
