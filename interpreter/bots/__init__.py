"""Players that are programs. A bot is given a handle on one seat, never the game."""

from .roster import DEFAULT_BOT, Bot, BotError, Roster, bot

__all__ = ["DEFAULT_BOT", "Bot", "BotError", "Roster", "bot"]
