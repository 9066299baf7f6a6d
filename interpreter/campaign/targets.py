"""Several targets in one line, for an action that takes up to so many."""

from __future__ import annotations

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import counted
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.refusals import why_not
from houserule.interpreter.campaign.words import Words
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import evaluate


def read(live: LiveState, event: Event, actor: Row, words: Words, *first: Row) -> list[Row]:
    """Those who are named, in order. Of a whole kind or group, those that can be targets."""
    legal = {target[0] for target, _ in live.session.asking.ways(event, actor)}
    named = {row[0]: row for row in first}
    while group := _next_group(live, words):
        if not (fitting := [row for row in group if row[0] in legal]):
            raise UsageError(why_not(live, event, actor, group, set()))
        named |= {row[0]: row for row in fitting}
    check_count(live, event, actor, len(named))
    return list(named.values())


def check_count(live: LiveState, event: Event, actor: Row, named: int) -> None:
    most = event.most_targets
    if most and all(each.name == "me" for each in t.walk(most) if isinstance(each, t.Local)):
        count = max(1, evaluate(live.program, most, actor))
        if named > count:
            raise UsageError(
                f"{event.label.title} takes up to {counted(count, 'target')}, and that is"
                f" {named}. Name them, with `and` between."
            )


def _next_group(live: LiveState, words: Words) -> list[Row]:
    return live.several(words, "NAME and NAME") if words.skip("and") else live.find(words)
