"""What is pickled goes on in another process as it would have here."""

import pickle
import subprocess
import sys

import pytest

import croupier

BIDS = """
game "Bids"
players 2
phase bidding:
    together for p in players:
        p chooses bid in 1..3: score p: bid
winner: highest me.score
"""


def copied(thing):
    return pickle.loads(pickle.dumps(thing))


def played(game, moves):
    bot = croupier.bot("random", seed=1)
    for _ in range(moves):
        if not game.over:
            game.play(bot.choose(game.handle(game.seat)))
    return game


def story(game):
    seats = range(len(game.players))
    return game.history, [(game.view(seat), game.events(seat)) for seat in seats]


@pytest.fixture(scope="module")
def game():
    return played(croupier.load("llama").new_game(3, seed=1, options={"losing_score": 30}), 9)


def test_a_game_and_a_sample_keep_their_past_and_their_future(game):
    for each in game, game.sample(1, seed=2):
        copy = copied(each)
        assert story(copy.rewind(4)) == story(each.rewind(4))
        assert story(played(copy, 25)) == story(played(each.copy(), 25))


def test_answers_that_are_held_back_stay_so():
    game = croupier.loads(BIDS).new_game()
    game.play("bid 3", seat=1)
    copy = copied(game)
    assert copy.seats == (0,)
    copy.play("bid 2")
    assert copy.result.scores == (2, 3)


def test_a_long_game_is_no_deep_object():
    long = BIDS.replace("together for p in players:", "for n in 1..550, p in players:")
    game = played(croupier.loads(long).new_game(), 1100)
    assert len(game.history) == 1100
    assert copied(game).history == game.history


def test_a_handle_takes_no_secret_along(game):
    one, other = game.handle(0), game.sample(0, seed=5).handle(0)
    assert (copied(one).view(), copied(one).events()) == (one.view(), one.events())
    assert story(copied(one)._game) == story(copied(other)._game) != story(game)


ELSEWHERE = """
import pickle, sys
rules, game, bot, env, state, solver = pickle.load(sys.stdin.buffer)
solver.evaluate_and_update_policy()
policy = solver.average_policy().action_probabilities(state)
mask = env.last()[0]["action_mask"].tolist()
pickle.dump((rules.title, bot.choose(game.handle(game.seat)), mask, policy), sys.stdout.buffer)
"""


def test_all_that_a_researcher_holds_loads_in_a_fresh_process():
    cfr = pytest.importorskip("open_spiel.python.algorithms.cfr")
    rules, bot = croupier.load("kuhn_poker"), croupier.bot("mcts=20", seed=1)
    game, env = rules.new_game(seed=1), croupier.pettingzoo_env(rules)
    solver = cfr.CFRSolver(spiel := croupier.openspiel_game(rules))
    state = spiel.new_initial_state().child(0).child(1)
    env.reset(seed=1)
    sent = pickle.dumps((rules, game, bot, env, state, solver))
    answer = subprocess.check_output([sys.executable, "-c", ELSEWHERE], input=sent)
    solver.evaluate_and_update_policy()
    assert pickle.loads(answer) == (
        "Kuhn poker",
        bot.choose(game.handle(game.seat)),
        env.last()[0]["action_mask"].tolist(),
        solver.average_policy().action_probabilities(state),
    )
