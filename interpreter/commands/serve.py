"""The `serve` command."""

import logging
import signal
import socket
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from ...dsl.diagnostics import printable
from ..base.errors import UsageError
from ..bots import Roster

_LOOPBACK = "127.0.0.1"
_NEEDED = ("starlette", "uvicorn", "websockets", "segno", "ifaddr")


def serve(
    rules: Sequence[str],
    *,
    expansions: Sequence[str],
    host: str | None,
    share: bool,
    watch: bool,
    port: int,
    folder: Path | None,
    pace: float,
    bots: Roster,
) -> None:
    if watch and len(rules) != 1:
        raise UsageError("--watch follows one ruleset: name its file")
    if not all(map(find_spec, [*_NEEDED, *["watchfiles"] * watch])):
        raise UsageError(
            '`serve` needs the web extra: in a clone of Croupier, pip install ".[web]"'
        )
    from ..web import addresses
    from ..web.app import server_for
    from ..web.catalogue import catalogue
    from ..web.lobby import Lobby
    from ..web.store import Store
    from ..web.table import House
    from ..web.thinkers import Thinkers
    from ..web.workbench import Workbench

    logging.basicConfig(format="%(message)s")
    host = ("0.0.0.0" if share else _LOOPBACK) if host is None else host
    shared = not addresses.is_local(host)
    if share and not shared:
        raise UsageError(f"--share lets other machines in, which --host {host} would not")
    offers = catalogue(rules, expansions)
    listener = _listening(host, port)
    name, *others = offers
    store = Store(folder or Path("croupier.tables" if others else f"{name}.tables"))
    lobby = Lobby(offers, store, House(Thinkers(bots), pace))
    bench = Workbench(offers[name], store.folder / "design", lobby.house) if watch else None
    # A table's work then holds the interpreter for a millisecond at a time.
    sys.setswitchinterval(0.001)
    # All that was confirmed is on disk, so Ctrl-C need not wait for anything.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    origins = [
        addresses.origin_of(it, listener.getsockname()[1]) for it in addresses.names_for(host)
    ]
    title = "Croupier" if others else printable(offers[name].title)
    print(f"{title}: open tables at this link, and keep it to yourself:")
    print(f"{origins[0]}/host/{store.host_token}", flush=True)
    if watch:
        print("Your own table, which follows the files as you save them, is at this link:")
        print(f"{origins[0]}/design/{store.host_token}", flush=True)
    _tell_of_sharing([f"{it}/join/{lobby.invitation}" for it in origins] if shared else [])
    _tell_of_folder(store.folder, len(lobby.rooms) + len(lobby.unreadable))
    server_for(lobby, origins[0] if shared else None, bench).run([listener])


def _tell_of_sharing(invitations: Sequence[str]) -> None:
    if not invitations:
        advice = "To let friends on your network in, start it with --share."
        print(f"The links work on this machine only. {advice}", file=sys.stderr)
        return
    print(f"Friends on your network take their seats at this link:\n{invitations[0]}")
    if invitations[1:]:
        print(
            "If they cannot open it, this machine has other addresses:", *invitations[1:], sep="\n"
        )
    sys.stdout.flush()


def _tell_of_folder(folder: Path, count: int) -> None:
    found = {0: "no tables", 1: "1 table"}.get(count, f"{count} tables")
    print(f"Tables are kept in {printable(str(folder))}: {found} found.", file=sys.stderr)
    print("Ctrl-C stops.", file=sys.stderr)


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, ValueError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0].lower()
        raise UsageError(f"cannot listen on {host}, port {port}: {cause}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
