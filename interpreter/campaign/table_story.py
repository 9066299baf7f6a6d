"""The story at the table, which also says what those around it would otherwise have to ask."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from houserule.dsl.model.declarations import Event
from houserule.dsl.text.wording import listed
from houserule.interpreter import state
from houserule.interpreter.campaign.throws import Goal, Throw
from houserule.interpreter.narration.recorder import Scope
from houserule.interpreter.narration.story import Story
from houserule.interpreter.runtime.ports import Dice
from houserule.interpreter.runtime.program import Program, Row

if TYPE_CHECKING:
    from houserule.interpreter.campaign.live_state import LiveState


class TableStory(Story):
    def __init__(self, live: LiveState, program: Program, dice: Dice) -> None:
        super().__init__(program, dice)
        self._live = live
        # That of the last roll to be thrown, with that roll.
        self._goal: tuple[Scope | None, Goal | None] = None, None
        # Those who had a turn as the slot opened, and the round and slot that that was.
        self._sharing: list[Row] = []
        self._slot = (0, 0)

    def start_over(self) -> None:
        super().start_over()
        self._sharing, self._slot, self._is_aiming = [], (0, 0), False

    # ------------------------------------------------------------ Ties

    def turn(self) -> None:
        super().turn()
        live, clock = self._live, self._program.clock
        if not live.is_guided or self._slot == (clock[state.ROUND], clock[state.SLOT]):
            return
        self._slot = clock[state.ROUND], clock[state.SLOT]
        due = (row for row in self._program.order if live.get(row, state.PLACE) == self._slot[1])
        self._sharing = [row for row in due if live.stands(row) and not live.get(row, state.GONE)]
        if self._sharing[1:]:
            self.tell("tie", f"{listed(map(live.name, self._sharing))} act at the same time.")
            self.new_paragraph()

    def _is_tied(self, row: Row) -> bool:
        return len(self._sharing) > 1 and any(row is each for each in self._sharing)

    def declared(self, actor: Row, event: Event, target: Row) -> None:
        """In a shared slot, nothing else comes of an order until all have given theirs."""
        if self._is_tied(actor) and "free" not in event.flags and not self._scopes:
            whom = f" on {self.roster.name(target)}" if target[0] else ""
            self._live.say(f"{self.roster.name(actor)} declares {event.label.title}{whom}.", "tie")

    def action(
        self, event: Event, actor: Row, target: Row, announce: int, targets: Sequence[Row] = ()
    ) -> None:
        if self._is_tied(actor) and not self._scopes and not self._live.stands(actor):
            name = self.roster.name(actor)
            self._live.say(f"{name} was acting at the same time, so that still happens.", "tie")
        super().action(event, actor, target, announce, targets)

    # ------------------------------------------------------------ Changes

    def turned(self, who: Row) -> None:
        super().turned(who)
        self._live.follow_side(who)

    def open_holding(self, trait: str, who: Row, gained: int) -> None:
        super().open_holding(trait, who, gained)
        live = self._live
        if trait == live.nameable and not gained:
            lost = live.pack(who).trim(live.get(who, state.holds(trait)))
            self._plain = f"{self.roster.name(who)} loses {listed(lost)}." if lost else self._plain

    # ------------------------------------------------------------ Dice

    def goal(self, reads_faces: int, bonus: int, is_under: int, needs: int, *lows: int) -> None:
        scope = self._scopes[-1]
        assert isinstance(scope.rule, Event) and scope.rule.throwing
        found = Goal(scope.rule.throwing, bool(reads_faces), bonus, bool(is_under), needs, lows)
        self._goal = scope, found

    def throw(self, sides: int, count: int, advantage: int, explodes: int) -> tuple[int, ...]:
        scope, goal = self._goal
        is_own = bool(self._scopes) and self._scopes[-1] is scope
        is_within = goal and any(each is scope for each in self._scopes)
        reads_faces = self._live.glossary.reads_plain_faces and not is_own
        reads_faces |= bool(explodes or (goal and is_within and goal.reads_faces))
        throw = Throw(
            sides, count, advantage, bool(explodes), reads_faces, goal if is_own else None
        )
        with self._live.throwing(throw):
            kept = super().throw(sides, count, advantage, explodes)
        # The faces of a total that was typed are made up, so they are not told.
        tries = ((self._scopes[-1].sum if self._scopes else None) or self._loose).throws[-1]
        for at in throw.totals:
            tries[at] = [sum(tries[at])]
        return kept
