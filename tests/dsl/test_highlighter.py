"""The Pygments lexer, and colour in a terminal."""

import io
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygments.token import Comment, Error, Keyword, Name, Operator, String

from croupier.dsl.colour import coloured
from croupier.dsl.highlighter import RulesLexer
from croupier.dsl.parser.lines import read_file
from croupier.dsl.source import Source

ROOT = Path(__file__).parents[2]


def test_the_entry_point_gives_the_lexer_for_rules():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    [target] = project["entry-points"]["pygments.lexers"].values()
    assert "rules" in resolve_name(target).aliases


@pytest.mark.parametrize(
    ("line", "text", "kind"),
    [
        ("card Año: 2 copies", "card", Keyword.Declaration),
        ("card Año: 2 copies", "Año", Name.Class),
        ("    move card to deck", "card", Name),
        ("    if x: move card to deck", "move", Keyword),
        ("action move(x in y):", "move", Name.Function),
        ("    choose move, roll", "move, roll", Name.Function),
        ("    score = me.zone", "score", Name),
        ("    score = me.zone", "zone", Name.Attribute),
        ("    stopped = true", "stopped", Name),
        ('say "# {me} {{" # why', "{me}", String.Interpol),
        ('say "# {me} {{" # why', "# why", Comment.Single),
        ('say "unclosed\nstop', "stop", Keyword),
        ("    player 0: take #2 # why", "#2", String.Symbol),
    ],
)
def test_colours(line, text, kind):
    assert (kind, text) in RulesLexer().get_tokens(line)


@pytest.mark.parametrize("name", ["parchis.rules", "here_kitty_kitty.rules", "llama.scenarios"])
def test_whatever_the_parser_takes_for_a_keyword_stands_out(name):
    text = (ROOT / "rulesets" / name).read_text("utf-8")
    kinds = [kind for _, kind, piece in RulesLexer().get_tokens_unprocessed(text) for _ in piece]
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    branches, plain = [read_file(Source(name, text))[0]], set()
    for branch in branches:
        branches += branch.parts
        for token in branch.tokens():
            kind = kinds[min(starts[token.span.line - 1] + token.span.column - 1, len(text) - 1)]
            stands_out = kind in Keyword or kind in (Operator.Word, Name.Builtin)
            if token.kind == "word" and token.text in branch.keywords and not stands_out:
                plain.add((token.span.line, token.text))
    assert len(branches) > 100
    assert plain == set()


@given(st.lists(st.sampled_from([*'"\\{}#:,.\n \t’é1😀', "player 0", "expect ", "do ", "card "])))
def test_any_text_comes_through_whole(pieces):
    text = "".join(pieces) + "\n"
    tokens = list(RulesLexer(stripnl=False).get_tokens(text))
    assert "".join(piece for _, piece in tokens) == text
    assert Error not in dict(tokens)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("variable", "value", "in_colour"),
    [("TERM", "xterm", True), ("TERM", "dumb", False), ("NO_COLOR", "1", False)],
)
def test_only_the_source_line_is_coloured(monkeypatch, variable, value, in_colour):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv(variable, value)
    report = "a.rules:7:1: error[x]: if so\n  |\n7 |     if x: stop\n  |        ^"
    shown = coloured(report, Terminal())
    assert ["\x1b" in line for line in shown.split("\n")] == [False, False, in_colour, False]
    assert re.sub(r"\x1b\[[0-9;]*m", "", shown) == report


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_check_is_coloured_on_a_terminal_and_loads_no_pygments_in_a_pipe(tmp_path):
    (tmp_path / "a.rules").write_text("var a = (\n")
    command = [sys.executable, "-c", "from croupier.cli import main; main()", "check", "a.rules"]
    env = os.environ | {"TERM": "xterm", "NO_COLOR": "", "PYTHONPROFILEIMPORTTIME": "1"}
    piped = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True)
    assert b"1 | var a = (" in piped.stdout
    assert b"pygments" not in piped.stderr
    screen, terminal = os.openpty()
    subprocess.run(command, cwd=tmp_path, env=env, stdout=terminal, stderr=subprocess.DEVNULL)
    os.close(terminal)
    assert re.search(rb"1 \| \x1b\[\d+mvar", os.read(screen, 4096))
    os.close(screen)
