"""What a table needs to ask all the seats of a `together` at once."""

from attrs import evolve

from ..base.values import Move
from .game import Game


def is_together(game: Game) -> bool:
    return game._ballot is not None


def sealed(game: Game) -> list[tuple[int, Move]]:
    """The answers that are in, each with its seat. They are secrets until the last one is."""
    return [(seat, move) for seat, move, _ in game._held_back()]


def facing(game: Game, seat: int) -> Game:
    """A copy in which that one of the `seats` is the seat to act."""
    ballot = game._ballot
    if ballot is not None and seat in ballot.waiting:
        ballot = evolve(ballot, waiting={seat: ballot.waiting[seat], **ballot.waiting})
    return Game(game._opening, game._moment, game._step, ballot)
