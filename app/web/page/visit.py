"""What every page is given to build itself with."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress

from attrs import frozen
from nicegui import ui

from houserule.web.folder import Folder
from houserule.web.page.notes import Notes
from houserule.web.pool import Pool

# How often a page looks for changes in the folder.
WATCH_SECONDS = 1.0


@frozen
class Visit:
    """One tab on one page. `controls` is that page's own part of the bar across the top.

    Slow jobs are often cancelled, which ends their process, so quick ones have a pool apart.
    """

    folder: Folder
    quick: Pool
    slow: Pool
    notes: Notes
    controls: ui.element


async def start_when_connected(start: Callable[[], Awaitable[None]]) -> None:
    """Until that is done the page takes no input, since anything typed would be lost."""
    page = ui.context.client.content.props("inert")
    with suppress(TimeoutError):
        await ui.context.client.connected(timeout=60)
        await start()
        if not page.is_deleted:
            page.props(remove="inert")
