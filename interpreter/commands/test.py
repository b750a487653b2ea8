"""The `test` command. It prints plain text, and loads no terminal library."""

import sys
from collections.abc import Sequence

from ...dsl.colour import coloured
from ...dsl.diagnostics import RulesError, printable
from ...dsl.tree.declarations import Scenario
from ..base.errors import DataError, UsageError
from ..base.text import caseless
from ..game.ruleset import Ruleset, book_of
from ..scenarios import Coverage, run_scenarios
from ..scenarios.typos import load_with_scenarios


def test(files: Sequence[str], words: str = "", *, coverage: bool = False) -> bool:
    """Runs the scenarios that have `words` in their title."""
    wanted, passed, chosen = caseless(" ".join(words.split())), True, 0
    # A file that fails does not stop the others.
    for file in files:
        try:
            rules = load_with_scenarios(file)
            own = [it for it in book_of(rules).checked.scenarios if wanted in caseless(it.title)]
            chosen += len(own)
            passed &= _test(printable(file), rules, own, coverage)
        except RulesError as error:
            print(coloured(str(error), sys.stdout), end="\n\n")
            print(f"{printable(file)}: {_counted(len(error.diagnostics), 'error')}")
            passed = False
        except DataError as error:
            sys.stdout.flush()
            print(f"error: {printable(str(error))}", file=sys.stderr)
            passed = False
    if passed and words and not chosen:
        raise UsageError(printable(f"no scenario has `{words}` in its title"))
    return passed


def _test(file: str, rules: Ruleset, scenarios: Sequence[Scenario], covering: bool) -> bool:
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
