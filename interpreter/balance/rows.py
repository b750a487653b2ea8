"""`--rows`: a line of CSV for each game."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ...dsl.diagnostics import printable
from ..base.errors import DataError
from ..game.playouts import Outcomes, game_seed
from .measures import share

Cell = int | float | str | None


class Row(NamedTuple):
    """A game that faulted has no result. `measures` are in the order of their names, and then of
    the seats."""

    game: int
    kinds: Sequence[str]
    fault: str | None = None
    winners: int = 0
    scores: Sequence[int] = ()
    turns: int | None = None
    decisions: int | None = None
    measures: Sequence[int | None] = ()


class Plan(NamedTuple):
    """Of one variant. `measures` says of each whether it is a seat's."""

    seed: int
    players: int
    measures: Mapping[str, bool]


def rows_of(outcomes: Outcomes, seated: Callable[[int], Sequence[str]]) -> list[Row]:
    """Of the games that came to their end."""
    numbers = (number for number in outcomes.numbers if number not in outcomes.faults)
    measures = [column for each in outcomes.measures.values() for column in each.columns]
    return [
        Row(
            number,
            seated(number),
            None,
            winners,
            [column[place] for column in outcomes.scores_by_seat],
            outcomes.turns[place],
            outcomes.decisions[place],
            [column[place] for column in measures],
        )
        for place, (number, winners) in enumerate(zip(numbers, outcomes.winners, strict=False))
    ]


@contextmanager
def writing(
    path: Path, plans: Mapping[str, Plan]
) -> Iterator[Callable[[str, Sequence[Row]], None]]:
    """Gives what adds the rows of the variant with that label."""
    seats = range(max(plan.players for plan in plans.values()))
    headings = ["variant"] * (len(plans) > 1) + ["game", "seed", "run_seed", "winners"]
    headings += [f"{name}_{seat}" for name in ("win", "score", "bot") for seat in seats]
    headings += "turns", "decisions", "fault"
    own = {label: _headings(plan, set(headings)) for label, plan in plans.items()}
    headings += dict.fromkeys(name for names in own.values() for name in names)
    # Excel reads other letters rightly only after a byte order mark, which some programs trip on.
    is_plain = all(map(str.isascii, [*headings, *plans]))
    try:
        with path.open("w", encoding="utf-8" if is_plain else "utf-8-sig", newline="") as file:
            writer = csv.DictWriter(
                file, headings, extrasaction="ignore", quoting=csv.QUOTE_NONNUMERIC
            )
            writer.writeheader()
            yield lambda label, rows: writer.writerows(
                _cells(label, plans[label].seed, own[label], row) for row in rows
            )
    except OSError as error:
        raise DataError(f"{path}: cannot be written: {error.strerror or error}") from None


def _headings(plan: Plan, taken: set[str]) -> list[str]:
    found = []
    for name, per_seat in plan.measures.items():
        for heading in [f"{name}_{seat}" for seat in range(plan.players)] if per_seat else [name]:
            heading = _text(heading)
            while heading in taken:
                heading += " (measure)"
            taken.add(heading)
            found.append(heading)
    return found


def _cells(label: str, seed: int, measures: Sequence[str], row: Row) -> dict[str, Cell]:
    seats = range(len(row.scores))
    return {
        "variant": _text(label),
        "game": row.game,
        "seed": game_seed(seed, row.game),
        "run_seed": seed,
        "winners": " ".join(str(seat) for seat in seats if row.winners >> seat & 1),
        **{f"win_{seat}": float(share(row.winners, seat)) for seat in seats},
        **{f"score_{seat}": row.scores[seat] for seat in seats},
        **{f"bot_{seat}": _text(kind) for seat, kind in enumerate(row.kinds)},
        "turns": row.turns,
        "decisions": row.decisions,
        "fault": row.fault and _text(row.fault),
        **dict(zip(measures, row.measures, strict=False)),
    }


def _text(name: str) -> str:
    """A spreadsheet may take anything but a word for a formula, a number or a date."""
    return "'" * (not name[:1].isalpha()) + printable(name)
