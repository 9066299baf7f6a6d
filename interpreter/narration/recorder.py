"""Records each sentence of a narrated fight, with the rules that contributed to it."""

from __future__ import annotations

from typing import Any, NamedTuple

from attrs import Factory, define

from houserule.dsl.model import declarations
from houserule.dsl.model.declarations import Hook, Rule
from houserule.dsl.text import limits
from houserule.dsl.text.wording import capital
from houserule.interpreter import state
from houserule.interpreter.backends.faults import RunawayError
from houserule.interpreter.narration.origins import Origins
from houserule.interpreter.narration.record import Event, Origin
from houserule.interpreter.narration.roster import Roster
from houserule.interpreter.narration.sums import Sum
from houserule.interpreter.runtime.ports import Dice
from houserule.interpreter.runtime.program import Program, Row


@define(eq=False)
class Scope:
    """A rule, event or roll that is under way."""

    rule: Rule
    holder: Row
    actor: Row
    target: Row
    # Whether the story has named it yet.
    named: bool = False
    sum: Sum | None = None
    # On a roll: the rules that changed it, and their events, buffered until the result.
    helpers: list[Rule] = Factory(list)
    waiting: list[Event] | None = None


class Mark(NamedTuple):
    """An event under way that a `cancel NAME` may leave, and how many scopes it began in."""

    name: str
    actor: Row
    depth: int


class Recorder:
    def __init__(self, program: Program, dice: Dice) -> None:
        self.dice = dice
        self.events: list[Event] = []
        self._length = 0
        # The keys of all the rules that have fired.
        self.fired: set[str] = set()
        self.roster = Roster(program)
        self._program, self._ruleset = program, program.ruleset
        self._scopes: list[Scope] = []
        self._marks: list[Mark] = []
        self._touched: list[Rule] = []
        self._origins = Origins(program.ruleset)
        self._paragraph = 0
        self._loose = Sum()
        # The roll or change that the next sentence is about, and that sentence by default.
        self._subject: tuple[str, str, Row, dict[str, object]] | None = None
        self._plain = ""
        self._later: list[Event] = []

    def start_over(self) -> None:
        """Discard the scopes left open when the dice or the chooser aborted the fight."""
        self._scopes.clear()
        self._marks.clear()
        self._touched.clear()
        self._subject = None

    def new_paragraph(self) -> None:
        self._paragraph += 1
        self._touched.clear()

    @property
    def _is_between_turns(self) -> bool:
        return self._program.clock[state.SLOT] == 0

    def tell(
        self, kind: str, text: str, name: str = "", actor: Row | None = None, **details: object
    ) -> None:
        scope = self._scopes[-1] if self._scopes else None
        if self._subject:
            kind, name, actor, details = self._subject
        text = text if kind == "why" else self._credited(kind, text)
        rules = [each.rule for each in self._scopes if isinstance(each.rule, Hook) or each is scope]
        rules += [*(scope.helpers if scope else ()), *self._touched]
        for each in self._scopes if kind != "why" else ():
            each.named = True
        self._touched.clear()
        people = (actor or (scope and scope.actor), scope and scope.target)
        who, whom = (
            self.roster.name(row) if row and row is not self._program.nobody else None
            for row in people
        )
        origins = tuple(dict.fromkeys(each for rule in rules for each in self._origins_of(rule)))
        round = self._program.clock[state.ROUND]
        self._append(
            Event(kind, capital(text), round, self._paragraph, name, who, whom, origins, details)
        )

    def close_change(self, plainly: int) -> None:
        if plainly:
            self.tell("", self._plain)
        self._subject = None

    def _append(self, event: Event) -> None:
        waiting = next(
            (s.waiting for s in reversed(self._scopes) if s.waiting is not None), self.events
        )
        is_first = waiting is self.events and not waiting
        self._length = (0 if is_first else self._length) + 1 + len(event.text) // 100
        if self._length > limits.SENTENCES and self._scopes:
            raise RunawayError(f"the story went past {limits.SENTENCES:,} sentences")
        waiting.append(event)

    def _credited(self, kind: str, text: str) -> str:
        """Name the trait in the first sentence its rule causes, unless the rule wrote that one."""
        unnamed = [s for s in self._scopes if not s.named and self._is_trait_rule(s.rule)]
        if not unnamed or (kind in ("say", "note") and unnamed[-1] is self._scopes[-1]):
            return text
        # A quiet trait's own sentence for its going says all that its name would.
        owner = unnamed[-1].rule.owner
        is_going = self._subject and self._subject[:2] == ("lose", owner)
        if is_going and "quiet" in self._ruleset.bundles[owner].flags:
            return text
        holder, title = self.roster.name(unnamed[-1].holder), self.title(unnamed[-1].rule)
        if not text.startswith(holder):
            return f"{holder}'s {title}: {text}"
        return text if text.endswith(f" {title}.") else f"{title}: {text}"

    def _is_trait_rule(self, rule: Rule) -> bool:
        """Excludes rules on gaining or losing a trait, where the story has just named it."""
        if isinstance(rule, declarations.Event):
            return False
        bundle, event = self._ruleset.bundles[rule.owner], getattr(rule, "event", "")
        is_named = event.startswith(("begin ", "end ")) and "quiet" not in bundle.flags
        return bundle.sort == "trait" and not is_named

    def title(self, rule: Rule) -> str:
        return (
            rule.label.title
            if isinstance(rule, declarations.Event)
            else self._ruleset.title(rule.owner)
        )

    def _origins_of(self, rule: Rule) -> tuple[Origin, ...]:
        scope = next((each for each in reversed(self._scopes) if each.rule is rule), None)
        rows = {"me": scope.holder, "actor": scope.actor, "target": scope.target} if scope else {}
        creatures = {n: row for n, row in rows.items() if row[0] and row is not self._program.game}
        kinds = {name: self.roster.kind(row) for name, row in creatures.items()}
        return self._origins.of(rule, self.title(rule), kinds)

    def mark(self, name: str, actor: Row) -> None:
        self._marks.append(Mark(name, actor, len(self._scopes)))

    def unwind(self) -> None:
        depth = self._marks.pop().depth
        while len(self._scopes) > depth:
            for event in self._scopes.pop().waiting or ():
                self._append(event)

    def touch(self, rule: Rule, value: Any) -> Any:
        self.fired.add(rule.key)
        if value and rule not in self._touched:
            self._touched.append(rule)
        return value

    def follow(self, auto: Rule) -> None:
        self.fired.add(auto.key)
