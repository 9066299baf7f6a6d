"""Instructions that change a number, a place or a roll."""

from __future__ import annotations

from typing import assert_never

from houserule.dsl.english import dice, values
from houserule.dsl.english.as_written import ALL_DICE, shape
from houserule.dsl.english.naming import Voice
from houserule.dsl.english.phrases import times
from houserule.dsl.english.values import number_in, signed, value
from houserule.dsl.model import terms as t
from houserule.dsl.model.enums import Adjustment, Operator, WriteVerb


def write(voice: Voice, node: t.Write) -> str:
    place = value(voice, node.place)
    down, size = signed(node.value)
    match node.verb:
        case WriteVerb.SET:
            return _set(voice, node, place)
        case WriteVerb.SWAP:
            return f"swap {place} with {value(voice, node.value)}"
        case WriteVerb.RESET:
            return f"reset {place}"
        case WriteVerb.STEP:
            return f"move {place} {'down' if down else 'up'} {values.steps(voice, size)}"
        case WriteVerb.ADD:
            return _change(voice, down, size, place)
        case WriteVerb.TAKE:
            return _change(voice, not down, size, place)
        case _:
            assert_never(node.verb)


def _set(voice: Voice, node: t.Write, place: str) -> str:
    new = value(voice, node.value)
    if node.place is ALL_DICE:
        return f"use {new} in place of the usual dice"
    if t.is_local(node.place, "target"):
        return "become the target instead" if new == "you" else f"turn it on {new} instead"
    if isinstance(node.value, t.Op) and (said := _from_itself(voice, node.place, node.value)):
        return said
    if any(shape(each) == shape(node.place) for each in t.walk(node.value)):
        is_first = new == place or new.startswith((f"{place} ", f"{place},"))
        new = new.replace(place, "what it is now", 1) if is_first else new
    elif new == place:
        place, new = (_told_apart(voice, each) for each in (node.place, node.value))
    return f"set {place} to {new}"


def _told_apart(voice: Voice, term: t.Term) -> str:
    """A counter of a rule or a trait may have the name of a field, or of another's counter."""
    owner = voice.ruleset.stores[term.store].owner if isinstance(term, t.Read) else ""
    return value(voice, term) + f" kept by {voice.ruleset.title(owner)}" * bool(owner)


def _from_itself(voice: Voice, place: t.Term, new: t.Op) -> str:
    """Setting a place to something that is done to its own value is doing that to it. Else ""."""
    others = [each for each in new.operands if shape(each) != shape(place)]
    if not others or len(others) != len(new.operands) - 1:
        return ""
    name, by, leads = value(voice, place), others[0], new.operands[0] not in others
    amount, is_two = values.operand(voice, by), number_in(by) == 2
    match new.operator:
        case Operator.MULTIPLY if place.type is t.Type.DICE:
            return f"double the number of dice in {name}".replace(" in the dice", "") * is_two
        case Operator.MULTIPLY:
            return f"double {name}" if is_two else f"multiply {name} by {amount}"
        case Operator.DIVIDE | Operator.DIVIDE_UP if leads:
            divided = f"halve {name}" if is_two else f"divide {name} by {amount}"
            return f"{divided}, rounding {'down' if new.operator == Operator.DIVIDE else 'up'}"
        case Operator.ADD | Operator.SUBTRACT if leads or new.operator == Operator.ADD:
            down, size = signed(by)
            return _change(voice, down == (new.operator == Operator.ADD), size, name)
        case Operator.MIN if len(others) == 1:
            return f"lower {name} to {amount} if it is higher"
        case Operator.MAX if len(others) == 1:
            return f"raise {name} to {amount} if it is lower"
        case Operator.CLAMP if leads:
            return f"keep {name} between {amount} and {values.operand(voice, others[1])}"
    return ""


def _change(voice: Voice, down: bool, size: t.Term, place: str) -> str:
    amount = value(voice, size)
    if len(amount.split()) > 3:
        return f"{'lower' if down else 'raise'} {place} by {amount}"
    return f"take {amount} from {place}" if down else f"add {amount} to {place}"


def adjust(voice: Voice, node: t.Adjust) -> str:
    down, size = signed(node.value)
    amount, mine = value(voice, node.value), voice.local("actor").text == "you"
    goal = voice.glossary.outcome(node.outcome or "success", voice.event)
    match node.how:
        case Adjustment.BONUS:
            return _change(voice, down, size, "the roll")
        case Adjustment.BEST | Adjustment.WORST:
            of_two = "better" if node.how == Adjustment.BEST else "worse"
            kept = of_two if amount == "2" else node.how
            if mine:
                return f"roll {times(amount)} and keep the {kept}"
            return f"have it rolled {times(amount)}, keeping the {kept}"
        case Adjustment.EXPLODE:
            return "roll again and add whenever a die shows its highest face"
        case Adjustment.REROLL:
            again = "roll again" if mine else "have it rolled again"
            kept = "better" if node.keeps == Adjustment.BEST else "worse"
            return f"{again}, keeping the {kept}" if node.keeps else again
        case Adjustment.DOUBLE:
            return "double all the dice, including those that other rules add"
        case Adjustment.NATURAL:
            return (
                f"count the dice as a natural {amount}"
                if amount.isdigit()
                else f"set the natural result to {amount}"
            )
        case Adjustment.KEEP:
            return f"keep only {dice.faces(voice, node.value)}"
        case Adjustment.DROP:
            return f"drop {dice.faces(voice, node.value)}"
        case Adjustment.RETHROW:
            return f"reroll {dice.faces(voice, node.value)}, once"
        case Adjustment.MOVE:
            verb = "lower" if down else "raise"
            return f"{verb} the number needed for {goal} by {value(voice, size)}"
        case Adjustment.LEAST:
            return f"count {amount} or more as {goal}"
        case Adjustment.MOST:
            return f"count {amount} or less as {goal}"
        case _:
            assert_never(node.how)
