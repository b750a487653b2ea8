"""The parts of a JSON document, each knowing its place so that an error can name it."""

import json
from collections.abc import Iterable
from typing import NoReturn

from attrs import frozen

from ...dsl.diagnostics import printable, suggestion
from ..errors import DataError
from ..machine.instructions import LARGEST, SMALLEST
from ..values import Json


@frozen
class Field:
    place: str
    value: Json

    def said(self, cause: str) -> str:
        return printable(f"`{self.place}`: {cause}" if self.place else cause)

    def refuse(self, cause: str) -> NoReturn:
        raise DataError(self.said(cause))

    def expected(self, what: str) -> NoReturn:
        found = {"dict": "an object", "list": "a list"}.get(type(self.value).__name__)
        shown = found or json.dumps(self.value, ensure_ascii=False, default=repr)[:60]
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

    def one_of(self, names: Iterable[str]) -> str:
        known = {name.casefold(): name for name in names}
        if self.text().strip().casefold() not in known:
            self.expected(f"one of {', '.join(known.values())}")
        return (
            self.text() if self.text() in known.values() else known[self.text().strip().casefold()]
        )

    def items(self) -> list["Field"]:
        if not isinstance(self.value, list):
            self.expected("a list")
        return [Field(f"{self.place}[{index}]", item) for index, item in enumerate(self.value)]

    def members(self, allowed: Iterable[str] | None, *required: str) -> dict[str, "Field"]:
        """The keys of an object: any, if `allowed` is None."""
        if not isinstance(self.value, dict):
            self.expected("an object")
        known = self.value.keys() if allowed is None else {*allowed, *required}
        for key in self.value.keys() - known:
            hint = suggestion(str(key), known) or f"the keys are {', '.join(sorted(known)[:20])}"
            self.refuse(f'there is no key "{str(key)[:60]}" here; {hint}')
        for key in required:
            if key not in self.value:
                self.refuse(f'the key "{key}" is missing')
        prefix = f"{self.place}." if self.place else ""
        return {key: Field(f"{prefix}{key}", value) for key, value in self.value.items()}
