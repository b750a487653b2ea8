"""Between our places, in characters from 1, and the protocol's, in the client's units from 0."""

from collections.abc import Container
from pathlib import Path

from attrs import frozen
from lsprotocol import types as lsp

from ..source import Source, Span
from .analysis import Cursor

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@frozen
class Offsets:
    """`marked` are the open files that start with a byte order mark, which no source has."""

    encoding: str
    marked: Container[Path]

    def place(self, source: Source, position: lsp.Position) -> Cursor:
        line = min(position.line + 1, len(source.lines))
        units = self._margin(source, line)
        for column, character in enumerate(source.lines[line - 1], 1):
            if units >= position.character:
                return line, column
            units += self._units(character)
        return line, len(source.lines[line - 1]) + 1

    def range(self, span: Span) -> lsp.Range:
        return lsp.Range(
            self._position(span.source, span.line, span.column),
            self._position(span.source, span.end_line, span.end_column),
        )

    def _position(self, source: Source, line: int, column: int) -> lsp.Position:
        before = source.lines[line - 1][: column - 1]
        return lsp.Position(line - 1, self._margin(source, line) + self._units(before))

    def _margin(self, source: Source, line: int) -> int:
        is_marked = line == 1 and Path(source.name) in self.marked
        return self._units("\ufeff") if is_marked else 0

    def _units(self, text: str) -> int:
        codec, size = _CODECS[self.encoding]
        return len(text.encode(codec, "surrogatepass")) // size
