"""The server, and a handler for each message."""

from __future__ import annotations

import asyncio
import os
import sys
from collections.abc import Mapping, Sequence
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from urllib.parse import quote

from attrs import evolve
from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from houserule.api.editing.discovery import Settings
from houserule.api.editing.files import real
from houserule.api.editing.workspace import Workspace
from houserule.api.files import SUFFIX
from houserule.api.formatting import format_text
from houserule.api.writing import with_line_ends_of
from houserule.dsl.text.diagnostics import RulesError
from houserule.lsp.protocol import LEGEND, SOURCE, Translator, markup, outline_for

# Seconds without a keystroke before the rules are checked.
_PAUSE = 0.15
_UNSAVED = "(unsaved)"


def _version() -> str:
    try:
        return version("houserule")
    except PackageNotFoundError:
        return "not installed"


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls and editors differ over which characters end a line.
        super().__init__(SOURCE, _version(), types.TextDocumentSyncKind.Full)
        self.rules = Workspace(Settings())
        self.uris: dict[Path, str] = {}
        self.is_shut_down = self.is_told_to_exit = False
        self._published: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}
        self._waiting: asyncio.TimerHandle | None = None

    def path(self, uri: str) -> Path:
        """A text that has never been saved is taken to lie in a folder of its own."""
        file = to_fs_path(uri) if uri.startswith("file:") else None
        return real(file or self.rules.settings.folder / _UNSAVED / quote(uri, safe=""))

    def translator(self, path: Path) -> Translator:
        return Translator(self.rules.files.buffer(path), self.workspace.position_codec)

    def cursor(self, uri: str, position: types.Position) -> tuple[Path, int, int]:
        path = self.path(uri)
        return path, *self.translator(path).cursor(position)

    def configure(self, options: object) -> None:
        """Takes `game` and `with`, on their own or under `houserule`. Anything else is left."""
        given = options.get(SOURCE, options) if isinstance(options, Mapping) else None
        if not isinstance(given, Mapping):
            return
        settings = self.rules.settings
        mods = given.get("with", settings.mods) or ()
        mods = mods if isinstance(mods, list | tuple) else [mods]
        game = str(given.get("game", settings.game) or "")
        self.rules.settings = evolve(settings, game=game, mods=tuple(map(str, mods)))

    def edited(self, uri: str) -> None:
        path = self.path(uri)
        self.uris[path] = uri
        self.rules.edit(path, self.workspace.get_text_document(uri).source)
        self.check_soon()

    def check_soon(self) -> None:
        if self._waiting:
            self._waiting.cancel()
        self._waiting = asyncio.get_running_loop().call_later(_PAUSE, self._check)

    def _check(self) -> None:
        try:
            self._publish()
        except Exception as error:
            # No request is waiting to carry the error, so without this the diagnostics go stale.
            message = f"houserule has a fault of its own, and could not check the rules: {error!r}"
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
            raise

    def _publish(self) -> None:
        """Sends a file's diagnostics after each edit to it, and otherwise only if they changed."""
        now = {}
        for path, found in self.rules.diagnostics().items():
            uri = self.uris.get(path)
            if uri or found:
                edition = self.workspace.get_text_document(uri).version if uri else None
                translated = list(map(self.translator(path).diagnostic, found))
                now[uri or path.as_uri()] = edition, translated
        for uri in {**self._published, **now}:
            if now.get(uri) != self._published.get(uri):
                edition, diagnostics = now.get(uri, (None, []))
                params = types.PublishDiagnosticsParams(uri, diagnostics, edition)
                self.text_document_publish_diagnostics(params)
        self._published = now


server = Server()


def serve(game: str, mods: list[str]) -> int:
    """Gives the exit status that the protocol asks for, which pygls drops."""
    server.rules.settings = Settings(game, tuple(mods), real("."))
    # pygls closes the stream that it is given, and the command still has to flush its own.
    server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    return int(server.is_told_to_exit and not server.is_shut_down)


@server.feature(types.SHUTDOWN)
def shutdown(ls: Server, params: None) -> None:
    ls.is_shut_down = True


@server.feature(types.EXIT)
def exiting(ls: Server, params: None) -> None:
    ls.is_told_to_exit = True


@server.feature(types.INITIALIZE)
def initialize(ls: Server, params: types.InitializeParams) -> None:
    roots = [*(each.uri for each in params.workspace_folders or ()), params.root_uri or ""]
    if roots[0].startswith("file:"):
        ls.rules.settings = evolve(ls.rules.settings, folder=ls.path(roots[0]))
    ls.configure(params.initialization_options)


@server.feature(types.INITIALIZED)
def initialized(ls: Server, params: types.InitializedParams) -> None:
    workspace = ls.client_capabilities.workspace
    watching = workspace and workspace.did_change_watched_files
    if watching and watching.dynamic_registration:
        method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
        options = {"watchers": [{"globPattern": f"**/*{SUFFIX}"}]}
        wanted = types.Registration(method, method, options)
        ls.client_register_capability(types.RegistrationParams([wanted]))


@server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
def configured(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    ls.configure(params.settings)
    ls.check_soon()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def changed_on_disk(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    ls.check_soon()


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    ls.check_soon()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.edited(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    ls.edited(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    path = ls.path(params.text_document.uri)
    ls.rules.close(path)
    ls.uris.pop(path, None)
    ls.check_soon()


@server.feature(
    types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", " ", "(", "{"])
)
def complete(ls: Server, params: types.CompletionParams) -> list[types.CompletionItem]:
    path, line, column = ls.cursor(params.text_document.uri, params.position)
    after_space = params.context is not None and params.context.trigger_character == " "
    found, translator = ls.rules.complete(path, line, column), ls.translator(path)
    # A list that opens unasked must not catch the Enter that was meant to end the line.
    if after_space and not found.is_wanted:
        return []
    return [translator.completion(each, found.place, i) for i, each in enumerate(found.symbols)]


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    path, line, column = ls.cursor(params.text_document.uri, params.position)
    if found := ls.rules.hover(path, line, column):
        content = markup(found.markdown, ls.client_capabilities)
        return types.Hover(content, ls.translator(path).range(found.place))
    return None


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    if found := ls.rules.definition(*ls.cursor(params.text_document.uri, params.position)):
        path, place = found
        return types.Location(ls.uris.get(path, path.as_uri()), ls.translator(path).range(place))
    return None


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def formatting(ls: Server, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    """Rules that do not parse are left as they are. Their faults are marked already."""
    path = ls.path(params.text_document.uri)
    old = ls.rules.files.buffer(path).text
    try:
        new = with_line_ends_of(old, format_text(old))
    except RulesError:
        return []
    return [] if new == old else [types.TextEdit(ls.translator(path).whole(), new)]


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, LEGEND)
def tokens(ls: Server, params: types.SemanticTokensParams) -> types.SemanticTokens:
    return types.SemanticTokens(list(ls.translator(ls.path(params.text_document.uri)).tokens()))


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def outline(
    ls: Server, params: types.DocumentSymbolParams
) -> Sequence[types.DocumentSymbol] | Sequence[types.SymbolInformation]:
    uri = params.text_document.uri
    return outline_for(ls.client_capabilities, uri, ls.translator(ls.path(uri)).outline())


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
)
def quick_fixes(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    translator = ls.translator(ls.path(uri))
    return list(
        filter(None, (translator.quick_fix(uri, each) for each in params.context.diagnostics))
    )
