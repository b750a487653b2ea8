"""What stands on the boards: the game's own pieces, and counters for what its variables mark."""

from collections import Counter
from collections.abc import Iterator
from math import ceil

from attrs import evolve

from ...dsl.types import Basic, Cells, Named
from ..base.values import Card, SeatRef, Value, View, ZoneRef
from ..presentation.changes import areas_of, cells_of
from ..presentation.faces import Face, disc
from ..presentation.look import Style
from ..presentation.phrasebook import Phrasebook
from ..web.scene import Scene

_MOST_COUNTERS = 2000


class Pieces:
    def __init__(self, phrasebook: Phrasebook, scene: Scene) -> None:
        self._phrasebook = phrasebook
        self._scene = scene
        self._variables = {it.name: it for it in phrasebook.components.layout.variables.values()}

    def needed(self, view: View) -> list[Face]:
        """The values of a variable share its cells evenly, unless the game starts with more."""
        counters = Counter[Face]()
        for owner, name, cells in self._marks(view):
            faces = [*filter(None, (self._face(cells[0][0], it) for it in self._values(name)))]
            there = Counter(self._face(*cell) for cell in cells)
            for face in faces:
                counters[face] += max(there[face], ceil(len(cells) / max(2, len(faces))))
            if owner is not None and not cells[0][0].index:
                counters.update(filter(None, [self._face(cells[0][0], SeatRef(owner))]))
        share = min(1, _MOST_COUNTERS / max(1, counters.total()))
        own = [it for it in self._scene.faces.values() if it.piece and it.copies]
        return own + [evolve(it, copies=ceil(count * share)) for it, count in counters.items()]

    def standing(self, view: View) -> dict[str, list[Face]]:
        """By the name of the square."""
        found: dict[str, list[Face]] = {}
        boards = self._scene.boards
        for _, area in areas_of(view):
            for zone in area.zones.values():
                cards = [self._scene.faces[it.name] for it in zone.cards if isinstance(it, Card)]
                if cards and zone.zone in boards.placed:
                    found.setdefault(boards.key(zone.zone), []).extend(cards)
        for owner, name, cells in self._marks(view):
            for place, value in cells:
                if owner is not None and not place.index:
                    place, value = self._scene.square_in(name, value) or place, SeatRef(owner)
                if face := self._face(place, value):
                    found.setdefault(boards.key(place), []).append(face)
        return found

    def _marks(self, view: View) -> Iterator[tuple[int | None, str, list[tuple[ZoneRef, Value]]]]:
        """The variables that lie on a board, and those of a player that hold one of its cells."""
        for owner, area in areas_of(view):
            for name, value in area.variables.items():
                cells = cells_of(self._phrasebook, name, owner, value)
                variable = self._variables[name]
                is_pawn = (
                    isinstance(variable.type, Cells) and variable.declaration.scope == "player"
                )
                is_pawn = is_pawn and not variable.dimensions and not self._phrasebook.hides(name)
                if is_pawn or (cells[0][0].index and cells[0][0] in self._scene.boards.placed):
                    yield owner, name, cells

    def _values(self, name: str) -> list[Value]:
        of = self._variables[name].type
        if isinstance(of, Named) and not isinstance(of, Cells):
            return [*of.members]
        if of is Basic.KIND:
            return [Card(it.name, it.title) for it in self._scene.faces.values()]
        if of is Basic.PLAYER:
            return [*map(SeatRef, range(len(self._phrasebook.players)))]
        return [True] if of is Basic.BOOLEAN else []

    def _face(self, place: ZoneRef, value: Value) -> Face | None:
        """A number has none: it is written in pencil."""
        if isinstance(value, Card):
            face = self._scene.faces[value.name]
            return disc(face.title, face.colour, face.art or face.title[:2])
        mark = self._scene.mark(place, value) or {}
        if "colour" not in mark:
            return None
        style = self._phrasebook.look.variables.get(place.name, Style())
        sign = style.symbol or style.icon or str(mark["sign"])
        return disc(str(mark["label"]), style.colour or str(mark["colour"]), sign)
