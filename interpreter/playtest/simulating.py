"""`croupier simulate`."""

import json
import os
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from time import perf_counter

from attrs import frozen

from .. import playouts
from ..errors import UsageError
from ..game import checked_seed
from ..options import described, settings
from ..ruleset import load
from .batches import crew, interrupts
from .report import Report
from .tally import Tally

GAME_LIMIT = 10**15


@frozen
class Request:
    rules: str
    expansions: Sequence[str]
    games: int
    players: int | None
    seed: int | None
    options: Mapping[str, str]
    jobs: int


def simulate(request: Request, *, as_json: bool) -> None:
    report = _run(request)
    if as_json:
        print(json.dumps(report.to_dict(), indent=2))
    else:
        report.show()


def _run(request: Request) -> Report:
    games, seed = request.games, checked_seed(request.seed)
    if not 1 <= games <= GAME_LIMIT:
        raise UsageError(f"--games is from 1 to {GAME_LIMIT:,}, not {described(games)}")
    if request.jobs < 1:
        raise UsageError(f"--jobs is 1 or more, not {described(request.jobs)}")
    rules = load(request.rules, expansions=request.expansions)
    options = settings(rules.options, request.options)
    # Python would hold Ctrl-C back until LLVM had finished, and there is nothing to tidy up yet.
    with interrupts(signal.SIG_DFL):
        series = playouts.series(
            rules, games=games, players=request.players, seed=seed, options=options
        )
    jobs = min(request.jobs, games, os.cpu_count() or 1)
    with crew(series, jobs) as play, _progress(games) as advance:
        started, total = perf_counter(), Tally.empty(series.players)
        for tally in play(games):
            total += tally
            advance(tally.games)
        return Report(rules.title, options, seed, total, perf_counter() - started)


@contextmanager
def _progress(games: int) -> Iterator[Callable[[int], None]]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Playing", total=games)
        yield lambda played: bar.advance(task, played)
