"""An OpenSpiel game."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Mapping
from random import Random

import numpy as np
import pyspiel

from ..base.errors import IllegalMove, UsageError
from ..base.limits import MOVE_LIMIT
from ..base.values import Message, Move
from ..game.game import Game
from ..game.ruleset import book_of
from ..game.spaces import LARGEST_NUMBER, Spaces, has_payoff

_TRIAL_GAMES = 50


def _adds_up_to_nothing(start: Game) -> bool:
    """Shares of a pot do. A ruleset's own `payoff` is judged by some random games."""
    if not has_payoff(start):
        return True
    random = Random(0)
    for seed in range(_TRIAL_GAMES):
        game = start.rules.new_game(players=start.players, seed=seed, options=start.options)
        for _ in range(MOVE_LIMIT):
            if game.over:
                break
            game.play(random.choice(game.moves()))
        if not game.over or math.fsum(game.result.payoffs) != 0:
            return False
    return True


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """A player's action is a move's id, and one of chance is its place in `Game.chances()`."""

    def __init__(self, start: Game) -> None:
        self.start = start
        self.spaces = spaces = Spaces(start)
        rules, players, kinds = start.rules, len(start.players), pyspiel.GameType
        zero_sum, pot = _adds_up_to_nothing(start), not has_payoff(start)
        chance = kinds.ChanceMode
        description = pyspiel.GameType(
            short_name=f"croupier_{book_of(rules).name}",
            long_name=rules.title,
            dynamics=kinds.Dynamics.SEQUENTIAL,
            chance_mode=chance.EXPLICIT_STOCHASTIC if spaces.outcomes else chance.DETERMINISTIC,
            information=kinds.Information.IMPERFECT_INFORMATION
            if spaces.has_secrets
            else kinds.Information.PERFECT_INFORMATION,
            utility=kinds.Utility.ZERO_SUM if zero_sum else kinds.Utility.GENERAL_SUM,
            reward_model=kinds.RewardModel.TERMINAL,
            max_num_players=players,
            min_num_players=players,
            provides_information_state_string=True,
            provides_information_state_tensor=False,
            provides_observation_string=True,
            provides_observation_tensor=True,
            parameter_specification={},
        )
        sizes = pyspiel.GameInfo(
            num_distinct_actions=spaces.moves,
            max_chance_outcomes=spaces.outcomes,
            num_players=players,
            min_utility=-1.0 if pot else -LARGEST_NUMBER,
            max_utility=players - 1.0 if pot else LARGEST_NUMBER,
            utility_sum=0.0 if zero_sum else None,
            max_game_length=MOVE_LIMIT,
        )
        super().__init__(description, sizes, {})

    def new_initial_state(self) -> SpielState:
        return SpielState(self, self.start.copy())

    def max_chance_nodes_in_history(self) -> int:
        return MOVE_LIMIT

    def make_py_observer(
        self, kind: pyspiel.IIGObservationType = None, params: Mapping[str, object] | None = None
    ) -> _Observer:
        if params:
            raise UsageError("an observer takes no parameters")
        return _Observer(self.spaces, kind or pyspiel.IIGObservationType(perfect_recall=False))


class SpielState(pyspiel.State):  # type: ignore[misc]
    """OpenSpiel clones it by deep copies of its attributes, which for a `Game` are cheap."""

    def __init__(self, owner: SpielGame, game: Game) -> None:
        super().__init__(owner)
        self.game = game

    def __str__(self) -> str:
        return "\n".join(str(move) for _, move in self.game.history)

    def current_player(self) -> int:
        if self.game.over:
            return int(pyspiel.PlayerId.TERMINAL)
        return int(pyspiel.PlayerId.CHANCE) if self.game.seat is None else self.game.seat

    def is_terminal(self) -> bool:
        return self.game.over

    def returns(self) -> list[float]:
        return list(self.game.result.payoffs) if self.game.over else [0.0] * len(self.game.players)

    def _legal_actions(self, player: int) -> list[int]:
        return [move.id for move in self.game.moves()]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(place, odds) for place, (_, odds) in enumerate(self.game.chances())]

    def _apply_action(self, action: int) -> None:
        self.game.play(self._move(self.current_player(), action))

    def _action_to_string(self, player: int, action: int) -> str:
        return str(self._move(player, action))

    def _move(self, player: int, action: int) -> Move:
        spaces: Spaces = self.get_game().spaces
        if player == pyspiel.PlayerId.CHANCE:
            if 0 <= action < len(outcomes := self.game.chances()):
                return outcomes[action][0]
        elif 0 <= action < spaces.moves:
            return spaces.move(action)
        raise IllegalMove(Message(f"there is no action {action} here"))

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> SpielState:
        """A state that looks the same to that player. It has a history if the sample is exact."""
        world = self.game.sample(player, seed=int(sampler() * 2**53))
        if not world.exact:
            return SpielState(self.get_game(), world)
        state = SpielState(self.get_game(), world.rewind(0))
        for seat, move in world.history:
            outcomes = [outcome for outcome, _ in state.game.chances()]
            state.apply_action(outcomes.index(move) if seat is None else move.id)
        return state


class _Observer:
    """With perfect recall it gives all that a seat has witnessed, and otherwise its view."""

    def __init__(self, spaces: Spaces, kind: pyspiel.IIGObservationType) -> None:
        self._spaces = spaces
        self._recalls = kind.perfect_recall
        self._private = kind.private_info != pyspiel.PrivateInfoType.NONE
        self.tensor = None if self._recalls else np.zeros(spaces.observation, np.float32)
        self.dict = {} if self.tensor is None else {"observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = self._spaces.encode(state.game.view(player if self._private else None))

    def string_from(self, state: SpielState, player: int) -> str:
        seat = player if self._private else None
        view = json.dumps(state.game.view(seat).to_dict(), ensure_ascii=False)
        return "\n".join([*map(str, state.game.events(seat)), view]) if self._recalls else view
