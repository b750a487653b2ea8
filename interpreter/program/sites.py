"""What the numbers in machine code stand for: faults, events, decisions, picks and moves."""

from math import prod
from typing import Literal

from attrs import frozen

from ...dsl.source import Span
from ...dsl.types import Type


@frozen
class Check:
    """A place that can fault. The library's have no span: theirs is that of the call.

    Each `{}` of the message stands for an argument of the instruction, of the matching type.
    """

    span: Span | None
    message: str
    types: tuple[Type, ...] = ()


@frozen
class CallSite(Check):
    """A call. Only those that the ruleset itself writes are `shown` in a call chain."""

    shown: bool = False


@frozen
class Toll:
    """A loop or function that is charged steps. The library's have no span."""

    span: Span | None
    may_be_endless: bool


@frozen
class EventSite:
    """An event. Its arguments are an audience, a seat, and a value and audience for each field.

    A list's value is its length, and its items come before the event, each as a value and an
    audience at the site `Item`. A refusal's first `depth` fields are the labels that it refuses.
    """

    span: Span | None
    kind: str
    name: str = ""
    fields: tuple[tuple[str, Type], ...] = ()
    template: str | None = None
    depth: int = 0
    placed: tuple[str, ...] = ()  # the card fields that are told with their zone
    secret: bool = False


@frozen
class Item:
    span: Span | None


@frozen
class Exhausted:
    """An `up to` choice had nothing left. See `Moment.stray_answer`."""

    span: Span | None


@frozen
class Ending:
    """This statement, or this condition of an `until`, has ended a phase or the game."""

    span: Span


@frozen
class SeriesEnd:
    """The last of several things has been chosen."""

    span: None = None


@frozen
class Mark:
    """A statement has begun, or a requirement has refused a move. Only traced rules have marks."""

    span: Span


@frozen
class Decision:
    """`actions` are the names of the moves that it can offer. One `in_series` takes one of several
    things."""

    span: Span
    actions: tuple[str, ...]
    window: str | None = None
    together: bool = False
    in_series: bool = False
    secret: bool = False

    @property
    def is_hidden(self) -> bool:
        """Whether the next seat to decide does not know the answer."""
        return self.together or self.secret


@frozen
class Pick:
    """Outcome `i` is `origin + i` or, if `stored`, what the state holds at that address."""

    verb: Literal["roll", "pick", "shuffle"]
    type: Type
    stored: bool


Site = Check | Toll | EventSite | Item | Exhausted | SeriesEnd | Ending | Mark | Decision | Pick


@frozen
class Slot:
    """A parameter of a move, whose values are numbered from 0: that number is their label.

    A plain value's label is its distance from `low`. A card's is its kind, within its zone if it
    can come from several; the last `hidden` labels are the places of cards chosen unseen.
    """

    name: str
    type: Type
    low: int
    size: int
    spread: bool = False
    hidden: int = 0


@frozen
class Form:
    """A family of moves, whose ids run from `first_id`, the last label changing fastest.

    An effect has a form too, with no ids, so that it can be pending.
    """

    number: int
    name: str
    slots: tuple[Slot, ...]
    first_id: int
    kind: Literal["move", "choice", "effect"]
    line: int

    @property
    def size(self) -> int:
        return 0 if self.kind == "effect" else prod(slot.size for slot in self.slots)

    def labels(self, move_id: int) -> list[int]:
        rest, labels = move_id - self.first_id, []
        for slot in reversed(self.slots):
            rest, label = divmod(rest, slot.size)
            labels.append(label)
        return labels[::-1]
