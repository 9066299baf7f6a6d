"""The odds of one line-up under each style of play, side by side."""

from __future__ import annotations

from functools import partial

from houserule.api import captions, phrasing, precision
from houserule.interpreter.odds.report import Odds
from houserule.web.encounter import jobs
from houserule.web.encounter.jobs import Question, Selection
from houserule.web.page.card import Card, Deck, Gist
from houserule.web.page.chances import fates, figures_row
from houserule.web.page.widgets import Text, box, prose, track, without_flags

TITLES = {
    "tactics": "Tactics",
    "spread": "Random targets",
    "good": "Good play",
    "best": "Best play",
}
_MEANINGS = {
    "tactics": "The game's usual play.",
    "spread": "The same, on any target.",
    "good": "The best that a search finds.",
    "best": "The best that there is.",
}
# With more creatures, solving for the best play is slow and often in vain, so it is only offered.
_MOST_SOLVED = 2


class Styles:
    def __init__(self, deck: Deck) -> None:
        self._heading = Text(classes="subject quiet")
        with box("styles"):
            self._cards = {style: Card(title, deck) for style, title in TITLES.items()}
        for style, card in self._cards.items():
            with card.controls:
                Text(_MEANINGS[style], "quiet small")
        self._found: dict[str, tuple[precision.Interval, Text]] = {}

    def start(self, chosen: Selection, asked: Question, text: str, others: str) -> None:
        """`text` is the line-up that was `asked`, or one of those that it stands for."""
        self._heading.text = f"{text}, under each style of play for side 1"
        self._found = {}
        size = sum(m.most or m.count for side in asked.encounter.lineup for m in side)
        for style, card in self._cards.items():
            # The cards end at different times, so an old figure would stand beside a new one.
            card.clear()
            card.set_shown(True)
            job = partial(jobs.odds, chosen, text, asked.play(style, others))
            if style == "best" and size > _MOST_SOLVED:
                why = "Only a small fight can be solved, and this one may take a while."
                card.offer(job, partial(self._show, style), why)
            else:
                card.start(job, partial(self._show, style))

    def bring_into_view(self) -> None:
        code = f"getHtmlElement({self._heading.id}).scrollIntoView({{ behavior: 'smooth' }})"
        self._heading.client.run_javascript(code)

    def wait_for_a_pick(self) -> None:
        self._heading.text = "Press a figure above, to compare the styles of play in that line-up."
        for card in self._cards.values():
            card.set_shown(False)

    def _show(self, style: str, odds: Odds | str) -> Gist:
        if isinstance(odds, str):
            prose(without_flags(odds), "quiet")
            return "none", ""
        chance = precision.interval(odds, odds.win[0])
        with box("titled"):
            Text(precision.percent(chance), "headline figure")
            if chance.is_sampled and not precision.is_one_sided(chance):
                Text(f"\xb1 {precision.margin(chance)}", "quiet figure")
        track(chance.value, "first-side")
        Text(phrasing.side_wins(odds, 0))
        self._found[style] = chance, Text(classes="small")
        self._compare()
        _chain(odds)
        for lesson in odds.advice:
            prose(lesson, "advice")
        if style == "good" and not odds.advice:
            Text("No one change of play helps much.", "quiet")
        _details(odds)
        return precision.percent(chance), ""

    def _compare(self) -> None:
        usual, _ = self._found.get("tactics", (None, None))
        for style, (chance, text) in self._found.items():
            if usual and style != "tactics":
                change = precision.difference(chance, usual)
                text.text = f"{precision.points(change)} points, against the tactics"
                if abs(change.value) < max(change.margin, phrasing.LEAST_SHOWN):
                    text.text = "About the same as the tactics"


def _chain(odds: Odds) -> None:
    if odds.stages:
        with box("figures", "table"):
            figures_row("th", ["", "Gets past"])
            for stage in odds.stages:
                figures_row("td", [stage.lineup, precision.chance(odds, stage.win)])


def _details(odds: Odds) -> None:
    with box(tag="details"):
        Text("More", tag="summary")
        with box("figures", "table"):
            for side, share in list(enumerate(odds.win))[1:]:
                figures_row("td", [phrasing.side_wins(odds, side), precision.chance(odds, share)])
            if odds.draw:
                figures_row("td", ["Draw", precision.chance(odds, odds.draw)])
            figures_row("td", ["Rounds", precision.mean_rounds(odds)])
        fates(odds)
        Text(" ".join((captions.method(odds), *phrasing.assumptions(odds))), "quiet small")
    if odds.mod and odds.advice:
        with box(tag="details"):
            Text("This play, as a mod", tag="summary")
            Text(odds.mod, "difference")
