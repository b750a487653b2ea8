"""The designer's own table under `serve --watch`, which follows the files as they are saved.

It is no room of the lobby: it has no links of its own, and is not kept. Every change, be it of the
rules, the seat or the moment, puts a new `Table` in the place of the last.
"""

import asyncio
import shutil
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path

from attrs import evolve, frozen

from ...dsl.diagnostics import CroupierError
from ..base.document import Field
from ..base.errors import UsageError
from ..base.files import read_text, write_text
from ..base.values import PASS, Json
from ..bots import HUMAN
from ..formats.sources import SOURCE_LIMIT, locate
from ..game.game import Game
from ..game.replay import Replay, replayed
from ..game.ruleset import Ruleset, book_of
from ..game.together import sealed
from ..game.warmth import seat_at_table
from ..game.windows import mover_of, only_pass
from ..presentation.phrasebook import DEFAULT_LANGUAGE
from ..presentation.translation import engine_languages
from ..scenarios.export import exported
from .catalogue import Offer
from .commands import Command
from .drafts import Draft, read_draft, saves
from .seating import dealt
from .store import LONGEST_WINDOW, Arrangement, Seat, TableFolder
from .table import House, Table
from .wording import Refused
from .work import Work

# Who plays the other seats: bots, the designer, who is moved to each in turn, or nobody.
_OTHERS = ("bots", "me", "nobody")
_LONGEST_TITLE = 200
_KEPT = "The last good game stays on the table."


@frozen
class _Sitting:
    """What the designer has chosen."""

    seat: int = 0
    others: str = "bots"
    language: str = DEFAULT_LANGUAGE


class Workbench:
    """`listeners` hear of all that its page shows, and of each change of `table` or `seat`."""

    def __init__(self, offer: Offer, folder: Path, house: House) -> None:
        self.table: Table | None = None
        self.listeners: set[Callable[[], None]] = set()
        self.commands: Mapping[str, Command] = {
            "sit": self._sit,
            "back": self._back,
            "deal": self._deal,
            "scenario": self._save_scenario,
        }
        self._offer, self._folder, self._house = offer, folder, house
        self._path = locate(offer.place)
        self._sitting = _Sitting()
        self._draft: Draft | None = None
        self._errors: list[str] = []
        self._warnings: list[str] = []
        self._news = ""
        self._is_behind = False
        # The game that a save cut short, and where. The next save tries all of it again.
        self._uncut: tuple[Game, int] | None = None
        self._numbers = count(1)
        self._lock = asyncio.Lock()

    @property
    def seat(self) -> int:
        return self._sitting.seat

    async def watch(self, stop: asyncio.Event) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        async for _ in saves(self._path, stop):
            async with self._lock:
                await self._reload()
        await self._clear(self.table)

    def listing(self) -> Json:
        table = self.table
        found: dict[str, Json] = {
            "file": self._path.name,
            "errors": [*self._errors, *(table.reports if table else ())],
            "warnings": [*self._warnings],
            "news": f"{_KEPT * self._is_behind} {self._news}".strip(),
        }
        if table is None:
            return found
        game = table.game
        return found | {
            "table": table.record.name,
            "players": [player.name for player in game.players],
            "counts": [*game.rules.player_counts],
            "seat": self.seat,
            "others": self._sitting.others,
            "language": self._sitting.language,
            "languages": [*_languages(game.rules)],
        }

    # Saves

    async def _reload(self) -> None:
        try:
            draft = await asyncio.to_thread(read_draft, self._path)
            self._errors, self._is_behind = [*map(str, draft.flaws)], False
            if self._draft is None or (draft.is_whole and draft.texts != self._draft.texts):
                await self._take_up(draft.rules)
                self._draft = draft
                self._offer.forget()
                self._warnings = await asyncio.to_thread(lambda: [*map(str, draft.rules.warnings)])
            elif not draft.is_whole:
                self._is_behind, self._news = True, ""
        except (CroupierError, Refused) as error:
            self._errors = [str(error.holes["cause"] if isinstance(error, Refused) else error)]
            self._is_behind, self._news = self.table is not None, ""
        self._changed()

    async def _take_up(self, rules: Ruleset) -> None:
        if self.table is None or len(self.table.game.players) not in rules.player_counts:
            await self._begin(rules, rules.player_counts[0])
            return
        old = self._whole_game(self.table)
        again = await asyncio.to_thread(_replayed, old, rules)
        await self._lay(again.game, _told(again, old))
        self._uncut = (old, again.made) if again.refusal else None

    def _whole_game(self, table: Table) -> Game:
        """That which was cut short, unless the designer has played on since."""
        if self._uncut is None:
            return table.game
        game, cut = self._uncut
        since = table.game.history[cut:]
        played_on = any(who not in table.handed_over and it.action != PASS for who, it in since)
        return table.game if played_on else game

    # The designer's commands

    async def _sit(self, request: Field, language: str) -> Json:
        found = request.members((), "seat", "others", "language")
        async with self._lock:
            game = self._game()
            self._sitting = _Sitting(
                found["seat"].number(0, len(game.players) - 1),
                found["others"].one_of(_OTHERS),
                found["language"].one_of(_languages(game.rules)),
            )
            await self._lay(game, "")
        return None

    async def _back(self, request: Field, language: str) -> Json:
        async with self._lock:
            game, bots = self._game(), self._bots(self._game())
            earlier = await asyncio.to_thread(_before_last_choice, game, bots)
            self._uncut = None
            await self._lay(earlier, "")
        return None

    async def _deal(self, request: Field, language: str) -> Json:
        async with self._lock:
            rules = self._game().rules
            players = request.members((), "players")["players"]
            await self._begin(
                rules, players.number(rules.player_counts[0], rules.player_counts[-1])
            )
        return None

    async def _save_scenario(self, request: Field, language: str) -> Json:
        title = request.members((), "title")["title"]
        if len(title.text()) > _LONGEST_TITLE:
            title.refuse(f"a title has at most {_LONGEST_TITLE} characters")
        path = self._path.with_suffix(".scenarios")
        async with self._lock:
            line = await asyncio.to_thread(_add_scenario, path, self._game(), title.text().strip())
            self._news = f"Saved as a scenario at line {line} of {path.name}."
            self._changed()
        return None

    # The table

    def _game(self) -> Game:
        if self.table is None:
            raise UsageError("there is no game until the rules are mended")
        return self.table.game

    def _bots(self, game: Game) -> set[int]:
        others = {*range(len(game.players))} - {self.seat}
        return others if self._sitting.others == "bots" else set()

    def _arrangement(self, rules: Ruleset, players: int) -> Arrangement:
        spoken = self._sitting.language
        return Arrangement(
            title=rules.title,
            seats=[Seat(name="", kind=HUMAN)] * players,
            spectators="",
            language=spoken if spoken in _languages(rules) else DEFAULT_LANGUAGE,
            window_seconds=LONGEST_WINDOW,
            quick=True,
        )

    async def _begin(self, rules: Ruleset, players: int) -> None:
        arrangement = self._arrangement(rules, players)
        game, _ = await asyncio.to_thread(dealt, rules, {}, arrangement, DEFAULT_LANGUAGE)
        self._uncut = None
        await self._lay(game, "")

    async def _lay(self, game: Game, news: str) -> None:
        """Puts that game on the table."""
        old, arrangement = self.table, self._arrangement(game.rules, len(game.players))
        seat = min(self.seat, len(game.players) - 1)
        self._sitting = evolve(self._sitting, seat=seat, language=arrangement.language)
        journal: list[Json] = [{"seat": it, "bot": True} for it in self._bots(game)]
        wary = old.wary & {*range(len(game.players))} if old else ()
        journal += [{"seat": it, "own": True} for it in wary]
        folder = self._folder / str(next(self._numbers))

        def table() -> Table:
            record = TableFolder.created(folder, game, arrangement, journal)
            return Table(record, game.copy(), self._house, Work(), self._changed)

        self.table, self._news = await asyncio.to_thread(table), news
        self.table.start()
        self._changed()
        await self._clear(old)

    async def _clear(self, table: Table | None) -> None:
        if table is not None:
            await table.close()
            shutil.rmtree(table.record.folder, ignore_errors=True)

    def _changed(self) -> None:
        table = self.table
        if table is not None and self._sitting.others == "me" and not table.awaits(self.seat):
            asked = (seat for seat in table.round.asked if table.awaits(seat))
            self._sitting = evolve(self._sitting, seat=next(asked, self.seat))
        for listener in self.listeners:
            listener()


def _languages(rules: Ruleset) -> list[str]:
    return sorted({*engine_languages(), *book_of(rules).languages})


def _replayed(old: Game, rules: Ruleset) -> Replay:
    """It does not wait for the compiler."""
    seat_at_table(rules.new_game(old.players, seed=old.seed), searching=False)
    return replayed(old, rules, ())


def _told(again: Replay, old: Game) -> str:
    if again.refusal is None:
        return f"Reloaded, and replayed {again.made} move{'s' * (again.made != 1)}."
    seat, move, why = again.refusal
    stop = f"Stopped before {old.players[seat].name}: {move}\n{why}"
    return f"Reloaded, and replayed {again.made} of {again.total} moves. {stop}"


def _before_last_choice(game: Game, bots: set[int]) -> Game:
    """It passes over the moves that the table would make again by itself."""
    history = game.history
    if any(seat not in bots for seat, _ in sealed(game)):
        return game.rewind(len(history))
    for length, (seat, move) in reversed([*enumerate(history)]):
        if seat not in bots:
            earlier = game.rewind(length)
            if not only_pass(earlier) and not (move.action == PASS and mover_of(earlier) == seat):
                return earlier
    raise UsageError("you have no move to take back")


def _add_scenario(path: Path, game: Game, title: str) -> int:
    """The line at which it starts."""
    scenario = exported(game, title)
    before = read_text(path, SOURCE_LIMIT).rstrip() if path.exists() else ""
    before += "\n\n" * bool(before)
    write_text(path, f"{before}{scenario}\n")
    return before.count("\n") + 1
