"""What a simulation found, as JSON and as a table."""

from collections.abc import Mapping

from attrs import frozen

from ...dsl.diagnostics import printable
from ..options import Setting
from ..values import Json, to_text
from .tally import Tally


@frozen
class Report:
    title: str
    options: Mapping[str, Setting]
    seed: int
    tally: Tally
    seconds: float

    @property
    def win_rates(self) -> list[float]:
        return [float(wins / self.tally.games) for wins in self.tally.wins]

    @property
    def mean_scores(self) -> list[float]:
        return [score / self.tally.games for score in self.tally.scores]

    def to_dict(self) -> dict[str, Json]:
        tally, players = self.tally, len(self.tally.wins)
        return {
            "game": self.title,
            "players": players,
            "options": {**self.options},
            "seed": self.seed,
            "games": tally.games,
            "decisions": tally.decisions,
            "seconds": self.seconds,
            "win_rate": [*self.win_rates],
            "mean_score": [*self.mean_scores],
            "bot_win_rate": {"random": float(sum(tally.wins) / (tally.games * players))},
            "shared_win_rate": tally.shared / tally.games,
            "no_winner_rate": tally.unwon / tally.games,
        }

    def show(self) -> None:
        from rich.console import Console
        from rich.table import Table

        tally, table = self.tally, Table(box=None, pad_edge=False)
        for heading in "seat", "bot", "wins", "mean score":
            table.add_column(heading, justify="left" if heading == "bot" else "right")
        for seat, (rate, score) in enumerate(zip(self.win_rates, self.mean_scores, strict=True)):
            table.add_row(str(seat), "random", f"{rate:.1%}", f"{score:z,.2f}")
        games = f"{tally.games:,} game{'s' * (tally.games != 1)}"
        print(printable(f"{self.title}: {games}, seed {self.seed}"))
        if self.options:
            print(", ".join(f"{name}={to_text(value)}" for name, value in self.options.items()))
        print()
        Console(highlight=False).print(table)
        print()
        for label, count in ("A shared win", tally.shared), ("No winner", tally.unwon):
            if count:
                print(f"{label} in {count / tally.games:.1%} of games.")
        print(
            f"{tally.decisions / tally.games:,.1f} decisions a game; {self.seconds:.2f} s of play."
        )
