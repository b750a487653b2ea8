"""A view as things to draw, in the table's language and look.

Each thing that can be clicked has a `thing`, by which moves refer to it, and what it is `said` as
in a move, by which a refusal is asked for.
"""

from collections.abc import Iterable, Iterator

from attrs import evolve

from ...dsl.types import Basic, Cells, Named
from ..base.values import Area, Card, Hidden, Json, SeatRef, Value, View, ZoneRef, ZoneView
from ..game.ruleset import book_of
from ..presentation.board import tells
from ..presentation.changes import cells_of
from ..presentation.faces import VACANT, Face, colour_named, faces_of, seat_colour, spare_colour
from ..presentation.lines import plain
from ..presentation.look import Style
from ..presentation.outline import outline_of
from ..presentation.phrasebook import Phrasebook
from ..presentation.wording import dice_of
from .boards import Boards

_FLAGS = ("black", "yellow", "brown", "white", "pink")
_ROWS = frozenset(
    {"row", "line", "path", "trail", "market", "supply", "shop", "display", "tableau", "queue"}
)


def card_thing(zone: ZoneRef, card: Card | Hidden) -> str:
    return f"card:{zone}:{card.name}" if isinstance(card, Card) else f"place:{zone}:{card.place}"


def _rank(value: Value) -> int:
    """On a square, a player goes before any word, and a flag after it."""
    return 0 if isinstance(value, SeatRef) else 2 if value is True else 1


def face_json(face: Face) -> Json:
    return {
        "classes": [*face.classes],
        "parts": [[part, text] for part, text in face.parts],
        "title": face.title,
        "help": face.help,
        "facts": [*face.facts, *face.notes],
        "copies": face.copies,
        "piece": face.piece,
    }


class Scene:
    def __init__(self, phrasebook: Phrasebook, view: View) -> None:
        self._phrasebook = phrasebook
        self._look = phrasebook.look
        self._dice = dice_of(phrasebook)
        self.faces = faces_of(phrasebook)
        self.boards = Boards(phrasebook, view, self.faces)
        self._order = {name: number for number, name in enumerate(self.faces)}
        layout = phrasebook.components.layout
        self._open = {zone.ref for zone in layout.zones if zone.viewers == layout.everyone}
        self._laid_out = self._open | {zone.ref for zone in layout.zones if not zone.viewers}
        self._single = {
            it.ref
            for it in layout.zones
            if it.capacity == 1 and it.ref in self._open and not it.ref.index
        }
        self._flags = [
            it.name
            for it in layout.variables.values()
            if it.type is Basic.BOOLEAN and it.dimensions
        ]
        enums = (
            it for it in book_of(phrasebook.rules).checked.types.values() if isinstance(it, Named)
        )
        self._enums = {member: it.members for it in set(enums) for member in it.members}

    def drawn(self, view: View) -> dict[str, Json]:
        return {
            "table": self._area(view, view, None),
            "players": [self._seat(view, seat) for seat in range(len(view.players))],
        }

    def _seat(self, view: View, seat: int) -> dict[str, Json]:
        player, phrasebook = view.players[seat], self._phrasebook
        return {
            **self._area(view, player, seat),
            "label": plain(phrasebook.player(seat)),
            "thing": f"seat:{seat}",
            "said": str(SeatRef(seat)),
            "colour": seat_colour(phrasebook, seat),
            "out": player.out,
            "score": player.score if outline_of(phrasebook.rules).keeps_score else None,
        }

    def _area(self, view: View, area: Area, owner: int | None) -> dict[str, Json]:
        phrasebook, placed = self._phrasebook, self.boards.placed
        # The board has the empty squares already.
        zones = [it for it in area.zones.values() if it.cards or it.zone not in placed]
        zones = [it for it in zones if it.zone in placed or not phrasebook.hides(it.zone.name)]
        dice, facts, standing = list[Json](), list[Json](), list[tuple[ZoneRef, Value]]()
        for name, value in area.variables.items():
            held = cells_of(phrasebook, name, owner, value)
            if held[0][0] in placed:
                standing += held
            elif phrasebook.hides(name):
                continue
            elif owner is not None and (square := self.square_in(name, value)):
                standing.append((square, SeatRef(owner)))
            elif name in self._dice:
                faces = value if isinstance(value, tuple) else (value,)
                rolled: list[Json] = [face for face in faces if isinstance(face, int) and face]
                dice += [{"label": phrasebook.name(name), "values": rolled}] if rolled else []
            else:
                facts += self._facts(view, name, value, held)
        facts += [{"label": plain(phrasebook.message(note))} for note in area.notes]
        cells = self._pieces(standing)
        return {"zones": [*map(self._zone, zones)], "dice": dice, "facts": facts, "cells": cells}

    def _pieces(self, held: Iterable[tuple[ZoneRef, Value]]) -> list[Json]:
        """What stands on the squares. A variable that has a style gives it to the piece there.

        A player and a word on one square are one piece, of that player's colour and that sign.
        """
        pieces: list[dict[str, Json]] = []
        first: dict[str, dict[str, Json]] = {}
        ranked = sorted(held, key=lambda it: (it[0].name in self._look.variables, _rank(it[1])))
        owned = {self.boards.key(place) for place, value in ranked if isinstance(value, SeatRef)}
        for place, value in ranked:
            key, mark = self.boards.key(place), self.mark(place, value)
            if mark is None:
                continue
            style = self._look.variables.get(place.name, Style())
            parts = {"colour": style.colour, "sign": style.symbol or style.icon}
            styled: dict[str, Json] = {name: it for name, it in parts.items() if it}
            if styled and "colour" in first.get(key, {}):
                first[key] |= {**styled, "label": f"{first[key]['label']}, {mark['label']}"}
            elif isinstance(value, str) and key in owned and key in first:
                owned.remove(key)
                label, legend = (
                    f"{first[key]['label']}, {mark['label']}",
                    self._legend(place, value),
                )
                first[key] |= {
                    "sign": mark["sign"],
                    "label": label,
                    "legend": legend,
                    "owned": True,
                }
            else:
                legend = "" if styled else self._legend(place, value)
                pieces.append({**mark, **styled, "key": key, "legend": legend})
                first.setdefault(key, pieces[-1])
        # A flag that shares a square with a piece is about that piece, and is small everywhere.
        minor = [it["label"] for it in pieces if "flag" in it and it is not first[str(it["key"])]]
        return [{**it, "minor": "flag" in it and it["label"] in minor} for it in pieces]

    def _legend(self, place: ZoneRef, value: Value) -> str:
        """What a mark on a declared board means, where neither a look nor the mark says so."""
        phrasebook = self._phrasebook
        if place.owner is not None or phrasebook.components.board_of(place.name) is None:
            return ""
        if isinstance(value, str) and value not in self._look.values:
            return label if len(label := plain(phrasebook.value(value))) > 2 else ""
        return phrasebook.name(place.name) if isinstance(value, int) else ""

    def _facts(
        self, view: View, name: str, value: Value, cells: list[tuple[ZoneRef, Value]]
    ) -> Iterator[Json]:
        """A variable, or each cell of one that has few."""
        phrasebook = self._phrasebook
        if len(cells) > 1 and all(type(held) is int and len(at.index) == 1 for at, held in cells):
            words = (plain(phrasebook.value(it)) for it in phrasebook.axes(name)[0])
            amounts = [f"{it}\u00a0{n}" for it, (_, n) in zip(words, cells, strict=True) if n]
            if amounts:
                yield {"label": phrasebook.name(name), "value": ", ".join(amounts)}
            return
        for place, held in cells:
            label = phrasebook.zone_name(place)
            if held is True:
                yield {"label": label}
            elif tells(view, name, held) or (type(held) is int and self._counts(name, value)):
                yield {"label": label, "value": plain(phrasebook.value(held))}

    def _counts(self, name: str, value: Value) -> bool:
        """Whether its 0 is news: it began higher, or stands beside other numbers."""
        variables = book_of(self._phrasebook.rules).checked.variables
        initial = next(it.initial for it in variables if it.name.text == name)
        return (
            any(value) if isinstance(value, tuple) else bool(initial and initial.span.text != "0")
        )

    def square_in(self, name: str, value: Value) -> ZoneRef | None:
        """A player's variable that holds a cell is where their own piece stands."""
        checked = self._phrasebook.components.checked
        of = next(checked.types[it] for it in checked.variables if it.name.text == name)
        square = (
            ZoneRef(of.name, None, (value,))
            if isinstance(of, Cells) and isinstance(value, str)
            else None
        )
        return square if square in self.boards.placed else None

    def mark(self, place: ZoneRef, value: Value) -> dict[str, Json] | None:
        """What stands in a cell of a board: a card, a counter or a number."""
        if not value or value in VACANT or isinstance(value, Hidden):
            return None
        label = "" if value is True else plain(self._phrasebook.value(value))
        match value:
            case Card():
                return {"label": label, "kind": value.name}
            case SeatRef(seat):
                colour = seat_colour(self._phrasebook, seat)
                return {"label": label, "colour": colour, "sign": self._sign(seat)}
            case True:
                label = self._phrasebook.name(place.name)
                colour = _FLAGS[self._flags.index(place.name) % len(_FLAGS)]
                return {"label": label, "colour": colour, "sign": label[0].upper(), "flag": True}
            case str():
                style = self._look.values.get(value, Style())
                number = self._enums.get(value, (value,)).index(value)
                colour = style.colour or colour_named(value) or spare_colour(number)
                sign = style.symbol or style.icon or self._initials(value, label)
                return {"label": label, "colour": colour, "sign": sign}
        return {"label": label}

    def _initials(self, value: str, label: str) -> str:
        """Its first letter, or two if another value of its enum begins with the same."""
        rivals = (it for it in self._enums.get(value, ()) if it != value)
        is_taken = any(self._phrasebook.name(it)[0] == label[0] for it in rivals)
        return label if len(label) <= 2 else label[: 1 + is_taken].capitalize()

    def _sign(self, seat: int) -> str:
        """What tells a player's counters apart, besides their colour."""
        initials = [player.name[:1].upper() for player in self._phrasebook.players]
        if self._look.seated(len(initials)):
            return self._look.seat(seat, len(initials)).symbol
        return initials[seat] if len(set(initials)) == len(initials) else str(seat + 1)

    def _colour_among(self, values: Iterable[Value]) -> str:
        words = (it for it in values if isinstance(it, str))
        colours = (self._look.values.get(it, Style()).colour or colour_named(it) for it in words)
        return next(filter(None, colours), "")

    def _zone(self, zone: ZoneView) -> Json:
        ref, cards = zone.zone, list(enumerate(zone.cards, 1))
        if not zone.ordered:
            last = len(self._order)
            cards.sort(key=lambda it: self._order[it[1].name] if isinstance(it[1], Card) else last)
        colour = self._look.zones.get(ref.name, Style()).colour or self._colour_among(ref.index)
        return {
            "key": self.boards.key(ref),
            "thing": self.boards.thing(ref),
            "label": self._phrasebook.zone_name(ref),
            "family": ref.name if ref.index else None,
            "member": " ".join(
                self._phrasebook.name(it) for it in ref.index if isinstance(it, str)
            ),
            "ordered": zone.ordered,
            "open": ref in self._open,
            "held": ref not in self._laid_out or ref.name == "hand",
            "row": ref in self._open and not _ROWS.isdisjoint(ref.name.split("_")),
            "single": ref in self._single,
            "placed": ref in self.boards.placed,
            "quiet": not cards and not colour and (not ref.index or ref.owner is not None),
            "colour": colour,
            "cards": [self._card(card, ref, place) for place, card in cards],
        }

    def _card(self, card: Card | Hidden, zone: ZoneRef, place: int) -> Json:
        marks: list[Json] = [plain(self._phrasebook.variable(*it)) for it in card.state]
        brief = ", ".join(
            self._phrasebook.name(name) if it is True else plain(self._phrasebook.value(it))
            for name, it in card.state
        )
        common: dict[str, Json] = {"place": place, "marks": marks, "brief": brief}
        for name, value in card.state:
            if value is True and (style := self._look.variables.get(name)):
                common |= {"sign": style.symbol or style.icon, "tint": style.colour}
        if isinstance(card, Hidden):
            tint = self._colour_among(it for _, it in card.state)
            return {**common, "thing": card_thing(zone, Hidden(place)), "tint": tint}
        said = str(evolve(card, zone=zone))
        return {**common, "thing": card_thing(zone, card), "kind": card.name, "said": said}
