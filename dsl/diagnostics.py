"""What is wrong with a ruleset, and how that is shown."""

import difflib
import unicodedata
from collections.abc import Iterable
from typing import Literal

from attrs import frozen

from .source import Span

_EXCERPT_WIDTH = 160

NO_LISTS_OF_LISTS = "use two indices, as in `var rows[1..3, 1..5] = 0`, or `define` for fixed lists"


class CroupierError(Exception):
    """The base of every error that Croupier raises."""


@frozen
class Diagnostic:
    """One finding. `code` is stable; `hint` stands beside the underline."""

    span: Span
    code: str
    message: str
    hint: str = ""
    severity: Literal["error", "warning"] = "error"

    @property
    def file(self) -> str:
        """The name of the file of the finding."""
        return self.span.source.name

    @property
    def line(self) -> int:
        """Its line, counting from 1."""
        return self.span.line

    @property
    def column(self) -> int:
        """Its column, counting from 1."""
        return self.span.column

    def __str__(self) -> str:
        heading = f"{self.span}: {self.severity}[{self.code}]: {self.message}"
        return f"{printable(heading)}\n{excerpt(self.span, self.hint)}"


class RulesError(CroupierError):
    """A ruleset cannot be used. `diagnostics` holds all that was found."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


def printable(text: str) -> str:
    """Replace the characters that a terminal would obey instead of showing."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\u200d" else _stand_in(c) for c in text)


def _stand_in(character: str) -> str:
    return " " if character.isspace() else "\ufffd"


def excerpt(span: Span, hint: str = "") -> str:
    """The span's first line, numbered and underlined."""
    line = span.source.lines[span.line - 1]
    start = max(0, span.column - 1 - _EXCERPT_WIDTH // 2) if len(line) > _EXCERPT_WIDTH else 0
    before = line[start : span.column - 1]
    shown = line[start : start + _EXCERPT_WIDTH]
    marked = span.text[: _EXCERPT_WIDTH - len(before)]
    margin = " " * len(str(span.line))
    underline = " " * display_width(before.expandtabs(4)) + "^" * max(1, display_width(marked))
    return (
        f"{margin} |\n{span.line} | {printable(shown.expandtabs(4))}\n"
        f"{margin} | {underline} {printable(hint)}"
    ).rstrip()


def display_width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(bool(unicodedata.combining(c)) for c in text)


def nearest(word: str, names: Iterable[str]) -> str:
    """The name that is most like the word, or nothing when none is near."""
    folded = {name.casefold(): name for name in names if name != word}
    near = difflib.get_close_matches(word.casefold()[:100], folded, n=1, cutoff=0.6)
    return folded[near[0]] if near else ""


def suggestion(word: str, names: Iterable[str]) -> str:
    """A hint that offers the nearest of `names`, or nothing when none is near."""
    return f"did you mean `{near}`?" if (near := nearest(word, names)) else ""
