"""Each kind of step holds when it should and fails when it should, and typos are refused."""

import pytest

from croupier import RulesError, loads
from croupier.interpreter.scenarios import run_scenarios
from croupier.interpreter.scenarios.typos import load_with_scenarios

RULES = """\
game "Small"
players 2..3
option goal: 1..9 = 9
card Low: 3 copies
card High "Top card": 2 copies
card Block: 2 copies
zone deck: ordered, seen by nobody
zone pile: ordered, seen by all
var throws = 0
each turn:
    var moved = false
each player:
    zone hand: seen by me
action play(card in me.hand):
    require card == High else "{card} is too weak"
    cost: move card to pile
    score me: 1
action draw: move deck.top to me.hand
action poke(target in others): tell target "poked"
action throw:
    throws += 1
    roll die in 1..6
    score me: die
action block(card in me.hand where card == Block):
    cost: move card to pile
    cancel
window objection:
    before play
    ask players after me, until one reacts
    offer block
phase playing:
    turns until any(p.score >= goal for p in players):
        choose play, draw, poke, throw
winner: highest me.score
cards Step "s{n}" for n in goal..goal + 1
"""

GIVENS = ["given player 0's hand: Low High", "given player 1's hand: Block", "given deck: High Low"]


@pytest.fixture
def load(tmp_path):
    def load(lines):
        (tmp_path / "small.rules").write_text(RULES)
        body = "".join(f"    {line}\n" for line in lines)
        (tmp_path / "small.scenarios").write_text(f'scenario "it":\n{body}')
        return load_with_scenarios(tmp_path / "small.rules")

    return load


@pytest.fixture
def failure(load):
    def failure(lines):
        (outcome,) = run_scenarios(load(lines))
        return outcome.failure

    return failure


# The steps that lead up, a last one that holds, a last one that does not, and what is said of that.
STEPS = [
    ("", "player 0: play High", "player 0: play Low", "refused: Low is too weak"),
    ("", "player 0: draw", "player 1: draw", "player 1 is not asked here: player 0 is"),
    ("player 0: throw", "chance: 6", "chance: 7", "not an outcome of chance"),
    ("player 0: draw", "player 1: throw", "chance: 6", "nothing is rolled or picked"),
    ("", "expect count(deck) == 2", "expect true and count(deck) == 3", "`count(deck)` is 2"),
    ("", "expect deck: High Low", "expect deck: Low High", "it holds: Top card, Low"),
    ("", "expect player 0's hand: High Low", "expect player 0's hand: Low", "it holds"),
    ("", "expect pile: nothing", "expect pile: Low", "it holds: nothing"),
    ("", "expect player 0 sees deck: ? ?", "expect player 0 sees deck: High ?", "sees: ?, ?"),
    (
        "",
        "expect player 0 cannot see player 1's hand",
        "expect player 1 cannot see player 1's hand",
        "player 1 knows of Block",
    ),
    ("", "expect player 0 cannot see deck", "expect player 0 cannot see pile", "is empty"),
    ("player 0: play High", "expect player 1 is asked", "expect player 0 is asked", "player 1 is"),
    ("", "expect player 0 can: play High", "expect player 0 can: play Low", "too weak"),
    ("", "expect player 0 cannot: play Low", "expect player 0 cannot: draw", "`draw` is legal"),
    (
        "",
        'expect player 0 cannot: play Low because "too weak"',
        'expect player 0 cannot: play Low because "too late"',
        "another reason: Low is too weak",
    ),
    (
        "",
        "expect player 0 can only: play High, draw, poke player 1, throw",
        "expect player 0 can only: play High, draw, poke player 1",
        "legal too: throw",
    ),
    (
        "player 0: play High",
        "expect player 1 can only: block Block, pass",
        "expect player 1 can only: draw, poke player 0, throw",
        "`draw` is refused",
    ),
    (
        "player 0: poke player 1",
        'expect player 1 reads "poked"',
        'expect player 1 reads "pushed"',
        'cannot read "pushed"',
    ),
    (
        "player 0: poke player 1",
        'expect player 0 cannot read "poked"',
        'expect player 1 cannot read "poked"',
        'can read "poked"',
    ),
    ("player 0: draw", "expect turn == player 1", "expect winners: player 0", "is not over"),
    (
        "given option goal = 1; player 0: play High",
        "expect winners: player 0",
        "expect winners: player 0, player 1",
        "the winners are player 0",
    ),
]


@pytest.mark.parametrize(("before", "true", "false", "said"), STEPS, ids=[s[2] for s in STEPS])
def test_a_step_fails_only_when_it_should(failure, before, true, false, said):
    lines = [*GIVENS, *filter(None, before.split("; "))]
    assert failure([*lines, true]) is None
    heading, *rest, last = failure([*lines, false]).splitlines()
    assert f"small.scenarios:{len(lines) + 2}:" in heading
    assert said in heading
    assert any(line.endswith(false) for line in rest)
    assert {"  deck: Top card, Low", "  deck: Low"} & set(rest)
    assert "  player 1's hand: Block" in rest
    assert last.startswith(("  legal moves of", "  chance is to decide", "  the game is over"))


def test_a_failure_shows_the_state_the_window_and_the_legal_moves(failure):
    lines = ["given throws = 4", "given player 1's score = 2", "player 0: play High"]
    assert failure([*GIVENS, *lines, "expect player 0 is asked"]).splitlines()[4:] == [
        "  phase playing, turn of player 0",
        "  deck: Top card, Low",
        "  pile: Top card",
        "  player 0's hand: Low",
        "  player 1's hand: Block",
        "  throws: 4",
        "  moved: false",
        "  score: 0 | 2",
        "  window objection is open, about player 0: move play card=Top card",
        "  legal moves of player 1: pass, block Block",
    ]


def test_a_failure_shows_only_the_unusual_values_of_a_large_variable():
    more = """\
board cell: grid 10 by 10
var owner[cell]: player
var marks[1..3, 1..3] = 0
var heights[1..40] = 0
var numbered[n in 1..40] = n
scenario "it":
    given [a4, d1].owner = player 0
    given j7.owner = player 1
    given marks[2, 3] = 5
    expect false
"""
    (outcome,) = run_scenarios(loads(RULES + more))
    owner, marks, heights, numbered = outcome.failure.splitlines()[-5:-1]
    assert owner == "  owner: player 0 at d1, a4; player 1 at j7; elsewhere none"
    assert marks == "  marks: 5 at [2, 3]; elsewhere 0"
    assert heights == "  heights: everywhere 0"
    assert numbered.endswith("31 at 31; and 9 more; elsewhere 1")


def test_a_failure_lists_the_outcomes_of_a_roll_that_is_due(failure):
    report = failure(["player 0: throw", "expect player 0's score > 0"])
    assert report.endswith("chance is to decide: roll 1, roll 2, roll 3, roll 4, roll 5, roll 6")


def test_a_failed_reads_shows_what_the_seat_has_read(failure):
    report = failure(["player 0: poke player 1", 'expect player 1 reads "pushed"'])
    assert any("player 1 reads:" in line and "poked" in line for line in report.splitlines())


def test_can_only_makes_a_forced_pass_unless_it_is_listed(failure):
    lines = ["given player 0's hand: High", "player 0: play High"]
    assert failure([*lines, "expect player 1 can only: pass"]) is None
    assert failure([*lines, "expect player 1 can only: draw, poke player 0, throw"]) is None


def test_the_cards_are_those_of_the_scenarios_own_options(failure):
    assert failure(["given option goal = 1", "given deck: s2", "expect deck.top.n == 2"]) is None
    assert "there is no `s9`" in failure(
        ["given option goal = 1", "given deck: s9", "player 0: throw"]
    )


def test_a_fault_names_the_rule_and_the_step(failure):
    report = failure(["given deck: nothing", "player 0: draw"])
    assert "small.rules:18:" in report
    assert "small.scenarios:3:5: a rule failed here" in report


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["given deck: High*3", "player 0: draw"], "the game has only 2 of Top card"),
        (["given deck: Low", "given deck: High", "player 0: draw"], "a zone is given once"),
        (["given deck: Low"], "expects nothing"),
    ],
)
def test_a_scenario_that_cannot_test_anything_fails(failure, lines, said):
    assert said in failure(lines)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("given deck: Hihg", "`High`"),
        ("given deck: ?", "no card called `?`"),
        ("given option gaol = 1", "`goal`"),
        ("expect deck: Blok", "`Block`"),
        ("expect player 0 cannot see dekc", "`deck`"),
        ("player 0: drwa", "`draw`"),
        ("player 0: draw, throw", "a line of its own"),
        ("expect player 0 cannot: play Blok", "`Block`"),
        ("expect player 0 cannot: trow", "`throw`"),
        ("expect player 0 cannot: poke player 2", "seats are 0 to 1"),
        ("expect player 0 can only: draw, trow", "`throw`"),
    ],
)
def test_a_typo_is_refused_before_anything_runs(load, line, said):
    with pytest.raises(RulesError) as caught:
        load([line])
    (problem,) = caught.value.diagnostics
    assert problem.line == 2
    assert said in f"{problem.message} {problem.hint}"
