"""The parts of a JSON document, each knowing its place so that an error can name it."""

import json
import unicodedata
from collections.abc import Collection, Iterable
from typing import NoReturn

from attrs import frozen

from ...dsl.diagnostics import printable, suggestion
from ..errors import DataError
from ..machine.instructions import LARGEST, SMALLEST
from ..options import described
from ..values import Json
from ..words import caseless

_NAMES_LISTED = 20


@frozen
class Field:
    place: str
    value: Json

    def said(self, cause: str) -> str:
        return printable(f"`{self.place}`: {cause}" if self.place else cause)

    def refuse(self, cause: str) -> NoReturn:
        raise DataError(self.said(cause))

    def expected(self, what: str) -> NoReturn:
        if isinstance(self.value, str | None):
            shown = json.dumps(self.value and self.value[:60], ensure_ascii=False)
        else:
            shown = "an object" if isinstance(self.value, dict) else described(self.value)
        self.refuse(f"this must be {what}, not {shown}")

    def number(self, low: int = SMALLEST, high: int = LARGEST) -> int:
        value = self.value
        if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
            bounded = (low, high) != (SMALLEST, LARGEST)
            self.expected(f"a whole number from {low} to {high}" if bounded else "a whole number")
        return value

    def boolean(self) -> bool:
        if not isinstance(self.value, bool):
            self.expected("true or false")
        return self.value

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.expected("text in quotes")
        return self.value

    def one_of(self, names: Collection[str]) -> str:
        if self.text() in names:
            return self.text()
        typed = caseless(self.text().strip())
        meant = [name for name in names if caseless(name) == typed]
        if len(meant) != 1:
            self.expected(f"one of {_some(names)}")
        return meant[0]

    def items(self) -> list["Field"]:
        if not isinstance(self.value, list):
            self.expected("a list")
        return [Field(f"{self.place}[{index}]", item) for index, item in enumerate(self.value)]

    def members(self, allowed: Iterable[str] | None, *required: str) -> dict[str, "Field"]:
        """The keys of an object: any, if `allowed` is None."""
        if not isinstance(self.value, dict):
            self.expected("an object")
        prefix = f"{self.place}." if self.place else ""
        known = None if allowed is None else {*allowed, *required}
        found: dict[str, Field] = {}
        for written, value in self.value.items():
            if not isinstance(written, str):
                self.refuse(f"a key must be text in quotes, not {described(written)}")
            is_known = known is not None and written in known
            key = written if is_known else unicodedata.normalize("NFC", written)
            if known is not None and key not in known:
                hint = suggestion(key, known) or f"the keys are {_some(sorted(known)) or 'none'}"
                self.refuse(f'there is no key "{key[:60]}" here; {hint}')
            if key in found:
                self.refuse(f'the key "{key[:60]}" stands twice')
            found[key] = Field(prefix + key[:60], value)
        for key in required:
            if key not in found:
                self.refuse(f'the key "{key}" is missing')
        return found


def _some(names: Collection[str]) -> str:
    return ", ".join([*list(names)[:_NAMES_LISTED], *["..."] * (len(names) > _NAMES_LISTED)])
