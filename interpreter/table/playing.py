"""The `play` and `replay` commands."""

from pathlib import Path

from ...dsl.diagnostics import printable
from ..errors import UsageError
from ..ruleset import load
from ..saves import resume
from .debugging import DebugSitting
from .dialogue import show_table
from .keeping import Keeper
from .news import News
from .screen import Screen
from .seating import Request, start
from .sitting import Sitting, show_result
from .wording import joined, wording_for


def play(request: Request, *, debug: bool = False) -> None:
    rules = load(request.rules, expansions=request.expansions)
    keeper = Keeper(request, rules.name)
    game, wording = start(request, rules)
    screen = Screen()
    screen.warn(f"warning: {printable(str(warning))}" for warning in game.warnings)
    screen.warn(wording.warnings)
    if debug:
        DebugSitting(screen, wording, game, keeper, request).run()
    else:
        Sitting(screen, wording, game, keeper, request.bots).run()


def replay(path: Path, seat: int | None, language: str) -> None:
    game = resume(path)
    seats = range(len(game.players))
    if seat is not None and seat not in seats:
        raise UsageError(f"--seat: the seats of this game are 0 to {seats[-1]}, not {seat}")
    wording = wording_for(game.rules, language).seated(game.players, game.options)
    screen = Screen()
    screen.warn(wording.warnings)
    players = joined(map(wording.player, seats))
    screen.say(wording.phrase("welcome", title=game.rules.title, players=players))
    screen.gap()
    screen.say(*News(wording, seat).take(game))
    if game.over:
        show_result(screen, wording, game)
    else:
        show_table(screen, wording, game.view(seat))
        screen.say(wording.phrase("unfinished"))
