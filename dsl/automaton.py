"""Decides which words of a line are keywords, and feeds the line to lark's LALR parser.

`move card to pile` and `move all cards to pile` cannot be told apart a word at a time. So a line
is first tried on the parser's states alone, following each reading of each word side by side,
keywords first. Only a reading that reaches the end is fed to lark, which therefore never fails,
and a line that has none leaves the parser as it was.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import lark
from attrs import frozen
from lark.parsers.lalr_analysis import ParseTableBase, Shift

from .lexer import Token
from .table import grammar

RESERVED = frozenset(
    {"and", "can", "else", "false", "if", "in", "none", "not", "or", "then", "true"}
)
NEWLINE, INDENT, DEDENT, BROKEN = "_NL", "_INDENT", "_DEDENT", "BROKEN"

# These two keep the cost of a token constant. No line within the limit of nesting reaches them.
_MOST_READINGS = 8
_MOST_STATES = 600

_OPEN_TERMINALS = {
    "word": ("NAME", "ATTRIBUTE"),
    "number": ("NUMBER",),
    "string": ("STRING",),
    "raw": ("RAW",),
}


@cache
def _keywords() -> dict[str, str]:
    """The terminal of each keyword and sign."""
    return {terminal.pattern.value: terminal.name for terminal in grammar().terminals}


def _terminals(token: Token) -> tuple[str, ...]:
    """What a token may be, the likeliest first."""
    if token.kind == "layout":
        return (token.text,)
    others = _OPEN_TERMINALS.get(token.kind, ())
    keyword = _keywords().get(token.text)
    # A comma is raw, and so no separator, when it stands inside a phrase's brackets.
    if keyword is None or token.kind == "stray" or (token.kind, token.text) == ("raw", ","):
        return others
    return (keyword,) if token.kind == "word" and token.text in RESERVED else (keyword, *others)


@frozen
class Stuck:
    """No reading gets past token `index`. `expected` holds keywords, signs and open terminals."""

    index: int
    expected: frozenset[str]
    too_deep: bool = False


_Stack = tuple[int, ...]
# The terminals chosen so far, the latest first.
_Choices = tuple[str, "_Choices"] | None


@cache
def _parser_table() -> ParseTableBase[int]:
    return grammar().parse_interactive(start="file").parser_state.parse_conf.parse_table


# Most lines are much like an earlier one.
@lru_cache(4096)
def _after(states: _Stack, terminal: str) -> _Stack | None:
    """The stack of states once `terminal` is shifted, if it can be."""
    table, top, kept = _parser_table().states, states[-1], len(states) - 1
    while step := table[top].get(terminal):
        action, target = step
        if action is Shift:
            return (*states[:kept], top, target)
        if size := len(target.expansion):
            kept -= size - 1
        else:
            states = (*states[:kept], top)
            kept += 1
        top = table[states[kept - 1]][target.origin.name][1]
    return None


class Automaton:
    """One run of the parser, from the grammar's rule `start`."""

    def __init__(self, start: str) -> None:
        self._parser = grammar().parse_interactive(start=start)

    def read(self, tokens: Sequence[Token]) -> list[str] | Stuck:
        """The terminal that each token would be, were they fed now."""
        readings: list[tuple[_Stack, _Choices]] = [(self._states, None)]
        for index, token in enumerate(tokens):
            terminals = _terminals(token)
            further: dict[_Stack, _Choices] = {}
            for states, choices in readings:
                for terminal in terminals:
                    after = _after(states, terminal)
                    if after and after not in further:
                        further[after] = terminal, choices
            if not further:
                return Stuck(index, self._expected(readings[0][0]))
            readings = [*further.items()][:_MOST_READINGS]
            if len(readings[0][0]) > _MOST_STATES:
                return Stuck(index, frozenset(), too_deep=True)
        chosen, choices = [], readings[0][1]
        while choices:
            terminal, choices = choices
            chosen.append(terminal)
        return chosen[::-1]

    def takes(self, terminal: str) -> bool:
        return _after(self._states, terminal) is not None

    def expected(self) -> frozenset[str]:
        return self._expected(self._states)

    def feed(self, terminal: str, token: Token) -> None:
        leaf = lark.Token(terminal, "")
        leaf.value = token
        self._parser.feed_token(leaf)

    def finish(self) -> lark.Tree[lark.Token]:
        tree: lark.Tree[lark.Token] = self._parser.feed_token(lark.Token("$END", ""))
        return tree

    @property
    def _states(self) -> _Stack:
        return tuple(self._parser.parser_state.state_stack)

    def _expected(self, states: _Stack) -> frozenset[str]:
        spelling = {terminal: text for text, terminal in _keywords().items()}
        return frozenset(
            spelling.get(terminal, terminal)
            for terminal in _parser_table().states[states[-1]]
            if terminal.isupper() and terminal != "$END" and _after(states, terminal)
        )
