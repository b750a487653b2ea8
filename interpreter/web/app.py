"""The routes. Whoever has a link has what it leads to, so no response gives one to another site."""

import asyncio
import logging
import secrets
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import uvicorn
from starlette.applications import Starlette
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from ...dsl.diagnostics import CroupierError
from ..base.values import Json
from .addresses import from_our_page
from .commands import Host, hosting, invited
from .feeds import feed
from .listings import for_host, for_invited, for_seated
from .lobby import Lobby
from .responses import STATIC, Static, json_response, language_of, obey, page, token_of
from .sockets import AWAY, GONE, MESSAGE_LIMIT, POLICY, Connection
from .wording import words_in
from .work import Stopped
from .workbench import Workbench

SOCKETS_A_LINK = 50

_log = logging.getLogger("croupier")


class _Routes:
    def __init__(self, lobby: Lobby, shared_at: str | None) -> None:
        self._lobby = lobby
        self._shared_at = shared_at
        self._host = Host(lobby)
        self._sockets: Counter[str] = Counter()

    def is_host(self, connection: HTTPConnection) -> bool:
        given = token_of(connection).encode(errors="replace")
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
        return page("host") if self.is_host(request) else page("room", found=False)

    async def host_command(self, request: Request) -> Response:
        return await obey(request, self._host.commands if self.is_host(request) else {})

    async def host_feed(self, socket: WebSocket) -> None:
        def listing() -> Json:
            if not self.is_host(socket):
                return {"state": "missing"}
            for room in self._lobby.rooms.values():
                room.wake()
            return {"state": "open", "shared": self._shared_at, "tables": for_host(self._lobby)}

        await feed(socket, self._lobby.listeners, listing)

    # An invitation

    async def invitation_page(self, request: Request) -> Response:
        return page("invitation", found=self._lobby.invited_to(token_of(request)) is not None)

    async def invitation_command(self, request: Request) -> Response:
        rooms = self._lobby.invited_to(token_of(request))
        return await obey(request, {} if rooms is None else invited(rooms))

    async def invitation_feed(self, socket: WebSocket) -> None:
        lobby = self._lobby
        await feed(socket, lobby.listeners, lambda: for_invited(lobby, token_of(socket)))

    # A seat

    async def table_page(self, request: Request) -> Response:
        found = self._lobby.seat_of(token_of(request))
        playing = found is not None and await found[0].opened() is not None
        return page("table" if playing else "room", found=found is not None)

    async def table_command(self, request: Request) -> Response:
        room, seat = self._lobby.seat_of(token_of(request)) or (None, None)
        if room is None or seat is None or not room.arrangement.seats[seat].host:
            return await obey(request, {})
        return await obey(request, hosting(self._host, room))

    async def table_feed(self, socket: WebSocket) -> None:
        lobby, link = self._lobby, token_of(socket)
        await self._arrive(link)
        try:
            with _counted(lobby.present, link):
                lobby.announce()
                await feed(
                    socket,
                    lobby.listeners,
                    lambda: {**for_seated(lobby, link), "shared": self._shared_at},
                )
        finally:
            lobby.announce()

    async def table_socket(self, socket: WebSocket) -> None:
        lobby, link = self._lobby, token_of(socket)
        await self._arrive(link)
        found, code = lobby.seat_of(link), None
        table = None if found is None else await found[0].opened()
        if found is not None and table is not None and lobby.seat_of(link) == found:
            playing = Connection(socket, table, found[1]).run()
            code = await _while(lobby.listeners, lambda: lobby.seat_of(link), playing)
        await socket.close(code or (GONE if lobby.is_closed(link) else AWAY))

    async def _arrive(self, link: str) -> None:
        if found := self._lobby.seat_of(link):
            try:
                with suppress(Stopped):
                    await found[0].arrive(link)
            except CroupierError as error:
                _log.error("%s", error)


def _design_routes(bench: Workbench, routes: _Routes) -> list[BaseRoute]:
    """The designer's page goes by the host's link. It holds a table's page, in a frame."""

    async def show(request: Request) -> Response:
        if not routes.is_host(request):
            return page("room", found=False)
        is_frame = request.url.path.endswith("/table")
        return page("table", framed=True) if is_frame else page("design")

    async def command(request: Request) -> Response:
        return await obey(request, bench.commands if routes.is_host(request) else {})

    def private(path: str, serve: Callable[[WebSocket], Awaitable[None]]) -> WebSocketRoute:
        async def admit(socket: WebSocket) -> None:
            await (serve(socket) if routes.is_host(socket) else socket.close(AWAY))

        return WebSocketRoute(f"/design/{{token}}/{path}", routes.guarded(admit))

    def room() -> Json:
        return {"state": "playing", "seats": [], "seat": None}

    return [
        Route("/design/{token}", show),
        Route("/design/{token}/table", show),
        Route("/design/{token}/{command}", command, methods=["POST"]),
        private("feed", lambda socket: feed(socket, bench.listeners, bench.listing)),
        private("table/feed", lambda socket: feed(socket, set(), room)),
        private("table/socket", lambda socket: _sit_at(bench, socket)),
    ]


async def _sit_at(bench: Workbench, socket: WebSocket) -> None:
    """The one socket is welcomed anew to each table and seat."""
    code = None
    while code is None and bench.table is not None and not bench.table.closed:
        playing = Connection(socket, bench.table, bench.seat).run()
        code = await _while(bench.listeners, lambda: (bench.table, bench.seat), playing)
    await socket.close(code or AWAY)


async def _while(
    listeners: set[Callable[[], None]],
    place: Callable[[], object],
    play: Coroutine[None, None, int | None],
) -> int | None:
    """Plays for as long as the `place` stays the same."""
    first, playing = place(), asyncio.create_task(play)

    def check() -> None:
        if place() != first:
            playing.cancel()

    listeners.add(check)
    try:
        await asyncio.wait([playing])
    finally:
        listeners.discard(check)
        playing.cancel()
    return None if playing.cancelled() else playing.result()


@contextmanager
def _counted(counts: Counter[str], key: str) -> Iterator[None]:
    counts[key] += 1
    try:
        yield
    finally:
        counts[key] -= 1
        if not counts[key]:
            del counts[key]


def _application(lobby: Lobby, shared_at: str | None, bench: Workbench | None) -> Starlette:
    """`shared_at` is the origin at which other machines reach it, if they do."""
    routes = _Routes(lobby, shared_at)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        stop = asyncio.Event()
        watching = asyncio.create_task(bench.watch(stop)) if bench else None
        yield
        stop.set()
        if watching is not None:
            await watching
        await lobby.close()

    async def words(request: Request) -> Response:
        return json_response(words_in(language_of(request)))

    return Starlette(
        lifespan=lifespan,
        routes=[
            Route("/", lambda _: page("room", found=False)),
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
            *(_design_routes(bench, routes) if bench else ()),
            Mount("/static", Static(directory=STATIC)),
        ],
    )


def server_for(
    lobby: Lobby, shared_at: str | None, bench: Workbench | None = None
) -> uvicorn.Server:
    config = uvicorn.Config(
        _application(lobby, shared_at, bench),
        log_level="error",
        ws_max_size=4 * MESSAGE_LIMIT,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
