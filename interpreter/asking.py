"""Turns the choices of generated code into questions, and plays an attended creature's turn."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from houserule.dsl.model import Event, Rule
from houserule.dsl.terms import Type
from houserule.dsl.wording import spaced
from houserule.interpreter import state
from houserule.interpreter.compiler import actions, creatures, events, guards, tactics, turns
from houserule.interpreter.compiler.unit import Frame, Marks
from houserule.interpreter.doors import Chooser, Option, Question
from houserule.interpreter.program import Program
from houserule.interpreter.roster import key_of
from houserule.interpreter.runtime import Row
from houserule.interpreter.story import Story

PASS = "pass"
Tags = tuple[str, ...]


class Asking:
    def __init__(self, program: Program, story: Story) -> None:
        self.chooser: Chooser | None = None
        self._program, self._story, self._roster = program, story, story.roster

    # ------------------------------------------------------------ Optional rules and fields

    def ask(
        self, about: tuple[Rule, str, Type], who: Row, options: Sequence[Any] | None, auto: Any
    ) -> Any:
        if self.chooser is None or (options is not None and len(options) < 2):
            return auto
        rule, name, type = about
        symbols, title = self._program.symbols, self._story.title(rule)
        prompt = (
            f"Use {title}?"
            if type is Type.YES_NO
            else title
            if name == rule.key
            else f"{title}: {spaced(name)}"
        )
        if so_far := self._story.so_far():
            prompt = f"Rolled {so_far}. {prompt}"
        if options is None:
            return symbols.number(
                self.chooser.answer(Question(name, prompt, who[0], symbols.name(auto)))
            )
        if isinstance(options, range):
            return int(
                self.chooser.answer(Question(name, prompt, who[0], str(auto), numbers=options))
            )
        return self.pick(name, prompt, who, type, options, auto)

    def pick(
        self, name: str, prompt: str, who: Row, type: Type, values: Sequence[Any], auto: Any
    ) -> Any:
        assert self.chooser is not None
        by_key = {self._key(type, value): value for value in values}
        if len(by_key) == 1:
            return values[0]
        options = tuple(
            Option(key, self._roster.show(type, value)) for key, value in by_key.items()
        )
        default = self._key(type, auto) if self._key(type, auto) in by_key else options[0].key
        return by_key[self.chooser.answer(Question(name, prompt, who[0], default, options))]

    def _key(self, type: Type, value: Any) -> str:
        if type in (Type.CREATURE, Type.YES_NO, Type.NUMBER):
            return key_of(self._roster.show(type, value))
        return self._program.symbols.name(value)

    # ------------------------------------------------------------ What is legal

    def refusal(self, event: Event, tags: Tags, actor: Row, target: Row) -> tuple[Any, ...] | None:
        """Why an action cannot be taken so, for `Story.reason`; or None if it can."""

        def write(frame: Frame) -> None:
            who, whom = frame.out.parameter(), frame.out.parameter()
            who = actions.actor_of(event, who)
            inner = actions.asking(events.with_tags(frame, event, tags), event, who, whom)
            needs = [*actions.timely(event), *actions.all_requirements(inner, event)]
            frame.out.line(f"return {guards.first_failure(inner, needs)}")

        failure: tuple[Any, ...] | None = self._program.function(
            ("refusal", event.key, tags), write
        )(actor, target)
        return failure

    def ways(self, event: Event, actor: Row) -> Iterator[tuple[Row, Tags]]:
        """Each target and set of tags with which an action can be taken now."""
        for target in self._program.line if event.target else [self._program.nobody]:
            for tags in product(*event.tag_choices):
                if self.refusal(event, tags, actor, target) is None:
                    yield target, tags

    # ------------------------------------------------------------ Turns

    def attends(self, actor: Row) -> bool:
        return self.chooser is not None and self.chooser.plays(actor[0])

    def declare(self, actor: Row) -> None:
        """Take any free actions at once, and leave the turn's own action declared."""
        taken: set[str] = set()
        while event := self._choose(actor, self._actions(actor) > 0, taken):
            if "free" not in event.flags:
                return
            taken.add(event.key)
            self._resolve(actor)
            self._write_plan(actor, (0, 0, 0, 0))

    def follow_up(self, actor: Row) -> None:
        """Offer what is left of a turn, once its declared action has been resolved."""
        declared = self._plan(actor)
        left = self._actions(actor) - 1
        while declared[0] and not isinstance(self._program["rivals"](), int):
            event = self._choose(actor, left > 0, None)
            if event is None:
                self._write_plan(actor, declared)
                return
            left -= "free" not in event.flags
            self._resolve(actor)

    def _choose(self, actor: Row, main: bool, taken: set[str] | None) -> Event | None:
        program = self._program
        if not program["standing"](actor):
            return None
        offered = (
            e for e in program.unit.cast.actions() if e.in_fights and (main or "free" in e.flags)
        )
        legal = {e.key: ways for e in offered if (ways := list(self.ways(e, actor)))}
        self._write_plan(actor, (0, 0, 0, 0))
        if not legal:
            return None
        if taken is not None:
            self._suggest(actor, free=True)
        if main and program.symbols.name(self._plan(actor)[0]) in ("", *(taken or ())):
            self._suggest(actor, free=False)
        plan, aim, _, mask = self._plan(actor)
        self._write_plan(actor, (0, 0, 0, 0))
        options = [*map(program.symbols.number, legal), program.symbols.number(PASS)]
        name = program.symbols.name(
            self.pick("action", "Action", actor, Type.ACTION, options, plan or options[-1])
        )
        if name not in legal:
            return None
        event = program.ruleset.events[name]
        targets = [target for target, _ in legal[name]]
        target = self.pick(
            "target",
            f"{event.label.title}: target",
            actor,
            Type.CREATURE,
            targets,
            program.rows[aim],
        )
        tags = self._pick_tags(
            event, actor, [tags for each, tags in legal[name] if each is target], mask
        )
        mask = program.unit.mask(Marks(frozenset(f"tag {tag}" for tag in tags))).const or 0
        self._write_plan(
            actor, (program.symbols.number(name), target[0], actor[program.place(state.SIDE)], mask)
        )
        return event

    def _pick_tags(self, event: Event, actor: Row, ways: list[Tags], mask: int) -> Tags:
        bits, number = self._program.unit.bits, self._program.symbols.number
        names = {number(" ".join(tags)): tags for tags in ways}
        auto = next(
            (n for n, tags in names.items() if all(mask & bits[f"tag {t}"] for t in tags)), 0
        )
        return names[
            self.pick(event.key, f"{event.label.title}: how", actor, Type.TEXT, list(names), auto)
        ]

    def _suggest(self, actor: Row, free: bool) -> None:
        def write(frame: Frame) -> None:
            turns.declare(frame, frame.out.parameter(somebody=True), tactics.lines(frame, free), {})

        self._program.function(("suggest", free), write)(actor)

    def _actions(self, actor: Row) -> int:
        def write(frame: Frame) -> None:
            frame.out.line(
                f"return {creatures.read(frame, 'actions', frame.out.parameter(somebody=True))}"
            )

        count: int = self._program.function("actions", write)(actor)
        return count

    def _resolve(self, actor: Row) -> None:
        self._program.function("resolve", turns.resolve_any)(actor)

    def _plan(self, actor: Row) -> tuple[int, ...]:
        return tuple(actor[self._program.place(column)] for column in state.TURN_COLUMNS[:4])

    def _write_plan(self, actor: Row, plan: tuple[int, ...]) -> None:
        for column, cell in zip(state.TURN_COLUMNS, plan, strict=False):
            actor[self._program.place(column)] = cell
