"""Players that are programs. A bot is given a handle on one seat, never the game.

It imports game/ and base/, and never reaches the state.
"""

from .mcts import Mind
from .roster import DEFAULT_BOT, HUMAN, Bot, BotError, BuiltInBot, Roster, bot, bot_kind

__all__ = [
    "DEFAULT_BOT",
    "HUMAN",
    "Bot",
    "BotError",
    "BuiltInBot",
    "Mind",
    "Roster",
    "bot",
    "bot_kind",
]
