"""The routes. Whoever has a link has what it leads to, so no response gives one to another site."""

import asyncio
import json
import secrets
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from ...dsl.diagnostics import CroupierError
from ..base.document import Field
from ..base.values import Json
from .lobby import Lobby
from .sockets import GONE, POLICY, Connection
from .table import Refused

REQUEST_LIMIT = 16_384
SOCKETS_A_LINK = 50

_STATIC = Path(__file__).with_name("static")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def _from_our_page(connection: HTTPConnection) -> bool:
    """Browsers always say where a socket or a post comes from; other programs need not."""
    origin = connection.headers.get("origin")
    with suppress(ValueError):
        return origin is None or urlsplit(origin).netloc == connection.headers.get("host")
    return False


def _nothing_here() -> Response:
    return PlainTextResponse("There is no table here. Ask the host for your link.", 404, _HEADERS)


def _json(data: Json, status: int = 200) -> Response:
    return Response(json.dumps(data), status, _HEADERS, "application/json")


class _Routes:
    def __init__(self, lobby: Lobby, host_token: str) -> None:
        self._lobby = lobby
        self._host_token = host_token.encode()
        self._sockets: Counter[str] = Counter()
        self._commands: dict[str, Callable[[Field], Awaitable[Json]]] = {
            "choices": lambda request: asyncio.to_thread(lobby.choices, request),
            "tables": lambda _: lobby.summaries(),
            "open": lobby.open_table,
            "hand-over": lobby.hand_over,
            "close": lobby.close_table,
        }

    def _is_host(self, request: Request) -> bool:
        token = request.path_params["token"].encode(errors="replace")
        return secrets.compare_digest(token, self._host_token)

    async def host_page(self, request: Request) -> Response:
        if not self._is_host(request):
            return _nothing_here()
        return FileResponse(_STATIC / "host.html", headers=_HEADERS)

    async def host_command(self, request: Request) -> Response:
        command = self._commands.get(request.path_params["command"])
        if command is None or not self._is_host(request) or not _from_our_page(request):
            return _nothing_here()
        body = b""
        try:
            async for part in request.stream():
                body += part
                if len(body) > REQUEST_LIMIT:
                    return _json({"error": f"a request has at most {REQUEST_LIMIT:,} bytes"}, 413)
            data = json.loads(body)
        except (ValueError, RecursionError, ClientDisconnect):
            return _json({"error": "the request is not JSON"}, 400)
        try:
            return _json(await command(Field(data)))
        except CroupierError as error:
            return _json({"error": str(error)}, 400)
        except Refused:
            return _json({"error": "the change could not be saved"}, 500)

    async def table_page(self, request: Request) -> Response:
        if not self._lobby.has_link(request.path_params["token"]):
            return _nothing_here()
        return FileResponse(_STATIC / "table.html", headers=_HEADERS)

    async def socket(self, socket: WebSocket) -> None:
        link = socket.path_params["token"]
        if not _from_our_page(socket) or self._sockets[link] >= SOCKETS_A_LINK:
            await socket.close(POLICY)
            return
        self._sockets[link] += 1
        try:
            with suppress(WebSocketDisconnect, RuntimeError):
                await socket.accept()
                found = await self._lobby.seat_of(link)
                await (socket.close(GONE) if found is None else Connection(socket, *found).run())
        finally:
            self._sockets[link] -= 1
            if not self._sockets[link]:
                del self._sockets[link]


def application(lobby: Lobby, host_token: str) -> Starlette:
    routes = _Routes(lobby, host_token)
    return Starlette(
        routes=[
            Route("/", lambda _: _nothing_here()),
            Route("/host/{token}", routes.host_page),
            Route("/host/{token}/{command}", routes.host_command, methods=["POST"]),
            Route("/table/{token}", routes.table_page),
            WebSocketRoute("/table/{token}/socket", routes.socket),
            Mount("/static", StaticFiles(directory=_STATIC)),
        ]
    )
