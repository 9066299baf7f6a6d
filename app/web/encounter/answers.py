"""The cards of the Encounter page, and which of them a line-up calls for."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from nicegui import ui

from houserule.dsl.model.declarations import Member
from houserule.web.encounter import jobs, ranges
from houserule.web.encounter.jobs import MOST_LINEUPS, Question, Selection
from houserule.web.encounter.styles import TITLES, Styles
from houserule.web.encounter.varying import varied
from houserule.web.page.card import Card, Deck
from houserule.web.page.visit import Visit
from houserule.web.page.widgets import SELECT, Text, box, button, menu, menu_item, showing_errors
from houserule.web.work.lineups import COUNT, Place, Roster

_USUAL_TARGET = 70


class Answers:
    """`changed` is called when one of its `options` has been, and `ask` with a new line-up."""

    def __init__(
        self, visit: Visit, changed: Callable[[], None], ask: Callable[[str], None]
    ) -> None:
        self._quick, self._changed, self._ask = visit.quick, changed, ask
        self._asked: tuple[Selection, Question] | None = None
        self._picked = ""
        self._deck = deck = Deck(visit.slow)
        with box("cards"):
            with box("controls"):
                self._first = ui.select(TITLES, label="Side 1 plays", value="tactics")
                foes = {style: title for style, title in TITLES.items() if style != "best"}
                self._others = ui.select(foes, label="The other sides play", value="tactics")
            self._numbers = box("buttons subject", role="group", aria_label="Vary a number")
            self._range, self._tuning = Card("Range", deck), Card("Tuning", deck)
            self._styles = Styles(deck)
        with self._tuning.controls:
            self._target = ui.number("Side 1 should win", value=_USUAL_TARGET, suffix="%")
        self._target.props("dense outlined debounce=500")
        self._target.on_value_change(lambda: self._restart(self._start_tuning))
        self._first.props(SELECT).on_value_change(lambda: self._restart(self._start_ranges))
        self._others.props(SELECT).on_value_change(lambda: self._restart(self._start))
        self._lay_out(None)

    @property
    def options(self) -> dict[str, Any]:
        return {name: control.value for name, control in self._controls.items()}

    @options.setter
    def options(self, known: dict[str, Any]) -> None:
        for name, control in self._controls.items():
            control.value = known.get(name, control.value)

    @property
    def _controls(self) -> dict[str, ui.select | ui.number]:
        return {"first": self._first, "others": self._others, "target": self._target}

    def show(self, chosen: Selection, asked: Question, roster: Roster) -> None:
        if not self._asked or self._asked[1].text != asked.text:
            self._picked = ""
        self._asked = chosen, asked
        self._lay_out(asked)
        self._offer_numbers(asked, roster)
        self._start(chosen, asked)

    def hold(self, reason: str) -> None:
        self._asked = None
        self._numbers.props("inert")
        self._deck.hold(reason)

    def stop(self) -> bool:
        return self._deck.stop()

    def _lay_out(self, asked: Question | None) -> None:
        has_ranges = bool(asked and asked.ranges)
        self._first.visible = has_ranges
        self._range.set_shown(has_ranges)
        self._tuning.set_shown(bool(asked and asked.can_be_tuned))

    def _offer_numbers(self, asked: Question, roster: Roster) -> None:
        self._numbers.clear().props(remove="inert")
        if asked.ranges > 1:
            return
        with self._numbers:
            lead = (
                "For a grid, vary a second number of"
                if asked.ranges
                else "Chart and tune a number of"
            )
            Text(lead, "quiet")
            for side, members in enumerate(asked.encounter.lineup):
                for index, member in enumerate(members):
                    if member.kind in roster.creatures:
                        self._offer_member(roster, member, partial(self._vary, side, index))

    def _offer_member(
        self, roster: Roster, member: Member, vary: Callable[[Place], Awaitable[None]]
    ) -> None:
        taken = {(each.key, each.part) for each in member.ranges} | (
            {COUNT} if member.most else set()
        )
        with button(member.name or roster.creatures[member.kind], None) as opener, menu():
            for place, title in ({COUNT: "How many"} | roster.values).items():
                if place not in taken:
                    menu_item(title, partial(showing_errors(vary), place))
        opener.props("icon-right=expand_more aria-haspopup=menu")

    async def _vary(self, side: int, index: int, place: Place) -> None:
        if before := self._asked:
            job = partial(varied, before[0].loaded, before[1].text, side, index, place)
            text = await self._quick.run(job)
            if self._asked == before:
                self._ask(text)

    def _restart(self, start: Callable[[Selection, Question], None]) -> None:
        if self._asked:
            start(*self._asked)
            self._changed()

    def _start(self, chosen: Selection, asked: Question) -> None:
        self._start_ranges(chosen, asked)
        if text := self._picked if asked.ranges else asked.text:
            self._styles.start(chosen, asked, text, self._others.value)
        else:
            self._styles.wait_for_a_pick()

    def _play(self, asked: Question) -> tuple[str, ...]:
        return asked.play(self._first.value, self._others.value)

    def _start_ranges(self, chosen: Selection, asked: Question) -> None:
        if asked.count > MOST_LINEUPS:
            self._range.say(
                f"This stands for {asked.count:,} line-ups, and a chart has room for"
                f" {MOST_LINEUPS}. Narrow a range, or type a step after it: `10..500 by 10`"
            )
        elif asked.ranges:
            job = partial(jobs.sweep, chosen, asked.text, self._play(asked))
            self._range.start(job, partial(ranges.sweep, self._pick))
        self._start_tuning(chosen, asked)

    def _start_tuning(self, chosen: Selection, asked: Question) -> None:
        if not asked.can_be_tuned:
            return
        if (target := self._target.value) is None or not 0 <= target <= 100:
            self._tuning.say("Give a chance from 0 to 100.")
        else:
            job = partial(jobs.tune, chosen, asked.text, self._play(asked), target / 100)
            self._tuning.start(job, partial(ranges.tuning, self._pick, self._ask))

    def _pick(self, lineup: str) -> None:
        if self._asked:
            self._picked = lineup
            self._styles.start(*self._asked, lineup, self._others.value)
            self._styles.bring_into_view()
