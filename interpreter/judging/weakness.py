"""The findings on what must harm its holder: that it bites in ordinary play, and goes on biting."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from statistics import fmean

from houserule.dsl.analysis import effects as fx
from houserule.dsl.analysis.parts import names_asked
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Hook, Modifier, Ruleset, is_holder
from houserule.dsl.model.enums import AttributeName, Quantifier, WriteVerb
from houserule.dsl.text.wording import a, bare, counted, listed, spaced
from houserule.interpreter.judging import guards, situations
from houserule.interpreter.judging.outside import events_at_will
from houserule.interpreter.judging.subject import (
    WITHIN_A_FIGHT,
    Situation,
    Subject,
    counted_for_picks,
    criteria_for,
    side_of,
    stores_read,
)
from houserule.interpreter.judging.survey import Survey
from houserule.interpreter.judging.trials import CLOSE, GLANCE, Shift, margin, mean
from houserule.interpreter.judging.verdict import REFER, REJECT, Finding, Remedy, points, where
from houserule.interpreter.judging.wishes import Has, Whom, Wish, Wishes

# So many companions are usual.
_A_PARTY = 3
_ARRANGED = (AttributeName.KIND, AttributeName.PLACE, AttributeName.PLAN, AttributeName.AIM)
_MOST_IDLE = 2 / 3
_STRONGER = (Remedy.NO_CHOICE, Remedy.NO_CONDITION)


def no_bite(survey: Survey) -> Finding | None:
    trials, criteria = survey.trials, survey.criteria
    least, costs = criteria.bite / 100, list[float]()
    for sort in (survey.subject.panel, survey.ordinary, _probes_that_count(survey)):
        shifts = survey.panel if not costs else [trials.shift(each, CLOSE) for each in sort]
        costs.append(_cost(shifts))
        if costs[-1] >= least:
            return None
    kind = a(criteria.label.name)
    reason = (
        f"It does not bite in ordinary play: there it is worth {points(-max(costs) or 0.0)}, "
        f"and {kind} must cost at least {counted(criteria.bite, 'point')}."
    )
    if any(isinstance(r, Event) or getattr(r, "optional", False) for r in survey.subject.parts.own):
        reason += " A player need never choose what harms."
    if rare := survey.furthest(-1):
        return Finding(
            REFER, f"{reason} It bites most here: {where(rare, not rare.sign())}.", _STRONGER
        )
    return Finding(REJECT, reason, _STRONGER)


def _cost(shifts: Sequence[Shift]) -> float:
    """The mean loss in wins or in fates, less what may be luck."""
    if not shifts:
        return 0.0
    wins, fates = (max(0.0, -mean(shifts, each) - margin(shifts, each)) for each in (False, True))
    return max(wins, fates) if fmean(shift.merit for shift in shifts) < 0 else 0.0


def _probes_that_count(survey: Survey) -> Iterator[Situation]:
    """Those in which it shows, if it is on a mechanic that the panel lacks and anyone can meet."""
    own = survey.subject.parts.own
    tests = guards.tests_of(survey.subject.parts.own)
    is_choosy = names_asked(tests) or any(
        isinstance(each, t.Local) and each.type is t.Type.TEXT for each in t.walk(tests)
    )
    if any(each.differs for each in guards.forced(survey, guards.guards_of(own)).panel):
        return
    for probe in survey.probes:
        # What asks for one deed or foe must meet it with what its holder has of its own.
        is_lent = any(m.traits for side in probe.lineup for m in side if is_holder(m))
        if not (is_choosy and (is_lent or not survey.subject.is_given)):
            yield from [probe] * survey.trials.shift(probe, GLANCE).differs


def lapses(survey: Survey) -> Finding | None:
    ways = chain(_ends(survey.subject), _hides(survey), _escapes(survey))
    why = next(ways, "")
    return Finding(REFER, f"Its holder can be rid of it: {why}.", _STRONGER) if why else None


def _ends(subject: Subject) -> Iterator[str]:
    ruleset, parts = subject.ruleset, subject.parts
    held = ruleset.implied(subject.name)
    if any(ruleset.bundles[name].durations for name in held):
        yield "it lasts only for a while"
    effects = list(fx.effects(parts.own))
    if any(isinstance(each, fx.Takes) and each.trait in (None, *held) for each in effects):
        yield "its own rules take it away"
    for write in (each for each in effects if isinstance(each, fx.WritesStore)):
        if write.verb is not WriteVerb.TAKE and ruleset.stores[write.store].label.word == "pool":
            yield f"it can also fill `{bare(write.store)}`"
    usual = {
        *WITHIN_A_FIGHT,
        *(s.period for s in ruleset.stores.values() if not subject.is_new(s)),
    }
    for rule in (each for each in parts.own if isinstance(each, Hook | Event)):
        limit = rule.price.limit
        if limit and (limit.period not in usual - {""} or limit.every > 1):
            yield "its uses seldom or never come back"
    tests = guards.tests_of(subject.parts.own)
    asked = stores_read(tests)
    asked |= {
        cost.store for r in parts.own if isinstance(r, Hook | Event) for cost in r.price.costs
    }
    for key in (each.store for each in effects if isinstance(each, fx.WritesStore)):
        store = ruleset.stores[key]
        if key in asked and "shared" in store.flags:
            yield f"it rests on `{store.label.name}`, which a companion can use up"
        if key in asked and subject.is_new(store) and store.period not in usual - {""}:
            yield f"it rests on `{store.label.name}`, which is never reset"
    given = {each.trait for each in effects if isinstance(each, fx.Gives) and not each.durations}
    for name in sorted(filter(None, given & names_asked(tests))):
        if not any(ruleset.bundles[each].durations for each in ruleset.implied(name)):
            yield f"it rests on `{name}`, which it gives for good"


def _hides(survey: Survey) -> Iterator[str]:
    """Under another of its kind, or in fights as ordinary as those in which it bites."""
    subject, ruleset = survey.subject, survey.subject.ruleset
    own, tests = subject.parts.own, guards.tests_of(subject.parts.own)
    groups = {rule.group for rule in own if isinstance(rule, Hook | Modifier) and rule.group}
    for rule in (each for each in ruleset.rules if each.owner not in subject.parts.bundles):
        if isinstance(rule, Hook | Modifier) and rule.group in groups:
            yield f"it does not stack with {ruleset.title(rule.owner)}"
    for each in t.walk(tests):
        if isinstance(each, t.Attribute) and each.name in _ARRANGED:
            yield f"it rests on someone's `{each.name}`, which can be arranged"
        if isinstance(each, t.Selection) and each.quantifier is Quantifier.FIRST:
            yield "it rests on who is first, which can be arranged"
        if isinstance(each, t.Latest | t.Able):
            yield "it rests on what someone did or can do, which can be arranged"
        if isinstance(each, t.Holds) and t.is_local(each.who, "me"):
            name = each.trait.name if isinstance(each.trait, t.Symbol) else subject.name
            if name not in subject.parts.bundles and criteria_for(ruleset, name):
                yield f"it rests on whether it has `{name}`"
    aimed = (rule.condition for rule in own if isinstance(rule, Hook) and rule.role == "actor")
    duels = (
        survey.trials.shift(each, GLANCE)
        for each in (*subject.panel, *survey.ordinary, *survey.probes)
        if sum(member.count for member in each.lineup[1 - side_of(each)]) == 1
    )
    if t.mentions(tuple(aimed), "target") and not any(shift.differs for shift in duels):
        yield "it bites only where there are other targets to choose"
    if shown := [shift.differs for shift in survey.panel if shift.differs]:
        idle = [each for each in survey.ordinary if not survey.trials.shift(each, GLANCE).differs]
        # What bites in every duel must bite everywhere, and any other in a good part of the rest.
        most = 0 if len(shown) == len(survey.panel) else len(survey.ordinary) * _MOST_IDLE
        if len(idle) > most:
            yield f'it changes nothing in "{subject.cast(idle[0], subject.name)}"'


def _escapes(survey: Survey) -> Iterator[str]:
    """By growing, by a pick, by company, or by what anyone can do, such as to move."""
    trials, subject, ruleset = survey.trials, survey.subject, survey.trials.ruleset
    options = {o for pick in ruleset.bundles[subject.holder.kind].picks for o in pick.options}
    written, spent = _moved_at_will(ruleset)
    stores = {*counted_for_picks(ruleset, subject.holder.kind), *written, *spent}
    guarded = [(rule, guard) for rule in subject.parts.own for guard in guards.guards_of([rule])]
    tests = guards.tests_of(subject.parts.own)
    for read in (each for each in t.walk(tests) if isinstance(each, t.Read)):
        if read.store in written and read.key and t.is_local(read.who, "me"):
            yield f"it rests on `{bare(read.store)}`, which anyone can change at will"
    wishes = Wishes(subject)
    ways = [
        way
        for rule, guard in guarded
        for test, truth in guard.path
        for way in wishes.so_that(rule, test, not truth)
        if all(
            _is_company(w) or (w.whom is Whom.HOLDER and w.name in (*options, *stores)) for w in way
        )
    ]
    for way in (*dict.fromkeys(ways), *situations.at_every_level(subject)):
        names = listed(dict.fromkeys(spaced(wish.name or "company") for wish in way))
        if all(wish.name in spent and wish.has is Has.AT_MOST for wish in way):
            yield f"it rests on its {names}, which anyone can spend at will"
        # The foe does likewise, so that the fight is as ordinary as it was.
        alike = (wish._replace(whom=Whom.FOE) for wish in way if wish.has is not Has.TRAIT)
        situation = situations.granted(trials, (*way, *alike))
        if situation and not trials.shift(situation, GLANCE).differs:
            yield f'by its {names}, it changes nothing in "{subject.cast(situation, subject.name)}"'


def _is_company(wish: Wish) -> bool:
    return wish.whom is Whom.ALLY and wish.has is Has.COUNT and wish.number <= _A_PARTY


def _moved_at_will(ruleset: Ruleset) -> tuple[set[str], set[str]]:
    """The stores that are written, and those that are spent, by what costs nobody a turn."""
    within = events_at_will(ruleset, {"free", "downtime", "anytime"})
    hooks = (r for r in ruleset.rules if isinstance(r, Hook) and r.event in within)
    events = [ruleset.events[name] for name in within]
    rules = (*events, *(r for r in hooks if ruleset.is_game_rule(r.owner)))
    writes = (each for each in fx.effects(rules) if isinstance(each, fx.WritesStore))
    spent = {cost.store for each in events if each.is_action for cost in each.price.costs}
    return {each.store for each in writes} - spent, spent
