"""The routes. Whoever has a link has what it leads to, so no response gives one to another site."""

import asyncio
import json
import logging
import os
import secrets
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import Scope
from starlette.websockets import WebSocket, WebSocketDisconnect

from ...dsl.diagnostics import CroupierError
from ..base.document import Field
from ..base.values import Json
from .addresses import from_our_page
from .commands import Command, Host, hosting, invited
from .feeds import feed
from .listings import for_host, for_invited, for_seated
from .lobby import Lobby
from .sockets import AWAY, GONE, MESSAGE_LIMIT, POLICY, Connection
from .wording import Refused, language_among, worded, words_in
from .work import Stopped

REQUEST_LIMIT = 16_384
SOCKETS_A_LINK = 50

_STATIC = Path(__file__).with_name("static")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# Python's own guess reads the system's registry, which may call a script plain text.
_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".svg": "image/svg+xml",
}

_log = logging.getLogger("croupier")


class _Static(StaticFiles):
    def file_response(
        self,
        full_path: str | os.PathLike[str],
        stat_result: os.stat_result,
        scope: Scope,
        status_code: int = 200,
    ) -> Response:
        response = super().file_response(full_path, stat_result, scope, status_code)
        if kind := _TYPES.get(Path(full_path).suffix):
            response.headers["Content-Type"] = f"{kind}; charset=utf-8"
        response.headers["Cache-Control"] = "no-cache"
        return response


def _page(name: str, *, found: bool = True) -> Response:
    return FileResponse(_STATIC / f"{name}.html", 200 if found else 404, _HEADERS, "text/html")


def _json(data: Json, status: int = 200) -> Response:
    return Response(json.dumps(data), status, _HEADERS, "application/json")


def _token(connection: HTTPConnection) -> str:
    return str(connection.path_params["token"])


def _language(request: Request) -> str:
    return language_among(request.query_params.get("lang", "").split(","))


async def _obey(request: Request, commands: Mapping[str, Command]) -> Response:
    command, language = commands.get(request.path_params["command"]), _language(request)
    if command is None or not from_our_page(request.headers):
        return _json({"error": worded(Refused("lobby_missing"), language)}, 404)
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
        return _json(await command(Field(data), language))
    except Stopped:
        return _json({"error": worded(Refused("web_gone"), language)}, 400)
    except CroupierError as error:
        return _json({"error": worded(error, language)}, 400)
    except Refused as refused:
        return _json({"error": worded(refused, language), "field": refused.field}, 400)


class _Routes:
    def __init__(self, lobby: Lobby, shared_at: str | None) -> None:
        self._lobby = lobby
        self._shared_at = shared_at
        self._host = Host(lobby)
        self._sockets: Counter[str] = Counter()

    def _is_host(self, connection: HTTPConnection) -> bool:
        given = _token(connection).encode(errors="replace")
        return secrets.compare_digest(given, self._lobby.host_token.encode())

    def guarded(
        self, serve: Callable[[WebSocket], Awaitable[None]]
    ) -> Callable[[WebSocket], Awaitable[None]]:
        async def accept(socket: WebSocket) -> None:
            path = socket.scope["path"]
            if not from_our_page(socket.headers) or self._sockets[path] >= SOCKETS_A_LINK:
                await socket.close(POLICY)
                return
            with _counted(self._sockets, path), suppress(WebSocketDisconnect, RuntimeError):
                await socket.accept()
                await serve(socket)

        return accept

    # The host

    async def host_page(self, request: Request) -> Response:
        return _page("host") if self._is_host(request) else _page("room", found=False)

    async def host_command(self, request: Request) -> Response:
        return await _obey(request, self._host.commands if self._is_host(request) else {})

    async def host_feed(self, socket: WebSocket) -> None:
        def listing() -> Json:
            if not self._is_host(socket):
                return {"state": "missing"}
            for room in self._lobby.rooms.values():
                room.wake()
            return {"state": "open", "shared": self._shared_at, "tables": for_host(self._lobby)}

        await feed(socket, self._lobby, listing)

    # An invitation

    async def invitation_page(self, request: Request) -> Response:
        return _page("invitation", found=self._lobby.invited_to(_token(request)) is not None)

    async def invitation_command(self, request: Request) -> Response:
        rooms = self._lobby.invited_to(_token(request))
        return await _obey(request, {} if rooms is None else invited(rooms))

    async def invitation_feed(self, socket: WebSocket) -> None:
        await feed(socket, self._lobby, lambda: for_invited(self._lobby, _token(socket)))

    # A seat

    async def table_page(self, request: Request) -> Response:
        found = self._lobby.seat_of(_token(request))
        playing = found is not None and await found[0].opened() is not None
        return _page("table" if playing else "room", found=found is not None)

    async def table_command(self, request: Request) -> Response:
        room, seat = self._lobby.seat_of(_token(request)) or (None, None)
        if room is None or seat is None or not room.arrangement.seats[seat].host:
            return await _obey(request, {})
        return await _obey(request, hosting(self._host, room))

    async def table_feed(self, socket: WebSocket) -> None:
        lobby, link = self._lobby, _token(socket)
        await self._arrive(link)
        try:
            with _counted(lobby.present, link):
                lobby.announce()
                await feed(
                    socket, lobby, lambda: {**for_seated(lobby, link), "shared": self._shared_at}
                )
        finally:
            lobby.announce()

    async def table_socket(self, socket: WebSocket) -> None:
        lobby, link = self._lobby, _token(socket)
        await self._arrive(link)
        found, code = lobby.seat_of(link), None
        if found is not None and (table := await found[0].opened()) is not None:
            playing = asyncio.create_task(Connection(socket, table, found[1]).run())

            def check() -> None:
                if lobby.seat_of(link) != found:
                    playing.cancel()

            lobby.listeners.add(check)
            try:
                check()
                await asyncio.wait([playing])
            finally:
                lobby.listeners.discard(check)
                playing.cancel()
            code = None if playing.cancelled() else playing.result()
        await socket.close(code or (GONE if lobby.is_closed(link) else AWAY))

    async def _arrive(self, link: str) -> None:
        if found := self._lobby.seat_of(link):
            try:
                with suppress(Stopped):
                    await found[0].arrive(link)
            except CroupierError as error:
                _log.error("%s", error)


@contextmanager
def _counted(counts: Counter[str], key: str) -> Iterator[None]:
    counts[key] += 1
    try:
        yield
    finally:
        counts[key] -= 1
        if not counts[key]:
            del counts[key]


def _application(lobby: Lobby, shared_at: str | None) -> Starlette:
    """`shared_at` is the origin at which other machines reach it, if they do."""
    routes = _Routes(lobby, shared_at)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        await lobby.close()

    async def words(request: Request) -> Response:
        return _json(words_in(_language(request)))

    return Starlette(
        lifespan=lifespan,
        routes=[
            Route("/", lambda _: _page("room", found=False)),
            Route("/words", words),
            Route("/host/{token}", routes.host_page),
            Route("/host/{token}/{command}", routes.host_command, methods=["POST"]),
            WebSocketRoute("/host/{token}/feed", routes.guarded(routes.host_feed)),
            Route("/join/{token}", routes.invitation_page),
            Route("/join/{token}/{command}", routes.invitation_command, methods=["POST"]),
            WebSocketRoute("/join/{token}/feed", routes.guarded(routes.invitation_feed)),
            Route("/table/{token}", routes.table_page),
            Route("/table/{token}/{command}", routes.table_command, methods=["POST"]),
            WebSocketRoute("/table/{token}/feed", routes.guarded(routes.table_feed)),
            WebSocketRoute("/table/{token}/socket", routes.guarded(routes.table_socket)),
            Mount("/static", _Static(directory=_STATIC)),
        ],
    )


def server_for(lobby: Lobby, shared_at: str | None) -> uvicorn.Server:
    config = uvicorn.Config(
        _application(lobby, shared_at),
        log_level="error",
        ws_max_size=4 * MESSAGE_LIMIT,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
