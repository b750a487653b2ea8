"""What the latest move led to, read without the history before it."""

from ...dsl.source import Span
from ..base.values import Event
from ..program.sites import Ending
from ..runtime import history
from .game import Game
from .inspection import moment_of


def latest_events(game: Game, seat: int | None) -> list[Event]:
    """What the seat witnessed of it. Unlike `Game.events`, this never replays a sample's past."""
    moment = moment_of(game)
    return [event for _, event in history.witnessed(moment.engine, moment.halt.events, seat)]


def window_of(game: Game) -> str | None:
    """The `window` of any view, without the cost of one."""
    decision = moment_of(game).decision
    return None if decision is None else decision.window


def is_sealed(game: Game) -> bool:
    """Whether answers are now held back until all are in."""
    return game._ballot is not None


def ending(game: Game) -> Span | None:
    """The last `end game`, `end phase` or condition of an `until` on the way to the game's end.

    It may hang on a secret, so there is none while the game goes on.
    """
    moment = moment_of(game)
    sites = history.sited(moment.engine, moment.halt.events if game.over else ())
    return [None, *(site.span for site, _ in sites if isinstance(site, Ending))][-1]
