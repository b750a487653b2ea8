"""The text of a ruleset, and places in it."""

from functools import cached_property

from attrs import frozen


@frozen(eq=False, slots=False)
class Source:
    """One file. `name` is what messages call it; lines of `text` end in a bare newline."""

    name: str
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def ruleset(self) -> "Source":
        """The file itself or, for a card sheet, the one that names it."""
        return self

    def cell_at(self, line: int, column: int) -> str:
        """In a card sheet, a place as a spreadsheet calls it."""
        return ""


@frozen
class Span:
    """A stretch of a source. Lines and columns count from 1, and the end column is excluded."""

    source: Source
    line: int
    column: int
    end_line: int
    end_column: int

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    @property
    def start(self) -> tuple[int, int]:
        return self.line, self.column

    @property
    def end(self) -> tuple[int, int]:
        return self.end_line, self.end_column

    @property
    def text(self) -> str:
        """The part of the span that lies on its first line."""
        end = self.end_column - 1 if self.end_line == self.line else None
        return self.source.lines[self.line - 1][self.column - 1 : end]
