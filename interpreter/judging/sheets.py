"""The findings on a creature that is made of picks: how many it has, and what it has besides."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from houserule.dsl.analysis import effects as fx
from houserule.dsl.english.as_written import shape
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Criteria, Member, Ruleset
from houserule.dsl.model.enums import Sort
from houserule.dsl.text.source import NOWHERE
from houserule.dsl.text.wording import counted, listed, plural, quoted, spelt
from houserule.interpreter.judging import form
from houserule.interpreter.judging.subject import (
    counted_for_picks,
    criteria_for,
    is_the_games,
)
from houserule.interpreter.judging.trials import Trials
from houserule.interpreter.judging.verdict import REFER, REJECT, Finding, Remedy
from houserule.interpreter.runtime.setup import pick_counts


def plain_twin(ruleset: Ruleset, name: str, criteria: Criteria) -> Member:
    """One of the game's own with as many picks, and none of them made."""
    bundle = ruleset.bundles[name]
    creatures = (each for each in bundle.family if ruleset.bundles[each].sort is Sort.CREATURE)
    usual = criteria.holder.kind if criteria.holder else name
    kind = next((each for each in creatures if is_the_games(ruleset, each)), usual)
    bases = dict(bundle.bases)
    values = tuple(
        (key, "value", term.value)
        for key in counted_for_picks(ruleset, kind)
        if isinstance(term := bases.get(key), t.Const)
    )
    return Member(kind, NOWHERE, values=values)


class Sheet:
    def __init__(self, trials: Trials) -> None:
        self._subject = subject = trials.subject
        self._ruleset = ruleset = subject.ruleset
        counts = pick_counts(trials.bench.program, subject.holder)
        options = {option for pick, _ in counts for option in pick.options}
        self.room = sum(count for _, count in counts)
        # Whatever a pick has or hands out is judged with that pick.
        self.judged = list(dict.fromkeys(self._judged(subject.name, set())))
        self.picks = [name for name in self.judged if name in options]
        self._words = listed(dict.fromkeys(plural(ruleset.bundles[o].label.word) for o in options))
        self._own_room = sum(
            n for _, n in pick_counts(trials.bench.program, Member(subject.name, NOWHERE))
        )
        ceilings = (own.ceiling for o in sorted(options) if (own := criteria_for(ruleset, o)))
        self.ceilings = [*dict.fromkeys(each for each in ceilings if each in ruleset.bundles)]
        self.extras = self._extras()

    def _judged(self, name: str, seen: set[str]) -> Iterator[str]:
        ruleset, bundle = self._ruleset, self._ruleset.bundles[name]
        effects = fx.effects(tuple(ruleset.rules_of.get(name, ())))
        given = (each.trait for each in effects if isinstance(each, fx.Gives) and each.trait)
        picked = (o for pick in bundle.picks if not pick.optional for o in pick.options)
        for each in (*bundle.has, *given, *picked, *bundle.family[1:]):
            if each not in seen:
                seen.add(each)
                is_trait = ruleset.bundles[each].sort is Sort.TRAIT
                if is_trait and criteria_for(ruleset, each):
                    yield each
                elif each in self._subject.parts.bundles:
                    yield from self._judged(each, seen)

    def _extras(self) -> list[str]:
        """The mechanics that it changes by anything that no criteria judge."""
        ruleset, subject = self._ruleset, self._subject
        twin = ruleset.bundles[subject.holder.kind]
        left_out = {*self.judged, *ruleset.implied(twin.label.name)}
        found = list(form.mechanics(form.changes_of(ruleset, subject.name, left_out)))
        usual = {key: shape(term) for key, term in twin.bases}
        for key, term in ruleset.bundles[subject.name].bases:
            store = ruleset.stores[key]
            is_same = shape(term) == usual.get(key, shape(store.base))
            if not is_same and key not in counted_for_picks(ruleset, twin.label.name):
                found.append(f"its {store.label.title.lower()}")
        return list(dict.fromkeys(found))

    def holder_of(self, trait: str) -> Member:
        """With all its other judged traits."""
        others = tuple(each for each in self.judged if each != trait)
        return evolve(self._subject.holder, traits=others)

    def findings(self) -> Iterator[Finding]:
        subject, criteria = self._subject, self._subject.criteria
        if not subject.is_new(self._ruleset.bundles[subject.name]):
            yield Finding(REFER, "It changes one of the game's own, and so all that are like it.")
            return
        if (count := max(len(self.picks), self._own_room)) > self.room:
            room = f"it has room for {spelt(self.room)}" if self.room else "it has no room for any"
            names = f": {quoted(self.picks)}" * (count == len(self.picks))
            reason = f"It has {spelt(count)} of the {self._words}{names}. As it stands, {room}."
            keys = counted_for_picks(self._ruleset, subject.holder.kind)
            values = {key: value for key, _, value in subject.holder.values}
            key = max(keys, key=lambda each: (values.get(each, 0), each), default="")
            fitting = (key, values.get(key, 0) + count - self.room) if key else None
            yield Finding(REJECT, reason, (Remedy.FEWER_LINES,), fitting=fitting)
        if len(self.extras) > criteria.extras:
            reason = (
                f"Besides its {self._words} it changes {counted(len(self.extras), 'mechanic')}: "
                f"{listed(self.extras)}. It may change {criteria.extras or 'none'} in that way."
            )
            yield Finding(REFER, reason, (Remedy.FEWER_LINES,))
