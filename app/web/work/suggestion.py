"""The line-up that is suggested for a file: an ordinary one in which its rules come up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from attrs import evolve

from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model.declarations import HOLDER, IT, Bundle, Criteria, Lineup, Member, Ruleset
from houserule.dsl.model.enums import Sort
from houserule.dsl.model.lineup import written
from houserule.dsl.text.diagnostics import RulesError, UsageError
from houserule.dsl.text.source import NOWHERE
from houserule.interpreter.judging.subject import criteria_for
from houserule.interpreter.narration.record import Event
from houserule.interpreter.runtime.ports import SeededDice
from houserule.interpreter.session.session import Session
from houserule.web.work.lineups import nameable, with_room

# This is done after each change to the file, so the search is short.
_MOST_LINEUPS, _SEEDS, _ROUNDS = 30, 6, 12


class Suggester:
    """`path` is the file's, as messages give it. The ruleset has that file's tests."""

    def __init__(self, ruleset: Ruleset, path: str) -> None:
        self._ruleset, self._path = ruleset, path
        self._changed = {each.name for each in ruleset.changes if each.span.source.path == path}

    def is_own(self, bundle: Bundle) -> bool:
        return bundle.label.span.source.path == self._path or bundle.label.name in self._changed

    @cached_property
    def _subject(self) -> Bundle | None:
        """What the file is named after, or else its own before what it only changes."""

        def rank(bundle: Bundle) -> tuple[bool, ...]:
            return (
                bundle.label.name.partition("(")[0] != Path(self._path).stem,
                bundle.label.span.source.path != self._path,
                bundle.sort != Sort.CREATURE,
                not criteria_for(self._ruleset, bundle.label.name),
            )

        return min(filter(self.is_own, nameable(self._ruleset)), key=rank, default=None)

    @cached_property
    def lines(self) -> frozenset[int]:
        """Those of the rules that a fight should show: the subject's, or else any in the file."""
        ruleset, subject = self._ruleset, self._subject
        rules = [*ruleset.rules, *ruleset.events.values()]
        if subject:
            held = ruleset.implied(subject.label.name)
            rules = [rule for rule in rules if rule.owner in held]
        return frozenset(r.span.line for r in rules if r.span.source.path == self._path)

    def has_a_part(self, events: Iterable[Event]) -> bool:
        mine = (rule for event in events for rule in event.rules if rule.file == self._path)
        return any(rule.line in self.lines or not self.lines for rule in mine)

    def lineup(self) -> str:
        """Empty if the game has no creature."""
        candidates = (each for each in self._candidates() if len(each) > 1)
        distinct = {written(each): each for each in candidates}
        tried = islice(distinct, _MOST_LINEUPS if self.lines else 0)
        found = (text for text in tried if self._comes_up_in(distinct[text]))
        return next(found, None) or next(iter(distinct), "")

    def _candidates(self) -> Iterator[Lineup]:
        """From the game's panel and the file's tests, the most ordinary first."""
        ruleset, subject = self._ruleset, self._subject
        creatures = [each.label.name for each in ruleset.of_sort(Sort.CREATURE)]
        if not creatures:
            return
        criteria = criteria_for(ruleset, subject.label.name) if subject else None
        criteria = criteria or next((c for c in ruleset.criteria.values() if c.holder), None)
        holder = (criteria and criteria.holder) or Member(creatures[0], NOWHERE)
        if subject and subject.sort == Sort.CREATURE:
            holder = Member(subject.label.name, NOWHERE)
        elif subject:
            holder = _merged(holder, Member(holder.kind, NOWHERE, traits=(subject.label.name,)))
            holder = with_room(ruleset, holder)
        foes = sorted(creatures, key=lambda name: name == holder.kind)
        panel = [_with_holder(each, holder) for each in _fights_of(criteria)]
        panel += (((holder,), (Member(foe, NOWHERE),)) for foe in foes)
        given = [t.lineup for t in ruleset.tests if t.label.span.source.path == self._path]
        if criteria and not subject:
            yield from islice(_single_fights(criteria, holder, creatures), 1)
        yield panel[0]
        # A test often cripples its creatures, to keep the scene simple.
        for lineup in given:
            yield tuple(tuple(with_room(ruleset, evolve(m, values=())) for m in s) for s in lineup)
        yield from (*given, *panel)

    @cached_property
    def _session(self) -> Session:
        return Session(Reachable(self._ruleset, None), SeededDice(0))

    def _comes_up_in(self, lineup: Lineup) -> bool:
        """The dice are those of the sample fight's first seeds."""
        session = self._session
        for seed in range(1, _SEEDS + 1):
            try:
                session.set_up(lineup)
            except (RulesError, UsageError):
                return False
            session.story.dice = SeededDice(seed)
            # A rule that runs away has come up, and the cards should say that it does.
            with suppress(RulesError), session.program.guarded():
                winner = session.open(renew=False)
                winner = session.fight.play(_ROUNDS) if winner is None else winner
                if winner is not None:
                    session.close(winner)
            if self.has_a_part(session.story.events):
                return True
        return False


def _fights_of(criteria: Criteria | None) -> list[Lineup]:
    """The one from the middle of the panel comes first."""
    if criteria is None:
        return []
    middle = criteria.panel[(len(criteria.panel) - 1) // 2 :][:1]
    return [*middle, *criteria.panel, *criteria.probes]


def _single_fights(criteria: Criteria, holder: Member, creatures: list[str]) -> Iterator[Lineup]:
    """Its situations that stand for one fight each. They suit a file with nothing to hold."""
    for situation in (each for each in criteria.situations if not each.later):
        fight = _with_holder(situation.lineup, holder)
        if all(member.kind in creatures for side in fight for member in side):
            yield tuple(
                tuple(evolve(m, traits=tuple(t for t in m.traits if t != IT)) for m in side)
                for side in fight
            )


def _with_holder(fight: Lineup, holder: Member) -> Lineup:
    def cast(member: Member) -> Member:
        return _merged(holder, member) if member.kind == HOLDER else member

    return tuple(tuple(map(cast, side)) for side in fight)


def _merged(holder: Member, more: Member) -> Member:
    values = {(key, part): value for key, part, value in (*holder.values, *more.values)}
    return evolve(
        holder,
        count=more.count,
        traits=tuple(dict.fromkeys((*holder.traits, *more.traits))),
        values=tuple((*place, value) for place, value in values.items()),
    )
