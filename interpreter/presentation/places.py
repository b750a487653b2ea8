"""What lies in each box of a look's places, on a board whose size may depend on the game."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, product

from attrs import evolve, frozen

from ...dsl.diagnostics import CroupierError
from ...dsl.tree import declarations as d
from ...dsl.tree import nodes as t
from ..base.options import Setting
from ..base.values import Area, SeatRef, Value, View, ZoneRef, ZoneView, to_text
from ..game.rulebook import Components
from ..game.ruleset import Ruleset, book_of
from .look import Box, Mark, Place, Style
from .phrasebook import Phrasebook

Index = tuple[int | str, ...]

_SIZES_TRIED = 24
# More than a look's grid has cells.
_MOST_INDICES = 2000


@frozen
class Spot:
    """What lies in one box: a zone, a variable or a cell of one. A `vacant` one is nobody's."""

    box: Box
    ref: ZoneRef
    style: Style
    mark: Mark | None
    content: ZoneView | Value
    vacant: bool

    @property
    def ground(self) -> Style:
        """The colour and symbol of the square, where a mark goes before its place."""
        if self.mark is None:
            return self.style
        return evolve(self.mark.style, colour=self.mark.style.colour or self.style.colour)


def spots_of(phrasebook: Phrasebook, view: View, places: Iterable[Place]) -> list[Spot]:
    look, spots = phrasebook.look, []
    marks = {cell: mark for mark in look.marks for cell in mark.cells}
    seats = {side: seat for seat, side in enumerate(look.seated(len(view.players)))}
    for place in places:
        # A side at which nobody sits has the same squares as seat 0.
        owner = None if place.side is None else seats.get(place.side, 0)
        vacant, style = place.side not in (None, *seats), look.style_of(place)
        contents = _contents(phrasebook, view if owner is None else view.players[owner], place.name)
        for box, (index, content) in zip(_boxes_of(phrasebook, place), contents, strict=False):
            if box is not None:
                mark = marks.get(box.cells[0]) if len(box.cells) == 1 else None
                ref = ZoneRef(place.name, owner, index)
                spots.append(Spot(box, ref, style, mark, None if vacant else content, vacant))
    return spots


def _contents(
    phrasebook: Phrasebook, area: Area, name: str
) -> list[tuple[Index, ZoneView | Value]]:
    if name not in area.variables:
        return [(it.zone.index, it) for it in area.zones.values() if it.zone.name == name]
    cells, axes = area.variables[name], phrasebook.axes(name)
    indices = [tuple(map(_index, index)) for index in product(*axes)]
    values = cells if axes and isinstance(cells, tuple) else (cells,) * len(indices)
    return list(zip(indices, values, strict=True))


def _index(value: Value) -> int | str:
    return value.seat if isinstance(value, SeatRef) else to_text(value)


def _boxes_of(phrasebook: Phrasebook, place: Place) -> Sequence[Box | None]:
    """A box for each of this game's indices, in their order, or None where the look has none.

    A look that was written for 4 by 4 keeps `2,1` in its second row when the game has 3 by 3.
    """
    here = _indices(phrasebook.components, place.name)
    written_for = here
    if len(here) != len(place.boxes) and len(here[0]) > 1:
        sizes = _sizes(phrasebook.rules, place.name, len(place.boxes))
        written_for = max(
            [here, *sizes], key=lambda indices: (len(indices) == len(place.boxes), len(indices))
        )
    boxes = dict(zip(written_for, place.boxes, strict=False))
    return [boxes.get(index) for index in here]


def _indices(components: Components, name: str) -> list[Index]:
    layout = components.layout
    for variable in layout.variables.values():
        if variable.name == name and variable.declaration.scope != "card":
            axes = (range(it.low, it.low + it.size) for it in variable.dimensions)
            return list(islice(product(*axes), _MOST_INDICES))
    return [it.ref.index for it in layout.zones if it.ref.name == name and not it.ref.owner]


@lru_cache(maxsize=64)
def _sizes(rules: Ruleset, name: str, wanted: int) -> list[list[Index]]:
    """The indices of a zone or variable in other games, up to one that has as many as wanted."""
    sizes = []
    for players, options in islice(_other_games(rules), _SIZES_TRIED):
        with suppress(CroupierError):
            sizes.append(_indices(book_of(rules).components(players, options), name))
            if len(sizes[-1]) == wanted:
                break
    return sizes


def _other_games(rules: Ruleset) -> Iterator[tuple[int, Mapping[str, Setting]]]:
    """The player counts and the options that set any size, the largest first."""
    sizing = _names_in_indices(rules)
    values = [
        _largest_first(option.values) if name in sizing else [option.default]
        for name, option in rules.options.items()
    ]
    for players, *chosen in product(reversed(rules.player_counts), *values):
        yield int(players), dict(zip(rules.options, chosen, strict=True))


def _largest_first(values: Sequence[Setting]) -> list[Setting]:
    ascending = values if isinstance(values, range) else sorted(values)
    return list(islice(reversed(ascending), _SIZES_TRIED))


def _names_in_indices(rules: Ruleset) -> set[str]:
    """Those that are used there, directly or through definitions."""
    checked, names = book_of(rules).checked, set[str]()
    unread: list[t.Node] = [at for it in checked.zones for at in it.indices]
    unread += [at for it in checked.variables for at in it.indices]
    seen = set[d.Define]()
    while unread:
        for node in t.walk(unread.pop()):
            match checked.meanings.get(node):
                case d.Option() as option:
                    names.add(option.name.text)
                case d.Define() as define if define not in seen:
                    seen.add(define)
                    unread.append(define.value)
    return names
