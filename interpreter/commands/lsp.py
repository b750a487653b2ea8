"""The `lsp` command: it finds and judges files for the language server, just as `check` does."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from ...dsl.diagnostics import CroupierError, Diagnostic, RulesError
from ...dsl.lsp.documents import Document
from ...dsl.parser import parse
from ...dsl.source import Source, Span
from ..base.errors import DataError, UsageError
from ..base.files import plain_lines
from ..formats.sources import SOURCE_LIMIT, Shelf, bundled_libraries
from ..game.ruleset import assemble
from ..scenarios import check_words


def serve() -> None:
    if find_spec("pygls") is None:
        raise UsageError("the language server needs pygls: pip install 'pygls>=3'")
    from ...dsl.lsp import protocol

    if not protocol.serve(open_document):
        raise CroupierError("the editor sent `exit` with no `shutdown` before it")


class _OpenShelf(Shelf):
    """Reads a file that is open in the editor from there."""

    def __init__(self, texts: Mapping[Path, str]) -> None:
        super().__init__()
        self._texts = {os.path.realpath(path): text for path, text in texts.items()}
        self._open = list(texts)

    def read(self, path: Path) -> Source:
        text = self._texts.get(os.path.realpath(path))
        if text is None:
            return super().read(path)
        if len(text.encode(errors="replace")) > SOURCE_LIMIT:
            raise DataError(f"{path}: the file is larger than the limit of {SOURCE_LIMIT:,} bytes")
        return Source(str(path), plain_lines(text))

    def _beside(self, source: Source, name: str) -> Path | None:
        """An open file need not have been saved. Any is beside a buffer that has no folder."""
        folder = Path(source.name).parent
        for path in self._open:
            if path.name == name and (
                not folder.is_absolute()
                or os.path.realpath(path.parent) == os.path.realpath(folder) == _real_folder(path)
            ):
                return path
        return super()._beside(source, name)

    def find_readable(self, extending: Source, name: str) -> Source | None:
        try:
            return self.find(extending, name)
        except DataError:
            return None


def _real_folder(path: Path) -> str:
    return os.path.dirname(os.path.realpath(path))


def open_document(path: Path, texts: Mapping[Path, str]) -> Document:
    shelf = _OpenShelf(texts)
    source, rules = Source(str(path), ""), None
    try:
        if path.suffix == ".scenarios":
            source = shelf.read(path)
            rules = shelf.open(path.with_suffix(".rules"))
        else:
            source = shelf.open(path)
    except DataError as error:
        found = [_unreadable(source, error), *parse(source)[1]]
        return Document(source, None, shelf.find_readable, lambda: found)
    diagnose = partial(_diagnose, source, rules, shelf)
    return Document(source, rules, shelf.find_readable, diagnose, bundled_libraries)


def _diagnose(source: Source, rules: Source | None, shelf: Shelf) -> Sequence[Diagnostic]:
    try:
        ruleset = assemble([rules], shelf, [source]) if rules else assemble([source], shelf)
        check_words(ruleset)
    except RulesError as error:
        return error.diagnostics
    except DataError as error:
        return [_unreadable(source, error)]
    return ruleset.warnings


def _unreadable(source: Source, error: DataError) -> Diagnostic:
    return Diagnostic(Span(source, 1, 1, 1, len(source.lines[0]) + 1), "unreadable", str(error))
