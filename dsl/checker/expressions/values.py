"""Gives each value its type, and turns it into the type that its place needs.

A faulty value is reported and becomes INVALID, which fits anywhere, so one slip is one message.
"""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from houserule.dsl.checker.environment.details import Details
from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import comparisons, dice, lookups, rolls, selections, tables
from houserule.dsl.model.enums import COMPARISONS, Operator
from houserule.dsl.model.terms import (
    ELEMENT_OF,
    INVALID,
    SYMBOLS,
    YES,
    Clause,
    Condition,
    Const,
    Local,
    Op,
    Symbol,
    Term,
    Type,
    has_chance,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import capital

# What each function takes, and how it is written. `min` and `max` take two values or more.
FUNCTIONS = {
    "min": (2, "min(a, b)"),
    "max": (2, "max(a, b)"),
    "abs": (1, "abs(a)"),
    "clamp": (3, "clamp(value, least, most)"),
    "step": (2, "step(my die, 1)"),
    "count": (1, "count(every standing enemy)"),
    "sum": (2, "sum(every standing enemy, it.STAT)"),
    "d": (1, "d(my size)"),
    "face": (1, "face(1)"),
    "told": (1, 'told("some words")'),
}


def value(scope: Scope, node: t.Value, want: Type | None = None) -> Term:
    """Check a value. `want` only helps to tell what a bare name means."""
    match node:
        case t.Number():
            return Const(Type.NUMBER, node.value)
        case t.Dice(count=1):
            return Const(Type.DIE, node.sides)
        case t.Dice():
            handful = (Const(Type.NUMBER, node.count), Const(Type.DIE, node.sides))
            return Op(Type.DICE, Operator.DICE, handful)
        case t.Text():
            return Symbol(Type.TEXT, node.text)
        case t.Name():
            return lookups.name(scope, node, want)
        case t.Dot():
            return lookups.dot(scope, node)
        case t.Apply():
            return _apply(scope, node)
        case t.Operation(operator="if"):
            return _conditional(scope, node, want)
        case t.Operation(operator="+" | "-") if want is Type.DICE:
            return dice.summed(scope, node)
        case t.Operation():
            return _operation(scope, node)
        case t.Is():
            return comparisons.sameness(scope, node)
        case t.Has():
            return comparisons.having(scope, node)
        case t.Able():
            return comparisons.able(scope, node)
        case t.Inside():
            return lookups.inside(scope, node)
        case t.Throw():
            return rolls.throw(scope, node)
        case t.Tries():
            return rolls.tries(scope, node)
        case t.Selection():
            return selections.selection(scope, node)
    hint = "`choose` goes in a header: `action ..., NAME = choose standing enemy:`"
    return scope.error(node.span, "misplaced", "Nothing can be chosen here.", hint)


def typed(scope: Scope, node: t.Value, want: Type) -> Term:
    return coerce(scope, value(scope, node, want), want, node.span)


def number(scope: Scope, node: t.Value) -> Term:
    return typed(scope, node, Type.NUMBER)


def bound_value(scope: Scope, node: t.Value) -> Term:
    """A value to be kept under a name. Written dice are thrown there and then."""
    term = value(scope, node)
    if term.type is Type.ROLL and (row := tables.of_roll(scope, term)):
        # The roll could be kept, but the dice of its row would be thrown anew at each use.
        return term if row.type is Type.NUMBER else rolls.thrown(scope, row, node.span)
    is_sized = isinstance(term, Op) and term.operator is Operator.DIE
    is_dice = term.type is Type.DICE or isinstance(node, t.Dice) or is_sized
    return rolls.thrown(scope, term, node.span) if is_dice else term


def coerce(scope: Scope, term: Term, want: Type, span: Span) -> Term:
    have = term.type
    if have is want or Type.UNKNOWN in (have, want) or {have, want} == {Type.TEXT, Type.ACTION}:
        return term
    is_amount = want in (Type.NUMBER, Type.DIE, Type.DICE)
    if have is Type.ROLL and is_amount and (row := tables.of_roll(scope, term)):
        return coerce(scope, row, want, span)
    if want is Type.DICE and have in (Type.NUMBER, Type.ROLL, Type.DIE):
        return dice.of(term if have is Type.DIE else coerce(scope, term, Type.NUMBER, span))
    if want is Type.YES_NO and have is Type.TAG:
        return lookups.tagged(scope, term, span)
    if want is Type.NUMBER and have in (Type.ROLL, Type.DIE, Type.DICE):
        return rolls.part(rolls.thrown(scope, term, span), "total")
    if want is Type.YES_NO and have is Type.ROLL:
        return rolls.succeeds(scope, term, span)
    if want is Type.OUTCOME and have is Type.ROLL:
        return rolls.part(term, "outcome")
    message = f"`{_brief(span)}` is {have.value}, and {want.value} belongs here."
    return scope.error(span, "type", message, _type_hint(have, want, _brief(span)))


def _brief(span: Span) -> str:
    return " ".join(span.text.split())


def _type_hint(have: Type, want: Type, text: str) -> str:
    if want is Type.YES_NO and have in ELEMENT_OF:
        return "To ask whether there is one, say `any` for `every`."
    if want is Type.NUMBER and have in ELEMENT_OF:
        return f"To count them, write `count({text})`."
    if ELEMENT_OF.get(have) is want:
        return f"Take one with `first`, or go through them with `for one in {text}:`."
    return {
        (Type.NUMBER, Type.YES_NO): f"Compare it with something: `{text} > 0`.",
        (Type.CREATURE, Type.YES_NO): f"Ask something of it: `{text} is standing`.",
        (Type.CREATURE, Type.NUMBER): f"Say which of its numbers: `{text}.NAME`.",
        (Type.CREATURE, Type.SIDE): f"Write `{'my side' if text == 'me' else f'{text}.side'}`.",
        (Type.NUMBER, Type.DIE): f"A die is written with a d: `d{text}`." * text.isdigit(),
        (Type.DICE, Type.DIE): "Only one die fits here. A roll can have more: `set die to 2d6`.",
        (Type.YES_NO, Type.CREATURE): "`any` asks whether there is one. Pick one with `first`.",
    }.get((have, want), "")


def condition(scope: Scope, node: t.Value | None) -> Condition:
    """A condition, cut at each `and` so that a rule can say which part stopped it."""
    scope = scope.without_dice(scope.no_dice or "A condition")
    return tuple(clause(scope, part) for part in conjuncts(node))


def clause(scope: Scope, node: t.Value) -> Clause:
    test = typed(scope, node, Type.YES_NO)
    inner, term = node, test
    while isinstance(inner, t.Operation) and inner.operator == "not" and isinstance(term, Op):
        inner, term = inner.operands[0], term.operands[0]
    sides: tuple[t.Value, ...] = (inner.subject, inner.other) if isinstance(inner, t.Is) else ()
    sides = inner.operands if isinstance(inner, t.Operation) else sides
    shown: list[tuple[str, Term]] = []
    if isinstance(term, Op) and term.operator in COMPARISONS:
        pairs = zip(sides, term.operands, strict=False)
        shown = [(_brief(s.span), o) for s, o in pairs if not isinstance(o, Const | Symbol)]
    return Clause(test, node.span, tuple(each for each in shown if not has_chance(each[1])))


def conjuncts(node: t.Value | None) -> Iterator[t.Value]:
    if isinstance(node, t.Operation) and node.operator == "and":
        for operand in node.operands:
            yield from conjuncts(operand)
    elif node:
        yield node


def all_of(*tests: Term) -> Term:
    kept = tuple(test for test in tests if test is not YES)
    return Op(Type.YES_NO, Operator.AND, kept) if len(kept) > 1 else kept[0] if kept else YES


def any_of(*tests: Term) -> Term:
    return Op(Type.YES_NO, Operator.OR, tests) if tests[1:] else tests[0]


def negative(term: Term) -> Term:
    if isinstance(term, Const):
        return evolve(term, value=-term.value)
    return Op(Type.NUMBER, Operator.SUBTRACT, (Const(Type.NUMBER, 0), term))


def _conditional(scope: Scope, node: t.Operation, want: Type | None) -> Term:
    test, *branches = node.operands
    checked = lookups.about_me(scope, test) or typed(scope, test, Type.YES_NO)
    terms = [value(scope, each, want) for each in branches]
    types: set[Type] = {Type.NUMBER if term.type is Type.ROLL else term.type for term in terms}
    if Type.UNKNOWN in types:
        return INVALID
    type: Type
    if want is Type.NUMBER or len(types) == 1:
        type = Type.NUMBER if want is Type.NUMBER else types.pop()
    else:
        type = Type.DICE if types <= {Type.NUMBER, Type.DIE, Type.DICE} else terms[0].type
    pairs = zip(terms, branches, strict=True)
    return Op(type, Operator.IF, (checked, *(coerce(scope, x, type, b.span) for x, b in pairs)))


def _operation(scope: Scope, node: t.Operation) -> Term:
    operator, operands = node.operator, node.operands
    if operator in ("and", "or", "not"):
        tests = tuple(typed(scope, operand, Type.YES_NO) for operand in operands)
        return Op(Type.YES_NO, Operator(operator), tests)
    if operator in ("<", "<=", ">", ">="):
        return comparisons.ordering(scope, node)
    if operator == "of":
        if _is_half(scope, operands[0]):
            return _halved(scope, operands[1])
        what, whose = (each.span.text.lower() for each in operands)
        if scope.names.stores_called(what) and whose in ("me", "actor", "target", "it", "source"):
            hint = f"Write `{f'my {what}' if whose == 'me' else f'{whose}.{what}'}`."
            return scope.error(node.span, "syntax", "The creature comes first.", hint)
        return Op(
            Type.DICE,
            Operator.DICE,
            (number(scope, operands[0]), typed(scope, operands[1], Type.DIE)),
        )
    terms = tuple(number(scope, operand) for operand in operands)
    if operator == "minus":
        return negative(terms[0])
    if operator in ("/", "up") and operands[1] == t.Number(node.span, 0):
        return scope.error(operands[1].span, "type", "Nothing can be divided by 0.")
    return Op(Type.NUMBER, Operator(operator), terms)


def _is_half(scope: Scope, node: t.Value) -> bool:
    """The parser leaves `half of X` and `half (X)` to be told from a name of the ruleset's own."""
    is_own = lookups.is_bound(scope, "half") or scope.names.valued_rows("half")
    return node == t.Name(node.span, "half") and not is_own


def _halved(scope: Scope, node: t.Value) -> Term:
    return Op(Type.NUMBER, Operator.DIVIDE, (number(scope, node), Const(Type.NUMBER, 2)))


def _apply(scope: Scope, node: t.Apply) -> Term:
    function, arguments = node.function, node.arguments
    if (keyed := lookups.keyed(scope, node)) is not None:
        return keyed
    if _is_half(scope, function) and not arguments[1:]:
        return _halved(scope, arguments[0])
    name = function.name if isinstance(function, t.Dot) else function
    if not isinstance(name, t.Name):
        return scope.error(node.span, "syntax", "These brackets follow no function's name.")
    if function is name and scope.names.valued_rows(name.text):
        return tables.looked_up(scope, name.text, node)
    if name.text not in FUNCTIONS or (isinstance(function, t.Dot) and name.text != "face"):
        scope.names.unknown(name, "function", FUNCTIONS, "functions")
        return INVALID
    count, form = FUNCTIONS[name.text]
    if len(arguments) < count or (len(arguments) > count and name.text not in ("min", "max")):
        message = f"`{name.text}` is given {len(arguments)} values here."
        return scope.error(node.span, "type", message, f"It is written: {form}")
    match name.text:
        case "face":
            owner = function.owner if isinstance(function, t.Dot) else None
            faces = rolls.faces(scope, owner, node.span)
            return Op(Type.NUMBER, Operator.FACE, (faces, number(scope, arguments[0])))
        case "d":
            return Op(Type.DIE, Operator.DIE, (number(scope, arguments[0]),))
        case "step":
            die = typed(scope, arguments[0], Type.DIE)
            return Op(Type.DIE, Operator.STEP, (die, number(scope, arguments[1])))
        case "count" | "sum":
            return _tally(scope, Operator(name.text), arguments, form)
        case "told" if scope.lineup is None:
            return scope.error(node.span, "misplaced", "Only a test can ask what was told.")
        case "told":
            return Op(Type.YES_NO, Operator.TOLD, (typed(scope, arguments[0], Type.TEXT),))
    terms = [value(scope, argument) for argument in arguments]
    if name.text in ("min", "max") and comparisons.are_die_sizes(terms):
        return Op(Type.DIE, Operator(name.text), tuple(terms))
    pairs = zip(terms, arguments, strict=True)
    numbers = tuple(coerce(scope, term, Type.NUMBER, each.span) for term, each in pairs)
    return Op(Type.NUMBER, Operator(name.text), numbers)


def _tally(scope: Scope, function: Operator, arguments: tuple[t.Value, ...], form: str) -> Term:
    group = value(scope, arguments[0])
    if group.type is Type.UNKNOWN:
        return INVALID
    if group.type not in ELEMENT_OF:
        message = f"{capital(group.type.value)} is only one thing, and `{function}` takes several."
        return scope.error(arguments[0].span, "type", message, f"It is written: {form}")
    inner = scope.with_locals(Local(ELEMENT_OF[group.type], "it")).without_dice(
        "What `sum` adds up"
    )
    return Op(Type.NUMBER, function, (group, *(number(inner, each) for each in arguments[1:])))


def is_keepable(type: Type) -> bool:
    """Whether a value of this type fits in a stat or a field."""
    simple = (Type.NUMBER, Type.YES_NO, Type.DIE, Type.DICE, Type.CREATURE, Type.SIDE)
    return type in simple or type is Type.UNKNOWN or type in SYMBOLS


def creatures(scope: Scope, node: t.Value) -> Term:
    """One creature or several."""
    term = value(scope, node, Type.CREATURE)
    return term if term.type is Type.CREATURES else coerce(scope, term, Type.CREATURE, node.span)


def bounds(scope: Scope, details: Details, type: Type) -> tuple[Term | None, Term | None]:
    found = {b.most: typed(scope, b.value, type) for b in details.take(t.Bound)}
    return found.get(False), found.get(True)
