"""What every page is given to build itself with."""

from __future__ import annotations

from attrs import frozen
from nicegui import ui

from houserule.web.folder import Folder
from houserule.web.page.notes import Notes
from houserule.web.pool import Pool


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
