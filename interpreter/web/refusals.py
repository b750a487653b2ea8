"""Why a thing that a player has clicked makes no move."""

from collections.abc import Iterator
from itertools import islice

from ..base.errors import AmbiguousMove, IllegalMove, MalformedMove, RuleFault
from ..base.values import Card, Message, Player, SeatRef, ZoneRef, to_text
from ..formats.notation import NO_CHOICE, NOT_NOW, OTHER_CHOICE
from ..game.game import Game, reopened

_ATTEMPTS = 12


def why_not(game: Game, thing: str) -> Message | None:
    """`thing` is a card with its zone, a zone or a seat, as a move would write it."""
    # No name may stand for a seat here: the one called "Player 1" is usually `player 0`.
    unnamed = tuple(Player(str(SeatRef(seat))) for seat in range(len(game.players)))
    game = reopened(game, players=unnamed)
    for text in islice(dict.fromkeys(_attempts(game, thing)), _ATTEMPTS):
        try:
            game.parse(text)
        except (AmbiguousMove, MalformedMove, RuleFault):
            continue
        except IllegalMove as refusal:
            if refusal.reason.template not in (NO_CHOICE, OTHER_CHOICE, NOT_NOW):
                return refusal.reason
    return None


def _attempts(game: Game, thing: str) -> Iterator[str]:
    """The thing alone, then put in the place of another in each legal move."""
    label = thing.rpartition(" from ")[0] or thing
    yield from (label, thing)
    for move in game.moves():
        words = [move.action, *map(to_text, move.values.values())]
        for place, value in enumerate(move.values.values(), 1):
            if isinstance(value, Card | SeatRef | ZoneRef):
                spread = not isinstance(value, Card) or value.zone is not None
                yield " ".join([*words[:place], thing if spread else label, *words[place + 1 :]])
