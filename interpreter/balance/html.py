"""Reports as one HTML page that needs no other file."""

from collections.abc import Iterator, Sequence
from html import escape

from attrs import evolve

from ...dsl.diagnostics import printable
from . import sweeps
from .charts import drawn
from .report import Report
from .sections import comparison, heading, sections
from .tables import INTERVALS, Section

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
th:first-child, td:first-child { padding-left: 0 }
.name { text-align: left }
summary { cursor: pointer; padding: .3em 0 }
svg { max-width: 100%; height: auto }
pre { overflow-x: auto }
"""


def page(reports: Sequence[Report], *, is_sweep: bool) -> str:
    title = _text(" and ".join(dict.fromkeys(report.title for report in reports)))
    body = [f"<h1>Balance of {title}</h1>"]
    if is_sweep:
        body += (f"<p>{_text(line)}</p>" for line in sweeps.heading(reports))
        body += _section(sweeps.sweep(reports, briefly=False)), "<h2>Each row in full</h2>"
        body.append(f"<p>{INTERVALS}</p>")
        for report in reports:
            summary = f"<details><summary>{_text(report.label)}</summary>"
            body += summary, *_report(report, charted=False), "</details>"
    else:
        body.append(f"<p>{INTERVALS} A dashed line is an even share, or a typical card.</p>")
        body += map(_section, comparison(reports))
        body += (part for report in reports for part in _report(report, charted=True))
    head = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>Balance of {title}</title><style>{_STYLE}</style></head><body>",
    ]
    return "\n".join([*head, *body, "</body></html>\n"])


def _report(report: Report, *, charted: bool) -> Iterator[str]:
    first, *others = map(_text, heading(report))
    yield from (f"<h2>{first}</h2>", *(f"<p>{line}</p>" for line in others))
    for section in sections(report):
        yield _section(section if charted else evolve(section, chart=None))
    for fault in report.faults[:1]:
        yield from ("<pre>", *map(_text, fault.message.split("\n")), "</pre>")


def _text(text: str) -> str:
    return escape(printable(text))


def _section(section: Section) -> str:
    def cell(tag: str, column: int, text: str) -> str:
        kind = ' class="name"' * (column < section.names)
        return f"<{tag}{kind}>{_text(text)}</{tag}>"

    rows = "\n".join(
        "<tr>" + "".join(cell("td" if number else "th", *it) for it in enumerate(row)) + "</tr>"
        for number, row in enumerate(section.rows)
    )
    chart = "" if section.chart is None else drawn(section.chart)
    notes = "".join(f"<p>{_text(note)}</p>" for note in section.notes)
    pair = f'<div class="pair"><table>{rows}</table>{chart}</div>'
    return f"<section><h3>{_text(section.title)}</h3>{notes}{pair}</section>"
