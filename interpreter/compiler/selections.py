"""Selections, as plain loops over the line-up."""

from __future__ import annotations

from collections.abc import Callable

from houserule.dsl.model import terms as t
from houserule.dsl.model.terms import Type, has_chance
from houserule.interpreter import state
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler import dice, procedures, values
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.unit import Frame

EMPTY = Code("()", None, True)
Test = Callable[[Frame, Code], Code]


def expression(frame: Frame, term: t.Selection) -> Code:
    if has_chance(term):
        return in_line(frame, term)
    return procedures.helper(frame, lambda inner: in_line(inner, term))


def in_line(frame: Frame, term: t.Selection) -> Code:
    count = frame.out.keep(values.value(frame, term.count)) if term.count else None
    items = _items(frame, term)
    creatures = term.among is Type.CREATURES
    procedures.spend_on_searches(frame, items, (term.condition, term.ranking))

    def test(inner: Frame, it: Code) -> Code:
        return values.value(inner.bind({"it": it}), term.condition)

    if term.quantifier == "any":
        return _any(frame, items, creatures, test)
    if term.quantifier == "first" and count is None:
        return first(frame, items, test, term.ranking, creatures)
    found = every(frame, items, test, term.ranking, creatures)
    if term.quantifier == "random":
        none = c.NOBODY if creatures else c.ZERO
        return dice.drawn(frame, found, count, none)
    return found if count is None else Code(f"{found}[:{c.clamp(count, c.ZERO, None)}]")


def _items(frame: Frame, term: t.Selection) -> Code:
    unit = frame.unit
    if term.among is Type.CREATURES:
        return frame.lineup()
    if term.owner is None:
        return unit.constant(tuple(unit.symbols.number(name) for name in term.traits))
    owner = frame.out.keep(values.value(frame, term.owner))
    if term.among is Type.FACES:
        return owner
    held = ((n, frame.read(owner, state.holds(n))) for n in term.traits if n in unit.cast.bundles)
    runs = [f"*({unit.symbol(name)},) * {copies}" for name, copies in held if copies.const != 0]
    return Code(f"[{', '.join(runs)}]") if runs else EMPTY


def never(frame: Frame, creatures: bool, test: Test) -> bool:
    """Whether the test fails for everything, whatever it is."""
    scratch = frame.unit.new_writer()
    return test(frame._replace(out=scratch), scratch.parameter(creatures)).const == 0


def _any(frame: Frame, items: Code, creatures: bool, test: Test) -> Code:
    if never(frame, creatures, test):
        return c.FALSE
    out = frame.out
    found = out.variable(c.FALSE)
    with out.numbered(items, creatures, wanted=False) as (_, it):
        for _ in out.when(test(frame, it)):
            out.assign(found, c.TRUE)
            out.line("break")
    return found


def first(
    frame: Frame, items: Code, test: Test, ranking: t.Ranking, creatures: bool = True
) -> Code:
    none = c.NOBODY if creatures else c.ZERO
    if never(frame, creatures, test):
        return none
    out = frame.out
    found = out.variable(none)
    best = out.variable(Code("None")) if ranking else found
    with out.numbered(items, creatures, wanted=False) as (_, it):
        for _ in out.when(test(frame, it)):
            if ranking:
                key = out.keep(rank(frame, it, ranking))
                with out.block(f"if {best} is None or {key} < {best}"):
                    out.assign(best, key)
                    out.assign(found, it)
            else:
                out.assign(found, it)
                out.line("break")
    return found._replace(stable=True)


def every(
    frame: Frame, items: Code, test: Test, ranking: t.Ranking, creatures: bool = True
) -> Code:
    if never(frame, creatures, test):
        return EMPTY
    out = frame.out
    found = out.variable(Code("[]"))
    with out.numbered(items, creatures, wanted=False) as (_, it):
        for _ in out.when(test(frame, it)):
            entry = f"({rank(frame, it, ranking)}, {it})" if ranking else it.text
            out.line(f"{found}.append({entry})")
    return out.keep(c.call("ranked", found)) if ranking else found._replace(stable=True)


def rank(frame: Frame, it: Code, ranking: t.Ranking) -> Code:
    """A key by which the one that should come first sorts lowest."""
    inner = frame.bind({"it": it})
    keys = ((most, values.cell(inner, x.type, values.value(inner, x))) for most, x in ranking)
    return c.tupled(c.subtract(c.ZERO, key) if most else key for most, key in keys)


def tally(frame: Frame, group: t.Term, each: t.Term | None = None) -> Code:
    def emit(inner: Frame) -> Code:
        items = values.computed(inner, group)
        if each is None:
            return c.ZERO if items == EMPTY else c.call("len", items)
        procedures.spend_on_searches(inner, items, each)
        total = inner.out.variable(c.ZERO)
        with inner.out.numbered(items, group.type is Type.CREATURES, wanted=False) as (_, it):
            inner.out.assign(total, c.add(total, values.value(inner.bind({"it": it}), each)))
        return total

    return emit(frame) if has_chance(group) else procedures.helper(frame, emit)
