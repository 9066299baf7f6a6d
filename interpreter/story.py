"""Keeps the record of a told fight. Generated code calls these methods as things happen.

A ruleset's `tell` and `say` lines give the sentences. The ones here are for what it leaves unsaid,
so that homebrew shows up in the story without a word of narration.
"""

from __future__ import annotations

from typing import Any

from attrs import Factory, define, evolve

from houserule.dsl import model, terms
from houserule.dsl.model import Hook, Rule, Store
from houserule.dsl.terms import Clause, Type
from houserule.dsl.wording import a, capital, listed, spaced
from houserule.interpreter import runtime, state
from houserule.interpreter.doors import Dice
from houserule.interpreter.program import Program
from houserule.interpreter.record import Event, Origin
from houserule.interpreter.roster import Roster
from houserule.interpreter.runtime import Row
from houserule.interpreter.sums import Sum


@define(eq=False)
class _Scope:
    """A rule, event or roll that is under way."""

    rule: Rule
    holder: Row
    actor: Row
    target: Row
    # Whether the story has named it yet.
    named: bool = False
    sum: Sum | None = None
    # On a roll: the rules that changed it, and what they had to say, which waits for the result.
    helpers: list[Rule] = Factory(list)
    waiting: list[Event] | None = None


class Story:
    def __init__(self, program: Program, dice: Dice) -> None:
        self.dice = dice
        self.events: list[Event] = []
        # The keys of all the rules that have fired.
        self.fired: set[str] = set()
        self.roster = Roster(program)
        self._program, self._ruleset = program, program.ruleset
        self._scopes: list[_Scope] = []
        self._touched: list[Rule] = []
        self._origins: dict[Rule, Origin] = {}
        self._paragraph = 0
        self._loose = Sum()
        # What the next sentence is about, when that is a roll or a change; and the sentence by default.
        self._subject: tuple[str, str, Row, dict[str, object]] | None = None
        self._plain = ""
        self._later: list[Event] = []

    def start_over(self) -> None:
        """Forget whatever was under way when a door stopped the fight."""
        self._scopes.clear()
        self._touched.clear()
        self._subject = None

    def new_paragraph(self) -> None:
        self._paragraph += 1
        self._touched.clear()

    def tell(
        self, kind: str, text: str, name: str = "", actor: Row | None = None, **details: object
    ) -> None:
        scope = self._scopes[-1] if self._scopes else None
        if self._subject:
            kind, name, actor, details = self._subject
        unnamed = [
            each for each in self._scopes if not each.named and self._is_trait_rule(each.rule)
        ]
        if unnamed and kind != "why":
            holder, owner = self.roster.name(unnamed[-1].holder), self.title(unnamed[-1].rule)
            owner = owner if text.startswith(holder) else f"{holder}'s {owner}"
            text = text if kind in ("say", "note") and unnamed[-1] is scope else f"{owner}: {text}"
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
        origins = tuple(
            dict.fromkeys(self._origin(rule) for rule in rules if rule.span.source.text)
        )
        round = self._program.clock[state.ROUND]
        self._file(
            Event(kind, capital(text), round, self._paragraph, name, who, whom, origins, details)
        )

    def _file(self, event: Event) -> None:
        waiting = next(
            (s.waiting for s in reversed(self._scopes) if s.waiting is not None), self.events
        )
        waiting.append(event)

    def _is_trait_rule(self, rule: Rule) -> bool:
        own = isinstance(rule, Hook) and not rule.event.startswith(("begin ", "end "))
        return own and self._ruleset.bundles[rule.owner].sort == "trait"

    def title(self, rule: Rule) -> str:
        return (
            rule.label.title if isinstance(rule, model.Event) else self._ruleset.title(rule.owner)
        )

    def _origin(self, rule: Rule) -> Origin:
        if rule not in self._origins:
            self._origins[rule] = Origin(self.title(rule), rule.span.source.path, rule.span.line)
        return self._origins[rule]

    # ------------------------------------------------------------ Rules and events

    def enter(self, rule: Rule, holder: Row, actor: Row, target: Row) -> None:
        self.fired.add(rule.key)
        if not self._scopes and (isinstance(rule, Hook) or "quiet" in getattr(rule, "flags", ())):
            self._paragraph += self._program.clock[state.SLOT] == 0
        elif isinstance(rule, model.Event) and rule.is_action and self.events[-1:]:
            # Each of several attacks gets a line of its own.
            self._paragraph += self.events[-1].kind != "action" and bool(self._scopes)
        self._scopes.append(_Scope(rule, holder, actor, target))
        if isinstance(rule, Hook) and self._program.unit.watched in (rule.owner, rule.key):
            self._why(rule, holder, actor, target, "")

    def resume(self, rule: Rule, _: Row, actor: Row, target: Row) -> None:
        """Go back into a rule that has fired, to throw the dice that it added to a roll."""
        self._scopes.append(_Scope(rule, actor, actor, target))

    def leave(self) -> None:
        scope = self._scopes.pop()
        if isinstance(scope.rule, Hook) and not scope.named:
            roll = self._scopes[-1] if self._scopes and self._scopes[-1].sum else None
            (roll.helpers if roll else self._touched).append(scope.rule)

    def mark(self) -> int:
        return len(self._scopes)

    def unwind(self, mark: int) -> None:
        while len(self._scopes) > mark:
            for event in self._scopes.pop().waiting or ():
                self._file(event)

    def touch(self, rule: Rule, value: Any) -> Any:
        self.fired.add(rule.key)
        if value and rule not in self._touched:
            self._touched.append(rule)
        return value

    def follow(self, auto: Rule, actor: Row) -> None:
        self.fired.add(auto.key)

    def say(self, statement: terms.Say, *values: Any) -> None:
        shown = iter(values)
        parts = (
            part
            if isinstance(part, str)
            else self.roster.show(part.type, next(shown), getattr(part, "roll", ""))
            for part in statement.parts
        )
        self.tell("note" if statement.is_note else "say", "".join(parts))

    def action(self, event: model.Event, actor: Row, target: Row, announce: int) -> None:
        self._paragraph += 1
        self._touched[:] = [rule for rule in self._touched if not isinstance(rule, Hook)]
        self._scopes.append(_Scope(event, actor, actor, target))
        if self._program.unit.watched in (event.owner, event.key):
            self._why(event, actor, actor, target, "")
        if announce:
            whom = f" on {self.roster.name(target)}" if target is not self._program.nobody else ""
            who = f"{self.roster.name(actor)} uses " if actor is not self._program.nobody else ""
            self.tell("action", f"{who}{event.label.title}{whom}.", event.key)
        self._scopes.pop()

    def void(self, actor: Row, event: model.Event, target: Row, failure: tuple[Any, ...]) -> None:
        self._paragraph += 1
        why = self.reason(failure)
        if failure[0] == "that is not a target for it":
            why = f"{self.roster.name(target)} is no longer a target"
        text = f"{self.roster.name(actor)}'s {event.label.title.lower()} comes to nothing: {why}."
        self.tell("void", text, event.key, actor)

    def forbidden(self, ban: model.Ban, event: model.Event, actor: Row, target: Row) -> None:
        spared = ban.role == "suffering"
        who = self.roster.name(target if spared else actor)
        text = f"{who} is not affected" if spared else f"{who} cannot {spaced(event.key)}"
        self.tell("void", f"{self.title(ban)}: {text}.", event.key, actor)

    def cancel(self, name: str, actor: Row) -> None:
        what = (
            "action"
            if name == "act"
            else spaced(name.rpartition(".")[2]).replace("gain ", "gaining ")
        )
        self.tell("cancel", f"{self.roster.name(actor)}'s {what} comes to nothing.", name, actor)

    def change_field(self, field: terms.Local, old: Any, new: Any) -> None:
        scope = self._scopes[-1] if self._scopes else None
        if scope is None or not isinstance(scope.rule, Hook) or old == new:
            return
        was, now = (self.roster.show(field.type, each) for each in (old, new))
        roll, by = self._roll(), self.title(scope.rule)
        if roll and scope.rule.timing == "on":
            if field.name in ("total", "natural"):
                roll.overrides.append(f"counts as {now} from {by}")
            else:
                roll.remarks.append(
                    f"{now if field.name == 'die' else f'{spaced(field.name)} {now}'} from {by}"
                )
        elif scope.rule.timing == "before":
            lead = "" if self._is_trait_rule(scope.rule) else f"{by}: "
            self.tell("say", f"{lead}{spaced(field.name)} {was} counts as {now}.")

    # ------------------------------------------------------------ Dice

    def _roll(self) -> Sum | None:
        """The roll that the rule in hand is on, or that is itself in hand."""
        return next((scope.sum for scope in self._scopes[:-3:-1] if scope.sum), None)

    def open_roll(self, roll: model.Event, actor: Row, target: Row) -> None:
        self.fired.add(roll.key)
        self._paragraph += not self._scopes
        self._scopes.append(_Scope(roll, actor, actor, target, sum=Sum(), waiting=[]))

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
        if by and amount:
            self._scopes[-2].helpers.append(scope.rule)

    def purpose(self) -> str:
        scope = self._scopes[-1] if self._scopes else None
        if scope is None:
            return "a roll"
        title = self.title(scope.rule)
        return f"{self.roster.name(scope.holder)}'s {title.lower()}" if scope.sum else title

    def draw(self, sides: int) -> int:
        return self.dice.roll(sides, self.purpose())

    def throw(self, sides: int, count: int, lean: int, explodes: int) -> tuple[int, ...]:
        tries = runtime.throws(self.draw, sides, count, lean, explodes)
        roll = self._scopes[-1].sum if self._scopes else None
        if roll is None:
            roll = self._loose = Sum()
        roll.throws.append(tries)
        roll.sides, roll.kept = sides, runtime.kept(tries, lean)
        return roll.kept

    def plain_throw(self, roller: Row) -> None:
        thrown = self._loose
        dice = f"{len(thrown.kept)}d{thrown.sides}"
        details = {"die": thrown.sides, "faces": thrown.throws[0][0], "total": sum(thrown.kept)}
        self.tell("roll", f"{dice} comes up {thrown.text()}.", dice, roller, **details)

    def so_far(self) -> str:
        """The roll in hand, for someone who is asked whether to change it."""
        roll = next((scope.sum for scope in self._scopes[-1:] if scope.sum), None)
        return roll.text() if roll else ""

    def settle_roll(self, natural: int, total: int, outcome: int) -> str:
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
        worked = roll.text(natural, total)
        result = f": {self.roster.show(Type.OUTCOME, outcome, scope.rule.key)}" if outcome else ""
        who = (
            f"{self.roster.name(scope.actor)} rolls "
            if scope.actor is not self._program.nobody
            else ""
        )
        self._plain = f"{who}{self.title(scope.rule).lower()}: {worked}{result}."
        return worked

    def close_roll(self, plainly: int) -> None:
        self.close_change(plainly)
        self._scopes.pop()
        for event in self._later:
            self._file(evolve(event, paragraph=self._paragraph))

    # ------------------------------------------------------------ Changes

    def open_count(self, store: Store, who: Row, change: int, now: int) -> None:
        self._subject = ("change", store.label.name, who, {"change": change, "value": now})
        way = "rises" if change > 0 else "falls"
        self._plain = f"{self.roster.name(who)}'s {store.label.title.lower()} {way} to {now}."

    def open_holding(self, trait: str, who: Row, gained: int) -> None:
        self._subject = ("gain" if gained else "lose", trait, who, {})
        self._plain = f"{self.roster.name(who)} {'gains' if gained else 'loses'} {self._ruleset.title(trait)}."

    def close_change(self, plainly: int) -> None:
        if plainly:
            self.tell("", self._plain)
        self._subject = None

    def link(self, store: Store, who: Row, value: Any) -> None:
        shown = self.roster.show(store.type, value)
        text = f"{self.roster.name(who)}'s {store.label.title.lower()} is now {shown}."
        self.tell("change", text, store.label.name, who, value=shown)

    def refused(self, who: Row, trait: str) -> None:
        self.tell(
            "void", f"{self.roster.name(who)} cannot gain {self._ruleset.title(trait)}.", trait, who
        )

    def turned(self, who: Row) -> None:
        side = self.roster.side(who[self._program.place(state.SIDE)])
        home = who[self._program.place(state.SIDE)] == who[self._program.place(state.HOME)]
        text = f"{self.roster.name(who)} {'returns to its own side' if home else f'joins {side}'}."
        self.tell("change", text, "side", who)

    def swapped(self, one: Row, other: Row) -> None:
        text = (
            f"{self.roster.name(one)} and {self.roster.name(other)} swap places in the turn order."
        )
        self.tell("change", text, "place", one)

    def became(self, who: Row, kind: str) -> None:
        self.tell(
            "change",
            f"{self.roster.name(who)} becomes {a(self._ruleset.title(kind))}.",
            "kind",
            who,
        )

    def joined(self, group: list[Row]) -> None:
        names = [self.roster.name(row) for row in group]
        self.tell(
            "join",
            f"{listed(names)} {'joins' if len(names) == 1 else 'join'} the fight.",
            joined=names,
        )

    def left(self, who: Row) -> None:
        if self._program["standing"](who):
            self.tell("leave", f"{self.roster.name(who)} vanishes.", actor=who)

    def round(self) -> None:
        self.new_paragraph()
        self.tell("round", f"Round {self._program.clock[state.ROUND]}")
        self.new_paragraph()

    def turn(self, actor: Row) -> None:
        self.new_paragraph()

    # ------------------------------------------------------------ Why a rule did not fire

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

    def stopped(
        self, rule: Rule, holder: Row, actor: Row, target: Row, failure: tuple[Any, ...]
    ) -> None:
        self._why(rule, holder, actor, target, self.reason(failure))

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
