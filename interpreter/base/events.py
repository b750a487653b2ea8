"""The kinds of event, for the lowering that tells them and for all that reads them."""

from collections.abc import Sequence

from attrs import frozen


@frozen
class EventKind:
    """`fields` is None where the rules name them. A translation's sentence may use the `holes`,
    and has none if they are None. An event that `tells` passes on a fact, and moves no card."""

    fields: tuple[str, ...] | None
    holes: tuple[str, ...] | None
    tells: bool = False

    def has(self, fields: Sequence[str]) -> bool:
        return self.fields in (None, tuple(fields))


EVENT_KINDS = {
    "phase": EventKind((), ("name",)),
    "turn": EventKind((), ()),
    "move": EventKind(None, ("name", "move")),
    "choice": EventKind(None, ("name", "move")),
    "window": EventKind((), ("name",)),
    "pass": EventKind((), ("name",)),
    "cancelled": EventKind((), ("name", "move")),
    "moved": EventKind(
        ("card", "from", "to"), ("card", "cards", "count", "from", "to", "giver", "taker")
    ),
    "gathered": EventKind(("zone",), ("zone",)),
    "shuffled": EventKind(("zone",), ("zone",)),
    "shown": EventKind(("cards", "to"), ("cards", "zone", "owner", "viewers"), tells=True),
    "rolled": EventKind(("value",), ("name", "value")),
    "revealed": EventKind(("value",), ("name", "value"), tells=True),
    "said": EventKind(None, None, tells=True),
    "scored": EventKind(("points",), ("name", "points", "total"), tells=True),
    "eliminated": EventKind((), (), tells=True),
}

# Why a move is not listed. These are emitted only when a refusal is being explained.
REFUSAL_KINDS = ("outside", "missing", "unplayable", "unmet", "refused", "outranked")
