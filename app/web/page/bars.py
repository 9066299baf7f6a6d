"""The editor's controls in the bar across the top, and the bar above the editor."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial

from nicegui import ui

from houserule.web.page.editor import Document
from houserule.web.page.widgets import (
    SELECT,
    Handler,
    Text,
    box,
    button,
    icon_button,
    menu,
    menu_item,
)
from houserule.web.work.choices import Choices


class TopBar:
    def __init__(
        self,
        choose: Callable[[str, tuple[str, ...]], Awaitable[None]],
        *,
        cookbook: Handler,
        reference: Handler,
    ) -> None:
        self._choose = choose
        self._shown: object = None
        self._game = ui.select({}, label="Game", on_change=self._picked)
        self._game.props(SELECT).classes("game")
        self._mods = ui.select({}, label="Mods", multiple=True, on_change=self._picked)
        self._mods.props(SELECT).classes("mods")
        # NiceGUI would hand its event to a handler that takes any arguments.
        with box("buttons last"):
            button("Cookbook", lambda: cookbook(), "menu_book")
            button("Reference", lambda: reference(), "search")

    def show(self, found: Choices) -> None:
        draft = found.draft
        self._shown = None
        if (found.games, draft.game) != (self._game.options, self._game.value):
            self._game.set_options(found.games, value=draft.game)
        if (found.mods, list(draft.mods)) != (self._mods.options, self._mods.value):
            self._mods.set_options(found.mods, value=list(draft.mods))
        self._mods.enabled = bool(found.mods)
        self._shown = draft.game, draft.mods

    def _picked(self) -> Awaitable[None] | None:
        picked = self._game.value, tuple(self._mods.value or ())
        if self._shown in (None, picked):
            return None
        self._shown = picked
        return self._choose(*picked)


class FileBar:
    def __init__(
        self,
        *,
        names: Callable[[], Awaitable[dict[str, bool]]],
        open: Callable[[str], Awaitable[None]],
        new: Handler,
        save: Handler,
        save_as: Handler,
        tidy: Handler,
        discard: Handler,
    ) -> None:
        self._names, self._open = names, open
        with box("file-bar"):
            with button("", self._list_files, "folder_open").classes("file") as self._file:
                self._files = menu().props("no-parent-event auto-close")
            self._file.props("icon-right=expand_more aria-haspopup=menu title='Open a file'")
            self._state = Text(classes="saved")
            self._state.props["role"] = "status"
            with box("buttons last"):
                button("New", lambda: new(), "add")
                button("Save", lambda: save(), "save", main=True)
                with icon_button("More", None, "more_vert"), menu():
                    menu_item("Save as\u2026", save_as)
                    menu_item("Tidy the layout (Shift+Alt+F)", lambda: tidy())
                    self._discard = menu_item("Discard unsaved changes\u2026", discard)

    def show(self, document: Document) -> None:
        if not document.name:
            return
        state = "Not saved yet" if document.base is None else "Unsaved changes"
        self._state.text = "Saved" if document.is_saved else state
        self._state.classes(replace="saved" + " not" * (not document.is_saved))
        self._discard.enabled = not document.is_saved
        if self._file.text != document.name:
            self._file.text = document.name
            with self._file.client:
                ui.page_title(f"{document.name} \u2013 houserule")

    async def _list_files(self) -> None:
        names = await self._names()
        with self._files.clear():
            for name, is_unsaved in names.items():
                with menu_item(name, partial(self._open, name)):
                    if is_unsaved:
                        ui.item_section("unsaved").props("side")
            if not names:
                menu_item("There are no .rules files in the folder yet.").disable()
        self._files.open()
