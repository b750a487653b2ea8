"""Reading and writing files, with errors that a user can act on."""

import json
import os
import secrets
import shutil
from pathlib import Path

from ...dsl.diagnostics import printable
from .errors import DataError, UsageError
from .notices import Notice, at
from .values import Json

JSON_LIMIT = 16_000_000
_DEPTH_LIMIT = 20
_VALUE_LIMIT = 1_000_000
_CAUSES: dict[type[Exception], Notice] = {
    FileNotFoundError: Notice.NO_FILE,
    PermissionError: Notice.NO_PERMISSION,
    IsADirectoryError: Notice.A_FOLDER,
}


def checked_path(given: object) -> Path:
    text = os.fspath(given) if isinstance(given, str | os.PathLike) else None
    if not isinstance(text, str):
        raise UsageError(f"a file is named by a text or a path, not by {type(given).__name__}")
    if not text:
        raise UsageError("the name of the file is empty")
    return Path(text)


def read_bytes(path: Path, limit: int) -> bytes:
    name = printable(str(path))
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise DataError(at(name, Notice.UNREADABLE(cause=_cause(error)))) from None
    if len(data) > limit:
        raise DataError(at(name, Notice.FILE_TOO_LARGE(limit=f"{limit:,}")))
    return data


def read_text(path: Path, limit: int) -> str:
    data = read_bytes(path, limit)
    try:
        return plain_lines(data.decode("utf-8"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DataError(at(f"{printable(str(path))}:{line}", Notice.NOT_UTF8())) from None


def plain_lines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def write_text(path: Path, text: str) -> None:
    """Replaces the file only once all of the new text is safely beside it."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise DataError(at(path, Notice.UNWRITABLE(cause=Notice.NO_PLAIN_FILE())))
        scratch = target.with_name(f".{secrets.token_hex(8)}.tmp")
        try:
            with scratch.open("x", encoding="utf-8", errors="backslashreplace") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            os.replace(scratch, target)
        finally:
            scratch.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        raise DataError(at(path, Notice.UNWRITABLE(cause=_cause(error)))) from None


def _cause(error: Exception) -> str:
    if type(error) in _CAUSES:
        return _CAUSES[type(error)]()
    return str(getattr(error, "strerror", None) or error).lower()


def read_json(path: Path) -> Json:
    name = printable(str(path))

    def without_repeats(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
        found: dict[str, Json] = {}
        for key, value in pairs:
            if key in found:
                raise DataError(at(name, Notice.KEY_TWICE_IN_OBJECT(key=key[:60])))
            found[key] = value
        return found

    try:
        data: Json = json.loads(read_text(path, JSON_LIMIT), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        cause = (
            "the file is empty" if not error.doc.strip() else error.msg.lower().removesuffix(" at")
        )
        place = f"{name}:{error.lineno}:{error.colno}"
        raise DataError(at(place, Notice.NOT_JSON(cause=cause))) from None
    except RecursionError:
        raise _too_deep(name) from None
    except ValueError:
        raise DataError(f"{name}: a number has too many digits") from None
    _check_extent(name, data)
    return data


def _too_deep(name: str) -> DataError:
    return DataError(f"{name}: the JSON is nested more than {_DEPTH_LIMIT} deep")


def _check_extent(name: str, data: Json) -> None:
    level, values = [data], 0
    for _ in range(_DEPTH_LIMIT):
        holders = [outer for outer in level if isinstance(outer, list | dict)]
        values += sum(map(len, holders))
        if values > _VALUE_LIMIT:
            raise DataError(f"{name}: the JSON has more than {_VALUE_LIMIT:,} values")
        level = [
            inner
            for outer in holders
            for inner in (outer.values() if isinstance(outer, dict) else outer)
        ]
    if level:
        raise _too_deep(name)
