"""What a game is worth to each seat if everybody plays on at random."""

from ..machine import rng
from ..machine.instructions import PLAYOUT_LIMIT, Mode, Op
from ..runtime import views
from ..runtime.engine import Playouts, Variant
from .game import Game, moment_of


def rollout(game: Game, seed: int, count: int) -> list[float]:
    """The mean payoffs of `count` playouts, from a decision or the end of a game.

    Whole playouts start with an empty stack, so they share one way to the end of this turn.
    """
    moment = moment_of(game)
    variant, stride, halt = moment.variant, moment.variant.stride, moment.halt
    for _ in range(PLAYOUT_LIMIT):
        if halt.op != Op.DECIDE:
            break
        seed, index = rng.pick(seed, len(halt.offers) // stride)
        answer = halt.offers[index * stride + 1 : (index + 1) * stride]
        halt = variant.run(halt.state, answer, Mode.PAUSING)
    if halt.op == Op.GOTO:
        return _mean_payoffs(variant, variant.playouts(seed, range(count), halt.state, halt.a))
    return list(views.result(variant, halt.state).payoffs)


def _mean_payoffs(variant: Variant, played: Playouts) -> list[float]:
    memory, players = variant.layout.memory, variant.layout.players
    endings = played.column(memory.winners)
    if variant.program.checked.payoff is not None:
        return [sum(played.column(memory.payoff, seat)) / len(endings) for seat in range(players)]
    shares = [views.pot_shares(players, winners) for winners in endings]
    return [sum(of_seat) / len(endings) for of_seat in zip(*shares, strict=True)]
