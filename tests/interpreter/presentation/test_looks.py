import json
import re
from itertools import pairwise
from pathlib import Path

import pytest

import croupier as library
from croupier.interpreter.presentation.look_file import read_look

MANUAL = (Path(library.__file__).parent / "docs/writing/looks.md").read_text(encoding="utf-8")
RULES, LOOK = re.findall(r"```(?:rules|toml)\n(.*?)```", MANUAL, re.DOTALL)[:2]
HUMANS = "--seats Ana:human,Ben:human --seed 1"
GRID = """\
game "Grid"
players 2
option size: 2, 3
card Stone: 3 copies
zone pit[1..9]: seen by all
var grid[1..2, 1..size]: player = none
var code[1..2]: 1..9 = 7, seen by nobody
action claim(row in 1..2, column in 1..size): grid[row, column] = me
phase playing:
    move 2 cards from box to pit[4]
    move 1 card from box to pit[9]
    turns until turns_played == 3:
        choose claim
winner: highest me.score
"""


@pytest.fixture
def game(tmp_path):
    def write(look=LOOK, rules=RULES, name="game"):
        (tmp_path / f"{name}.rules").write_text(rules, encoding="utf-8")
        if look is not None:
            (tmp_path / f"{name}.look.toml").write_bytes(look.encode())

    return write


def last_table(text):
    return text.rpartition("\n── ")[2].splitlines()[1:]


def test_the_manuals_example_checks_and_is_drawn(croupier, game):
    game()
    assert croupier("check game.rules").out == "game.rules: ok\n"
    played = croupier(f"play game.rules {HUMANS}")
    die = re.search(r"Ana rolls (\d)", played.out)[1]
    assert [row.split() for row in last_table(played.out)[:3]] == [
        [">", "Ana", "·", "den", "H", "1", "2", "3", "4"],
        ["5", "die", f"[{die}]"],
        ["Ben", "·", "den", "T", "8#", "7", "6"],
    ]
    assert "H Hare  T Tortoise  # finish" in played.out
    assert "\x1b" not in played.out


def test_a_file_saved_untidily_draws_the_same(croupier, game):
    game()
    clean = croupier(f"play game.rules {HUMANS} --save s.json").out
    game("\ufeff" + LOOK.replace("G1-J1 J2", " g1-j1,\tj2").replace("\n", " \r\n"))
    assert croupier(f"play game.rules {HUMANS} --save s.json").out == clean


def test_a_save_carries_the_look(croupier, game, tmp_path):
    game()
    croupier(f"play game.rules {HUMANS} --save s.json")
    (tmp_path / "game.look.toml").unlink()
    assert "# finish" in croupier("replay s.json").out


def test_an_extension_overrides_key_by_key(croupier, game):
    game()
    game('cards.Hare.symbol = "Z"\nplaces.die = "L1:N1"', 'game "More"\nextends "game"\n', "more")
    played = croupier(f"play more.rules {HUMANS}")
    assert re.search(r"den  Z .* 4 +die", last_table(played.out)[0])
    assert "Z Hare  T Tortoise" in played.out


@pytest.mark.parametrize(
    ("sound", "faulty", "finding"),
    [
        ("Hare =", "Hair =", "4:1: error[look-key]: the rules have no card `Hair`"),
        ('"green", s', '"gren", s', "5:1: error[look-value]: there is no colour `gren`"),
        ('"H" }', '"\\u001b[" }', "4:1: error[look-value]: a symbol is 1 or 2 printable"),
        ("[show]", "[shown]", "7:2: error[look-key]: there is no key `shown`"),
        ('"dice"', "3", "8:1: error[look-value]: `show.die`: this must be text in quotes, not 3"),
        ("J2 ", "", "11:1: error[look-value]: `track` needs 8 places, and has 7"),
        ("J2 ", "J1 ", "11:1: error[look-overlap]: `track` overlaps `track` at J1"),
        ("L2:N2", "J2:N2", "12:1: error[look-overlap]: `die` overlaps `track` at J2"),
        ("L2:N2", "L2:N41", "12:1: error[look-size]: N41 is off the grid"),
        ("L2:N2", "A1:Z40 A1", "12:1: error[look-size]: these are more cells than the grid"),
        ("L2:N2", "L2-N3", "12:1: error[look-value]: the run `L2-N3` follows no row"),
        ("L2:N2", "2L", "12:1: error[look-value]: `2L` is not a cell"),
        ('die = "L', 'den = "L', "12:1: error[look-key]: each player has a `den`"),
        ('at = "H3"', 'at = "H2"', "15:1: error[look-value]: nothing lies at H2"),
        ('"lower"]', '"low"]', "18:1: error[look-key]: there is no side `low`"),
        ("A3:F3", "A1:F3", "26:1: error[look-overlap]: `den` overlaps `den` at A1"),
        ("format = 1", "format = 2", "1:1: error[look-value]: this version reads looks of"),
        ("[cards]", "[cards", "3:7: error[look-toml]"),
    ],
)
def test_a_fault_is_placed_and_does_not_stop_play(croupier, game, sound, faulty, finding):
    game(LOOK.replace(sound, faulty))
    checked = croupier("check game.rules")
    assert checked.code == 1
    assert f"game.look.toml:{finding}" in checked.out
    played = croupier(f"play game.rules {HUMANS}")
    assert played.code == 0
    assert finding.replace("error[", "warning[") in played.err
    assert "\x1b" not in checked.out + played.out + played.err


def test_an_edge_that_no_board_has_is_refused(croupier, game):
    game('seating.2 = ["a", "b"]\nsides = { a.edges = ["top"], b.edges = ["north"] }', GRID)
    assert "error[look-key]: a board has no edge `north`" in croupier("check game.rules").out


def test_with_no_look_indexed_things_are_compact(croupier, game):
    game(None, GRID)
    played = croupier(f"play game.rules {HUMANS} --set size=3", "claim 2 3")
    assert [row.split() for row in last_table(played.out)[:4]] == [
        ["pit", "[4]", "Stone", "×2", "[9]", "Stone"],
        ["grid", "1", "2", "3"],
        ["1", "·", "·", "·"],
        ["2", "·", "·", "Ana"],
    ]


def test_a_placed_variable_is_a_grid_and_keeps_its_secrets(croupier, game):
    look = """
        places = { grid = "A1-C1 A2-C2", code = "A3-B3", pit = "A4-I4" }
        sides = { left = { symbol = "X" }, right = { symbol = "O" } }
        seating.2 = ["left", "right"]
    """
    game(look, GRID)
    played = croupier(f"play game.rules {HUMANS} --set size=3", "claim 2 3", "claim 1 1")
    rows = [row.split() for row in last_table(played.out)]
    assert rows[:3] == [["O", "1,2", "1,3"], ["2,1", "2,2", "X"], ["?", "?"]]
    # Cards with no symbol do not fit a square, so they are told in words.
    assert rows[3] == ["1", "2", "3", "4…", "5", "6", "7", "8", "9…"]
    assert ["pit", "[4]", "Stone", "×2", "[9]", "Stone"] in rows


def test_the_parchis_board_is_that_of_the_rules():
    look, faults = read_look(library.load("parchis"))
    cells = {(it.name, it.side): [box.cells[0] for box in it.boxes] for it in look.places}
    ring = cells["ring", None]
    marked = sorted(ring.index(cell) + 1 for mark in look.marks for cell in mark.cells)
    assert not faults
    assert marked == [5, 12, 17, 22, 29, 34, 39, 46, 51, 56, 63, 68]
    for side, start in {"yellow": 5, "blue": 22, "red": 39, "green": 56}.items():
        way = (ring * 2)[start - 1 : start + 63] + cells["corridor", side] + cells["goal", side]
        steps = pairwise(way)
        assert all(max(abs(a - c), abs(b - d)) == 1 for (a, b), (c, d) in steps)
        assert [it.cells for it in look.marks if it.style.colour == side] == [(way[0],)]


def test_two_players_of_parchis_sit_opposite_and_bridges_show(croupier):
    played = croupier(f"play parchis {HUMANS} --set pieces_out=2")
    rows = last_table(played.out)
    assert "39RR" in rows[4]
    assert " 5YY" in rows[14]
    assert re.match(r" *╭─ (> )?Ben R · yard", rows[2])
    assert re.search(r"Ana Y · yard ─*╮$", rows[12])
    assert max(map(len, rows[:20])) <= 80


def test_a_narrow_terminal_gets_the_board_in_words(croupier, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    played = croupier("play parchis --seed 1", terminal=True)
    assert re.search(r"square +\[\d+\] (Yellow|Red)", played.screens[-1])


def test_a_mat_has_a_column_for_each_zone(croupier, tmp_path):
    players = [
        {"name": "Ana", "yard": ["Black"], "house": ["White", "White"], "hand": ["Tuna"]},
        {"name": "Ben", "porch": ["Grey"] * 7},
        {"name": "Cy"},
    ]
    start = {"neighborhood": ["Orange"] * 3, "deck": ["Catnap"], "players": players}
    (tmp_path / "start.json").write_text(json.dumps(start | {"current_player_index": 0}))
    played = croupier("play here_kitty_kitty --load start.json --seats human,human,human")
    rows = [[it.strip() for it in row.split("│")] for row in last_table(played.out)]
    assert rows[1] == ["", "O O O", ""]
    assert rows[3:6] == [
        ["", "yard", "porch", "⌂ house"],
        ["> Ana", "B", "", "W W"],
        ["Ben", "", "G×7", ""],
    ]
