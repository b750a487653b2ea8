"""The `fmt` command."""

import sys
from collections.abc import Sequence

from ...dsl.colour import coloured
from ...dsl.diagnostics import RulesError, printable
from ...dsl.formatter import formatted
from ...dsl.source import Source
from ..base.errors import DataError
from ..base.files import checked_path, read_text, write_text
from ..formats.sources import SOURCE_LIMIT


def format_files(files: Sequence[str], *, only_check: bool) -> bool:
    """Whether every file has the layout by the end. One that fails does not stop the others."""
    passed = True
    for file in files:
        try:
            passed &= _format(file, only_check)
        except RulesError as error:
            print(coloured(str(error), sys.stdout), end="\n\n")
            print(f"{printable(file)}: left as it is")
            passed = False
        except DataError as error:
            sys.stdout.flush()
            print(f"error: {printable(str(error))}", file=sys.stderr)
            passed = False
    return passed


def _format(file: str, only_check: bool) -> bool:
    path = checked_path(file)
    source = Source(file, read_text(path, SOURCE_LIMIT))
    text = formatted(source)
    if text == source.text:
        return True
    if len(text.encode()) > SOURCE_LIMIT:
        raise DataError(
            f"{file}: the layout would take it past the limit of {SOURCE_LIMIT:,} bytes"
        )
    if only_check:
        pairs = enumerate(zip(source.lines, text.split("\n"), strict=False), 1)
        last = min(len(source.lines), text.count("\n") + 1)
        line = next((number for number, (old, new) in pairs if old != new), last)
        print(f"{printable(file)}:{line}: `croupier fmt` would change this file")
        return False
    write_text(path, text)
    print(f"{printable(file)}: formatted")
    return True
