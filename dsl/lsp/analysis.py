"""What each word of one file stands for, however many errors the file has."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from attrs import evolve, frozen

from ..checker import survey
from ..checker.merge import File
from ..parser.keywords import RESERVED, keywords
from ..parser.lexer import Line, Token, fragment, lines
from ..source import Span
from ..tree import declarations as d
from ..tree import nodes as t
from ..tree.checked import Constant, Local, Square
from ..types import Cells, Named
from .documents import Document
from .symbols import Declared, Namespace, Symbol, Symbols

Cursor = tuple[int, int]


@frozen
class Mention:
    """A token, and what it names if anything."""

    token: Token
    symbol: Symbol | None = None

    @property
    def is_keyword(self) -> bool:
        return not self.symbol and self.token.kind == "word" and self.token.text in keywords()


class Analysis:
    def __init__(self, document: Document) -> None:
        self.source = source = document.source
        self._document = document
        rules, scenarios = (document.rules, [source]) if document.rules else (source, [])
        self.files, self._ctx = survey(rules, document.find, scenarios)
        self.file: File = next(file for file in self.files if file.source is source)
        self.symbols = Symbols(self._ctx, tuple(it for f in self.files for it in f.declarations))

    @cached_property
    def nodes(self) -> list[tuple[t.Node, t.Node]]:
        """Every node but the declarations, after its parent."""
        parents = (node for line in self.file.declarations for node in t.walk(line))
        return [(parent, node) for parent in parents for node in t.children(parent)]

    @cached_property
    def mentions(self) -> list[Mention]:
        """Every token in order, with those inside a message's braces in place of that part."""
        known = dict(self._known())
        unread = {n for it in self.file.unread for n in range(it.span.line, it.span.end_line + 1)}
        found: list[Mention] = []
        nearby: dict[str, Symbol] = {}
        for line in lines(self.source):
            if line.tokens and not line.indent:
                nearby = {}
            found += map(Mention, line.comments)
            before = ""
            for token in self._tokens(line):
                symbol = known.get(token.span.start)
                if token.kind == "raw":
                    symbol = self.symbols.typed.get(token.text)
                elif token.kind == "word" and not symbol and token.span.line in unread:
                    symbol = self._guess(token.text, before, nearby)
                if symbol and symbol.role == "local":
                    nearby[symbol.name] = symbol
                found.append(Mention(token, symbol))
                before = token.text
        return sorted(found, key=lambda mention: mention.token.span.start)

    def mention_at(self, place: Cursor) -> Mention | None:
        """The name that the cursor is in, or else just after."""
        named = (it for it in reversed(self.mentions) if it.symbol)
        return next((m for m in named if m.token.span.start <= place <= m.token.span.end), None)

    def namespace_of(self, parent: t.Node, word: t.Word) -> Namespace | None:
        """Where `word` is looked up, or None if it declares a name."""
        symbols = self.symbols
        match parent:
            case t.Member():
                return symbols.members(self._ctx.types.get(parent.owner))
            case t.Call():
                return symbols.functions
            case t.Invocation():
                return symbols.blocks if parent.card else symbols.events
            case d.Trigger() | d.Window() if word in parent.events:
                return symbols.events
            case d.Action() if word is parent.beside:
                return symbols.events
            case t.GoTo() | d.Scenario():
                return symbols.phases
            case d.Use():
                return self._libraries
            case d.Each():
                return symbols.every(d.Board)
            case d.Setting():
                return symbols.options
            case t.ListType():
                return symbols.types
            case d.Zone() | d.Variable() if word in parent.index_names:
                return None
            case d.Parameter() | d.Zone() | d.Variable() if word is not parent.name:
                return symbols.types
        return None

    @cached_property
    def _libraries(self) -> Namespace:
        """One that is in use is declared by its first line."""
        found = {name: Symbol(name, "library") for name in self._document.libraries()}
        for file in (it for it in self.files if it.is_library and it.declarations):
            name = Path(file.source.name).stem
            found[name] = Symbol(name, "library", t.Word(file.declarations[0].span, name))
        return found

    def _known(self) -> Iterator[tuple[Cursor, Symbol]]:
        changes = {line.to for line in self.file.declarations if isinstance(line, d.Change)}
        # Backwards, so that a bare `card` is its parameter rather than its type.
        for parent, node in reversed(self.nodes):
            symbol = None
            if isinstance(node, t.Name):
                symbol = self._value(node)
            elif (
                isinstance(node, t.Word) and (found := self.namespace_of(parent, node)) is not None
            ):
                symbol = found.get(node.text)
            elif isinstance(parent, Declared) and parent in changes and node is parent.name:
                symbol = self.symbols.changed(parent)
            elif isinstance(node, t.Word):
                symbol = self._declaration(parent, node)
            # The `it` of several things is declared by no word.
            if symbol and node.span.start != node.span.end:
                yield node.span.start, symbol

    def _value(self, node: t.Name) -> Symbol | None:
        meaning, type_ = self._ctx.meanings.get(node), self._ctx.types.get(node)
        if isinstance(meaning, Local):
            return self.symbols.local(meaning.word)
        if isinstance(meaning, Declared):
            return self.symbols.declared(meaning)
        if isinstance(meaning, Square) and isinstance(type_, Cells):
            return self.symbols.square(node.text, type_)
        if isinstance(meaning, Constant) and isinstance(type_, Named):
            return self.symbols.constants(type_.name).get(node.text)
        return self.symbols.values.get(node.text)

    def _declaration(self, parent: t.Node, word: t.Word) -> Symbol | None:
        match parent:
            case d.Enum() | d.Board() if word is not parent.name:
                return self.symbols.constants(parent.name.text).get(word.text)
            case d.Trigger() if word.text == "this":
                return self.symbols.values["this"]
            case d.Attribute():
                trait = self.symbols.any_member.get(word.text)
                return Symbol(word.text, "attribute", word, trait.type if trait else None)
            case _ if isinstance(parent, Declared) and word is parent.name:
                return self.symbols.declared(parent)
        return self.symbols.local(word)

    def _guess(self, word: str, before: str, nearby: Namespace) -> Symbol | None:
        """In a line that could not be read, a word is taken for whatever has that name."""
        symbols = self.symbols
        if before in (".", "'s"):
            return symbols.any_member.get(word)
        if word in RESERVED or (before in ("", ":") and word in keywords()):
            return None
        events = [symbols.events] * (before in ("do", "choose", "offer", "can"))
        declared = [symbols.values, symbols.functions, symbols.events, symbols.phases]
        return next((it[word] for it in (*events, nearby, *declared) if word in it), None)

    def _tokens(self, line: Line) -> Iterator[Token]:
        for token in line.tokens:
            rest = token.span
            for hole in self._holes.get(token.span.start, ()):
                yield Token("string", "", evolve(rest, end_column=hole.column))
                yield from fragment(hole).tokens
                rest = evolve(rest, column=hole.end_column)
            yield token if rest is token.span else Token("string", "", rest)

    @cached_property
    def _holes(self) -> dict[Cursor, list[Span]]:
        texts = (node for _, node in self.nodes if isinstance(node, t.Text))
        return {text.span.start: [hole.span for _, hole in text.holes] for text in texts}
