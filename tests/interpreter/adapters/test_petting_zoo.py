import numpy as np
import pytest

import croupier

from ...sweeps import sweep

checks = pytest.importorskip("pettingzoo.test")

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("name", sweep(croupier.bundled(), quick=["llama", "coup", "maedn"]))
def test_pettingzoos_own_checks(name):
    rules = croupier.load(name)
    checks.api_test(croupier.pettingzoo_env(rules), num_cycles=20)
    checks.seed_test(lambda: croupier.pettingzoo_env(rules), num_cycles=10)


def test_rewards_come_at_the_end():
    env = croupier.pettingzoo_env("tic_tac_toe")
    env.reset(seed=0)
    for text in "mark 1 1", "mark 2 1", "mark 1 2", "mark 2 2", "mark 1 3":
        assert env.last()[1] == 0
        env.step(env.game.parse(text).id)
    rewards = {}
    for agent in env.agent_iter():
        _, rewards[agent], terminated, _, _ = env.last()
        assert terminated
        env.step(None)
    assert rewards == {"player_0": 1, "player_1": -1}


def test_an_observation_holds_the_view_and_nothing_more():
    env = croupier.pettingzoo_env("llama", players=3, options={"losing_score": 5})
    env.reset(seed=3)
    before = [env.observe(agent) for agent in env.agents]
    assert not before[1]["action_mask"].any()
    env.game = env.game.sample(0, seed=1)
    after = [env.observe(agent) for agent in env.agents]
    assert all(np.array_equal(before[0][key], after[0][key]) for key in before[0])
    assert not np.array_equal(before[1]["observation"], after[1]["observation"])


@pytest.mark.parametrize("action", [None, -1, 10**6, 0])
def test_an_illegal_action_changes_nothing(action):
    env = croupier.pettingzoo_env("llama")
    env.reset(seed=0)
    with pytest.raises(croupier.IllegalMove):
        env.step(action)
    assert env.game.history == []


BIDS = """
game "Bids"
players 3
phase bidding:
    together for p in players:
        p chooses bid in 1..3: score p: bid
winner: highest me.score
"""


def test_the_parallel_form_takes_all_answers_in_one_step():
    env = croupier.pettingzoo_env(croupier.loads(BIDS), parallel=True)
    checks.parallel_api_test(env, num_cycles=5)
    seen, _ = env.reset(seed=0)
    ids = {env.action_name(n): n for n in np.flatnonzero(seen["player_2"]["action_mask"])}
    bids = dict(zip(env.agents, (ids["bid 1"], ids["bid 3"], ids["bid 2"]), strict=True))
    with pytest.raises(croupier.IllegalMove):
        env.step({**bids, "player_2": 0})
    assert env.game.history == []
    _, rewards, terminated, _, _ = env.step(bids)
    assert (list(rewards.values()), set(terminated.values())) == ([-1, 2, -1], {True})


@pytest.mark.parametrize("actions", ["ids", "compact"])
def test_the_parallel_form_serves_a_game_in_turns(actions):
    env = croupier.pettingzoo_env("maedn", parallel=True, actions=actions)
    checks.parallel_api_test(env, num_cycles=15)


def test_pettingzoos_check_of_rendering(capsys):
    checks.render_test(lambda **mode: croupier.pettingzoo_env("kuhn_poker", **mode))
    assert '"phase"' in capsys.readouterr().out
