"""Plurals and lists, by Babel's rules for each language.

Babel is slow to load, so that waits until a template asks for one. The engine's English never does.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from babel import Locale

LIST_STYLES: dict[str, Literal["standard", "or"]] = {"and": "standard", "or": "or"}

_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_NUMBER = re.compile(r"-?[0-9][0-9,]{0,30}")
# Spanish changes a conjunction before a word that starts with its sound, which Babel leaves out.
_SPANISH_CHANGES = (
    (" y ", " e ", re.compile(r"[ií]|h[ií](?![aeáé])", re.IGNORECASE)),
    (" o ", " u ", re.compile(r"h?[oó]|8|11\b", re.IGNORECASE)),
)


@lru_cache(16)
def _locale(language: str) -> Locale:
    """A language that Babel lacks counts and lists as English does."""
    from babel import Locale, UnknownLocaleError

    with suppress(UnknownLocaleError, ValueError):
        return Locale.parse(language, sep="-")
    return _locale(language.rpartition("-")[0] or "en")


def plural_form(number: str, forms: Sequence[str], language: str) -> str:
    """`forms` are in the order of the language's categories. The last serves for all the rest."""
    if not _NUMBER.fullmatch(number):
        return forms[-1]
    rule = _locale(language).plural_form
    used = [it for it in _CATEGORIES if it in rule.tags or it == "other"]
    return forms[min(used.index(rule(int(number.replace(",", "")))), len(forms) - 1)]


def list_template(items: Sequence[str], style: str, language: str) -> str:
    """Such as `{0}, {1} y {2}`, with a hole for each item."""
    from babel.lists import format_list

    locale, holes = _locale(language), [f"{{{number}}}" for number in range(len(items))]
    template = format_list(holes, LIST_STYLES[style], locale)
    for usual, changed, sound in _SPANISH_CHANGES if locale.language == "es" else ():
        if sound.match(items[-1]):
            template = template.replace(usual, changed)
    return template
