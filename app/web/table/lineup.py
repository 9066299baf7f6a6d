"""Dialogs in which one side is clicked together: foes, more of the party, or reinforcements."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from nicegui import background_tasks, ui

from houserule.dsl.model.declarations import Member
from houserule.dsl.model.encounter import Encounter
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.dsl.text.source import NOWHERE
from houserule.web.page.card import Card, Deck
from houserule.web.page.member_row import MemberRow
from houserule.web.page.widgets import SELECT, Text, box, button, dialog, failure, opening_a_dialog
from houserule.web.table import jobs
from houserule.web.table.forecasts import show_odds
from houserule.web.table.tab import Tab, action_button
from houserule.web.work.lineups import Roster

# So many creatures are found at a glance.
_FEW = 16
_FIRST = {
    "/fight {}": "As the rules have it",
    "/fight {} party first": "The party",
    "/fight {} enemies first": "The enemies",
}
_SIDES = {"/add {}": "The enemies", "/add {} to party": "The party"}


class _Side:
    """After each change `changed` is given the side as typed, or "" if it cannot be played."""

    def __init__(self, tab: Tab, roster: Roster, changed: Callable[[str], None]) -> None:
        self._tab, self._roster, self._changed = tab, roster, changed
        self._rows: list[MemberRow] = []
        self._changes = 0
        with box("side"):
            self._offer(roster.creatures)
            self._members = box("members")
        self._trouble = box("trouble")

    def _offer(self, creatures: dict[str, str]) -> None:
        def take(kind: str | None) -> None:
            if kind:
                self._add(kind)
                search.value = None

        search = ui.select(creatures, label="Search", with_input=True).props(SELECT)
        search.on_value_change(lambda event: take(event.value)).visible = len(creatures) > _FEW
        with box("causes kinds"):
            for kind, title in creatures.items():
                add = button(title, partial(self._add, kind), "add").classes("small")
                add.props["aria-label"] = f"Add {title}"

    def _add(self, kind: str) -> None:
        with self._members:
            self._rows.append(MemberRow(self._roster, Member(kind, NOWHERE), False, self._check))
        self._check()

    def _check(self) -> None:
        self._changes += 1
        self._changed("")
        self._trouble.clear()
        if rows := [row for row in self._rows if row.is_in]:
            background_tasks.create(self._settle(rows, self._changes))

    async def _settle(self, rows: list[MemberRow], change: int) -> None:
        text = str(Encounter((tuple(row.member for row in rows),)))
        found: Encounter | HouseruleError
        try:
            found = await self._tab.ask(jobs.playable, text)
        except HouseruleError as error:
            found = error
        if change != self._changes or self._trouble.is_deleted:
            return
        if isinstance(found, HouseruleError):
            with self._trouble:
                failure(found)
            return
        for row, member in zip(rows, found.lineup[0], strict=True):
            row.show(member)
        self._changed(str(found))


async def _ask_for_a_side(
    tab: Tab, title: str, verb: str, label: str, forms: Mapping[str, str], *, has_odds: bool = False
) -> None:
    """`forms` are the lines that it can end in, each with what it is called under `label`."""
    roster, seen = await tab.ask(jobs.roster), tab.view

    def show(text: str) -> None:
        written.text, done.enabled = text, bool(text)
        offer_odds()

    def offer_odds() -> None:
        if card and written.text:
            lineup = form.value.format(written.text).removeprefix("/fight ")
            job = partial(jobs.odds, tab.save, seen.stamp, lineup)
            card.offer(job, show_odds, "How the party would fare, as it is now.")
        elif card:
            card.say("Add some foes, to see how the party would fare.")

    async def finish() -> None:
        if await tab.send(form.value.format(written.text), seen):
            sheet.close()

    with dialog(title, "muster building") as sheet:
        # Escape is also what closes a list of traits.
        sheet.props("no-esc-dismiss")
        with box("builder"):
            _Side(tab, roster, show)
            form = ui.select(dict(forms), label=label, value=next(iter(forms))).props(SELECT)
            form.on_value_change(offer_odds).visible = len(forms) > 1
            card = Card("Odds", Deck(tab.slow)) if has_odds else None
        with box("sheet-foot"):
            written = Text(classes="written", tag="code")
            done = action_button(verb, finish, main=True)
    if card:
        sheet.on_value_change(card.stop)
    show("")


@opening_a_dialog
async def fight(tab: Tab) -> None:
    await _ask_for_a_side(tab, "Start a fight", "Fight", "Who strikes first", _FIRST, has_odds=True)


@opening_a_dialog
async def party(tab: Tab) -> None:
    await _ask_for_a_side(tab, "Add to the party", "Join the party", "", {"/party {}": ""})


@opening_a_dialog
async def reinforce(tab: Tab) -> None:
    await _ask_for_a_side(tab, "Bring in more", "Join the fight", "On the side of", _SIDES)
