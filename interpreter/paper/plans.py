"""A board as the browser is told of it, and where its squares lie, in widths of a square."""

from collections.abc import Sequence
from math import sqrt

from attrs import frozen

ROW_OF_HEXAGONS = sqrt(3) / 2


@frozen
class Square:
    """`row` and `column` count from 1 at the top left."""

    row: int
    column: int
    height: int
    width: int
    zone: str | None
    label: str
    colour: str
    index: list[str]
    sign: str


@frozen
class Board:
    """`edges` are the sides that belong to somebody, each with a colour."""

    owner: int | None
    label: str
    shape: str
    links: list[list[int]] | None
    points: list[tuple[float, float]] | None
    edges: list[tuple[str, str]]
    rows: int
    columns: int
    squares: list[Square]


@frozen
class Plan:
    """`centres` has a point for each square: across as the real part, and down as the other."""

    width: float
    height: float
    rim: float
    centres: Sequence[complex]


def plan_of(board: Board) -> Plan:
    squares, rim = board.squares, 0.2 if board.edges else 0.05
    if board.points is not None:
        centres = [complex(*it) for it in board.points]
    elif board.shape == "hexagons":
        centres = [complex(it.column - it.row / 2, it.row * ROW_OF_HEXAGONS) for it in squares]
        rim += 0.1
    else:
        centres = [complex(it.column + it.width / 2, it.row + it.height / 2) for it in squares]
    halves = [complex(it.width / 2 + rim, it.height / 2 + rim) for it in squares]
    corners = [at + half * way for at, half in zip(centres, halves, strict=True) for way in (1, -1)]
    first = complex(min(it.real for it in corners), min(it.imag for it in corners))
    size = complex(max(it.real for it in corners), max(it.imag for it in corners)) - first
    return Plan(size.real, size.imag, rim, [it - first for it in centres])
