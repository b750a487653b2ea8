"""The values that a game hands out. All are frozen, and none leads back to its state."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TypeAlias

from attrs import field, frozen

Json: TypeAlias = "bool | int | float | str | list[Json] | dict[str, Json] | None"

PASS = "pass"
HOLE = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


@frozen
class Player:
    """Who sits in a seat. `kind` is `human`, or a kind of bot."""

    name: str
    kind: str = "human"


@frozen
class SeatRef:
    """A player, as a value in an event or a variable."""

    seat: int

    def __str__(self) -> str:
        return f"player {self.seat}"


@frozen
class ZoneRef:
    """A zone, by its name, its owner's seat and its indices."""

    name: str
    owner: int | None = None
    index: tuple[int | str, ...] = ()

    def __str__(self) -> str:
        owner = "" if self.owner is None else f"player {self.owner}'s "
        index = f"[{', '.join(map(str, self.index))}]" if self.index else ""
        return f"{owner}{self.name}{index}"


@frozen
class Card:
    """A card by its kind, never by identity.

    `zone` is given where a move could mean a card of this kind in several zones. `state` holds
    the card's variables that differ from their first value.
    """

    name: str
    label: str
    zone: ZoneRef | None = None
    state: tuple[tuple[str, Value], ...] = ()

    def __str__(self) -> str:
        return self.label if self.zone is None else f"{self.label} from {self.zone}"


@frozen
class Hidden:
    """A card or a secret that this seat does not see. In a move, `place` counts from 1.

    `state` holds a card's variables, as for `Card`: they show even where its face does not.
    """

    place: int | None = None
    state: tuple[tuple[str, Value], ...] = ()

    def __str__(self) -> str:
        return "?" if self.place is None else f"#{self.place}"


# A string is a value of an enum or an option, or the name of an action.
Value: TypeAlias = "bool | int | str | SeatRef | ZoneRef | Card | Hidden | tuple[Value, ...] | None"


def to_text(value: Value) -> str:
    """A value as the language would write it."""
    if isinstance(value, tuple):
        return ", ".join(map(to_text, value))
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def to_json(value: Value) -> Json:
    """A seat is its number, a card its label, a zone its text, and what is hidden is null."""
    match value:
        case tuple():
            return [to_json(item) for item in value]
        case SeatRef(seat):
            return seat
        case Card(state=state) | Hidden(state=state) if state:
            face = str(value) if isinstance(value, Card) else None
            return {"card": face, **{name: to_json(held) for name, held in state}}
        case Hidden(None):
            return None
        case Card() | ZoneRef() | Hidden():
            return str(value)
        case _:
            return value


def _mapping_to_json(values: Mapping[str, Value]) -> dict[str, Json]:
    return {name: to_json(value) for name, value in values.items()}


@frozen
class Message:
    """Text from a ruleset or the engine. A translation replaces `template` and keeps `values`."""

    template: str
    values: Mapping[str, Value] = field(factory=dict)

    def __str__(self) -> str:
        """The template with each `{hole}` replaced. One that has no value stays as it is."""

        def replace(hole: re.Match[str]) -> str:
            if hole[1] is None:
                return hole[0][0]
            return to_text(self.values[hole[1]]) if hole[1] in self.values else hole[0]

        return HOLE.sub(replace, self.template)


@frozen
class Move:
    """A move, or an outcome of chance.

    `id` is the same for the same move in every game of one ruleset, player count and options.
    `args` are plain (a card's label, a seat's number); `values` are the same, by parameter and
    with their types.
    """

    action: str
    args: tuple[bool | int | str | None, ...]
    id: int
    values: Mapping[str, Value] = field(eq=False, repr=False)

    def __str__(self) -> str:
        return " ".join([self.action, *map(to_text, self.values.values())])


@frozen
class Event:
    """Something that a seat witnessed.

    | kind | seat | name | values |
    | --- | --- | --- | --- |
    | `phase` | | the phase | |
    | `turn` | whose | | |
    | `move` | who | the action | its parameters |
    | `choice` | who | the choice, or `done` | the value chosen, under the same name |
    | `window` | whose action | the window | |
    | `pass` | who | the window | |
    | `cancelled` | whose action | the action | |
    | `moved` | | | `card`, `from`, `to` |
    | `gathered`, `shuffled` | | | `zone` |
    | `shown` | | | `cards`, `zone`, `to` (seats, or None for all) |
    | `rolled` | who | the roll's name | `value` |
    | `revealed` | whose, if a seat's | the variable | `value` |
    | `said` | | | none, but a `message` |
    | `scored` | who | the part | `points` |
    | `eliminated` | who | | |
    """

    kind: str
    seat: int | None = None
    name: str = ""
    values: Mapping[str, Value] = field(factory=dict)
    message: Message | None = None

    def __str__(self) -> str:
        if self.message is not None:
            return str(self.message)
        seat = "" if self.seat is None else f"{SeatRef(self.seat)}: "
        given = [(name, value) for name, value in self.values.items() if value is not None]
        values = (f"{name}={to_text(value)}" for name, value in given)
        return seat + " ".join(filter(None, [self.kind, self.name, *values]))

    def to_dict(self) -> dict[str, Json]:
        """The same, ready for JSON."""
        return {
            "kind": self.kind,
            "seat": self.seat,
            "name": self.name,
            "values": _mapping_to_json(self.values),
            "text": str(self),
        }


@frozen
class ZoneView:
    """One entry for each card. An ordered zone lists them from the top."""

    zone: ZoneRef
    ordered: bool
    cards: tuple[Card | Hidden, ...]

    def to_dict(self) -> dict[str, Json]:
        """The same, ready for JSON."""
        return {"count": len(self.cards), "cards": to_json(self.cards)}


@frozen
class Area:
    """Zones, variables and notes: those of the table, or those of one seat.

    A zone's key is its name with any index, as `ring[5]`. An indexed variable is a tuple.
    """

    zones: Mapping[str, ZoneView]
    variables: Mapping[str, Value]
    notes: tuple[Message, ...]

    def to_dict(self) -> dict[str, Json]:
        """The same, ready for JSON."""
        return {
            "zones": {key: zone.to_dict() for key, zone in self.zones.items()},
            "variables": _mapping_to_json(self.variables),
            "notes": [str(note) for note in self.notes],
        }


@frozen
class PlayerView(Area):
    """What is known of one seat."""

    name: str
    score: int
    score_parts: Mapping[str, int]
    out: bool

    def to_dict(self) -> dict[str, Json]:
        """The same, ready for JSON."""
        return {
            "name": self.name,
            "score": self.score,
            "score_parts": dict(self.score_parts),
            "out": self.out,
            **super().to_dict(),
        }


@frozen
class View(Area):
    """What one seat may know now.

    `deciding` is the seat to act, and `window` the window in which it is asked, if any.
    `pending` holds the announced actions that have yet to take effect, the latest last. After
    them come the seat's own answers to a `together` that others have yet to answer, as `sealed`.
    """

    seat: int | None
    phase: str
    turn: int
    deciding: int | None
    window: str | None
    pending: tuple[Event, ...]
    over: bool
    clockwise: bool
    turns_played: int
    players: tuple[PlayerView, ...]

    def to_dict(self) -> dict[str, Json]:
        """The same, ready for JSON."""
        return {
            "seat": self.seat,
            "phase": self.phase,
            "turn": self.turn,
            "deciding": self.deciding,
            "window": self.window,
            "pending": [action.to_dict() for action in self.pending],
            "over": self.over,
            "clockwise": self.clockwise,
            "turns_played": self.turns_played,
            **super().to_dict(),
            "players": [player.to_dict() for player in self.players],
        }


@frozen
class Result:
    """How a game ended. All but `winners`, `eliminated` and `turns` are by seat.

    The best rank is 1, and a higher payoff is always better. `eliminated` is in order of leaving.
    """

    winners: tuple[int, ...]
    scores: tuple[int, ...]
    score_parts: tuple[Mapping[str, int], ...]
    ranks: tuple[int, ...]
    payoffs: tuple[float, ...]
    eliminated: tuple[int, ...]
    turns: int
