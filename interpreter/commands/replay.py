"""The `replay` command."""

from pathlib import Path

from ..base.errors import DataError, UsageError
from ..base.notices import Notice
from ..game.loader import resume
from ..presentation.phrasebook import phrasebook_for
from ..scenarios.export import exported
from ..terminal.dialogue import show_table
from ..terminal.news import News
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
    phrasebook = phrasebook_for(game.rules, language)
    phrasebook = phrasebook.seated(translated_names(game.players, phrasebook), game.options)
    screen = Screen()
    screen.warn(phrasebook.warnings)
    players = phrasebook.players_in(seats)
    screen.say(phrasebook.phrase("welcome", title=game.rules.title, players=players))
    screen.gap()
    screen.say(*News(phrasebook, seat).take(game))
    if game.over:
        show_result(screen, phrasebook, game)
    else:
        show_table(screen, phrasebook, game.view(seat))
        screen.say(phrasebook.phrase("unfinished"))


def export(save: Path) -> None:
    game = resume(save)
    try:
        print(exported(game))
    except DataError as error:
        raise DataError(f"{save}: {error}") from None
