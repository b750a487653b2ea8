"""The end of a round and the end of the game, as tables with headings."""

from collections.abc import Iterable

from ..base.values import Json
from ..game.game import Game
from ..presentation.board import verdict
from ..presentation.endings import goal, why_it_ended
from ..presentation.lines import Line, plain
from ..presentation.outline import outline_of
from ..presentation.phrasebook import Phrasebook
from ..presentation.summaries import Summary
from ..presentation.totals import final_totals


def lines_json(lines: Iterable[Line]) -> list[Json]:
    return [[[piece.text, piece.role] for piece in line] for line in lines]


def summary_json(phrasebook: Phrasebook, summary: Summary) -> Json:
    scored = outline_of(phrasebook.rules).keeps_score
    rows: list[Json] = [
        {
            "name": plain(phrasebook.player(seat)),
            "cards": [card.name for card in cards],
            "gain": summary.gains[seat] if scored else None,
            "score": summary.totals[seat] if scored else None,
        }
        for seat, cards in enumerate(summary.shown)
    ]
    return {"number": summary.number, "lines": lines_json(summary.lines), "rows": rows}


def result_json(phrasebook: Phrasebook, game: Game, last_round: Summary | None) -> Json:
    """A score has its parts beside it only if there are several: one alone is the score again."""
    result, totals = game.result, final_totals(phrasebook, game)
    scored = outline_of(game.rules).keeps_score or any(result.scores)
    parts = list(dict.fromkeys(part for each in result.score_parts for part in each))
    parts = parts if len(parts) > 1 else []
    rows: list[Json] = [
        {
            "name": plain(phrasebook.player(seat)),
            "rank": result.ranks[seat],
            "won": seat in result.winners,
            "score": result.scores[seat] if scored else None,
            "parts": [result.score_parts[seat].get(part, 0) for part in parts],
            "totals": [each.get(seat) for _, each in totals],
        }
        for seat in sorted(range(len(result.ranks)), key=result.ranks.__getitem__)
    ]
    return {
        "rows": rows,
        "parts": [phrasebook.name(part) for part in parts],
        "totals": [name for name, _ in totals],
        "verdict": [plain(line) for line in verdict(phrasebook, result)],
        "why": why_it_ended(phrasebook, game),
        "goal": [*goal(phrasebook)],
        "last_round": summary_json(phrasebook, last_round) if last_round else None,
    }
