import numpy as np
import pytest

import croupier

from ...sweeps import sweep

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python.algorithms import cfr, expected_game_score, ismcts, mcts  # noqa: E402

# Long games are shortened where they have an option for it.
SHORT = {"losing_score": 10, "target": 20}


@pytest.mark.parametrize("name", sweep(croupier.bundled(), quick=["kuhn_poker", "llama", "coup"]))
def test_openspiels_own_random_simulation(name):
    rules = croupier.load(name)
    options = {option: value for option, value in SHORT.items() if option in rules.options}
    game = croupier.openspiel_game(rules, options=options)
    pyspiel.random_sim_test(game, num_sims=1, serialize=False, verbose=False)


def test_cfr_finds_the_value_of_kuhn_poker():
    game = croupier.openspiel_game("kuhn_poker")
    assert game.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM
    solver = cfr.CFRPlusSolver(game)
    for _ in range(60):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    assert len(policy.state_lookup) == 12
    values = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
    assert values[0] == pytest.approx(-1 / 18, abs=2e-3)


@pytest.mark.soak
def test_ismcts_plays_a_game_with_secrets_and_windows():
    game, random = croupier.openspiel_game("exploding_kittens"), np.random.RandomState(1)
    evaluator = mcts.RandomRolloutEvaluator(1, random)
    bot = ismcts.ISMCTSBot(game, evaluator, uct_c=1, max_simulations=4, random_state=random)
    state = game.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            actions, odds = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(random.choice(actions, p=odds))
        elif state.current_player() == 0:
            state.apply_action(bot.step(state))
        else:
            state.apply_action(random.choice(state.legal_actions()))
    assert sorted(state.returns()) == [-1, 1]


def test_a_resampled_state_has_its_history():
    game = croupier.openspiel_game(croupier.load("kuhn_poker"))
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(0)
    state.apply_action(state.legal_actions()[1])
    hands = set()
    for share in range(12):
        other = state.resample_from_infostate(1, lambda share=share: share / 12)
        assert other.information_state_string(1) == state.information_state_string(1)
        again = game.new_initial_state()
        for action in other.history():
            again.apply_action(action)
        assert again.information_state_string(0) == other.information_state_string(0)
        hands.add(other.information_state_string(0))
    assert len(hands) == 2
