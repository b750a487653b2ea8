"""Plays a game's moves again under other rules, and answers chance for a game that asks."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence

from attrs import frozen

from ..base.errors import IllegalMove, RuleFault
from ..base.values import Move
from ..formats.notation import spelled_out
from ..machine import rng
from ..machine.instructions import answer
from ..runtime.moment import Moment
from .game import Game, play_stored, reopened
from .inspection import answers_of, moment_of, opening_of
from .ruleset import Chance, Ruleset, from_position, started

History = Sequence[tuple[int | None, Move]]


@frozen
class Replay:
    """`made` of the players' `total` moves were made. `refusal` is the next one, and why not."""

    game: Game
    made: int
    total: int
    refusal: tuple[int, Move, IllegalMove | RuleFault | str] | None = None


def asks_chance(game: Game) -> bool:
    return moment_of(game).asks


def is_shuffling(game: Game) -> bool:
    pick = moment_of(game).pick
    return pick is not None and pick.verb == "shuffle"


def seeded_outcome(game: Game, moves_made: int) -> Move:
    """It depends only on the seed and the length of the history, so a save has the same future."""
    moment = moment_of(game)
    return moment.outcome(rng.output(game.seed, moves_made) * moment.halt.a >> 64)


def replayed(game: Game, rules: Ruleset, kept_options: Collection[str]) -> Replay:
    """The game under these rules, for as long as its moves stay legal."""
    chance: Chance = "ask" if asks_chance(game) else "seed"
    return _replay(_restarted(game, rules, kept_options, chance), game.history)


def asking(game: Game) -> Replay:
    """A seeded game as one that asks for chance, with the seed's answers in its history."""
    start = _restarted(game, game.rules, game.options, "ask")
    return _replay(start, list(_with_chance(moment_of(start), game)))


def _restarted(game: Game, rules: Ruleset, kept_options: Collection[str], chance: Chance) -> Game:
    kept = [name for name in kept_options if name in rules.options]
    options = {name: it for name, it in game.options.items() if name in kept or "." in name}
    opening = opening_of(game)
    picks = () if chance == "ask" else opening.first.picks
    if opening.position is None:
        return started(rules, game.players, game.seed, options, chance, picks)
    start = from_position(rules, opening.position, game.seed, options, chance, picks)
    return reopened(start, players=game.players)


def _with_chance(asked: Moment, game: Game) -> Iterator[tuple[int | None, Move]]:
    seeded = opening_of(game).first
    for made in (*answers_of(game), None):
        for pick in seeded.picks_made():
            yield None, asked.outcome(pick)
            asked = asked.after(answer(pick))
        if made is not None:
            seat, move, cue = made
            yield seat, move
            asked, seeded = asked.after(cue), seeded.after(cue)


def _replay(game: Game, history: History) -> Replay:
    moves: list[tuple[int, Move]] = []
    outcomes: list[list[Move]] = [[]]
    for seat, move in history:
        if seat is None:
            outcomes[-1].append(move)
        else:
            moves.append((seat, move))
            outcomes.append([])
    length = _settle(game, outcomes[0], 0)
    for made, (seat, move) in enumerate(moves):
        if game.seat != seat:
            why = "the game is over" if game.over else f"player {game.seat} is asked there"
            return Replay(game, made, len(moves), (seat, move, why))
        before = game.copy()
        try:
            play_stored(game, spelled_out(move))
            length = _settle(game, outcomes[made + 1], length + 1)
        except (IllegalMove, RuleFault) as error:
            return Replay(before, made, len(moves), (seat, move, error))
    return Replay(game, len(moves), len(moves))


def _settle(game: Game, recorded: Sequence[Move], length: int) -> int:
    """Answers chance as it went before, where it still can. Gives the history's new length."""
    waiting = deque(map(str, recorded))
    while game.seat is None and not game.over:
        possible = {str(move): move for move, _ in game.chances()}
        earlier = possible.get(waiting.popleft()) if waiting else None
        game.play(earlier or seeded_outcome(game, length))
        length += 1
    return length
