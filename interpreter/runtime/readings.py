"""What a state holds, read whole: for results, and for those who may see everything."""

from collections.abc import Sequence
from functools import lru_cache

from attrs import evolve

from ..base.values import Card, Result
from ..machine.instructions import State
from ..program.layout import Layout, Variable
from .engine import Engine


def score_parts(layout: Layout, state: State, seat: int) -> dict[str, int]:
    first = layout.memory.score_parts.start + seat * len(layout.score_parts)
    points = state[first : first + len(layout.score_parts)]
    return breakdown(layout, state[layout.memory.score.start + seat], points)


def breakdown(layout: Layout, score: int, points: Sequence[int]) -> dict[str, int]:
    """The parts that are not 0. Points with no part, as a position may bring, are `other`."""
    parts = {name: each for name, each in zip(layout.score_parts, points, strict=True) if name}
    parts["other"] = parts.get("other", 0) + score - sum(parts.values())
    return {name: points for name, points in parts.items() if points}


def eliminated(layout: Layout, state: State) -> list[int]:
    order = layout.memory.out.read(state)
    return sorted((seat for seat, place in enumerate(order) if place), key=order.__getitem__)


@lru_cache(1024)
def pot_shares(players: int, winners: int) -> tuple[float, ...]:
    """The payoffs when each seat has staked 1, for a mask of winners."""
    if not winners:
        return (0.0,) * players
    return tuple(players * (winners >> s & 1) / winners.bit_count() - 1 for s in range(players))


def result(engine: Engine, state: State) -> Result:
    layout, memory = engine.layout, engine.layout.memory
    winners = state[memory.winners.start]
    payoffs = tuple(float(payoff) for payoff in memory.payoff.read(state))
    if engine.program.checked.payoff is None:
        payoffs = pot_shares(layout.players, winners)
    return Result(
        winners=tuple(seat for seat in range(layout.players) if winners >> seat & 1),
        scores=tuple(memory.score.read(state)),
        score_parts=tuple(score_parts(layout, state, seat) for seat in range(layout.players)),
        ranks=tuple(memory.rank.read(state)),
        payoffs=payoffs,
        eliminated=tuple(eliminated(layout, state)),
        turns=state[memory.turns_played.start],
    )


def card_of(engine: Engine, state: State, card: int) -> Card:
    plain = engine.card(state[engine.layout.memory.kind.start + card])
    if not engine.layout.card_variables:
        return plain
    changed = tuple(
        (variable.name, engine.value(variable.type, raw))
        for variable in engine.layout.card_variables
        if (raw := state[variable.cells.start + card]) != variable.default
    )
    return evolve(plain, state=changed) if changed else plain


def cells_of(variable: Variable, state: State, owner: int) -> list[int]:
    """The items of a list, the cells of an indexed variable, or the one value of another."""
    first = variable.cells.start + owner * variable.each
    if variable.capacity is None:
        return state[first : first + variable.each].tolist()
    return state[first + 1 : first + 1 + state[first]].tolist()
