"""Writes titles, cards and moves so that a scenario reads them back."""

import re
from collections.abc import Sequence

from ...dsl.diagnostics import printable

_WORD = re.compile(r"[\w-]+")
_PHRASE = re.compile(r"(?:[\w' -]|#[0-9]|\[[\w, ]*\])+")
_WIDTH = 92


def quoted(text: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", printable(text))
    return '"' + re.sub(r"[{}]", r"\g<0>\g<0>", escaped) + '"'


def quoted_word(text: str) -> str:
    return text if _WORD.fullmatch(text) and text != "nothing" else quoted(text)


def quoted_phrase(text: str) -> str:
    return text if _PHRASE.fullmatch(text) and "because" not in text.split() else quoted(text)


def wrapped(head: str, items: Sequence[str], separator: str) -> str:
    """One step or given, which goes on after a comma where it grows too long."""
    lines = [f"{head} {items[0]}"]
    for item in items[1:]:
        if len(lines[-1]) + len(item) > _WIDTH:
            lines[-1] += ","
            lines.append(f"    {item}")
        else:
            lines[-1] += separator + item
    return "\n".join(lines)
