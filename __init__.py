"""Croupier: a language for tabletop rules, and its interpreter. See docs/programming/api.md."""

from os import path as _path

from .dsl.diagnostics import CroupierError, Diagnostic, RulesError
from .interpreter.adapters import batch_env, openspiel_game, pettingzoo_env, policy_bot
from .interpreter.base.errors import (
    AmbiguousMove,
    DataError,
    IllegalMove,
    MalformedMove,
    RuleFault,
    UsageError,
)
from .interpreter.base.options import Option
from .interpreter.base.values import Event, Move, Player, Result, View
from .interpreter.bots import Bot, BuiltInBot, bot
from .interpreter.game.game import Game, Handle
from .interpreter.game.loader import resume
from .interpreter.game.ruleset import Ruleset, bundled, load, loads

__all__ = [
    "AmbiguousMove",
    "Bot",
    "BuiltInBot",
    "CroupierError",
    "DataError",
    "Diagnostic",
    "Event",
    "Game",
    "Handle",
    "IllegalMove",
    "MalformedMove",
    "Move",
    "Option",
    "Player",
    "Result",
    "RuleFault",
    "RulesError",
    "Ruleset",
    "UsageError",
    "View",
    "batch_env",
    "bot",
    "bundled",
    "load",
    "loads",
    "openspiel_game",
    "pettingzoo_env",
    "policy_bot",
    "resume",
]

# For `import croupier.open_spiel`.
__path__.append(_path.join(__path__[0], "interpreter", "adapters", "entry"))
