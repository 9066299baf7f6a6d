"""What the bar above the editor does: opening, starting, saving, renaming and deleting files."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from nicegui import ui

from houserule.api.files import RuleText
from houserule.api.formatting import format_text
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.web.folder import original_of
from houserule.web.page import library, prompts
from houserule.web.page.bars import FileBar
from houserule.web.page.open_file import OpenFile
from houserule.web.page.visit import Visit
from houserule.web.page.widgets import opening_a_dialog, showing_errors
from houserule.web.work import examples, naming
from houserule.web.work.choices import choices
from houserule.web.work.draft import Draft


class Filing:
    """`game` is the open file's, and `followed` its mods, which new files start with too.

    The file's text decides both. While it would suit several games, it stays with `game`.
    `changed` is called after each change to it or to the folder, and `opened` for each new file.
    """

    def __init__(
        self, visit: Visit, changed: Callable[[], None], opened: Callable[[], None]
    ) -> None:
        self._pool, self._notes = visit.quick, visit.notes
        self._changed, self._opened = changed, opened
        self.game, self.followed = "", tuple[str, ...]()
        # An example as it was opened. Until it is edited, it need not be kept.
        self._untouched = ""
        self._last: dict[str, str] = {}
        self.opening = asyncio.Lock()
        self._bar = FileBar(
            names=self._names,
            open=showing_errors(self.open),
            new=opening_a_dialog(self._new),
            save=showing_errors(self.save),
            save_as=lambda: prompts.file_name("Save as", self._name, self._save_as),
            rename=lambda: prompts.file_name("Rename", self._name, self.file.rename),
            tidy=showing_errors(self.tidy),
            discard=lambda: prompts.discard(self._name, self._discard),
            delete=lambda: prompts.delete(self._name, self._delete),
        )
        self.file = OpenFile(visit, self._show)

    @property
    def _name(self) -> str:
        return self.file.document.name

    def _show(self) -> None:
        self.note_as_last()
        self._bar.show(self.file.document)
        self._changed()

    def note_as_last(self) -> None:
        """So that a reload comes back to this file, even straight after it is given a new name."""
        last = {"name": self._name, "game": self.game}
        if self._name and last != self._last:
            self._last = last
            self._notes.remember("last", last)

    async def _catch_up(self) -> None:
        """The check that gives `game` and `followed` may not have seen the latest change."""
        document = await self.file.latest()
        job = partial(choices, original_of(document.name), document.text, self.game)
        with suppress(HouseruleError):
            offer = (await self._pool.run(job)).offer
            if self._name == document.name:
                self.game, self.followed = offer.game, offer.picked

    async def start(self) -> None:
        await self.file.watch()
        last = await self._notes.recall("last") or {}
        if not (last and await self.open(last["name"])):
            await self._open_any(last.get("game", ""))

    async def open(self, name: str, fresh: Draft | None = None) -> bool:
        async with self.opening:
            known = await self._notes.recall(name) or {}
            if not await self.file.open(name, fresh.text if fresh else None):
                return False
            # What is saved has the same game in every browser.
            unsaved = "" if self.file.document.is_saved else known.get("game", "")
            self.game, self._untouched = (fresh.game, fresh.text) if fresh else (unsaved, "")
            self.followed = ()
            self.note_as_last()
            self._opened()
        return True

    async def _open_made(self, make: Callable[[set[str]], Draft], *, keep: bool = True) -> None:
        """`keep` stores it as a draft at once, since the user asked for it."""
        draft = await self._pool.run(partial(make, await self.file.taken_names()))
        if await self.open(draft.name, draft) and keep:
            self._untouched = ""
            self.file.editor.run_method("store")

    async def open_example(self, game: str) -> None:
        await self._open_made(partial(examples.example, game), keep=False)

    async def _open_any(self, game: str) -> None:
        try:
            await self.open_example(game)
        except HouseruleError:
            await self.open_example("")

    @property
    def is_mere_example(self) -> bool:
        return self.file.document.base is None and self.file.document.text == self._untouched

    async def _names(self) -> dict[str, bool]:
        """Each file that can be opened, and whether it has unsaved work."""
        drafts = await self._notes.drafts()
        return {name: name in drafts for name in sorted({*self.file.listing, *drafts})}

    async def _new(self) -> None:
        def start(kind: str, title: str) -> Awaitable[None]:
            make = partial(examples.started, kind, title.strip(), self.game, self.followed)
            return self._open_made(make)

        await self._catch_up()
        prompts.new(await self._pool.run(partial(examples.kinds, self.game)), start)

    async def cookbook(self) -> None:
        def use(recipe: str) -> Awaitable[None]:
            return self._open_made(partial(examples.copied, recipe, self.game, self.followed))

        await self._catch_up()
        await library.cookbook(self._pool, self.game, showing_errors(use))

    async def save(self) -> None:
        await self._save_as("")

    async def _save_as(self, name: str) -> None:
        """With no name, under its own, or under a better one if it began as an example."""
        document = await self.file.latest()
        draft = Draft(document.name, document.text, self.game)
        # Nothing that goes wrong in reading the rules may keep them from being saved.
        with suppress(HouseruleError):
            taken, is_new = await self.file.taken_names(), document.base is None
            draft = await self._pool.run(
                partial(naming.as_saved, draft, is_new and not name, taken)
            )
        if draft.text != document.text:
            await self.file.put(document.version, draft.text, document.base)
        if self._name == document.name:
            await self.file.save_as(name or draft.name)
        else:
            ui.notify(f"{document.name} has not been saved, since another file was opened.")

    async def tidy(self) -> None:
        document = await self.file.latest()
        text = await self._pool.run(partial(format_text, RuleText(document.text, document.name)))
        await self.file.put(document.version, text, document.base)

    async def _discard(self) -> None:
        document = await self.file.latest()
        if document.base is None:
            await self._delete()
        else:
            await self.file.put(document.version, document.base, document.base)

    async def _delete(self) -> None:
        await self.file.delete()
        await self._open_any(self.game)
