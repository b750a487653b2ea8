"""The parts of a JSON or TOML document, each knowing its place so that an error can name it."""

import json
import unicodedata
from collections.abc import Collection, Iterable
from typing import NoReturn

from attrs import frozen

from ...dsl.diagnostics import printable
from .arguments import described
from .errors import DataError
from .limits import LARGEST_NUMBER, SMALLEST_NUMBER
from .notices import Notice, Said, at, hinted
from .text import caseless
from .values import Json, Message

_NAMES_LISTED = 20


@frozen
class Field:
    """A value, and the keys and indices that lead to it. Errors name the `file`, if it is given."""

    value: Json
    path: tuple[str | int, ...] = ()
    file: str = ""

    def said(self, cause: str | Message) -> str:
        steps = "".join(f"[{it}]" if isinstance(it, int) else f".{it[:60]}" for it in self.path)
        if place := self.file + steps if self.file else steps.removeprefix("."):
            return at(f"`{place}`", cause)
        return cause if isinstance(cause, Said) else printable(str(cause))

    def refuse(self, cause: str | Message) -> NoReturn:
        raise DataError(self.said(cause))

    def expected(self, what: str) -> NoReturn:
        if isinstance(self.value, str | None):
            shown = json.dumps(self.value and self.value[:60], ensure_ascii=False)
        else:
            shown = Notice.OBJECT() if isinstance(self.value, dict) else described(self.value)
        self.refuse(Notice.EXPECTED(what=what, given=shown))

    def number(self, low: int = SMALLEST_NUMBER, high: int = LARGEST_NUMBER) -> int:
        value = self.value
        if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
            bounded = (low, high) != (SMALLEST_NUMBER, LARGEST_NUMBER)
            self.expected(
                Notice.BOUNDED_NUMBER(low=low, high=high) if bounded else Notice.WHOLE_NUMBER()
            )
        return value

    def boolean(self) -> bool:
        if not isinstance(self.value, bool):
            self.expected(Notice.BOOLEAN())
        return self.value

    def text(self) -> str:
        if not isinstance(self.value, str):
            self.expected(Notice.TEXT())
        return self.value

    def one_of(self, names: Collection[str]) -> str:
        if self.text() in names:
            return self.text()
        typed = caseless(self.text().strip())
        meant = [name for name in names if caseless(name) == typed]
        if len(meant) != 1:
            self.expected(Notice.ONE_OF(names=_some(names)))
        return meant[0]

    def items(self) -> list["Field"]:
        if not isinstance(self.value, list):
            self.expected(Notice.LIST())
        return [Field(it, (*self.path, n), self.file) for n, it in enumerate(self.value)]

    def members(self, allowed: Iterable[str] | None, *required: str) -> dict[str, "Field"]:
        """The keys of an object: any, if `allowed` is None."""
        if not isinstance(self.value, dict):
            self.expected(Notice.OBJECT())
        known = None if allowed is None else {*allowed, *required}
        found: dict[str, Field] = {}
        for written, value in self.value.items():
            if not isinstance(written, str):
                self.refuse(f"a key must be text in quotes, not {described(written)}")
            is_known = known is not None and written in known
            key = written if is_known else unicodedata.normalize("NFC", written)
            if known is not None and key not in known:
                keys = Notice.KEYS_ARE(names=_some(sorted(known))) if known else Notice.NO_KEYS()
                self.refuse(hinted(Notice.NO_KEY(key=key[:60]), key, known, keys))
            if key in found:
                self.refuse(Notice.KEY_TWICE(key=key[:60]))
            found[key] = Field(value, (*self.path, key), self.file)
        for key in required:
            if key not in found:
                self.refuse(Notice.KEY_MISSING(key=key))
        return found


def _some(names: Collection[str]) -> str:
    return ", ".join([*list(names)[:_NAMES_LISTED], *["..."] * (len(names) > _NAMES_LISTED)])
