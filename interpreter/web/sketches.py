"""Previews as the page draws them: where a move starts and lands, and what it does, in words."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from ..base.values import Card, Hidden, Json, Move, Value, ZoneRef
from ..game.origins import origins
from ..presentation.changes import repeats, told_change
from ..presentation.lines import Line, plain
from ..presentation.phrasebook import Phrasebook
from ..presentation.previews import Foresight, Preview
from ..presentation.prose import capital
from ..presentation.wording import is_choice
from .scene import Scene, zone_thing

_MOST_LINES = 4


class _Movement(NamedTuple):
    source: ZoneRef
    target: ZoneRef
    card: Value


class Sketches:
    """Of some moves of one decision."""

    def __init__(
        self, phrasebook: Phrasebook, scene: Scene, foresight: Foresight, moves: Sequence[Move]
    ) -> None:
        self._phrasebook = phrasebook
        self._scene = scene
        self._game = foresight.game
        self._previews = {move: foresight.preview(move) for move in moves}
        self._lines = {
            action: _axis(self._previews, action) for action in {it.action for it in moves}
        }

    def drawn(self) -> dict[str, Json]:
        return {str(move.id): self._sketch(move, it) for move, it in self._previews.items()}

    def _sketch(self, move: Move, preview: Preview) -> Json:
        movements, placed = _movements(preview), self._scene.boards.placed
        main = self._main(move, movements)
        lands = main is not None and (main.target in placed or self._is_piece(main.card))
        hits = [it for it in movements if it is not main and it.source in placed and lands]
        cells = [it.place for it in preview.changes if it.place in placed]
        lines = self._told(move, preview, main if lands else None, hits)
        return {
            "handles": [zone_thing(it) for it in self._handles(move, preview, main)],
            "lands": [zone_thing(it) for it in ([main.target] if main and lands else cells)],
            "hits": [zone_thing(it.source) for it in hits],
            "lines": [capital(plain(it)) for it in islice(filter(None, lines), _MOST_LINES)],
            "contestable": preview.contestable,
            "goes_on": preview.goes_on,
        }

    def _is_piece(self, card: Value) -> bool:
        return isinstance(card, Card) and self._scene.faces[card.name].piece

    def _main(self, move: Move, movements: Sequence[_Movement]) -> _Movement | None:
        """That of the player's own card or piece. What it drives away may leave first."""
        named = [*origins(self._game, move).values(), *move.values.values()]
        own = [it for it in movements if it.source in named]
        arriving = [it for it in movements if it.target in self._scene.boards.placed]
        return next(
            iter(own or [it for it in arriving if it.target.index][-1:] or movements[-1:]), None
        )

    def _handles(self, move: Move, preview: Preview, main: _Movement | None) -> list[ZoneRef]:
        """What a hand would reach for, if the move itself names nothing on the table."""
        values, placed = tuple(move.values.values()), self._scene.boards.placed
        if any(isinstance(it, Card | Hidden | ZoneRef) for it in values):
            return []
        touched = [it for it in _touched(preview) if it in placed]
        pairs = {values[at : at + width] for at in range(len(values)) for width in (1, 2)}
        named = [it for it in touched if it.index in pairs]
        if named and len(named[0].index) > 1:
            return sorted(set(named), key=lambda it: _position(values, it.index))
        if touched and (axis := self._lines[move.action]) is not None:
            line = (
                it for it in placed if (it.name, it.owner) == (touched[0].name, touched[0].owner)
            )
            return sorted((it for it in line if it.index[axis] == values[0]), key=str)
        if main is not None and main.source.name != "box" and not is_choice(self._phrasebook, move):
            return [main.source]
        if preview.unseen is not None and not values and not is_choice(self._phrasebook, move):
            return [preview.unseen]
        return (named or touched) if values else []

    def _told(
        self, move: Move, preview: Preview, landing: _Movement | None, hits: Sequence[_Movement]
    ) -> Iterator[Line]:
        phrasebook, value = self._phrasebook, self._phrasebook.value
        if landing is not None:
            yield phrasebook.phrase("preview_lands", zone=value(landing.target))
        for hit in hits:
            yield phrasebook.phrase("preview_hits", card=value(hit.card), zone=value(hit.source))
        others = (it for it in _movements(preview) if it != landing and it not in hits)
        # That a card is played onto a pile goes without saying.
        played = [it.name for it in move.values.values() if isinstance(it, Card)]
        others = (
            it
            for it in others
            if it.target.owner is not None
            or it.target.index
            or not (isinstance(it.card, Card) and it.card.name in played)
        )
        for target, run in groupby(others, lambda it: it.target):
            cards = phrasebook.cards([it.card for it in run])
            yield phrasebook.phrase("preview_moves", cards=cards, zone=value(target))
        for event in preview.events:
            if event.kind == "scored" and event.seat is not None:
                points = value(event.values["points"])
                yield phrasebook.phrase(
                    "preview_scores", player=phrasebook.player(event.seat), points=points
                )
            elif event.kind == "eliminated" and event.seat is not None:
                yield phrasebook.fill(
                    phrasebook.engine["told"]["eliminated"],
                    {"player": phrasebook.player(event.seat)},
                )
        yield from (
            told_change(phrasebook, change, preview.turn)
            for change in preview.changes
            if not repeats(phrasebook, change, move.action)
        )
        if preview.unseen is not None and not preview.events[1:]:
            yield phrasebook.phrase("preview_unseen", zone=value(preview.unseen))


def _movements(preview: Preview) -> list[_Movement]:
    found = []
    for event in preview.events:
        match event.kind, event.values:
            case "moved", {"from": ZoneRef() as source, "to": ZoneRef() as target, "card": card}:
                found.append(_Movement(source, target, card))
    return found


def _touched(preview: Preview) -> list[ZoneRef]:
    ends = (zone for it in _movements(preview) for zone in (it.source, it.target))
    return [place for place in (*(it.place for it in preview.changes), *ends) if place.index]


def _position(values: Sequence[Value], index: Sequence[Value]) -> int:
    return next(at for at in range(len(values)) if tuple(values[at : at + len(index)]) == index)


def _axis(previews: Mapping[Move, Preview], action: str) -> int | None:
    """1 if every move of the action names the column of a grid that it changes, and 0 for the
    row."""
    of_action = [
        (move.args, _touched(it)[:1]) for move, it in previews.items() if move.action == action
    ]
    for axis in 1, 0:
        if all(
            len(args) == 1 and cell and len(cell[0].index) == 2 and cell[0].index[axis] == args[0]
            for args, cell in of_action
        ):
            return axis
    return None
