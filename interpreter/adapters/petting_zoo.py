"""PettingZoo's two kinds of environment."""

import json
from collections.abc import Mapping
from random import Random

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv

from ..base.errors import UsageError
from ..base.limits import MOVE_LIMIT
from ..base.values import Move
from ..game.game import Game
from ..game.ruleset import book_of
from ..game.spaces import FRESH, LARGEST_NUMBER, Actions, Draft, Spaces

Observation = dict[str, NDArray[np.float32] | NDArray[np.int8]]
Infos = dict[str, dict[str, object]]

# Its spaces take several bytes for each action.
_ACTION_LIMIT = 30_000_000


class _Table:
    """What both kinds share. Agents are `player_0` and so on, and rewards come at the end."""

    def __init__(self, game: Game, actions: Actions, render_mode: str | None) -> None:
        super().__init__()
        modes = ["ansi", "human"]
        name = f"croupier_{book_of(game.rules).name}"
        self.metadata = {"name": name, "render_modes": modes, "is_parallelizable": False}
        if render_mode not in (None, *modes):
            raise UsageError('`render_mode` is "ansi", "human" or None')
        self.render_mode = render_mode
        self.game = game
        self._spaces = Spaces(game, actions)
        self._spaces.refuse_above(_ACTION_LIMIT, "PettingZoo")
        self._seeds = Random()
        self._drafts: dict[int, Draft] = {}
        self.possible_agents = agents = [f"player_{seat}" for seat in range(len(game.players))]
        numbers = spaces.Box(-LARGEST_NUMBER, LARGEST_NUMBER, (self._spaces.observation,))
        mask = spaces.Box(0, 1, (self._spaces.actions,), np.int8)
        self.action_spaces = {agent: spaces.Discrete(self._spaces.actions) for agent in agents}
        self.observation_spaces = {
            agent: spaces.Dict({"observation": numbers, "action_mask": mask}) for agent in agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        """An `observation` and an `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        """The same for every agent."""
        return self.action_spaces[agent]

    def action_name(self, action: int) -> str:
        """What an action means: a move, or a word of one."""
        return self._spaces.name(action)

    def _deal(self, seed: int | None) -> None:
        if seed is not None:
            self._seeds.seed(int(seed))
        deal = self._seeds.getrandbits(48) if seed is None else int(seed)
        old = self.game
        self.game = old.rules.new_game(players=old.players, seed=deal, options=old.options)
        self._moves_made, self._drafts = 0, {}
        self.agents = list(self.possible_agents)

    def observe(self, agent: str) -> Observation:
        """The mask of an agent that is not to decide is all zeros."""
        seat, game = self.possible_agents.index(agent), self.game
        own, draft = self._spaces, self._drafts.get(seat, FRESH)
        return {
            "observation": own.observe(game, seat, draft),
            "action_mask": own.mask(game, seat, draft),
        }

    def _act(self, game: Game, drafts: dict[int, Draft], seat: int, action: int | None) -> bool:
        """Gives whether that made a move."""
        taken = self._spaces.taken(game, seat, drafts.get(seat, FRESH), action)
        if not isinstance(taken, Move):
            drafts[seat] = taken
            return False
        game.play(taken, seat=None if seat == game.seat else seat)
        drafts.pop(seat, None)
        return True

    def render(self) -> str | None:
        """A spectator's view as JSON, which the mode `human` prints."""
        if self.render_mode is None:
            return None
        text = json.dumps(self.game.view(None).to_dict(), ensure_ascii=False)
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""


class Environment(_Table, AECEnv):  # type: ignore[misc]
    """One agent acts at a time."""

    def reset(self, seed: int | None = None, options: Mapping[str, object] | None = None) -> None:
        """The ruleset's options are fixed with the spaces, so `options` changes nothing."""
        self._deal(seed)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: Infos = {agent: {} for agent in self.agents}
        self._settle()

    def step(self, action: int | None) -> None:
        """After an `IllegalMove` nothing has changed."""
        agent, game = self.agent_selection, self.game
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
        elif self._act(game, self._drafts, game.seat or 0, action):
            self._moves_made += 1
            self._settle()

    def move(self, action: int | None) -> Move | None:
        """The move that an action makes. None for a compact one that leaves a choice."""
        seat = self.game.seat or 0
        taken = self._spaces.taken(self.game, seat, self._drafts.get(seat, FRESH), action)
        return taken if isinstance(taken, Move) else None

    def _settle(self) -> None:
        self.agent_selection = self.agents[(seat := self.game.seat) or 0]
        if seat is None and self.game.over:
            self.terminations = dict.fromkeys(self.agents, True)
            self.rewards = dict(zip(self.agents, self.game.result.payoffs, strict=True))
            self._accumulate_rewards()
        elif self._moves_made >= MOVE_LIMIT:
            self.truncations = dict.fromkeys(self.agents, True)


class ParallelEnvironment(_Table, ParallelEnv):  # type: ignore[misc]
    """All who are to decide act in one step. The actions of the others are ignored."""

    def reset(
        self, seed: int | None = None, options: Mapping[str, object] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """The ruleset's options are fixed with the spaces, so `options` changes nothing."""
        self._deal(seed)
        return self._observations(), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, int | None]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """After an `IllegalMove` of any agent nothing has changed."""
        game, drafts, agents = self.game.copy(), dict(self._drafts), self.possible_agents
        made = [self._act(game, drafts, seat, actions.get(agents[seat])) for seat in game.seats]
        self.game, self._drafts, self._moves_made = game, drafts, self._moves_made + sum(made)
        is_cut = not game.over and self._moves_made >= MOVE_LIMIT
        payoffs = game.result.payoffs if game.over else [0.0] * len(agents)
        self.agents = [] if game.over or is_cut else self.agents
        return (
            self._observations(),
            dict(zip(agents, payoffs, strict=True)),
            dict.fromkeys(agents, game.over),
            dict.fromkeys(agents, is_cut),
            {agent: {} for agent in agents},
        )

    def _observations(self) -> dict[str, Observation]:
        return {agent: self.observe(agent) for agent in self.possible_agents}
