"""Whatever a caller gives, as a plain value or as a few words."""

import operator
from contextlib import suppress
from typing import SupportsIndex

from .notices import Notice
from .values import to_text


def plain(value: object) -> object:
    """Python's own number or truth value for one of NumPy's. Anything else stays as it is."""
    if value is None or type(value) in (int, bool):
        return value
    if getattr(value, "shape", None) == () and getattr(value, "dtype", None) == "bool":
        return bool(value)
    if isinstance(value, SupportsIndex):
        with suppress(TypeError):  # as an array of several raises
            return operator.index(value)
    return value


def described(value: object) -> str:
    """A short form of whatever a caller gave, however large or odd it is."""
    value = plain(value)
    if isinstance(value, int) and value.bit_length() > 200:
        return Notice.HUGE_NUMBER()
    if isinstance(value, list):
        return Notice.LIST()
    if isinstance(value, int | str | None):
        return to_text(value)[:80]
    return repr(value) if isinstance(value, float) else f"a {type(value).__name__}"
