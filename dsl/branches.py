"""A typed view of lark's parse tree, and the errors found while it becomes a syntax tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

import lark

from .automaton import BROKEN
from .diagnostics import Diagnostic
from .lexer import Token
from .source import Span
from .syntax import Broken, Word

MOST_ERRORS = 100

_Built = TypeVar("_Built")


class Unbuildable(Exception):
    """A statement or declaration follows the grammar, yet makes no node."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


def joined(first: Span, last: Span) -> Span:
    return Span(first.source, first.line, first.column, last.end_line, last.end_column)


class Branch:
    """One use of a grammar rule. `parts` are the rules directly under it."""

    def __init__(self, tree: lark.Tree[lark.Token]) -> None:
        self._tree = tree
        self.rule = str(tree.data)
        self._leaves = [child for child in tree.children if isinstance(child, lark.Token)]

    @property
    def parts(self) -> list[Branch]:
        return [Branch(child) for child in self._tree.children if isinstance(child, lark.Tree)]

    @property
    def span(self) -> Span:
        first, last = next(self._descend(-1)), next(self._descend(1))
        return joined(first.value.span, last.value.span)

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

    def _descend(self, step: int) -> Iterator[lark.Token]:
        """Every token under it: from the first if `step` is -1, and from the last if it is 1."""
        waiting: list[lark.Token | lark.Tree[lark.Token]] = [self._tree]
        while waiting:
            child = waiting.pop()
            if isinstance(child, lark.Tree):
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
