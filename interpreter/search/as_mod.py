"""Writes a policy as a tactics mod, which anyone can read, change and play with."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, assert_never

from houserule.dsl.analysis.decisions import Line, Question, Reading, is_first_creature
from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Auto, Hook
from houserule.dsl.syntax.lexer import words_in
from houserule.dsl.text import limits
from houserule.dsl.text.wording import bare
from houserule.interpreter.search.moves import Moves
from houserule.interpreter.search.staging import Group, Staging
from houserule.interpreter.state import policy
from houserule.interpreter.state.policy import Aim, Setting, Settings, Subject, Test, When

_BLANK = Setting()
_GROUP = "play_group"


class _Parts(NamedTuple):
    """Of an `auto` line, as text."""

    on: str = ""
    where: str = ""
    ranking: str = ""
    condition: str = ""
    details: str = ""


def _parts_of(auto: Auto) -> _Parts:
    if not auto.key:
        return _Parts(details=", ".join(auto.tags))
    span, fields = auto.span, {"on": "on", "where": "where", "with": "ranking", ",": "details"}
    fields |= {"if": "condition", "unless": "condition"}
    found: dict[str, str] = {}
    depth, field = 0, ""
    for word in words_in(span.source, span.start, span.end):
        text = span.source.text[word.start : word.end]
        starts = fields.get(word.text, "") if word.sort != "STRING" and not depth else ""
        depth += (text == "(") - (text == ")")
        if starts and (not field or _Parts._fields.index(starts) > _Parts._fields.index(field)):
            field, found[starts] = starts, "not (" * (word.text == "unless")
        elif field and word.sort != "comment":
            found[field] += " " * span.source.text[word.start - 1].isspace() + text
    if found.get("condition", "").startswith("not ( "):
        found["condition"] = f"not ({found['condition'][6:]})"
    return _Parts(**{name: text.strip() for name, text in found.items()})


def _all(*tests: str) -> str:
    return " and ".join(f"({each})" if " or " in each else each for each in tests if each)


def _auto(name: str, parts: _Parts) -> str:
    leads = (" on ", " where ", " with ", " if ", ", ")
    return f"auto {name}" + "".join(
        lead + text for lead, text in zip(leads, parts, strict=True) if text
    )


def as_mod(staging: Staging, settings: Settings) -> str:
    return "\n".join(_Writer(staging, settings).text()) + "\n"


class _Writer:
    def __init__(self, staging: Staging, settings: Settings) -> None:
        self._staging, self._ruleset, self._settings = staging, staging.ruleset, settings
        self._decisions = staging.decisions
        self._moves = {side: Moves(staging, side) for side in range(len(staging.styles))}
        self._has_strays = self._moves[0].has_newcomers or self._moves[0].has_turncoats
        # The stats that rank the groups, and the states that say who is on a side, by their text.
        self._orders: dict[str, str] = {}
        self._states: dict[str, str] = {}
        kinds = Counter(group.member.kind for group in staging.groups)
        self._shared = {kind for kind, count in kinds.items() if count > 1}

    def text(self) -> Iterator[str]:
        lines = [*self._action_lines(), *self._rule_lines(), "auto usual"]
        yield f"# The best way to play that was found for: {self._staging.encounter}"
        yield 'mod good_play "Good play"'
        yield from self._numbering()
        for text, name in self._orders.items():
            yield from ("", "# Whom to go for: the lowest first.", f"stat {name}: {text}")
        for text, name in self._states.items():
            yield from ("", "# Has joined that side during the fight.", f"state {name} if {text}")
        yield from ("", 'tactics good_tactics "Good play":', *(f"  {line}" for line in lines))

    # ------------------------------------------------------------ Who is who

    def _numbering(self) -> Iterator[str]:
        """Those of one kind can only be told apart by their places in the line-up."""
        if not self._shared:
            return
        yield from ("", "# Tells apart those of one kind, in the order of that line-up.")
        yield from (
            f"counter {_GROUP}: 0, quiet",
            "",
            "rule play_groups:",
            "  before fight, first:",
        )
        places = sorted(
            (p, g)
            for g in self._staging.groups
            if g.member.kind in self._shared
            for p in g.creatures
        )
        for group, run in groupby(group for _, group in places):
            unnumbered = f"creatures where it.kind is {group.member.kind} and it.{_GROUP} is 0"
            yield f"    for one in first {len([*run])} {unnumbered}:"
            yield f"      set one.{_GROUP} to {group.number}"

    def _is(self, who: str, group: Group) -> str:
        """`who` is `my`, `it`, `target` or `actor`."""
        whose, kind = "my " if who == "my" else f"{who}.", group.member.kind
        if kind in self._shared:
            return f"{whose}{_GROUP} is {group.number}"
        is_new = "I am not newcomer" if who == "my" else f"{who} is not newcomer"
        return _all(f"{whose}kind is {kind}", is_new * self._moves[0].has_newcomers)

    def _guards(self) -> Iterator[tuple[int, str, list[int]]]:
        """Each block that has settings, the test for it, and the points that it can come to."""
        blocks = {block for block, _ in self._settings}
        for group in (each for each in self._staging.groups if each.number in blocks):
            guard = _all(self._is("my", group), "my side is my home" * self._moves[0].has_turncoats)
            yield group.number, guard, [at for _, at in self._moves[group.side].keys_of(group)]
        for side, moves in self._moves.items():
            if self._has_strays and policy.block_of_strays(side) in blocks and moves.groups:
                own = " or ".join(f"({self._is('it', group)})" for group in moves.groups)
                text = (
                    f"(it is newcomer or it.side is not it.home) and any friend of it where {own}"
                )
                name = self._states.setdefault(text, f"joined_side_{side + 1}")
                yield (
                    policy.block_of_strays(side),
                    f"I am {name}",
                    [*range(len(self._decisions.points))],
                )

    def _order(self, ranks: tuple[int, ...]) -> str:
        text = str(ranks[0] % policy.BARRED)
        for group in sorted(self._staging.groups, key=lambda g: -(ranks[g.number] % policy.BARRED)):
            rank = ranks[group.number] % policy.BARRED
            text = f"(if {self._is('my', group)} then {rank} else {text})"
        return self._orders.setdefault(text, f"priority_{len(self._orders) + 1}")

    # ------------------------------------------------------------ Tests and keys

    def _gauge(self, number: int, who: str) -> str:
        gauge, whose = self._decisions.gauges[number], "my " if who == "my" else f"{who}."
        name, subject = bare(gauge.name), "I" if who == "my" else who
        match gauge.reading:
            case Reading.STANDING:
                return "I am standing" if who == "my" else f"{who} is standing"
            case Reading.STORED:
                return f"{whose}{name}"
            case Reading.MISSING:
                return f"{whose}{name}.max - {whose}{name}"
            case Reading.HOLDS:
                return f"{subject} {'have' if who == 'my' else 'has'} {name}"
            case Reading.LATER:
                return f"{whose}place > my place"
            case Reading.ENEMIES:
                return "count(every standing enemy)"
            case _:
                assert_never(gauge.reading)

    def _test(self, test: Test, other: str, numbers: tuple[str, ...] = ()) -> str:
        if test.subject >= Subject.NUMBER:
            text = numbers[test.subject - Subject.NUMBER]
        else:
            text = self._gauge(test.gauge, "my" if test.subject == Subject.ME else other)
            if self._decisions.gauges[test.gauge].is_yes_or_no:
                return text if test.sign > 0 else f"not ({text})"
        return f"{text} {'>=' if test.sign > 0 else '<'} {test.cut}"

    def _not_barred(self, setting: Setting, other: str) -> Iterator[str]:
        barred = {number for number, rank in enumerate(setting.ranks) if rank >= policy.BARRED}
        yield from (
            f"not ({self._is(other, g)})" for g in self._staging.groups if g.number in barred
        )
        yield f"{other} is not newcomer" * (0 in barred)

    def _keys(self, setting: Setting) -> Iterator[str]:
        def key(test: Test) -> str:
            if test.cut or self._decisions.gauges[test.gauge].is_yes_or_no:
                holds = self._test(test._replace(cut=max(1, test.cut)), "it")
                return f"most (if {holds} then 1 else 0)"
            return f"{'most' if test.sign > 0 else 'least'} {self._gauge(test.gauge, 'it')}"

        if setting.aim == Aim.RANKED:
            yield from map(key, [setting.lead] * bool(setting.lead.sign))
            yield f"least it.{self._order(setting.ranks)}"
            yield from map(key, [setting.tie] * bool(setting.tie.sign))

    # ------------------------------------------------------------ Lines

    def _action_lines(self) -> Iterator[str]:
        lines = self._decisions.lines
        for block, guard, points in self._guards():
            own = {at: self._settings.get((block, at), _BLANK) for at in points if at < len(lines)}
            narrowed = []
            for at in sorted(own, key=lambda at: at - own[at].priority):
                line, setting = lines[at], own[at]
                if setting.when == When.ALWAYS or not (line.is_spare or setting.when == When.NEVER):
                    yield from self._line(block, guard, line, setting)
                if (
                    setting.when == When.NEVER
                    or setting.tests
                    or any(self._not_barred(setting, "it"))
                ):
                    narrowed.append(bare(line.event.key))
            yield from (f"auto {name} never if {guard}" for name in dict.fromkeys(narrowed))

    def _line(self, block: int, guard: str, line: Line, setting: Setting) -> Iterator[str]:
        auto, parts = line.auto, _parts_of(line.auto)
        is_filtered = not auto.target or is_first_creature(auto.target)
        other = "it" if is_filtered else "target"
        tests: dict[bool, list[str]] = {True: [], False: [*self._not_barred(setting, other)]}
        for each in setting.tests:
            tests[each.subject == Subject.ME].append(self._test(each, other))
        holder = f"I have {bare(auto.holder)}" * (auto.holder not in ("", line.event.owner))
        own = parts.condition * (setting.when != When.ALWAYS)
        keys = (*self._keys(setting), parts.ranking) if line.event.target and is_filtered else ()
        parts = parts._replace(
            where=_all(parts.where, *tests[False] * is_filtered),
            ranking=" then ".join(filter(None, keys)) or parts.ranking,
            condition=_all(guard, holder, own, *tests[True], *tests[False] * (not is_filtered)),
        )
        for wish, test in self._wishes(block, line.event):
            details = ", ".join(
                filter(None, (parts.details * (wish.split()[0] not in parts.details), wish))
            )
            yield _auto(
                bare(line.event.key),
                parts._replace(details=details, condition=_all(parts.condition, test)),
            )
            if not test:
                return
        yield _auto(bare(line.event.key), parts)

    def _wishes(self, block: int, rule: object) -> Iterator[tuple[str, str]]:
        """The number that is to be chosen in its head, and when."""
        for at, point in enumerate(self._decisions.points):
            setting = self._settings.get((block, at), _BLANK)
            if isinstance(point, Question) and point.rule is rule and setting.option:
                fields = point.rule.choices if isinstance(point.rule, Hook) else point.rule.fields
                ends = next((field.options for field in fields if field.name == point.name), None)
                if isinstance(ends, tuple):
                    # What is out of range is taken as the nearest that is in it.
                    end, far = ends[setting.option < 0], limits.DURATION * -setting.option
                    steps = setting.option - 1 if setting.option > 0 else setting.option + 1
                    wish = end.value + steps if isinstance(end, t.Const) else far
                    yield f"{point.name} = {wish}", self._when(point, setting)

    def _when(self, question: Question, setting: Setting) -> str:
        tests = (self._test(each, question.other, question.numbers) for each in setting.tests)
        return _all(*self._not_barred(setting, question.other), *tests)

    def _rule_lines(self) -> Iterator[str]:
        guards = list(self._guards())
        hooks = dict.fromkeys(q.rule for q in self._decisions.questions if isinstance(q.rule, Hook))
        for hook in hooks:
            name, lines, changed = bare(hook.owner), list[str](), list[str]()
            number = self._decisions.number((hook, hook.owner))
            usual = [_parts_of(auto) for auto in hook.autos if not auto.never] or [_Parts()]
            for block, guard, _ in guards:
                setting = self._settings.get((block, -1 if number is None else number), _BLANK)
                wishes = list(self._wishes(block, hook))
                if setting == _BLANK and not wishes:
                    continue
                changed.append(guard)
                question = self._decisions.points[number] if number is not None else None
                when = self._when(question, setting) if isinstance(question, Question) else ""
                ways = {When.NEVER: [], When.ALWAYS: [usual[0]._replace(condition="")]}.get(
                    When(setting.when), usual
                )
                for way in ways:
                    for wish, test in (*wishes, (way.details, "")):
                        lines.append(
                            _auto(
                                name,
                                _Parts(
                                    condition=_all(guard, way.condition, when, test), details=wish
                                ),
                            )
                        )
                lines.append(f"auto {name} never if {guard}")
            if changed:
                others = " and ".join(f"not ({guard})" for guard in changed)
                yield from dict.fromkeys(lines)
                yield from (
                    _auto(name, way._replace(condition=_all(others, way.condition)))
                    for way in usual
                )
