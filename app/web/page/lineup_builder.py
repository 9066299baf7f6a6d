"""Puts a line-up together by clicking."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from attrs import evolve
from nicegui import ui

from houserule.dsl.model import dice
from houserule.dsl.model.declarations import Lineup, Member
from houserule.dsl.model.lineup import written
from houserule.dsl.text import limits
from houserule.dsl.text.source import NOWHERE
from houserule.web.page.widgets import (
    SELECT,
    Text,
    box,
    button,
    dialog,
    icon_button,
    menu,
    menu_item,
)
from houserule.web.work.lineups import Roster


class _Row:
    """The controls for one member: how many, with which traits, and with which numbers set."""

    def __init__(self, roster: Roster, member: Member, changed: Callable[[], None]) -> None:
        self.member, self.is_in = member, True
        self._roster, self._changed = roster, changed
        self._fields: dict[str, ui.element] = {}
        title = roster.creatures.get(member.kind, member.kind)
        traits = roster.traits | {name: name for name in member.traits if name not in roster.traits}
        with box("member", role="group", aria_label=title) as self._box:
            Text(title, "name")
            icon_button("Fewer", partial(self._step, -1), "remove")
            self._count = Text(str(member.count), "figure")
            icon_button("More", partial(self._step, 1), "add")
            with icon_button("Set a number", None, "tune"), menu():
                for key, shown in roster.numbers.items():
                    menu_item(shown, partial(self._offer, key, None))
                for key, shown in roster.dice.items():
                    menu_item(shown, partial(self._offer_dice, key, ""))
            icon_button("Remove", self._remove, "delete_outline")
            if traits:
                chooser = ui.select(
                    traits, label="With", value=list(member.traits), multiple=True, with_input=True
                ).props(f"{SELECT} use-chips")
                chooser.on_value_change(lambda event: self._change(traits=tuple(event.value)))
            self._numbers = box("numbers")
        for key, part, value in member.values:
            if part == "value" and key in roster.numbers:
                self._offer(key, value)
            elif part == "dice" and key in roster.dice:
                self._offer_dice(key, dice.written(value))

    def _change(self, **parts: Any) -> None:
        self.member = evolve(self.member, **parts)
        self._count.text = str(self.member.count)
        self._changed()

    def _step(self, by: int) -> None:
        self._change(count=max(1, min(limits.CREATURES, self.member.count + by)), most=None)

    def _offer(self, key: str, value: int | None) -> None:
        if key not in self._fields:
            with self._numbers:
                field = ui.number(self._roster.numbers[key], value=value, placeholder="As usual")
            field.props("dense outlined stack-label")
            self._fields[key] = field.on_value_change(lambda event: self._set(key, event.value))

    def _offer_dice(self, key: str, text: str) -> None:
        def fault(typed: str | None) -> str | None:
            return "Such as 2d6+1" if typed and dice.read(typed) is None else None

        if key not in self._fields:
            with self._numbers:
                title = self._roster.dice[key]
                field = ui.input(title, value=text, placeholder="As usual", validation=fault)
            field.props("dense outlined stack-label")
            field.on_value_change(lambda e: self._set(key, dice.read(e.value or ""), "dice"))
            self._fields[key] = field

    def _set(self, key: str, value: float | None, part: str = "value") -> None:
        others = [each for each in self.member.values if each[:2] != (key, part)]
        self._change(values=(*others, *([] if value is None else [(key, part, int(value))])))

    def _remove(self) -> None:
        self.is_in = False
        self._box.delete()
        self._changed()


class LineupBuilder:
    """Whatever it has no control for, such as a die or a creature's name, is kept as typed."""

    def __init__(self, roster: Roster, lineup: Lineup, use: Callable[[str], None]) -> None:
        self._roster, self._use = roster, use
        self._sides: list[list[_Row]] = []
        with dialog("Line-up", "wide") as self._dialog:
            self._columns = box("sides")
            self._text = Text(classes="written", tag="code")
            with box("buttons last"):
                button("Add a side", self._add_side, "add")
                self._done = button("Use this line-up", self._finish, main=True)
        for side in (*lineup, (), ())[: max(2, len(lineup))]:
            self._add_side(side)

    def _add_side(self, members: tuple[Member, ...] = ()) -> None:
        side: list[_Row] = []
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

    def _add(self, side: list[_Row], rows: ui.element, member: Member) -> None:
        with rows:
            side.append(_Row(self._roster, member, self._changed))
        self._changed()

    def _changed(self) -> None:
        every = (tuple(row.member for row in side if row.is_in) for side in self._sides)
        sides = tuple(filter(None, every))
        self._done.enabled = len(sides) > 1
        self._text.text = written(sides) if len(sides) > 1 else "A fight needs two sides."

    def _finish(self) -> None:
        self._use(self._text.text)
        self._dialog.close()
