"""Several cards as one text."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ...base.limits import CARD_LIMIT
from ...base.text import caseless, folded
from ...runtime.engine import Engine
from ..move_words import spellings_of

_WORDS_A_LABEL = 8
_LABEL_LENGTH = 1000
_RUN = re.compile(r"[^,\s][^,]*")
_WORD = re.compile(r"\S+")


class Labels:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._spaced = {
            " ".join(caseless(label).split()): number
            for number, kind in enumerate(engine.layout.kinds)
            for label in (kind.name, *kind.labels)
        }

    def split(self, text: str) -> Iterator[tuple[str, int | None]]:
        """Each card's first word, and its kind if it has one. No card runs across a comma."""
        for run in _RUN.finditer(text):
            found = islice(_WORD.finditer(run[0]), (CARD_LIMIT + 1) * _WORDS_A_LABEL)
            words, start = [word[0] for word in found], 0
            while start < len(words):
                kind, length = self._first(words[start : start + _WORDS_A_LABEL])
                yield words[start], kind
                start += length

    def _first(self, words: Sequence[str]) -> tuple[int | None, int]:
        """The longest label that fits. One that is spaced alike comes first: `A A` is not `AA`."""
        texts = {n: " ".join(words[:n]) for n in range(len(words), 0, -1)}
        texts = {n: text for n, text in texts.items() if n == 1 or len(text) <= _LABEL_LENGTH}
        for kinds, spell in (self._spaced, caseless), (spellings_of(self.engine).kinds, folded):
            for length, text in texts.items():
                if (kind := kinds.get(spell(text))) is not None:
                    return kind, length
        return None, 1

    def join(self, words: Sequence[str]) -> str:
        """With spaces, unless two of the cards would then read as one."""
        spaced = " ".join(words)
        return spaced if sum(1 for _ in self.split(spaced)) == len(words) else ", ".join(words)
