"""Boards as drawings, large enough to play on: over several sheets, if one is too small."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise, product, starmap
from math import ceil
from xml.etree.ElementTree import Element

from attrs import frozen

from ...dsl.diagnostics import display_width
from ..presentation.faces import Face
from .markup import el
from .plans import Board, Plan, Square, plan_of

# In millimetres: the room on a sheet under its caption, and the width of a square.
_WIDTH, _HEIGHT = 190, 250
_SMALLEST, _LARGEST = 15, 30
_MOST_SHEETS_A_SIDE = 4
_HEXAGON = (-0.577j, 0.5 - 0.289j, 0.5 + 0.289j, 0.577j, -0.5 + 0.289j, -0.5 - 0.289j)
_LETTER = 0.65


@frozen
class _Tiling:
    """A board may be `turned` on its side. Each sheet has one stretch `across` and one `down`."""

    cell: float
    turned: bool
    across: Sequence[tuple[float, float]]
    down: Sequence[tuple[float, float]]


@frozen(slots=False)
class Drawing:
    """`name` is its own within the page."""

    board: Board
    name: str

    @cached_property
    def _plan(self) -> Plan:
        return plan_of(self.board)

    @cached_property
    def _tiling(self) -> _Tiling:
        """On the fewest sheets that give squares of a fair size, and upright unless that costs."""
        sides = range(1, _MOST_SHEETS_A_SIDE + 1)
        return min(
            starmap(self._tiled, product((False, True), sides, sides)),
            key=lambda it: (
                -min(it.cell, _SMALLEST),
                len(it.across) * len(it.down),
                -it.cell * (0.8 if it.turned else 1),
            ),
        )

    def _tiled(self, turned: bool, columns: int, rows: int) -> _Tiling:
        width, height = self._size(turned)
        rim = self._plan.rim
        across, down = _stretches(width, rim, columns), _stretches(height, rim, rows)
        wide, tall = (max(length for _, length in it) for it in (across, down))
        return _Tiling(min(_LARGEST, _WIDTH / wide, _HEIGHT / tall), turned, across, down)

    @property
    def cell(self) -> float:
        """The width of a square, in millimetres."""
        return self._tiling.cell

    def _size(self, turned: bool) -> tuple[float, float]:
        plan = self._plan
        return (plan.height, plan.width) if turned else (plan.width, plan.height)

    def definition(self) -> Element:
        """The empty board, which each of its parts shows again."""
        board, centres = self.board, self._plan.centres
        roads = (
            el("path.road", d=f"M{_at(centres[start])}L{_at(centres[end])}")
            for start, ends in enumerate(board.links or ())
            for end in ends
            if start < end
        )
        squares = [*zip(board.squares, centres, strict=True)]
        grounds = (self._ground(*it) for it in squares)
        words = (word for it in squares for word in self._words(*it))
        return el("g", self._edges(), roads, grounds, words, id=self.name)

    def parts(self) -> list[tuple[int, int, Element]]:
        """Each with its row and column among the sheets."""
        cell, tiling = self.cell, self._tiling
        turn = f"translate({self._plan.height:.3f}) rotate(90)" if tiling.turned else "scale(1)"
        return [
            (
                row,
                column,
                el(
                    "svg.part",
                    el("use", href=f"#{self.name}", transform=turn),
                    viewBox=f"{left:.3f} {top:.3f} {wide:.3f} {tall:.3f}",
                    width=f"{wide * cell:.2f}mm",
                    height=f"{tall * cell:.2f}mm",
                ),
            )
            for row, (top, tall) in enumerate(tiling.down, 1)
            for column, (left, wide) in enumerate(tiling.across, 1)
        ]

    def diagram(self, standing: Mapping[str, Sequence[Face]]) -> Element | None:
        """The board in small, with the pieces that are `standing` in its zones, if any are."""
        discs = [
            disc
            for square, at in zip(self.board.squares, self._plan.centres, strict=True)
            for disc in _discs(square, at, standing.get(square.zone or "", ()))
        ]
        box = f"0 0 {self._plan.width:.3f} {self._plan.height:.3f}"
        whole = el("use", href=f"#{self.name}")
        return el("svg.diagram", whole, discs, viewBox=box) if discs else None

    def _edges(self) -> Iterator[Element]:
        board, centres = self.board, self._plan.centres
        placed = {(it.row, it.column): at for it, at in zip(board.squares, centres, strict=True)}
        last, end = board.rows, board.columns
        ends = {
            "top": ((1, 1), (1, end)),
            "bottom": ((last, 1), (last, end)),
            "left": ((1, 1), (last, 1)),
            "right": ((1, end), (last, end)),
        }
        outwards = {"top": -0.5j, "bottom": 0.5j, "left": -0.5, "right": 0.5}
        for side, colour in board.edges:
            one, other = (_at(placed[it] + outwards[side]) for it in ends[side])
            yield el(f"path.edge.ink-{colour}", d=f"M{one}L{other}")

    def _ground(self, square: Square, at: complex) -> Element:
        shape = self.board.shape
        is_odd = (shape == "grid" or square.height > square.width) and (
            square.row + square.column
        ) % 2
        classes = "square" + (f".tinted.ink-{square.colour}" if square.colour else ".odd" * is_odd)
        if shape == "hexagons":
            return el(f"polygon.{classes}", points=" ".join(_at(at + it) for it in _HEXAGON))
        if shape == "places":
            return el(f"circle.{classes}", cx=at.real, cy=at.imag, r=0.5)
        inset = 0.3 if min(square.width, square.height) > 1 else 0.0
        width, height = square.width - 2 * inset, square.height - 2 * inset
        corner = {"x": at.real - width / 2, "y": at.imag - height / 2}
        return el(f"rect.{classes}", width=width, height=height, rx=2 * inset, **corner)

    def _words(self, square: Square, at: complex) -> Iterator[Element]:
        index, sign = ",".join(square.index), square.sign.strip("·")
        if self.board.shape == "places":
            yield _text("name", index, at, 0.22, 0.9)
        elif index:
            top = at - 1j * (square.height / 2 - 0.2 - 0.04 * (self.board.shape == "hexagons"))
            yield _text("index", index, top, 0.24 if self.board.shape == "track" else 0.16, 0.8)
        elif square.zone and square.width > 1:
            top = at - 1j * (square.height / 2 - (0.8 if square.height > 1 else 0.2))
            yield _text("index", square.label, top, 0.3, square.width - 1)
        if sign:
            yield _text("sign", sign, at + 0.1j * bool(index), 0.5, 0.9)


def _stretches(length: float, rim: float, count: int) -> list[tuple[float, float]]:
    """The start and length of at most so many parts, which are cut between squares."""
    inside = round(length - 2 * rim, 6)
    step = ceil(inside / count)
    cuts = [0, *(rim + at for at in range(step, ceil(inside), step)), length]
    return [(start, end - start) for start, end in pairwise(cuts)]


def _at(point: complex) -> str:
    return f"{point.real:.3f},{point.imag:.3f}"


def _text(role: str, text: str, at: complex, size: float, room: float) -> Element:
    """Drawn large and scaled down, since browsers have a smallest size of type."""
    size = min(size, room / _LETTER / max(1, display_width(text)))
    return el(f"text.{role}", text, transform=f"translate({_at(at)}) scale({size / 100:.5f})")


def _discs(square: Square, at: complex, faces: Sequence[Face]) -> Iterator[Element]:
    """One for each kind, with their number if there are several."""
    kinds = list(dict.fromkeys(faces))
    radius = min(0.42 * min(square.width, square.height, 2), square.width / 2 / max(1, len(kinds)))
    for place, face in enumerate(kinds):
        centre, count = at + radius * (2 * place + 1 - len(kinds)), faces.count(face)
        disc = el("circle", cx=centre.real, cy=centre.imag, r=radius)
        sign = f"×{count}" if count > 1 else face.art if face.piece else face.title
        yield el(
            f"g.disc.ink-{face.colour}", disc, _text("", sign, centre, 1.1 * radius, 1.7 * radius)
        )
