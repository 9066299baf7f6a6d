"""Turns the choices of generated code into questions, and plays an attended creature's turn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

from attrs import frozen

from houserule.dsl.model.declarations import Event, Hook, Rule
from houserule.dsl.model.terms import ELEMENT_OF, TARGETS, Type
from houserule.dsl.text.wording import bare, spaced
from houserule.interpreter import state
from houserule.interpreter.lowering import entries
from houserule.interpreter.narration.story import Story
from houserule.interpreter.runtime.names import key_of
from houserule.interpreter.runtime.ports import Chooser, Option, Question, Reconsider
from houserule.interpreter.runtime.program import Program, Row
from houserule.interpreter.runtime.setup import read_store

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

    @property
    def names(self) -> dict[str, str]:
        """What each action is offered as, by its key."""
        return _plain_names([*self.ways, PASS])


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
        # Hears of each action that a person has chosen, with its actor and its target.
        self.on_declared: Callable[[Row, Event, Row], None] = lambda *_: None
        self.story = story
        self._program, self._roster = program, story.roster

    # ------------------------------------------------------------ Optional rules and fields

    def value(self, about: tuple[Rule, str, Type], auto: Any, who: Row, *among: Any) -> Any:
        """`among` is the ends of a range, or a list of options, or for a text nothing."""
        options = range(among[0], among[1] + 1) if among[1:] else among[0] if among else None
        (rule, name, type), is_one_of_several = about, False
        if options is not None and type in ELEMENT_OF:
            # One of several is asked for at a time, and none ends the list.
            is_one_of_several = True
            type = ELEMENT_OF[type]
            options = [*options, self._program.nobody if type is Type.CREATURE else 0]
        if self.chooser is None or (options is not None and len(options) < 2 - self.asks_all):
            return auto
        symbols, title = self._program.symbols, self.story.title(rule)
        self.asker, prompt = rule, _prompt(rule, title, name, type)
        if is_one_of_several:
            prompt = f"{title}: {spaced(name)}, one at a time"
            prompt = f"{title}: another target" if is_further_target(rule, name) else prompt
        name = bare(name)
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
        keys = [self._key(type, value) for value in values]
        shown = {key: key for key in keys}
        if type in (Type.ACTION, Type.TRAIT):
            shown |= _plain_names([key for key in keys if type is Type.ACTION or "(" not in key])
        by_key = {shown[key]: value for key, value in zip(keys, values, strict=True)}
        if len(by_key) == 1 and (not self.asks_all or values[0] is self._program.nobody):
            return values[0]
        options = tuple(
            Option(key, self._roster.show(type, value)) for key, value in by_key.items()
        )
        default = shown.get(self._key(type, auto), options[0].key)
        return by_key[self.chooser.answer(Question(name, prompt, who[0], default, options))]

    def _key(self, type: Type, value: Any) -> str:
        if type in (Type.CREATURE, Type.YES_NO, Type.NUMBER):
            return key_of(self._roster.show(type, value))
        return self._program.symbols.name(value) or "none"

    # ------------------------------------------------------------ What is legal

    def refusal(self, event: Event, tags: Tags, actor: Row, target: Row) -> tuple[Any, ...] | None:
        """Why an action cannot be taken so, for `Story.reason`; or None if it can."""
        is_refused = self._program.function(entries.is_refused, event, tags)(actor, target)
        return self.story.failure if is_refused else None

    def ways(self, event: Event, actor: Row) -> Iterator[tuple[Row, Tags]]:
        """Each target and set of tags with which an action can be taken now."""
        for target in self._program.line if event.target else [self._program.nobody]:
            for tags in product(*event.tag_choices):
                if self.refusal(event, tags, actor, target) is None:
                    yield target, tags

    # ------------------------------------------------------------ Turns

    def attends(self, actor: Row) -> bool:
        return self.chooser is not None and self.chooser.plays(actor[0])

    def declare(self, actor: Row, taken: int) -> int:
        """`taken` has a bit for each action that has been taken in this turn, by its place."""
        actions = self._program.reachable.actions()
        names = {event.key for at, event in enumerate(actions) if taken >> at & 1}
        event = self._choose(actor, read_store(self._program, "actions", actor) > 0, names)
        return taken | 1 << actions.index(event) if event else taken

    def follow_up(self, actor: Row, used: int, more: int) -> int:
        """Offer what is left of a turn, once its declared action has been resolved."""
        declared = self._plan(actor)
        event = self._choose(actor, used < more, None) if declared[0] else None
        if event is None:
            self._write_plan(actor, declared)
            return -1
        return used + ("free" not in event.flags)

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
        is_over = program.function(entries.winner)() != state.UNDECIDED
        if is_over or not program.function(entries.may_act)(actor):
            return None
        offered = (
            e for e in program.reachable.actions() if e.in_fights and (main or "free" in e.flags)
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
        mask = program.unit.mask(f"tag {tag}" for tag in tags)
        self._write_plan(actor, (number(name), target[0], actor[program.place(state.SIDE)], mask))
        self.on_declared(actor, event, target)
        return event

    def pick_tags(self, event: Event, actor: Row, ways: list[Tags], mask: int = 0) -> Tags:
        if ways == [()]:
            return ()
        number = self._program.symbols.number
        names = {number(" ".join(tags)): tags for tags in ways}
        usual = number(" ".join(self.usual_tags(ways, mask)))
        prompt = f"{event.label.title}: how"
        return names[self.pick(bare(event.key), prompt, actor, Type.TEXT, list(names), usual)]

    def usual_tags(self, ways: list[Tags], mask: int) -> Tags:
        """The way that the tactics declared, if it is among these."""
        bits = self._program.unit.bits
        return next((tags for tags in ways if all(mask & bits[f"tag {t}"] for t in tags)), ways[0])

    def _suggest(self, actor: Row, free: bool) -> None:
        self._program.function(entries.suggest, free)(actor)

    def _plan(self, actor: Row) -> tuple[int, ...]:
        """The action, the target, the side, and the tags as one mask."""
        plan, aim, side, *words = (actor[place] for place in self._plan_places())
        return plan, aim, side, sum(w << state.TAGS_IN_A_WORD * at for at, w in enumerate(words))

    def _write_plan(self, actor: Row, plan: tuple[int, ...]) -> None:
        cells = (*plan[:3], *self._program.unit.split(plan[3]))
        for place, cell in zip(self._plan_places(), cells, strict=True):
            actor[place] = cell

    def _plan_places(self) -> list[int]:
        tags = map(state.plan_tags, range(self._program.unit.words))
        return [*map(self._program.place, (state.PLAN, state.AIM, state.PLAN_SIDE, *tags))]


def is_further_target(rule: Rule | None, name: str) -> bool:
    """Whether a choice of this name is of one more target for an action that takes several."""
    return isinstance(rule, Event) and rule.most_targets is not None and name == TARGETS.name


def _plain_names(keys: Sequence[str]) -> dict[str, str]:
    """Unless two share it, a name goes without its owner's and its values."""
    short = {key: bare(key) for key in keys}
    counts = Counter(short.values())
    return {key: name if counts[name] == 1 else key for key, name in short.items()}


def _prompt(rule: Rule, title: str, name: str, type: Type) -> str:
    if type is Type.YES_NO:
        return f"Use {title}?"
    if name == rule.key:
        return title
    fields = rule.choices if isinstance(rule, Hook) else getattr(rule, "fields", ())
    # The name of a field tells a player nothing where it is the only trait to choose.
    is_sole = type is Type.TRAIT and sum(bool(field.options) for field in fields) == 1
    return f"{title}: {'which one' if is_sole else spaced(name)}"
