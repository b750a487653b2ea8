"""Reports as rows and sentences, which the terminal and the page both show."""

from collections.abc import Iterator, Sequence

from ..base.values import to_text
from . import cards
from .matches import RANDOM
from .report import Report, card_differences, differences
from .tables import Chart, Histograms, Section, bare, games, shown

_ACTIONS_AT_A_TERMINAL = 30


def heading(report: Report) -> list[str]:
    terms, tally = report.terms, report.tally
    lines = [f"{report.title}: {games(tally.played)}, seed {terms.seed}"]
    if terms.options:
        lines.append(", ".join(f"{name}={to_text(value)}" for name, value in terms.options.items()))
    lines += stops(report)
    if tally.samples.drawn:
        lines.append(f"For the bots, {tally.samples}.")
    return lines


def stops(report: Report) -> list[str]:
    """Why it has fewer games than were asked for, if it has."""
    tally = report.tally
    cause = "at a game that would not end" if tally.endless else "early"
    if tally.is_hopeless and not tally.endless:
        cause = "because games run out of steps"
    return [f"Stopped {cause}, short of {games(report.asked)}."] * (tally.played < report.asked)


def sections(report: Report, *, briefly: bool = False) -> Iterator[Section]:
    if report.tally.finished:
        yield _seats(report)
        if len(report.bot_wins) > 1:
            yield _bots(report)
        yield _course(report)
        if report.parts:
            rows = [[part, *map(shown, row)] for part, row in report.parts.items()]
            yield Section("Scores by part", [["part", *(f"seat {n}" for n in report.seats)], *rows])
        if report.measures:
            yield _measures(report)
        if any(each.links for each in report.measures):
            yield _links(report)
    if report.card_effects:
        yield cards.cards(report, briefly=briefly)
    if report.usage:
        yield _usage(report, briefly)
    if report.tally.faults:
        yield faults(report)
    if report.tally.foreseen:
        rows = [[fault, f"{count:,}"] for fault, count in report.tally.foreseen.items()]
        note = "No game came to these, but a bot did as it thought ahead. `check --play` may too."
        yield Section("Faults in search", [["fault", "games"], *rows], [note])


def _seats(report: Report) -> Section:
    kinds, wins = report.terms.kinds, report.seat_wins
    bot = kinds[0] if len(set(kinds)) == 1 else "each in turn"
    rows = [
        [str(seat), bot, shown(wins[seat], True), shown(score)]
        for seat, score in enumerate(report.scores)
    ]
    notes = []
    if report.terms.all_random:
        notes.append(random_caveat(len(kinds)))
    if not report.skill_edges:
        seats = ",".join(["mcts=50", *[RANDOM] * (len(kinds) - 1)])
        notes.append(f"For the edge of skill, run with --seats {seats}.")
    chart = Chart({"wins": {f"seat {n}": each for n, each in enumerate(wins)}}, report.even)
    return Section("Wins by seat", [["seat", "bot", "wins", "mean score"], *rows], notes, chart)


def random_caveat(players: int) -> str:
    seats = ",".join(["mcts=50"] * players)
    return f"Random seats can hide an edge that good play would use: check with --seats {seats}."


def _bots(report: Report) -> Section:
    kinds, wins = report.terms.kinds, report.bot_wins
    rows = [[kind, str(kinds.count(kind)), shown(each, True)] for kind, each in wins.items()]
    notes = [
        f"The edge of skill, {kind} less random: {shown(edge, True, '+')}"
        + (", which is within noise." if edge.may_be(0) else ".")
        for kind, edge in report.skill_edges.items()
    ]
    chart = Chart({"wins": wins}, report.even)
    return Section("Wins by bot", [["bot", "seats", "wins a seat"], *rows], notes, chart)


def _course(report: Report) -> Section:
    rows = [[name, shown(each, True)] for name, each in report.ties.items()]
    rows += [[name, shown(each)] for name, each in report.lengths.items()]
    notes = [f"{report.seconds:.2f} s of play."]
    return Section("Ties and length", [["figure", "mean"], *rows], notes)


def _measures(report: Report) -> Section:
    rows, notes = [["measure", "mean", "deviation", "least", "median", "most"]], []
    for each in report.measures:
        spread = [each.quartiles[key] for key in ("min", "median", "max")]
        deviation = "-" if each.deviation is None else f"{each.deviation:,.2f}"
        ends = ("-" if it is None else f"{it:,}" for it in spread)
        rows.append([each.name, shown(each.mean), deviation, *ends])
        chances = report.tally.finished * (each.players if each.per_seat else 1)
        if each.count < chances:
            whose = "seats" if each.per_seat else "games"
            notes.append(f'"{each.name}" was taken for {each.count:,} of {chances:,} {whose}.')
    bars = Histograms({each.name: each.histogram for each in report.measures if each.count})
    return Section("Measures", rows, notes, bars if bars.counts else None)


def _links(report: Report) -> Section:
    rows, notes = [["measure", "wins of", "low is", "if low", "if high", "correlation"]], []
    for each in report.measures:
        for link in each.links:
            whose = "its seat" if link.seat is None else f"seat {link.seat}"
            wins = bare(link.wins_if_low, True), bare(link.wins_if_high, True)
            correlation = shown(link.correlation, sign="+")
            rows.append([each.name, whose, f"<= {link.split:,}", *wins, correlation])
        if wins_ahead := each.leader_wins:
            notes.append(f'The seat with the highest "{each.name}" wins {shown(wins_ahead, True)}.')
    return Section("Measures and winning", rows, notes, names=2)


def _usage(report: Report, briefly: bool) -> Section:
    every = usage = report.usage
    if briefly:
        actions = (each for each in every if not each.card)
        usage = sorted(actions, key=lambda each: -each.per_game.value)[:_ACTIONS_AT_A_TERMINAL]
    rows = [
        [it.name, shown(it.per_game), shown(it.wins_with, True), shown(it.wins_without, True)]
        for it in usage
    ]
    notes = ["A move that goes with winning need not cause it: who lasts longer makes more moves."]
    if len(usage) < len(every):
        notes.append("--html and --json have every action, and each with each card.")
    if report.sampled < report.tally.finished:
        notes.append(f"Moves and choices are counted in {games(report.sampled)}; see --sample.")
    series = {
        "seats that used it": {each.name: each.wins_with for each in usage},
        "seats that did not": {each.name: each.wins_without for each in usage},
    }
    headings = ["move", "uses a game", "wins if used", "wins if not"]
    return Section("Moves", [headings, *rows], notes, Chart(series, report.even))


def faults(report: Report, title: str = "Faults") -> Section:
    tally = report.tally
    rows = [[place, f"{count:,}"] for place, count in tally.faults.items()]
    count = f"{tally.played - tally.finished:,} of {games(tally.played)}"
    notes = [f"{count} faulted; the other figures are of the rest.", *map(str, report.faults)]
    return Section(title, [["place", "games"], *rows], notes)


def comparison(reports: Sequence[Report]) -> Iterator[Section]:
    first, found, of_cards = reports[0], differences(reports), card_differences(reports)
    for report in reports[1:]:
        own = [each for each in found if each.label == report.label]
        rows = [
            [
                each.figure,
                *(bare(it, each.is_rate) for it in (each.first, each.other)),
                shown(each.change, each.is_rate, "+"),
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
            [["figure", first.values, report.values, "change", "verdict"], *rows],
            ["The intervals of the changes are widened, so that all hold at once."],
            Chart(series, first.even) if wins else None,
        )
        if first.card_effects:
            yield cards.compared(first, report, [it for it in of_cards if it.label == report.label])
