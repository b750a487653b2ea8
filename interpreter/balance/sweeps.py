"""A sweep: one table with a row for each variant, and its curves."""

from collections.abc import Callable, Iterator, Sequence

from attrs import frozen

from .effects import Effect
from .estimates import Estimate
from .report import Report, card_differences, differences, label_of
from .sections import random_caveat, stops
from .tables import Curve, Curves, Section, games, listed

_TERMINAL_WIDTH = 80


@frozen
class _Figure:
    name: str
    is_rate: bool
    of: Callable[[Report], Estimate | None]
    is_signed: bool = False

    def cell(self, report: Report) -> str:
        if (estimate := self.of(report)) is None:
            return "-"
        scale, digits = (100, 1) if self.is_rate else (1, 1 + (abs(estimate.value) < 10))
        value = f"{estimate.value * scale:{'+' * self.is_signed}z,.{digits}f}" + "%" * self.is_rate
        if estimate.bounds is None:
            return value
        reach = max(estimate.value - estimate.bounds[0], estimate.bounds[1] - estimate.value)
        margin = f" ±{reach * scale:,.{digits}f}"
        return value + margin * bool(margin.strip(" ±0."))


def heading(reports: Sequence[Report]) -> list[str]:
    first = reports[0]
    title = " and ".join(dict.fromkeys(report.title for report in reports))
    seats = (
        "random seats" if first.terms.all_random else ", ".join(dict.fromkeys(first.terms.kinds))
    )
    lines = [f"{title}: {games(first.asked)} for each row, {seats}, seed {first.terms.seed}"]
    return lines + [f"{report.label}: {line}" for report in reports for line in stops(report)]


def sweep(reports: Sequence[Report], *, briefly: bool) -> Section:
    """A brief one leaves out the last figures, if they do not fit a terminal."""
    names, figures = list(reports[0].varied), list(_figures(reports))
    front = [[name or "rules", *(it.varied[name] for it in reports)] for name in names]
    front.append(["seats win, %", *map(_seat_wins, reports)])
    middle = [[figure.name, *map(figure.cell, reports)] for figure in figures]
    back = [["stands out", *map(_standing_out, reports)]] * any(map(_standing_out, reports))
    while briefly and len(middle) > 2 and _width(front + middle + back) > _TERMINAL_WIDTH:
        middle.pop()
    rows = list(zip(*front, *middle, *back, strict=True))
    return Section("Sweep", rows, list(_notes(reports)), _curves(reports, figures), len(front))


def _width(columns: Sequence[Sequence[str]]) -> int:
    return sum(max(map(len, column)) + 2 for column in columns) - 2


def _seat_wins(report: Report) -> str:
    return " ".join("-" if it is None else f"{it.value * 100:2.0f}" for it in report.seat_wins)


def _figures(reports: Sequence[Report]) -> Iterator[_Figure]:
    """The most telling first."""
    yield _Figure("seat 0's edge", True, _first_edge, is_signed=True)
    for name in _swept_effects(reports):
        yield _Figure(name, True, _effect(name), is_signed=True)
    for kind in list(reports[0].bot_wins)[:-1]:
        yield _Figure(f"wins of {kind}", True, _bot(kind))
    if any(report.tally.unwon for report in reports):
        yield _Figure("no winner", True, lambda report: report.ties["no winner"])
    yield _Figure("turns", False, lambda report: report.tally.turns.mean())
    for name in dict.fromkeys(it.name for report in reports for it in report.measures):
        yield _Figure(name, False, _measure(name))
    if any(report.tally.shared for report in reports):
        yield _Figure("shared win", True, lambda report: report.ties["shared win"])


def _first_edge(report: Report) -> Estimate | None:
    wins = report.seat_wins[0]
    return wins and wins.minus(Estimate(report.even, (report.even, report.even)))


def _bot(kind: str) -> Callable[[Report], Estimate | None]:
    return lambda report: report.bot_wins.get(kind)


def _effect(name: str) -> Callable[[Report], Estimate | None]:
    return lambda report: it.effect if (it := report.effects.get(name)) else None


def _measure(name: str) -> Callable[[Report], Estimate | None]:
    return lambda report: next((it.mean for it in report.measures if it.name == name), None)


def _swept_effects(reports: Sequence[Report]) -> list[str]:
    """The main effect of each card whose attribute varies."""
    first, names = reports[0], dict[str, str]()
    varying = {
        key.rpartition(".")[0]
        for report in reports
        for key, value in report.terms.options.items()
        if value != first.terms.options.get(key)
    }
    for report in reports:
        labels = [label for name, label in report.cards.items() if name in varying]
        for main in (it.main for it in report.card_effects if it.main.card in labels):
            names.setdefault(main.card, main.name)
    return list(names.values())


def _standing_out(report: Report) -> str:
    def distance(effect: Effect) -> float:
        return -abs(effect.standing)

    found = [it.main for it in report.card_effects if it.main.verdict in ("strong", "weak")]
    if not found:
        return ""
    first, *others = sorted(found, key=distance)
    return f"{first.card} {first.verdict}" + f", +{len(others)}" * bool(others)


def _notes(reports: Sequence[Report]) -> Iterator[str]:
    found = differences(reports) + card_differences(reports)
    moved = list(dict.fromkeys(it.figure for it in found if not it.change.may_be(0)))
    yield "Seat 0's edge is its wins less an even share. After ± comes the 95% interval."
    if swept := _swept_effects(reports):
        yield f"Under `{swept[0]}` is that card's effect on winning."
    yield f"Changed beyond noise from the first row: {listed(moved) or 'nothing'}."
    if reports[0].terms.all_random:
        yield random_caveat(len(reports[0].seats))


def _curves(reports: Sequence[Report], figures: Sequence[_Figure]) -> Curves:
    """What has most values runs along the bottom, and the rest make a line each."""
    names = reports[0].varied
    axis = max(names, key=lambda name: len({report.varied[name] for report in reports}))
    curves = []
    for figure in figures:
        lines: dict[str, dict[str, Estimate | None]] = {}
        for report in reports:
            rest = label_of({key: it for key, it in report.varied.items() if key != axis})
            lines.setdefault(rest, {})[report.varied[axis]] = figure.of(report)
        curves.append(Curve(figure.name, figure.is_rate, figure.is_signed, lines))
    return Curves(axis or "rules", list(dict.fromkeys(it.varied[axis] for it in reports)), curves)
