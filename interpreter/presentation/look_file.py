"""Look files: their format, and what can be wrong with one."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from math import prod
from typing import TypeVar

from attrs import evolve

from ...dsl.diagnostics import CroupierError, Diagnostic
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.types import Basic, Cells, Named
from ..base.document import Field
from ..base.options import settings
from ..game.ruleset import Ruleset, book_of
from .look import COLOURS, EDGES, MANNERS, Box, Cell, Look, Mark, Place, Style
from .toml_file import Entries, Mistake, TomlReader, known, section

FORMAT = 1

_COLUMNS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_ROWS = 40
_MOST_NAMED = 24
_MOST_ERRORS = 100
_STYLE = ("colour", "symbol", "icon")
_SECTIONS = (
    *("cards", "values", "zones", "variables", "show", "mat", "numbers"),
    *("places", "marks", "sides", "seating"),
)
_CELLS = re.compile(r"([A-Z]+)([0-9]{1,9})(?:([-:])([A-Z]+)([0-9]{1,9}))?")

_T = TypeVar("_T")


@lru_cache(maxsize=8)
def read_look(rules: Ruleset) -> tuple[Look, tuple[Diagnostic, ...]]:
    """The sound entries of all the ruleset's look files, and a diagnostic for each other one."""
    reader = _Reader(rules)
    look = reader.look()
    return look, tuple(sorted(reader.diagnostics, key=lambda found: (found.file, found.line)))


class _Reader(TomlReader):
    def __init__(self, rules: Ruleset) -> None:
        super().__init__("look", _MOST_ERRORS)
        self._book = book = book_of(rules)
        for source in book.looks():
            self.add(source, FORMAT)
        declared: list[d.Zone | d.Variable] = [*book.checked.zones, *book.checked.variables]
        self._declared = {it.name.text: it for it in declared if it.scope != "card"}
        self._zones = {zone.name.text: zone for zone in book.checked.zones}
        self._taken: dict[Cell, str] = {}

    def look(self) -> Look:
        top, checked = self._keys(self.entries, _SECTIONS), self._book.checked
        kinds = self._kinds()
        enums = (of for of in checked.types.values() if isinstance(of, Named))
        members = {member for of in enums for member in of.members}
        sides = self.each(
            self._few(top.get("sides")),
            lambda _, entry: self._keys(section(entry), (*_STYLE, "places", "marks", "edges")),
        )
        styles = {name: self._style(side) for name, side in sides.items()}
        areas: dict[str | None, Entries] = {None: top}
        areas.update(sides.items())
        places = [
            place
            for side, area in areas.items()
            for place in self._section(area.get("places"), partial(self._place, side)).values()
        ]
        marks = [
            mark
            for side, area in areas.items()
            for mark in self.each(
                self._few(area.get("marks")), partial(self._mark, styles[side] if side else Style())
            ).values()
        ]
        seating = self._section(top.get("seating"), partial(self._seating, sides))
        look = Look(
            cards=self._styles(top.get("cards"), kinds, "the rules have no card"),
            values=self._styles(top.get("values"), members, "no enum has the value"),
            zones=self._styles(top.get("zones"), self._zones, "the rules have no zone"),
            variables=self._styles(
                top.get("variables"), self._flags(), "no card or cell has a true-or-false variable"
            ),
            sides=styles,
            seating={len(names): names for names in seating.values()},
            show=self._section(top.get("show"), self._manner),
            mat=self.read(top.get("mat"), self._mat) or (),
            places=tuple(places),
            marks=tuple(marks),
            numbers=self.read(top.get("numbers"), Field.boolean) is not False,
            edges={name: self.read(it.get("edges"), _edges) or () for name, it in sides.items()},
        )
        if sides and not look.seated(most := self._book.player_counts[-1]):
            hint = f"`[seating]` needs a key {most}, with a list of as many sides"
            self.report(top["sides"], Mistake("value", f"{most} players have no sides", hint))
        return look

    def _flags(self) -> list[str]:
        """The variables by which a piece can be styled."""
        checked = self._book.checked
        return [
            it.name.text
            for it in checked.variables
            if checked.types[it] is Basic.BOOLEAN
            if it.scope == "card" or [type(checked.types.get(at)) for at in it.indices] == [Cells]
        ]

    def _kinds(self) -> set[str]:
        """A card for each seat makes more kinds where there are more players."""
        book = self._book
        layouts = [book.usual.layout]
        if Basic.PLAYER in book.checked.traits.values():
            with suppress(CroupierError):
                options = settings(book.options, None)
                layouts.append(book.components(book.player_counts[-1], options).layout)
        return {kind.name for layout in layouts for kind in layout.kinds}

    def _section(self, entry: Field | None, read: Callable[[str, Field], _T]) -> dict[str, _T]:
        return self.each(self.read(entry, section) or {}, read)

    def _keys(self, entries: Entries, names: Collection[str]) -> dict[str, Field]:
        sound = self.each(entries, lambda key, _: known(key, names, "there is no key"))
        return {key: entries[key] for key in sound}

    def _few(self, entry: Field | None) -> dict[str, Field]:
        entries = self.read(entry, section) or {}
        if entry is not None and len(entries) > _MOST_NAMED:
            self.report(entry, Mistake("size", f"there are at most {_MOST_NAMED} {entry.path[-1]}"))
        return dict(islice(entries.items(), _MOST_NAMED))

    def _style(self, entries: Entries) -> Style:
        colour = self.read(entries.get("colour"), _colour)
        symbol, icon = (self.read(entries.get(key), _symbol) or "" for key in ("symbol", "icon"))
        return Style(colour or "", symbol, icon)

    def _styles(
        self, styles: Field | None, names: Collection[str], complaint: str
    ) -> dict[str, Style]:
        def style(name: str, entry: Field) -> Style:
            known(name, names, complaint)
            return self._style(self._keys(section(entry), _STYLE))

        return self._section(styles, style)

    def _declaration(self, name: str) -> d.Zone | d.Variable:
        return self._declared[known(name, self._declared, "the rules have no zone or variable")]

    def _manner(self, name: str, entry: Field) -> str:
        self._declaration(name)
        manner = known(_text(entry).lower(), MANNERS, "nothing is shown as", "value")
        if manner == "dice" and name in self._zones:
            raise Mistake("value", f"`{name}` is a zone, and only a variable can be dice")
        return manner

    def _mat(self, entry: Field) -> tuple[str, ...]:
        own = [name for name, it in self._zones.items() if it.scope == "player" and not it.indices]
        return _names(entry, own, "players have no zone without an index called")

    def _seating(self, sides: Collection[str], count: str, entry: Field) -> tuple[str, ...]:
        names = _names(entry, sides, "there is no side")
        if count != str(len(names)):
            message = f"the key `{count}` is a number of players, and {len(names)} sides are listed"
            raise Mistake("value", message)
        return names

    def _place(self, side: str | None, name: str, entry: Field) -> Place:
        declared = self._declaration(name)
        if side is None and declared.scope == "player":
            raise Mistake("key", f"each player has a `{name}`", "place it in `[sides.NAME.places]`")
        if side is not None and declared.scope != "player":
            raise Mistake("key", f"`{name}` belongs to no player", "place it in `[places]`")
        boxes, size = _boxes(_text(entry)), self._size(declared)
        # Where an option or the player count sets the size, some places may stay empty.
        fixed = not any(isinstance(it, t.Name) for at in declared.indices for it in t.walk(at))
        if len(boxes) < size or (fixed and len(boxes) > size):
            message = f"`{name}` needs {size} place{'s' * (size != 1)}, and has {len(boxes)}"
            raise Mistake("value", message, "`A1-C1` is a run of three, and `A1:C1` one wide box")
        claimed: dict[Cell, str] = {}
        for cell in (cell for box in boxes for cell in box.cells):
            if other := self._taken.get(cell) or claimed.get(cell):
                raise Mistake("overlap", f"`{name}` overlaps `{other}` at {_written(cell)}")
            claimed[cell] = name
        self._taken |= claimed
        return Place(name, side, boxes)

    def _size(self, declared: d.Zone | d.Variable) -> int:
        layout = self._book.usual.layout
        if isinstance(declared, d.Variable):
            return prod(dimension.size for dimension in layout.variables[declared].dimensions)
        return sum(it.declaration is declared and not it.ref.owner for it in layout.zones)

    def _mark(self, side: Style, name: str, entry: Field) -> Mark:
        entries = self._keys(section(entry), (*_STYLE, "at"))
        if missing := [key for key in ("symbol", "at") if key not in entries]:
            raise Mistake("value", f"the mark `{name}` needs `{missing[0]}`")
        style, cells = self._style(entries), self.read(entries["at"], self._marked)
        return Mark(name, evolve(style, colour=style.colour or side.colour), cells or ())

    def _marked(self, entry: Field) -> tuple[Cell, ...]:
        cells = tuple(cell for box in _boxes(_text(entry)) for cell in box.cells)
        for cell in cells:
            if cell not in self._taken:
                raise Mistake("value", f"nothing lies at {_written(cell)} to be marked")
        return cells


def _text(entry: Field) -> str:
    return unicodedata.normalize("NFC", entry.text()).strip()


def _names(entry: Field, allowed: Collection[str], complaint: str) -> tuple[str, ...]:
    names = tuple(known(_text(it), allowed, complaint) for it in entry.items())
    if len(set(names)) < len(names):
        raise Mistake("value", f"`{entry.path[-1]}` has a name twice")
    return names


def _edges(entry: Field) -> tuple[str, ...]:
    return _names(entry, EDGES, "a board has no edge")


def _colour(entry: Field) -> str:
    return known(_text(entry).lower(), COLOURS, "there is no colour", "value")


def _symbol(entry: Field) -> str:
    return symbol_of([entry.text()])


def symbol_of(texts: Sequence[str]) -> str:
    """The one symbol that a look or a translation gives."""
    symbol = unicodedata.normalize("NFC", texts[0]).strip()
    if len(texts) > 1 or not 0 < len(symbol) <= 2 or not symbol.isprintable():
        raise Mistake("value", "a symbol is 1 or 2 printable characters")
    return symbol


def _boxes(text: str) -> tuple[Box, ...]:
    boxes, room = [], _ROWS * len(_COLUMNS)
    for word in text.upper().replace(",", " ").split():
        for box in _boxes_in(word):
            boxes.append(box)
            room -= len(box.rows) * len(box.columns)
        if room < 0:
            raise Mistake("size", "these are more cells than the grid has")
    return tuple(boxes)


def _boxes_in(word: str) -> Iterator[Box]:
    found = _CELLS.fullmatch(word)
    if found is None:
        raise Mistake("value", f"`{word}` is not a cell `B3`, a run `B3-B9` or a box `B3:D5`")
    row, column = _cell(found[1], found[2])
    last_row, last_column = _cell(found[4], found[5]) if found[3] else (row, column)
    rows = range(min(row, last_row), max(row, last_row) + 1)
    columns = range(min(column, last_column), max(column, last_column) + 1)
    if found[3] != "-":
        yield Box(rows, columns)
        return
    if len(rows) > 1 and len(columns) not in (1, len(rows)):
        raise Mistake("value", f"the run `{word}` follows no row, column or diagonal")
    steps = max(len(rows), len(columns), 2) - 1
    for step in range(max(len(rows), len(columns))):
        y = row + step * (last_row - row) // steps
        x = column + step * (last_column - column) // steps
        yield Box(range(y, y + 1), range(x, x + 1))


def _cell(letters: str, digits: str) -> Cell:
    if len(letters) > 1 or not 1 <= int(digits) <= _ROWS:
        raise Mistake("size", f"{letters}{digits} is off the grid, which is A1 to Z{_ROWS}")
    return int(digits) - 1, _COLUMNS.index(letters)


def _written(cell: Cell) -> str:
    return f"{_COLUMNS[cell[1]]}{cell[0] + 1}"
