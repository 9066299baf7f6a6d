"""Rewrites an expression in the light of what is known, and learns from a test's answer."""

from __future__ import annotations

import ast
from math import inf
from typing import NamedTuple

from houserule.dsl.text import limits
from houserule.interpreter.optimiser.effects import Change
from houserule.interpreter.optimiser.facts import Fact, Facts
from houserule.interpreter.optimiser.trees import at, column_of, is_variable, name_of

_NOTHING: frozenset[Change] = frozenset()
_MOST_TABLES = 4
_OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.NotEq: ast.Eq,
    ast.LtE: ast.Gt,
    ast.GtE: ast.Lt,
    ast.IsNot: ast.Is,
}


class Value(NamedTuple):
    """`key` is the same for expressions that are, and empty where that cannot be told."""

    node: ast.expr
    key: str = ""
    reads: frozenset[Change] = _NOTHING
    low: float = -inf
    high: float = inf


def constant(place: ast.expr, number: float) -> Value:
    return Value(at(place, ast.Constant(int(number))), str(int(number)), _NOTHING, number, number)


class Folder:
    """It never changes a node that it is given, since a test is read again to learn from it."""

    def __init__(self, ranges: dict[int, tuple[int, int]], steps: set[int]) -> None:
        """Some columns stay within `ranges`. `steps` gathers the keys that `RUNGS` must have."""
        self._ranges, self.steps = ranges, steps

    def value(self, node: ast.expr, facts: Facts) -> Value:
        match node:
            case ast.Constant(value=int(number)):
                return constant(node, number)._replace(node=node)
            case ast.Name(id=name) if is_variable(name):
                name = (facts[name].same_as if name in facts else "") or name
                found = Value(at(node, ast.Name(name, ast.Load())), name, frozenset((name,)))
            case ast.Name(id="NOBODY"):
                return Value(node, "NOBODY")
            case ast.Subscript():
                found = self._item(node, facts)
            case ast.BinOp():
                found = self._arithmetic(node, facts)
            case ast.UnaryOp(op=ast.USub()):
                inner = self.value(node.operand, facts)
                negated = at(node, ast.UnaryOp(node.op, inner.node))
                found = _made(negated, "-", [inner], -inner.high, -inner.low)
            case ast.IfExp():
                found = self._extreme(node, facts) or self._choice(node, facts)
            case ast.Call():
                found = self._call(node, facts)
            case ast.Tuple():
                items = [self.value(each, facts).node for each in node.elts]
                return Value(at(node, ast.Tuple(items, ast.Load())))
            case _:
                return self._whole(node, facts)
        if fact := facts.get(found.key):
            found = found._replace(low=max(found.low, fact.low), high=min(found.high, fact.high))
        return constant(node, found.low) if found.key and found.low == found.high else found

    def _whole(self, node: ast.expr, facts: Facts) -> Value:
        """`a or b` can stand for a value, so here it is not simplified as a test is."""
        if isinstance(node, ast.BoolOp):
            parts = [self.value(each, facts).node for each in node.values]
            return Value(at(node, ast.BoolOp(node.op, parts)))
        if isinstance(node, ast.Compare | ast.UnaryOp):
            return Value(self.test(node, facts))
        return Value(node)

    def _item(self, node: ast.Subscript, facts: Facts) -> Value:
        match node.value:
            case ast.Subscript(ast.Name(id="LADDER"), die):
                if stepped := self._stepped(die, self.value(node.slice, facts), facts):
                    return Value(stepped, low=0, high=limits.DIE_SIDES)
        row, column = self.value(node.value, facts), column_of(node)
        if column is None or not is_variable(name_of(row.node)):
            index = self.value(node.slice, facts).node
            return Value(at(node, ast.Subscript(row.node, index, ast.Load())))
        cell = at(node, ast.Subscript(row.node, node.slice, ast.Load()))
        bounds = self._ranges.get(column, (-inf, inf))
        return Value(cell, f"{row.key}[{column}]", row.reads | {column}, *bounds)

    def _stepped(self, die: ast.expr, steps: Value, facts: Facts) -> ast.expr | None:
        """Where the steps are few, a plain table for each is quicker than one that fills itself."""
        if steps.high - steps.low > _MOST_TABLES:
            return None
        if steps.key == "0":
            return self.value(die, facts).node
        if isinstance(choice := steps.node, ast.IfExp):
            ways = (self.value(way, facts) for way in (choice.body, choice.orelse))
            yes, no = (self._stepped(die, way, facts) for way in ways)
            return at(die, ast.IfExp(choice.test, yes, no)) if yes and no else None
        self.steps.update(range(int(steps.low), int(steps.high) + 1))
        rungs = at(
            die, ast.Subscript(at(die, ast.Name("RUNGS", ast.Load())), steps.node, ast.Load())
        )
        return at(die, ast.Subscript(rungs, self.value(die, facts).node, ast.Load()))

    def _arithmetic(self, node: ast.BinOp, facts: Facts) -> Value:
        left, right = self.value(node.left, facts), self.value(node.right, facts)
        low, high = -inf, inf
        if isinstance(node.op, ast.Add | ast.Sub) and right.key == "0":
            return left
        if isinstance(node.op, ast.Add):
            if left.key == "0":
                return right
            low, high = left.low + right.low, left.high + right.high
        elif isinstance(node.op, ast.Sub):
            low, high = left.low - right.high, left.high - right.low
        elif (
            isinstance(node.op, ast.Mult) and name_of(getattr(left.node, "func", node)) == "random"
        ):
            low, high = min(0, right.low), max(0, right.high - 1)
        both = at(node, ast.BinOp(left.node, node.op, right.node))
        return _made(both, type(node.op).__name__, [left, right], low, high)

    def _call(self, node: ast.Call, facts: Facts) -> Value:
        given = [self.value(each, facts) for each in node.args]
        call = at(node, ast.Call(node.func, [each.node for each in given], []))
        if name_of(node.func) == "abs":
            return _made(call, "abs", given, 0, inf)
        if name_of(node.func) == "floor":
            return Value(call, "", _NOTHING, given[0].low, given[0].high)
        return Value(call)

    def _choice(self, node: ast.IfExp, facts: Facts) -> Value:
        test = self.test(node.test, facts)
        if isinstance(test, ast.Constant):
            return self.value(node.body if test.value else node.orelse, facts)
        yes = self.value(node.body, self.assuming(test, True, facts))
        no = self.value(node.orelse, self.assuming(test, False, facts))
        chosen = at(node, ast.IfExp(test, yes.node, no.node))
        return Value(chosen, "", _NOTHING, min(yes.low, no.low), max(yes.high, no.high))

    def _extreme(self, node: ast.IfExp, facts: Facts) -> Value | None:
        """The larger or smaller of two values, as `code.extreme` writes it."""
        test = node.test
        if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.Gt | ast.Lt):
            return None
        sides = test.left, test.comparators[0]
        if not all(map(_is_again, sides, (node.body, node.orelse))):
            return None
        one, other = (
            self.value(getattr(s, "value", s) if _is_kept(s) else s, facts) for s in sides
        )
        most = isinstance(test.ops[0], ast.Gt)
        if one.high <= other.low or other.high <= one.low:
            return one if (other.high <= one.low) == most else other
        (left, yes), (right, no) = map(_twice, sides, (one, other))
        both = ast.IfExp(at(node, ast.Compare(left, test.ops, [right])), yes, no)
        pick = max if most else min
        bounds = pick(one.low, other.low), pick(one.high, other.high)
        return _made(at(node, both), pick.__name__, [one, other], *bounds)

    # ------------------------------------------------------------ Tests

    def test(self, node: ast.expr, facts: Facts) -> ast.expr:
        """An expression that is true just when this one is."""
        if isinstance(node, ast.BoolOp):
            return self._logic(node, facts)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            inner = self.test(node.operand, facts)
            if isinstance(inner, ast.Constant):
                return constant(node, not inner.value).node
            return at(node, ast.UnaryOp(node.op, inner))
        found, is_opposite, truth = self._question(node, facts)
        if truth is None and found.key in facts:
            truth = facts[found.key].truth
        return found.node if truth is None else constant(node, truth != is_opposite).node

    def _logic(self, node: ast.BoolOp, facts: Facts) -> ast.expr:
        goes_on = isinstance(node.op, ast.And)
        kept: list[ast.expr] = []
        for each in node.values:
            part = self.test(each, facts)
            if not isinstance(part, ast.Constant):
                kept.append(part)
                facts = self.assuming(part, goes_on, facts)
            elif bool(part.value) != goes_on:
                return part
        if len(kept) < 2:
            return kept[0] if kept else constant(node, goes_on).node
        return at(node, ast.BoolOp(node.op, kept))

    def _question(self, node: ast.expr, facts: Facts) -> tuple[Value, bool, bool | None]:
        """`a != b` is the opposite of `a == b`, so both have one key. The truth is the key's."""
        if not isinstance(node, ast.Compare):
            found = self.value(node, facts)
            is_sure = found.low > 0 or found.high < 0 or found.low == found.high
            return found, False, found.low != 0 if is_sure else None
        left, right = self.value(node.left, facts), self.value(node.comparators[0], facts)
        written = type(node.ops[0])
        sign = _OPPOSITES.get(written, written)
        asked = at(node, ast.Compare(left.node, node.ops, [right.node]))
        return (
            _made(asked, sign.__name__, [left, right]),
            sign is not written,
            _truth(sign, left, right),
        )

    def assuming(self, test: ast.expr, truth: bool, facts: Facts) -> Facts:
        facts = dict(facts)
        self._learn(test, truth, facts)
        return facts

    def _learn(self, test: ast.expr, truth: bool, facts: Facts) -> None:
        if isinstance(test, ast.BoolOp):
            for part in test.values if truth == isinstance(test.op, ast.And) else ():
                self._learn(part, truth, facts)
        elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            self._learn(test.operand, not truth, facts)
        else:
            found, is_opposite, _ = self._question(test, facts)
            _note(found, facts, truth=truth != is_opposite)
            if isinstance(test, ast.Compare):
                self._narrow(test, truth != is_opposite, facts)

    def _narrow(self, test: ast.Compare, truth: bool, facts: Facts) -> None:
        left, right = self.value(test.left, facts), self.value(test.comparators[0], facts)
        sign = _OPPOSITES.get(type(test.ops[0]), type(test.ops[0]))
        if sign is ast.Is and not truth and right.key == "NOBODY" and left.key in facts:
            if follows := facts[left.key].if_somebody:
                self._learn(follows, True, facts)
        elif sign is ast.Eq and truth and right.low == right.high:
            _note(left._replace(low=right.low, high=right.high), facts)
        elif sign in (ast.Gt, ast.Lt):
            larger, smaller = (left, right) if (sign is ast.Gt) == truth else (right, left)
            _note(larger._replace(low=max(larger.low, smaller.low + truth)), facts)
            _note(smaller._replace(high=min(smaller.high, larger.high - truth)), facts)


def _made(
    node: ast.expr, word: str, parts: list[Value], low: float = -inf, high: float = inf
) -> Value:
    keys = [part.key for part in parts]
    key = f"{word}({','.join(keys)})" if all(keys) else ""
    return Value(node, key, _NOTHING.union(*(part.reads for part in parts)), low, high)


def _note(value: Value, facts: Facts, truth: bool | None = None) -> None:
    if value.key and value.reads:
        old = facts.get(value.key) or Fact(value.reads)
        known = old.truth if truth is None else truth
        facts[value.key] = old._replace(low=value.low, high=value.high, truth=known)


def _truth(sign: type[ast.cmpop], left: Value, right: Value) -> bool | None:
    if sign is ast.Lt:
        sign, left, right = ast.Gt, right, left
    if sign is ast.Gt and (left.low > right.high or left.high <= right.low):
        return left.low > right.high
    if sign is ast.Eq and (left.low > right.high or left.high < right.low):
        return False
    if left.key and left.key == right.key and sign is not ast.NotIn:
        return sign is not ast.Gt
    return None


def _is_kept(node: ast.expr) -> bool:
    return isinstance(node, ast.NamedExpr)


def _is_again(first: ast.expr, again: ast.expr) -> bool:
    if isinstance(first, ast.NamedExpr):
        return first.target.id == name_of(again)
    return isinstance(first, ast.Name | ast.Constant | ast.UnaryOp) and (
        ast.dump(first) == ast.dump(again)
    )


def _twice(old: ast.expr, new: Value) -> tuple[ast.expr, ast.expr]:
    if not isinstance(old, ast.NamedExpr) or isinstance(new.node, ast.Name | ast.Constant):
        return new.node, new.node
    again = at(old, ast.Name(old.target.id, ast.Load()))
    return at(old, ast.NamedExpr(old.target, new.node)), again
