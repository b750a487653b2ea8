"""The games of boards and dice beside OpenSpiel: one random line of play, made in both at once."""

import random
from collections import Counter

import pytest

from ..sweeps import sizes
from .test_classics_lockstep import load, play_in_lockstep, pyspiel

SHARES = sizes(0.01, 1)


def starts(name, options, parameters, games):
    rules, reference = load(name), pyspiel.load_game(name, parameters)
    for seed in range(max(1, round(games))):
        game = rules.new_game(2, options=options, seed=seed, chance="ask")
        yield game, reference.new_initial_state(), random.Random(seed)


def row_and_column(cell):
    return int(cell[1:]) - 1, ord(cell[0]) - ord("a")


# Each of these gives OpenSpiel's number for a move or an outcome of chance.


def connect_four(game, move):
    return move.args[0] - 1


def hexagon(game, move):
    size = game.options["size"]
    row, column = row_and_column(move.args[0]) if move.action == "place" else (size, 0)
    return row * size + column


def checkers(game, move):
    (row, column), (to_row, to_column) = map(row_and_column, move.args)
    ways = [(True, False), (True, True), (False, True), (False, False)]
    way = ways.index((to_row > row, to_column > column))
    return (((7 - row) * 8 + column) * 4 + way) * 2 + (move.action == "jump")


def liars_dice(game, move):
    if game.seat is None:
        return move.args[0] - 1
    amount, face = move.args or (2 * game.options["dice"] + 1, 1)
    return 6 * (amount - 1) + face - 1


@pytest.mark.parametrize(
    ("name", "number", "options", "parameters", "games"),
    [
        ("connect_four", connect_four, {}, {}, 1000),
        ("hex", hexagon, {}, {}, 200),
        ("hex", hexagon, {"size": 3, "swap_rule": True}, {"board_size": 3, "swap": True}, 2000),
        ("checkers", checkers, {}, {}, 500),
        ("liars_dice", liars_dice, {}, {}, 3000),
    ],
)
@pytest.mark.parametrize("share", SHARES)
def test_seats_moves_odds_and_returns_agree(name, number, options, parameters, games, share):
    for game, state, rng in starts(name, options, parameters, games * share):
        play_in_lockstep(game, state, number, rng)


@pytest.mark.parametrize("share", SHARES)
def test_with_more_dice_the_loser_of_openspiels_one_round_loses_a_die(share):
    for game, state, rng in starts("liars_dice", {"dice": 3}, {"numdice": 3}, 2000 * share):
        while not state.is_terminal():
            assert game.seat == (None if state.is_chance_node() else state.current_player())
            moves = game.moves() or [outcome for outcome, _ in game.chances()]
            offered = {liars_dice(game, move): move for move in moves}
            assert sorted(offered) == state.legal_actions()
            action = rng.choice(state.legal_actions())
            game.play(offered[action])
            state.apply_action(action)
        left = [player.variables["left"] for player in game.view(None).players]
        assert left == [2 if payoff < 0 else 3 for payoff in state.returns()]


# In backgammon, one action of OpenSpiel's moves two checkers and one outcome throws two dice. So
# it is the positions that are compared, to which those can lead.


def our_position(game):
    zones = game.view(None).zones
    names = [[card.name for card in zones[f"point[{24 - n}]"].cards] for n in range(24)]
    bars = [len(player.zones["bar"].cards) for player in game.view(None).players]
    return (*(it.count(side) for side in ("White", "Black") for it in names), *bars)


def their_position(state):
    bar = 100
    points = (state.board(seat, n) for seat in (0, 1) for n in range(24))
    return (*points, state.board(0, bar), state.board(1, bar))


def after(game, move):
    game = game.copy()
    game.play(move)
    return game


def two_moves_on(game, moves=2):
    """Every game that up to two moves of this turn lead to."""
    if not moves or game.seat is None:
        return [game]
    return [end for move in game.moves() for end in two_moves_on(after(game, move), moves - 1)]


def throw(game, state, rng):
    """Throws the same two dice in both, whose odds must agree."""
    opening, odds, actions = not state.history(), Counter(), {}
    for action, chance in state.chance_outcomes():
        faces = tuple(map(int, state.action_to_string(action)[-3:-1]))
        if opening:
            faces = tuple(sorted(faces, reverse="X starts" in state.action_to_string(action)))
        odds[faces] += chance
        actions[faces] = action
    assert odds == pytest.approx(dict.fromkeys(odds, 1 / (30 if opening else 36)))
    while True:
        faces = rng.randint(1, 6), rng.randint(1, 6)
        for face in faces:
            chances = {outcome.args[0]: (outcome, chance) for outcome, chance in game.chances()}
            assert [chances[n][1] for n in sorted(chances)] == pytest.approx([1 / 6] * 6)
            game.play(chances[face][0])
        if faces in actions:
            return state.apply_action(actions[faces])


@pytest.mark.parametrize(
    ("options", "parameters", "games"),
    [
        pytest.param({}, {}, 40, marks=pytest.mark.soak),
        ({"gammons": True}, {"scoring_type": "full_scoring"}, 60),
        ({"horizon": 3}, {"max_player_turns": 3}, 100),
    ],
)
@pytest.mark.parametrize("share", SHARES)
def test_backgammon_agrees_on_where_each_throw_can_lead(options, parameters, games, share):
    for game, state, rng in starts("backgammon", options, parameters, games * share):
        while not state.is_terminal():
            assert not game.over
            if state.is_chance_node():
                assert game.seat is None
                throw(game, state, rng)
                continue
            # A player with no move is not asked here, and passes in OpenSpiel.
            assert game.seat in (state.current_player(), None)
            ours = {our_position(end): end for end in two_moves_on(game)}
            theirs = {their_position(state.child(it)): it for it in state.legal_actions()}
            assert ours.keys() == theirs.keys()
            position = rng.choice(sorted(ours))
            game = ours[position]
            state.apply_action(theirs[position])
        # At the horizon OpenSpiel stops half way through a double.
        game = two_moves_on(game)[0] if "horizon" in options else game
        assert game.over
        assert list(game.result.payoffs) == state.returns()
