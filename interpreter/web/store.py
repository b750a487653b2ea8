"""Tables on disk: how each began, and a journal that every change reaches before anybody hears.

A journal grows by whole lines. A last line that a crash has cut short was never confirmed.
A new table's journal is empty, so the file `started` tells it from one that has lost its lines.
"""

import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, TypeVar

from attrs import asdict, frozen
from filelock import BaseFileLock, FileLock, Timeout

from ...dsl.diagnostics import printable
from ..base.document import Field
from ..base.errors import DataError
from ..base.files import read_json, write_text
from ..base.records import structured
from ..base.values import Json
from ..game.game import Game
from ..game.loader import resume

FORMAT = 1
LONGEST_WINDOW = 600

_Stored = TypeVar("_Stored")


def new_token() -> str:
    return secrets.token_urlsafe(18)


def _link(field: Field) -> str:
    if not re.fullmatch(r"[\w-]+", field.text(), re.ASCII):
        field.refuse("a link is made of letters, digits, - and _")
    return field.text()


@frozen(kw_only=True)
class _Host:
    """`host.json`: the link of the host's page."""

    format: int = FORMAT
    link: Annotated[str, _link]


@frozen(kw_only=True)
class Arrangement:
    """`table.json`: what the host chose beyond the game itself. A bot's seat has no link."""

    format: int = FORMAT
    title: str
    names: Sequence[str]
    links: Sequence[Annotated[str | None, lambda it: None if it.value is None else _link(it)]]
    spectators: Annotated[str, _link]
    language: str
    window_seconds: Annotated[int, lambda it: it.number(1, LONGEST_WINDOW)]


class TableFolder:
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
        self.folder = folder
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise DataError(printable(f"{folder}: cannot be made: {error.strerror}")) from None
        self._claim = _claimed(folder)
        path = folder / "host.json"
        if not path.exists():
            write_text(path, json.dumps(asdict(_Host(link=new_token()))))
        self.host_token = _read(path, _Host).link

    def folders(self) -> list[Path]:
        found = (path.parent for path in self.folder.glob("*/table.json"))
        return sorted((path for path in found if path.name.isdecimal()), key=lambda p: int(p.name))

    def create(self, game: Game, arrangement: Arrangement) -> TableFolder:
        """`table.json` comes last, so a table that a crash cuts short does not exist."""
        taken = (int(path.name) for path in self.folder.iterdir() if path.name.isdecimal())
        folder = self.folder / str(max(taken, default=0) + 1)
        try:
            folder.mkdir()
        except OSError as error:
            raise DataError(printable(f"{folder}: cannot be made: {error.strerror}")) from None
        game.save(folder / "start.json")
        write_text(folder / "journal.jsonl", "")
        write_text(folder / "table.json", json.dumps(asdict(arrangement)))
        return TableFolder(folder, arrangement)

    def open(self, folder: Path) -> TableFolder:
        arrangement = _read(path := folder / "table.json", Arrangement)
        if len(arrangement.names) != len(arrangement.links):
            Field(None, ("links",), str(path)).refuse("there must be one for each name")
        return TableFolder(folder, arrangement)

    def delete(self, record: TableFolder) -> None:
        """`table.json` goes first, so a crash leaves no half of a table."""
        try:
            (record.folder / "table.json").unlink(missing_ok=True)
        except OSError as error:
            cause = f"{record.folder}: cannot be deleted: {error.strerror}"
            raise DataError(printable(cause)) from None
        shutil.rmtree(record.folder, ignore_errors=True)


def _claimed(folder: Path) -> BaseFileLock:
    """The system's own lock, which ends with its process however that stops."""
    claim = FileLock(folder / "lock", timeout=0)
    try:
        claim.acquire()
    except Timeout:
        cause = f"{folder}: another server is using it; stop that, or give another --tables"
        raise DataError(printable(cause)) from None
    except OSError as error:
        raise DataError(printable(f"{claim.lock_file}: cannot be locked: {error}")) from None
    return claim


def _read(path: Path, shape: type[_Stored]) -> _Stored:
    whole = Field(read_json(path), file=str(path))
    if (version := whole.members(None, "format")["format"]).number() != FORMAT:
        version.refuse(f"this version of Croupier reads format {FORMAT} only")
    return structured(whole, shape)
