"""One creature in full, in words."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from houserule.dsl.text.wording import spaced
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.packs import amount
from houserule.interpreter.campaign.status import Character, background, character, with_maximum
from houserule.interpreter.runtime.program import Row


@frozen
class Details:
    """`usual` has the stats that are as they usually are, and `values` all the others."""

    character: Character
    kind: str
    values: tuple[str, ...]
    usual: tuple[str, ...]
    traits: tuple[str, ...]
    things: tuple[str, ...]


def details_of(live: LiveState, row: Row) -> Details:
    each, usual, ruleset = character(live, row, in_full=True), background(live, row), live.ruleset
    said = [
        (name in usual, text) for name in each.values for text in _said(each.values, name, name)
    ]
    traits = (
        ruleset.title(name)
        + f" x{each.traits.count(name)}" * (each.traits.count(name) > 1)
        + (f" ({each.durations[name]})" if name in each.durations else "")
        for name in dict.fromkeys(each.traits)
        if name not in ruleset.bundles[each.kind].family
    )
    return Details(
        each,
        ruleset.title(each.kind).lower(),
        tuple(text for is_usual, text in said if not is_usual),
        tuple(text for is_usual, text in said if is_usual),
        tuple(traits),
        tuple(amount(count, name) for name, count in each.things.items()),
    )


def values_in_words(values: Mapping[str, object]) -> str:
    return ", ".join(text for name in values for text in _said(values, name, spaced(name)))


def _said(values: Mapping[str, object], name: str, shown: str) -> list[str]:
    """A maximum is said with its pool."""
    most = values.get(f"{name}.max")
    return [] if name.endswith(".max") else with_maximum(shown, values[name], most)
