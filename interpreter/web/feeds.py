"""Keeps a page up to date with a listing, which it is sent whole whenever it differs."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from ..base.values import Json

# Changes that come in a rush, as when a server restarts, are told together.
_PAUSE = 0.05


async def feed(
    socket: WebSocket, listeners: set[Callable[[], None]], listing: Callable[[], Json]
) -> None:
    """Until the page goes away, or says anything: it has nothing to say here."""
    changed = asyncio.Event()

    async def keep_told() -> None:
        told = ""
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                changed.clear()
                if (text := json.dumps(listing())) != told:
                    await socket.send_text(told := text)
                await asyncio.sleep(_PAUSE)
                await changed.wait()

    listeners.add(changed.set)
    telling = asyncio.create_task(keep_told())
    try:
        await socket.receive()
    finally:
        listeners.discard(changed.set)
        telling.cancel()
