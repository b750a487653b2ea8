"""What `winner` compares, where that is not the score: as the game goes on, and at its end."""

import pytest

import croupier
from croupier.interpreter.presentation.board import standings
from croupier.interpreter.presentation.faces import faces_of
from croupier.interpreter.presentation.lines import plain
from croupier.interpreter.presentation.phrasebook import phrasebook_for
from croupier.interpreter.presentation.totals import view_with_totals
from croupier.interpreter.web.results import result_json

RULES = """game "Hoard"
players 2
card Gem: 9 copies, points 2, cost 0
each player:
    zone shelf: seen by all
    zone hand: seen by me
    zone deck: seen by nobody
    var coins = 3, seen by me
    var tips = 1, seen by me if me.coins > 9
define worth(z: zone) = sum(c.points for c in z)
action take(n in 1..2):
    move n cards from box to me.shelf
    move n cards from box to me.hand
phase playing:
    turns until turns_played == 2: choose take
winner: """


def played(winner, *moves):
    game = croupier.loads(RULES + winner).new_game(seed=1)
    for move in moves:
        game.play(move)
    return phrasebook_for(game.rules).seated(game.players), game


@pytest.mark.parametrize(
    ("figure", "own", "rivals"),
    [
        ("worth(me.shelf)", ["worth: 4"], ["worth: 4"]),
        ("count(me.hand)", ["hand: 2"], ["hand: 2"]),
        ("sum(c.points for c in me.shelf + me.hand)", ["points: 8"], []),
        ("me.coins + 1", ["total: 4"], []),
        ("worth(me.hand) + worth(me.deck)", [], []),
        ("worth(next(me).hand)", [], []),
        ("me.tips + 1", [], []),
        ("count(c for c in cards where c.zone.owner == me)", [], []),
        ("me.score", [], []),
    ],
)
def test_a_running_total_is_for_those_who_could_work_it_out(figure, own, rivals):
    phrasebook, game = played(f"highest {figure}", "take 2")
    views = (view_with_totals(phrasebook, game, seat) for seat in (0, 1, None))
    assert [[*map(str, it.players[0].notes)] for it in views] == [own, rivals, rivals]


def test_a_total_that_has_no_value_yet_is_left_out():
    phrasebook, game = played("highest max(c.points for c in me.shelf)", "take 2")
    assert [len(it.notes) for it in view_with_totals(phrasebook, game, 0).players] == [1, 0]


@pytest.mark.parametrize(
    ("winner", "rows"),
    [
        ("highest worth(me.hand), then highest me.coins", ["worth: 4", "worth: 2"]),
        ("highest me.coins, then lowest count(me.hand)", [f"coins: 3 · hand: {n}" for n in (1, 2)]),
    ],
)
def test_the_result_has_the_totals_that_decided_it(winner, rows):
    phrasebook, game = played(winner, "take 1", "take 2")
    assert [plain(it.content) for it in standings(phrasebook, game)] == rows


def test_the_browser_gets_them_too():
    result = result_json(*played("highest worth(me.hand)", "take 1", "take 2"), None)
    assert (result["totals"], [it["totals"] for it in result["rows"]]) == (["worth"], [[4], [2]])


def test_a_nought_that_is_written_is_on_the_face():
    assert "cost 0" in faces_of(played("true")[0])["Gem"].traits


def test_a_game_for_one_says_so():
    with pytest.raises(croupier.UsageError, match="Hoard is for 1 player, not 2"):
        croupier.loads(RULES.replace("players 2", "players 1") + "true").new_game(2)
