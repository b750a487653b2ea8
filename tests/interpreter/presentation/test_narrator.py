"""What the table tells and draws of games that it has never seen."""

import json
from pathlib import Path

import pytest

from croupier import load, resume
from croupier.interpreter.presentation.phrasebook import phrasebook_for
from croupier.interpreter.web.scene import Scene

PLAY = "play g.rules --seats Ana:human,Ben:human --seed 1"
TURNS = "phase playing:\n    turns until turns_played == 2: choose go\n"
CARDS = """\
cards Spot "{value}" for value in 7..9: 1 copy
zone deck: ordered, seen by nobody
zone board: seen by all
each player:
    zone hand: seen by me
    zone front: seen by all
"""
STOCK = "    for value in 7..9: move [c for c in cards where c.value == value] to deck\n"


@pytest.fixture
def game(tmp_path):
    def write(rules, players="2", **companions):
        heading = f'game "G"\nplayers {players}\naction go: nothing\nwinner: true\n'
        (tmp_path / "g.rules").write_text(heading + rules, encoding="utf-8")
        for code, text in companions.items():
            (tmp_path / f"g.{code}.toml").write_text(text, encoding="utf-8")

    return write


def drawing(out):
    return out.partition("─\n")[2].partition("\n\n")[0].splitlines()


# Outside the turns


@pytest.mark.parametrize(
    ("language", "told"), [("en", "Rolled"), ("es", "Tirada"), ("ru", "Выпало")]
)
def test_a_roll_outside_any_turn_is_told_as_nobodys(croupier, game, language, told):
    game(f"phase start:\n    roll a in 4..4\n{TURNS}phase after:\n    roll b in 5..5\n")
    lines = croupier(f"{PLAY} --lang {language}", "go", "go").out.splitlines()
    assert {f"{told}: 4", f"{told}: 5"} <= set(lines)


def test_a_games_own_sentence_gives_way_where_it_has_no_player(croupier, game):
    rules = f"phase start:\n    roll a in 4..4\n    as player 1:\n        roll b in 5..5\n{TURNS}"
    game(rules, en='[told]\nrolled = "{player} throws {value}"')
    assert "Rolled: 4\nBen throws 5\n" in croupier(PLAY).out


def test_a_secret_roll_stays_secret(croupier, game):
    game(f"phase start:\n    as player 1:\n        secretly roll a in 4..4\n{TURNS}")
    out = croupier("play g.rules --seats Ana:human,Ben:random").out
    assert "Ben rolls in secret" in out
    assert "4" not in out


@pytest.mark.parametrize("first", [True, False])
def test_cards_that_a_phase_lays_out_in_the_open_are_told(croupier, game, first):
    flop = (
        f"phase flop:\n{STOCK}"
        "    move deck.top to board\n"
        "    move deck.top to player 1's front\n"
        "    move deck.top to player 1's hand\n"
        "    move all cards to deck\n    shuffle deck\n"
    )
    game(CARDS + (flop + TURNS if first else TURNS + flop))
    out = croupier("play g.rules --seats Ana:human,Ben:random", "go").out
    assert "From the deck to the board: 9\nBen takes 8 from the deck\n" in out
    assert "7" not in out
    assert "a card" not in out


def test_unpacking_the_box_is_told_only_once_the_game_has_begun(croupier, game):
    unpack = "    move [c for c in cards where c.value == {}] to board\n"
    game(f"{CARDS}phase start:\n{unpack.format(7)}{TURNS}phase after:\n{unpack.format(8)}")
    out = croupier(PLAY, "go", "go").out
    assert [it for it in out.splitlines() if it.startswith("From")] == [
        "From the box to the board: 8"
    ]


# Boards


FOUR = '[places]\nboard = "A1-D1 A2-D2 A3-D3 A4-D4"'
THREE = '[places]\nboard = "A1-C1 A2-C2 A3-C3"'


@pytest.mark.parametrize(
    ("declared", "look", "setting", "size"),
    [
        ("var board[1..size, 1..size]: player", FOUR, "", 3),
        ("var board[1..size, 1..size]: player", FOUR, "--set size=4", 4),
        ("var board[1..size, 1..size]: player", THREE, "--set size=2", 2),
        ("var board[1..size, 1..size]: player", THREE, "--set size=4", 3),
        ("define side = size\nzone board[1..side, 1..side]: seen by all", FOUR, "", 3),
        ("zone board[1..count(seats), 1..count(seats)]: seen by all", FOUR, "", 2),
    ],
)
def test_a_smaller_board_keeps_its_rows(croupier, game, declared, look, setting, size):
    game(f"option size: 2..4 = 3\n{declared}\n{TURNS}", players="2..4", look=look)
    rows = [it.split() for it in drawing(croupier(f"{PLAY} {setting}").out)]
    assert rows == [[f"{r},{c}" for c in range(1, size + 1)] for r in range(1, size + 1)]


def test_a_smaller_board_keeps_its_rows_in_the_browser(game, tmp_path):
    game(f"option size: 2..4 = 3\nzone board[1..size, 1..size]: seen by all\n{TURNS}", look=FOUR)
    played = load(tmp_path / "g.rules").new_game()
    phrasebook = phrasebook_for(played.rules).seated(played.players, played.options)
    board = Scene(phrasebook, played.view(0)).boards.drawn[0]
    assert (board["rows"], board["columns"], len(board["squares"])) == (3, 3, 9)
    assert all(it["index"] == [str(it["row"]), str(it["column"])] for it in board["squares"])


@pytest.mark.parametrize(
    ("men", "box", "drawn"),
    [
        (0, "A1:A4", ["╭1─╮", "│  │", "│  │", "╰──╯"]),
        (2, "A1:A4", ["╭1─╮", "│x │", "│x │", "╰──╯"]),
        (3, "A1:A4", ["╭1─╮", "│xx│", "│x │", "╰──╯"]),
        (15, "A1:A4", ["╭1─╮", "│x │", "│15│", "╰──╯"]),
        (15, "A1:B3", ["╭1─────╮", "│ x×15 │", "╰──────╯"]),
        (4, "A1:A2", ["x x", "x x"]),
        (15, "A1", ["x×15"]),
    ],
)
def test_a_narrow_box_shows_its_pieces_in_a_whole_frame(croupier, game, men, box, drawn):
    game(
        "card Man: 15 copies\nzone point[1..1]: seen by all\n"
        f"phase start:\n    move {men} Man from box to point[1]\n{TURNS}",
        look=f'cards.Man.symbol = "x"\nplaces.point = "{box}"',
    )
    assert [it[2:] for it in drawing(croupier(PLAY).out)][: len(drawn)] == drawn


def test_copies_are_counted_however_short_the_name(croupier, game):
    cards = {"Blue": 14, "Red": 14, "Ox": 2, 'Two "2"': 2, 'Six "6"': 9}
    declared = "".join(f"card {name}: {copies} copies\n" for name, copies in cards.items())
    game(f"{declared}zone bag: seen by all\nphase start:\n    move all cards to bag\n{TURNS}")
    assert "2, 2, 6 ×9, Blue ×14, Ox ×2, Red ×14\n" in croupier(PLAY).out


@pytest.mark.parametrize(
    ("entry", "finding"),
    [('Mann = "H"', "translation-key"), ('Man = "Hom"', "translation-value")],
)
def test_a_wrong_symbol_is_reported(croupier, game, entry, finding):
    game(f"card Man: 1 copy\n{TURNS}", look='cards.Man.symbol = "M"', fr=f"[symbols]\n{entry}")
    assert f"g.fr.toml:2:1: error[{finding}]" in croupier("check g.rules").out


# Help


@pytest.mark.parametrize(
    ("topic", "answer"),
    [
        ("Iron Mine", "Iron Mine digs iron"),
        ("  iron   MINE", "Iron Mine digs iron"),
        ("IronMine", "Iron Mine digs iron"),
        ("fundicion", "Iron Mine digs iron"),
        ("iron", "Iron Mine digs iron Iron Gate shuts"),
        ("Well", "Well (no help has been written for this)"),
        ("back", "back go back one step in the menu"),
        ("zebra", "there is no card, move or command called `zebra`"),
        ("Wel1", "there is no card, move or command called `Wel1`; did you mean `Well`?"),
    ],
)
def test_help_finds_a_card_by_any_name(croupier, game, topic, answer):
    game(
        f'card IronMine "Iron Mine" or "Fundición": 1 copy\ncard Gate "Iron Gate": 1 copy\n'
        f"card Well: 1 copy\n{TURNS}",
        en='[help]\nIronMine = "digs iron"\nGate = "shuts"',
    )
    said = croupier(PLAY, f"help {topic}").out.split("Ana> ")[1].partition("\n")[2]
    assert " ".join(said.split()) == answer


# Positions


def read(name):
    return json.loads(Path(name).read_text("utf-8"))


def test_llama_writes_the_save_file_of_its_text(croupier, position):
    position({"Ника": "3 5", "Соня": "6 2"}, top="2", deck="1 4")
    run = croupier("play llama --load start.json --lang ru", "3", "позиция игра.json")
    assert "Позиция записана в игра.json\nСоня: " in run.out
    written = read("игра.json")
    assert (written["top"], written["deck"], written["current_player_index"]) == ("3", "1 4", 1)
    seats = [(it["name"], it["hand"], it["is_human"]) for it in written["players"]]
    assert seats == [("Ника", "5", True), ("Соня", "6 2", True)]
    again = croupier("play llama --load игра.json --lang ru")
    assert (again.err, "Бито: 3\nСоня: 6 2\n" in again.out) == ("", True)


def test_in_the_middle_of_a_turn_its_start_is_written(croupier, position):
    position({"Ana": "", "Ben": "Shuffle"}, deck="Favor Favor Skip")
    run = croupier("play exploding_kittens --load start.json", "draw", "play Shuffle", "position")
    assert "It is the start of Ben's turn, without the moves since" in run.out
    written = read("exploding_kittens.position.json")
    assert [it["hand"] for it in written["players"]] == ["Skip", "Shuffle"]


def test_a_position_replaces_only_a_position_that_is_named(croupier):
    typed = (
        "save s.json",
        "position s.json",
        "position",
        "position",
        "position p",
        "draw",
        "position p",
    )
    run = croupier("play llama --seats human,human", *typed, "position no/p")
    assert "s.json exists and is not a position" in run.out
    assert "no/p: cannot be written" in run.out
    assert read("llama.position.json") == read("llama-2.position.json")
    assert read("p")["current_player_index"] == 1
    assert len(resume("s.json").history) == 1


def test_there_is_no_position_before_the_first_turn(croupier, game):
    game(f"phase start:\n    player 0 chooses side in 1..2\n{TURNS}")
    assert "there has been none yet" in croupier(PLAY, "position").out
    assert not Path("g.position.json").exists()


def test_a_move_that_starts_like_a_command_is_the_move(croupier, game):
    game("action position_guard: nothing\nphase playing:\n    turns: choose position_guard\n")
    assert "Ana: position guard" in croupier(PLAY, "position guard").out
