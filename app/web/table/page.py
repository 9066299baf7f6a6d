"""The Table page as a whole. It follows its save and the rules, whoever changes them."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from functools import partial

from nicegui import ui

from houserule.dsl.text.diagnostics import HouseruleError
from houserule.web.page.problems import unsaved_remark
from houserule.web.page.visit import WATCH_SECONDS, Visit, keep_fresh, start_when_connected
from houserule.web.page.widgets import (
    STATIC,
    Handler,
    Text,
    box,
    button,
    complain,
    failure,
    menu,
    menu_item,
    prose,
    showing_errors,
)
from houserule.web.table import dialogs, forecasts, jobs
from houserule.web.table.command_line import CommandLine
from houserule.web.table.jobs import Update
from houserule.web.table.lobby import Opener, lobby, unopened
from houserule.web.table.order import TurnOrder
from houserule.web.table.prompt import Choice
from houserule.web.table.saves import SaveName
from houserule.web.table.story import Story
from houserule.web.table.tab import Tab, action_button
from houserule.web.table.turn import TurnPanel
from houserule.web.table.view import View

# The topic under which the browser keeps the name of the save that is open.
_OPEN = "table"


async def open_table(visit: Visit) -> None:
    ui.add_css(STATIC / "table.css")
    ui.add_head_html(f"<script>{(STATIC / 'table.js').read_text(encoding='utf-8')}</script>")
    await start_when_connected(TablePage(visit).start)


class TablePage:
    """Shows the lobby, a campaign, or why that cannot be opened."""

    def __init__(self, visit: Visit) -> None:
        self._visit, self._name = visit, ""
        self._board: Board | None = None
        self._stale = asyncio.Event()
        self._listing: object = None
        self._digest = ""
        self._body = box("table-page")

    async def start(self) -> None:
        self._name = await self._visit.notes.recall(_OPEN) or ""
        self._listing = await asyncio.to_thread(self._visit.folder.listing)
        if keep_fresh(self._stale, self._refresh, lambda: None):
            ui.timer(WATCH_SECONDS, self._watch)

    async def _open(self, name: str) -> None:
        self._name, self._board = name, None
        self._visit.notes.remember(_OPEN, name)
        self._stale.set()

    def _save(self) -> SaveName:
        return self._board.tab.save if self._board else SaveName(self._visit.folder, self._name)

    async def _watch(self) -> None:
        board, save = self._board, self._save()
        if not save.name or (board and board.tab.is_busy):
            return
        listing = await asyncio.to_thread(self._visit.folder.listing)
        digest = await asyncio.to_thread(save.digest)
        if (listing, digest) != (self._listing, board.tab.view.stamp[0] if board else self._digest):
            self._listing, self._digest = listing, digest
            self._stale.set()
        with suppress(TimeoutError):
            if board:
                board.warn_of(await self._visit.notes.drafts())

    async def _refresh(self) -> None:
        visit, save = self._visit, self._save()
        if not save.name:
            visit.controls.clear()
            return await lobby(visit, self._body, self._open)
        try:
            if self._board:
                return await self._board.tab.look()
            update = await visit.quick.run(partial(jobs.look, save))
        except HouseruleError as error:
            self._name, self._board = save.name, None
            visit.controls.clear()
            return await unopened(visit, self._body, save, error, self._open)
        if save.name == self._name:
            with self._body.clear():
                self._board = Board(visit, save, update.view, self._open)
            await self._board.show(update)
        return None


class Board:
    """A campaign that is open."""

    def __init__(self, visit: Visit, save: SaveName, view: View, open: Opener) -> None:
        self.tab = tab = Tab(save, view, visit.quick, visit.slow, self)
        self._notes, self._open = visit.notes, open
        self._stop: Handler | None = None
        self._unsaved: list[str] = []
        with visit.controls.clear():
            self._draw_bar()
        with box("board") as self._board:
            self._order = TurnOrder(partial(dialogs.creatures, tab))
            with box("play"):
                self._story = Story()
                self._drafts = box("asides")
                self._asides = box("asides", role="status")
                self._turn = TurnPanel()
                with box("working", role="progressbar", aria_label="Working it out"):
                    Text("Working it out\u2026", "quiet")
                    button("Stop", lambda: self._stop and self._stop()).classes("small")
                with box("command-bar"):
                    self._undo = action_button("Undo", lambda: tab.send("/undo", tab.view), "undo")
                    self._undo.classes("shrinks")
                    self._line = CommandLine(tab.send)
        self._line.restore(view.history)

    def _draw_bar(self) -> None:
        tab = self.tab
        with button("", None, "folder_open").classes("file") as self._file, menu():
            menu_item("Other campaigns\u2026", partial(self._open, ""))
            evening = Choice("", "/evening ")
            menu_item("Start a new evening\u2026", lambda: tab.choose(evening, tab.view))
            download = showing_errors(partial(dialogs.download, tab))
            menu_item("Download this evening's account", lambda: download(""))
            menu_item("Download the whole account", lambda: download("all"))
        self._file.props("icon-right=expand_more aria-haspopup=menu")
        self._game = Text(classes="game-title quiet")
        with box("buttons last"):
            button("Dice and enemies", lambda: dialogs.settings(tab), "casino").classes("shrinks")
            button("Homebrew", lambda: dialogs.mods(tab), "extension").classes("shrinks")
            button("Help", lambda: dialogs.commands(tab, ""), "help_outline").classes("shrinks")

    async def show(self, update: Update) -> None:
        if self._board.is_deleted:
            return
        view = self.tab.view
        if self._file.text != view.name:
            self._file.text = view.name
            self._notes.remember(_OPEN, view.name)
        self._game.text = view.title
        self._order.show(view)
        self._story.show(view.log)
        self._turn.show(self.tab)
        self._undo.enabled = bool(view.history)
        self._undo.props["title"] = f"Take back: {view.history[-1]}" if view.history else ""
        with self._asides.clear():
            for text in update.asides:
                prose(text, "aside")
        self._board.client.run_javascript("table.settle()")
        if update.asked:
            await self._answer(*update.asked)

    async def _answer(self, command: str, rest: str) -> None:
        match command:
            case "odds":
                await forecasts.odds(self.tab, rest)
            case "hint":
                await forecasts.hint(self.tab)
            case "status":
                await dialogs.creatures(self.tab, rest)
            case "show":
                await dialogs.rules(self.tab, rest)
            case "help":
                await dialogs.commands(self.tab, rest)
            case "log":
                await dialogs.download(self.tab, rest)
            case "quit":
                await self._open("")

    def warn_of(self, drafts: list[str]) -> None:
        unsaved = [name for name in drafts if name in self.tab.view.files]
        if unsaved != self._unsaved and not self._board.is_deleted:
            self._unsaved = unsaved
            with self._drafts.clear():
                for name in unsaved:
                    prose(unsaved_remark(name), "caution")

    def refuse(self, error: HouseruleError) -> None:
        content = self._board.client.content
        if self._board.is_deleted or any(isinstance(e, ui.dialog) and e.value for e in content):
            complain(error)
        else:
            with self._asides.clear():
                failure(error)

    def begin_line(self, start: str) -> None:
        self._line.begin(start)

    def set_working(self, stop: Handler | None) -> None:
        self._stop = stop
        if not self._board.is_deleted:
            self._board.props["aria-busy"] = "true" if stop else "false"
