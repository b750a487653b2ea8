"""A board as the browser is told of it, and where its squares lie, in widths of a square."""

from cmath import rect
from collections.abc import Sequence
from math import pi, sqrt

from attrs import frozen

ROW_OF_HEXAGONS = sqrt(3) / 2

_ROAD = 1.7
_MOST_ROUNDS = 150
_MOST_PULLS = 2_000_000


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
    if board.links is not None:
        centres = _spread(board.links)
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


def _spread(links: Sequence[Sequence[int]]) -> list[complex]:
    """Stress majorization: places end up about as far apart as there are roads between them."""
    count, found = len(links), [_distances(links, start) for start in range(len(links))]
    beyond = 1 + max(max(it.values()) for it in found)
    points = [rect(beyond, 2 * pi * at / count) for at in range(count)]
    for _ in range(min(_MOST_ROUNDS, _MOST_PULLS // count**2) if count > 1 else 0):
        for at, point in enumerate(points):
            total, weights = 0j, 0.0
            for other, there in enumerate(points):
                if other != at:
                    length = _ROAD * found[at].get(other, beyond)
                    total += (
                        there + (point - there) * length / (abs(point - there) or 1)
                    ) / length**2
                    weights += 1 / length**2
            points[at] = total / weights
    return points


def _distances(links: Sequence[Sequence[int]], start: int) -> dict[int, int]:
    found, waiting = {start: 0}, [start]
    for at in waiting:
        for near in links[at]:
            if near not in found:
                found[near] = found[at] + 1
                waiting.append(near)
    return found
