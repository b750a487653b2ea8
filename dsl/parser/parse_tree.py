"""The parse tree that lark builds, and the errors found while it becomes a syntax tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from ..diagnostics import Diagnostic
from ..source import Span
from ..tree.nodes import Broken, Word
from .lexer import Token

MOST_ERRORS = 100
BROKEN = "BROKEN"

_Built = TypeVar("_Built")


class Unbuildable(Exception):
    """A statement or declaration follows the grammar, yet makes no node."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


def spanning(first: Span, last: Span) -> Span:
    return Span(first.source, first.line, first.column, last.end_line, last.end_column)


class Leaf:
    """A token as the parser takes it: all that lark needs of its own, heavier, `Token`."""

    __slots__ = ("type", "value")

    def __init__(self, terminal: str, token: Token) -> None:
        self.type, self.value = terminal, token


class Branch:
    """One use of a grammar rule, made by lark. `parts` are the rules directly under it."""

    __slots__ = ("children", "rule")

    def __init__(self, rule: str, children: list[Branch | Leaf]) -> None:
        self.rule, self.children = str(rule), children

    @property
    def parts(self) -> list[Branch]:
        return [child for child in self.children if isinstance(child, Branch)]

    @property
    def span(self) -> Span:
        first, last = next(self._descend(-1)), next(self._descend(1))
        return spanning(first.value.span, last.value.span)

    def tokens(self, *terminals: str) -> list[Token]:
        """The tokens directly under it: those of `terminals`, or all."""
        return [leaf.value for leaf in self._leaves if not terminals or leaf.type in terminals]

    def all_tokens(self) -> list[Token]:
        return [leaf.value for leaf in self._descend(-1)]

    @property
    def keywords(self) -> list[str]:
        """The keywords and signs directly under it."""
        return [
            leaf.value.text
            for leaf in self._leaves
            if leaf.value.kind in ("word", "symbol") and leaf.type not in ("NAME", "ATTRIBUTE")
        ]

    @property
    def names(self) -> tuple[Word, ...]:
        return tuple(Word(token.span, token.text) for token in self.tokens("NAME", "ATTRIBUTE"))

    @property
    def name(self) -> Word:
        return self.names[0]

    def broken(self) -> Broken:
        words: list[str] = []
        for leaf in self._descend(-1):
            if leaf.type == BROKEN or leaf.value.kind == "word":
                words += leaf.value.text.split()
        return Broken(self.span, tuple(dict.fromkeys(words)))

    @property
    def _leaves(self) -> list[Leaf]:
        return [child for child in self.children if isinstance(child, Leaf)]

    def _descend(self, step: int) -> Iterator[Leaf]:
        """Every token under it: from the first if `step` is -1, and from the last if it is 1."""
        waiting: list[Branch | Leaf] = [self]
        while waiting:
            child = waiting.pop()
            if isinstance(child, Branch):
                waiting += child.children[::step]
            else:
                yield child


class Findings:
    """The errors of one file."""

    def __init__(self) -> None:
        self.errors: list[Diagnostic] = []

    def report(self, span: Span, code: str, message: str, hint: str = "") -> None:
        self.errors.append(Diagnostic(span, code, message, hint))

    def attempt(self, build: Callable[[Branch], _Built], branch: Branch) -> _Built | Broken:
        """What `build` makes of `branch`, or else a `Broken` and an error."""
        if branch.rule == "broken":
            return branch.broken()
        try:
            return build(branch)
        except Unbuildable as failure:
            self.errors.append(failure.diagnostic)
            return branch.broken()
