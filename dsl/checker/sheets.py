"""Makes a card of each row of a sheet, as if the rules had declared it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, count

from attrs import Factory, define, evolve

from ..diagnostics import Diagnostic
from ..parser.parse_tree import Unbuildable
from ..parser.sheets import Cell, Sheet, column_letters, read_sheet
from ..source import Source
from ..tree import declarations as d
from ..tree import nodes as t
from . import columns as c
from .columns import Column, refusal
from .findings import Findings

MOST_ROWS = 1000
MOST_VALUES = 50_000

_AMOUNTS = ("amount", "copy", "count", "number_of_copies", "qty", "quantity")
_TOTALS = ("total", "totals", "grandtotal", "subtotal", "sum")
_Row = dict[str, Cell]


@define
class Sheets:
    """Reads all the sheets of one ruleset, whose limits they share."""

    enums: Mapping[str, Mapping[str, str]]
    findings: Findings
    _rows: int = 0
    _values: int = 0

    def cards(self, family: d.Card, source: Source) -> list[d.Card]:
        """If the sheet cannot be read, there are none, and no name is missed anywhere."""
        with self._reporting():
            sheet = read_sheet(source, family.span.source)
            columns, rows = self._table(sheet)
            self._count(family, sheet, rows)
            self._doubt(columns, rows)
            return self._made(family, columns, self._distinct(columns, rows))
        self.findings.excuses_all = True
        return []

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Unbuildable as failure:
            self.findings.add([failure.diagnostic])

    def _table(self, sheet: Sheet) -> tuple[dict[str, Column], list[_Row]]:
        """Without the rows and columns of notes, which start with `#`."""
        headed = {n: it for n, it in enumerate(sheet.headings) if it.text and not c.is_note(it)}
        headings = [it.text for it in sheet.headings]
        at = next((n for n, it in headed.items() if c.attribute_name(it.text) == "name"), 0)
        kept = [
            row
            for row in sheet.rows
            if not any(it.text.startswith("#") and it.text[1:2] in ("", " ", "#") for it in row[:1])
            if not any(map(c.is_note, row[at : at + 1]))
            if [it.text for it in row] != headings
        ]
        if not kept:
            raise refusal(sheet.headings[at], "there is no card under it", code="bad-sheet")
        columns: dict[str, Column] = {}
        places: dict[str, int] = {}
        for place, heading in headed.items():
            column = c.column_of(heading, [it[place] for it in kept if it[place:]], self.enums)
            if places.setdefault(column.name, place) != place:
                message = f"column {column_letters(places[column.name])} is `{column.name}` too"
                raise refusal(heading, message, "rename one, or start it with `#`", "bad-sheet")
            columns[column.name] = column
        rows = []
        for row in kept:
            cells = {name: row[n] for name, n in places.items() if row[n:] and row[n].text}
            with self._reporting():
                _check_row(row, headings, cells)
            rows += [cells] * ("name" in cells)
        return columns, rows

    def _count(self, family: d.Card, sheet: Sheet, rows: Sequence[_Row]) -> None:
        shared = sum(1 for it in (*family.attributes, *family.copies) for _ in t.walk(it))
        self._rows += len(rows)
        self._values += sum(len(row) + shared for row in rows)
        if self._rows > MOST_ROWS or self._values > MOST_VALUES:
            message = f"sheets may hold {MOST_ROWS:,} cards and {MOST_VALUES:,} values in all"
            raise refusal(sheet.rows[-1][0], message, code="too-big")

    def _doubt(self, columns: Mapping[str, Column], rows: Sequence[_Row]) -> None:
        """Warns of what is read as it stands, but was most likely meant otherwise."""

        def warn(cell: Cell, message: str, hint: str) -> None:
            self.findings.add([Diagnostic(cell.span, "odd-sheet", message, hint, "warning")])

        for name, column in columns.items():
            if name in _AMOUNTS and column.of == c.NUMBER and "copies" not in columns:
                message = f"`{name}` is an attribute, and does not say how many cards there are"
                warn(column.heading, message, "if it should, head the column `copies`")
        note = "if it is a note, start it with `#`"
        for row in rows:
            if len(row) == 1 and len(columns) > 2:
                warn(row["name"], "this card has only a name", f"{note}; if not, fill a cell")
            elif row is rows[-1] and c.spelling(row["name"].text) in _TOTALS:
                warn(row["name"], "this row is read as a card", note)

    def _distinct(
        self, columns: Mapping[str, Column], rows: Sequence[_Row]
    ) -> list[tuple[_Row, int]]:
        """With how often each stands there: a sheet with no `copies` may have a row for each."""
        found: dict[str, tuple[_Row, int]] = {}
        for row in rows:
            label = row["name"]
            first, times = found.setdefault(_typed(label.text), (row, 0))
            if not times or ("copies" not in columns and _texts(first) == _texts(row)):
                found[_typed(label.text)] = first, times + 1
            else:
                message = f'row {first["name"].span.line} has a card called "{label.text[:40]}" too'
                hint = "players tell cards apart by their names: rename one"
                self.findings.add([Diagnostic(label.span, "duplicate", message, hint)])
        return list(found.values())

    def _made(
        self, family: d.Card, columns: Mapping[str, Column], rows: Sequence[tuple[_Row, int]]
    ) -> list[d.Card]:
        naming = _Naming(family.name.text, {_typed(row["name"].text) for row, _ in rows})
        cards = [self._card(family, columns, row, times, naming) for row, times in rows]
        # The rules may read a column that is empty so far.
        filled = {it.name.text for card in cards for it in card.attributes}
        empty = (it for name, it in columns.items() if name not in (*filled, "name", "copies"))
        unfilled = tuple(_attribute(it, it.heading, c.blank_of(it, it.heading)) for it in empty)
        return [evolve(it, attributes=it.attributes + unfilled) for it in cards[:1]] + cards[1:]

    def _card(
        self,
        family: d.Card,
        columns: Mapping[str, Column],
        row: _Row,
        times: int,
        naming: "_Naming",
    ) -> d.Card:
        label = evolve(row["name"], text=row["name"].text.replace("\n", " "))
        attributes = {it.name.text: t.copy(it) for it in family.attributes}
        copies = tuple(map(t.copy, family.copies)) or (t.Number(label.span, 1),)
        for name, cell in row.items():
            if not c.is_blank(cell):
                with self._reporting():
                    value = _value(columns, row, name)
                    if name == "copies" and value is not None:
                        copies = (value,)
                    elif name != "name":
                        attributes[name] = _attribute(columns[name], cell, value)
        told = (it.value for it in attributes.values() if isinstance(it.value, t.Quote))
        for node in [node for text in told for node in t.walk(text) if isinstance(node, t.Name)]:
            if node.text in columns and node.text not in (*attributes, "name", "copies"):
                column = columns[node.text]
                attributes[node.text] = _attribute(column, label, c.blank_of(column, label))
        tag = d.Attribute(family.name.span, t.copy(family.name), None)
        return d.Card(
            family.span,
            t.Word(label.span, naming.name(label.text)),
            (c.literal(label),),
            (),
            copies * times,
            (tag, *attributes.values()),
            *((), (), (), ()),
            row_of=family.name.text,
        )


def _check_row(row: Sequence[Cell], headings: Sequence[str], cells: _Row) -> None:
    for place, cell in enumerate(row):
        if cell.text and not any(headings[place : place + 1]):
            hint = "give it one, or `#` for notes; a cell that holds a comma goes in quotes"
            raise refusal(cell, "this column has no heading", hint)
    if cells and "name" not in cells:
        hint = "give it one, or `#` to leave the row out"
        raise refusal(next(iter(cells.values())), "this row has no name", hint)


def _value(columns: Mapping[str, Column], row: _Row, name: str) -> t.Expr | None:
    cell = row[name]
    value = c.value_of(columns[name], cell)
    if name == "copies" and isinstance(value, t.Number) and value.value < 0:
        raise refusal(cell, "there cannot be fewer than 0 copies")
    if name != "text":
        return value
    words = (it for it in columns if it == "copies" or (it != "text" and columns[it].of == c.TEXT))
    texts = {it: row[it].text if it in row else "" for it in words}
    return t.Quote(cell.span, c.with_holes(cell, columns, texts))


def _attribute(column: Column, cell: Cell, value: t.Expr | None) -> d.Attribute:
    return d.Attribute(cell.span, t.Word(cell.span, column.name), value, column.of)


def _texts(row: _Row) -> dict[str, str]:
    return {name: cell.text for name, cell in row.items()}


def _typed(label: str) -> str:
    """A player need not type capitals, spaces or brackets."""
    return re.sub(r"(?<!\d) | (?!\d)", "", re.sub(r"[\s_,()\[\]]+", " ", label.casefold()).strip())


@define
class _Naming:
    """Gives each label a name for the rules, which no other card of the sheet can be typed as."""

    family: str
    labels: set[str]
    _given: set[str] = Factory(set)

    def name(self, label: str) -> str:
        signed = re.sub(r"(?<!\w)[-−](?=\d)", " minus ", label).replace("+", " plus ")
        words = (word[0].upper() + word[1:] for word in c.words_of(signed))
        stem = re.sub(r" ", "", re.sub(r"(?<=\d) (?=\d)", "_", " ".join(words)))
        stem = stem if stem.isidentifier() else self.family + stem
        names = chain([stem], (f"{stem}_{number}" for number in count(2)))
        name = next(it for it in names if self._is_free(it, label))
        self._given.add(_typed(name))
        return name

    def _is_free(self, name: str, label: str) -> bool:
        typed = _typed(name)
        is_own = typed == _typed(label) or typed not in self.labels
        return is_own and name != self.family and typed not in self._given
