"""A ruleset as an environment of PettingZoo or a game of OpenSpiel. Both are imported on use.

It imports game/ and base/, and never reaches the state.
"""

from __future__ import annotations

from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ..base.errors import UsageError
from ..base.options import Setting
from ..game.ruleset import PathLike, Ruleset, load

if TYPE_CHECKING:
    from .open_spiel import SpielGame
    from .petting_zoo import Environment


def _ready(rules: Ruleset | PathLike, module: str, extra: str) -> Ruleset:
    if find_spec(module) is None:
        raise UsageError(f'this needs {module}: in a clone of Croupier, pip install ".[{extra}]"')
    return rules if isinstance(rules, Ruleset) else load(rules)


def pettingzoo_env(
    rules: Ruleset | PathLike,
    *,
    players: int | None = None,
    options: Mapping[str, Setting] | None = None,
    render_mode: str | None = None,
) -> Environment:
    """An AEC environment, with action masks and observations made from each seat's view."""
    ruleset = _ready(rules, "pettingzoo", "pettingzoo")
    from .petting_zoo import Environment

    return Environment(ruleset.new_game(players=players, options=options), render_mode)


def openspiel_game(
    rules: Ruleset | PathLike,
    *,
    players: int | None = None,
    options: Mapping[str, Setting] | None = None,
) -> SpielGame:
    """An OpenSpiel game, with explicit chance, information states and resampling."""
    ruleset = _ready(rules, "pyspiel", "openspiel")
    from .open_spiel import SpielGame

    return SpielGame(ruleset.new_game(players=players, options=options, seed=0, chance="ask"))
