"""A designer's files as they were at one moment, and the news that they have been saved."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from pathlib import Path

from attrs import frozen

from ...dsl.diagnostics import Diagnostic
from ...dsl.parser.sheets import SUFFIXES
from ...dsl.source import Source
from ..formats.sources import Shelf
from ..game.ruleset import Ruleset, assemble, book_of
from ..presentation.look_file import read_look
from ..presentation.translation import read_translation

_WATCHED = (".rules", ".toml", *SUFFIXES)


@frozen
class Draft:
    """`texts` has all its files. `flaws` are the errors of its look and translations."""

    rules: Ruleset
    texts: Mapping[str, str]
    flaws: list[Diagnostic]

    @property
    def is_whole(self) -> bool:
        """A wrong entry is only left out, but a file that is not TOML would be lost entirely."""
        return not any(it.code.endswith("-toml") for it in self.flaws)


class _Snapshot(Shelf):
    """Reads each file once, so that a later save cannot change a game that is on the table."""

    def __init__(self) -> None:
        super().__init__()
        self.files: dict[Path, Source] = {}

    def read(self, path: Path) -> Source:
        if path not in self.files:
            self.files[path] = super().read(path)
        return self.files[path]


def read_draft(path: Path) -> Draft:
    shelf = _Snapshot()
    rules = assemble([shelf.open(path)], shelf)
    book, flaws = book_of(rules), [*read_look(rules)[1]]
    for language in book.languages:
        for source in book.translations(language):
            flaws += read_translation(source, rules)[1]
    return Draft(rules, {it.name: it.text for it in shelf.files.values()}, flaws)


async def saves(path: Path, stop: asyncio.Event) -> AsyncIterator[None]:
    """Yields once it is watching, and then after each save of a file that the rules might use.

    It watches the folder, as many editors save by putting a new file in the old one's place.
    """
    from watchfiles import awatch  # which only --watch needs

    changes = awatch(
        *{path.parent, path.resolve().parent},
        watch_filter=lambda _, name: name.lower().endswith(_WATCHED),
        recursive=False,
        stop_event=stop,
    )
    first = asyncio.ensure_future(anext(changes, None))
    await asyncio.sleep(0)
    yield
    if await first is not None:
        yield
        async for _ in changes:
            yield
