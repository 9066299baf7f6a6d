"""Turns the choices of generated code into questions, and plays an attended creature's turn."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from attrs import frozen

from houserule.dsl.model.declarations import Event, Hook, Rule
from houserule.dsl.model.terms import Type
from houserule.dsl.text.wording import spaced
from houserule.interpreter import state
from houserule.interpreter.compiler import actions, creatures, events, guards, tactics, turns
from houserule.interpreter.compiler.unit import Frame, Marks
from houserule.interpreter.narration.roster import key_of
from houserule.interpreter.narration.story import Story
from houserule.interpreter.runtime.ports import Chooser, Option, Question, Reconsider
from houserule.interpreter.runtime.primitives import Row
from houserule.interpreter.runtime.program import Program

PASS = "pass"
_NO_PLAN = (0, 0, 0, 0)
Tags = tuple[str, ...]


@frozen(eq=False)
class Offer:
    """What a creature may do now, by action, and what the tactics would have it do."""

    actor: Row
    ways: dict[str, list[tuple[Row, Tags]]]
    # Whether the turn has an action left, and not only free ones.
    has_main: bool
    plan: str
    aim: Row
    mask: int


class Asking:
    def __init__(self, program: Program, story: Story) -> None:
        self.chooser: Chooser | None = None
        # Whether the chooser also hears of choices that have only one option.
        self.asks_all = False
        # Set for as long as the questions are about which action to take, on whom and how.
        self.offer: Offer | None = None
        # The action whose target and tags are being asked for.
        self.choosing = ""
        # The rule or event whose own choice was the last to be asked for.
        self.asker: Rule | None = None
        self.story = story
        self._program, self._roster = program, story.roster

    # ------------------------------------------------------------ Optional rules and fields

    def ask(
        self, about: tuple[Rule, str, Type], who: Row, options: Sequence[Any] | None, auto: Any
    ) -> Any:
        if self.chooser is None or (options is not None and len(options) < 2 - self.asks_all):
            return auto
        rule, name, type = about
        symbols, title = self._program.symbols, self.story.title(rule)
        self.asker, prompt = rule, _prompt(rule, title, name, type)
        if so_far := self.story.so_far():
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
        if len(by_key) == 1 and (not self.asks_all or values[0] is self._program.nobody):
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
            self._write_plan(actor, _NO_PLAN)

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
        while True:
            self._write_plan(actor, _NO_PLAN)
            self.offer = self._offer(actor, main, taken)
            try:
                return self._take_up(self.offer) if self.offer else None
            except Reconsider:
                continue
            finally:
                self.offer = None

    def _offer(self, actor: Row, main: bool, taken: set[str] | None) -> Offer | None:
        program = self._program
        if not program["standing"](actor) or isinstance(program["rivals"](), int):
            return None
        offered = (
            e for e in program.unit.cast.actions() if e.in_fights and (main or "free" in e.flags)
        )
        legal = {e.key: ways for e in offered if (ways := list(self.ways(e, actor)))}
        if not legal:
            return None
        if taken is not None:
            self._suggest(actor, free=True)
        if main and program.symbols.name(self._plan(actor)[0]) in ("", *(taken or ())):
            self._write_plan(actor, _NO_PLAN)
            self._suggest(actor, free=False)
        plan, aim, _, mask = self._plan(actor)
        self._write_plan(actor, _NO_PLAN)
        name = program.symbols.name(plan)
        is_open = name in legal and name not in (taken or ())
        return Offer(actor, legal, main, name if is_open else PASS, program.rows[aim], mask)

    def _take_up(self, offer: Offer) -> Event | None:
        program, actor, number = self._program, offer.actor, self._program.symbols.number
        options = [number(name) for name in (*offer.ways, PASS)]
        name = program.symbols.name(
            self.pick("action", "Action", actor, Type.ACTION, options, number(offer.plan))
        )
        if name not in offer.ways:
            return None
        self.choosing = name
        event, ways = program.ruleset.events[name], offer.ways[name]
        targets = [target for target, _ in ways]
        prompt = f"{event.label.title}: target"
        target = self.pick("target", prompt, actor, Type.CREATURE, targets, offer.aim)
        tags = self.pick_tags(event, actor, [t for each, t in ways if each is target], offer.mask)
        mask = program.unit.mask(Marks(frozenset(f"tag {tag}" for tag in tags))).const or 0
        self._write_plan(actor, (number(name), target[0], actor[program.place(state.SIDE)], mask))
        return event

    def pick_tags(self, event: Event, actor: Row, ways: list[Tags], mask: int = 0) -> Tags:
        if ways == [()]:
            return ()
        number = self._program.symbols.number
        names = {number(" ".join(tags)): tags for tags in ways}
        usual = number(" ".join(self.usual_tags(ways, mask)))
        prompt = f"{event.label.title}: how"
        return names[self.pick(event.key, prompt, actor, Type.TEXT, list(names), usual)]

    def usual_tags(self, ways: list[Tags], mask: int) -> Tags:
        """The way that the tactics declared, if it is among these."""
        bits = self._program.unit.bits
        return next((tags for tags in ways if all(mask & bits[f"tag {t}"] for t in tags)), ways[0])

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


def _prompt(rule: Rule, title: str, name: str, type: Type) -> str:
    if type is Type.YES_NO:
        return f"Use {title}?"
    if name == rule.key:
        return title
    fields = rule.choices if isinstance(rule, Hook) else getattr(rule, "fields", ())
    # The name of a field tells a player nothing where it is the only trait to choose.
    is_sole = type is Type.TRAIT and sum(bool(field.options) for field in fields) == 1
    return f"{title}: {'which one' if is_sole else spaced(name)}"
