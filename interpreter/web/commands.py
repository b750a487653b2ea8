"""What the host, an invited friend and the host's own seat can ask of the lobby."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping

import segno

from ..base.document import Field
from ..base.values import Json
from .listings import for_host, hosted
from .lobby import Lobby
from .room import Room
from .wording import Refused

# It takes a request, and the language for its errors.
Command = Callable[[Field, str], Awaitable[Json]]

_LONGEST_CODE = 500


class Host:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self.commands: Mapping[str, Command] = {
            "choices": lobby.choices,
            "tables": self._tables,
            "open": self._open,
            "start": self.start,
            "again": self.again,
            "hand-over": self._hand_over,
            "free": self._free,
            "close": self._close,
            "code": code,
        }

    async def _tables(self, request: Field, language: str) -> Json:
        await asyncio.gather(*(room.opened() for room in self._lobby.rooms.values()))
        return for_host(self._lobby)

    async def _open(self, request: Field, language: str) -> Json:
        return hosted(self._lobby, await self._lobby.open_table(request, language))

    async def start(self, request: Field, language: str) -> Json:
        found = request.members(("bots",), "table")
        room = self._lobby.room(found["table"])
        await room.start(language, with_bots=found.get("bots", Field(False)).boolean())
        return hosted(self._lobby, room)

    async def again(self, request: Field, language: str) -> Json:
        room = self._lobby.room(request.members((), "table")["table"])
        return hosted(self._lobby, await self._lobby.play_again(room, language))

    async def _hand_over(self, request: Field, language: str) -> Json:
        found = request.members((), "table", "seat", "bot")
        room = self._lobby.room(found["table"])
        seat = found["seat"].number(0, len(room.arrangement.seats) - 1)
        if room.arrangement.seats[seat].link is None:
            found["seat"].refuse("this seat has always been a bot's")
        if (table := await room.opened()) is None:
            raise Refused("lobby_not_playing")
        await table.hand_over(seat, to_bot=found["bot"].boolean())
        return hosted(self._lobby, room)

    async def _free(self, request: Field, language: str) -> Json:
        """The seat goes by its link, so a page that is out of date unseats nobody else."""
        found = request.members((), "table", "link")
        room = self._lobby.room(found["table"])
        await room.free_seat(found["link"].text())
        return hosted(self._lobby, room)

    async def _close(self, request: Field, language: str) -> Json:
        await self._lobby.close_table(request.members((), "table")["table"].text())
        return None


async def code(request: Field, language: str) -> Json:
    """A QR code, as rows of 0 and 1."""
    text = request.members((), "text")["text"]
    if len(text.text()) > _LONGEST_CODE or not text.text().isascii():
        text.expected("a link")
    made = await asyncio.to_thread(segno.make_qr, text.text(), error="m")
    return ["".join(map(str, row)) for row in made.matrix]


def invited(rooms: list[Room]) -> Mapping[str, Command]:
    async def sit(request: Field, language: str) -> Json:
        found = request.members(("name", "seat"), "table")
        room = next((it for it in rooms if it.record.name == found["table"].text()), None)
        if room is None:
            raise Refused("lobby_no_table")
        seat = found["seat"].number() if "seat" in found else None
        return {"link": await room.take_seat(found.get("name", Field("")).text(), seat)}

    return {"sit": sit}


def hosting(host: Host, room: Room) -> Mapping[str, Command]:
    """For the host's own seat: its own table only, and no word of the others' links."""

    def only_here(command: Command) -> Command:
        async def obey(request: Field, language: str) -> Json:
            if request.members(None, "table")["table"].text() != room.record.name:
                raise Refused("lobby_no_table")
            await command(request, language)
            return None

        return obey

    return {"start": only_here(host.start), "again": only_here(host.again), "code": code}
