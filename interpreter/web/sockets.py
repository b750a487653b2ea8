"""One browser's connection to its seat.

A slow client is only ever owed the latest state, so nothing piles up for it.
"""

import asyncio
import json
from contextlib import suppress
from time import monotonic

from starlette.websockets import WebSocket, WebSocketDisconnect

from ..base.document import Field
from ..base.errors import DataError
from ..base.values import Json
from ..presentation.lines import plain
from .messages import SeatMessages
from .refusals import why_not
from .table import Table
from .wording import Refused
from .work import Stopped

MESSAGE_LIMIT = 2048
MESSAGES_A_SECOND = 50
BURST = 200

# GONE is final. After AWAY, the link may yet lead to a game.
GONE, AWAY, POLICY, TOO_BIG = 4404, 4409, 1008, 1009

_KINDS = ("move", "preview", "why", "time", "own")


class Connection:
    def __init__(self, socket: WebSocket, table: Table, seat: int | None) -> None:
        self._socket = socket
        self._table = table
        self._seat = seat
        self._changed = asyncio.Event()
        self._allowance, self._last = float(BURST), monotonic()

    async def run(self) -> int | None:
        """The code to close with, if a message has broken a limit."""
        table = self._table
        with suppress(Stopped):
            messages = await table.work.run(lambda: SeatMessages(table, self._seat))
            await self._send(await table.work.run(messages.welcome))
            self._changed.set()
            table.listeners.add(self._changed.set)
            telling = asyncio.create_task(self._keep_told(messages))
            try:
                return await self._listen(messages)
            finally:
                table.listeners.discard(self._changed.set)
                telling.cancel()
        return None

    async def _keep_told(self, messages: SeatMessages) -> None:
        def state() -> Json:
            return {**messages.state(), "tempo": _tempo(self._table, self._seat)}

        with suppress(WebSocketDisconnect, RuntimeError, Stopped):
            while await self._changed.wait():
                await self._send(await self._table.read(state, before=self._changed.clear))

    async def _listen(self, messages: SeatMessages) -> int:
        while True:
            message = await self._socket.receive()
            if message["type"] != "websocket.receive":
                raise WebSocketDisconnect
            text = message.get("text") or ""
            if len(text) > MESSAGE_LIMIT:
                return TOO_BIG
            if not self._within_rate():
                return POLICY
            try:
                reply = await self._reply(Field(json.loads(text)), messages)
            except (ValueError, RecursionError, DataError):
                reply = self._refusal("web_malformed")
            except Refused as refused:
                reply = self._refusal(refused.phrase)
            await self._send(reply)

    def _within_rate(self) -> bool:
        now = monotonic()
        self._allowance = min(BURST, self._allowance + (now - self._last) * MESSAGES_A_SECOND) - 1
        self._last = now
        return self._allowance >= 0

    async def _reply(self, message: Field, messages: SeatMessages) -> Json:
        """Once begun, a change is seen through even if its sender goes away."""
        table, seat = self._table, self._seat
        match message.members(None, "type")["type"].one_of(_KINDS):
            case "move":
                found = message.members(("then",), "type", "ticket", "id")
                ticket, then = found["ticket"].number(), _numbers(found.get("then")) or ()
                await asyncio.shield(table.submit(seat, ticket, found["id"].number(), then))
                return {"type": "confirmed", "ticket": ticket}
            case "preview":
                return await self._previews(message, messages)
            case "time":
                found = message.members((), "type", "ticket", "wanted")
                await table.hold(seat, found["ticket"].number(), holding=found["wanted"].boolean())
            case "own":
                wanted = message.members((), "type", "wanted")["wanted"].boolean()
                await asyncio.shield(table.ask_about_own(seat, wanted=wanted))
            case _:
                return await self._why(message.members((), "type", "thing")["thing"].text())
        return {"type": "noted"}

    async def _why(self, thing: str) -> Json:
        game = self._table.awaits(self._seat)
        if game is None:
            raise Refused("web_not_asked")
        reason = await self._table.work.run(lambda: why_not(game, thing))
        if reason is None:
            raise Refused("web_illegal")
        return {"type": "refused", "reason": plain(self._table.phrasebook.message(reason))}

    async def _previews(self, message: Field, messages: SeatMessages) -> Json:
        found = message.members(("path", "ids"), "type", "ticket")
        ticket, game = found["ticket"].number(), self._table.awaits(self._seat)
        path, wanted = _numbers(found.get("path")) or [], _numbers(found.get("ids"))
        reply: dict[str, Json] = {"type": "previews", "previews": {}}
        if game is not None and ticket == self._table.round.ticket_of(self._seat):
            reply = await self._table.work.run(lambda: messages.previews(game, path, wanted))
        return {**reply, "ticket": ticket, "path": [*path], "ids": [*(wanted or ())]}

    def _refusal(self, phrase: str) -> Json:
        return {"type": "refused", "reason": plain(self._table.phrasebook.phrase(phrase))}

    async def _send(self, message: Json) -> None:
        await self._socket.send_text(json.dumps(message, separators=(",", ":")))


def _numbers(field: Field | None) -> list[int] | None:
    return None if field is None else [item.number() for item in field.items()]


def _tempo(table: Table, seat: int | None) -> Json:
    """What the seat can do about windows. Who has asked for time is not told."""
    countdown, playing = table.countdown, seat in table.people
    beats = countdown is not None and countdown.beat > 0
    return {
        "own": seat in table.wary if playing and table.has_windows else None,
        "may_hold": playing and beats and seat not in table.round.answers,
        "spared": seat is not None and table.is_spared(seat),
        "holding": countdown is not None and seat in countdown.holders,
        "held": countdown is not None and bool(countdown.holders),
    }
