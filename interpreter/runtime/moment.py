"""A game at one halt. A moment never changes: the next one is made from a copy of its state."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...dsl.types import Basic
from ..base.errors import UsageError
from ..base.values import Move, Value
from ..machine import rng
from ..machine.instructions import GENERATOR, OFFER_LIMIT, Cue, Halt, Mode, Op, State, answer
from ..program.sites import Decision, Pick
from . import history
from .engine import Engine, make_move

_DECIDE, _FINISH = int(Op.DECIDE), int(Op.FINISH)


def _run(
    engine: Engine, state: State, cue: Cue, mode: int, picks: Sequence[int], used: int
) -> tuple[Halt, int]:
    """Chance takes the `picks` that are not `used` yet. Gives how many are used afterwards."""
    events = answer()
    while True:
        halt = engine.run(state, cue, mode | Mode.ASKING if used < len(picks) else mode)
        events += halt.events
        if halt.op != Op.PICK or used == len(picks):
            return halt._replace(events=events), used
        state, cue, used = halt.state, answer(picks[used] % halt.a), used + 1


class Moment:
    """It is what comes of running `cue` on the state `before`.

    A sample's past has its shuffles and rolls written out as `picks`, which come before any that
    the generator makes. Those from `first_pick` up to `next_pick` were made on the way here.
    """

    __slots__ = (
        *("before", "cue", "engine", "first_pick", "halt", "ids", "mode", "next_pick", "over"),
        *("picks", "seat", "state"),
    )

    def __init__(
        self,
        engine: Engine,
        before: State,
        cue: Cue,
        mode: int,
        picks: Sequence[int] = (),
        first_pick: int = 0,
    ) -> None:
        self.engine = engine
        self.before = before
        self.cue = cue
        self.mode = mode
        self.picks = picks
        self.first_pick = self.next_pick = first_pick
        if first_pick < len(picks):
            halt, self.next_pick = _run(engine, before, cue, mode, picks, first_pick)
        else:
            halt = engine.run(before, cue, mode)
        self.halt = halt
        self.state = halt.state if engine.plain_sight else engine.refreshed(halt.state)
        self.ids = halt.offers[:: engine.stride]
        self.over = halt.op == _FINISH
        self.seat = halt.a if halt.op == _DECIDE else None

    def after(self, cue: State) -> Moment:
        return Moment(self.engine, self.state, cue, self.mode, self.picks, self.next_pick)

    @property
    def asks(self) -> bool:
        """Whether the game asks for chance."""
        return bool(self.mode & Mode.ASKING)

    def move_of(self, cue: State) -> Move:
        """The inverse of `answer_for`."""
        if self.seat is None:
            return self.outcome(cue[0])
        offers, stride = self.halt.offers, self.engine.stride
        places = range(0, len(offers), stride)
        return self.engine.moves[
            next(offers[n] for n in places if offers[n + 1 : n + stride] == cue)
        ]

    @property
    def decision(self) -> Decision | None:
        site = None if self.over else self.engine.program.sites[self.halt.site]
        return site if isinstance(site, Decision) else None

    @property
    def pick(self) -> Pick | None:
        site = None if self.over else self.engine.program.sites[self.halt.site]
        return site if isinstance(site, Pick) else None

    def moves(self) -> list[Move]:
        return [*map(self.engine.moves.__getitem__, sorted({*self.ids}))]

    def answer_for(self, move: Move) -> State | None:
        """What to tell the machine, if the move is legal."""
        engine = self.engine
        if move.id not in self.ids:
            outcomes = self.outcomes()
            return next((answer(pick) for outcome, pick, _ in outcomes if outcome == move), None)
        known, first = engine.moves[move.id], self.ids.index(move.id) * engine.stride
        if known is not move and known != move:
            return None
        return self.halt.offers[first + 1 : first + engine.stride]

    def stray_answer(self) -> State | None:
        """For a `done` that is not legal here, but that a save of format 1 may hold.

        The first release went on offering the `done` of an exhausted `up to` choice at the next
        decision. It answered with zeros, which a choice took for its first value or card.
        """
        if self.seat is None or not history.has_exhausted_choice(self.engine, self.halt.events):
            return None
        return answer(*[0] * (self.engine.stride - 1))

    def outcomes(self) -> list[tuple[Move, int, float]]:
        """Each different outcome of chance, an answer that gives it, and its probability."""
        moves = self._outcome_moves()
        shares, answers = Counter(moves), {move: n for n, move in reversed(list(enumerate(moves)))}
        different = sorted(answers, key=lambda move: move.id)
        return [(move, answers[move], shares[move] / len(moves)) for move in different]

    def outcome(self, pick: int) -> Move:
        return self._outcome_moves()[pick]

    def _outcome_moves(self) -> list[Move]:
        pick = self.pick
        if pick is None:
            return []
        count, origin = self.halt.a, self.halt.b
        if count > OFFER_LIMIT:
            raise UsageError(f"chance has more than {OFFER_LIMIT:,} outcomes here, too many to ask")
        raws = self.state[origin : origin + count] if pick.stored else range(origin, origin + count)
        values = self._outcome_values(pick, raws)
        moves = {n: make_move(pick.verb, n, {"value": value}) for n, value in dict(values).items()}
        return [moves[move_id] for move_id, _ in values]

    def _outcome_values(self, pick: Pick, raws: Sequence[int]) -> list[tuple[int, Value]]:
        engine, memory = self.engine, self.engine.layout.memory
        if pick.type is not Basic.CARD:
            return [(raw, engine.value(pick.type, raw)) for raw in raws]
        kinds = [self.state[memory.kind.start + card] for card in raws]
        zones = [self.state[memory.where.start + card] for card in raws]
        if len(set(zones)) == 1:
            return [(kind, engine.card(kind)) for kind in kinds]
        return [
            ((zone + 1) * len(engine.layout.kinds) + kind, engine.card(kind, zone))
            for kind, zone in zip(kinds, zones, strict=True)
        ]

    def picks_made(self) -> list[int]:
        """On the way to this moment, whether they were written out or made by the generator."""
        made, generator = list[int](), self.before[GENERATOR]
        written = iter(self.picks[self.first_pick : self.next_pick])
        halt = self.engine.run(self.before, self.cue, Mode.ASKING)
        while halt.op == Op.PICK:
            if (pick := next(written, None)) is None:
                generator, pick = rng.pick(generator, halt.a)
            made.append(pick % halt.a)
            halt = self.engine.run(halt.state, answer(made[-1]), Mode.ASKING)
        return made

    def restarts(self) -> list[tuple[State, int, int]]:
        """Where a phase or turn began on the way to this moment: its state, its function, and how
        many of the picks were used."""
        found, mode = [], self.mode | Mode.PAUSING
        halt, used = _run(self.engine, self.before, self.cue, mode, self.picks, self.first_pick)
        while halt.op == Op.GOTO:
            found.append((halt.state, halt.a, used))
            halt, used = _run(self.engine, halt.state, halt.a, mode, self.picks, used)
        return found

    def turn_start(self) -> State:
        """The state before the turn that began on the way to this moment had done anything."""
        memory, restarts = self.engine.layout.memory, self.restarts()
        start = (restarts[-1][0] if restarts else self.before)[:]
        for region in memory.turn, memory.turns_played:
            start[region.start] = self.state[region.start]
        return start
