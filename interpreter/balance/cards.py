"""The table of cards, and its like for a comparison."""

from collections.abc import Iterator, Sequence

from ..game.mentions import DEAL
from .effects import Effect
from .report import Difference, Report
from .tables import Chart, Section, bare, listed, shown

_FIRST, _LAST, _MOST = 8, 4, 24
_VERDICTS = {"strong": "strong", "weak": "weak", "ordinary": "", "unknown": "too few"}
_AXIS = "effect on winning"


def cards(report: Report, *, briefly: bool) -> Section:
    every = [card.main for card in report.card_effects]
    known = [each for each in every if each.effect]
    chosen = [each for each in known if each.verdict != "ordinary"][:_MOST]
    chosen = [it for it in known if it in (*known[:_FIRST], *known[-_LAST:], *chosen)]
    chosen = chosen or every[:_FIRST]
    rows = [
        [it.card, it.role.name, _taken(it), shown(it.effect, True, "+"), _VERDICTS[it.verdict]]
        for it in (chosen if briefly else every)
    ]
    notes = [*_findings(report), *_meaning(report, chosen)]
    if len(rows) < len(every):
        notes.append(f"These are {len(rows)} of {len(every)}; --html and --json have them all.")
    axis = _AXIS + " (both ends)" * (len(chosen) < len(known))
    chart = Chart({_AXIS: {it.card: it.effect for it in chosen}}, chosen[0].typical, axis)
    headings = ["card", "move", "taken", _AXIS, "verdict"]
    return Section("Cards, strongest first", [headings, *rows], notes, chart if known else None, 2)


def _taken(effect: Effect) -> str:
    return "" if effect.role == DEAL else f"{effect.taken / effect.offered:.0%}"


def _findings(report: Report) -> Iterator[str]:
    every = [card.main for card in report.card_effects]
    strong = [each.card for each in every if each.verdict == "strong"]
    worthless = [it.name for card in reversed(report.card_effects) if (it := card.worthless)]
    if strong:
        yield f"Far stronger than the rest: {listed(strong)}."
    elif not any(each.verdict == "weak" for each in every):
        yield "No card stands out from the rest. More games may yet show one."
    if worthless:
        yield f"Never worth playing: {listed(worthless)}."
    if unknown := [each.card for each in every if not each.effect and not each.is_worthless]:
        yield f"Too seldom a choice to judge: {listed(unknown)}."
    if report.unused_cards:
        yield f"Named by no move: {listed(report.unused_cards)}."


def _meaning(report: Report, rows: Sequence[Effect]) -> Iterator[str]:
    if chosen := [each for each in rows if each.role != DEAL]:
        yield (
            "The effect is the wins of seats that took a card, less those of seats that could have"
            f" and did not. For a typical `{chosen[0].role.name}` it is {chosen[0].typical:+z.1%}."
        )
        if not report.terms.all_random:
            bots = " and ".join(sorted(report.terms.subjects))
            yield (
                f"These are the choices of {bots}, which may take a card when it is ahead anyway."
                " So they go with winning, and need not cause it. Random seats show the cause."
            )
    if len(chosen) < len(rows):
        yield "For `dealt`, seats that began with the card are set against the other seats."
    yield "The cards' intervals are widened, so that all hold at once."


def compared(first: Report, other: Report, changes: Sequence[Difference]) -> Section:
    """The cards that have changed, that stand out in either report, or that lead the first."""
    before, after = first.effects, other.effects
    by_name = {each.figure: each for each in changes}
    rows = []
    for place, card in enumerate(first.card_effects):
        name = card.main.name
        old, new, change = before[name], after.get(name), by_name.get(name)
        is_beyond = change is not None and not change.change.may_be(0)
        if place == 0 or is_beyond or {old.verdict, new and new.verdict} & {"strong", "weak"}:
            verdict = "beyond noise" if is_beyond else "within noise" if change else "too few"
            moved = shown(change.change if change else None, True, "+")
            rows.append([name, _judged(old), _judged(new), moved, verdict])
    notes = [f"Of {len(first.card_effects)} cards, those that changed or stand out are shown."]
    return Section(
        f"Cards' effects on winning, {other.label} against {first.label}",
        [["card", first.values, other.values, "change", "verdict"], *rows],
        notes * (len(rows) < len(first.card_effects)),
    )


def _judged(effect: Effect | None) -> str:
    if effect is None or effect.effect is None:
        return "-"
    return f"{_VERDICTS[effect.verdict]} {bare(effect.effect, True, '+')}".strip()
