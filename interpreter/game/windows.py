"""What a table needs to know of a window, to ask nobody in vain and to give nobody away."""

from ...dsl.tree.declarations import Window
from ..base.errors import RuleFault
from ..base.values import PASS, Move
from ..runtime import reactions
from .game import Game
from .ruleset import Ruleset, book_of


def has_windows(rules: Ruleset) -> bool:
    return any(isinstance(hook.rule, Window) for hook in book_of(rules).checked.hooks)


def might_react(game: Game) -> bool:
    """Whether the seat that a window asks could do more than pass, as far as a spectator knows."""
    return reactions.might_react(game._moment)


def only_pass(game: Game) -> Move | None:
    """The pass, if the seat to act has no other move. This is that seat's secret."""
    moves = game.moves()
    return moves[0] if len(moves) == 1 and moves[0].action == PASS else None


def mover_of(game: Game) -> int | None:
    """Whose own move the window is about.

    Nobody's if it is about an effect, which befalls a player, or if it asks that player alone,
    since it is then there for them.
    """
    view = game.view(None)
    if view.window is None or not view.pending or view.pending[-1].kind != "move":
        return None
    mover = view.pending[-1].seat
    return None if game.seat == mover and _asks_nobody_else(game) else mover


def _asks_nobody_else(game: Game) -> bool:
    events, later = game.events(None), game.copy()
    if events[-1].kind != "window":
        return False
    try:
        later.play(game.moves()[0])
    except RuleFault:
        return True
    reopened = any(it.kind == "window" for it in later.events(None, since=len(events)))
    return reopened or later.view(None).window != game.view(None).window
