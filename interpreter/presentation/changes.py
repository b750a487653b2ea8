"""What differs between two views, of the things for which there is no event."""

from collections.abc import Iterator
from itertools import product

from attrs import frozen

from ..base.values import Area, Hidden, SeatRef, Value, View, ZoneRef, to_text
from ..game.ruleset import book_of
from .lines import Line, line
from .outline import outline_of
from .phrasebook import Phrasebook
from .wording import dice_of


@frozen
class Change:
    """Of a variable, or of one cell of it. `place` names it as if it were a zone."""

    place: ZoneRef
    old: Value
    new: Value


def cells_of(
    phrasebook: Phrasebook, name: str, owner: int | None, value: Value
) -> list[tuple[ZoneRef, Value]]:
    """Each cell of an indexed variable, or else the variable itself."""
    axes = phrasebook.axes(name)
    if not axes or not isinstance(value, tuple):
        return [(ZoneRef(name, owner), value)]
    places = (ZoneRef(name, owner, tuple(map(_index, index))) for index in product(*axes))
    return list(zip(places, value, strict=True))


def _index(value: Value) -> int | str:
    return (
        value.seat
        if isinstance(value, SeatRef)
        else value
        if type(value) is int
        else to_text(value)
    )


def areas_of(view: View) -> list[tuple[int | None, Area]]:
    return [(None, view), *enumerate(view.players)]


def changes(phrasebook: Phrasebook, before: View, after: View) -> Iterator[Change]:
    """A turn's own variables start afresh with the next, which is no change."""
    same_turn = (before.turns_played, before.phase) == (after.turns_played, after.phase)
    declared = book_of(phrasebook.rules).checked.variables
    passing = {it.name.text for it in declared if it.scope == "turn" and not same_turn}
    for (owner, old), (_, new) in zip(areas_of(before), areas_of(after), strict=True):
        for name, value in new.variables.items():
            was = old.variables[name]
            if value == was or name in passing or Hidden() in (value, was):
                continue
            cells = (cells_of(phrasebook, name, owner, it) for it in (was, value))
            for (place, first), (_, second) in zip(*cells, strict=True):
                if first != second:
                    yield Change(place, first, second)


def repeats(phrasebook: Phrasebook, change: Change, action: str) -> bool:
    """Whether the variable only notes down the move, as a bid and its bidder do."""
    return change.place.name in outline_of(phrasebook.rules).noted(action).values()


def told_change(phrasebook: Phrasebook, change: Change, turn: int) -> Line:
    """Nothing for what the table hides, or draws as dice or on a board."""
    name, owner = change.place.name, change.place.owner
    holes = {
        "player": phrasebook.player(turn if owner is None else owner),
        "name": line(phrasebook.name(name)),
        "value": phrasebook.value(change.new) if change.new else None,
        "old": phrasebook.value(change.old),
    }
    if templates := phrasebook.texts("told", f"changed {name}"):
        return phrasebook.fill(templates, holes)
    if phrasebook.hides(name) or name in dice_of(phrasebook) or change.place.index:
        return ()
    if change.new in (None, ()):
        return ()
    key = (
        "log_now"
        if change.new is True
        else "log_no_longer"
        if change.new is False
        else "log_number"
        if isinstance(change.new, int)
        else "log_value"
    )
    said = phrasebook.fill(
        phrasebook.texts("phrases", key), {**holes, "value": phrasebook.value(change.new)}
    )
    return (
        said
        if owner is None
        else phrasebook.phrase("log_of", player=phrasebook.player(owner), change=said)
    )
