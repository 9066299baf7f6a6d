"""Puts a line-up together by clicking."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from attrs import evolve
from nicegui import ui

from houserule.dsl import limits
from houserule.dsl.lineup import written
from houserule.dsl.model import Lineup, Member
from houserule.dsl.source import NOWHERE
from houserule.web.page.widgets import Text, box, button, dialog, icon_button
from houserule.web.work.lineups import Roster

_FIELD = "dense outlined options-dense"


class Builder:
    """Whatever it has no control for, such as `hp=3` or a creature's name, is kept as typed."""

    def __init__(self, roster: Roster, lineup: Lineup, use: Callable[[str], None]) -> None:
        self._roster, self._use = roster, use
        # A member keeps its number, so that its controls stay good when others come and go.
        self._sides: list[dict[int, Member]] = []
        self._count = 0
        with dialog("Line-up", "wide") as self._dialog:
            self._columns = box("sides")
            self._text = Text(classes="written", tag="code")
            with box("buttons last"):
                button("Add a side", self._add_side, "add")
                self._done = button("Use this line-up", self._finish, main=True)
        for side in (*lineup, (), ())[: max(2, len(lineup))]:
            self._add_side(side)

    def _add_side(self, members: tuple[Member, ...] = ()) -> None:
        side: dict[int, Member] = {}
        self._sides.append(side)
        title = f"Side {len(self._sides)}"
        with self._columns, box("side", role="group", aria_label=title):
            Text(title, tag="h3")
            rows = box("members")
            with box("causes"):
                for name, shown in self._roster.creatures.items():
                    add = partial(self._add, side, rows, Member(name, NOWHERE))
                    button(shown, add, "add").classes("small").props["aria-label"] = f"Add {shown}"
        for member in members:
            self._add(side, rows, member)
        self._changed()

    def _add(self, side: dict[int, Member], rows: ui.element, member: Member) -> None:
        key = self._count = self._count + 1
        side[key] = member

        def change(**parts: Any) -> None:
            side[key] = evolve(side[key], **parts)
            count.text = str(side[key].count)
            self._changed()

        def step(by: int) -> None:
            change(count=max(1, min(limits.CREATURES, side[key].count + by)), most=None)

        def remove() -> None:
            del side[key]
            row.delete()
            self._changed()

        title = self._roster.creatures.get(member.kind, member.kind)
        traits = self._roster.traits | {t: t for t in member.traits if t not in self._roster.traits}
        with rows, box("member") as row:
            Text(title, "name")
            icon_button(f"Fewer: {title}", partial(step, -1), "remove")
            count = Text(str(member.count), "figure")
            icon_button(f"More: {title}", partial(step, 1), "add")
            icon_button(f"Remove {title}", remove, "delete_outline")
            if traits:
                ui.select(
                    traits,
                    label="With",
                    value=list(member.traits),
                    multiple=True,
                    with_input=True,
                    on_change=lambda event: change(traits=tuple(event.value)),
                ).props(f"{_FIELD} use-chips")
        self._changed()

    def _changed(self) -> None:
        sides = tuple(tuple(side.values()) for side in self._sides if side)
        self._done.enabled = len(sides) > 1
        self._text.text = written(sides) if len(sides) > 1 else "A fight needs two sides."

    def _finish(self) -> None:
        self._use(self._text.text)
        self._dialog.close()
