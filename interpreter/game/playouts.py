"""Numbered games: whole ones between random seats at the machine's own speed, or move by move."""

from collections.abc import Callable, Mapping, Sequence

from attrs import frozen

from ..base.errors import RuleFault
from ..base.limits import MOVE_LIMIT
from ..base.options import Setting
from ..base.values import Move
from ..machine import rng
from .game import Game
from .inspection import moment_of
from .ruleset import Ruleset, book_of


@frozen
class Outcomes:
    """Columns with one item for each game that came to its end; the others are in `faults`.

    Bit `n` of an item of `winners` is set if seat `n` won. `parts` has a column for each seat.
    """

    decisions: Sequence[int]
    turns: Sequence[int]
    winners: Sequence[int]
    scores_by_seat: Sequence[Sequence[int]]
    parts: Mapping[str, Sequence[Sequence[int]]]
    faults: Mapping[int, RuleFault]


class Series:
    """Numbered games, each of which depends on nothing but the seed and its number."""

    def __init__(
        self,
        rules: Ruleset,
        players: int,
        options: Mapping[str, Setting],
        seed: int,
        *,
        hasty: bool,
    ) -> None:
        self._engine = engine = book_of(rules).engine(players, options)
        self._seed = seed
        engine.prepare_playouts(hasty=hasty)
        # A single part is the score over again.
        parts = engine.layout.score_parts
        self.parts = parts if len(parts) > 1 else ()

    def play(self, numbers: range) -> Outcomes:
        """An endless game is the last to be played."""
        faults: dict[int, RuleFault] = {}
        played = self._engine.playouts(self._seed, numbers, faults=faults)
        memory, seats = self._engine.layout.memory, range(self._engine.layout.players)
        parts = {
            part: [played.column(memory.score_parts, seat * len(self.parts) + n) for seat in seats]
            for n, part in enumerate(self.parts)
        }
        scores = [played.column(memory.score, seat) for seat in seats]
        turns, winners = played.column(memory.turns_played), played.column(memory.winners)
        return Outcomes(played.decisions, turns, winners, scores, parts, faults)


def game_seed(seed: int, number: int) -> int:
    """The seed of a `Game` that has the shuffles and rolls of that game of a series."""
    return rng.output(seed, 2 * number)


def uniform_moves(seed: int, number: int) -> Callable[[Game], Move]:
    """Gives, one after another, the very moves that `Series.play` makes in that game."""
    policy = rng.output(seed, 2 * number + 1)

    def choose(game: Game) -> Move:
        nonlocal policy
        moment, index = moment_of(game), 0
        if len(moment.ids) > 1:
            policy, index = rng.pick(policy, len(moment.ids))
        return moment.engine.moves[moment.ids[index]]

    return choose


def check_length(game: Game, moves_made: int) -> None:
    """Gives up on a game where a playout would."""
    if moves_made >= MOVE_LIMIT:
        moment = moment_of(game)
        raise moment.engine.endless(moment.halt.site)
