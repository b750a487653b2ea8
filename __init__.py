"""Croupier: a language for tabletop rules, and its interpreter. docs/api.md is the reference."""

from .dsl.diagnostics import CroupierError, RulesError
from .interpreter.adapters import openspiel_game, pettingzoo_env
from .interpreter.bots import bot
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
from .interpreter.saves import resume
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
    "bot",
    "bundled",
    "load",
    "loads",
    "openspiel_game",
    "pettingzoo_env",
    "resume",
]
