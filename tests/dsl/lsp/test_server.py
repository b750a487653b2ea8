"""`croupier lsp` as a process, through pygls's client."""

import asyncio
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

from croupier.dsl import builtins
from croupier.interpreter.base.errors import UsageError
from croupier.interpreter.commands import lsp as command

RULESETS = Path(__file__).parents[3] / "rulesets"

# 𠮷 and 🂡 each take two units of UTF-16. Only to Python does U+2028 end a line.
BASE = """\
game "Año"    # one\u2028line
players 2..4
enum Suit: oros, copas
cards Naipe "{valor} {palo}" for palo in Suit, valor in 1..3: 2 copies
card Joker: 1 copy, wild

# Face down.
zone 𠮷山: ordered, seen by nobody    # the stock
each player:
    zone mano: seen by me
var trump = oros
define worth(card) = card.valor * 2

action jugar(carta in me.mano):
    let gain = worth(carta)
    say "🂡 {carta} 🂡 {count(𠮷山)}"
    move carta to 𠮷山
    score me: gain
    let later = gain

effect deal:
    for p in players: move 1 card from box to p.mano

phase main:
    do deal
    turns until empty(turn.mano):
        choose jugar

winner: highest me.score
"""


def units(text):
    return len(text.encode("utf-16-le")) // 2


def cut(text, where):
    line = re.split("\r?\n", text)[where.start.line].encode("utf-16-le")
    return line[where.start.character * 2 : where.end.character * 2].decode("utf-16-le")


class Editor:
    """A `‸` in a text is the cursor."""

    def __init__(self):
        self.loop = asyncio.new_event_loop()
        self.client = client = LanguageClient("test", "1")
        self.published, self.files, self.version = defaultdict(asyncio.Queue), set(), 0

        @client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.published[params.uri].put_nowait(params)

        main = "from croupier.cli import main; main()"
        self.wait(client.start_io(sys.executable, "-c", main, "lsp", "--stdio"))
        hello = self.ask("initialize", lsp.InitializeParams(lsp.ClientCapabilities()))
        self.legend = hello.capabilities.semantic_tokens_provider.legend.token_types

    def wait(self, coroutine):
        return self.loop.run_until_complete(asyncio.wait_for(coroutine, 60))

    def ask(self, method, params):
        async def asking():
            return await self.client.protocol.send_request_async(method, params)

        return self.wait(asking())

    def tell(self, method, params):
        async def telling():
            self.client.protocol.notify(method, params)

        self.wait(telling())

    def type(self, marked, name="game.rules"):
        before = marked.partition("‸")[0].split("\n")
        self.cursor = lsp.Position(len(before) - 1, units(before[-1]))
        self.text = text = marked.replace("‸", "")
        uri = name if ":" in name else (self.folder / name).as_uri()
        self.file, self.version = lsp.TextDocumentIdentifier(uri), self.version + 1
        if uri in self.files:
            file = lsp.VersionedTextDocumentIdentifier(self.version, uri)
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.tell(lsp.TEXT_DOCUMENT_DID_CHANGE, lsp.DidChangeTextDocumentParams(file, [change]))
        else:
            item = lsp.TextDocumentItem(uri, "croupier", self.version, text)
            self.tell(lsp.TEXT_DOCUMENT_DID_OPEN, lsp.DidOpenTextDocumentParams(item))
            self.files.add(uri)
        return self

    def close_all(self):
        while self.files:
            file = lsp.TextDocumentIdentifier(self.files.pop())
            self.tell(lsp.TEXT_DOCUMENT_DID_CLOSE, lsp.DidCloseTextDocumentParams(file))

    def errors(self, name=None):
        queue = self.published[(self.folder / name).as_uri() if name else self.file.uri]
        while (found := self.wait(queue.get())).version != self.version and not name:
            pass
        return [it for it in found.diagnostics if it.severity == lsp.DiagnosticSeverity.Error]

    def hover(self):
        found = self.ask(lsp.TEXT_DOCUMENT_HOVER, lsp.HoverParams(self.file, self.cursor))
        return found and found.contents.value

    def definition(self):
        return self.ask(lsp.TEXT_DOCUMENT_DEFINITION, lsp.DefinitionParams(self.file, self.cursor))

    def offers(self):
        items = self.ask(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionParams(self.file, self.cursor))
        return [item.label for item in sorted(items, key=lambda item: item.sort_text)]

    def outline(self):
        return self.ask(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, lsp.DocumentSymbolParams(self.file))

    def layout(self):
        params = lsp.DocumentFormattingParams(self.file, lsp.FormattingOptions(8, False))
        return self.ask(lsp.TEXT_DOCUMENT_FORMATTING, params)

    def colours(self):
        params = lsp.SemanticTokensParams(self.file)
        data = self.ask(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, params).data
        found, line, at, free = defaultdict(list), 0, 0, 0
        for down, across, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
            line, at = line + down, across + (0 if down else at)
            assert length > 0 and (down or at >= free)
            free = at + length
            where = lsp.Range(lsp.Position(line, at), lsp.Position(line, free))
            found[line].append((cut(self.text, where), self.legend[kind]))
        return found


@pytest.fixture(scope="module")
def running():
    editor = Editor()
    yield editor
    editor.ask(lsp.SHUTDOWN, None)
    editor.tell(lsp.EXIT, None)
    editor.wait(editor.client.stop())
    editor.loop.close()


@pytest.fixture
def editor(running, tmp_path):
    running.folder = tmp_path / "mis años"
    running.folder.mkdir()
    (running.folder / "base.rules").write_text(BASE, "utf-8")
    yield running
    running.close_all()


def edited(old, new):
    assert BASE.count(old) == 1
    return BASE.replace(old, new)


def at(marked):
    return edited(marked.replace("‸", ""), marked)


def typing(line):
    """The game with a line being typed in the middle of its action."""
    return edited("    score me", f"    {line}\n    score me")


def line_of(piece):
    return BASE[: BASE.index(piece)].count("\n")


def test_errors_come_and_go_as_one_types(editor):
    text = edited("🂡 {count(𠮷山)}", "🂡 {count(𠮷山山)}")
    [error] = editor.type(text).errors()
    assert (error.code, cut(text, error.range)) == ("unknown-name", "𠮷山山")
    assert "did you mean `𠮷山`?" in error.message
    assert editor.type(BASE).errors() == []


def test_a_byte_order_mark_and_crlf_move_nothing(editor):
    text = "\ufeffvar x = 𠮷\r\n" + BASE.replace("\n", "\r\n")
    assert [cut(text, error.range) for error in editor.type(text).errors()] == ["𠮷"]


def test_an_unsaved_error_shows_in_the_file_that_extends_it(editor):
    assert editor.type('game "More"\nextends "base"\n').errors() == []
    editor.type(edited("do deal", "do dael"), "base.rules")
    [error] = editor.errors("game.rules")
    assert error.range.start.line == 1
    assert error.message.startswith(f"base.rules:{line_of('do deal') + 1}: ")


@pytest.mark.parametrize("name", ["untitled:Untitled-1", "untitled:/nowhere/a.rules", "new.rules"])
def test_a_definition_in_an_unsaved_buffer_is_in_that_buffer(editor, name):
    found = editor.type(at("do de‸al"), name).definition()
    assert (found.uri, found.range.start.line) == (editor.file.uri, line_of("effect deal"))


@pytest.mark.parametrize("name", ["game.rules", "untitled:Untitled-1"])
def test_extends_finds_a_buffer_that_was_never_saved(editor, name):
    base = editor.type(BASE, "fresh.rules").file.uri
    assert editor.type('game "More"\nextends "fr‸esh"\n', name).errors() == []
    assert editor.definition().uri == base


def test_extends_does_not_find_a_buffer_of_another_folder(editor):
    editor.type(BASE, "other/fresh.rules")
    [error] = editor.type('game "More"\nextends "fresh"\n').errors()
    assert "no ruleset called `fresh`" in error.message


@pytest.mark.parametrize(("shutdowns", "code"), [(1, 0), (0, 1)])
def test_exit_is_clean_after_a_shutdown(shutdowns, code):
    messages = [{"id": 1, "method": "initialize", "params": {"capabilities": {}}}]
    messages += [{"id": 2, "method": "shutdown"}] * shutdowns + [{"method": "exit"}]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    done = subprocess.run(
        [sys.executable, "-c", "from croupier.cli import main; main()", "lsp"],
        input="".join(f"Content-Length: {len(it)}\r\n\r\n{it}" for it in bodies).encode(),
        capture_output=True,
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (code, code)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("base.scenarios", 'scenario "s":\n    given 𠮷山: Jokr\n', "Jokr"),
        ("lost.scenarios", 'scenario "s":\n    expect true\n', "lost.rules: cannot be read"),
        ("game.rules", 'game "x"\nextends "lost"\n', "no ruleset called `lost`"),
        ("game.rules", "#" * 250_001, "larger than the limit"),
        ("untitled:Untitled-1", "var a = (\n", "never closed"),
    ],
    ids=["scenario", "no rules", "no base", "too large", "never saved"],
)
def test_other_errors(editor, name, text, said):
    [error] = editor.type(text, name).errors()
    assert said in error.message


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (at("to 𠮷‸山"), ["# Face down.\nzone 𠮷山: ordered", "# the stock", "is a zone"]),
        (at("🂡 {count(‸𠮷山)}"), ["zone 𠮷山"]),
        (at("🂡 {cou‸nt"), ["count(xs, value)", "How many"]),
        (at("me: gain‸"), ["let gain = worth(carta)", "is a number"]),
        (at("card.va‸lor"), ["cards Naipe", "is a number"]),
        (at("var tr‸ump"), ["a value of `Suit`"]),
        (at("in pla‸yers"), ["a list of players", "still in"]),
        (typing("if ca‸rta.valor >"), ["is a card"]),
        (typing("let x‸ = 1    # ``` <b>"), ["````rules\n"]),
    ],
    ids=range(9),
)
def test_hover(editor, text, said):
    shown = editor.type(text).hover()
    assert [piece for piece in said if piece not in shown] == []


def test_a_keyword_has_no_hover(editor):
    assert editor.type(at("mo‸ve carta")).hover() is None


def test_every_built_in_is_explained():
    members = (member for of in builtins.MEMBERS.values() for member in of.values())
    named = builtins.VALUES, builtins.TYPES, builtins.FUNCTIONS
    for each in *members, *(each for names in named for each in names.values()):
        assert each.help.endswith(".")


@pytest.mark.parametrize(
    ("name", "text", "word", "line"),
    [
        ("base.rules", at("{car‸ta}"), "carta", "action jugar"),
        ("base.rules", at("= or‸os"), "oros", "enum Suit"),
        ("base.rules", at("do d‸eal"), "deal", "effect deal"),
        ("base.rules", typing("move (𠮷‸山"), "𠮷山", "zone 𠮷山"),
        ("game.rules", 'extends "base"\nafter ju‸gar: stop', "jugar", "action jugar"),
        ("game.rules", 'extends "base"\nphase b: go to ma‸in', "main", "phase main"),
        ("game.rules", 'extends "base"\nchange wo‸rth(card) = 1', "worth", "define worth"),
        ("game.rules", 'extends "base"\nchange worth(card) = prev‸ious', "worth", "define worth"),
        ("game.rules", 'extends "ba‸se"', "", "game"),
        ("base.scenarios", 'scenario "s":\n  given player 0\'s m‸ano: Joker', "mano", "zone mano"),
        ("base.scenarios", 'scenario "s":\n  player 0: ju‸gar Joker', "jugar", "action jugar"),
        ("base.scenarios", 'scenario "s":\n  player 0: jugar Jo‸ker', "Joker", "card Joker"),
    ],
    ids=range(12),
)
def test_definition(editor, name, text, word, line):
    found = editor.type(text, name).definition()
    assert found.uri == (editor.folder / "base.rules").as_uri()
    assert (cut(BASE, found.range), found.range.start.line) == (word, line_of(line))


def test_definition_in_a_bundled_ruleset(editor):
    found = editor.type('extends "llama"\ndefine x = pi‸le').definition()
    assert found.uri.endswith("/rulesets/llama.rules")


OF_A_PLAYER = {"mano", "out", "score", "seat"}
OF_A_CARD = {"Naipe", "kind", "palo", "valor", "wild", "zone"}


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("me.‸", OF_A_PLAYER),
        ("move me.ma‸no to box", OF_A_PLAYER),
        ("move 1 card from next(me).‸", OF_A_PLAYER),
        ("if count([𠮷山.top.‸", OF_A_CARD),
        ("for q in others where q.‸", OF_A_PLAYER),
        ("let x = any(c.‸ for c in me.mano)", OF_A_CARD),
        ('say "🂡 {carta.‸}"', OF_A_CARD),
        ('say "🂡 {carta.‸', OF_A_CARD),
        ("do ‸", {"deal", "jugar"}),
        ("go to ‸", {"main"}),
        ("end ‸", {"game", "phase", "loop", "turn"}),
        ('say "me.‸"', set()),
        ("stop    # me.‸", set()),
        ("let ‸", set()),
    ],
)
def test_completion_offers_just_these(editor, line, offered):
    assert set(editor.type(typing(line)).offers()) == offered


@pytest.mark.parametrize(
    ("text", "some", "none"),
    [
        (typing("if ‸"), "carta gain 𠮷山 worth count me not", "later p card this mano shuffle"),
        (typing("sh‸"), "shuffle show let gain", "phase winner"),
        (typing("move carta ‸"), "to under", "shuffle phase"),
        (BASE + "‸", "action phase zone", "shuffle carta"),
        (BASE + "var x: ‸", "number Suit list", "action"),
        (BASE + "phase last:\n    if ‸", "turn trump", "me"),
        ('extends "base"\nchange zone ‸', "𠮷山 mano", "trump"),
        (BASE + 'scenario "s":\n    player 0: ‸', "jugar", "deal Joker"),
        (BASE + 'scenario "s":\n    given 𠮷山: ‸', "Joker", "jugar"),
    ],
    ids=range(9),
)
def test_completion_knows_what_is_in_scope(editor, text, some, none):
    offered = set(editor.type(text).offers())
    assert (set(some.split()) - offered, set(none.split()) & offered) == (set(), set())


def test_completion_puts_the_wanted_type_first(editor):
    assert editor.type(typing("trump = ‸")).offers()[:3] == ["copas", "oros", "trump"]


BOARDS = """\
game "Boards"
players 2
use standard_deck
board cell: grid 3 by 3
board town: Ash - Birch
each cell:
    var owner: player
define spread(xs: list of number):
    let high = max(xs)
    give high - min(xs)
action put(spot in cell, up to 2 towns in town where it != Birch):
    require step(spot, north) != b2
    spot.owner = me
    score me: spread([spot.row, count(towns)])
phase main:
    turns until turns_played == 3: choose put
winner: highest me.score
"""


def on_boards(marked, old=None):
    return BOARDS.replace(old or marked.replace("‸", ""), marked, 1)


@pytest.mark.parametrize(
    ("marked", "said", "line"),
    [
        ("in ce‸ll", "grid 3 by 3", 3),
        ("each ce‸ll", "grid 3 by 3", 3),
        ("!= b‸2", "a cell of `cell`", 3),
        ("!= Bi‸rch", "a cell of `town`", 4),
        ("spot.ow‸ner", "`owner` is a player", 6),
        ("me: spr‸ead", "give high - min(xs)", 7),
        ("give hi‸gh", "`high` is a number", 8),
        ("where i‸t", "`it` is a cell of `town`", 10),
        ("nor‸th", "A direction", None),
        ("spot.r‸ow", "from 1 at the bottom", None),
    ],
    ids=range(10),
)
def test_hover_and_definition_on_a_board(editor, marked, said, line):
    assert said in editor.type(on_boards(marked)).hover()
    found = editor.definition()
    assert (found and found.range.start.line) == line


@pytest.mark.parametrize(
    ("marked", "old", "offered"),
    [
        ("use ‸", "use standard_deck", {"standard_deck", "tricks"}),
        ("each ‸", "each cell:", {"cell", "town", "player"}),
        ("spot.‸", "spot.owner = me", {"owner", "row", "column"}),
        ("let x = step(spot, ‸", "spot.owner = me", {"north", "south_west"}),
        ("let low = ‸", "give high - min(xs)", {"high", "xs"}),
        ("if ‸", "give high - min(xs)", {"high", "xs"}),
        ("xs: ‸", "xs: list of number", {"cell", "direction"}),
    ],
    ids=range(7),
)
def test_completion_on_a_board(editor, marked, old, offered):
    assert offered <= set(editor.type(on_boards(marked, old)).offers())


def test_use_leads_to_its_library_and_shows_its_errors(editor):
    found = editor.type(on_boards("use stand‸ard_deck")).definition()
    assert found.uri.endswith("/libraries/standard_deck.rules")
    (editor.folder / "mine.rules").write_text("define x = nowhere", "utf-8")
    text = BOARDS.replace("use standard_deck", "use standard_deck, mine")
    assert [cut(text, error.range) for error in editor.type(text).errors()] == ["mine"]


def test_outline_of_a_half_typed_file(editor):
    entries = editor.type(typing("if (")).outline()
    names = "Suit, Naipe, Joker, 𠮷山, each player, trump, worth, jugar, deal, main, winner"
    assert [entry.name for entry in entries] == names.split(", ")
    assert [part.name for part in entries[4].children] == ["mano"]
    assert cut(BASE, entries[3].selection_range) == "𠮷山"
    assert entries[7].range.end.line == line_of("let later") + 1


def test_formatting_keeps_line_ends_and_leaves_broken_files(editor):
    [edit] = editor.type("var a=1\r\nvar 𠮷=2").layout()
    assert edit.new_text == "var a = 1\r\nvar 𠮷 = 2\r\n"
    assert edit.range == lsp.Range(lsp.Position(0, 0), lsp.Position(1, 8))
    assert not editor.type("var a=(").layout()


def test_colours(editor):
    colours = editor.type(typing("if carta.valor in (")).colours()
    assert colours[line_of("say")] == [
        ("say", "keyword"),
        ('"🂡 {', "string"),
        ("carta", "parameter"),
        ("} 🂡 {", "string"),
        ("count", "function"),
        ("𠮷山", "variable"),
        ('}"', "string"),
    ]
    assert ("card", "parameter") in colours[line_of("define worth")]
    assert ("card", "keyword") in colours[line_of("card Joker")]
    half_typed = [("if", "keyword"), ("carta", "parameter"), ("valor", "property")]
    assert colours[line_of("score me")][:3] == half_typed


@pytest.mark.soak
def test_every_request_is_answered_wherever_typing_stops(editor):
    names = ["llama.rules", "imploding_kittens.rules", "classics/kuhn_poker.rules"]
    texts = [BASE, *((RULESETS / name).read_text("utf-8") for name in names)]

    @settings(max_examples=25)
    @given(st.sampled_from(texts), st.randoms(use_true_random=True))
    def typed(text, random):
        place = random.randrange(len(text))
        rest = random.choice(["", text[text.index("\n", place) :], text[place + 1 :]])
        editor.type(f"{text[:place]}‸{rest}")
        editor.hover(), editor.definition(), editor.layout(), editor.colours()
        assert "_blank_" not in editor.offers()
        for entry in editor.outline():
            assert entry.range.start <= entry.selection_range.start <= entry.range.end

    typed()


def test_without_pygls_one_line_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    with pytest.raises(UsageError, match="needs pygls: pip install"):
        command.serve()
