"""Describes each option of a question: a creature's status, or a declaration's description."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.english.phrases import first_sentence
from houserule.interpreter.campaign.answers import stop_of
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.status import summary
from houserule.interpreter.runtime.ports import Option, Question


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
        things = (event, bundle) if question.name == "action" else (bundle, event)
        labels = (*(each.label for each in things if each), live.ruleset.tags.get(option.key))
        abouts = (label.about for label in labels if label)
        return first_sentence(next(filter(None, abouts), ""))

    return evolve(question, options=tuple(evolve(o, about=about(o)) for o in question.options))
