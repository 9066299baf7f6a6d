"""Keeps the record of a narrated fight. Generated code calls these methods as things happen.

A ruleset's `tell` and `say` lines give the sentences. The ones here are for what it leaves unsaid,
so that homebrew shows up in the story without a word of narration.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from houserule.dsl.model import declarations, terms
from houserule.dsl.model.declarations import Hook, Rule
from houserule.dsl.text.wording import counted, listed
from houserule.interpreter import state
from houserule.interpreter.narration.changes import Changes
from houserule.interpreter.narration.reasons import Reasons
from houserule.interpreter.narration.recorder import Scope
from houserule.interpreter.narration.rolls import Rolls
from houserule.interpreter.runtime.program import Row


class Story(Rolls, Changes, Reasons):
    """Follows the rounds, turns, rules and actions. Its bases tell what goes on inside them."""

    def round(self) -> None:
        self.new_paragraph()
        self.tell("round", f"Round {self._program.clock[state.ROUND]}")
        self.new_paragraph()

    def stage_won(self) -> None:
        rounds = counted(self._program.clock[state.ROUND], "round")
        self.new_paragraph()
        self.tell("stage", f"This fight is won, after {rounds}.")
        self.new_paragraph()

    def turn(self) -> None:
        self.new_paragraph()

    def given_turn(self, who: Row) -> None:
        self._paragraph += 1
        if "turn" not in self._ruleset.tells:
            self.tell("say", f"{self.roster.name(who)} takes a turn.", "turn", who)

    def enter(self, rule: Rule, holder: Row, actor: Row, target: Row) -> None:
        self.fired.add(rule.key)
        if not self._scopes and (isinstance(rule, Hook) or "quiet" in getattr(rule, "flags", ())):
            is_part_of_action = isinstance(rule, Hook) and rule.event == "act"
            self._paragraph += self._is_between_turns and not is_part_of_action
        elif isinstance(rule, declarations.Event) and rule.is_action and self.events[-1:]:
            # Each of several attacks gets a line of its own.
            self._paragraph += self.events[-1].kind != "action" and bool(self._scopes)
        elif len(self._scopes) == 1 and "referee" in getattr(self._scopes[0].rule, "flags", ()):
            # What the referee does to several creatures gets a line for each.
            is_for_one = self._scopes[0].target is not self._program.nobody
            self._paragraph += bool(target[0]) and not is_for_one
        self._scopes.append(Scope(rule, holder, actor, target))
        if isinstance(rule, Hook) and self._program.unit.watched in (rule.owner, rule.key):
            self._why(rule, holder, actor, target, "")

    def resume(self, rule: Rule, _: Row, actor: Row, target: Row) -> None:
        """Go back into a rule that has fired, to throw the dice that it added to a roll."""
        holder = target if isinstance(rule, Hook) and rule.role == "target" else actor
        self._scopes.append(Scope(rule, holder, actor, target))

    def leave(self) -> None:
        scope = self._scopes.pop()
        if isinstance(scope.rule, Hook) and not scope.named:
            roll = self._scopes[-1] if self._scopes and self._scopes[-1].sum else None
            (roll.helpers if roll else self._touched).append(scope.rule)

    def say(self, statement: terms.Say, *values: Any) -> None:
        shown = iter(values)
        parts = (
            part
            if isinstance(part, str)
            else self.roster.show(part.type, next(shown), getattr(part, "roll", ""))
            for part in statement.parts
        )
        self.tell("note" if statement.is_note else "say", "".join(parts))

    def action(
        self,
        event: declarations.Event,
        actor: Row,
        target: Row,
        announce: int,
        targets: Sequence[Row] = (),
    ) -> None:
        self._paragraph += 1
        self._touched[:] = [rule for rule in self._touched if not isinstance(rule, Hook)]
        self._scopes.append(Scope(event, actor, actor, target))
        if self._program.unit.watched in (event.owner, event.key):
            self._why(event, actor, actor, target, "")
        if announce:
            whom = listed(
                "itself" if each is actor else self.roster.name(each)
                for each in targets or [target]
            )
            whom = f" on {whom}" if target is not self._program.nobody else ""
            who = f"{self.roster.name(actor)} uses " if actor is not self._program.nobody else ""
            self.tell("action", f"{who}{event.label.title}{whom}.", event.key)
        self._scopes.pop()
