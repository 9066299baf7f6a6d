"""What a value or statement can see from where it stands."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import Factory, evolve, frozen

from houserule.dsl.checker.environment.names import Names
from houserule.dsl.model.terms import ACTOR, GAME, INVALID, ME, NOBODY, Local, Term
from houserule.dsl.text.source import Span


@frozen(eq=False)
class Scope:
    names: Names
    owner: str = ""
    locals: Mapping[str, Term] = Factory(dict)
    writable: frozenset[str] = frozenset()
    # The current event, if there is one.
    event: str = ""
    # before, instead, after, on or when in a rule; otherwise body, tell, test or "".
    timing: str = ""
    # Whom a roll is against when nothing else is said.
    default_target: Term = NOBODY
    # Why no dice can be rolled here, as in "A condition". Empty where they can.
    no_dice: str = ""
    # Whether `can` may be asked. Not in anything that its answer depends on.
    asks_ability: bool = False
    # In a test, how many of each name the line-up has.
    lineup: Mapping[str, int] | None = None

    @property
    def doer(self) -> Term:
        """Who does what a statement starts, and from whose side `enemy` is judged."""
        return ME if "me" in self.locals else ACTOR if "actor" in self.locals else NOBODY

    @property
    def on_roll(self) -> bool:
        return self.names.event_word(self.event) == "roll"

    def holder_of(self, owner: str) -> Term | None:
        """Who holds the stores of that bundle, as seen from here."""
        if self.names.sorts.get(owner) == "rule":
            return GAME
        return self.locals.get("me")

    def with_locals(self, *terms: Local, writable: bool = False) -> Scope:
        added = {term.name: term for term in terms}
        open_to_change = self.writable | set(added) if writable else self.writable - set(added)
        return evolve(self, locals={**self.locals, **added}, writable=open_to_change)

    def without_dice(self, what: str) -> Scope:
        return evolve(self, no_dice=what)

    def allowing_dice(self) -> Scope:
        return evolve(self, no_dice="")

    def error(self, span: Span, code: str, message: str, hint: str = "") -> Term:
        self.names.report.error(span, code, message, hint)
        return INVALID
