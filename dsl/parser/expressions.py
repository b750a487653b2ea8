"""Builds the nodes of expressions, types, numbers and text from the parse tree."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal, TypeVar

from attrs import evolve

from ..diagnostics import Diagnostic
from ..source import Span
from ..tree import nodes as t
from .lexer import MOST_DEPTH, Token, too_deep
from .lines import read_hole
from .parse_tree import Branch, Unbuildable

_Built = TypeVar("_Built")

_LARGEST = 2**63 - 1
_PLAIN = t.Name | t.Word | t.Member | t.Index | t.Call | t.Number | t.Seat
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


def unquoted(token: Token) -> str:
    """A string that is no message, so that it has no holes."""
    return "".join(piece[0] if piece in ("{{", "}}") else piece for piece, _ in _pieces(token))


def first_string(branch: Branch) -> str | None:
    return next(map(unquoted, branch.tokens("STRING")), None)


class Expressions:
    """Keeps count of the depth, so that no later pass over the tree can run out of stack."""

    def __init__(self) -> None:
        self.errors: list[Diagnostic] = []
        self._depth = 0

    def attempt(self, build: Callable[[Branch], _Built], branch: Branch) -> _Built | t.Broken:
        """What `build` makes of `branch`, or else a `Broken` and an error."""
        if branch.rule == "broken":
            return branch.broken()
        try:
            return build(branch)
        except Unbuildable as failure:
            self.errors.append(failure.diagnostic)
            return branch.broken()

    @contextmanager
    def deeper(self, branch: Branch, levels: int = 1) -> Iterator[None]:
        if self._depth + levels > MOST_DEPTH:
            raise Unbuildable(too_deep(branch.span))
        self._depth += levels
        try:
            yield
        finally:
            self._depth -= levels

    def expr(self, branch: Branch) -> t.Expr:
        with self.deeper(branch):
            return self._expr(branch)

    def optional(self, branch: Branch) -> t.Expr | None:
        """The expression of a clause that may be left out, such as `where ...`."""
        parts = branch.parts
        return self.expr(parts[0]) if parts else None

    def _expr(self, branch: Branch) -> t.Expr:
        span, parts = branch.span, branch.parts
        match branch.rule:
            case "name":
                return t.Name(span, branch.name.text)
            case "member_of":
                return t.Member(span, self.expr(parts[0]), branch.name)
            case "constant":
                return _constant(branch)
            case "seat":
                return t.Seat(span, first_number(branch))
            case "binary":
                return t.Binary(span, " ".join(branch.keywords), *map(self.expr, parts))
            case "unary":
                return t.Unary(span, branch.which("-", "not"), self.expr(parts[0]))
            case "range":
                return t.Range(span, *map(self.expr, parts))
            case "conditional":
                return t.Conditional(span, *map(self.expr, parts))
            case "index":
                return t.Index(span, self.expr(parts[0]), self._items(parts[1]))
            case "call":
                return t.Call(span, branch.name, self.arguments(parts[0]))
            case "can":
                return t.Can(span, self.invocation(parts[0]))
            case "quote":
                return t.Quote(span, self.text(branch.tokens()[0]))
            case "ranked":
                verb: Literal["best", "worst", "sorted"] = branch.which("best", "worst", "sorted")
                return t.Ranked(span, verb, self.binder(parts[0]), self.expr(parts[1]))
            case "list" if parts and parts[0].rule == "comprehension":
                return self._comprehension(parts[0], span)
            case "list":
                return t.ListOf(span, self._items(parts[0]) if parts else ())
            case "comprehension":
                return self._comprehension(branch, span)
            case _:
                return self.expr(parts[0])

    def _items(self, branch: Branch) -> tuple[t.Expr, ...]:
        return tuple(map(self.expr, branch.parts))

    def arguments(self, branch: Branch) -> tuple[t.Expr, ...]:
        parts = branch.parts
        return self._items(parts[0] if parts and parts[0].rule == "items" else branch)

    def _comprehension(self, branch: Branch, span: Span) -> t.Comprehension:
        item, *binders = branch.parts
        # Each `for` is a loop inside the one before.
        with self.deeper(branch, len(binders)):
            return t.Comprehension(span, self.expr(item), tuple(map(self.binder, binders)))

    def binder(self, branch: Branch) -> t.Binder:
        """From a `binder`, or a `choice`, which may say how many and add a refusal."""
        if branch.rule == "choice":
            *amount, bare, refusal = branch.parts
            binder = evolve(self.binder(bare), span=branch.span, refusal=self.first_text(refusal))
            return self.several(amount[0], binder) if amount else binder
        domain, where = branch.parts
        return t.Binder(branch.span, branch.name, self.expr(domain), self.optional(where), None)

    def several(self, amount: Branch, binder: t.Binder) -> t.Binder:
        span, most = amount.span, self.optional(amount)
        if amount.names and amount.name.text != "number":  # as a keyword, lark takes it for NUMBER
            message = f"expected `number`, not `{amount.name.text}`"
            raise Unbuildable(Diagnostic(amount.name.span, "syntax", message))
        may_be_none = "up" in amount.keywords or "any" in amount.keywords
        fewest = t.Number(span, 0) if may_be_none else most or t.Number(span, 1)
        if isinstance(written := fewest, t.Range):
            fewest, most = written.low, written.high
        each = t.Word(Span(span.source, *span.start, *span.start), "it")
        return evolve(binder, name=each, several=t.Several(span, binder.name, fewest, most))

    def invocation(self, branch: Branch) -> t.Invocation:
        parts = branch.parts
        arguments = self.arguments(parts.pop()) if parts and parts[-1].rule == "arguments" else ()
        card = self.expr(parts[0]) if parts else None
        return t.Invocation(branch.span, card, branch.name, arguments)

    def invocations(self, branch: Branch) -> tuple[t.Invocation, ...]:
        return tuple(map(self.invocation, branch.parts))

    def type(self, branch: Branch) -> t.TypeExpr:
        if branch.rule != "list_type":
            return self.plain_type(branch)
        item, *most = branch.parts
        return t.ListType(branch.span, self.plain_type(item), self.expr(most[0]) if most else None)

    def plain_type(self, branch: Branch) -> t.Word | t.Range:
        if branch.rule == "range":
            return t.Range(branch.span, *map(self.expr, branch.parts))
        return branch.name

    def title(self, branch: Branch) -> tuple[str | t.Expr, ...]:
        """The pieces of a name. Braces that hold no plain value are no error, and hold `none`."""

        def piece(text: str, span: Span) -> str | t.Expr:
            if text[0] != "{" or text in ("{", "{{"):
                return text[0] if text in ("{{", "}}") else text
            with suppress(Unbuildable):
                value = self._hole(span)
                if all(isinstance(node, _PLAIN) for node in t.walk(value)):
                    return value
            return t.NoneValue(span)

        pieces = tuple(piece(*each) for token in branch.tokens("STRING") for each in _pieces(token))
        return pieces if any(isinstance(it, t.Node) for it in pieces) else ()

    def _hole(self, span: Span) -> t.Expr:
        inside = Span(span.source, span.line, span.column + 1, span.line, span.end_column - 1)
        return self.expr(read_hole(inside))

    def first_text(self, branch: Branch) -> t.Text | None:
        return next(map(self.text, branch.tokens("STRING")), None)

    def text(self, token: Token) -> t.Text:
        template: list[str] = []
        holes: list[tuple[str, t.Expr]] = []
        for piece, span in _pieces(token):
            if piece in ("{", "}"):
                hint = f"write `{piece * 2}` for the brace itself"
                message = f"this `{piece}` has no partner"
                raise Unbuildable(Diagnostic(span, "bad-text", message, hint))
            if piece[0] == "{" and piece != "{{":
                holes.append((piece[1:-1], self._hole(span)))
            template.append(piece)
        return t.Text(token.span, "".join(template), tuple(holes))


def _constant(branch: Branch) -> t.Expr:
    [token] = branch.tokens()
    if token.kind == "number":
        return t.Number(token.span, number(token))
    if token.text == "none":
        return t.NoneValue(token.span)
    return t.Boolean(token.span, token.text == "true")
