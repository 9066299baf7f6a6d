"""Fulfils the requests that values and statements make."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.lowering.context import requests as r
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.procedures import (
    actions,
    counters,
    events,
    given_turns,
    hooks,
    order,
    rolls,
    traits,
)


def fulfil(scope: Scope, request: r.Request, args: Sequence[Expr]) -> None:
    match request:
        case r.Happen():
            events.happen(scope, request.event, *args)
        case r.Perform():
            actions.perform(scope, request, *args)
        case r.MakeRoll():
            rolls.make_roll(scope, request, *args)
        case r.ChangeCounter():
            counters.change_counter(scope, request, *args)
        case r.GainTrait():
            traits.gain(scope, request, *args)
        case r.LoseTrait():
            traits.lose(scope, request, *args)
        case r.ChangeSide():
            counters.change_side(scope, *args)
        case r.Use():
            events.use(scope, request.is_over, *args)
        case r.TakeTurn():
            given_turns.take(scope, *args)
        case r.Resume():
            events.resume(scope, request.statement, *args)
        case r.Poll():
            hooks.poll(scope, request.hook, *args)
        case r.Arrive():
            order.arrive(scope, *args)
        case _:
            assert_never(request)
