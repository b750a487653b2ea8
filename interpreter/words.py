"""When two spellings are the same word."""

import re
import unicodedata
from collections.abc import Sequence

_SEPARATORS = re.compile(r"""[\s_,\[\]"“”«»]+|['’]s\b""")


def words(text: str) -> list[str]:
    """The words of a typed text, without letter case or the marks that only separate them."""
    return _SEPARATORS.sub(" ", unicodedata.normalize("NFKC", text).casefold()).split()


def folded(text: str) -> str:
    """The same for `See the Sea`, `SeeTheSea` and `see_the_sea`, but not for `1 2` and `12`."""
    return joined(words(text))


def joined(parts: Sequence[str]) -> str:
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(parts))
