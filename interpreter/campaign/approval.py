"""Judges each trait that a player picks or gains. The referee can override the verdict."""

from __future__ import annotations

from functools import cached_property, partial

from attrs import evolve

from houserule.dsl.model.declarations import Member
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.source import NOWHERE
from houserule.interpreter import state
from houserule.interpreter.campaign.live_state import GUIDED, LiveState
from houserule.interpreter.campaign.prompter import Commands, Prompter
from houserule.interpreter.judging.judge import Judge
from houserule.interpreter.judging.subject import counted_for_picks, criteria_for, is_the_games
from houserule.interpreter.judging.verdict import ACCEPT, Verdict
from houserule.interpreter.narration.record import Event
from houserule.interpreter.runtime.ports import Option, Question
from houserule.interpreter.runtime.program import Row

_YES_NO = (Option("yes", "yes"), Option("no", "no"))


class Approval:
    """Remembers its verdicts, since a step that waits on questions is played several times."""

    def __init__(self, live: LiveState) -> None:
        self._live, self._judge = live, Judge(live.ruleset)
        # What the guided mod rewords is still the game's own, and no homebrew.
        changes = (c for c in live.ruleset.changes if not (live.is_guided and c.layer == GUIDED))
        self._is_the_games = partial(is_the_games, evolve(live.ruleset, changes=tuple(changes)))
        self._verdicts: dict[tuple[object, ...], Verdict] = {}
        # By the number of each member of the party, what it has that has been looked at.
        self._known: dict[int, set[str]] = {}

    def has_criteria(self, name: str) -> bool:
        return criteria_for(self._live.ruleset, name) is not None

    def approves(self, prompter: Prompter, who: Row, trait: str) -> bool:
        if not self.has_criteria(trait):
            return True
        verdict = self._told(who, trait)
        if verdict.verdict == ACCEPT or _is_allowed(prompter, verdict):
            self._known.setdefault(who[0], set()).add(trait)
            return True
        self._live.say(
            f"{verdict.title} is not taken. It stays on the list, so that it can be mended and"
            " judged again. `without MOD` takes homebrew out of the campaign."
        )
        return False

    def begin(self) -> None:
        """Whatever the party has by now is not judged again."""
        self._known = {who[0]: {*self._held(who)} for who in self._live.party()}

    def review(self) -> list[Verdict]:
        """Tells the verdict on all that the party has gained since, by whatever route."""
        found: list[Verdict] = []
        for who in self._live.party():
            is_newcomer, known = who[0] not in self._known, self._known.setdefault(who[0], set())
            gained = [name for name in self._held(who) if name not in known]
            known.update(gained)
            if is_newcomer:
                # A script of release 1.0 sets up its party without waiting for verdicts.
                gained = [n for n in gained if self._live.is_guided and not self._is_the_games(n)]
            found += (self._told(who, name) for name in gained)
        return found

    @cached_property
    def _watched(self) -> list[str]:
        """All homebrew, and the game's own of the kinds that must help or harm."""
        ruleset = self._live.ruleset
        return [
            name
            for name, bundle in ruleset.bundles.items()
            if (criteria := criteria_for(ruleset, name)) and not bundle.durations
            if criteria.direction or not self._is_the_games(name)
        ]

    def _held(self, who: Row) -> list[str]:
        live = self._live
        return [
            name
            for name in self._watched
            if name == live.roster.kind(who)
            or (live.ruleset.bundles[name].sort is Sort.TRAIT and live.get(who, state.holds(name)))
        ]

    def _told(self, who: Row, name: str) -> Verdict:
        is_trait = self._live.ruleset.bundles[name].sort is Sort.TRAIT
        verdict = self._verdict(name, self._holder(who, name) if is_trait else None)
        self._live.say(_text(verdict), "verdict", name=name, verdict=verdict)
        return verdict

    def event(self, name: str) -> Event:
        """The verdict on something that is for nobody in particular."""
        verdict = self._verdict(name, None)
        return Event("verdict", _text(verdict), 0, 0, name, details={"verdict": verdict})

    def _verdict(self, name: str, holder: Member | None) -> Verdict:
        key = (name, *((holder.kind, holder.traits, holder.values) if holder else ()))
        if key not in self._verdicts:
            self._verdicts[key] = self._judge.verdict(name, holder)
        return self._verdicts[key]

    def _holder(self, who: Row, trait: str) -> Member:
        """This character as it is built, and not as the last fight left it, without the trait."""
        live, ruleset = self._live, self._live.ruleset
        kind = live.roster.kind(who)
        values = tuple(
            (key, "value", live.get(who, state.stored(key)))
            for key in counted_for_picks(ruleset, kind)
            if not ruleset.stores[key].is_derived
        )
        options = (option for pick in ruleset.bundles[kind].picks for option in pick.options)
        picked = (option for option in options if live.get(who, state.holds(option)))
        others = (name for name in (*picked, *self._held(who)) if name != trait)
        traits = (name for name in others if name not in ruleset.implied(kind))
        return Member(kind, NOWHERE, traits=tuple(dict.fromkeys(traits)), values=values)


class Reviewed:
    """Commands whose gains are judged. At a guided table, the referee can refuse them."""

    def __init__(self, commands: Commands, approval: Approval) -> None:
        self._commands, self._approval = commands, approval

    def is_command(self, prompter: Prompter, said: str, question: Question) -> bool:
        return self._commands.is_command(prompter, said, question)

    def run(self, prompter: Prompter, said: str) -> bool:
        self._approval.review()
        starts_again = self._commands.run(prompter, said)
        for verdict in self._approval.review():
            is_doubtful = verdict.verdict != ACCEPT and prompter.live.is_guided
            if is_doubtful and not prompter.is_auto and not _is_allowed(prompter, verdict):
                prompter.give_up()
        return starts_again


def _is_allowed(prompter: Prompter, verdict: Verdict) -> bool:
    prompt = f"Does the referee allow {verdict.title} all the same?"
    return prompter.answer(Question("allow", prompt, 0, "no", _YES_NO)) == "yes"


def _text(verdict: Verdict) -> str:
    return f"{verdict.title}: {verdict.verdict}. {' '.join(verdict.reasons)}"
