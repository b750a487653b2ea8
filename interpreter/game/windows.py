"""What a table needs to know of a window, to ask nobody in vain and to give nobody away."""

from ..runtime import reactions
from .game import Game


def might_react(game: Game) -> bool:
    """Whether the seat that a window asks could do more than pass, as far as a spectator knows."""
    return reactions.might_react(game._moment)
