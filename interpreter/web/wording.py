"""The server's own words, in the language of whoever reads them."""

from collections.abc import Iterable

from ...dsl.diagnostics import CroupierError
from ..base.notices import cause_of
from ..base.values import Json
from ..presentation.lines import fill, line, plain
from ..presentation.phrasebook import DEFAULT_LANGUAGE, engine_entries, translated
from ..presentation.translation import engine_languages

_PREFIX = "lobby_"


class Refused(Exception):
    """Nothing has changed. The `phrase` says why, and `field` is the input that is the cause."""

    def __init__(self, phrase: str, field: str = "", **holes: str | int) -> None:
        super().__init__(phrase)
        self.phrase = phrase
        self.field = field
        self.holes = holes


def language_among(wanted: Iterable[str]) -> str:
    """The first that the engine speaks."""
    codes, known = (it.strip().partition("-")[0].lower() for it in wanted), engine_languages()
    return next((code for code in codes if code in known), DEFAULT_LANGUAGE)


def words_in(language: str) -> Json:
    """For the pages that come before a game."""
    phrases = engine_entries(language)["phrases"].items()
    return {
        "language": language,
        "languages": [*engine_languages()],
        "phrases": {key[len(_PREFIX) :]: it[-1] for key, it in phrases if key.startswith(_PREFIX)},
    }


def worded(error: Refused | CroupierError, language: str) -> str:
    entries = engine_entries(language)
    if isinstance(error, Refused):
        holes = {name: line(value) for name, value in error.holes.items()}
        return plain(fill(entries["phrases"][error.phrase], holes, language))
    return plain(translated(cause_of(error), entries, language))
