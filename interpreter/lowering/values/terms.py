"""The one match over values, and their operators."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import assert_never

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event
from houserule.dsl.model.terms import ContextKind, Operator, Type, WorldValue, has_chance
from houserule.interpreter import state
from houserule.interpreter.ir import fold, nodes
from houserule.interpreter.ir.nodes import Expr
from houserule.interpreter.ir.operations import BOOL, INT, INTS, ROW, Op, Point, Register
from houserule.interpreter.lowering.context import calls, cells
from houserule.interpreter.lowering.context.requests import MakeRoll
from houserule.interpreter.lowering.context.scope import Scope
from houserule.interpreter.lowering.values import (
    creatures,
    dice,
    handfuls,
    latest,
    legality,
    marks,
    selections,
)

_PARTS_OF_DICE = (Operator.COUNT_OF_DICE, Operator.DIE_OF_DICE, Operator.BONUS_OF_DICE)
# In a bonus to a roll: how many times over its dice are thrown.
TIMES = "(times)"
# Bound where all dice are the doer's own, so that the story says whose they are.
ROLLS_OWN = "(rolls own)"
_PLAIN = {
    Operator.ADD: Op.ADD,
    Operator.SUBTRACT: Op.SUBTRACT,
    Operator.MULTIPLY: Op.MULTIPLY,
    Operator.DIVIDE: Op.DIVIDE,
    Operator.DIVIDE_UP: Op.DIVIDE_UP,
    Operator.MIN: Op.MIN,
    Operator.MAX: Op.MAX,
    Operator.ABS: Op.ABS,
    Operator.NOT: Op.NOT,
    Operator.EQUAL: Op.EQ,
    Operator.LESS: Op.LT,
    Operator.AT_MOST: Op.LE,
    Operator.MORE: Op.GT,
    Operator.AT_LEAST: Op.GE,
}


def value(scope: Scope, term: t.Term) -> Expr:
    match term:
        case t.Local():
            return scope.names[term.name]
        case t.Const():
            return fold.constant(cells.type_of(term.type), term.value)
        case t.Op():
            return _operation(scope, term)
        case t.Read(key=None):
            return creatures.read(scope, term.store, value(scope, term.who), term.part)
        case t.Read():
            assert term.key is not None
            who, key = in_order(scope, (term.who, term.key))
            return creatures.read(
                scope, term.store, who, term.part, cells.key_of(term.key.type, key)
            )
        case t.Fits():
            who, viewer = in_order(scope, (term.who, term.viewer))
            return creatures.fits(scope, who, term.adjective, viewer)
        case t.Holds(trait=t.Symbol(name=name)):
            return creatures.holds(scope, value(scope, term.who), name)
        case t.Holds():
            return creatures.holds_any(scope, *in_order(scope, (term.who, term.trait)))
        case t.Symbol():
            return scope.unit.symbol(term.name)
        case t.Attribute():
            return creatures.attribute(scope, value(scope, term.who), term)
        case t.Context():
            return _context(scope, term)
        case t.Tagged():
            return marks.is_tagged(scope, term)
        case t.Among():
            names = tuple(map(scope.unit.symbols.number, term.names))
            return fold.primitive(
                BOOL, Op.CONTAINS, fold.constant(INTS, names), value(scope, term.value)
            )
        case t.Lookup():
            rows = tuple((low, row.value) for low, row in term.rows if isinstance(row, t.Const))
            return calls.formula(scope, _row, (term.table, rows), value(scope, term.key))
        case t.World():
            return _world(scope, term.name)
        case t.Selection():
            return selections.select(scope, term)
        case t.Part():
            return parts(scope, term.of, term.name)[term.name]
        case t.Throw() | t.Roll() | t.Latest():
            return parts(scope, term, "total")["total"]
        case t.Named():
            return fold.trace(Point.FIND, [fold.ref(term)], ROW)
        case t.Able():
            return legality.able(scope, term)
        case _:
            assert_never(term)


def kept(scope: Scope, term: t.Term) -> Expr:
    return scope.out.keep(value(scope, term))


def to_name(scope: Scope, term: t.Term, added_to: t.Term | None = None) -> Expr:
    """A value to keep under a name. A sum of names can double each time, so it has a limit."""
    found, nodes = value(scope, term), t.walk((term, added_to))
    names = sum(isinstance(each, t.Local) and each.type is Type.NUMBER for each in nodes)
    return fold.limited(found) if names > 1 and term.type is Type.NUMBER else found


def in_order(scope: Scope, terms: Sequence[t.Term]) -> list[Expr]:
    """Left to right: what stands before a roll is read before the roll's rules can change it."""
    last_chance = max((i for i, term in enumerate(terms) if i and has_chance(term)), default=0)
    return [(kept if i < last_chance else value)(scope, term) for i, term in enumerate(terms)]


def optional(scope: Scope, term: t.Term | None) -> Expr | None:
    return value(scope, term) if term else None


def all_hold(scope: Scope, condition: t.Condition) -> Expr:
    return fold.and_(*(value(scope, clause.test) for clause in condition))


def _context(scope: Scope, term: t.Context) -> Expr:
    flow = scope.event.flow
    match term.how:
        case ContextKind.CHOSEN:
            return scope.event.chosen
        case ContextKind.SINGLE:
            return fold.and_(
                fold.nonzero(scope.target), fold.not_(scope.has_any(flow.tags, [marks.SEVERAL]))
            )
        case ContextKind.DURING:
            return scope.has_any(flow.inside, [f"during {term.name}"])
        case ContextKind.TAG | ContextKind.FROM:
            return scope.has_any(flow.tags, [f"{term.how} {term.name}"])
        case _:
            assert_never(term.how)


def _world(scope: Scope, name: WorldValue) -> Expr:
    match name:
        case WorldValue.GAME:
            return fold.GAME
        case WorldValue.ROUND:
            return nodes.Get(Register.ROUND)
        case WorldValue.SLOT:
            scope.unit.reads_slot = True
            return nodes.Get(Register.SLOT)
        case WorldValue.FIGHTING:
            return fold.ne(nodes.Get(Register.PHASE), fold.integer(state.IDLE))
        case WorldValue.WINNER:
            return nodes.Get(Register.WINNER)
        case _:
            assert_never(name)


# ---------------------------------------------------------------- Operators


def _row(scope: Scope, table: str, rows: tuple[tuple[int, int], ...], key: Expr) -> Expr:
    cases = ((fold.ge(key, fold.integer(low)), fold.integer(gives)) for low, gives in rows[:0:-1])
    return fold.select(*(each for case in cases for each in case), fold.integer(rows[0][1]))


def _operation(scope: Scope, term: t.Op) -> Expr:
    if term.type is Type.DICE and term.operator is not Operator.IF:
        return handfuls.packed(scope, handfuls.of(scope, term))
    match operator := term.operator:
        case (
            Operator.ADD | Operator.SUBTRACT | Operator.MULTIPLY | Operator.DIVIDE
            | Operator.DIVIDE_UP | Operator.MIN | Operator.MAX | Operator.ABS | Operator.NOT
            | Operator.EQUAL | Operator.LESS | Operator.AT_MOST | Operator.MORE | Operator.AT_LEAST
        ):  # fmt: skip
            operands = in_order(scope, term.operands)
            return fold.primitive(cells.type_of(term.type), _PLAIN[operator], *operands)
        case Operator.AND | Operator.OR:
            return _logic(scope, term)
        case Operator.COUNT | Operator.SUM:
            return selections.tally(scope, *term.operands)
        case Operator.CLAMP:
            number, least, most = in_order(scope, term.operands)
            return fold.clamp(number, least, most)
        case Operator.SIDES:
            return value(scope, term.operands[0])
        case Operator.STEP:
            return fold.step(scope.unit.ladder, *in_order(scope, term.operands))
        case Operator.FACE:
            return calls.formula(scope, _face, (), *in_order(scope, term.operands))
        case Operator.MATCHES:
            return calls.formula(scope, _matches, (), value(scope, term.operands[0]))
        case Operator.TOLD:
            return fold.trace(Point.TOLD, in_order(scope, term.operands), BOOL)
        case Operator.IF:
            return _conditional(scope, term)
        case Operator.RECENCY:
            return creatures.recency(scope, *in_order(scope, term.operands))
        case Operator.DIE:
            return handfuls.die_of(scope, value(scope, term.operands[0]))
        case Operator.COUNT_OF_DICE | Operator.DIE_OF_DICE | Operator.BONUS_OF_DICE:
            dice = (kept if has_chance(term) else value)(scope, term.operands[0])
            return handfuls.unpacked(dice)[_PARTS_OF_DICE.index(operator)]
        case Operator.DICE:
            raise AssertionError("It gives dice.")
        case _:
            assert_never(operator)


def _face(scope: Scope, faces: Expr, place: Expr) -> Expr:
    is_there = fold.and_(fold.gt(place, fold.ZERO), fold.le(place, fold.length(faces)))
    return fold.select(is_there, fold.item(faces, fold.subtract(place, fold.ONE)), fold.ZERO)


def _matches(scope: Scope, faces: Expr) -> Expr:
    return fold.subtract(fold.length(faces), fold.primitive(INT, Op.DISTINCT, faces))


def _conditional(scope: Scope, term: t.Op) -> Expr:
    out, (test, one, other) = scope.out, term.operands
    if not has_chance(term):
        return fold.select(*(value(scope, each) for each in term.operands))
    result = out.variable(fold.zero(cells.type_of(term.type)))
    with out.if_(value(scope, test)):
        out.assign(result, value(scope, one))
    with out.else_():
        out.assign(result, value(scope, other))
    return out.keep(result)


def _logic(scope: Scope, term: t.Op) -> Expr:
    is_and, out = term.operator is Operator.AND, scope.out
    if not has_chance(term.operands[1:]):
        return (fold.and_ if is_and else fold.or_)(*(value(scope, o) for o in term.operands))
    # Dice that the answer no longer depends on are not thrown.
    result = out.variable(value(scope, term.operands[0]))
    for operand in term.operands[1:]:
        with out.if_(result if is_and else fold.not_(result)):
            out.assign(result, value(scope, operand))
    return result


# ---------------------------------------------------------------- Rolls


def part_types(roll: Event | None) -> dict[str, Type]:
    if roll is None:
        return t.ROLL_PARTS
    optional = {name: Type.NUMBER for name in t.OPTIONAL_PARTS if name in roll.flags}
    return t.ROLL_PARTS | {field.name: field.type for field in roll.fields} | optional


def is_remembered(part: Type) -> bool:
    return part is not Type.CREATURE and part not in t.ELEMENT_OF


def parts(scope: Scope, term: t.Term, wanted: str) -> Mapping[str, Expr]:
    """Make a roll, or look one up. `wanted` is the only part that will be read, or "faces"."""
    events = scope.unit.ruleset.events
    match term:
        case t.Throw():
            return _throw(scope, term)
        case t.Roll():
            return _roll(scope, events[term.roll], term, wanted)
        case t.Latest():
            who = value(scope, term.who)
            return {
                name: cells.from_cell(type, fold.load(who, state.latest(term.roll, name)))
                if is_remembered(type)
                else fold.zero(cells.type_of(type))
                for name, type in part_types(events[term.roll]).items()
            }
    assert isinstance(term, t.Local)
    start = f"{term.name}."
    return {n.removeprefix(start): part for n, part in scope.names.items() if n.startswith(start)}


def _throw(scope: Scope, term: t.Throw) -> dict[str, Expr]:
    count, die, bonus = map(scope.out.keep, handfuls.of(scope, term.dice))
    count = (
        scope.out.keep(fold.multiply(count, scope.names[TIMES])) if TIMES in scope.names else count
    )
    natural, faces = dice.throw(scope, die, count)
    held = term.dice.operands[-1] if isinstance(term.dice, t.Op) else term.dice
    is_own = isinstance(held, t.Read) and held.type is not Type.NUMBER and not has_chance(held)
    roller = value(scope, held.who) if isinstance(held, t.Read) and is_own else scope.doer
    scope.out.trace(
        Point.PLAIN_THROW, roller, fold.boolean(is_own or ROLLS_OWN in scope.names), bonus
    )
    return dict(
        zip(
            t.ROLL_PARTS,
            (fold.add(natural, bonus), natural, fold.ZERO, die, count, faces),
            strict=True,
        )
    )


def _roll(scope: Scope, event: Event, term: t.Roll, wanted: str) -> dict[str, Expr]:
    given = dict(term.fields)
    args = [kept(scope, each) for each in (term.actor, term.target, *given.values())]
    request = MakeRoll(event, tuple(given), wanted if wanted in ("outcome", "faces") else "total")
    types = part_types(event)
    results = [cells.type_of(type) for type in types.values()]
    tagged = marks.with_marks(with_tags(scope, event, term.tags), term.marks)
    latest.note_roll(scope, event.key, args[0])
    made = calls.request(tagged, request, *args, results=results)
    return dict(zip(types, made, strict=True))


def tags_of(scope: Scope, event: Event, tags: Iterable[str] = ()) -> list[str]:
    """These tags, the event's own, and for an action those of its trait."""
    owner = scope.unit.ruleset.bundles.get(event.owner)
    return [*tags, *event.tags, *(owner.tags if owner and event.is_action else ())]


def with_tags(scope: Scope, event: Event, tags: Iterable[str] = ()) -> Scope:
    """The scope from which to start an event."""
    names = (f"tag {tag}" for tag in tags_of(scope, event, tags))
    return scope.with_tags(scope.plus(scope.flow.tags, names))
