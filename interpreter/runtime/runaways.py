"""Words a trap as an error in the rules."""

from __future__ import annotations

from collections.abc import Iterable

from houserule.dsl.model.declarations import Hook, Rule, Ruleset
from houserule.dsl.text.diagnostics import RulesError, diagnose


def runaway(ruleset: Ruleset, what: str, sites: Iterable[object]) -> RulesError:
    chain = [each for each in sites if isinstance(each, Rule)]

    def named(rule: Rule) -> str:
        title = ruleset.title(rule.owner) if isinstance(rule, Hook) else rule.key
        return f"{title} ({rule.span.place})"

    distinct = list(dict.fromkeys(chain))
    lines = [
        f"  {named(rule)}{f', {chain.count(rule)} times' * (chain.count(rule) > 1)}"
        for rule in distinct
    ]
    hooks = [rule for rule in chain if isinstance(rule, Hook)]
    span = (hooks or chain)[-1].span if chain else ruleset.label.span
    hint = "\n".join(("The chain of rules that led there:", *lines)) if lines else ""
    hint += "\nGive it a condition or a limit that makes it stop."
    message = f"The rules ran away: {what}, which is the limit."
    return RulesError([diagnose(span, "runaway", message, hint.strip())])
