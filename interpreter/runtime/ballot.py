"""The answers to a `together` block, which are held back until all are in."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from ..base.values import Move
from ..machine.instructions import Mode, State
from .moment import Moment

Answer = tuple[int, Move, State]


@frozen
class Ballot:
    """Both are by seat, in the order in which the machine asks.

    The machine changes nothing while it asks. So a seat's question can be `waiting` at a moment
    that any answers of the seats before it lead to.
    """

    waiting: Mapping[int, Moment]
    given: Mapping[int, tuple[Answer, ...]]

    @staticmethod
    def opened(moment: Moment) -> Ballot:
        waiting: dict[int, Moment] = {}
        while moment.seat is not None:
            waiting.setdefault(moment.seat, moment)
            moment = _after(moment, moment.halt.offers[1 : moment.engine.stride])
        return Ballot(waiting, dict.fromkeys(waiting, ()))

    def answered(self, seat: int, move: Move, answer: State) -> Ballot:
        following = _after(self.waiting[seat], answer)
        waiting = {**self.waiting, seat: following}
        if following.seat != seat:
            del waiting[seat]
        return Ballot(waiting, {**self.given, seat: (*self.given[seat], (seat, move, answer))})

    @property
    def answers(self) -> list[Answer]:
        return [answer for answers in self.given.values() for answer in answers]


def _after(moment: Moment, answer: State) -> Moment:
    return Moment(moment.engine, moment.state, answer, Mode.WATCHED | Mode.SEALED)
