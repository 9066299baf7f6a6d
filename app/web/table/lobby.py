"""What the page shows while no campaign is open: those in the folder, and a way to start one."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from nicegui import ui

from houserule.dsl.text.diagnostics import HouseruleError
from houserule.web.page.visit import Visit
from houserule.web.page.widgets import SELECT, Text, box, button, failure, prose, showing_errors
from houserule.web.table import jobs
from houserule.web.table.saves import SaveName, campaigns_in, free_name
from houserule.web.table.tab import action_button

# Opens the save of that name, or with "" none.
Opener = Callable[[str], Awaitable[None]]


async def lobby(visit: Visit, into: ui.element, open: Opener) -> None:
    games = await visit.quick.run(jobs.games)
    names = await asyncio.to_thread(campaigns_in, visit.folder)

    async def begin() -> None:
        start.disable()
        try:
            save = SaveName.typed(visit.folder, name.value or "")
            await visit.quick.run(partial(jobs.begin, save, game.value))
        except HouseruleError as error:
            with trouble.clear():
                failure(error)
            start.enable()
        else:
            await open(save.name)

    usual = (await visit.notes.recall("last") or {}).get("game")
    usual = usual if usual in games else next(iter(games))
    with into.clear(), box("lobby"):
        if names:
            with box("card", "section", aria_label="Go on with a campaign"):
                Text("Go on with a campaign", tag="h2")
                for each in names:
                    action_button(each, partial(open, each), "play_arrow").classes("saved-game")
        with box("card", "section", aria_label="Start a campaign"):
            Text("Start a campaign", tag="h2")
            game = ui.select(games, label="Game", value=usual).props(SELECT)
            name = ui.input("Name", value=free_name(visit.folder)).props("outlined dense")
            trouble = box("trouble")
            start = action_button("Start", begin, main=True)
            name.on("keydown.enter", js_handler=f"() => getHtmlElement({start.id}).click()")
            prose(
                "It is saved in this folder after every move. `houserule play` opens it too.",
                "quiet small",
            )


async def unopened(
    visit: Visit, into: ui.element, save: SaveName, error: HouseruleError, open: Opener
) -> None:
    """In place of a campaign that cannot be opened as things are."""
    mods = await visit.quick.run(partial(jobs.mods_named_in, save))

    @showing_errors
    async def without(mod: str) -> None:
        await visit.quick.run(partial(jobs.open_without, save, mod))
        await open(save.name)

    with into.clear(), box("lobby"), box("card"):
        Text(f"{save.name} cannot go on just now", tag="h2")
        failure(error)
        Text("Nothing is lost. It opens by itself as soon as that is mended.", "quiet")
        with box("choices"):
            for mod in mods:
                action_button(f"Go on without {mod}", partial(without, mod))
            button("Other campaigns", partial(open, ""))
