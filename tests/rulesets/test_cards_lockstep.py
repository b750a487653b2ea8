"""The card games beside OpenSpiel: one random line of play, made in both at once."""

import random

import pytest

from ..sweeps import sizes
from .test_classics_lockstep import load, pyspiel

RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


class Pair:
    """A game here, and the same one in OpenSpiel."""

    def __init__(self, name, seed, players=None, options=None, parameters=None):
        self.game = load(name).new_game(players, options=options, seed=seed, chance="ask")
        self.state = pyspiel.load_game(name, parameters or {}).new_initial_state()
        self.rng = random.Random(seed)

    def chance(self, number, state=None):
        """Compares the odds, and makes one outcome here. `number` gives OpenSpiel's for it."""
        odds = dict((state or self.state).chance_outcomes())
        if len(odds) == 1:  # Croupier does not ask what is certain
            return next(iter(odds))
        offered = {number(outcome): (outcome, p) for outcome, p in self.game.chances()}
        assert {action: p for action, (_, p) in offered.items()} == pytest.approx(odds)
        action = self.rng.choice(sorted(offered))
        self.game.play(offered[action][0])
        return action

    def decide(self, number):
        """Compares the seat and its moves, and makes one of them in both."""
        assert self.game.seat == self.state.current_player()
        offered = {number(move): move for move in self.game.moves()}
        assert len(offered) == len(self.game.moves())
        assert sorted(offered) == self.state.legal_actions()
        action = self.rng.choice(sorted(offered))
        self.game.play(offered[action])
        self.state.apply_action(action)

    def finish(self):
        assert self.game.over and self.state.is_terminal()
        assert list(self.game.result.payoffs) == self.state.returns()


def hearts_card(move):
    (label,) = move.args
    return 4 * RANKS.index(label[:-1]) + "♣♦♥♠".index(label[-1])


@pytest.mark.parametrize("games", sizes(6, 1000))
def test_hearts(games):
    ways = ["nowhere", "left", "across", "right"]
    for seed in range(games):
        pair = Pair("hearts", seed)
        pair.state.apply_action(pair.chance(lambda outcome: ways.index(outcome.args[0])))
        # Here each hand is dealt whole, and there the cards go round the table.
        dealer, dealt = pair.state.clone(), []
        for _ in range(52):
            dealt.append(pair.chance(hearts_card, dealer))
            dealer.apply_action(dealt[-1])
        for place in range(52):
            pair.state.apply_action(dealt[place % 4 * 13 + place // 4])
        while not pair.state.is_terminal():
            pair.decide(hearts_card)
        pair.finish()
