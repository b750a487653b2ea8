"""The parts of a report as the terminal and the page both show it: tables, notes and charts."""

from collections.abc import Mapping, Sequence

from attrs import field, frozen

from .estimates import Estimate

INTERVALS = "In brackets: 95% confidence intervals."

_NAMES_LISTED = 12


@frozen
class Chart:
    """Rates with their intervals: for each series, by row. `even` is marked by a line."""

    series: Mapping[str, Mapping[str, Estimate | None]]
    even: float
    axis: str = "share of wins"


@frozen
class Histograms:
    """For each title, how often each value came up."""

    counts: Mapping[str, Mapping[int, int]]


@frozen
class Curve:
    """A figure along a sweep: for each line, by value. `has_zero` asks for a mark at 0."""

    name: str
    is_rate: bool
    has_zero: bool
    lines: Mapping[str, Mapping[str, Estimate | None]]


@frozen
class Curves:
    """Over the `values` of what is called `axis`."""

    axis: str
    values: Sequence[str]
    curves: Sequence[Curve]


@frozen
class Section:
    """The first of the `rows` holds the headings. So many columns hold `names`, and not figures."""

    title: str
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = field(factory=list)
    chart: Chart | Histograms | Curves | None = None
    names: int = 1


def shown(estimate: Estimate | None, is_rate: bool = False, sign: str = "") -> str:
    if estimate is None:
        return "-"
    form = f"{sign}z.1%" if is_rate else f"{sign}z,.2f"
    if estimate.bounds is None:
        return f"{estimate.value:{form}}"
    low, high = (f"{end:{form}}".removesuffix("%") for end in estimate.bounds)
    return f"{estimate.value:{form}} [{low}, {high}]"


def bare(estimate: Estimate | None, is_rate: bool = False, sign: str = "") -> str:
    """Without its interval."""
    return shown(estimate and Estimate(estimate.value, None), is_rate, sign)


def games(count: int) -> str:
    return f"{count:,} game{'s' * (count != 1)}"


def listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_LISTED
    return ", ".join(names[:_NAMES_LISTED]) + (f" and {more:,} more" if more > 0 else "")
