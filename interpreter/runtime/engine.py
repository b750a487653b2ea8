"""A lowered ruleset with its executor, and the meaning of the numbers that come out of it."""

from __future__ import annotations

import os
import threading
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from importlib.util import find_spec

from attrs import frozen

from ...dsl.types import Basic, Type
from ..base.errors import EndlessGame, RuleFault, StepsFault, UsageError
from ..base.limits import MOVE_LIMIT
from ..base.values import Card, Hidden, Move, SeatRef, Value, to_text
from ..machine.executor import Endless, Executor
from ..machine.instructions import (
    BUDGET,
    EVENT_LIMIT,
    OFFER_LIMIT,
    Cue,
    Halt,
    MachineFault,
    Mode,
    OutOfSteps,
    State,
    blank_state,
)
from ..machine.kernel import compiled
from ..program.layout import BOX, NONE, Region
from ..program.program import Program, plain_value
from ..program.sites import CallSite, Check, Decision, Form, Pick, Slot
from .eye import Eye
from .shapes import Shapes

EXECUTOR_SETTING = "CROUPIER_EXECUTOR"

_ENDLESS = "this goes on too long without a decision: is it an endless loop?"
_COSTLY = (
    f"this is too costly: the rules take over {BUDGET:,} steps between two decisions,"
    " and most go here, in some {} rounds"
)
_CHATTY = "too much happens between two decisions: too many cards move, or messages are told"


def chosen_executor() -> str:
    choice = os.environ.get(EXECUTOR_SETTING, "").strip().lower() or "auto"
    if choice not in ("auto", "native", "python"):
        raise UsageError(f"{EXECUTOR_SETTING} is `auto`, `native` or `python`")
    if choice != "python" and find_spec("llvmlite") is None:
        if choice == "native":
            raise UsageError("the native executor needs llvmlite: pip install llvmlite")
        return "python"
    if choice == "native":
        from ..machine.native.support import obstacle

        if cause := obstacle():
            raise UsageError(f"the native executor cannot run: {cause}")
    return choice


@frozen
class Playouts:
    """One row a game: its number of decisions, and the `kept` words of its last state."""

    rows: State
    kept: range

    @property
    def decisions(self) -> State:
        return self.rows[:: 1 + len(self.kept)]

    def column(self, region: Region, index: int = 0) -> State:
        """One word of `Memory`, from `turns_played` to `measures`, for each game."""
        return self.rows[1 + self.kept.index(region.start + index) :: 1 + len(self.kept)]


class _Moves(dict[int, Move]):
    """Each move is made once, when its id first comes up."""

    def __init__(self, make: Callable[[int], Move]) -> None:
        self._make = make

    def __missing__(self, move_id: int) -> Move:
        self[move_id] = self._make(move_id)
        return self[move_id]


class _Eyes(threading.local):
    eye: Eye
    is_native: bool | None = None


class Engine:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.layout = program.layout
        self.stride = program.code.stride
        self.plain_sight = program.refresh is None
        decisions = {n: site for n, site in enumerate(program.sites) if isinstance(site, Decision)}
        self.together = frozenset(number for number, site in decisions.items() if site.together)
        self.has_series = any(site.in_series for site in decisions.values())
        self.moves = _Moves(self._move)
        self.executor = Executor(program.code, chosen_executor())
        self._eyes = _Eyes()
        self._forms = [form for form in program.forms if form.size]
        self._cards = [Card(kind.name, kind.labels[0]) for kind in self.layout.kinds]

    def blank(self) -> State:
        """The state before anything has happened: every card is in the box."""
        return self._blank[:]

    @cached_property
    def _blank(self) -> State:
        layout, memory = self.layout, self.layout.memory
        state = blank_state(self.program.code.scratch)
        state[memory.clockwise.start] = True
        state[memory.pending.start] = NONE
        kinds = [number for number, kind in enumerate(layout.kinds) for _ in range(kind.copies)]
        state[memory.count.start + BOX] = layout.cards
        for card, kind in enumerate([*kinds, *layout.surplus]):
            state[memory.kind.start + card] = kind
            state[memory.known.start + card] = layout.everyone
            state[memory.slots.start + card] = card
            for variable in layout.card_variables:
                state[variable.cells.start + card] = variable.default
        for number, zone in enumerate(layout.zones):
            state[memory.viewers.start + number] = zone.viewers or 0
        return state

    def run(self, state: State, cue: Cue, mode: int = Mode.WATCHED) -> Halt:
        """Leaves `state` as it is."""
        try:
            return self.executor.run(state, cue, mode)
        except MachineFault as fault:
            raise self._explained(fault) from None

    def apply(self, state: State, function: int) -> None:
        state[:] = self.run(state, function).state

    def refreshed(self, state: State) -> State:
        """With all sight that can change written down, as views need it."""
        refresh = self.program.refresh
        return state if refresh is None else self.run(state, refresh).state

    def prepare_playouts(self, *, hasty: bool = False) -> None:
        self.executor.prepare_playouts(hasty=hasty)

    @property
    def kept(self) -> range:
        """The words of a last state that tell how the game came out."""
        return range(self.layout.memory.turns_played.start, self.layout.memory.measures.end)

    def playouts(
        self,
        seed: int,
        games: range,
        state: State | None = None,
        function: int | None = None,
        faults: dict[int, RuleFault] | None = None,
    ) -> Playouts:
        """Games of uniform moves, from the start or from where a run has paused.

        Each depends on nothing but the seed and its number. Given `faults`, games that fail go
        there instead of raising, and an endless one is the last to be played.
        """
        function = self.program.begin if function is None else function
        kept = self.kept

        def failed(game: int, failure: MachineFault | Endless) -> None:
            if isinstance(failure, MachineFault):
                fault = self._explained(failure)
            else:
                fault = self.endless(failure.args[0])
            if faults is None:
                raise fault from None
            faults[game] = fault

        rows = self.executor.playouts(state or self._blank, function, seed, games, kept, failed)
        return Playouts(rows, kept)

    def endless(self, site: int) -> EndlessGame:
        decision = self.program.sites[site]
        assert isinstance(decision, Decision)
        message = f"a game is still going on after {MOVE_LIMIT:,} moves: can it end?"
        return EndlessGame(message, decision.span)

    def _explained(self, fault: MachineFault) -> RuleFault:
        site, *calls = (self.program.sites[site] for site in (fault.site, *fault.calls))
        chain = [call for call in calls if isinstance(call, CallSite) and call.span]
        assert not isinstance(site, Decision | Pick)
        span = site.span or chain.pop(0).span
        assert span is not None
        shown = [call.span for call in chain if call.shown and call.span]
        if isinstance(fault, OutOfSteps):
            times = f"{fault.times:,}"
            return StepsFault(_ENDLESS if fault.endless else _COSTLY.format(times), span, shown)
        if not isinstance(site, Check):
            return RuleFault(_CHATTY, span, shown)
        message = site.message
        for of, raw in zip(site.types, fault.values, strict=False):
            value = to_text(self.value(of, raw))
            message = message.replace("{}", f"`{value}`" if of is Basic.ZONE else value, 1)
        return RuleFault(message, span, shown)

    def value(self, of: Type, raw: int) -> Value:
        """Anything but a card, whose number means nothing without a state."""
        if of not in (Basic.KIND, Basic.ZONE, Basic.EVENT, Basic.TEXT):
            return plain_value(of, raw)
        if raw == NONE:
            return None
        if of is Basic.TEXT:
            return self.program.texts[raw]
        if of is Basic.EVENT:
            return [*self.program.checked.actions, *self.program.checked.effects][raw]
        return self._cards[raw] if of is Basic.KIND else self.layout.zones[raw].ref

    def card(self, kind: int, zone: int | None = None) -> Card:
        plain = self._cards[kind]
        return plain if zone is None else Card(plain.name, plain.label, self.layout.zones[zone].ref)

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self.program)

    def eye(self) -> Eye:
        """This thread's. It is compiled once the moves are."""
        own, is_native = self._eyes, self.executor.is_native
        if own.is_native is not is_native:
            eye = Eye(self.shapes, self.eye_room)
            own.eye, own.is_native = compiled(eye) if is_native else eye, is_native
        return own.eye

    @cached_property
    def eye_room(self) -> int:
        """Enough words for all the events of one move, a view and a list of moves."""
        return 2 * EVENT_LIMIT + OFFER_LIMIT + 3 * self.program.code.scratch

    def form(self, move_id: int) -> Form:
        return self._forms[bisect_right(self._forms, move_id, key=lambda form: form.first_id) - 1]

    def _move(self, move_id: int) -> Move:
        form = self.form(move_id)
        labels = zip(form.slots, form.labels(move_id), strict=True)
        values = {slot.name: self._labelled(slot, label) for slot, label in labels}
        return make_move(form.name, move_id, values)

    def _labelled(self, slot: Slot, label: int) -> Value:
        if slot.type is not Basic.CARD:
            return self.value(slot.type, slot.low + label)
        if label >= slot.size - slot.hidden:
            return Hidden(label - (slot.size - slot.hidden) + 1)
        zone, kind = divmod(label, len(self.layout.kinds))
        return self.card(kind, zone if slot.spread else None)


def make_move(action: str, move_id: int, values: dict[str, Value]) -> Move:
    def plain(value: Value) -> bool | int | str | None:
        if isinstance(value, SeatRef):
            return value.seat
        return value if value is None or isinstance(value, int) else to_text(value)

    return Move(action, tuple(map(plain, values.values())), move_id, values)
