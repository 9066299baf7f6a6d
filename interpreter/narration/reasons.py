"""Says why something did not happen: a void action, a `cannot`, a rule that did not fire."""

from __future__ import annotations

from typing import Any

from houserule.dsl.model import declarations
from houserule.dsl.model.declarations import Rule
from houserule.dsl.model.terms import Clause
from houserule.dsl.text.wording import bare, listed, spaced
from houserule.interpreter.lowering import entries
from houserule.interpreter.narration.recorder import Recorder
from houserule.interpreter.runtime.program import Row


class Reasons(Recorder):
    # Why the last guard failed: its reason, and the values that it shows.
    failure: tuple[Any, ...] = ()

    def failed(self, *failure: Any) -> None:
        self.failure = failure

    def void(self, actor: Row, event: declarations.Event, target: Row) -> None:
        self._paragraph += 1
        why = self.reason(self.failure)
        if self.failure[0] == entries.NO_TARGET:
            why = f"{self.roster.name(target)} is no longer a target"
        text = f"{self.roster.name(actor)}'s {event.label.title.lower()} comes to nothing: {why}."
        self.tell("void", text, event.key, actor)

    def forbidden(
        self, ban: declarations.Ban, event: declarations.Event, actor: Row, target: Row
    ) -> None:
        spared = ban.role == "suffering"
        who = self.roster.name(target if spared else actor)
        text = f"{who} is not affected" if spared else f"{who} cannot {spaced(bare(event.key))}"
        self.tell("void", f"{self.title(ban)}: {text}.", event.key, actor)

    def cancel(self, name: str, actor: Row) -> None:
        what = spaced(bare(name)).replace("change side", "change of sides")
        what = what.replace("gain ", "gain of ").replace("lose ", "loss of ")
        who = self.roster.name(actor)
        text = f"{who}'s {'action' if name == 'act' else what} comes to nothing."
        self.tell("cancel", f"{who} loses its turn." if name == "turn" else text, name, actor)

    def cancel_outer(self, name: str) -> None:
        self.cancel(name, next(mark.actor for mark in reversed(self._marks) if mark.name == name))

    def reason(self, failure: tuple[Any, ...]) -> str:
        cause, *values = failure
        if isinstance(cause, Clause):
            pairs = zip(cause.shown, values, strict=True)
            shown = [
                f"{text} is {self.roster.show(term.type, v, getattr(term, 'roll', ''))}"
                for (text, term), v in pairs
            ]
            return (
                f"`{' '.join(cause.span.text.split())}` is not so"
                + f" ({listed(shown)})" * bool(shown)
            )
        if isinstance(cause, Rule):
            self.fired.add(cause.key)
            says = " ".join(cause.span.text.split())
            return f"{self.title(cause)} says `{says}` ({cause.span.place})"
        return str(cause)

    def stopped(self, rule: Rule, holder: Row, actor: Row, target: Row) -> None:
        self._why(rule, holder, actor, target, self.reason(self.failure))

    def _why(self, rule: Rule, holder: Row, actor: Row, target: Row, reason: str) -> None:
        if not self._program.unit.watched:
            return
        whose = "" if holder is self._program.game else f"{self.roster.name(holder)}'s "
        verdict = f"does not fire: {reason}" if reason else "fires"
        touched, self._touched = self._touched, [rule]
        self.tell(
            "why",
            f"{whose}{self.title(rule)} {verdict}.",
            rule.owner or rule.key,
            holder,
            fired=not reason,
        )
        self._touched = touched
