"""The examples in the manual work, and its links lead somewhere."""

import re
import textwrap
from pathlib import Path
from random import Random
from urllib.parse import unquote

import pytest

import croupier
from croupier.interpreter.scenarios import run_scenarios
from croupier.interpreter.scenarios.typos import load_with_scenarios

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIAL = ROOT / "docs/writing/tutorial.md"
MOVES_TO_END = 50_000

FENCE = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: +(\S+)", re.MULTILINE)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    """Each block after as many empty lines as precede it, so that errors name the page's line."""
    text = page.read_text(encoding="utf-8")
    return [
        "\n" * text.count("\n", 0, block.start(2)) + textwrap.dedent(block[2])
        for block in FENCE.finditer(text)
        if block[1] == language
    ]


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ +(.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", each.strip().lower()).replace(" ", "-") for each in headings}


RULES = [
    pytest.param(page, text, id=f"{name_of(page)}-{number}")
    for page in PAGES
    for number, text in enumerate(blocks(page, "rules"), 1)
]
SCRIPTED = [page for page in PAGES if blocks(page, "python")]


def test_there_are_examples_to_run():
    assert RULES
    assert SCRIPTED


@pytest.mark.parametrize(("page", "text"), RULES)
def test_a_ruleset_checks_and_plays_to_its_end(page, text):
    rules = croupier.loads(text, name=page.stem)
    assert rules.warnings == ()
    for seed in range(3):
        game, random = rules.new_game(seed=seed), Random(seed)
        for _ in range(MOVES_TO_END):
            if game.over:
                break
            game.play(random.choice(game.moves()))
        assert game.over


@pytest.mark.parametrize(
    ("page", "text"), [each for each in RULES if "\nscenario " in each.values[1]]
)
def test_the_scenarios_of_a_ruleset_pass(page, text, tmp_path):
    path = tmp_path / f"{page.stem}.rules"
    path.write_text(text, encoding="utf-8")
    outcomes = list(run_scenarios(load_with_scenarios(path)))
    assert len(outcomes) == text.count("\nscenario ")
    assert [each.failure for each in outcomes if each.failure] == []


def test_the_tutorials_steps_add_up_to_its_whole_game():
    def lines(*texts):
        return {line.strip() for text in texts for line in text.splitlines()}

    first, whole = blocks(TUTORIAL, "rules")
    typed = lines(*blocks(TUTORIAL, "text"))
    assert typed - lines(whole) == {"action dig:"}  # a later step rewrites it
    assert lines(whole) <= lines(first) | typed


def test_the_tutorials_mistake_gives_the_error_that_it_shows():
    mistaken = blocks(TUTORIAL, "rules")[0].lstrip().replace("me.bucket", "bucket")
    with pytest.raises(croupier.RulesError) as raised:
        croupier.loads(mistaken, name="low_tide.rules")
    assert str(raised.value) == blocks(TUTORIAL, "console")[0].strip()


@pytest.mark.parametrize("page", SCRIPTED, ids=name_of)
def test_the_python_of_a_page_runs(page, tmp_path, monkeypatch):
    """A block may use the names of those above it."""
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for text in blocks(page, "python"):
        exec(compile(text, page, "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_relative_links_resolve(page):
    broken = []
    for inline, defined in LINK.findall(re.sub(r"`[^`\n]*`", "", prose(page))):
        link = inline or defined
        if re.match(r"[a-z]+:", link):
            continue
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (
            anchor and target.suffix == ".md" and anchor not in anchors(target)
        ):
            broken.append(link)
    assert broken == []


def test_the_reference_names_all_that_is_exported():
    quoted = set(re.findall(r"`(?:croupier\.)?(\w+)", prose(ROOT / "docs/programming/api.md")))
    assert [name for name in croupier.__all__ if name not in quoted] == []
