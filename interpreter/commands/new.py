"""The `new` command: a small working game to start from."""

import os
import re
import shlex
from pathlib import Path
from string import Template
from unicodedata import normalize

from ...dsl.diagnostics import printable
from ..base.errors import DataError, UsageError
from ..base.files import read_text, write_text
from ..formats.sources import SOURCE_LIMIT

_TEMPLATES = Path(__file__).parent / "template"
_ENDINGS = (".rules", ".scenarios")
_NAME = re.compile(r"\w[\w-]{0,59}")
_NEXT = {
    "play": "plays it; add --debug to see everything",
    "check": "finds the errors, after each edit",
    "test": "runs the scenarios",
}


def new(typed: str) -> None:
    folder, name = os.path.split(typed.strip().removesuffix(".rules"))
    name = normalize("NFC", name)
    if not _NAME.fullmatch(name) or not any(map(str.isalnum, name)):
        raise UsageError(
            f"`{typed[:80]}` cannot name a game: use up to 60 letters, digits, `_` and `-`, "
            "as in `my_game`"
        )
    if not os.path.isdir(folder or "."):
        raise UsageError(f"there is no folder {folder}")
    rules, scenarios = paths = [Path(folder, name + ending) for ending in _ENDINGS]
    for path in filter(os.path.lexists, paths):
        raise DataError(f"{path} exists already, so nothing was written; choose another name")
    title = " ".join(word[0].upper() + word[1:] for word in re.findall(r"[^_-]+", name))
    for path in paths:
        template = Template(read_text(_TEMPLATES / f"new{path.suffix}", SOURCE_LIMIT))
        write_text(path, template.substitute(title=title))
    print(printable(f"Wrote {rules} and {scenarios}. Next:"))
    for command, purpose in _NEXT.items():
        print(printable(f"  croupier {command:<5} {shlex.quote(str(rules))}  # {purpose}"))
