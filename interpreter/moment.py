"""A game at one halt. A moment never changes: the next one is made from a copy of its state."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from copy import copy

from ..dsl.types import Basic
from .errors import UsageError
from .lowering.sites import Decision, Pick
from .machine.instructions import AGAIN, OFFER_LIMIT, Halt, Mode, Op, State
from .values import Move, Value
from .variant import Variant, make_move

# What a moment came from: a state, and the function that was started or the answer that was given.
Origin = tuple[State, int | Sequence[int]]


class Moment:
    __slots__ = ("answers", "halt", "mode", "origin", "state", "variant")

    def __init__(self, variant: Variant, origin: Origin, mode: Mode) -> None:
        self.variant = variant
        self.origin = origin
        self.mode = mode
        self.state = origin[0][:]
        self.halt = _run(variant, self.state, origin[1], mode)
        self.answers = {offer[0]: offer[1:] for offer in reversed(self.halt.offers)}
        self._refresh()

    def after(self, answer: Sequence[int]) -> Moment:
        return Moment(self.variant, (self.state, answer), self.mode)

    def with_state(self, state: State) -> Moment:
        """The same halt in another state, with the moves listed again."""
        if self.halt.op is Op.DECIDE:
            return Moment(self.variant, (state, [AGAIN]), self.mode)
        moment = copy(self)
        moment.state, moment.origin = state, (state, ())
        moment._refresh()
        return moment

    def _refresh(self) -> None:
        if self.variant.program.refresh is not None:
            self.variant.start(self.state, self.variant.program.refresh)

    @property
    def over(self) -> bool:
        return self.halt.op is Op.FINISH

    @property
    def seat(self) -> int | None:
        return self.halt.args[0] if self.halt.op is Op.DECIDE else None

    @property
    def decision(self) -> Decision | None:
        site = None if self.over else self.variant.program.sites[self.halt.site]
        return site if isinstance(site, Decision) else None

    @property
    def pick(self) -> Pick | None:
        site = None if self.over else self.variant.program.sites[self.halt.site]
        return site if isinstance(site, Pick) else None

    def moves(self) -> list[Move]:
        return list(map(self.variant.move, sorted(self.answers)))

    def outcomes(self) -> list[tuple[Move, int, float]]:
        """Each different outcome of chance, an answer that gives it, and its probability."""
        moves = self._outcome_moves()
        shares, answers = Counter(moves), {move: n for n, move in reversed(list(enumerate(moves)))}
        different = sorted(answers, key=lambda move: move.id)
        return [(move, answers[move], shares[move] / len(moves)) for move in different]

    def outcome(self, answer: int) -> Move:
        return self._outcome_moves()[answer]

    def _outcome_moves(self) -> list[Move]:
        pick = self.pick
        if pick is None:
            return []
        count, origin = self.halt.args
        if count > OFFER_LIMIT:
            raise UsageError(f"chance has more than {OFFER_LIMIT:,} outcomes here, too many to ask")
        raws = self.state[origin : origin + count] if pick.stored else range(origin, origin + count)
        values = self._outcome_values(pick, raws)
        moves = {n: make_move(pick.verb, n, {"value": value}) for n, value in dict(values).items()}
        return [moves[move_id] for move_id, _ in values]

    def _outcome_values(self, pick: Pick, raws: Sequence[int]) -> list[tuple[int, Value]]:
        variant, memory = self.variant, self.variant.layout.memory
        if pick.type is not Basic.CARD:
            return [(raw, variant.value(pick.type, raw)) for raw in raws]
        kinds = [self.state[memory.kind.start + card] for card in raws]
        zones = [self.state[memory.where.start + card] for card in raws]
        if len(set(zones)) == 1:
            return [(kind, variant.card(kind)) for kind in kinds]
        return [
            ((zone + 1) * len(variant.layout.kinds) + kind, variant.card(kind, zone))
            for kind, zone in zip(kinds, zones, strict=True)
        ]

    def turn_start(self) -> State | None:
        """The state at the start of the latest turn that began on the way to this moment."""
        state, start, mode = self.origin[0][:], None, self.mode | Mode.PAUSING
        halt = _run(self.variant, state, self.origin[1], mode)
        while halt.op is Op.PAUSE:
            start = state[:]
            halt = self.variant.resume(state, (), mode)
        return start


def _run(variant: Variant, state: State, step: int | Sequence[int], mode: Mode) -> Halt:
    if isinstance(step, int):
        return variant.start(state, step, mode)
    return variant.resume(state, step, mode)
