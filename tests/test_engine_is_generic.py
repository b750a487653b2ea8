"""The engine knows no game, and its layers depend on each other one way."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import pytest

import croupier

ROOT = Path(__file__).parent.parent
MAY_NAME_GAMES = {"tests", "rulesets", "docs", "README.md", "Makefile"}
GENERATED = re.compile(r"\.(?!ci$).*|__pycache__|build|dist|node_modules|.*\.(egg-info|save\.json)")

# Names of games and cards that are everyday words too, as in "skip a line".
EVERYDAY = {
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("attack", "favor", "reverse", "shuffle", "skip", "mark", "guard", "wild", "plain"),
    *("card", "number", "piece", "token", "marker", "checker", "cross", "go", "set"),
    *("black", "white", "red", "green", "blue", "yellow", "grey", "orange"),
}

# Each layer, by the start of its modules' names, with the layers that it may import.
LAYERS = {
    "dsl": set(),
    "interpreter.machine": set(),
    "interpreter.lowering": {"interpreter.machine", "dsl"},
    "interpreter": {"interpreter.lowering", "interpreter.machine", "dsl"},
    "interpreter.adapters": {"interpreter", "dsl"},
    "interpreter.bots": {"interpreter", "dsl"},
    "interpreter.table": {"interpreter.playtest", "interpreter.bots", "interpreter", "dsl"},
    "interpreter.playtest": {"interpreter.bots", "interpreter", "dsl"},
    "interpreter.web": {"interpreter.table", "interpreter.bots", "interpreter", "dsl"},
    "cli": {
        "interpreter.web",
        "interpreter.playtest",
        "interpreter.table",
        "interpreter.bots",
        "interpreter",
        "dsl",
    },
    "": {"interpreter.adapters", "interpreter.bots", "interpreter.playtest", "interpreter", "dsl"},
}
# Plain data and errors, which the lowering shares with the layers above it.
VOCABULARY = {"interpreter.errors", "interpreter.values", "interpreter.words"}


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
    cards = [text for kind in rules.usual.layout.kinds for text in (kind.name, *kind.labels)]
    names = {spaced(text).strip() for text in (name, rules.title, *cards)} - EVERYDAY
    telling = {f" {each}{plural} " for each in names if len(each) > 2 for plural in ("", "s")}
    assert telling
    assert ROOT / "interpreter" / "game.py" in engine_words
    found = [
        (path, word) for path, text in engine_words.items() for word in telling if word in text
    ]
    assert found == []


def layer_of(module):
    within = (layer for layer in LAYERS if f"{module}.".startswith(f"{layer}."))
    return max(within, key=len, default="")


def imports_of(path):
    """The project's own modules and names that a file imports, without the leading `croupier.`."""
    package = ".".join(["croupier", *path.relative_to(ROOT).parts[:-1]])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        match node:
            case ast.Import(names):
                found = [alias.name for alias in names]
            case ast.ImportFrom(module, names, level):
                origin = resolve_name("." * level + (module or ""), package)
                found = [f"{origin}.{alias.name}" for alias in names]
            case _:
                continue
        yield from (name.partition(".")[2] for name in found if name.split(".")[0] == "croupier")


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    files = [
        path
        for path in ENGINE
        if path.suffix == ".py"
        and layer_of(".".join(path.relative_to(ROOT).with_suffix("").parts)) == layer
    ]
    assert files
    shared = VOCABULARY if layer == "interpreter.lowering" else set()
    wrong = [
        (path.relative_to(ROOT).as_posix(), name)
        for path in files
        for name in imports_of(path)
        if layer_of(name) not in {layer, *LAYERS[layer]} and name.rpartition(".")[0] not in shared
    ]
    assert wrong == []


def test_every_folder_of_the_interpreter_has_its_place_among_the_layers():
    folders = {path.parent.name for path in (ROOT / "interpreter").glob("*/__init__.py")}
    placed = {layer.partition(".")[2] for layer in LAYERS}
    assert folders - placed == {"positions", "scenarios"}  # parts of the game's own layer
