"""What a seat is shown of a move before it makes it."""

import pytest

import croupier
from croupier.interpreter.presentation.phrasebook import phrasebook_for
from croupier.interpreter.web.rehearsals import Rehearsal, steps_made
from croupier.interpreter.web.scene import Scene

RACE = """game "Race"
players 2
cards Runner "runner of {owner}" for owner in seats
zone track[1..20]: seen by all
action run(piece in cards where piece.owner == me):
    let target = track[piece.zone.index + 3]
    move target to track[1]
    move piece to target
phase setup:
    for piece in cards: move piece to track[2 + 3 * piece.owner.seat]
phase racing:
    turns until turns_played == 4: choose run
winner: true
"""
DROP = """game "Drop"
players 2
var grid[1..3, 1..4]: player
define floor(column: number) = max(r for r in 1..3 where grid[r, column] == none)
action drop(column in 1..4): grid[floor(column), column] = me
phase playing:
    turns until turns_played == 3: choose drop
winner: true
"""
LEAP = """game "Leap"
players 2
board square: grid 1 by 4
each square:
    var piece: player
action leap(start in square where start.piece == me, target in steps(start, [east], 2)):
    first(between(start, target)).piece = none
    start.piece = none
    target.piece = me
phase playing:
    a1.piece = player 0
    b1.piece = player 1
    turns until turns_played == 1: choose leap
winner: true
"""
LUCK = """game "Luck"
players 2
card Dud: 30 copies
card Gem: 1 copy
zone deck: ordered, seen by nobody
each player:
    zone hand: seen by me
action gamble:
    roll face in 1..1000
    if face > 1: score me: 1
    me chooses side in 1..2
action dig:
    move deck.top to me.hand
    if Dud in me.hand: score me: -1
    me chooses side in 1..2
action plan:
    me chooses side in 1..2
    score me: side
phase playing:
    move all cards to deck
    shuffle deck
    turns until turns_played == 2: choose gamble, dig, plan
winner: highest me.score
"""


def rehearsal(game):
    phrasebook = phrasebook_for(game.rules).seated(game.players, game.options)
    return Rehearsal(phrasebook, Scene(phrasebook, game.view(game.seat)), game, game.seat)


def preview(game, text):
    move = game.parse(text).id
    return rehearsal(game).reply([], [move])["previews"][str(move)]


def test_the_landing_square_and_the_capture_are_marked():
    game = croupier.loads(RACE).new_game()
    shown = preview(game, str(game.moves()[0]))
    assert (shown["lands"], shown["hits"]) == (["zone:track[5]"], ["zone:track[5]"])


def test_a_piece_that_is_a_variable_is_captured_too():
    shown = preview(croupier.loads(LEAP).new_game(), "leap a1 c1")
    assert (shown["lands"], shown["hits"]) == (["zone:square[c1]"], ["zone:square[b1]"])


def test_a_whole_column_stands_for_the_move_that_names_it():
    shown = preview(croupier.loads(DROP).new_game(), "drop 3")
    assert shown["handles"] == [f"zone:grid[{row}, 3]" for row in (1, 2, 3)]
    assert shown["lands"] == ["zone:grid[3, 3]"]


def test_what_is_only_very_likely_is_not_shown_and_cannot_be_backed_out_of():
    game = croupier.loads(LUCK).new_game(seed=1)
    gamble, dig, plan = (preview(game, it) for it in ("gamble", "dig", "plan"))
    assert (gamble["lines"], dig["lines"]) == ([], ["Takes an unseen card from the deck"])
    assert dig["handles"] == ["zone:deck"]
    assert [it["goes_on"] for it in (gamble, dig, plan)] == [False, False, True]
    for action in "gamble", "dig":
        assert rehearsal(game).reply([game.parse(action).id], None) == {"previews": {}}
    step = rehearsal(game).reply([game.parse("plan").id], None)
    assert [it["lines"] for it in step["previews"].values()] == [
        ["Player 0 scores 1"],
        ["Player 0 scores 2"],
    ]
    assert game.history == []


@pytest.mark.parametrize("path", [[], ["five"], ["five", "card Skip"]])
def test_two_games_that_look_alike_give_the_same_previews(kittens, path):
    rules, own = croupier.load("exploding_kittens"), "Skip Skip Favor Attack SeeTheFuture Nope"
    replies = []
    for seed, other, deck in (
        (1, "Defuse Nope", "Tacocat Shuffle ExplodingKitten"),
        (2, "Tacocat Shuffle", "ExplodingKitten Nope Defuse"),
    ):
        game = rules.from_position(kittens(own, other, deck=deck), seed=seed)
        ahead, ids = game.copy(), []
        for text in path:
            ids.append(ahead.parse(text).id)
            ahead.play(text)
        wanted = [move.id for move in ahead.moves()]
        replies.append([rehearsal(game).reply(ids, each) for each in (None, wanted)])
        assert len(replies[-1][1]["previews"]) == len(wanted)
    assert replies[0] == replies[1]


def test_the_steps_that_still_fit_stand_when_a_later_one_does_not():
    game = croupier.loads(LUCK).new_game(seed=1)
    plan, after = game.parse("plan"), game.copy()
    after.play(plan)
    side = after.parse("side 2")
    assert steps_made(game, plan, [side.id, plan.id]) == [plan, side]
    assert steps_made(game, plan, [plan.id, side.id]) == [plan]
