"""`croupier simulate`."""

import json
import os
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib.util import find_spec
from itertools import product
from math import prod
from pathlib import Path
from time import perf_counter

from attrs import frozen

from ...dsl.diagnostics import CroupierError, printable
from ..balance import batches, faults, report
from ..balance.matches import RANDOM, Match, Terms
from ..balance.report import Report
from ..balance.tally import Tally
from ..base.arguments import described
from ..base.errors import UsageError
from ..base.files import write_text
from ..base.options import seated, settings
from ..base.values import to_text
from ..bots import DEFAULT_BOT, Roster
from ..game.game import checked_seed
from ..game.ruleset import Ruleset, book_of, load

GAME_LIMIT = 10**15
VARIANT_LIMIT = 24


@frozen
class Request:
    """`rivals` are more rulesets, and a value of `options` may be several, to be compared."""

    rules: str
    expansions: Sequence[str]
    games: int
    players: int | None
    seed: int | None
    options: Mapping[str, str]
    jobs: int
    rivals: Sequence[str] = ()
    seats: str | None = None
    bots: Sequence[str] = ()
    sample: int | None = None
    scheduler: str | None = None
    faults: Path = Path()


def simulate(request: Request, *, as_json: bool, html: Path | None = None) -> bool:
    """Whether no game faulted. Whatever stops the play is raised after the report so far."""
    _check(request, html)
    matches, reports, stop = _matches(request), list[Report](), None
    for number, (label, match) in enumerate(matches.items(), 1):
        tally, seconds, stop = _played(request, match)
        name = book_of(match.rules).name + (f"-{number}" if len(matches) > 1 else "")
        saved = faults.saved(match, tally.failures, request.faults, name)
        if tally.played:
            title, terms = match.rules.title, match.terms
            asked, cards = request.games, match.cards
            reports.append(Report(title, label, terms, asked, tally, seconds, saved, cards))
        if stop:
            break
    if reports:
        _publish(reports, len(matches) > 1, as_json, html)
    if stop:
        raise stop
    return not any(each.faults for each in reports)


def _publish(reports: Sequence[Report], compared: bool, as_json: bool, html: Path | None) -> None:
    try:
        if as_json:
            print(json.dumps(report.as_json(reports, compared), indent=2), flush=True)
        else:
            from ..balance.console import show

            show(reports)
    finally:  # a closed pipe must not cost the page
        for fault in (each.faults[0] for each in reports if each.faults):
            print(*map(printable, fault.message.split("\n")), fault, sep="\n", file=sys.stderr)
        if html is not None:
            from ..balance.html import page

            write_text(html, page(reports))


def _check(request: Request, html: Path | None) -> None:
    """All that can be refused is refused before the first game."""
    if not 1 <= request.games <= GAME_LIMIT:
        raise UsageError(f"--games is from 1 to {GAME_LIMIT:,}, not {described(request.games)}")
    if request.jobs < 1:
        raise UsageError(f"--jobs is 1 or more, not {described(request.jobs)}")
    if request.sample is not None and request.sample < 0:
        raise UsageError(f"--sample is 0 or more, not {described(request.sample)}")
    if not os.path.isdir(request.faults):
        raise UsageError(f"--faults: there is no folder `{request.faults}`")
    if html is not None:
        _require("--html", "matplotlib", "report")
        if os.path.isdir(html) or not os.path.isdir(html.parent):
            raise UsageError(f"--html takes a file in a folder that exists, not `{html}`")
    if request.scheduler is not None:
        _require("--scheduler", "distributed", "cluster")
        if request.jobs > 1 or not request.scheduler.strip():
            raise UsageError("--scheduler takes an address, and its workers stand in for --jobs")


def _require(flag: str, module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise UsageError(f'{flag} needs {module}: in a clone of Croupier, pip install ".[{extra}]"')


def _matches(request: Request) -> dict[str, Match]:
    """Each ruleset with each choice of options, under a label that tells it from the others."""
    seed, roster = checked_seed(request.seed), Roster.loading(request.bots)
    names = [request.rules, *request.rivals]
    values = {option: text.split(",") for option, text in request.options.items()}
    if (count := len(names) * prod(map(len, values.values()))) > VARIANT_LIMIT:
        raise UsageError(f"at most {VARIANT_LIMIT} variants are compared, not {described(count)}")
    planned: dict[str, tuple[Ruleset, Terms]] = {}
    for name in names:
        rules = load(name, expansions=request.expansions)
        kinds = _kinds(request, rules, roster)
        for chosen in product(*values.values()):
            options = settings(rules.options, dict(zip(values, chosen, strict=True)))
            varied = [f"{key}={to_text(options[key])}" for key in values if len(values[key]) > 1]
            label = " ".join([name] * (len(names) > 1) + varied)
            if label in planned:
                raise UsageError(f"`{label}` would be compared with itself")
            planned[label] = rules, Terms(kinds, options, seed, request.sample)
    # Python would hold Ctrl-C back until LLVM had finished, and there is nothing to tidy up yet.
    with batches.interrupts(signal.SIG_DFL):
        return {key: Match.prepared(*plan, roster, request.games) for key, plan in planned.items()}


def _kinds(request: Request, rules: Ruleset, roster: Roster) -> tuple[str, ...]:
    if request.seats is None:
        count = book_of(rules).usual.layout.players if request.players is None else request.players
        return (RANDOM,) * len(seated(rules.title, rules.player_counts, count))
    # As at a table, a name may go first. A report has no use for it.
    given = ("".join(text.rpartition(":")[2].split()) for text in request.seats.split(","))
    kinds = tuple(DEFAULT_BOT if kind == "bot" else kind for kind in map(str.casefold, given))
    for kind in kinds:
        if kind == "human":
            raise UsageError("--seats: only bots sit in a simulation; `croupier play` seats people")
        if not roster.knows(kind):
            raise UsageError(f"--seats: {roster.unknown(kind).replace('write human, ', 'write ')}")
    if request.players not in (None, len(kinds)):
        raise UsageError(f"--players is {described(request.players)}, but --seats has {len(kinds)}")
    seated(rules.title, rules.player_counts, len(kinds))
    return kinds


def _played(request: Request, match: Match) -> tuple[Tally, float, BaseException | None]:
    """The games so far, the seconds that they took, and what stopped them, if anything did."""
    total, seconds = Tally(), 0.0
    stop: BaseException | None = None
    try:
        with _crew(request, match) as play, _progress(request.games) as advance:
            started = perf_counter()
            for tally in play(request.games):
                total, seconds = total + tally, perf_counter() - started
                advance(tally.played)
                if total.is_hopeless:
                    break
    except (KeyboardInterrupt, CroupierError) as error:
        stop = error
    return total, seconds, stop


def _crew(request: Request, match: Match) -> AbstractContextManager[batches.Crew]:
    if request.scheduler is None:
        return batches.crew(match, min(request.jobs, request.games, os.cpu_count() or 1))
    from ..balance import cluster

    return cluster.crew(match, request.scheduler.strip())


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
