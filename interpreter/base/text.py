"""When two spellings are the same word."""

import re
import unicodedata
from collections.abc import Sequence

_SEPARATORS = re.compile(r"""[\s_,()\[\]"“”«»]+|['’]s\b""")
# What keyboards and pasting add unseen, and the minus sign that they put for a hyphen.
_UNSEEN = str.maketrans("\u2212", "-", "\u00ad\u200b\u200e\u200f\ufe0e\ufe0f\ufeff")
_ACCENTS = re.compile("[\u0300-\u036f]")


def caseless(text: str) -> str:
    return unicodedata.normalize("NFKC", text.translate(_UNSEEN)).casefold()


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def words(text: str) -> list[str]:
    """The words of a typed text, without letter case or the marks that only separate them."""
    return _SEPARATORS.sub(" ", caseless(text)).split()


def folded(text: str) -> str:
    """The same for `See the Sea`, `SeeTheSea` and `see_the_sea`, but not for `1 2` and `12`."""
    return joined(words(text))


def joined(parts: Sequence[str]) -> str:
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(parts))
