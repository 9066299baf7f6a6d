"""The workbench's pages, and the bar that leads from one to another."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress

from attrs import frozen
from nicegui import ui

from houserule.web.encounter.page import open_encounter
from houserule.web.folder import Folder
from houserule.web.page.notes import Notes
from houserule.web.page.visit import Visit
from houserule.web.page.widgets import STATIC, Text, box, icon_button
from houserule.web.page.workbench import open_workbench
from houserule.web.pool import Pool
from houserule.web.table.page import open_table


@frozen
class Page:
    """`build` fills the window under the bar, which does not scroll. `icon` is a Material icon."""

    path: str
    title: str
    icon: str
    build: Callable[[Visit], Awaitable[None]]


PAGES = (
    Page("/", "Rules", "edit_note", open_workbench),
    Page("/encounter", "Encounter", "query_stats", open_encounter),
    Page("/table", "Table", "casino", open_table),
    # The bar lists them in this order.
)


def register(page: Page, folder: Folder, quick: Pool, slow: Pool) -> None:
    @ui.page(page.path, title=f"{page.title} \u2013 houserule")
    async def visit() -> None:
        ui.add_css(STATIC / "style.css")
        notes = Notes(folder)
        await page.build(Visit(folder, quick, slow, notes, _bar(page, notes)))


def _bar(current: Page, notes: Notes) -> ui.element:
    """Gives the part of it that is left for the page's own controls."""
    with box("top", "header"):
        with box("brand"):
            box(tag="img", src="/favicon.ico", alt="")
            Text("houserule", tag="h1")
        with box("pages", "nav", aria_label="Pages"):
            for page in PAGES:
                here = "page" if page is current else "false"
                with box(tag="a", href=page.path, aria_current=here):
                    ui.icon(page.icon)
                    Text(page.title, tag="span")
        controls = box("page-controls")
        _theme_button(notes)
    return controls


def _theme_button(notes: Notes) -> None:
    """The theme follows the system until it is pressed."""
    dark = ui.dark_mode(None)

    async def recall() -> None:
        with suppress(TimeoutError):
            dark.value = await notes.recall("dark")

    async def flip() -> None:
        dark.value = not await ui.run_javascript("Quasar.Dark.isActive", timeout=30)
        notes.remember("dark", dark.value)

    icon_button("Light or dark", flip, "contrast").classes("theme")
    ui.timer(0, recall, once=True)
