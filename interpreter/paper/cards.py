"""Cards at poker size, nine to a sheet, between cut marks."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from ..presentation.faces import Face
from .markup import el

# In millimetres. With its marks, a sheet is as tall as Letter allows and as wide as A4 does.
WIDTH, HEIGHT = 63, 88
_MARK = 3
_ACROSS = _DOWN = 3


def drawn(face: Face) -> Element:
    """A screen tells a card's tags and notes when it is picked up; paper has to show them."""
    parts = {name: el(f"span.{name}", text, dir="auto") for name, text in face.parts}
    if "traits" in parts:
        parts["traits"] = el("span.traits", (el("span", f"{it} ") for it in face.traits))
    for name, text in ("tags", " · ".join(face.tags)), ("notes", "\n".join(face.notes)):
        if text and not face.piece:
            parts[name] = el(f"span.{name}", text, dir="auto")
    return el(f"span.{'.'.join(face.classes)}", parts.values(), data_kind=face.name)


def sheets(faces: Sequence[Face]) -> Iterator[Element]:
    cards = [face for face in faces for _ in range(face.copies)]
    for first in range(0, len(cards), _ACROSS * _DOWN):
        nine = cards[first : first + _ACROSS * _DOWN]
        yield el("section.sheet.cards", _cut_marks(-(-len(nine) // _ACROSS)), map(drawn, nine))


def _cut_marks(rows: int) -> Element:
    right, bottom = _ACROSS * WIDTH, rows * HEIGHT
    down = (f"M{n * WIDTH} 0v-{_MARK}M{n * WIDTH} {bottom}v{_MARK}" for n in range(_ACROSS + 1))
    across = (f"M0 {n * HEIGHT}h-{_MARK}M{right} {n * HEIGHT}h{_MARK}" for n in range(rows + 1))
    box = f"-{_MARK} -{_MARK} {right + 2 * _MARK} {_DOWN * HEIGHT + 2 * _MARK}"
    return el("svg.cut-marks", el("path", d="".join([*down, *across])), viewBox=box)
