"""Sweeps, and cards' attributes as options."""

import csv
from pathlib import Path

import pytest
from typer.testing import CliRunner

import croupier
from croupier.cli import app

from .commands import report, run

# The first player takes a card, and the others are given 4 points each.
SHOP = """game "Shop"
players 2..4
option bonus: -3..99 = 0
enum Colour: red, blue
cards Building from "cards.csv"
cards Tile "Tile {n}" for n in 1..2: points 0, colour red
zone market: seen by all
action take(card in market where card.open):
    score me: card.points + bonus + 100 * count(c for c in market where c.colour == blue)
    score me: 1000 * (count(market) - 4)
    for p in players where p != me: score p: 4
    end game
phase dealing: move all cards to market
phase playing:
    turns: choose take
measure "cards": count(market)
winner: highest me.score
"""
SHEET = "name,points,open,text\nSt. Ives Mine,2,yes,Worth {points}\nShed,9,no,\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CROUPIER_EXECUTOR", "python")
    Path("shop.rules").write_text(SHOP, encoding="utf-8")
    Path("cards.csv").write_text(SHEET, encoding="utf-8")


def variants(line):
    return {it["variant"]: it for it in report(f"shop.rules --games 2 {line}")["variants"]}


def test_a_range_of_an_option():
    found = variants("--set bonus=-1..1,7")
    assert {name: it["mean_score"][0] for name, it in found.items()} == {
        "bonus=-1": 1,
        "bonus=0": 2,
        "bonus=1": 3,
        "bonus=7": 9,
    }


def test_a_range_of_players_is_filled_with_the_last_seat():
    found = variants("--players 2..4 --seats mcts=1,random --rows rows.csv")
    assert found["players=4"]["seats"] == ["mcts=1", "random", "random", "random"]
    assert [it["win_rate"][1] for it in found.values()] == [1, 1 / 2, 1 / 3]
    rows = list(csv.DictReader(Path("rows.csv").read_text(encoding="utf-8").splitlines()))
    assert [(it["variant"], it["score_2"]) for it in rows[::2]] == [
        ("players=2", ""),
        ("players=3", "4"),
        ("players=4", "4"),
    ]


def test_a_sweep_is_one_table():
    lines = run("shop.rules --games 10 --set st._ives_mine.Points=1..8").splitlines()
    first = lines.index("Sweep") + 2
    table = [line.split()[:3] for line in lines[first : first + 8]]
    assert table == [
        [str(points), *(["0", "100"] if points < 4 else ["100", "0"] if points > 4 else ["50"] * 2)]
        for points in range(1, 9)
    ]
    assert len(lines) < 20
    assert max(map(len, lines[first - 1 : first + 8])) <= 80
    assert any(line.startswith("Random seats can hide an edge") for line in lines)


@pytest.mark.soak
def test_the_page_draws_the_curves():
    pytest.importorskip("matplotlib")
    run("shop.rules --games 2 --set bonus=0..2 --players 2,3 --html page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    edge = page.split("<svg")[1]
    assert all(f">{text}<" in edge for text in ("seat 0's edge", "bonus", "players=3"))
    assert page.count("<details>") == 6


@pytest.mark.parametrize(
    ("options", "move", "score"),
    [
        ({"St. Ives Mine.points": 7}, "St. Ives Mine", 7),
        ({"shed.open": "true"}, "Shed", 9),
        ({"Tile 2.open": True, "Tile_2.points": -5}, "Tile 2", -5),
        ({"Tile 1.colour": "blue"}, "St. Ives Mine", 102),
        ({"Shed.copies": 3}, "St. Ives Mine", 2002),
    ],
)
def test_an_attribute_is_set_and_travels_in_a_save(options, move, score):
    rules = croupier.load("shop.rules")
    game = rules.new_game(options=options)
    game.save("t.save.json")
    for each in croupier.resume("t.save.json"), rules.from_position(game.position()), game:
        each.play(f"take {move}")
        assert each.result.scores[0] == score
    assert list(rules.options) == ["bonus"]


def test_play_takes_an_attribute():
    line = ["play", "shop.rules", "--seats=random,random", "--set=St. Ives Mine.points=6"]
    for more in ["--save=t.save.json"], ["--load=t.save.json"]:
        assert CliRunner().invoke(app, line + more, catch_exceptions=False).exit_code == 0
    assert croupier.resume("t.save.json").result.scores == (6, 4)
    with pytest.raises(croupier.DataError, match="a scenario cannot set"):
        CliRunner().invoke(app, ["replay", "t.save.json", "--scenario"], catch_exceptions=False)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--set Shad.points=1..3", "did you mean `Shed`"),
        ("--set Shed.pionts=1", "did you mean `points`"),
        ("--set Shed.text=x", "can be set: copies"),
        ("--set Tile_1.n=2", "no attribute `n`"),
        ("--set Shed.points=many", "cannot be `many`"),
        ("--set Shed.copies=-1", "from 0 to"),
        ("--set bonus=0..99999999999999", "at most 24"),
        ("--set bonus=1..", "cannot be `1..`"),
        ("--players 2..5", "2 to 4 players, not 5"),
        ("--players two", "a number or a range"),
        ("--players 2..3 --seats random,random,random", "--seats has 3"),
    ],
)
def test_a_wrong_call(line, words):
    with pytest.raises(croupier.UsageError, match=words):
        run(f"shop.rules {line}")
