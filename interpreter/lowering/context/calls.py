"""Calls: of formulas, of subroutines, and of the procedures that stand for events."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager

from houserule.dsl.text import limits
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr, Function, Var
from houserule.interpreter.ir.operations import Fault, Instruction, Point, Register, Type
from houserule.interpreter.lowering.context.requests import Request
from houserule.interpreter.lowering.context.scope import Flow, Scope

_CANCELLING = nodes.Get(Register.CANCELLING)


def formula(
    scope: Scope, define: Callable[..., Expr], key: Sequence[Hashable], *args: Expr
) -> Expr:
    """A value that rests only on the arguments. `define` gets a scope, `key`, and parameters."""
    unit = scope.unit
    function = unit.functions.get((define, *key))
    if function is None:
        function = Function(" ".join((define.__name__.strip("_"), *map(str, key))), is_formula=True)
        inner = Scope.of(unit, function)
        inner.out.return_(define(inner, *key, *(inner.out.parameter(arg.type) for arg in args)))
        function.has_effect = nodes.has_effect(function.body)
        unit.functions[define, *key] = function
    return _call(function, args)


def outlined(scope: Scope, name: str, define: Callable[[Scope], Expr]) -> Expr:
    """A value that takes statements to work out, as an expression."""
    function = Function(name, is_formula=True)
    inner = scope._replace(out=Scope.of(scope.unit, function).out)
    inner.out.return_(define(inner))
    function.has_effect = nodes.has_effect(function.body)
    return _call(function, inner.out.capture())


def _call(function: Function, args: Sequence[Expr]) -> Expr:
    match function.body:
        case [nodes.Return(values=(nodes.Const() as value,))] if not any(
            arg.has_effect for arg in args
        ):
            return value
    return fold.call(function, args)


def procedure(
    scope: Scope,
    define: Callable[..., None],
    key: Sequence[Hashable],
    types: Sequence[Type],
    results: Sequence[Type] = (),
) -> Function:
    """The function for this key. `define` gets a scope, `key` and parameters, once and later."""
    unit = scope.unit
    function = unit.functions.get((define, *key))
    if function is None:
        name = key[0].name if isinstance(key and key[0], Request) else define.__name__.strip("_")  # type: ignore[attr-defined]
        function = Function(name, tuple(map(Var, types)), tuple(results))
        unit.functions[define, *key] = function
        inner = Scope.of(unit, function)._replace(cleanups=())
        unit.later(lambda: define(inner, *key, *function.params))
    return function


def subroutine(
    scope: Scope,
    define: Callable[..., None],
    key: Sequence[Hashable],
    *args: Expr,
    results: Sequence[Type] = (),
) -> tuple[Var, ...]:
    function = procedure(scope, define, key, [arg.type for arg in args], results)
    made = scope.out.invoke(function, *args)
    propagate_cancel(scope)
    return made


def request(
    scope: Scope, request: Request, *args: Expr, results: Sequence[Type] = ()
) -> tuple[Var, ...]:
    """Call the procedure that is asked for, and hand it the flow and the depth."""
    handed = (*scope.flow.tags, *scope.flow.inside, scope.depth)
    return subroutine(scope, _enter, (request,), *handed, *args, results=results)


def _enter(scope: Scope, request: Request, *params: Expr) -> None:
    words, out = scope.unit.words, scope.out
    depth, *args = params[2 * words :]
    if request.is_event:
        depth = out.keep(fold.add(depth, fold.ONE))
        with out.if_(fold.gt(depth, fold.integer(limits.EVENT_DEPTH))):
            out.emit(nodes.Trap(Fault.DEPTH))
        spend(scope, fold.ONE)
    flow = Flow(params[:words], params[words : 2 * words])
    scope.unit.fulfil(scope._replace(flow=flow, depth=depth), request, args)


def spend(scope: Scope, steps: Expr) -> None:
    scope.out.do(Instruction.SPEND, steps)


def reset_steps(scope: Scope) -> None:
    scope.out.do(Instruction.RESET_STEPS)


# ---------------------------------------------------------------- `cancel NAME`


def start_cancel(scope: Scope, name: str) -> None:
    with scope.out.if_(scope.has_any(scope.flow.inside, [f"open {name}"])):
        scope.out.trace(Point.CANCEL_OUTER, fold.ref(name))
        scope.out.put(Register.CANCELLING, scope.unit.symbol(name))
        _leave(scope)


def propagate_cancel(scope: Scope) -> None:
    if scope.unit.reachable.cancellable and scope.cleanups is not None:
        with scope.out.if_(fold.nonzero(_CANCELLING)):
            _leave(scope)


def _leave(scope: Scope) -> None:
    if scope.cleanups is not None:
        for cleanup in reversed(scope.cleanups):
            cleanup(scope.out)
        scope.out.return_(*map(fold.zero, scope.out.function.results))


@contextmanager
def _caught(scope: Scope, name: str, actor: Expr) -> Iterator[Scope]:
    """Any `cancel NAME` leaves only what is built in the scope that this gives."""
    out = scope.out
    function = Function(f"cancellable {name}")
    inner = scope._replace(out=Scope.of(scope.unit, function).out, cleanups=())
    yield inner
    out.trace(Point.MARK, fold.ref(name), actor)
    out.invoke(function, *inner.out.capture())
    out.trace(Point.UNWIND)


@contextmanager
def cancellable(
    scope: Scope, name: str, actor: Expr, then: Callable[[], None] = lambda: None
) -> Iterator[Scope]:
    """What is built in the scope that this gives is left by a `cancel NAME`, from any depth."""
    unit, out = scope.unit, scope.out
    if name not in unit.reachable.cancellable:
        yield scope
        return
    with _caught(scope, name, actor) as inner:
        yield inner
    with out.if_(fold.eq(_CANCELLING, unit.symbol(name))):
        out.put(Register.CANCELLING, 0)
        then()
    propagate_cancel(scope)


@contextmanager
def finally_(scope: Scope, finish: Callable[[Scope], None]) -> Iterator[Scope]:
    """`finish` comes last even after a `cancel NAME`, and no such `cancel` reaches out of it."""
    unit, out = scope.unit, scope.out
    if not unit.reachable.cancellable:
        yield scope
        finish(scope)
        return
    with _caught(scope, "", fold.NOBODY) as inner:
        yield inner
    under_way = out.keep(_CANCELLING)
    out.put(Register.CANCELLING, 0)
    kept = scope.tag_set(name for name in unit.bits if not name.startswith("open "))
    inside = tuple(map(fold.bit_and, scope.flow.inside, kept))
    finish(scope._replace(flow=Flow(scope.flow.tags, inside)))
    out.put(Register.CANCELLING, under_way)
    propagate_cancel(scope)
