"""An OpenSpiel game."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import cast

import numpy as np
import pyspiel

from ..base.errors import IllegalMove, UsageError
from ..base.limits import MOVE_LIMIT
from ..base.options import Setting
from ..base.values import Message, Move, Player
from ..game.game import Game
from ..game.ruleset import Ruleset
from ..game.spaces import FRESH, LARGEST_NUMBER, Actions, Draft, Spaces

PARAMETERS: dict[str, str | int] = {"rules": "", "players": 0, "options": "", "actions": "ids"}

_TRIAL_GAMES = 50
_MOST_PLAYERS = 24
_ACTION_LIMIT = 2**31 - 1
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


@lru_cache(16)
def _adds_up_to_nothing(
    rules: Ruleset, players: tuple[Player, ...], options: tuple[tuple[str, Setting], ...]
) -> bool:
    """A ruleset's own `payoff` is judged by some random games."""
    random = Random(0)
    for seed in range(_TRIAL_GAMES):
        game = rules.new_game(players, seed=seed, options=dict(options))
        for _ in range(MOVE_LIMIT):
            if game.over:
                break
            game.play(random.choice(game.moves()))
        if not game.over or math.fsum(game.result.payoffs) != 0:
            return False
    return True


def game_type(name: str, start: Game | None = None, *, zero_sum: bool = False) -> pyspiel.GameType:
    """Without a `start`, what any ruleset may be."""
    kinds, spaces = pyspiel.GameType, start and Spaces(start)
    has_chance, has_secrets = (spaces.outcomes, spaces.has_secrets) if spaces else (True, True)
    return pyspiel.GameType(
        short_name=name,
        long_name=start.rules.title if start else "A ruleset of Croupier",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC
        if has_chance
        else kinds.ChanceMode.DETERMINISTIC,
        information=kinds.Information.IMPERFECT_INFORMATION
        if has_secrets
        else kinds.Information.PERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=len(start.players) if start else _MOST_PLAYERS,
        min_num_players=len(start.players) if start else 1,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=PARAMETERS,
        default_loadable=False,
    )


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    """An action of chance is its place in `Game.chances()`."""

    def __init__(
        self, start: Game, actions: Actions, name: str, parameters: Mapping[str, str | int]
    ) -> None:
        self.start = start
        self.spaces = spaces = Spaces(start, actions)
        spaces.refuse_above(_ACTION_LIMIT, "OpenSpiel")
        self._made_of = start, actions, name, dict(parameters)
        players, pot = len(start.players), not spaces.has_payoff
        zero_sum = pot or _adds_up_to_nothing(start.rules, start.players, (*start.options.items(),))
        sizes = pyspiel.GameInfo(
            num_distinct_actions=spaces.actions,
            max_chance_outcomes=spaces.outcomes,
            num_players=players,
            min_utility=-1.0 if pot else -LARGEST_NUMBER,
            max_utility=players - 1.0 if pot else LARGEST_NUMBER,
            utility_sum=0.0 if zero_sum else None,
            max_game_length=MOVE_LIMIT,
        )
        super().__init__(game_type(name, start, zero_sum=zero_sum), sizes, dict(parameters))

    def __reduce__(self) -> tuple[object, ...]:
        return SpielGame, self._made_of

    def __deepcopy__(self, memo: object) -> SpielGame:
        return self

    def new_initial_state(self) -> SpielState:
        return SpielState(self, self.start.copy())

    def max_chance_nodes_in_history(self) -> int:
        return MOVE_LIMIT

    def make_py_observer(
        self, kind: pyspiel.IIGObservationType = None, params: Mapping[str, object] | None = None
    ) -> _Observer:
        kind = kind or pyspiel.IIGObservationType(perfect_recall=False)
        if params:
            raise UsageError("an observer takes no parameters")
        if not kind.public_info:
            raise UsageError("an observer cannot leave out what is public")
        if kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS and self.spaces.has_secrets:
            raise UsageError("an observer sees the secrets of one player or of none, not of all")
        return _Observer(self.spaces, kind)


class SpielState(pyspiel.State):  # type: ignore[misc]
    """OpenSpiel clones it by deep copies of its attributes, which are cheap."""

    def __init__(self, owner: SpielGame, game: Game) -> None:
        super().__init__(owner)
        self.game = game
        self.draft = FRESH
        self.spaces = owner.spaces

    def __reduce__(self) -> tuple[object, ...]:
        """Only a sample that is not exact has no history that leads to it."""
        if self.game.exact:
            return _replayed, (self.get_game(), self.history())
        return SpielState, (self.get_game(), self.game), self.draft

    def __setstate__(self, draft: Draft) -> None:
        self.draft = draft

    def __deepcopy__(self, memo: object) -> SpielState:
        return cast(SpielState, self.clone())

    def __str__(self) -> str:
        return "\n".join([*(str(move) for _, move in self.game.history), *self.drafted()])

    def drafted(self) -> list[str]:
        """The words of a move that is half chosen."""
        return self.spaces.drafted(self.draft)

    def current_player(self) -> int:
        seat = self.game.seat
        return (_TERMINAL if self.game.over else _CHANCE) if seat is None else seat

    def is_terminal(self) -> bool:
        return self.game.over

    def returns(self) -> list[float]:
        return list(self.game.result.payoffs) if self.game.over else [0.0] * len(self.game.players)

    def _legal_actions(self, player: int) -> list[int]:
        return self.spaces.legal(self.game, player, self.draft)

    def legal_actions(self, player: int | None = None) -> list[int]:
        """This and the next are OpenSpiel's own, without their way through C++."""
        seat = self.game.seat
        if seat is None or player not in (None, seat):
            return [*super().legal_actions(*[player] * (player is not None))]
        return self._legal_actions(seat)

    def observation_tensor(self, player: int | None = None) -> list[float]:
        seat = self.game.seat if player is None else player
        if seat not in range(len(self.game.players)):
            return [*super().observation_tensor(*[player] * (player is not None))]
        return cast("list[float]", self.spaces.observe(self.game, seat, self.draft).tolist())

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(place, odds) for place, (_, odds) in enumerate(self.game.chances())]

    def _apply_action(self, action: int) -> None:
        game, seat = self.game, self.game.seat
        is_chance = seat is None and not game.over
        taken = (
            self._outcome(action)
            if is_chance
            else self.spaces.taken(game, seat or 0, self.draft, action)
        )
        if isinstance(taken, Move):
            game.play(taken)
        self.draft = FRESH if isinstance(taken, Move) else taken

    def _action_to_string(self, player: int, action: int) -> str:
        return str(self._outcome(action)) if player == _CHANCE else self.spaces.name(action)

    def _outcome(self, action: int) -> Move:
        if 0 <= action < len(outcomes := self.game.chances()):
            return outcomes[action][0]
        raise IllegalMove(Message(f"there is no action {action} here"))

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> SpielState:
        """A state that looks the same to that player. It has a history if the sample is exact."""
        world = self.game.sample(player, seed=int(sampler() * 2**53))
        state = SpielState(self.get_game(), world.rewind(0) if world.exact else world)
        for seat, move in world.history if world.exact else ():
            if seat is None:
                state.apply_action([outcome for outcome, _ in state.game.chances()].index(move))
            else:
                state._spell(seat, move.id)
        if player == self.game.seat and self.draft != FRESH:
            state._spell(player, self.draft[0], self.draft)
        return state

    def _spell(self, seat: int, move_id: int, until: Draft = FRESH) -> None:
        while True:
            self.apply_action(self.spaces.towards(self.game, seat, self.draft, move_id))
            if self.draft == FRESH or FRESH[1] < until[1] <= self.draft[1]:
                return


def _replayed(game: SpielGame, history: Sequence[int]) -> SpielState:
    state = game.new_initial_state()
    for action in history:
        state.apply_action(action)
    return state


class _Observer:
    """With perfect recall it gives all that a seat has witnessed, and otherwise its view."""

    def __init__(self, spaces: Spaces, kind: pyspiel.IIGObservationType) -> None:
        self._spaces = spaces
        self._recalls = kind.perfect_recall
        self._private = kind.private_info != pyspiel.PrivateInfoType.NONE
        size = spaces.observation
        self.tensor = np.zeros(size + (spaces.recall.size if self._recalls else 0), np.float32)
        self.dict = {"observation": self.tensor[:size]}
        if self._recalls:
            self.dict["events"] = self.tensor[size:]

    def set_from(self, state: SpielState, player: int) -> None:
        game, seat = state.game, player if self._private else None
        self.dict["observation"][:] = self._spaces.observe(game, seat, state.draft)
        if self._recalls:
            sealed = (each for each in game.view(seat).pending if each.kind == "sealed")
            self._spaces.recall.write([*game.events(seat), *sealed], self.dict["events"])

    def string_from(self, state: SpielState, player: int) -> str:
        seat = player if self._private else None
        view = json.dumps(state.game.view(seat).to_dict(), ensure_ascii=False)
        events = map(str, state.game.events(seat)) if self._recalls else ()
        return "\n".join([*events, view, *(state.drafted() if seat == state.game.seat else ())])
