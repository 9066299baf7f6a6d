"""The controls for one member of a line-up: how many, with which traits, and which numbers set."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from attrs import evolve
from nicegui import ui

from houserule.dsl.model import dice
from houserule.dsl.model.declarations import Member
from houserule.dsl.model.ranges import Range, RangeError, values_between, written_value
from houserule.dsl.text import limits
from houserule.dsl.text.wording import spaced
from houserule.web.page.widgets import SELECT, Text, box, icon_button, menu, menu_item
from houserule.web.work.lineups import COUNT, Place, Roster

_EXAMPLES = {"die": "d8", "dice": "2d6+1"}
_FIELD = "dense outlined stack-label hide-bottom-space no-error-icon debounce=300"


class MemberRow:
    """With `has_ranges`, each number can go up to another. What has no control is kept as typed."""

    def __init__(
        self, roster: Roster, member: Member, has_ranges: bool, changed: Callable[[], None]
    ) -> None:
        self.member, self.is_in = member, True
        self._roster, self._has_ranges, self._changed = roster, has_ranges, changed
        self._fields: dict[Place, list[ui.input]] = {}
        title = roster.creatures.get(member.kind) or f"Each {spaced(member.kind)}"
        traits = roster.traits | {name: name for name in member.traits if name not in roster.traits}
        with box("member", role="group", aria_label=title) as self._box:
            Text(member.name or title, "name")
            icon_button("Fewer", partial(self._step, -1), "remove")
            self._count = Text(classes="figure")
            icon_button("More", partial(self._step, 1), "add")
            with icon_button("Set a number", None, "tune"), menu():
                if has_ranges:
                    menu_item("How many", partial(self._offer, COUNT, is_asked_for=True))
                for place, shown in roster.values.items():
                    menu_item(shown, partial(self._offer, place, is_asked_for=True))
            icon_button("Remove", self._remove, "delete_outline")
            if traits:
                chooser = ui.select(
                    traits, label="With", value=list(member.traits), multiple=True, with_input=True
                ).props(f"{SELECT} use-chips")
                chooser.on_value_change(lambda event: self._change(traits=tuple(event.value)))
            self._numbers = box("numbers")
        self.show(member)

    def show(self, member: Member) -> None:
        """Takes over the numbers that have been set for it elsewhere."""
        old, self.member = self.member, member
        self._show_count()
        for key, part, value in member.values:
            if (key, part) in self._fields and (key, part, value) not in old.values:
                self._fields[key, part][0].value = written_value(part, value)
            elif key in {store for store, _ in self._roster.values}:
                self._offer((key, part))
        if member.most and self._has_ranges:
            self._offer(COUNT)

    def _show_count(self) -> None:
        most = self.member.most
        self._count.text = f"{self.member.count}" + f"\u2013{most}" * bool(most)

    def _change(self, **parts: Any) -> None:
        if (member := evolve(self.member, **parts)) != self.member:
            self.member = member
            self._show_count()
            self._changed()

    def _step(self, by: int) -> None:
        count = max(1, min(limits.CREATURES, self.member.count + by))
        if COUNT in self._fields:
            self._fields[COUNT][0].value = str(count)
        else:
            self._change(count=count, most=None)

    def _ends(self, place: Place) -> list[str]:
        member, part = self.member, place[1]
        if place == COUNT:
            return [str(member.count), str(member.most or "")]
        firsts = (value for *at, value in member.values if (*at,) == place)
        lasts = (each.values[-1] for each in member.ranges if (each.key, each.part) == place)
        ends = next(firsts, None), next(lasts, None)
        return ["" if each is None else written_value(part, each) for each in ends]

    def _offer(self, place: Place, *, is_asked_for: bool = False) -> None:
        if place in self._fields:
            return
        titles = {key: title for (key, _), title in self._roster.values.items()}
        title = titles.get(place[0], "How many") + " at most" * (place[1] == "max")
        first, last = self._ends(place)
        with self._numbers, box("number"):
            fields = [ui.input(title, value=first, placeholder="As usual").props(_FIELD)]
            if self._has_ranges:
                fields.append(ui.input("up to", value=last, placeholder="Just that").props(_FIELD))
                fields[1].props["aria-label"] = f"{title} up to"
        fields[0].props["autofocus"] = is_asked_for
        self._fields[place] = fields
        for field in fields:
            field.on_value_change(partial(self._read, place))

    def _read(self, place: Place) -> None:
        fields, (key, part) = self._fields[place], place
        typed = [(field.value or "").strip() for field in fields]
        first, last = (*(_value_of(part, each) for each in typed), None)[:2]
        for field, text, value in zip(fields, typed, (first, last), strict=False):
            is_wrong = text and (value is None or (place == COUNT and value < 1))
            _complain(field, f"Such as {_EXAMPLES.get(part, '3')}" if is_wrong else "")
        if any(field.props["error"] for field in fields):
            return None
        old = next((r for r in self.member.ranges if (r.key, r.part) == place), None)
        ranges = [each for each in self.member.ranges if each is not old]
        try:
            if first is not None and last is not None and last != first:
                every = values_between(part, first, last, self._roster.ladder)
                step = old.step if old else 1
                ranges.append(Range(key, key, part, every[::step], step))
        except RangeError as error:
            return _complain(fields[1], error.args[0])
        if place == COUNT:
            return self._change(count=first or 1, most=last if last != (first or 1) else None)
        values = {(k, p): value for k, p, value in self.member.values} | {place: first}
        given = tuple((*at, value) for at, value in values.items() if value is not None)
        return self._change(values=given, ranges=tuple(ranges))

    def _remove(self) -> None:
        self.is_in = False
        self._box.delete()
        self._changed()


def _complain(field: ui.input, message: str) -> None:
    field.props.update({"error": bool(message), "error-message": message})


def _value_of(part: str, text: str) -> int | None:
    if part == "dice":
        return dice.read(text)
    digits = text.lower().removeprefix("1d").removeprefix("d") if part == "die" else text
    is_number = digits.removeprefix("-").removeprefix("+").isdecimal() and len(digits) < 12
    return int(digits.replace("+", "")) if is_number else None
