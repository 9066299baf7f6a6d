"""Reads the scene's policy, which `state/policy.py` lays out, and decides by it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from houserule.dsl.analysis.decisions import MOST_NUMBERS, Gauge, Question, Reading
from houserule.dsl.model.terms import Facet, Type
from houserule.interpreter import state
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr, Var
from houserule.interpreter.ir.operations import INT, ROW, ROWS, Op, Point
from houserule.interpreter.lowering.context import calls
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import creatures, dice, selections
from houserule.interpreter.state import Style, policy
from houserule.interpreter.state.policy import Aim, Subject, When


def uses(scope: Scope, *styles: Style) -> bool:
    return not scope.unit.scenario.styles.isdisjoint(styles)


def _at(start: Expr, offset: int = 0) -> Expr:
    return fold.primitive(INT, Op.POLICY, _packed(start, 1, offset))


def _packed(number: Expr, size: int, offset: int) -> Expr:
    return fold.primitive(INT, Op.PACK, number, fold.integer(size), fold.integer(offset))


def _block(scope: Scope, who: Expr) -> Expr:
    """Where it starts."""
    side, group = fold.load(who, state.SIDE), fold.load(who, state.GROUP)
    has_turned = fold.ne(side, fold.load(who, state.HOME))
    number = fold.select(
        *(has_turned, _packed(side, 2, policy.block_of_turncoats(0))),
        *(fold.nonzero(group), group),
        *(fold.nonzero(who), _packed(side, 2, policy.block_of_newcomers(0))),
        fold.ZERO,
    )
    return _packed(number, policy.block_size(len(scope.unit.decisions.points)), 0)


def is_solved_for(scope: Scope, who: Expr) -> Expr:
    if not uses(scope, Style.BEST):
        return fold.FALSE
    return fold.nonzero(_at(calls.formula(scope, _block, (), who)))


def choose(scope: Scope, count: Expr) -> Expr:
    """The index of the best of so many options. Among equals the solver takes the first."""
    face = Var(INT)
    scope.out.emit(nodes.Roll(face, None, count, fold.ONE, fold.ZERO, fold.FALSE, chosen=True))
    return scope.out.keep(fold.subtract(count, face))


class Setting:
    """That of one creature for one point. In code for no search, most of it is known to be 0."""

    def __init__(self, scope: Scope, who: Expr, point: int) -> None:
        self._who, self._is_searched = who, uses(scope, Style.GOOD)
        block = calls.formula(scope, _block, (), who)
        self._start = scope.out.keep(_packed(block, 1, 1 + point * policy.SETTING_SIZE))
        self.priority, self.option = self._read(policy.PRIORITY), self._read(policy.OPTION)
        self.is_never, self.is_always = (
            fold.eq(self._read(policy.WHEN), fold.integer(when))
            for when in (When.NEVER, When.ALWAYS)
        )
        aim = _at(self._start, policy.AIM)
        self.is_aimed = fold.nonzero(aim)
        is_random = fold.eq(aim, fold.integer(Aim.AT_RANDOM))
        self.is_random = is_random if uses(scope, Style.SPREAD) else fold.FALSE

    def _read(self, offset: int) -> Expr:
        return _at(self._start, offset) if self._is_searched else fold.ZERO

    def passes(self, scope: Scope, other: Expr, numbers: Sequence[Expr] = ()) -> Expr:
        if not self._is_searched:
            return fold.TRUE
        padded = (*numbers, *[fold.ZERO] * MOST_NUMBERS)[:MOST_NUMBERS]
        has_tests = fold.nonzero(_at(self._start, policy.TESTS + policy.SIGN))
        tested = calls.formula(scope, _passes, (), self._start, self._who, other, *padded)
        is_open = fold.lt(_rank(self._start, other), fold.integer(policy.BARRED))
        return fold.and_(is_open, fold.or_(fold.not_(has_tests), tested))

    def pick(self, scope: Scope, options: Expr) -> Expr:
        """One of these creatures, which are in the tactics' order, or nobody."""
        out = scope.out
        found = out.variable(fold.NOBODY)
        with out.if_(self.is_random):
            out.trace(Point.AIM, fold.length(options))
            out.assign(found, dice.draw_one(scope, options))
        with out.else_(), out.if_(fold.nonzero(fold.length(options))):
            first = fold.item(options, fold.ZERO)
            if self._is_searched:
                is_open = fold.and_(self.is_aimed, fold.gt(fold.length(options), fold.ONE))
                ranked = calls.formula(scope, _ranked, (), self._start, self._who, options)
                first = fold.select(is_open, ranked, first)
            out.assign(found, first)
        return out.keep(found)


def _rank(start: Expr, other: Expr) -> Expr:
    table = _at(start, policy.RANKS)
    entry = fold.primitive(INT, Op.PACK, table, fold.ONE, fold.load(other, state.GROUP))
    return fold.select(fold.nonzero(table), _at(entry), fold.ZERO)


def _passes(scope: Scope, start: Expr, me: Expr, other: Expr, *numbers: Expr) -> Expr:
    out = scope.out
    result, test = out.variable(fold.TRUE), out.variable(_packed(start, 1, policy.TESTS))
    with out.repeat(fold.integer(policy.MOST_TESTS)):
        sign, subject, gauge, cut = (out.keep(_at(test, at)) for at in range(policy.TEST_SIZE))
        out.break_if(fold.not_(fold.nonzero(sign)))
        is_mine = fold.or_(fold.eq(subject, fold.integer(Subject.ME)), fold.lt(gauge, fold.ZERO))
        which = fold.primitive(INT, Op.ABS, gauge), fold.select(is_mine, me, other)
        value = out.variable(calls.formula(scope, _gauge, (), *which, me))
        for at, number in enumerate(numbers, Subject.NUMBER):
            with out.if_(fold.eq(subject, fold.integer(at))):
                less = fold.select(fold.nonzero(gauge), value, fold.ZERO)
                out.assign(value, fold.subtract(number, less))
        with out.if_(fold.ne(fold.ge(value, cut), fold.gt(sign, fold.ZERO))):
            out.assign(result, fold.FALSE)
        out.assign(test, _packed(test, 1, policy.TEST_SIZE))
    return result


def _ranked(scope: Scope, start: Expr, me: Expr, options: Expr) -> Expr:
    def key(inner: Scope, offset: int, one: Expr) -> Expr:
        test = _packed(start, 1, offset)
        is_used = fold.nonzero(_at(start, offset + policy.SIGN))
        return fold.select(is_used, calls.formula(inner, _key, (), test, one, me), fold.ZERO)

    def keys(inner: Scope, one: Expr) -> list[Expr]:
        found = key(inner, policy.LEAD, one), _rank(start, one), key(inner, policy.TIE, one)
        return [*map(inner.out.keep, found)]

    return selections.lowest(scope, options, lambda *_: fold.TRUE, keys, 3)


def _key(scope: Scope, test: Expr, one: Expr, me: Expr) -> Expr:
    out, cut = scope.out, _at(test, policy.CUT)
    gauge = out.keep(calls.formula(scope, _gauge, (), _at(test, policy.GAUGE), one, me))
    value = out.keep(fold.select(fold.nonzero(cut), fold.as_int(fold.ge(gauge, cut)), gauge))
    return fold.select(fold.gt(_at(test, policy.SIGN), fold.ZERO), fold.negate(value), value)


def _gauge(scope: Scope, number: Expr, one: Expr, me: Expr) -> Expr:
    cases = (
        (fold.eq(number, fold.integer(at)), _read(scope, gauge, one, me))
        for at, gauge in enumerate(scope.unit.decisions.gauges)
    )
    return fold.select(*(each for case in cases for each in case), fold.ZERO)


def _read(scope: Scope, gauge: Gauge, one: Expr, me: Expr) -> Expr:
    match gauge.reading:
        case Reading.STANDING:
            return fold.as_int(creatures.standing(scope, one))
        case Reading.STORED:
            return creatures.read(scope, gauge.name, one)
        case Reading.MISSING:
            parts = (creatures.read(scope, gauge.name, one, p) for p in (Facet.MAX, Facet.VALUE))
            return fold.subtract(*parts)
        case Reading.HOLDS:
            return fold.as_int(creatures.holds(scope, one, gauge.name))
        case Reading.LATER:
            return fold.as_int(fold.gt(*(fold.load(each, state.PLACE) for each in (one, me))))
        case Reading.COUNT:
            return calls.formula(scope, _count, (gauge.name,), one)
        case _:
            assert_never(gauge.reading)


def _count(scope: Scope, word: str, one: Expr) -> Expr:
    out = scope.out
    count = out.variable(fold.ZERO)
    with out.for_(fold.LINEUP) as other:
        fits = creatures.fits(scope, other, word, one)
        with out.if_(fold.and_(fits, creatures.standing(scope, other))):
            out.assign(count, fold.add(count, fold.ONE))
    return count


# ---------------------------------------------------------------- Choices in a head


def answer(
    scope: Scope,
    key: tuple[object, str],
    who: Expr,
    options: Sequence[Expr],
    usual: Expr,
    may_stop: bool,
) -> Expr:
    """`options` are the ends of a range, or a list. With `may_stop`, none is an answer too."""
    number = scope.unit.decisions.number(key) if scope.unit.scenario.styles else None
    if number is None:
        return usual
    out, question = scope.out, scope.unit.decisions.points[number]
    assert isinstance(question, Question)
    found, options = out.variable(usual), [*map(out.keep, options)]
    size = (
        fold.add(fold.subtract(*options[::-1]), fold.ONE) if options[1:] else fold.length(*options)
    )
    size = out.keep(size)

    def option(index: Expr) -> Expr:
        return fold.add(options[0], index) if options[1:] else fold.item(options[0], index)

    with out.if_(fold.gt(size, fold.integer(0 if may_stop else 1))):
        if uses(scope, Style.BEST):
            with out.if_(is_solved_for(scope, who)):
                index = choose(scope, fold.add(size, fold.integer(1 + may_stop)))
                other = option(fold.subtract(index, fold.ONE))
                other = fold.select(fold.gt(index, size), fold.zero(usual.type), other)
                out.assign(found, fold.select(fold.nonzero(index), other, found))
        if uses(scope, Style.GOOD, Style.SPREAD):
            setting = Setting(scope, who, number)
            other = scope.names.get(question.other, fold.NOBODY)
            numbers = [scope.names.get(name, fold.ZERO) for name in question.numbers]
            passes = setting.passes(
                scope, other, [n if n.type is INT else fold.ZERO for n in numbers]
            )
            if question.type is Type.YES_NO:
                is_wanted = fold.or_(setting.is_always, fold.nonzero(found))
                out.assign(
                    found, fold.as_int(fold.and_(fold.not_(setting.is_never), is_wanted, passes))
                )
            elif options[0].type is ROWS and usual.type is ROW:
                with out.if_(fold.and_(setting.is_aimed, fold.nonzero(found))):
                    out.assign(found, setting.pick(scope, options[0]))
            elif not may_stop:
                counted = setting.option
                index = fold.add(
                    counted, fold.select(fold.lt(counted, fold.ZERO), size, fold.integer(-1))
                )
                with out.if_(fold.and_(fold.nonzero(counted), passes)):
                    out.assign(
                        found, option(fold.clamp(index, fold.ZERO, fold.subtract(size, fold.ONE)))
                    )
    return out.keep(found)
