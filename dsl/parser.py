"""Turns a source into declarations, and finds all of its syntax errors in one run."""

from .automaton import RESERVED
from .branches import MOST_ERRORS, Findings
from .build_declarations import Declarations
from .declarations import Declaration
from .diagnostics import Diagnostic
from .recovery import read_file
from .source import Source

__all__ = ["RESERVED", "parse"]


def parse(source: Source) -> tuple[tuple[Declaration, ...], list[Diagnostic]]:
    """Never raises: what cannot be read becomes a `Broken` node and an error."""
    tree, errors = read_file(source)
    findings = Findings()
    declarations = Declarations(findings).file(tree)
    errors = sorted(errors + findings.errors, key=lambda error: (error.line, error.column))
    if len(errors) > MOST_ERRORS:
        message = f"stopped after {MOST_ERRORS} errors"
        errors[MOST_ERRORS:] = [Diagnostic(errors[MOST_ERRORS].span, "too-big", message)]
    return declarations, errors
