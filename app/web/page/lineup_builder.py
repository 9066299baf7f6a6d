"""Puts a line-up, or a chain of fights, together by clicking."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from attrs import Factory, define
from nicegui import background_tasks, ui

from houserule.dsl.model.declarations import Member
from houserule.dsl.model.encounter import Encounter, Stage
from houserule.dsl.text.diagnostics import HouseruleError
from houserule.dsl.text.source import NOWHERE
from houserule.web.page.member_row import MemberRow
from houserule.web.page.widgets import (
    SELECT,
    Text,
    box,
    button,
    dialog,
    failure,
    icon_button,
    prose,
)
from houserule.web.pool import Pool
from houserule.web.work.lineups import Loader, Roster, made_playable

# With more creatures than this, they are picked from a list that can be searched.
_MOST_BUTTONS = 16


@define(eq=False)
class _Fight:
    """A later one has only foes, and the `actions` that are taken before it."""

    actions: tuple[str, ...]
    columns: ui.element
    sides: list[list[MemberRow]] = Factory(list)


class LineupBuilder:
    """After each change `changed` is given the line-up, or "" while it cannot be played."""

    def __init__(
        self,
        pool: Pool,
        rules: Loader,
        roster: Roster,
        start: Encounter,
        changed: Callable[[str], None],
        *,
        has_ranges: bool = False,
    ) -> None:
        self._pool, self._rules, self._roster = pool, rules, roster
        self._tell, self._has_ranges = changed, has_ranges
        self._fights: list[_Fight] = []
        self._changes = 0
        with box("builder"):
            self._box = box("fights")
            with box("buttons"):
                button("Add a side", lambda: self._add_side(self._fights[0]), "add")
                button("Add a later fight", lambda: self._add_fight((), ((),)), "add")
        self.trouble = box("trouble")
        first, *later = start.fights()
        self._add_fight((), (*first, (), ())[: max(2, len(first))])
        for stage, foes in zip(start.later, later, strict=True):
            self._add_fight(stage.actions, foes)

    def _add_fight(self, actions: tuple[str, ...], sides: tuple[tuple[Member, ...], ...]) -> None:
        with self._box, box("fight") as whole:
            head = box("fight-head")
            fight = _Fight(actions, box("sides"))
        if self._fights:
            whole.props.update({"role": "group", "aria-label": "Later fight"})
            with head:
                Text("Then", tag="h3")
                self._add_break(fight)
                icon_button("Remove this fight", partial(self._drop, fight, whole), "close")
        self._fights.append(fight)
        for members in sides:
            self._add_side(fight, members)

    def _add_break(self, fight: _Fight) -> None:
        def take(names: list[str]) -> None:
            fight.actions = tuple(names)
            self.check()

        if known := self._roster.between:
            chosen = list(dict.fromkeys(fight.actions))
            between = ui.select(known, label="Before it", value=chosen, multiple=True)
            between.props(SELECT).on_value_change(lambda event: take(event.value))

    def _drop(self, fight: _Fight, whole: ui.element) -> None:
        self._fights.remove(fight)
        whole.delete()
        self.check()

    def _add_side(self, fight: _Fight, members: tuple[Member, ...] = ()) -> None:
        side: list[MemberRow] = []
        fight.sides.append(side)
        title = f"Side {len(fight.sides)}" if fight is self._fights[0] else "Foes"

        def add(member: Member) -> None:
            with rows:
                side.append(MemberRow(self._roster, member, self._has_ranges, self.check))

        def pick(name: str) -> None:
            add(Member(name, NOWHERE))
            self.check()

        with fight.columns, box("side", role="group", aria_label=title):
            Text(title, tag="h3")
            rows = box("members")
            self._offer_creatures(pick)
        for member in members:
            add(member)

    def _offer_creatures(self, pick: Callable[[str], None]) -> None:
        def take(name: str | None) -> None:
            if name:
                pick(name)
                chooser.value = None

        creatures = self._roster.creatures
        if len(creatures) > _MOST_BUTTONS:
            chooser = ui.select(creatures, label="Add", with_input=True).props(SELECT)
            chooser.on_value_change(lambda event: take(event.value))
            return
        with box("causes"):
            for name, shown in creatures.items():
                made = button(shown, partial(pick, name), "add").classes("small")
                made.props["aria-label"] = f"Add {shown}"

    def _rows(self) -> tuple[list[list[MemberRow]], list[Stage]]:
        """The sides that have anyone in them. There are none until the first fight has two."""
        sides: list[list[MemberRow]] = []
        later = []
        for fight in self._fights:
            own = [kept for side in fight.sides if (kept := [row for row in side if row.is_in])]
            if not sides and len(own) < 2:
                break
            later += [Stage(fight.actions, len(sides))] * bool(sides and own)
            sides += own
        return sides, later

    def check(self) -> None:
        self._changes += 1
        self._tell("")
        background_tasks.create(self._check(self._changes))

    async def _check(self, change: int) -> None:
        sides, later = self._rows()
        lineup = tuple(tuple(row.member for row in side) for side in sides)
        text = str(Encounter(lineup, tuple(later)))
        found: Encounter | HouseruleError = HouseruleError("A fight needs two sides.")
        try:
            if sides:
                found = await self._pool.run(partial(made_playable, self._rules, text))
        except HouseruleError as error:
            found = error
        if change != self._changes or self.trouble.is_deleted:
            return None
        with self.trouble.clear():
            if isinstance(found, HouseruleError):
                return failure(found)
        for rows, members in zip(sides, found.lineup, strict=True):
            for row, member in zip(rows, members, strict=True):
                row.show(member)
        return self._tell(str(found))


def build_in_a_dialog(
    pool: Pool,
    rules: Loader,
    roster: Roster,
    start: Encounter,
    remark: str,
    use: Callable[[str], None],
) -> None:
    """`remark` says how the line-up that it starts from differs from what was typed."""

    def show(text: str) -> None:
        done.enabled = bool(text)
        written.classes(replace="written" + " quiet" * (not text))
        written.text = text or written.text

    def finish() -> None:
        use(written.text)
        sheet.close()

    with dialog("Line-up", "wide building") as sheet:
        # Escape is also what closes a list of traits, so it is easily pressed once too often.
        sheet.props("no-esc-dismiss")
        if remark:
            prose(remark, "caution")
        builder = LineupBuilder(pool, rules, roster, start, show)
        with box("sheet-foot"):
            written = Text(classes="written", tag="code")
            done = button("Use this line-up", finish, main=True)
    builder.check()
