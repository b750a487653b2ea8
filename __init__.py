"""Croupier: a language for tabletop rules, and its interpreter. docs/api.md is the reference."""

from .dsl.diagnostics import CroupierError, RulesError
from .interpreter.adapters import openspiel_game, pettingzoo_env
from .interpreter.base.errors import (
    AmbiguousMove,
    DataError,
    IllegalMove,
    MalformedMove,
    RuleFault,
    UsageError,
)
from .interpreter.base.values import Event, Move, Player, Result, View
from .interpreter.bots import bot
from .interpreter.game.game import Game
from .interpreter.game.loader import resume
from .interpreter.game.ruleset import Ruleset, bundled, load, loads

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
