"""The open file: opening it, saving it, and noticing when it is changed elsewhere."""

from __future__ import annotations

import asyncio
import difflib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from nicegui import ui

from houserule.dsl.text.diagnostics import HouseruleError, UsageError
from houserule.web.folder import MOST_BYTES, Listing
from houserule.web.page.editor import Document, Editor
from houserule.web.page.visit import Visit
from houserule.web.page.widgets import Text, box, button, complain, dialog, prose
from houserule.web.work.naming import name_for_copy

_TROUBLES = {
    "long": f"That would make the file longer than {MOST_BYTES:,} bytes. Split it into several.",
    "storage": "This browser will not keep unsaved work through a reload. Save it soon.",
}


class OpenFile:
    """`changed` is called after each change to the document, or to any file in the folder."""

    def __init__(self, visit: Visit, changed: Callable[[], None]) -> None:
        self._folder, self._pool, self._notes = visit.folder, visit.quick, visit.notes
        self._changed = changed
        self._notice = box("notice", role="alert")
        self._notice.visible = False
        self.editor = Editor.for_drafts(visit.notes.draft_key)
        self.editor.on("edit", lambda event: self._take(event.args))
        self.editor.on("trouble", lambda event: complain(_TROUBLES[event.args]))
        self.document = Document()
        self.listing: Listing = {}
        # The file's text on disk, while it and the editor's text have both been changed.
        self._theirs: str | None = None
        self._was_missing = False
        # Saving changes the disk and then the editor, and nothing may compare them in between.
        self._steady = asyncio.Lock()

    def _take(self, reported: dict[str, Any] | None) -> bool:
        if reported and reported["version"] > self.document.version:
            self.document = Document(**reported)
            self._changed()
        return bool(reported)

    async def latest(self) -> Document:
        self._take(await self.editor.ask("current"))
        return self.document

    async def taken_names(self) -> set[str]:
        return {*self.listing, *await self._notes.drafts()}

    async def open(self, name: str, new_text: str | None = None) -> bool:
        """False if there is no such file, no draft of it, and no `new_text` to start it with."""
        async with self._steady:
            try:
                saved = self._folder.read(name)
            except UsageError as error:
                complain(error)
                return False
            text = new_text if saved is None else saved
            return self._take(await self.editor.ask("open", name, text, saved))

    async def put(self, version: int, text: str, base: str | None) -> None:
        self._take(await self.editor.ask("replace", version, text, base))

    async def _rebase(self, name: str, base: str | None, to: str = "") -> None:
        self._take(await self.editor.ask("rebase", name, to or name, base))

    async def watch(self) -> None:
        listing = await asyncio.to_thread(self._folder.listing)
        if listing != self.listing:
            self.listing = listing
            self._changed()
        async with self._steady:
            with suppress(UsageError, TimeoutError):
                await self._reconcile(self.document, self._folder.read(self.document.name))

    async def _reconcile(self, document: Document, saved: str | None) -> None:
        theirs = None
        if saved == document.base:
            pass
        elif saved is None and not self._was_missing:
            # Some editors save by taking the file away and putting another in its place.
            pass
        elif saved is None or saved == document.text:
            await self._rebase(document.name, saved)
        elif document.is_saved:
            await self.put(document.version, saved, saved)
        else:
            theirs = saved
        self._was_missing = saved is None
        if theirs != self._theirs:
            self._show_conflict(theirs)

    async def save(self, over: str | None = None) -> None:
        """`over` is text from elsewhere that the user has chosen to write over."""
        async with self._steady:
            document = await self.latest()
            expected = document.base if over is None else over
            try:
                self._folder.save(document.name, document.text, expected)
            except UsageError as error:
                complain(error)
            else:
                await self._rebase(document.name, document.text)
        await self.watch()

    async def save_as(self, name: str) -> None:
        """Raises UsageError rather than write over any file, or another file's unsaved work."""
        if name == self.document.name:
            return await self.save()
        await self._check_unused(name)
        async with self._steady:
            document = await self.latest()
            self._folder.save(name, document.text, None)
            await self._rebase(document.name, document.text, name)
        return await self.watch()

    async def rename(self, name: str) -> None:
        """Unsaved changes go along, and stay unsaved."""
        if name == self.document.name:
            return
        await self._check_unused(name)
        async with self._steady:
            document = await self.latest()
            if document.base is not None:
                self._folder.rename(document.name, name)
            elif self._folder.read(name) is not None:
                raise UsageError(f"`{name}` is there already, and is left as it is.")
            await self._rebase(document.name, document.base, name)
        await self.watch()

    async def _check_unused(self, name: str) -> None:
        if name in await self._notes.drafts():
            raise UsageError(f"`{name}` has unsaved work of its own. Pick another name.")

    async def delete(self) -> None:
        """With its unsaved work. The editor is left with no file."""
        async with self._steady:
            document = await self.latest()
            if document.base is not None:
                self._folder.delete(document.name, document.base)
            self.document = Document(**await self.editor.ask("close"))
        self.listing = await asyncio.to_thread(self._folder.listing)

    def _show_conflict(self, theirs: str | None) -> None:
        self._theirs = theirs
        self._notice.clear()
        self._notice.visible = theirs is not None
        if theirs is None:
            return
        with self._notice:
            prose(f"`{self.document.name}` was changed elsewhere, and you have unsaved changes.")
            with box("buttons"):
                button("Keep both", self._keep_both, main=True)
                button("Compare", partial(self._compare, theirs))
                button("Use theirs", partial(self._use_theirs, theirs))
                button("Save mine over it", partial(self.save, theirs))

    async def _keep_both(self) -> None:
        try:
            taken = await self.taken_names()
            name = await self._pool.run(partial(name_for_copy, self.document.name, taken))
            ui.notify(f"Yours goes in {name}, and the other is left as it is.")
            await self.save_as(name)
        except HouseruleError as error:
            complain(error)

    async def _use_theirs(self, theirs: str) -> None:
        ui.notify("Undo, in the editor, brings yours back.")
        await self.put((await self.latest()).version, theirs, theirs)
        await self.watch()

    def _compare(self, theirs: str) -> None:
        rows = difflib.unified_diff(theirs.split("\n"), self.document.text.split("\n"), lineterm="")
        with dialog("The two versions", "wide"):
            Text("Lines with - are only in the file. Lines with + are only yours.", "quiet")
            with box("difference", tabindex="0"):
                for row in list(rows)[2:]:
                    sort = {"+": "added", "-": "removed", "@": "quiet"}.get(row[0], "")
                    Text("\u22ef" if row[0] == "@" else row, sort)
