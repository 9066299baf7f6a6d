"""How long something lasts."""

from __future__ import annotations

from houserule.dsl.english import values
from houserule.dsl.english.naming import Voice
from houserule.dsl.english.phrases import plural
from houserule.dsl.english.values import number_in
from houserule.dsl.model import terms as t
from houserule.dsl.model.enums import Phase

_FIGHT_ENDS = ("fight", Phase.AFTER, None)


def lasting(voice: Voice, durations: tuple[t.Duration, ...], whose: str) -> str:
    """How long something lasts, counted in the events of whoever has it unless it says whose."""
    # That turns and rounds run out with the fight goes without saying.
    if any(voice.glossary.is_loop_event(each.event, "turn", "slot", "round") for each in durations):
        durations = tuple(d for d in durations if (d.event, d.phase, d.count) != _FIGHT_ENDS)
    first, *others = dict.fromkeys(_duration(voice, each, whose) for each in durations) or [""]
    sooner = f" (or {' or '.join(others)}, if that is sooner)" * bool(others)
    return f", {first}{sooner}" if first else ""


def delay(voice: Voice, wait: t.Wait) -> str:
    kept, event = dict(wait.kept), voice.glossary.period(wait.event)
    count, edge = kept[t.LEFT], "end" if wait.phase is Phase.AFTER else "start"
    whose = values.noun(voice, kept[t.WHOSE]).own if t.WHOSE in kept else "the"
    which = f"{whose} next {event}"
    if number_in(count) != 1:
        which = f"the last of {whose} next {values.operand(voice, count)} {plural(event)}"
    return f"at the {edge} of {which} (unless the fight is over by then)"


def _duration(voice: Voice, duration: t.Duration, whose: str) -> str:
    name, after, count = duration.event, duration.phase == Phase.AFTER, duration.count
    glossary, edge = voice.glossary, "end" if after else "start"
    event = glossary.period(name)
    whose = values.noun(voice, duration.whose).own if duration.whose else whose
    shared = "referee" in voice.ruleset.events[name].flags
    if count is None and shared:
        return f"until the {event} ends" if after else f"until the next {event} starts"
    if count is None or number_in(count) == 1:
        whose = "the" if shared else whose
        # Only a turn is apt to be under way when something is given.
        next_one = "next " if count or not after or name != "turn" else ""
        return f"until the {edge} of {whose} {next_one}{event}"
    if name == "round" and after:
        return f"for the rest of this round and {values.operand(voice, count)} more"
    whose = "" if shared else f"of {whose} "
    if after and (said := values.operand(voice, count)).startswith("the "):
        return f"for as many {whose}{plural(event)} as {said}"
    several = f"{values.operand(voice, count)} {whose}{plural(event)}"
    return f"for {several}" if after else f"until {several} have begun"
