"""Speaks the Language Server Protocol on standard input and output."""

import asyncio
import re
import sys
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from .documents import Opener
from .handlers import LEGEND, Handlers
from .offsets import Offsets

# Seconds without a key before the files are checked.
_PAUSE = 0.15

_Event = (
    lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams | lsp.DidSaveTextDocumentParams
)


class _Server(LanguageServer):
    def __init__(self, opener: Opener) -> None:
        # Whole texts: to apply an edit, pygls ends lines at characters where editors do not.
        super().__init__("croupier", version("croupier"), lsp.TextDocumentSyncKind.Full)
        self._opener = opener
        self._handlers: dict[str, Handlers] = {}
        self._checking: asyncio.Task[None] | None = None
        self.was_shut_down = self.was_cut_short = False

    def about(self, file: lsp.TextDocumentIdentifier) -> Handlers:
        if file.uri not in self._handlers:
            files = self.workspace.text_documents.values()
            texts = {_path(it.uri): it.source for it in files}
            uris = {_path(it.uri): it.uri for it in files}
            marked = {path for path, text in texts.items() if text.startswith("\ufeff")}
            offsets = Offsets(self.workspace.position_encoding or "utf-16", marked)
            self._handlers[file.uri] = Handlers(self._opener(_path(file.uri), texts), offsets, uris)
        return self._handlers[file.uri]

    def line_end(self, file: lsp.TextDocumentIdentifier) -> str:
        return "\r\n" if "\r\n" in self.workspace.get_text_document(file.uri).source else "\n"

    def changed(self, uri: str) -> None:
        """Any open file may extend or test the one that changed, so all are checked again."""
        self._handlers.clear()
        if self._checking:
            self._checking.cancel()
        self._checking = asyncio.create_task(self._check(uri))

    async def _check(self, first: str) -> None:
        await asyncio.sleep(_PAUSE)
        for file in sorted(self.workspace.text_documents.values(), key=lambda it: it.uri != first):
            found = self.about(lsp.TextDocumentIdentifier(file.uri)).diagnostics()
            self.text_document_publish_diagnostics(
                lsp.PublishDiagnosticsParams(file.uri, found, file.version)
            )
            # Requests, and further keys, need not wait for the other files.
            await asyncio.sleep(0.01)


def _path(uri: str) -> Path:
    """A buffer that has never been saved may have no path, but still needs a name."""
    return Path(to_fs_path(re.sub("^untitled:(?=/)", "file:", uri)) or uri)


def serve(opener: Opener) -> bool:
    """Whether it ended well: by the protocol, an `exit` with no `shutdown` before it does not."""
    server = _Server(opener)

    @server.feature(lsp.SHUTDOWN)
    def shut_down(params: None) -> None:
        server.was_shut_down = True

    @server.feature(lsp.EXIT)
    def leave(params: None) -> None:
        server.was_cut_short = not server.was_shut_down

    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    def changed(params: _Event) -> None:
        server.changed(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        uri = params.text_document.uri
        server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))
        server.changed(uri)

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        return server.about(params.text_document).hover(params.position)

    @server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
    def definition(params: lsp.DefinitionParams) -> lsp.Location | None:
        return server.about(params.text_document).definition(params.position)

    @server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
    def completions(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
        return server.about(params.text_document).completions(params.position)

    @server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def outline(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
        return server.about(params.text_document).outline()

    @server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
    def layout(params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
        return server.about(params.text_document).layout(server.line_end(params.text_document))

    @server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, LEGEND)
    def colours(params: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
        return server.about(params.text_document).colours()

    # pygls closes the stream that it is given, and standard output is yet to be flushed.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        server.start_io(stdout=output)
    return not server.was_cut_short
