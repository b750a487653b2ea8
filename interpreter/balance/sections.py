"""Reports as rows and sentences, which the terminal and the page both show."""

from collections.abc import Iterator, Mapping, Sequence

from attrs import field, frozen

from ...dsl.diagnostics import printable
from ..base.values import to_text
from .estimates import Estimate
from .matches import RANDOM
from .report import Report, differences

INTERVALS = "In brackets: 95% confidence intervals."

_MOVES_AT_A_TERMINAL = 30


@frozen
class Chart:
    """Rates with their intervals: for each series, by row. `even` is marked by a line."""

    series: Mapping[str, Mapping[str, Estimate | None]]
    even: float


@frozen
class Section:
    """The first of the `rows` holds the headings."""

    title: str
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = field(factory=list)
    chart: Chart | None = None


def _shown(estimate: Estimate | None, is_rate: bool = False, sign: str = "") -> str:
    if estimate is None:
        return "-"
    form = f"{sign}z.1%" if is_rate else f"{sign}z,.2f"
    if estimate.bounds is None:
        return f"{estimate.value:{form}}"
    low, high = (f"{end:{form}}".removesuffix("%") for end in estimate.bounds)
    return f"{estimate.value:{form}} [{low}, {high}]"


def _games(count: int) -> str:
    return f"{count:,} game{'s' * (count != 1)}"


def heading(report: Report) -> list[str]:
    terms, tally = report.terms, report.tally
    lines = [f"{report.title}: {_games(tally.played)}, seed {terms.seed}"]
    if terms.options:
        lines.append(", ".join(f"{name}={to_text(value)}" for name, value in terms.options.items()))
    if tally.played < report.asked:
        cause = "at a game that would not end" if tally.endless else "early"
        if tally.is_hopeless and not tally.endless:
            cause = "because games run out of steps"
        lines.append(f"Stopped {cause}, short of {_games(report.asked)}.")
    if tally.samples.drawn:
        lines.append(f"For the bots, {tally.samples}.")
    return lines


def sections(report: Report, most_moves: int | None = None) -> Iterator[Section]:
    if report.tally.finished:
        yield _seats(report)
        if len(report.bot_wins) > 1:
            yield _bots(report)
        yield _course(report)
        if report.parts:
            rows = [[part, *map(_shown, row)] for part, row in report.parts.items()]
            yield Section("Scores by part", [["part", *(f"seat {n}" for n in report.seats)], *rows])
    if report.usage:
        yield _usage(report, most_moves)
    if report.tally.faults:
        yield _faults(report)
    if report.tally.foreseen:
        rows = [[fault, f"{games:,}"] for fault, games in report.tally.foreseen.items()]
        note = "No game came to these, but a bot did as it thought ahead. `check --play` may too."
        yield Section("Faults in search", [["fault", "games"], *rows], [note])


def _seats(report: Report) -> Section:
    kinds, wins = report.terms.kinds, report.seat_wins
    bot = kinds[0] if len(set(kinds)) == 1 else "each in turn"
    rows = [
        [str(seat), bot, _shown(wins[seat], True), _shown(score)]
        for seat, score in enumerate(report.scores)
    ]
    notes = []
    if not report.skill_edges:
        seats = ",".join(["mcts=50", *[RANDOM] * (len(kinds) - 1)])
        notes.append(f"For the edge of skill, run with --seats {seats}.")
    chart = Chart({"wins": {f"seat {n}": each for n, each in enumerate(wins)}}, _even(report))
    return Section("Wins by seat", [["seat", "bot", "wins", "mean score"], *rows], notes, chart)


def _even(report: Report) -> float:
    return (1 - report.tally.unwon / (report.tally.finished or 1)) / len(report.seats)


def _bots(report: Report) -> Section:
    kinds, wins = report.terms.kinds, report.bot_wins
    rows = [[kind, str(kinds.count(kind)), _shown(each, True)] for kind, each in wins.items()]
    notes = [
        f"The edge of skill, {kind} less random: {_shown(edge, True, '+')}"
        + (", which is within noise." if edge.may_be(0) else ".")
        for kind, edge in report.skill_edges.items()
    ]
    chart = Chart({"wins": wins}, _even(report))
    return Section("Wins by bot", [["bot", "seats", "wins a seat"], *rows], notes, chart)


def _course(report: Report) -> Section:
    rows = [[name, _shown(each, True)] for name, each in report.ties.items()]
    rows += [[name, _shown(each)] for name, each in report.lengths.items()]
    notes = [f"{report.seconds:.2f} s of play."]
    return Section("Ties and length", [["figure", "mean"], *rows], notes)


def _usage(report: Report, most: int | None) -> Section:
    every = report.usage
    commonest = set(sorted(every, key=lambda each: -each.per_game.value)[:most])
    usage = [each for each in every if each in commonest]
    rows = [
        [it.name, _shown(it.per_game), _shown(it.wins_with, True), _shown(it.wins_without, True)]
        for it in usage
    ]
    notes = ["A move that goes with winning need not cause it: who lasts longer makes more moves."]
    if len(usage) < len(every):
        notes.append(f"These are the commonest of {len(every)}; --html and --json have them all.")
    if report.sampled < report.tally.finished:
        notes.append(f"Moves and choices are counted in {_games(report.sampled)}; see --sample.")
    series = {
        "seats that used it": {each.name: each.wins_with for each in usage},
        "seats that did not": {each.name: each.wins_without for each in usage},
    }
    headings = ["move", "uses a game", "wins if used", "wins if not"]
    return Section("Cards and actions", [headings, *rows], notes, Chart(series, _even(report)))


def _faults(report: Report) -> Section:
    tally = report.tally
    rows = [[place, f"{count:,}"] for place, count in tally.faults.items()]
    count = f"{tally.played - tally.finished:,} of {_games(tally.played)}"
    notes = [f"{count} faulted; the other figures are of the rest.", *map(str, report.faults)]
    return Section("Faults", [["place", "games"], *rows], notes)


def comparison(reports: Sequence[Report]) -> Iterator[Section]:
    first, found = reports[0], differences(reports)
    for report in reports[1:]:
        own = [each for each in found if each.label == report.label]
        rows = [
            [
                each.figure,
                *(
                    _shown(Estimate(it.value, None), each.is_rate)
                    for it in (each.first, each.other)
                ),
                _shown(each.change, each.is_rate, "+"),
                "within noise" if each.change.may_be(0) else "beyond noise",
            ]
            for each in own
        ]
        wins = [each for each in own if each.figure.startswith("wins")]
        series = {
            first.label: {each.figure: each.first for each in wins},
            report.label: {each.figure: each.other for each in wins},
        }
        yield Section(
            f"{report.label} against {first.label}",
            [["figure", first.label, report.label, "change", "verdict"], *rows],
            ["The intervals of the changes are widened, so that all hold at once."],
            Chart(series, _even(first)) if wins else None,
        )


def show(reports: Sequence[Report]) -> None:
    for report in reports:
        print(*map(printable, heading(report)), "", sep="\n")
        for section in sections(report, _MOVES_AT_A_TERMINAL):
            _show(section)
    for section in comparison(reports):
        _show(section)
    print(INTERVALS)


def _show(section: Section) -> None:
    from rich.console import Console
    from rich.table import Table

    table, (headings, *rows) = Table(box=None, pad_edge=False), section.rows
    for number, text in enumerate(headings):
        table.add_column(printable(text), justify="right" if number else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = 1000  # a file has no edge to wrap at
    console.print(printable(section.title), style="bold underline")
    console.print(table)
    print(*map(printable, section.notes), "", sep="\n")
