"""The `serve` command."""

import logging
import signal
import socket
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

from ...dsl.diagnostics import printable
from ..base.errors import UsageError
from ..bots import Roster
from ..game.ruleset import book_of, load

_THINKERS = 8


def serve(
    rules: str,
    *,
    expansions: Sequence[str],
    host: str,
    port: int,
    folder: Path | None,
    pace: float,
    bots: Roster,
) -> None:
    if not all(map(find_spec, ("starlette", "uvicorn", "websockets"))):
        raise UsageError(
            '`serve` needs the web extra: in a clone of Croupier, pip install ".[web]"'
        )
    import uvicorn

    from ..web.app import application
    from ..web.lobby import Lobby
    from ..web.sockets import MESSAGE_LIMIT
    from ..web.store import Store
    from ..web.table import BotPool

    logging.basicConfig(format="%(message)s")
    name = book_of(load(rules, expansions=list(expansions))).names[0]
    listener = _listening(host, port)
    store = Store(folder or Path(f"{name}.tables"))
    # A thinking bot then holds the interpreter for a millisecond at a time.
    sys.setswitchinterval(0.001)
    lobby = Lobby(rules, expansions, store, BotPool(bots, ThreadPoolExecutor(_THINKERS), pace))
    # All that was confirmed is on disk, so Ctrl-C need not wait for a bot that is thinking.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    print(f"{printable(lobby.title)}: open tables at this link, and keep it to yourself:")
    print(f"{_address(host, listener)}/host/{store.host_token}", flush=True)
    print(f"Tables are kept in {printable(str(store.folder))}. Ctrl-C stops.", file=sys.stderr)
    config = uvicorn.Config(
        application(lobby, store.host_token),
        log_level="error",
        lifespan="off",
        ws_max_size=4 * MESSAGE_LIMIT,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, ValueError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0].lower()
        raise UsageError(f"cannot listen on {host}, port {port}: {cause}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(host: str, listener: socket.socket) -> str:
    shown = socket.gethostname() if host in ("", "0.0.0.0", "::") else host
    return f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}"
