"""Values that roll dice, and the parts of a roll that has been made."""

from __future__ import annotations

from houserule.dsl.checker.environment.scope import Scope
from houserule.dsl.checker.expressions import lookups, signatures, values
from houserule.dsl.model.enums import Operator
from houserule.dsl.model.terms import (
    INVALID,
    NEEDS,
    NOBODY,
    OPTIONAL_PARTS,
    ROLL_PARTS,
    Latest,
    Op,
    Part,
    Roll,
    Symbol,
    Term,
    Throw,
    Type,
    has_chance,
    is_local,
)
from houserule.dsl.syntax import tree as t
from houserule.dsl.text.source import Span
from houserule.dsl.text.wording import quoted, suggest

OWN_NUMBERS = "A roll's own numbers"


def may_roll(scope: Scope, span: Span) -> bool:
    if scope.no_dice:
        hint = "Roll in what the rule does: put `if roll ...:` on an indented line of its own."
        if scope.no_dice == OWN_NUMBERS:
            hint = (
                "Its dice are added up, as in `d8 + d6`, and `, keep highest 1` takes the best.\n"
                "To take dice off, use a rule: `on my ROLL: -1d4`."
            )
        elif "ondition" not in scope.no_dice:
            hint = (
                "For a die's size write `.sides`. To start with a rolled number, use a counter or\n"
                "a pool, and a rule such as `before fight: set my NAME to 2d6`."
            )
        scope.error(span, "misplaced", f"{scope.no_dice} cannot roll dice.", hint)
    return not scope.no_dice


def thrown(scope: Scope, dice: Term, span: Span) -> Term:
    if dice.type is Type.ROLL:
        return dice
    if not may_roll(scope, span):
        return INVALID
    return Throw(Type.ROLL, values.coerce(scope, dice, Type.DICE, span))


def throw(scope: Scope, node: t.Throw) -> Term:
    what, names = node.what, scope.names
    if isinstance(what, t.Name) and node.die is None:
        if names.event_word(what.text) == "roll":
            return _named(scope, what, node.roller, node.against, node.details, node.span)
        if not lookups.is_bound(scope, what.text) and not names.stores_called(what.text):
            _no_such_roll(scope, what)
            return INVALID
    if node.roller or node.against or node.details:
        message = "Plain dice belong to nobody, so they take no `for`, `against` or details."
        return scope.error(node.span, "misplaced", message, "Give the roll a name: roll NAME: d6")
    dice = values.value(scope, t.Operation(node.span, "of", (what, node.die)) if node.die else what)
    if dice.type is Type.NUMBER and isinstance(what, t.Operation) and has_chance(dice):
        dice = values.value(scope, what, Type.DICE)
    if dice.type is not Type.DICE:
        dice = values.coerce(scope, dice, Type.DIE, what.span)
    return thrown(scope, dice, node.span)


def _no_such_roll(scope: Scope, name: t.Name) -> None:
    hint = f"To add it, write a line such as: roll {name.text}: d6, needs 4+"
    scope.names.unknown(name, "roll", scope.names.event_names("roll"), "rolls", hint)


def _named(
    scope: Scope,
    name: t.Name,
    roller: t.Value | None,
    against: t.Value | None,
    details: t.Details,
    span: Span,
) -> Term:
    actor = values.typed(scope, roller, Type.CREATURE) if roller else scope.doer
    target = scope.default_target if is_local(actor, getattr(scope.doer, "name", "")) else NOBODY
    if against:
        target = values.typed(scope, against, Type.CREATURE)
    key = scope.names.event_key(name.text, scope.owner)
    fields, tags, marks = signatures.arguments(scope, key, details)
    roll = Roll(Type.ROLL, key, actor, target, fields, tags, marks)
    return roll if may_roll(scope, span) else INVALID


def tries(scope: Scope, node: t.Tries) -> Term:
    if scope.names.event_word(node.roll.text) != "roll":
        _no_such_roll(scope, node.roll)
        return INVALID
    roll = _named(scope, node.roll, node.subject, None, (), node.span)
    if isinstance(roll, Roll) and not is_local(roll.actor, getattr(scope.doer, "name", "")):
        # A roll that someone else is made to roll is against whoever forces it.
        roll = Roll(Type.ROLL, roll.roll, roll.actor, scope.doer)
    passed = succeeds(scope, roll, node.span)
    return passed if node.passes else Op(Type.YES_NO, Operator.NOT, (passed,))


def roll_name(term: Term) -> str:
    return getattr(term, "roll", "")


def part(roll: Term, name: str) -> Term:
    if roll.type is Type.UNKNOWN:
        return INVALID
    return Part(ROLL_PARTS[name], roll, name, roll_name(roll))


def named_part(scope: Scope, roll: Term, name: t.Name) -> Term:
    fields = {
        field.name: field.type for field in signatures.signature(scope.names, roll_name(roll))
    }
    if isinstance(roll, Latest) and (
        name.text in ("faces", "matches") or fields.get(name.text) is Type.CREATURE
    ):
        return scope.error(
            name.span, "type", f"A past roll does not keep its `{name.text}`.", "Ask `on` the roll."
        )
    if name.text in fields:
        return Part(fields[name.text], roll, name.text)
    if name.text == "matches":
        return Op(Type.NUMBER, Operator.MATCHES, (part(roll, "faces"),))
    if name.text == "outcome" and not scope.names.outcomes(roll_name(roll)):
        return _no_outcomes(scope, name.span)
    if name.text in ROLL_PARTS:
        return part(roll, name.text)
    if optional := optional_part(scope, roll_name(roll), name.text):
        return Part(Type.NUMBER, roll, optional)
    hint = suggest(name.text, [*ROLL_PARTS, "matches", *fields], "parts of a roll")
    return scope.error(name.span, "unknown-name", f"A roll has no `{name.text}`.", hint)


def optional_part(scope: Scope, roll: str, word: str) -> str:
    """The part that this word names, which the roll then keeps with its others; or ""."""
    names, name = scope.names, f"({word})"
    has_number = "success" in names.outcomes(roll) and roll not in names.tables
    if not roll or name not in OPTIONAL_PARTS or (name == NEEDS and not has_number):
        return ""
    names.parts_read.setdefault(roll, set()).add(name)
    return name


def faces(scope: Scope, roll: t.Value | None, span: Span) -> Term:
    if roll:
        return part(values.typed(scope, roll, Type.ROLL), "faces")
    hint = "Name the roll first, as in `let throw = roll 3d6`, then say `of throw`."
    return scope.locals.get("faces") or scope.error(span, "ambiguous", "Which roll's faces?", hint)


def succeeds(scope: Scope, roll: Term, span: Span) -> Term:
    outcomes = scope.names.outcomes(roll_name(roll))
    if roll.type is Type.UNKNOWN or "success" in outcomes:
        return Op(
            Type.YES_NO, Operator.EQUAL, (part(roll, "outcome"), Symbol(Type.OUTCOME, "success"))
        )
    if not outcomes:
        return _no_outcomes(scope, span)
    hint = f"Ask for one of its outcomes with `is`: {quoted(outcomes, 'or')}."
    return scope.error(span, "type", "This roll does not just succeed or fail.", hint)


def _no_outcomes(scope: Scope, span: Span) -> Term:
    message = "This roll gives only a number: it neither succeeds nor fails."
    return scope.error(span, "type", message, "Compare it with a number, as in `... >= 4`.")


def has_outcome(scope: Scope, roll: Term, name: t.Name) -> Term:
    left = part(roll, "outcome") if roll.type is Type.ROLL else roll
    right = outcome(scope, roll, name)
    return INVALID if right is INVALID else Op(Type.YES_NO, Operator.EQUAL, (left, right))


def outcome(scope: Scope, of: Term, node: t.Value) -> Term:
    """One of a roll's outcomes, by name."""
    known = scope.names.outcomes(roll_name(of))
    if not known:
        return _no_outcomes(scope, node.span)
    if isinstance(node, t.Name) and node.text in known:
        return Symbol(Type.OUTCOME, node.text)
    return no_such_outcome(scope, roll_name(of), t.Name(node.span, node.span.text))


def no_such_outcome(scope: Scope, roll: str, outcome: t.Name) -> Term:
    if outcome.text in scope.names.lost:
        return INVALID
    message = f"`{outcome.text}` is not an outcome of `{roll}`."
    hint = suggest(outcome.text, scope.names.outcomes(roll), "outcomes")
    return scope.error(outcome.span, "unknown-name", message, hint)
