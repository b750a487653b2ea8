"""A ruleset that has passed its checks: all files merged, every name and type resolved."""

from collections.abc import Mapping

from attrs import frozen

from ..diagnostics import Diagnostic
from ..source import Source
from ..types import Type
from . import declarations as d
from .nodes import Expr, Measure, Node, Word


@frozen
class Local:
    """A name bound by `let`, a binder or a parameter. `word` is where."""

    word: Word


@frozen
class Builtin:
    """A value, member or function of the language itself: `me`, `top`, `count`..."""

    name: str


@frozen
class Constant:
    """A member of a `Named` type, by its position there."""

    index: int


@frozen
class Trait:
    """A card attribute or tag after a dot. As a bare name, the kinds that have the tag."""

    name: str


@frozen
class PendingArgument:
    """`pending.name`, for a parameter of the pending action."""

    name: str


@frozen
class Everything:
    """The name of an `enum` or a board, as the list of its members."""


@frozen
class Square:
    """A cell by its name, such as `c4`."""

    row: int
    column: int


@frozen
class OnBoard:
    """After a zone and a dot, the name of a board: the cell that the zone belongs to."""


Meaning = (
    Local | Builtin | Constant | Trait | PendingArgument | Everything | Square | OnBoard
    | d.Option | d.Card | d.Zone | d.Variable | d.Define | d.Action | d.Effect
)  # fmt: skip


TRIAL_GAME = "a game to try the library in"


@frozen(eq=False)
class Hook:
    """A trigger or a window, and the card in whose block it stands."""

    rule: d.Trigger | d.Window
    card: d.Card | None


@frozen
class Hole:
    """The `words` that a value can be: one for each of the `cards`, or else counted from `low`."""

    value: Expr
    words: tuple[str, ...]
    low: int = 0
    cards: tuple[d.Card, ...] = ()


@frozen
class Titles:
    """The `names` that one with braces stands for. The last of the `holes` varies fastest."""

    written: str
    holes: tuple[Hole, ...]
    names: tuple[str, ...]


@frozen(eq=False)
class Checked:
    """Everything is in the order of `sources`, then of lines, with each `change` applied.

    `meanings` has every `Name`, `Member` and `Call`. The name `previous` means the `Define` that
    a change replaced, and takes the same arguments unwritten. A type that names a range means its
    `Define`. `types` has every expression, every `TypeExpr`, the `Word` of every local, every
    `Variable` (the type of one of its cells), every `Board`, and every `Effect` that gives a value.
    `measures` has one `measure` of each name, and `titles` the statements whose name is filled in.
    `ancestors` are all that a file extends. `warnings` are the checker's own: `dsl.warnings`
    gives them with the rest.
    """

    sources: tuple[Source, ...]
    sheets: tuple[Source, ...]
    ancestors: Mapping[Source, frozenset[Source]]
    title: str
    players: d.Players
    options: Mapping[str, d.Option]
    requirements: tuple[d.Require, ...]
    boards: tuple[d.Board, ...]
    cards: tuple[d.Card, ...]
    traits: Mapping[str, Type]
    card_sights: tuple[d.Sight, ...]
    zones: tuple[d.Zone, ...]
    variables: tuple[d.Variable, ...]
    notes: tuple[d.Note, ...]
    defines: tuple[d.Define, ...]
    replaced: Mapping[d.Define, d.Define]
    actions: Mapping[str, d.Action]
    effects: Mapping[str, d.Effect]
    hooks: tuple[Hook, ...]
    phases: tuple[d.Phase, ...]
    winner: d.Winner
    payoff: d.Payoff | None
    always: tuple[d.Always, ...]
    final_measures: tuple[d.FinalMeasure, ...]
    measures: Mapping[str, Measure]
    titles: Mapping[Node, Titles]
    scenarios: tuple[d.Scenario, ...]
    meanings: Mapping[Node, Meaning]
    types: Mapping[Node, Type]
    reassigned: frozenset[Word]
    recursive: frozenset[d.Define]
    libraries: frozenset[Source]
    warnings: tuple[Diagnostic, ...]

    def blocks_of(self, card: d.Card) -> list[d.Action]:
        """Its own blocks, and those of its sheet that they do not replace."""
        sheet = [it for it in self.cards if it.name.text == card.row_of] if card.row_of else []
        return [*{it.name.text: it for of in (*sheet, card) for it in of.blocks}.values()]

    @property
    def is_library(self) -> bool:
        """Whether it is only libraries, in a game that was made up to try them in."""
        return self.sources[-1].name == TRIAL_GAME
