"""Values as noun phrases."""

from __future__ import annotations

from typing import assert_never

from houserule.dsl.english import as_written, conditions, dice, selections
from houserule.dsl.english.naming import Voice
from houserule.dsl.english.phrases import Noun, a, is_adjective, is_plural
from houserule.dsl.model import terms as t
from houserule.dsl.model.dice import written
from houserule.dsl.model.enums import AttributeName, Facet, Operator, WorldValue
from houserule.dsl.model.terms import Term, Type
from houserule.dsl.text.wording import capital, listed, spaced

_ROLL_PARTS = {
    "natural": "natural result",
    "dice": "number of dice",
    "faces": "dice rolled",
    "own dice": "given dice",
    t.NEEDS: "target number",
    t.ADVANTAGE: "net number of extra tries",
}
_SUMS = (Operator.ADD, Operator.SUBTRACT)
# Those whose wording has parts that could run into the words around it.
_LOOSE = frozenset(
    {
        *_SUMS,
        Operator.MULTIPLY,
        Operator.DIVIDE,
        Operator.DIVIDE_UP,
        Operator.MIN,
        Operator.MAX,
        Operator.CLAMP,
        Operator.SUM,
        Operator.STEP,
    }
)


def value(voice: Voice, term: Term) -> str:
    return noun(voice, term).text


def noun(voice: Voice, term: Term) -> Noun:
    match term:
        case t.Const():
            return Noun(_constant(term))
        case t.Symbol():
            return Noun(_symbol(voice, term))
        case t.Local(name=name) if term.roll and term.type is not Type.ROLL:
            return Noun(f"the {_ROLL_PARTS.get(name, spaced(name))}")
        case t.Local():
            return voice.local(term.name)
        case t.Read():
            return _read(voice, term)
        case t.Attribute():
            return Noun(_attribute(voice, term))
        case t.Latest():
            return Noun(belonging(voice, term.who, f"latest {voice.glossary.roll(term.roll)}"))
        case t.Holds() | t.Fits() | t.Context() | t.Able() | t.Tagged() | t.Among():
            return _whether(voice, term)
        case t.Selection() | t.Part() if term.type is Type.YES_NO:
            return _whether(voice, term)
        case t.World():
            return _world(voice, term)
        case t.Op():
            return Noun(_operation(voice, term))
        case t.Selection():
            return selections.selection(voice, term)
        case t.Throw():
            return Noun(dice.thrown(voice, term.dice))
        case t.Lookup():
            return Noun(_entry(voice, term))
        case t.Roll():
            by = "" if is_doer(voice, term.actor) else f" by {value(voice, term.actor)}"
            return Noun(roll(voice, term) + by)
        case t.Part():
            return _part(voice, term)
        case t.Named():
            return Noun(capital(spaced(term.label)))
        case _:
            assert_never(term)


def _whether(voice: Voice, term: Term) -> Noun:
    return Noun(f"whether {conditions.clause(voice, term)}")


def _entry(voice: Voice, term: t.Lookup) -> str:
    table = voice.ruleset.tables[term.table].label.title
    return f"what the {table} table gives for {operand(voice, term.key)}"


def _world(voice: Voice, term: t.World) -> Noun:
    match term.name:
        case WorldValue.ROUND | WorldValue.SLOT:
            return Noun(f"the number of the {term.name}")
        case WorldValue.FIGHTING:
            return _whether(voice, term)
        case WorldValue.WINNER:
            return Noun("the winning side")
        case WorldValue.GAME:
            return Noun("the game")
        case _:
            assert_never(term.name)


def _attribute(voice: Voice, term: t.Attribute) -> str:
    match term.name:
        case AttributeName.SOURCE:
            if term.trait == voice.owner and t.is_local(term.who, "me"):
                return "the giver"
            return f"whoever gave {voice.glossary.trait(term.trait)} to {value(voice, term.who)}"
        case AttributeName.SIDE:
            thing = "side"
        case AttributeName.HOME:
            thing = "original side"
        case AttributeName.KIND:
            thing = "kind"
        case AttributeName.PLACE:
            thing = "place in the turn order"
        case AttributeName.PLAN:
            thing = "declared action"
        case AttributeName.AIM:
            thing = "declared target"
        case AttributeName.PLAN_SIDE:
            thing = "side when declaring"
        case _:
            assert_never(term.name)
    return belonging(voice, term.who, thing)


def _part(voice: Voice, term: t.Part) -> Noun:
    if term.name == "total":
        return noun(voice, term.of)
    if term.name == "faces":
        return Noun(f"the dice of {value(voice, term.of)}", plural=True)
    return Noun(f"the {_ROLL_PARTS.get(term.name, spaced(term.name))} of {value(voice, term.of)}")


def is_doer(voice: Voice, term: Term) -> bool:
    """Whether this is whoever the imperative speaks to, or nobody at all."""
    return value(voice, term) in ("you", "nobody")


def number_in(term: Term | None) -> int | None:
    return term.value if isinstance(term, t.Const) and term.type is Type.NUMBER else None


def signed(term: Term) -> tuple[bool, Term]:
    """Whether an amount is written as a loss, and its size."""
    match term:
        case t.Const(value=number) if number < 0:
            return True, t.Const(term.type, -number)
        case t.Op(operator=Operator.SUBTRACT, operands=(t.Const(value=0), size)):
            return True, size
    return False, term


def belonging(voice: Voice, owner: Term, thing: str) -> str:
    who = noun(voice, owner)
    if isinstance(owner, t.World):
        return f"the {thing}"
    return f"{who.own} {thing}" if len(who.text.split()) < 3 else f"the {thing} of {who}"


def roll(voice: Voice, term: t.Roll) -> str:
    """A named roll, without its roller."""
    obvious = t.is_local(term.target, "target", "me") or value(voice, term.target) == "nobody"
    against = "" if obvious else f" against {value(voice, term.target)}"
    details = particulars(voice, term.fields, (*term.tags, *term.marks))
    return a(voice.glossary.roll(term.roll)) + against + details


def particulars(
    voice: Voice, fields: t.Fields, tags: tuple[str | Term, ...] = (), of_stores: bool = False
) -> str:
    """What is handed to an event, or to the stores of a trait or a newcomer, in brackets."""
    said = [_field(voice, name, term, of_stores) for name, term in fields]
    said += [manner(voice, tag) for tag in tags]
    return f" ({listed(said)})" if said else ""


def _field(voice: Voice, name: str, term: Term, is_store: bool) -> str:
    field = f"its {voice.glossary.store(name)}" if is_store else voice.local(name).text
    given = value(voice, term)
    if given == field:
        return f"with the same {field.removeprefix('the ').removeprefix('its ')}"
    if given.startswith(field):
        given = given.replace(field, f"this {field.removeprefix('the ')}", 1)
    return f"with {field} set to {given}"


def manner(voice: Voice, tag: str | Term) -> str:
    """A tag, or a value that holds one, or a trait or an action that an event counts as from."""
    if isinstance(tag, t.Symbol) and tag.type is Type.TAG:
        tag = tag.name
    if not isinstance(tag, str):
        lead = "tagged with" if tag.type is Type.TAG else "counted as coming from"
        return f"{lead} {value(voice, tag)}"
    if voice.glossary.is_manner(tag):
        return f"in {spaced(tag)}"
    return spaced(tag) if is_adjective(tag) else f"tagged {spaced(tag)}"


def operand(voice: Voice, term: Term) -> str:
    """A value among others, in brackets if it has parts of its own that could run into them."""
    text = value(voice, term)
    if (held := _bounded(term)) and not isinstance(held[0], t.Op):
        side = "least" if held[2] else "most"
        return f"{value(voice, held[0])} (counted as at {side} {value(voice, held[1])})"
    is_loose = isinstance(term, t.Op) and term.operator in _LOOSE and " " in text
    return f"({text})" if is_loose and not as_written.measure_of(term) else text


def _bounded(term: Term) -> tuple[Term, Term, bool] | None:
    """A `min` or `max` of a value and a number: the two, and whether the number is a floor."""
    if (
        isinstance(term, t.Op)
        and term.operator in (Operator.MIN, Operator.MAX)
        and len(term.operands) == 2
    ):
        other, bound = sorted(term.operands, key=lambda each: isinstance(each, t.Const))
        if isinstance(bound, t.Const) and not isinstance(other, t.Const):
            return other, bound, term.operator == Operator.MAX
    return None


def _constant(term: t.Const) -> str:
    if term.type is Type.YES_NO:
        return "yes" if term.value else "no"
    if term.type is Type.NUMBER:
        return str(term.value)
    if term.type is Type.DICE:
        return written(term.value)
    if term.type is Type.DIE and term.value:
        return f"d{term.value}"
    return "nobody" if term.type is Type.CREATURE else "nothing"


def _symbol(voice: Voice, term: t.Symbol) -> str:
    if term.type is Type.TEXT:
        return f'"{term.name}"'
    if term.type is Type.OUTCOME:
        return voice.glossary.outcome(term.name)
    if term.type is Type.ACTION:
        return voice.ruleset.events[term.name].label.title
    if term.type is Type.TAG:
        return spaced(term.name)
    return voice.glossary.trait(term.name)


def _read(voice: Voice, term: t.Read) -> Noun:
    name = voice.glossary.store(term.store)
    if term.type is Type.YES_NO:
        return _whether(voice, term)
    match term.part:
        case Facet.VALUE:
            part = ""
        case Facet.MAX:
            part = "maximum "
        case Facet.BASE:
            part = "unmodified "
        case _:
            assert_never(term.part)
    key = keyed(voice, term.store, term.key)
    return Noun(belonging(voice, term.who, part + name) + key, is_plural(name))


def keyed(voice: Voice, store: str, key: Term | None) -> str:
    """Which of a store's entries is meant, as in " for level 2"."""
    if key is None:
        return ""
    is_named = number_in(key) is not None and voice.ruleset.stores[store].is_derived
    return f" for {f'{voice.glossary.key(store)} ' * is_named}{operand(voice, key)}"


def _operation(voice: Voice, term: t.Op) -> str:
    operator, operands = term.operator, term.operands
    first, last = operands[0], operands[-1]

    def said(index: int) -> str:
        return operand(voice, operands[index])

    if measure := as_written.measure_of(term):
        of = operand(voice, measure[1])
        return (
            f"the highest roll of {of}"
            if measure[0] == "max"
            else f"the average roll of {of} (rounded down)"
        )
    match operator:
        case Operator.ADD | Operator.MULTIPLY | Operator.STEP if term.type is Type.DICE:
            return dice.changed(voice, term)
        case Operator.ADD | Operator.SUBTRACT:
            return total(voice, operator, first, last)
        case Operator.MULTIPLY:
            if 2 in (number_in(first), number_in(last)):
                return f"twice {said(number_in(first) == 2)}"
            return " times ".join(operand(voice, each) for each in operands)
        case Operator.DIVIDE | Operator.DIVIDE_UP:
            halved = number_in(last) == 2
            share = f"half of {said(0)}" if halved else f"{said(0)} divided by {said(1)}"
            return f"{share}, rounded {'up' if operator == Operator.DIVIDE_UP else 'down'}"
        case Operator.MIN | Operator.MAX:
            return _extreme(voice, term)
        case Operator.ABS:
            if isinstance(first, t.Op) and first.operator == Operator.SUBTRACT:
                return f"the difference between {listed(operand(voice, x) for x in first.operands)}"
            return f"{said(0)} (ignoring any minus sign)"
        case Operator.CLAMP:
            return f"{said(0)}, kept between {said(1)} and {said(2)}"
        case Operator.STEP:
            down, size = signed(last)
            return f"{said(0)} moved {'down' if down else 'up'} {steps(voice, size)}"
        case Operator.DICE:
            return dice.several(voice, first, last)
        case Operator.COUNT_OF_DICE:
            return f"the number of dice in {said(0)}"
        case Operator.DIE_OF_DICE:
            return f"one die of {said(0)}"
        case Operator.BONUS_OF_DICE:
            return f"the bonus in {said(0)}"
        case Operator.DIE:
            sides = number_in(first)
            return (
                f"d{max(sides, 1)}"
                if sides is not None
                else f"a die with as many sides as {said(0)}"
            )
        case Operator.IF:
            return _whether(voice, term).text if term.type is Type.YES_NO else _cases(voice, term)
        case Operator.RECENCY:
            return f"how lately {said(0)} gained {said(1)}"
        case Operator.SIDES:
            return f"the number of sides on {said(0)}"
        case Operator.COUNT:
            if isinstance(first, t.Selection) and first.count is None:
                return f"the number of {selections.described(voice, first, plural=True)}"
            return f"the number of {said(0)}"
        case Operator.SUM:
            each = "" if t.is_local(last, "it") else f" {said(1)}, taken over"
            return f"the total of{each} {said(0)}"
        case Operator.FACE:
            return f"die number {said(1)} of {said(0)}"
        case Operator.MATCHES:
            return f"the number of repeats among {said(0)}"
        case (
            Operator.AND
            | Operator.OR
            | Operator.NOT
            | Operator.TOLD
            | Operator.EQUAL
            | Operator.LESS
            | Operator.AT_MOST
            | Operator.MORE
            | Operator.AT_LEAST
        ):
            return _whether(voice, term).text
        case _:
            assert_never(operator)


def steps(voice: Voice, count: Term) -> str:
    number = number_in(count)
    if number is None:
        return f"as many steps as {value(voice, count)}"
    return "one step" if number == 1 else f"{number} steps"


def _cases(voice: Voice, term: Term) -> str:
    """The usual value, and the exceptions in brackets, which no words around them can run into."""
    cases = []
    while isinstance(term, t.Op) and term.operator == Operator.IF:
        test, then, term = term.operands
        cases.append(f"{value(voice, then)} if {conditions.clause(voice, test)}")
    return f"{operand(voice, term)} (or {'; failing that, '.join(cases)})"


def total(voice: Voice, operator: Operator, left: Term, right: Term) -> str:
    if operator == Operator.SUBTRACT and number_in(left) == 0:
        return f"minus {operand(voice, right)}"
    chained = isinstance(left, t.Op) and left.operator in _SUMS
    negative, size = signed(right)
    word = "minus" if negative == (operator == Operator.ADD) else "plus"
    return f"{(value if chained else operand)(voice, left)} {word} {operand(voice, size)}"


def _extreme(voice: Voice, term: t.Op) -> str:
    highest = term.operator == Operator.MAX
    if held := _bounded(term):
        bound = f"{'less' if highest else 'more'} than {value(voice, held[1])}"
        return f"{value(voice, held[0])}, but never {bound}"
    said = [operand(voice, each) for each in term.operands]
    word = ("high" if highest else "low") + ("er" if len(said) == 2 else "est")
    return f"the {word} of {listed(said)}"
