"""The checker, through `check`.

Each file in checker_cases is cut into chunks at `# ---`. The first is a sound game called `base`,
which is appended to each other chunk, unless that has files of its own under `# === name` lines.
A line ends in `### code words` for each diagnostic on it, with words of the message and hint.
"""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from croupier.dsl.checker import check
from croupier.dsl.diagnostics import RulesError
from croupier.dsl.source import Source
from croupier.dsl.tree import declarations as d
from croupier.dsl.tree import nodes as s
from croupier.dsl.tree.checked import Constant, Local
from croupier.dsl.types import Basic, Many, Named

ROOT = Path(__file__).parents[2]
CASES = Path(__file__).parent / "checker_cases"
LIBRARIES = [
    Source(path.stem, path.read_text("utf-8")) for path in ROOT.glob("rulesets/libraries/*.rules")
]
BASE = (CASES / "files.rules").read_text("utf-8").split("# ---\n")[0]


def chunks():
    for path in sorted(CASES.glob("*.rules")):
        base, *rest = path.read_text("utf-8").split("# ---\n")
        line = base.count("\n") + 2
        for chunk in rest:
            yield pytest.param(base, chunk, id=f"{path.name}:{line}")
            line += chunk.count("\n") + 1


def run(given, others=(), scenarios=()):
    by_name = {source.name: source for source in (*given, *others)}
    return check(given, lambda _, name: by_name.get(name), scenarios)


def game(text):
    return run([Source("game", text + "\n" + BASE)])


def errors(text):
    with pytest.raises(RulesError) as raised:
        game(text)
    return raised.value.diagnostics


def expansions(*texts, base=BASE):
    """Check `texts` together. They may extend `base`."""
    sources = [Source("abc"[n], text) for n, text in enumerate(texts)]
    return run(sources, [Source("base", base)])


def assert_complete(checked):
    """Every expression has a type, and every name a meaning."""
    roots = [
        *checked.requirements, *checked.cards, *checked.card_sights, *checked.zones,
        *checked.variables, *checked.notes, *checked.actions.values(), *checked.effects.values(),
        *(hook.rule for hook in checked.hooks), *checked.phases, checked.winner, *checked.always,
        *checked.scenarios, *{m for m in checked.meanings.values() if isinstance(m, d.Define)},
    ]  # fmt: skip
    for node in (node for root in roots for node in s.walk(root)):
        if isinstance(node, s.Expr | d.Variable | d.Define):
            assert checked.types[node] is not Basic.UNKNOWN, node.span
        if isinstance(node, s.Binder | s.Let | d.Parameter):
            assert checked.types[node.name] is not Basic.UNKNOWN, node.span
        if isinstance(node, s.Name | s.Member | s.Call):
            assert node in checked.meanings, node.span


@pytest.mark.parametrize(("base", "chunk"), list(chunks()))
def test_chunk(base, chunk):
    _, *parts = re.split(r"^# === (.*)\n", chunk, flags=re.MULTILINE)
    files = dict(zip(parts[::2], parts[1::2], strict=True)) or {"game": chunk + base}
    given, others, scenarios = [], [Source("base", base)], []
    for heading, text in files.items():
        group = others if "not given" in heading else scenarios if "." in heading else given
        group.append(Source(heading.split(",")[0], text))
    try:
        checked = run(given, others, scenarios)
        assert_complete(checked)
        found = list(checked.warnings)
    except RulesError as error:
        found = list(error.diagnostics)
    unmet = []
    for source in (*given, *others, *scenarios):
        for number, line in enumerate(source.lines, 1):
            for expected in line.split("### ")[1:]:
                code, _, words = expected.strip().partition(" ")
                matches = [
                    each
                    for each in found
                    if (each.file, each.line, each.code) == (source.name, number, code)
                    and words in f"{each.message} {each.hint}"
                ]
                if matches:
                    found.remove(matches[0])
                else:
                    unmet.append(line)
    assert not found and not unmet, "\n".join([*map(str, found), *unmet])


@pytest.mark.parametrize("name", ["llama", "exploding_kittens"])
def test_a_bundled_game_is_wholly_resolved(name):
    text = (ROOT / "rulesets" / f"{name}.rules").read_text("utf-8")
    assert_complete(run([Source(name, text)], LIBRARIES))


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("deck + table", Many(Basic.CARD)),
        ("[deck, table]", Many(Basic.ZONE)),
        ("[deck.top, Wild]", Many(Basic.KIND)),
        ("if teams then deck else table", Basic.ZONE),
        ("if teams then deck else top(deck, 1)", Many(Basic.CARD)),
        ("if teams then none else turn", Basic.PLAYER),
        ("if teams then [] else [hearts]", Many(Named("Suit", ("clubs", "hearts")))),
        ("distinct(deck)", Many(Basic.KIND)),
        ("Plain", Many(Basic.KIND)),
        ("ring", Many(Basic.ZONE)),
        ("grid", Many(Basic.NUMBER)),
        ("mode", Named("mode", ("long", "short"))),
    ],
)
def test_the_type_of_an_expression(expression, expected):
    checked = game(f"define it = {expression}")
    [define] = [n for n in checked.types if isinstance(n, d.Define) and n.name.text == "it"]
    assert checked.types[define] == expected


def test_a_word_means_the_member_of_the_enum_that_is_wanted():
    checked = game('enum Tool: spades, hoes, hearts\nalways "a": hearts == trump')
    assert checked.meanings[checked.always[0].condition.left] == Constant(1)


def test_only_a_let_that_is_assigned_again_is_reassigned():
    checked = game("effect e:\n    let a = 1\n    let b = a\n    b += 1")
    _, second, assignment = checked.effects["e"].body
    assert checked.reassigned == {second.name}
    assert checked.meanings[assignment.target] == Local(second.name)


def test_traits_are_attributes_tags_and_generated_names():
    assert game("").traits == {
        "special": Basic.BOOLEAN,
        "Plain": Basic.BOOLEAN,
        "suit": Named("Suit", ("clubs", "hearts")),
        "rank": Basic.NUMBER,
        "points": Basic.NUMBER,
    }


def test_changes_reach_the_rules_of_the_extended_game():
    checked = expansions(
        """game "More"
extends "base"
after rest: total = 1
change card Wild: 3 more copies, points 9
    after rest: total = 2
after rest: total = 3
change zone table: ordered
change limit = previous + 1
change action play: require card.points > limit
winner: lowest me.score
""",
        base=BASE + 'always "a": Wild.points < limit\nscenario "s": expect true\n',
    )
    wild, table = checked.cards[0], checked.zones[1]
    assert [copies.value for copies in wild.copies] == [2, 3]
    assert [(hook.rule.body[0].value.value, hook.card) for hook in checked.hooks] == [
        (1, None),
        (2, wild),
        (3, None),
    ]
    assert table.ordered and table.sight.audience == "all"
    assert checked.meanings[checked.actions["play"].body[0].to.zone] is table
    assert len(checked.actions["play"].requires) == 1
    condition = checked.always[0].condition
    assert checked.meanings[condition.left.owner] is wild
    previous = checked.meanings[condition.right].value.left
    assert checked.meanings[previous].value.value == 3
    assert checked.winner.criteria[0].order == "lowest"
    assert (checked.title, checked.scenarios) == ("More", ())
    assert_complete(checked)


def test_expansions_merge_by_title_however_they_are_given():
    zebra = 'game "Zebra"\nextends "base"\nplayers 2..8\ncard Gem: points 1  # one copy\n'
    apple = 'game "Apple"\nextends "base"\nplayers 1..3\ncard Gem:  4 copies, points 1\n'
    for texts in (zebra, apple), (apple, zebra):
        checked = expansions(*texts)
        assert [source.text for source in checked.sources] == [BASE, apple, zebra]
        assert (checked.title, checked.players.fewest, checked.players.most) == ("Base", 1, 8)
        [gem] = [card for card in checked.cards if card.name.text == "Gem"]
        assert [copies.value for copies in gem.copies] == [4, 1]


def test_an_expansion_may_narrow_the_player_counts():
    players = expansions('game "Duel"\nextends "base"\nplayers 2\n').players
    assert (players.fewest, players.most) == (2, 2)


def chain(length):
    return "define d1 = 1\n" + "".join(f"define d{n + 1} = d{n}\n" for n in range(1, length))


def test_definitions_nest_thirty_deep():
    game(chain(30))
    assert [(each.code, each.line) for each in errors(chain(31))] == [("too-big", 31)]


def test_long_chains_do_not_overflow_the_stack():
    backwards = "\n".join(reversed(chain(1500).split("\n")))
    assert [each.code for each in errors(backwards)] == ["too-big"]
    circle = backwards.replace("d1 = 1", "d1 = d1500")
    assert {each.code for each in errors(circle)} == {"recursion", "too-big"}


def test_a_ruleset_has_at_most_32_files():
    def files(count):
        links = [f'game "{n}"\nextends "f{n + 1}"\n' for n in range(count - 1)]
        return [Source(f"f{n}", text) for n, text in enumerate([*links, BASE])]

    first, *rest = files(32)
    assert len(run([first], rest).sources) == 32
    first, *rest = files(33)
    with pytest.raises(RulesError, match=r"error\[too-big\]"):
        run([first], rest)


def test_the_first_hundred_errors_are_reported_in_order():
    found = errors(
        "".join(f"define d{n} = d{n + 1} + nope\n" for n in range(20)) + "define d20 = 0"
    )
    assert [each.line for each in found] == list(range(1, 21))
    found = errors("".join(f"define d{n} = nope\n" for n in range(150)))
    assert [each.line for each in found] == list(range(1, 101))


def test_every_code_that_the_cases_expect_is_documented():
    expected = {
        code
        for path in CASES.glob("*.rules")
        for code in re.findall(r"### (\S+)", path.read_text())
    }
    documented = re.findall(
        r"^[|#]+ `(\S+)`", (ROOT / "docs/writing/errors.md").read_text("utf-8"), re.M
    )
    assert expected <= set(documented)


KITTENS = re.split(r"(\w+)", (ROOT / "rulesets/exploding_kittens.rules").read_text("utf-8"))


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(st.randoms(use_true_random=False))
def test_a_game_with_a_wrong_word_is_refused_or_wholly_resolved(random):
    pieces, places = list(KITTENS), range(1, len(KITTENS), 2)
    pieces[random.choice(places)] = KITTENS[random.choice(places)]
    try:
        checked = run([Source("game", "".join(pieces))], LIBRARIES)
    except RulesError as error:
        assert "error[" in str(error)
    else:
        assert_complete(checked)
