"""One tab's exchanges with its campaign. They happen one at a time, in the order given."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol, TypeVar

from nicegui import ui

from houserule.dsl.text.diagnostics import HouseruleError, UsageError
from houserule.web.page.widgets import Handler, Text, box, button, prose
from houserule.web.pool import Pool
from houserule.web.table import jobs
from houserule.web.table.jobs import Update
from houserule.web.table.prompt import Choice
from houserule.web.table.saves import SaveName
from houserule.web.table.view import View

_Result = TypeVar("_Result")


class Screen(Protocol):
    async def show(self, update: Update) -> None: ...

    def refuse(self, error: HouseruleError) -> None: ...

    def begin_line(self, start: str) -> None: ...

    def set_working(self, stop: Handler | None) -> None: ...


class Tab:
    """`view` is what the tab shows."""

    def __init__(self, save: SaveName, view: View, quick: Pool, slow: Pool, screen: Screen) -> None:
        self.save, self.view, self.quick, self.slow = save, view, quick, slow
        self._screen, self._turn, self._client = screen, asyncio.Lock(), ui.context.client

    @property
    def is_busy(self) -> bool:
        return self._turn.locked()

    async def ask(self, job: Callable[..., _Result], *arguments: object) -> _Result:
        """`job` is given the save first."""
        async with self._turn:
            return await self._stoppable(partial(job, self.save, *arguments))

    async def look(self) -> None:
        async with self._turn:
            update = await self.quick.run(partial(jobs.look, self.save))
            is_new, self.view = update.view != self.view, update.view
        if is_new:
            await self._screen.show(update)

    async def send(self, line: str, seen: View | None = None) -> bool:
        """Gives whether it was carried out. A button's line is only for the view `seen`."""
        with self._client:
            try:
                async with self._turn:
                    if seen and seen.stamp != self.view.stamp:
                        return False
                    update = await self._stoppable(
                        partial(jobs.say, self.save, self.view.stamp, line)
                    )
                    self.view, self.save = update.view, SaveName(self.save.folder, update.view.name)
                await self._screen.show(update)
            except HouseruleError as error:
                self._screen.refuse(error)
                return False
        return jobs.MOVED_ON not in update.asides

    async def _stoppable(self, job: Callable[[], _Result]) -> _Result:
        work = asyncio.create_task(self.quick.run(job))
        self._screen.set_working(lambda: work.cancel())
        await asyncio.wait([work])
        self._screen.set_working(None)
        if work.cancelled():
            raise UsageError("That was stopped. The page shows how things stand.")
        return work.result()

    async def choose(self, choice: Choice, seen: View) -> bool:
        if choice.line.endswith(" "):
            self._screen.begin_line(choice.line.removeprefix("/"))
            return True
        return await self.send(choice.line, seen)


def action_button(
    text: str, act: Callable[[], Awaitable[object]], icon: str = "", *, main: bool = False
) -> ui.button:
    """One that plays. static/table.js keeps the second click of a double click from it."""
    return button(text, lambda: act(), icon, main=main).classes("acts")


def choice_button(choice: Choice, act: Callable[[Choice], Awaitable[object]]) -> None:
    with box("choice acts" + " main" * choice.is_suggested, "button") as made:
        Text(choice.label, tag="span")
        if choice.about:
            prose(choice.about, "about-choice")
            made.props["title"] = choice.about.replace("`", "")
    made.props["aria-label"] = choice.label
    made.on("click", lambda: act(choice), [])
