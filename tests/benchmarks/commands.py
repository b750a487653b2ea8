"""Times whole `croupier` commands, from the start of their process."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from attrs import frozen

import croupier

CROUPIER = Path(sys.executable).with_name("croupier")

# A child's peak memory starts at its parent's, so a small process stands in between.
METER = """\
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
BYTES_A_UNIT = 1 if sys.platform == "darwin" else 1024


@frozen
class Simulation:
    decisions: int
    playing: float
    whole: float
    megabytes: float


def simulate(name, games, flags):
    call = [CROUPIER, "simulate", name, f"--games={games}", *flags.split(), "--seed=1", "--json"]
    output = subprocess.check_output([sys.executable, "-c", METER, *call], text=True)
    text, _, meter = output.rstrip().rpartition("\n")
    report, (whole, peak) = json.loads(text), map(float, meter.split())
    assert report["games"] == games
    return Simulation(report["decisions"], report["seconds"], whole, peak * BYTES_A_UNIT / 1e6)


def first_prompt(rules):
    """Seconds until a person is first asked for a move."""
    bots = ["random"] * (croupier.load(rules).player_counts[0] - 1)
    call = [CROUPIER, "play", rules, "--seed=1", "--seats", ",".join(["Ana:human", *bots])]
    with TemporaryDirectory() as folder:
        start, shown = perf_counter(), b""
        pipe = subprocess.PIPE
        with subprocess.Popen(call, stdin=pipe, stdout=pipe, cwd=folder) as table:
            while not shown.endswith(b"Ana> "):
                more = table.stdout.read1()
                assert more, f"the game ended with no prompt:\n{shown.decode()}"
                shown += more
            seconds = perf_counter() - start
            table.kill()
    return seconds
