"""Judging homebrew by the criteria that its game states."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from houserule.api.files import Rules, files_of, find_layers
from houserule.api.game import Game, as_list, ready_for, rules_in
from houserule.api.loading import ruleset_of
from houserule.dsl.model.declarations import Member, Ruleset
from houserule.dsl.model.lineup import read_lineup
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import listed, plural
from houserule.interpreter.judging.judge import Judge, criteria_for
from houserule.interpreter.judging.verdict import Verdict


def validate(
    game: Rules,
    homebrew: Rules | Iterable[Rules],
    *,
    mods: Rules | Iterable[Rules] = (),
    holder: str | None = None,
) -> Iterator[Verdict]:
    """A verdict, as each is reached, on all that the homebrew adds or changes and has criteria for.

    `holder` is a character to judge traits for, written as in a line-up.
    """
    own = as_list(homebrew)
    found = find_layers(game, [*as_list(mods), *own])
    ruleset = rules_in(ready_for(Game(ruleset_of(found), found), *filter(None, [holder])))
    if not ruleset.criteria:
        raise UsageError(
            f"`{ruleset.label.name}` states no criteria, so there is nothing to judge by."
        )
    paths = {path for each in own for path in files_of(each, found[0])}
    changed = {change.name for change in ruleset.changes if change.span.source.path in paths}
    names = [
        name
        for name, bundle in ruleset.bundles.items()
        if (bundle.label.span.source.path in paths or name in changed)
        and criteria_for(ruleset, name)
    ]
    if not names:
        kinds = listed(map(plural, ruleset.criteria))
        raise UsageError(
            f"There is nothing here to judge. `{ruleset.label.name}` has criteria for {kinds}."
        )
    character = _character(ruleset, holder) if holder is not None else None
    judge = Judge(ruleset)
    return (judge.verdict(name, character) for name in names)


def _character(ruleset: Ruleset, text: str) -> Member:
    members = [member for side in read_lineup(ruleset, text) for member in side]
    if len(members) != 1 or members[0].count != 1:
        raise UsageError(f"--for takes one character, and `{text}` is several.")
    return members[0]
