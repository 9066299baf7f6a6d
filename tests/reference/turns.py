"""The turns of one slot, and a turn that a rule gives."""

from contextlib import contextmanager

from reference import actions, events, roster, stats, waiting
from reference.scope import CurrentEvent, Flow
from reference.state import Plan


def give(scope, who):
    """It is taken at once, outside any event. What the creature had declared is put aside."""
    scope = scope.deeper().inside(CurrentEvent()).handing_on(Flow())
    if who.number and stats.may_have_turn(scope, who) and roster.winner(scope) is None:
        declared = who.plan, who.turn_cancelled
        who.plan, who.turn_cancelled = Plan(), False
        take(scope, [who], is_given=True)
        who.plan, who.turn_cancelled = declared


def take(scope, acting, is_given=False):
    """All their turns open, then all declare, and then each resolves and its turn closes."""

    def inside(actor):
        if not is_given:
            scope.machine.steps_in_turn = 0
        scope.machine.spend(1)
        event = CurrentEvent(name="turn", names=frozenset({"turn"}), stoppable=True)
        return scope.inside(event, actor=actor)

    outer = waiting.begin(scope, "turn")
    for actor in acting:
        with _cancellable(actor):
            events.commence(turn := inside(actor))
            actor.turn_cancelled = turn.event.stopped
    for actor in acting:
        with _cancellable(actor):
            if not actor.turn_cancelled:
                _declare(scope, actor)
    for actor in acting:
        with _cancellable(actor):
            if not actor.turn_cancelled:
                _resolve(scope, actor)
        with _cancellable(actor):
            # A turn that was cancelled has no `after` rules, but still counts for durations.
            turn = inside(actor)
            turn.event.stopped = actor.turn_cancelled
            events.conclude(turn, "turn")
        waiting.run(scope, "turn", outer)
    waiting.end(scope, "turn", outer)
    for actor in acting:
        actor.plan, actor.turn_cancelled = Plan(), False


def _declare(scope, actor):
    """It takes each free action at most once, and then declares another."""
    free = actions.tactics(scope, free=True)
    for action in dict.fromkeys(auto.subject for auto in free):
        lines = [auto for auto in free if auto.subject == action]
        if stats.may_act(scope, actor) and actions.declare(scope, actor, lines):
            actions.resolve(scope, actor)
            actor.plan = Plan()
    if stats.may_act(scope, actor) and _actions_of(scope, actor) > 0:
        actions.declare(scope, actor, actions.tactics(scope, free=False))


def _resolve(scope, actor):
    """What it declared happens even if it has fallen since, but no further action does."""
    actions.resolve(scope, actor)
    further = _actions_of(scope, actor) - 1
    scope.machine.spend(further)
    for _ in range(further):
        lines = actions.tactics(scope, free=False)
        if stats.may_act(scope, actor) and actions.declare(scope, actor, lines):
            actions.resolve(scope, actor)


def _actions_of(scope, actor):
    return stats.stat(scope, scope.rules.stores["actions"], actor)


@contextmanager
def _cancellable(actor):
    try:
        yield
    except events.Cancelled as cancelled:
        if cancelled.args != ("turn",):
            raise
        actor.turn_cancelled = True
