"""Answers in a player's own words, which rules compare and count by."""

from __future__ import annotations

from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import singular
from houserule.interpreter import state
from houserule.interpreter.campaign import orders, recording
from houserule.interpreter.campaign.stage import Stage
from houserule.interpreter.campaign.stores import keeper_of, stores_of
from houserule.interpreter.campaign.words import Words, squashed

_SMALL = frozenset({"a", "an", "the", "this", "that", "some", "to"})


def check(stage: Stage, words: Words) -> None:
    """Free words must not stand in for an action, and so get around what that asks for."""
    rest = words.copy()
    rest.skip("to")
    event = None if rest.rest.startswith('"') else rest.take(orders.actions_by_name(stage))
    if event is None:
        return
    stage.find(rest)
    if event.owner or not rest:
        comes = f", which comes with {stage.ruleset.title(event.owner)}" * bool(event.owner)
        raise UsageError(
            f"`{event.key}` is an action of its own{comes}. Use that, or if you mean"
            " something else, put the words in double quotes."
        )


def as_meant(stage: Stage, text: str) -> str:
    """`Climb the wall` is the same as `climb wall`, if something is counted under that."""
    text = text.lower().removeprefix("to ")
    for row in (*stage.program.line, stage.program.game):
        for store in (each for each in stores_of(stage, row) if "keyed" in each.flags):
            cell = stage.get(keeper_of(stage, row, store), state.stored(store.key))
            for known in recording.entries(stage, store, cell):
                if _gist(known) == _gist(text):
                    return known.lower()
    return text


def _gist(text: str) -> list[str]:
    words = [squashed(word) for word in text.split()]
    return [singular(word) for word in words if word not in _SMALL] or words
