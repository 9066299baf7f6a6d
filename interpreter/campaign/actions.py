"""Which action a name means, where creatures have their own of one name."""

from __future__ import annotations

from collections.abc import Iterable

from houserule.dsl.model.declarations import Event
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.wording import bare, quoted
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.words import by_name, squashed
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.session.results import held_by

_ENDINGS = ("s", "es")


def actions_by_name(live: LiveState) -> dict[str, Event]:
    return events_by_name(live.program.reachable.actions())


def events_by_name(events: Iterable[Event]) -> dict[str, Event]:
    named = [(name, e) for e in events for name in (e.key, e.label.title, bare(e.key))]
    keys = [(event.key, event) for _, event in named]
    return by_name((*keys, *named, *((name + end, e) for name, e in named for end in _ENDINGS)))


def has_action(live: LiveState, actor: Row, event: Event) -> bool:
    held = {"", *held_by(live.session, actor)}
    is_held = live.ruleset.is_game_rule(event.owner) or event.owner in held
    return is_held and held.isdisjoint(event.replaced_in)


def own_action(live: LiveState, actor: Row, event: Event, typed: str = "") -> Event:
    """The actor's own action of the name that was typed, if it has one. Else the same event."""
    said = squashed(typed or bare(event.key))

    def is_called_so(each: Event) -> bool:
        names = (bare(each.key), each.label.title)
        return any(said == squashed(name + end) for name in names for end in ("", *_ENDINGS))

    namesakes = filter(is_called_so, live.program.reachable.actions())
    own = [each for each in namesakes if has_action(live, actor, each)]
    is_vague = bool(typed) and "(" not in typed and "(" in event.key
    if len(own) > 1 and (is_vague or event not in own):
        raise UsageError(f"Say which one: {quoted((each.key for each in own), 'or')}.")
    return event if event in own or not own or "(" in typed else own[0]
