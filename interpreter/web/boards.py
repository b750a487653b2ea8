"""The boards of a game: the one that its look lays out, and one for each other grid or track."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from math import ceil, isqrt

from ..base.values import Area, Json, View, ZoneRef
from ..presentation.changes import areas_of, cells_of
from ..presentation.faces import Face, seat_colour
from ..presentation.look import Box, Place, Style
from ..presentation.phrasebook import Phrasebook
from ..presentation.places import Spot, spots_of
from ..presentation.wording import dice_of

_WIDEST_GRID = 26
_LONGEST_ROW = 12
_SMALLEST_SQUARE = 25
_TALL = 5
_MOST_SQUARES = 1100


class Boards:
    """`placed` has the zones and cells that lie on one."""

    def __init__(self, phrasebook: Phrasebook, view: View, faces: Mapping[str, Face]) -> None:
        self._phrasebook = phrasebook
        self._pieces = any(face.piece for face in faces.values())
        self._zones = {zone.ref.name: zone.capacity for zone in phrasebook.components.layout.zones}
        self.placed: set[ZoneRef] = set()
        self.drawn: list[Json] = []
        # Zones that have a box each, and no track, are better laid out by the browser.
        if any(len(place.boxes) > 1 for place in phrasebook.look.places):
            places = [it for it in phrasebook.look.places if self._is_drawn(it, view)]
            self._add(spots_of(phrasebook, view, places), None, "")
        for owner, area in areas_of(view):
            for places_of_name in self._indexed(owner, area):
                name = places_of_name[0].name
                if self.placed.isdisjoint(places_of_name) and not phrasebook.hides(name):
                    self._add(self._laid_out(places_of_name), owner, name)

    def _is_drawn(self, place: Place, view: View) -> bool:
        area = view if place.side is None else view.players[0]
        if place.name not in area.variables:
            return True
        return bool(self._phrasebook.axes(place.name)) and place.name not in dice_of(
            self._phrasebook
        )

    def _indexed(self, owner: int | None, area: Area) -> Iterator[list[ZoneRef]]:
        """A few numbered piles of cards are piles still, and no board."""
        for _, run in groupby((it.zone for it in area.zones.values()), lambda zone: zone.name):
            zones = list(run)
            if self._pieces or len(zones[0].index) == 2 or len(zones) > _LONGEST_ROW:
                yield zones
        for name, value in area.variables.items():
            if name not in dice_of(self._phrasebook):
                yield [place for place, _ in cells_of(self._phrasebook, name, owner, value)]

    def _laid_out(self, places: Sequence[ZoneRef]) -> list[Spot]:
        index, count = places[0].index, len(places)
        track = len(index) == 1 and isinstance(index[0], int)
        if not (track or len(index) == 2) or not 1 < count <= _MOST_SQUARES:
            return []
        winding = track and (count < _SMALLEST_SQUARE or isqrt(count) ** 2 != count)
        if not track:
            columns = sum(place.index[0] == index[0] for place in places)
        elif not winding:
            columns = isqrt(count)
        else:
            columns = ceil(count / ceil(count / _LONGEST_ROW))
        style = self._phrasebook.look.zones.get(places[0].name, Style())
        # Where many pieces share the squares of a short track, they stand in a line.
        roomy = winding and places[0].owner is None and count <= 2 * _LONGEST_ROW
        height = _TALL if roomy and self._zones.get(places[0].name, 0) > _TALL else 1
        spots = []
        for number, place in enumerate(places if columns <= _WIDEST_GRID else ()):
            row, column = divmod(number, columns)
            column = columns - 1 - column if winding and row % 2 else column
            box = Box(range(row * height, (row + 1) * height), range(column, column + 1))
            spots.append(Spot(box, place, style, None, None, vacant=False))
        return spots

    def _add(self, spots: Sequence[Spot], owner: int | None, name: str) -> None:
        if not spots:
            return
        self.placed |= {spot.ref for spot in spots if not spot.vacant}
        grid = bool(name) and len(spots[0].ref.index) == 2
        self.drawn.append(
            {
                "owner": owner,
                "label": self._phrasebook.name(name),
                "grid": grid,
                "rows": max(spot.box.rows.stop for spot in spots),
                "columns": max(spot.box.columns.stop for spot in spots),
                "squares": [self._square(spot) for spot in spots],
            }
        )

    def _square(self, spot: Spot) -> Json:
        box, zone, phrasebook = spot.box, spot.ref, self._phrasebook
        own = "" if zone.owner is None or spot.vacant else seat_colour(phrasebook, zone.owner)
        mark = [phrasebook.name(spot.mark.name)] if spot.mark else []
        return {
            "row": box.rows.start + 1,
            "column": box.columns.start + 1,
            "height": len(box.rows),
            "width": len(box.columns),
            "zone": None if spot.vacant else str(zone),
            "said": str(zone) if zone.name in self._zones else " ".join(map(str, zone.index)),
            "label": ", ".join([phrasebook.zone_name(zone), *mark]),
            "colour": spot.ground.colour or own,
            "index": [phrasebook.name(str(at)) for at in zone.index],
            "sign": spot.ground.symbol,
        }
