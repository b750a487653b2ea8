"""Where everything lies in the state, for one player count, set of options and set of cards.

A player is a seat number, and a card, kind or zone is its number here; -1 is `none`. A card's
kind is part of the state, so that sampling can deal kinds anew and leave the cards where they are.
A set of seats is a mask, with one more bit above the last seat for a spectator.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import prod

from attrs import frozen

from ...dsl.tree import declarations as d
from ...dsl.types import Type
from ..base.values import ZoneRef
from ..machine.instructions import LARGEST, SMALLEST, State

NONE = -1

# A card's kind, and then its variables.
Identity = tuple[int, ...]

LIST_LIMIT = 4000
# Held values from SPARE on serve the rules of sight, which any move of a card may run.
SPARE = 25 * LIST_LIMIT
HELD = 35 * LIST_LIMIT
JOURNAL = 20_000

BOX = 0
# Holds the surplus copies of a position, once all cards have been gathered.
VOID = 1

# A pending action is a record among the held values: these fields, then its arguments.
PENDING_PARENT, PENDING_EVENT, PENDING_FORM, PENDING_PLAYER, PENDING_CANCELLED = range(5)
PENDING_ARGUMENTS = 5


@frozen
class Region:
    """A stretch of the state, whose words all lie between `low` and `high`."""

    start: int
    size: int
    low: int = SMALLEST
    high: int = LARGEST

    @property
    def end(self) -> int:
        return self.start + self.size

    def read(self, state: State) -> list[int]:
        return state[self.start : self.end].tolist()


@frozen
class Kind:
    """`traits` are the attributes and tags that it was declared with."""

    name: str
    labels: tuple[str, ...]
    copies: int
    declaration: d.Card
    traits: tuple[tuple[str, int], ...]


@frozen
class Dimension:
    """One index of a zone or variable."""

    type: Type
    low: int
    size: int


@frozen
class ZoneGroup:
    """The zones of one declaration: those of seat 0 first, the last index changing fastest."""

    first: int
    owners: int
    dimensions: tuple[Dimension, ...]

    @property
    def each(self) -> int:
        return prod(dimension.size for dimension in self.dimensions)

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + self.owners * self.each)


@frozen
class Zone:
    """Its cards lie from `start` within `Memory.slots`, the top or latest one last.

    `viewers` is None if it changes in play. `banned` holds the kinds that may never lie here,
    and `shunned` those that may only under some condition.
    """

    ref: ZoneRef
    declaration: d.Zone | None
    ordered: bool
    start: int
    capacity: int
    viewers: int | None
    banned: frozenset[int]
    shunned: frozenset[int]


@frozen
class Variable:
    """Each owner (the game, a seat or a card) has `each` cells; a list's first is its length.

    `viewers` holds a mask for each owner of a secret variable, and `shown` the seats that have
    been shown its present value, if any rule shows it.
    """

    declaration: d.Variable
    type: Type
    low: int
    high: int
    dimensions: tuple[Dimension, ...]
    capacity: int | None
    cells: Region
    viewers: Region | None
    shown: Region | None
    default: int

    @property
    def name(self) -> str:
        return self.declaration.name.text

    @property
    def each(self) -> int:
        if self.capacity is not None:
            return self.capacity + 1
        return prod(dimension.size for dimension in self.dimensions)


@frozen
class Memory:
    """The parts of the state that every game has."""

    held_top: Region  # how many held values are in use at a halt
    phase: Region
    turn: Region
    next_turn: Region  # where the search for the next player starts
    in_turn: Region
    fresh: Region  # no decision has been made in this turn
    clockwise: Region
    turns_played: Region
    shown: Region  # the card just shown, and to whom: they follow it if it moves at once
    pending: Region  # where the latest pending record is among the held values, or -1
    out: Region  # by seat: 0, or its place in the order of elimination
    score: Region
    score_parts: Region
    rank: Region
    winners: Region  # a mask
    payoff: Region
    measures: Region  # by measure and seat: the value, and whether there is one
    kind: Region  # by card
    where: Region
    known: Region  # by card: see library.py
    count: Region  # by zone
    viewers: Region
    slots: Region
    tally: Region  # by kind, for use within one library function
    trial: Region  # the length of the journal, and whether the move on trial has stopped
    journal: Region  # what a move on trial has overwritten; it lies after the held values
    held: Region  # lists and pending records, stacked; each function is told where it is free


@frozen(eq=False, slots=False)
class Layout:
    """`surplus` has the kinds of the cards that a position adds to those of the rules."""

    players: int
    kinds: tuple[Kind, ...]
    surplus: tuple[int, ...]
    zones: tuple[Zone, ...]
    variables: Mapping[d.Variable, Variable]
    score_parts: tuple[str, ...]
    memory: Memory
    eliminates: bool
    reverses: bool

    @property
    def cards(self) -> int:
        return self.memory.kind.size

    @property
    def everyone(self) -> int:
        return (1 << self.players + 1) - 1

    @cached_property
    def card_variables(self) -> list[Variable]:
        return [each for each in self.variables.values() if each.declaration.scope == "card"]

    @cached_property
    def owned_variables(self) -> list[tuple[Variable, int | None]]:
        """Those of the table, and then those of each seat."""
        return [
            (variable, owner)
            for owner in (None, *range(self.players))
            for variable in self.variables.values()
            if variable.declaration.scope in (("game", "turn") if owner is None else ("player",))
        ]

    def identity(self, state: State, card: int) -> Identity:
        """A card's kind and then its variables: all that tells it from another."""
        own = (state[variable.cells.start + card] for variable in self.card_variables)
        return state[self.memory.kind.start + card], *own

    def set_identity(self, state: State, card: int, identity: Sequence[int]) -> None:
        state[self.memory.kind.start + card], *own = identity
        for variable, value in zip(self.card_variables, own, strict=True):
            state[variable.cells.start + card] = value

    def contents(self, state: State, zone: int) -> list[int]:
        """A zone's cards, the top or latest one last."""
        first = self.memory.slots.start + self.zones[zone].start
        return state[first : first + state[self.memory.count.start + zone]].tolist()

    def fill(self, state: State, zone: int, cards: Sequence[int]) -> None:
        """The inverse of `contents`."""
        state[self.memory.count.start + zone] = len(cards)
        for address, card in enumerate(cards, self.memory.slots.start + self.zones[zone].start):
            state[address] = card
            state[self.memory.where.start + card] = zone

    def bit(self, seat: int | None) -> int:
        return 1 << (self.players if seat is None else seat)

    def unpack(self, packed: int) -> tuple[int, int, int]:
        """The card, zone and kind that an event holds, since the last two may change later."""
        rest, kind = divmod(packed, len(self.kinds))
        card, zone = divmod(rest, len(self.zones))
        return card, zone, kind
