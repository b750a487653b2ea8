"""Look files: their format, and what can be wrong with one.

As with a translation, a faulty entry is reported and left out, so that a save always opens.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache, partial
from itertools import islice
from math import prod
from typing import TypeVar

from attrs import evolve, frozen

from ...dsl.diagnostics import Diagnostic, suggestion
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ...dsl.types import Named
from ..game.ruleset import Ruleset, book_of
from .look import COLOURS, MANNERS, SYMBOL_RULE, Box, Cell, Look, Mark, Place, Style, is_symbol
from .toml_file import KeyPath, Keys, parse

FORMAT = 1

_COLUMNS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_ROWS = 40
_MOST_NAMED = 24
_MOST_ERRORS = 100
_DEEPEST = 5
_STYLE = ("colour", "symbol", "icon")
_SECTIONS = ("cards", "values", "zones", "show", "mat", "places", "marks", "sides", "seating")
_CELLS = re.compile(r"([A-Z]+)([0-9]{1,9})(?:([-:])([A-Z]+)([0-9]{1,9}))?")

_T = TypeVar("_T")


@frozen
class _Fault(Exception):
    code: str
    message: str
    hint: str = ""


@frozen
class _Entry:
    """A value and where it is written. The value of a table is its entries, by key."""

    value: object
    keys: Keys
    path: KeyPath

    def table(self) -> Mapping[str, "_Entry"]:
        if not isinstance(self.value, dict):
            raise _Fault("value", f"`{self.path[-1]}` is a table of keys and values")
        return self.value

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise _Fault("value", f"`{self.path[-1]}` is a text in quotes")
        return unicodedata.normalize("NFC", self.value).strip()

    def names(self, known: Collection[str], complaint: str) -> tuple[str, ...]:
        if not isinstance(self.value, list) or not all(isinstance(it, str) for it in self.value):
            raise _Fault("value", f"`{self.path[-1]}` is a list of names in quotes")
        names = tuple(_known(evolve(self, value=it).text(), known, complaint) for it in self.value)
        if len(set(names)) < len(names):
            raise _Fault("value", f"`{self.path[-1]}` has a name twice")
        return names


@lru_cache(maxsize=8)
def read_look(rules: Ruleset) -> tuple[Look, tuple[Diagnostic, ...]]:
    """The sound entries of all the ruleset's look files, and a diagnostic for each other one."""
    reader = _Reader(rules)
    merged: dict[str, _Entry] = {}
    for source in book_of(rules).looks():
        data = parse(source, "look-toml")
        if isinstance(data, Diagnostic):
            reader.diagnostics.append(data)
        elif type(version := data.pop("format", FORMAT)) is not int or version != FORMAT:
            message = f"this version reads looks of format {FORMAT}"
            reader.diagnostics.append(
                Diagnostic(Keys(source).span("format"), "look-value", message)
            )
        else:
            _merge(merged, data, Keys(source), ())
    look = reader.look(merged)
    return look, tuple(sorted(reader.diagnostics, key=lambda found: (found.file, found.line)))


def _merge(into: dict[str, _Entry], data: Mapping[str, object], keys: Keys, at: KeyPath) -> None:
    for written, value in data.items():
        key, path = unicodedata.normalize("NFC", written), (*at, written)
        if isinstance(value, dict) and len(path) < _DEEPEST:
            earlier = into[key].value if key in into else None
            table = earlier if isinstance(earlier, dict) else {}
            _merge(table, value, keys, path)
            value = table
        into[key] = _Entry(value, keys, path)


class _Reader:
    def __init__(self, rules: Ruleset) -> None:
        self.diagnostics: list[Diagnostic] = []
        self._rules = rules
        declared: list[d.Zone | d.Variable] = [
            *book_of(rules).checked.zones,
            *book_of(rules).checked.variables,
        ]
        self._declared = {it.name.text: it for it in declared if it.scope != "card"}
        self._zones = {zone.name.text: zone for zone in book_of(rules).checked.zones}
        self._taken: dict[Cell, str] = {}

    def look(self, entries: Mapping[str, _Entry]) -> Look:
        top, checked = self._keys(entries, _SECTIONS), book_of(self._rules).checked
        kinds = {kind.name for kind in book_of(self._rules).usual.layout.kinds}
        enums = (of for of in checked.types.values() if isinstance(of, Named))
        members = {member for of in enums for member in of.members}
        sides = self._each(
            self._few(top.get("sides")),
            lambda _, entry: self._keys(entry.table(), (*_STYLE, "places", "marks")),
        )
        styles = {name: self._style(side) for name, side in sides.items()}
        areas: dict[str | None, Mapping[str, _Entry]] = {None: top}
        areas.update(sides.items())
        places = [
            place
            for side, area in areas.items()
            for place in self._section(area.get("places"), partial(self._place, side)).values()
        ]
        marks = [
            mark
            for side, area in areas.items()
            for mark in self._each(
                self._few(area.get("marks")), partial(self._mark, styles[side] if side else Style())
            ).values()
        ]
        seating = self._section(top.get("seating"), partial(self._seating, sides))
        look = Look(
            cards=self._styles(top.get("cards"), kinds, "the rules have no card"),
            values=self._styles(top.get("values"), members, "no enum has the value"),
            zones=self._styles(top.get("zones"), self._zones, "the rules have no zone"),
            sides=styles,
            seating={len(names): names for names in seating.values()},
            show=self._section(top.get("show"), self._manner),
            mat=self._read(top.get("mat"), self._mat) or (),
            places=tuple(places),
            marks=tuple(marks),
        )
        if sides and not look.seated(most := self._rules.player_counts[-1]):
            hint = f"`[seating]` needs a key {most}, with a list of as many sides"
            self._report(top["sides"], _Fault("value", f"{most} players have no sides", hint))
        return look

    # Going on after a fault

    def _report(self, entry: _Entry, fault: _Fault) -> None:
        span = entry.keys.span(*entry.path)
        self.diagnostics.append(Diagnostic(span, f"look-{fault.code}", fault.message, fault.hint))

    def _read(self, entry: _Entry | None, read: Callable[[_Entry], _T]) -> _T | None:
        if entry is None or len(self.diagnostics) >= _MOST_ERRORS:
            return None
        try:
            return read(entry)
        except _Fault as fault:
            self._report(entry, fault)
            return None

    def _each(
        self, entries: Mapping[str, _Entry], read: Callable[[str, _Entry], _T]
    ) -> dict[str, _T]:
        found = {key: self._read(entry, partial(read, key)) for key, entry in entries.items()}
        return {key: value for key, value in found.items() if value is not None}

    def _section(self, entry: _Entry | None, read: Callable[[str, _Entry], _T]) -> dict[str, _T]:
        return self._each(self._read(entry, _Entry.table) or {}, read)

    def _keys(self, entries: Mapping[str, _Entry], known: Collection[str]) -> dict[str, _Entry]:
        sound = self._each(entries, lambda key, _: _known(key, known, "there is no key"))
        return {key: entries[key] for key in sound}

    def _few(self, entry: _Entry | None) -> dict[str, _Entry]:
        entries = self._read(entry, _Entry.table) or {}
        if entry is not None and len(entries) > _MOST_NAMED:
            self._report(entry, _Fault("size", f"there are at most {_MOST_NAMED} {entry.path[-1]}"))
        return dict(islice(entries.items(), _MOST_NAMED))

    # Entries

    def _style(self, entries: Mapping[str, _Entry]) -> Style:
        colour = self._read(entries.get("colour"), _colour)
        symbol, icon = (self._read(entries.get(key), _symbol) or "" for key in ("symbol", "icon"))
        return Style(colour or "", symbol, icon)

    def _styles(
        self, section: _Entry | None, known: Collection[str], complaint: str
    ) -> dict[str, Style]:
        def style(name: str, entry: _Entry) -> Style:
            _known(name, known, complaint)
            return self._style(self._keys(entry.table(), _STYLE))

        return self._section(section, style)

    def _manner(self, name: str, entry: _Entry) -> str:
        _known(name, self._declared, "the rules have no zone or variable")
        manner = _known(entry.text().lower(), MANNERS, "nothing is shown as", "value")
        if manner == "dice" and name in self._zones:
            raise _Fault("value", f"`{name}` is a zone, and only a variable can be dice")
        return manner

    def _mat(self, entry: _Entry) -> tuple[str, ...]:
        own = [name for name, it in self._zones.items() if it.scope == "player" and not it.indices]
        return entry.names(own, "players have no zone without an index called")

    def _seating(self, sides: Collection[str], count: str, entry: _Entry) -> tuple[str, ...]:
        names = entry.names(sides, "there is no side")
        if count != str(len(names)):
            message = f"the key `{count}` is a number of players, and {len(names)} sides are listed"
            raise _Fault("value", message)
        return names

    def _place(self, side: str | None, name: str, entry: _Entry) -> Place:
        declared = self._declared[
            _known(name, self._declared, "the rules have no zone or variable")
        ]
        if side is None and declared.scope == "player":
            raise _Fault("key", f"each player has a `{name}`", "place it in `[sides.NAME.places]`")
        if side is not None and declared.scope != "player":
            raise _Fault("key", f"`{name}` belongs to no player", "place it in `[places]`")
        boxes, size = _boxes(entry.text()), self._size(declared)
        # Where an option or the player count sets the size, some places may stay empty.
        fixed = not any(isinstance(it, t.Name) for at in declared.indices for it in t.walk(at))
        if len(boxes) < size or (fixed and len(boxes) > size):
            message = f"`{name}` needs {size} place{'s' * (size != 1)}, and has {len(boxes)}"
            raise _Fault("value", message, "`A1-C1` is a run of three, and `A1:C1` one wide box")
        claimed: dict[Cell, str] = {}
        for cell in (cell for box in boxes for cell in box.cells):
            if other := self._taken.get(cell) or claimed.get(cell):
                raise _Fault("overlap", f"`{name}` overlaps `{other}` at {_written(cell)}")
            claimed[cell] = name
        self._taken |= claimed
        return Place(name, side, boxes)

    def _size(self, declared: d.Zone | d.Variable) -> int:
        layout = book_of(self._rules).usual.layout
        if isinstance(declared, d.Variable):
            return prod(dimension.size for dimension in layout.variables[declared].dimensions)
        return sum(it.declaration is declared and not it.ref.owner for it in layout.zones)

    def _mark(self, side: Style, name: str, entry: _Entry) -> Mark:
        entries = self._keys(entry.table(), (*_STYLE, "at"))
        if missing := [key for key in ("symbol", "at") if key not in entries]:
            raise _Fault("value", f"the mark `{name}` needs `{missing[0]}`")
        style, cells = self._style(entries), self._read(entries["at"], self._marked)
        return Mark(name, evolve(style, colour=style.colour or side.colour), cells or ())

    def _marked(self, entry: _Entry) -> tuple[Cell, ...]:
        cells = tuple(cell for box in _boxes(entry.text()) for cell in box.cells)
        for cell in cells:
            if cell not in self._taken:
                raise _Fault("value", f"nothing lies at {_written(cell)} to be marked")
        return cells


def _known(name: str, known: Collection[str], complaint: str, code: str = "key") -> str:
    if name not in known:
        listed = f"there are {', '.join(known)}" if 0 < len(known) <= len(COLOURS) else ""
        raise _Fault(code, f"{complaint} `{name}`", suggestion(name, known) or listed)
    return name


def _colour(entry: _Entry) -> str:
    return _known(entry.text().lower(), COLOURS, "there is no colour", "value")


def _symbol(entry: _Entry) -> str:
    symbol = entry.text()
    if not is_symbol(symbol):
        raise _Fault("value", SYMBOL_RULE)
    return symbol


def _boxes(text: str) -> tuple[Box, ...]:
    boxes, room = [], _ROWS * len(_COLUMNS)
    for word in text.upper().replace(",", " ").split():
        for box in _word(word):
            boxes.append(box)
            room -= len(box.rows) * len(box.columns)
        if room < 0:
            raise _Fault("size", "these are more cells than the grid has")
    return tuple(boxes)


def _word(word: str) -> Iterator[Box]:
    found = _CELLS.fullmatch(word)
    if found is None:
        raise _Fault("value", f"`{word}` is not a cell `B3`, a run `B3-B9` or a box `B3:D5`")
    row, column = _cell(found[1], found[2])
    last_row, last_column = _cell(found[4], found[5]) if found[3] else (row, column)
    rows = range(min(row, last_row), max(row, last_row) + 1)
    columns = range(min(column, last_column), max(column, last_column) + 1)
    if found[3] != "-":
        yield Box(rows, columns)
        return
    if len(rows) > 1 and len(columns) not in (1, len(rows)):
        raise _Fault("value", f"the run `{word}` follows no row, column or diagonal")
    steps = max(len(rows), len(columns), 2) - 1
    for step in range(max(len(rows), len(columns))):
        y = row + step * (last_row - row) // steps
        x = column + step * (last_column - column) // steps
        yield Box(range(y, y + 1), range(x, x + 1))


def _cell(letters: str, digits: str) -> Cell:
    if len(letters) > 1 or not 1 <= int(digits) <= _ROWS:
        raise _Fault("size", f"{letters}{digits} is off the grid, which is A1 to Z{_ROWS}")
    return int(digits) - 1, _COLUMNS.index(letters)


def _written(cell: Cell) -> str:
    return f"{_COLUMNS[cell[1]]}{cell[0] + 1}"
