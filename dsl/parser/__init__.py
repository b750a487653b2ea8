"""Turns a source into declarations, and finds all of its syntax errors in one run."""

from ..diagnostics import Diagnostic
from ..source import Source
from ..tree.declarations import Declaration
from .declarations import Declarations
from .keywords import RESERVED
from .lines import read_file
from .parse_tree import MOST_ERRORS

__all__ = ["RESERVED", "parse"]


def parse(source: Source) -> tuple[tuple[Declaration, ...], list[Diagnostic]]:
    """Never raises: what cannot be read becomes a `Broken` node and an error."""
    tree, errors = read_file(source)
    builder = Declarations()
    declarations = builder.file(tree)
    errors = sorted(errors + builder.errors, key=lambda error: (error.line, error.column))
    if len(errors) > MOST_ERRORS:
        message = f"stopped after {MOST_ERRORS} errors"
        errors[MOST_ERRORS:] = [Diagnostic(errors[MOST_ERRORS].span, "too-big", message)]
    return declarations, errors
