"""What every page is given to build itself with."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from attrs import frozen
from nicegui import background_tasks, ui

from houserule.dsl.text.diagnostics import HouseruleError
from houserule.web.folder import Folder
from houserule.web.page.notes import Notes
from houserule.web.page.widgets import complain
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


def keep_fresh(
    stale: asyncio.Event, refresh: Callable[[], Awaitable[None]], drop_work: Callable[[], None]
) -> bool:
    """Refreshes now, and whenever `stale` is set, one at a time. False if the tab has been closed.

    `drop_work` is called when the connection is lost. It is refreshed again once that is back.
    """
    client = ui.context.client

    async def run() -> None:
        with client:
            while await stale.wait():
                stale.clear()
                try:
                    if client.has_socket_connection:
                        await refresh()
                except TimeoutError:
                    stale.set()
                except HouseruleError as error:
                    complain(error)

    def disconnected() -> None:
        drop_work()
        # A lost connection may be noticed only after the page has made a new one.
        stale.set()

    if client.is_deleted:
        return False
    stale.set()
    task = background_tasks.create(run())
    client.on_delete(lambda: task.cancel())
    client.on_disconnect(disconnected)
    client.on_connect(lambda: stale.set())
    return True
