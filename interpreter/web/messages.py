"""The messages for one seat. All that is in them comes from that seat's view, events and moves."""

from ..base.values import Card, Hidden, Json, Move, Result, SeatRef, Value, View, ZoneRef
from ..game.game import Game
from ..game.origins import origins
from ..presentation.board import verdict
from ..presentation.lines import plain
from ..presentation.narrator import News, question
from ..presentation.phrasebook import Phrasebook
from .scene import Scene, card_thing, cell_thing
from .table import Table

_LOG_LENGTH = 400
_BORROWED_PHRASES = ("out", "score", "game_over")


class SeatMessages:
    def __init__(self, table: Table, seat: int | None) -> None:
        self._table = table
        self._seat = seat
        self._phrasebook = table.phrasebook
        self._news = News(table.phrasebook, seat)
        self._scene = Scene(table.phrasebook, table.game.view(seat))

    def welcome(self) -> Json:
        phrases = self._phrasebook.entries["phrases"]
        return {
            "type": "welcome",
            "title": self._table.game.rules.title,
            "language": self._table.record.arrangement.language,
            "seat": self._seat,
            "board": self._scene.board,
            "phrases": {
                key: texts[-1]
                for key, texts in phrases.items()
                if texts and (key.startswith("web_") or key in _BORROWED_PHRASES)
            },
        }

    def state(self) -> Json:
        table, game, scene = self._table, self._table.game, self._scene
        view, asked = game.view(self._seat), table.awaits(self._seat)
        moves = [] if asked is None else asked.moves()
        seconds = table.record.arrangement.window_seconds
        return {
            "type": "state",
            "ticket": table.round.ticket,
            "turn": view.turn,
            "deciding": None if view.window else view.deciding,
            "window": {"seconds": seconds, "left": table.seconds_left} if view.window else None,
            "table": scene.area(view, view),
            "players": [
                {**scene.seat(view, seat), "bot": table.is_bot(seat)}
                for seat in range(len(view.players))
            ],
            "question": plain(question(self._phrasebook, view, moves)) if moves else "",
            "moves": [] if asked is None else [self._move(asked, view, move) for move in moves],
            "log": [
                [[piece.text, piece.role] for piece in line]
                for line in self._news.take(game)[-_LOG_LENGTH:]
            ],
            "result": _result(self._phrasebook, game.result) if game.over else None,
            "stalled": table.stalled,
        }

    def _move(self, game: Game, view: View, move: Move) -> Json:
        phrasebook, zones = self._phrasebook, origins(game, move)
        values = tuple(move.values.values())
        cards = [value.name for value in values if isinstance(value, Card)]
        whole: list[Json] = [cell_thing(values)] if len(values) == 2 and not cards else []
        parts: list[Json] = [{"text": phrasebook.name(move.action), "things": whole}]
        for place, (name, value) in enumerate(move.values.items()):
            things = _things(value, zones.get(name))
            if (
                not place
                and isinstance(value, Card)
                and name not in zones
                and view.seat is not None
            ):
                # A kind that leads a move stands for the player's own cards of that kind.
                things = [
                    card_thing(it.zone, value) for it in view.players[view.seat].zones.values()
                ]
            parts.append({"text": plain(phrasebook.argument(value)), "things": things})
        hint = plain(phrasebook.help(move.action, *cards[:1]))
        return {"id": move.id, "parts": parts, "help": hint}


def _things(value: Value, zone: ZoneRef | None) -> list[Json]:
    match value:
        case Card() | Hidden() if zone is not None:
            return [card_thing(zone, value)]
        case SeatRef(seat):
            return [f"seat:{seat}"]
        case ZoneRef():
            return [f"zone:{value}"]
        case int():
            return [f"number:{value}"]
    return []


def _result(phrasebook: Phrasebook, result: Result) -> Json:
    scored = any(result.scores) or any(result.score_parts)
    rows: list[Json] = [
        {
            "name": plain(phrasebook.player(seat)),
            "rank": result.ranks[seat],
            "won": seat in result.winners,
            "score": result.scores[seat] if scored else None,
            "parts": ", ".join(
                f"{phrasebook.name(part)}: {points}"
                for part, points in result.score_parts[seat].items()
            ),
        }
        for seat in sorted(range(len(result.ranks)), key=result.ranks.__getitem__)
    ]
    return {"rows": rows, "verdict": [plain(line) for line in verdict(phrasebook, result)]}
