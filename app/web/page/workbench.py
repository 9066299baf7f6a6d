"""The Rules page: its layout, and the check that follows each change to the open file."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve
from nicegui import ui

from houserule.dsl.text.diagnostics import HouseruleError
from houserule.web.folder import original_of
from houserule.web.page import library
from houserule.web.page.bars import TopBar
from houserule.web.page.filing import Filing
from houserule.web.page.problems import Problems, Remark, unsaved_remark
from houserule.web.page.results import Results
from houserule.web.page.visit import WATCH_SECONDS, Visit, keep_fresh, start_when_connected
from houserule.web.page.widgets import Handler, box, opening_a_dialog, showing_errors
from houserule.web.work.choices import Choices, headed, moved
from houserule.web.work.draft import Draft
from houserule.web.work.quick_jobs import Review, completions, examine


async def open_workbench(visit: Visit) -> None:
    await start_when_connected(Workbench(visit).start)


class Workbench:
    def __init__(self, visit: Visit) -> None:
        self._pool, self._notes = visit.quick, visit.notes
        self._mods = tuple[str, ...]()
        self._is_newly_opened = False
        self._remembered: object = None
        self._stale = asyncio.Event()
        self._completing, self._last_asked = asyncio.Lock(), 0
        go = showing_errors(self._go)
        with box("workbench"):
            with box("writing", "section", aria_label="Editor"):
                self._filing = Filing(visit, self._stale.set, self._opened)
                self._file = self._filing.file
                self._problems = Problems(self._file.editor, go)
            with box("results"):
                self._results = Results(visit, go, self._add_line, self._remember)
        with visit.controls:
            self._top = TopBar(showing_errors(self._pick_game), showing_errors(self._pick_mods))
            self._top.add_library(
                opening_a_dialog(self._filing.cookbook),
                opening_a_dialog(lambda: library.reference(self._pool, self._draft)),
            )
        commands: dict[str, Handler] = {
            "save": showing_errors(self._filing.save),
            "tidy": showing_errors(self._filing.tidy),
            "problem": self._problems.visit_next,
            "check": self._stale.set,
        }
        self._file.editor.on("command", lambda event: commands[event.args]())
        self._file.editor.on("complete", lambda event: self._complete(event.args))

    async def start(self) -> None:
        await showing_errors(self._filing.start)()
        if keep_fresh(self._stale, self._refresh, self._results.stop):
            ui.context.client.on_connect(lambda: self._file.latest())
            ui.timer(WATCH_SECONDS, self._file.watch)

    @property
    def _draft(self) -> Draft:
        """With the game and mods that it had when it was last checked."""
        document = self._file.document
        return Draft(original_of(document.name), document.text, self._filing.game, self._mods)

    def _opened(self) -> None:
        self._results.clear()
        self._mods, self._is_newly_opened = (), True

    async def _refresh(self) -> None:
        async with self._filing.opening:
            self._stale.clear()
        try:
            if self._file.document.name:
                await self._review()
        except HouseruleError as error:
            self._problems.show_failure(str(error), self._file.document.version)
            self._results.hold()

    async def _review(self) -> None:
        draft, document = self._draft, self._file.document
        colour = partial(self._file.editor.colour, document.version)
        chosen, found = await self._pool.run(partial(examine, draft), colour)
        unsaved = await self._notes.drafts()
        known = await self._notes.recall(document.name) if self._is_newly_opened else None
        if self._stale.is_set() or self._filing.opening.locked():
            self._stale.set()
            return
        if self._is_newly_opened:
            self._results.lineup, self._is_newly_opened = (known or {}).get("lineup", ""), False
        elif chosen.draft.game != draft.game:
            self._results.lineup = ""
        self._filing.game, self._filing.followed = chosen.draft.game, chosen.offer.picked
        self._mods = chosen.draft.mods
        self._top.show(chosen.offer)
        remarks = self._remarks(chosen, found, unsaved)
        self._problems.show(found.diagnostics, remarks, draft.path, document.version)
        self._results.show(chosen.draft, found, document.base)
        self._remember()

    def _remarks(self, chosen: Choices, found: Review, unsaved: list[str]) -> list[Remark]:
        """What the results rest on, where that is not what one might think."""
        name, said = chosen.draft.name, []
        if name != self._file.document.name:
            said.append(Remark(f"This is a spare copy of `{name}`. It is checked in its place."))
        for other in (each for each in unsaved if each in found.files and each != name):
            act = showing_errors(partial(self._filing.open, other))
            said.append(Remark(unsaved_remark(other), "Open it", act))
        for other, mod in chosen.lacks.items():
            act = showing_errors(partial(self._pick_mods, (*chosen.offer.picked, mod)))
            text = f"`{other}` declares what this uses, and is not among its mods."
            said.append(Remark(text, "Add it", act))
        return said

    def _remember(self) -> None:
        name, game = self._file.document.name, self._filing.game
        if (known := (name, game, self._results.lineup)) != self._remembered:
            self._remembered = known
            self._filing.note_as_last()
            self._notes.remember(name, {"game": game, "lineup": self._results.lineup})

    async def _pick_game(self, game: str) -> None:
        document = await self._file.latest()
        try:
            job = partial(moved, self._draft, game)
            text = None if self._filing.is_mere_example else await self._pool.run(job)
            if text is not None:
                await self._file.put(document.version, text, document.base)
                return
            is_worth_telling = not self._filing.is_mere_example
            await self._filing.open_example(game)
            if is_worth_telling:
                ui.notify(
                    f"{document.name} is for the other game. It is kept, in the list of files."
                )
        finally:
            self._stale.set()

    async def _pick_mods(self, mods: tuple[str, ...]) -> None:
        try:
            document, draft = await self._file.latest(), self._draft
            text = await self._pool.run(partial(headed, draft.name, draft.text, draft.game, mods))
            await self._file.put(document.version, text, document.base)
        finally:
            self._stale.set()

    async def _add_line(self, line: str) -> None:
        document = await self._file.latest()
        await self._file.put(
            document.version, f"{document.text.rstrip()}\n\n{line}\n", document.base
        )

    async def _complete(self, asked: dict[str, Any]) -> None:
        """Of the requests that arrive while one is being answered, only the last is kept."""
        self._last_asked = asked["id"]
        async with self._completing:
            if asked["id"] == self._last_asked:
                draft, words = evolve(self._draft, text=asked["text"]), []
                with suppress(HouseruleError):
                    job = partial(completions, draft, asked["line"], asked["column"])
                    words = await self._pool.run(job)
                self._file.editor.run_method("offer", asked["id"], words)

    async def _go(self, path: str, line: int) -> None:
        """To a line of the open file, or else to a view of another."""
        name = Path(path).as_posix()

        async def edit() -> None:
            if name == self._draft.name or await self._filing.open(name):
                self._file.editor.run_method("reveal", line, 1)

        if name == self._draft.name:
            await edit()
        else:
            is_own = name in self._file.listing
            view = partial(library.source, self._pool, self._draft, path, line)
            await opening_a_dialog(view)(edit if is_own else None)
