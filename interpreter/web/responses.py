"""Pages, files and the answers to commands, as HTTP."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from ...dsl.diagnostics import CroupierError
from ..base.document import Field
from ..base.values import Json
from .addresses import from_our_page
from .commands import Command
from .wording import Refused, language_among, worded
from .work import Stopped

REQUEST_LIMIT = 16_384

STATIC = Path(__file__).with_name("static")
_POLICY = "default-src 'self'; base-uri 'none'; frame-ancestors '{framers}'"
_HEADERS = {
    "Content-Security-Policy": _POLICY.format(framers="none"),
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


class Static(StaticFiles):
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


def page(name: str, *, found: bool = True, framed: bool = False) -> Response:
    """One that is `framed` may be shown within another of our pages."""
    policy = {"Content-Security-Policy": _POLICY.format(framers="self" if framed else "none")}
    return FileResponse(
        STATIC / f"{name}.html", 200 if found else 404, _HEADERS | policy, "text/html"
    )


def json_response(data: Json, status: int = 200) -> Response:
    return Response(json.dumps(data), status, _HEADERS, "application/json")


def token_of(connection: HTTPConnection) -> str:
    return str(connection.path_params["token"])


def language_of(request: Request) -> str:
    return language_among(request.query_params.get("lang", "").split(","))


async def obey(request: Request, commands: Mapping[str, Command]) -> Response:
    command, language = commands.get(request.path_params["command"]), language_of(request)
    if command is None or not from_our_page(request.headers):
        return json_response({"error": worded(Refused("lobby_missing"), language)}, 404)
    body = b""
    try:
        async for part in request.stream():
            body += part
            if len(body) > REQUEST_LIMIT:
                return json_response(
                    {"error": f"a request has at most {REQUEST_LIMIT:,} bytes"}, 413
                )
        data = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        return json_response({"error": "the request is not JSON"}, 400)
    try:
        return json_response(await command(Field(data), language))
    except Stopped:
        return json_response({"error": worded(Refused("web_gone"), language)}, 400)
    except CroupierError as error:
        return json_response({"error": worded(error, language)}, 400)
    except Refused as refused:
        return json_response({"error": worded(refused, language), "field": refused.field}, 400)
