"""The boards that the rules declare, drawn in lines of characters.

The table has a drawing of each, and so has each player who has something for every cell. What does
not fit its cell is not counted as `drawn`, and so is told in words instead.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import zip_longest

from attrs import Factory, define

from ...dsl.tree import declarations as d
from ...dsl.types import Basic, Cells
from ..base.values import Area, Hidden, SeatRef, Value, View, ZoneRef
from ..presentation.changes import areas_of, cells_of
from ..presentation.faces import VACANT, seat_colour
from ..presentation.lines import Line, joined, line
from ..presentation.outline import outline_of
from ..presentation.phrasebook import Phrasebook
from .roads import road_map
from .tokens import Tokens, counted, padded, stacked, width_of, wrapped

_MARGIN = "  "
_BETWEEN = "    "
_ROOMY = 3
_MOST_LOOSE = 3
_SHORT_LIST = 8


@define
class _Cell:
    """`marks` are the variables that are true here, and `held` all that lies here, by its name."""

    things: list[Line] = Factory(list)
    marks: list[str] = Factory(list)
    held: list[ZoneRef] = Factory(list)


class Boards:
    """A board is left out if the look has `placed` what lies on it, or if it is too wide."""

    def __init__(
        self,
        phrasebook: Phrasebook,
        view: View,
        width: int,
        tokens: Tokens,
        placed: Collection[str],
    ) -> None:
        self.drawn: set[ZoneRef] = set()
        self._phrasebook = phrasebook
        self._view = view
        self._width = width - len(_MARGIN)
        self._tokens = tokens
        components = phrasebook.components
        declared: list[d.Zone | d.Variable]
        declared = [*components.checked.zones, *components.checked.variables]
        self._types = {it.name.text: components.checked.types.get(it) for it in declared}
        shown = [name for name in self._types if not phrasebook.hides(name)]
        drawings: list[list[Line]] = []
        for board in components.boards:
            names = [name for name in shown if components.board_of(name) == board]
            if not any(name in placed for name in names):
                drawings += filter(None, self._drawings(board, names))
        self.lines = [line(_MARGIN) + it for it in _side_by_side(drawings, self._width)]

    def _drawings(self, board: Cells, names: Sequence[str]) -> Iterator[list[Line]]:
        phrasebook = self._phrasebook
        for owner, area in areas_of(self._view):
            own = [name for name in names if _is_in_sight(area, name)]
            cells = self._cells(area, owner, own)
            if owner is None:
                self._stand_players(board, cells)
            # An empty board says nothing beside the players' own.
            if own or (owner is None and (cells or not names)):
                title = () if owner is None else phrasebook.badged(owner)
                if len(phrasebook.components.boards) > 1:
                    title = joined([title, line(phrasebook.name(board.name), "quiet")], " · ")
                lines = self._grid(board, cells) if board.rows else self._map(board, cells)
                yield [title] * bool(title and lines) + lines

    # What lies in the cells

    def _cells(self, area: Area, owner: int | None, names: Sequence[str]) -> dict[str, _Cell]:
        cells: dict[str, _Cell] = defaultdict(_Cell)
        alike = Counter(self._types[name] for name in names)
        for name in names:
            # Two zones, or two variables of one type, are told apart by a sign before each.
            is_signed = alike[self._types[name]] > 1
            for place, things in self._contents(area, owner, name):
                cell, tokens = cells[str(place.index[0])], self._tokens
                cell.held.append(place)
                if things == [True] and self._types[name] is Basic.BOOLEAN:
                    cell.marks.append(name)
                elif things:
                    each = [*map(tokens.brief, things)]
                    is_loose = sum(map(width_of, each)) == len(each) <= _MOST_LOOSE
                    text = joined(each, "") if is_loose else joined(counted(each), " ")
                    cell.things.append((tokens.sign(name) if is_signed else ()) + text)
            if self._types[name] is Basic.PLAYER:
                # Which counter is one's own is worth knowing before the first is placed.
                for seat in range(len(self._view.players)):
                    self._tokens.brief(SeatRef(seat))
            elif self._types[name] is Basic.NUMBER and not is_signed:
                self._tokens.explain(line("1, 2…"), self._phrasebook.name(name))
        return cells

    def _contents(
        self, area: Area, owner: int | None, name: str
    ) -> Iterator[tuple[ZoneRef, list[Value]]]:
        if name not in area.variables:
            yield from ((z.zone, [*stacked(z)]) for z in area.zones.values() if z.zone.name == name)
            return
        for place, value in cells_of(self._phrasebook, name, owner, area.variables[name]):
            yield place, [] if value in (None, False, *VACANT) else [value]

    def _stand_players(self, board: Cells, cells: dict[str, _Cell]) -> None:
        """A player's variable that holds a cell is where their own piece stands."""
        for seat, player in enumerate(self._view.players):
            for name, value in player.variables.items():
                is_cell = self._types[name] == board and isinstance(value, str)
                if is_cell and not self._phrasebook.hides(name):
                    cells[str(value)].things.append(self._tokens.brief(SeatRef(seat)))

    def _text(self, cell: _Cell) -> Line:
        first, *others = cell.things or [()]
        return joined([self._tokens.marked(first, cell.marks), *others], " ")

    # Grids and hexagons

    def _grid(self, board: Cells, cells: Mapping[str, _Cell]) -> list[Line]:
        texts = {name: self._text(cell) for name, cell in cells.items()}
        is_slanted = board.shape == "hexagons"
        gutter = len(str(board.rows)) + 1
        # A cell is as wide as the fullest needs, and half of that shifts each row of hexagons.
        wanted = max(_ROOMY, 1 + max(map(width_of, texts.values()), default=0))
        halves = 2 * board.columns + (board.rows - 1) * is_slanted
        fitting = 2 * (self._width - 2 * gutter) // halves
        pitch = min(wanted + wanted % 2, fitting - fitting % 2) if is_slanted else wanted
        pitch = min(pitch, fitting)
        if pitch < 2:
            return []
        for name, cell in cells.items():
            if width_of(texts[name]) > pitch:
                texts[name] = line("…", "token")
            else:
                self.drawn.update(cell.held)
        edges, files, lines = self._edges(), self._files(board), []
        for row in reversed(range(board.rows)):
            members = board.members[row * board.columns :][: board.columns]
            held = (_in_cell(texts.get(it) or line("·", "quiet"), pitch) for it in members)
            left = self._label(f"{row + 1:>{gutter - 1}}", edges.get("left"))
            right = self._label(str(row + 1), edges["right"]) if "right" in edges else ()
            indent = line(" " * (row * pitch // 2 * is_slanted))
            lines.append(indent + padded(left, gutter) + joined(held, "") + line(" ") + right)

        def heading(row: int, edge: str) -> Line:
            labels = (_in_cell(self._label(it, edges.get(edge)), pitch) for it in files)
            return line(" " * (gutter + row * pitch // 2 * is_slanted)) + joined(labels, "")

        above = [heading(board.rows, "top")] if is_slanted or "top" in edges else []
        return [*above, *lines, heading(-1, "bottom")]

    def _files(self, board: Cells) -> list[str]:
        """The names of the columns: their numbers, unless a move names a cell."""
        if outline_of(self._phrasebook.rules).names_cells:
            return [name[0] for name in board.members[: board.columns]]
        return [str(column + 1) for column in range(board.columns)]

    def _edges(self) -> dict[str, str]:
        """The colour of each edge that belongs to somebody."""
        phrasebook, look = self._phrasebook, self._phrasebook.look
        sides = enumerate(look.seated(len(self._view.players)))
        return {it: seat_colour(phrasebook, n) for n, side in sides for it in look.edges[side]}

    def _label(self, text: str, colour: str | None) -> Line:
        if not self._phrasebook.look.numbers:
            text = "▪" if colour else ""
        return line(text, "player" if colour else "quiet", colour or "")

    # Named places

    def _map(self, board: Cells, cells: Mapping[str, _Cell]) -> list[Line]:
        """A drawing, or a line for each place: its name, what lies there, and its links."""
        names = [self._phrasebook.name(it) for it in board.members]
        texts = [self._text(cells.get(it, _Cell())) or line("·", "quiet") for it in board.members]
        if names == list(board.members) and (drawing := road_map(board, texts, self._width)):
            self.drawn.update(place for cell in cells.values() for place in cell.held)
            return drawing
        left = max(width_of(line(name)) for name in names) + 2
        indent = left + max(map(width_of, texts)) + 2
        if indent + left > self._width:
            return []
        self.drawn.update(place for cell in cells.values() for place in cell.held)
        lines = []
        for name, text, links in zip(names, texts, board.links, strict=True):
            ends = [line(names[it] + "," * (it != links[-1]), "quiet") for it in links]
            first, *rest = wrapped(ends, self._width - indent - 2) or [()]
            lead = padded(padded(line(name), left) + text, indent)
            lines.append(lead + line("─ " * bool(links), "quiet") + first)
            lines += (line(" " * (indent + 2)) + it for it in rest)
        columns = (self._width + len(_BETWEEN)) // (max(map(width_of, lines)) + len(_BETWEEN))
        height = max(_SHORT_LIST, -(-len(lines) // max(columns, 1)))
        parts = [lines[at : at + height] for at in range(0, len(lines), height)]
        return _side_by_side(parts, self._width)


def _is_in_sight(area: Area, name: str) -> bool:
    if name in area.variables:
        value = area.variables[name]
        return isinstance(value, tuple) and not all(isinstance(it, Hidden) for it in value)
    return any(zone.zone.name == name for zone in area.zones.values())


def _in_cell(text: Line, pitch: int) -> Line:
    """A piece that gains a mark stays where it stood."""
    indent = min((pitch - 1) // 2 - max(width_of(text) - 1, 0) // 2, pitch - width_of(text))
    return padded(line(" " * indent) + text, pitch)


def _side_by_side(drawings: Sequence[list[Line]], width: int) -> list[Line]:
    bands: list[list[Line]] = []
    for drawing in drawings:
        used = max(map(width_of, bands[-1])) + len(_BETWEEN) if bands else width
        if used + max(map(width_of, drawing)) <= width:
            pairs = zip_longest(bands[-1], drawing, fillvalue=())
            bands[-1] = [padded(left, used) + right for left, right in pairs]
        else:
            bands.append(drawing)
    return [text for band in bands for text in (line(" "), *band)][1:]
