"""Stock that rests on something which a mod has removed, or has put its own in the place of.

It goes too, without a word. So a game can gain stock actions and criteria in a later release,
whatever its users have removed or declared already.
"""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.mods.conflicts import Key
from houserule.dsl.syntax import tree as t


def foundations(definition: t.Definition) -> Iterator[tuple[Key, t.Name]]:
    """What an action, an event or a set of criteria is `like` or starts, and where it says so."""
    if isinstance(definition, t.Event) and not definition.parameters:
        started = (each.name for each in t.walk(definition) if isinstance(each, t.Call))
        for name in filter(None, (definition.like, *started)):
            yield ("event", name.text), name
    elif isinstance(definition, t.Bundle) and definition.word.text == "criteria":
        for name in filter(None, [definition.like]):
            yield ("criteria", name.text), name


def is_started_alike(old: t.Definition, new: t.Definition) -> bool:
    """Whether a line that starts the old event would do for the new one."""
    if not (isinstance(old, t.Event) and isinstance(new, t.Event)):
        return True
    return (bool(old.target), bool(old.amount)) == (bool(new.target), bool(new.amount))
