"""A view as things to draw, in the table's language and look.

Each thing that can be clicked has a `thing`, by which moves refer to it, and what it is `said` as
in a move, by which a refusal is asked for.
"""

import zlib
from itertools import product

from attrs import evolve

from ..base.values import Area, Card, Hidden, Json, SeatRef, Value, View, ZoneRef, ZoneView
from ..presentation.board import tells
from ..presentation.lines import plain
from ..presentation.look import Place, Style
from ..presentation.phrasebook import Phrasebook
from ..presentation.places import Spot, spots_of

_INKS = {
    "red": "#cf3f33", "orange": "#e2802a", "yellow": "#e3b211", "green": "#3d9950",
    "cyan": "#2399a8", "blue": "#3470cc", "purple": "#8153b8", "pink": "#d4578f",
    "brown": "#94683f", "black": "#26262b", "grey": "#8a9099", "white": "#e9e6df",
}  # fmt: skip
_SPARE_INKS = ("red", "orange", "green", "cyan", "blue", "purple", "pink", "brown")
_WIDEST_GRID = 26


def card_thing(zone: ZoneRef, card: Card | Hidden) -> str:
    return f"card:{zone}:{card.name}" if isinstance(card, Card) else f"place:{zone}:{card.place}"


def cell_thing(index: tuple[Value, ...]) -> str:
    return f"cell:{','.join(map(str, index))}"


class Scene:
    def __init__(self, phrasebook: Phrasebook, view: View) -> None:
        self._phrasebook = phrasebook
        self._look = look = phrasebook.look
        # Zones that have a box each, and no track, are better laid out by the browser.
        tracked = any(len(place.boxes) > 1 for place in look.places)
        places = [place for place in look.places if tracked and _is_of_zones(place, view)]
        spots = spots_of(phrasebook, view, places)
        self._placed = {spot.ref for spot in spots if not spot.vacant}
        self.board: Json = None
        if spots:
            self.board = {
                "rows": max(spot.box.rows.stop for spot in spots),
                "columns": max(spot.box.columns.stop for spot in spots),
                "squares": [self._square(spot) for spot in spots],
            }

    def _square(self, spot: Spot) -> Json:
        box, zone = spot.box, spot.ref
        return {
            "row": box.rows.start + 1,
            "column": box.columns.start + 1,
            "height": len(box.rows),
            "width": len(box.columns),
            "zone": None if spot.vacant else str(zone),
            "thing": None if spot.vacant else f"zone:{zone}",
            "label": self._phrasebook.zone_name(zone),
            "colour": _INKS.get(spot.ground.colour),
            "text": ",".join(map(str, zone.index)) + spot.ground.symbol,
        }

    def seat(self, view: View, seat: int) -> dict[str, Json]:
        player, style = view.players[seat], self._look.seat(seat, len(view.players))
        return {
            **self.area(view, player),
            "label": plain(self._phrasebook.player(seat)),
            "symbol": style.symbol,
            "thing": f"seat:{seat}",
            "said": str(SeatRef(seat)),
            "colour": _INKS.get(style.colour),
            "out": player.out,
            "score": player.score if any(each.score for each in view.players) else None,
            "score_text": plain(self._phrasebook.phrase("score", points=player.score)),
        }

    def area(self, view: View, area: Area) -> dict[str, Json]:
        phrasebook = self._phrasebook
        # The board has the empty squares already.
        zones = [it for it in area.zones.values() if it.cards or it.zone not in self._placed]
        zones = [it for it in zones if not phrasebook.hides(it.zone.name)]
        parts: dict[str, list[Json]] = {"dice": [], "grids": [], "facts": []}
        for name, value in area.variables.items():
            values = value if isinstance(value, tuple) else (value,)
            if phrasebook.hides(name):
                continue
            if self._look.show.get(name) == "dice":
                faces: list[Json] = [face for face in values if isinstance(face, int)]
                parts["dice"].append({"label": phrasebook.name(name), "values": faces})
            elif (grid := self._grid(name, values)) is not None:
                parts["grids"].append(grid)
            elif tells(view, name, value):
                parts["facts"].append(plain(phrasebook.variable(name, value)))
        parts["facts"] += [plain(phrasebook.message(note)) for note in area.notes]
        return {"zones": [self._zone(zone) for zone in zones], **parts}

    def _grid(self, name: str, values: tuple[Value, ...]) -> Json:
        axes = self._phrasebook.axes(name)
        if len(axes) != 2 or len(axes[1]) > _WIDEST_GRID or len(values) == 1:
            return None
        cells: list[Json] = []
        for index, value in zip(product(*axes), values, strict=True):
            shown = () if value is None or value is False else self._phrasebook.value(value)
            cells.append(
                {
                    "thing": cell_thing(index),
                    "said": " ".join(map(str, index)),
                    "label": f"{plain(self._phrasebook.value(index))}: {plain(shown)}",
                    "text": plain(shown),
                    "colour": _INKS.get(shown[0].colour) if shown else None,
                }
            )
        return {"columns": len(axes[1]), "cells": cells}

    def _zone(self, zone: ZoneView) -> Json:
        ref, cards = zone.zone, list[Json]()
        for place, card in enumerate(zone.cards, 1):
            if isinstance(card, Card):
                cards.append({**self._card(card, ref), "place": place})
            else:
                thing, marks = card_thing(ref, Hidden(place)), plain(self._phrasebook.marks(card))
                cards.append({"thing": thing, "place": place, "marks": marks.strip()})
        colour = _INKS.get(self._look.zones.get(ref.name, Style()).colour)
        return {
            "key": str(ref),
            "thing": f"zone:{ref}",
            "label": self._phrasebook.zone_name(ref),
            "ordered": zone.ordered,
            "placed": ref in self._placed,
            "quiet": not cards and colour is None,
            "colour": colour,
            "cards": cards,
        }

    def _card(self, card: Card, zone: ZoneRef) -> dict[str, Json]:
        style, text = self._look.cards.get(card.name, Style()), plain(self._phrasebook.value(card))
        spare = _SPARE_INKS[zlib.crc32(card.name.encode()) % len(_SPARE_INKS)]
        initials = text if len(text) <= 2 else text.split()[0][: 2 if text[0].isdigit() else 1]
        return {
            "thing": card_thing(zone, card),
            "said": str(evolve(card, zone=zone)),
            "text": text,
            "help": plain(self._phrasebook.help(card.name)),
            "colour": _INKS[style.colour or spare],
            "symbol": style.symbol or style.icon or initials,
            "piece": bool(style.symbol),
            "pale": style.colour in ("white", "yellow"),
        }


def _is_of_zones(place: Place, view: View) -> bool:
    area = view if place.side is None else view.players[0]
    return place.name not in area.variables
