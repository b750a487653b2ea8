"""The top of the syntax tree: what a file declares, and the steps of its scenarios."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from .nodes import (
    Assign,
    Binder,
    Block,
    Broken,
    Expr,
    For,
    Invocation,
    Measure,
    Node,
    Range,
    Text,
    TypeExpr,
    Word,
)

Scope = Literal["game", "player", "turn", "card"]


@frozen(eq=False, repr=False)
class Language(Node):
    version: int


@frozen(eq=False, repr=False)
class Title(Node):
    text: str
    of_library: bool = False


@frozen(eq=False, repr=False)
class Extends(Node):
    name: str


@frozen(eq=False, repr=False)
class Use(Node):
    libraries: tuple[Word, ...]


@frozen(eq=False, repr=False)
class Players(Node):
    fewest: int
    most: int


@frozen(eq=False, repr=False)
class Option(Node):
    """`values` is `(False, True)` for a switch."""

    name: Word
    values: range | tuple[bool, ...] | tuple[int, ...] | tuple[str, ...]
    default: bool | int | str


@frozen(eq=False, repr=False)
class Enum(Node):
    name: Word
    members: tuple[Word, ...]


@frozen(eq=False, repr=False)
class Board(Node):
    """A grid or hexagons have a `size`, in rows and columns. Places have `roads`."""

    name: Word
    shape: Literal["grid", "hexagons", "places"]
    size: tuple[Expr, ...]
    roads: tuple[tuple[Word, ...], ...]


@frozen(eq=False, repr=False)
class Sight(Node):
    """`seen by audience if condition`"""

    audience: Literal["all", "nobody"] | Expr
    condition: Expr | None


@frozen(eq=False, repr=False)
class Never(Node):
    """`never kinds unless condition`"""

    kinds: Expr
    unless: Expr | None


@frozen(eq=False, repr=False)
class Zone(Node):
    name: Word
    indices: tuple[Word | Range, ...]
    label: str | None
    scope: Scope
    ordered: bool
    sight: Sight | None
    holds: Expr | None
    never: tuple[Never, ...]
    top_key: str | None
    index_names: tuple[Word | None, ...]


@frozen(eq=False, repr=False)
class Variable(Node):
    name: Word
    indices: tuple[Word | Range, ...]
    scope: Scope
    type: TypeExpr | None
    initial: Expr | None
    sight: Sight | None
    until_moved: bool
    index_names: tuple[Word | None, ...]


@frozen(eq=False, repr=False)
class Note(Node):
    scope: Scope
    text: Text
    condition: Expr | None


@frozen(eq=False, repr=False)
class FinalMeasure(Node):
    """A `measure` among the declarations, which is taken when the game ends."""

    scope: Scope
    measure: Measure


@frozen(eq=False, repr=False)
class Parameter(Node):
    """A bare `card` is parsed as `card: card`."""

    name: Word
    type: TypeExpr


@frozen(eq=False, repr=False)
class Define(Node):
    name: Word
    parameters: tuple[Parameter, ...]
    value: Expr


@frozen(eq=False, repr=False)
class Require(Node):
    """`require condition else "refusal"`, or `prefer ...`, with or without `afterwards`."""

    condition: Expr
    refusal: Text | None
    prefer: bool
    afterwards: bool


@frozen(eq=False, repr=False)
class Action(Node):
    """An action, or a card's own block, which has the same parts.

    `several` is a last parameter that takes a list. It is not among the `parameters`.
    """

    name: Word
    parameters: tuple[Binder, ...]
    beside: Word | None
    requires: tuple[Require, ...]
    cost: Block
    body: Block
    several: Binder | None


@frozen(eq=False, repr=False)
class Effect(Node):
    name: Word
    parameters: tuple[Parameter, ...]
    body: Block


@frozen(eq=False, repr=False)
class Trigger(Node):
    """`after event(parameters) while this in lying_in if condition`. A parameter may be `this`."""

    timing: Literal["before", "after", "instead"]
    events: tuple[Word, ...]
    parameters: tuple[Word, ...]
    lying_in: Expr | None
    condition: Expr | None
    body: Block


@frozen(eq=False, repr=False)
class Window(Node):
    name: Word
    timing: Literal["before", "after"]
    events: tuple[Word, ...]
    condition: Expr | None
    asked: Expr
    until_one: bool
    actions: tuple[Invocation, ...]


@frozen(eq=False, repr=False)
class Attribute(Node):
    """`rank 3`. A tag has no value. `of` is the type of a sheet's column, unless text."""

    name: Word
    value: Expr | None
    of: str = ""


@frozen(eq=False, repr=False)
class SheetName(Node):
    text: str


@frozen(eq=False, repr=False)
class Card(Node):
    """One kind of card or, with `generators`, one for each combination of their values.

    The first label is shown, and any may be typed. Copies are the sum of `copies`.

    One with a `sheet` makes no kind itself. Merging puts a card for each row just before it, with
    its name as `row_of`. Its rules hold for all of those, but for a block that one has itself.
    """

    name: Word
    labels: tuple[Text, ...]
    generators: tuple[Binder, ...]
    copies: tuple[Expr, ...]
    attributes: tuple[Attribute, ...]
    blocks: tuple[Action, ...]
    triggers: tuple[Trigger, ...]
    variables: tuple[Variable, ...]
    sights: tuple[Sight, ...]
    sheet: SheetName | None = None
    row_of: str = ""


@frozen(eq=False, repr=False)
class Each(Node):
    """`each player:`, `each turn:`, `each card:`. Its members carry the scope too.

    Those of each cell of a `board` are the game's, with the board as their index.
    """

    scope: Scope
    board: Word | None
    members: tuple[Zone | Variable | Note | FinalMeasure | Sight | Broken, ...]


@frozen(eq=False, repr=False)
class Turns(Node):
    first: Expr | None
    where: Expr | None
    until: Expr | None
    body: Block


@frozen(eq=False, repr=False)
class Phase(Node):
    name: Word
    body: Block
    turns: Turns | None


@frozen(eq=False, repr=False)
class Criterion(Node):
    """`highest value`, `lowest value`, or a condition, which has no order."""

    order: Literal["highest", "lowest"] | None
    value: Expr


@frozen(eq=False, repr=False)
class Winner(Node):
    criteria: tuple[Criterion, ...]


@frozen(eq=False, repr=False)
class Payoff(Node):
    value: Expr
    condition: Expr | None


@frozen(eq=False, repr=False)
class Always(Node):
    text: str
    condition: Expr


@frozen(eq=False, repr=False)
class Change(Node):
    """`change ...`: only the parts that are written are present in `to`."""

    to: Define | Card | Zone | Action


# Scenarios


@frozen(eq=False, repr=False)
class Phrase(Node):
    """A move or a card as a player would type it. Only a game in play can read it."""

    text: str


@frozen(eq=False, repr=False)
class Contents(Node):
    """`zone: Card Card`, top first. `Card*3` has been written out; `?` is an unknown card."""

    zone: Expr
    cards: tuple[Phrase, ...]


# A `For` gives a value to several owners.
Given = Contents | Assign | For


@frozen(eq=False, repr=False)
class Setting(Node):
    """`given option name = value`"""

    name: Word
    value: bool | int | str


@frozen(eq=False, repr=False)
class Play(Node):
    """`player 0: move`; with no seat, `chance: outcome`, one step for each outcome written."""

    seat: int | None
    move: Phrase


@frozen(eq=False, repr=False)
class ExpectThat(Node):
    condition: Expr


@frozen(eq=False, repr=False)
class ExpectCards(Node):
    """`expect zone: cards` or, with a seat, `expect player 0 sees zone: cards`."""

    seat: int | None
    contents: Contents


@frozen(eq=False, repr=False)
class ExpectHidden(Node):
    """`expect player 0 cannot see zone`"""

    seat: int
    zone: Expr


@frozen(eq=False, repr=False)
class ExpectAsked(Node):
    """`expect player 0 is asked`"""

    seat: int


@frozen(eq=False, repr=False)
class ExpectMoves(Node):
    """`expect player 0 can only: move, move`"""

    seat: int
    moves: tuple[Phrase, ...]


@frozen(eq=False, repr=False)
class ExpectMove(Node):
    """`expect player 0 can: move`, `expect player 0 cannot: move because "reason"`"""

    seat: int
    legal: bool
    move: Phrase
    reason: str | None


@frozen(eq=False, repr=False)
class ExpectText(Node):
    """`expect player 0 reads "text"`, `expect player 0 cannot read "text"`"""

    seat: int
    present: bool
    text: str


@frozen(eq=False, repr=False)
class ExpectWinners(Node):
    """`expect winners: player 0, player 2` or `expect winners: nobody`"""

    seats: tuple[int, ...]


Step = (
    Play | ExpectThat | ExpectCards | ExpectHidden | ExpectAsked | ExpectMoves | ExpectMove
    | ExpectText | ExpectWinners | Broken
)  # fmt: skip


@frozen(eq=False, repr=False)
class Scenario(Node):
    title: str
    players: int | None
    seed: int | None
    settings: tuple[Setting, ...]
    phase: Word | None
    givens: tuple[Given, ...]
    steps: tuple[Step, ...]


Declaration = (
    Language | Title | Extends | Players | Option | Enum | Card | Zone | Variable | Note | Each
    | Define | Action | Effect | Trigger | Window | Phase | Winner | Payoff | Always | Require
    | Change | Scenario | Broken | Use | Board | FinalMeasure
)  # fmt: skip


def parameter_names(event: Action | Effect) -> list[Word]:
    last = [event.several.written] if isinstance(event, Action) and event.several else []
    return [*(parameter.name for parameter in event.parameters), *last]
