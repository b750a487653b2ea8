"""One game in progress: its answers, its countdown and its bots.

All changes go through one lock, and reach the journal before the game that players see. Whatever
runs the rules is `work`, and is done off the event loop.
"""

import asyncio
import logging
import math
import random
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import partial
from time import thread_time
from typing import NoReturn, TypeVar

from attrs import field, frozen

from ...dsl.diagnostics import CroupierError
from ..base.errors import DataError, RuleFault
from ..base.limits import MOVE_LIMIT
from ..base.values import PASS, Json, Move
from ..bots import DEFAULT_BOT, HUMAN, bot_kind
from ..formats.notation import spelled_out
from ..game.game import Game
from ..game.together import sealed
from ..game.warmth import seat_at_table
from ..game.windows import has_windows
from ..presentation.phrasebook import Phrasebook, phrasebook_for
from .journal import replayed
from .rehearsals import steps_made
from .rounds import Outcome, Round, fault_of, round_of
from .store import TableFolder
from .tempo import BEAT, Clock, Countdown
from .thinkers import Thinkers
from .wording import Refused
from .work import Queue, Stopped, Work

_RETRY_SECONDS = 1
_REPORTS_KEPT = 3
# Moves that nobody makes come no closer than so many times what the last one cost.
_REST, _LONGEST_REST = 3, 0.25

_log = logging.getLogger("croupier")
_Result = TypeVar("_Result")


@frozen
class House:
    """What tables share. Bots answer after `pace` seconds, however little they had to think."""

    thinkers: Thinkers
    pace: float
    clock: Clock = field(factory=Clock)
    readers: Queue = field(factory=Queue)


class Table:
    """`faulted` says that the last move tried has failed, and `stalled` that none is left to
    try. `reports` are the latest faults, which may name secrets."""

    def __init__(
        self,
        record: TableFolder,
        game: Game,
        house: House,
        work: Work,
        on_change: Callable[[], None],
    ) -> None:
        """Takes up the journal from `game`, the first. Nothing runs until `start`."""
        seat_at_table(game, searching=False)
        progress = replayed(record, game, work)
        self.record, self.work = record, work
        self.game, self.round = progress.game, progress.round
        self.handed_over, self.wary = progress.handed_over, progress.wary
        self.phrasebook: Phrasebook = phrasebook_for(
            game.rules, record.arrangement.language
        ).seated(game.players, game.options)
        self.has_windows = has_windows(game.rules)
        self.countdown: Countdown | None = None
        self.faulted = self.stalled = self.closed = False
        self.reports: Sequence[str] = ()
        self.listeners: set[Callable[[], None]] = set()
        self._on_change = on_change
        self._moves = progress.moves
        self._house, self._clock = house, house.clock
        self._lock = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()
        self._timer: asyncio.Task[None] | None = None
        self._out = _out(game)
        self._rested = 0.0

    def start(self) -> None:
        """After a restart a window has its full time, as people have yet to come back."""
        for seat in range(len(self.game.players)):
            if self.is_bot(seat) and self._kind(seat) != "random" and not self.game.over:
                self._house.thinkers.prepare(self._kind(seat))
        self._open(resumed=bool(self._moves))

    async def close(self) -> None:
        """Stops all of its work. Nothing is written after this."""
        self.closed = True
        self.work.stop()
        self._house.thinkers.forget(self.record.start)
        async with self._lock:
            self._stop()
            self._announce()

    async def read(self, job: Callable[[], _Result], *, before: Callable[[], None]) -> _Result:
        """Work during which the table stands still, from just `before` it."""

        async def standing() -> _Result:
            async with self._lock:
                before()
                return await self.work.run(job)

        return await self._house.readers.run(standing)

    # Who is asked

    def is_bot(self, seat: int) -> bool:
        return seat in self.handed_over or self.game.players[seat].kind != HUMAN

    def _kind(self, seat: int) -> str:
        return DEFAULT_BOT if seat in self.handed_over else bot_kind(self.game.players[seat])

    @property
    def people(self) -> set[int]:
        """The seats of those who are still playing."""
        return {it for it in range(len(self.game.players)) if not self.is_bot(it)} - self._out

    def is_spared(self, seat: int) -> bool:
        """Whether the window is about this person's own move, and they have not asked to be in."""
        holders = self.countdown.holders if self.countdown else ()
        chosen = seat in self.wary or seat in holders or self.is_bot(seat)
        return seat == self.round.mover and not chosen

    def _is_awaited(self, seat: int) -> bool:
        current = self.round
        return current.waits_for(seat) and seat not in current.idle and not self.is_spared(seat)

    def awaits(self, seat: int | None) -> Game | None:
        """The game at that seat's decision, if a person has a choice to make there now."""
        if seat is None or self.is_bot(seat) or not self._is_awaited(seat):
            return None
        return self.round.asked[seat]

    @property
    def window(self) -> Json:
        """The window's time in seconds, and what is left of it. Some have no limit."""
        if self.countdown is None:
            return None
        left = self.countdown.left(self._clock.now())
        return {"seconds": None if left is None else self.countdown.seconds, "left": left}

    # What people do

    async def submit(
        self, seat: int | None, ticket: int, move_id: int, then: Sequence[int] = ()
    ) -> None:
        """`then` has the further steps of a choice that was thought over as a whole."""
        async with self._lock:
            self._check(seat, ticket)
            if seat is None or (game := self.awaits(seat)) is None:
                raise Refused("web_not_asked")
            move = next((move for move in game.moves() if move.id == move_id), None)
            if move is None:
                raise Refused("web_illegal")
            await self._answer(seat, move, then)

    async def hold(self, seat: int | None, ticket: int, *, holding: bool) -> None:
        """Asks for the window's full time, or gives that up."""
        async with self._lock:
            self._check(seat, ticket)
            if seat is None or seat not in self.people or self.countdown is None:
                raise Refused("web_not_asked")
            (self.countdown.holders.add if holding else self.countdown.holders.discard)(seat)
            self._reconsider()

    async def ask_about_own(self, seat: int | None, *, wanted: bool) -> None:
        async with self._lock:
            if seat is None:
                raise Refused("web_not_asked")
            await self._record({"seat": seat, "own": wanted})
            (self.wary.add if wanted else self.wary.discard)(seat)
            self._reconsider()

    async def hand_over(self, seat: int, *, to_bot: bool) -> None:
        async with self._lock:
            await self._record({"seat": seat, "bot": to_bot})
            (self.handed_over.add if to_bot else self.handed_over.discard)(seat)
            if self.countdown is not None:
                self.countdown.holders.discard(seat)
            self._wake(seat)
            self._reconsider()

    def _check(self, seat: int | None, ticket: int) -> None:
        if self.closed:
            raise Refused("web_gone")
        if ticket != self.round.ticket_of(seat):
            raise Refused("web_stale")

    # The course of a round

    def _open(self, *, resumed: bool = False) -> None:
        current, now, people = self.round, self._clock.now(), self.people
        self.countdown = None
        if current.window is not None:
            arrangement = self.record.arrangement
            full = arrangement.window_seconds if len(people) > 1 else math.inf
            suspected = any(not self.is_spared(seat) for seat in current.suspects)
            beats = suspected and len(people) > 1 and not arrangement.quick
            holders = people - current.answers.keys() if resumed and beats else set()
            self.countdown = Countdown(now, min(BEAT, full) * beats, full, holders)
        for seat in current.asked:
            self._wake(seat)
        # A window that closes at once is never seen.
        if self._set_timer() > now:
            self._announce()

    def _reconsider(self) -> None:
        self._set_timer()
        self._announce()

    def _closes(self) -> float:
        if self.countdown is None:
            return math.inf
        return self.countdown.closes(awaited=any(map(self._is_awaited, self.round.asked)))

    def _set_timer(self) -> float:
        if self._timer is not None:
            self._timer.cancel()
        closes = self._closes()
        self._timer = None
        if not math.isinf(closes):
            self._timer = self._spawn(self._close_round(self.round, closes))
        return closes

    async def _close_round(self, current: Round, moment: float) -> None:
        await self._clock.reach(moment)
        outcome = partial(current.outcome, current.answers)
        await self._insist(lambda: self.round is current, lambda: self._make(outcome))

    async def _answer(self, seat: int, move: Move, then: Sequence[int] = ()) -> None:
        current, game = self.round, self.round.asked[seat]
        if current.window is None:
            await self._make(lambda: Outcome.of(game, steps_made(game, move, then)), seat)
            return
        # Once it is kept, a reaction that fails would have everybody else's answer refused.
        if move.action != PASS:
            fault = await self._run(partial(fault_of, game, move))
            if fault is not None:
                self._refuse(fault)
        if current.is_closed_by(move):
            await self._make(partial(current.outcome, {**current.answers, seat: move}))
            return
        await self._record({"seat": seat, "answer": spelled_out(move)})
        current.answers[seat] = move
        # Nobody else is told of an answer, unless it gives up the time that was asked for.
        if self.countdown is not None and seat in self.countdown.holders:
            self.countdown.holders.remove(seat)
            self._announce()
        self._set_timer()
        self._on_change()

    async def _make(self, play: Callable[[], Outcome], seat: int | None = None) -> None:
        """Ends the round, unless it is a `together` that needs more than this seat's moves."""

        def advance() -> tuple[Game, list[str], Round, set[int], float]:
            began, outcome = thread_time(), play()
            texts = [spelled_out(move) for move in outcome.moves]
            made = [] if sealed(outcome.game) else texts
            if (ticket := self.round.ticket + len(made)) > MOVE_LIMIT:
                raise _TooLong(f"the game has reached the limit of {MOVE_LIMIT:,} moves")
            following, out = round_of(outcome.game, ticket), _out(outcome.game)
            self._write({"moves": [*texts]} if made else {"seat": seat, "sealed": [*texts]})
            return outcome.game, made, following, out, thread_time() - began

        try:
            self.game, made, self.round, self._out, cost = await self._run(advance)
        except (RuleFault, _TooLong) as fault:
            self._refuse(fault)
        self._moves += made
        self._rested = asyncio.get_running_loop().time() + min(_REST * cost, _LONGEST_REST)
        self.faulted = self.stalled = False
        if seat is not None and not made:
            self._wake(seat)
            self._announce()
            return
        self._stop()
        if self.game.over:
            self._house.thinkers.forget(self.record.start)
        self._open()

    # Moves that no person makes

    def _wake(self, seat: int) -> None:
        current = self.round
        if current.window is None and seat in current.idle:
            self._spawn(self._pass(current, seat))
        elif self.is_bot(seat) and current.waits_for(seat) and seat not in current.idle:
            self._spawn(self._think(current, seat))

    async def _pass(self, current: Round, seat: int) -> None:
        """It comes when a person's might, so as not to tell that there was no choice."""
        secret = len(self.people) > 1 and not (self.record.arrangement.quick or self.is_bot(seat))
        delay = random.uniform(1, BEAT) if secret else self._house.pace
        await self._clock.reach(self._clock.now() + delay)
        answer = partial(self._answer, seat, current.asked[seat].moves()[0])
        await self._insist(partial(self._still_asks, current, seat), answer)

    async def _think(self, current: Round, seat: int) -> None:
        beat = self.countdown.beat if self.countdown else 0
        due = self._clock.now() + min(self._house.pace, beat / 2 or math.inf)
        choice = await self._choice(current, seat)
        move = await self._run(partial(self._working, current, seat, choice))
        if current.window is None or move.action != PASS:
            await self._clock.reach(due)
        await self._insist(
            lambda: self.is_bot(seat) and self._still_asks(current, seat),
            partial(self._answer, seat, move),
        )

    def _still_asks(self, earlier: Round, seat: int) -> bool:
        return self.round.ticket_of(seat) == earlier.ticket_of(seat) and self.round.waits_for(seat)

    async def _choice(self, current: Round, seat: int) -> int | None:
        kind, thinkers = self._kind(seat), self._house.thinkers
        is_forced = len(current.asked[seat].moves()) == 1 and kind not in thinkers.roster.own
        if kind == "random" or is_forced:
            return None
        thought = await thinkers.think(kind, self.record.start, self._moves, current, seat)
        for report in thought.reports:
            self._report(report)
        if thought.move is None:
            self._report(f"the bot of seat {seat} moves at random")
        return thought.move

    def _working(self, current: Round, seat: int, choice: int | None) -> Move:
        """Where a bot has no choice, or a rule fails on it, any move that works will do."""
        game = current.asked[seat]
        moves = random.sample(game.moves(), len(game.moves()))
        for move in sorted(moves, key=lambda move: move.id != choice):
            self.work.check()
            fault = None if current.window and move.action == PASS else fault_of(game, move)
            if fault is None:
                return move
            self._report(fault)
        raise Refused("web_fault")

    # The journal, and tasks

    def _refuse(self, cause: CroupierError) -> NoReturn:
        self._report(cause)
        self.faulted = True
        self._on_change()
        raise Refused("web_fault") from None

    def _report(self, cause: BaseException | str) -> None:
        """A fault can name hidden cards, so no player is shown it."""
        self.reports = [*dict.fromkeys([*self.reports, str(cause)])][-_REPORTS_KEPT:]
        _log.error("table %s: %s", self.record.name, cause)

    async def _run(self, job: Callable[[], _Result]) -> _Result:
        try:
            return await self.work.run(job)
        except Stopped:
            raise Refused("web_gone") from None

    async def _record(self, entry: Json) -> None:
        await self._run(partial(self._write, entry))

    def _write(self, entry: Json) -> None:
        self.work.check()
        try:
            self.record.append(entry)
        except DataError as error:
            _log.error("%s", error)
            raise Refused("web_unsaved") from None

    async def _insist(
        self, is_due: Callable[[], bool], change: Callable[[], Awaitable[None]]
    ) -> None:
        """Nobody is there to send this change again, so it is tried until the disk takes it."""
        await asyncio.sleep(self._rested - asyncio.get_running_loop().time())
        while True:
            try:
                async with self._lock:
                    if is_due():
                        await change()
                return
            except Refused as refused:
                if refused.phrase != "web_unsaved":
                    raise
            await self._clock.reach(self._clock.now() + _RETRY_SECONDS)

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _stop(self) -> None:
        self._timer = None
        for task in self._tasks - {asyncio.current_task()}:
            task.cancel()

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error is not None and not self.closed:
            if not isinstance(error, Refused):
                unforeseen = None if isinstance(error, CroupierError) else error
                _log.error("table %s: %s", self.record.name, error, exc_info=unforeseen)
            self.faulted = self.stalled = True
            self._announce()

    def _announce(self) -> None:
        self._on_change()
        for listener in self.listeners:
            listener()


class _TooLong(CroupierError):
    pass


def _out(game: Game) -> set[int]:
    return {seat for seat, player in enumerate(game.view(None).players) if player.out}
