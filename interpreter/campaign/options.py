"""A word on each option of a question: how a creature stands, or what the rules say a thing is."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.english.phrases import first_sentence
from houserule.interpreter.campaign.stage import Stage
from houserule.interpreter.campaign.status import summary
from houserule.interpreter.runtime.ports import Option, Question


def described(stage: Stage, question: Question) -> Question:
    rows = {stage.key(row): row for row in stage.program.line}

    def about(option: Option) -> str:
        row = rows.get(option.key)
        if row is not None and stage.name(row) == option.label and question.name != "kind":
            return ", ".join(summary(stage, row))
        event, bundle = stage.ruleset.events.get(option.key), stage.ruleset.bundles.get(option.key)
        things = (event, bundle) if question.name == "action" else (bundle, event)
        labels = (*(each.label for each in things if each), stage.ruleset.tags.get(option.key))
        abouts = (label.about for label in labels if label)
        return first_sentence(next(filter(None, abouts), ""))

    return evolve(question, options=tuple(evolve(o, about=about(o)) for o in question.options))
