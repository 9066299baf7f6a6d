"""A real client, talking to `houserule lsp` in a process of its own."""

import asyncio
import sys
from collections import defaultdict

import pytest

from needs import needs

PATIENCE = 60


class Editor:
    def __init__(self, loop):
        from lsprotocol import types
        from pygls.lsp.client import LanguageClient

        self.types = types
        self._loop = loop
        self._versions = defaultdict(int)
        self._heard = defaultdict(asyncio.Queue)
        self.client = LanguageClient("tests", "1")

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def hear(params):
            self._heard[params.uri].put_nowait(params)

    def wait(self, awaitable):
        return self._loop.run_until_complete(asyncio.wait_for(awaitable, PATIENCE))

    def ask(self, method, params):
        async def asking():
            return await self.client.protocol.send_request_async(method, params)

        return self.wait(asking())

    def tell(self, method, params):
        async def telling():
            self.client.protocol.notify(method, params)

        self.wait(telling())

    def start(
        self, folder, *arguments, options=None, encoding="utf-16", markup="markdown", nests=True
    ):
        self.wait(self.client.start_io(sys.executable, "-m", "houserule", "lsp", *arguments))
        general = self.types.GeneralClientCapabilities(position_encodings=[encoding])
        hover = self.types.HoverClientCapabilities(content_format=[self.types.MarkupKind(markup)])
        outline = self.types.DocumentSymbolClientCapabilities(
            hierarchical_document_symbol_support=True
        )
        features = self.types.TextDocumentClientCapabilities(
            hover=hover, document_symbol=outline if nests else None
        )
        params = self.types.InitializeParams(
            capabilities=self.types.ClientCapabilities(general=general, text_document=features),
            root_uri=folder.as_uri(),
            initialization_options=options,
        )
        self.capabilities = self.ask("initialize", params).capabilities
        self.tell("initialized", self.types.InitializedParams())
        return self

    def stop(self):
        if not self.client.stopped:
            self.ask("shutdown", None)
            self.tell("exit", None)
        self.wait(self.client.stop())

    def type(self, uri, text):
        """Open a text or change it, and give the diagnostics of that very version."""
        types = self.types
        self._versions[uri] += 1
        version = self._versions[uri]
        if version == 1:
            item = types.TextDocumentItem(uri, "houserule", version, text)
            self.tell("textDocument/didOpen", types.DidOpenTextDocumentParams(item))
        else:
            params = types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(version, uri),
                [types.TextDocumentContentChangeWholeDocument(text)],
            )
            self.tell("textDocument/didChange", params)
        while (heard := self.wait(self._heard[uri].get())).version != version:
            pass
        return list(heard.diagnostics)

    def next_diagnostics(self, uri):
        return list(self.wait(self._heard[uri].get()).diagnostics)

    def close(self, *uris):
        for uri in uris or list(self._versions):
            del self._versions[uri]
            params = self.types.DidCloseTextDocumentParams(self.document(uri))
            self.tell("textDocument/didClose", params)

    def document(self, uri):
        return self.types.TextDocumentIdentifier(uri)

    def at(self, feature, uri, line, character, **more):
        sort = getattr(self.types, f"{feature.title()}Params")
        position = self.types.Position(line, character)
        params = sort(text_document=self.document(uri), position=position, **more)
        return self.ask(f"textDocument/{feature}", params)


@pytest.fixture(scope="module")
def start_editor():
    needs("pygls")
    loop = asyncio.new_event_loop()
    started = []

    def start(*arguments, **options):
        started.append(Editor(loop))
        return started[-1].start(*arguments, **options)

    yield start
    for each in started:
        each.stop()
    loop.close()


@pytest.fixture(scope="module")
def shared_editor(start_editor, tmp_path_factory):
    return start_editor(tmp_path_factory.mktemp("workspace"))


@pytest.fixture
def editor(shared_editor):
    yield shared_editor
    shared_editor.close()
