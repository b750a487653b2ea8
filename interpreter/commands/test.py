"""The `test` command. It prints plain text, and loads no terminal library."""

import sys
from collections.abc import Callable, Sequence

from ...dsl.colour import coloured
from ...dsl.diagnostics import Diagnostic, RulesError, printable
from ...dsl.tree.declarations import Scenario
from ..base.errors import DataError, UsageError
from ..base.text import caseless
from ..game.ruleset import Ruleset, book_of
from ..scenarios.typos import load_with_scenarios


def test(files: Sequence[str], words: str = "", *, coverage: bool = False) -> bool:
    """Runs the scenarios that have `words` in their title."""
    chosen: list[Scenario] = []

    def passes(file: str, rules: Ruleset) -> bool:
        wanted = caseless(" ".join(words.split()))
        own = [each for each in book_of(rules).checked.scenarios if wanted in caseless(each.title)]
        chosen.extend(own)
        return _test(file, rules, own, coverage)

    passed = _each(files, passes)
    if passed and words and not chosen:
        raise UsageError(printable(f"no scenario has `{words}` in its title"))
    return passed


def _each(files: Sequence[str], passes: Callable[[str, Ruleset], bool]) -> bool:
    """Whether every file passes. One that fails does not stop the others."""
    passed = True
    for file in files:
        try:
            passed &= passes(printable(file), load_with_scenarios(file))
        except RulesError as error:
            passed &= _report(printable(file), error.diagnostics)
        except DataError as error:
            sys.stdout.flush()
            print(f"error: {printable(str(error))}", file=sys.stderr)
            passed = False
    return passed


def _report(file: str, diagnostics: Sequence[Diagnostic]) -> bool:
    for diagnostic in diagnostics:
        print(coloured(str(diagnostic), sys.stdout), end="\n\n")
    print(f"{file}: {_counted(len(diagnostics), 'error')}")
    return False


def _test(file: str, rules: Ruleset, scenarios: Sequence[Scenario], covering: bool) -> bool:
    from ..scenarios import Coverage, run_scenarios

    passed = failed = 0
    coverage = Coverage(rules) if covering else None
    for outcome in run_scenarios(rules, scenarios, coverage):
        if outcome.failure is None:
            passed += 1
        else:
            failed += 1
            print(f"FAILED {printable(outcome.title)}\n{outcome.failure}\n")
    summary = f"{_counted(passed, 'scenario')} passed" if passed or failed else "no scenarios"
    summary += f", {failed} failed" * bool(failed)
    if left_out := len(book_of(rules).checked.scenarios) - len(scenarios):
        summary = f"{summary if scenarios else 'none run'}, {left_out} left out"
    if coverage is not None:
        gaps, lines = coverage.gaps(), coverage.lines()
        for gap in gaps:
            print(gap)
        summary += f"; {lines - len(gaps)} of {_counted(lines, 'rule line')} covered"
    print(f"{file}: {summary}")
    return not failed


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
