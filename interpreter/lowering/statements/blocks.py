"""The one match over statements, and those that hold blocks of their own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from houserule.dsl.model import terms as t
from houserule.dsl.model.terms import Type
from houserule.interpreter.ir import fold
from houserule.interpreter.ir.operations import Point
from houserule.interpreter.lowering.context import calls
from houserule.interpreter.lowering.context.requests import TakeTurn
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.statements import (
    adjustments,
    guards,
    lineup,
    shapes,
    starts,
    targets,
    traits,
    waiting,
    writes,
)
from houserule.interpreter.lowering.values import marks, terms
from houserule.interpreter.lowering.values.legality import Guard

# A longer chain of `else if` is written flat, so that no back end has to nest without end.
_MOST_NESTED_BRANCHES = 3


def block(scope: Scope, body: t.Body) -> None:
    for index, each in enumerate(body):
        scope = statement(scope, each, body[index + 1 :])


def statement(scope: Scope, node: t.Statement, rest: t.Body) -> Scope:
    """Gives the scope for the `rest` of its block."""
    match node:
        case t.Let():
            return _let(scope, node, rest)
        case t.Start():
            starts.start(scope, node)
        case t.If():
            _branches(scope, node.branches, node.otherwise)
        case t.Loop():
            _loop(scope, node)
        case t.While():
            _while(scope, node)
        case t.Wait():
            waiting.wait(scope, node)
        case t.GiveTurn():
            with targets.each(scope, terms.kept(scope, node.who)) as who:
                calls.request(scope, TakeTurn(), who)
        case t.Revert():
            shapes.revert(scope, node)
        case t.Write():
            writes.write(scope, node)
        case t.Adjust():
            adjustments.adjust(scope, node)
        case t.Control():
            adjustments.control(scope, node)
        case t.Give():
            traits.give(scope, node)
        case t.Take():
            traits.take(scope, node)
        case t.Summon():
            lineup.summon(scope, node)
        case t.Transform():
            lineup.transform(scope, node)
        case t.Say():
            shown = (terms.value(scope, part) for part in node.parts if not isinstance(part, str))
            scope.out.trace(Point.SAY, fold.ref(node), *shown)
        case t.Direction():
            scope.out.trace(Point.DIRECT, fold.ref(node))
        case t.Expect():
            for clause in node.condition:
                guard = Guard(terms.value(scope, clause.test), clause)
                with scope.out.if_(guards.explain(scope, [guard])):
                    scope.out.trace(Point.EXPECT)
        case _:
            assert_never(node)
    return scope


def tell(scope: Scope, name: str) -> bool:
    """The ruleset's own sentences for something. False if it has none."""
    body = scope.unit.ruleset.tells.get(name)
    block(scope, body or ())
    return body is not None


def _let(scope: Scope, node: t.Let, rest: t.Body) -> Scope:
    out, name = scope.out, node.name
    if node.value.type is not Type.ROLL:
        value = terms.to_name(scope, node.value)
        is_written = name in writes.written(rest)
        return scope.bind({name: out.variable(value) if is_written else out.keep(value)})
    wants_faces = any(isinstance(each, t.Part) and each.name == "faces" for each in t.walk(rest))
    parts = terms.parts(scope, node.value, "faces" if wants_faces else "total")
    names = {f"{name}.{part}": out.keep(value) for part, value in parts.items()}
    return scope.bind({name: names[f"{name}.total"], **names})


def _branches(scope: Scope, branches: Sequence[tuple[t.Term, t.Body]], otherwise: t.Body) -> None:
    out = scope.out
    if not branches:
        block(scope, otherwise)
    elif len(branches) <= _MOST_NESTED_BRANCHES:
        (test, body), *rest = branches
        with out.if_(terms.value(scope, test)):
            block(scope, body)
        with out.else_():
            _branches(scope, rest, otherwise)
    else:
        waiting = out.variable(fold.TRUE)
        for test, body in (*branches, (t.YES, otherwise)):
            with out.if_(waiting), out.if_(terms.value(scope, test)):
                out.assign(waiting, fold.FALSE)
                block(scope, body)


def _loop(scope: Scope, loop: t.Loop) -> None:
    out, over = scope.out, terms.kept(scope, loop.over)
    if loop.last is None:
        calls.spend(scope, fold.length(over))
        with out.for_(over) as item:
            several = {marks.one_of_several(loop.name): fold.gt(fold.length(over), fold.ONE)}
            block(scope.bind({loop.name: item, **several}), loop.body)
        return
    end = out.keep(fold.add(terms.value(scope, loop.last), fold.ONE))
    count = out.keep(fold.maximum(fold.subtract(end, over), fold.ZERO))
    calls.spend(scope, count)
    with out.repeat(count) as left:
        block(scope.bind({loop.name: out.keep(fold.subtract(end, left))}), loop.body)


def _while(scope: Scope, loop: t.While) -> None:
    out = scope.out
    with out.repeat(terms.kept(scope, loop.most)) if loop.most else out.loop():
        out.break_if(fold.not_(terms.value(scope, loop.test)))
        calls.spend(scope, fold.ONE)
        block(scope, loop.body)
