"""The rules that every game has from the engine, in the words of this one."""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.english import settings
from houserule.dsl.english.naming import Glossary, Voice
from houserule.dsl.english.phrases import common
from houserule.dsl.english.values import number_in, value
from houserule.dsl.model.declarations import Hook, Ruleset
from houserule.dsl.model.terms import Duration, Node, walk
from houserule.dsl.text.wording import plural, spelt


def course_of_a_fight(ruleset: Ruleset) -> Iterator[str]:
    glossary = Glossary(ruleset)
    standing = common(ruleset.states["standing"].label.title)
    order = " ".join(each.text for each in settings.order(glossary))
    yield f"Settle the turn order. {order}".replace(
        "line-up order", "the order in which they are listed"
    )
    yield (
        f"Play rounds. In each round, every creature that is {standing} has a turn,"
        f" and on its turn takes {_actions(glossary)}."
    )
    yield f"The fight ends when at most one side has anyone {standing}."


def _actions(glossary: Glossary) -> str:
    store = glossary.ruleset.stores.get("actions")
    number = number_in(store.base) if store else 1
    if number is None and store:
        return f"as many actions as {value(Voice(glossary), store.base)}".replace("your ", "its ")
    return f"{spelt(number or 0)} {'action' if number == 1 else plural('action')}"


def conventions(ruleset: Ruleset) -> Iterator[str]:
    """Only those that this game has a use for."""
    parts: tuple[Node, ...] = (*ruleset.rules, *ruleset.events.values(), *ruleset.bundles.values())
    nodes = list(walk(parts))
    yield '"You" is whoever has the rule, takes the action or makes the roll.'
    if any(isinstance(each, Hook) for each in nodes):
        yield (
            "When several rules apply at one moment, those of whoever acts go first, then the"
            " target's, then everyone else's, and last the game's own."
        )
    if any(isinstance(each, Hook) and each.price.limit for each in nodes):
        yield "A use is spent only when its rule applies."
    if any(isinstance(each, Duration) and each.event in ("turn", "round") for each in nodes):
        yield "Whatever lasts for turns or rounds also ends with the fight."
