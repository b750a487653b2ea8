"""The one layout, and the `fmt` command."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import croupier
from croupier.cli import app
from croupier.dsl import formatter
from croupier.dsl.parser.lexer import lines
from croupier.dsl.source import Source

ROOT = Path(__file__).parents[2]
BUNDLED = sorted(
    path
    for folder in ("rulesets", "interpreter")
    for path in (ROOT / folder).rglob("*")
    if path.suffix in (".rules", ".scenarios")
)


def laid_out(text):
    return formatter.formatted(Source("test", text))


def fmt(*arguments):
    return CliRunner().invoke(app, ["fmt", *map(str, arguments)])


def test_every_bundled_file_has_the_layout():
    assert ROOT / "rulesets" / "llama.scenarios" in BUNDLED
    done = fmt("--check", *BUNDLED)
    assert (done.output, done.exit_code) == ("", 0)


CASES = {
    "operators": (
        "define x=-a*( b- -1 )%2>=f (1,2) [0]",
        "define x = -a * (b - -1) % 2 >= f(1, 2)[0]",
    ),
    "a keyword is no call": ("define x=not(a)in[1 .. 3]", "define x = not (a) in [1..3]"),
    "a call named as a keyword": ("effect e:do move (a . b)", "effect e: do move(a.b)"),
    "attributes": (
        'card A"a  b":2  copies,n -1,m(1+2)',
        'card A "a  b": 2 copies, n -1, m (1 + 2)',
    ),
    "options": ("option n:- 1 .. 5=- 1", "option n: -1..5 = -1"),
    "indices": ("zone z [ 1..2 ,player ] :seen by all", "zone z[1..2, player]: seen by all"),
    "indentation": (
        "phase p:\n\tif a:\n\t  stop\n\tstop",
        "phase p:\n    if a:\n        stop\n    stop",
    ),
    "blank lines": (
        "\n\nphase p:\n\n stop  \n \n\n stop\n\n\n\n\nwinner: true\n\n",
        "phase p:\n    stop\n\n    stop\n\n\nwinner: true",
    ),
    "a line that goes on": (
        'action e:\n require a\n\n  # why\n           else "no"\n\n stop',
        'action e:\n    require a\n        # why\n        else "no"\n\n    stop',
    ),
    "a heading that goes on": (
        "action a(x in y,\n z in y):\n stop",
        "action a(x in y,\n        z in y):\n    stop",
    ),
    "brackets": (
        "define x = [\n 1,\n f(\n 2\n )\n  ]",
        "define x = [\n    1,\n    f(\n        2\n    )\n]",
    ),
    "a value on its own lines": ("define x =\n a\n or b", "define x =\n    a\n        or b"),
    "lone comments": (
        "  # a\nphase p:\n# b\n stop\n # c\n# d\nphase q:\n stop\n # e",
        "# a\nphase p:\n    # b\n    stop\n    # c\n# d\nphase q:\n    stop\n    # e",
    ),
    "trailing comments": (
        "var a = 1 # x \nvar 猫猫 = 1#y\nvar b = 1\nvar c = 1        # z",
        "var a = 1       # x\nvar 猫猫 = 1    #y\nvar b = 1\nvar c = 1    # z",
    ),
    "comments too far apart to align": (
        "var a = 1 # x\nvar a_very_much_longer_name = 1 # y",
        "var a = 1    # x\nvar a_very_much_longer_name = 1    # y",
    ),
    "scenarios": (
        'scenario"s":\n given player 0’s hand:A * 2  "b c" ,D\n player 0 :take  #2 (1,2)# c'
        '\n expect player 0 cannot:a*b,c  because"x"\n expect n==2*3',
        'scenario "s":\n    given player 0\'s hand: A*2 "b c", D'
        "\n    player 0: take #2 (1,2)    # c"
        '\n    expect player 0 cannot: a*b,c because "x"\n    expect n == 2 * 3',
    ),
}


@pytest.mark.parametrize(("before", "after"), CASES.values(), ids=CASES)
def test_layout(before, after):
    assert laid_out(before) == after + "\n"
    assert laid_out(after + "\n") == after + "\n"


def test_an_empty_file_stays_empty():
    assert laid_out(" \n\n") == ""


PIECES = [
    piece.strip("\n") + "\n"
    for path in BUNDLED
    for piece in re.split(r"\n\n(?=\S)", path.read_text("utf-8"))
]


def respaced(text, random):
    """The same rules, with other indentation and other gaps."""
    source = Source("test", text)
    rows = list(source.lines)
    for line in lines(source):
        for token in reversed(line.tokens):
            row, at = token.span.line - 1, token.span.column - 1
            if rows[row][:at].strip() and rows[row][at - 1] == " ":
                rows[row] = rows[row][:at] + random.choice(["", "  ", "\t"]) + rows[row][at:]
    step = random.choice([" ", "  ", "\t", " " * 8])
    rows = [re.sub(r"^(    )*", lambda found: step * (len(found[0]) // 4), row) for row in rows]
    return "\n".join(row + random.choice(["", " "]) for row in rows)


@settings(max_examples=100)
@given(st.sampled_from(PIECES), st.randoms(use_true_random=True))
def test_spacing_makes_no_difference(piece, random):
    assert laid_out(respaced(piece, random)) == piece


@settings(max_examples=150)
@given(st.sampled_from(PIECES), st.randoms(use_true_random=True))
def test_layout_is_idempotent_and_keeps_all_but_white_space(piece, random):
    rows = []
    for row in respaced(piece, random).split("\n"):
        if random.random() < 0.3 and not re.search('["#]', row):
            row = row.replace(", ", "," + "\n" + "\t" * 9, 1)
        rows.append(row + random.choice(["", "", " # x", "#" + "y" * 40]))
        rows += random.choices(["", "", "# a", "  # b", "\t\t# c"], k=random.randrange(4))
    text = "\n".join(rows)
    once = laid_out(text)
    assert laid_out(once) == once
    assert "".join(once.split()) == "".join(text.split())


def test_a_layout_that_changed_the_meaning_would_be_refused(monkeypatch):
    monkeypatch.setattr(formatter, "_page", lambda rows: "var a = 2\n")
    with pytest.raises(croupier.RulesError, match="would change what this file says"):
        laid_out("var a=1")


def test_the_command_rewrites_only_what_it_can_read(tmp_path):
    broken, missing, messy = (tmp_path / f"{name}.rules" for name in "abc")
    broken.write_bytes(b"var  a = (\n")
    messy.write_bytes("\ufeffvar é=1\r\n".encode())
    done = fmt(broken, missing, messy)
    assert done.exit_code == 1
    assert f"{broken}:1:10: error[unclosed-bracket]" in done.output
    assert f"{missing}: cannot be read" in done.output
    assert broken.read_bytes() == b"var  a = (\n"
    assert messy.read_text("utf-8") == "var é = 1\n"
    assert sorted(tmp_path.iterdir()) == [broken, messy]


@pytest.mark.parametrize(
    ("text", "line"), [(b"var a = 1\nvar b=2\n", 2), (b"var a = 1", 1), (b"var a = 1\r\n", None)]
)
def test_check_names_the_first_line_that_would_change(tmp_path, text, line):
    (path := tmp_path / "a.rules").write_bytes(text)
    done = fmt("--check", path)
    said = f"{path}:{line}: `croupier fmt` would change this file\n" if line else ""
    assert (done.output, done.exit_code, path.read_bytes()) == (said, int(bool(line)), text)


def test_a_file_is_not_made_too_large_to_load(tmp_path):
    text = "var a=1\n#" + "x" * 249_990 + "\n"
    (path := tmp_path / "a.rules").write_text(text)
    assert "past the limit of 250,000 bytes" in fmt(path).output
    assert path.read_text() == text
