"""Parses line by line: opens and closes blocks, and skips whatever cannot be read."""

import re
import unicodedata
from collections.abc import Iterable

from ..diagnostics import Diagnostic
from ..source import Source, Span
from . import messages
from .keywords import DEDENT, INDENT, NEWLINE, Automaton, Stuck
from .lexer import Line, Token, fragment, lines
from .parse_tree import BROKEN, MOST_ERRORS, Branch, Unbuildable, spanning


def read_file(source: Source) -> tuple[Branch, list[Diagnostic]]:
    reader = _Reader(source)
    return reader.run(), reader.errors


def read_to_last_line(source: Source) -> tuple[Automaton, list[Token]]:
    """The parser as it stands before the last line, and that line's tokens."""
    return _Reader(source).run_to_last_line()


def read_hole(span: Span) -> Branch:
    """The expression between a message's braces."""
    line, automaton = fragment(span), Automaton("hole")
    if line.fault:
        raise Unbuildable(line.fault)
    if line.comments or not line.tokens:
        hint = "write `{{` and `}}` for the braces themselves"
        raise Unbuildable(Diagnostic(span, "bad-text", "braces must hold a value", hint))
    tokens = _ended(line.tokens)
    reading = automaton.read(tokens)
    if isinstance(reading, Stuck):
        raise Unbuildable(messages.in_hole(tokens, reading))
    for terminal, token in zip(reading, tokens, strict=True):
        automaton.feed(terminal, token)
    return automaton.finish().parts[0]


def _just_after(span: Span) -> Span:
    return Span(span.source, span.end_line, span.end_column, span.end_line, span.end_column)


def _ended(tokens: list[Token]) -> list[Token]:
    return [*tokens, Token("layout", NEWLINE, _just_after(tokens[-1].span))]


def _words(tokens: Iterable[Token]) -> list[str]:
    return [token.text for token in tokens if token.kind == "word"]


class _Reader:
    def __init__(self, source: Source) -> None:
        self.errors: list[Diagnostic] = []
        self._automaton = Automaton("file")
        self._lines = (line for line in lines(source) if line.tokens)
        self._next = next(self._lines, None)
        self._indents = [""]
        self._block_is_missing = False
        self._last = Span(source, 1, 1, 1, 1)

    def run(self) -> Branch:
        while line := self._take():
            if len(self.errors) > MOST_ERRORS:
                self._give_up(line.tokens[0].span)
                break
            self._read_or_skip(line)
        self._close_to("")
        return self._automaton.finish()

    def run_to_last_line(self) -> tuple[Automaton, list[Token]]:
        """No tokens if that line is skipped with an earlier one."""
        while (line := self._take()) and self._next and len(self.errors) <= MOST_ERRORS:
            self._read_or_skip(line)
        reached = line and not self._next and not self._enter(line)
        return self._automaton, line.tokens if line and reached else []

    def _read_or_skip(self, line: Line) -> None:
        fault = self._enter(line) or line.fault or self._read(line)
        if not fault:
            self._block_is_missing = False
            return
        # The lines of a block that was not indented are all out of place for that one reason.
        if not (self._block_is_missing and fault.span == line.tokens[0].span):
            self.errors.append(fault)
        self._skip(line)

    def _give_up(self, span: Span) -> None:
        """Put one BROKEN in place of the rest of the file, which is not worth lexing."""
        self._close_to("")
        rest = unicodedata.normalize("NFC", " ".join(span.source.lines[span.line - 1 :]))
        self._break(span, re.findall(r"\w+", rest))

    def _take(self) -> Line | None:
        line, self._next = self._next, next(self._lines, None)
        return line

    def _enter(self, line: Line) -> Diagnostic | None:
        """Open or close blocks until `line` stands in the innermost."""
        if line.indent in self._indents:
            self._close_to(line.indent)
        elif line.indent.startswith(self._indents[-1]) and self._automaton.takes(INDENT):
            self._indents.append(line.indent)
            self._mark(INDENT)
        else:
            return messages.in_indentation(line, self._indents[-1])
        return None

    def _close_to(self, indent: str) -> None:
        if not self._automaton.takes(BROKEN):
            hint = "indent the lines that belong to it"
            message = "nothing follows this colon"
            self.errors.append(Diagnostic(self._last, "missing-block", message, hint))
            self._block_is_missing = True
            self._break(self._last, [])
        while self._indents[-1] != indent:
            self._indents.pop()
            self._mark(DEDENT)

    def _read(self, line: Line) -> Diagnostic | None:
        tokens = _ended(line.tokens)
        reading = self._automaton.read(tokens)
        if self._lacks_colon(line):
            # The block under the line shows what was meant, so its own errors can be found too.
            end = tokens[-1].span
            self.errors.append(messages.missing_colon(end))
            tokens.insert(-1, Token("symbol", ":", end))
            reading = self._automaton.read(tokens)
        if isinstance(reading, Stuck):
            return messages.in_line(tokens, reading, self._automaton)
        for terminal, token in zip(reading, tokens, strict=True):
            self._automaton.feed(terminal, token)
        self._last = tokens[-2].span
        return None

    def _lacks_colon(self, line: Line) -> bool:
        if not self._next or self._next.indent in self._indents or line.tokens[-1].text == ":":
            return False
        if not self._next.indent.startswith(line.indent):
            return False
        colon = Token("symbol", ":", line.tokens[-1].span)
        opening = [*_ended([*line.tokens, colon]), Token("layout", INDENT, colon.span)]
        return not isinstance(self._automaton.read(opening), Stuck)

    def _skip(self, line: Line) -> None:
        """Put one BROKEN in place of `line` and all up to the next line of an open block."""
        first, words = line.tokens[0].span, _words(line.tokens)
        while self._next and self._next.indent not in self._indents:
            line = self._next
            words += _words(line.tokens)
            self._take()
        self._break(spanning(first, line.tokens[-1].span), words)

    def _break(self, span: Span, words: list[str]) -> None:
        block_is_owed = not self._automaton.takes(BROKEN)
        if block_is_owed:
            self._mark(INDENT)
        self._automaton.feed(BROKEN, Token("layout", " ".join(words), span))
        self._last = span
        if block_is_owed:
            self._mark(DEDENT)

    def _mark(self, terminal: str) -> None:
        self._automaton.feed(terminal, Token("layout", terminal, _just_after(self._last)))
