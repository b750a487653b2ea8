"""The LALR table of grammar.lark.

Building it takes longer than checking a ruleset, so it is kept beside the package's bytecode:
whoever can write there can already change the code. Where nobody can, it is built on each run.
"""

import os
import pickle
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import lark
from lark.lexer import Lexer

_GRAMMAR = Path(__file__).with_name("grammar.lark")


class _Fed(Lexer):
    """Stands in for lark's own lexer, which is slow to build and would never be asked."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, lexer_state: object, parser_state: object) -> Iterator[lark.Token]:
        return iter(())


def build() -> lark.Lark:
    """Raises `lark.GrammarError` if the grammar has a conflict of either kind."""
    return lark.Lark(
        _GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        lexer=_Fed,
        start=["file", "hole"],
        strict=True,
        keep_all_tokens=True,
    )


@cache
def grammar() -> lark.Lark:
    checksum = zlib.crc32(_GRAMMAR.read_bytes() + Path(__file__).read_bytes())
    kept = _GRAMMAR.parent / "__pycache__" / f"grammar.{checksum:08x}.lark-{lark.__version__}"
    with suppress(OSError, EOFError, pickle.UnpicklingError), kept.open("rb") as stream:
        return lark.Lark.load(stream)
    built = build()
    draft = kept.with_name(f"{kept.name}.{os.getpid()}")
    with suppress(OSError):
        kept.parent.mkdir(exist_ok=True)
        with draft.open("wb") as stream:
            built.save(stream)
        draft.replace(kept)
    return built
