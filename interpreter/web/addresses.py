"""Where a server can be reached, and whether a request comes from one of its own pages."""

import ipaddress
import socket
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlsplit

import ifaddr

EVERYWHERE = ("", "0.0.0.0", "::")

_PORTS = {"http": 80, "https": 443}
# Adapters that lead to containers, virtual machines and tunnels rather than to the room.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "bridge", "tun", "utun", "wg")


def is_local(host: str) -> bool:
    """Whether only this machine can reach what listens there."""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() == "localhost"


def names_for(host: str) -> list[str]:
    """What to write in a link to what listens there, the likeliest first."""
    if host not in EVERYWHERE:
        return [host]
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), not it.ip.startswith("192.168."), it.ip)
        for adapter in ifaddr.get_adapters()
        for it in adapter.ips
        if isinstance(it.ip, str) and not it.ip.startswith(("127.", "169.254."))
    ]
    return [address for *_, address in sorted(found)] or [socket.gethostname()]


def origin_of(name: str, port: int) -> str:
    return f"http://{f'[{name}]' if ':' in name else name}:{port}"


def from_our_page(headers: Mapping[str, str]) -> bool:
    """Browsers always say where a socket or a post comes from; other programs need not.

    A proxy may pass the name on with the scheme's own port or with none, or in a header of its own.
    """
    if "origin" not in headers:
        return True
    hosts = [headers.get("host", ""), headers.get("x-forwarded-host", "").partition(",")[0]]
    with suppress(ValueError):
        origin = urlsplit(headers["origin"])
        port = origin.port or _PORTS.get(origin.scheme)
        asked = [urlsplit(f"//{host.strip()}") for host in hosts if host]
        named = (it for it in asked if it.hostname and it.hostname == origin.hostname)
        return any(it.port in (None, port) for it in named)
    return False
