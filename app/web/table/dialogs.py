"""Dialogs and menus for the table's settings, its mods, a creature in full, and help."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import TypeVar

from nicegui import ui

from houserule.interpreter.campaign.enemies import STYLES
from houserule.interpreter.campaign.status import uses_in_words
from houserule.web.page.widgets import (
    Handler,
    Text,
    box,
    button,
    dialog,
    icon_button,
    link,
    menu,
    menu_item,
    opening_a_dialog,
    prose,
    reading,
    showing_errors,
)
from houserule.web.table import jobs
from houserule.web.table.prompt import Choice
from houserule.web.table.tab import Tab, action_button, choice_button

_Key = TypeVar("_Key")
_DICE = {
    "none": Choice("Rolled for us", "/dice rolled"),
    "players": Choice("We roll the party's", "/dice players"),
    "all": Choice("We roll them all", "/dice typed"),
}
_STYLES = {
    "tactics": Choice("By the tactics", "/enemies tactics"),
    "spread": Choice("Random targets", "/enemies spread"),
    "good": Choice("Good play", "/enemies good"),
}
_PLAYED = {
    False: Choice("The program", "/release enemies"),
    True: Choice("The referee", "/control enemies"),
}
_GUIDED = {True: Choice("On", "/guided on"), False: Choice("Off", "/guided off")}


def choices_menu(
    tab: Tab, title: str, icon: str, *choices: Choice, also: tuple[str, Handler]
) -> None:
    with button(title, None, icon), menu():
        menu_item(*also)
        for each in choices:
            menu_item(each.label, partial(tab.choose, each, tab.view)).classes("acts")


@opening_a_dialog
async def settings(tab: Tab) -> None:
    async def choose(choice: Choice) -> None:
        await tab.send(choice.line)
        fill()

    def row(title: str, choices: Mapping[_Key, Choice], now: _Key, about: str = "") -> None:
        with box("setting", role="group", aria_label=title):
            Text(title, tag="h3")
            with box("choices"):
                for key, each in choices.items():
                    made = action_button(each.label, partial(choose, each), main=key == now)
                    made.props["aria-pressed"] = "true" if key == now else "false"
            Text(about, "quiet small")

    def fill() -> None:
        now = tab.view.settings
        with rows.clear():
            row("Dice", _DICE, now.dice)
            row("How enemies play", _STYLES, now.style, STYLES[now.style])
            row("Who plays the enemies", _PLAYED, now.enemies_played)
            about = "Asks for whole throws and open targets, and announces ties."
            row("Guided", _GUIDED, now.is_guided, about)

    with dialog("Dice and enemies"):
        rows = box("settings")
    fill()


@opening_a_dialog
async def mods(tab: Tab) -> None:
    found = await tab.ask(jobs.mods)

    async def switch(mod: jobs.Mod) -> None:
        sheet.close()
        await tab.send(mod.line)

    with dialog("Homebrew and mods") as sheet:
        Text("What you save on the Rules page is listed here. Once it is in play,"
             " each change that you save counts at once.", "quiet")  # fmt: skip
        for mod in found:
            with box("titled spread", role="group", aria_label=mod.title):
                Text(mod.title, "name" * mod.is_in_play)
                verb = "Take out" if mod.is_in_play else "Bring in"
                action_button(verb, partial(switch, mod))


@opening_a_dialog
async def creatures(tab: Tab, who: str) -> None:
    found = await tab.ask(jobs.sheets, who)

    async def choose(choice: Choice) -> None:
        sheet.close()
        await tab.choose(choice, tab.view)

    @showing_errors
    async def change(line: str) -> None:
        if await tab.send(line, tab.view):
            fill(await tab.ask(jobs.sheets, who))

    def fill(sheets: list[jobs.Sheet]) -> None:
        with body.clear():
            for each in sheets:
                if len(sheets) > 1:
                    Text(each.details.character.name, "name", "h3")
                for name, text in each.counters.items():
                    _counter(each.key, name, text, change)
                _details(each)
                with box("choices transfers"):
                    for choice in each.transfers:
                        choice_button(choice, lambda chosen: change(chosen.line))
                with box("choices terse"):
                    for choice in each.rulings:
                        choice_button(choice, choose)

    first = found[0].details
    name = first.character.name
    title = name if first.kind in name.lower() else f"{name}, {first.kind}"
    with dialog("In full" if found[1:] else title, "in-full") as sheet:
        body = box("settings")
    fill(found)


def _counter(key: str, name: str, text: str, send: Callable[[str], Awaitable[None]]) -> None:
    with box("counter"):
        Text(text, "figure")
        for label, verb, icon in (("Less", "take", "remove"), ("More", "give", "add")):
            act = partial(send, f"/{verb} {key} 1 {name}")
            icon_button(f"{label} {name}", act, icon).classes("acts")


def _details(sheet: jobs.Sheet) -> None:
    details = sheet.details
    uses = tuple(f"{each.name} {uses_in_words(each)}" for each in details.character.uses)
    with box("terms", "dl"):
        for title, parts in (
            ("Values", details.values),
            ("Traits", details.traits),
            ("Uses", uses),
            ("Carries", details.things),
            ("As usual", details.usual),
        ):
            if parts:
                Text(title, tag="dt")
                Text(", ".join(parts), tag="dd")


@opening_a_dialog
async def rules(tab: Tab, name: str) -> None:
    await _show_rules(tab, name)


async def _show_rules(tab: Tab, name: str) -> None:
    found = await tab.ask(jobs.readings, name)
    with dialog("In plain English", "in-full"):
        for each in found:
            reading(each)


@opening_a_dialog
async def commands(tab: Tab, word: str) -> None:
    async def begin(form: str) -> None:
        sheet.close()
        await tab.choose(Choice(form, _start_of(form)), tab.view)

    if not (sections := await tab.ask(jobs.help_sections, word)):
        return await _show_rules(tab, word)
    with dialog("What can be said", "wide" * (not word)) as sheet:
        prose("Press one to start its line. NAME can also be `party`, `enemies` or `all`.", "quiet")
        for heading, rows in sections:
            Text(heading, tag="h3")
            with box("terms", "dl"):
                for form, about in rows:
                    with box(tag="dt"):
                        link(form, partial(begin, form), "link form")
                    with box(tag="dd"):
                        prose(about)
    return None


def _start_of(form: str) -> str:
    """`NAME heal NAME` can also be said as `heal NAME NAME`."""
    return form.removeprefix("NAME ").split()[0] + " "


async def download(tab: Tab, rest: str = "") -> None:
    name, text = await tab.ask(jobs.written_up, rest)
    ui.download.content(text, name)
