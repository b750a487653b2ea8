"""Previews as the page draws them: where a move starts and lands, and what it does, in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from attrs import evolve

from ...dsl.tree import nodes as t
from ..base.values import Card, Json, Move, SeatRef, Value, ZoneRef
from ..game.origins import origins
from ..presentation.changes import Change, repeats, told_change
from ..presentation.lines import Line, plain
from ..presentation.outline import outline_of
from ..presentation.phrasebook import Phrasebook
from ..presentation.previews import Foresight, Preview
from ..presentation.prose import capital
from ..presentation.wording import is_choice
from .offers import names_a_thing
from .scene import Scene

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
        self._boards = scene.boards
        self._seat = foresight.view.seat
        self._axes = {action: self._axis(action) for action in {it.action for it in moves}}

    def drawn(self) -> dict[str, Json]:
        return {str(move.id): self._sketch(move, it) for move, it in self._previews.items()}

    def _sketch(self, move: Move, preview: Preview) -> Json:
        movements, placed = _movements(preview), self._boards.placed
        thing = self._boards.thing
        main = self._main(move, movements)
        lands = main is not None and (main.target in placed or self._is_piece(main.card))
        hits = [it for it in movements if it is not main and it.source in placed and lands]
        changed = [it for it in preview.changes if it.place in placed]
        # Of a piece that is kept in a variable, the cell that it leaves is no landing.
        left = {placed[it.place] for it in changed if it.new is None}
        filled = [it.place for it in changed if it.new and placed[it.place] not in left]
        cells = filled or [it.place for it in changed]
        # Such a piece is captured if it was a rival's, and is gone.
        rivals = [it for it in changed if isinstance(it.old, SeatRef) and it.old.seat != self._seat]
        taken = [it.place for it in rivals if it.new in (None, SeatRef(self._seat or 0))]
        struck = [it.source for it in hits] + taken
        cells = [it for it in cells if it not in taken] or cells
        lines = self._told(move, preview, main if lands else None, hits, taken)
        return {
            "handles": [thing(it) for it in self._handles(move, preview, main)],
            "lands": [thing(it) for it in ([main.target] if main and lands else cells)],
            "hits": [*map(thing, struck)],
            "lines": [capital(plain(it)) for it in islice(filter(None, lines), _MOST_LINES)],
            "contestable": preview.contestable,
            "goes_on": preview.goes_on,
        }

    def _is_piece(self, card: Value) -> bool:
        return isinstance(card, Card) and self._scene.faces[card.name].piece

    def _main(self, move: Move, movements: Sequence[_Movement]) -> _Movement | None:
        """That of the player's own card or piece. What it drives away may leave first."""
        named = [*origins(self._game, move, self._seat).values(), *move.values.values()]
        own = [it for it in movements if it.source in named or _is_named(it.source.index, named)]
        arriving = [it for it in movements if it.target in self._boards.placed and it.target.index]
        return next(iter(own or arriving[-1:] or movements[-1:]), None)

    def _handles(self, move: Move, preview: Preview, main: _Movement | None) -> list[ZoneRef]:
        """What a hand would reach for, if the move itself names nothing on the table."""
        if names_a_thing(self._phrasebook, self._boards, move):
            return []
        values, where = tuple(move.values.values()), self._boards.coordinates
        touched = [it for it in _touched(preview) if it in self._boards.placed]
        if named := [it for it in touched if len(where(it)) == 2 and _is_named(where(it), values)]:
            return named
        if (axis := self._axes[move.action]) is not None:
            family = (touched[0].name, touched[0].owner)
            squares = (it for it in self._boards.placed if (it.name, it.owner) == family)
            return [it for it in squares if where(it)[axis] == values[0]]
        if not is_choice(self._phrasebook, move) and self._moves_cards(move):
            if main is not None and main.source.name != "box":
                return [main.source]
            if preview.unseen is not None and not values:
                return [preview.unseen]
        return ([it for it in touched if _is_named(it.index, values)] or touched) if values else []

    def _moves_cards(self, move: Move) -> bool:
        """Whether the action itself can. What the turn tidies up after it is no handle of it."""
        outline = outline_of(self._phrasebook.rules)
        action = outline.checked.actions.get(move.action)
        rules = outline.reach(action) if action else ()
        return any(isinstance(it, t.Move | t.Deal | t.Swap | t.Do) for it in rules)

    def _axis(self, action: str) -> int | None:
        """1 if each move of the action names the column that it changes, and 0 for the row."""
        aims = [
            (
                move.args,
                [
                    self._boards.coordinates(it)
                    for it in _touched(preview)
                    if it in self._boards.placed
                ],
            )
            for move, preview in self._previews.items()
            if move.action == action
        ]
        for axis in 1, 0:
            if all(
                cells and len(cells[0]) == 2 and args == (cells[0][axis],) for args, cells in aims
            ):
                return axis
        return None

    def _told(
        self,
        move: Move,
        preview: Preview,
        landing: _Movement | None,
        hits: Sequence[_Movement],
        taken: Sequence[ZoneRef],
    ) -> Iterator[Line]:
        phrasebook, value = self._phrasebook, self._phrasebook.value
        if landing is not None:
            yield phrasebook.phrase("preview_lands", zone=value(landing.target))
        for hit in hits:
            yield phrasebook.phrase("preview_hits", card=value(hit.card), zone=value(hit.source))
        if taken:
            yield phrasebook.phrase("preview_takes", zones=value(tuple(taken)))
        others = [it for it in _movements(preview) if it != landing and it not in hits]
        # That a card is played onto a pile goes without saying.
        played = [it.name for it in move.values.values() if isinstance(it, Card)]
        plain_moves = (
            it
            for it in others
            if it.target.owner in (None, self._seat) and not it.target.index
            if isinstance(it.card, Card) and it.card.name in played
        )
        spent = [*islice(plain_moves, len(played))]
        others = [it for it in others if not any(it is each for each in spent)]
        for target, run in groupby(others, lambda it: it.target):
            cards = phrasebook.cards([it.card for it in run])
            yield phrasebook.phrase("preview_moves", cards=cards, zone=value(target))
        for event in preview.events:
            if event.kind == "scored" and event.seat is not None and event.values["points"]:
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
            told_change(phrasebook, change, preview.turn) or self._counted(change)
            for change in preview.changes
            if not repeats(phrasebook, change, move.action)
        )
        if preview.unseen is not None and not preview.events[1:]:
            yield phrasebook.phrase("preview_unseen", zone=value(preview.unseen))

    def _counted(self, change: Change) -> Line:
        """A number in a row of them, whose square only shows that it will change."""
        phrasebook, place = self._phrasebook, change.place
        if type(change.new) is not int or len(place.index) != 1 or phrasebook.hides(place.name):
            return ()
        own = evolve(place, owner=None) if place.owner == self._seat else place
        name = phrasebook.zone_name(own) if own.owner is None else phrasebook.value(own)
        old, new = map(phrasebook.value, (change.old, change.new))
        return phrasebook.phrase("log_number", name=name, old=old, value=new)


def _movements(preview: Preview) -> list[_Movement]:
    found = []
    for event in preview.events:
        match event.kind, event.values:
            case "moved", {"from": ZoneRef() as source, "to": ZoneRef() as target, "card": card}:
                found.append(_Movement(source, target, card))
    return found


def _is_named(index: Sequence[Value], values: Sequence[Value]) -> bool:
    """Whether a move's values have that index among them, in its order."""
    return bool(index) and any(
        [*values[at : at + len(index)]] == [*index] for at in range(len(values))
    )


def _touched(preview: Preview) -> list[ZoneRef]:
    ends = (zone for it in _movements(preview) for zone in (it.source, it.target))
    return [place for place in (*(it.place for it in preview.changes), *ends) if place.index]
