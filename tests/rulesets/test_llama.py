"""The rules of Llama that a scenario cannot state."""

import pytest

import croupier

RULES = croupier.load("llama")


@pytest.mark.parametrize("players", [1, 7])
def test_l1_is_for_two_to_six(players):
    with pytest.raises(croupier.UsageError):
        RULES.new_game(players=players)


@pytest.mark.parametrize("total", [0, 501])
def test_the_losing_score_is_from_1_to_500(total):
    with pytest.raises(croupier.UsageError):
        RULES.new_game(options={"losing_score": total})


def test_l11_the_result_ranks_the_lowest_total_first():
    seats = [{"hand": "1", "score": 20}, {"hand": "L L", "score": 35}, {"hand": "4 4 5"}]
    game = RULES.from_position({"top": "1", "current_player_index": 0, "players": seats}, seed=0)
    game.play("play 1")
    assert game.result.scores == (20, 45, 9)
    assert game.result.ranks == (2, 3, 1)
    assert game.result.score_parts[2] == {"cards left": 9}
