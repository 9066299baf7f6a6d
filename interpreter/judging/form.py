"""The form of a trait: which mechanics it changes, for whom, and by how many numbers.

This looks only at the checked tree, so two spellings of one thing have one form.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from attrs import evolve, frozen

from houserule.dsl.analysis.parts import parts_of
from houserule.dsl.english.as_written import ALL_DICE, lines, shape
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import (
    CHANGE_OF_SIDE,
    Ban,
    Event,
    Hook,
    Label,
    LoopRule,
    Modifier,
    Permit,
    Repetition,
    Rule,
    Ruleset,
)
from houserule.dsl.model.enums import (
    Adjustment,
    Facet,
    LoopEffect,
    Operator,
    Sort,
    Timing,
    WriteVerb,
)
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import bare, spaced
from houserule.interpreter.judging.partial_evaluation import evaluate, holder_as, may_hold
from houserule.interpreter.judging.subject import is_in_a_mod

_ROLES = ("actor", "target", "others")
_LOOP_MECHANICS = {
    LoopEffect.NO_TURN: "when it has a turn",
    LoopEffect.TURN: "whether it has a turn once fallen",
    LoopEffect.WHOLE_TURN: "whether it has a turn once fallen",
    LoopEffect.COUNTS_FOR_HOME: "which side it counts for",
    LoopEffect.COUNTS_IF_FALLEN: "whether it counts once fallen",
}


@frozen(eq=False)
class MechanicChange:
    """One thing that a trait does. Those with the same `mechanic` change the same thing."""

    rule: Rule
    span: Span
    mechanic: str = ""
    # All that must hold for it to happen.
    tests: tuple[t.Term, ...] = ()
    # How much, if a number says so.
    amount: t.Term | None = None
    # Other numbers that it depends on, in words: how long it lasts, how many it hits.
    extents: tuple[str, ...] = ()
    # Whether it changes the rules for others, where the holder has no part.
    on_others: bool = False
    # What it does to someone other than the holder, as criteria would reserve it.
    inflicts: str = ""
    # The same, done to the holder.
    undergoes: str = ""


def changes_of(ruleset: Ruleset, name: str, left_out: Iterable[str] = ()) -> list[MechanicChange]:
    return list(_Reader(ruleset, name, left_out).trait(name, (), ()))


def only_acts(changes: Sequence[MechanicChange]) -> bool:
    return bool(changes) and all(isinstance(change.rule, Event) for change in changes)


def is_same(changes: Sequence[MechanicChange], others: Sequence[MechanicChange]) -> bool:
    """Whether both change the same things in the same cases, by whatever amounts."""
    forms = [
        {
            (each.mechanic.rpartition("which changes ")[2], frozenset(map(shape, each.tests)))
            for each in own
        }
        for own in (changes, others)
    ]
    is_plain = all(
        each.amount and not (isinstance(each.rule, Hook | Event) and each.rule.price.limit)
        for each in (*changes, *others)
    )
    return bool(changes) and is_plain and forms[0] == forms[1]


def mechanics(changes: list[MechanicChange]) -> dict[str, MechanicChange]:
    return {change.mechanic: change for change in reversed(changes)}


def plain(amount: t.Term, negative: bool = False) -> t.Term:
    value = evaluate(lambda _: None, amount) if amount.type is t.Type.NUMBER else None
    return amount if value is None else t.Const(t.Type.NUMBER, -value if negative else value)


def _as_written(rules: list[Rule]) -> Iterator[Rule]:
    """Without the early twins and the rules for the loop, which only carry out some hook."""
    hooks = sorted((rule for rule in rules if isinstance(rule, Hook)), key=lambda hook: hook.stage)
    whole = {(hook.key, hook.event): hook for hook in hooks}
    for rule in rules:
        is_twin = isinstance(rule, Hook) and whole[rule.key, rule.event] is not rule
        if not (is_twin or (isinstance(rule, LoopRule) and (rule.key, "turn") in whole)):
            yield rule


def _taking_in(base: MechanicChange, *counts: t.Term | None) -> MechanicChange:
    is_several = any(count and shape(count) != shape(t.ONE) for count in counts)
    return evolve(base, extents=(*base.extents, *["how many it takes in"] * is_several))


class _Reader:
    def __init__(self, ruleset: Ruleset, name: str, left_out: Iterable[str]) -> None:
        self._ruleset, self._own = ruleset, parts_of(ruleset, name).own
        self._open, self._entered = list(left_out), list[str]()

    def trait(
        self, name: str, tests: tuple[t.Term, ...], extents: tuple[str, ...]
    ) -> Iterator[MechanicChange]:
        bundles = self._ruleset.bundles
        own = [
            each
            for each in self._ruleset.implied(name)
            if each not in self._open
            if bundles[each].sort in (Sort.TRAIT, Sort.CREATURE)
            or self._is_new(bundles[each].label)
        ]
        self._open += own
        for rule in _as_written(
            [r for owner in own for r in self._ruleset.rules_of.get(owner, ())]
        ):
            conditions = (clause.test for clause in getattr(rule, "condition", ()))
            yield from self._rule(
                MechanicChange(rule, rule.span, "", (*tests, *conditions), None, extents)
            )

    def _is_new(self, label: Label) -> bool:
        return is_in_a_mod(self._ruleset, label.span)

    def _is_bookkeeping(self, key: str) -> bool:
        """Whether only its own rules go by this store, so that it is no mechanic of the game's."""
        ruleset, store = self._ruleset, self._ruleset.stores[key]
        if store.owner or not self._is_new(store.label):
            return bool(store.owner) and (self._is_new(store.label) or store.owner in self._open)
        rules = (
            rule for rule in (*ruleset.rules, *ruleset.events.values()) if rule not in self._own
        )
        common = (
            r for r in rules if not r.owner or ruleset.bundles[r.owner].sort is not Sort.TRAIT
        )
        readers = t.walk((*common, *ruleset.stores.values(), *ruleset.states.values()))
        return not any(isinstance(each, t.Read) and each.store == key for each in readers)

    def _rule(self, base: MechanicChange) -> Iterator[MechanicChange]:
        match rule := base.rule:
            case Modifier() if self._is_bookkeeping(rule.store):
                pass
            case Modifier():
                is_amount = rule.value.type in (t.Type.NUMBER, t.Type.DICE)
                amount = plain(rule.value) if is_amount else None
                mechanic = self._store(rule.store, key=rule.store_key)
                yield evolve(
                    base, mechanic=mechanic, amount=amount, on_others=rule.others is not None
                )
            case Ban():
                yield evolve(
                    base, mechanic=f"what it cannot do (`{' '.join(rule.span.text.split())}`)"
                )
            case Permit():
                yield evolve(
                    base, mechanic=f"what it can do (`{' '.join(rule.span.text.split())}`)"
                )
            case LoopRule():
                yield evolve(base, mechanic=_LOOP_MECHANICS[rule.effect])
            case Repetition():
                yield evolve(
                    base,
                    mechanic=f"how often it can {spaced(bare(rule.action))}",
                    amount=plain(rule.count),
                )
            case Event(is_action=True):
                name = f"the action {rule.label.title}"
                base = _taking_in(base, rule.most_targets, *(each.most for each in rule.fields))
                found = list(self._body(base, rule.body, ""))
                yield from (
                    evolve(each, mechanic=f"{name}, which changes {each.mechanic}")
                    for each in found
                )
                yield from [evolve(base, mechanic=name)] * (not found)
            case Hook():
                yield from self._hook(base, rule)
            case Event():
                # An event or a roll changes nothing until some rule starts it.
                pass
            case _:
                raise TypeError(f"{type(rule).__name__} has no form.")

    def _hook(self, base: MechanicChange, hook: Hook) -> Iterator[MechanicChange]:
        event = self._ruleset.events.get(hook.event)
        base = _taking_in(base, *(each.most for each in hook.choices))
        has_people = event is None or "referee" not in event.flags
        roles = [hook.role] if hook.role in _ROLES else list(_ROLES) if has_people else ["actor"]
        has_target = event and (event.target or event.throwing or event.key == "act")
        for role in (each for each in roles if has_target or each != "target"):
            title = event.label.title.lower() if event else self._happening(hook.event)
            subject = {
                "actor": f"its {title}",
                "target": f"{title} against it",
                "others": f"others' {title}",
            }[role]
            changes_event = evolve(base, on_others=role == "others")
            found = list(self._body(changes_event, hook.body, subject))
            if hook.timing == Timing.INSTEAD and not found:
                found = [evolve(changes_event, mechanic=subject)]
            yield from (each for each in found if may_hold(holder_as(role), each.tests))

    def _happening(self, event: str) -> str:
        """One that is not declared, such as a gain."""
        verb, _, what = event.partition(" ")
        return (
            "change of side" if event == CHANGE_OF_SIDE else f"{verb} {spaced(bare(what))}".strip()
        )

    def _body(self, base: MechanicChange, body: t.Body, subject: str) -> Iterator[MechanicChange]:
        for statement in lines(body):
            yield from self._statement(evolve(base, span=statement.span), statement, subject)

    def _statement(
        self, base: MechanicChange, statement: t.Statement, subject: str
    ) -> Iterator[MechanicChange]:
        # Only a change to the event itself counts as changing the rules for others.
        acting = evolve(base, on_others=False)
        match statement:
            case t.If():
                yield from self._branches(base, statement, subject)
            case t.Loop():
                base = _taking_in(base, _count(statement.over))
                yield from self._repeated(base, statement.last, statement.body, subject)
            case t.While():
                inner = evolve(base, tests=(*base.tests, statement.test))
                yield from self._repeated(inner, statement.most, statement.body, subject)
            case t.Wait():
                # By then it has no event in hand, so all that it does is an act of its own.
                yield from self._body(acting, statement.body, subject)
            case t.GiveTurn():
                turns = f"how many turns {_whom(statement.who)} has"
                yield evolve(
                    _taking_in(acting, _count(statement.who)), mechanic=turns, amount=t.ONE
                )
            case t.Adjust():
                yield _adjusted(base, statement, subject)
            case t.Write():
                yield from self._written(base, statement, subject)
            case t.Start():
                yield from self._started(acting, statement)
            case t.Give():
                yield from self._given(acting, statement)
            case t.Take():
                trait, whom = statement.trait, _whom(statement.who)
                if not (isinstance(trait, t.Symbol) and trait.name in self._open):
                    yield evolve(acting, mechanic=f"what {whom} holds (`{statement.span.text}`)")
            case t.Summon():
                yield evolve(acting, mechanic="who is in the fight", amount=plain(statement.count))
            case t.Transform():
                own = _done_to(statement.who, "become" if statement.kind else "dismiss", acting)
                yield evolve(own, mechanic=f"what {_whom(statement.who)} is")
            case t.Revert():
                yield evolve(acting, mechanic=f"what {_whom(statement.who)} is")
            case t.Control():
                yield evolve(base, mechanic=f"{subject} (`{statement.span.text}`)")
            case t.Let() | t.Say() | t.Expect() | t.Direction():
                pass
            case _:
                assert_never(statement)

    def _branches(
        self, base: MechanicChange, statement: t.If, subject: str
    ) -> Iterator[MechanicChange]:
        earlier = base.tests
        for test, body in (*statement.branches, (t.YES, statement.otherwise)):
            own = earlier if test is t.YES else (*earlier, test)
            yield from self._body(evolve(base, tests=own), body, subject)
            earlier += (t.Op(t.Type.YES_NO, Operator.NOT, (test,)),)

    def _repeated(
        self, base: MechanicChange, most: t.Term | None, body: t.Body, subject: str
    ) -> Iterator[MechanicChange]:
        times = most.value if isinstance(most, t.Const) else 1
        for each in self._body(base, body, subject):
            factors = each.amount or t.ONE, t.Const(t.Type.NUMBER, times)
            product = t.Op(t.Type.NUMBER, Operator.MULTIPLY, factors)
            yield evolve(each, amount=plain(product)) if times > 1 else each

    def _written(
        self, base: MechanicChange, write: t.Write, subject: str
    ) -> Iterator[MechanicChange]:
        place, verb = write.place, write.verb
        delta = plain(write.value, negative=verb == WriteVerb.TAKE)
        match place:
            case t.Local() if place is ALL_DICE:
                yield evolve(base, mechanic=f"the dice of {subject}", amount=delta)
            case t.Local():
                is_result = place.name in ("total", "natural")
                mechanic = subject if is_result else f"the {spaced(place.name)} of {subject}"
                amount = None if verb == WriteVerb.SET else delta
                yield evolve(base, mechanic=mechanic, amount=amount)
            case t.Read():
                if not self._is_bookkeeping(place.store):
                    base = _taking_in(base, _count(place.who))
                    mechanic = self._store(place.store, place.who, place.key)
                    amount = delta if verb in (WriteVerb.ADD, WriteVerb.TAKE) else None
                    is_pool = self._ruleset.stores[place.store].is_pool
                    is_fixed = verb is not WriteVerb.RESET and (
                        amount or isinstance(delta, t.Const)
                    )
                    if is_pool and not is_fixed:
                        amount = evolve(place, part=Facet.MAX)
                    yield evolve(base, mechanic=mechanic, amount=amount, on_others=False)
            case t.Attribute():
                base = _done_to(place.who, place.name, base)
                yield evolve(base, mechanic=f"someone's {place.name}", on_others=False)
            case _:
                assert_never(place)

    def _started(self, base: MechanicChange, start: t.Start) -> Iterator[MechanicChange]:
        """Starting an event that is written for it counts as doing what that event does."""
        event, whom = self._ruleset.events[start.event], start.target or start.actor
        base = _taking_in(base, _count(whom))
        amount = dict(start.fields).get(event.amount)
        if event in self._own and self._is_new(event.label) and event.key not in self._entered:
            self._entered.append(event.key)
            for each in self._body(base, event.body, f"its {event.label.title.lower()}"):
                is_handed_on = amount and t.is_local(each.amount, event.amount)
                yield evolve(each, amount=plain(amount)) if amount and is_handed_on else each
            self._entered.pop()
            return
        # With no `by`, any dice that it is handed say how much.
        amount = amount or next(
            (term for _, term in start.fields if term.type is t.Type.DICE), None
        )
        yield evolve(
            _done_to(whom, start.event, base),
            mechanic=f"`{bare(start.event)}` on {_whom(whom)}",
            amount=plain(amount or t.ONE),
        )

    def _given(self, base: MechanicChange, give: t.Give) -> Iterator[MechanicChange]:
        """Giving a trait from the same file counts as doing what that trait's rules do."""
        name = give.trait.name if isinstance(give.trait, t.Symbol) else ""
        durations = give.durations or (self._ruleset.bundles[name].durations if name else ())
        is_counted = any(each.count and shape(each.count) != shape(t.ONE) for each in durations)
        base = _taking_in(base, _count(give.who))
        extents = (*base.extents, *[f"how long `{bare(name)}` lasts"] * is_counted)
        base = _done_to(give.who, name, evolve(base, extents=extents))
        is_own = name and self._ruleset.bundles[name].label.span.source is give.span.source
        if give.origin:
            yield evolve(base, mechanic=f"who holds {spaced(bare(name)) or 'a trait'}")
            return
        if not is_own:
            yield evolve(
                base,
                mechanic=f"whether {_whom(give.who)} is {spaced(bare(name)) or 'given a trait'}",
            )
            return
        for each in self.trait(name, (), extents):
            whose = "" if t.is_local(give.who, "me") else "for another, "
            each = _done_to(give.who, each.undergoes, each) if each.undergoes else each
            yield evolve(each, mechanic=whose + each.mechanic, rule=base.rule, tests=base.tests)

    def _store(self, name: str, who: t.Term = t.ME, key: t.Term | None = None) -> str:
        """Each entry of a stat or a pool with keys is a mechanic, as a stat of its own would be."""
        whose = "its" if t.is_local(who, "me") else "another's"
        store = self._ruleset.stores[name]
        entry = (
            key.name if isinstance(key, t.Symbol) else key.value if isinstance(key, t.Const) else ""
        )
        which = f" for {spaced(bare(str(entry)))}" * (entry != "" and store.is_derived)
        return f"{whose} {store.label.title.lower()}{which}"


def _adjusted(base: MechanicChange, adjust: t.Adjust, subject: str) -> MechanicChange:
    row = f"the {spaced(adjust.outcome)} row" if adjust.outcome else "the target number"
    match adjust.how:
        case Adjustment.BONUS:
            return evolve(base, mechanic=subject, amount=plain(adjust.value))
        case Adjustment.MOVE:
            return evolve(base, mechanic=f"{row} of {subject}", amount=plain(adjust.value))
        case Adjustment.LEAST | Adjustment.MOST:
            return evolve(base, mechanic=f"{row} of {subject}", amount=None)
        case Adjustment.BEST | Adjustment.WORST:
            return evolve(base, mechanic=f"the dice of {subject}", amount=adjust.value)
        case Adjustment.NATURAL:
            return evolve(base, mechanic=subject, amount=None)
        case Adjustment.KEEP | Adjustment.DROP | Adjustment.RETHROW:
            return evolve(base, mechanic=f"the dice of {subject}", amount=_count(adjust.value))
        case Adjustment.EXPLODE | Adjustment.REROLL | Adjustment.DOUBLE:
            return evolve(base, mechanic=f"the dice of {subject}", amount=None)
        case _:
            assert_never(adjust.how)


def _whom(who: t.Term) -> str:
    return "the holder" if t.is_local(who, "me") else "another"


def _done_to(who: t.Term, name: str, base: MechanicChange) -> MechanicChange:
    return evolve(base, undergoes=name) if t.is_local(who, "me") else evolve(base, inflicts=name)


def _count(chosen: t.Term) -> t.Term | None:
    return chosen.count if isinstance(chosen, t.Selection) else None
