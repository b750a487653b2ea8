"""The language's own names, for the checker, the lowering, the editor and the highlighter.

A name that a ruleset declares wins over one of these, so the language can grow without changing an
old file. Only the `RESERVED` ones, which were there from the start, cannot be declared.
"""

from attrs import frozen

from .types import CARDS, DIRECTION, KINDS, NUMBERS, PLAYERS, Basic, Many, Type


@frozen
class Builtin:
    """A value, a member or a type."""

    type: Type
    help: str


@frozen
class Function:
    """One with no `result` depends on its arguments: see checker/functions.py."""

    usage: str
    help: str
    result: Type | None = None
    parameters: tuple[Type, ...] = ()


VALUES = {
    "me": Builtin(Basic.PLAYER, "The player who acts, whose turn it is, or whose zone this is."),
    "turn": Builtin(Basic.PLAYER, "The player whose turn it is, or last was."),
    "seats": Builtin(PLAYERS, "Everyone, whether still in or not."),
    "players": Builtin(PLAYERS, "The players who are still in."),
    "others": Builtin(PLAYERS, "The players who are still in, but for `me`."),
    "clockwise": Builtin(
        Basic.BOOLEAN, "The direction of play: true for rising seats. It can be assigned."
    ),
    "turns_played": Builtin(Basic.NUMBER, "How many turns were started before this one."),
    "box": Builtin(Basic.ZONE, "The cards that are out of play. Everybody knows what it holds."),
    "cards": Builtin(CARDS, "Every card of the game."),
    "kinds": Builtin(KINDS, "Every kind of card."),
    "pending": Builtin(Basic.PENDING, "The action that a window or a `before` trigger is about."),
    "this": Builtin(Basic.CARD, "The card under which this is written."),
    "directions": Builtin(Many(DIRECTION), "All eight directions of a board, from `north` on."),
    "orthogonal": Builtin(Many(DIRECTION), "`north`, `east`, `south` and `west`."),
    "diagonal": Builtin(Many(DIRECTION), "The four directions between the orthogonal ones."),
}
CELL_MEMBERS = {
    "row": Builtin(Basic.NUMBER, "The cell's row, from 1 at the bottom."),
    "column": Builtin(Basic.NUMBER, "The cell's column, from 1 on the left."),
}
MEMBERS: dict[Basic, dict[str, Builtin]] = {
    Basic.PLAYER: {
        "score": Builtin(Basic.NUMBER, "The player's points, which the `score` statement adds to."),
        "out": Builtin(Basic.BOOLEAN, "Whether the player has been eliminated."),
        "seat": Builtin(Basic.NUMBER, "The player's number, from 0."),
    },
    Basic.CARD: {
        "kind": Builtin(Basic.KIND, "The card's kind, which all its copies share."),
        "zone": Builtin(Basic.ZONE, "The zone in which the card lies."),
    },
    Basic.KIND: {},
    Basic.ZONE: {
        "top": Builtin(Basic.CARD, "The zone's top card. A fault if it is empty."),
        "bottom": Builtin(Basic.CARD, "The zone's bottom card. A fault if it is empty."),
        "owner": Builtin(Basic.PLAYER, "The player whose zone it is."),
        "index": Builtin(Basic.NUMBER, "The zone's first index."),
    },
    Basic.PENDING: {
        "action": Builtin(Basic.EVENT, "Which action is pending."),
        "player": Builtin(Basic.PLAYER, "The player who made the pending move."),
    },
}
TYPES = {
    "number": Builtin(Basic.NUMBER, "A whole number. A range such as `1..6` is a bounded one."),
    "boolean": Builtin(Basic.BOOLEAN, "`true` or `false`."),
    "player": Builtin(Basic.PLAYER, "A seat at the table."),
    "card": Builtin(Basic.CARD, "One particular card. It also serves where a kind is wanted."),
    "kind": Builtin(Basic.KIND, "A kind of card, as one declaration makes it."),
    "zone": Builtin(
        Basic.ZONE, "A place for cards. It also serves where a list of cards is wanted."
    ),
    "direction": Builtin(DIRECTION, "A direction on a board, such as `north_east`."),
}
FUNCTIONS = {
    "count": Function(
        "count(xs), count(xs, value)", "How many there are, or how many of a value or kind."
    ),
    "empty": Function(
        "empty(xs)", "Whether there are none.", Basic.BOOLEAN, (Many(Basic.UNKNOWN),)
    ),
    "any": Function(
        "any(conditions)", "Whether at least one is true.", Basic.BOOLEAN, (Many(Basic.BOOLEAN),)
    ),
    "all": Function(
        "all(conditions)", "Whether every one is true.", Basic.BOOLEAN, (Many(Basic.BOOLEAN),)
    ),
    "sum": Function("sum(numbers)", "Their total.", Basic.NUMBER, (NUMBERS,)),
    "min": Function("min(a, b), min(numbers)", "The lowest. A fault on an empty list."),
    "max": Function("max(a, b), max(numbers)", "The highest. A fault on an empty list."),
    "first": Function("first(xs), first(xs, n)", "The first item, or a list of the first `n`."),
    "last": Function("last(xs), last(xs, n)", "The last item, or a list of the last `n`."),
    "distinct": Function("distinct(xs)", "Each value once; for cards, each kind once."),
    "top": Function(
        "top(zone, n)",
        "The top `n` cards, or all if there are fewer.",
        CARDS,
        (Basic.ZONE, Basic.NUMBER),
    ),
    "next": Function(
        "next(p)", "The player still in who follows `p`.", Basic.PLAYER, (Basic.PLAYER,)
    ),
    "abs": Function("abs(n)", "The number without its sign.", Basic.NUMBER, (Basic.NUMBER,)),
    "sorted": Function("sorted(xs)", "The same items, the lowest first."),
    "reversed": Function("reversed(xs)", "The same items, the last first."),
    "position": Function("position(xs, x)", "Where `x` first stands, from 0. A fault if nowhere."),
    "subsets": Function("subsets(xs, n)", "Every way to take `n` items. `n` may be a range."),
    "opposite": Function("opposite(direction)", "The way back.", DIRECTION, (DIRECTION,)),
    "step": Function(
        "step(cell, direction), step(cell, direction, n)", "The cell that way, or `none`."
    ),
    "steps": Function(
        "steps(cell, directions), steps(cell, directions, n)", "The cells those ways."
    ),
    "neighbours": Function("neighbours(cell)", "The cells that touch it, or are linked to it."),
    "ray": Function(
        "ray(cell, direction), ray(cell, direction, cells)",
        "The cells that way, up to the edge or as far as they are among `cells`.",
    ),
    "between": Function("between(a, b)", "The cells between two that lie in a straight line."),
    "line": Function("line(cell, cells)", "The length of the longest line of `cells` through it."),
    "reachable": Function(
        "reachable(start, cells), reachable(start, cells, directions)",
        "Those of `cells` that hang together with it.",
    ),
    "connected": Function(
        "connected(a, b, cells), connected(a, b, cells, directions)",
        "Whether a path of `cells` joins `a` to `b`.",
    ),
    "distance": Function("distance(a, b)", "The fewest steps from neighbour to neighbour."),
}
OF_BOARDS = (
    "step",
    "steps",
    "neighbours",
    "ray",
    "between",
    "line",
    "reachable",
    "connected",
    "distance",
)
RESERVED = frozenset({
    "me", "turn", "seats", "players", "others", "clockwise", "turns_played", "box", "cards",
    "kinds", "pending", "this", "score", "out", "seat", "kind", "zone", "number", "boolean",
    "player", "card",
})  # fmt: skip
