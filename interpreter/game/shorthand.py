"""Moves as a person types them, without the parameters that go without saying."""

from collections.abc import Mapping, Sequence

from ..base.errors import IllegalMove, MalformedMove
from ..base.values import Move
from ..formats import notation
from .game import Game


def completions(game: Game, text: str, aliases: Mapping[str, Sequence[str]]) -> list[Move]:
    """The moves that a text could mean. Files do without this, so that theirs mean one thing."""
    return notation.completions(game._asked(), text, game.players, aliases)


def is_reasoned(refusal: IllegalMove) -> bool:
    """Whether a rule spoke against the text, rather than that it names nothing on offer."""
    is_unoffered = refusal.reason.template in (notation.NO_CHOICE, notation.OTHER_CHOICE)
    return not isinstance(refusal, MalformedMove) and not is_unoffered
