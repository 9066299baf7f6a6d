"""All that stands beside the editor, and when each part of it is worked out afresh."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial

from nicegui import ui

from houserule.api.game import new_seed
from houserule.api.showing import Reading
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.web.page import chances, findings
from houserule.web.page.card import Card
from houserule.web.page.lineup_builder import LineupBuilder
from houserule.web.page.visit import Visit
from houserule.web.page.widgets import GoTo, Text, box, button, reading
from houserule.web.work import lineups, slow_jobs
from houserule.web.work.draft import Draft
from houserule.web.work.quick_jobs import Review

_AT_ONCE = 2


class Results:
    """`lineup` is the one that the user has chosen, or empty while the suggested one will do."""

    def __init__(self, visit: Visit, go: GoTo, chosen: Callable[[], None]) -> None:
        pool = visit.slow
        self._pool, self._go, self._chosen = pool, go, chosen
        self._draft: Draft | None = None
        self._review = Review(())
        self._shown: object = None
        self.lineup, self._seed = "", 1
        strip = box("strip", "nav", aria_label="Results at a glance")
        with box("cards"):
            with box("card", "section", aria_label="In plain English") as self._english:
                with box("card-head"):
                    Text("In plain English", tag="h2")
                    self._english_note = Text(classes="step quiet")
                self._readings = box("card-body")
            turns = asyncio.Semaphore(_AT_ONCE)
            titles = ("Verdict", "Odds", "Tests", "Sample fight")
            self._cards = [Card(title, strip, pool, turns) for title in titles]
        self._verdict, self._odds, self._tests, self._fight = self._cards
        with self._odds.controls:
            self._field = ui.input("Line-up").props("dense outlined spellcheck=false")
            self._field.on("keydown.enter", self._typed, []).on("blur", self._typed, [])
            button("Build", self._build, "groups")
        with self._fight.controls:
            button("Roll again", self._roll_again, "casino")

    def show(self, draft: Draft, review: Review, saved: str | None) -> None:
        if review.roster is None:
            self.hold()
            return
        shown = draft, review.stamp, saved if review.is_part else None
        if shown == self._shown:
            return
        self._draft, self._review, self._shown = draft, review, shown
        self._english.props["data-state"] = "done"
        self._english_note.text = ""
        with self._readings.clear():
            for each in review.readings:
                self._reading(each)
            if review.unread:
                Text(f"The Reference has the other {review.unread:,}.", "quiet")
            if not review.readings:
                Text("This file declares nothing yet.", "quiet")
        self._tests.start(
            partial(slow_jobs.tests, draft), partial(findings.tests, self._go, draft.path)
        )
        self._start_fights()
        self._verdict.start(
            partial(slow_jobs.verdicts, draft), partial(findings.verdicts, self._go)
        )

    def _reading(self, found: Reading) -> None:
        places = [partial(self._go, each.file, each.line) for each in found.sources]
        reading(found, places[-1] if places else None)

    def hold(self) -> None:
        self._draft = self._shown = None
        self._english.props["data-state"] = "waiting"
        self._english_note.text = reason = "Waiting for the errors to be mended"
        for card in self._cards:
            card.hold(reason)

    def clear(self) -> None:
        """What was found of one file must not stand beside another."""
        self._draft = self._shown = None
        self._field.value = self._english_note.text = self.lineup = ""
        self._readings.clear()
        for card in self._cards:
            card.clear()

    def stop(self) -> None:
        """Stop work while the page is away. The next `show` restarts whatever was cut short."""
        for card in self._cards:
            if card.is_working:
                card.stop()
                self._shown = None

    @property
    def is_sound(self) -> bool:
        return self._draft is not None

    @property
    def _suggested(self) -> str:
        return self._review.roster.suggested if self._review.roster else ""

    def _start_fights(self) -> None:
        self._field.value = lineup = self.lineup or self._suggested
        if self._draft and lineup:
            self._start_fight()
            self._odds.start(partial(slow_jobs.odds, self._draft, lineup), chances.odds)
        elif self._draft:
            for card in (self._odds, self._fight):
                card.hold("Waiting for a creature to fight")

    def _start_fight(self) -> None:
        if (draft := self._draft) and (lineup := self.lineup or self._suggested):
            show = partial(findings.fight, self._go, draft.path, lineup)
            self._fight.start(partial(slow_jobs.fight, draft, lineup, self._seed), show)

    def _roll_again(self) -> None:
        self._seed = new_seed()
        self._start_fight()

    def _typed(self) -> None:
        self._use(self._field.value or "")

    def _use(self, text: str) -> None:
        if text.strip() != (self.lineup or self._suggested):
            self.lineup = "" if text.strip() == self._suggested else text.strip()
            self._start_fights()
            self._chosen()

    async def _build(self) -> None:
        draft, roster = self._draft, self._review.roster
        if draft is None or roster is None:
            ui.notify("Mend the errors first, so that the game's creatures are known.")
            return
        try:
            job = partial(lineups.parsed, draft, self.lineup or roster.suggested)
            lineup = await self._pool.run(job)
        except HouseruleError:
            lineup = ()
        LineupBuilder(roster, lineup, self._use)
