"""The TOML files beside a ruleset, and the line of each mistake in them.

Reading never fails. A faulty entry is reported and left out, so that a save whose look or
translation has a mistake, or a key from a later version, still opens.
"""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping, Set
from functools import lru_cache, partial
from typing import TypeVar

from ...dsl.diagnostics import Diagnostic, suggestion
from ...dsl.source import Source, Span
from ..base.document import Field
from ..base.errors import DataError
from ..base.values import Json

Entries = Mapping[str, Field]
_KeyPath = tuple[str | int, ...]
_T = TypeVar("_T")

_DEEPEST = 5
_NAMES_LISTED = 12
_LONGEST_LINE = 2000
_TOML_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.DOTALL)
_PART = r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|[\w-]+)"""
_DOTTED = rf"({_PART}(?:\s*\.\s*{_PART}){{0,8}})"
_HEADING = re.compile(rf"\s*\[+\s*{_DOTTED}\s*\]+\s*(?:#.*)?$")
_KEY = re.compile(rf"\s*{_DOTTED}\s*=")


class Mistake(DataError):
    """In an entry. Any other `DataError` counts as one whose `code` is `value`."""

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.code, self.hint = code, hint


def known(name: str, names: Collection[str], complaint: str, code: str = "key") -> str:
    """The name, if it is among them."""
    if name not in names:
        few = 0 < len(names) <= _NAMES_LISTED
        listed = ", ".join(sorted(names) if isinstance(names, Set) else names) if few else ""
        hint = suggestion(name, names) or (listed and f"there are {listed}")
        raise Mistake(code, f"{complaint} `{name}`", hint)
    return name


def section(entry: Field) -> Entries:
    if not isinstance(entry.value, dict):
        entry.expected("a section of keys and values")
    return entry.members(None)


class TomlReader:
    """Files of one `kind`, each laid over those before it, and all that is wrong with them."""

    def __init__(self, kind: str, most_errors: int | None = None) -> None:
        self.diagnostics: list[Diagnostic] = []
        self._kind = kind
        self._most_errors = most_errors
        self._data: dict[str, Json] = {}
        self._writers: dict[_KeyPath, Source] = {}

    @property
    def entries(self) -> Entries:
        return section(Field(self._data))

    def add(self, source: Source, version: int, *, lenient: bool = False) -> None:
        """A file of another format is reported, and its entries count only if `lenient`."""
        data = _parsed(source, f"{self._kind}-toml")
        if isinstance(data, Diagnostic):
            self.diagnostics.append(data)
            return
        stated = data.pop("format", version)
        if unknown := stated != version or not (lenient or type(stated) is int):
            self._writers["format",] = source
            message = f"this version reads {self._kind}s of format {version}"
            self.report(Field(stated, ("format",)), DataError(message))
        if lenient or not unknown:
            self._merge(self._data, data, source, ())

    def _merge(
        self, into: dict[str, Json], data: Mapping[str, Json], source: Source, at: _KeyPath
    ) -> None:
        for written, value in data.items():
            key = unicodedata.normalize("NFC", written)
            self._writers[*at, key] = source
            if isinstance(value, dict) and len(at) + 1 < _DEEPEST:
                merged = earlier if isinstance(earlier := into.get(key), dict) else {}
                self._merge(merged, value, source, (*at, key))
                value = merged
            into[key] = value

    def report(self, entry: Field, error: DataError) -> None:
        """At the entry's key, or at the nearest one around it that has a line of its own."""
        spans, path = _spans(self._writers[entry.path]), entry.path
        while path not in spans:
            path = path[:-1]
        code, hint = (error.code, error.hint) if isinstance(error, Mistake) else ("value", "")
        self.diagnostics.append(Diagnostic(spans[path], f"{self._kind}-{code}", str(error), hint))

    def read(self, entry: Field | None, read: Callable[[Field], _T]) -> _T | None:
        """None if the entry is missing or faulty."""
        if entry is None or (self._most_errors and len(self.diagnostics) >= self._most_errors):
            return None
        try:
            return read(entry)
        except DataError as error:
            self.report(entry, error)
            return None

    def each(self, entries: Entries, read: Callable[[str, Field], _T]) -> dict[str, _T]:
        """What is read of the sound ones, by key."""
        found = {key: self.read(entry, partial(read, key)) for key, entry in entries.items()}
        return {key: value for key, value in found.items() if value is not None}


def _parsed(source: Source, code: str) -> dict[str, Json] | Diagnostic:
    def broken(message: str, line: int, column: int = 1) -> Diagnostic:
        return Diagnostic(Span(source, line, column, line, column + 1), code, message)

    for number, text in enumerate(source.lines, 1):
        if len(text) > _LONGEST_LINE:
            return broken(f"a line has at most {_LONGEST_LINE:,} characters", number)
    try:
        return tomllib.loads(source.text)
    except RecursionError:
        return broken("lists are nested too deeply", 1)
    except tomllib.TOMLDecodeError as error:
        place = _TOML_PLACE.fullmatch(str(error))
        cause, line, column = place.groups() if place else (str(error), 1, 1)
        return broken(
            f"this is not TOML: {cause}", int(line or len(source.lines)), int(column or 1)
        )


@lru_cache(8)
def _spans(source: Source) -> dict[_KeyPath, Span]:
    """Where each heading and key is written, which tomllib does not tell."""
    spans: dict[_KeyPath, Span] = {(): Span(source, 1, 1, 1, 2)}
    for path, span in _written(source):
        for length in range(1, len(path) + 1):
            spans.setdefault(path[:length], span)
    return spans


def _written(source: Source) -> Iterator[tuple[_KeyPath, Span]]:
    heading: _KeyPath = ()
    for number, line in enumerate(source.lines, 1):
        if found := _HEADING.match(line):
            path = heading = _parts(found[1])
        elif found := _KEY.match(line):
            path = heading + _parts(found[1])
        else:
            continue
        yield path, Span(source, number, found.start(1) + 1, number, found.end(1) + 1)


def _parts(dotted: str) -> _KeyPath:
    try:
        data: object = tomllib.loads(f"{dotted} = 0")
    except tomllib.TOMLDecodeError:
        return ()
    parts = []
    while isinstance(data, dict):
        ((part, data),) = data.items()
        parts.append(unicodedata.normalize("NFC", part))
    return tuple(parts)
