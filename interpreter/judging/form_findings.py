"""The findings on a trait's form."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Hook
from houserule.dsl.model.enums import Facet, Operator, Sort
from houserule.dsl.text.wording import a, listed, spelt
from houserule.interpreter.judging import form
from houserule.interpreter.judging.form import MechanicChange
from houserule.interpreter.judging.integers import integers, largest
from houserule.interpreter.judging.subject import Subject, counted_for_picks, is_the_games
from houserule.interpreter.judging.verdict import ACCEPT, REFER, REJECT, Finding, Remedy

# A `say` that is longer than this may do more than tell what the rules did.
_MOST_WORDS = 15


def prose(subject: Subject) -> Finding | None:
    """A note, a long `say`, or an action that only says something."""
    ruleset, parts = subject.ruleset, subject.parts
    own = [
        name
        for name in parts.bundles
        if name == subject.name or subject.is_new(ruleset.bundles[name])
    ]
    rules = [rule for rule in parts.rules if rule in parts.own or rule.owner in own]
    notes = any(isinstance(each, t.Say) and _is_prose(each) for each in t.walk(tuple(rules)))
    if notes or any(ruleset.bundles[name].notes for name in own) or any(map(_only_says, rules)):
        return Finding(
            REFER, "It has prose, and only a referee can weigh that.", (Remedy.FEWER_LINES,)
        )
    return None


def _is_prose(say: t.Say) -> bool:
    words = sum(len(part.split()) for part in say.parts if isinstance(part, str))
    return say.is_note or words > _MOST_WORDS


def _only_says(rule: object) -> bool:
    if not (isinstance(rule, Event) and rule.is_action):
        return False
    statements = (each for each in t.walk(rule.body) if isinstance(each, t.BaseStatement))
    return all(isinstance(each, t.Say | t.If | t.Let) for each in statements)


def without_rules(subject: Subject, changes: list[MechanicChange]) -> Finding | None:
    """For a trait that has nothing to measure."""
    ruleset, parts = subject.ruleset, subject.parts
    bundle = ruleset.bundles[subject.name]
    if prose(subject) and all(_only_says(change.rule) for change in changes):
        return Finding(ACCEPT, "Its form is fine.")
    is_asked = any(
        isinstance(each, t.Symbol) and each.name == subject.name for each in t.walk(ruleset.rules)
    )
    if is_asked or parts.rules or any(ruleset.bundles[n].sort is Sort.TAG for n in parts.bundles):
        return None
    alike = (n for n, b in ruleset.bundles.items() if b.label.word == bundle.label.word)
    if any(is_the_games(ruleset, name) and name not in ruleset.rules_of for name in alike):
        return Finding(ACCEPT, "It has no rules, as some of the game's own have none.")
    if bundle.label.about:
        return Finding(REFER, "It has only a description, and only a referee can weigh that.")
    return Finding(REJECT, "It changes nothing: it has no rules.")


def form_findings(subject: Subject, changes: list[MechanicChange]) -> Iterator[Finding]:
    criteria, kind = subject.criteria, a(subject.criteria.label.name)
    strays = [change for change in changes if change.on_others]
    if criteria.holder_alone and strays:
        who = "others pay for it" if criteria.direction < 0 else "it works for others"
        reason = f"It changes {strays[0].mechanic}, so {who}."
        yield Finding(REJECT, reason, (Remedy.FEWER_LINES,))
        return
    mechanics = list(form.mechanics(changes))[::-1]
    if criteria.mechanics is not None and len(mechanics) > criteria.mechanics:
        yield Finding(
            REJECT,
            f"It changes {spelt(len(mechanics))} mechanics: {listed(mechanics)}. "
            f"{kind.capitalize()} may change {spelt(criteria.mechanics)}, "
            "and a drawback buys nothing.",
            (Remedy.FEWER_LINES,),
        )
    elif criteria.integers is not None and len(numbers := integers(changes)) > criteria.integers:
        yield Finding(
            REJECT,
            f"It has {spelt(len(numbers))} integers: {listed(numbers)}. "
            f"{kind.capitalize()} may have {spelt(criteria.integers)}.",
            (Remedy.SMALLER, Remedy.NO_CONDITION, Remedy.FEWER_LINES),
        )
    elif criteria.integers is not None and (grows := next(_growing(subject, changes), None)):
        text = " ".join(grows.span.text.split())
        reason = f"`{text}` is no fixed number: it grows with a campaign or a crowd."
        yield Finding(REFER, reason, (Remedy.SMALLER,))
    if criteria.largest is not None and (most := largest(subject.parts.own)) > criteria.largest:
        reason = f"It has the number {most}, and those of {kind} go up to {criteria.largest}."
        yield Finding(REFER, reason, (Remedy.SMALLER,))
    elsewhere = [
        r for r in subject.parts.own if r.owner not in subject.parts.bundles and isinstance(r, Hook)
    ]
    if criteria.mechanics is not None and elsewhere:
        reason = (
            f"The rule at {elsewhere[0].span.place} goes by it too, so its form cannot be read."
        )
        yield Finding(REFER, reason)


def _growing(subject: Subject, changes: list[MechanicChange]) -> Iterator[MechanicChange]:
    keys = counted_for_picks(subject.ruleset, subject.holder.kind)

    def grows(term: object) -> bool:
        match term:
            case t.Op(operator=Operator.MIN | Operator.CLAMP):
                return not any(isinstance(each, t.Const) for each in term.operands)
            case t.Op(operator=Operator.IF, operands=(_, *branches)):
                return any(map(grows, branches))
            case t.Op(operator=Operator.COUNT):
                return True
            case t.Op():
                return any(map(grows, term.operands))
            case t.Read():
                store = subject.ruleset.stores[term.store]
                is_worked_out = not store.is_stored or term.part is Facet.MAX
                return term.store in keys or (is_worked_out and grows(store.base))
        return False

    return (change for change in changes if grows(change.amount))
