"""The engine knows no game."""

import re
from pathlib import Path

import pytest

import croupier
from croupier.interpreter.game.ruleset import book_of

ROOT = Path(__file__).parent.parent
MAY_NAME_GAMES = {"tests", "rulesets", "docs", "README.md", "Makefile"}
GENERATED = re.compile(r"\.(?!ci$).*|__pycache__|build|dist|node_modules|.*\.(egg-info|save\.json)")

# Names of games and cards that are everyday words too, as in "skip a line".
EVERYDAY = {
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("attack", "favor", "reverse", "shuffle", "skip", "mark", "guard", "wild", "plain"),
    *(
        "card",
        "number",
        "piece",
        "token",
        "marker",
        "checker",
        "cross",
        "go",
        "set",
        "hearts",
        "bid",
    ),
    *("black", "white", "red", "green", "blue", "yellow", "grey", "gray", "orange", "hex"),
}


def walk(folder):
    for path in sorted(folder.iterdir()):
        if not GENERATED.fullmatch(path.name):
            yield from walk(path) if path.is_dir() else [path]


ENGINE = [
    path
    for top in sorted(ROOT.iterdir())
    if top.name not in MAY_NAME_GAMES and not GENERATED.fullmatch(top.name)
    for path in (walk(top) if top.is_dir() else [top])
]


def spaced(text):
    """`SeeTheFuture`, `see_the_future` and `See the Future` all become ` see the future `."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    return f" {' '.join(words).lower()} "


@pytest.fixture(scope="module")
def engine_words():
    return {path: spaced(path.name + " " + path.read_text("utf-8", "replace")) for path in ENGINE}


@pytest.mark.parametrize("name", croupier.bundled())
def test_the_engine_names_no_game_and_none_of_its_cards(name, engine_words):
    rules = croupier.load(name)
    cards = [
        text for kind in book_of(rules).usual.layout.kinds for text in (kind.name, *kind.labels)
    ]
    names = {spaced(text).strip() for text in (name, rules.title, *cards)} - EVERYDAY
    telling = {f" {each}{plural} " for each in names if len(each) > 2 for plural in ("", "s")}
    assert telling or name in EVERYDAY
    assert ROOT / "interpreter" / "game" / "game.py" in engine_words
    found = [
        (path, word) for path, text in engine_words.items() for word in telling if word in text
    ]
    assert found == []
