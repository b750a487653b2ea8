"""`croupier simulate`."""

import json
import os
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from time import perf_counter

from attrs import evolve, frozen

from ...dsl.diagnostics import CroupierError, printable
from ..balance import batches, faults, report, rows
from ..balance.matches import Match, Terms
from ..balance.report import Report, label_of
from ..balance.tally import Tally
from ..base.arguments import described
from ..base.errors import UsageError
from ..base.files import write_text
from ..bots import Roster
from ..game.game import checked_seed
from ..game.ruleset import book_of, load
from .variants import Variant, variants

GAME_LIMIT = 10**15


@frozen
class Request:
    """`rivals` are more rulesets, and `players` and a value of `options` may be several."""

    rules: str
    expansions: Sequence[str]
    games: int
    players: int | str | None
    seed: int | None
    options: Mapping[str, str]
    jobs: int
    rivals: Sequence[str] = ()
    seats: str | None = None
    bots: Sequence[str] = ()
    sample: int | None = None
    scheduler: str | None = None
    faults: Path = Path()
    rows: Path | None = None


def simulate(request: Request, *, as_json: bool, html: Path | None = None) -> bool:
    """Whether no game faulted. Whatever stops the play is raised after the report so far."""
    _check(request, html)
    matches, reports, stop = _matches(request), list[Report](), None
    with _rows(request, matches) as write:
        for number, (varied, match) in enumerate(matches, 1):
            tally, seconds, stop = _played(request, match, partial(write, label_of(varied)))
            name = book_of(match.rules).name + (f"-{number}" if len(matches) > 1 else "")
            saved = faults.saved(match, tally.failures, request.faults, name)
            if tally.played:
                head = match.rules.title, varied, match.terms, request.games
                reports.append(Report(*head, tally, seconds, saved, match.cards, match.measures))
            if stop:
                break
    if reports:
        asked = (str(request.players), *request.options.values())
        is_sweep = len(matches) > 2 or (len(matches) > 1 and any(".." in it for it in asked))
        _publish(reports, len(matches) > 1, is_sweep, as_json, html)
    if stop:
        raise stop
    return not any(each.faults for each in reports)


def replay(request: Request, number: int) -> None:
    """Saves one game of a run, and tells it."""
    from . import replay as command

    _check(request, None)
    if request.seed is None:
        raise UsageError("--replay needs the --seed of the run, which is `run_seed` in its rows")
    if not 0 <= number < GAME_LIMIT:
        raise UsageError(f"--replay takes a game's number, from 0, not {described(number)}")
    (_, match), *others = _matches(evolve(request, games=1))
    if others:
        raise UsageError("--replay is of one variant: give the one ruleset and values of its row")
    game, error = match.repeated(number)
    game.save(path := Path(f"{book_of(match.rules).name}-{request.seed}-{number}.save.json"))
    command.replay(path, None, "en")
    print(f"Saved as {printable(str(path))}.")
    if error is not None:
        raise error


def _rows(
    request: Request, matches: Sequence[tuple[Mapping[str, str], Match]]
) -> AbstractContextManager[Callable[[str, Sequence[rows.Row]], None]]:
    if (path := request.rows) is None:
        return nullcontext(lambda _, __: None)
    for checked in (book_of(match.rules).checked for _, match in matches):
        for source in (*checked.sources, *checked.sheets):
            with suppress(OSError):
                if path.samefile(source.name):
                    raise UsageError(f"--rows would overwrite `{path}`, which is part of the game")
    plans = {
        label_of(varied): rows.Plan(match.terms.seed, len(match.terms.kinds), match.measures)
        for varied, match in matches
    }
    return rows.writing(path, plans)


def _publish(
    reports: Sequence[Report], compared: bool, is_sweep: bool, as_json: bool, html: Path | None
) -> None:
    try:
        if as_json:
            print(json.dumps(report.as_json(reports, compared), indent=2), flush=True)
        else:
            from ..balance.console import show, show_sweep

            (show_sweep if is_sweep else show)(reports)
    finally:  # a closed pipe must not cost the page
        for fault in (each.faults[0] for each in reports if each.faults):
            print(*map(printable, fault.message.split("\n")), fault, sep="\n", file=sys.stderr)
        if html is not None:
            from ..balance.html import page

            write_text(html, page(reports, is_sweep=is_sweep))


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
    for flag, file in ("--html", html), ("--rows", request.rows):
        if file is not None and (os.path.isdir(file) or not os.path.isdir(file.parent)):
            raise UsageError(f"{flag} takes a file in a folder that exists, not `{file}`")
    if request.scheduler is not None:
        _require("--scheduler", "distributed", "cluster")
        if request.jobs > 1 or not request.scheduler.strip():
            raise UsageError("--scheduler takes an address, and its workers stand in for --jobs")


def _require(flag: str, module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise UsageError(f'{flag} needs {module}: in a clone of Croupier, pip install ".[{extra}]"')


def _matches(request: Request) -> list[tuple[Mapping[str, str], Match]]:
    """Each with what tells it from the others."""
    seed, roster = checked_seed(request.seed), Roster.loading(request.bots)
    names = [request.rules, *request.rivals]
    rulesets = [(name, load(name, expansions=request.expansions)) for name in names]
    players = None if request.players is None else str(request.players)
    planned: dict[str, Variant] = {}
    for variant in variants(rulesets, players, request.seats, request.options, roster):
        if planned.setdefault(label := label_of(variant.varied), variant) is not variant:
            raise UsageError(f"`{label}` would be compared with itself")

    def prepared(it: Variant) -> Match:
        terms = Terms(it.kinds, it.options, seed, request.sample, request.rows is not None)
        return Match.prepared(it.rules, terms, roster, request.games)

    # Python would hold Ctrl-C back until LLVM had finished, and there is nothing to tidy up yet.
    with batches.interrupts(signal.SIG_DFL):
        return [(variant.varied, prepared(variant)) for variant in planned.values()]


def _played(
    request: Request, match: Match, write: Callable[[Sequence[rows.Row]], None]
) -> tuple[Tally, float, BaseException | None]:
    """The games so far, the seconds that they took, and what stopped them, if anything did."""
    total, seconds = Tally(), 0.0
    stop: BaseException | None = None
    try:
        with _crew(request, match) as play, _progress(request.games) as advance:
            started = perf_counter()
            for tally in play(request.games):
                write(tally.rows)
                total, seconds = total + evolve(tally, rows=()), perf_counter() - started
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
