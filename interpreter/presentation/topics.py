"""What `help` says about the cards, moves and commands."""

from collections.abc import Iterator, Mapping

from attrs import frozen

from ...dsl.diagnostics import nearest
from ..base.notices import Notice
from ..base.text import folded, unaccented
from ..game.ruleset import book_of
from .board import Row
from .lines import Line, line
from .phrasebook import Phrasebook


@frozen
class _Topic:
    """The first of its `words` is the one that is shown."""

    words: tuple[str, ...]
    text: Line
    is_command: bool = False

    @property
    def row(self) -> Row:
        return Row(line(self.words[0], "plain" if self.is_command else "card"), self.text)


class Topics:
    """All that can be asked about. `extra` holds further commands, with their help."""

    def __init__(self, phrasebook: Phrasebook, extra: Mapping[str, str]) -> None:
        self._phrasebook = phrasebook
        self._all = [*_of_rules(phrasebook), *_commands(phrasebook, extra)]

    def rows(self, *, commands: bool) -> list[Row]:
        """The commands, or else the cards and moves that have a line of help."""
        return [it.row for it in self._all if it.text and it.is_command == commands]

    def about(self, typed: str) -> list[Row]:
        """What goes by that name, or else what has it as part of a name."""
        key = _key(typed)
        named = [it for it in self._all if key in map(_key, it.words)]
        partly = [it for it in self._all if key and any(key in _key(word) for word in it.words)]
        found = named or [it for it in partly if it.text]
        return [it.row for it in found if it.text] or [
            Row(it.row.label, self._phrasebook.phrase("no_help")) for it in found[:1]
        ]

    def unknown(self, typed: str) -> Line:
        """What to say of a name that nothing has."""
        said = self._phrasebook.phrase("unknown_topic", name=typed[:80])
        if near := nearest(typed, (word for it in self._all for word in it.words)):
            return said + line("; ") + self._phrasebook.notice(Notice.DID_YOU_MEAN(name=near))
        return said


def _of_rules(phrasebook: Phrasebook) -> Iterator[_Topic]:
    labels = {kind.name: kind.labels for kind in book_of(phrasebook.rules).usual.layout.kinds}
    entries = phrasebook.entries
    for name in dict.fromkeys(
        [*entries["help"], *sorted(book_of(phrasebook.rules).vocabulary), *entries["names"]]
    ):
        words = (
            *phrasebook.texts("names", name),
            *labels.get(name, ()),
            phrasebook.name(name),
            name,
        )
        yield _Topic(words, phrasebook.help(name))


def _commands(phrasebook: Phrasebook, extra: Mapping[str, str]) -> Iterator[_Topic]:
    for name, words in phrasebook.entries["commands"].items():
        yield _Topic((*words, name), phrasebook.phrase(f"help_{name}"), is_command=True)
    for name, purpose in extra.items():
        yield _Topic((name,), line(purpose), is_command=True)


def _key(text: str) -> str:
    return unaccented(folded(text))
