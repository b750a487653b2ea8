"""The `replay` command."""

from pathlib import Path

from ..base.errors import DataError, UsageError
from ..base.notices import Notice
from ..game.loader import resume
from ..presentation.news import News
from ..presentation.phrasebook import (
    joined,
    wording_for,
)
from ..scenarios.export import exported
from ..terminal.dialogue import show_table
from ..terminal.screen import Screen
from ..terminal.seats import translated_names
from ..terminal.session import show_result
from .play import errors_in


def replay(path: Path, seat: int | None, language: str) -> None:
    with errors_in(language):
        game = resume(path)
        seats = range(len(game.players))
        if seat is not None and seat not in seats:
            raise UsageError(Notice.NO_SEAT(last=seats[-1], seat=seat))
    wording = wording_for(game.rules, language)
    wording = wording.seated(translated_names(game.players, wording), game.options)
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


def export(save: Path) -> None:
    game = resume(save)
    try:
        print(exported(game))
    except DataError as error:
        raise DataError(f"{save}: {error}") from None
