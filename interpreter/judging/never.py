"""Proves, where it can, that a rule never applies to its holder."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Hook, LoopRule, Ruleset
from houserule.dsl.model.enums import Adjustment, LoopEffect
from houserule.dsl.text.wording import spaced
from houserule.interpreter import state
from houserule.interpreter.judging.form import MechanicChange
from houserule.interpreter.judging.partial_evaluation import may_hold
from houserule.interpreter.judging.subject import WITHOUT, places_in
from houserule.interpreter.judging.trials import Trials
from houserule.interpreter.runtime.setup import evaluate

_WIDEST = 60
_FOR_THE_FALLEN = (LoopEffect.TURN, LoopEffect.WHOLE_TURN)
_RESIZING = (
    Adjustment.EXPLODE,
    Adjustment.DOUBLE,
    Adjustment.NATURAL,
    Adjustment.KEEP,
    Adjustment.DROP,
)


def proof(trials: Trials, change: MechanicChange) -> str:
    """Why this change can never happen, or "" if that cannot be shown."""
    if not may_hold(lambda _: None, change.tests):
        return "its condition is never true"
    for name, values in _roll_ranges(trials.ruleset, change):
        if not any(_may_hold_at(change, name, value) for value in values):
            return f"the roll's {name} is always from {values[0]} to {values[-1]}"
    reads = (
        each for each in t.walk(change.tests) if isinstance(each, t.Read) and _is_mine(change, each)
    )
    for key in dict.fromkeys(
        read.store for read in reads if trials.ruleset.stores[read.store].label.word == "counter"
    ):
        if why := _by_counter(trials, change, key):
            return why
    return ""


def _may_hold_at(change: MechanicChange, part: str, value: int) -> bool:
    return may_hold(lambda term: value if t.is_local(term, part) else None, change.tests)


def _roll_ranges(ruleset: Ruleset, change: MechanicChange) -> Iterator[tuple[str, range]]:
    event = ruleset.events.get(change.rule.event) if isinstance(change.rule, Hook) else None
    roll = event.throwing if event else None
    is_sum = roll and not (roll.sifting or roll.more or roll.counts)
    is_plain = is_sum and not _has_other_dice(ruleset, change)
    if roll and is_plain and isinstance(roll.die, t.Const) and isinstance(roll.count, t.Const):
        yield "natural", range(roll.count.value, roll.count.value * roll.die.value + 1)
    if roll and isinstance(roll.least, t.Const) and isinstance(roll.most, t.Const):
        yield "total", range(roll.least.value, min(roll.most.value, roll.least.value + 10_000) + 1)


def _has_other_dice(ruleset: Ruleset, change: MechanicChange) -> bool:
    """Whether the trait itself, or the game, changes what the dice of its roll can come to."""
    held = ruleset.implied(change.rule.owner)
    bodies = tuple(
        rule.body
        for rule in ruleset.rules
        if isinstance(rule, Hook) and rule.event == getattr(change.rule, "event", "")
        if rule.key != change.rule.key and (rule.owner in held or ruleset.is_game_rule(rule.owner))
    )
    return any(
        (isinstance(each, t.Adjust) and each.how in _RESIZING)
        or (isinstance(each, t.Write) and t.is_local(each.place, "die", "dice", "natural"))
        for each in t.walk(bodies)
    )


def _may_outlast_a_fall(ruleset: Ruleset, change: MechanicChange) -> bool:
    rule = change.rule
    if isinstance(rule, Hook) and (rule.role == "target" or rule.even_if_fallen):
        return True
    own = (each for name in ruleset.implied(rule.owner) for each in ruleset.rules_of.get(name, ()))
    return any(isinstance(each, LoopRule) and each.effect in _FOR_THE_FALLEN for each in own)


def _is_mine(change: MechanicChange, read: t.Read) -> bool:
    return read.key is None and t.is_local(read.who, "me", getattr(change.rule, "role", ""))


def _by_counter(trials: Trials, change: MechanicChange, key: str) -> str:
    """Go through the counter's values, to well past any number that the condition names."""
    store = trials.ruleset.stores[key]
    named = [abs(each.value) for each in t.walk(change.tests) if isinstance(each, t.Const)]
    least = store.least.value if isinstance(store.least, t.Const) else 0
    most = min(
        store.most.value if isinstance(store.most, t.Const) else 10**9, max(named, default=0) + 12
    )
    if most - least > _WIDEST or (store.least and not isinstance(store.least, t.Const)):
        return ""
    situation, program = trials.subject.panel[0], trials.bench.program
    program.load(trials.scene(situation))
    holder = program.rows[places_in(situation.lineup)[0] + 1]

    def holds_at(value: int) -> bool:
        def known(term: t.Term) -> int | None:
            if not isinstance(term, t.Read) or not _is_mine(change, term):
                return None
            read = trials.ruleset.stores[term.store]
            is_fixed = (
                not read.is_stored
                and read.type is t.Type.NUMBER
                and not any(
                    getattr(rule, "store", "") == read.key and getattr(rule, "condition", ())
                    for rule in trials.ruleset.rules
                )
            )
            if is_fixed:
                return evaluate(program, t.Read(term.type, term.store, t.ME, term.part), holder)
            return value if term.store == key else None

        return may_hold(known, change.tests)

    values = [value for value in range(least, most + 1) if holds_at(value)]
    title = spaced(store.label.name)
    if not values:
        return f"no number of {title} makes its condition true"
    only_standing = not _may_outlast_a_fall(trials.ruleset, change)
    if only_standing and not any(_stands_with(trials, key, value) for value in values):
        return f"with {values[0]} or more {title}, this holder is no longer standing"
    return ""


def _stands_with(trials: Trials, store: str, value: int) -> bool:
    """Whether the holder is still standing once a fight has opened, with a counter set so."""
    situation = trials.subject.panel[0]
    session, scene = trials.told(situation, WITHOUT)
    place = places_in(situation.lineup)[0]
    sheets = [dict(sheet) for sheet in scene.creatures]
    sheets[place][state.stored(store)] = value
    session.load(evolve(scene, creatures=sheets))
    session.open(renew=False)
    return bool(session.program.standing(session.program.rows[place + 1]))
