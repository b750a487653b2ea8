"""Games by the strings that `pyspiel.load_game` takes, which is also how OpenSpiel serializes."""

from __future__ import annotations

import ctypes
import hashlib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import cast
from weakref import WeakValueDictionary

import pyspiel

from ..base.errors import UsageError
from ..base.options import Setting
from ..base.values import to_text
from ..formats.sources import BUNDLED
from ..game.ruleset import Ruleset, book_of, bundled, load
from ..game.spaces import Actions
from .open_spiel import SpielGame, game_type

# Rules that no name leads to go by a digest, which only this process knows.
_UNNAMED = "unnamed_"
_unnamed = WeakValueDictionary[str, Ruleset]()


def described(
    rules: Ruleset, players: int | None, options: Mapping[str, Setting] | None, actions: Actions
) -> SpielGame:
    """A game whose string loads it again."""
    start = rules.new_game(players, options=options, seed=0, chance="ask")
    name = f"croupier_{book_of(rules).name}"
    _register(name)
    parameters: dict[str, str | int] = {
        "rules": _name_of(rules),
        "players": len(start.players),
        "options": " ".join(f"{k}:{to_text(v)}" for k, v in start.options.items() if options),
        "actions": actions,
    }
    return SpielGame(start, actions, name, parameters)


def _name_of(rules: Ruleset) -> str:
    book = book_of(rules)
    if all(Path(source.name).is_relative_to(BUNDLED) for source in book.checked.sources):
        return "+".join(book.names)
    texts = "\0".join(source.text for source in book.checked.sources).encode(errors="replace")
    name = _UNNAMED + hashlib.sha256(texts).hexdigest()[:16]
    _unnamed[name] = rules
    return name


def _rules_named(name: str) -> Ruleset:
    if not name:
        raise UsageError("name a ruleset, as in croupier(rules=my_game.rules)")
    if not name.startswith(_UNNAMED):
        return _bundled(name) if {*name.split("+")} <= {*bundled()} else _loaded(name)
    if name not in _unnamed:
        raise UsageError("call `croupier.openspiel_game` on those rules first, or use `pickle`")
    return _unnamed[name]


def _loaded(name: str) -> Ruleset:
    first, *expansions = name.split("+")
    return load(first, expansions=expansions)


_bundled = lru_cache(16)(_loaded)


@cache
def _register(name: str) -> None:
    def make(given: Mapping[str, str | int]) -> SpielGame:
        pairs = (each.partition(":") for each in str(given["options"]).split())
        start = _rules_named(str(given["rules"])).new_game(
            int(given["players"]) or None,
            options={option: value for option, _, value in pairs},
            seed=0,
            chance="ask",
        )
        return SpielGame(start, cast(Actions, given["actions"]), name, given)

    # OpenSpiel lets go of it after Python has ended, so it must never be freed.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(make))
    pyspiel.register_game(game_type(name), make)


def register_bundled() -> None:
    for name in "croupier", *(f"croupier_{each}" for each in bundled()):
        _register(name)
