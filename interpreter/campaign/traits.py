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
    return plainly | _by_owner(live) | live.titled((*plain, *templates))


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
    known, bundles = live.program.reachable.traits(), live.ruleset.bundles
    namesakes = [name for name in known if "(" not in name and bare(name) == bare(trait)]
    is_plain = squashed(typed) in (squashed(bare(trait)), squashed(bundles[trait].label.title))
    if "(" in trait or len(namesakes) < 2 or not is_plain:
        return trait
    own = [name for name in namesakes if live.get(row, state.holds(name))]
    own = own or [name for name in namesakes if name in bundles[live.roster.kind(row)].has]
    if own:
        return own[0]
    if not any(bare(trait) in each.has for each in bundles.values()):
        return trait
    owners = {n: next((k for k in bundles if n in bundles[k].has), "") for n in namesakes}
    forms = (f"{owner} {bare(trait)}" for owner in owners.values() if owner)
    raise UsageError(f"Several have a `{bare(trait)}` of their own. Say {quoted(forms, 'or')}.")


def _by_owner(live: LiveState) -> dict[str, str]:
    """`wolf fury`, for each trait that shares its name."""
    known = [name for name in live.program.reachable.traits() if "(" not in name]
    shared = {bare(name) for name in known if "." in name}
    bundles = live.ruleset.bundles.items()
    pairs = ((kind, name) for kind, each in bundles for name in each.has if name in known)
    return by_name((f"{kind} {bare(name)}", name) for kind, name in pairs if bare(name) in shared)
