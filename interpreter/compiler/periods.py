"""Any event can be a period: uses and counters come back as it begins, and durations run out.

It counts for its actor. An event without one, such as a round, counts for everyone.
"""

from __future__ import annotations

from collections.abc import Iterator

from houserule.dsl.model.declarations import VISITOR, Event, Hook, Limit
from houserule.interpreter import state
from houserule.interpreter.compiler import arrivals, counters, creatures, hooks, layout, traits
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.unit import Frame


def _concerned(frame: Frame, event: str, actor: Code) -> Iterator[Code]:
    if "referee" in frame.unit.ruleset.events[event].flags:
        with frame.out.each(frame.lineup(steady=True), somebody=True) as one:
            yield one
    else:
        for _ in frame.out.when(c.exists(actor)):
            yield c.known(actor)


def _counts(frame: Frame, event: str) -> bool:
    return event in frame.unit.cast.periods


def begin(frame: Frame, event: str, actor: Code) -> None:
    if not _counts(frame, event):
        return
    if event != "fight":
        renew(frame, event, actor)
    for who in _concerned(frame, event, actor):
        for trait, column in _timers(frame, event):
            ticks = column[-1] == "before" or any(
                d.count for d in frame.unit.cast.durations(trait) if d.event == event
            )
            timer = frame.read(who, column)
            for _ in frame.out.when(timer if ticks else c.FALSE):
                frame.write(
                    who,
                    column,
                    Code(f"({timer} & {state.TIMER_MASK}) + ({timer} >> {state.TIMER_BITS})"),
                )
                if column[-1] == "before":
                    _run_out(frame, trait, column, who)


def renew(frame: Frame, event: str, actor: Code) -> None:
    cast, ruleset = frame.unit.cast, frame.unit.ruleset
    limits = [
        (limit, _held_by_game(frame, rule))
        for limit, rule in cast.limits()
        if limit.period == event or (event == "fight" and _waits_within_a_fight(limit))
    ]
    stores = [
        (store, ruleset.is_game_rule(store.owner)) for store in cast.stores if store.period == event
    ]

    def refill(who: Code) -> None:
        for limit in (limit for limit, is_games in limits if is_games == (who == c.GAME)):
            column, left = state.used(limit.key), c.ZERO
            if limit.every > 1 and limit.period == event:
                left = c.clamp(c.subtract(frame.peek(who, column), c.ONE), c.ZERO, None)
            frame.write(who, column, left)
        for store in (store for store, is_games in stores if is_games == (who == c.GAME)):
            counters.reset(frame, store, who)

    refill(c.GAME)
    for who in _concerned(frame, event, actor):
        refill(who)
        if frame.unit.told and any(pick.period == event for pick in cast.picks()):
            frame.out.line(f"PICKS.renew({frame.unit.constant(event)}, {who})")
    if stores:
        hooks.notice(frame, {store.key for store, _ in stores})


def _waits_within_a_fight(limit: Limit) -> bool:
    return limit.every > 1 and limit.period in ("turn", "round")


def _held_by_game(frame: Frame, rule: Hook | Event) -> bool:
    return rule.role == "game" if isinstance(rule, Hook) else "referee" in rule.flags


def end(frame: Frame, event: str, actor: Code) -> None:
    if _counts(frame, event):
        for who in _concerned(frame, event, actor):
            for trait, column in _timers(frame, event):
                if column[-1] == "after":
                    _run_out(frame, trait, column, who)


def _timers(frame: Frame, event: str) -> list[tuple[str, state.Column]]:
    cast = frame.unit.cast
    order = sorted(cast.timed(), key=lambda trait: traits.ending_tier(frame, trait))
    return [
        (trait, column)
        for trait in order
        for column in layout.timers(cast, trait)
        if column[2] == event
    ]


def _run_out(frame: Frame, trait: str, column: state.Column, who: Code) -> None:
    out = frame.out
    timer = frame.read(who, column)
    if timer.const == 0:
        return
    frame = frame.only()
    due = out.keep(Code(f"{timer} & {state.TIMER_MASK}"))
    for _ in out.when(due):
        frame.write(who, column, c.subtract(timer, due))
        if trait == VISITOR:
            arrivals.dismiss(frame, who)
        elif creatures.copies(frame, who, trait).const == 1:
            traits.lose(frame, trait, who)
        else:
            with out.times(due):
                for _ in out.when(frame.read(who, state.holds(trait))):
                    traits.lose(frame, trait, who)
