"""The page as a whole: its layout, and what follows from each thing that the user does."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve
from nicegui import background_tasks, ui

from houserule.api.files import RuleText
from houserule.api.formatting import format_text
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.web.page import library, prompts
from houserule.web.page.bars import FileBar, TopBar
from houserule.web.page.open_file import OpenFile
from houserule.web.page.problems import Problems
from houserule.web.page.results import Results
from houserule.web.page.visit import Visit
from houserule.web.page.widgets import box, complain
from houserule.web.work import examples
from houserule.web.work.choices import Heading, choices
from houserule.web.work.draft import Draft
from houserule.web.work.quick_jobs import completions, is_sound, review

_WATCH_SECONDS = 1.0


async def open_workbench(visit: Visit) -> None:
    workbench = Workbench(visit)
    # Anything typed before the first file has opened would be lost.
    page = ui.context.client.content.props("inert")
    with suppress(TimeoutError):
        await ui.context.client.connected(timeout=60)
        await workbench.start()
        if not page.is_deleted:
            page.props(remove="inert")


def _showing_errors(act: Callable[..., Awaitable[object]]) -> Callable[..., Awaitable[None]]:
    """What the API refuses is said on the page."""

    async def showing_errors(*arguments: object) -> None:
        client = ui.context.client
        with client:
            try:
                await act(*arguments)
            except HouseruleError as error:
                complain(error)

    return showing_errors


class Workbench:
    def __init__(self, visit: Visit) -> None:
        self._pool, self._notes, self._client = visit.quick, visit.notes, ui.context.client
        self._game, self._mods, self._guess = "", tuple[str, ...](), True
        # An example or a copy as it was opened. Until it is edited, it need not be saved.
        self._untouched = ""
        self._remembered, self._heading = "", Heading()
        self._settled: object = None
        self._stale = asyncio.Event()
        self._opening = asyncio.Lock()
        self._completing, self._last_asked = asyncio.Lock(), 0
        go = _showing_errors(self._go)
        with visit.controls:
            self._top = TopBar(
                _showing_errors(self._choose),
                cookbook=_showing_errors(self._cookbook),
                reference=_showing_errors(lambda: library.reference(self._pool, self._draft)),
            )
        with box("workbench"):
            with box("writing", "section", aria_label="Editor"):
                self._bar = FileBar(
                    names=self._names,
                    open=_showing_errors(self._open),
                    new=_showing_errors(self._new),
                    save=_showing_errors(self._save),
                    save_as=lambda: prompts.save_as(self._draft.name, self._file.save_as),
                    tidy=_showing_errors(self._tidy),
                    discard=lambda: prompts.discard(self._draft.name, self._discard),
                )
                self._file = OpenFile(visit.folder, self._changed)
                self._problems = Problems(self._file.editor, go)
            with box("results"):
                self._results = Results(visit.slow, go, self._remember)
        commands = {
            "save": _showing_errors(self._save),
            "tidy": _showing_errors(self._tidy),
            "problem": self._problems.visit_next,
        }
        self._file.editor.on("command", lambda event: commands[event.args]())
        self._file.editor.on("complete", lambda event: self._complete(event.args))

    async def start(self) -> None:
        await self._file.watch()
        last = await self._notes.recall("last") or {}
        if not (last and await self._open(last["name"])):
            known = last and await self._notes.recall(last["name"])
            await _showing_errors(self._open_example)(last.get("game", ""))
            self._adopt(known if self._draft.name == last.get("name") else None)
        if self._client.is_deleted:
            return
        reviewing = background_tasks.create(self._keep_reviewing())
        self._client.on_delete(lambda: reviewing.cancel())
        self._client.on_disconnect(self._drop_work)
        self._client.on_connect(self._catch_up)
        ui.timer(_WATCH_SECONDS, self._file.watch)

    def _drop_work(self) -> None:
        self._results.stop()
        # A lost connection may be noticed only after the page has made a new one.
        if self._client.has_socket_connection:
            self._stale.set()

    async def _catch_up(self) -> None:
        await self._file.latest()
        self._stale.set()

    @property
    def _draft(self) -> Draft:
        document = self._file.document
        return Draft(document.name, document.text, self._game, self._mods)

    def _changed(self) -> None:
        self._bar.show(self._file.document)
        if self._draft.name != self._remembered and not self._opening.locked():
            self._remember()
        self._stale.set()

    async def _keep_reviewing(self) -> None:
        """One review at a time, always of the newest text."""
        with self._client:
            while await self._stale.wait():
                async with self._opening:
                    self._stale.clear()
                # A page that reconnects is brought up to date then.
                if not self._client.has_socket_connection:
                    continue
                try:
                    await self._settle()
                    await self._review()
                except HouseruleError as error:
                    self._problems.show_failure(str(error))
                    self._results.hold()

    async def _settle(self) -> None:
        """Brings the lists of games and mods up to date, and the choice among them."""
        draft = self._draft
        state = draft.name, draft.game, draft.mods, self._file.listing
        if state == self._settled and not self._guess:
            return
        found = await self._pool.run(partial(choices, draft, self._guess))
        if evolve(self._draft, text=draft.text) == draft:
            self._game, self._mods, self._guess = found.draft.game, found.draft.mods, False
            self._settled = draft.name, self._game, self._mods, state[-1]
            self._top.show(found)
            self._remember()

    async def _review(self) -> None:
        draft, document = self._draft, self._file.document
        colour = partial(self._file.editor.colour, document.version)
        found = await self._pool.run(partial(review, draft), colour)
        if found.heading != self._heading:
            # The text now says that it is a game, or which game it is for.
            self._heading, self._settled = found.heading, None
            self._stale.set()
        if self._client.has_socket_connection and not self._stale.is_set():
            self._problems.show(found.diagnostics, draft.path, document.version)
            self._results.show(draft, found, document.base)

    def _remember(self) -> None:
        name, remember = self._draft.name, self._notes.remember
        self._remembered = name
        remember("last", {"name": name, "game": self._game})
        if not self._guess:
            lineup = self._results.lineup
            remember(name, {"game": self._game, "mods": self._mods, "lineup": lineup})

    async def _open(self, name: str, fresh: Draft | None = None) -> bool:
        async with self._opening:
            known = None if fresh else await self._notes.recall(name)
            if not await self._file.open(name, fresh.text if fresh else None):
                return False
            self._results.clear()
            self._guess, self._mods = not (fresh or known), ()
            self._game, self._untouched = (fresh.game, fresh.text) if fresh else (self._game, "")
            self._adopt(known)
            self._remember()
        return True

    def _adopt(self, known: dict[str, Any] | None) -> None:
        if known:
            self._game, self._mods = known["game"], tuple(known["mods"])
            self._results.lineup = known["lineup"]

    async def _open_made(self, make: Callable[[set[str]], Draft], *, keep: bool = True) -> None:
        """`keep` stores it as a draft at once, since the user asked for it."""
        draft = await self._pool.run(partial(make, await self._file.taken_names()))
        if await self._open(draft.name, draft) and keep:
            self._untouched = ""
            self._file.editor.run_method("store")

    async def _open_example(self, game: str) -> None:
        try:
            await self._open_made(partial(examples.example, game), keep=False)
        except HouseruleError:
            await self._open_made(partial(examples.example, ""), keep=False)

    async def _choose(self, game: str, mods: tuple[str, ...]) -> None:
        if game != self._game:
            if await self._stays_behind(game):
                with suppress(HouseruleError):
                    await self._open_made(partial(examples.example, game), keep=False)
                    return
            mods, self._results.lineup = (), ""
        self._game, self._mods = game, mods
        self._stale.set()

    async def _stays_behind(self, game: str) -> bool:
        """Whether the open file is a mere example, or works in its own game and not in that one."""
        document = await self._file.latest()
        if document.base is None and document.text == self._untouched:
            return True
        moved = evolve(self._draft, game=game, mods=())
        if not self._results.is_sound or await self._pool.run(partial(is_sound, moved)):
            return False
        ui.notify(f"{document.name} is for the other game. It is kept, in the list of files.")
        return True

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

    async def _names(self) -> dict[str, bool]:
        """Each file that can be opened, and whether it has unsaved work."""
        drafts = await self._file.drafts()
        return {name: name in drafts for name in sorted({*self._file.listing, *drafts})}

    async def _new(self) -> None:
        def start(kind: str, title: str) -> Awaitable[None]:
            return self._open_made(partial(examples.started, kind, title.strip(), self._game))

        prompts.new(await self._pool.run(partial(examples.kinds, self._game)), start)

    async def _cookbook(self) -> None:
        def use(recipe: str) -> Awaitable[None]:
            return self._open_made(partial(examples.copied, recipe, self._game))

        await library.cookbook(self._pool, self._game, _showing_errors(use))

    async def _save(self) -> None:
        document = await self._file.latest()
        name = document.name
        if document.base is None:
            name = examples.better_name(name, document.text, await self._file.taken_names())
        await self._file.save_as(name)

    async def _tidy(self) -> None:
        document = await self._file.latest()
        text = await self._pool.run(partial(format_text, RuleText(document.text, document.name)))
        await self._file.put(document.version, text, document.base)

    async def _discard(self) -> None:
        document = await self._file.latest()
        if document.base is not None:
            await self._file.put(document.version, document.base, document.base)
            return
        await self._file.editor.ask("forget", document.name)
        await self._open_example(self._game)

    async def _go(self, path: str, line: int) -> None:
        """To a line of the open file, or else to a view of another."""
        name = Path(path).as_posix()

        async def edit() -> None:
            if name == self._draft.name or await self._open(name):
                self._file.editor.run_method("reveal", line, 1)

        if name == self._draft.name:
            await edit()
        else:
            is_own = name in self._file.listing
            await library.source(self._pool, self._draft, path, line, edit if is_own else None)
