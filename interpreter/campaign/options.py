"""Describes each option of a question: a creature's status, a trait's rules, or a description."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.english import declarations
from houserule.dsl.english.phrases import Passage, first_sentence
from houserule.dsl.model.declarations import Bundle, Event, Hook, Sort
from houserule.dsl.text.wording import bare
from houserule.interpreter.campaign.answers import stop_of
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.status import summary
from houserule.interpreter.runtime.ports import Option, Question

_LONGEST = 240


def _rules(live: LiveState, trait: Bundle) -> str:
    """What it does. One who picks a trait needs that more than its description."""
    passages = declarations.bundle(live.glossary.english, trait)
    text = " ".join(_flat(each) for each in passages if each.topic in ("rule", "part"))
    if len(text) <= _LONGEST:
        return text
    return f"{first_sentence(trait.label.about)} `show {bare(trait.label.name)}` has its rules."


def _flat(passage: Passage) -> str:
    return " ".join((passage.text, *map(_flat, passage.steps)))


def about_question(live: LiveState, question: Question) -> str:
    """What the rule that asks it does, if a rule does."""
    rule = live.session.asking.asker
    if not isinstance(rule, Event | Hook):
        return ""
    fields = rule.fields if isinstance(rule, Event) else rule.choices
    if question.name not in map(bare, (rule.key, rule.owner, *(each.name for each in fields))):
        return ""
    if isinstance(rule, Event):
        return rule.label.about
    owner = live.ruleset.bundles.get(rule.owner)
    return _rules(live, owner) if owner and owner.sort is not Sort.CREATURE else ""


def described(live: LiveState, question: Question) -> Question:
    rows = {live.key(row): row for row in live.program.line}
    offered = {name: key for key, name in live.offer.names.items()} if live.offer else {}

    def about(option: Option) -> str:
        row = rows.get(option.key)
        if row is not None and live.name(row) == option.label and question.name != "kind":
            return ", ".join(summary(live, row))
        if option.key == stop_of(question):
            return "No more."
        key = offered.get(option.key, option.key)
        event, bundle = live.ruleset.events.get(key), live.ruleset.bundles.get(key)
        is_trait = bundle and bundle.sort is Sort.TRAIT and question.name != "action"
        if bundle and is_trait and (rules := _rules(live, bundle)):
            return rules
        things = (event, bundle) if question.name == "action" else (bundle, event)
        labels = (*(each.label for each in things if each), live.ruleset.tags.get(option.key))
        abouts = (label.about for label in labels if label)
        return first_sentence(next(filter(None, abouts), ""))

    abouts = [*map(about, question.options)]
    # Tags that are declared together share a description, which tells none from another.
    if len(abouts) > 1 and len({*abouts}) == 1 and question.options[0].key in live.ruleset.tags:
        return question
    options = zip(question.options, abouts, strict=True)
    return evolve(question, options=tuple(evolve(each, about=text) for each, text in options))
