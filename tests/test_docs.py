"""The examples in the manual work, and its links lead somewhere.

| block | what is done with it |
| `rules`, a whole game | it has no warnings, its scenarios pass, and random play ends |
| `rules`, a part of one | it is completed from `SAMPLE` and checked, and its scenarios pass |
| `csv` | it is the file `cards.csv` of the examples below it |
| `rules`, a library | it is checked and tested alone, and the page's other blocks can use it |
| `values` | `expression  # value` holds at the table that the page's first scenario lays out |
| `python` | it runs |
"""

import re
import textwrap
from pathlib import Path
from random import Random
from urllib.parse import unquote

import pytest

import croupier
from croupier.interpreter.game.inspection import evaluate
from croupier.interpreter.game.ruleset import book_of
from croupier.interpreter.scenarios import givens, run_scenarios
from croupier.interpreter.scenarios.typos import load_with_scenarios

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIAL = ROOT / "docs/writing/tutorial.md"
MOVES_TO_END = 50_000

FENCE = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
DECLARED = re.compile(r"game|players|phase|winner|(card|zone|define|action) \w+")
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
VALUED = [page for page in PAGES if blocks(page, "values")]
SAMPLE = blocks(ROOT / "docs/writing/language/README.md", "rules")[0].lstrip()
# A part need not make use of all that it declares, or of the sample's cards.
UNUSED = {"unused-name", "undealt-card", "unplayable-card"}


def has(text, start):
    return re.search(rf"^{start}\b", text, re.MULTILINE) is not None


def is_whole(text):
    return has(text, "game") and (has(text, "winner") or has(text, "extends"))


def completed(text):
    """A part as a whole game, in the way that "How to read the examples" tells."""
    if is_whole(text) or has(text, "library"):
        return text
    if has(text, "change") and not has(text, r"(cards \w+ from|use)"):
        return f'{text}game "More"\nextends "treasure"\n'
    actions = re.findall(r"^action (\w+)(?!.* beside )\b", text, re.MULTILINE)
    offered = re.findall(r"\w+", " ".join(re.findall(r"\b(?:choose|offer) .*", text + SAMPLE)))
    new = "".join(f"{action}, " for action in actions if action not in offered)
    declarations = re.split(r"(?m)^(?=\S)", SAMPLE.replace("choose ", f"choose {new}"))[1:]
    kept = (each for each in declarations if not has(text, f" *{DECLARED.search(each)[0]}"))
    return text + "".join(kept)


def loaded(page, text, folder):
    (folder / "treasure.rules").write_text(SAMPLE, encoding="utf-8")
    for sheet in blocks(page, "csv"):
        if len(sheet) - len(sheet.lstrip()) < len(text) - len(text.lstrip()):
            (folder / "cards.csv").write_text(sheet.lstrip(), encoding="utf-8")
    for block in blocks(page, "rules"):
        if title := re.search(r'^library "(.+)"', block, re.MULTILINE):
            (folder / f"{title[1].lower()}.rules").write_text(block, encoding="utf-8")
    (folder / f"{page.stem}.rules").write_text(completed(text), encoding="utf-8")
    return load_with_scenarios(folder / f"{page.stem}.rules")


def test_there_are_examples_to_run():
    assert RULES
    assert SCRIPTED
    assert VALUED


@pytest.mark.parametrize(("page", "text"), [each for each in RULES if is_whole(each.values[1])])
def test_a_whole_game_has_no_warnings_and_plays_to_its_end(page, text, tmp_path):
    rules = loaded(page, text, tmp_path)
    assert rules.warnings == ()
    for seed in range(3):
        game, random = rules.new_game(seed=seed), Random(seed)
        for _ in range(MOVES_TO_END):
            if game.over:
                break
            game.play(random.choice(game.moves()))
        assert game.over


@pytest.mark.parametrize(("page", "text"), RULES)
def test_an_example_checks_and_its_scenarios_pass(page, text, tmp_path):
    rules = loaded(page, text, tmp_path)
    assert [str(each) for each in rules.warnings if each.code not in UNUSED] == []
    outcomes = list(run_scenarios(rules))
    assert len(outcomes) == text.count("\nscenario ")
    assert [each.failure for each in outcomes if each.failure] == []


@pytest.mark.parametrize("page", VALUED, ids=name_of)
def test_expressions_have_the_values_that_are_shown(page, tmp_path):
    rules = loaded(page, blocks(page, "rules")[0], tmp_path)
    table = book_of(rules).checked.scenarios[0]
    probes = list(givens.probes(rules, table))
    engine = book_of(rules).engine(*givens.configuration(rules, table), probes=probes)
    game = givens.stage(rules, table, engine)
    lines = [line for line in "".join(blocks(page, "values")).splitlines() if line]
    shown = dict(re.split(r" +# ", line) for line in lines)
    assert {text: evaluate(game, text) for text in shown} == shown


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
