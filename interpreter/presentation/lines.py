"""Lines of text that any front end can style, and the templates that make them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from attrs import frozen

from ...dsl.diagnostics import printable
from ..base.values import HOLE
from .languages import LIST_STYLES, list_template, plural_form

Role = Literal["plain", "player", "card", "quiet", "turn", "token", "square"]


@frozen
class Piece:
    """`colour` is one of a look's, or empty."""

    text: str
    role: Role = "plain"
    colour: str = ""


Line = tuple[Piece, ...]
# A hole that is None has nothing to show, or nothing that this reader may see.
Holes = Mapping[str, Line | None]


def line(text: object, role: Role = "plain", colour: str = "") -> Line:
    return (Piece(printable(str(text)), role, colour),) if text != "" else ()


def plain(pieces: Line) -> str:
    return "".join(piece.text for piece in pieces)


def joined(lines: Iterable[Line], separator: str = ", ") -> Line:
    pieces = [piece for one in lines if one for piece in (Piece(separator), *one)]
    return tuple(pieces[1:])


class Items(Line):
    """A list with commas, which a template may ask for with an `and`."""

    items: Sequence[Line]


def listed(lines: Iterable[Line]) -> Items:
    items = [one for one in lines if one]
    whole = Items(joined(items))
    whole.items = items
    return whole


def holes_in(template: str) -> list[str]:
    """Their names, without any style."""
    return [hole[1].partition(":")[0] for hole in HOLE.finditer(template) if hole[1] is not None]


def can_fill(template: str, holes: Holes) -> bool:
    return all(holes.get(name) is not None for name in holes_in(template))


def fitting(templates: Sequence[str], holes: Holes) -> str:
    """The first template whose holes all have a value, or else the last."""
    return next((one for one in templates if can_fill(one, holes)), "".join(templates[-1:]))


def fill(templates: Sequence[str], holes: Holes, language: str) -> Line:
    """The fitting template, with `?` for the holes that have no value."""
    template = fitting(templates, holes)
    pieces: list[Piece] = []
    done = 0
    for hole in HOLE.finditer(template):
        value = line(hole[0][0]) if hole[1] is None else _filling(hole[1], holes, language)
        pieces += line(template[done : hole.start()]) + value
        done = hole.end()
    return (*pieces, *line(template[done:]))


def _filling(hole: str, holes: Holes, language: str) -> Line:
    name, _, style = hole.partition(":")
    value = holes.get(name)
    if value is None:
        value = line("?")
    if style in LIST_STYLES and isinstance(value, Items) and len(value.items) > 1:
        items = {str(number): it for number, it in enumerate(value.items)}
        template = list_template([*map(plain, value.items)], style, language)
        return fill([template], items, language)
    if len(forms := style.split("|")) == 1:
        return value
    if isinstance(value, Items):
        return line(forms[0 if len(value.items) == 1 else -1])
    return line(plural_form(plain(value), forms, language))
