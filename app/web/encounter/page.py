"""The Encounter page as a whole: the rules that are picked, the line-up, and what follows."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from functools import partial

from nicegui import ui

from houserule.dsl.text.diagnostics import HouseruleError
from houserule.web.encounter import jobs
from houserule.web.encounter.answers import Answers
from houserule.web.encounter.jobs import Selection, Setting
from houserule.web.folder import Listing
from houserule.web.page.bars import TopBar
from houserule.web.page.lineup_builder import LineupBuilder
from houserule.web.page.lineup_field import LineupField
from houserule.web.page.notes import ENCOUNTER
from houserule.web.page.problems import unsaved_remark
from houserule.web.page.visit import WATCH_SECONDS, Visit, keep_fresh, start_when_connected
from houserule.web.page.widgets import box, failure, prose
from houserule.web.work.lineups import read_leniently


async def open_encounter(visit: Visit) -> None:
    await start_when_connected(EncounterPage(visit).start)


class EncounterPage:
    """`_lineup` is empty while the game's usual one will do."""

    def __init__(self, visit: Visit) -> None:
        self._folder, self._pool, self._notes = visit.folder, visit.quick, visit.notes
        self._chosen, self._lineup = Selection(), ""
        self._stale = asyncio.Event()
        self._listing: Listing = {}
        self._unsaved: list[str] = []
        # What the setting, the builder and the answers were each last made from.
        self._setting: tuple[object, Setting] | None = None
        self._built: object = None
        self._answered: object = None
        with visit.controls:
            self._top = TopBar(self._pick_game, self._pick_mods)
        with box("workbench encounter"):
            with box("planning", "section", aria_label="Line-up"):
                with box("controls"):
                    self._field = LineupField(self._entered)
                self._remarks = box("remarks")
                self._builder = box()
            with box("results"):
                self._answers = Answers(visit, self._remember, self._entered)

    async def start(self) -> None:
        known = await self._notes.recall(ENCOUNTER) or await self._notes.recall("last") or {}
        self._chosen = Selection(known.get("game", ""), tuple(known.get("mods", ())))
        self._lineup, self._answers.options = known.get("lineup", ""), known
        await self._watch()
        if keep_fresh(self._stale, self._refresh, self._drop_work):
            ui.timer(WATCH_SECONDS, self._watch)

    def _drop_work(self) -> None:
        if self._answers.stop():
            self._answered = None

    async def _watch(self) -> None:
        with suppress(TimeoutError):
            now = await asyncio.to_thread(self._folder.listing), await self._notes.drafts()
            if now != (self._listing, self._unsaved):
                self._listing, self._unsaved = now
                self._stale.set()

    def _remember(self) -> None:
        known = {"game": self._chosen.game, "mods": self._chosen.mods, "lineup": self._lineup}
        self._notes.remember(ENCOUNTER, known | self._answers.options)

    def _ask(self, chosen: Selection, lineup: str) -> None:
        self._chosen, self._lineup, self._answered = chosen, lineup, None
        self._answers.hold("")
        self._stale.set()

    async def _pick_game(self, game: str) -> None:
        self._ask(Selection(game), "")

    async def _pick_mods(self, mods: tuple[str, ...]) -> None:
        self._ask(Selection(self._chosen.game, mods), self._lineup)

    def _entered(self, text: str | None) -> None:
        if text is None:
            self._stale.set()
        else:
            self._built = None
            self._ask(self._chosen, text.strip())

    def _clicked(self, text: str) -> None:
        """With no text, the builder is checking a change, or says why it cannot be played."""
        if text:
            self._ask(self._chosen, text)
        else:
            self._answers.hold("Waiting for the line-up")

    async def _refresh(self) -> None:
        made_from = self._chosen, self._listing
        if not self._setting or self._setting[0] != made_from:
            self._setting = made_from, await self._pool.run(partial(jobs.setting, self._chosen))
        setting = self._setting[1]
        chosen, text = Selection(setting.offer.game, setting.offer.picked), self._lineup
        text, fault, asked = text or setting.usual, setting.fault, None
        try:
            if text and not fault:
                asked = await self._pool.run(partial(jobs.question, chosen, text))
        except HouseruleError as error:
            fault = error
        if setting.roster and self._built != (chosen, setting.roster):
            await self._build(chosen, setting, text)
        if self._stale.is_set():
            return
        self._chosen = chosen
        self._setting = (chosen, self._listing), setting
        self._top.show(setting.offer)
        self._field.put(text)
        self._show_remarks(setting, fault)
        self._remember()
        if not (asked and setting.roster):
            self._answered = None
            self._answers.hold("Waiting for the errors to be mended" if fault else "")
        elif self._answered != (chosen, text, setting.stamp):
            self._answered = chosen, text, setting.stamp
            self._answers.show(chosen, asked, setting.roster)

    async def _build(self, chosen: Selection, setting: Setting, text: str) -> None:
        start, _ = await self._pool.run(partial(read_leniently, chosen.loaded, text, setting.usual))
        if setting.roster and not self._stale.is_set():
            self._built = chosen, setting.roster
            with self._builder.clear():
                LineupBuilder(
                    self._pool, chosen.loaded, setting.roster, start, self._clicked, has_ranges=True
                )

    def _show_remarks(self, setting: Setting, fault: HouseruleError | None) -> None:
        self._builder.visible = not setting.fault
        with self._remarks.clear():
            for name in (each for each in self._unsaved if each in setting.files):
                prose(unsaved_remark(name), "caution")
            if fault:
                failure(fault)
            elif not setting.usual:
                prose("This game has no creature yet. Write one on the Rules page.", "caution")
