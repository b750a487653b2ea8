"""A fault has one message, line and call chain, in single moves and playouts, on each executor."""

import pytest

import croupier
from croupier.interpreter import lowering
from croupier.interpreter.game.ruleset import book_of

from ..lowering import test_faults, test_limits


def cases_of(test):
    (mark,) = test.pytestmark
    return mark.args[1]


def fault_in(act):
    with pytest.raises(croupier.RuleFault) as raised:
        act()
    return raised.value


STATEMENTS = [
    *(
        (statement, cause, test_faults.LINE)
        for statement, cause in cases_of(test_faults.test_cause_and_line)
    ),
    ("n = 77", "n stays small", 12),
    ("do outer", "divides by zero", 20),
]


@pytest.mark.parametrize(("statement", "cause", "line"), STATEMENTS)
def test_a_failing_statement(statement, cause, line, on_both, few_steps):
    text = test_faults.GAME.replace("{}", statement)
    faults = [
        fault_in(act)
        for rules in on_both(lambda: croupier.loads(text))
        for act in (
            lambda rules=rules: rules.new_game(seed=0).play("go"),
            lambda rules=rules: book_of(rules).usual.playouts(0, range(5)),
        )
    ]
    assert len(set(map(str, faults))) == 1
    assert cause in faults[0].message
    assert faults[0].line == line


@pytest.mark.soak
@pytest.mark.parametrize(
    ("text", "lines", "message"),
    cases_of(test_limits.test_play_that_runs_away),
    ids=lambda value: value[-24:] if isinstance(value, str) else "",
)
def test_play_that_runs_away(text, lines, message, on_both):
    python, native = on_both(lambda: croupier.loads(text + test_limits.REST))
    expected = fault_in(python.new_game)
    assert message in expected.message
    assert expected.line in lines
    # A native playout that gives up is played again by native single moves, so this tries both.
    assert str(fault_in(lambda: book_of(native).usual.playouts(0, range(5)))) == str(expected)


RISKY = """game "T"
players 2
var n = 0
action go(risk in 0..19): n = 1 / risk
phase playing:
    turns:
        choose go
        end game
winner: highest me.score
"""


def test_playouts_stop_at_the_same_game(on_both):
    def fails(engine, games):
        try:
            engine.playouts(3, games)
        except croupier.RuleFault:
            return True
        return False

    python, native = on_both(lambda: book_of(croupier.loads(RISKY)).usual)
    failing = [n for n in range(200) if fails(python, range(n, n + 1))]
    assert 2 <= len(failing) <= 25
    assert [n for n in range(200) if fails(native, range(n, n + 1))] == failing
    assert not fails(native, range(failing[0]))
    assert fails(native, range(failing[0] + 1))


COUNTING = """game "T"
players 2
var n = 0
action wait:
    n += 1
    if n == {}: end game
phase playing:
    turns: choose wait
winner: highest me.score
"""


def test_a_playout_has_a_limit_of_moves(executor, monkeypatch):
    limit = 100_000
    if executor == "python":
        monkeypatch.setattr(lowering, "MOVE_LIMIT", limit := 500)
    longest = book_of(croupier.loads(COUNTING.format(limit))).usual
    assert list(longest.playouts(0, range(1)).decisions) == [limit]
    endless = book_of(croupier.loads(COUNTING.format(limit + 1))).usual
    fault = fault_in(lambda: endless.playouts(0, range(1)))
    assert "still going on" in fault.message
    assert fault.line == 8


UNLISTED = """game "T"
players 2
var n = 0
action wide(a in 1..2, b in 1..2, c in 1..2, d in {}):
    require false
    n = a + b + c + d
action stop: end game
phase playing:
    turns: choose wide, stop
winner: highest me.score
"""


@pytest.mark.parametrize("values", ["1..2", "2..2"])
def test_an_action_that_is_never_listed_may_be_the_widest(values, executor):
    engine = book_of(croupier.loads(UNLISTED.format(values))).usual
    assert list(engine.playouts(0, range(3)).decisions) == [1, 1, 1]
