"""What a game is worth to each seat if everybody plays on at random."""

from ..base.limits import MOVE_LIMIT
from ..machine import rng
from ..machine.instructions import Mode, Op
from ..runtime import readings
from ..runtime.engine import Engine, Playouts
from .game import Game
from .inspection import moment_of


def rollout(game: Game, seed: int, count: int) -> list[float]:
    """The mean payoffs of `count` playouts, from a decision or the end of a game.

    Whole playouts start with an empty stack, so they share one way to the end of this turn.
    """
    while game._held_back():
        seed, index = rng.pick(seed, len(game.moves()))
        game.play(game.moves()[index])
    moment = moment_of(game)
    engine, stride, halt = moment.engine, moment.engine.stride, moment.halt
    for _ in range(MOVE_LIMIT):
        if halt.op != Op.DECIDE:
            break
        seed, index = rng.pick(seed, len(halt.offers) // stride)
        answer = halt.offers[index * stride + 1 : (index + 1) * stride]
        halt = engine.run(halt.state, answer, Mode.PAUSING)
    if halt.op == Op.GOTO:
        return _mean_payoffs(engine, engine.playouts(seed, range(count), halt.state, halt.a))
    return list(readings.result(engine, halt.state).payoffs)


def _mean_payoffs(engine: Engine, played: Playouts) -> list[float]:
    memory, players = engine.layout.memory, engine.layout.players
    endings = played.column(memory.winners)
    if engine.program.checked.payoff is not None:
        return [sum(played.column(memory.payoff, seat)) / len(endings) for seat in range(players)]
    shares = [readings.pot_shares(players, winners) for winners in endings]
    return [sum(of_seat) / len(endings) for of_seat in zip(*shares, strict=True)]
