"""Writes a policy as a tactics mod, which anyone can read, change and play with."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import assert_never

from houserule.dsl.analysis.decisions import Line, Question, Reading, is_first_creature
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Hook, Role
from houserule.dsl.text import limits
from houserule.dsl.text.wording import bare
from houserule.interpreter.search.auto_lines import Parts, all_of, as_the_actor, parts_of
from houserule.interpreter.search.staging import Group, Staging
from houserule.interpreter.state import policy
from houserule.interpreter.state.policy import BLANK, Aim, Setting, Settings, Subject, Test, When

_GROUP = "play_group"
# The subject of a line, with `never` if it has that, and the rest of it without whose line it is.
_Lines = tuple[tuple[str, Parts], ...]


def as_mod(staging: Staging, settings: Settings) -> str:
    return "\n".join(_Writer(staging, settings).text()) + "\n"


class _Writer:
    def __init__(self, staging: Staging, settings: Settings) -> None:
        self._staging, self._settings, self._decisions = staging, settings, staging.decisions
        # The names of the stats that rank the groups, by their formulas.
        self._orders: dict[str, str] = {}
        kinds = Counter(group.kind for group in staging.groups)
        self._shared = {kind for kind, count in kinds.items() if count > 1}

    def text(self) -> Iterator[str]:
        lines = [line for line, _ in self._for_each_group(self._action_lines)]
        for hook in dict.fromkeys(question.rule for question in self._decisions.questions):
            if isinstance(hook, Hook):
                lines += map(
                    as_the_actor if hook.role is Role.GAME else str, self._all_lines_on(hook)
                )
        yield f"# The best way to play that was found for: {self._staging.encounter}"
        yield f'mod good_play "Good play" for {self._staging.ruleset.label.name}'
        yield from self._numbering()
        for text, name in self._orders.items():
            yield from ("", "# Whom to go for: the lowest first.", f"stat {name}: {text}")
        yield from ("", 'tactics good_tactics "Good play":')
        yield from (f"  {line}" for line in (*lines, "auto usual"))

    # ------------------------------------------------------------ Who is who

    def _for_each_group(self, lines_of: Callable[[Group], _Lines]) -> Iterator[tuple[str, str]]:
        """Each line, and the test of whose it is. Groups that play alike share their lines."""
        alike: dict[_Lines, list[str]] = {}
        for side in range(len(self._staging.styles)):
            for group in self._staging.deciders(side):
                alike.setdefault(lines_of(group), []).append(self._am_in(group))
        for lines, tests in alike.items():
            guard = " or ".join(
                f"({each})" if " and " in each and tests[1:] else each for each in tests
            )
            for subject, parts in lines:
                yield parts._replace(condition=all_of(guard, parts.condition)).line(subject), guard

    def _am_in(self, group: Group) -> str:
        at_home = "my side is my home" * self._decisions.changes_sides
        if group.creatures:
            return all_of(self._is("my", group), at_home)
        own = " or ".join(self._is("it", g) for g in self._staging.groups if g.side == group.side)
        is_here = f"(any friend where {all_of('it.side is it.home', own)})"
        if group.number == policy.block_of_newcomers(group.side):
            return all_of("I am newcomer", at_home, is_here)
        return all_of("my side is not my home", is_here)

    def _is(self, who: str, group: Group) -> str:
        """`who` is `my`, `it`, `target` or `actor`."""
        whose = "my " if who == "my" else f"{who}."
        if group.kind in self._shared:
            return f"{whose}{_GROUP} is {group.number}"
        is_old = "I am not newcomer" if who == "my" else f"{who} is not newcomer"
        could_be_new = not self._decisions.summoned.isdisjoint((group.kind, ""))
        return all_of(f"{whose}kind is {group.kind}", is_old * could_be_new)

    def _numbering(self) -> Iterator[str]:
        """Those of one kind can only be told apart by their places in the line-up."""
        groups = (group for group in self._staging.groups if group.kind in self._shared)
        places = {place: group for group in groups for place in group.creatures}
        if places:
            yield from ("", "# Tells apart those of one kind, in the order of that line-up.")
            yield from (f"counter {_GROUP}: 0, quiet", "", "rule play_groups:")
            yield "  before fight, first:"
        for group, run in groupby(places[place] for place in sorted(places)):
            unnumbered = f"creatures where it.kind is {group.kind} and it.{_GROUP} is 0"
            yield f"    for one in first {len([*run])} {unnumbered}:"
            yield f"      set one.{_GROUP} to {group.number}"

    def _order(self, ranks: tuple[int, ...]) -> str:
        ranks = tuple(rank % policy.BARRED for rank in ranks)
        text = str(ranks[0])
        for group in sorted(self._staging.groups, key=lambda each: -ranks[each.number]):
            text = f"(if {self._is('my', group)} then {ranks[group.number]} else {text})"
        return self._orders.setdefault(text, f"play_order_{len(self._orders) + 1}")

    # ------------------------------------------------------------ Tests and keys

    def _gauge(self, number: int, who: str) -> str:
        gauge, whose = self._decisions.gauges[number], "my " if who == "my" else f"{who}."
        name = bare(gauge.name)
        match gauge.reading:
            case Reading.STANDING:
                return "I am standing" if who == "my" else f"{who} is standing"
            case Reading.STORED:
                return f"{whose}{name}"
            case Reading.MISSING:
                return f"{whose}{name}.max - {whose}{name}"
            case Reading.HOLDS:
                return f"I have {name}" if who == "my" else f"{who} has {name}"
            case Reading.LATER:
                return f"{whose}place > my place"
            case Reading.COUNT:
                return f"count(every standing {name})"
            case _:
                assert_never(gauge.reading)

    def _test(self, test: Test, other: str, numbers: tuple[str, ...] = ()) -> str:
        if test.subject >= Subject.NUMBER:
            less = self._gauge(abs(test.gauge), other if test.gauge > 0 else "my")
            text = numbers[test.subject - Subject.NUMBER] + f" - {less}" * bool(test.gauge)
        else:
            text = self._gauge(test.gauge, "my" if test.subject == Subject.ME else other)
            if self._decisions.gauges[test.gauge].is_yes_or_no:
                return text if test.sign > 0 else f"not ({text})"
        return f"{text} {'>=' if test.sign > 0 else '<'} {test.cut}"

    def _not_barred(self, setting: Setting, other: str) -> list[str]:
        barred = {number for number, rank in enumerate(setting.ranks) if rank >= policy.BARRED}
        tests = [f"not ({self._is(other, g)})" for g in self._staging.groups if g.number in barred]
        return tests + [f"{other} is not newcomer"] * (0 in barred)

    def _when(self, question: Question, setting: Setting) -> str:
        tests = (self._test(each, question.other, question.numbers) for each in setting.tests)
        return all_of(*self._not_barred(setting, question.other), *tests)

    def _key(self, test: Test) -> str:
        if test.sign and (test.cut or self._decisions.gauges[test.gauge].is_yes_or_no):
            return (
                f"most (if {self._test(test._replace(cut=max(1, test.cut)), 'it')} then 1 else 0)"
            )
        return f"{'most' if test.sign > 0 else 'least'} {self._gauge(test.gauge, 'it')}" * bool(
            test.sign
        )

    def _ranking(self, setting: Setting, own: str = "") -> str:
        if setting.aim != Aim.RANKED:
            return own
        keys = self._key(setting.lead), f"least it.{self._order(setting.ranks)}"
        return " then ".join(filter(None, (*keys, self._key(setting.tie), own)))

    # ------------------------------------------------------------ Lines

    def _setting(self, group: Group, point: int | None) -> Setting:
        return BLANK if point is None else self._settings.get((group.number, point), BLANK)

    def _action_lines(self, group: Group) -> _Lines:
        """Lines that change nothing are left to the usual tactics, unless they come early."""
        lines = self._decisions.lines
        own = {
            at: self._setting(group, at) for at in self._staging.points_of(group) if at < len(lines)
        }
        narrowed = {
            bare(lines[at].event.key): Parts()
            for at, each in own.items()
            if each.when == When.NEVER or each.tests or self._not_barred(each, "it")
        }
        found: list[tuple[str, Parts]] = []
        needed = 0
        for at in sorted(own, key=lambda at: at - own[at].priority):
            line, setting, name = lines[at], own[at], bare(lines[at].event.key)
            is_off = setting.when == When.NEVER or (line.is_spare and setting.when != When.ALWAYS)
            ways = [] if is_off else self._ways(group, line.event, self._parts(line, setting))
            is_changed = ways != [self._parts(line, BLANK)] or setting.priority or line.is_spare
            if ways and (is_changed or name in narrowed):
                needed = len(found) + len(ways)
            elif not line.is_main:
                continue
            found += ((name, way) for way in ways)
        return *found[:needed], *((f"{name} never", parts) for name, parts in narrowed.items())

    def _parts(self, line: Line, setting: Setting) -> Parts:
        auto, parts = line.auto, parts_of(self._staging.ruleset, line.auto)
        is_picked = line.event.target and (not auto.target or is_first_creature(auto.target))
        other = "it" if is_picked else "target"
        mine = [self._test(each, other) for each in setting.tests if each.subject == Subject.ME]
        theirs = [self._test(each, other) for each in setting.tests if each.subject != Subject.ME]
        theirs += self._not_barred(setting, other)
        holder = f"I have {bare(auto.holder)}" * (auto.holder not in ("", line.event.owner))
        parts = parts._replace(
            condition=all_of(holder, parts.condition * (setting.when != When.ALWAYS), *mine)
        )
        if not is_picked:
            return parts._replace(condition=all_of(parts.condition, *theirs))
        ranking = self._ranking(setting, parts.ranking)
        return parts._replace(where=all_of(parts.where, *theirs), ranking=ranking)

    def _ways(self, group: Group, rule: Hook | Event, parts: Parts) -> list[Parts]:
        """The line with the numbers that it is to choose, and without, if they have an `if`."""
        for field in rule.choices if isinstance(rule, Hook) else rule.fields:
            number = self._decisions.number((rule, field.name))
            setting = self._setting(group, number)
            if number is None or not (wish := self._wish(field.options, setting)):
                continue
            question = self._decisions.points[number]
            assert isinstance(question, Question)
            others = (
                each for each in parts.details.split(", ") if each.split(" ")[0] != field.name
            )
            details = ", ".join((*filter(None, others), f"{field.name} = {wish}"))
            if when := self._when(question, setting):
                return [
                    parts._replace(condition=all_of(parts.condition, when), details=details),
                    parts,
                ]
            parts = parts._replace(details=details)
        return [parts]

    def _wish(self, options: object, setting: Setting) -> str:
        """A number that is out of range is taken as the nearest that is in it."""
        if not (isinstance(options, tuple) and setting.option):
            return ""
        end, steps = options[setting.option < 0], setting.option + (1 if setting.option < 0 else -1)
        return str(
            end.value + steps if isinstance(end, t.Const) else limits.DURATION * -setting.option
        )

    def _can_be_named(self, hook: Hook) -> bool:
        """A line names a trait, and is about its action or else about all its rules that ask."""
        ruleset = self._staging.ruleset
        hooks = (each for each in ruleset.rules_of[hook.owner] if isinstance(each, Hook))
        asking = {each.span for each in hooks if each.optional or each.choices}
        return len(asking) == 1 and hook.owner not in ruleset.events

    def _all_lines_on(self, hook: Hook) -> Iterator[str]:
        """Lines in a list replace a rule's own, so those are written again for the rest."""
        name, number = bare(hook.owner), self._decisions.number((hook, hook.owner))
        usual = [
            parts_of(self._staging.ruleset, auto) for auto in hook.autos if not auto.never
        ] or [Parts()]

        def lines_of(group: Group) -> _Lines:
            setting, ways = self._setting(group, number), usual
            if setting.when != When.AS_TACTICS:
                ways = [usual[0]._replace(condition="")] * (setting.when == When.ALWAYS)
            if number is not None and isinstance(asked := self._decisions.points[number], Question):
                ways = [
                    w._replace(condition=all_of(w.condition, self._when(asked, setting)))
                    for w in ways
                ]
            ways = [each for way in ways for each in self._ways(group, hook, way)]
            return () if ways == usual else (*((name, w) for w in ways), (f"{name} never", Parts()))

        lines = dict(self._for_each_group(lines_of))
        others = all_of(*(f"not ({guard})" for guard in dict.fromkeys(lines.values())))
        if lines and not self._can_be_named(hook):
            yield f"# Left out: when to use `{name}`, since a line here cannot name that one rule."
            return
        yield from lines
        for way in usual if lines else ():
            yield way._replace(condition=all_of(others, way.condition)).line(name)
