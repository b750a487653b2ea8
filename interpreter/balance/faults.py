"""Saves the games that faulted, up to the move before the fault."""

from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from ...dsl.diagnostics import printable
from ..base.errors import DataError, RuleFault
from ..game.playouts import game_seed
from .matches import Match
from .tally import Failure


@frozen
class SavedFault:
    """`move` is the one that fails after the `moves` of the save. With no file, `note` says why."""

    game: int
    seed: int
    message: str
    moves: int
    move: str | None
    file: str | None
    note: str

    def __str__(self) -> str:
        fails = f"move {self.moves + 1:,}, `{self.move}`, fails"
        what = fails if self.move else f"it stops after {self.moves:,} moves"
        return printable(f"game {self.game}: {what}; {self.note}")


def saved(match: Match, failures: Sequence[Failure], folder: Path, name: str) -> list[SavedFault]:
    return [
        _saved(match, each, folder / f"{name}-fault-{match.terms.seed}-{each.number}.save.json")
        for each in failures
    ]


def _saved(match: Match, failure: Failure, path: Path) -> SavedFault:
    if failure.moves is None:
        (failure,) = match.stepped(failure.number).failures or (failure,)
    moves, file = failure.moves or (), None
    seed = game_seed(match.terms.seed, failure.number)
    try:
        game = match.opened(failure.number)
        for move in moves:
            game.play(move)
        game.save(path)
        file, note = str(path), f"saved as {path}"
    except RuleFault:
        note = f"there is no game to save yet, but `croupier play --seed {seed}` repeats it"
    except DataError as error:
        note = str(error)
    return SavedFault(failure.number, seed, failure.message, len(moves), failure.move, file, note)
