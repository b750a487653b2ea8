"""A ruleset as an environment for learning. NumPy, PettingZoo and OpenSpiel are imported on use.

It imports game/ and base/, and never reaches the state.
"""

from __future__ import annotations

from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal, overload

from ..base.errors import UsageError
from ..base.options import Setting
from ..game.ruleset import PathLike, Ruleset, load

if TYPE_CHECKING:
    from ..game.spaces import Actions
    from .batches import BatchEnv
    from .open_spiel import SpielGame
    from .petting_zoo import Environment, ParallelEnvironment
    from .policies import Policy, PolicyBot


def require(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise UsageError(f'this needs {module}: in a clone of Croupier, pip install ".[{extra}]"')


def _loaded(rules: Ruleset | PathLike) -> Ruleset:
    return rules if isinstance(rules, Ruleset) else load(rules)


def batch_env(
    rules: Ruleset | PathLike,
    *,
    size: int = 1024,
    players: int | None = None,
    options: Mapping[str, Setting] | None = None,
    seed: int | None = None,
    threads: int = 1,
) -> BatchEnv:
    """`size` games that one call steps, with compact actions. One seed gives one result, whatever
    the `threads`."""
    require("numpy", "batch")
    from .batches import BatchEnv

    return BatchEnv(_loaded(rules).new_game(players, options=options, seed=0), size, seed, threads)


def policy_bot(policy: Policy) -> PolicyBot:
    """A bot that plays the actions that `policy(observation, action_mask)` gives, where both are
    as in one row of `batch_env`."""
    require("numpy", "batch")
    from .policies import PolicyBot

    return PolicyBot(policy)


@overload
def pettingzoo_env(
    rules: Ruleset | PathLike,
    *,
    players: int | None = ...,
    options: Mapping[str, Setting] | None = ...,
    render_mode: str | None = ...,
    actions: Actions = ...,
    parallel: Literal[False] = ...,
) -> Environment: ...
@overload
def pettingzoo_env(
    rules: Ruleset | PathLike,
    *,
    players: int | None = ...,
    options: Mapping[str, Setting] | None = ...,
    render_mode: str | None = ...,
    actions: Actions = ...,
    parallel: Literal[True],
) -> ParallelEnvironment: ...
def pettingzoo_env(
    rules: Ruleset | PathLike,
    *,
    players: int | None = None,
    options: Mapping[str, Setting] | None = None,
    render_mode: str | None = None,
    actions: Actions = "ids",
    parallel: bool = False,
) -> Environment | ParallelEnvironment:
    """An AEC environment, or a `parallel` one, with action masks and observations of each seat's
    view. `actions` are the moves' `"ids"`, or `"compact"`."""
    require("pettingzoo", "pettingzoo")
    from .petting_zoo import Environment, ParallelEnvironment

    game = _loaded(rules).new_game(players=players, options=options)
    return (ParallelEnvironment if parallel else Environment)(game, actions, render_mode)


def openspiel_game(
    rules: Ruleset | PathLike,
    *,
    players: int | None = None,
    options: Mapping[str, Setting] | None = None,
    actions: Actions = "ids",
) -> SpielGame:
    """An OpenSpiel game, with explicit chance, information states and resampling. `actions` are
    the moves' `"ids"`, or `"compact"`."""
    require("pyspiel", "openspiel")
    from .registry import described

    return described(_loaded(rules), players, options, actions)
