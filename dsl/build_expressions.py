"""Builds the nodes of expressions, types, numbers and text from the parse tree."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from . import syntax as s
from .branches import Branch, Findings, Unbuildable
from .diagnostics import Diagnostic
from .lexer import MOST_DEPTH, Token, too_deep
from .recovery import read_hole
from .source import Span

_LARGEST = 2**63 - 1
_TEXT_PIECE = re.compile(r"\\.|\{\{|\}\}|\{[^{}]*+\}|[{}]|[^\\{}]+")


def number(token: Token, largest: int = _LARGEST) -> int:
    digits = token.text.lstrip("0") or "0"
    if len(digits) > len(str(largest)) or int(digits) > largest:
        raise Unbuildable(Diagnostic(token.span, "too-big", f"a number may be at most {largest}"))
    return int(digits)


def first_number(branch: Branch) -> int:
    return number(branch.tokens("NUMBER")[0])


def literal(branch: Branch) -> bool | int | str:
    if branch.names:
        return branch.name.text
    if branch.tokens("NUMBER"):
        return -first_number(branch) if "-" in branch.keywords else first_number(branch)
    return "true" in branch.keywords


def _pieces(token: Token) -> Iterator[tuple[str, Span]]:
    """A string's stretches of plain text, escapes, braces and holes, unescaped and in NFC."""
    line, column = token.span.line, token.span.column
    for found in _TEXT_PIECE.finditer(token.text, 1, len(token.text) - 1):
        piece = unicodedata.normalize("NFC", found[0])
        span = Span(token.span.source, line, column + found.start(), line, column + found.end())
        if piece[0] == "\\" and piece[1:] not in ('"', "\\"):
            message = f"`{piece}` means nothing in text"
            raise Unbuildable(Diagnostic(span, "bad-text", message, "write `\\\\` for a backslash"))
        yield piece.removeprefix("\\"), span


def plain(token: Token) -> str:
    """A string that is no message, so that it has no holes."""
    return "".join(piece[0] if piece in ("{{", "}}") else piece for piece, _ in _pieces(token))


def first_plain(branch: Branch) -> str | None:
    return next(map(plain, branch.tokens("STRING")), None)


class Expressions:
    """Keeps count of the depth, so that no later pass over the tree can run out of stack."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self._depth = 0

    @contextmanager
    def deeper(self, branch: Branch, levels: int = 1) -> Iterator[None]:
        if self._depth + levels > MOST_DEPTH:
            raise Unbuildable(too_deep(branch.span))
        self._depth += levels
        try:
            yield
        finally:
            self._depth -= levels

    def expr(self, branch: Branch) -> s.Expr:
        with self.deeper(branch):
            return self._expr(branch)

    def optional(self, branch: Branch) -> s.Expr | None:
        """The expression of a clause that may be left out, such as `where ...`."""
        parts = branch.parts
        return self.expr(parts[0]) if parts else None

    def _expr(self, branch: Branch) -> s.Expr:
        span, parts = branch.span, branch.parts
        match branch.rule:
            case "name":
                return s.Name(span, branch.name.text)
            case "member_of":
                return s.Member(span, self.expr(parts[0]), branch.name)
            case "constant":
                return _constant(branch)
            case "seat":
                return s.Seat(span, first_number(branch))
            case "binary":
                return s.Binary(span, " ".join(branch.keywords), *map(self.expr, parts))
            case "unary":
                return s.Unary(span, "-" if "-" in branch.keywords else "not", self.expr(parts[0]))
            case "range":
                return s.Range(span, *map(self.expr, parts))
            case "conditional":
                return s.Conditional(span, *map(self.expr, parts))
            case "index":
                return s.Index(span, self.expr(parts[0]), self._items(parts[1]))
            case "call":
                return s.Call(span, branch.name, self._arguments(parts[0]))
            case "can":
                return s.Can(span, self.invocation(parts[0]))
            case "list" if parts and parts[0].rule == "comprehension":
                return self._comprehension(parts[0], span)
            case "list":
                return s.ListOf(span, self._items(parts[0]) if parts else ())
            case "comprehension":
                return self._comprehension(branch, span)
            case _:
                return self.expr(parts[0])

    def _items(self, branch: Branch) -> tuple[s.Expr, ...]:
        return tuple(map(self.expr, branch.parts))

    def _arguments(self, branch: Branch) -> tuple[s.Expr, ...]:
        parts = branch.parts
        return self._items(parts[0] if parts and parts[0].rule == "items" else branch)

    def _comprehension(self, branch: Branch, span: Span) -> s.Comprehension:
        item, *binders = branch.parts
        # Each `for` is a loop inside the one before.
        with self.deeper(branch, len(binders)):
            return s.Comprehension(span, self.expr(item), tuple(map(self.binder, binders)))

    def binder(self, branch: Branch) -> s.Binder:
        """From a `binder`, or a `choice`, which adds a refusal."""
        bare, refusal = branch.parts if branch.rule == "choice" else (branch, None)
        domain, where = bare.parts
        reason = self.first_text(refusal) if refusal else None
        return s.Binder(branch.span, bare.name, self.expr(domain), self.optional(where), reason)

    def invocation(self, branch: Branch) -> s.Invocation:
        parts = branch.parts
        arguments = self._arguments(parts.pop()) if parts and parts[-1].rule == "arguments" else ()
        card = self.expr(parts[0]) if parts else None
        return s.Invocation(branch.span, card, branch.name, arguments)

    def invocations(self, branch: Branch) -> tuple[s.Invocation, ...]:
        return tuple(map(self.invocation, branch.parts))

    def type(self, branch: Branch) -> s.TypeExpr:
        if branch.rule != "list_type":
            return self.plain_type(branch)
        item, *most = branch.parts
        return s.ListType(branch.span, self.plain_type(item), self.expr(most[0]) if most else None)

    def plain_type(self, branch: Branch) -> s.Word | s.Range:
        if branch.rule == "range":
            return s.Range(branch.span, *map(self.expr, branch.parts))
        return branch.name

    def first_text(self, branch: Branch) -> s.Text | None:
        return next(map(self.text, branch.tokens("STRING")), None)

    def text(self, token: Token) -> s.Text:
        template: list[str] = []
        holes: list[tuple[str, s.Expr]] = []
        for piece, span in _pieces(token):
            if piece in ("{", "}"):
                hint = f"write `{piece * 2}` for the brace itself"
                message = f"this `{piece}` has no partner"
                raise Unbuildable(Diagnostic(span, "bad-text", message, hint))
            if piece[0] == "{" and piece != "{{":
                inside = Span(
                    span.source, span.line, span.column + 1, span.line, span.end_column - 1
                )
                holes.append((piece[1:-1], self.expr(read_hole(inside))))
            template.append(piece)
        return s.Text(token.span, "".join(template), tuple(holes))


def _constant(branch: Branch) -> s.Expr:
    [token] = branch.tokens()
    if token.kind == "number":
        return s.Number(token.span, number(token))
    if token.text == "none":
        return s.NoneValue(token.span)
    return s.Boolean(token.span, token.text == "true")
