"""What the checker has found wrong so far."""

from collections.abc import Iterable
from itertools import chain, islice

from attrs import Factory, define, evolve, frozen

from ..diagnostics import Diagnostic, RulesError, suggestion
from ..tree.nodes import Name, Node, Word

MOST_DIAGNOSTICS = 100
_MOST_NAMES_COMPARED = 1000


@frozen
class Finding:
    """Looking for the nearest of `names` is slow, so it waits until the finding is shown."""

    diagnostic: Diagnostic
    word: str = ""
    names: tuple[Iterable[str], ...] = ()

    def shown(self) -> Diagnostic:
        found = self.diagnostic
        if cell := found.span.source.cell_at(found.line, found.column):
            found = evolve(found, message=f"{cell}: {found.message}")
        if found.hint or not self.names:
            return found
        names = islice(chain(*self.names), _MOST_NAMES_COMPARED)
        return evolve(found, hint=suggestion(self.word, names))


@define
class Findings:
    """Uses of some names raise no further error.

    `excused` are the words of whatever could not be read, which may have declared them. A sheet
    that could not be read `excuses_all`.
    `doubtful` are names with two meanings, of which a use may intend either.
    """

    found: list[Finding] = Factory(list)
    excused: set[str] = Factory(set)
    doubtful: set[str] = Factory(set)
    excuses_all: bool = False

    def add(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.found.extend(map(Finding, diagnostics))

    def error(self, node: Node, code: str, message: str, hint: str = "") -> None:
        self.found.append(Finding(Diagnostic(node.span, code, message, hint)))

    def warn(self, word: Word, code: str, message: str, *names: Iterable[str]) -> None:
        warning = Diagnostic(word.span, code, message, severity="warning")
        self.found.append(Finding(warning, word.text, names))

    def unknown(
        self, word: Word | Name, message: str, *names: Iterable[str], hint: str = ""
    ) -> None:
        if not (self.excuses_all or word.text in self.excused or word.text in self.doubtful):
            diagnostic = Diagnostic(word.span, "unknown-name", message, hint)
            self.found.append(Finding(diagnostic, word.text, names))

    def errors(self) -> list[Finding]:
        return [finding for finding in self.found if finding.diagnostic.severity == "error"]

    def failure(self) -> RulesError:
        return RulesError(_in_order(self.errors()))

    def warnings(self) -> tuple[Diagnostic, ...]:
        return _in_order(f for f in self.found if f.diagnostic.severity == "warning")


def _in_order(findings: Iterable[Finding]) -> tuple[Diagnostic, ...]:
    distinct = {finding.diagnostic: finding for finding in findings}
    ordered = sorted(distinct, key=lambda found: (found.file, found.line, found.column))
    return tuple(distinct[diagnostic].shown() for diagnostic in ordered[:MOST_DIAGNOSTICS])
