"""The types of the language."""

from __future__ import annotations

import enum

from attrs import frozen


class Basic(enum.Enum):
    """Each value is how a message names the type."""

    NUMBER = "a number"
    BOOLEAN = "true or false"
    PLAYER = "a player"
    CARD = "a card"
    KIND = "a kind of card"
    ZONE = "a zone"
    EVENT = "an action"
    TEXT = "text"
    PENDING = "the pending action"
    NONE = "none"
    # Of an expression that already has an error, or of the items of `[]`. It fits everywhere.
    UNKNOWN = "something unknown"


@frozen
class Named:
    """An `enum`, or the words that an option allows."""

    name: str
    members: tuple[str, ...]


@frozen(cache_hash=True)
class Cells(Named):
    """The cells of a board, row by row from the bottom left.

    Its size may be an option, so a grid or hexagons have members only once they are lowered.
    `links` are the neighbours of each cell.
    """

    shape: str
    rows: int = 0
    columns: int = 0
    links: tuple[tuple[int, ...], ...] = ()


@frozen
class Many:
    """A list. A zone is `Basic.ZONE`, and serves wherever a list of cards does."""

    item: Type


Type = Basic | Named | Many

CARDS = Many(Basic.CARD)
KINDS = Many(Basic.KIND)
NUMBERS = Many(Basic.NUMBER)
PLAYERS = Many(Basic.PLAYER)
DIRECTION = Named(
    "direction",
    ("north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west"),
)


def item_type(collection: Type) -> Type | None:
    """The type of what a loop over `collection` visits, or None if it is no collection."""
    if isinstance(collection, Many):
        return collection.item
    return Basic.CARD if collection is Basic.ZONE else None


def is_nested(type_: Type | None) -> bool:
    """Whether it is a list of lists."""
    return isinstance(type_, Many) and isinstance(type_.item, Many)
