"""Phases, ranks and payoffs."""

import pytest

import croupier


def ended(body, winner, players=4):
    rules = croupier.loads(f'game "T"\nplayers {players}\nvar n = 0\n{body}\n{winner}\n')
    return rules.new_game(seed=0).result


SCORES = "phase all:\n    for p in players: score p: [5, 9, 5, 1][p.seat]\n"


@pytest.mark.parametrize(
    ("winner", "winners", "ranks", "payoffs"),
    [
        ("winner: highest me.score", (1,), (2, 1, 2, 4), (-1, 3, -1, -1)),
        ("winner: lowest me.score, then highest me.seat", (3,), (3, 4, 2, 1), (-1, -1, -1, 3)),
        ("winner: me.score == 5", (0, 2), (1, 3, 1, 3), (1, -1, 1, -1)),
        ("winner: me.score > 9", (), (1, 1, 1, 1), (0, 0, 0, 0)),
        ("winner: lowest me.score\npayoff: -me.score", (3,), (2, 4, 2, 1), (-5, -9, -5, -1)),
    ],
)
def test_ranks_and_payoffs(winner, winners, ranks, payoffs):
    result = ended(SCORES, winner)
    assert (result.winners, result.ranks, result.payoffs) == (winners, ranks, payoffs)


def test_the_eliminated_rank_last_in_the_order_they_left():
    result = ended(
        f"{SCORES}    eliminate player 1\n    eliminate player 0", "winner: highest me.score"
    )
    assert (result.eliminated, result.ranks) == ((1, 0), (3, 4, 1, 2))


def test_score_parts_add_up():
    body = 'phase all:\n    score turn "a": 2\n    score turn "b": -5\n    score turn "a": 1'
    result = ended(body, "winner: highest me.score")
    assert (result.scores[0], result.score_parts[0]) == (-2, {"a": 3, "b": -5})


def test_phases_follow_each_other_and_can_be_left():
    body = """
phase first:
    n += 1
    if n == 2: go to last
phase second:
    turns from player 2 where me != player 3:
        score me: 1
        if me == player 0: end phase
phase third: go to first
phase last:
    score turn: 10
    end game
phase never: score turn: 100
"""
    result = ended(body, "winner: highest me.score")
    assert (result.scores, result.turns) == ((11, 0, 1, 0), 2)


def test_until_is_about_the_coming_turn_so_that_a_position_goes_on_alike():
    rules = croupier.loads("""game "T"
players 2
action gain: score me: 1
phase playing:
    turns until turn.score == 1: choose gain
winner: me == turn
""")
    game = rules.new_game()
    game.play("gain")
    for each in game, rules.from_position(game.position()):
        each.play("gain")
        assert each.result.winners == (1,)
