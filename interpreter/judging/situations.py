"""Builds fights in which something could stand out: the criteria's, and those its words ask for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from houserule.dsl.analysis.parts import events_within
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import HOLDER, IT, Event, Hook, Member, Pick, is_holder
from houserule.dsl.model.encounter import Encounter, Stage
from houserule.dsl.model.enums import COMPARISONS, Facet, Sort
from houserule.dsl.text.diagnostics import UsageError
from houserule.dsl.text.source import NOWHERE
from houserule.dsl.text.wording import bare
from houserule.interpreter.judging.subject import (
    WITHOUT,
    Situation,
    Subject,
    counted_for_picks,
    is_the_games,
    side_of,
)
from houserule.interpreter.judging.trials import Care, Trials
from houserule.interpreter.judging.wishes import Has, Whom, Wish, Wishes
from houserule.interpreter.runtime.setup import read_store

_MOST_WISHED = 16
_COPIES, _TRIES, _MOST_LEVELS, _A_BOSS = 3, 6, 12, 20
_A_FEEL = Care(200, 2, 0)
# With a chance to win at or under the first, a fight leaves room to do better. Under the second,
# only what is very strong can.
_EVEN, _HARD = 0.5, 0.08
_COUNTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)


def ordinary(trials: Trials) -> list[Situation]:
    """Those that the criteria state besides the panel."""
    stated = (
        each for own in trials.criteria.situations for each in _of_each_kind(trials.subject, own)
    )
    return distinct(trials, [*filter(None, map(trials.fitted, stated))])


def distinct(trials: Trials, situations: Sequence[Situation]) -> list[Situation]:
    return list({str(trials.subject.cast(s, trials.name)): s for s in situations}.values())


def _of_each_kind(subject: Subject, situation: Situation) -> Iterator[Situation]:
    ruleset, sides = subject.ruleset, situation.lineup
    kinds = (m.kind for side in sides for m in side if m.kind != HOLDER)
    kind = next((each for each in kinds if ruleset.bundles[each].sort is Sort.KIND), None)
    if kind is None:
        yield situation
        return
    for each in ruleset.of_sort(Sort.CREATURE):
        if kind in each.family and is_the_games(ruleset, name := each.label.name):
            own = (tuple(evolve(m, kind=name) if m.kind == kind else m for m in s) for s in sides)
            yield from _of_each_kind(subject, situation._replace(lineup=tuple(own)))


def between_fights(subject: Subject, by_anyone: bool = False) -> list[Event]:
    """The actions between fights that it has a part in, and that its holder can take."""
    rules, ruleset = subject.parts.rules, subject.ruleset
    heard = {rule.event for rule in rules if isinstance(rule, Hook)}
    found = []
    for event in (e for e in ruleset.events.values() if e.is_action):
        is_free = event.flags & {"downtime", "anytime"}
        is_heard = not event.owner and not heard.isdisjoint(events_within(ruleset, event.key))
        if (event in subject.parts.own and event.flags & {"referee", *is_free}) or (
            is_heard and (is_free or (by_anyone and "referee" in event.flags))
        ):
            found.append(event)
    return found


def wished(trials: Trials) -> list[Situation]:
    """In these its conditions are true, or its numbers large. They are yet to be `balanced`."""
    subject = trials.subject
    ways = Wishes(subject).of_all_rules()
    if "stacks" in subject.ruleset.bundles[subject.name].flags:
        ways.append((Wish(Whom.HOLDER, Has.TRAIT, IT),))
    found = distinct(trials, [*filter(None, (granted(trials, way) for way in ways))])
    tough = [Wish(Whom.FOE, Has.AT_LEAST, key, _A_BOSS) for key in _levels(subject)]
    choosy = [way for way in ways if any(wish.whom is Whom.FOE for wish in way)]
    bosses = [(*way, wish) for way in choosy[:_COPIES] for wish in tough]
    others = (
        granted(trials, way) for way in (*_builds(subject), *at_every_level(subject), *bosses)
    )
    return distinct(trials, [*found[:_MOST_WISHED], *filter(None, others)])


def _levels(subject: Subject) -> list[str]:
    """What counts a holder's picks, and is stated for the criteria's own holder."""
    stated = subject.criteria.holder.values if subject.criteria.holder else ()
    counts = counted_for_picks(subject.ruleset, subject.holder.kind)
    return [key for key, *_ in stated if key in counts]


def _builds(subject: Subject) -> Iterator[list[Wish]]:
    """For a creature with picks of its own: as many as it may take, from each option on."""
    picks = subject.ruleset.bundles[subject.name].picks if not subject.has_baseline else ()
    for start in range(min(_MOST_WISHED, max((len(pick.options) for pick in picks), default=0))):
        taken = (
            option
            for pick in picks
            for option in (pick.options * (start + 2))[start:][: _room(pick)]
        )
        yield [Wish(Whom.HOLDER, Has.TRAIT, option) for option in taken]


def _room(pick: Pick) -> int:
    return min(len(pick.options), pick.count.value if isinstance(pick.count, t.Const) else 1)


def at_every_level(subject: Subject) -> Iterator[list[Wish]]:
    """If it goes by what counts a holder's picks in any way but to compare it with a number."""
    nodes = list(t.walk(subject.parts.own))
    compared = {
        operand
        for op in nodes
        if isinstance(op, t.Op) and op.operator in COMPARISONS
        if any(isinstance(each, t.Const) for each in op.operands)
        for operand in op.operands
    }
    read = {each.store for each in nodes if isinstance(each, t.Read) and each not in compared}
    for key in read.intersection(counted_for_picks(subject.ruleset, subject.holder.kind)):
        for level in range(2, _MOST_LEVELS + 1):
            yield [Wish(whom, Has.AT_LEAST, key, level) for whom in (Whom.HOLDER, Whom.FOE)]


def prepared(trials: Trials) -> list[Situation]:
    """After an easy fight, its holders take its actions again and again. It is yet to be sized."""
    actions = between_fights(trials.subject, by_anyone=True)
    names = tuple(dict.fromkeys(bare(each.key) for each in actions))
    party, foes = with_friends(trials).lineup
    # What one holder does for others is worth most where they do not hold it too.
    followed = evolve(party[0], count=1), evolve(trials.subject.holder, name="", count=_COPIES)
    is_shared = trials.subject.has_baseline and any(each.target for each in actions)
    chains = (
        Encounter((own, foes, foes), (Stage((names * _TRIES)[: max(_TRIES, len(names))], 2),))
        for own in (party, followed)[: 1 + is_shared]
    )
    return [*filter(None, map(trials.fitted, chains))] if names else []


def with_friends(trials: Trials) -> Situation:
    """Several holders against the panel's first foe."""
    ((holder, *_), (foe, *_)) = _sides(trials.subject.panel[0])
    found = Encounter(((evolve(holder, count=_COPIES),), (foe,)))
    return trials.fitted(found) or found


def _sides(situation: Situation) -> tuple[tuple[Member, ...], tuple[Member, ...]]:
    """The holder's, with the holder first, and the first of its foes."""
    side = side_of(situation)
    own = sorted(situation.lineup[side], key=lambda member: not is_holder(member))
    return tuple(own), situation.lineup[0 if side else 1]


def granted(trials: Trials, wishes: Sequence[Wish]) -> Situation | None:
    """The panel's first fight, changed to suit."""
    subject = trials.subject
    ((holder, *_), (foe, *_)) = _sides(subject.panel[0])
    ally = foe if subject.is_creature else evolve(subject.holder, name="")
    members = {Whom.HOLDER: holder, Whom.ALLY: evolve(ally, count=0), Whom.FOE: foe}
    try:
        for wish in sorted(wishes, key=lambda wish: wish.has is not Has.KIND):
            members[wish.whom] = _suited(trials, members[wish.whom], wish)
        holder, ally, foe = members.values()
        own, foes = [holder, *[ally] * bool(ally.count)], [foe]
        # Someone has to be left to fight.
        own += [evolve(subject.holder, name="")] * (len(own) < 2 and not _stands(trials, holder))
        foes += _sides(subject.panel[0])[1][:1] * (not _stands(trials, foe))
    except UsageError:
        return None
    return trials.fitted(Encounter((tuple(own), tuple(foes))))


def _suited(trials: Trials, member: Member, wish: Wish) -> Member:
    member = evolve(member, count=max(1, member.count))
    match wish.has:
        case Has.COUNT:
            return evolve(member, count=max(member.count, min(wish.number, 100)))
        case Has.TRAIT if wish.name == IT:
            return evolve(member, traits=(*member.traits, *[IT] * _COPIES))
        case Has.TRAIT:
            return evolve(member, traits=tuple(dict.fromkeys((*member.traits, wish.name))))
        case Has.KIND:
            return Member(wish.name, NOWHERE, member.count, traits=(IT,) * is_holder(member))
    program = trials.bench.program
    program.load(
        trials.bench.scene(_alone(trials, evolve(member, traits=(IT,) * is_holder(member))))
    )
    facet = Facet.MAX if wish.part == "max" else Facet.VALUE
    now = read_store(program, wish.name, program.rows[1], facet)
    if now >= wish.number if wish.has is Has.AT_LEAST else now <= wish.number:
        return member
    others = (each for each in member.values if each[:2] != (wish.name, wish.part))
    return evolve(member, values=(*others, (wish.name, wish.part, wish.number)))


def _alone(trials: Trials, member: Member) -> tuple[tuple[Member, ...], ...]:
    subject = trials.subject
    who = WITHOUT if subject.has_baseline else subject.name
    return subject.cast(Encounter(((evolve(member, count=1),),)), who).lineup


def _stands(trials: Trials, member: Member) -> bool:
    program = trials.bench.program
    try:
        program.load(trials.bench.scene(_alone(trials, member)))
    except UsageError:
        return True
    return bool(program.standing(program.rows[1]))


def both_ways(situation: Situation) -> list[Situation]:
    """Also with the holder behind its allies, since foes mostly go for whoever is first."""
    own, *foes = situation.lineup
    return [situation, situation._replace(lineup=(own[::-1], *foes))][: len(own)]


def balanced(trials: Trials, situation: Situation, yardstick: str) -> list[Situation]:
    """With more foes or more holders, so that the `yardstick` has an even fight, and a hard one."""

    def chance(each: Situation) -> float:
        return trials.result(each, yardstick, _A_FEEL).win

    def sized(side: int, at: int, times: int) -> Situation:
        sides = [list(each) for each in situation.lineup]
        sides[side][at] = evolve(sides[side][at], count=sides[side][at].count * times)
        return situation._replace(lineup=tuple(map(tuple, sides)))

    if not trials.allows(situation, yardstick):
        return [situation]
    size = max(situation.lineup[0][0].count, situation.lineup[-1][-1].count)
    counts = [count for count in _COUNTS if count * size <= _COUNTS[-1]] or [1]
    if chance(situation) < _HARD:
        easier = (sized(0, 0, times) for times in counts[1:6])
        return [situation, *[each for each in easier if chance(each) >= _HARD][:1]]
    found: list[Situation] = []
    for each in (sized(-1, -1, times) for times in counts):
        if chance(each) <= (_HARD if found else _EVEN):
            found.append(each)
            if chance(each) <= _HARD:
                break
    return found or [situation]
