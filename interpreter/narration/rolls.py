"""Throws the dice of a narrated fight, and tells each roll with all that changed it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from houserule.dsl.model import declarations, terms
from houserule.dsl.model.declarations import Hook, Rule
from houserule.dsl.model.terms import Type
from houserule.dsl.text.wording import spaced
from houserule.interpreter import state
from houserule.interpreter.narration.recorder import Recorder, Scope
from houserule.interpreter.narration.sums import Sum
from houserule.interpreter.runtime import dice
from houserule.interpreter.runtime.program import Row

# The purpose of a draw that stands for no die on the table.
AIMING = "the choice of a target"


class Rolls(Recorder):
    _is_aiming = False

    def _roll(self) -> Sum | None:
        """The current roll, or the one that the current rule is on."""
        return next((scope.sum for scope in self._scopes[:-3:-1] if scope.sum), None)

    def open_roll(self, roll: declarations.Event, actor: Row, target: Row) -> None:
        self.fired.add(roll.key)
        # Where a rule of the game has one creature roll after another, each gets a line.
        in_turn = [scope.holder for scope in self._scopes] == [self._program.game]
        self._paragraph += not self._scopes or (in_turn and self._has_moved_on(actor))
        self._scopes.append(Scope(roll, actor, actor, target, sum=Sum(), waiting=[]))

    def _has_moved_on(self, actor: Row) -> bool:
        """Whether the last sentence was about someone else, and no turn holds the two together."""
        last = self.events[-1].actor if self.events else None
        return self._program.clock[state.PHASE] == state.IDLE and last != self.roster.name(actor)

    def _usual_outcome(self, roll: Rule, total: int) -> str | None:
        """What this total gives when no rule has moved a boundary, if that is a fixed matter."""
        throwing = roll.throwing if isinstance(roll, declarations.Event) else None
        if throwing and isinstance(throwing.needs, terms.Const):
            needs = throwing.needs.value
            return (
                "success" if (total <= needs if throwing.under else total >= needs) else "failure"
            )
        rows = throwing.rows if throwing else ()
        return next((row.outcome for row in reversed(rows) if total >= row.low), None)

    def adjust(self, change: tuple[str, str], amount: int) -> None:
        scope, roll = self._scopes[-1], self._roll()
        assert roll is not None
        by = self.title(scope.rule) if isinstance(scope.rule, Hook) else ""
        waiting = self._scopes[-2].waiting if by else None
        # A bonus that was rolled belongs in the sum, not in a sentence of its own.
        if change[0] == "bonus" and waiting and waiting[-1].details.get("total") == abs(amount):
            by += f" ({waiting.pop().name})"
            scope.named = False
        roll.adjust(*change, amount, by)
        amount = amount or change[0] == "natural"
        if by and amount and change[0] != "counted":
            self._scopes[-2].helpers.append(scope.rule)

    def sift(
        self, how: str, chosen: Sequence[int], fresh: Sequence[int], left: Sequence[int]
    ) -> None:
        scope, roll = self._scopes[-1], self._roll()
        assert roll is not None
        if fresh and scope.sum:
            del roll.throws[-1], roll.lots[-1]
        by = self.title(scope.rule) if isinstance(scope.rule, Hook) else ""
        if roll.sift(how, chosen, fresh, left, by) and by:
            self._scopes[-2].helpers.append(scope.rule)

    def change_field(self, field: terms.Local, old: Any, new: Any) -> None:
        scope = self._scopes[-1] if self._scopes else None
        if scope is None or not isinstance(scope.rule, Hook) or old == new:
            return
        was, now = (self.roster.show(field.type, each) for each in (old, new))
        roll, by = self._roll(), self.title(scope.rule)
        if roll and scope.rule.timing == "on":
            roll.change(field.name, now, by)
        elif scope.rule.timing == "before" and not self._is_quiet(scope.rule, field):
            text = f"{was} counts as {now}"
            if field.name == "target":
                text = f"{now} is the target instead of {was}"
            elif field.name != "amount":
                text = f"{spaced(field.name)} {text}"
            whose = "" if scope.holder is self._program.game else self.roster.name(scope.holder)
            self.tell("say", f"{whose}'s {by}: {text}." if whose else f"{by}: {text}.")

    def _is_quiet(self, rule: Hook, field: terms.Local) -> bool:
        """In a quiet trait or on a quiet event, only a new target or amount is worth telling."""
        event, owner = self._ruleset.events.get(rule.event), self._ruleset.bundles[rule.owner]
        is_own_field = event is not None and field.name not in ("target", event.amount)
        return is_own_field and event is not None and "quiet" in event.flags | owner.flags

    def purpose(self) -> str:
        scope = self._scopes[-1] if self._scopes else None
        if scope is None:
            return "a roll"
        title = self.title(scope.rule)
        if not scope.sum:
            return title
        whose = f"{self.roster.name(scope.holder)}'s"
        return f"{'the' if scope.holder is self._program.nobody else whose} {title.lower()}"

    def roller(self) -> Row:
        """Whose die is about to be thrown."""
        return self._scopes[-1].holder if self._scopes else self._program.nobody

    def aim(self, options: int) -> None:
        self._is_aiming = options > 1

    def goal(self, reads_faces: int, bonus: int, is_under: int, needs: int, *lows: int) -> None:
        """`lows` are where the rows of its table start. Only one who rolls by hand is told."""

    def draw(self, sides: int) -> int:
        is_aiming, self._is_aiming = self._is_aiming, False
        return self.dice.roll(sides, AIMING if is_aiming else self.purpose())

    def throw(self, sides: int, count: int, advantage: int, explodes: int) -> tuple[int, ...]:
        tries = dice.throws(self.draw, sides, count, advantage, explodes)
        roll = self._scopes[-1].sum if self._scopes else None
        if roll is None:
            roll = self._loose = Sum()
        roll.add_throw(tries, sides, dice.kept(tries, advantage, sides * explodes))
        return roll.kept

    def plain_throw(self, roller: Row, is_own_die: int, bonus: int) -> None:
        thrown, natural = self._loose, sum(self._loose.kept)
        if bonus and not thrown.kept:
            return
        name = f"{len(thrown.kept)}d{thrown.sides}{f'{bonus:+}' * bool(bonus)}"
        thrown.adjust("bonus", "", bonus, "")
        details = {"die": thrown.sides, "faces": thrown.throws[0][0], "total": natural + bonus}
        lead = f"{self.roster.name(roller)} rolls {name}:" if is_own_die else f"{name} comes up"
        self.tell("roll", f"{lead} {thrown.text()}.", name, roller, **details)

    def so_far(self) -> str:
        """The current roll, for someone who is asked whether to change it."""
        roll = next((scope.sum for scope in self._scopes[-1:] if scope.sum), None)
        return roll.text() if roll else ""

    def settle_roll(self, natural: int, total: int, outcome: int) -> int:
        """Gives the symbol of the text that `{sum}` stands for."""
        scope = self._scopes[-1]
        roll, name = scope.sum, self._program.symbols.name(outcome)
        assert roll is not None and scope.waiting is not None
        faces = [face for throw in roll.throws for tried in throw for face in tried]
        details = {
            "die": roll.sides,
            "faces": faces,
            "natural": natural,
            "total": total,
            "outcome": name or None,
        }
        self._subject = ("roll", scope.rule.key, scope.actor, details)
        self._later, scope.waiting = scope.waiting, None
        if not roll.needs and name == self._usual_outcome(scope.rule, total):
            roll.moves.clear()
        worked = roll.text(natural, total)
        result = f": {self.roster.show(Type.OUTCOME, outcome, scope.rule.key)}" if outcome else ""
        who = (
            f"{self.roster.name(scope.actor)} rolls "
            if scope.actor is not self._program.nobody
            else ""
        )
        self._plain = f"{who}{self.title(scope.rule).lower()}: {worked}{result}."
        return self._program.symbols.number(worked)

    def close_roll(self, plainly: int) -> None:
        self.close_change(plainly)
        self._scopes.pop()
        for event in self._later:
            self._append(evolve(event, paragraph=self._paragraph))
