"""The answer to each request about one file, in the protocol's types."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from attrs import evolve, frozen
from lsprotocol import types as lsp

from ..diagnostics import Diagnostic, RulesError
from ..formatter import formatted
from ..source import Span
from ..tree import declarations as d
from . import hover as hovers
from .analysis import Analysis, Cursor, Mention
from .completion import Offer, offers
from .documents import Document
from .offsets import Offsets
from .symbols import Role

# For each role: its semantic token, and its kind in a list of completions and in an outline.
_LOOKS: dict[Role, tuple[str, str, str]] = {
    "action": ("method", "Method", "Method"),
    "attribute": ("property", "Property", "Property"),
    "card": ("class", "Class", "Class"),
    "constant": ("enumMember", "EnumMember", "EnumMember"),
    "definition": ("function", "Function", "Function"),
    "effect": ("method", "Event", "Event"),
    "function": ("function", "Function", "Function"),
    "library": ("namespace", "Module", "Module"),
    "local": ("parameter", "Variable", "Variable"),
    "option": ("variable", "Constant", "Constant"),
    "phase": ("namespace", "Module", "Module"),
    "type": ("type", "Enum", "Enum"),
    "value": ("variable", "Value", "Variable"),
    "variable": ("variable", "Variable", "Variable"),
    "window": ("namespace", "Module", "Namespace"),
    "zone": ("variable", "Field", "Field"),
}
_LITERALS = {"comment": "comment", "number": "number", "string": "string", "raw": "string"}
LEGEND = lsp.SemanticTokensLegend(
    sorted({"keyword", *_LITERALS.values(), *(looks[0] for looks in _LOOKS.values())}),
    ["defaultLibrary"],
)


@frozen(slots=False)
class Handlers:
    """`uris` are the editor's own names for its open files, which need not be on any disk."""

    document: Document
    offsets: Offsets
    uris: Mapping[Path, str]

    @cached_property
    def _analysis(self) -> Analysis:
        return Analysis(self.document)

    def diagnostics(self) -> list[lsp.Diagnostic]:
        """Those of this file, and the first error of each file that it depends on."""
        found, elsewhere = [], set()
        for it in self.document.diagnose():
            if it.file == self.document.source.name:
                found.append(self._diagnostic(it))
            elif it.severity == "error" and it.file not in elsewhere:
                elsewhere.add(it.file)
                found.append(self._from_elsewhere(it))
        return found

    def _diagnostic(self, it: Diagnostic) -> lsp.Diagnostic:
        return lsp.Diagnostic(
            self.offsets.range(it.span),
            f"{it.message}\n{it.hint}".rstrip(),
            lsp.DiagnosticSeverity[it.severity.title()],
            code=it.code,
            source="croupier",
        )

    def _from_elsewhere(self, it: Diagnostic) -> lsp.Diagnostic:
        source = self.document.source
        file = self._analysis.file
        lines = [card.sheet or card for card, sheet in file.sheets.items() if sheet.name == it.file]
        spans = [line.span for line in lines]
        uses = [line for line in file.declarations if isinstance(line, d.Use)]
        spans += (w.span for use in uses for w in use.libraries if w.text == Path(it.file).stem)
        spans += (line.span for line in file.declarations if isinstance(line, d.Extends | d.Use))
        span = next(iter(spans), Span(source, 1, 1, 1, len(source.lines[0]) + 1))
        message = f"{Path(it.file).name}:{it.line}: {it.message}"
        related = lsp.DiagnosticRelatedInformation(self._location(it.span), it.message)
        here = self._diagnostic(evolve(it, span=span, message=message))
        return evolve(here, related_information=[related])

    def hover(self, position: lsp.Position) -> lsp.Hover | None:
        mention = self._analysis.mention_at(self._place(position))
        if mention is None or mention.symbol is None:
            return None
        text = lsp.MarkupContent(lsp.MarkupKind.Markdown, hovers.hover(mention.symbol))
        return lsp.Hover(text, self.offsets.range(mention.token.span))

    def definition(self, position: lsp.Position) -> lsp.Location | None:
        place = self._place(position)
        for line in self._analysis.file.declarations:
            if isinstance(line, d.Extends) and line.span.start <= place <= line.span.end:
                files = (f for f in self._analysis.files if Path(f.source.name).stem == line.name)
                return next((self._location(Span(f.source, 1, 1, 1, 1)) for f in files), None)
        for card, sheet in self._analysis.file.sheets.items():
            if card.sheet and card.sheet.span.start <= place <= card.sheet.span.end:
                return self._location(Span(sheet, 1, 1, 1, 1))
        mention = self._analysis.mention_at(place)
        word = mention.symbol.word if mention and mention.symbol else None
        return self._location(word.span) if word else None

    def completions(self, position: lsp.Position) -> list[lsp.CompletionItem]:
        return [_completion(offer) for offer in offers(self.document, self._place(position))]

    def outline(self) -> list[lsp.DocumentSymbol]:
        return [self._entry(it) for it in hovers.outline(self._analysis.file.declarations)]

    def _entry(self, entry: hovers.Entry) -> lsp.DocumentSymbol:
        return lsp.DocumentSymbol(
            entry.name,
            lsp.SymbolKind[_LOOKS[entry.role][2]],
            self.offsets.range(entry.span),
            self.offsets.range(entry.word),
            detail=entry.detail,
            children=[self._entry(part) for part in entry.parts],
        )

    def layout(self, line_end: str) -> list[lsp.TextEdit]:
        """Nothing for a file with syntax errors, which the diagnostics show already."""
        source = self.document.source
        try:
            text = formatted(source)
        except RulesError:
            return []
        whole = Span(source, 1, 1, len(source.lines), len(source.lines[-1]) + 1)
        edit = lsp.TextEdit(self.offsets.range(whole), text.replace("\n", line_end))
        return [] if text == source.text else [edit]

    def colours(self) -> lsp.SemanticTokens:
        data: list[int] = []
        last = lsp.Position(0, 0)
        for mention in self._analysis.mentions:
            if colour := _colour(mention):
                where = self.offsets.range(mention.token.span)
                down = where.start.line - last.line
                data += [
                    down,
                    where.start.character - (0 if down else last.character),
                    where.end.character - where.start.character,
                    LEGEND.token_types.index(colour),
                    int(mention.symbol is not None and mention.symbol.word is None),
                ]
                last = where.start
        return lsp.SemanticTokens(data)

    def _place(self, position: lsp.Position) -> Cursor:
        return self.offsets.place(self.document.source, position)

    def _location(self, span: Span) -> lsp.Location:
        path = Path(span.source.name)
        uri = self.uris.get(path) or path.absolute().as_uri()
        return lsp.Location(uri, self.offsets.range(span))


def _colour(mention: Mention) -> str | None:
    if mention.symbol:
        return _LOOKS[mention.symbol.role][0]
    return "keyword" if mention.is_keyword else _LITERALS.get(mention.token.kind)


def _completion(offer: Offer) -> lsp.CompletionItem:
    symbol = offer.symbol
    return lsp.CompletionItem(
        offer.text,
        kind=lsp.CompletionItemKind[_LOOKS[symbol.role][1] if symbol else "Keyword"],
        detail=hovers.summary(symbol) if symbol else None,
        documentation=(symbol.manual or None) if symbol else None,
        sort_text=f"{offer.rank}{offer.text}",
    )
