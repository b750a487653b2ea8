"""Cuts the CSV text of a card sheet into cells, each with a place that messages can point at."""

import csv
import io
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from attrs import evolve, frozen

from ..diagnostics import Diagnostic
from ..source import Source, Span
from .parse_tree import Unbuildable

SUFFIXES = (".csv", ".tsv", ".xlsx")
MOST_COLUMNS = 100

_SEPARATORS = ",;\t|"
_HEADINGS_WITHIN = 50
_UNSEEN = str.maketrans("", "", "\0\u00ad\u200b\ufeff")


@frozen(eq=False, slots=False)
class Grid(Source):
    """A sheet as messages show it, with a line for each row. `starts` are its cells' columns."""

    declarer: Source
    starts: Sequence[Sequence[int]]
    heading_row: int
    headings: Sequence[str]

    @property
    def ruleset(self) -> Source:
        return self.declarer

    def cell_at(self, line: int, column: int) -> str:
        place = bisect_right(self.starts[line - 1], column) - 1
        heading = self.headings[place] if place < len(self.headings) else ""
        named = f" ({heading[:40]})" if heading and line != self.heading_row else ""
        return f"row {line}, column {column_letters(place)}{named}"


@frozen
class Cell:
    """`text` has no stray spaces. Where it has a line break, the span has a space."""

    text: str
    span: Span


@frozen
class Sheet:
    """`rows` are those under the headings that hold anything. They may differ in length."""

    headings: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]


def column_letters(place: int) -> str:
    """A, B, ... Z, AA, from 0."""
    return (column_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def names_the_cards(heading: str) -> bool:
    return heading.strip(" \u00a0:*").casefold() == "name"


def read_sheet(source: Source, declarer: Source) -> Sheet:
    """Raises `Unbuildable` if it is no table with a column `name`."""
    separator, top = _headings(source)
    texts = list(_rows(source, separator))
    between = " | " if separator == "\t" else separator
    lines = (between.join(row).replace("\n", " ") for row in texts)
    starts = [
        [*accumulate((len(it) + len(between) for it in row[:-1]), initial=1)] for row in texts
    ]
    grid = Grid(source.name, "\n".join(lines), declarer, starts, top + 1, texts[top])
    headings, *rows = (
        [
            Cell(text, Span(grid, number, start, number, start + len(text)))
            for text, start in zip(row, starts[number - 1], strict=True)
        ]
        for number, row in enumerate(texts, 1)
        if number > top and row
    )
    for row in (headings, *rows):
        if len(row) > MOST_COLUMNS:
            message = f"a sheet may have at most {MOST_COLUMNS} columns"
            raise Unbuildable(Diagnostic(row[MOST_COLUMNS].span, "too-big", message))
    return Sheet(headings, rows)


def part_of(cell: Cell, start: int, end: int) -> Span:
    return evolve(cell.span, column=cell.span.column + start, end_column=cell.span.column + end)


def _headings(source: Source) -> tuple[str, int]:
    """The separator and the row that give the most headings, of which one is `name`."""
    found: list[tuple[int, str, int]] = []
    fault: Unbuildable | None = None
    for separator in _SEPARATORS:
        try:
            for number, row in enumerate(islice(_rows(source, separator), _HEADINGS_WITHIN)):
                if any(map(names_the_cards, row)):
                    found.append((len(set(row) - {""}), separator, number))
        except Unbuildable as error:
            fault = fault or error
    if found:
        return max(found, key=lambda it: it[0])[1:]
    hint = "one row must hold the headings, such as `name`, `copies` and `price`"
    whole = Span(source, 1, 1, 1, len(source.lines[0]) + 1)
    raise fault or Unbuildable(Diagnostic(whole, "bad-sheet", "no column is headed `name`", hint))


def _rows(source: Source, separator: str) -> Iterator[list[str]]:
    """Without the empty cells at their ends."""
    text = re.sub(rf'" ++(?=[{separator}\n]|$)', '"', source.text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    number = line = 1
    try:
        for row in reader:
            cells = list(map(_tidied, row))
            while cells and not cells[-1]:
                cells.pop()
            yield cells
            number, line = number + 1, reader.line_num + 1
    except csv.Error:
        span = Span(source, line, 1, line, len(source.lines[line - 1]) + 1)
        message = f"row {number}: a cell that opens with a quote must close with one"
        hint = 'within such a cell, write "" for a quote'
        raise Unbuildable(Diagnostic(span, "bad-sheet", message, hint)) from None


def _tidied(cell: str) -> str:
    lines = unicodedata.normalize("NFC", cell.translate(_UNSEEN)).splitlines()
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())
