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
from .table import Refused, Table

MESSAGE_LIMIT = 2048
MESSAGES_A_SECOND = 50
BURST = 200

GONE, POLICY, TOO_BIG = 4404, 1008, 1009


def _numbers(field: Field | None) -> list[int] | None:
    return None if field is None else [item.number() for item in field.items()]


class Connection:
    def __init__(self, socket: WebSocket, table: Table, seat: int | None) -> None:
        self._socket = socket
        self._table = table
        self._seat = seat
        self._messages = SeatMessages(table, seat)
        self._changed = asyncio.Event()
        self._allowance, self._last = float(BURST), monotonic()

    async def run(self) -> None:
        await self._send(self._messages.welcome())
        self._changed.set()
        self._table.listeners.add(self._changed.set)
        telling = asyncio.create_task(self._keep_told())
        try:
            await self._socket.close(await self._listen())
        finally:
            self._table.listeners.discard(self._changed.set)
            telling.cancel()

    async def _keep_told(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while await self._changed.wait() and not self._table.closed:
                self._changed.clear()
                await self._send(self._messages.state())
            await self._socket.close(GONE)

    async def _listen(self) -> int:
        """Answers messages until one breaks a limit, and gives the code to close with."""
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
                reply = await self._reply(Field(json.loads(text)))
            except (ValueError, RecursionError, DataError):
                reply = self._refusal("web_malformed")
            except Refused as refused:
                reply = self._refusal(refused.args[0])
            await self._send(reply)

    def _within_rate(self) -> bool:
        now = monotonic()
        self._allowance = min(BURST, self._allowance + (now - self._last) * MESSAGES_A_SECOND) - 1
        self._last = now
        return self._allowance >= 0

    async def _reply(self, message: Field) -> Json:
        kind = message.members(None, "type")["type"].one_of(("move", "why", "preview"))
        if kind == "move":
            found = message.members(("then",), "type", "ticket", "id")
            ticket, move = found["ticket"].number(), found["id"].number()
            then = _numbers(found.get("then")) or ()
            # Once begun, a move is seen through even if its sender goes away.
            await asyncio.shield(self._table.submit(self._seat, ticket, move, then))
            return {"type": "confirmed", "ticket": ticket}
        if kind == "preview":
            return await self._previews(message)
        game = self._table.awaits(self._seat)
        if game is None:
            raise Refused("web_not_asked")
        reason = why_not(game, message.members((), "type", "thing")["thing"].text())
        if reason is None:
            raise Refused("web_illegal")
        return {"type": "refused", "reason": plain(self._table.phrasebook.message(reason))}

    async def _previews(self, message: Field) -> Json:
        found = message.members(("path", "ids"), "type", "ticket")
        ticket, game = found["ticket"].number(), self._table.awaits(self._seat)
        path, wanted = _numbers(found.get("path")) or [], _numbers(found.get("ids"))
        reply: dict[str, Json] = {"type": "previews", "previews": {}}
        if game is not None and ticket == self._table.round.ticket:
            reply = await asyncio.to_thread(self._messages.previews, game, path, wanted)
        return {**reply, "ticket": ticket, "path": [*path], "ids": [*(wanted or ())]}

    def _refusal(self, phrase: str) -> Json:
        return {"type": "refused", "reason": plain(self._table.phrasebook.phrase(phrase))}

    async def _send(self, message: Json) -> None:
        await self._socket.send_text(json.dumps(message, separators=(",", ":")))
