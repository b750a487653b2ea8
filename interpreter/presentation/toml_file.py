"""A TOML file beside a ruleset: its data, and where each key is written."""

import re
import tomllib
from collections.abc import Iterator

from ...dsl.diagnostics import Diagnostic
from ...dsl.source import Source, Span

KeyPath = tuple[str, ...]

_LONGEST_LINE = 2000
_TOML_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.DOTALL)
_PART = r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|[\w-]+)"""
_DOTTED = rf"({_PART}(?:\s*\.\s*{_PART}){{0,8}})"
_HEADING = re.compile(rf"\s*\[+\s*{_DOTTED}\s*\]+\s*(?:#.*)?$")
_KEY = re.compile(rf"\s*{_DOTTED}\s*=")


def parse(source: Source, code: str) -> dict[str, object] | Diagnostic:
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


class Keys:
    """Where each heading and key is written, which tomllib does not tell."""

    def __init__(self, source: Source) -> None:
        self._spans: dict[KeyPath, Span] = {(): Span(source, 1, 1, 1, 2)}
        for path, span in _written(source):
            for length in range(1, len(path) + 1):
                self._spans.setdefault(path[:length], span)

    def span(self, *path: str) -> Span:
        """That of the key, or of the nearest one around it."""
        starts = (path[:length] for length in range(len(path), -1, -1))
        return next(self._spans[start] for start in starts if start in self._spans)


def _written(source: Source) -> Iterator[tuple[KeyPath, Span]]:
    heading: KeyPath = ()
    for number, line in enumerate(source.lines, 1):
        if found := _HEADING.match(line):
            path = heading = _parts(found[1])
        elif found := _KEY.match(line):
            path = heading + _parts(found[1])
        else:
            continue
        yield path, Span(source, number, found.start(1) + 1, number, found.end(1) + 1)


def _parts(dotted: str) -> KeyPath:
    try:
        data: object = tomllib.loads(f"{dotted} = 0")
    except tomllib.TOMLDecodeError:
        return ()
    parts = []
    while isinstance(data, dict):
        ((part, data),) = data.items()
        parts.append(part)
    return tuple(parts)
