"""All that stands beside the editor, and when each part of it is worked out afresh."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial

from nicegui import ui

from houserule.api.game import new_seed
from houserule.api.showing import Reading
from houserule.web.page import chances, findings
from houserule.web.page.card import Card, Deck
from houserule.web.page.lineup_builder import build_in_a_dialog
from houserule.web.page.lineup_field import LineupField
from houserule.web.page.notes import ENCOUNTER
from houserule.web.page.verdicts import Leads, VerdictCard
from houserule.web.page.visit import Visit
from houserule.web.page.widgets import (
    GoTo,
    Text,
    box,
    button,
    icon_button,
    opening_a_dialog,
    reading,
)
from houserule.web.work import slow_jobs
from houserule.web.work.draft import Draft, own
from houserule.web.work.lineups import read_leniently
from houserule.web.work.quick_jobs import Review


class Results:
    """`lineup` is the one that the user has chosen, or empty while the suggested one will do."""

    def __init__(
        self,
        visit: Visit,
        go: GoTo,
        add_line: Callable[[str], Awaitable[None]],
        chosen: Callable[[], None],
    ) -> None:
        self._pool, self._go, self._chosen = visit.quick, go, chosen
        self._folder, self._notes = visit.folder, visit.notes
        self._draft: Draft | None = None
        self._review = Review(())
        self._shown: object = None
        self.lineup, self._suggested, self._seed = "", "", 1
        self._deck = deck = Deck(visit.slow)
        with box("cards"):
            with box("card", "section", aria_label="In plain English") as self._english:
                with box("card-head"):
                    Text("In plain English", tag="h2")
                    self._english_note = Text(classes="step quiet")
                self._readings = box("card-body")
            self._verdict = VerdictCard(deck, Leads(go, self._play, add_line))
            self._odds = Card("Odds", deck)
            self._tests, self._fight = Card("Tests", deck), Card("Sample fight", deck, "Fight")
        with self._odds.controls:
            self._field = LineupField(self._entered)
            build = opening_a_dialog(self._build)
            button("Build", lambda: build(), "groups").classes("shrinks")
            icon_button("Take it to the Encounter page", self._to_encounter, "query_stats")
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
        self._verdict.start(draft)

    def _reading(self, found: Reading) -> None:
        places = [partial(self._go, each.file, each.line) for each in found.sources]
        reading(found, places[-1] if places else None)

    def hold(self) -> None:
        self._draft = self._shown = None
        self._english.props["data-state"] = "waiting"
        self._english_note.text = reason = "Waiting for the errors to be mended"
        self._verdict.hold()
        self._deck.hold(reason)

    def clear(self) -> None:
        """What was found of one file must not stand beside another."""
        self._draft = self._shown = None
        self._english_note.text = self.lineup = self._suggested = ""
        self._field.put("")
        self._readings.clear()
        self._verdict.clear()
        self._deck.clear()

    def stop(self) -> None:
        """Stop work while the page is away. The next `show` restarts whatever was cut short."""
        if self._deck.stop():
            self._shown = None

    def _start_fights(self) -> None:
        """With no line-up chosen, each of the two jobs comes to the same suggestion by itself."""
        self._field.put(self.lineup or self._suggested)
        if not (self._draft and self._review.roster):
            return
        if self._review.roster.creatures:
            self._start_fight()
            job = partial(slow_jobs.odds, self._draft, self.lineup)
            self._odds.start(job, chances.odds, self._suggest)
        else:
            for card in (self._odds, self._fight):
                card.hold("Waiting for a creature to fight")

    def _start_fight(self) -> None:
        if draft := self._draft:
            job = partial(slow_jobs.fight, draft, self.lineup, self._seed)
            self._fight.start(job, partial(findings.fight, self._go, draft.path), self._suggest)

    def _suggest(self, lineup: str) -> None:
        self._suggested = lineup
        self._field.put(lineup)

    def _roll_again(self) -> None:
        self._seed = new_seed()
        self._start_fight()

    def _entered(self, text: str | None) -> None:
        if text is None or text.strip() == self.lineup:
            self._field.put(self.lineup or self._suggested)
        else:
            self.lineup = text.strip()
            self._start_fights()
            self._chosen()

    def _play(self, lineup: str) -> None:
        self._entered(lineup)
        self._odds.bring_into_view()

    async def _to_encounter(self) -> None:
        draft = self._draft
        if draft is None or draft.name not in self._folder.listing():
            ui.notify("Mend any errors and save it first, since that page reads the saved files.")
            return
        mods = (*draft.mods, *[own(draft.name)] * (not self._review.is_part))
        known = {"game": draft.game, "mods": mods, "lineup": self.lineup or self._suggested}
        self._notes.remember(ENCOUNTER, (await self._notes.recall(ENCOUNTER) or {}) | known)
        ui.navigate.to(f"/{ENCOUNTER}")

    async def _build(self) -> None:
        draft, roster = self._draft, self._review.roster
        if draft is None or roster is None:
            ui.notify("Mend the errors first, so that the game's creatures are known.")
            return
        usual = self._suggested or await self._pool.run(partial(slow_jobs.suggested, draft))
        job = partial(read_leniently, draft.loaded, self.lineup, usual)
        start, remark = await self._pool.run(job)
        build_in_a_dialog(self._pool, draft.loaded, roster, start, remark, self._entered)
