"""Where the squares of a board go when no look says so."""

from collections.abc import Sequence
from math import ceil, isqrt

from ...dsl.types import Cells
from ..base.values import ZoneRef
from ..presentation.look import Box

LONGEST_ROW = 12
_WIDEST_GRID = 26
_SMALLEST_SQUARE = 25
_TALL = 5
_MOST_SQUARES = 1100


def _box(row: int, column: int, height: int = 1) -> Box:
    return Box(range(row * height, (row + 1) * height), range(column, column + 1))


def of_cells(cells: Cells) -> list[Box]:
    """A declared board counts its rows from the bottom. The page arranges linked places itself."""
    rows, columns = (cells.rows, cells.columns) if cells.rows else (1, len(cells.members))
    return [_box(rows - 1 - row, column) for row in range(rows) for column in range(columns)]


def of_indices(places: Sequence[ZoneRef], capacity: int) -> list[Box]:
    """Two indices make a grid. One number makes a square if it can, and else a winding track."""
    index, count = places[0].index, len(places)
    if not 1 < count <= _MOST_SQUARES:
        return []
    if len(index) == 2:
        columns = sum(place.index[0] == index[0] for place in places)
    elif len(index) != 1 or not isinstance(index[0], int):
        return []
    elif count >= _SMALLEST_SQUARE and isqrt(count) ** 2 == count:
        columns = isqrt(count)
    else:
        # Where many pieces share the squares of a short track, they stand in a line.
        tall = places[0].owner is None and count <= 2 * LONGEST_ROW and capacity > _TALL
        return _winding(count, _TALL if tall else 1)
    return [_box(*divmod(n, columns)) for n in range(count if columns <= _WIDEST_GRID else 0)]


def _winding(count: int, height: int) -> list[Box]:
    columns = ceil(count / ceil(count / LONGEST_ROW))
    steps = (divmod(number, columns) for number in range(count))
    return [_box(row, columns - 1 - at if row % 2 else at, height) for row, at in steps]
