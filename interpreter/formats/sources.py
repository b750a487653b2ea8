"""Finds the files of a ruleset: those that are named, those they extend, and those beside them."""

import glob
import os
import re
from collections.abc import Mapping
from pathlib import Path
from unicodedata import normalize

from ...dsl.diagnostics import printable
from ...dsl.parser.sheets import SUFFIXES
from ...dsl.source import Source
from ...dsl.tree.checked import Checked
from ..base.errors import DataError, UsageError
from ..base.files import checked_path, read_text
from ..base.notices import Notice, at, hinted

SOURCE_LIMIT = 250_000
BUNDLED = Path(__file__).parents[2] / "rulesets"

_LIBRARIES = BUNDLED / "libraries"
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8})*")


def bundled_paths() -> dict[str, Path]:
    """The games."""
    paths = (path for path in BUNDLED.rglob("*.rules") if path.parent != _LIBRARIES)
    return {path.stem: path for path in sorted(paths, key=lambda path: path.stem)}


def bundled_libraries() -> list[str]:
    return sorted(path.stem for path in _LIBRARIES.glob("*.rules"))


def _all_bundled() -> dict[str, Path]:
    return {path.stem: path for path in BUNDLED.rglob("*.rules")}


def locate(name: str | os.PathLike[str]) -> Path:
    """The file of that path, or else the bundled ruleset of that name."""
    path, known = checked_path(name), bundled_paths()
    if os.path.isfile(path) or path.name != os.fspath(name) or path.suffix:
        return path
    if (plain := path.name.lower().replace("-", "_")) in _all_bundled():
        return _all_bundled()[plain]
    if os.path.isdir(path):
        raise DataError(at(path, Notice.FOLDER_FOR_RULES()))
    listed = Notice.BUNDLED_ARE(names=tuple(known))
    raise DataError(hinted(Notice.NO_RULESET(name=str(path)), path.name, known, listed))


def stem(source: Source) -> str:
    return Path(source.name).stem


def _is_sheet(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def shelved(checked: Checked) -> dict[str, Source]:
    """The rulesets and card sheets, by the names of their files."""
    sheets = {Path(sheet.name).name: sheet for sheet in checked.sheets}
    return {f"{stem(source)}.rules": source for source in checked.sources} | sheets


class Shelf:
    """The sources read so far. A name means one ruleset, whichever file first gave it."""

    def __init__(self) -> None:
        self._sources: dict[str, Source] = {}
        self._sheets: dict[str, Source] = {}
        self._paths: dict[Source, Path] = {}

    def read(self, path: Path) -> Source:
        if path.suffix.lower() == ".xlsx":
            from .workbooks import read_workbook  # which few games need

            return Source(str(path), read_workbook(path, SOURCE_LIMIT))
        return Source(str(path), read_text(path, SOURCE_LIMIT))

    def open(self, path: Path) -> Source:
        source = self.read(path)
        earlier = self._sources.setdefault(path.stem, source)
        if earlier.text != source.text:
            raise UsageError(printable(f"two different rulesets are called `{path.stem}`"))
        self._paths.setdefault(earlier, path)
        return earlier

    def find(self, extending: Source, name: str) -> Source | None:
        """A ruleset by its name, or a card sheet by that of its file."""
        if _is_sheet(name):
            return self._sheet(extending, name)
        if name in self._sources:
            return self._sources[name]
        path = self._beside(extending, f"{name}.rules") or _all_bundled().get(name)
        return None if path is None else self.open(path)

    def _sheet(self, rules: Source, name: str) -> Source | None:
        if (path := self._beside(rules, name)) is None:
            return None
        earlier = self._sheets.get(name)
        if earlier is None or earlier.name != str(path):
            sheet = self.read(path)
            if self._sheets.setdefault(name, sheet).text != sheet.text:
                raise UsageError(printable(f"two different sheets are called `{name}`"))
        return self._sheets[name]

    def scenarios(self, source: Source) -> list[Source]:
        path = self._beside(source, f"{stem(source)}.scenarios")
        return [] if path is None else [self.read(path)]

    def languages(self, source: Source) -> list[str]:
        if source not in self._paths:
            return []
        files = self._paths[source].parent.glob(f"{glob.escape(stem(source))}.*.toml")
        codes = (path.name[len(stem(source)) + 1 : -len(".toml")] for path in files)
        return [code for code in codes if _LANGUAGE.fullmatch(code)]

    def companion(self, source: Source, code: str) -> Source | None:
        """The file `name.code.toml` beside a ruleset."""
        path = self._beside(source, f"{stem(source)}.{code}.toml")
        return None if path is None else self.read(path)

    def _beside(self, source: Source, name: str) -> Path | None:
        """A plain file in the same folder: a link that leads elsewhere is not followed."""
        if source not in self._paths or Path(name).name != name:
            return None
        folder = self._paths[source].parent
        path = folder / name
        return path if os.path.isfile(path) and path.resolve().parent == folder.resolve() else None


class SavedShelf(Shelf):
    """The files of a save, or those sent to another process, by name. It reads no others."""

    def __init__(self, files: Mapping[str, Source]) -> None:
        super().__init__()
        self._files = {normalize("NFC", name): source for name, source in files.items()}

    def named(self, name: str) -> Source | None:
        return self._files.get(normalize("NFC", f"{name}.rules"))

    def find(self, extending: Source, name: str) -> Source | None:
        return self._files.get(normalize("NFC", name)) if _is_sheet(name) else self.named(name)

    def languages(self, source: Source) -> list[str]:
        pattern = re.compile(rf"{re.escape(stem(source))}\.({_LANGUAGE.pattern})\.toml")
        return [found[1] for name in self._files if (found := pattern.fullmatch(name))]

    def companion(self, source: Source, code: str) -> Source | None:
        return self._files.get(f"{stem(source)}.{code}.toml")
