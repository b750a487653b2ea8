"""The `play` and `replay` commands."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from ...dsl.diagnostics import CroupierError
from ..base.errors import UsageError, WordedError
from ..base.notices import Notice, Said, cause_of
from ..base.values import Message
from ..debugger.session import DebugSitting
from ..game.loader import resume
from ..game.ruleset import Ruleset, load
from ..presentation.news import News
from ..presentation.phrasebook import (
    Line,
    Wording,
    engine_entries,
    joined,
    plain,
    translated,
    wording_for,
)
from ..terminal.autosave import Keeper
from ..terminal.dialogue import show_table
from ..terminal.screen import Screen
from ..terminal.seats import Request, start, translated_names
from ..terminal.session import Sitting, show_result


def errors_in(language: str) -> AbstractContextManager[None]:
    """Words the errors that come before there are rules, whose translations might do better."""
    return _worded(partial(translated, entries=engine_entries(language)))


@contextmanager
def _worded(translate: Callable[[Said], Line]) -> Iterator[None]:
    try:
        yield
    except CroupierError as error:
        if isinstance(cause := cause_of(error), Said | Message):
            raise WordedError(plain(translate(Notice.ERROR(cause=cause)))) from error
        raise


def _nearest_wording(rules: Ruleset, language: str) -> Wording:
    """A language that these rules lack may still be in a save, so it is no error yet."""
    try:
        return wording_for(rules, language)
    except UsageError:
        return wording_for(rules)


def play(request: Request, *, debug: bool = False) -> None:
    with errors_in(request.language):
        rules = load(request.rules, expansions=request.expansions)
    with _worded(lambda said: _nearest_wording(rules, request.language).notice(said)):
        keeper = Keeper(request, rules.name)
        game, wording = start(request, rules)
        screen = Screen()
        screen.warn(plain(wording.notice(Notice.WARNING(cause=it))) for it in game.warnings)
        screen.warn(wording.warnings)
        if debug:
            DebugSitting(screen, wording, game, keeper, request).run()
        else:
            Sitting(screen, wording, game, keeper, request.bots).run()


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
