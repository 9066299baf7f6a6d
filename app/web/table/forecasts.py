"""The odds from here, and hints. Both take a while, so they show progress and can be cancelled."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial

from houserule.api import captions, phrasing, precision
from houserule.dsl.text.wording import capital
from houserule.interpreter.campaign.hints import Hint
from houserule.interpreter.odds.report import Odds
from houserule.web.page.card import Card, Deck, Gist
from houserule.web.page.chances import fates
from houserule.web.page.widgets import Text, box, dialog, opening_a_dialog, track
from houserule.web.table import jobs
from houserule.web.table.prompt import Choice
from houserule.web.table.tab import Tab, choice_button


@opening_a_dialog
async def odds(tab: Tab, lineup: str) -> None:
    with dialog("Odds from here", "forecast") as sheet:
        card = Card("Odds", Deck(tab.slow))
    sheet.on_value_change(card.stop)
    card.start(partial(jobs.odds, tab.save, tab.view.stamp, lineup), show_odds)


def show_odds(result: tuple[Odds, str]) -> Gist:
    found, assumed = result
    outcomes = [(phrasing.side_wins(found, side), share) for side, share in enumerate(found.win)]
    with box("chances"):
        for side, (name, share) in enumerate(
            (*outcomes, *[("Draw", found.draw)] * bool(found.draw))
        ):
            chance = precision.interval(found, share)
            has_margin = chance.is_sampled and not precision.is_one_sided(chance)
            Text(name)
            track(share, "quiet" if side else "first-side")
            margin = f" \xb1 {precision.margin(chance)}" if has_margin else ""
            Text(precision.percent(chance) + margin, "figure")
    with box(tag="details"):
        Text("What becomes of each creature", tag="summary")
        fates(found)
    Text(f"{capital(found.lineup)}. {assumed} {captions.method(found)}", "quiet small")
    return "", ""


@opening_a_dialog
async def hint(tab: Tab) -> None:
    seen = tab.view

    async def choose(choice: Choice) -> None:
        sheet.close()
        await tab.choose(choice, seen)

    with dialog("The chance to win after each answer", "forecast") as sheet:
        card = Card("Hint", Deck(tab.slow))
    sheet.on_value_change(card.stop)
    card.start(partial(jobs.hints, tab.save, seen.stamp), partial(_show_hints, choose))


def _show_hints(
    choose: Callable[[Choice], Awaitable[None]], result: tuple[list[tuple[Choice, Hint]], str]
) -> Gist:
    hints, assumed = result
    with box("hints"):
        for choice, each in hints:
            choice_button(Choice(choice.label, choice.line), choose)
            with box():
                Text(each.in_words(), "figure small")
                track(each.win, "first-side")
    Text(f"Press one to play it. {assumed}", "quiet small")
    return "", ""
