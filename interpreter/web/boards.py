"""The boards of a game: the one that its look lays out, and one for each other grid or track."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from ...dsl.types import Cells
from ..base.values import Area, Hidden, Json, View, ZoneRef
from ..presentation.changes import areas_of, cells_of
from ..presentation.faces import Face, seat_colour
from ..presentation.look import Place, Style
from ..presentation.outline import outline_of
from ..presentation.phrasebook import Phrasebook
from ..presentation.places import Spot, spots_of
from ..presentation.wording import dice_of
from . import layouts
from .maps import points_of


class Boards:
    """`placed` has the square of each zone or cell that lies on one.

    All that the table has for one cell of a declared board shares a square, which goes by the name
    of that board. Any other square goes by what lies on it.
    """

    def __init__(self, phrasebook: Phrasebook, view: View, faces: Mapping[str, Face]) -> None:
        self._phrasebook = phrasebook
        self._pieces = any(face.piece for face in faces.values())
        self._zones = {zone.ref.name: zone.capacity for zone in phrasebook.components.layout.zones}
        self._coordinates: dict[ZoneRef, tuple[int | str, ...]] = {}
        self.placed: dict[ZoneRef, ZoneRef] = {}
        self.drawn: list[Json] = []
        # Zones that have a box each, and no track, are better laid out by the browser.
        if any(len(place.boxes) > 1 for place in phrasebook.look.places):
            places = [it for it in phrasebook.look.places if self._is_drawn(it, view)]
            self._add(spots_of(phrasebook, view, places), None, "")
        for owner, area in areas_of(view):
            for family in self._indexed(owner, area):
                if family[0] not in self.placed and not phrasebook.hides(family[0].name):
                    self._lay_out(family, owner)
        indexed = {place.index for place in self.placed}
        for cells in phrasebook.components.boards:
            if (cells.members[0],) not in indexed:
                self._lay_out([ZoneRef(cells.name, None, (it,)) for it in cells.members], None)

    def key(self, place: ZoneRef) -> str:
        """What the page calls a zone or a cell."""
        return str(self.placed.get(place, place))

    def thing(self, place: ZoneRef) -> str:
        return f"zone:{self.key(place)}"

    def coordinates(self, place: ZoneRef) -> tuple[int | str, ...]:
        """Its indices or, on a declared board, its row and column."""
        return self._coordinates.get(self.placed.get(place, place), place.index)

    def _is_drawn(self, place: Place, view: View) -> bool:
        area = view if place.side is None else view.players[0]
        if place.name not in area.variables:
            return True
        return bool(self._phrasebook.axes(place.name)) and place.name not in dice_of(
            self._phrasebook
        )

    def _indexed(self, owner: int | None, area: Area) -> Iterator[list[ZoneRef]]:
        """A few numbered piles of cards are piles still, and no board."""
        for name, run in groupby((it.zone for it in area.zones.values()), lambda zone: zone.name):
            zones = list(run)
            many = len(zones[0].index) == 2 or len(zones) > layouts.LONGEST_ROW
            if self._pieces or many or self._phrasebook.components.board_of(name):
                yield zones
        for name, value in area.variables.items():
            if name not in dice_of(self._phrasebook) and not isinstance(value, Hidden):
                yield [place for place, _ in cells_of(self._phrasebook, name, owner, value)]

    def _lay_out(self, family: Sequence[ZoneRef], owner: int | None) -> None:
        name, squares = family[0].name, family
        if (cells := self._phrasebook.components.board_of(name)) is None:
            boxes = layouts.of_indices(family, self._zones.get(name, 0))
        else:
            boxes = layouts.of_cells(cells)
            shared = (ZoneRef(cells.name, None, it.index) for it in family)
            squares = family if owner is not None else [self.placed.get(it, it) for it in shared]
        if not boxes:
            return
        if squares[0] not in self.placed:
            style = self._phrasebook.look.zones.get(name, Style())
            spots = [Spot(*it, style, None, None, False) for it in zip(boxes, squares, strict=True)]
            self._add(spots, owner, squares[0].name, cells)
        self.placed.update(zip(family, squares, strict=True))

    def _add(
        self, spots: Sequence[Spot], owner: int | None, name: str, cells: Cells | None = None
    ) -> None:
        if not spots:
            return
        for spot in (it for it in spots if not it.vacant):
            ref, board = spot.ref, self._phrasebook.components.board_of(spot.ref.name)
            self.placed[ref] = ref
            if board is not None and board.columns:
                row, column = divmod(board.members.index(str(ref.index[0])), board.columns)
                self._coordinates[ref] = row + 1, column + 1
            if board is not None and ref.owner is None:
                self.placed[ZoneRef(board.name, None, ref.index)] = ref
        grid = bool(name) and len(spots[0].ref.index) == 2
        is_strip = not cells and not grid and all(it.box.rows.stop == 1 for it in spots)
        points = points_of(cells.members, cells.links) if cells and not cells.rows else []
        self.drawn.append(
            {
                "owner": owner,
                "label": self._phrasebook.name(name),
                "shape": cells.shape if cells else "grid" if grid else "track",
                "links": [[*it] for it in cells.links] if cells and not cells.rows else None,
                "points": [[round(it.real, 2), round(it.imag, 2)] for it in points] or None,
                "tally": is_strip and bool(name) and name not in self._zones,
                "edges": self._edges() if cells and cells.rows and owner is None else [],
                "lettered": bool(cells) and outline_of(self._phrasebook.rules).names_cells,
                "rows": max(spot.box.rows.stop for spot in spots),
                "columns": max(spot.box.columns.stop for spot in spots),
                "squares": [self._square(spot) for spot in spots],
            }
        )

    def _edges(self) -> list[Json]:
        """Those that belong to somebody, each with that player's colour."""
        phrasebook, look = self._phrasebook, self._phrasebook.look
        sides = enumerate(look.seated(len(phrasebook.players)))
        return [[it, seat_colour(phrasebook, n)] for n, side in sides for it in look.edges[side]]

    def _square(self, spot: Spot) -> Json:
        box, zone, phrasebook = spot.box, spot.ref, self._phrasebook
        own = "" if zone.owner is None or spot.vacant else seat_colour(phrasebook, zone.owner)
        mark = [phrasebook.name(spot.mark.name)] if spot.mark else []
        board = phrasebook.components.board_of(zone.name)
        is_numbered = phrasebook.look.numbers or (board is not None and not board.rows)
        return {
            "row": box.rows.start + 1,
            "column": box.columns.start + 1,
            "height": len(box.rows),
            "width": len(box.columns),
            "zone": None if spot.vacant else str(zone),
            "said": str(zone)
            if zone.name in self._zones and not board
            else " ".join(map(str, zone.index)),
            "label": ", ".join([phrasebook.zone_name(zone), *mark]),
            "colour": spot.ground.colour or own,
            "index": [phrasebook.name(str(at)) for at in zone.index if is_numbered],
            "sign": spot.ground.symbol,
        }
