"""A PettingZoo AEC environment."""

import json
from collections.abc import Mapping
from random import Random

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ..base.errors import IllegalMove, UsageError
from ..base.limits import MOVE_LIMIT
from ..base.values import Message, Move
from ..game.game import Game
from ..game.ruleset import book_of
from ..game.spaces import LARGEST_NUMBER, Spaces

Observation = dict[str, NDArray[np.float32] | NDArray[np.int8]]


class Environment(AECEnv):  # type: ignore[misc]
    """Agents are `player_0` and so on, an action is a move's id, and rewards come at the end."""

    def __init__(self, game: Game, render_mode: str | None) -> None:
        super().__init__()
        self.metadata = {
            "name": f"croupier_{book_of(game.rules).name}",
            "render_modes": ["ansi"],
            "is_parallelizable": False,
        }
        if render_mode not in (None, "ansi"):
            raise UsageError('`render_mode` is "ansi" or None')
        self.render_mode = render_mode
        self.game = game
        self._spaces = Spaces(game)
        self._seeds = Random()
        self.possible_agents = [f"player_{seat}" for seat in range(len(game.players))]
        self.action_spaces = {a: spaces.Discrete(self._spaces.moves) for a in self.possible_agents}
        self.observation_spaces = {agent: self._observations() for agent in self.possible_agents}

    def _observations(self) -> spaces.Dict:
        numbers = spaces.Box(-LARGEST_NUMBER, LARGEST_NUMBER, (self._spaces.observation,))
        mask = spaces.Box(0, 1, (self._spaces.moves,), np.int8)
        return spaces.Dict({"observation": numbers, "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, object] | None = None) -> None:
        """The ruleset's options are fixed with the spaces, so `options` changes nothing."""
        if seed is not None:
            self._seeds.seed(int(seed))
        deal = self._seeds.getrandbits(48) if seed is None else int(seed)
        old = self.game
        self.game = old.rules.new_game(players=old.players, seed=deal, options=old.options)
        self._moves_made = 0
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self._settle()

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(self._spaces.moves, np.int8)
        mask[[move.id for move in self.game.handle(seat).moves()]] = 1
        numbers = np.array(self._spaces.encode(self.game.view(seat)), np.float32)
        return {"observation": numbers, "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.game.play(self.move(action))
        self._moves_made += 1
        self._settle()

    def move(self, action: int | None) -> Move:
        if action is None or not 0 <= action < self._spaces.moves:
            raise IllegalMove(Message(f"an action is a number below {self._spaces.moves}"))
        return self._spaces.move(int(action))

    def _settle(self) -> None:
        over = self.game.over
        self.agent_selection = self.agents[self.game.seat or 0]
        self.terminations = dict.fromkeys(self.agents, over)
        self.truncations = dict.fromkeys(self.agents, not over and self._moves_made >= MOVE_LIMIT)
        if over:
            self.rewards = dict(zip(self.agents, self.game.result.payoffs, strict=True))
            self._accumulate_rewards()

    def render(self) -> str | None:
        """A spectator's view, as JSON."""
        if self.render_mode is None:
            return None
        return json.dumps(self.game.view(None).to_dict(), ensure_ascii=False)

    def close(self) -> None:
        """There is nothing to release."""
