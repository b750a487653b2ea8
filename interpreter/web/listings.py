"""What the host, an invited friend and a seated one are shown of the tables. Only the host's has
the seats' links."""

from ..base.values import Json
from ..bots import HUMAN
from .lobby import Lobby
from .room import Room


def _table(lobby: Lobby, room: Room, *, links: bool = False) -> dict[str, Json]:
    arrangement, handed_over = room.arrangement, room.handed_over
    return {
        "name": room.record.name,
        "title": arrangement.title,
        "state": room.state,
        "language": arrangement.language,
        "quick": arrangement.quick,
        "fewest": arrangement.fewest,
        "seats": [
            {
                "name": seat.name,
                "person": seat.kind == HUMAN,
                "bot": seat.kind != HUMAN or number in handed_over,
                "taken": seat.taken,
                "host": seat.host,
                "present": seat.link in lobby.present,
                **({"link": seat.link, "kind": seat.kind} if links else {}),
            }
            for number, seat in enumerate(arrangement.seats)
        ],
    }


def hosted(lobby: Lobby, room: Room) -> Json:
    arrangement = room.arrangement
    return {
        **_table(lobby, room, links=True),
        "spectators": arrangement.spectators,
        "invitation": arrangement.invitation,
        "damage": room.damage,
        "game": arrangement.game,
        "expansions": [*arrangement.expansions],
        "options": {**arrangement.options},
        "window_seconds": arrangement.window_seconds,
    }


def for_host(lobby: Lobby) -> list[Json]:
    """The latest first."""
    tables: dict[str, Json] = {
        name: {"name": name, "title": "", "state": "broken", "seats": [], "damage": cause}
        for name, cause in lobby.unreadable.items()
    }
    tables |= {name: hosted(lobby, room) for name, room in lobby.rooms.items()}
    return [tables[name] for name in sorted(tables, key=int, reverse=True)]


def for_invited(lobby: Lobby, token: str) -> Json:
    """A table's own invitation lets one watch it. The server's shows those that have room."""
    rooms = lobby.invited_to(token)
    if rooms is None:
        return {"state": "closed" if lobby.is_closed(token) else "missing"}
    general = token == lobby.invitation
    return {
        "state": "open",
        "tables": [
            {**_table(lobby, room), "spectators": None if general else room.arrangement.spectators}
            for room in reversed(rooms)
            if not general or not all(seat.taken for seat in room.arrangement.seats)
        ],
    }


def for_seated(lobby: Lobby, link: str) -> dict[str, Json]:
    found = lobby.seat_of(link)
    if found is None:
        return {"state": "closed" if lobby.is_closed(link) else "missing"}
    room, seat = found
    room.wake()
    listing = _table(lobby, room)
    if listing["state"] == "faulted" and room.table is not None and not room.table.stalled:
        listing["state"] = "playing"  # that somebody has tried a move is their own affair
    hosts = seat is not None and room.arrangement.seats[seat].host
    return {**listing, "seat": seat, "invitation": room.arrangement.invitation if hosts else None}
