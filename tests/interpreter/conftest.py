import io
import json
import re
import sys
from types import SimpleNamespace

import pytest

from croupier.cli import main


class Keyboard(io.StringIO):
    """Typed lines, of which `^C` interrupts."""

    terminal = False

    def isatty(self):
        return self.terminal

    def readline(self, size=-1):
        line = super().readline(size)
        if line.strip() == "^C":
            raise KeyboardInterrupt
        return line


class Display(io.StringIO):
    terminal = False

    def isatty(self):
        return self.terminal


@pytest.fixture
def croupier(monkeypatch, tmp_path):
    """Runs a command line in an empty folder. `screens` are what was shown between wipes."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def run(arguments, *typed, terminal=False):
        keyboard, out, err = Keyboard("".join(f"{line}\n" for line in typed)), Display(), Display()
        keyboard.terminal = out.terminal = terminal
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:
            patch.setattr(sys, "argv", ["croupier", *arguments.split()])
            for name, stream in {"stdin": keyboard, "stdout": out, "stderr": err}.items():
                patch.setattr(sys, name, stream)
            main()
        colourless = re.sub(r"\x1b\[[\d;]*m", "", out.getvalue())
        return SimpleNamespace(
            code=ended.value.code,
            out=out.getvalue(),
            err=err.getvalue(),
            screens=colourless.split("\x1b[H\x1b[2J\x1b[3J"),
        )

    return run


@pytest.fixture
def position(tmp_path):
    """Writes `start.json`. Hands are by name, and a name that starts with `Bot` is a bot's."""

    def write(hands, scores=None, **zones):
        players = [
            {"name": name, "hand": hand, "is_human": not name.startswith("Bot")}
            | {"score": (scores or {}).get(name, 0)}
            for name, hand in hands.items()
        ]
        data = {**zones, "current_player_index": 0, "players": players}
        (tmp_path / "start.json").write_text(json.dumps(data), encoding="utf-8")

    return write


@pytest.fixture
def tiny(tmp_path):
    """Writes `tiny.rules`, a game with no translation."""
    (tmp_path / "tiny.rules").write_text(
        """\
game "Tiny"
players 2

card Gem "Bright Gem": 4 copies
zone deck "stock": ordered, seen by nobody
zone heap: ordered, seen by all
each player:
    zone hand: seen by me

action lay(card in me.hand):
    require turns_played != 1 else "{card} must wait"
    move card to heap
    score me "gems": 2

action take_one:
    require not empty(deck)
    move deck.top to me.hand

action save: nothing

phase dealing:
    move all cards to deck
    shuffle deck
    for p in players: move 1 card from deck to p.hand

phase playing:
    turns until count(heap) == 2:
        choose lay, take_one, save

winner: highest me.score
"""
    )
    return tmp_path / "tiny.rules"
