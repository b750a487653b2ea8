"""Colour for reports at a terminal. Pygments is loaded only if there is one."""

import os
import re
from typing import TextIO


def coloured(report: str, stream: TextIO) -> str:
    """`report` with the lines of its excerpts in colour, if `stream` is a terminal."""
    if not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return report
    from .highlighter import for_terminal

    return re.sub(r"(?m)^(\d+ \| )(.*)", lambda row: row[1] + for_terminal(row[2]), report)
