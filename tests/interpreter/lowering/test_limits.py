"""Rules that would never end, or are too big, stop at their own line. Big games still run."""

import pytest

import croupier
from croupier import RuleFault, RulesError
from croupier.interpreter.game.ruleset import traced
from croupier.interpreter.scenarios import run_scenarios

REST = """
game "Limits"
players 2
card Coin: 3 copies
var n = 0
action wait: nothing
phase last_one:
    turns: choose wait
winner: highest me.score
"""

BIG = """game "Big"
players 2..24
cards Number "{value}" for value in 1..1000
zone deck: ordered, seen by nobody
each player:
    zone hand: seen by me
action play(card in me.hand): move card to deck
winner: highest me.score
phase main:
    GATHER
    shuffle deck
    for p in players: move 1000 / count(seats) cards from deck to p.hand
    turns: choose play
"""


# The `while` goes round three times, and is not to blame.
COSTLY = """define slow(a: number) = sum(a % b for b in 1..3000)
phase p:
    while n < 3:
        n += min(1, sum(slow(a) for a in 1..100))
"""


def doubling(first, times):
    lines = [f"define d{n + 1} = d{n} + d{n}\n" for n in range(times)]
    return "".join([*lines, f"define d0 = {first}\n"])


@pytest.mark.parametrize(
    ("text", "lines", "message"),
    [
        ("phase p:\n    n = 1\n    while n > 0: n = 1", [3], "endless loop"),
        ("phase p: n = 1\nphase q: go to p", [1, 2], "endless loop"),
        ("phase p:\n    turns: n = 1", [2], "endless loop"),
        ("phase p:\n  for a in 1..9999:\n    for b in 1..9999: n = a", [3], "too costly"),
        (doubling("n", 26) + "phase p: n = d26", range(1, 29), "too costly"),
        (COSTLY, [1], "too costly"),
        ("phase p: let xs = [a for a in 1..4001]", [1], "more than 4,000 items"),
        ("phase p: do f\neffect f: do f", [2], "nested too deeply"),
        ("phase p: do f\neffect f: nothing\nafter f: do f", [3], "nested too deeply"),
        (
            "action two(a in 1..101, b in 1..100): nothing\nphase p:\n    turns: choose two",
            [1],
            "more than 10,000 moves",
        ),
    ],
    ids=lambda value: value[-24:] if isinstance(value, str) else "",
)
def test_play_that_runs_away(text, lines, message, few_steps):
    rules = croupier.loads(text + REST)
    with pytest.raises(RuleFault, match=message) as caught:
        rules.new_game()
    assert caught.value.line in lines


@pytest.mark.parametrize(
    ("text", "lines", "message"),
    [
        ("card Many: 1000000000 copies", [1], "1,000 cards"),
        ("cards Many for a in 1..1000, b in 1..1000", [1], "1,000 kinds"),
        ("cards Few for a in 1..1000, b in 1..1000 where a + b < 0", [1], "operations"),
        ("zone grid[1..100000, 1..100000]: seen by all", [1], "2,000 zones"),
        ("var grid[1..100000, 1..100000] = 0", [1], "500,000 numbers"),
        (doubling(0, 26) + "card Many: d26 copies", range(1, 29), "operations"),
        (doubling("n", 40) + "phase p: n = d40", range(1, 43), "nested more than 30"),
    ],
    ids=["cards", "kinds", "combinations", "zones", "state", "constant", "definitions"],
)
def test_rules_that_are_too_big(text, lines, message):
    with pytest.raises(RulesError, match=message) as caught:
        croupier.loads(text + REST)
    first = caught.value.diagnostics[0]
    assert (first.code, first.line in lines) == ("too-big", True)


@pytest.mark.parametrize(
    ("players", "gather"),
    [(24, "move all cards to deck"), (2, "move box to deck")],
)
def test_a_big_game_runs(players, gather):
    game = croupier.loads(BIG.replace("GATHER", gather)).new_game(players, seed=1)
    assert len(game.moves()) == 1000 // players
    game.play(game.moves()[0])
    assert game.rules.from_position(game.position()).moves() == game.moves()


def test_a_list_holds_the_points_of_a_large_board():
    points = "let points = [r * c for r in 1..60 for c in 1..60]"
    text = f"phase p:\n    {points}\n    as player 0: choose wait\n    n = sum(points)"
    game = croupier.loads(text + REST).new_game()
    game.play("wait")
    assert game.view(0).variables["n"] == (60 * 61 // 2) ** 2


def test_a_scenario_has_as_much_room_for_lists_as_an_action():
    rules = croupier.loads(
        "define big(a: number) = [b for b in 1..1000 where b < a]\n"
        "define size(xs: list of number, ys: list of number) = count(xs) + count(ys)\n"
        "phase p: n = 1" + REST + 'scenario "room": expect size(big(900), big(901)) == 1799'
    )
    assert [outcome.failure for outcome in run_scenarios(rules)] == [None]


def test_the_events_of_a_move_are_bounded(executor):
    with pytest.raises(RuleFault, match="too much happens") as caught:
        croupier.loads('phase p:\n    repeat 100000 times: say "x"' + REST).new_game()
    assert caught.value.line == 2


def test_the_record_of_a_game_is_bounded(monkeypatch):
    pytest.importorskip("llvmlite")
    monkeypatch.setenv("CROUPIER_EXECUTOR", "native")
    game = croupier.loads('after wait:\n    repeat 50000 times: say "x"' + REST).new_game()
    with pytest.raises(RuleFault, match="to keep a record"):
        for _ in range(100):
            game.play("wait")


def test_traced_rules_get_as_far_as_others():
    rules = traced(croupier.loads("phase p:\n    repeat 300000 times: n += 1" + REST))
    assert rules.new_game().view(0).variables["n"] == 300_000


@pytest.mark.parametrize("numbers", ["[2, 3, 5]", "[3, 2]", "[x for x in 1..3 where x > 3]"])
def test_a_list_with_gaps_is_no_index(numbers):
    with pytest.raises(RulesError, match="must count up one by one") as caught:
        croupier.loads(f"define numbers = {numbers}\nvar marks[numbers] = 0" + REST)
    assert caught.value.diagnostics[0].line == 2


def test_a_named_range_bounds_a_parameter():
    text = "define small = 1..3\ndefine f(x: small) = x\nphase p: n = f(n + 4)"
    with pytest.raises(RuleFault, match=r"`x` would be 4, which is not in 1\.\.3"):
        croupier.loads(text + REST).new_game()


QUEENS = """\
game "Queens"
players 2
board cell: grid 10 by 10
each cell:
    var owner: player
define free = [c for c in cell where c.owner == none]
REACH
action fly(from in cell where from.owner == me, to in cell, arrow in cell):
    require to in reach(from, from)
    require arrow in reach(to, from)
phase playing:
    for c in [a4, d1, g1, j4]: c.owner = player 0
    for c in [a7, d10, g10, j7]: c.owner = player 1
    turns: choose fly
winner: highest me.score
"""
WAYS = "north north_east east south_east south south_west west north_west"


@pytest.mark.soak
@pytest.mark.parametrize(
    "reach",
    [
        " + ".join(f"ray(c, {way}, free + [left])" for way in WAYS.split()),
        "[x for way in directions, x in ray(c, way, free + [left])]",
    ],
)
def test_asking_for_a_cell_of_joined_rays_builds_no_list(reach):
    text = QUEENS.replace("REACH", f"define reach(c: cell, left: cell) = {reach}")
    assert len(croupier.loads(text).new_game().moves()) == 2176  # the first moves of Amazons


@pytest.mark.parametrize(
    "demand",
    [
        "to in leaps(from)",
        "not to not in leaps(from)",
        "to.row == 1 + crowd(from) and to.column == 1",
    ],
)
def test_what_depends_on_earlier_parameters_alone_is_worked_out_once(demand, few_steps):
    rules = croupier.loads(f"""game "Leaps"
players 1
board cell: grid 19 by 19
each cell:
    var stone = false
define crowd(c: cell) = count(x for x in cell where x.stone and x.column <= c.column)
define leaps(c: cell) = [step(a1, way, crowd(c)) for way in [south, north]]
action leap(from in cell where from.stone, to in cell):
    require {demand}
phase p:
    for c in [a1, e1, i1]: c.stone = true
    turns: choose leap
winner: true
""")
    assert [*map(str, rules.new_game().moves())] == ["leap a1 a2", "leap e1 a3", "leap i1 a4"]
