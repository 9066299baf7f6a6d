"""Says in plain English what good play does differently."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import assert_never

from houserule.dsl.analysis.decisions import Line, Point, Question, Reading
from houserule.dsl.english.phrases import plural
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event
from houserule.dsl.model.lineup import written
from houserule.dsl.text.wording import bare, capital, listed, spaced
from houserule.interpreter.search.aims import Aims
from houserule.interpreter.search.lessons import Lesson
from houserule.interpreter.search.staging import Group, Staging
from houserule.interpreter.state import policy
from houserule.interpreter.state.policy import Aim, Setting, Subject, Test, When

# Anything less is not worth a player's attention.
_LEAST_GAIN = 0.0005


def advice(staging: Staging, lessons: Iterable[Lesson]) -> tuple[str, ...]:
    """Side by side, the most valuable first. It leaves out what could be the luck of the dice."""
    sure = [each for each in lessons if each.gain > max(each.error, _LEAST_GAIN)]
    sure.sort(key=lambda each: (each.side, -each.gain))
    return tuple(filter(None, (_Teller(staging, each).sentence() for each in sure)))


class _Teller:
    def __init__(self, staging: Staging, lesson: Lesson) -> None:
        self._staging, self._ruleset, self._lesson = staging, staging.ruleset, lesson
        self._groups = {g.number: g for g in (*staging.groups, *staging.deciders(lesson.side))}
        self._aims = Aims(staging, lesson.side)

    def sentence(self) -> str:
        lesson = self._lesson
        points = lesson.gain * 100
        gain = f"{points:+.{int(lesson.error < 0.01 and points < 10)}f}"
        if lesson.key == self._aims.common:
            who = [self._groups[number] for number in self._aims.friends]
            what = self._aim(lesson.setting, self._aims.foes, "strike")
        else:
            who, what = [self._groups[lesson.key[0]]], "; ".join(self._changes(lesson.key[1]))
        names = listed(self._name(group, "") for group in who)
        points_word = "point" if gain == "+1" else "points"
        return f"{capital(names)}: {what} ({gain} {points_word})." * bool(what)

    def _name(self, group: Group, article: str = "the ") -> str:
        member, others = group.member, (g for g in self._staging.groups if g is not group)
        if member is None:
            is_new = group.number == policy.block_of_newcomers(group.side)
            return f"whoever {'joins' if is_new else 'comes over to'} side {group.side + 1}"
        if member.name and len(group.creatures) == 1:
            return member.name
        title = self._ruleset.title(member.kind)
        title = title if title.isupper() else title.lower()
        title = plural(title) if len(group.creatures) > 1 else title
        is_shared = any(g.kind == member.kind and g.side == group.side for g in others)
        _, bracket, extras = written(((member,),)).partition("(")
        detail = f" {bracket}{extras}" if extras else " (plain)"
        return article + title + detail * is_shared

    def _target(self, number: int) -> str:
        return self._name(self._groups[number]) if number else "newcomers"

    def _changes(self, number: int) -> Iterator[str]:
        point = self._staging.decisions.points[number]
        new, old = self._lesson.setting, self._lesson.usual
        title, wishes = self._title(point), self._conditions(point, new)
        when = f"{listed(wishes)}" if wishes else ""
        is_spare = isinstance(point, Line) and point.is_spare
        if new.when == When.NEVER:
            yield f"never use {title}{self._which(point)}"
            return
        if new.option:
            yield f"for {title}, choose {_option(new.option, point)}" + f" when {when}" * bool(when)
        elif is_spare and when:
            yield f"use {title} whenever {when}"
        elif when:
            yield f"use {title} only when {when}" + ", and then first" * self._has_overtaken(number)
        elif is_spare or new.priority > 0:
            yield f"use {title} {'first' if self._has_overtaken(number) else 'at every chance'}"
        elif new.when == When.ALWAYS:
            yield f"use {title} at every chance"
        ranks = tuple(rank % policy.BARRED for rank in new.ranks)
        is_new = (new.aim, ranks, new.lead, new.tie) != (old.aim, old.ranks, old.lead, old.tie)
        if is_new and new.aim == Aim.RANKED:
            groups = [*self._aims.foes, *self._aims.friends]
            is_on_friends = min(groups, key=new.ranks.__getitem__) in self._aims.friends
            is_on_friends |= isinstance(point, Line) and point.is_for_friends
            among = self._aims.friends if is_on_friends else self._aims.foes
            among = [each for each in among if new.ranks[each] < policy.BARRED]
            count = sum(len(self._groups[each].creatures) if each else 2 for each in among)
            if len(among) > 1 or (count > 1 and (new.lead.sign or new.tie.sign)):
                yield self._aim(new, among, f"with {title}, go for")

    def _has_overtaken(self, number: int) -> bool:
        """Whether the line now comes before one for another action that the group has."""
        lines, group = self._staging.decisions.lines, self._groups[self._lesson.key[0]]
        earlier = (
            lines[at] for at in self._staging.points_of(group) if at < min(number, len(lines))
        )
        is_raised = self._lesson.setting.priority > 0
        return is_raised and any(e.is_main and e.event is not lines[number].event for e in earlier)

    def _which(self, point: Point) -> str:
        """Where the tactics have several lines for one action."""
        lines = self._staging.decisions.lines
        if isinstance(point, Question) or not (point.auto.condition or point.auto.where):
            return ""
        is_one_of_several = (
            sum(each.event is point.event and not each.is_spare for each in lines) > 1
        )
        return f" by the line `{' '.join(point.auto.span.text.split())}`" * is_one_of_several

    def _title(self, point: Point) -> str:
        if isinstance(point, Line):
            tags = f" ({listed(point.auto.tags)})" * bool(point.auto.tags)
            return point.event.label.title + tags
        rule = point.rule
        return rule.label.title if isinstance(rule, Event) else self._ruleset.title(rule.owner)

    def _aim(self, setting: Setting, among: list[int], verb: str) -> str:
        order = [self._target(each) for each in sorted(among, key=setting.ranks.__getitem__)]
        parts = [self._whoever(setting.lead)] if setting.lead.sign else []
        parts += order if len(order) > 1 else []
        if setting.tie.sign and not parts:
            parts = [self._whoever(setting.tie)]
        elif setting.tie.sign:
            parts[-1] += f"; and of several alike, {self._whoever(setting.tie)}"
        first, *rest = parts or ["the same one"]
        return f"{verb} {first} first" + "".join(f", then {each}" for each in rest)

    def _whoever(self, key: Test) -> str:
        gauge, end = self._staging.decisions.gauges[key.gauge], "most" if key.sign > 0 else "least"
        if key.cut or gauge.is_yes_or_no:
            return f"whoever {self._predicate(key._replace(cut=max(1, key.cut)))}"
        verb = "has lost" if gauge.reading is Reading.MISSING else "has"
        return f"whoever {verb} the {end} {spaced(bare(gauge.name))}"

    def _conditions(self, point: Point, setting: Setting) -> list[str]:
        is_reaction = isinstance(point, Question) and point.other == "actor"
        other = "the one who acts" if is_reaction else "the target"
        found = []
        groups = [*self._aims.foes, *self._aims.friends]
        barred = {each for each in groups if setting.ranks and setting.ranks[each] >= policy.BARRED}
        if barred >= {*self._aims.foes}:
            found.append(f"{other} is a friend")
        elif barred:
            allowed = (self._target(each) for each in self._aims.foes if each not in barred)
            found.append(f"{other} is {listed(allowed, 'or')}")
        for test in setting.tests:
            # A pair that leaves only one value is told as one test.
            is_exact = test._replace(sign=-test.sign, cut=test.cut + test.sign) in setting.tests
            text = self._clause(point, test, other)
            found += [text.replace("at least", "exactly")] * (test.sign > 0) if is_exact else [text]
        return found

    def _clause(self, point: Point, test: Test, other: str) -> str:
        if test.subject < Subject.NUMBER:
            return f"{'it' if test.subject == Subject.ME else other} {self._predicate(test)}"
        assert isinstance(point, Question)
        name = spaced(point.numbers[test.subject - Subject.NUMBER])
        return f"the {name} is {self._bound(test, other)}"

    def _bound(self, test: Test, other: str) -> str:
        if not test.gauge:
            return _amount(test) if test.sign > 0 or test.cut > 1 else "0"
        gauge, by = self._staging.decisions.gauges[abs(test.gauge)], test.cut - (test.sign < 0)
        whose = f"{other}'s" if test.gauge > 0 else "its own"
        margin = f" {'plus' if by > 0 else 'less'} {abs(by)}" * bool(by)
        return (
            f"at {'least' if test.sign > 0 else 'most'} {whose} {spaced(bare(gauge.name))}{margin}"
        )

    def _predicate(self, test: Test) -> str:
        gauge, is_so = self._staging.decisions.gauges[test.gauge], test.sign > 0
        name, no = spaced(bare(gauge.name)), "" if is_so else "not "
        match gauge.reading:
            case Reading.STANDING:
                return f"is {no}standing"
            case Reading.STORED:
                return f"has {_amount(test)} {name}"
            case Reading.MISSING:
                return f"has lost {_amount(test)} {name}"
            case Reading.HOLDS:
                return f"{'has' if is_so else 'lacks'} {self._ruleset.title(gauge.name)}"
            case Reading.LATER:
                return f"is {no}yet to act in the round"
            case Reading.COUNT:
                shown = test.cut if is_so else test.cut - 1
                return f"has {_amount(test)} standing {name if shown == 1 else plural(name)}"
            case _:
                assert_never(gauge.reading)


def _amount(test: Test) -> str:
    if test.sign > 0:
        return f"at least {test.cut}"
    return f"at most {test.cut - 1}" if test.cut > 1 else "no"


def _option(option: int, point: Point) -> str:
    assert isinstance(point, Question)
    ends = ("lowest", "highest") if point.type is t.Type.NUMBER else ("first", "last")
    end = ("", "second ", "third ")[abs(option) - 1] + ends[option < 0]
    return f"the {end.removesuffix(' first')} {spaced(bare(point.name))}"
