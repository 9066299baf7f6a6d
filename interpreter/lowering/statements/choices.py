"""The choices in the head of a rule or an event. Each has the `auto` answer as its policy."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Auto, Cost, Event, Field, Hook, Rule
from houserule.dsl.model.terms import Type
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr, Var
from houserule.interpreter.ir.operations import BOOL, INTS, Decision, Op
from houserule.interpreter.lowering.context import cells
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import guards
from houserule.interpreter.lowering.values import creatures, legality, policy, selections, terms
from houserule.interpreter.lowering.values.legality import Guard

UNNAMED_TEXT = "something"
# Whose choice it is, its name, and its type.
About = tuple[Rule, str, Type]
# `auto` lines, each with what says whether it is followed.
Lines = Sequence[tuple[Auto, Callable[[Scope], Expr]]]


def _ask(scope: Scope, about: About, who: Expr, options: Sequence[Expr], auto: Expr) -> Expr:
    answer = Var(auto.type)
    if scope.unit.scenario.styles and options:
        auto = policy.answer(scope, about[:2], who, options, auto, about[2] in t.ELEMENT_OF)
    scope.out.emit(nodes.Choose(answer, Decision.VALUE, about, (who, *options), auto))
    return answer


def _wishes(scope: Scope, name: str, lines: Lines) -> list[Expr]:
    """Pairs of a test and a value, for `select`."""
    found: list[Expr] = []
    for auto, holds in lines:
        if (term := dict(auto.fields).get(name)) is not None:
            found += holds(scope), creatures.touched(auto, terms.value(scope, term))
    return found


def _lines_on(scope: Scope, event: Event, who: Expr) -> Lines:
    def holds(auto: Auto, inner: Scope) -> Expr:
        return fold.and_(
            creatures.applies(inner, who, auto.holder), terms.all_hold(inner, auto.condition)
        )

    return [(auto, partial(holds, auto)) for auto in scope.unit.reachable.autos(event.key)]


def _answer(
    scope: Scope,
    rule: Hook | Event,
    field: Field,
    who: Expr,
    lines: Lines,
    costs: Sequence[Cost],
    asks: bool,
) -> Expr:
    """Unattended, what `auto` wishes for. If that is not an option, the nearest or the first."""
    out = scope.out
    options = [out.keep(each) for each in legality.options(scope, field, costs)]
    wishes, about = _wishes(scope, field.name, lines), (rule, field.name, field.type)
    if field.most:
        wished = out.keep(fold.select(*wishes, options[0]))
        most = terms.kept(scope, field.most)
        return _several(scope, about if asks else None, who, options[0], wished, most)
    auto = _nearest(scope, field, options, wishes)
    return _ask(scope, about, who, options, auto) if asks else auto


def _nearest(scope: Scope, field: Field, options: list[Expr], wishes: list[Expr]) -> Expr:
    out = scope.out
    if not options:
        wish = out.keep(fold.select(*wishes, fold.ZERO))
        return fold.select(fold.nonzero(wish), wish, scope.unit.symbol(UNNAMED_TEXT))
    is_any, none = legality.is_any(options), fold.zero(cells.type_of(field.type))
    if len(options) == 2:
        return fold.select(is_any, fold.clamp(fold.select(*wishes, options[0]), *options), none)
    first = out.keep(fold.select(is_any, fold.item(options[0], fold.ZERO), none))
    wish = out.keep(fold.select(*wishes, first))
    if not isinstance(field.options, tuple):
        return fold.select(fold.primitive(BOOL, Op.CONTAINS, options[0], wish), wish, first)
    found = out.variable(first)
    with out.for_(options[0]) as option, out.if_(fold.le(option, wish)):
        out.assign(found, option)
    return found


def _several(
    scope: Scope,
    about: About | None,
    who: Expr,
    options: Expr,
    wished: Expr,
    most: Expr,
    *first: Expr,
) -> Expr:
    """One at a time, until the answer is none. Unattended, those of `wished` that are options."""
    out = scope.out
    chosen = out.new_list(options.type, *first)

    def is_open(_: Scope, one: Expr) -> Expr:
        return fold.not_(fold.primitive(BOOL, Op.CONTAINS, chosen, one))

    with out.repeat(fold.minimum(most, fold.length(options))):
        left = selections.every(scope, options, is_open)
        auto = selections.first(
            scope, wished, lambda _, one: fold.primitive(BOOL, Op.CONTAINS, left, one)
        )
        answer = _ask(scope, about, who, [left], auto) if about else auto
        out.break_if(fold.not_(fold.nonzero(answer)))
        out.push(chosen, answer)
    return out.keep(chosen)


def targets_of(asking: Scope, event: Event) -> Expr:
    """The target that was declared, and as many others as are chosen."""
    assert event.most_targets is not None
    actor, target, name = asking.actor, asking.target, t.TARGETS.name

    def is_legal(inner: Scope, one: Expr) -> Expr:
        needs = legality.requirements(inner.bind({"target": one}), event, aimed=True)
        return fold.and_(fold.ne(one, target), legality.all_pass(needs))

    options = selections.every(asking, fold.LINEUP, is_legal)
    wished = asking.out.keep(
        fold.select(*_wishes(asking, name, _lines_on(asking, event, actor)), options)
    )
    more = asking.out.keep(fold.subtract(terms.value(asking, event.most_targets), fold.ONE))
    return _several(asking, (event, name, Type.CREATURES), actor, options, wished, more, target)


def fields_of(
    scope: Scope,
    event: Event,
    actor: Expr,
    target: Expr,
    given: Mapping[str, Expr],
    costs: Sequence[Cost] = (),
) -> list[Expr]:
    """All of an event's fields: as given, or as they start, or as chosen."""
    scope = legality.about(scope, event, actor, target)
    for field in event.fields:
        if field.name in given:
            value = given[field.name]
        elif field.default:
            value = terms.value(scope, field.default)
        else:
            value = _answer(scope, event, field, actor, _lines_on(scope, event, actor), costs, True)
        scope = scope.bind({field.name: scope.out.keep(value)})
    return [scope.names[field.name] for field in event.fields]


@contextmanager
def if_taken(scope: Scope, hook: Hook, who: Expr) -> Iterator[Scope]:
    """Gives the scope for a rule's body, under the test of whether its holder takes it."""
    holding = {auto: scope.out.keep(_line_holds(scope, hook, auto, who)) for auto in hook.autos}
    followed = {
        auto: fold.and_(holds, *(fold.not_(holding[n]) for n in holding if n.overrules(auto)))
        for auto, holds in holding.items()
        if not auto.never
    }
    taken: Expr = fold.TRUE
    if hook.optional:
        tests = [fold.and_(holds, creatures.touched(auto)) for auto, holds in followed.items()]
        nevers = [fold.and_(holding[n], creatures.touched(n)) for n in holding if n.never]
        refused = scope.out.keep(fold.or_(*nevers))
        auto = fold.as_int(fold.or_(*tests) if tests else fold.not_(refused))
        about, yes_or_no = (hook, hook.owner, Type.YES_NO), [fold.constant(INTS, (1, 0))]
        taken = fold.nonzero(_ask(scope, about, who, yes_or_no, auto))
    reason = hook.autos[0] if hook.autos else "it was declined"
    with guards.passing(scope, hook, who, [Guard(taken, reason)]):
        lines = [(auto, partial(_known, holds)) for auto, holds in followed.items()]
        if hook.optional:
            # A player may take it though no line holds, and is then offered what they would choose.
            is_unforeseen = fold.not_(fold.or_(*followed.values()))
            lines += ((auto, partial(_known, is_unforeseen)) for auto in followed)
        yield _with_choices(scope, hook, who, lines, asks=True)


def _known(holds: Expr, _: Scope) -> Expr:
    return holds


def _line_holds(scope: Scope, hook: Hook, auto: Auto, who: Expr) -> Expr:
    """A line's `if` is asked knowing what would be chosen by it, and by those that have no `if`."""
    if t.mentions(auto.condition, *(field.name for field in hook.choices)):
        own = (auto, *(each for each in hook.autos if not each.condition))
        lines = [(each, partial(_known, fold.TRUE)) for each in own]
        scope = _with_choices(scope, hook, who, lines, asks=False)
    return terms.all_hold(scope, auto.condition)


def _with_choices(scope: Scope, hook: Hook, who: Expr, lines: Lines, asks: bool) -> Scope:
    for field in hook.choices:
        if field.default:
            value = terms.value(scope, field.default)
        else:
            value = _answer(scope, hook, field, who, lines, hook.price.costs, asks)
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
