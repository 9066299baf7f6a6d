"""Events: `before` rules, then the first `instead of` or else the body, then `after` rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Hook, Rule, Timing
from houserule.dsl.model.terms import ControlKind
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.lowering.context import calls
from houserule.interpreter.lowering.context.scope import CurrentEvent, Flow, Scope
from houserule.interpreter.lowering.procedures import hooks, periods
from houserule.interpreter.lowering.statements import blocks, waiting, writes
from houserule.interpreter.lowering.values import latest, terms

# Rules that are marked `last` have a tier above this, even if they say `precedes` too.
_LAST_TIERS = 750


def happen(
    scope: Scope, event: Event, actor: Expr, target: Expr, chosen: Expr, *fields: Expr
) -> None:
    def body(inner: Scope) -> None:
        blocks.tell(inner, event.key)
        blocks.block(inner, event.body)

    scope = entered(scope, event, actor, target, fields, chosen)
    with scope.out.site(event), hooks.traced(scope, event, actor):
        unfold(scope, body, event.body)


def entered(
    scope: Scope,
    event: Event,
    actor: Expr,
    target: Expr = fold.NOBODY,
    fields: Sequence[Expr] = (),
    chosen: Expr = fold.FALSE,
) -> Scope:
    """The scope inside an event or a roll. What its rules or its body change is a variable."""
    unit, out = scope.unit, scope.out
    early = (*unit.hooks(event.key, Timing.ON if event.throwing else Timing.BEFORE), event.body)
    changed = writes.written(early)
    names = {"me": actor, "actor": actor, "target": target}
    names |= {field.name: value for field, value in zip(event.fields, fields, strict=True)}
    names |= {name: out.variable(value) for name, value in names.items() if name in changed}
    own = {event.key, *(unit.ruleset.answers_to(event.owner) if event.is_action else ())}
    return inside(scope._replace(names=names), event.key, own, early).with_event(chosen=chosen)


def inside(scope: Scope, name: str, own: Iterable[str], early: object) -> Scope:
    """`own` are the names that `from` and `during` know it by. `early` may still add tags to it."""
    out, flow, own = scope.out, scope.flow, list(own)
    controls = {each.how for each in t.walk(early) if isinstance(each, t.Control)}
    if controls - {ControlKind.CANCEL}:
        flow = Flow(tuple(map(out.variable, flow.tags)), flow.inside)
    onward = Flow(
        scope.plus(flow.tags, (f"from {each}" for each in own)),
        scope.plus(flow.inside, (f"open {name}", *(f"during {each}" for each in own))),
    )
    groups = {g: (out.variable(fold.ZERO), out.variable(fold.ZERO)) for g in _groups(scope, name)}
    event = CurrentEvent(name, flow, stopped=out.variable(fold.FALSE), groups=groups)
    return scope._replace(event=event, flow=onward, timing=None, rollers=())


def _groups(scope: Scope, name: str) -> list[str]:
    """A trait's coming or going also runs the rules on all that it is like."""
    bundle = scope.unit.ruleset.bundles.get(name.partition(" ")[2])
    family = bundle.family if bundle else ()
    found = (
        h for h in scope.unit.grouped if h.event == name or h.event.partition(" ")[2] in family
    )
    return list(dict.fromkeys(hook.group for hook in found))


def unfold(scope: Scope, body: Callable[[Scope], None], statements: t.Body = ()) -> None:
    name = scope.event.name
    with waiting.during(scope, name) as scope, calls.cancellable(scope, name, scope.actor) as scope:
        begin(scope)
        with (
            scope.out.if_(fold.not_(scope.event.stopped)),
            latest.in_hand(scope.with_event(stopped=fold.FALSE), statements) as inner,
        ):
            body(inner)
            conclude(inner)


def use(scope: Scope, is_over: bool, actor: Expr, target: Expr, trait: Expr) -> None:
    """The two halves of a `use` stand around a body that belongs to another event's rule."""
    scope = entered(scope, scope.unit.ruleset.events["use"], actor, target, [trait])
    if is_over:
        conclude(scope)
    else:
        begin(scope)
        scope.out.return_(fold.not_(scope.event.stopped))


def resume(scope: Scope, wait: t.Wait, *kept: Expr) -> None:
    """It runs as a rule of its trait would, or with the tags of the event that it is written in."""
    ruleset = scope.unit.ruleset
    event, bundle = ruleset.events.get(wait.within), ruleset.bundles.get(wait.owner)
    own = [*(bundle.family if bundle else ()), *filter(None, [wait.within])]
    tags = terms.tags_of(scope, event) if event else bundle.tags if bundle else ()
    marks = (*(f"tag {tag}" for tag in tags), *(f"from {name}" for name in own))
    scope = scope.with_flow(marks, (f"during {name}" for name in own))
    names = {name: value for (name, _), value in zip(wait.kept, kept, strict=True)}
    names |= {name.removesuffix(".total"): value for name, value in names.items()}
    scope = scope._replace(names=names, timing=Timing.AFTER)
    rule = event or Rule(wait.key, wait.owner, wait.span)
    with scope.out.site(rule), hooks.traced(scope, rule, scope.doer):
        blocks.block(scope, wait.body)


def begin(scope: Scope) -> None:
    name = scope.event.name
    if name == "turn":
        blocks.tell(scope, name)
    periods.begin(scope, name)
    hooks.run(scope, scope.unit.hooks(name, Timing.BEFORE))
    hooks.run(scope, scope.unit.hooks(name, Timing.INSTEAD))


def conclude(scope: Scope) -> None:
    """What lasts until after an event ends after its `after` rules, bar those marked last."""
    after: list[Hook] = scope.unit.hooks(scope.event.name, Timing.AFTER)
    hooks.run(scope, [hook for hook in after if hook.tier < _LAST_TIERS])
    periods.end(scope, scope.event.name)
    hooks.run(scope, [hook for hook in after if hook.tier >= _LAST_TIERS])
