"""A board of places whose names, such as `a1` and `d7`, say where they lie, with its links."""

import re
from collections.abc import Sequence

from ...dsl.types import Cells
from ..presentation.lines import Line, joined, line
from .tokens import padded, width_of

_COORDINATES = re.compile(r"([a-zA-Z])([1-9]\d?)")
_MOST_ROWS = 12
# By the step to the right and the step up, of a link that is drawn from left to right or upwards.
_STROKES = {(1, 0): "─", (0, 1): "│", (1, 1): "/", (1, -1): "\\"}

# From the bottom left. Places have even numbers, so that there is room for links between them.
_Point = tuple[int, int]


def road_map(board: Cells, texts: Sequence[Line], width: int) -> list[Line]:
    """Nothing if it is too large, or if the links do not bear out that reading of the names."""
    names = [found for it in board.members if (found := _COORDINATES.fullmatch(it))]
    places = [(2 * (ord(it[1].lower()) - ord("a")), 2 * int(it[2])) for it in names]
    if len(set(places)) < len(board.members) or not (strokes := _strokes(board, places)):
        return []
    across, up = (range(min(it), max(it) + 1) for it in zip(*places, strict=True))
    pitch = max(2, *map(width_of, texts))
    if len(up) > 2 * _MOST_ROWS or (len(across) + 2) * pitch > width:
        return []
    things = dict(zip(places, texts, strict=True))

    def part(x: int, y: int) -> Line:
        thing = things.get((x, y)) or line(strokes.get((x, y), " "), "quiet")
        goes_on = strokes.get((x + 1 if (x, y) in things else x, y)) == "─"
        return thing + line(("─" if goes_on else " ") * (pitch - width_of(thing)), "quiet")

    letters = {x: name[1] for (x, _), name in zip(places, names, strict=True)}
    files = joined((padded(line(letters.get(x, " "), "quiet"), pitch) for x in across), "")
    return [
        *(
            line(f"{'' if y % 2 else y // 2:<3}", "quiet")
            + joined((part(x, y) for x in across), "")
            for y in reversed(up)
        ),
        line("   ") + files,
    ]


def _strokes(board: Cells, places: Sequence[_Point]) -> dict[_Point, str]:
    """Nothing unless each link is straight, and passes over no other place."""
    strokes: dict[_Point, str] = {}
    for (x, y), links in zip(places, board.links, strict=True):
        for to_x, to_y in (places[it] for it in links if places[it] > (x, y)):
            length = max(to_x - x, abs(to_y - y))
            right, up = (to_x - x) // length, (to_y - y) // length
            between = [(x + n * right, y + n * up) for n in range(1, length)]
            if (x + length * right, y + length * up) != (to_x, to_y) or {*between} & {*places}:
                return {}
            for point in between:
                strokes[point] = "+" if point in strokes else _STROKES[right, up]
    return strokes
