"""What is legal in a checked ruleset, but most likely a mistake.

A false alarm is worse than a miss, so each check stays silent wherever it cannot be sure.
"""

import re
from itertools import chain

from ..checker.findings import MOST_DIAGNOSTICS
from ..diagnostics import Diagnostic
from ..source import Source
from ..tree.checked import Checked
from . import cards, clashes, flow, secrets, unused
from .call_graph import CallGraph

__all__ = ["warnings"]

_COMMENT = re.compile(r'((?:[^"#]|"(?:[^"\\]|\\.)*+")*+)#(.*)')
_ALLOW = re.compile(r"\ballow *:([\w\-,\s]*)", re.IGNORECASE)


def warnings(checked: Checked) -> tuple[Diagnostic, ...]:
    """All that no `# allow:` comment covers, in the order of files and lines."""
    graph = CallGraph(checked)
    checks = (unused, cards, flow, clashes, secrets)
    found = chain(checked.warnings, *(check.warnings(graph) for check in checks))
    allowed = {source: _allowances(source) for source in checked.sources}
    shown = dict.fromkeys(
        warning
        for warning in found
        if warning.code not in allowed.get(warning.span.source, {}).get(warning.line, ())
    )
    return tuple(sorted(shown, key=lambda w: (w.file, w.line, w.column))[:MOST_DIAGNOSTICS])


def _allowances(source: Source) -> dict[int, set[str]]:
    """The codes allowed on each line. A comment that stands alone lasts until a blank line."""
    allowed = {}
    lasting: set[str] = set()
    for number, line in enumerate(source.lines, 1):
        allowed[number] = lasting = lasting if line.strip() else set()
        if (comment := _COMMENT.match(line)) and (allow := _ALLOW.search(comment[2])):
            codes = set(allow[1].lower().replace(",", " ").split())
            if comment[1].strip():
                allowed[number] = lasting | codes
            else:
                lasting = lasting | codes
    return allowed
