"""Tables on disk: how each began, and a journal that every change reaches before anybody hears.

A journal grows by whole lines. A last line that a crash has cut short was never confirmed.
A new table's journal is empty, so the file `started` tells it from one that has lost its lines.
"""

import json
import os
import re
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from attrs import asdict, frozen

from ...dsl.diagnostics import printable
from ..base.document import Field
from ..base.errors import DataError
from ..base.files import read_json, write_text
from ..base.values import Json
from ..game.game import Game
from ..game.loader import resume

FORMAT = 1
LONGEST_WINDOW = 600


def new_token() -> str:
    return secrets.token_urlsafe(18)


@frozen
class Arrangement:
    """What the host chose beyond the game itself. A bot's seat has no link."""

    title: str
    names: list[str]
    links: list[str | None]
    spectators: str
    language: str
    window_seconds: int


class Record:
    """The folder of one table."""

    def __init__(self, folder: Path, arrangement: Arrangement) -> None:
        self.folder = folder
        self.arrangement = arrangement

    @property
    def name(self) -> str:
        return self.folder.name

    def first_game(self) -> Game:
        return resume(self.folder / "start.json")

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
                    yield Field(f"{path}:{number}", json.loads(line))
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
        self.folder = folder
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise DataError(printable(f"{folder}: cannot be made: {error.strerror}")) from None
        self._claim = _claimed(folder)
        path = folder / "host.json"
        if not path.exists():
            write_text(path, json.dumps({"format": FORMAT, "link": new_token()}))
        self.host_token = _link(_members(path, "link")["link"])

    def folders(self) -> list[Path]:
        found = (path.parent for path in self.folder.glob("*/table.json"))
        return sorted((path for path in found if path.name.isdecimal()), key=lambda p: int(p.name))

    def create(self, game: Game, arrangement: Arrangement) -> Record:
        """`table.json` comes last, so a table that a crash cuts short does not exist."""
        taken = (int(path.name) for path in self.folder.iterdir() if path.name.isdecimal())
        folder = self.folder / str(max(taken, default=0) + 1)
        try:
            folder.mkdir()
        except OSError as error:
            raise DataError(printable(f"{folder}: cannot be made: {error.strerror}")) from None
        game.save(folder / "start.json")
        write_text(folder / "journal.jsonl", "")
        write_text(folder / "table.json", json.dumps({"format": FORMAT, **asdict(arrangement)}))
        return Record(folder, arrangement)

    def open(self, folder: Path) -> Record:
        keys = "title", "names", "links", "spectators", "language", "window_seconds"
        found = _members(folder / "table.json", *keys)
        arrangement = Arrangement(
            found["title"].text(),
            [name.text() for name in found["names"].items()],
            [None if link.value is None else _link(link) for link in found["links"].items()],
            _link(found["spectators"]),
            found["language"].text(),
            found["window_seconds"].number(1, LONGEST_WINDOW),
        )
        if len(arrangement.names) != len(arrangement.links):
            found["links"].refuse("there must be one for each name")
        return Record(folder, arrangement)

    def delete(self, record: Record) -> None:
        """`table.json` goes first, so a crash leaves no half of a table."""
        try:
            (record.folder / "table.json").unlink(missing_ok=True)
        except OSError as error:
            cause = f"{record.folder}: cannot be deleted: {error.strerror}"
            raise DataError(printable(cause)) from None
        shutil.rmtree(record.folder, ignore_errors=True)


def _claimed(folder: Path) -> sqlite3.Connection:
    """SQLite has the standard library's one portable file lock, which ends with its process."""
    path = folder / "lock"
    try:
        claim = sqlite3.connect(path, timeout=0, isolation_level=None)
        claim.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            cause = f"{folder}: another server is using it; stop that, or give another --tables"
            raise DataError(printable(cause)) from None
        raise DataError(printable(f"{path}: cannot be locked: {error}")) from None
    return claim


def _link(field: Field) -> str:
    if not re.fullmatch(r"[\w-]+", field.text(), re.ASCII):
        field.refuse("a link is made of letters, digits, - and _")
    return field.text()


def _members(path: Path, *keys: str) -> dict[str, Field]:
    found = Field(str(path), read_json(path)).members((), "format", *keys)
    if found["format"].number() != FORMAT:
        found["format"].refuse(f"this version of Croupier reads format {FORMAT} only")
    return found
