"""Strongly connected components, for cycles of rules and for Markov chains of fight states."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)
_DONE = float("inf")


def components(
    roots: Iterable[_Node], onward: Callable[[_Node], Iterable[_Node]]
) -> Iterator[list[_Node]]:
    """Each group of nodes that can all reach one another, after every group that it leads to.

    This is Tarjan's algorithm, with a stack of its own, since graphs may be very deep.
    """
    low: dict[_Node, float] = {}
    open_nodes: list[_Node] = []
    for root in roots:
        if root in low:
            continue
        low[root] = 0
        open_nodes.append(root)
        path = [(root, iter(onward(root)), 0)]
        while path:
            node, rest, height = path[-1]
            for other in rest:
                if other not in low:
                    low[other] = len(open_nodes)
                    path.append((other, iter(onward(other)), len(open_nodes)))
                    open_nodes.append(other)
                    break
                if low[other] < low[node]:
                    low[node] = low[other]
            else:
                path.pop()
                if low[node] == height:
                    group = open_nodes[height:]
                    del open_nodes[height:]
                    low.update(dict.fromkeys(group, _DONE))
                    yield group
                elif low[node] < low[path[-1][0]]:
                    low[path[-1][0]] = low[node]
