"""A batch is held to the games that `new_game` makes of its seeds, and to their views."""

import pickle

import numpy as np
import pytest

import croupier

from ...sweeps import sweep
from .layout import Layout

FAULTY = """
game "Faulty"
players 2
var total = 0
action divide(n in 0..2): total += 6 / n
phase play:
    turns until turns_played == 9: choose divide
winner: highest me.score
"""

WIDE = """
game "Wide"
players 2
var total = 0
action bid(n in -150..150 where n % 50 in [0, 3], to in players): total = n
action rest: total = 0
phase play:
    turns until turns_played == 4: choose bid, rest
winner: highest me.score
"""


def at_random(batch, random):
    return (random.random(batch.action_mask.shape) + batch.action_mask).argmax(1)


class Twin:
    """A row's game at PettingZoo, which takes the same actions one by one."""

    def __init__(self, rules, seed):
        self.env = croupier.pettingzoo_env(rules, actions="compact")
        self.env.reset(seed=seed)
        self.layout = Layout(self.env.game)

    def agrees(self, batch, row):
        game, seen = self.env.game, self.env.observe(self.env.agent_selection)
        viewed = np.float32(self.layout.encode(game.view(game.seat))).tolist()
        assert (batch.seat[row], batch.seed[row]) == (game.seat, game.seed)
        assert batch.observation[row, : len(viewed)].tolist() == viewed
        assert batch.observation[row].tolist() == seen["observation"].tolist()
        assert batch.action_mask[row].tolist() == seen["action_mask"].tolist()


def follow(rules, steps):
    env, random = croupier.batch_env(rules, size=2, seed=1), np.random.default_rng(1)
    batch, ended = env.reset(), 0
    twins = [Twin(rules, seed) for seed in batch.seed]
    for _ in range(steps):
        for row, twin in enumerate(twins):
            twin.agrees(batch, row)
        batch = env.step(actions := at_random(batch, random))
        for row, twin in enumerate(twins):
            twin.env.step(actions[row])
            game = twin.env.game
            assert (batch.terminated[row], batch.truncated[row]) == (game.over, False)
            payoffs = game.result.payoffs if game.over else [0] * env.players
            assert batch.rewards[row] == pytest.approx(payoffs)
            if game.over:
                twin.env.reset(seed=batch.seed[row])
                ended += 1
    return ended


@pytest.mark.parametrize("name", sweep(croupier.bundled(), quick=["coup", "checkers"]))
def test_a_row_is_the_game_of_its_seed_as_its_seat_views_it(name):
    follow(croupier.load(name), 120)


@pytest.mark.parametrize("name", ["kuhn_poker", "tic_tac_toe"])
def test_games_end_and_start_again_on_both_executors(name, executor):
    assert follow(croupier.loads(f'game "Same"\nextends "{name}"'), 20) >= 4


@pytest.mark.parametrize(
    "name",
    sweep(
        ["llama", "exploding_kittens", "parchis", "here_kitty_kitty"],
        quick=["llama", "exploding_kittens"],
    ),
)
def test_the_first_four_games_have_under_300_compact_actions(name):
    rules = croupier.load(name)
    env = croupier.pettingzoo_env(rules, players=rules.player_counts[-1], actions="compact")
    assert env.action_space("player_0").n < 300


def test_words_lead_to_every_legal_move_and_to_no_other():
    env = croupier.pettingzoo_env(croupier.loads(WIDE), actions="compact")
    found = {}

    def explore(actions):
        env.reset(seed=0)
        for action in actions:
            env.step(action)
        for action in np.flatnonzero(env.observe("player_0")["action_mask"]):
            yield [*actions, action], env.move(action)

    waiting = [[]]
    while waiting:
        for actions, move in [*explore(waiting.pop())]:
            if move is None:
                waiting.append(actions)
            else:
                found[str(move)] = [env.action_name(action) for action in actions]
    assert sorted(found) == sorted(map(str, env.game.moves()))
    assert found["rest"] == ["rest"]
    assert found["bid -100 player 1"] == ["bid", "minus", "digit 1", "digit 0", "player 1"]
    # Only 150 starts with 1 and 5, so its last digit is not asked for.
    assert found["bid 150 player 0"] == ["bid", "digit 1", "digit 5", "player 0"]


def played(env, steps):
    random, batches = np.random.default_rng(0), [env.reset()]
    for _ in range(steps):
        batches.append(env.step(at_random(batches[-1], random)))
    return [[array.tolist() for array in batch] for batch in batches]


def test_one_seed_gives_one_result_whatever_the_threads():
    one, three, other = (
        played(croupier.batch_env("kuhn_poker", size=7, seed=seed, threads=threads), 12)
        for seed, threads in [(5, 1), (5, 3), (6, 1)]
    )
    assert one == three != other


@pytest.mark.parametrize(
    ("action", "error", "words"),
    [
        (2, croupier.RuleFault, "rules:5:.* in row 3, whose seed is .*: .*zero"),
        (0, croupier.IllegalMove, r"in row 3, action 0 \(\w+\) is not legal"),
        (-1, croupier.IllegalMove, "in row 3, there is no action -1"),
    ],
)
def test_a_failure_names_its_row_and_changes_no_game(action, error, words, executor):
    env = croupier.batch_env(croupier.loads(FAULTY), size=5, seed=1, threads=2)
    good = env.action_names.index("divide 2")
    assert env.action_names[2] == "divide 0"
    env.reset()
    with pytest.raises(error, match=words):
        env.step([good, good, good, action, action])
    batch = env.step([good] * 5)
    assert batch.seat.tolist() == [1] * 5
    assert (batch.observation == batch.observation[0]).all()
    assert 3 in batch.observation[0]


@pytest.mark.parametrize(
    "call",
    [
        lambda: croupier.batch_env("kuhn_poker", size=0),
        lambda: croupier.batch_env("kuhn_poker", size=10**12),
        lambda: croupier.batch_env("kuhn_poker", threads=0),
        lambda: croupier.batch_env("kuhn_poker", size=1).step([2]),
        lambda: croupier.pettingzoo_env("kuhn_poker", actions="few"),
    ],
)
def test_a_wrong_call(call):
    with pytest.raises(croupier.UsageError):
        call()


def test_a_space_too_large_names_the_way_out():
    text = WIDE.replace("to in players", "m in 1..999 where m == 1, k in 1..999 where k == 1")
    with pytest.raises(croupier.UsageError, match='actions="compact"'):
        croupier.pettingzoo_env(croupier.loads(text))
    assert len(croupier.batch_env(croupier.loads(text), size=1).action_names) < 20


def test_a_pickled_batch_goes_on_alike():
    env = croupier.batch_env("kuhn_poker", size=4, seed=1)
    actions = env.reset().action_mask.argmax(1)
    copy = pickle.loads(pickle.dumps(env))
    for _ in range(3):
        assert [*map(np.ndarray.tolist, env.step(actions))] == [
            *map(np.ndarray.tolist, copy.step(actions))
        ]


def test_a_policy_bot_sees_what_a_row_does():
    rules, seen = croupier.loads(WIDE), []

    def last(observation, mask):
        seen.append((observation.tolist(), mask.tolist()))
        return np.flatnonzero(mask)[-1 if len(seen) > 1 else 0]

    assert str(croupier.policy_bot(last).choose(rules.new_game().handle(0))) == "bid 150 player 1"
    env = croupier.batch_env(rules, size=1)
    batch = env.reset()
    for number, (observation, mask) in enumerate(seen):
        assert (batch.observation[0].tolist(), batch.action_mask[0].tolist()) == (observation, mask)
        batch = env.step([np.flatnonzero(mask)[-1 if number else 0]])
