"""Writes procedures and searches into their callers, where tags and depths are mostly constants."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from houserule.interpreter.ir import nodes
from houserule.interpreter.ir.nodes import Function
from houserule.interpreter.passes.rewrite import Rewriter, Values
from houserule.interpreter.passes.simplify import Simplifier
from houserule.interpreter.passes.specialise import Assumptions
from houserule.interpreter.state import Column

# In statements. A larger callee is only moved, never copied.
_LARGEST_COPIED = 30
_LARGEST_CALLER = 1_500
# Python nests at most 20 loops and 100 blocks, and a callee can bring half of each.
_MOST_LOOPS, _MOST_BLOCKS, _MOST_CALLS = 6, 28, 16


def inline(roots: Sequence[Function], assumptions: Assumptions) -> list[Function]:
    """The program has been specialised under these assumptions, so it keeps to them."""
    inliner = _Inliner(roots, assumptions)
    return [inliner.run(root) for root in roots]


class _Inliner(Simplifier):
    def __init__(self, roots: Sequence[Function], assumptions: Assumptions) -> None:
        super().__init__()
        self._assumptions = assumptions
        calls = Counter(each for f in nodes.functions(roots) for each in nodes.callees(f))
        self._fit = {function for function, count in calls.items() if _is_fit(function, count)}

    def values(self, column: Column, of_somebody: bool) -> Values:
        return self._assumptions.values(column, of_somebody)

    def inlines(self, source: Function, into: Rewriter) -> bool:
        return (
            source in self._fit
            and source not in into.inlined
            and into.size < _LARGEST_CALLER
            and into.loops < _MOST_LOOPS
            and into.depth < _MOST_BLOCKS
            and len(into.inlined) < _MOST_CALLS
        )


def _is_fit(function: Function, calls: int) -> bool:
    """There is no jump, so it can return only at its end."""
    statements = list(nodes.statements(function.body))
    returns = [each for each in statements if isinstance(each, nodes.Return)]
    is_small = calls == 1 or len(statements) <= _LARGEST_COPIED
    return (
        is_small and returns in ([], function.body[-1:]) and bool(returns or not function.results)
    )
