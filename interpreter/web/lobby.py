"""All the tables of one server, their links, and what the host can do with them."""

import asyncio
import hashlib
import logging
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence

from attrs import evolve

from ...dsl.diagnostics import printable
from ..base.document import Field
from ..base.errors import DataError
from ..base.values import Json
from ..bots import HUMAN, bot_kind
from ..game.game import Game
from ..game.loader import Resumer
from .catalogue import Offer
from .choices import choices
from .room import Room
from .seating import chosen_game, dealt, requested
from .store import Arrangement, Store, TableFolder, new_token
from .table import House
from .wording import Refused
from .work import Work

TABLE_LIMIT = 200

_CLOSED_LINKS_KEPT = 2000

_log = logging.getLogger("croupier")


class Lobby:
    """`invitation` is to every table. `unreadable` has what is wrong with those that have no room,
    and `present` counts the pages that are open at each link."""

    def __init__(self, offers: Mapping[str, Offer], store: Store, house: House) -> None:
        self.offers = offers
        self.host_token = store.host_token
        self.invitation = hashlib.sha256(f"invitation {self.host_token}".encode()).hexdigest()[:24]
        self.rooms: dict[str, Room] = {}
        self.unreadable: dict[str, str] = {}
        self.present: Counter[str] = Counter()
        self.listeners: set[Callable[[], None]] = set()
        self._store = store
        self.house = house
        self._resumer = Resumer()
        self._work = Work()
        self._changing = asyncio.Lock()
        self._links: dict[str, tuple[Room, int | None]] = {}
        self._closed: deque[str] = deque(maxlen=_CLOSED_LINKS_KEPT)
        self._read_tables()

    def _read_tables(self) -> None:
        records = []
        for folder in self._store.folders():
            try:
                records.append(self._store.open(folder))
            except DataError as error:
                self.unreadable[folder.name] = str(error)
        # A crash may have left a table beside the one that follows it, which has its links.
        followed, used = {it.arrangement.follows for it in records}, set[str]()
        for record in sorted(records, key=lambda it: it.name in followed):
            links = [link for link, _ in _links_of(record.arrangement)]
            if len({*links} - used) < len(links):
                cause = f"{record.folder}: one of its links is in use already"
                self.unreadable[record.name] = printable(cause)
            else:
                used |= {*links}
                self._admit(record)
        for cause in self.unreadable.values():
            _log.warning("warning: a table is left closed: %s", cause)
        self.changed()

    def _admit(self, record: TableFolder, first: Game | None = None) -> Room:
        room = Room(record, self.house, self._resumer, self.changed, first)
        self.rooms[record.name] = room
        return room

    def changed(self) -> None:
        """Tells the pages, and notes the links that lead nowhere any more."""
        links = {
            link: (room, seat)
            for room in self.rooms.values()
            for link, seat in _links_of(room.arrangement)
        }
        self._closed += self._links.keys() - links.keys()
        self._links = links
        self.announce()

    def announce(self) -> None:
        for listener in self.listeners:
            listener()

    async def close(self) -> None:
        """Stops every table, and leaves them on disk."""
        for room in self.rooms.values():
            await room.close()
        await self.house.thinkers.close()

    # Links

    def seat_of(self, link: str) -> tuple[Room, int | None] | None:
        return self._links.get(link)

    def is_closed(self, link: str) -> bool:
        return link in self._closed

    def invited_to(self, token: str) -> list[Room] | None:
        if token == self.invitation:
            return [*self.rooms.values()]
        return [it for it in self.rooms.values() if it.arrangement.invitation == token] or None

    def room(self, name: Field) -> Room:
        if name.text() not in self.rooms:
            raise Refused("lobby_no_table")
        return self.rooms[name.text()]

    # The host's commands

    async def choices(self, request: Field, language: str) -> Json:
        def describe() -> Json:
            found = request.members(("game", "expansions"))
            name, expansions = chosen_game(self.offers, found, language)
            return {
                "game": name,
                "games": [{"name": key, "title": it.title} for key, it in self.offers.items()],
                "kinds": [HUMAN, "mcts", "random", *self.house.thinkers.roster.own],
                **choices(self.offers[name], expansions, language),
            }

        return await self._work.run(describe)

    async def open_table(self, request: Field, language: str) -> Room:
        """With `follows`, it takes the place of another table, whose people keep their links."""
        found = request.members(None)
        earlier = self.room(found["follows"]) if "follows" in found else None
        before, roster = earlier.arrangement if earlier else None, self.house.thinkers.roster
        game, arrangement = await self._work.run(
            lambda: requested(request, self.offers, roster, before, language)
        )
        return await self._create(game, arrangement, earlier)

    async def play_again(self, earlier: Room, language: str) -> Room:
        table = await earlier.opened()
        if table is None or earlier.state == "playing":
            raise Refused("lobby_not_over")
        last, before = table.game, earlier.arrangement
        seats = [
            evolve(seat, kind=bot_kind(player))
            for seat, player in zip(before.seats, last.players, strict=True)
        ]
        same = evolve(before, seats=seats, invitation=before.invitation or new_token())
        game, same = await self._work.run(lambda: dealt(last.rules, last.options, same, language))
        journal: list[Json] = [{"seat": seat, "bot": True} for seat in table.handed_over]
        journal += [{"seat": seat, "own": True} for seat in table.wary]
        return await self._create(game, same, earlier, journal)

    async def _create(
        self,
        game: Game,
        arrangement: Arrangement,
        earlier: Room | None,
        journal: Sequence[Json] = (),
    ) -> Room:
        async with self._changing:
            if earlier is None and len(self.rooms) >= TABLE_LIMIT:
                raise Refused("lobby_full", limit=TABLE_LIMIT)
            if earlier is not None and earlier.record.name not in self.rooms:
                raise Refused("lobby_no_table")
            arrangement = evolve(arrangement, follows=earlier.record.name if earlier else "")
            record = await self._work.run(lambda: self._store.create(game, arrangement, journal))
            room = self._admit(record, game)
            if earlier is None:
                self.changed()
            else:
                await self._remove(earlier.record.name)
        await room.opened()
        return room

    async def close_table(self, name: str) -> None:
        async with self._changing:
            if name not in self.rooms and name not in self.unreadable:
                raise Refused("lobby_no_table")
            await self._remove(name)

    async def _remove(self, name: str) -> None:
        room = self.rooms.pop(name, None)
        self.unreadable.pop(name, None)
        if room is not None and room.arrangement.invitation:
            self._closed.append(room.arrangement.invitation)
        self.changed()
        if room is not None:
            await room.close()
        await self._work.run(lambda: self._store.delete(name))


def _links_of(arrangement: Arrangement) -> list[tuple[str, int | None]]:
    seats = [(it.link, number) for number, it in enumerate(arrangement.seats) if it.link]
    return [(arrangement.spectators, None), *seats]
