"""The search bot: how long it thinks, and which move it makes of what it has found."""

import logging
import math
from collections.abc import Callable, Sequence
from random import Random

from attrs import field, frozen

from ...dsl.source import Span
from ..base.errors import RuleFault
from ..base.values import PASS, Move
from ..game.game import Handle
from ..game.thinking import Findings, Standing, Thinker


def warn(fault: RuleFault) -> None:
    logging.getLogger("croupier").warning("A bot that was thinking ahead met this:\n%s", fault)


class Mind:
    """What searches carry from turn to turn. Each place where a rule fails is reported once."""

    def __init__(self, report: Callable[[RuleFault], None] = warn) -> None:
        reported: set[Span] = set()

        def met(fault: RuleFault) -> None:
            if fault.span not in reported:
                reported.add(fault.span)
                report(fault)

        self.thinker = Thinker(met)

    def __reduce__(self) -> tuple[object, ...]:
        """A copy in another process starts afresh."""
        return Mind, ()


@frozen
class MctsBot:
    """Stops at `iterations` or after `seconds`. Only a search with no time limit repeats."""

    generator: Random
    iterations: int
    seconds: float = math.inf
    mind: Mind = field(factory=Mind)

    def choose(self, handle: Handle) -> Move:
        moves = handle.moves()
        if len(moves) == 1:
            return moves[0]
        seed = int(self.generator.random() * 2**48)
        found = self.mind.thinker.think(handle, seed, self.iterations, self.seconds)
        if not any(standing.visits for standing in found.standings):
            return moves[seed % len(moves)]
        best = _best(found.standings)
        passing = next((n for n, move in enumerate(moves) if move.action == PASS), best)
        if passing != best and _is_about_own_move(handle) and not _is_clear(found, best, passing):
            return moves[passing]
        return moves[best]


def _best(standings: Sequence[Standing]) -> int:
    """The move that was tried most, unless a proven one is better, or it is proven worse."""

    def by_visits(place: int) -> tuple[float, float]:
        return standings[place].visits, standings[place].mean

    def by_proof(place: int) -> tuple[float, float]:
        mean, distance = standings[place].mean, standings[place].proven or 0
        return mean, -distance if mean > 0 else distance

    places = range(len(standings))
    proven = max((n for n in places if standings[n].proven is not None), key=by_proof, default=None)
    tried = max((n for n in places if standings[n].proven is None), key=by_visits, default=None)
    if proven is None or tried is None:
        return proven or tried or 0
    return proven if standings[proven].mean >= standings[tried].mean else tried


def _is_about_own_move(handle: Handle) -> bool:
    view = handle.view()
    return view.window is not None and bool(view.pending) and view.pending[-1].seat == handle.seat


def _is_clear(found: Findings, one: int, other: int) -> bool:
    """A seat has just judged its own move the best, so noise must not make it react to that."""
    first, second = found.standings[one], found.standings[other]
    noise = found.spread * math.sqrt(1 / max(first.visits, 1) + 1 / max(second.visits, 1))
    return first.proven is not None or (second.visits > 0 and first.mean - second.mean > noise)
