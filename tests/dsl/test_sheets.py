"""`cards ... from`: a sheet as people save it, what is wrong with one, and where it travels."""

import csv
import io
import json
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

import croupier
from croupier import DataError, RulesError
from croupier.dsl.lsp.analysis import Analysis
from croupier.dsl.lsp.hover import hover
from croupier.interpreter.commands.lsp import open_document
from croupier.interpreter.game.inspection import evaluate
from croupier.interpreter.game.loader import open_game
from croupier.interpreter.game.ruleset import book_of
from croupier.interpreter.presentation.faces import faces_of
from croupier.interpreter.presentation.lines import plain
from croupier.interpreter.presentation.phrasebook import phrasebook_for

SAMPLES = Path(__file__).parents[1] / "interpreter/formats/samples"
RULES = """game "Shop"
players 2
enum Trade: town, open_sea
cards Building from "{file}"{under}
zone market: seen by all
action take(card in market): move card to box
phase shopping:
    move all cards to market
    turns until empty(market): choose take
winner: highest me.score
"""
ROWS = [
    ["name", "copies", "price", "trade", "rare", "text"],
    ["Café", "3", "2", "town", "yes", "Costs {price}, no more."],
    ["Fish Market", "", "-4", "open_sea", "no", ""],
]
CLEAN = {
    "Café": (3, {"price": 2, "trade": "town", "rare": True, "text": "Costs 2, no more."}),
    "FishMarket": (1, {"price": -4, "trade": "open_sea", "rare": False}),
}


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def workbook(*tabs):
    book = Workbook()
    book.remove(book.active)
    for rows in tabs:
        tab = book.create_sheet()
        for place, value in rows.items() if isinstance(rows, dict) else ():
            tab[place] = value
        for row in rows if isinstance(rows, list) else ():
            tab.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.fixture
def shop(tmp_path):
    def load(sheet, under="", file="cards.csv"):
        (tmp_path / file).write_bytes(sheet if isinstance(sheet, bytes) else sheet.encode())
        (tmp_path / "shop.rules").write_text(RULES.format(file=file, under=under), "utf-8")
        return croupier.load(tmp_path / "shop.rules")

    return load


def cards(rules):
    traits, kinds = phrasebook_for(rules).traits, book_of(rules).usual.layout.kinds
    return {
        it.name: (it.copies, {k: v for k, v in traits(it.name).items() if k != "Building"})
        for it in kinds
    }


def errors(shop, *args, **more):
    with pytest.raises(RulesError) as raised:
        shop(*args, **more)
    return [f"{Path(it.file).name} {it.code}: {it.message}" for it in raised.value.diagnostics]


@pytest.mark.parametrize(
    "sheet",
    [
        as_csv(ROWS),
        "\ufeff" + as_csv(ROWS, delimiter=";"),
        as_csv(ROWS, delimiter="\t", quoting=csv.QUOTE_ALL, lineterminator="\r"),
        as_csv([["Name", "Shop, v2"], [], *ROWS[:2], [""] * 9, ROWS[0], ROWS[2]], delimiter=";"),
        ',NAME , Copies,Price ($),Trade,Rare?,Text,# Notes,,\n,# Cheap ones,,,\n'
        ', Cafe\u0301 ,3.0,$2.00,Town,X, "Costs {Price}, no more." ,too weak\n'
        ",Fish\u00a0Market,-,−4,Open Sea,FALSE,,,,",
    ],
)  # fmt: skip
def test_a_sheet_as_people_save_it_gives_the_same_cards(shop, sheet):
    rules = shop(sheet)
    assert (cards(rules), rules.warnings) == (CLEAN, ())


def test_a_workbook_gives_them_too(shop):
    rows = [["My cards"], [], ROWS[0], ["Café", 3.0, 2, "Town", True, ROWS[1][5]]]
    rows.append(["Fish Market", None, -4, "Open sea", False])
    assert cards(shop(workbook([["a cover"]], rows), file="Cards v2.XLSX")) == CLEAN


@pytest.mark.parametrize(
    ("cell", "written", "cause"),
    [
        ("C2", "two", "(price): `two` is not a whole number"),
        ("C2", "2.5", "(price): `2.5` is not a whole number"),
        ("C2", "1.000", "(price): `1.000` can be read with thousands or with a fraction"),
        ("C3", "#REF!", "(price): the formula here gives `#REF!`"),
        ("A3", "#N/A", "(name): the formula here gives `#N/A`"),
        ("B2", "-1", "(copies): there cannot be fewer than 0 copies"),
        ("D3", "sae", "(trade): `sae` is no value of the enum `Trade`"),
        ("E3", "maybe", "(rare): `maybe` is neither yes nor no"),
        ("F2", "Costs {prize}", "(text): there is nothing called `prize`"),
        ("F2", "Costs {price", "(text): this `{` has no partner"),
        ("A3", "CAFÉ", '(name): row 2 has a card called "CAFÉ" too'),
        ("D1", "Price", ": column C is `price` too"),
        ("D1", "2nd", ": `2nd` cannot name an attribute"),
    ],
)
@pytest.mark.parametrize("file", ["cards.csv", "cards.xlsx"])
def test_a_bad_cell_is_told_with_its_file_row_column_and_cause(shop, file, cell, written, cause):
    rows = [list(row) for row in ROWS]
    rows[1][5] = "two\nlines"
    rows[int(cell[1]) - 1]["ABCDEF".index(cell[0])] = written
    [error] = errors(shop, as_csv(rows) if file == "cards.csv" else workbook(rows), file=file)
    assert error.startswith(file)
    assert error.endswith(f"row {cell[1]}, column {cell[0]}{' ' * (cause[0] == '(')}{cause}")


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("", "bad-sheet: no column is headed `name`"),
        ("name,price\n", "bad-sheet: row 1, column A: there is no card under it"),
        ('name,text\nA,"open\nB,b\n', "bad-sheet: row 2: a cell that opens with a quote must"),
        ("name,text\nA,one, two\n", "bad-cell: row 2, column C: this column has no heading"),
        ("name,price\nA,1\n,2\n", "bad-cell: row 3, column B (price): this row has no name"),
        ("name,kind\nA,x\n", "reserved-name: row 2, column B (kind): `kind` already has"),
        ("name" + ",a" * 100, "too-big: row 1, column CW: a sheet may have at most 100 columns"),
        ("name\n" + "A\n" * 1001, "too-big: row 1002, column A (name): sheets may hold 1,000"),
    ],
    ids=range(8),
)
def test_a_sheet_that_is_no_table_of_cards_is_one_error(shop, sheet, cause):
    [error] = errors(shop, sheet, "\ndefine dearest = A")
    assert error.startswith(f"cards.csv {cause}")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("../cards.csv", "a sheet is named by its file alone, with no folder"),
        ("link.csv", "there is no sheet called `link.csv`"),
        ("shop.rules", "a sheet's name ends in .csv, .tsv, .xlsx"),
    ],
)
def test_only_a_sheet_beside_the_rules_is_read(tmp_path, name, cause):
    (tmp_path / "cards.csv").write_text("name\nA\n")
    (folder := tmp_path / "game").mkdir()
    (folder / "link.csv").symlink_to(tmp_path / "cards.csv")
    (folder / "shop.rules").write_text(RULES.format(file=name, under=""))
    assert errors(croupier.load, folder / "shop.rules") == [f"shop.rules bad-sheet: {cause}"]


def test_a_sheet_named_without_quotes_is_one_error():
    text = RULES.format(file="cards.csv", under="\ndefine dear = Mill.price")
    with pytest.raises(RulesError) as raised:
        croupier.loads(text.replace('"cards.csv"', "cards.csv"))
    assert [it.hint for it in raised.value.diagnostics] == [
        'as in `cards Building from "cards.csv"`'
    ]


def test_every_label_gets_a_name_and_can_be_typed(shop):
    named = {
        "Fire!": "Fire_2",
        "Fire": "Fire",
        "king's café": "KingsCafé",
        "Старая мельница": "СтараяМельница",
        "城": "城",
        "+2": "Plus2",
        "-2": "Minus2",
        "7 Seas": "Building7Seas",
        "Building": "Building_2",
        "🔥": "Building_3",
        'The "Red", {Inn}': "TheRedInn",
    }
    rules = shop(as_csv([["name"], *([label] for label in named)]))
    assert list(cards(rules)) == list(named.values())
    game = rules.new_game()
    for label in named:
        assert game.parse(f"take {label}").args == (label,)
    assert evaluate(game, "count([KingsCafé, 城, Fire_2])") == "3"


def test_rows_that_are_the_same_are_copies(shop):
    assert cards(shop("name,price\nA,1\nB,2\nA,1\n")) == {
        "A": (2, {"price": 1}),
        "B": (1, {"price": 2}),
    }


def test_empty_cells_and_columns_can_be_read_by_rules_and_holes(shop):
    sheet = "name,price,trade,rare,later,Rank (text),text\nA,,,no,,2,{rank} costs {price + 1}\nB,3"
    game = shop(sheet, ": 2 copies\ndefine none_yet = rare").new_game()
    asked = ["A.text", "B.later", "B.trade", "count(rare)", "count(cards)"]
    assert [evaluate(game, it) for it in asked] == ["2 costs 1", "0", "none", "0", "4"]


def test_a_cards_own_rules_join_or_replace_those_of_its_sheet(shop):
    under = """:
    take(bonus in 1..2): score me: this.price + bonus
    after take(this): score me: 100
change card Café: price 5
    take: score me: 10"""
    game = shop(as_csv(ROWS), under).new_game()
    assert sorted(map(str, game.moves())) == [
        "take Café",
        "take Fish Market 1",
        "take Fish Market 2",
    ]
    game.play("take Café")
    game.play("take Fish Market 2")
    assert [player.score for player in game.view(None).players] == [110, 98]
    told = [list(it.values) for it in game.events(None) if it.kind == "move"]
    assert told == [["card"], ["card", "bonus"]]
    assert evaluate(game, "Café.text") == "Costs 5, no more."


def test_what_was_likely_meant_otherwise_is_a_warning(shop):
    rules = shop("name,qty,price\nTier one\nA,2,3\nTotal,2,3\n")
    found = [(it.code, it.line) for it in rules.warnings]
    assert found == [("odd-sheet", 1), ("odd-sheet", 2), ("odd-sheet", 4)]


def test_the_text_is_the_cards_help_in_any_language(shop, tmp_path):
    (tmp_path / "shop.es.toml").write_text('[help]\n"Café" = "Cuesta {price}."', "utf-8")
    rules = shop(as_csv(ROWS))
    for language, text in (("en", "Costs 2, no more."), ("es", "Cuesta 2.")):
        phrasebook = phrasebook_for(rules, language).seated(rules.new_game().players)
        face = faces_of(phrasebook)["Café"]
        assert (plain(phrasebook.help("Café")), face.help, phrasebook.warnings) == (text, text, ())
        assert text not in "".join(face.traits + face.facts)


def test_a_save_holds_its_sheet_and_needs_no_extra(shop, tmp_path, monkeypatch):
    game = shop(workbook(ROWS), file="cards.xlsx").new_game()
    game.play("take Fish Market")
    game.save(save := tmp_path / "shop.save.json")
    changed = shop(workbook(ROWS[:2]), file="cards.xlsx")
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    again = open_game(save, changed)
    assert (cards(again.rules), len(again.history), len(again.warnings)) == (CLEAN, 1, 1)
    with pytest.raises(DataError, match=r'cards.xlsx: [^\n]* pip install "\.\[xlsx\]"$'):
        croupier.load(tmp_path / "shop.rules")


def test_the_sample_save_with_a_sheet():
    game = croupier.resume(SAMPLES / "sheet.save.json")
    assert (cards(game.rules), [str(move) for move in game.moves()]) == (CLEAN, ["take Café"])


def test_a_save_without_its_sheet_reads_no_file(tmp_path):
    data = json.loads((SAMPLES / "sheet.save.json").read_bytes())
    (tmp_path / "cards.csv").write_text(data["files"].pop("cards.csv"), "utf-8")
    (tmp_path / "bare.json").write_text(json.dumps(data))
    with pytest.raises(DataError, match="there is no sheet called"):
        croupier.resume(tmp_path / "bare.json")


def repacked(data, name, change):
    old, result = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if name in each else old.read(each))
    return result.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"name\nA\n", "this is no Excel workbook"),
        (lambda: workbook(ROWS)[:-200], "this is no Excel workbook"),
        (lambda: workbook({"A1": "name", "XFD1048576": 1}), "with XFD1048576, its tabs span more"),
        (
            lambda: repacked(workbook(ROWS), "sheet1", lambda xml: xml + b" " * 10_000_000),
            "unpacked, it is larger than the limit",
        ),
        (lambda: workbook([["name"], *[["a" * 30_000]] * 9]), "longer than the limit of 250,000"),
        (
            lambda: repacked(
                repacked(workbook(ROWS), "styles", lambda _: b"<si>%s</si>" % (b"a" * 10**6)),
                "sheet1",
                lambda xml: xml.replace(b"</row>", b'<c t="s"><v>0</v></c>' * 99 + b"</row>"),
            ),
            "its cells may hold more than the limit",
        ),
    ],
    ids=range(6),
)
def test_a_broken_or_huge_workbook_is_refused(shop, make, cause):
    with pytest.raises(DataError, match=f"cards.xlsx: .*{cause}"):
        shop(make(), file="cards.xlsx")


def test_a_formula_that_was_never_worked_out_is_no_empty_cell(shop):
    [error] = errors(shop, workbook([["name", "price"], ["A", "=1+1"]]), file="cards.xlsx")
    assert error.endswith("row 2, column B (price): the formula here gives `#UNSAVED!`")


def test_the_editor_knows_a_sheets_cards(shop, tmp_path):
    shop(as_csv(ROWS), "\nchange card FishMarket: price 1")
    unsaved = {tmp_path / "cards.csv": "Name;Price\nFish Market;9"}
    mention = Analysis(open_document(tmp_path / "shop.rules", unsaved)).mention_at((5, 14))
    assert "Name;Price\nFish Market;9" in hover(mention.symbol)


CELLS = st.sampled_from(["", "1", "x", "town", "{price}", "{", '"', "a\nb", "#", "?", "_", "name"])


@pytest.mark.soak
@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(CELLS | st.text("a1-+.,²é城ß ’\x1b", max_size=3), max_size=6), max_size=4))
def test_any_cells_give_cards_or_an_error_that_can_be_shown(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("sheet")
    (folder / "cards.csv").write_text(as_csv([ROWS[0], *rows]), "utf-8")
    (folder / "shop.rules").write_text(RULES.format(file="cards.csv", under=""))
    try:
        assert cards(croupier.load(folder / "shop.rules"))
    except RulesError as error:
        assert "cards.csv:" in str(error)
