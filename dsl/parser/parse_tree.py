"""The parse tree that lark builds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeVar

from ..diagnostics import Diagnostic
from ..source import Span
from ..tree.nodes import Broken, Word
from .lexer import Token

MOST_ERRORS = 100
BROKEN = "BROKEN"
NAMES = ("BLOCK", "NAME", "ATTRIBUTE")

_Keyword = TypeVar("_Keyword", bound=str)


class Unbuildable(Exception):
    """A statement or declaration follows the grammar, yet makes no node."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


def spanning(first: Span, last: Span) -> Span:
    return Span(first.source, *first.start, *last.end)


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
            if leaf.value.kind in ("word", "symbol") and leaf.type not in NAMES
        ]

    def which(self, *keywords: _Keyword) -> _Keyword:
        """The first of them that stands directly under it."""
        return next(it for it in keywords if it in self.keywords)

    @property
    def names(self) -> tuple[Word, ...]:
        return tuple(Word(token.span, token.text) for token in self.tokens(*NAMES))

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
