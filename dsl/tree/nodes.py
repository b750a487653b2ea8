"""The syntax tree. Nodes are frozen and compare by identity, so they can be keys of a dict."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, TypeVar

from attrs import fields, frozen

from ..source import Span


@frozen(eq=False, repr=False)
class Node:
    span: Span

    def __repr__(self) -> str:
        """One for all nodes, since compiling one for each would slow every start."""
        values = (f"{field.name}={getattr(self, field.name)!r}" for field in fields(type(self))[1:])
        return f"{type(self).__name__}({', '.join(values)})"


@frozen(eq=False, repr=False)
class Word(Node):
    """A name where it is declared, or one that is not looked up among values."""

    text: str


@frozen(eq=False, repr=False)
class Text(Node):
    """A message. `template` is its text, braces included; `holes` are those, by their text."""

    template: str
    holes: tuple[tuple[str, Expr], ...]


@frozen(eq=False, repr=False)
class Several(Node):
    """`3`, `some`, `any number of`, `up to 3` or `1..3`, and the `name` of the list."""

    name: Word
    fewest: Expr
    most: Expr | None


@frozen(eq=False, repr=False)
class Binder(Node):
    """`name in domain where condition else "refusal"`. Of `several`, each is named `it`."""

    name: Word
    domain: Expr
    where: Expr | None
    refusal: Text | None
    several: Several | None = None

    @property
    def written(self) -> Word:
        """The name that stands in the rules."""
        return self.name if self.several is None else self.several.name


@frozen(eq=False, repr=False)
class Invocation(Node):
    """`name(args)`, or `card.name(args)` for a card's own block."""

    card: Expr | None
    name: Word
    args: tuple[Expr, ...]


# Expressions


@frozen(eq=False, repr=False)
class Number(Node):
    value: int


@frozen(eq=False, repr=False)
class Boolean(Node):
    value: bool


@frozen(eq=False, repr=False)
class NoneValue(Node):
    pass


@frozen(eq=False, repr=False)
class Seat(Node):
    """`player 0`"""

    number: int


@frozen(eq=False, repr=False)
class Name(Node):
    text: str


@frozen(eq=False, repr=False)
class Member(Node):
    owner: Expr
    name: Word


@frozen(eq=False, repr=False)
class Index(Node):
    owner: Expr
    indices: tuple[Expr, ...]


@frozen(eq=False, repr=False)
class Call(Node):
    function: Word
    args: tuple[Expr, ...]


@frozen(eq=False, repr=False)
class Unary(Node):
    operator: Literal["not", "-"]
    operand: Expr


@frozen(eq=False, repr=False)
class Binary(Node):
    """The operator is as written: `+`, `<=`, `and`, `not in`, `after`, `starting with`..."""

    operator: str
    left: Expr
    right: Expr


@frozen(eq=False, repr=False)
class Demand(Binary):
    """A `require` within a definition: its condition `and` the rest of that definition."""

    refusal: Text | None


@frozen(eq=False, repr=False)
class Range(Node):
    low: Expr
    high: Expr


@frozen(eq=False, repr=False)
class Conditional(Node):
    condition: Expr
    then: Expr
    otherwise: Expr


@frozen(eq=False, repr=False)
class ListOf(Node):
    items: tuple[Expr, ...]


@frozen(eq=False, repr=False)
class Comprehension(Node):
    item: Expr
    binders: tuple[Binder, ...]


@frozen(eq=False, repr=False)
class Can(Node):
    what: Invocation


@frozen(eq=False, repr=False)
class Quote(Node):
    """Text as a value."""

    text: Text


@frozen(eq=False, repr=False)
class Ranked(Node):
    """`best name in domain by key`"""

    verb: Literal["best", "worst", "sorted"]
    binder: Binder
    key: Expr


@frozen(eq=False, repr=False)
class With(Node):
    """A `let` within a definition, and the rest of that definition."""

    name: Word
    value: Expr
    rest: Expr


Expr = (
    Number | Boolean | NoneValue | Seat | Name | Member | Index | Call | Unary | Binary | Range
    | Conditional | ListOf | Comprehension | Can | Quote | Ranked | With
)  # fmt: skip


@frozen(eq=False, repr=False)
class ListType(Node):
    """`list of item max most`"""

    item: Word | Range
    most: Expr | None


TypeExpr = Word | Range | ListType


# Statements


@frozen(eq=False, repr=False)
class Let(Node):
    name: Word
    value: Expr


@frozen(eq=False, repr=False)
class Assign(Node):
    target: Expr
    operator: Literal["=", "+=", "-=", "*=", "/="]
    value: Expr


@frozen(eq=False, repr=False)
class ListEdit(Node):
    """`add item to target`, `remove item from target`"""

    verb: Literal["add", "remove"]
    item: Expr
    target: Expr


@frozen(eq=False, repr=False)
class If(Node):
    condition: Expr
    body: Block
    otherwise: Block


@frozen(eq=False, repr=False)
class For(Node):
    binder: Binder
    body: Block


@frozen(eq=False, repr=False)
class Together(Node):
    """`together for name in players`"""

    binder: Binder
    body: Block


@frozen(eq=False, repr=False)
class While(Node):
    condition: Expr
    body: Block


@frozen(eq=False, repr=False)
class Repeat(Node):
    times: Expr | None
    body: Block


@frozen(eq=False, repr=False)
class As(Node):
    player: Expr
    body: Block


@frozen(eq=False, repr=False)
class Do(Node):
    """`do what`, or `let result = do what`."""

    what: Invocation
    result: Word | None = None


@frozen(eq=False, repr=False)
class Give(Node):
    value: Expr


@frozen(eq=False, repr=False)
class Destination(Node):
    """`to zone`, `to zone at depth`, `under zone`"""

    zone: Expr
    depth: Expr | None
    under: bool


@frozen(eq=False, repr=False)
class Move(Node):
    """`move cards to ...`: one card, a zone's cards or a list of cards."""

    cards: Expr
    to: Destination


@frozen(eq=False, repr=False)
class Deal(Node):
    """`move amount kind from origin to ...`. No amount means `all`; no kind means `cards`."""

    amount: Expr | None
    up_to: bool
    kind: Expr | None
    origin: Expr
    to: Destination


@frozen(eq=False, repr=False)
class Gather(Node):
    """`move all cards to zone`"""

    zone: Expr


@frozen(eq=False, repr=False)
class Swap(Node):
    one: Expr
    other: Expr


@frozen(eq=False, repr=False)
class Pass(Node):
    """`pass zone to destination`, both as each player sees them. `zone` is `me.name`."""

    zone: Member
    to: Expr


@frozen(eq=False, repr=False)
class Shuffle(Node):
    zone: Expr


@frozen(eq=False, repr=False)
class Show(Node):
    """`show cards to audience`; `reveal cards` has no audience."""

    cards: Expr
    audience: Expr | None


@frozen(eq=False, repr=False)
class Say(Node):
    """`tell audience "text"`; `say "text"` has no audience."""

    text: Text
    audience: Expr | None


@frozen(eq=False, repr=False)
class Choose(Node):
    """`choose action, else action(given)`. `ranks` count the `else` before each action."""

    actions: tuple[Invocation, ...]
    ranks: tuple[int, ...]
    otherwise: Block | None


@frozen(eq=False, repr=False)
class Chooses(Node):
    """`player chooses name in domain`. With no body, the name lasts to the end of the block."""

    player: Expr
    secretly: bool
    binder: Binder
    times: Expr | None
    up_to: bool
    body: Block | None
    otherwise: Block | None


@frozen(eq=False, repr=False)
class Chance(Node):
    """`roll name in domain`, `pick name in domain`. Its name is scoped like that of `Chooses`."""

    verb: Literal["roll", "pick"]
    secretly: bool
    binder: Binder
    body: Block | None
    otherwise: Block | None


@frozen(eq=False, repr=False)
class Score(Node):
    """`pieces` are the words and the values in braces of which `part` is made, if it has any."""

    player: Expr
    part: str | None
    points: Expr
    pieces: tuple[str | Expr, ...]


@frozen(eq=False, repr=False)
class Measure(Node):
    """Without a `player` it is of the game. One that `adds` keeps a total."""

    player: Expr | None
    name: str
    value: Expr
    adds: bool
    pieces: tuple[str | Expr, ...]


@frozen(eq=False, repr=False)
class Eliminate(Node):
    player: Expr


@frozen(eq=False, repr=False)
class End(Node):
    what: Literal["turn", "phase", "game"]
    next_player: Expr | None


@frozen(eq=False, repr=False)
class GoTo(Node):
    phase: Word


@frozen(eq=False, repr=False)
class Simple(Node):
    """The verb of `end loop` is "loop"."""

    verb: Literal["cancel", "stop", "nothing", "loop"]


@frozen(eq=False, repr=False)
class Broken(Node):
    """What could not be parsed. Its words are kept so that their uses raise no further error."""

    words: tuple[str, ...]


Statement = (
    Let | Assign | ListEdit | If | For | While | Repeat | As | Do | Move | Deal | Gather | Shuffle
    | Show | Say | Choose | Chooses | Chance | Score | Eliminate | End | GoTo | Simple | Broken
    | Together | Give | Swap | Pass | Measure
)  # fmt: skip
Block = tuple[Statement, ...]


def children(node: Node) -> list[Node]:
    """The nodes directly under `node`, in the order of its fields."""
    found: list[Node] = []
    waiting: list[object] = [getattr(node, field.name) for field in reversed(fields(type(node)))]
    while waiting:
        value = waiting.pop()
        if isinstance(value, Node):
            found.append(value)
        elif isinstance(value, tuple):
            waiting.extend(reversed(value))
    return found


def walk(node: Node) -> Iterator[Node]:
    """`node` and everything under it, parents first."""
    waiting = [node]
    while waiting:
        current = waiting.pop()
        yield current
        waiting.extend(reversed(children(current)))


_Node = TypeVar("_Node", bound=Node)


def copy(node: _Node) -> _Node:
    """An equal tree of other nodes, which can have meanings and types of their own."""

    def copied(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(copied, value))
        return copy(value) if isinstance(value, Node) else value

    span, *parts = (getattr(node, field.name) for field in fields(type(node)))
    return type(node)(span, *map(copied, parts))


def alternatives(condition: Expr) -> list[Expr]:
    """The parts of `a or b or c`, from the left."""
    found, waiting = [], [condition]
    while waiting:
        part = waiting.pop()
        if isinstance(part, Binary) and part.operator == "or":
            waiting += part.right, part.left
        else:
            found.append(part)
    return found


def asks(statement: Statement) -> bool:
    """Whether a choice is written in it."""
    return any(isinstance(node, Choose | Chooses) for node in walk(statement))


def content(node: Node) -> list[object]:
    """What a tree says, apart from where: equal for the same rules in any layout."""
    return [
        (type(each), [_shape(getattr(each, field.name)) for field in fields(type(each))])
        for each in walk(node)
    ]


def _shape(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_shape, value))
    return type(value) if isinstance(value, Node | Span) else value
