"""All the tables of one server, and what the host can do with them."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from ...dsl.diagnostics import CroupierError, printable
from ...dsl.tree.declarations import Window
from ..base.document import Field
from ..base.errors import DataError, UsageError
from ..base.options import settings
from ..base.values import Json, Player, to_text
from ..bots import HUMAN
from ..game.game import Game
from ..game.ruleset import Ruleset, book_of, expansions_of, load
from ..presentation.lines import plain
from ..presentation.phrasebook import phrasebook_for
from ..presentation.translation import engine_languages
from .store import LONGEST_WINDOW, Arrangement, Store, TableFolder, new_token
from .table import BotPool, Table

TABLE_LIMIT = 200

_log = logging.getLogger("croupier")


class Lobby:
    def __init__(self, rules: str, expansions: Sequence[str], store: Store, pool: BotPool) -> None:
        self._store = store
        self._pool = pool
        self._rules = lru_cache(16)(lambda chosen: load(rules, expansions=chosen))
        self.title = self._rules(()).title
        self._expansions = {load(each).title: each for each in expansions}
        self._expansions = expansions_of(self._rules(())) | self._expansions
        self._records: dict[str, TableFolder] = {}
        self._links: dict[str, tuple[TableFolder, int | None]] = {}
        self._tables: dict[TableFolder, asyncio.Future[Table]] = {}
        self._opening = asyncio.Lock()
        for folder in store.folders():
            try:
                self._admit(store.open(folder))
            except DataError as error:
                _log.warning("warning: a table is left closed: %s", error)

    def _admit(self, record: TableFolder) -> None:
        arrangement = record.arrangement
        seats = [(arrangement.spectators, None)] + [
            (link, seat) for seat, link in enumerate(arrangement.links) if link is not None
        ]
        links = {link: (record, seat) for link, seat in seats}
        if len(links) < len(seats) or not self._links.keys().isdisjoint(links):
            raise DataError(printable(f"{record.folder}: one of its links is in use already"))
        self._records[record.name] = record
        self._links |= links

    def has_link(self, link: str) -> bool:
        return link in self._links

    async def seat_of(self, link: str) -> tuple[Table, int | None] | None:
        if link in self._links:
            record, seat = self._links[link]
            with suppress(CroupierError):
                return await self._table(record), seat
        return None

    async def _table(self, record: TableFolder) -> Table:
        """A table from before a restart is taken up when somebody first asks for it."""
        if self._records.get(record.name) is not record:
            raise UsageError("the table has been closed")
        if record not in self._tables:
            self._tables[record] = asyncio.ensure_future(self._take_up(record))
        return await asyncio.shield(self._tables[record])

    async def _take_up(self, record: TableFolder, game: Game | None = None) -> Table:
        try:
            table = await asyncio.to_thread(
                lambda: Table(record, game or record.first_game(), self._pool)
            )
        except CroupierError as error:
            _log.warning("warning: table %s is left closed: %s", record.name, error)
            raise
        table.start()
        return table

    def _ruleset(self, titles: Field) -> Ruleset:
        chosen = {self._expansions[title.one_of(self._expansions)] for title in titles.items()}
        return self._rules(tuple(sorted(chosen)))

    def choices(self, request: Field) -> Json:
        """What can be chosen for a table with these expansions."""
        rules = self._ruleset(request.members((), "expansions")["expansions"])
        options: list[Json] = [
            {
                "name": name,
                "default": to_text(option.default),
                **(
                    {"low": option.values[0], "high": option.values[-1]}
                    if isinstance(option.values, range)
                    else {"values": [to_text(value) for value in option.values]}
                ),
            }
            for name, option in rules.options.items()
        ]
        languages = sorted(
            {"en", *book_of(rules).languages} if book_of(rules).languages else engine_languages()
        )
        return {
            "title": self.title,
            "expansions": list(self._expansions),
            "players": list(rules.player_counts),
            "options": options,
            "languages": list(languages),
            "kinds": [HUMAN, "mcts", "random", *self._pool.roster.own],
            "windows": any(isinstance(hook.rule, Window) for hook in book_of(rules).checked.hooks),
        }

    async def open_table(self, request: Field) -> Json:
        async with self._opening:
            if len(self._records) >= TABLE_LIMIT:
                raise UsageError(f"there are {TABLE_LIMIT} tables already; close one first")
            record, game = await asyncio.to_thread(self._create, request)
            self._admit(record)
            self._tables[record] = asyncio.ensure_future(self._take_up(record, game))
        return await self._summary(record)

    def _create(self, request: Field) -> tuple[TableFolder, Game]:
        found = request.members(("expansions", "options", "language", "window_seconds"), "seats")
        rules = self._ruleset(found.get("expansions", Field([])))
        language = found["language"].text() if "language" in found else "en"
        seconds = found.get("window_seconds", Field(8)).number(1, LONGEST_WINDOW)
        phrasebook, players = phrasebook_for(rules, language), []
        for seat, entry in enumerate(found["seats"].items()):
            given = entry.members(("name",), "kind")
            kind = given["kind"].text()
            if kind != HUMAN and not self._pool.roster.knows(kind):
                given["kind"].refuse(self._pool.roster.unknown(kind))
            usual = phrasebook.phrase("human_name" if kind == HUMAN else "bot_name", seat=seat + 1)
            name = given["name"].text().strip() if "name" in given else ""
            players.append(Player(name or plain(usual), kind))
        if len({player.name.casefold() for player in players}) < len(players):
            raise UsageError("two players have the same name")
        options = settings(rules.options, found.get("options", Field({})).value)
        game = rules.new_game(players=players, options=options)
        arrangement = Arrangement(
            title=rules.title,
            names=[player.name for player in players],
            links=[new_token() if player.kind == HUMAN else None for player in players],
            spectators=new_token(),
            language=language,
            window_seconds=seconds,
        )
        return self._store.create(game, arrangement), game

    async def summaries(self) -> Json:
        return [await self._summary(record) for record in reversed([*self._records.values()])]

    async def _summary(self, record: TableFolder) -> Json:
        arrangement, table = record.arrangement, None
        with suppress(CroupierError):
            table = await self._table(record)
        return {
            "name": record.name,
            "title": arrangement.title,
            "state": "broken" if table is None else "over" if table.game.over else "playing",
            "spectators": arrangement.spectators,
            "seats": [
                {"name": name, "link": link, "bot": table is not None and table.is_bot(seat)}
                for seat, (name, link) in enumerate(
                    zip(arrangement.names, arrangement.links, strict=True)
                )
            ],
        }

    def _record(self, name: Field) -> TableFolder:
        if name.text() not in self._records:
            name.refuse("there is no such table")
        return self._records[name.text()]

    async def hand_over(self, request: Field) -> Json:
        found = request.members((), "table", "seat", "bot")
        record = self._record(found["table"])
        seat = found["seat"].number(0, len(record.arrangement.links) - 1)
        if record.arrangement.links[seat] is None:
            found["seat"].refuse("this seat has always been a bot's")
        await (await self._table(record)).hand_over(seat, to_bot=found["bot"].boolean())
        return await self._summary(record)

    async def close_table(self, request: Field) -> Json:
        record = self._record(request.members((), "table")["table"])
        del self._records[record.name]
        self._links = {link: held for link, held in self._links.items() if held[0] is not record}
        if record in self._tables:
            with suppress(CroupierError):
                await (await self._tables.pop(record)).close()
        await asyncio.to_thread(self._store.delete, record)
        return None
