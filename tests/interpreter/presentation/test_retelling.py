"""The guide of a game with no translation may be stiff, but says what the rules say."""

import pytest

import croupier
from croupier.interpreter.presentation.guide import guide_of
from croupier.interpreter.presentation.phrasebook import phrasebook_for

RULES = """game "Odds"
players 3
board square: grid 3 by 3
each square:
    var owner: player
card Gem: 9 copies, value 1
zone deck: ordered, seen by nobody
each player:
    zone hand: seen by me
    var coins = 7
var bidder: player
var white: list of 1..6 max 2
define surplus = count(seats) * 2
effect rob(p: player):
    if p == me: me.coins += 1
    else: p.coins -= 1
action bid: bidder = me
action slide(from in square, to in square):
    require to.owner == none else "a piece needs an empty square"
    from.owner = none
after bid if me.coins > 3: me.coins -= 2
action trial:
    {}
phase bidding:
    turns from next(turn) where me.coins > 0 until bidder == turn:
        choose bid, slide, trial
        else: say "stuck"
phase paying:
    if empty(deck):
        if turns_played > 5: end game
    go to bidding
winner: highest me.coins
"""


def retold(*statements):
    game = croupier.loads(RULES.format("\n    ".join(statements or ["nothing"]))).new_game()
    chapters = guide_of(phrasebook_for(game.rules).seated(game.players))
    return {it.heading: [*map(str, it.steps)] for it in chapters}


@pytest.mark.parametrize(
    ("statements", "told"),
    [
        (
            "let gem = box.top; move gem to deck; me.coins += gem.value",
            "let the gem be the top card of the box, move the gem to the deck, "
            "add the gem's value to your coins",
        ),
        ("let n = me.coins + 1; me.coins = n * 2", "set your coins to (your coins + 1) × 2"),
        (
            "let old = bidder; require afterwards bidder != old; bidder = me",
            "let the old be bidder, only if after the move bidder is not the old",
        ),
        ("if step(a1, west) == none: shuffle deck", "if there is no step (a1, west)"),
        ("as player 1: do rob(me)", "add 1 to Player 1's coins"),
        ("roll 2 white in 1..6", "roll the dice (2 of 1 to 6), for white"),
        ("move box.top under deck", "move the top card of the box to the bottom of the deck"),
        ("if me.coins > 8: stop", "if the number of your coins is more than 8: skip the rest"),
        (
            "for p in sorted q in players by -q.coins: p.coins = 1",
            "for each player in the players, from the highest (the player's coins) to the lowest",
        ),
        (
            "for p in players, q in players: p.coins = q.coins",
            "for each player: for each player “q” in the players: "
            "set the player's coins to the player “q”'s coins",
        ),
        (
            "if empty(deck) and (empty(box) or empty(me.hand)): shuffle deck",
            "if the deck is empty and (the box is empty or your hand is empty)",
        ),
        (
            "me secretly chooses 2 junk in me.hand: move junk to deck; else: shuffle deck",
            "in secret, choose the junk from 2 of your hand: move “junk” to the deck, "
            "if there is nothing to choose: shuffle the deck",
        ),
    ],
)
def test_a_statement_keeps_its_meaning(statements, told):
    assert retold(*statements.split("; "))["Moves"][2].startswith(f"Trial: {told}")


def test_a_move_names_its_parameters_apart_and_states_its_rule():
    assert retold()["Moves"][1] == (
        "Slide: choose the square “from” from square, choose the square “to” from square, "
        "only if the square “to”'s owner is empty (or you are told: “a piece needs an empty "
        "square”), clear the square “from”'s owner"
    )


def test_only_what_ends_the_game_is_said_to_end_it():
    assert retold()["The end"] == [
        "The game ends when the deck is empty and turns played is more than 5."
    ]


def test_nothing_about_a_turn_is_lost():
    guide = retold()
    assert guide["Your turn"][1:] == [
        "If you have no such move: announce: “stuck”",
        "After bid, when the number of your coins is more than 3: take 2 from your coins",
    ]
    assert guide["The whole course of the game"][0].endswith(
        "starts, you take a turn only if the number of your coins is more than 0"
    )


def test_a_name_that_is_used_is_explained():
    terms = set(retold("me.coins = surplus")["Terms"])
    assert terms >= {"Surplus: the number of the players × 2", "Coins: at first 7"}
    assert "Hand: seen by its owner" in terms
