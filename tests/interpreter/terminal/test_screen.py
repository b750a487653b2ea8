"""Menus at different widths, and a terminal that goes away."""

import builtins
import signal
from pathlib import Path

import pytest

from croupier import resume

LONG = "Stone of the Very Long and Winding Road to the Far Hills"
RULES = f"""\
game "Wide"
players 2
card Stone "{LONG}"
action hop(die in 1..2, lane in 3..4): nothing
action lift(kind in kinds): nothing
action rest: nothing
phase playing:
    turns until turns_played == 9: choose {{}}
winner: highest me.score
"""


def test_only_a_last_argument_is_folded_into_a_range(croupier):
    Path("wide.rules").write_text(RULES.format("hop"))
    out = croupier("play wide.rules").out
    assert "a number from" not in out
    assert "4) hop 2 4" in out


@pytest.mark.parametrize("columns", [70, 140])
def test_help_does_not_wrap_an_entry_that_fits(croupier, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    Path("wide.rules").write_text(RULES.format("lift, rest"))
    Path("wide.en.toml").write_text('[help]\nlift = "Pick it up"\nrest = "Do nothing at all"\n')
    (screen,) = croupier("play wide.rules", terminal=True).screens
    gap = "  " if columns == 140 else "\n       "
    assert f"1) lift {LONG}{gap}Pick it up" in screen
    assert "Do nothing at all" in screen


@pytest.mark.parametrize(("ending", "code"), [("SIGHUP", 129), ("SIGTERM", 143)])
def test_a_signal_saves_the_game(croupier, tiny, monkeypatch, ending, code):
    read, number = input, getattr(signal, ending)

    def typing(prompt):
        return read(prompt) or signal.raise_signal(number)

    monkeypatch.setattr(builtins, "input", typing)
    before = signal.signal(number, signal.SIG_DFL)
    try:
        assert croupier("play tiny.rules --seats human,human", "take_one", "").code == code
        assert signal.getsignal(number) == signal.SIG_DFL
    finally:
        signal.signal(number, before)
    assert len(resume("tiny.save.json").history) == 1
