"""The `check` command. It prints plain text or JSON, and loads no terminal library."""

import json
import sys
from collections.abc import Sequence

from attrs import frozen

from ...dsl.diagnostics import Diagnostic, RulesError, printable
from ..errors import DataError
from ..ruleset import Ruleset, load, load_with_scenarios
from ..values import Json
from .translation import read_translation

_FORMAT = 1


@frozen
class Request:
    expansions: Sequence[str] = ()
    strict: bool = False
    as_json: bool = False


@frozen
class _Verdict:
    """`unreadable` says why the file could not be checked at all."""

    file: str
    diagnostics: Sequence[Diagnostic] = ()
    unreadable: str | None = None

    def count(self, severity: str) -> int:
        return sum(diagnostic.severity == severity for diagnostic in self.diagnostics)

    def passes(self, request: Request) -> bool:
        failures = len(self.diagnostics) if request.strict else self.count("error")
        return self.unreadable is None and not failures


def check(files: Sequence[str], request: Request) -> bool:
    """Whether every file passes. One that fails does not stop the others."""
    verdicts = []
    for file in files:
        verdicts.append(verdict := _verdict(file, request))
        if not request.as_json:
            _print(verdict, request)
    passed = all(verdict.passes(request) for verdict in verdicts)
    if request.as_json:
        entries = [_entry(verdict, request) for verdict in verdicts]
        print(json.dumps({"format": _FORMAT, "ok": passed, "files": entries}, indent=2))
    return passed


def _verdict(file: str, request: Request) -> _Verdict:
    try:
        # Scenarios are written for one ruleset, and need not hold once others join it.
        if request.expansions:
            rules = load(file, expansions=request.expansions)
        else:
            rules = load_with_scenarios(file)
        return _Verdict(file, _diagnostics(rules))
    except RulesError as error:
        return _Verdict(file, error.diagnostics)
    except DataError as error:
        return _Verdict(file, unreadable=str(error))


def _diagnostics(rules: Ruleset) -> list[Diagnostic]:
    diagnostics = list(rules.warnings)
    for language in rules.languages:
        for source in rules.translations(language):
            diagnostics += read_translation(source, rules)[1]
    return diagnostics


def _print(verdict: _Verdict, request: Request) -> None:
    if verdict.unreadable is not None:
        sys.stdout.flush()
        print(f"error: {printable(verdict.unreadable)}", file=sys.stderr)
        return
    for diagnostic in verdict.diagnostics:
        print(diagnostic, end="\n\n")
    counts = ((verdict.count(severity), severity) for severity in ("error", "warning"))
    summary = ["ok"] * verdict.passes(request)
    summary += [f"{count} {noun}{'s' * (count != 1)}" for count, noun in counts if count]
    print(f"{printable(verdict.file)}: {', '.join(summary)}")


def _entry(verdict: _Verdict, request: Request) -> Json:
    return {
        "file": verdict.file,
        "ok": verdict.passes(request),
        "unreadable": verdict.unreadable,
        "diagnostics": [_fields(diagnostic) for diagnostic in verdict.diagnostics],
    }


def _fields(diagnostic: Diagnostic) -> Json:
    span = diagnostic.span
    return {
        "file": diagnostic.file,
        "line": span.line,
        "column": span.column,
        "end_line": span.end_line,
        "end_column": span.end_column,
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
    }
