"""Plays a holder through many tries and many fights, to see whether it gains without bound."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle

from attrs import evolve

from houserule.dsl.analysis import effects as fx
from houserule.dsl.analysis.reachability import Reachable
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Member, Ruleset
from houserule.dsl.model.encounter import Encounter
from houserule.dsl.model.enums import COMPARISONS, AttributeName, Operator, WriteVerb
from houserule.dsl.text.diagnostics import RulesError
from houserule.dsl.text.wording import bare
from houserule.interpreter import state
from houserule.interpreter.judging import guards, situations, variants
from houserule.interpreter.judging.examples import CHANGES, Example
from houserule.interpreter.judging.subject import WITHIN_A_FIGHT, Subject, stores_read
from houserule.interpreter.judging.survey import Survey
from houserule.interpreter.judging.verdict import REFER, REJECT, Finding, Remedy
from houserule.interpreter.lowering import entries
from houserule.interpreter.runtime.ports import Dice, Question, SeededDice
from houserule.interpreter.runtime.program import Row
from houserule.interpreter.runtime.setup import add_sides, named_in
from houserule.interpreter.session.session import Session

# When the gains are counted: after so many tries, and after so many fights.
_TRIES, _FIGHTS = (10, 60), (6, 30)
_LEAST_GROWTH, _MOST_ROUNDS, _MOST_DEFEATS = 3, 20, 8
_COMPANY = "the number on its side"


def unbounded(survey: Survey) -> Finding | None:
    subject = survey.subject
    places = {(rule.span.source.path, rule.span.line) for rule in subject.parts.own}
    for warning in (each for each in subject.ruleset.warnings if each.code == "feeds-itself"):
        if (warning.file, warning.line) in places:
            reason = f"Line {warning.line} can set itself off, so its gain has no plain bound."
            return Finding(REFER, reason, (Remedy.LIMIT,))
    if not (watched := _watched(subject)):
        return None
    found = _growth(survey, watched, subject.ruleset, SeededDice(1))
    tests = _lucky_tests(subject)
    if not found and (tests or t.has_chance(subject.parts.own)):
        # Patience makes up for any odds.
        lucky = _growth(survey, watched, variants.settled(subject.ruleset, tests), _HighestDice())
        found = lucky and Finding(REFER, f"{lucky.reason} That is with luck.", lucky.remedies)
    return found or _only_rising(subject, watched)


def _only_rising(subject: Subject, watched: dict[state.Column, str]) -> Finding | None:
    """A counter of its own that nothing holds down, though no career was seen to raise it."""
    ruleset, own = subject.ruleset, subject.parts.own
    writes = [each for each in fx.effects(own) if isinstance(each, fx.WritesStore)]
    sets = (
        each for each in t.walk(own) if isinstance(each, t.Write) and each.verb is WriteVerb.SET
    )
    # Setting it from itself, or from another's, can be adding to it.
    fed = {getattr(each.place, "store", "") for each in sets if _reads(each.value, each.place)}
    held_down = {each.store for each in writes if each.verb is not WriteVerb.ADD} - fed
    held_down |= stores_read(guards.tests_of(own))
    for store in (ruleset.stores[each.store] for each in writes if each.store not in held_down):
        is_free = not (store.most or store.period or store.label.word == "pool")
        if is_free and subject.is_new(store) and state.stored(store.key) in watched:
            reason = f"Its `{bare(store.key)}` only ever goes up, and has no bound."
            return Finding(REFER, reason, (Remedy.FEWER_LINES,))
    return None


def _reads(value: t.Term, place: t.Term) -> bool:
    is_capped = any(getattr(each, "operator", None) is Operator.MIN for each in t.walk(value))
    return isinstance(place, t.Read) and place.store in stores_read(value) and not is_capped


def _growth(
    survey: Survey, watched: dict[state.Column, str], ruleset: Ruleset, for_tries: Dice
) -> Finding | None:
    career = _Career(survey, watched, ruleset, for_tries)
    if career.actions and (told := career.growth(_Career.practise, _TRIES, "tries")):
        reason = f"Between fights it can be used again and again, and the gain goes on: {told}."
        verdict = REJECT if survey.criteria.direction else REFER
        return Finding(verdict, reason, (Remedy.FEWER_LINES,), example=career.example)
    # The game's own counters may well rise and fall until a rest.
    usual = {key for key, store in ruleset.stores.items() if not survey.subject.is_new(store)}
    theirs = {*map(state.stored, usual), *map(state.base, usual)}
    own = {column: name for column, name in watched.items() if column not in theirs}
    for rests, how, columns in ((True, "with rests", watched), (False, "with no rest", own)):
        career = _Career(survey, columns, ruleset, SeededDice(1))
        if columns and (
            told := career.growth(partial(_Career.live, rests=rests), _FIGHTS, f"fights, {how}")
        ):
            reason = f"What it gains piles up from fight to fight: {told}."
            return Finding(REFER, reason, (Remedy.FEWER_LINES,))
    return None


class _HighestDice:
    def roll(self, sides: int, purpose: str) -> int:
        return sides


def _lucky_tests(subject: Subject) -> dict[t.Term, bool]:
    """Those that go by the dice alone, and how each must come out for something to happen."""
    own = subject.parts.own
    lets = {each.name: each.value for each in t.walk(own) if isinstance(each, t.Let)}
    found: dict[t.Term, bool] = {}
    for test, truth in (step for guard in guards.guards_of(own) for step in guard.path):
        whole = (test, *(value for name, value in lets.items() if t.mentions(test, name)))
        if guards.is_about_the_roll(whole) and not any(fx.readings(whole)):
            found.setdefault(test, truth)
    return found


def _watched(subject: Subject) -> dict[state.Column, str]:
    """The columns in which it could leave something lasting, and what to call each."""
    ruleset, found = subject.ruleset, dict[state.Column, str]()
    started = (e.event for e in fx.effects(subject.parts.own) if isinstance(e, fx.Starts))
    # The game's own events count if nobody else can start them.
    events = (ruleset.events[name] for name in started if "referee" in ruleset.events[name].flags)
    for effect in fx.effects((*subject.parts.own, *events)):
        match effect:
            case fx.WritesStore(store=key, verb=verb) if verb is not WriteVerb.RESET:
                store = ruleset.stores[key]
                is_lasting = store.period not in WITHIN_A_FIGHT and store.label.word != "link"
                if is_lasting and not _is_a_tally(subject, key):
                    found |= dict.fromkeys((state.stored(key), state.base(key)), f"`{bare(key)}`")
            case fx.Gives(trait=str(name)) if state.stacks(ruleset, name):
                found[state.holds(name)] = f"`{bare(name)}`"
            case fx.Summons(joins=True) | fx.WritesAttribute(name=AttributeName.SIDE):
                found[state.NUMBER] = _COMPANY
    return found


def _is_a_tally(subject: Subject, key: str) -> bool:
    """Whether all that is asked of it is how it compares with some number."""
    ruleset = subject.ruleset
    if not subject.is_new(ruleset.stores[key]):
        return False
    everything = (*ruleset.rules, *ruleset.events.values(), *ruleset.stores.values())
    nodes = list(t.walk((*everything, *ruleset.states.values())))
    harmless = {each.place for each in nodes if isinstance(each, t.Write)}
    for op in (each for each in nodes if isinstance(each, t.Op) and each.operator in COMPARISONS):
        if any(isinstance(each, t.Const) for each in op.operands):
            harmless.update(each for each in op.operands if isinstance(each, t.Read))
    is_spent = any(c.store == key for r in nodes if hasattr(r, "price") for c in r.price.costs)
    reads = (each for each in nodes if isinstance(each, t.Read) and each.store == key)
    return not is_spent and harmless.issuperset(reads)


class _Career:
    """A party of holders, of whom the first uses it at every chance. It is their chooser, too."""

    def __init__(
        self, survey: Survey, watched: dict[state.Column, str], ruleset: Ruleset, dice: Dice
    ) -> None:
        self._subject = subject = evolve(survey.subject, ruleset=ruleset)
        self._watched = watched
        start = situations.with_friends(survey.trials)
        self._party, self._foes = subject.cast(start, subject.name).lineup
        named = named_in((self._party, self._foes))
        scene = survey.trials.scene(Encounter(start.lineup[:1]))
        self._session = Session(Reachable(ruleset, named), dice, scene.symbols)
        self._program = self._session.program
        self._session.load(scene)
        self._session.asking.chooser, self._turns = self, cycle((True, True, False))
        self.example: Example | None = None
        self.actions = situations.between_fights(subject)
        common = (e for e in ruleset.events.values() if e.is_action and not (e.owner or e.target))
        rests = [e for e in common if not e.in_fights and not any(f.options for f in e.fields)]
        self._pools = tuple(p for p in self._program.reachable.pools() if not subject.is_new(p))
        self._rests = sorted(rests, key=lambda event: "referee" in event.flags)

    def plays(self, creature: int) -> bool:
        return creature == 1

    def answer(self, question: Question) -> str:
        keys, rules = [option.key for option in question.options], self._subject.parts.rules
        if question.name == "action":
            own = [key for key in keys if any(bare(rule.key) == bare(key) for rule in rules)]
            takes = bool(own) and next(self._turns)
            return own[0] if takes else question.default
        if question.name == "target" or self._session.asking.asker not in rules:
            return question.default
        if question.numbers:
            return str(max(question.numbers, key=abs))
        return "yes" if "yes" in keys else question.default

    def growth(self, step: Callable[[_Career], bool], marks: Sequence[int], what: str) -> str:
        """In words, if something is still growing between the two marks."""
        counts, done = [self._count()], 0
        # Running out of room for creatures is growth too.
        with suppress(RulesError), self._program.guarded():
            while done < marks[-1] and step(self):
                done += 1
                counts += [self._count()] * (done == marks[0])
        start, early, late = counts[0], counts[-1], self._count()
        for name in (each for each in late if done > marks[0] or each == _COMPANY):
            if min(late[name] - early[name], late[name] - start[name]) >= _LEAST_GROWTH:
                so_far = f"{early[name]} after {marks[0]} {what}, and " * (done > marks[0])
                return f"{name} is {so_far}{late[name]} after {done}{f' {what}' * (not so_far)}"
        return ""

    def _count(self) -> Counter[str]:
        program, found = self._program, Counter[str]()
        party = self._members()
        for column, name in self._watched.items():
            for row in (
                party if column == state.NUMBER else (*party, *program.sides[:1], program.game)
            ):
                cell = 1 if column == state.NUMBER else program.sheet(row).get(column, 0)
                found[name] += sum(map(abs, cell[1::2])) if isinstance(cell, tuple) else abs(cell)
        return found

    def _members(self) -> list[Row]:
        side = self._program.place(state.SIDE)
        return [row for row in self._program.line if row[side] == 0]

    def practise(self) -> bool:
        for event in self.actions:
            self._take(event, [self._program.rows[1]])
        events = self._session.story.events
        if not self.example and any(event.kind in CHANGES for event in events):
            told = " ".join(event.text for event in events)
            self.example = Example(str(Encounter((self._party,))), told)
        events.clear()
        return True

    def _take(self, event: Event, actors: Sequence[Row]) -> None:
        for actor in [self._program.nobody] if "referee" in event.flags else actors:
            for target, tags in list(self._session.asking.ways(event, actor))[:1]:
                self._program.function(entries.perform, event, tags)(actor, target)

    def live(self, rests: bool) -> bool:
        """One fight that it comes through, and then rest or healing. False if it wins none."""
        session, before = self._session, self._program.scene()
        for _ in range(_MOST_DEFEATS):
            session.load(before)
            if self._fight(self._foes):
                for event in self._rests if rests else ():
                    self._take(event, self._members())
                for row in () if rests else self._members():
                    self._program.function(entries.fill, self._pools)(row)
                return self.practise()
        session.load(before)
        return False

    def _fight(self, foes: Sequence[Member]) -> bool:
        session, program = self._session, self._program
        add_sides(program, (tuple(foes),), 1)
        winner = session.open(renew=True)
        while winner is None and program.clock[state.ROUND] <= _MOST_ROUNDS:
            winner = session.step()
        if winner != 0:
            return False
        session.close(winner)
        stays, newcomer = program.function(entries.stays), program.place(state.NEWCOMER)
        for row in program.line:
            row[program.place(state.GONE)] = not stays(row, row[newcomer])
            for column in (state.PLACE, state.NEWCOMER, *state.ranks(program.ruleset)):
                row[program.place(column)] = 0
        session.load(program.scene())
        return all(map(program.standing, program.rows[1 : 1 + sum(m.count for m in self._party)]))
