"""What may be typed at a place.

A blank name is put at the cursor, and the checker says what it would have looked for there. A line
that is being typed seldom parses, so the parser is first asked for the shortest way to end it.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence

from attrs import frozen

from ..checker.compatibility import fits
from ..parser.keywords import NEWLINE, Automaton, Stuck, keywords
from ..parser.lexer import Token
from ..parser.lines import read_to_last_line
from ..tree import declarations as d
from ..tree import nodes as t
from ..types import Basic, Named
from .analysis import Analysis, Cursor
from .documents import Document
from .symbols import FUNCTIONS, Namespace, Symbol

_BLANK = "_blank_"
_ENDINGS = (")", "]", ":", "=", "to", "from", "then", "else", "in", "by", "copies", '""', "_")
_MOST_ENDINGS_TRIED = 300
_OPEN_HOLE = re.compile(r'"(?:[^"\\{]|\\.|\{\{|\{[^{}"]*\})*+\{[^{}"]*')


@frozen
class Offer:
    """A keyword has no symbol. Offers of a lower `rank` are likelier."""

    text: str
    symbol: Symbol | None
    rank: int


def offers(document: Document, place: Cursor) -> list[Offer]:
    lines, (number, column) = document.source.lines, place
    above, line, below = lines[: number - 1], lines[number - 1], lines[number:]
    head = line[: column - 1]
    head = head[: len(head) - _name_length(head[::-1])]
    tail = line[column - 1 :][_name_length(line[column - 1 :]) :]
    automaton, tokens = read_to_last_line(document.with_lines([*above, head + _BLANK]).source)
    ending: str | None = None
    words: list[str] = []
    if not tokens or tokens[-1].span.line != number or not tokens[-1].text.endswith(_BLANK):
        return []
    if tokens[-1].kind == "raw":
        return _typed(Analysis(document), tokens)
    if _OPEN_HOLE.fullmatch(tokens[-1].text):
        ending = '}"'
    elif tokens[-1].kind == "word":
        ending, words = _ending(automaton, tokens), _keywords(automaton, tokens[:-1])
    else:
        return []
    drafts = ([*above, *it, *below] for it in _drafts(head + _BLANK, tail, ending))
    found = (_names(Analysis(document.with_lines(draft))) for draft in drafts)
    names = next((it for it in found if it is not None), None)
    if names and all(offer.symbol and offer.symbol.type is None for offer in names):
        # An event, a phase or a type is wanted, so the keywords that start a value are no use.
        words = [word for word in words if word not in ("true", "false", "none", "player")]
    rank = 0 if len(tokens) == 1 else 2
    return [*(names or ()), *(Offer(word, None, rank) for word in words)]


def _drafts(head: str, tail: str, ending: str | None) -> Iterator[list[str]]:
    """The line as it stands, then ended, and then with what a definition's block still lacks."""
    yield [head + tail]
    if ending is not None:
        yield [head + ending]
        if indent := head[: len(head) - len(head.lstrip())]:
            inner = [f"{indent}    give _"] * ending.endswith(":")
            yield [head + ending, *inner, f"{indent}give _"]


def _name_length(text: str) -> int:
    return next((n for n, c in enumerate(text) if not f"a{c}".isidentifier()), len(text))


def _keywords(automaton: Automaton, before: Sequence[Token]) -> list[str]:
    if not before:
        return sorted(word for word in automaton.expected() if word.islower() and word.isalpha())
    found, so_far = [], automaton.read(before)
    if isinstance(so_far, Stuck):
        return []
    for word, terminal in keywords().items():
        reading = automaton.read([*before, Token("word", word, before[-1].span)])
        # Not those that would follow only if the line's first keyword were a name.
        if not isinstance(reading, Stuck) and (reading[0], reading[-1]) == (so_far[0], terminal):
            found += [word] * word.isalpha()
    return sorted(found)


def _ending(automaton: Automaton, tokens: list[Token]) -> str | None:
    """The fewest words and signs that make a whole line of `tokens`."""
    span = tokens[-1].span
    choices = [
        Token("string" if it == '""' else "word" if it.isidentifier() else "symbol", it, span)
        for it in _ENDINGS
    ]
    waiting: deque[list[Token]] = deque([[]])
    for _ in range(_MOST_ENDINGS_TRIED):
        if not waiting:
            break
        ending = waiting.popleft()
        reading = automaton.read([*tokens, *ending, Token("layout", NEWLINE, span)])
        if not isinstance(reading, Stuck):
            return "".join(f" {token.text}" for token in ending)
        if reading.index == len(tokens) + len(ending):
            waiting.extend([*ending, choice] for choice in choices)
    return None


def _typed(analysis: Analysis, tokens: list[Token]) -> list[Offer]:
    """After the colon of a scenario's step: a move starts with its action; a zone holds cards."""
    colon = next(n for n, token in enumerate(tokens) if (token.kind, token.text) == ("symbol", ":"))
    is_move = tokens[0].text == "player" or tokens[colon - 1].text in ("can", "cannot", "only")
    roles = {"card", "constant", "zone"} if is_move else {"card"}
    if is_move and tokens[-2].text in (":", ","):
        roles = {"action"}
    return [Offer(name, it, 1) for name, it in analysis.symbols.typed.items() if it.role in roles]


def _names(analysis: Analysis) -> list[Offer] | None:
    """None if the blank is in a line that could not be read."""
    changes = {line.to for line in analysis.file.declarations if isinstance(line, d.Change)}
    for parent, node in analysis.nodes:
        if isinstance(node, t.Name) and node.text == _BLANK:
            return _values(analysis, node)
        if isinstance(node, t.Word) and node.text == _BLANK:
            found = analysis.namespace_of(parent, node)
            if found is None and parent in changes:
                found = analysis.symbols.every(type(parent))
            return [Offer(name, it, 1) for name, it in (found or {}).items() if name != _BLANK]
    return None


def _values(analysis: Analysis, blank: t.Name) -> list[Offer]:
    symbols = analysis.symbols
    found = {**FUNCTIONS, **symbols.values}
    scope, wanted = symbols.ctx.unknown.get(blank, (None, None))
    if scope:
        absent = ["me", "others"] * (not scope.me) + ["this"] * (not scope.this)
        found = {name: it for name, it in found.items() if name not in absent}
        if scope.previous:
            found["previous"] = symbols.declared(scope.previous)
        for frame in reversed(scope.frames):
            words = (it for it in frame.values() if _is_bound_at(it, blank))
            found |= {word.text: symbols.local(word) for word in words}
    special: Namespace = symbols.events if wanted is Basic.EVENT else {}
    if isinstance(wanted, Named):
        special = symbols.constants(wanted.name)

    def rank(it: Symbol) -> int:
        suits = wanted and it.type and wanted is not Basic.UNKNOWN and fits(it.type, wanted)
        return 0 if suits or it.name in special else 1 if it.role == "local" else 2

    return [Offer(name, it, rank(it)) for name, it in {**found, **special}.items()]


def _is_bound_at(word: t.Word, blank: t.Name) -> bool:
    """A block's frame ends up with all its names, also those of later lines."""
    return word.span.source is not blank.span.source or word.span.line <= blank.span.line
