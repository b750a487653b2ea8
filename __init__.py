"""Croupier: a language for tabletop rules, and its interpreter. docs/api.md is the reference."""

import os

from .dsl.diagnostics import CroupierError, RulesError
from .interpreter.errors import (
    AmbiguousMove,
    DataError,
    IllegalMove,
    MalformedMove,
    RuleFault,
    UsageError,
)
from .interpreter.game import Game
from .interpreter.ruleset import Ruleset, bundled, load, loads
from .interpreter.values import Event, Move, Player, Result, View

__all__ = [
    "AmbiguousMove",
    "CroupierError",
    "DataError",
    "Event",
    "Game",
    "IllegalMove",
    "MalformedMove",
    "Move",
    "Player",
    "Result",
    "RuleFault",
    "RulesError",
    "Ruleset",
    "UsageError",
    "View",
    "bundled",
    "load",
    "loads",
    "resume",
]


def resume(path: str | os.PathLike[str]) -> Game:
    """The game of a save, just as it was."""
    from .interpreter import saves  # cattrs is slow to import

    return saves.resume(path)
