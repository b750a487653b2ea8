"""Lists that differ only by player are worked out before play. That changes nothing but speed."""

import pytest

import croupier
from croupier.interpreter.game.ruleset import book_of

RULES = """
game "Routes"
players 3
var guide: player
var far: 0..3 = 1
define ally = if turns_played == 0 then me else next(me)
define route = [n * (me.seat + 1) for n in 1..60] + [me.seat]
define picked = {picked}
action go(n in picked): far = 3
phase play:
    turns until turns_played == 3: choose go
winner: highest me.score
"""


def offered(picked):
    game, found = croupier.loads(RULES.format(picked=picked)).new_game(), []
    while not game.over:
        found.append([move.args[0] for move in game.moves()])
        game.play(game.moves()[0])
    return found


@pytest.mark.parametrize(
    ("picked", "by_turn"),
    [
        ("[n for n in route where n < 4]", [[0, 1, 2, 3], [1, 2], [2, 3]]),
        ("[position(route, 6), count(route)]", [[5, 61], [2, 61], [1, 61]]),
        ("[n for n in 1..5 where n in route]", [[1, 2, 3, 4, 5], [1, 2, 4], [2, 3]]),
        ("[p.seat for p in others]", [[1, 2], [0, 2], [0, 1]]),
        ("[n for n in 0..3 where n >= far]", [[1, 2, 3], [3], [3]]),
        ("[ally.seat] + [7]", [[0, 7], [2, 7], [0, 7]]),
        ("if guide == none then [8] else [guide.seat] + [9]", [[8], [8], [8]]),
    ],
)
def test_each_player_has_the_list_that_the_rules_give(picked, by_turn, executor):
    assert offered(picked) == by_turn


def test_a_fault_comes_only_for_the_player_who_meets_it(executor):
    game = croupier.loads(RULES.format(picked="[6 / (2 - me.seat) for n in 1..2]")).new_game()
    game.play("go 3")
    with pytest.raises(croupier.RuleFault, match=r"rules:8:18: .*zero"):
        game.play("go 6")


def test_a_long_route_costs_no_more_than_a_short_one():
    def cost(length):
        text = RULES.format(picked="[position(route, me.seat)]").replace("60", str(length))
        engine = book_of(croupier.loads(text)).usual
        return engine.run(engine.blank(), engine.program.begin).spent

    assert cost(200) == cost(2)
