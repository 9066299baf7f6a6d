"""The card of verdicts on the open file."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial

from attrs import frozen

from houserule.api import phrasing
from houserule.dsl.text.wording import capital, listed, spaced
from houserule.interpreter.judging.verdict import ACCEPT, REFER, REJECT, Verdict, approval
from houserule.web.page import prompts
from houserule.web.page.card import Card, Deck, Gist
from houserule.web.page.lineup_field import LineupField
from houserule.web.page.widgets import GoTo, Text, box, button, link, prose, track, without_flags
from houserule.web.work import slow_jobs
from houserule.web.work.draft import Draft
from houserule.web.work.slow_jobs import Judged

# From the worst to the best.
_TONES = {REJECT: "bad", REFER: "doubtful", ACCEPT: "good"}


@frozen
class Leads:
    """Where a verdict can take the user: to a line, to a line-up, or to adding a line."""

    go: GoTo
    play: Callable[[str], None]
    add_line: Callable[[str], Awaitable[None]]


class VerdictCard:
    def __init__(self, deck: Deck, leads: Leads) -> None:
        self._card, self._leads = Card("Verdict", deck), leads
        self._draft: Draft | None = None
        self._holder = ""
        with self._card.controls:
            self._field = LineupField(self._entered, "Judge it for", "The game's usual character")
        self._card.controls.classes("below").move(target_index=-1)
        self.clear()

    def start(self, draft: Draft) -> None:
        self._draft = draft
        self._card.start(partial(slow_jobs.verdicts, draft, self._holder), self._show)

    def hold(self) -> None:
        self._draft = None

    def clear(self) -> None:
        self._draft, self._holder = None, ""
        self._field.put("")
        self._card.controls.visible = False

    def _entered(self, text: str | None) -> None:
        if text is not None and text.strip() != self._holder:
            self._holder = text.strip()
            if self._draft:
                self.start(self._draft)

    def _show(self, found: Judged) -> Gist:
        self._card.controls.visible = found.takes_holder or bool(self._holder)
        for each in found.verdicts:
            with box("verdict"):
                self._verdict(each, found)
        if found.remark:
            prose(found.remark, "quiet")
        if names := listed(found.left_out):
            prose(f"Not judged, since the game has no criteria for it: {names}.", "quiet")
        worst = min((each.verdict for each in found.verdicts), key=list(_TONES).index, default="")
        return worst or "none", _TONES.get(worst, "")

    def _verdict(self, verdict: Verdict, found: Judged) -> None:
        with box("titled"):
            Text(capital(verdict.verdict), f"badge {_TONES[verdict.verdict]}")
            link(verdict.title, partial(self._leads.go, verdict.file, verdict.line), "name")
            Text(spaced(verdict.kind), "quiet")
        for reason in phrasing.grounds(verdict):
            prose(without_flags(reason))
        _gauges(verdict)
        if verdict.example:
            lead, lines = phrasing.illustration(verdict.example)
            with box("example"):
                Text(lead, "quiet")
                for line in lines:
                    Text(line)
        told, *command = phrasing.worst_case_lines(verdict, found.game, found.mods) or [""]
        if told:
            Text(told)
        if verdict.worst_case and verdict.worst_case.play != "tactics":
            Text("There it is played to win. The Odds card follows the tactics.", "quiet small")
        for mend in phrasing.mends(verdict):
            prose(mend, "mend")
        with box("buttons"):
            if case := verdict.worst_case:
                button("Play that line-up", partial(self._leads.play, case.lineup), "groups")
            if verdict.verdict != ACCEPT and not verdict.ruling:
                approve = partial(self._approve, verdict.name)
                button("Approve it anyway\u2026", partial(prompts.reason, verdict.title, approve))
        for line in command:
            with box(tag="details"):
                Text("The command that gives those figures", tag="summary")
                Text("Save the file, and run this in the workbench's folder:", "quiet")
                Text(line, tag="code")

    async def _approve(self, name: str, reason: str) -> None:
        await self._leads.add_line(approval(name, reason))


def _gauges(verdict: Verdict) -> None:
    worth, limit = phrasing.gauges(verdict)
    if worth:
        with box("worth"):
            _gauge(worth, f"{worth.name} {worth.note}", _TONES[verdict.verdict])
            if limit:
                _gauge(limit, f"{limit.name}: {verdict.ceiling_name}")


def _gauge(gauge: phrasing.Gauge, name: str, tone: str = "") -> None:
    Text(name, "quiet")
    track(gauge.filled, tone)
    Text(f"{gauge.change} points" + f" \xb1 {gauge.margin}" * bool(gauge.margin), "figure")
