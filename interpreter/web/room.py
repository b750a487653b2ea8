"""One table from its opening to its close: who sits there, and its game once that has started."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from typing import Literal

from attrs import evolve

from ...dsl.diagnostics import CroupierError
from ..base.errors import DataError
from ..base.text import caseless
from ..bots import DEFAULT_BOT
from ..game.game import Game
from ..game.loader import Resumer
from .seating import checked_name, dealt
from .store import Arrangement, Seat, TableFolder, new_token
from .table import House, Table
from .wording import Refused
from .work import Stopped, Work

State = Literal["waiting", "opening", "playing", "faulted", "over", "broken"]

_log = logging.getLogger("croupier")


class Room:
    """`damage` says why its files cannot be used. `on_change` is called for all that pages show of
    a room, which leaves out the moves."""

    def __init__(
        self,
        record: TableFolder,
        house: House,
        resumer: Resumer,
        on_change: Callable[[], None],
        first: Game | None = None,
    ) -> None:
        self.record = record
        self.table: Table | None = None
        self.damage = ""
        self._house = house
        self._resumer = resumer
        self._on_change = on_change
        self._first = first
        self._work = Work()
        self._lock = asyncio.Lock()
        self._opening: asyncio.Task[None] | None = None
        self._shown: object = None

    @property
    def arrangement(self) -> Arrangement:
        return self.record.arrangement

    @property
    def state(self) -> State:
        if self.damage:
            return "broken"
        if self.table is None:
            return "waiting" if self.arrangement.waiting else "opening"
        return "over" if self.table.game.over else "faulted" if self.table.faulted else "playing"

    @property
    def handed_over(self) -> frozenset[int]:
        return frozenset(self.table.handed_over if self.table else ())

    def wake(self) -> None:
        """A table from before a restart is taken up when somebody first asks for it."""
        if self._opening is None and self.state == "opening":
            self._opening = asyncio.create_task(self._take_up())

    async def opened(self) -> Table | None:
        """None if it is waiting or damaged."""
        self.wake()
        if self._opening is not None:
            await asyncio.shield(self._opening)
        return self.table

    async def first_game(self) -> Game:
        """For its rules and options. Raises `Refused` if the table is damaged or closed."""
        if self.table is not None:
            return self.table.game
        try:
            return self._first or await self._work.run(self._resume)
        except DataError as error:
            self._break(error)
            raise Refused("lobby_damaged") from None

    def _resume(self) -> Game:
        return self._resumer.resume(self.record.start)

    async def _take_up(self) -> None:
        def table() -> Table:
            game = self._first or self._resume()
            return Table(self.record, game, self._house, self._work, self._changed)

        try:
            self.table = await self._work.run(table)
        except CroupierError as error:
            self._break(error)
        except Stopped:
            return
        else:
            self.table.start()

    def _break(self, error: CroupierError) -> None:
        _log.warning("warning: table %s is left closed: %s", self.record.name, error)
        self.damage = str(error)
        self._changed()

    def _changed(self) -> None:
        if (shown := (self.state, self.handed_over, self.arrangement)) != self._shown:
            self._shown = shown
            self._on_change()

    async def close(self) -> None:
        self._work.stop()
        async with self._lock:
            if self._opening is not None:
                await self._opening
            if self.table is not None:
                await self.table.close()

    # Seats

    async def _reseat(self, number: int, seat: Seat) -> None:
        seats = [*self.arrangement.seats]
        seats[number] = seat
        await self._rearrange(evolve(self.arrangement, seats=seats))

    async def _rearrange(self, arrangement: Arrangement) -> None:
        await self._work.run(lambda: self.record.rearrange(arrangement))
        self._changed()

    async def take_seat(self, typed: str, wanted: int | None) -> str:
        """The link of the `wanted` seat, which the host has named, or else of one in that name."""
        async with self._lock:
            seats = self.arrangement.seats
            free = [number for number, seat in enumerate(seats) if not seat.taken]
            if wanted is None:
                named = [it for it in free if caseless(seats[it].name) == caseless(typed.strip())]
                wanted = next(iter(named or [it for it in free if not seats[it].name]), None)
            if wanted not in free or wanted is None or (link := seats[wanted].link) is None:
                raise Refused("lobby_no_seat")
            name = seats[wanted].name or checked_name(typed, seats, "name")
            if not name:
                raise Refused("lobby_name_missing", "name")
            await self._reseat(wanted, evolve(seats[wanted], name=name, taken=True))
            return link

    async def arrive(self, link: str) -> None:
        """Once a seat's link has been opened, no invitation gives it out."""
        async with self._lock:
            for number, seat in enumerate(self.arrangement.seats):
                if seat.link == link and not seat.taken:
                    await self._reseat(number, evolve(seat, taken=True))

    async def free_seat(self, link: str) -> None:
        """The seat gets a new link, and can be had through the invitation again. In a game that
        has started it keeps its name."""
        async with self._lock:
            for number, seat in enumerate(self.arrangement.seats):
                if seat.link == link:
                    name = "" if self.arrangement.waiting else seat.name
                    fresh = Seat(name=name, kind=seat.kind, link=new_token(), taken=False)
                    await self._reseat(number, fresh)

    async def start(self, language: str, *, with_bots: bool) -> None:
        """Deals the game. Seats that nobody has are given to bots, or left out."""
        async with self._lock:
            if self.arrangement.waiting:
                first = await self.first_game()
                seats = _filled(self.arrangement.seats, with_bots=with_bots)
                started = evolve(self.arrangement, seats=seats, waiting=False)
                game, started = await self._work.run(
                    lambda: dealt(first.rules, first.options, started, language)
                )
                await self._work.run(lambda: game.save(self.record.start))
                self._first = game
                await self._rearrange(started)
        await self.opened()


def _filled(seats: Sequence[Seat], *, with_bots: bool) -> list[Seat]:
    stand_in = Seat(name="", kind=DEFAULT_BOT)
    return [
        it if it.name or it.taken else stand_in for it in seats if it.name or it.taken or with_bots
    ]
