"""Tables on disk: how each began, and a journal that every change reaches before anybody hears.

A journal grows by whole lines. A last line that a crash has cut short was never confirmed.
A new table's journal is empty, so the file `started` tells it from one that has lost its lines.
"""

import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from attrs import asdict, field, frozen
from filelock import BaseFileLock, FileLock, Timeout

from ...dsl.diagnostics import printable
from ..base.document import Field
from ..base.errors import DataError
from ..base.files import read_json, write_text
from ..base.records import structured
from ..base.values import Json
from ..bots import HUMAN
from ..game.game import Game

LONGEST_WINDOW = 600

_MARGIN = 100


def new_token() -> str:
    return secrets.token_urlsafe(18)


def _link(field: Field) -> str:
    if not re.fullmatch(r"[\w-]+", field.text(), re.ASCII):
        field.refuse("a link is made of letters, digits, - and _")
    return field.text()


def _link_if_any(field: Field) -> str | None:
    return None if field.value is None else _link(field)


def _seconds(field: Field) -> int:
    return field.number(1, LONGEST_WINDOW)


@frozen(kw_only=True)
class _Host:
    """`host.json`: the link of the host's page."""

    format: int = 1
    link: Annotated[str, _link]


@frozen(kw_only=True)
class Seat:
    """A bot's has no link. One that is not `taken` can be had through an invitation, and has no
    name unless the host gave it one. From the `host`'s own, the game can be started."""

    name: str
    kind: str
    link: Annotated[str | None, _link_if_any] = None
    taken: bool = True
    host: bool = False


@frozen(kw_only=True)
class Arrangement:
    """`table.json`: what the host chose. While it is `waiting`, the game has not been dealt.

    It has the links of the table that it `follows`. `fewest` players, `game`, `expansions` and
    `options` are only for the host's page.
    """

    format: int = 2
    title: str
    seats: Sequence[Seat]
    spectators: Annotated[str, _link]
    invitation: Annotated[str | None, _link_if_any] = None
    language: str
    window_seconds: Annotated[int, _seconds]
    quick: bool = False
    waiting: bool = False
    follows: str = ""
    fewest: int = 1
    game: str = ""
    expansions: Sequence[str] = ()
    options: Mapping[str, str] = field(factory=dict)


@frozen(kw_only=True)
class _FirstArrangement:
    """`table.json` in format 1. Only the game knows what kind of bot a seat has."""

    format: int
    title: str
    names: Sequence[str]
    links: Sequence[Annotated[str | None, _link_if_any]]
    spectators: Annotated[str, _link]
    language: str
    window_seconds: Annotated[int, _seconds]

    def migrated(self) -> Arrangement:
        return Arrangement(
            title=self.title,
            seats=[
                Seat(name=name, kind="bot" if link is None else HUMAN, link=link)
                for name, link in zip(self.names, self.links, strict=True)
            ],
            spectators=self.spectators,
            language=self.language,
            window_seconds=self.window_seconds,
        )


class TableFolder:
    """The folder of one table."""

    def __init__(self, folder: Path, arrangement: Arrangement) -> None:
        self.folder = folder
        self.arrangement = arrangement

    @classmethod
    def created(
        cls, folder: Path, game: Game, arrangement: Arrangement, journal: Sequence[Json]
    ) -> "TableFolder":
        """`table.json` comes last, so a table that a crash cuts short does not exist."""
        record = cls(folder, arrangement)
        try:
            folder.mkdir(parents=True)
        except OSError as error:
            raise DataError(printable(f"{folder}: cannot be made: {error.strerror}")) from None
        game.save(record.start)
        write_text(folder / "journal.jsonl", "".join(f"{json.dumps(it)}\n" for it in journal))
        record.rearrange(arrangement)
        return record

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def start(self) -> Path:
        return self.folder / "start.json"

    def rearrange(self, arrangement: Arrangement) -> None:
        write_text(self.folder / "table.json", json.dumps(asdict(arrangement)))
        self.arrangement = arrangement

    def entries(self) -> Iterator[Field]:
        path = self.folder / "journal.jsonl"
        try:
            whole, end, torn = path.read_bytes().rpartition(b"\n")
            if whole.strip():
                self._mark_started()
            elif (self.folder / "started").exists():
                raise DataError(printable(f"{path}: its moves are gone, though play had started"))
            if torn:
                os.truncate(path, len(whole + end))
        except OSError as error:
            raise DataError(printable(f"{path}: cannot be read: {error.strerror}")) from None
        for number, line in enumerate(whole.splitlines(), 1):
            try:
                if line.strip():
                    yield Field(json.loads(line), file=f"{path}:{number}")
            except (ValueError, RecursionError):
                raise DataError(printable(f"{path}:{number}: not valid JSON")) from None

    def append(self, entry: Json) -> None:
        line = json.dumps(entry).encode() + b"\n"
        try:
            with (self.folder / "journal.jsonl").open("r+b", buffering=0) as journal:
                end = journal.seek(0, os.SEEK_END)
                try:
                    if journal.write(line) != len(line):
                        raise OSError("the disk is full")
                    os.fsync(journal.fileno())
                except OSError:
                    journal.truncate(end)
                    raise
        except OSError as error:
            raise DataError(printable(f"{self.folder}: cannot be written: {error}")) from None
        self._mark_started()

    def _mark_started(self) -> None:
        """Only after a line is on disk, and so a failure here must not undo that change."""
        with suppress(OSError):
            (self.folder / "started").touch()


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder = folder.absolute()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise DataError(printable(f"{folder}: cannot be made: {error.strerror}")) from None
        self._claim = _claimed(folder)
        path = folder / "host.json"
        if not path.exists():
            write_text(folder / "count", "0")
            write_text(path, json.dumps(asdict(_Host(link=new_token()))))
        self.host_token = structured(_versioned(path, 1)[0], _Host).link

    def release(self) -> None:
        self._claim.release()

    def folders(self) -> list[Path]:
        found = (path.parent for path in self.folder.glob("*/table.json"))
        return sorted((path for path in found if path.name.isdecimal()), key=lambda p: int(p.name))

    def _next_number(self) -> int:
        """No table has ever had it, so a page that is out of date cannot mean the wrong one."""
        taken = [int(path.name) for path in self.folder.iterdir() if path.name.isdecimal()]
        last = max(taken, default=0)
        try:
            last = max(last, int((self.folder / "count").read_text()))
        except (OSError, ValueError):
            # The first release kept no count, and some numbers past the last may have been used.
            last = last + _MARGIN
        write_text(self.folder / "count", str(last + 1))
        return last + 1

    def create(self, game: Game, arrangement: Arrangement, journal: Sequence[Json]) -> TableFolder:
        folder = self.folder / str(self._next_number())
        return TableFolder.created(folder, game, arrangement, journal)

    def open(self, folder: Path) -> TableFolder:
        whole, version = _versioned(folder / "table.json", 2)
        if version == 2:
            return TableFolder(folder, structured(whole, Arrangement))
        first = structured(whole, _FirstArrangement)
        if len(first.names) != len(first.links):
            whole.members(None)["links"].refuse("there must be one for each name")
        return TableFolder(folder, first.migrated())

    def delete(self, name: str) -> None:
        """`table.json` goes first, so a crash leaves no half of a table."""
        folder = self.folder / name
        try:
            (folder / "table.json").unlink(missing_ok=True)
        except OSError as error:
            raise DataError(printable(f"{folder}: cannot be deleted: {error.strerror}")) from None
        shutil.rmtree(folder, ignore_errors=True)


def _claimed(folder: Path) -> BaseFileLock:
    """The system's own lock, which ends with its process however that stops."""
    claim = FileLock(folder / "lock", timeout=0, thread_local=False)
    try:
        claim.acquire()
    except Timeout:
        cause = f"{folder}: another server is using it; stop that, or give another --tables"
        raise DataError(printable(cause)) from None
    except OSError as error:
        raise DataError(printable(f"{claim.lock_file}: cannot be locked: {error}")) from None
    return claim


def _versioned(path: Path, latest: int) -> tuple[Field, int]:
    whole = Field(read_json(path), file=str(path))
    if not 1 <= (version := whole.members(None, "format")["format"]).number() <= latest:
        version.refuse(f"this version of Croupier reads no format past {latest}")
    return whole, version.number()
