"""Values. One without chance is a plain expression; dice are thrown in statements ahead of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce

from houserule.dsl.model import terms as t
from houserule.dsl.model.terms import Type, has_chance
from houserule.interpreter import state
from houserule.interpreter.compiler import actions, creatures, rolls, selections
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.layout import SLOT_READ
from houserule.interpreter.compiler.unit import Frame

_WORLD = {
    "round": f"CLOCK[{state.ROUND}]",
    "slot": f"CLOCK[{state.SLOT}]",
    "fighting": f"CLOCK[{state.PHASE}]",
    "winner": f"CLOCK[{state.WINNER}]",
}


def value(frame: Frame, term: t.Term) -> Code:
    unit = frame.unit
    match term:
        case t.Local():
            return frame.names[term.name]
        case t.Const():
            return c.NOBODY if term.type is Type.CREATURE else c.const(term.value)
        case t.Op():
            return _operation(frame, term)
        case t.Read():
            who, *key = in_order(frame, (term.who, term.key) if term.key else (term.who,))
            which = cell(frame, term.key.type, key[0]) if term.key else None
            return creatures.read(frame, term.store, who, term.part, which)
        case t.Fits():
            who, viewer = in_order(frame, (term.who, term.viewer))
            return creatures.fits(frame, who, term.adjective, viewer)
        case t.Holds(trait=t.Symbol(name=name)):
            return creatures.holds(frame, value(frame, term.who), name)
        case t.Holds():
            return creatures.holds_any(frame, *in_order(frame, (term.who, term.trait)))
        case t.Symbol():
            return unit.symbol(term.name)
        case t.Attribute():
            return creatures.attribute(frame, value(frame, term.who), term.name, term.trait)
        case t.Context(how="chosen"):
            return frame.event.chosen
        case t.Context():
            flow = frame.event.flow
            marks = flow.inside if term.how == "during" else flow.marks
            return unit.has(marks, f"{term.how} {term.name}")
        case t.World(name="game"):
            return c.GAME
        case t.World():
            if term.name == "slot":
                unit.layout.will_write(SLOT_READ)
            return Code(_WORLD[term.name])
        case t.Selection():
            return selections.expression(frame, term)
        case t.Part():
            roll = rolls.made(frame, term.of, wanted=term.name)
            assert roll.parts is not None
            return roll.parts[term.name]
        case t.Throw() | t.Roll() | t.Latest():
            return rolls.made(frame, term)
        case t.Named():
            return Code(f"TEST.find({unit.constant(term)})", somebody=True)
        case t.Able():
            return actions.able(frame, term)
    raise AssertionError(type(term))


def computed(frame: Frame, term: t.Term) -> Code:
    """A value at the start of a statement, where a search can be written in line."""
    if isinstance(term, t.Selection):
        return selections.in_line(frame, term)
    found = value(frame, term)
    return c.as_bit(found) if term.type is Type.YES_NO else found


def named(frame: Frame, term: t.Term, added_to: t.Term | None = None) -> Code:
    """A value to keep under a name. A sum of names can double each time, so it has a limit."""
    code, parts = computed(frame, term), t.walk((term, added_to))
    names = sum(isinstance(each, t.Local) and each.type is Type.NUMBER for each in parts)
    return c.call("product", code, c.ONE) if names > 1 and term.type is Type.NUMBER else code


def in_order(frame: Frame, terms: Sequence[t.Term]) -> list[Code]:
    """Left to right: what stands before a roll is read before the roll's rules can change it."""
    last_chance = max((i for i, term in enumerate(terms) if i and has_chance(term)), default=0)
    codes = (value(frame, term) for term in terms)
    return [frame.out.keep(code) if i < last_chance else code for i, code in enumerate(codes)]


def bounds(frame: Frame, *terms: t.Term | None) -> list[Code | None]:
    return [value(frame, term) if term else None for term in terms]


def all_hold(frame: Frame, condition: t.Condition) -> Code:
    return _all(frame, (clause.test for clause in condition))


def _all(frame: Frame, terms: Iterable[t.Term]) -> Code:
    found: list[Code] = []
    for term in terms:
        found.append(value(frame, term))
        if found[-1].const == 0:
            break
    return c.both(*found)


def cell(frame: Frame, type: Type, code: Code) -> Code:
    """A value as it is kept in a row."""
    if type is Type.CREATURE:
        return frame.number_of(code)
    return c.as_bit(code) if type is Type.YES_NO else code


def _operation(frame: Frame, term: t.Op) -> Code:
    operator = term.operator
    if operator in ("and", "or"):
        return _logic(frame, term)
    if operator in ("count", "sum"):
        return selections.tally(frame, *term.operands)
    if operator in ("==", "<", "<=", ">", ">="):
        return _comparison(frame, term)
    first, *rest = in_order(frame, term.operands)
    match operator:
        case "not":
            return c.negate(first)
        case "+":
            return c.add(first, *rest)
        case "-":
            return c.subtract(first, *rest)
        case "*":
            return c.multiply(first, *rest)
        case "/" | "up":
            return c.divide(first, rest[0], up=operator == "up")
        case "min" | "max":
            return reduce(lambda one, other: c.extreme(operator == "max", one, other), rest, first)
        case "clamp":
            return c.clamp(first, *rest)
        case "abs":
            return c.call("abs", first) if first.const is None else c.const(abs(first.const))
        case "sides":
            return first
        case "step":
            return creatures.stepped(frame, first, *rest)
        case "told":
            return c.call("TEST.told", first)
    assert operator in ("face", "matches")
    return c.call(operator, first, *rest)


def _logic(frame: Frame, term: t.Op) -> Code:
    if not has_chance(term.operands[1:]):
        if term.operator == "and":
            return _all(frame, term.operands)
        return c.either(*(value(frame, operand) for operand in term.operands))
    # Dice that the answer no longer depends on are not thrown.
    result = frame.out.variable(value(frame, term.operands[0]))
    for operand in term.operands[1:]:
        for _ in frame.out.when(result if term.operator == "and" else c.negate(result)):
            frame.out.assign(result, value(frame, operand))
    return result


def _comparison(frame: Frame, term: t.Op) -> Code:
    left, right = in_order(frame, term.operands)
    type = term.operands[0].type
    if type is Type.CREATURE:
        return c.same(left, right)
    if type is Type.YES_NO:
        left, right = c.negate(left), c.negate(right)
    return c.compare(term.operator, left, right)
