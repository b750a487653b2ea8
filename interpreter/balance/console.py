"""Reports at a terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from ...dsl.diagnostics import printable
from . import sweeps
from .report import Report
from .sections import comparison, faults, heading, sections
from .tables import INTERVALS, Section


def show(reports: Sequence[Report]) -> None:
    for report in reports:
        print(*map(printable, heading(report)), "", sep="\n")
        for section in sections(report, briefly=True):
            _show(section)
    for section in comparison(reports):
        _show(section)
    print(INTERVALS)


def show_sweep(reports: Sequence[Report]) -> None:
    print(*map(printable, sweeps.heading(reports)), "", sep="\n")
    _show(sweeps.sweep(reports, briefly=True))
    for report in reports:
        if report.tally.faults:
            _show(faults(report, f"Faults with {report.label}"))
    print("--html draws the curves. It and --json have each row's whole report.")


def _show(section: Section) -> None:
    table, (headings, *rows) = Table(box=None, pad_edge=False), section.rows
    for number, text in enumerate(headings):
        is_name = number < section.names
        table.add_column(printable(text), justify="left" if is_name else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = 1000  # a file has no edge to wrap at
    console.print(printable(section.title), style="bold underline")
    console.print(table)
    for note in section.notes:
        console.print(printable(note), soft_wrap=not console.is_terminal)
    print()
