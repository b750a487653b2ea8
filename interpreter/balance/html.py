"""Reports as one HTML page that needs no other file, with charts by matplotlib."""

import io
import warnings
from collections.abc import Sequence
from html import escape

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...dsl.diagnostics import printable
from .report import Report
from .sections import comparison, heading, sections
from .tables import INTERVALS, Chart, Section

_ROWS_CHARTED = 60
_LONGEST_LABEL = 32
_INKS = (("#1f6fb2", "o"), ("#d9730d", "s"))
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff;
  max-width: 72rem; margin: 1.5rem auto; padding: 0 1rem }
h1, h2, h3 { margin: 1.2em 0 .3em; overflow-wrap: anywhere }
h2 { border-top: 2px solid #1c2430; padding-top: .6em }
p { color: #525c6b; margin: .3em 0; overflow-wrap: anywhere }
.pair { display: flex; flex-wrap: wrap; gap: .5rem 2rem; align-items: flex-start; overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25em .6em; text-align: right; border-bottom: 1px solid #dde2e8 }
td { white-space: nowrap }
th:first-child, td:first-child { text-align: left; padding-left: 0 }
svg { max-width: 100%; height: auto }
pre { overflow-x: auto }
"""


def page(reports: Sequence[Report]) -> str:
    title = _text(" and ".join(dict.fromkeys(report.title for report in reports)))
    body = [
        f"<h1>Balance of {title}</h1>",
        f"<p>{INTERVALS} A dashed line is an even share, or a typical card.</p>",
    ]
    body += map(_section, comparison(reports))
    for report in reports:
        first, *others = map(_text, heading(report))
        body += [f"<h2>{first}</h2>", *(f"<p>{line}</p>" for line in others)]
        body += map(_section, sections(report))
        for fault in report.faults[:1]:
            body += ["<pre>", *map(_text, fault.message.split("\n")), "</pre>"]
    head = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>Balance of {title}</title><style>{_STYLE}</style></head><body>",
    ]
    return "\n".join([*head, *body, "</body></html>\n"])


def _text(text: str) -> str:
    return escape(printable(text))


def _section(section: Section) -> str:
    rows = "\n".join(
        "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in row) + "</tr>"
        for number, row in enumerate(section.rows)
        for tag in ["td" if number else "th"]
    )
    chart = "" if section.chart is None else _svg(section.chart)
    notes = "".join(f"<p>{_text(note)}</p>" for note in section.notes)
    pair = f'<div class="pair"><table>{rows}</table>{chart}</div>'
    return f"<section><h3>{_text(section.title)}</h3>{pair}{notes}</section>"


def _svg(chart: Chart) -> str:
    style = rc_context({"svg.fonttype": "none", "svg.hashsalt": "chart", "text.parse_math": False})
    output = io.StringIO()
    with style, warnings.catch_warnings():
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        _figure(chart).savefig(output, format="svg", metadata=unsigned)
    drawn = output.getvalue()
    return drawn[drawn.index("<svg") :]


def _label(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_LABEL else f"…{text[1 - _LONGEST_LABEL :]}")


def _figure(chart: Chart) -> Figure:
    every = list(next(iter(chart.series.values())))
    names, paired = every[:_ROWS_CHARTED], len(chart.series) > 1
    figure = Figure(figsize=(4.8, 0.7 + 0.4 * paired + 0.3 * len(names)), layout="constrained")
    axes, marks = figure.subplots(), []
    for number, estimates in enumerate(chart.series.values()):
        (colour, marker), shift = _INKS[number], (number - 0.5) * 0.3 * paired
        points = [(row + shift, it) for row, name in enumerate(names) if (it := estimates[name])]
        rows, values = [row for row, _ in points], [each.value for _, each in points]
        ends = [each.bounds or (each.value, each.value) for _, each in points]
        axes.hlines(rows, [low for low, _ in ends], [high for _, high in ends], color=colour)
        marks += axes.plot(values, rows, marker, color=colour, markersize=5)
    axes.axvline(chart.even, color="#888", linestyle="--", linewidth=1)
    axes.set_yticks(range(len(names)), [*map(_label, names)])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_xlabel(chart.axis + (f" (first {len(names)} rows)" if names != every else ""))
    axes.locator_params("x", nbins=5, steps=[1, 2, 5, 10])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    if paired:
        labels = [*map(_label, chart.series)]
        figure.legend(marks, labels, loc="outside upper center", ncols=2, frameon=False)
    return figure
