"""Charts as SVG, by matplotlib."""

import io
import warnings
from collections.abc import Iterator

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ...dsl.diagnostics import printable
from .tables import Chart, Curve, Curves, Histograms

_ROWS_CHARTED = 60
_HISTOGRAMS_DRAWN = 12
_MOST_BARS = 40
_LONGEST_LABEL = 32
_INKS = (
    ("#1f6fb2", "o"), ("#d9730d", "s"), ("#2e8b57", "^"), ("#a23b9c", "D"), ("#555555", "v"),
)  # fmt: skip


def drawn(chart: Chart | Histograms | Curves) -> str:
    style = rc_context({"svg.fonttype": "none", "svg.hashsalt": "chart", "text.parse_math": False})
    with style, warnings.catch_warnings():
        # The browser draws the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        match chart:
            case Chart():
                return _svg(_intervals(chart))
            case Histograms():
                return "".join(map(_svg, _histograms(chart)))
            case Curves():
                return "".join(_svg(_curve(chart, each)) for each in chart.curves)


def _svg(figure: Figure) -> str:
    output, unsigned = io.StringIO(), dict.fromkeys(["Creator", "Date", "Format", "Type"])
    figure.savefig(output, format="svg", metadata=unsigned)
    text = output.getvalue()
    return text[text.index("<svg") :]


def _label(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_LABEL else f"…{text[1 - _LONGEST_LABEL :]}")


def _blank(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, height), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _intervals(chart: Chart) -> Figure:
    every = list(next(iter(chart.series.values())))
    names, paired = every[:_ROWS_CHARTED], len(chart.series) > 1
    (figure, axes), marks = _blank(4.8, 0.7 + 0.4 * paired + 0.3 * len(names)), []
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
    if paired:
        labels = [*map(_label, chart.series)]
        figure.legend(marks, labels, loc="outside upper center", ncols=2, frameon=False)
    return figure


def _histograms(chart: Histograms) -> Iterator[Figure]:
    for title, counts in list(chart.counts.items())[:_HISTOGRAMS_DRAWN]:
        (figure, axes), low, total = _blank(3.6, 2.2), min(counts), sum(counts.values())
        width = (max(counts) - low) // _MOST_BARS + 1
        bars: dict[float, float] = {}
        for value, count in counts.items():
            middle = value - (value - low) % width + (width - 1) / 2
            bars[middle] = bars.get(middle, 0) + count / total
        axes.bar(list(bars), list(bars.values()), 0.85 * width, color=_INKS[0][0])
        axes.set_xlabel(_label(title))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        yield figure


def _curve(chart: Curves, curve: Curve) -> Figure:
    (figure, axes), marks = _blank(4.6, 2.8), []
    is_numeric = all(it.removeprefix("-").isdecimal() for it in chart.values)
    places = {it: int(it) if is_numeric else n for n, it in enumerate(chart.values)}
    for number, line in enumerate(curve.lines.values()):
        colour, marker = _INKS[number % len(_INKS)]
        points = sorted((places[at], it.value, it.bounds) for at, it in line.items() if it)
        along, ends = [it[0] for it in points], [it[2] or (it[1], it[1]) for it in points]
        lows, highs = [low for low, _ in ends], [high for _, high in ends]
        axes.fill_between(along, lows, highs, color=colour, alpha=0.15, linewidth=0)
        marks += axes.plot(along, [it[1] for it in points], marker=marker, color=colour)
    if curve.has_zero:
        axes.axhline(0, color="#888", linestyle="--", linewidth=1)
    if is_numeric:
        axes.xaxis.set_major_locator(MaxNLocator(9, integer=True))
    else:
        axes.set_xticks(list(places.values()), [*map(_label, places)])
    if curve.is_rate:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel(_label(chart.axis))
    axes.set_title(_label(curve.name), loc="left", fontsize=11)
    if len(curve.lines) > 1:
        labels = [*map(_label, curve.lines)]
        figure.legend(marks, labels, loc="outside right center", frameon=False, fontsize=8)
    return figure
