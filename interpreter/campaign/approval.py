"""Judges each trait as a player picks it. The referee can override the verdict."""

from __future__ import annotations

from houserule.dsl.model.declarations import Member
from houserule.dsl.model.terms import Read, walk
from houserule.dsl.text.source import NOWHERE
from houserule.interpreter import state
from houserule.interpreter.campaign.live_state import LiveState
from houserule.interpreter.campaign.prompter import Prompter
from houserule.interpreter.judging.judge import Judge, criteria_for
from houserule.interpreter.judging.verdict import ACCEPT, Verdict
from houserule.interpreter.narration.record import Event
from houserule.interpreter.runtime.ports import Option, Question
from houserule.interpreter.runtime.program import Row

_YES_NO = (Option("yes", "yes"), Option("no", "no"))


class Approval:
    """Remembers its verdicts, since a step that waits on questions is played several times."""

    def __init__(self, live: LiveState) -> None:
        self._live, self._judge = live, Judge(live.ruleset)
        self._verdicts: dict[tuple[object, ...], Verdict] = {}

    def has_criteria(self, name: str) -> bool:
        return criteria_for(self._live.ruleset, name) is not None

    def approves(self, prompter: Prompter, who: Row, trait: str) -> bool:
        if not self.has_criteria(trait):
            return True
        verdict = self._verdict(trait, self._holder(who))
        self._live.say(_text(verdict), "verdict", name=trait, verdict=verdict)
        if verdict.verdict == ACCEPT:
            return True
        prompt = f"Does the referee allow {verdict.title} all the same?"
        if prompter.answer(Question("allow", prompt, 0, "no", _YES_NO)) == "yes":
            return True
        self._live.say(
            f"{verdict.title} is not taken. It stays on the list, so that it can be mended and"
            " judged again. `without MOD` takes homebrew out of the campaign."
        )
        return False

    def event(self, name: str) -> Event:
        """The verdict on something that is for nobody in particular."""
        verdict = self._verdict(name, None)
        return Event("verdict", _text(verdict), 0, 0, name, details={"verdict": verdict})

    def _verdict(self, name: str, holder: Member | None) -> Verdict:
        key = (name, *((holder.kind, holder.traits, holder.values) if holder else ()))
        if key not in self._verdicts:
            self._verdicts[key] = self._judge.verdict(name, holder)
        return self._verdicts[key]

    def _holder(self, who: Row) -> Member:
        """This character as it is built, and not as the last fight left it."""
        live, ruleset = self._live, self._live.ruleset
        kind = live.roster.kind(who)
        picks = ruleset.bundles[kind].picks
        counts = {n.store for n in walk(tuple(p.count for p in picks)) if isinstance(n, Read)}
        values = tuple(
            (key, "value", live.get(who, state.stored(key)))
            for key in sorted(counts)
            if not ruleset.stores[key].is_derived
        )
        picked = dict.fromkeys(option for pick in picks for option in pick.options)
        traits = tuple(trait for trait in picked if live.get(who, state.holds(trait)))
        return Member(kind, NOWHERE, traits=traits, values=values)


def _text(verdict: Verdict) -> str:
    return f"{verdict.title}: {verdict.verdict}. {' '.join(verdict.reasons)}"
