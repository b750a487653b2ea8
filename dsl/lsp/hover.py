"""Says what a symbol is, and what a file holds."""

import re
import textwrap
from collections.abc import Iterable
from itertools import takewhile

from attrs import frozen

from .. import builtins
from ..checker.compatibility import describe
from ..parser.lexer import lines
from ..parser.sheets import Grid
from ..source import Span
from ..tree import declarations as d
from ..tree import nodes as t
from ..types import Basic
from .symbols import ROLES, Declared, Role, Symbol

_MOST_LINES_SHOWN = 12


@frozen
class Entry:
    """A part of the outline. `word` is the piece of `span` that names it."""

    name: str
    detail: str
    role: Role
    span: Span
    word: Span
    parts: tuple["Entry", ...] = ()


def summary(symbol: Symbol) -> str:
    if symbol.role == "function":
        return builtins.FUNCTIONS[symbol.name].usage
    if symbol.type is None or symbol.type is Basic.UNKNOWN:
        return symbol.role
    return describe(symbol.type)


def hover(symbol: Symbol) -> str:
    """Markdown. What the author wrote stays inside a block of code, where nothing is markup."""
    if symbol.role == "function":
        return f"{_fenced(summary(symbol))}\n\n{symbol.manual}"
    known = symbol.type is not None and symbol.type is not Basic.UNKNOWN
    parts = [
        _fenced(_declaration(symbol.word.span, symbol.role == "definition")) if symbol.word else "",
        f"`{symbol.name}` is {summary(symbol)}." if known else "",
        symbol.manual,
    ]
    return "\n\n".join(filter(None, parts))


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}rules\n{code}\n{fence}"


def _declaration(word: Span, with_block: bool) -> str:
    """The line that holds `word`, with those that continue it and the comments just above."""
    text = word.source.lines
    if isinstance(word.source, Grid):
        return f"{text[word.source.heading_row - 1]}\n{text[word.line - 1]}"
    whole = (line for line in lines(word.source) if line.tokens)
    head = next(line for line in whole if line.tokens[-1].span.line >= word.line)
    block = takewhile(lambda line: with_block and len(line.indent) > len(head.indent), whole)
    first, last = head.tokens[0].span.line - 1, [head, *block][-1].tokens[-1].span.line
    above = list(takewhile(lambda line: line.lstrip().startswith("#"), reversed(text[:first])))
    shown = [*reversed(above[:_MOST_LINES_SHOWN]), *text[first:last][:_MOST_LINES_SHOWN]]
    return textwrap.dedent("\n".join(shown))


def outline(nodes: Iterable[t.Node]) -> list[Entry]:
    return [entry for node in nodes if (entry := _entry(node))]


def _entry(node: t.Node) -> Entry | None:
    rule = node.to if isinstance(node, d.Change) else node
    span = _whole(node)
    first = Span(span.source, span.line, span.column, span.line, span.column)
    parts = sorted(outline(t.children(rule)), key=lambda part: part.span.line)
    match rule:
        case _ if isinstance(rule, Declared):
            role = ROLES[type(rule)]
            detail = role if rule is node else f"change of {role}"
            return Entry(rule.name.text, detail, role, span, rule.name.span, tuple(parts))
        case d.Each():
            name = f"each {rule.board.text if rule.board else rule.scope}"
            return Entry(name, "", "window", span, first, tuple(parts))
        case d.Trigger():
            timing = "instead of" if rule.timing == "instead" else rule.timing
            name = f"{timing} {', '.join(event.text for event in rule.events)}"
            return Entry(name, "trigger", "effect", span, first)
        case d.Scenario():
            return Entry(rule.title.strip() or "scenario", "scenario", "phase", span, first)
        case d.Winner():
            return Entry("winner", "", "definition", span, first)
    return None


def _whole(node: t.Node) -> Span:
    """From a node's start to the end of all that is under it."""
    last = max(it.span.end for it in t.walk(node))
    return Span(node.span.source, node.span.line, node.span.column, *last)
