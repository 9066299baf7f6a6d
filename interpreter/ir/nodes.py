"""The tree of the IR. Nodes are compared by identity, and a pass builds new ones.

Every expression knows its `size` in nodes, and whether it `has_effect`: whether it may trap or
trace, so that it has to be evaluated even if nobody uses its value.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, assert_never

from attrs import Factory, define

from houserule.interpreter.ir.operations import (
    Decision,
    Fault,
    Instruction,
    Op,
    Point,
    Register,
    Type,
)
from houserule.interpreter.state import Column

if TYPE_CHECKING:
    from attrs import define as node
else:
    node = define(eq=False, repr=False, weakref_slot=False, slots=False, getstate_setstate=False)


# ---------------------------------------------------------------- Expressions


class _Leaf:
    has_effect: ClassVar[bool] = False
    size: ClassVar[int] = 1
    args: ClassVar[tuple[Expr, ...]] = ()


@node
class Const(_Leaf):
    """A list or table is a tuple. Of a ROW, 0 is nobody and 1 the game. A REF is any object."""

    type: Type
    value: Any


@node
class Var(_Leaf):
    """A local. Unless it is `mutable`, it has the value that it was declared with."""

    type: Type
    mutable: bool = False


@node
class Get(_Leaf):
    register: Register
    type: ClassVar[Type] = Type.INT


@node
class Load:
    """A cell. Its one argument is the row."""

    type: Type
    column: Column
    args: tuple[Expr]
    has_effect: bool
    size: int


@node
class Prim:
    type: Type
    op: Op
    args: tuple[Expr, ...]
    has_effect: bool
    size: int


@node
class Call:
    """Of a formula."""

    type: Type
    function: Function
    args: tuple[Expr, ...]
    has_effect: bool
    size: int


@node
class Trace:
    type: Type
    point: Point
    args: tuple[Expr, ...]
    size: int
    has_effect: ClassVar[bool] = True


Expr = Const | Var | Get | Load | Prim | Call | Trace


# ---------------------------------------------------------------- Statements


@node
class Let:
    var: Var
    value: Expr


@node
class Assign:
    var: Var
    value: Expr


@node
class Eval:
    value: Expr


@node
class Store:
    row: Expr
    column: Column
    value: Expr


@node
class Put:
    register: Register
    value: Expr


@node
class Do:
    instruction: Instruction
    args: tuple[Expr, ...]
    result: Var | None = None


@node
class Invoke:
    """Calls a procedure. `live` is as for a `Roll`."""

    function: Function
    args: tuple[Expr, ...]
    results: tuple[Var, ...] = ()
    live: tuple[Var, ...] = ()


@node
class Roll:
    """Throws `count` dice, `abs(advantage) + 1` times over, and keeps the highest or lowest sum.

    `faces` run from highest to lowest. With a `cut`, the rules only ask whether the sum reaches it.
    A roll that is not `shown` picks an item at random. One that is `chosen` is no matter of chance:
    the solver tries every face of its one die, and takes the best. `live` are the locals that are
    still needed afterwards, once the liveness pass has found them.
    """

    total: Var
    faces: Var | None
    die: Expr
    count: Expr
    advantage: Expr
    explodes: Expr
    cut: Expr | None = None
    shown: bool = True
    chosen: bool = False
    live: tuple[Var, ...] = ()

    @property
    def args(self) -> tuple[Expr, ...]:
        dice = self.die, self.count, self.advantage, self.explodes
        return (*dice, self.cut) if self.cut else dice


@node
class Choose:
    """A decision. `about` tells the host which.

    The `policy` is what the game's tactics do: a value, which a player is offered as the default,
    or a procedure that is called with the arguments unless a player takes its place.
    """

    result: Var | None
    decision: Decision
    about: object
    args: tuple[Expr, ...]
    policy: Expr | Function | None


@node
class Trap:
    fault: Fault


@node
class If:
    test: Expr
    then: Block
    otherwise: Block


@node
class For:
    index: Var
    item: Var
    items: Expr
    body: Block


@node
class Repeat:
    """`left` runs from `count` down to 1."""

    left: Var
    count: Expr
    body: Block


@node
class Loop:
    """Runs until a `Break` or a `Return`."""

    body: Block


@node
class Break:
    pass


@node
class Return:
    values: tuple[Expr, ...] = ()


@node
class Site:
    """Marks code as coming from one rule. A trap reports the sites that it is inside."""

    rule: object
    body: Block


Statement = (
    Let | Assign | Eval | Store | Put | Do | Invoke | Roll | Choose | Trap
    | If | For | Repeat | Loop | Break | Return | Site
)  # fmt: skip
Block = list[Statement]


@node
class Function:
    """A formula changes no state and rolls nothing, so a `Call` of it is an expression.

    Any other function is a procedure. `name` is only for people who read the printed IR.
    """

    name: str
    params: tuple[Var, ...] = ()
    results: tuple[Type, ...] = ()
    body: Block = Factory(list)
    is_formula: bool = False
    has_effect: bool = True


# ---------------------------------------------------------------- Walking


def operands(statement: Statement) -> Sequence[Expr]:
    """The expressions of a statement, but not those of the blocks inside it."""
    match statement:
        case Let() | Assign() | Eval() | Put():
            return (statement.value,)
        case If():
            return (statement.test,)
        case Store():
            return statement.value, statement.row
        case Do() | Invoke() | Roll():
            return statement.args
        case Choose():
            policy = statement.policy
            if policy is None or isinstance(policy, Function):
                return statement.args
            return *statement.args, policy
        case For():
            return (statement.items,)
        case Repeat():
            return (statement.count,)
        case Return():
            return statement.values
        case Trap() | Loop() | Break() | Site():
            return ()
        case _:
            assert_never(statement)


def declared(statement: Statement) -> Sequence[Var]:
    """The locals that a statement makes: for the rest of its block, or a loop's for its body."""
    match statement:
        case Let():
            return (statement.var,)
        case Invoke():
            return statement.results
        case Do() | Choose():
            return (statement.result,) if statement.result else ()
        case Roll():
            return (statement.total, statement.faces) if statement.faces else (statement.total,)
        case For():
            return statement.index, statement.item
        case Repeat():
            return (statement.left,)
        case _:
            return ()


def blocks(statement: Statement) -> Sequence[Block]:
    if isinstance(statement, If):
        return statement.then, statement.otherwise
    return (statement.body,) if isinstance(statement, (For, Repeat, Loop, Site)) else ()


def statements(block: Block) -> Iterator[Statement]:
    """Every statement in a block, at any depth, in no particular order."""
    waiting = [block]
    while waiting:
        for statement in waiting.pop():
            yield statement
            waiting += blocks(statement)


def subexpressions(roots: Sequence[Expr]) -> list[Expr]:
    found = list(roots)
    for each in found:
        found += each.args
    return found


def variables(roots: Sequence[Expr]) -> list[Var]:
    return [each for each in subexpressions(roots) if isinstance(each, Var)]


def callees(function: Function) -> Iterator[Function]:
    for statement in statements(function.body):
        if isinstance(statement, Invoke):
            yield statement.function
        elif isinstance(statement, Choose) and isinstance(statement.policy, Function):
            yield statement.policy
        for each in subexpressions(operands(statement)):
            if isinstance(each, Call):
                yield each.function


def functions(roots: Sequence[Function], known: Container[Function] = ()) -> list[Function]:
    """The roots and all that they call, short of those that are known."""
    found = dict.fromkeys(root for root in roots if root not in known)
    waiting = list(found)
    for function in waiting:
        for callee in callees(function):
            if callee not in found and callee not in known:
                found[callee] = None
                waiting.append(callee)
    return waiting


def has_effect(block: Block) -> bool:
    """Whether the body of a formula may trap or trace."""
    return any(
        isinstance(statement, Trap)
        or (isinstance(statement, Do) and statement.instruction is not Instruction.PUSH)
        or any(each.has_effect for each in operands(statement))
        for statement in statements(block)
    )


def breaks(block: Block) -> bool:
    """Whether it may leave the loop that it is in."""
    return any(
        isinstance(each, Break) or (isinstance(each, If | Site) and any(map(breaks, blocks(each))))
        for each in block
    )
