"""What the search bot proves, keeps and refrains from."""

from itertools import count
from threading import Event, current_thread, main_thread

import pytest

import croupier
from croupier.interpreter.bots import Mind, Roster
from croupier.interpreter.machine.executor import Executor

NIM = """
game "Nim"
players 2
var sticks = {sticks}
var champion: player
action take(n in 1..3):
    require n <= sticks
    sticks -= n
    if sticks == 0: champion = me
phase play:
    turns until sticks == 0: choose take
winner: me == champion
"""

# It never ends, and each move is costly, so one playout outlasts a deadline.
DAWDLE = """
game "Dawdle"
players 2
var done = 0
action wait(n in 1..2):
    for i in 1..2000: done = (done + i * n) % 7
phase play:
    turns until done == 9: choose wait
winner: highest me.score
"""


@pytest.mark.parametrize("sticks", [13, 14, 15])
def test_it_proves_a_win_that_playouts_cannot_tell_from_a_loss(sticks):
    """In Nim, whoever leaves a multiple of four wins."""
    game = croupier.loads(NIM.format(sticks=sticks)).new_game()
    for seed in range(3):
        move = croupier.bot("mcts=1000000", seed=seed).choose(game.handle(0))
        assert move.args == (sticks % 4,)


def test_it_holds_out_longest_in_a_lost_game():
    game = croupier.load("tic_tac_toe").new_game()
    for mark in "1 1", "1 2", "2 2":
        game.play(f"mark {mark}")
    assert str(croupier.bot("mcts=5000", seed=0).choose(game.handle(1))) == "mark 3 3"


def test_it_keeps_its_tree_between_turns():
    """One iteration finds nothing, so the right moves come from the proof of the first turn."""
    game, bot = croupier.loads(NIM.format(sticks=15)).new_game(), croupier.bot("mcts=9999", seed=1)
    game.play(bot.choose(game.handle(0)))
    hasty = type(bot)(bot.generator, 1, mind=bot.mind)
    for taken in 1, 3, 2:
        game.play(f"take {taken}")
        game.play(hasty.choose(game.handle(0)))
    assert [move.args[0] for _, move in game.history] == [3, 1, 3, 3, 1, 2, 2]


@pytest.mark.parametrize(("name", "kind"), [("kuhn_poker", "mcts=40"), ("tic_tac_toe", "mcts=25")])
def test_both_executors_make_the_same_moves(name, kind, monkeypatch):
    games = []
    for executor in "native", "python":
        monkeypatch.setenv("CROUPIER_EXECUTOR", executor)
        text = f'game "Same"\nextends "{name}"\n'
        game, bot = croupier.loads(text).new_game(seed=3), croupier.bot(kind, seed=2)
        while not game.over:
            game.play(bot.choose(game.handle(game.seat)))
        games.append(game.history)
    assert games[0] == games[1]


def test_it_does_not_nope_its_own_attack():
    players = [{"hand": "Attack Nope Nope Defuse"}, {"hand": "Defuse Skip Favor"}]
    deck = "Tacocat ExplodingKitten Cattermelon Shuffle Tacocat Favor Skip"
    position = {"deck": deck, "current_player_index": 0, "players": players}
    game = croupier.load("exploding_kittens").from_position(position, seed=1)
    game.play("play Attack")
    while game.seat != 0:
        game.play("pass")
    assert len(game.moves()) == 2
    chosen = {str(croupier.bot("mcts=60", seed=seed).choose(game.handle(0))) for seed in range(12)}
    assert chosen == {"pass"}


def test_a_deadline_holds_inside_a_playout(monkeypatch):
    """The clock moves a tenth of a second each time that it is read."""
    ticks = count()
    for module in "game.thinking", "search.searcher":
        monkeypatch.setattr(f"croupier.interpreter.{module}.perf_counter", lambda: next(ticks) / 10)
    game, bot = croupier.loads(DAWDLE).new_game(), croupier.bot("mcts=1s", seed=1)
    found = bot.mind.thinker.think(game.handle(0), 1, 100, 1.0)
    assert found.iterations == 0
    assert bot.choose(game.handle(0)) in game.moves()


def test_a_bot_at_a_table_moves_while_the_compiler_is_at_work(monkeypatch):
    release, compile_ = Event(), Executor.module

    def held_up(executor, *args, **keys):
        if current_thread() is not main_thread():
            release.wait()
            return None
        assert compile_(executor, *args, **keys) is None, "it has waited for the compiler"

    seats = [croupier.Player(name, "mcts") for name in "AB"]
    game = croupier.loads('game "Cold"\nextends "kuhn_poker"').new_game(seats, seed=1)
    monkeypatch.setattr(Executor, "module", held_up)
    monkeypatch.setattr("croupier.interpreter.bots.roster._AT_TABLE", (20, 0.2))
    roster, mind = Roster(at_table=True), Mind()
    roster.prepare(game)
    try:
        while not game.over:
            game.play(roster.choose("mcts", game, len(game.history), mind))
    finally:
        release.set()
