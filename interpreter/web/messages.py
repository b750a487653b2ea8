"""The messages for one seat. All that is in them comes from that seat's view, events and moves."""

from collections.abc import Sequence
from functools import lru_cache

from attrs import evolve

from ..base.values import Json, Value
from ..game.game import Game
from ..presentation.guide import guide_of
from ..presentation.recipes import Step
from ..presentation.totals import view_with_totals
from ..presentation.wording import order_of_play, question
from .follower import Follower
from .offers import offers
from .rehearsals import Rehearsal
from .results import result_json, summary_json
from .scene import Scene, face_json
from .table import Table

_BORROWED_PHRASES = ("out", "game_over", "reversed")


class SeatMessages:
    def __init__(self, table: Table, seat: int | None) -> None:
        self._table = table
        self._seat = seat
        self._phrasebook = evolve(table.phrasebook, typed=False)
        self._scene = Scene(self._phrasebook, table.game.view(seat))
        self._follower = Follower(self._phrasebook, self._scene.boards, seat)
        self._rehearsal = lru_cache(1)(self._rehearse)

    def welcome(self) -> Json:
        phrases = self._phrasebook.entries["phrases"]
        return {
            "type": "welcome",
            "title": self._table.game.rules.title,
            "language": self._table.record.arrangement.language,
            "table": self._table.record.name,
            "seat": self._seat,
            "boards": self._scene.boards.drawn,
            "faces": {name: face_json(face) for name, face in self._scene.faces.items()},
            "guide": [
                {"heading": it.heading, "folded": it.folded, "steps": _steps(it.steps)}
                for it in guide_of(self._phrasebook)
            ],
            "phrases": {
                key: texts[-1]
                for key, texts in phrases.items()
                if texts and (key.startswith("web_") or key in _BORROWED_PHRASES)
            },
        }

    def state(self) -> dict[str, Json]:
        table, game, phrasebook = self._table, self._table.game, self._phrasebook
        view, asked = view_with_totals(phrasebook, game, self._seat), table.awaits(self._seat)
        moves = [] if asked is None else asked.moves()
        news, chronicle = self._follower.news(game), self._follower.chronicle
        subject, summary = chronicle.subject(view), chronicle.summary
        return {
            "type": "state",
            "ticket": table.round.ticket_of(self._seat),
            "turn": view.turn,
            "order": [*order_of_play(view, view.turn)],
            "clockwise": view.clockwise,
            "awaited": [] if view.window else [*sorted(game.seats)],
            "together": table.round.together,
            "window": table.window,
            **self._scene.drawn(view),
            "bots": [table.is_bot(seat) for seat in range(len(view.players))],
            "rolls": [_throw(seat, rolls) for seat, rolls in chronicle.rolls.items()],
            "subject": subject if view.window else "",
            "question": question(phrasebook, view, moves, subject) if moves else "",
            "moves": []
            if asked is None
            else offers(phrasebook, self._scene.boards, asked, view, moves),
            **news,
            "summary": summary_json(phrasebook, summary) if summary and not game.over else None,
            "result": result_json(phrasebook, game, summary) if game.over else None,
            "stalled": table.stalled,
        }

    def previews(
        self, asked: Game, path: Sequence[int], wanted: Sequence[int] | None
    ) -> dict[str, Json]:
        """This takes samples, so it is for another thread."""
        return {"type": "previews", **self._rehearsal(asked).reply(path, wanted)}

    def _rehearse(self, asked: Game) -> Rehearsal:
        assert self._seat is not None
        return Rehearsal(self._phrasebook, self._scene, asked, self._seat)


def _steps(steps: Sequence[Step]) -> list[Json]:
    return [[step.text, _steps(step.steps)] for step in steps]


def _throw(seat: int | None, rolled: Value) -> Json:
    values = rolled if isinstance(rolled, tuple) else ()
    return {"seat": seat, "values": [it for it in values if type(it) is int]}
