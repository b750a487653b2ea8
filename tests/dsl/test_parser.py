import re
from pathlib import Path

import pytest
from attrs import fields
from hypothesis import given, settings
from hypothesis import strategies as st

from croupier.dsl.parser import RESERVED, lalr, lexer, parse
from croupier.dsl.source import Source
from croupier.dsl.tree import declarations as d
from croupier.dsl.tree import nodes as s

from ..sweeps import sizes

ROOT = Path(__file__).parents[2]
BUNDLED = sorted(p for p in (ROOT / "rulesets").rglob("*") if p.suffix in (".rules", ".scenarios"))
GRAMMAR = (ROOT / "dsl" / "parser" / "grammar.lark").read_text(encoding="utf-8")
KEYWORDS = sorted(set(re.findall(r'"([a-z]+)"', GRAMMAR)))


def run(text):
    return parse(Source("test.rules", text))


def clean(text):
    declarations, errors = run(text)
    assert not errors, "\n".join(map(str, errors))
    return declarations


def in_effect(text):
    return "effect e:\n" + "".join(f"    {line}\n" for line in text.split("\n"))


RARE = {"several", "result", "ranks", "afterwards", "of_library", "index_names", "board"}
RARE |= {"sheet", "row_of", "of"}


def _is_there(part):
    return any(part) if isinstance(part, tuple) else bool(part)


def shape(value):
    """A tree in brief: names and numbers bare, absent parts as `_`, and no spans."""
    match value:
        case s.Name(text=text) | s.Word(text=text):
            return text
        case s.Number(value=number):
            return str(number)
        case d.Phrase(text=text):
            return f"<{text}>"
        case s.Node():
            parts = [
                shape(part)
                for field in fields(type(value))[1:]
                if _is_there(part := getattr(value, field.name)) or field.name not in RARE
            ]
            return f"{type(value).__name__}({' '.join(parts)})"
        case tuple():
            return f"[{' '.join(map(shape, value))}]"
    return "_" if value is None else str(value)


def found(text):
    return [(error.line, error.code) for error in run(text)[1]]


def test_the_grammar_is_short_and_has_no_conflicts():
    assert len(GRAMMAR.splitlines()) < 240
    assert lalr.build().options.strict


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.name)
def test_bundled_files_parse_alike_with_tabs(path):
    text = path.read_text(encoding="utf-8")
    tabbed = re.sub(r"(?m)^(    )+", lambda run: "\t" * (len(run[0]) // 4), text)
    assert shape(clean(tabbed.replace("\n", "  \n\n"))) == shape(clean(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * -3 - 4", "Binary(- Binary(+ 1 Binary(* 2 Unary(- 3))) 4)"),
        ("(1 + 2) * 3", "Binary(* Binary(+ 1 2) 3)"),
        ("not a in b or c and d", "Binary(or Unary(not Binary(in a b)) Binary(and c d))"),
        ("a not in 1..n + 1", "Binary(not in a Range(1 Binary(+ n 1)))"),
        ("p in ps starting with q", "Binary(in p Binary(starting with ps q))"),
        ("if a then none else true", "Conditional(a NoneValue() Boolean(True))"),
        ("ring[5].top", "Member(Index(ring [5]) top)"),
        ("player 0's hand", "Member(Seat(0) hand)"),
        ("player 0’s hand", "Member(Seat(0) hand)"),
        ("player.zone", "Member(player zone)"),
        ("top(deck, 3)", "Call(top [deck 3])"),
        ("[[], [a, b,]]", "ListOf([ListOf([]) ListOf([a b])])"),
        ("all(k for k in xs where c)", "Call(all [Comprehension(k [Binder(k xs c _)])])"),
        ("[a for a in x for b in y]", "Comprehension(a [Binder(a x _ _) Binder(b y _ _)])"),
        (
            "can move or can c.play(1)",
            "Binary(or Can(Invocation(_ move [])) Can(Invocation(c play [1])))",
        ),
        ("\n  a\n  # why\n  and [b,\n    c\n]", "Binary(and a ListOf([b c]))"),
        ("cafe\u0301 + नमस्ते", "Binary(+ caf\u00e9 नमस्ते)"),
        ("0" * 5000 + "7", "7"),
    ],
)
def test_expressions(text, expected):
    assert shape(clean(f"define x = {text}")[0].value) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("move card to pile", "Move(card Destination(pile _ False))"),
        ("move cards to x at 2", "Move(cards Destination(x 2 False))"),
        ("move 1 card from a under b", "Deal(1 False _ a Destination(b _ True))"),
        ("move up to n cards from a to b", "Deal(n True _ a Destination(b _ False))"),
        ("move amount kind from a to b", "Deal(amount False kind a Destination(b _ False))"),
        ("move all c.kind from a to b", "Deal(_ False Member(c kind) a Destination(b _ False))"),
        ("move all cards from a to b", "Deal(_ False _ a Destination(b _ False))"),
        ("move all cards to deck", "Gather(deck)"),
        ("remove 3 from xs", "ListEdit(remove 3 xs)"),
        ("reveal a\nshow a to p", "Show(a _) Show(a p)"),
        ('tell p "hi"', "Say(Text(hi []) p)"),
        ('score p: 5\nscore p "a": 1', "Score(p _ 5 []) Score(p a 1 [])"),
        ("end turn, next next(me)\nend game", "End(turn Call(next [me])) End(game _)"),
        ("go to end", "GoTo(end)"),
        ("do card.play(1)", "Do(Invocation(card play [1]))"),
        ("repeat 1 time: stop\nrepeat: cancel",
         "Repeat(1 [Simple(stop)]) Repeat(_ [Simple(cancel)])"),
        ("as p: x -= 1", "As(p [Assign(x -= 1)])"),
        ("if a: stop\nelse if b: cancel\nelse: nothing",
         "If(a [Simple(stop)] [If(b [Simple(cancel)] [Simple(nothing)])])"),
        ("if a: choose roll\nelse: stop",
         "If(a [Choose([Invocation(_ roll [])] _)] [Simple(stop)])"),
        ("choose pass\nelse: stop", "Choose([Invocation(_ pass [])] [Simple(stop)])"),
        ("me secretly chooses n in xs", "Chooses(me True Binder(n xs _ _) _ False _ _)"),
        ("me chooses n in xs, up to 2 times: stop\nelse: cancel",
         "Chooses(me False Binder(n xs _ _) 2 True [Simple(stop)] [Simple(cancel)])"),
        ("secretly roll die in 1..6", "Chance(roll True Binder(die Range(1 6) _ _) _ _)"),
    ],
)  # fmt: skip
def test_statements(text, expected):
    assert shape(clean(in_effect(text))[0].body) == f"[{expected}]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('game "a \\"b\\" {{c}} \\\\"', 'Title(a "b" {c} \\)'),
        ("players 2", "Players(2 2)"),
        ("option a: guide, all", "Option(a [guide all] guide)"),
        ("option a: -5..5 = -1", "Option(a range(-5, 6) -1)"),
        ("option a = true", "Option(a [False True] True)"),
        ("card X", "Card(X [] [] [] [] [] [] [] [])"),
        ("card X: n - 1 copies, cost -3, top",
         "Card(X [] [] [Binary(- n 1)] [Attribute(cost Unary(- 3)) Attribute(top _)] [] [] [] [])"),
        ("change card X: n more copies", "Change(Card(X [] [] [n] [] [] [] [] []))"),
        ("cards X for a in A, b in B:\n  var v = 0, until moved\n  seen by all if c",
         "Card(X [] [Binder(a A _ _) Binder(b B _ _)] [] [] [] [] "
         "[Variable(v [] card _ 0 _ True)] [Sight(all c)])"),
        ("change zone hand: never X unless c",
         "Change(Zone(hand [] _ game False _ _ [Never(X c)] _))"),
        ('zone z[player] "Z": ordered, seen by me, holds 2, top saved as "t"',
         "Zone(z [player] Z game True Sight(me _) 2 [] t)"),
        ("var x[1..3, Suit]: player", "Variable(x [Range(1 3) Suit] game player _ _ False)"),
        ("each turn:\n  var x: list of 1..6 max 2",
         "Each(turn [Variable(x [] turn ListType(Range(1 6) 2) _ _ False)])"),
        ("change f(card, n: number) = previous",
         "Change(Define(f [Parameter(card card) Parameter(n number)] previous))"),
        ("action a(x in xs) beside b:\n  prefer c\n  cost: stop\n  cancel",
         "Action(a [Binder(x xs _ _)] b [Require(c _ True)] [Simple(stop)] [Simple(cancel)])"),
        ("instead of e(this) while this in z if c: stop",
         "Trigger(instead [e] [this] z c [Simple(stop)])"),
        ("window w:\n  after a, b if c\n  ask ps after me, until one reacts\n  offer r",
         "Window(w after [a b] c Binary(after ps me) True [Invocation(_ r [])])"),
        ("phase p:\n  stop\n  turns from a where b until c: cancel",
         "Phase(p [Simple(stop)] Turns(a b c [Simple(cancel)]))"),
        ("winner: a, then lowest b", "Winner([Criterion(_ a) Criterion(lowest b)])"),
    ],
)  # fmt: skip
def test_declarations(text, expected):
    assert shape(clean(text)) == f"[{expected}]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("player 0: advance  ring[1, 2] 3  # why", "Play(0 <advance ring[1, 2] 3>)"),
        ("player 1: card #2", "Play(1 <card #2>)"),
        ("player 0: cat B from player 1's porch", "Play(0 <cat B from player 1's porch>)"),
        ("chance: 6, 5", "Play(_ <6>) Play(_ <5>)"),
        ("expect deck: nothing", "ExpectCards(_ Contents(deck []))"),
        ("expect player 0 sees deck: A ?*2", "ExpectCards(0 Contents(deck [<A> <?> <?>]))"),
        ("expect player 0's out", "ExpectThat(Member(Seat(0) out))"),
        ("expect player 2 cannot see deck", "ExpectHidden(2 deck)"),
        ("expect player 1 is asked", "ExpectAsked(1)"),
        ("expect player 0 can only: a g[1, 2],\n    b", "ExpectMoves(0 [<a g[1, 2]> <b>])"),
        ('expect player 0 can: play "A b"', 'ExpectMove(0 True <play "A b"> _)'),
        ('expect player 0 cannot: play A because "weak"', "ExpectMove(0 False <play A> weak)"),
        ('expect player 0 cannot read "x"', "ExpectText(0 False x)"),
        ("expect winners: player 0, player 2", "ExpectWinners([0 2])"),
        ("expect winners: nobody", "ExpectWinners([])"),
    ],
)
def test_scenario_steps(text, expected):
    assert shape(clean(f'scenario "s":\n  {text}')[0].steps) == f"[{expected}]"


def test_givens():
    lines = ["3 players", "seed 7", "option m = short", "phase p", "turn = player 1"]
    lines.append('deck: 3 L "See the Future" Skip*2')
    text = 'scenario "s":\n' + "".join(f"  given {line}\n" for line in lines)
    assert shape(clean(text)[0]) == (
        "Scenario(s 3 7 [Setting(m short)] p [Assign(turn = Seat(1)) "
        "Contents(deck [<3> <L> <See the Future> <Skip> <Skip>])] [])"
    )


@pytest.mark.parametrize("word", sorted(set(KEYWORDS) - RESERVED))
def test_a_keyword_that_is_not_reserved_serves_as_a_name(word):
    text = "let W = W.W + 1\nW += W\nW chooses W in W\nmove W to W\ndo W(W)"
    body = clean(in_effect(text.replace("W", word)))[0].body
    assert shape(body) == shape(clean(in_effect(text))[0].body).replace("W", word)


@pytest.mark.parametrize("word", sorted(RESERVED))
def test_a_reserved_word_is_called_one(word):
    assert found(f"var {word} = 1") == [(1, "reserved-word")]


def test_holes_keep_their_text_and_their_place():
    [note] = clean('note "\\"{{a}} { me.score / 10 } and {b}"')
    assert note.text.template == '"{{a}} { me.score / 10 } and {b}'
    assert [(key, hole.span.text) for key, hole in note.text.holes] == [
        (" me.score / 10 ", "me.score / 10"),
        ("b", "b"),
    ]


def test_spans_cover_brackets_and_blocks():
    [effect] = clean(
        "effect e:\n    if (a + b) * c > 1:\n        stop\n    else: cancel  # why\n\n"
    )
    assert effect.body[0].condition.left.span.text == "(a + b) * c"
    span = effect.body[0].span
    assert (span.line, span.column, span.end_line, span.end_column) == (2, 5, 4, 17)


def test_the_lexer_keeps_comments():
    lines = lexer.lines(Source("test.rules", "# a\nx = [1,  # b\n  # c\n  2]\n  # d"))
    assert [[token.text for token in line.comments] for line in lines] == [
        ["# a"],
        ["# b", "# c"],
        ["# d"],
    ]


@pytest.mark.parametrize(
    ("text", "code", "marked", "words"),
    [
        (in_effect("shufle deck"), "unknown-word", "shufle", "`shuffle`"),
        (in_effect("if a: stp"), "unknown-word", "stp", "`stop`"),
        (in_effect("if a: stop\nelif b: stop\nelse: stop"), "unknown-word", "elif", "`else if`"),
        (in_effect("move a into b"), "unknown-word", "into", "`to`"),
        (in_effect("if a = 1: stop"), "wrong-equals", "=", "`==`"),
        ("card A: 2 copies, rank = 6", "wrong-equals", "=", "leave it out"),
        ("card A: 2 copies, big rank = 6", "wrong-equals", "=", "`==`"),
        ("action big move: stop", "syntax", "move", "`big_move`"),
        (in_effect("draw 1 card from a to b"), "syntax", "draw", "`move 2 cards"),
        (in_effect("swap a with b"), "syntax", "with", "swap me.hand and"),
        (in_effect("for each p in ps: stop"), "syntax", "p", "leave out `each`"),
        (in_effect("if deck is empty: stop"), "syntax", "is", "`empty(zone)`"),
        (in_effect("if p has Wild: stop"), "syntax", "has", "`card in me.hand`"),
        (in_effect("me chooses 2 cards in a, 2 times: stop"), "repeated", "2 times", "one of them"),
        (in_effect("choose suit in Suit"), "syntax", "in", "`me chooses"),
        (in_effect("if a\n    stop\nelse: stop"), "missing-colon", "", "`:`"),
        (in_effect("move all Coin to deck"), "syntax", "to", "`move all Coin from box"),
        (in_effect("move all A + B from box to deck"), "syntax", "+", "a line of its own"),
        (in_effect("while any xs: stop"), "syntax", "xs", "`not empty(xs)`"),
        (in_effect("if no xs: stop"), "syntax", "xs", "`empty(xs)`"),
        (in_effect("if a: next(me) wins"), "syntax", "wins", "`end game`"),
        (in_effect("for x in xs: break"), "unknown-word", "break", "`end loop`"),
        (in_effect("continue"), "unknown-word", "continue", "`where`"),
        (in_effect("repeat until a: stop"), "syntax", "a", "`while not"),
        (in_effect("clear dice"), "syntax", "clear", "`dice = []`"),
        (in_effect("me may choose c in a: stop"), "syntax", "may", "up to 1 time"),
        (in_effect("me chooses c from hand: stop"), "syntax", "hand", "card in me.hand"),
        (in_effect("n = count(c in a where c.x)"), "syntax", "where", "card for card in"),
        (in_effect("if any c in a: stop"), "syntax", "c", "for card in deck"),
        (in_effect("n = max(players by score)"), "syntax", "by", "`best p in"),
        (in_effect("if a is not 3: stop"), "syntax", "is", "`!=`"),
        (in_effect("shuffle a into b"), "syntax", "into", "`move pile to deck`"),
        (in_effect("move a to bottom of b"), "syntax", "of", "under"),
        ("action a:\n  let x = 1\n  cost: n = x\n  n = x", "misplaced", "x", "another name"),
        (in_effect("me loses"), "syntax", "loses", "`eliminate me`"),
        ("var x: list of list of 1..3 max 2", "syntax", "of", "two indices"),
        ("board b:\n  A - B\n  3 - C", "syntax", "3", "linked places"),
        ('scenario "s":\n  given a.x, b.x = 1', "syntax", ",", "`given [a1, b2].owner"),
        ('scenario "s":\n  white: go', "syntax", "white", "by number"),
        (in_effect("deal(me)"), "missing-do", "deal", "`do`"),
        (in_effect("card.play"), "missing-do", "card", "`do`"),
        (in_effect("do (a)"), "syntax", "", "`.`"),
        (in_effect("x = a < b < c"), "syntax", "<", "`and`"),
        (in_effect("if a and: stop"), "syntax", ":", "a value"),
        (in_effect("if a && b: stop"), "bad-character", "&&", "`and`"),
        (in_effect("for p in ps: if a: stop"), "misplaced", "if", "new line"),
        (in_effect("stop\nelse: stop"), "misplaced", "else", "`if`"),
        (in_effect('say "a {b"'), "bad-text", "{", "`{{`"),
        (in_effect('say "{b c}"'), "bad-text", "c", "one value"),
        (in_effect('say "\\n"'), "bad-text", "\\n", "backslash"),
        ("action a:\n  stop\n  require b", "misplaced", "require", "first"),
        ("action a:\n  stop\n  cost: stop", "misplaced", "cost", "before the rest"),
        ("phase p:\n  turns: stop\n  stop", "misplaced", "turns", "last"),
        ("shuffle deck", "misplaced", "shuffle", "in an action"),
        ('scenario "s":\n  chance: 1\n  given seed 1', "misplaced", "given seed 1", "before"),
        ("action a(x in xs:\n  stop\nvar y = 1", "unclosed-bracket", "(", "`)`"),
        ("var x = [1)", "unmatched-bracket", ")", "opening"),
        ('game "a', "unclosed-text", '"a', "never closed"),
        ("game “a”", "curly-quote", "“", "straight"),
        ("var x = 1.5", "bad-number", "1.5", "whole"),
        ("var x\u200b = 1", "bad-character", "x\u200b", "U+200B"),
        ("phase p:\nshuffle deck\nmove a to b", "missing-block", ":", "indent"),
        ("phase p:\n    stop\n  cancel\n  stop", "bad-indentation", "cancel", "not level"),
        ("phase p:\n    stop\n\tcancel", "mixed-indentation", "cancel", "tabs and spaces"),
        ("card A:\n    points: 5", "syntax", ":", "leave it out"),
        ("card A:\n    play shuffle deck", "missing-colon", "", "colon"),
        ("card A: cost red 1", "syntax", "1", "`cost` takes one value"),
        ("card A: points 2 rank 1", "syntax", "rank", "with commas between"),
        ("phase p: move card from a to b", "syntax", "from", "move card to pile"),
        ("phase p: me chooses any lot of x in a", "syntax", "lot", "`number`"),
        ("action a:\n  let x = " + "y" * 999 + "\n  require x" * 210, "too-big", "x", "`define`"),
        ("phase p: roll some dice in 1..6", "syntax", "some", "roll 2 dice"),
        ("define f:\n    let a = 1", "misplaced", "let a = 1", ""),
        ("option a: 1..5 = 9", "bad-option", "9", "not among"),
        ("option a: 0, 1 = true", "bad-option", "true", "not among"),
        ("option a: 1, b", "bad-option", "1, b", "only numbers"),
        ("zone z: holds 1, holds 2", "repeated", "holds 2", "once"),
        ("window w:\n  before a\n  offer b", "incomplete-window", "w", "`ask`"),
    ],
)
def test_a_slip_gives_one_error_that_names_it(text, code, marked, words):
    [error] = run(text)[1]
    assert (error.code, error.span.text) == (code, marked)
    assert words in f"{error.message} {error.hint}"


def test_one_run_finds_every_error_and_keeps_the_rest():
    declarations, errors = run(
        "zone deck: orderd\n"
        "action a:\n"
        "    require x ==\n"
        "    require y\n"
        "    for p of ps:\n"
        "        let inner = 1\n"
        "    stop\n"
        "card X: 1 copy\n"
        "    var tapped 3\n"
        "    play: cancel\n"
    )
    assert [error.line for error in errors] == [1, 3, 5, 9]
    assert [shape(declaration) for declaration in declarations] == [
        "Broken([zone deck orderd])",
        "Action(a [] _ [Require(y _ False)] [] "
        "[Broken([require x]) Broken([for p of ps let inner]) Simple(stop)])",
        "Card(X [] [] [1] [] [Action(play [] _ [] [] [Simple(cancel)])] [] [] [])",
        "Broken([var tapped])",
    ]


NESTINGS = {
    "brackets": lambda n: "define x = " + "(" * n + "1" + ")" * n,
    "calls": lambda n: "define x = " + "f(" * n + "1" + ")" * n,
    "operators": lambda n: "define x = 1" + " + 1" * n,
    "negations": lambda n: "define x = " + "not " * n + "a",
    "conditionals": lambda n: "define x = " + "if a then b else " * n + "c",
    "members": lambda n: in_effect("move 1 a" + ".b" * n + " from a to b"),
    "loops": lambda n: "define x = [a" + " for a in b" * n + "]",
    "holes": lambda n: 'note "{1' + " + 1" * n + '}"',
    "else-if": lambda n: in_effect("if a: stop" + "\nelse if a: stop" * n),
    "blocks": lambda n: in_effect(
        "".join(" " * i + "if a:\n" for i in range(n)) + " " * n + "stop"
    ),
}


@pytest.mark.parametrize("nest", NESTINGS.values(), ids=NESTINGS)
def test_nesting_is_limited(nest):
    assert found(nest(55)) == []
    for depth in (61, 1200):
        assert {code for _, code in found(nest(depth))} == {"too-big"}


def test_sizes_are_limited():
    assert found(f"var x = {2**63 - 1}") == []
    assert found(f"var x = {2**63}") == [(1, "too-big")]
    assert found("players " + "9" * 100_000) == [(1, "too-big")]
    assert found("var x = [" + "1, " * 100_000 + "]") == [(1, "too-big")]
    assert found('scenario "s":\n  given deck: A*1000') == []
    assert found('scenario "s":\n  given deck: A*1001') == [(2, "too-big")]
    assert found('scenario "s":\n  given deck:' + " A*1000" * 201) == [(2, "too-big")]


def test_it_stops_after_a_hundred_errors():
    assert found("var\n" * 500) == [(n, "syntax") for n in range(1, 101)] + [(101, "too-big")]


PIECES = [*KEYWORDS, *':,=()[]."{}#*-?\\\t', "\n", "\n    ", "\n        ", "..", "'s", "1", "x"]


@pytest.mark.parametrize("examples", sizes(20, 150))
def test_any_damage_gives_errors_that_can_be_shown(examples):
    settings(max_examples=examples)(given(st.data())(damage_and_check))()


def damage_and_check(data):
    text = data.draw(st.sampled_from(BUNDLED)).read_text(encoding="utf-8")[:3000]
    for _ in range(5):
        at = data.draw(st.integers(0, len(text)))
        piece = data.draw(st.sampled_from(PIECES) | st.text(max_size=3))
        text = text[:at] + piece + text[at + data.draw(st.integers(0, 8)) :]
    declarations, errors = run(text)
    broken = [n for top in declarations for n in s.walk(top) if isinstance(n, s.Broken)]
    assert errors or not broken
    for error in errors:
        assert str(error).startswith(f"test.rules:{error.line}:")
        assert not re.search(r"\b(_NL|NAME|NUMBER|STRING|RAW|BROKEN|_?INDENT)\b", error.message)
