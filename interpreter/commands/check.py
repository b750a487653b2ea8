"""The `check` command. It prints plain text or JSON, and loads no terminal library."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from attrs import frozen

from ...dsl.colour import coloured
from ...dsl.diagnostics import Diagnostic, RulesError, printable
from ..base.errors import DataError
from ..base.values import Json
from ..game.ruleset import Ruleset, book_of, load
from ..presentation.look_file import read_look
from ..presentation.translation import read_translation
from ..scenarios.typos import load_with_scenarios

if TYPE_CHECKING:
    from ..playtest.search import Effort, Report

_FORMAT = 1
_GAPS_SHOWN = 20
_FEW_GAMES = 10


@frozen
class Request:
    expansions: Sequence[str] = ()
    strict: bool = False
    as_json: bool = False
    play: Effort | None = None


@frozen
class _Verdict:
    """`unreadable` says why the file could not be checked at all."""

    file: str
    diagnostics: Sequence[Diagnostic] = ()
    unreadable: str | None = None
    played: Report | None = None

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
        entries: list[Json] = [_entry(verdict, request) for verdict in verdicts]
        print(json.dumps({"format": _FORMAT, "ok": passed, "files": entries}, indent=2))
    elif passed and request.play is None:
        sys.stdout.flush()
        print("Some faults show only in play: add --play to look for them.", file=sys.stderr)
    return passed


def _verdict(file: str, request: Request) -> _Verdict:
    try:
        # Scenarios are written for one ruleset, and need not hold once others join it.
        if request.expansions:
            rules = load(file, expansions=request.expansions)
        else:
            rules = load_with_scenarios(file)
        if request.play is None:
            return _Verdict(file, _diagnostics(rules))
        from ..playtest.search import playtest

        played = playtest(rules, request.play)
        return _Verdict(file, [*_diagnostics(rules), *played.findings], played=played)
    except RulesError as error:
        return _Verdict(file, error.diagnostics)
    except DataError as error:
        return _Verdict(file, unreadable=str(error))


def _diagnostics(rules: Ruleset) -> list[Diagnostic]:
    diagnostics = [*rules.warnings, *read_look(rules)[1]]
    for language in book_of(rules).languages:
        for source in book_of(rules).translations(language):
            diagnostics += read_translation(source, rules)[1]
    return diagnostics


def _print(verdict: _Verdict, request: Request) -> None:
    if verdict.unreadable is not None:
        sys.stdout.flush()
        print(f"error: {printable(verdict.unreadable)}", file=sys.stderr)
        return
    for diagnostic in verdict.diagnostics:
        print(coloured(str(diagnostic), sys.stdout), end="\n\n")
    if verdict.played is not None:
        _print_play(verdict.played)
    counts = ((verdict.count(severity), severity) for severity in ("error", "warning"))
    summary = ["ok"] * verdict.passes(request)
    summary += [f"{count} {noun}{'s' * (count != 1)}" for count, noun in counts if count]
    is_timed = request.play is not None and request.play.games is None
    if (
        is_timed
        and verdict.passes(request)
        and verdict.played
        and verdict.played.games < _FEW_GAMES
    ):
        summary.append("but so few games prove little: give more --seconds")
    print(f"{printable(verdict.file)}: {', '.join(summary)}")


def _print_play(played: Report) -> None:
    for gap in played.gaps[:_GAPS_SHOWN]:
        print(gap)
    if more := len(played.gaps[_GAPS_SHOWN:]):
        print(f"and {more} more lines, which --json lists")
    games = f"{played.games:,} game{'s' * (played.games != 1)}"
    moves = f"{played.moves:,} move{'s' * (played.moves != 1)}"
    unreached = "; more games may reach the lines above" * bool(played.gaps)
    print(f"played {games}, {moves}{unreached}")
    if played.samples.drawn:
        print(printable(str(played.samples)))


def _entry(verdict: _Verdict, request: Request) -> Json:
    entry: dict[str, Json] = {
        "file": verdict.file,
        "ok": verdict.passes(request),
        "unreadable": verdict.unreadable,
        "diagnostics": [_fields(diagnostic) for diagnostic in verdict.diagnostics],
    }
    if verdict.played is not None:
        entry |= _play_fields(verdict.diagnostics, verdict.played)
    return entry


def _play_fields(diagnostics: Sequence[Diagnostic], played: Report) -> dict[str, Json]:
    from ..playtest.findings import Finding

    gaps: list[Json] = [
        {"file": gap.span.source.name, "line": gap.span.line, "message": gap.message}
        for gap in played.gaps
    ]
    return {
        "diagnostics": [
            _fields(each) | ({"scenario": each.scenario} if isinstance(each, Finding) else {})
            for each in diagnostics
        ],
        "play": {
            "games": played.games,
            "moves": played.moves,
            "never_fired": gaps,
            "samples": played.samples.to_dict(),
        },
    }


def _fields(diagnostic: Diagnostic) -> dict[str, Json]:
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
