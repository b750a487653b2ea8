"""What a state holds, read whole: for results, and for those who may see everything."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ..base.values import Card, Result
from ..machine.instructions import State
from ..machine.kernel import Words
from ..program.layout import NONE, Layout, Variable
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


def payoff_of(state: Words, payoffs: int, winners: int, players: int, seat: int) -> float:
    """For kernels. `payoffs` is where the rules' own lie, or NONE."""
    if payoffs != NONE:
        return float(state[payoffs + seat])
    count = 0
    for other in range(players):
        count += winners >> other & 1
    return players * (winners >> seat & 1) / count - 1 if count else 0.0


def result(engine: Engine, state: State) -> Result:
    layout, memory = engine.layout, engine.layout.memory
    winners = state[memory.winners.start]
    own = NONE if engine.program.checked.payoff is None else memory.payoff.start
    seats = range(layout.players)
    payoffs = tuple(payoff_of(state, own, winners, layout.players, seat) for seat in seats)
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
