"""Answers in a player's own words, which rules compare and count by."""

from __future__ import annotations

from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import bare, singular
from houserule.interpreter import state
from houserule.interpreter.campaign import recording
from houserule.interpreter.campaign.actions import actions_by_name
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.stores import keeper_of, stores_of
from houserule.interpreter.campaign.words import Words, squashed

_SMALL = frozenset({"a", "an", "the", "this", "that", "some", "to"})


def check(live: LiveState, words: Words) -> None:
    """Reject free text that names an action, since it would bypass that action's conditions."""
    rest = words.copy()
    rest.skip("to")
    event = None if rest.rest.startswith('"') else rest.take(actions_by_name(live))
    if event is None:
        return
    live.find(rest)
    if event.owner or not rest:
        comes = f", which comes with {live.ruleset.title(event.owner)}" * bool(event.owner)
        raise UsageError(
            f"`{bare(event.key)}` is an action of its own{comes}. Use that, or if you mean"
            " something else, put the words in double quotes."
        )


def as_meant(live: LiveState, text: str) -> str:
    """`Climb the wall` is the same as `climb wall`, if something is counted under that."""
    text = text.lower().removeprefix("to ")
    for row in (*live.program.line, live.program.game):
        for store in (each for each in stores_of(live, row) if "keyed" in each.flags):
            cell = live.get(keeper_of(live, row, store), state.stored(store.key))
            for known in recording.entries(live, store, cell):
                if _significant_words(known) == _significant_words(text):
                    return known.lower()
    return text


def _significant_words(text: str) -> list[str]:
    words = [squashed(word) for word in text.split()]
    return [singular(word) for word in words if word not in _SMALL] or words
