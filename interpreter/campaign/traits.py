"""Which trait a name means: `resist(fire)` with its values, or a creature's own of that name."""

from __future__ import annotations

import re

from houserule.dsl.model.lineup import read_lineup
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import bare, quoted
from houserule.interpreter import state
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.words import Words, by_name, squashed
from houserule.interpreter.runtime.program import Row


def traits_by_name(live: LiveState) -> dict[str, str]:
    """Templates too. Without its brackets, `bonus(-1)` could not be told from `bonus(1)`."""
    known = live.program.reachable.traits()
    templates = [name for name, bundle in live.ruleset.bundles.items() if bundle.parameters]
    plain = [name for name in known if not re.search(r"[-+*/,]", name)]
    plainly = by_name((bare(name), name) for name in known if "(" not in name)
    titles = ((live.ruleset.title(name), name) for name in known)
    titled = by_name((title, name) for title, name in titles if "(" not in title)
    owned = by_name((f"{kind} {bare(name)}", name) for kind, name in _owned(live))
    return titled | plainly | owned | live.titled((*plain, *templates))


def with_values(live: LiveState, words: Words) -> str | None:
    """The instance that the words start with, if they do. It may be yet to be made."""
    name, bracket, _ = words.rest.partition("(")
    templates = live.titled(n for n, bundle in live.ruleset.bundles.items() if bundle.parameters)
    if not (bracket and squashed(name) in templates and live.kinds()):
        return None
    values = words.pop_brackets()
    text = f"{live.kinds()[0]}({templates[squashed(name)]}{values})"
    return read_lineup(live.ruleset, text)[0][0].traits[0]


def check_whole(live: LiveState, trait: str) -> None:
    if parameters := live.ruleset.bundles[trait].parameters:
        form = f"{trait}({', '.join(parameters)})"
        raise UsageError(f"`{trait}` needs its values. It is written: {form}")


def own_trait(live: LiveState, row: Row, trait: str, typed: str) -> str:
    """Of several with the name that was typed, the one that this creature has or started with."""
    bundles = live.ruleset.bundles

    def is_called_so(name: str) -> bool:
        names = (bundles[name].label.title, *[bare(name)] * ("(" not in name))
        return squashed(typed) in map(squashed, names)

    namesakes = list(filter(is_called_so, live.program.reachable.traits()))
    if "(" in typed or len(namesakes) < 2 or all(name == bare(name) for name in namesakes):
        return trait
    own = [name for name in namesakes if live.get(row, state.holds(name))]
    own = own or [name for name in namesakes if name in bundles[live.roster.kind(row)].has]
    if len(own) == 1:
        return own[0]
    owners = {name: kind for kind, name in _owned(live)}
    if squashed(typed) == squashed(trait) and trait not in owners:
        return trait
    forms = (f"{owners[n]} {bare(n)}" if n in owners else n for n in own or namesakes)
    raise UsageError(f"Several traits are called `{typed}`. Say which: {quoted(forms, 'or')}.")


def _owned(live: LiveState) -> list[tuple[str, str]]:
    """Each creature with its own trait of a name that others have too."""
    known = [name for name in live.program.reachable.traits() if "(" not in name]
    shared = {name for name in known if "." in name}
    shared |= {bare(name) for name in shared}
    bundles = reversed(list(live.ruleset.bundles.items()))
    return [(kind, name) for kind, each in bundles for name in each.has if name in shared]
