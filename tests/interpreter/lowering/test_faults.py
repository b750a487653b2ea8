"""A rule that fails in play names its line and cause, and leaves the game as it was."""

import pytest

import croupier

GAME = """game "T"
players 2
card A: 3 copies
card Bomb
zone deck: ordered, seen by all
zone small: seen by all, holds 1, never Bomb
zone row[1..2]: seen by all
var n = 0
var digit: 0..9
var xs: list of number max 1
var who: player = none
always "n stays small": n != 77
phase playing:
    turns: choose go
winner: highest me.score
action never_legal:
    require false
effect outer: do inner
effect inner:
    n = 1 / n
action go:
    {}
"""
LINE = GAME.count("\n")


def fault_of(statement):
    game = croupier.loads(GAME.replace("{}", statement), name="t.rules").new_game(seed=0)
    before = game.view(0)
    with pytest.raises(croupier.RuleFault) as raised:
        game.play("go")
    assert game.view(0) == before
    assert game.history == []
    return raised.value


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("move deck.top to small", "`deck` is empty"),
        ("move 2 cards from deck to small", "2 cards are needed, but `deck` has 0"),
        ("move 2 Bomb from box to deck", "2 such cards are needed, but `box` has 1"),
        ("move 1 Bomb from deck to small", "1 such card is needed, but `deck` has 0"),
        ("move 2 A from box to small", "`small` is full"),
        ("move 1 Bomb from box to small", "Bomb may never lie in `small`"),
        ("move 1 A from box to deck at 1", "there is no depth 1"),
        ("move 1 A from box to row[n]", "0, which is not in 1..2"),
        ("digit = n + 10", "`digit` would be 10, which is not in 0..9"),
        ("xs = [1, 2]", "`xs` is full"),
        ("n = xs[0]", "there is no item 0"),
        ("n = first(xs)", "`first` of an empty list"),
        ("n = 5 % n", "divides by zero"),
        ("n = (n + 9223372036854775807) + 1", "too large"),
        ("n = (n + 4294967296) * 4294967296", "too large"),
        ("n = (n - 9223372036854775807 - 1) / (n - 1)", "too large"),
        ("score who: 1", "`none`"),
        ("choose never_legal", "player 0 has no legal move"),
        ("me chooses card in deck", "nothing to choose from"),
        ("cancel", "no action is pending"),
        ("while n == 0: digit = 1", "endless loop"),
    ],
)
def test_cause_and_line(statement, cause, few_steps):
    fault = fault_of(statement)
    assert cause in fault.message
    assert (fault.file, fault.line) == ("t.rules", LINE)


def test_an_always_rule_is_checked_between_turns():
    fault = fault_of("n = 77")
    assert "n stays small" in fault.message
    assert fault.line == 12


def test_the_call_chain_is_in_the_rules_own_terms():
    fault = fault_of("do outer")
    assert fault.line == 20
    assert [line.rpartition(": ")[2] for line in str(fault).splitlines()[-3:]] == [
        "do inner",
        "do outer",
        "choose go",
    ]


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("me chooses amount in 0..n", "unbounded-choice"),
        ("nothing\ncard C: n copies", "not-constant"),
        ("nothing\ncard C: -1 copies", "bad-value"),
        ('nothing\ncard C "a"', "bad-value"),
    ],
)
def test_errors_that_need_the_actual_numbers(statement, code):
    with pytest.raises(croupier.RulesError) as raised:
        croupier.loads(GAME.replace("{}", statement))
    assert [each.code for each in raised.value.diagnostics] == [code]
