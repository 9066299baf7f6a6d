"""Notes at each roll, and at each call that may lead to one, which locals are still needed.

Those locals, the place in the code and the rows are all that the future of a fight rests on. So the
solver can tell when two ways for the dice to fall have come to the same thing.
"""

from __future__ import annotations

from collections.abc import Sequence

from houserule.interpreter.ir import nodes as n
from houserule.interpreter.ir.nodes import Block, Function, Var

# An ordered set, so that the printed code is the same each time.
Live = dict[Var, None]


def annotate_liveness(functions: Sequence[Function]) -> set[Function]:
    """Changes the whole program in place, and gives the functions that may roll."""
    rolling = _rolling(functions)
    for function in rolling:
        _block(function.body, {}, rolling)
    return rolling


def _rolling(functions: Sequence[Function]) -> set[Function]:
    callers: dict[Function, list[Function]] = {}
    found = []
    for function in functions:
        for statement in n.statements(function.body):
            if isinstance(statement, n.Roll):
                found.append(function)
            elif isinstance(statement, n.Invoke):
                callers.setdefault(statement.function, []).append(function)
    for function in found:
        found += callers.pop(function, ())
    return set(found)


def _block(block: Block, after: Live, rolling: set[Function]) -> Live:
    """What is live at its start. It errs toward more: an assignment and a jump end nothing."""
    live = dict(after)
    for statement in reversed(block):
        if isinstance(statement, (n.For, n.Repeat, n.Loop)):
            live = _block(statement.body, live | _carried(statement), rolling)
        elif inner := n.blocks(statement):
            for each in [_block(each, live, rolling) for each in inner]:
                live |= each
        for var in n.declared(statement):
            live.pop(var, None)
        if isinstance(statement, n.Invoke) and statement.function in rolling:
            statement.live = tuple(live)
        live.update(dict.fromkeys(n.variables(n.operands(statement))))
        if isinstance(statement, n.Roll):
            statement.live = tuple(live)
    return live


def _carried(loop: n.For | n.Repeat | n.Loop) -> Live:
    """What the next time round needs: the loop's progress, and all that it reads from outside."""
    inside = list(n.statements(loop.body))
    own = {var for each in (loop, *inside) for var in n.declared(each)}
    read = (var for each in inside for var in n.variables(n.operands(each)) if var not in own)
    progress: list[Var] = [loop.left] if isinstance(loop, n.Repeat) else []
    if isinstance(loop, n.For):
        progress += loop.index, *n.variables([loop.items])
    return dict.fromkeys((*progress, *read))
