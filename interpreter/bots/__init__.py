"""Players that are programs. A bot is given a handle on one seat, never the game.

It imports game/ and base/, and never reaches the state.
"""

from .roster import DEFAULT_BOT, HUMAN, Bot, BotError, BuiltInBot, Roster, bot, bot_kind

__all__ = ["DEFAULT_BOT", "HUMAN", "Bot", "BotError", "BuiltInBot", "Roster", "bot", "bot_kind"]
