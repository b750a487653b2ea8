"""Where a session writes its game, without ever replacing a file that is not its own."""

import json
import os
import re
import shlex
from itertools import count
from pathlib import Path

from ...dsl.diagnostics import CroupierError
from ..base.errors import DataError, UsageError
from ..base.files import read_json, write_text
from ..base.notices import Notice
from ..formats.positions import is_position
from ..game.game import Game
from ..game.loader import resume
from ..presentation.phrasebook import DEFAULT_LANGUAGE
from .seats import Request


class Autosave:
    def __init__(self, request: Request, name: str) -> None:
        self._request = request
        self._name = name
        self.asked_for = request.save
        self._file = request.save or self._loaded_default()
        if request.save is not None:
            _check_target(request.save)

    def save(self, game: Game, typed: str = "") -> Path:
        """Save to the file that a player has typed, or else to the session's own."""
        if typed:
            path = _typed_path(typed)
            if path != self._file and os.path.lexists(path) and not _is_save(path):
                raise DataError(Notice.KEEPS_OTHER_FILE(path=str(path)))
        else:
            path = self._file or self._free_name()
        game.save(path)
        if not self.asked_for:
            self._file = path
        return path

    def write_position(self, game: Game, typed: str = "") -> Path:
        """Write the position of a game at the start of a turn, to a typed file or a new one."""
        path = _typed_path(typed) if typed else self._free_name("position")
        if os.path.lexists(path) and not _is_position(path):
            raise DataError(Notice.KEEPS_NO_POSITION(path=str(path)))
        write_text(path, json.dumps(game.position(), ensure_ascii=False, indent=1) + "\n")
        return path

    def rescue(self, game: Game) -> Path:
        """Save under a new name, after the session's own file has failed."""
        path = self._free_name()
        game.save(path)
        return path

    def resume_command(self, path: Path) -> str:
        request = self._request
        words = ["croupier", "play", request.rules]
        for expansion in request.expansions:
            words += ["--with", expansion]
        words += ["--load", str(path)]
        if path == request.save:
            words += ["--save", str(path)]
        for entry in request.bots.entries:
            words += ["--bot", entry]
        if request.language != DEFAULT_LANGUAGE:
            words += ["--lang", request.language]
        return shlex.join(words)

    def _loaded_default(self) -> Path | None:
        """A game that was resumed from a name of our choosing goes back there."""
        loaded = self._request.load
        if loaded is None or loaded.absolute().parent != Path.cwd():
            return None
        ours = re.fullmatch(rf"{re.escape(self._name)}(-\d+)?\.save\.json", loaded.name)
        return loaded if ours and _is_save(loaded) else None

    def _free_name(self, kind: str = "save") -> Path:
        names = (f"{self._name}{f'-{n}' if n > 1 else ''}.{kind}.json" for n in count(1))
        return Path(next(name for name in names if not os.path.lexists(name)))


def _check_target(path: Path) -> None:
    """Better to hear of it now than after an evening's play."""
    if os.path.isdir(path):
        raise UsageError(Notice.SAVE_TO_FOLDER(path=str(path)))
    if not os.path.isdir(path.parent):
        raise UsageError(Notice.NO_FOLDER(path=str(path.parent)))


def _typed_path(typed: str) -> Path:
    return Path(os.path.expanduser(typed.strip("\"'")))


def _is_position(path: Path) -> bool:
    try:
        return os.path.isfile(path) and is_position(read_json(path))
    except DataError:
        return False


def _is_save(path: Path) -> bool:
    try:
        resume(path)
    except CroupierError:
        return False
    return True
