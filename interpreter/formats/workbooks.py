"""An Excel workbook as the CSV text of its card sheet.

The library that reads it builds each tab whole, out to its farthest cell and with every shared text
written out, so a small file could fill the memory. It is therefore given a copy that holds only the
parts that have been measured here.
"""

import csv
import io
import re
import zipfile
import zlib
from importlib.util import find_spec
from pathlib import Path
from xml.parsers import expat

from attrs import Factory, define

from ...dsl.diagnostics import printable
from ...dsl.parser.sheets import column_letters, names_the_cards
from ..base.errors import DataError
from ..base.files import plain_lines, read_bytes

FILE_LIMIT = 20_000_000
UNPACKED_LIMIT = 10_000_000
CELL_LIMIT = 1_000_000
TEXT_LIMIT = 200_000_000

_PART = re.compile(r"_rels/\.rels|xl/(_rels/|worksheets/)?[^/]+\.(xml|rels)", re.IGNORECASE)
_PLACE = re.compile(r"([A-Za-z]{1,3})([0-9]{1,7})")
_FAILED = re.compile(rb'(<c [^<>]{0,80}?)t="e"')
_NEVER_WORKED_OUT = re.compile(rb'(<c r="\w+"(?: s="\d+")?)><f>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>')
_BROKEN = (
    *(zipfile.BadZipFile, zlib.error, expat.ExpatError),
    *(EOFError, LookupError, RuntimeError, ValueError),
)


class _Refused(Exception):
    pass


def read_workbook(path: Path, limit: int) -> str:
    """The first tab in view that has a cell `name`, in at most `limit` characters."""
    name = printable(str(path))
    if find_spec("python_calamine") is None:
        install = 'in a clone of Croupier, pip install ".[xlsx]"'
        raise DataError(f"{name}: a workbook needs python-calamine: {install}")
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(_measured(read_bytes(path, FILE_LIMIT)))
        rows: list[list[str]] = []
        for tab in [it for it in book.sheets_metadata if it.visible == SheetVisibleEnum.Visible][
            :20
        ]:
            cells = book.get_sheet_by_name(tab.name).to_python(skip_empty_area=False)
            rows = [list(map(_written, row)) for row in cells]
            if any(names_the_cards(cell) for row in rows for cell in row):
                break
        return _as_csv(rows, limit)
    except _Refused as refusal:
        raise DataError(f"{name}: {printable(str(refusal))}") from None
    except (CalamineError, *_BROKEN):
        cause = "this is no Excel workbook, or it has a password; save it again as .xlsx or CSV"
        raise DataError(f"{name}: {cause}") from None


def _written(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _as_csv(rows: list[list[str]], limit: int) -> str:
    text = io.StringIO()
    for row in rows:
        while row and not row[-1]:
            row.pop()
        csv.writer(text, lineterminator="\n").writerow(row)
        if text.tell() > limit:
            raise _Refused(f"the sheet is longer than the limit of {limit:,} characters")
    return plain_lines(text.getvalue())


def _measured(data: bytes) -> io.BytesIO:
    copy, room, measure = io.BytesIO(), UNPACKED_LIMIT, _Measure()
    with zipfile.ZipFile(io.BytesIO(data)) as given, zipfile.ZipFile(copy, "w") as kept:
        for name in filter(_PART.fullmatch, dict.fromkeys(given.namelist())):
            if given.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with given.open(name) as file:
                part = file.read(room + 1)
            if (room := room - len(part)) < 0:
                raise _Refused(f"unpacked, it is larger than the limit of {UNPACKED_LIMIT:,} bytes")
            kept.writestr(name, measure.checked(part))
    if measure.longest * measure.shared > TEXT_LIMIT:
        raise _Refused(f"its cells may hold more than the limit of {TEXT_LIMIT:,} characters")
    copy.seek(0)
    return copy


@define
class _Measure:
    """`longest` is the longest shared text, and `shared` counts the cells that have one."""

    longest: int = 0
    shared: int = 0
    _cells: int = 0
    _length: int = 0
    _row: int = 0
    _column: int = 0
    _extent: tuple[int, int] = (0, 0)
    _open: list[str] = Factory(list)

    def checked(self, part: bytes) -> bytes:
        """The part, with a text for each formula that has no value: the library gives none."""
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self._text, self._doctype
        self._row, self._column, self._extent = 0, 0, (0, 0)
        parser.Parse(part, True)
        self._cells += self._extent[0] * self._extent[1]
        part = re.sub(rb"""\suniqueCount\s*=\s*["'][^"']*+["']""", b"", part)
        part = _NEVER_WORKED_OUT.sub(rb'\1 t="str"><v>#UNSAVED!</v></c>', part)
        return _FAILED.sub(rb'\1t="str"', part)

    def _start(self, tag: str, given: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if self._open[-1:] == ["c"]:
            self._fill()
        self._open.append(tag)
        if tag == "si" and self._open.count("si") == 1:
            self._length = 0
        elif tag == "row":
            self._row, self._column = int(given.get("r", self._row + 1)), 0
        elif tag == "c":
            self.shared += given.get("t") == "s"
            self._move_to(given.get("r"))
        if len(self._open) > 50 or self._row < 0:
            raise ValueError

    def _move_to(self, place: str | None) -> None:
        if place is None:
            self._column += 1
        elif found := _PLACE.fullmatch(place):
            letters = enumerate(reversed(found[1].upper()))
            self._column = sum((ord(letter) - ord("A") + 1) * 26**n for n, letter in letters)
            self._row = int(found[2])
        else:
            raise ValueError

    def _fill(self) -> None:
        rows, columns = max(self._extent[0], self._row), max(self._extent[1], self._column)
        self._extent = rows, columns
        if self._cells + rows * columns > CELL_LIMIT:
            place = f"{column_letters(self._column - 1)}{self._row}"
            raise _Refused(
                f"with {place}, its tabs span more than the limit of {CELL_LIMIT:,} cells"
            )

    def _end(self, tag: str) -> None:
        self._open.pop()

    def _text(self, text: str) -> None:
        if "si" in self._open:
            self._length += len(text)
            self.longest = max(self.longest, self._length)

    def _doctype(self, *declared: object) -> None:
        raise ValueError
