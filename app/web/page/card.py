"""A card whose content takes a while to work out: it shows progress, and can be cancelled."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Callable
from typing import TypeVar

from nicegui import background_tasks, ui

from houserule.dsl.text.diagnostics import HouseruleError
from houserule.web.page.widgets import Text, box, button, failure
from houserule.web.pool import Pool
from houserule.web.work.slow_jobs import Progress

_Result = TypeVar("_Result")
# A few words for the strip above the cards, and their tone: good, doubtful, bad, or none.
Gist = tuple[str, str]
# Cancelling costs a process, so slow work waits for a pause in the typing.
_PAUSE = 0.4


class Card:
    def __init__(self, title: str, strip: ui.element, pool: Pool, turns: asyncio.Semaphore) -> None:
        """Cards share `turns`, so that only so many of them work at once."""
        self._pool, self._turns = pool, turns
        self._task: asyncio.Task[None] | None = None
        self._again: Callable[[], None] = lambda: None
        with box("card", "section", aria_label=title, tabindex="-1") as self._card:
            with box("card-head"):
                Text(title, tag="h2")
                self._step = Text(classes="step quiet")
                self._clock = Text(classes="quiet small figure")
                # Two buttons, so that a late press on one cannot act as the other.
                self._cancel = button("Cancel", self._cancelled)
                self._rerun = button("Run again", lambda: self._again())
            self._bar = ui.linear_progress(show_value=False, size="3px")
            self._bar.props["aria-label"] = f"Progress: {title}"
            self.controls = box("controls")
            self._body = box("card-body")
        with strip, box("gist", "button") as chip:
            Text(title.split()[-1].capitalize(), "quiet", "span")
            self._gist = Text(tag="span")
        target = f"getHtmlElement({self._card.id})"
        chip.on("click", js_handler=f"() => {{ {target}.scrollIntoView(); {target}.focus() }}")
        self._enter("waiting", "", ("\u2026", ""))

    def _enter(self, state: str, step: str, gist: Gist) -> None:
        self._card.props["data-state"] = state
        self._step.text, self._clock.text = step, ""
        self._gist.text = gist[0]
        self._gist.classes(replace=gist[1])
        self._cancel.visible = state == "working"
        self._rerun.visible = state in ("cancelled", "failed")

    def start(self, job: Callable[[], _Result], show: Callable[[_Result], Gist]) -> None:
        """`show` fills the card. What was there stays, faded, until then."""
        self.stop()
        self._again = lambda: self.start(job, show)
        self._enter("working", "", ("\u2026", ""))
        self._show_progress(Progress("Waiting its turn"))
        self._task = background_tasks.create(self._run(job, show))

    async def _run(self, job: Callable[[], _Result], show: Callable[[_Result], Gist]) -> None:
        await asyncio.sleep(_PAUSE)
        try:
            async with self._turns:
                result = await self._timed(job)
        except HouseruleError as error:
            with self._body.clear():
                failure(error)
            self._enter("failed", "", ("stopped", "bad"))
        else:
            with self._body.clear():
                self._enter("done", "", show(result))
        self._task = None

    async def _timed(self, job: Callable[[], _Result]) -> _Result:
        async def count() -> None:
            for seconds in itertools.count(1):
                await asyncio.sleep(1)
                self._clock.text = f"{seconds} s"

        self._show_progress(Progress("Working"))
        clock = asyncio.create_task(count())
        try:
            return await self._pool.run(job, self._show_progress)
        finally:
            clock.cancel()

    def _show_progress(self, progress: Progress) -> None:
        self._step.text = progress.step + "\u2026"
        self._bar.props["indeterminate"] = progress.share is None
        self._bar.value = progress.share or 0

    def _cancelled(self) -> None:
        if self._task:
            self.stop()
            self._enter("cancelled", "Cancelled", ("cancelled", ""))

    def hold(self, reason: str) -> None:
        self.stop()
        self._enter("waiting", reason, ("\u2013", ""))

    def clear(self) -> None:
        self.hold("")
        self._body.clear()

    @property
    def is_working(self) -> bool:
        return self._task is not None

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None
