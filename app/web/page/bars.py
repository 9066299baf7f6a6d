"""The choice of game and mods in the bar across the top, and the bar above the editor."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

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
from houserule.web.work.choices import Offer

_Value = TypeVar("_Value")


class TopBar:
    """Picking is only a request. What stands is what is shown next."""

    def __init__(
        self,
        pick_game: Callable[[str], Awaitable[None]],
        pick_mods: Callable[[tuple[str, ...]], Awaitable[None]],
    ) -> None:
        self._is_showing, self._picks = False, 0
        self._one_at_a_time = asyncio.Lock()
        self._game = ui.select({}, label="Game").props(SELECT).classes("game")
        self._game.on_value_change(lambda event: self._picked(pick_game, event.value))
        self._mods = ui.select({}, label="Mods", multiple=True).props(SELECT).classes("mods")
        self._mods.on_value_change(lambda event: self._picked(pick_mods, tuple(event.value or ())))

    def add_library(self, cookbook: Handler, reference: Handler) -> None:
        # NiceGUI would hand its event to a handler that takes any arguments.
        with box("buttons last"):
            button("Cookbook", lambda: cookbook(), "menu_book").classes("shrinks")
            button("Reference", lambda: reference(), "search").classes("shrinks")

    def show(self, offer: Offer) -> None:
        if self._picks:
            return
        self._is_showing = True
        if (offer.games, offer.game) != (self._game.options, self._game.value):
            self._game.set_options(offer.games, value=offer.game)
        if (offer.mods, list(offer.picked)) != (self._mods.options, self._mods.value):
            self._mods.set_options(offer.mods, value=list(offer.picked))
        self._is_showing = False
        self._game.label = "Game (a guess)" if offer.is_guess else "Game"
        self._mods.enabled = bool(offer.mods) and offer.takes_mods

    def _picked(
        self, pick: Callable[[_Value], Awaitable[None]], value: _Value
    ) -> Awaitable[None] | None:
        async def in_turn() -> None:
            try:
                async with self._one_at_a_time:
                    await pick(value)
            finally:
                self._picks -= 1

        if self._is_showing:
            return None
        self._picks += 1
        return in_turn()


class FileBar:
    def __init__(
        self,
        *,
        names: Callable[[], Awaitable[dict[str, bool]]],
        open: Callable[[str], Awaitable[None]],
        new: Handler,
        save: Handler,
        save_as: Handler,
        rename: Handler,
        tidy: Handler,
        discard: Handler,
        delete: Handler,
    ) -> None:
        self._names, self._open = names, open
        with box("file-bar"):
            with button("", self._list_files, "folder_open").classes("file") as self._file:
                self._files = menu().props("no-parent-event auto-close")
            self._file.props("icon-right=expand_more aria-haspopup=menu title='Open a file'")
            self._state = Text(classes="saved")
            self._state.props["role"] = "status"
            with box("buttons last"):
                button("New", lambda: new(), "add").classes("shrinks")
                button("Save", lambda: save(), "save", main=True).classes("shrinks")
                with icon_button("More", None, "more_vert"), menu():
                    menu_item("Save as\u2026", save_as)
                    menu_item("Rename\u2026", rename)
                    menu_item("Tidy the layout (Shift+Alt+F)", lambda: tidy())
                    self._discard = menu_item("Discard unsaved changes\u2026", discard)
                    menu_item("Delete this file\u2026", delete)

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
