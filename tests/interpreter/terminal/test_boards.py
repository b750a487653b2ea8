"""Declared boards and cards' attributes, as the terminal draws them."""

import pytest

import croupier as library
from croupier.interpreter.presentation.phrasebook import phrasebook_for
from croupier.interpreter.web.scene import Scene

HEAD = 'game "Tiny"\nplayers 2\nwinner: highest me.score\n'
STONES = """
board cell: grid 2 by 3
each cell:
    var stone: player
    var king = false
action put(spot in cell):
    spot.king = spot.stone == me
    spot.stone = me
phase playing:
    turns until turns_played == 9: choose put
"""
WAITING = "    turns until turns_played == 9: choose wait\naction wait(n in 1..2): score me: n\n"


@pytest.fixture
def table(croupier, tmp_path):
    def play(rules, *moves, look=None):
        (tmp_path / "game.rules").write_text(HEAD + rules, encoding="utf-8")
        if look is not None:
            (tmp_path / "game.look.toml").write_text(look, encoding="utf-8")
        played = croupier("play game.rules --seats Ana:human,Ben:human --seed 1", *moves)
        assert "warning" not in played.err
        return played.out.rpartition("\n── ")[2].splitlines()[1:]

    return play


def words(lines):
    return [" ".join(line.split()) for line in lines]


def test_a_grid_needs_no_look(table):
    assert table(STONES, "put a1", "put c2", "put a1")[:6] == [
        "  2  ·  ·  O",
        "  1  Xk ·  ·",
        "     a  b  c",
        "  X Ana  O Ben  k king",
        "",
        "  Ana",
    ]


def test_each_row_of_hexagons_lies_half_a_cell_to_the_right(table):
    drawn = table(STONES.replace("grid", "hexagons"), "put a1", "put b1", "put a2")
    upper, lower = drawn[1:3]
    assert 2 * upper.index("X") == lower.index("X") + lower.index("O")


def test_columns_are_numbered_where_moves_name_them_so(table):
    rules = STONES.replace("put(spot in cell):", "put(n in 1..3):\n    let spot = cell[1, n]")
    assert words(table(rules, "put 3")[1:3]) == ["1 · · X", "1 2 3"]


def test_a_look_crowns_a_piece_and_hides_the_numbers_at_both_tables(table, tmp_path):
    look = 'numbers = false\nvariables.king = { symbol = "♛", colour = "pink" }'
    moves = "put a1", "put c2", "put a1"
    assert words(table(STONES, *moves, look=look)[:2]) == ["· · O", "X♛ · ·"]
    rules = library.load(tmp_path / "game.rules")
    game = rules.new_game(2)
    for move in moves:
        game.play(move)
    scene = Scene(phrasebook_for(rules).seated(game.players), game.view(0))
    king, other = scene.drawn(game.view(0))["table"]["cells"]
    assert (king["key"], king["sign"], king["colour"]) == ("cell[a1]", "♛", "pink")
    assert other["sign"] != "♛"
    assert not any(square["index"] for square in scene.boards.drawn[0]["squares"])


def test_a_placed_card_is_styled_by_its_variable(table):
    rules = f"""
card Man: 2 copies
each card: var king = false
zone track[1..2]: seen by all
phase playing:
    for place in track: move 1 Man from box to place
    track[2].top.king = true
{WAITING}"""
    look = 'cards.Man.symbol = "m"\nvariables.king.symbol = "+"\nplaces.track = "A1-B1"\n'
    assert table(rules, look=look)[0].split() == ["1m", "2m+"]
    assert table(rules, look=look + "numbers = false")[0].split() == ["m", "m+"]


def test_only_a_true_or_false_variable_has_a_style(croupier, table, tmp_path):
    table(STONES)
    (tmp_path / "game.look.toml").write_text('variables.stone.symbol = "s"')
    assert "true-or-false variable `stone`" in croupier("check game.rules").out


def test_places_are_listed_with_their_pieces_and_links(table):
    rules = f"""
board town: Ash - Birch - Cedar
each town: var armies = 0
each player: var at: town = Ash
phase playing:
    Birch.armies = 12
    player 1's at = Cedar
{WAITING}"""
    assert words(table(rules)[:3]) == ["Ash X ─ Birch", "Birch 12 ─ Ash, Cedar", "Cedar O ─ Birch"]


def test_each_player_has_a_board_which_keeps_their_secrets(table):
    rules = f"""
board sea: grid 1 by 2
each player:
    var boat[sea] = false, seen by me
    var miss[sea] = false
phase playing:
    player 0's boat[a1] = true
    player 1's boat[b1] = true
    player 1's miss[a1] = true
{WAITING}"""
    assert words(table(rules)[:2]) == ["Ana Ben", "1 b · 1 m ·"]


def test_what_is_too_wide_for_its_cell_is_told_in_words(table):
    rules = f"""
board cell: grid 1 by 26
each cell: var gold = 0
phase playing:
    a1.gold = 7
    b1.gold = 1234
{WAITING}"""
    drawn = words(table(rules))
    assert drawn[0].startswith("1 7 … ·")
    assert "gold [b1] 1234" in drawn


def test_many_cells_make_no_menu(table):
    asked = table(STONES.replace("2 by 3", "5 by 5"))
    assert "put: name a cell of the board, as in `put c3`" in asked
    assert not any("1)" in line for line in asked)


def test_a_bare_cell_is_for_the_action_that_has_a_move(table):
    rules = STONES.replace("choose put", "choose take, else put")
    assert (
        words(table(rules + "action take(spot in cell): require spot.king\n", "b1"))[1] == "1 · X ·"
    )


def test_a_price_is_on_the_table_and_in_the_menu(table):
    drawn = table("""
card Ruby: 2 copies, price 3, text "Shiny"
card Pearl: price 3, rank 5
zone market: seen by all
action buy(card in market):
    score me: card.rank - card.price
    move card to box
phase playing:
    move box to market
    turns until empty(market): choose buy
""")
    assert "market Pearl (rank 5, price 3), Ruby (price 3) ×2" in words(drawn)
    menu = " ".join(drawn[1:])
    assert "buy Ruby (price 3)" in menu
    assert "buy Pearl (rank 5, price 3)" in menu
