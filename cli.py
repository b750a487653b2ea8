"""The `croupier` command: its arguments and exit codes.

Each command imports what it needs when it runs, so that none pays for another's libraries.
"""

import atexit
import gc
import io
import os
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from typer import Argument, Option

from .dsl.colour import coloured
from .dsl.diagnostics import CroupierError, RulesError, printable
from .interpreter.base.errors import RuleFault, UsageError, WordedError
from .interpreter.base.notices import Notice

_FAULT = 1
_WRONG_CALL = 2

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Files = Annotated[
    list[str], Argument(metavar="FILE...", help="Rules files, or names of bundled games.")
]
OwnBots = Annotated[
    list[str] | None,
    Option("--bot", metavar="KIND=FILE.py:NAME", help="Makes your own bot a kind of seat."),
]
Rules = Annotated[str, Argument(metavar="RULES", help="A rules file, or a bundled game.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Sets an option of the game.")
]
Expansions = Annotated[
    list[str] | None, Option("--with", metavar="EXPANSION", help="Adds an expansion.")
]
Language = Annotated[str, Option("--lang", metavar="CODE", help="The table's language.")]


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"croupier {version('croupier')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Check, test, play and simulate tabletop games that are written as rules."""


@app.command()
def check(
    files: Files,
    expansions: Expansions = None,
    strict: Annotated[bool, Option("--strict", help="Fails on warnings too.")] = False,
    as_json: Annotated[bool, Option("--json", help="Prints the findings as JSON.")] = False,
    play: Annotated[bool, Option("--play", help="Also plays games, to find faults.")] = False,
    seconds: Annotated[
        float | None, Option(metavar="N", help="Plays each file for so long; 5 by default.")
    ] = None,
    games: Annotated[
        int | None, Option(metavar="N", help="Plays so many games, however long they take.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Plays other games.")] = None,
) -> None:
    """Find the errors in rulesets, their scenarios and translations."""
    from .interpreter.commands import check as command

    effort = None
    if play or (seconds, games, seed) != (None, None, None):
        from .interpreter.playtest.search import Effort

        effort = Effort(seconds, games, seed)
    request = command.Request(expansions or (), strict, as_json, effort)
    raise typer.Exit(0 if command.check(files, request) else _FAULT)


@app.command()
def test(
    files: Files,
    words: Annotated[
        str, Option("-k", metavar="TEXT", help="Runs only those with this text in their title.")
    ] = "",
    coverage: Annotated[
        bool, Option("--coverage", help="Lists the lines of the rules that no scenario runs.")
    ] = False,
) -> None:
    """Run the scenarios of rulesets."""
    from .interpreter.commands import test as command

    raise typer.Exit(0 if command.test(files, words, coverage=coverage) else _FAULT)


@app.command()
def play(
    rules: Rules,
    seats: Annotated[
        str | None, Option("--seats", metavar="SEATS", help="Who plays, as Ana:human,mcts,random.")
    ] = None,
    players: Annotated[
        int | None, Option(metavar="N", help="So many players: one human, the rest bots.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Fixes shuffles, rolls and bots.")] = None,
    settings: Settings = None,
    expansions: Expansions = None,
    load: Annotated[
        Path | None, Option(metavar="FILE", readable=False, help="Opens a save or a position.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="FILE", readable=False, help="Saves here, at the end too.")
    ] = None,
    language: Language = "en",
    bots: OwnBots = None,
    debug: Annotated[
        bool, Option("--debug", help="Shows everything, traces the rules and can reload them.")
    ] = False,
) -> None:
    """Play a game at this terminal."""
    from .interpreter.bots import Roster
    from .interpreter.commands import play as command
    from .interpreter.terminal.seats import Request

    with command.errors_in(language):
        options = dict(map(_setting, settings or ()))
    command.play(
        Request(
            rules,
            expansions or (),
            seats,
            players,
            seed,
            options,
            load,
            save,
            language,
            Roster.loading(bots or (), at_table=True),
        ),
        debug=debug,
    )


@app.command()
def simulate(
    rules: Annotated[
        list[str], Argument(metavar="RULES...", help="A rules file or bundled game; two compare.")
    ],
    games: Annotated[int, Option(metavar="N", help="How many games to play.")] = 1000,
    seats: Annotated[
        str | None, Option("--seats", metavar="SEATS", help="Who plays, as mcts=50,random.")
    ] = None,
    players: Annotated[
        str | None, Option(metavar="N", help="So many players, or 2..4; by default the fewest.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Fixes every game.")] = None,
    settings: Annotated[
        list[str] | None,
        Option(
            "--set",
            metavar="NAME=VALUE",
            help="Sets an option or CARD.ATTRIBUTE; A,B compares and A..B sweeps.",
        ),
    ] = None,
    expansions: Expansions = None,
    bots: OwnBots = None,
    sample: Annotated[
        int | None, Option(metavar="N", help="With random seats, count moves in so many games.")
    ] = None,
    jobs: Annotated[int, Option(metavar="N", help="How many processes play.")] = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on this dask.distributed cluster.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
    html: Annotated[
        Path | None, Option(metavar="FILE", readable=False, help="Also write a page with charts.")
    ] = None,
    faults: Annotated[
        Path, Option(metavar="FOLDER", readable=False, help="Where games that fault are saved.")
    ] = Path(),
    rows: Annotated[
        Path | None, Option(metavar="FILE", readable=False, help="Also write a CSV row a game.")
    ] = None,
    again: Annotated[
        int | None, Option("--replay", metavar="GAME", help="Only save and tell this game.")
    ] = None,
) -> None:
    """Play many games between bots, and report on the balance."""
    from .interpreter.commands import simulate as command

    request = command.Request(
        rules[0],
        expansions or (),
        games,
        players,
        seed,
        dict(map(_setting, settings or ())),
        jobs,
        rivals=rules[1:],
        seats=seats,
        bots=bots or (),
        sample=sample,
        scheduler=scheduler,
        faults=faults,
        rows=rows,
    )
    if again is not None:
        command.replay(request, again)
        return
    raise typer.Exit(0 if command.simulate(request, as_json=as_json, html=html) else _FAULT)


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise UsageError(Notice.WRONG_SET(text=text))
    return name.strip(), value.strip()


@app.command()
def replay(
    save: Annotated[Path, Argument(metavar="SAVE", readable=False, help="A saved game.")],
    seat: Annotated[
        int | None, Option(metavar="N", help="Tell it as this seat saw it, counting from 0.")
    ] = None,
    language: Language = "en",
    scenario: Annotated[
        bool, Option("--scenario", help="Print it as a scenario, secrets and all.")
    ] = False,
) -> None:
    """Tell a saved game from its start, as a spectator saw it."""
    from .interpreter.commands import replay as command

    if scenario:
        if seat is not None:
            raise UsageError("a scenario holds the moves of every seat, so it takes no --seat")
        command.export(save)
        return
    command.replay(save, seat, language)


@app.command()
def serve(
    rules: Annotated[
        list[str] | None,
        Argument(metavar="[RULES]...", help="Rules files or bundled games; by default all."),
    ] = None,
    share: Annotated[
        bool, Option("--share", help="Lets friends on your network in, and prints their link.")
    ] = False,
    watch: Annotated[
        bool, Option("--watch", help="Adds a table of your own that follows the files as you save.")
    ] = False,
    expansions: Annotated[
        list[str] | None, Option("--with", metavar="FILE", help="Offers an expansion of your own.")
    ] = None,
    host: Annotated[
        str | None, Option(metavar="ADDRESS", help="Listens here; by default 127.0.0.1.")
    ] = None,
    port: Annotated[int, Option(metavar="N", min=0, max=65535)] = 8000,
    folder: Annotated[
        Path | None, Option("--tables", metavar="FOLDER", help="Keeps the tables here.")
    ] = None,
    pace: Annotated[
        float, Option(metavar="SECONDS", min=0, max=60, help="How long a bot takes to answer.")
    ] = 1.1,
    bots: OwnBots = None,
) -> None:
    """Run tables that friends join in their browsers."""
    from .interpreter.bots import Roster
    from .interpreter.commands import serve as command

    roster = Roster.loading(bots or (), at_table=True)
    command.serve(
        rules or (),
        expansions=expansions or (),
        host=host,
        share=share,
        watch=watch,
        port=port,
        folder=folder,
        pace=pace,
        bots=roster,
    )


@app.command("print")
def print_kit(
    rules: Rules,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", readable=False, help="The page to write; by default NAME.html."),
    ] = None,
    players: Annotated[
        int | None, Option(metavar="N", help="For so many players; by default the most.")
    ] = None,
    settings: Settings = None,
    expansions: Expansions = None,
    language: Language = "en",
) -> None:
    """Write a page that prints as a prototype: cards, board, pieces and how to play."""
    from .interpreter.commands import print as command

    command.print_kit(
        rules,
        expansions=expansions or (),
        players=players,
        options=dict(map(_setting, settings or ())),
        language=language,
        out=out,
    )


@app.command()
def new(
    name: Annotated[str, Argument(metavar="NAME", help="The game's name, as my_game.")],
) -> None:
    """Write NAME.rules and NAME.scenarios: a small game to start from."""
    from .interpreter.commands import new as command

    command.new(name)


@app.command()
def fmt(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Rules or scenarios files.")],
    only_check: Annotated[
        bool, Option("--check", help="Changes nothing, and fails if a file would change.")
    ] = False,
) -> None:
    """Give files the one layout."""
    from .interpreter.commands import fmt as command

    raise typer.Exit(0 if command.format_files(files, only_check=only_check) else _FAULT)


@app.command()
def lsp(
    stdio: Annotated[bool, Option("--stdio", hidden=True, help="Some editors add this.")] = True,
) -> None:
    """Run the language server, for an editor to talk to."""
    from .interpreter.commands import lsp as command

    command.serve()


@app.command("list")
def list_games() -> None:
    """List the bundled games, with their options and languages."""
    from .interpreter.commands import list as command

    command.list_games()


def main() -> None:
    _calm_collector()
    _prepare_streams()
    try:
        try:
            app(prog_name="croupier")
        finally:
            sys.stdout.flush()
    except (RulesError, RuleFault) as error:
        _fail(coloured(str(error), sys.stderr), _FAULT)
    except WordedError as error:
        _fail(str(error), _WRONG_CALL if isinstance(error.__cause__, UsageError) else _FAULT)
    except CroupierError as error:
        code = _WRONG_CALL if isinstance(error, UsageError) else _FAULT
        _fail("error: " + "\n".join(map(printable, str(error).split("\n"))), code)
    except OSError as error:
        # Python flushes once more as it exits, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        _fail("" if isinstance(error, BrokenPipeError) else f"error: {error}", _FAULT)


def _calm_collector() -> None:
    """Modules and rules live until the exit, so searching them for garbage only takes time."""
    gc.freeze()
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def _prepare_streams() -> None:
    """Pipes and files are UTF-8 whatever the locale; a terminal shows what it can."""
    # Python has None for a stream that the shell has closed.
    sys.stdin, sys.stdout = sys.stdin or io.StringIO(), sys.stdout or io.StringIO()
    for stream, encoding in (sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8"):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else encoding, errors="replace")


def _fail(message: str, code: int) -> NoReturn:
    if message:
        print(message, file=sys.stderr)
    sys.exit(code)
