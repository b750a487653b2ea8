"""One game in progress: its answers, its countdown and its bots.

All changes go through one lock, and reach the journal before the game that players see.
"""

import asyncio
import logging
import math
import random
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import Executor
from time import monotonic
from typing import NoReturn

from attrs import frozen

from ...dsl.diagnostics import CroupierError
from ..base.errors import DataError, IllegalMove, RuleFault
from ..base.limits import MOVE_LIMIT
from ..base.values import PASS, Json, Move
from ..bots import DEFAULT_BOT, HUMAN, Mind, Roster, bot_kind
from ..formats.notation import spelled_out
from ..game.game import Game, play_stored
from ..presentation.phrasebook import Phrasebook, phrasebook_for
from .rehearsals import steps_made
from .rounds import Round, fault_of, round_of
from .store import TableFolder

_RETRY_SECONDS = 1

_log = logging.getLogger("croupier")


class Refused(Exception):
    """Nothing has changed. The argument is the key of a phrase that says why."""


@frozen
class BotPool:
    """What tables share. Bots answer after `pace` seconds, however little they had to think."""

    roster: Roster
    thinkers: Executor
    pace: float


class Table:
    def __init__(self, record: TableFolder, game: Game, pool: BotPool) -> None:
        """Takes up the journal from `game`, the first. Nothing runs until `start`."""
        if len(game.players) != len(record.arrangement.names):
            raise DataError(f"{record.folder}: table.json and start.json differ in their seats")
        self.record = record
        self.game = game
        self.phrasebook: Phrasebook = phrasebook_for(
            game.rules, record.arrangement.language
        ).seated(game.players, game.options)
        self.handed_over: set[int] = set()
        self.stalled = self.closed = False
        self.listeners: set[Callable[[], None]] = set()
        self._pool = pool
        self._mind = Mind(lambda fault: self._report(f"{fault}\n  which a bot met, thinking ahead"))
        self._lock = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()
        self._deadline = math.inf
        self.round = self._replayed()

    def _replayed(self) -> Round:
        made, answers = 0, []
        for entry in self.record.entries():
            found = entry.members(("moves", "answer", "seat", "bot"))
            seat = found["seat"].number(0, len(self.game.players) - 1) if "seat" in found else 0
            if "bot" in found:
                (self.handed_over.add if found["bot"].boolean() else self.handed_over.discard)(seat)
            if "answer" in found:
                answers.append((seat, found["answer"]))
            for move in found["moves"].items() if "moves" in found else ():
                try:
                    play_stored(self.game, move.text())
                except (IllegalMove, RuleFault) as error:
                    move.refuse(f"this cannot be played: {error}")
                made, answers = made + 1, []
        current = round_of(self.game, made)
        for seat, answer in answers:
            if current.window is None or seat not in current.asked:
                answer.refuse("no window asks this seat")
            asked, text = current.asked[seat], answer.text()
            # In a window, a stray `done` of the first release did what `pass` does.
            stray = text == "done" and text not in map(str, asked.moves())
            try:
                current.answers[seat] = asked.parse(PASS if stray else text)
            except IllegalMove as error:
                answer.refuse(f"this cannot be played: {error}")
        return current

    def start(self) -> None:
        """Opens the round. After a restart, a window has its whole time again."""
        current, seconds = self.round, self.record.arrangement.window_seconds
        self._deadline = math.inf if current.window is None else monotonic() + seconds
        if current.window is not None:
            self._spawn(self._count_down(current, seconds))
        for seat in current.asked:
            self._wake_bot(seat)
        self._announce()

    async def close(self) -> None:
        """Nothing is written after this: a later table may get the same folder."""
        async with self._lock:
            self.closed = True
            self._stop()
            self._announce()

    def _stop(self) -> None:
        for task in self._tasks - {asyncio.current_task()}:
            task.cancel()

    @property
    def seconds_left(self) -> int | None:
        return (
            None if self.round.window is None else max(math.ceil(self._deadline - monotonic()), 0)
        )

    def is_bot(self, seat: int) -> bool:
        return seat in self.handed_over or self.game.players[seat].kind != HUMAN

    def awaits(self, seat: int | None) -> Game | None:
        """The game at that seat's decision, if it is a person's to make now."""
        if seat is None or self.is_bot(seat) or not self.round.waits_for(seat):
            return None
        return self.round.asked[seat]

    async def submit(
        self, seat: int | None, ticket: int, move_id: int, then: Sequence[int] = ()
    ) -> None:
        """`then` has the further steps of a choice that was thought over as a whole."""
        async with self._lock:
            if ticket != self.round.ticket:
                raise Refused("web_stale")
            if seat is None or (game := self.awaits(seat)) is None:
                raise Refused("web_not_asked")
            move = next((move for move in game.moves() if move.id == move_id), None)
            if move is None:
                raise Refused("web_illegal")
            if then and self.round.window is None:
                await self._make(steps_made(game, move, then))
            else:
                await self._answer(seat, move)

    async def hand_over(self, seat: int, *, to_bot: bool) -> None:
        async with self._lock:
            await self._write({"seat": seat, "bot": to_bot})
            (self.handed_over.add if to_bot else self.handed_over.discard)(seat)
            self._wake_bot(seat)
            self._announce()

    async def _answer(self, seat: int, move: Move) -> None:
        # Once it is kept, a reaction that fails would have everybody else's answer refused.
        reacts = self.round.window is not None and move.action != PASS
        if reacts and (fault := fault_of(self.round.asked[seat], move)):
            self._refuse(fault)
        moves = self.round.outcome({**self.round.answers, seat: move}, expired=False)
        if moves is not None:
            await self._make(moves)
            return
        # Nobody else is told: an answer that does not close the window causes no traffic.
        await self._write({"seat": seat, "answer": spelled_out(move)})
        self.round.answers[seat] = move

    async def _make(self, moves: Sequence[Move]) -> None:
        game, made = self.game.copy(), self.round.ticket + len(moves)
        if made > MOVE_LIMIT:
            self._refuse(f"the game has reached the limit of {MOVE_LIMIT:,} moves")
        try:
            for move in moves:
                game.play(move)
            following = round_of(game, made)
        except RuleFault as fault:
            self._refuse(fault)
        await self._write({"moves": [spelled_out(move) for move in moves]})
        self._stop()
        self.game, self.round, self.stalled = game, following, False
        self.start()

    def _refuse(self, cause: RuleFault | str) -> NoReturn:
        self._report(cause)
        raise Refused("web_fault") from None

    def _report(self, cause: BaseException | str) -> None:
        """A fault can name hidden cards, so only the host's terminal shows it."""
        _log.error("table %s: %s", self.record.name, cause)

    async def _write(self, entry: Json) -> None:
        if self.closed:
            raise Refused("web_gone")
        try:
            await asyncio.to_thread(self.record.append, entry)
        except DataError as error:
            _log.error("%s", error)
            raise Refused("web_unsaved") from None

    def _wake_bot(self, seat: int) -> None:
        if self.is_bot(seat) and self.round.waits_for(seat):
            self._spawn(self._think(self.round, seat))

    async def _think(self, current: Round, seat: int) -> None:
        loop = asyncio.get_running_loop()
        thought = loop.run_in_executor(self._pool.thinkers, self._choose, current, seat)
        move, _ = await asyncio.gather(thought, asyncio.sleep(self._pool.pace))

        async def answer() -> None:
            if self.is_bot(seat) and current.waits_for(seat):
                await self._answer(seat, move)

        await self._insist(current, answer)

    def _choose(self, current: Round, seat: int) -> Move:
        """Where a bot fails, or a rule does on its move, any move that works will do."""
        game = current.asked[seat]
        player, moves = game.players[seat], game.moves()
        kind = DEFAULT_BOT if player.kind == HUMAN else bot_kind(player)
        moves = random.sample(moves, len(moves))
        try:
            moves.insert(0, self._pool.roster.choose(kind, game.copy(), current.ticket, self._mind))
        except (CroupierError, SystemExit) as error:
            self._report(f"{error}\n  so the bot of seat {seat} moves at random")
        for move in moves:
            fault = None if current.window and move.action == PASS else fault_of(game, move)
            if fault is None:
                return move
            self._report(fault)
        raise Refused("web_fault")

    async def _count_down(self, current: Round, seconds: int) -> None:
        await asyncio.sleep(seconds)
        await self._insist(
            current, lambda: self._make(current.outcome(current.answers, expired=True) or ())
        )

    async def _insist(self, current: Round, change: Callable[[], Awaitable[None]]) -> None:
        """Nobody is there to send this change again, so it is tried until the disk takes it."""
        while True:
            try:
                async with self._lock:
                    if self.round is current:
                        await change()
                return
            except Refused as refused:
                if refused.args[0] != "web_unsaved":
                    raise
            await asyncio.sleep(_RETRY_SECONDS)

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error is not None:
            if not isinstance(error, Refused):
                unforeseen = None if isinstance(error, CroupierError) else error
                _log.error("table %s: %s", self.record.name, error, exc_info=unforeseen)
            self.stalled = True
            self._announce()

    def _announce(self) -> None:
        for listener in self.listeners:
            listener()
