"""The `play` command."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from ...dsl.diagnostics import CroupierError
from ..base.errors import UsageError, WordedError
from ..base.notices import Notice, Said, cause_of
from ..base.values import Message
from ..debugger.session import DebugSession
from ..game.ruleset import Ruleset, book_of, load
from ..presentation.lines import Line, plain
from ..presentation.phrasebook import Phrasebook, engine_entries, phrasebook_for, translated
from ..terminal.autosave import Autosave
from ..terminal.screen import Screen
from ..terminal.seats import Request, start
from ..terminal.session import Session


def errors_in(language: str) -> AbstractContextManager[None]:
    """Words the errors that come before there are rules, whose translations might do better."""
    return _worded(partial(translated, entries=engine_entries(language), language=language))


@contextmanager
def _worded(translate: Callable[[Said], Line]) -> Iterator[None]:
    try:
        yield
    except CroupierError as error:
        if isinstance(cause := cause_of(error), Said | Message):
            raise WordedError(plain(translate(Notice.ERROR(cause=cause)))) from error
        raise


def _nearest_phrasebook(rules: Ruleset, language: str) -> Phrasebook:
    """A language that these rules lack may still be in a save, so it is no error yet."""
    try:
        return phrasebook_for(rules, language)
    except UsageError:
        return phrasebook_for(rules)


def play(request: Request, *, debug: bool = False) -> None:
    with errors_in(request.language):
        rules = load(request.rules, expansions=request.expansions)
    with _worded(lambda said: _nearest_phrasebook(rules, request.language).notice(said)):
        autosave = Autosave(request, book_of(rules).name)
        game, phrasebook = start(request, rules)
        screen = Screen()
        screen.warn(plain(phrasebook.notice(Notice.WARNING(cause=it))) for it in game.warnings)
        screen.warn(phrasebook.warnings)
        if debug:
            DebugSession(screen, phrasebook, game, autosave, request).run()
        else:
            Session(screen, phrasebook, game, autosave, request.bots).run()
