"""Warnings: the manual's examples, what must stay quiet, and mistakes planted in real games."""

import re
from pathlib import Path

import pytest

import croupier
from croupier.interpreter.formats.sources import bundled_paths
from croupier.interpreter.game.ruleset import book_of

MANUAL = (Path(__file__).parents[2] / "docs/writing/errors.md").read_text("utf-8")
INTRODUCTION, *SECTIONS = MANUAL.split("\n## Warnings\n")[1].split("\n## ")[0].split("\n### ")
GAME = re.search(r"```rules\n(.*?)```", INTRODUCTION, re.S)[1]
BIDS = "each player:\n    var bid: 0..3, seen by me\n"


def codes(text):
    game = GAME.partition("winner:")[0] if "winner:" in text else GAME
    return [warning.code for warning in croupier.loads(game + text).warnings]


def codes_together(folder, *texts, base=""):
    (folder / "gems.rules").write_text(GAME + base)
    paths = [folder / f"more{number}.rules" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(f'game "{path.stem}"\nextends "gems"\n{text}\n')
    return [each.code for each in croupier.load(folder / "gems.rules", expansions=paths).warnings]


@pytest.mark.parametrize("section", SECTIONS, ids=lambda section: section.split("`")[1])
def test_the_example_of_a_code_gives_just_that_code(section, tmp_path):
    examples = re.findall(r"```text\n(.*?)```", section, re.S)
    found = codes(*examples) if len(examples) == 1 else codes_together(tmp_path, *examples)
    assert found == [section.split("`")[1]]


def test_the_bundled_games_and_their_mixes_have_no_warnings():
    families = {}
    for name in croupier.bundled():
        rules = croupier.load(name)
        assert rules.warnings == ()
        families.setdefault(book_of(rules).name, []).append(name)
    for first, *rest in families.values():
        assert not rest or croupier.load(first, expansions=rest).warnings == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("var a = 0    # spare; allow: no-end, unused-name", 0),
        ("# allow: unused-name\nvar a = 0\nvar b = 0\n\nvar c = 0", 1),
        ("var a = 0    # allow: unused-name\nvar b = 0", 1),
        ("var a = 0    # allow: no-end", 1),
        ('zone a "# allow: unused-name": seen by all', 1),
    ],
)
def test_what_a_comment_allows(text, expected):
    assert codes(text) == ["unused-name"] * expected


@pytest.mark.parametrize(
    "text",
    [
        'after play: say "{deck.top} is on {count(deck)} cards"',
        'after play: tell me "{deck.top.worth}"',
        'after play:\n    reveal deck.top\n    say "{deck.top.worth}"',
        'after play:\n    let c = deck.top\n    say "{c.worth}"\n    move c to box',
        'after play:\n    if me.score > 9:\n        say "{deck.top.worth}"\n        end game',
        "phase counting: score turn: count(turn.hand, Gem)",
        BIDS + 'after play:\n    say "{me.bid}"  # allow: secret-told\n    score me: me.bid',
        "window w:\n    after discard if count(me.hand) > 9\n    ask others\n    offer play",
        "instead of discard(card): do discard(card)\ninstead of discard(card): nothing",
        "phase again:\n    if turn.score > 3: stop\n    go to dealing",
        "after play: end game\nphase again: go to dealing",
        "after play: end phase\nphase more:\n    turns: choose play",
    ],
)
def test_what_is_sound_gives_no_warning(text):
    assert codes(text) == []


@pytest.mark.parametrize(
    "text",
    [
        BIDS + 'after play: say "{me.bid}"',
        BIDS + "var best = 0\nafter play:\n    let n = me.bid + 1\n    best = n",
        BIDS + 'note "{turn.bid}"',
        "var next_up: kind\nafter play: next_up = deck.top",
    ],
)
def test_a_secret_is_followed_to_where_it_escapes(text):
    assert codes(text) == ["secret-told"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("var n = 0\nafter play: score me: n\nbefore play: me chooses n in 1..3", 1),
        ("each player: var n = 0\nafter play: score me: me.n\nbefore play: roll n in 1..3", 1),
        ("var n = 0\nafter play: score me: n\nbefore play: roll n in 1..3 into n", 0),
        ("each player: var n = 0\nbefore play:\n    me chooses n in 1..3: me.n = n", 0),
    ],
)
def test_a_choice_that_hides_a_variable(text, expected):
    assert codes(text) == ["hidden-variable"] * expected


def test_reveal_is_named_as_the_cure_for_a_told_secret():
    (warning,) = croupier.loads(GAME + BIDS + 'after play: say "{me.bid}"').warnings
    assert "`reveal`" in warning.hint
    assert codes(BIDS + 'after play:\n    reveal me.bid\n    say "{me.bid}"') == []


def test_changes_of_a_definition_clash_if_their_order_matters(tmp_path):
    base, plus = "define n = 1\nafter play: score me: n\n", "change n = previous + 1"
    assert codes_together(tmp_path, plus, "change n = previous - 2", base=base) == []
    assert codes_together(tmp_path, plus, "change n = previous * 2", base=base) == [
        "expansion-order"
    ]


def test_never_takes_lists_that_are_joined():
    text = "card Ruby\nchange zone hand: never [Ruby] + worthy\nchange card Gem: worthy\n"
    with pytest.raises(croupier.RuleFault, match="Gem"):
        croupier.loads(GAME + text).new_game()


# The game, its text, the mistake, the code and, unless it is the mistake's own, the line reported.
PLANTED = [
    ("llama", "shuffle deck", "shuffle dek", "unknown-name"),
    ("llama", "choose play, draw, quit", "choose play, draw, qiut", "unknown-name"),
    ("llama", "starter = me ", "starter = 1 ", "wrong-type"),
    ("llama", "move card to pile", "move card to me", "wrong-type"),
    ("llama", "phase counting:", "phase counting", "missing-colon"),
    ("llama", "choose play, draw, quit", "choose play, draw", "unused-name", "action quit"),
    ("llama", "require lone_draw or ", "require ", "unused-name", "option lone_draw"),
    ("llama", "if all(p.score < losing_score for p in players): go", "go", "no-end"),
    ("llama", "        reveal p.hand\n", "", "secret-told", '"cards left"'),
    ("llama", "quit: me.resting = true", 'quit: say "{deck.top.rank}"', "secret-told"),
    ("llama", "{me.score % 10}", "{count(me.hand, Llama)}", "secret-told"),
    ("pig", "if die == 1:", "if die = 1:", "wrong-equals"),
    ("pig", "roll die in", "secretly roll die in", "secret-told", "gained += die"),
    ("maedn", "        if all_home: end game\n", "", "no-end", "    turns:"),
    ("kuhn_poker", "do lose(me)", "lose(me)", "missing-do"),
    ("kuhn_poker", "do lose(me)", "do lose(me, rival)", "wrong-arguments"),
    ("kuhn_poker", "turns until turns_played >= 2 and stakes_level:",
        "turns:", "unreached-phase", "phase showdown"),
    ("tic_tac_toe", " until champion != none or turns_played == 9", "", "no-end"),
    ("exploding_kittens", "after me, until", "after me, untill", "unknown-word"),
    ("exploding_kittens", "ask alert after me", "ask [p for p in alert where Nope in p.hand]",
        "secret-asked"),
    ("exploding_kittens", "react if stoppable", "react if can react", "secret-asked"),
    ("exploding_kittens", "move card to deck at depth", 'say "it lies at {depth}"', "secret-told"),
    ("exploding_kittens", "Tacocat: 4 copies, cat", "Tacocat: 4 copies, cta", "unused-name"),
    ("exploding_kittens", "    react: cancel", "    raect: cancel", "unused-block"),
    ("exploding_kittens", "    play: shuffle deck\n", "", "unplayable-card", "card Shuffle"),
    ("imploding_kittens", "after deal: move 1 ImplodingKitten from box to deck", "",
        "undealt-card", "card ImplodingKitten"),
    ("streaking_kittens", "after take if not me.blind", "after take if streaking", "secret-asked"),
    ("barking_kittens", "option barking: defuse, trade", "option barking: defuse, trades",
        "unknown-name", "barking == trade"),
]  # fmt: skip


@pytest.mark.parametrize("case", PLANTED, ids=lambda case: f"{case[0]}-{case[3]}")
def test_a_planted_mistake_is_reported_at_its_line(case):
    name, right, wrong, code, *elsewhere = case
    original = bundled_paths()[name].read_text("utf-8")
    text = original.replace(right, wrong, 1)
    place = text.index(*elsewhere) if elsewhere else original.index(right)
    try:
        found = croupier.loads(text).warnings
    except croupier.RulesError as error:
        found = error.diagnostics
    assert [each.line for each in found if each.code == code] == [text.count("\n", 0, place) + 1]


SHED = """game "Shed"
players 2
cards Number "{{n}}" for n in 1..3: 2 copies, points n, cost 1
card Skip: 2 copies, points 20, cost 2
    play: score me: 1
each player:
    zone hand: seen by me
define worth(card) = {worth}
action play(card in me.hand): score me: {gain}
action rest{rest}: nothing
phase playing:
    move all cards to player 0's hand
    turns until turns_played == 8: choose play, rest
winner: highest {end}
"""
HELD = "sum(worth(c) for c in me.hand)"
PICKED = "(card in me.hand)"


@pytest.mark.parametrize(
    ("gain", "worth", "end", "rest", "warned"),
    [
        ("1", "0", "me.score", "", True),
        ("card.n", "0", "me.score", PICKED, True),
        ("card.n", "card.points", HELD, PICKED, True),
        ("worth(card)", "card.points", HELD, "", True),
        # Like a treasure, it counts where it lies, or another action takes it.
        ("1", "card.points", HELD, "", False),
        ("count(me.hand, Number)", "0", "me.score", "", False),
        ("card.cost", "card.points", HELD, PICKED, False),
    ],
)
def test_cards_that_lack_the_block_which_others_have(gain, worth, end, rest, warned):
    rules = croupier.loads(SHED.format(gain=gain, worth=worth, end=end, rest=rest))
    found = [each.message for each in rules.warnings if each.code == "unplayable-card"]
    assert ["`Number`" in it and "`play` block" in it for it in found] == [True] * warned


def test_a_card_that_is_moved_by_its_name_is_dealt():
    text = 'game "G"\nplayers 2\ncard Crown\ncard Orb\nzone throne: seen by all\nwinner: true\n'
    warnings = croupier.loads(text + "phase p: move Crown to throne").warnings
    assert [it.span.text for it in warnings if it.code == "undealt-card"] == ["Orb"]
