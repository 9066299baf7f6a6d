"""A card whose content takes a while to work out: it shows progress, and can be cancelled."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Callable
from typing import Any, TypeVar

from nicegui import background_tasks, ui

from houserule.dsl.text.diagnostics import HouseruleError
from houserule.web.page.widgets import Text, box, button, failure, prose
from houserule.web.pool import Pool
from houserule.web.work.progress import Progress

_Result = TypeVar("_Result")
# A few words for the strip above the cards, and their tone: good, doubtful, bad, or none.
Gist = tuple[str, str]
# Cancelling costs a process, so slow work waits for a pause in the typing.
_PAUSE = 0.4
_AT_ONCE = 2


class Deck:
    """The cards of one page. They take turns to work, and the `strip` has the gist of each."""

    def __init__(self, pool: Pool) -> None:
        self.pool, self.turns = pool, asyncio.Semaphore(_AT_ONCE)
        self.strip = box("strip", "nav", aria_label="Results at a glance")
        self.cards: list[Card] = []

    def hold(self, reason: str) -> None:
        for card in self.cards:
            card.hold(reason)

    def clear(self) -> None:
        for card in self.cards:
            card.clear()

    def stop(self) -> bool:
        """Gives whether any work was cut short."""
        was_working = any(card.is_working for card in self.cards)
        for card in self.cards:
            card.stop()
        return was_working


class Card:
    def __init__(self, title: str, deck: Deck, short: str = "") -> None:
        """`short` stands for the title in the strip."""
        self._deck = deck
        deck.cards.append(self)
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
        with deck.strip, box("gist", "button") as self._chip:
            Text(short or title, "quiet", "span")
            self._gist = Text(tag="span")
        target = f"getHtmlElement({self._card.id})"
        self._reveal = f"{{ {target}.scrollIntoView(); {target}.focus() }}"
        self._chip.on("click", js_handler=f"() => {self._reveal}")
        self._enter("waiting", "", ("\u2026", ""))

    def _enter(self, state: str, step: str, gist: Gist) -> None:
        self._card.props["data-state"] = state
        self._step.text, self._clock.text = step, ""
        self._gist.text = gist[0]
        self._gist.classes(replace=gist[1])
        self._cancel.visible = state == "working"
        self._rerun.visible = state in ("cancelled", "failed", "offered")
        self._rerun.text = "Run" if state == "offered" else "Run again"

    def start(
        self,
        job: Callable[[], _Result],
        show: Callable[[_Result], Gist],
        hear: Callable[[Any], None] | None = None,
    ) -> None:
        """`show` fills the card. What was there stays, faded, until then.

        `hear` is given whatever the job tells on its way, other than its progress.
        """
        self.stop()
        self._again = lambda: self.start(job, show, hear)
        self._enter("working", "", ("\u2026", ""))
        self._show_progress(Progress("Waiting its turn"))
        self._task = background_tasks.create(self._run(job, show, hear))

    def offer(self, job: Callable[[], _Result], show: Callable[[_Result], Gist], why: str) -> None:
        """For work that is started only on request."""
        self.say(why)
        self._again = lambda: self.start(job, show)
        self._enter("offered", "", ("\u2013", ""))

    def say(self, text: str) -> None:
        """In place of a result."""
        self.stop()
        self._enter("done", "", ("\u2013", ""))
        with self._body.clear():
            prose(text, "quiet")

    async def _run(
        self,
        job: Callable[[], _Result],
        show: Callable[[_Result], Gist],
        hear: Callable[[Any], None] | None,
    ) -> None:
        def heard(news: object) -> None:
            if isinstance(news, Progress):
                self._show_progress(news)
            elif hear:
                hear(news)

        await asyncio.sleep(_PAUSE)
        try:
            async with self._deck.turns:
                result = await self._timed(job, heard)
        except HouseruleError as error:
            with self._body.clear():
                failure(error)
            self._enter("failed", "", ("stopped", "bad"))
        else:
            with self._body.clear():
                self._enter("done", "", show(result))
        self._task = None

    async def _timed(self, job: Callable[[], _Result], hear: Callable[[Any], None]) -> _Result:
        async def count() -> None:
            for seconds in itertools.count(1):
                await asyncio.sleep(1)
                self._clock.text = f"{seconds} s"

        self._show_progress(Progress("Working"))
        clock = asyncio.create_task(count())
        try:
            return await self._deck.pool.run(job, hear)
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

    def bring_into_view(self) -> None:
        self._card.client.run_javascript(self._reveal)

    def set_shown(self, is_shown: bool) -> None:
        self._card.visible = self._chip.visible = is_shown
        if not is_shown:
            self.clear()

    @property
    def is_working(self) -> bool:
        return self._task is not None

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
            self._task = None
