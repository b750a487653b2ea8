"""What the server needs from its caller, who knows where rulesets are kept."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from attrs import evolve, frozen

from ..checker.merge import Finder
from ..diagnostics import Diagnostic
from ..source import Source


@frozen
class Document:
    """An open file. If it holds scenarios, `rules` is the ruleset that they test.

    The name of every source is its path. `diagnose` gives all that is wrong, in any of the files.
    `libraries` gives the names of those that come with Croupier.
    """

    source: Source
    rules: Source | None
    find: Finder
    diagnose: Callable[[], Sequence[Diagnostic]]
    libraries: Callable[[], Sequence[str]] = tuple

    def with_lines(self, lines: Sequence[str]) -> "Document":
        """The same file with another text, which extends from the same folder."""
        draft = Source(self.source.name, "\n".join(lines))

        def find(source: Source, name: str) -> Source | None:
            return self.find(self.source if source is draft else source, name)

        return evolve(self, source=draft, find=find)


# Opens a path, given the text of every open file: those count instead of what is saved.
Opener = Callable[[Path, Mapping[Path, str]], Document]
