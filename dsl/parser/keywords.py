"""Decides which words of a line are keywords, and feeds the line to lark's LALR parser.

`move card to pile` and `move all cards to pile` cannot be told apart a word at a time. So a line
is first tried on the parser's states alone, following each reading of each word side by side,
keywords first. Only a reading that reaches the end is fed to lark, which therefore never fails,
and a line that has none leaves the parser as it was.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import cast

import lark
from attrs import frozen
from lark.parsers.lalr_analysis import ParseTableBase, Shift

from .lalr import grammar
from .lexer import Kind, Token
from .parse_tree import NAMES, Branch, Leaf

RESERVED = frozenset(
    {"and", "can", "else", "false", "if", "in", "none", "not", "or", "then", "true"}
)
NEWLINE, INDENT, DEDENT = "_NL", "_INDENT", "_DEDENT"

# These two keep the cost of a token constant. No line within the limit of nesting reaches them.
_MOST_READINGS = 8
_MOST_STATES = 600

_OPEN_TERMINALS = {
    "word": NAMES,
    "number": ("NUMBER",),
    "string": ("STRING",),
    "raw": ("RAW",),
}


@cache
def keywords() -> dict[str, str]:
    """The terminal of each keyword and sign."""
    return {terminal.pattern.value: terminal.name for terminal in grammar().terminals}


@lru_cache(4096)
def _terminals(kind: Kind, text: str) -> tuple[str, ...]:
    """What a token may be, the likeliest first."""
    if kind == "layout":
        return (text,)
    others = _OPEN_TERMINALS.get(kind, ())
    keyword = keywords().get(text)
    # A comma is raw, and so no separator, when it stands inside a phrase's brackets.
    if keyword is None or kind == "stray" or (kind, text) == ("raw", ","):
        return others
    if text == "afterwards":  # in `require afterwards - 1 > 0` it has always been a name
        return (*others, keyword)
    return (keyword,) if kind == "word" and text in RESERVED else (keyword, *others)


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


# Most lines are like an earlier one, wholly or in part, hence the two caches.
@lru_cache(256)
def _read(states: _Stack, line: tuple[tuple[str, ...], ...]) -> tuple[str, ...] | Stuck:
    """Choose one of the terminals that each token of `line` may be."""
    readings: list[tuple[_Stack, _Choices]] = [(states, None)]
    for index, terminals in enumerate(line):
        further: dict[_Stack, _Choices] = {}
        for before, choices in readings:
            for terminal in terminals:
                after = _after(before, terminal)
                if after and after not in further:
                    further[after] = terminal, choices
        if not further:
            return Stuck(index, _expected(readings[0][0]))
        readings = [*further.items()][:_MOST_READINGS]
        if len(readings[0][0]) > _MOST_STATES:
            return Stuck(index, frozenset(), too_deep=True)
    chosen, choices = [], readings[0][1]
    while choices:
        terminal, choices = choices
        chosen.append(terminal)
    return tuple(reversed(chosen))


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


def _expected(states: _Stack) -> frozenset[str]:
    spelling = {terminal: text for text, terminal in keywords().items()}
    return frozenset(
        spelling.get(terminal, terminal)
        for terminal in _parser_table().states[states[-1]]
        if terminal.isupper() and terminal != "$END" and _after(states, terminal)
    )


class Automaton:
    """One run of the parser, from the grammar's rule `start`."""

    def __init__(self, start: str) -> None:
        self._parser = grammar().parse_interactive(start=start)

    def read(self, tokens: Sequence[Token]) -> tuple[str, ...] | Stuck:
        """The terminal that each token would be, were they fed now."""
        line = [_terminals(token.kind, token.text) for token in tokens]
        for place, token in enumerate(tokens[1:-2]):
            if (
                token.text == "chooses"
                and tokens[place + 2].text != "in"
                and tokens[place].text in ("roll", "pick")
            ):
                line[place] = line[place][
                    ::-1
                ]  # `pick chooses x in` is about a player called `pick`
        return _read(self._states, tuple(line))

    def takes(self, terminal: str) -> bool:
        return _after(self._states, terminal) is not None

    def expected(self) -> frozenset[str]:
        return _expected(self._states)

    def feed(self, terminal: str, token: Token) -> None:
        self._parser.feed_token(cast(lark.Token, Leaf(terminal, token)))

    def finish(self) -> Branch:
        tree: Branch = self._parser.feed_token(lark.Token("$END", ""))
        return tree

    @property
    def _states(self) -> _Stack:
        return tuple(self._parser.parser_state.state_stack)
