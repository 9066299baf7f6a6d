"""The choices in the head of a rule or an event. Each has the `auto` answer as its policy."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from houserule.dsl.model.declarations import Auto, Event, Field, Hook, Rule
from houserule.dsl.model.terms import Type
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr, Var
from houserule.interpreter.ir.operations import BOOL, INTS, Decision, Op
from houserule.interpreter.lowering.context import cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import guards
from houserule.interpreter.lowering.values import creatures, legality, terms
from houserule.interpreter.lowering.values.legality import Guard

UNNAMED_TEXT = "something"


def _ask(
    scope: Scope, about: tuple[Rule, str, Type], who: Expr, options: Sequence[Expr], auto: Expr
) -> Expr:
    answer = Var(auto.type)
    scope.out.emit(nodes.Choose(answer, Decision.VALUE, about, (who, *options), auto))
    return answer


def _auto_answer(
    scope: Scope, field: Field, who: Expr, autos: Sequence[Auto], tested: bool
) -> tuple[list[Expr], Expr]:
    """The options, and what `auto` wishes for: if that is not one, the nearest or the first."""
    out = scope.out
    options = [out.keep(each) for each in legality.options(scope, field)]
    wishes: list[Expr] = []
    for auto in autos:
        if (term := dict(auto.fields).get(field.name)) is not None:
            holds = terms.all_hold(scope, auto.condition if tested else ())
            test = fold.and_(creatures.applies(scope, who, auto.holder), holds)
            wishes += test, creatures.touched(auto, terms.value(scope, term))
    if not options:
        wish = out.keep(fold.select(*wishes, fold.ZERO))
        return options, fold.select(fold.nonzero(wish), wish, scope.unit.symbol(UNNAMED_TEXT))
    is_any, none = legality.is_any(options), fold.zero(cells.type_of(field.type))
    if len(options) == 2:
        nearest = fold.clamp(fold.select(*wishes, options[0]), *options)
        return options, fold.select(is_any, nearest, none)
    first = out.keep(fold.select(is_any, fold.item(options[0], fold.ZERO), none))
    wish = out.keep(fold.select(*wishes, first))
    return options, fold.select(fold.primitive(BOOL, Op.CONTAINS, options[0], wish), wish, first)


def fields_of(
    scope: Scope, event: Event, actor: Expr, target: Expr, given: Mapping[str, Expr]
) -> list[Expr]:
    """All of an event's fields: as given, or as they start, or as chosen."""
    scope = legality.about(scope, event, actor, target)
    for field in event.fields:
        if field.name in given:
            value = given[field.name]
        elif field.default:
            value = terms.value(scope, field.default)
        else:
            autos = scope.unit.reachable.autos(event.key)
            options, auto = _auto_answer(scope, field, actor, autos, tested=True)
            value = _ask(scope, (event, field.name, field.type), actor, options, auto)
        scope = scope.bind({field.name: scope.out.keep(value)})
    return [scope.names[field.name] for field in event.fields]


@contextmanager
def if_taken(scope: Scope, hook: Hook, who: Expr) -> Iterator[Scope]:
    """Gives the scope for a rule's body, under the test of whether its holder takes it."""
    taken = fold.TRUE if not hook.optional else _is_taken(scope, hook, who)
    reason = hook.autos[0] if hook.autos else "it was declined"
    with guards.passing(scope, hook, who, [Guard(taken, reason)]):
        yield _with_choices(scope, hook, who, asks=True)


def _is_taken(scope: Scope, hook: Hook, who: Expr) -> Expr:
    """An `auto` line decides knowing what would be chosen."""
    wishes = _with_choices(scope, hook, who, asks=False)
    tests = [
        fold.and_(terms.all_hold(wishes, auto.condition), creatures.touched(auto))
        for auto in hook.autos
    ]
    auto = fold.as_int(fold.or_(*tests) if tests else fold.TRUE)
    yes_or_no = [fold.constant(INTS, (1, 0))]
    return fold.nonzero(_ask(scope, (hook, hook.owner, Type.YES_NO), who, yes_or_no, auto))


def _with_choices(scope: Scope, hook: Hook, who: Expr, asks: bool) -> Scope:
    for field in hook.choices:
        if field.default:
            value = terms.value(scope, field.default)
        else:
            options, value = _auto_answer(scope, field, who, hook.autos, tested=False)
            if asks:
                value = _ask(scope, (hook, field.name, field.type), who, options, value)
        scope = scope.bind({field.name: scope.out.keep(value)})
    return scope


def with_tag_choices(scope: Scope, event: Event, actor: Expr, target: Expr) -> Scope:
    """Settle each open `melee or ranged`. An action that a rule starts takes the first."""
    unit, out = scope.unit, scope.out
    for group in event.tag_choices:
        tags, about = scope.flow.tags, legality.about(scope, event, actor, target)
        pick = out.variable(fold.ZERO)
        with out.if_(fold.not_(scope.has_any(tags, (f"tag {tag}" for tag in group)))):
            first = unit.symbol(group[0])
            out.assign(pick, first if event.is_action else _chosen_tag(about, event, group))
        for tag in group:
            tags = scope.plus(tags, [f"tag {tag}"], fold.eq(pick, unit.symbol(tag)))
        scope = scope.with_tags(tuple(map(out.keep, tags)))
    return scope


def _chosen_tag(scope: Scope, event: Event, group: tuple[str, ...]) -> Expr:
    unit, wishes = scope.unit, list[Expr]()
    for auto in unit.reachable.autos(event.key):
        if tag := next((tag for tag in auto.tags if tag in group), None):
            held = creatures.applies(scope, scope.actor, auto.holder)
            test = fold.and_(held, terms.all_hold(scope, auto.condition))
            wishes += test, creatures.touched(auto, unit.symbol(tag))
    options = [fold.constant(INTS, tuple(map(unit.symbols.number, group)))]
    auto_tag = fold.select(*wishes, unit.symbol(group[0]))
    return _ask(scope, (event, event.key, Type.TEXT), scope.actor, options, auto_tag)
