"""Cuts a source into tokens, and joins the lines that go on. It knows no grammar."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal

from attrs import Factory, define, frozen

from ..diagnostics import Diagnostic
from ..source import Source, Span

MOST_DEPTH = 60
MOST_TOKENS_IN_LINE = 10_000

Kind = Literal["word", "number", "string", "symbol", "raw", "comment", "stray", "layout"]

_CURLY = "“”„‟«»‘’"
_LETTER = rf"[^\x00-\x40\[-^`{{-\x7f\s{_CURLY}]"
_STRING = r'(?P<string>"(?:[^"\\]|\\.)*+")'
_CODE = re.compile(
    rf"""\s*+(?:(?P<word>{_LETTER}(?:{_LETTER}|[0-9])*+)
    |(?P<number>[0-9]++(?!\w|\.[0-9]))
    |(?P<symbol>\.\.|[=!<>+*/-]=|['’]s\b(?<!\s..)|[-+*/%<>=.,:()\[\]])
    |{_STRING}|(?P<comment>\#.*)|(?P<stray>[0-9][\w.]*|"[^\n]*|&&|\|\||.))""",
    re.VERBOSE,
)
# What follows the colon of a scenario's step is as a player would type it, `#2` included.
_TYPED = re.compile(
    rf"""\s*+(?:(?P<raw>(?:[^\s",*\#\[\](){_CURLY}]|\#[0-9]|(?<=\w)’)++)
    |(?P<symbol>[,*\[\]()])|{_STRING}|(?P<comment>\#.*)|(?P<stray>"[^\n]*|.))""",
    re.VERBOSE,
)
_KINDS: dict[str | None, Kind] = {
    kind: kind for kind in ("word", "number", "string", "symbol", "raw", "comment", "stray")
}
_GOES_ON = re.compile(r"\s*(?:(?:and|or|then|else|where|until|by)\b|[+-])")
_NOT_TAB = re.compile(r"[^\t]")
_SCENARIO = re.compile(r'scenario\s*"')
_CLOSERS = {"(": ")", "[": "]"}


@frozen
class Token:
    """`text` is as written, except that a word is in NFC. A stray is no part of the language."""

    kind: Kind
    text: str
    span: Span


@define
class Line:
    """A line with those that continue it. One that holds only a comment has no tokens."""

    indent: str
    tokens: list[Token] = Factory(list)
    comments: list[Token] = Factory(list)
    fault: Diagnostic | None = None


def lines(source: Source) -> Iterator[Line]:
    """The lines of `source` that are not blank, in order."""
    scanner: _Scanner | None = None
    comments: list[Line] = []
    in_scenario = False
    for number, text in enumerate(source.lines, 1):
        content = text.lstrip()
        if not content:
            continue
        start = len(text) - len(content)
        indent = _NOT_TAB.sub(" ", text[:start])
        if content[0] == "#":
            span = Span(source, number, start + 1, number, len(text) + 1)
            comments.append(Line(indent, comments=[Token("comment", content, span)]))
            continue
        if scanner and scanner.goes_on(indent, content):
            scanner.line.comments.extend(line.comments[0] for line in comments)
        else:
            if scanner:
                yield scanner.finish()
            yield from comments
            heading = _SCENARIO.match(content) is not None
            in_scenario = heading or (in_scenario and bool(indent))
            scanner = _Scanner(source, Line(indent), 1 + heading if in_scenario else None)
        comments.clear()
        scanner.scan(number, start, len(text))
    if scanner:
        yield scanner.finish()
    yield from comments


def fragment(span: Span) -> Line:
    """The tokens in a part of one line, such as the inside of a message's braces."""
    scanner = _Scanner(span.source, Line(""), None)
    scanner.scan(span.line, span.column - 1, span.end_column - 1)
    return scanner.finish()


@define
class _Scanner:
    source: Source
    line: Line
    colons_before_typed: int | None
    brackets: list[Token] = Factory(list)

    def goes_on(self, indent: str, content: str) -> bool:
        """A line goes on only deeper, so that a slip at its end cannot swallow the next."""
        if self.brackets and content[0] in ")]":
            return True
        if len(indent.expandtabs(4)) <= len(self.line.indent.expandtabs(4)):
            return False
        last = self.line.tokens[-1].text
        if self.brackets or last in (",", "="):
            return True
        ends_in_label = self.line.tokens[0].text == "cards" and last.startswith('"')
        if ends_in_label and content.startswith("for "):
            return True
        return last != ":" and _GOES_ON.match(content) is not None

    def scan(self, number: int, position: int, end: int) -> None:
        text = self.source.lines[number - 1]
        while found := (_TYPED if self._typed else _CODE).match(text, position, end):
            kind, position = _KINDS[found.lastgroup], found.end()
            span = Span(self.source, number, found.start(kind) + 1, number, position + 1)
            if kind == "comment":
                self.line.comments.append(Token(kind, found[kind], span))
            elif len(self.line.tokens) < MOST_TOKENS_IN_LINE:
                self.line.tokens.append(self._token(kind, found[kind], span))
            else:
                message = f"a line may have at most {MOST_TOKENS_IN_LINE} words and signs"
                self._fail(Diagnostic(span, "too-big", message))
                return

    def finish(self) -> Line:
        if self.brackets:
            opener = self.brackets[-1]
            hint = f"close it with `{_CLOSERS[opener.text]}`, and indent any lines inside it"
            message = f"this `{opener.text}` is never closed"
            self._fail(Diagnostic(opener.span, "unclosed-bracket", message, hint))
        return self.line

    @property
    def _typed(self) -> bool:
        return self.colons_before_typed == 0

    def _token(self, kind: Kind, text: str, span: Span) -> Token:
        if kind == "symbol":
            return self._symbol(Token(kind, text.replace("’", "'"), span))
        if kind == "word" and not text.isascii():
            text = unicodedata.normalize("NFC", text)
            kind = "word" if text.isidentifier() else "stray"
        token = Token(kind, text, span)
        if kind == "stray":
            self._fail(_stray(token))
        return token

    def _symbol(self, token: Token) -> Token:
        typed = self._typed
        if token.text in _CLOSERS:
            self.brackets.append(token)
            if len(self.brackets) == MOST_DEPTH + 1:
                self._fail(too_deep(token.span))
        elif token.text in ")]":
            if not self.brackets or _CLOSERS[self.brackets.pop().text] != token.text:
                message = f"this `{token.text}` has no opening bracket to match"
                self._fail(Diagnostic(token.span, "unmatched-bracket", message))
        elif not self.brackets:
            if token.text == ":" and self.colons_before_typed:
                self.colons_before_typed -= 1
            return token
        return Token("raw", token.text, token.span) if typed else token

    def _fail(self, fault: Diagnostic) -> None:
        self.line.fault = self.line.fault or fault


def too_deep(span: Span) -> Diagnostic:
    message = f"blocks, brackets, operators and `else if` may nest at most {MOST_DEPTH} deep"
    return Diagnostic(span, "too-big", message, "move a part of it to a `define` or an `effect`")


_INSTEAD = {
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`, or `!=` for unequal",
    ";": "put each statement on a line of its own",
    "{": "a block is a colon and indented lines, and a list is in `[ ]`",
    "}": "a block is a colon and indented lines, and a list is in `[ ]`",
    "'": 'text goes in double quotes: "..."',
    "\\": "a line goes on after a comma or inside brackets",
    "≤": "write `<=`",
    "≥": "write `>=`",
    "≠": "write `!=`",
    "×": "write `*`",
    "…": "write `..`",
    **dict.fromkeys("–—−", "write `-`, or `..` for a range"),
}


def _stray(token: Token) -> Diagnostic:
    text, span = token.text, token.span
    if text[0] in _CURLY or (text[0] == '"' and any(quote in text for quote in "“”")):
        message = "text goes in straight quotes, not curly ones"
        return Diagnostic(span, "curly-quote", message, 'write "')
    if text[0] == '"':
        hint = 'end it with " on the same line'
        return Diagnostic(span, "unclosed-text", "this text is never closed", hint)
    odd = next((c for c in text if not f"a{c}".isidentifier()), text[0])
    if text[0] in "0123456789":
        hint = "numbers are whole" if odd == "." else "a name cannot start with a digit"
        return Diagnostic(span, "bad-number", f"`{text[:40]}` is not a number or a name", hint)
    shown = f"`{odd}`" if odd.isprintable() else f"the invisible character U+{ord(odd):04X}"
    message = f"{shown} can stand only in text or a comment"
    return Diagnostic(span, "bad-character", message, _INSTEAD.get(odd, ""))
