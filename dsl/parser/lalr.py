"""The LALR table of grammar.lark.

Building it takes longer than checking a ruleset, so it is kept beside the package's bytecode:
whoever can write there can already change the code. Where nobody can, it is built on each run.
"""

import os
import pickle
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import lark
from lark.lexer import Lexer
from lark.parsers.lalr_analysis import Reduce, Shift

from .parse_tree import Branch

_GRAMMAR = Path(__file__).with_name("grammar.lark")


class _Fed(Lexer):
    """Stands in for lark's own lexer, which is slow to build and would never be asked."""

    __future_interface__ = 2  # or lark wraps it in a class that cannot be pickled

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, lexer_state: object, parser_state: object) -> Iterator[lark.Token]:
        return iter(())


# `Lark.load` rebuilds the table entry by entry, so the parser is pickled whole instead. These
# go by name: lark compares its actions by identity, and a module cannot be pickled.
_SHARED: dict[str, object] = {"shift": Shift, "reduce": Reduce, "re": re}


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        return next((name for name, shared in _SHARED.items() if shared is value), None)

    def reducer_override(self, value: object) -> tuple[Callable[[str], str], tuple[str]]:
        """The names of rules are `lark.Token`s, which compare far more slowly than strings."""
        return (sys.intern, (str(value),)) if isinstance(value, lark.Token) else NotImplemented


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> object:
        return _SHARED[name]


def build() -> lark.Lark:
    """Raises `lark.GrammarError` if the grammar has a conflict of either kind."""
    return lark.Lark(
        _GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        lexer=_Fed,
        start=["file", "hole"],
        strict=True,
        keep_all_tokens=True,
        tree_class=Branch,
    )


@cache
def grammar() -> lark.Lark:
    checksum = zlib.crc32(_GRAMMAR.read_bytes() + Path(__file__).read_bytes())
    kept = _GRAMMAR.parent / "__pycache__" / f"grammar.{checksum:08x}.lark-{lark.__version__}"
    with suppress(OSError, EOFError, pickle.UnpicklingError), kept.open("rb") as stream:
        loaded: lark.Lark = _Unpickler(stream).load()
        return loaded
    built = build()
    draft = kept.with_name(f"{kept.name}.{os.getpid()}")
    with suppress(OSError):
        kept.parent.mkdir(exist_ok=True)
        with draft.open("wb") as stream:
            _Pickler(stream).dump(built)
        draft.replace(kept)
    return built
