"""Goes through those whom a statement is done to."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from houserule.interpreter.ir import fold
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import ROW
from houserule.interpreter.lowering.context import calls
from houserule.interpreter.lowering.context.scope import Scope


@contextmanager
def each(scope: Scope, whom: Expr) -> Iterator[Expr]:
    """One creature, who may be nobody, or each of several in turn."""
    if whom.type is ROW:
        yield whom
        return
    calls.spend(scope, fold.length(whom))
    with scope.out.for_(whom) as one:
        yield one
