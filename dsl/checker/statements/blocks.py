"""Statements: what a rule, an event or a test does."""

from __future__ import annotations

from attrs import evolve

from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import values
from houserule.dsl.checker.statements import (
    assignments,
    gifts,
    starts,
    steps,
    waits,
)
from houserule.dsl.model.terms import (
    ELEMENT_OF,
    INVALID,
    ONE,
    Body,
    GiveTurn,
    If,
    Let,
    Local,
    Loop,
    Statement,
    Take,
    Term,
    Type,
    Wait,
    While,
    walk,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text import limits


def body(scope: Scope, nodes: t.Body) -> Body:
    checked: list[Statement] = []
    scope = evolve(scope, asks_ability=True)
    for index, node in enumerate(nodes):
        if isinstance(node, t.Let):
            term = values.bound_value(scope, node.value)
            if term.type is Type.ROLL and assignments.changes(nodes[index:], node.name):
                term = values.coerce(scope, term, Type.NUMBER, node.value.span)
            local = Local(term.type, _new_name(scope, node.name), getattr(term, "roll", ""))
            scope = scope.with_locals(local, writable=values.is_keepable(term.type))
            checked.append(Let(node.span, local.name, term))
        elif scope.timing == "tell" and not _only_tells(node):
            scope.error(node.span, "misplaced", "A `tell` can only `say`.", "Put this in a rule.")
        else:
            checked += _statement(scope, node)
    return tuple(checked)


def _only_tells(node: t.Statement) -> bool:
    return isinstance(node, t.If) or (isinstance(node, t.Call) and node.name.text == "say")


def _new_name(scope: Scope, name: t.Name) -> str:
    if name.text in scope.locals or name.text in ("me", "it", "actor", "target"):
        is_open = name.text in scope.writable
        hint = f"Pick another name{f', or change it with `set {name.text} to ...`' * is_open}."
        if getattr(scope.locals.get(name.text), "type", None) is Type.ROLL:
            hint = f"Pick another name, or change its number with `set {name.text} to ...`."
        scope.error(name.span, "duplicate", f"`{name.text}` means something here already.", hint)
    return name.text


def _statement(scope: Scope, node: t.Statement) -> list[Statement]:
    match node:
        case t.If():
            branches = [
                (values.typed(scope, c, Type.YES_NO), body(scope, b)) for c, b in node.branches
            ]
            return [If(node.span, tuple(branches), body(scope, node.otherwise))]
        case t.Loop():
            return [_loop(scope, node)]
        case t.ConditionalLoop():
            most = values.number(scope, node.most) if node.most else None
            test = values.typed(scope, node.test, Type.YES_NO)
            return [_within_depth(scope, While(node.span, test, most, body(scope, node.body)))]
        case t.Wait():
            inner = waits.scope_inside(scope, node)
            return [_within_depth(scope, waits.wait(scope, node, body(inner, node.body)))]
        case t.Call():
            return starts.call(scope, node)
        case t.Give():
            return [gifts.give(scope, node)]
        case t.GiveTurn():
            return [GiveTurn(node.span, values.creatures(scope, node.who))]
        case t.Summon():
            return [gifts.summon(scope, node)]
        case t.Assign(verb="take", value=t.Selection() as traits):
            return _take_held(scope, node, traits)
        case t.Assign():
            return assignments.assign(scope, node)
        case t.Shift():
            return assignments.shift(scope, node)
        case t.Keep():
            return assignments.keep(scope, node)
        case t.Boundary():
            return assignments.boundary(scope, node)
        case t.Let():
            raise AssertionError("A `let` changes the scope, so `body` checks it.")
        case _:
            return steps.step(scope, node)


def _loop(scope: Scope, node: t.Loop) -> Statement:
    over: Term
    last: Term | None = None
    element = Type.NUMBER
    if node.name is None:
        over, last = ONE, values.number(scope, node.over)
    elif node.last:
        over, last = values.number(scope, node.over), values.number(scope, node.last)
    else:
        over = values.value(scope, node.over)
        element = ELEMENT_OF.get(over.type, Type.UNKNOWN)
        if over.type not in ELEMENT_OF and over.type is not Type.UNKNOWN:
            message = f"`for` goes through several things, and this is {over.type.value}."
            hint = "Write `every standing enemy`, or `1 to 3`."
            scope.error(node.over.span, "type", message, hint)
    name = _new_name(scope, node.name) if node.name else ""
    loop = Loop(
        node.span, name, over, last, body(scope.with_locals(Local(element, name)), node.body)
    )
    return _within_depth(scope, loop)


def _within_depth(scope: Scope, loop: Loop | While | Wait) -> Statement:
    if _loop_depth(loop) == limits.LOOP_DEPTH + 1:
        message = f"Loops are nested more than {limits.LOOP_DEPTH} deep, which is the limit."
        scope.error(loop.span, "limit", message)
    return loop


def _loop_depth(loop: Loop | While | Wait) -> int:
    inner = [each for each in walk(loop.body) if isinstance(each, Loop | While | Wait)]
    return 1 + max(map(_loop_depth, inner), default=0)


def _take_held(scope: Scope, node: t.Assign, traits: t.Selection) -> list[Statement]:
    """`take every status from target` goes through those that the target holds."""
    held = evolve(traits, owner=traits.owner or node.place)
    term = values.value(scope, held) if isinstance(node.place, t.Name | t.Dot) else None
    if term and term.type is Type.TRAIT:
        return [Take(node.span, term, values.typed(scope, node.place, Type.CREATURE))]
    if term and term.type is Type.TRAITS:
        name = traits.words[-1]
        while name.text in scope.locals:
            name = evolve(name, text=f"{name.text}_")
        each = t.Loop(node.span, name, held, None, (evolve(node, value=name),))
        return list(body(scope, (each,)))
    if term is not INVALID:
        hint = "Write `take every KIND from target`. For several, start with `for one in ...:`."
        scope.error(node.span, "type", "Only traits can be taken so, and from one creature.", hint)
    return []
