import numpy as np
import pytest

import croupier

from ...sweeps import sweep
from .test_batches import WIDE

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python.algorithms import cfr, expected_game_score, ismcts, mcts  # noqa: E402

# Long games are shortened where they have an option for it.
SHORT = {"losing_score": 10, "target": 20}


@pytest.mark.parametrize("name", sweep(croupier.bundled(), quick=["kuhn_poker", "llama", "coup"]))
def test_openspiels_own_random_simulation(name):
    rules = croupier.load(name)
    options = {option: value for option, value in SHORT.items() if option in rules.options}
    game = croupier.openspiel_game(rules, options=options)
    pyspiel.random_sim_test(game, num_sims=1, serialize=name == "kuhn_poker", verbose=False)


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


def all_states(state):
    if not state.is_terminal():
        yield state
        for action in state.legal_actions():
            yield from all_states(state.child(action))


FORGETFUL = """
game "Forgetful"
players 2
var last = 0
action call(n in 1..2): last = 0
action wait: last = 0
phase calling:
    turns until turns_played == 2: choose call
phase waiting:
    turns until turns_played == 22: choose wait
winner: highest me.score
"""


@pytest.mark.parametrize("rules", ["kuhn_poker", croupier.loads(FORGETFUL)], ids=["kuhn", "long"])
def test_an_information_state_has_one_tensor_and_no_other_has_it(rules):
    pairs = {
        (state.information_state_string(seat), tuple(state.information_state_tensor(seat)))
        for state in all_states(croupier.openspiel_game(rules).new_initial_state())
        for seat in range(2)
        if not state.is_chance_node()
    }
    assert len(pairs) == len(dict(pairs)) == len({tensor for _, tensor in pairs}) >= 24


def test_load_game_takes_rules_players_options_and_actions():
    import croupier.open_spiel

    game = pyspiel.load_game("croupier(rules=llama,players=3,options=losing_score:7)")
    state = game.new_initial_state()
    assert (game.num_players(), state.game.options["losing_score"]) == (3, 7)
    compact = pyspiel.load_game("croupier(rules=exploding_kittens,actions=compact)")
    assert compact.num_distinct_actions() < 300
    with pytest.raises(croupier.DataError, match="lama"):
        pyspiel.load_game("croupier(rules=lama)")


@pytest.mark.parametrize("rules", ["pig", croupier.loads(FORGETFUL)], ids=["bundled", "text"])
def test_a_game_and_a_state_are_serialized(rules):
    game = croupier.openspiel_game(rules, options={"target": 9} if rules == "pig" else None)
    state = game.new_initial_state()
    for _ in range(3):
        state.apply_action(state.legal_actions()[-1])
    other, copy = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))
    for each in copy, game.deserialize_state(state.serialize()):
        assert each.history() == state.history()
        assert each.information_state_string(0) == state.information_state_string(0)
    assert other.new_initial_state().game.options == state.game.options


def test_observers_honour_what_they_are_asked_for_or_refuse():
    game, private = croupier.openspiel_game("kuhn_poker"), pyspiel.PrivateInfoType
    dealt = [s for s in all_states(game.new_initial_state()) if len(s.history()) == 2]

    def seen(**kind):
        observer = game.make_py_observer(pyspiel.IIGObservationType(perfect_recall=True, **kind))
        tensors = {observer.set_from(state, 0) or observer.tensor.tobytes() for state in dealt}
        return len(tensors), len({observer.string_from(state, 0) for state in dealt})

    assert seen(private_info=private.NONE) == (1, 1)
    assert seen(private_info=private.SINGLE_PLAYER) == (3, 3)
    for kind in {"public_info": False}, {"private_info": private.ALL_PLAYERS}:
        with pytest.raises(croupier.UsageError, match="observer"):
            seen(**kind)


def test_compact_actions_pass_openspiels_checks_and_are_resampled():
    game = croupier.openspiel_game(croupier.loads(WIDE), actions="compact")
    pyspiel.random_sim_test(game, num_sims=2, serialize=False, verbose=False)
    state = game.new_initial_state()
    for _ in range(9):
        state.apply_action(state.legal_actions()[0])
        other = state.resample_from_infostate(state.current_player(), lambda: 0.5)
        assert (other.history(), other.legal_actions()) == (state.history(), state.legal_actions())
