"""Who is told of a `show`."""

import pytest

import croupier

RULES = """game "Night"
players 4
card Spy: 2 copies
card Loyal: 2 copies
zone roles: seen by nobody
each player:
    zone role: seen by me
define is_spy(p: player) = Spy in p.role
define spies = [p for p in players where is_spy(p)]
effect meet(one: player, other: player): show one.role to other
phase night:
    move all cards to roles
    for p in players: move 1 card from roles to p.role
    NIGHT
phase day:
    turns until turns_played == 4: me chooses vote in others
winner: is_spy(me)
"""
MEETINGS = [
    "for p in spies: show p.role to spies",
    "for p in spies:\n        for q in spies: show p.role to q",
    "for p in players where Spy in p.role:\n        for q in spies: do meet(p, q)",
    "for p in players:\n        if is_spy(p):\n            for q in spies: show q.role to p",
    "for p in spies:\n        as p:\n            for q in spies: show q.role to me",
    "let team = spies\n    for p in team: show p.role to team",
]


def night(lines):
    return croupier.loads(RULES.replace("NIGHT", lines)).new_game(seed=1)


def spies(game):
    roles = (game.view(seat).players[seat].zones["role"].cards[0] for seat in range(4))
    return tuple(seat for seat, role in enumerate(roles) if role.name == "Spy")


def told(game):
    return tuple(s for s in (0, 1, 2, 3, None) if any(e.kind == "shown" for e in game.events(s)))


@pytest.mark.parametrize("lines", MEETINGS)
def test_spies_meet_unnoticed(lines):
    game = night(lines)
    team = spies(game)
    assert told(game) == team
    loyal = next(seat for seat in range(4) if seat not in team)
    assert len({spies(game.sample(loyal, seed=seed)) for seed in range(30)}) == 3
    assert {spies(game.sample(team[0], seed=seed)) for seed in range(5)} == {team}


def test_nobody_learns_whom_a_seer_has_secretly_chosen():
    game = night("player 0 secretly chooses p in players: show p.role to player 0")
    game.play(game.moves()[2])
    assert told(game) == (0,)


def test_nobody_learns_whom_a_known_player_is_shown():
    assert told(night("for p in players where is_spy(p): show p.role to player 0")) == (0,)


def test_all_are_told_who_sees_whose_cards_when_neither_is_a_secret():
    assert told(night("do meet(player 1, player 0)")) == (0, 1, 2, 3, None)


def test_all_are_told_that_a_player_has_chosen_a_card_to_show():
    asking = "player 1 secretly chooses card in (player 1).role"
    game = night(f"{asking}: show card to player 0")
    game.play(game.moves()[0])
    assert told(game) == (0, 1, 2, 3, None)


@pytest.mark.parametrize("test", ["Spy in p.role + roles", "any(c == Spy for c in roles + p.role)"])
def test_a_secret_is_followed_through_joined_lists(test):
    game = night(f"for p in players where {test}: show p.role to p")
    assert told(game) == spies(game)
